package vector

import "github.com/archegauge/arche-gauge/internal/base/num"

// fit returns the first n lanes of a. It panics if there are fewer, where plain
// slicing would reach into the capacity.
func fit(a []float64, n int) []float64 { return a[:len(a):len(a)][:n] }

func truth(x float64) bool { return x > 0 || x < 0 }

func fillTwin(dst []float64, x float64) {
	for i := range dst {
		dst[i] = x
	}
}

func addTwin(dst, a, b []float64) {
	a, b = fit(a, len(dst)), fit(b, len(dst))
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

func mulTwin(dst, a, b []float64) {
	a, b = fit(a, len(dst)), fit(b, len(dst))
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

func affineTwin(dst, a []float64, k, c float64) {
	for i, x := range fit(a, len(dst)) {
		dst[i] = float64(x*k) + c
	}
}

func addBaseTwin(dst, base []float64, c float64) {
	for i, x := range fit(base, len(dst)) {
		if x != x {
			x = 0
		}
		dst[i] = c + x
	}
}

func orderTwin(lo, hi []float64) {
	for i, x := range fit(hi, len(lo)) {
		if x < lo[i] {
			lo[i], hi[i] = x, lo[i]
		}
	}
}

func clamp(x, lo, hi float64) float64 {
	if x < lo {
		x = lo
	}
	if x > hi {
		x = hi
	}
	return x
}

func clampTwin(dst, a []float64, lo, hi float64) {
	for i, x := range fit(a, len(dst)) {
		dst[i] = clamp(x, lo, hi)
	}
}

func clampColumnsTwin(dst, a, lo, hi []float64) {
	lo, hi = fit(lo, len(dst)), fit(hi, len(dst))
	for i, x := range fit(a, len(dst)) {
		dst[i] = clamp(x, lo[i], hi[i])
	}
}

func each(dst, a []float64, f func(float64) float64) {
	for i, x := range fit(a, len(dst)) {
		dst[i] = f(x)
	}
}

func floorTwin(dst, a []float64) { each(dst, a, num.Floor) }
func ceilTwin(dst, a []float64)  { each(dst, a, num.Ceil) }
func roundTwin(dst, a []float64) { each(dst, a, num.Round) }
func truncTwin(dst, a []float64) { each(dst, a, num.Trunc) }

func keepTwin(dst, condition []float64, otherwise float64) {
	for i, x := range fit(condition, len(dst)) {
		if !truth(x) {
			dst[i] = otherwise
		}
	}
}
