package sim

import (
	"math"
	"slices"
)

// An Estimate is a mean, and how far the true mean may be from it with 95%
// confidence. One run gives no such bound, and Error is then NaN.
type Estimate struct{ Mean, Error float64 }

// estimate uses Welford's method, by which numbers that are all alike have just
// that mean and an error of exactly 0.
func estimate(values []float64) Estimate {
	// Scaling by a power of two is exact, and keeps the squares from overflowing.
	_, exponent := math.Frexp(max(-slices.Min(values), slices.Max(values)))
	var mean, squares float64
	for i, x := range values {
		x = math.Ldexp(x, -exponent)
		offset := x - mean
		mean += offset / float64(i+1)
		squares += float64(offset * (x - mean))
	}
	n := float64(len(values))
	return Estimate{math.Ldexp(mean, exponent), math.Ldexp(studentT(len(values)-1)*math.Sqrt(squares/(n-1)/n), exponent)}
}

// difference estimates a − b run by run, so the luck that a pair shares cancels out, and divides it by step.
func difference(a, b []float64, step float64) Estimate {
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i] - b[i]
	}
	x := estimate(differences)
	if x.Mean == 0 {
		step = math.Abs(step) // or the mean would be -0
	}
	return Estimate{x.Mean / step, x.Error / math.Abs(step)}
}

// studentT returns the 97.5th percentile of Student's t distribution. Past the
// table it is the Cornish-Fisher series about the normal one, good to 4 digits.
func studentT(freedom int) float64 {
	table := [...]float64{math.NaN(), 12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060, 2.2622}
	if freedom < len(table) {
		return table[freedom]
	}
	n := float64(freedom)
	return 1.959964 + (2.372271+(2.822499+2.555850/n)/n)/n
}

// percentile returns the least number that at least that share of the runs do not exceed.
func percentile(sorted []float64, percent int64) float64 {
	return sorted[max((int64(len(sorted))*percent+99)/100-1, 0)]
}
