package gauge

import (
	"maps"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// none stands for "no number" in a cell.
func none() float64 { return calc.None() }

func isNone(x float64) bool { return math.IsNaN(x) }

// positiveZero turns −0 into 0.
func positiveZero(x float64) float64 {
	if x == 0 {
		return 0
	}
	return x
}

func finiteOrZero(x float64) float64 {
	if num.Finite(x) {
		return positiveZero(x)
	}
	return 0
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// format returns a number as text, or the name of the enum's member that it stands for. e may be nil.
func (e *Engine) format(x float64) string {
	if e != nil {
		if name, isEnum := e.rules.EnumName(x); isEnum {
			return name
		}
	}
	return num.Format(x)
}
