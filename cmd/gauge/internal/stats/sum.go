package stats

import (
	"math"
	"math/big"
)

// A Sum adds numbers without rounding, so it does not depend on their order. That
// lets any number of cores and machines come to the same result. The zero value is 0.
type Sum struct {
	// Parts add up to the sum. They rise in size and share no binary places (Shewchuk, 1997).
	Parts []float64 `json:"parts,omitempty"`
	// Overflowed is set once the sum has passed the largest number.
	Overflowed bool `json:"overflowed,omitempty"`
}

// Add adds a number.
func (s *Sum) Add(x float64) {
	if x != 0 {
		s.add(x)
	}
}

func (s *Sum) add(x float64) {
	parts, kept := s.Parts, 0
	for _, part := range parts {
		rounded := x + part
		absorbed := rounded - x
		lost := (x - (rounded - absorbed)) + (part - absorbed)
		if lost != 0 {
			parts[kept] = lost
			kept++
		}
		x = rounded
	}
	if math.Abs(x) <= math.MaxFloat64 {
		s.Parts = append(parts[:kept], x)
	} else {
		s.Parts = s.Parts[:0]
		s.Overflowed = true
	}
}

// AddSquare adds x² as its rounded value and the exact remainder, which it gets by
// splitting x into halves whose products need no rounding (Dekker, 1971).
func (s *Sum) AddSquare(x float64) {
	spread := float64(x * (1<<27 + 1))
	high := spread - (spread - x)
	low := x - high
	square := float64(x * x)
	s.Add(square)
	s.Add(float64(high*high) - square + float64(2*high*low) + float64(low*low))
}

// Merge adds another sum.
func (s *Sum) Merge(other Sum) {
	for _, part := range other.Parts {
		s.Add(part)
	}
	s.Overflowed = s.Overflowed || other.Overflowed
}

// Reset makes the sum 0, and keeps its memory.
func (s *Sum) Reset() { *s = Sum{Parts: s.Parts[:0]} }

func (s Sum) exact() *big.Rat {
	var total, part big.Rat
	for _, x := range s.Parts {
		total.Add(&total, part.SetFloat64(x))
	}
	return &total
}

// Over returns the sum divided by a count, rounded once.
func (s Sum) Over(count int) float64 {
	if s.Overflowed {
		return math.Inf(1)
	}
	total := s.exact()
	x, _ := total.Quo(total, big.NewRat(int64(count), 1)).Float64()
	return x
}

// FromSums estimates the mean of some runs from the sums of their numbers and of those numbers' squares.
func FromSums(numbers, squares Sum, runs int) Estimate {
	x := Estimate{numbers.Over(runs), math.NaN()}
	if runs < 2 || numbers.Overflowed || squares.Overflowed {
		return x
	}
	spread := numbers.exact()
	spread.Mul(spread, spread)
	spread.Quo(spread, big.NewRat(int64(runs), 1))
	spread.Sub(squares.exact(), spread)
	variance, _ := spread.Quo(spread, big.NewRat(int64(runs)*int64(runs-1), 1)).Float64()
	x.Error = studentT(runs-1) * math.Sqrt(max(variance, 0))
	return x
}

// RatioError returns the error of the ratio of two sums over the same runs. It also needs the sums of
// each one's squares and of their products, since a longer run tends to have more of both.
func RatioError(ratio float64, topSquares, products, bottom, bottomSquares Sum, runs int) float64 {
	// This is the mean square of top − ratio × bottom.
	top := topSquares.Over(runs)
	spread := top - float64(2*ratio*products.Over(runs)) + float64(ratio*ratio*bottomSquares.Over(runs))
	if spread < top*1e-14 {
		spread = 0 // all that is left is rounding
	}
	return studentT(runs-1) * math.Sqrt(spread/float64(runs-1)) / bottom.Over(runs)
}
