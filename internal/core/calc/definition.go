package calc

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A Definition is the part of an attribute's definition that is not a formula.
type Definition struct {
	Reducer Reducer
	Round   Rounding
	Pool    Policy
	Limits  Bounds // the constant ones
	Reduce  func([]float64) float64
}

// A Rounding is the last step of an attribute.
type Rounding uint8

// The roundings.
const (
	Exact Rounding = iota
	Floor
	Ceil
	Nearest
	Trunc
)

// finish takes a value through the last two steps. Adding 0 turns −0 into 0.
func (d *Definition) finish(x float64, b Bounds) float64 {
	x = b.Clamp(x)
	switch d.Round {
	case Floor:
		return num.Floor(x)
	case Ceil:
		return num.Ceil(x)
	case Nearest:
		return num.Round(x)
	case Trunc:
		return num.Trunc(x)
	}
	return x + 0
}

// Bounds has ∓Inf for a bound that is absent.
type Bounds struct{ Min, Max float64 }

// Unbounded returns the bounds that clamp nothing.
func Unbounded() Bounds { return Bounds{math.Inf(-1), math.Inf(1)} }

// Clamp ignores bounds that are crossed.
func (b Bounds) Clamp(x float64) float64 {
	switch {
	case b.Min > b.Max:
		return x
	case x < b.Min:
		return b.Min
	case x > b.Max:
		return b.Max
	}
	return x
}

// OfPool returns b with a max below the min raised to it.
func (b Bounds) OfPool() Bounds {
	if b.Max < b.Min {
		b.Max = b.Min
	}
	return b
}

// A Policy says what a pool's base does when its max moves.
type Policy uint8

// The policies.
const (
	NoPool Policy = iota
	KeepBase
	KeepRatio
	KeepMissing
)

// Apply returns a pool's base after its max moved from lastMax to limits.Max.
// Either of base and lastMax may be None.
func (p Policy) Apply(base, lastMax float64, limits Bounds) float64 {
	moved := base
	switch m := limits.Max; {
	case !num.Finite(m):
	case math.IsNaN(base):
		return m
	case m == lastMax, p == KeepBase, math.IsNaN(lastMax), p == KeepRatio && lastMax <= 0:
	case base == lastMax:
		return m // A full pool stays exactly full, which rounding would not promise.
	case p == KeepMissing:
		moved = base + (m - lastMax)
	default:
		// Multiplying first is exact for whole numbers, so they come back as they were.
		moved = float64(base*m) / lastMax
		if !num.Finite(moved) {
			moved = float64(base * (m / lastMax))
		}
	}
	moved = limits.Clamp(moved)
	if !num.Finite(moved) {
		return limits.Clamp(base)
	}
	return moved
}

// An Aggregate says how the sources of an alias make one number.
type Aggregate uint16

// The aggregates.
const (
	SumOf Aggregate = iota
	HighestOf
	LowestOf
)

// Of returns the one number that some values make, or 0 if there are none. It
// sorts them, and adds in ascending order, so the order of linking does not show.
func (a Aggregate) Of(values []float64) float64 {
	switch {
	case len(values) == 0:
		return 0
	case a == HighestOf:
		return slices.Max(values)
	case a == LowestOf:
		return slices.Min(values)
	}
	sortAscending(values)
	sum := 0.0
	for _, x := range values {
		sum += x
	}
	if num.Finite(sum) {
		return sum
	}
	return 0
}

// sortAscending is quickest for values that are nearly in order.
func sortAscending(values []float64) {
	if len(values) > fewValues {
		slices.Sort(values)
	}
	for i := 1; i < len(values); i++ {
		if x := values[i]; x < values[i-1] {
			j := i
			for ; j > 0 && x < values[j-1]; j-- {
				values[j] = values[j-1]
			}
			values[j] = x
		}
	}
}
