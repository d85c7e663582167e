// Package stats estimates means and their errors, with the same bits on every platform.
package stats

import (
	"math"
	"slices"
)

// normal is the 97.5th percentile of the normal distribution.
const normal = 1.959964

// An Estimate is a mean, and how far the true mean may be from it with 95%
// confidence. One run gives no such bound, and Error is then NaN.
type Estimate struct{ Mean, Error float64 }

// Of estimates the mean of a measure. If that is only ever 0 or 1, the error
// reaches to the farther end of Wilson's interval, which also holds for rare events.
func Of(values []float64) Estimate {
	ones, isShare := Ones(values)
	if !isShare || len(values) < 2 {
		return student(values)
	}
	return Share(ones, len(values))
}

// Ones counts the values that are 1, and reports whether all others are 0.
func Ones(values []float64) (ones int, isShare bool) {
	for _, x := range values {
		if x == 1 {
			ones++
		} else if x != 0 {
			return 0, false
		}
	}
	return ones, true
}

// Share estimates the chance of something that happened so often in so many tries.
func Share(times, tries int) Estimate {
	share := float64(times) / float64(tries)
	low, high := Wilson(times, tries)
	return Estimate{share, max(share-low, high-share)}
}

// Wilson returns the 95% score interval of a chance (Wilson, 1927).
func Wilson(times, tries int) (low, high float64) {
	const square = normal * normal
	k, n := float64(times), float64(tries)
	centre := (k + square/2) / (n + square)
	radius := normal * math.Sqrt(k*(n-k)/n+square/4) / (n + square)
	low, high = centre-radius, centre+radius
	// Rounding must not keep the interval from reaching a share of exactly 0 or 1.
	if times == 0 {
		low = 0
	}
	if times == tries {
		high = 1
	}
	return low, high
}

// student uses Welford's method, by which numbers that are all alike have just
// that mean and an error of exactly 0.
func student(values []float64) Estimate {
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
	radius := studentT(len(values)-1) * math.Sqrt(squares/(n-1)/n)
	return Estimate{math.Ldexp(mean, exponent), math.Ldexp(radius, exponent)}
}

// Difference estimates a − b run by run, so the luck that a pair shares cancels out, and divides it by step.
func Difference(a, b []float64, step float64) Estimate {
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i] - b[i]
	}
	x := student(differences)
	if x.Mean == 0 {
		step = math.Abs(step) // or the mean would be -0
	}
	return Estimate{x.Mean / step, x.Error / math.Abs(step)}
}

// Less returns x − y, with the error that it has if the two share no luck.
func (x Estimate) Less(y Estimate) Estimate {
	return Estimate{x.Mean - y.Mean, math.Sqrt(float64(x.Error*x.Error) + float64(y.Error*y.Error))}
}

// studentT returns the 97.5th percentile of Student's t distribution. Past the
// table it is the Cornish-Fisher series about the normal one, good to 4 digits.
func studentT(freedom int) float64 {
	table := [...]float64{math.NaN(), 12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060, 2.2622}
	if freedom < len(table) {
		return table[freedom]
	}
	n := float64(freedom)
	return normal + (2.372271+(2.822499+2.555850/n)/n)/n
}

// Percentile returns the least number that at least that share of the runs do not exceed.
func Percentile(sorted []float64, percent int64) float64 {
	return sorted[max((int64(len(sorted))*percent+99)/100-1, 0)]
}

// Mix derives a seed from another and a number, by the finaliser of SplitMix64
// (Steele, Lea and Flood, 2014). Jobs with neighbouring seeds thus share no runs.
func Mix(seed, n uint64) uint64 {
	scramble := func(x uint64) uint64 {
		x += 0x9e3779b97f4a7c15
		x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
		x = (x ^ x>>27) * 0x94d049bb133111eb
		return x ^ x>>31
	}
	return scramble(scramble(seed) + n)
}
