package chart

import (
	"math"
	"slices"
)

// An Axis maps the values from Low to High onto the places between From and To.
type Axis struct {
	Low, High float64
	From, To  float64
	step      float64
}

// NewAxis returns one that holds some finite values, with about so many ticks. Its places run from 0 to 100.
func NewAxis(values []float64, ticks float64) Axis {
	var low, high float64
	if len(values) > 0 {
		low, high = slices.Min(values), slices.Max(values)
	}
	if size := max(math.Abs(low), math.Abs(high)); high-low <= max(size*1e-9, 1e-300) {
		margin := max(size/10, 1)
		low, high = max(low-margin, -math.MaxFloat64), min(high+margin, math.MaxFloat64)
	}
	rough := float64(high/ticks) - float64(low/ticks)
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < rough {
			step *= factor
		}
	}
	return Axis{Low: low, High: high, To: 100, step: step}
}

// Widened returns the axis with a tick at each end.
func (a Axis) Widened() Axis {
	a.Low = max(math.Floor(a.Low/a.step)*a.step, -math.MaxFloat64)
	a.High = min(math.Ceil(a.High/a.step)*a.step, math.MaxFloat64)
	return a
}

// Ticks are at multiples of 1, 2 or 5 times a power of ten.
func (a Axis) Ticks() []float64 {
	var ticks []float64
	for i := math.Ceil(a.Low/a.step - 1e-6); i <= a.High/a.step+1e-6; i++ {
		ticks = append(ticks, i*a.step)
	}
	return ticks
}

// Place returns where a value lies.
func (a Axis) Place(x float64) float64 {
	return a.From + float64((a.To-a.From)*(halfWay(a.Low, x)/halfWay(a.Low, a.High)))
}

// halfWay returns half of the distance from one number to another, which unlike all of it cannot overflow.
func halfWay(from, to float64) float64 { return float64(to/2) - float64(from/2) }
