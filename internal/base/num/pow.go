package num

import "math"

// Constants in two parts. ln2Hi is short enough that its product with any
// binary exponent is exact.
const (
	ln2Hi   = 0x1.62e42fefa38p-1
	ln2Lo   = math.Ln2 - ln2Hi
	thirdHi = 0x1.5555555555555p-2
	thirdLo = 1.0/3 - thirdHi
	fifthHi = 0x1.999999999999ap-3
	fifthLo = 1.0/5 - fifthHi
)

// Exp returns e^x to within one unit in the last place, with the same bits on
// every platform. Special cases are those of [math.Exp].
func Exp(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return exp(wide{hi: x})
}

// Log returns the natural logarithm of x to within one unit in the last place,
// with the same bits on every platform. Special cases are those of [math.Log].
func Log(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return math.NaN()
	case !Finite(x):
		return x
	}
	return log(x).hi
}

// Pow returns x^y to within one unit in the last place, exactly when the result
// is representable, and with the same bits on every platform. Special cases are
// those of [math.Pow].
func Pow(x, y float64) float64 {
	switch {
	case y == 0 || x == 1:
		return 1
	case y == 1:
		return x
	case y == 2:
		return float64(x * x)
	case x == 0 || !Finite(x) || !Finite(y):
		// Every such result is 0, 1, an infinity or NaN: nothing is rounded.
		return math.Pow(x, y)
	case y == 3 && 0x1p-200 < math.Abs(x) && math.Abs(x) < 0x1p200:
		cube := product(x, x).times(wide{hi: x})
		return cube.hi + cube.lo
	case y == 0.5:
		return math.Sqrt(x)
	case x < 0:
		if y != math.Floor(y) {
			return math.NaN()
		}
		if half := float64(y * 0.5); half != math.Floor(half) {
			return -Pow(-x, y)
		}
		return Pow(-x, y)
	}
	// Beyond 2^70 any x but 1 overflows or underflows, and so would product.
	y = min(max(y, -0x1p70), 0x1p70)
	return exp(log(x).times(wide{hi: y}))
}

// log takes the logarithm of a finite, positive x to about 69 bits.
func log(x float64) wide {
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, e = m+m, e-1
	}
	// log m = 2 atanh s = 2(s + s³/3 + s⁵/5 + …), with s = (m-1)/(m+1) below 0.172.
	top, bottom := m-1, sum(m, 1)
	q := top / bottom.hi
	back := product(q, bottom.hi)
	s := wide{q, (top - back.hi - back.lo - float64(q*bottom.lo)) / bottom.hi}
	z := s.times(s)

	// Odd and even powers of z are summed apart, which halves the wait for each.
	z2 := float64(z.hi * z.hi)
	tail := float64(z.hi*horner(z2, 1.0/7, 1.0/11, 1.0/15, 1.0/19, 1.0/23, 1.0/27)) +
		float64(z2*horner(z2, 1.0/9, 1.0/13, 1.0/17, 1.0/21, 1.0/25, 1.0/29))
	series := orderedSum(fifthHi, tail+fifthLo).times(z).plus(wide{thirdHi, thirdLo})
	atanh := s.plus(s.times(z).times(series))

	k := float64(e)
	return wide{float64(k * ln2Hi), float64(k * ln2Lo)}.plus(wide{atanh.hi + atanh.hi, atanh.lo + atanh.lo})
}

// exp raises e to x. The error before the one final rounding is near 2^-58.
func exp(x wide) float64 {
	switch {
	case x.hi > 710:
		return math.Inf(1)
	case x.hi < -746:
		return 0
	}
	// e^x = 2^k × e^r, with |r| at most half of ln 2.
	k := math.Floor(float64(x.hi*math.Log2E) + 0.5)
	r := sum(x.hi-float64(k*ln2Hi), x.lo-float64(k*ln2Lo))

	// e^r = 1 + r + r²(1/2 + tail), where tail = r/3! + r²/4! + …
	square := product(r.hi, r.hi)
	tail := float64(r.hi*horner(square.hi, 1.0/6, 1.0/120, 1.0/5040, 1.0/362880, 1.0/39916800, 1.0/6227020800)) +
		float64(square.hi*horner(square.hi, 1.0/24, 1.0/720, 1.0/40320, 1.0/3628800, 1.0/479001600, 1.0/87178291200))
	linear := orderedSum(1, r.hi)
	head := orderedSum(linear.hi, float64(square.hi*0.5))
	rest := linear.lo + head.lo + float64(square.lo*0.5) + float64(r.lo*head.hi) + float64(square.hi*tail)
	return math.Ldexp(head.hi+rest, int(k))
}

// horner returns c0 + c1·x + … + c5·x⁵.
func horner(x, c0, c1, c2, c3, c4, c5 float64) float64 {
	return c0 + float64(x*(c1+float64(x*(c2+float64(x*(c3+float64(x*(c4+float64(x*c5)))))))))
}
