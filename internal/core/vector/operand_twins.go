package vector

import (
	"math"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// An Operand is Column*K + C, in two roundings. A kernel works that out as it
// reads, so scaling and shifting a value never take a pass of their own. With
// K = 1 and C = -0 it is the column to the bit, and with a column of zeros and
// K = -1 it is the constant C.
type Operand struct {
	Column []float64
	K, C   float64
}

// open returns the parts of an operand of n lanes, for a loop to keep in registers.
func (o *Operand) open(n int) (column []float64, k, c float64) { return fit(o.Column, n), o.K, o.C }

func affine(x, k, c float64) float64 { return float64(x*k) + c }

func number(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func unary(dst []float64, a *Operand, f func(x float64) float64) {
	xs, k, c := a.open(len(dst))
	for i, x := range xs {
		dst[i] = f(affine(x, k, c))
	}
}

func binary(dst []float64, a, b *Operand, f func(x, y float64) float64) {
	xs, ak, ac := a.open(len(dst))
	ys, bk, bc := b.open(len(dst))
	for i := range dst {
		dst[i] = f(affine(xs[i], ak, ac), affine(ys[i], bk, bc))
	}
}

// Sums and products are most of what runs, so they do without binary's call for each lane.
func sumTwin(dst []float64, a, b *Operand, plus float64) {
	xs, ak, ac := a.open(len(dst))
	ys, bk, bc := b.open(len(dst))
	for i := range dst {
		dst[i] = affine(xs[i], ak, ac) + affine(ys[i], bk, bc) + plus
	}
}

func productTwin(dst []float64, a, b *Operand) {
	xs, ak, ac := a.open(len(dst))
	ys, bk, bc := b.open(len(dst))
	for i := range dst {
		dst[i] = affine(xs[i], ak, ac) * affine(ys[i], bk, bc)
	}
}

func quotientTwin(dst []float64, a, b *Operand) {
	binary(dst, a, b, func(x, y float64) float64 {
		if y == 0 {
			return 0
		}
		return x / y
	})
}

func differenceTwin(dst []float64, a, b *Operand) {
	binary(dst, a, b, func(x, y float64) float64 { return x - y })
}

func minTwin(dst []float64, a, b *Operand) {
	binary(dst, a, b, func(x, y float64) float64 { return min(x, y) })
}

func maxTwin(dst []float64, a, b *Operand) {
	binary(dst, a, b, func(x, y float64) float64 { return max(x, y) })
}

func andTwin(dst []float64, a, b *Operand) {
	binary(dst, a, b, func(x, y float64) float64 { return number(truth(x) && truth(y)) })
}

func orTwin(dst []float64, a, b *Operand) {
	binary(dst, a, b, func(x, y float64) float64 { return number(truth(x) || truth(y)) })
}

func belowTwin(dst []float64, a, b *Operand) {
	binary(dst, a, b, func(x, y float64) float64 { return number(num.Less(x, y)) })
}

func atMostTwin(dst []float64, a, b *Operand) {
	binary(dst, a, b, func(x, y float64) float64 { return number(num.LessEqual(x, y)) })
}

func equalTwin(dst []float64, a, b *Operand) {
	binary(dst, a, b, func(x, y float64) float64 { return number(num.Equal(x, y)) })
}

func unequalTwin(dst []float64, a, b *Operand) {
	binary(dst, a, b, func(x, y float64) float64 { return number(!num.Equal(x, y)) })
}

func notTwin(dst []float64, a *Operand) {
	unary(dst, a, func(x float64) float64 { return number(!truth(x)) })
}

func absTwin(dst []float64, a *Operand) { unary(dst, a, math.Abs) }

func sqrtTwin(dst []float64, a *Operand) { unary(dst, a, math.Sqrt) }

func minMaxTwin(dst []float64, a *Operand, lo, hi float64) {
	unary(dst, a, func(x float64) float64 { return min(max(x, lo), hi) })
}

// At returns the value of one lane.
func (o *Operand) At(i int) float64 { return affine(o.Column[i], o.K, o.C) }

func lerpTwin(dst []float64, a, b, t *Operand) {
	for i := range dst {
		dst[i] = affine(b.At(i)-a.At(i), t.At(i), a.At(i))
	}
}

func selectTwin(dst []float64, condition, a, b *Operand) {
	for i := range dst {
		x, y := a.At(i), b.At(i)
		if !truth(condition.At(i)) {
			x = y
		}
		dst[i] = x
	}
}
