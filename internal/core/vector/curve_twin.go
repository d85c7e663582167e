package vector

import "github.com/archegauge/arche-gauge/internal/base/num"

// A Point is one point of a [Curve].
type Point struct{ X, Y float64 }

func curveTwin(dst, a []float64, points []Point, linear bool) {
	for i, x := range fit(a, len(dst)) {
		// Find the segment that x is on, or the one at the end that it is beyond.
		first := 0
		for segments := len(points) - 1; segments > 1; segments -= segments / 2 {
			if middle := first + segments/2; points[middle].X <= x {
				first = middle
			}
		}
		switch from, to := points[first], points[min(first+1, len(points)-1)]; {
		case x != x:
			dst[i] = x
		case x <= from.X:
			dst[i] = from.Y
		case x >= to.X, !linear && num.Equal(x, to.X):
			dst[i] = to.Y
		case linear:
			dst[i] = affine(to.Y-from.Y, (x-from.X)/(to.X-from.X), from.Y)
		default:
			dst[i] = from.Y
		}
	}
}
