//go:build !purego

package vector

import "golang.org/x/sys/cpu"

// hasAVX2 is read by the assembly. The exported names are the assembly itself,
// because on 64 lanes a Go function around it would cost a good part of the work.
//
//lint:ignore U1000 staticcheck does not read assembly.
var hasAVX2 = cpu.X86.HasAVX2

// Fill sets every lane to x.
//
//go:noescape
func Fill(dst []float64, x float64)

// Add sets dst to a + b.
//
//go:noescape
func Add(dst, a, b []float64)

// Mul sets dst to a * b.
//
//go:noescape
func Mul(dst, a, b []float64)

// Affine sets dst to a*k + c, in two roundings.
//
//go:noescape
func Affine(dst, a []float64, k, c float64)

// AddBase sets dst to c + base, where a NaN base counts as 0.
//
//go:noescape
func AddBase(dst, base []float64, c float64)

// Order swaps the lanes in which hi < lo. It is one step of a sorting network.
//
//go:noescape
func Order(lo, hi []float64)

// Clamp sets dst to lo where a < lo, to hi where a > hi, and elsewhere to a.
// lo must not be above hi.
//
//go:noescape
func Clamp(dst, a []float64, lo, hi float64)

// ClampColumns is [Clamp] with bounds for each lane.
//
//go:noescape
func ClampColumns(dst, a, lo, hi []float64)

// Floor sets dst to num.Floor(a).
//
//go:noescape
func Floor(dst, a []float64)

// Ceil sets dst to num.Ceil(a).
//
//go:noescape
func Ceil(dst, a []float64)

// Round sets dst to num.Round(a).
//
//go:noescape
func Round(dst, a []float64)

// Trunc sets dst to num.Trunc(a).
//
//go:noescape
func Trunc(dst, a []float64)

// Keep sets dst to otherwise where the condition is false, that is 0 or NaN.
//
//go:noescape
func Keep(dst, condition []float64, otherwise float64)

// Finite returns the lanes that are neither NaN nor infinite.
//
//go:noescape
func Finite(a []float64) uint64

// Less returns the lanes in which a < b, with no forgiveness.
//
//go:noescape
func Less(a, b []float64) uint64

// Differ returns the lanes in which a != b, with no forgiveness.
//
//go:noescape
func Differ(a, b []float64) uint64

// StoreSum sets dst to c + src in those of the given lanes where that is finite,
// and returns them. The others keep their bits, but may be written with them, so
// no other goroutine may use dst meanwhile.
//
//go:noescape
func StoreSum(dst, src []float64, c float64, lanes uint64) uint64

// StoreLine is [StoreSum] of a line through two columns.
//
//go:noescape
func StoreLine(dst, a, b []float64, line *Line, lanes uint64) uint64

// Sum sets dst to a + b + plus.
//
//go:noescape
func Sum(dst []float64, a, b *Operand, plus float64)

// Difference sets dst to a - b.
//
//go:noescape
func Difference(dst []float64, a, b *Operand)

// Product sets dst to a * b.
//
//go:noescape
func Product(dst []float64, a, b *Operand)

// Quotient sets dst to a / b, or to 0 where b is 0.
//
//go:noescape
func Quotient(dst []float64, a, b *Operand)

// Min sets dst to Go's min(a, b).
//
//go:noescape
func Min(dst []float64, a, b *Operand)

// Max sets dst to Go's max(a, b).
//
//go:noescape
func Max(dst []float64, a, b *Operand)

// And sets dst to 1 where a and b are both true, and elsewhere to 0.
//
//go:noescape
func And(dst []float64, a, b *Operand)

// Or sets dst to 1 where a or b is true, and elsewhere to 0.
//
//go:noescape
func Or(dst []float64, a, b *Operand)

// Below sets dst to 1 where num.Less(a, b), and elsewhere to 0.
//
//go:noescape
func Below(dst []float64, a, b *Operand)

// AtMost sets dst to 1 where num.LessEqual(a, b), and elsewhere to 0.
//
//go:noescape
func AtMost(dst []float64, a, b *Operand)

// Equal sets dst to 1 where num.Equal(a, b), and elsewhere to 0.
//
//go:noescape
func Equal(dst []float64, a, b *Operand)

// Unequal sets dst to 0 where num.Equal(a, b), and elsewhere to 1.
//
//go:noescape
func Unequal(dst []float64, a, b *Operand)

// Not sets dst to 0 where a is true, and elsewhere to 1.
//
//go:noescape
func Not(dst []float64, a *Operand)

// Abs sets dst to the size of a.
//
//go:noescape
func Abs(dst []float64, a *Operand)

// Sqrt sets dst to the square root of a.
//
//go:noescape
func Sqrt(dst []float64, a *Operand)

// MinMax sets dst to Go's min(max(a, lo), hi). Unlike [Clamp] it orders -0 before
// 0, and takes any bounds.
//
//go:noescape
func MinMax(dst []float64, a *Operand, lo, hi float64)

// Lerp sets dst to (b-a)*t + a.
//
//go:noescape
func Lerp(dst []float64, a, b, t *Operand)

// Select sets dst to a where the condition is true, and elsewhere to b.
//
//go:noescape
func Select(dst []float64, condition, a, b *Operand)

// Curve sets dst to the value at a of the curve through one or more points of
// rising X. It is flat beyond its ends. Between two points it is a straight line
// if linear, and otherwise a step that forgives float error.
//
//go:noescape
func Curve(dst, a []float64, points []Point, linear bool)

//go:noescape
func prefetch(first any, items uint64, size, lines int)

//go:noescape
func prefetchAll(pointers []any)
