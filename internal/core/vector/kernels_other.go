//go:build !amd64 || purego

package vector

// These are documented in kernels_amd64.go.

func Fill(dst []float64, x float64) { fillTwin(dst, x) }

func Add(dst, a, b []float64) { addTwin(dst, a, b) }

func Mul(dst, a, b []float64) { mulTwin(dst, a, b) }

func Affine(dst, a []float64, k, c float64) { affineTwin(dst, a, k, c) }

func AddBase(dst, base []float64, c float64) { addBaseTwin(dst, base, c) }

func Order(lo, hi []float64) { orderTwin(lo, hi) }

func Clamp(dst, a []float64, lo, hi float64) { clampTwin(dst, a, lo, hi) }

func ClampColumns(dst, a, lo, hi []float64) { clampColumnsTwin(dst, a, lo, hi) }

func Floor(dst, a []float64) { floorTwin(dst, a) }

func Ceil(dst, a []float64) { ceilTwin(dst, a) }

func Round(dst, a []float64) { roundTwin(dst, a) }

func Trunc(dst, a []float64) { truncTwin(dst, a) }

func Keep(dst, condition []float64, otherwise float64) { keepTwin(dst, condition, otherwise) }

func Finite(a []float64) uint64 { return finiteTwin(a) }

func Less(a, b []float64) uint64 { return lessTwin(a, b) }

func Differ(a, b []float64) uint64 { return differTwin(a, b) }

func StoreLine(dst, a, b []float64, line *Line, lanes uint64) uint64 {
	return storeLineTwin(dst, a, b, line, lanes)
}

func StoreSum(dst, src []float64, c float64, lanes uint64) uint64 {
	return storeSumTwin(dst, src, c, lanes)
}

func Sum(dst []float64, a, b *Operand, plus float64) { sumTwin(dst, a, b, plus) }

func Difference(dst []float64, a, b *Operand) { differenceTwin(dst, a, b) }

func Product(dst []float64, a, b *Operand) { productTwin(dst, a, b) }

func Quotient(dst []float64, a, b *Operand) { quotientTwin(dst, a, b) }

func Min(dst []float64, a, b *Operand) { minTwin(dst, a, b) }

func Max(dst []float64, a, b *Operand) { maxTwin(dst, a, b) }

func And(dst []float64, a, b *Operand) { andTwin(dst, a, b) }

func Or(dst []float64, a, b *Operand) { orTwin(dst, a, b) }

func Below(dst []float64, a, b *Operand) { belowTwin(dst, a, b) }

func AtMost(dst []float64, a, b *Operand) { atMostTwin(dst, a, b) }

func Equal(dst []float64, a, b *Operand) { equalTwin(dst, a, b) }

func Unequal(dst []float64, a, b *Operand) { unequalTwin(dst, a, b) }

func Not(dst []float64, a *Operand) { notTwin(dst, a) }

func Abs(dst []float64, a *Operand) { absTwin(dst, a) }

func Sqrt(dst []float64, a *Operand) { sqrtTwin(dst, a) }

func MinMax(dst []float64, a *Operand, lo, hi float64) { minMaxTwin(dst, a, lo, hi) }

func Lerp(dst []float64, a, b, t *Operand) { lerpTwin(dst, a, b, t) }

func Select(dst []float64, condition, a, b *Operand) { selectTwin(dst, condition, a, b) }

func Curve(dst, a []float64, points []Point, linear bool) { curveTwin(dst, a, points, linear) }

// Plain Go has no way to give the hint.
func prefetch(first any, items uint64, size, lines int) {}

func prefetchAll([]any) {}
