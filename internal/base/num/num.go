// Package num is the arithmetic that must mean the same everywhere in the
// library and on every platform: comparisons and rounding that forgive float
// error, number formatting, and reproducible exp, log and pow.
//
// Every product that feeds a sum is wrapped in float64(...), which forbids the
// compiler to fuse the two into one differently rounded instruction.
package num

import (
	"math"
	"strconv"
)

// A number within max(absolute, relative × its size) of a threshold is on it.
const (
	absolute = 1e-9
	relative = 1e-15
)

// Finite reports whether x is neither NaN nor infinite.
//
// The conversion matters where x is a product: arm64 would otherwise fuse that with the
// subtraction, and get its rounding error in place of 0.
func Finite(x float64) bool {
	rounded := float64(x)
	return rounded-rounded == 0
}

// Equal reports whether a and b are the same but for float error. NaN equals
// nothing, and an infinity only itself.
func Equal(a, b float64) bool {
	gap := math.Abs(a - b)
	// The gap must be small beside both, and finite, so that an infinity is close to nothing else.
	return gap <= absolute || gap <= relative*math.Abs(a) && gap <= relative*math.Abs(b) && gap <= math.MaxFloat64 || a == b
}

// Around returns an interval outside which no number is [Equal] to x.
func Around(x float64) (low, high float64) {
	margin := 2 * max(absolute, float64(relative*math.Abs(x)))
	return x - float64(margin), x + float64(margin)
}

// Less reports whether a is below b by more than float error.
func Less(a, b float64) bool { return a < b && !Equal(a, b) }

// LessEqual reports whether a is below b or [Equal] to it.
func LessEqual(a, b float64) bool { return a < b || Equal(a, b) }

// Greater reports whether a is above b by more than float error.
func Greater(a, b float64) bool { return Less(b, a) }

// GreaterEqual reports whether a is above b or [Equal] to it.
func GreaterEqual(a, b float64) bool { return LessEqual(b, a) }

// Floor rounds down, unless x is within float error of the integer above.
// Like the other roundings it never returns -0.
func Floor(x float64) float64 {
	below := math.Floor(x)
	// A huge x is within tolerance of both neighbours; the nearer one counts.
	if x-below > 0.5 && Equal(x, below+1) {
		return below + 1
	}
	return below + 0
}

// Ceil rounds up, unless x is within float error of the integer below.
func Ceil(x float64) float64 { return 0 - Floor(-x) }

// Trunc rounds towards zero, unless x is within float error of the next
// integer away from it.
func Trunc(x float64) float64 {
	if x < 0 {
		return Ceil(x)
	}
	return Floor(x)
}

// Round rounds to the nearest integer. A half, or a number within float error
// of one, goes away from zero.
func Round(x float64) float64 {
	size := math.Abs(x)
	whole := math.Floor(size)
	// A huge x is within tolerance of both whole and the half; the nearer counts.
	if part := size - whole; part >= 0.5 || part > 0.25 && Equal(size, whole+0.5) {
		whole++
	}
	if x < 0 {
		return 0 - whole
	}
	return whole
}

// Format returns the shortest text that reads back as exactly x. It uses an
// exponent only below 1e-6 and from 1e21.
func Format(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
