package vector

import "github.com/archegauge/arche-gauge/internal/base/num"

// Store is [StoreSum] of src + 0, which turns -0 into 0.
func Store(dst, src []float64, lanes uint64) (stored uint64) { return StoreSum(dst, src, 0, lanes) }

// bit returns the set of lane i alone if member is true, and the empty set if not.
func bit(i int, member bool) uint64 {
	var b uint64
	if member {
		b = 1
	}
	return b << uint(i)
}

func finiteTwin(a []float64) (lanes uint64) {
	for i, x := range a {
		lanes |= bit(i, num.Finite(x))
	}
	return lanes
}

func lessTwin(a, b []float64) (lanes uint64) {
	for i, y := range fit(b, len(a)) {
		lanes |= bit(i, a[i] < y)
	}
	return lanes
}

func differTwin(a, b []float64) (lanes uint64) {
	for i, y := range fit(b, len(a)) {
		lanes |= bit(i, a[i] != y)
	}
	return lanes
}

func storeSumTwin(dst, src []float64, c float64, lanes uint64) (stored uint64) {
	lane := uint64(1)
	for i, x := range fit(src, len(dst)) {
		if x += c; lanes&lane != 0 && num.Finite(x) {
			dst[i] = x
			stored |= lane
		}
		lane <<= 1
	}
	return stored
}

// A Line is (a×AK + AC) + (b×BK + BC) + Plus + Offset, from left to right.
type Line struct{ AK, AC, BK, BC, Plus, Offset float64 }

func storeLineTwin(dst, a, b []float64, line *Line, lanes uint64) (stored uint64) {
	l, lane, b := *line, uint64(1), fit(b, len(dst))
	for i, x := range fit(a, len(dst)) {
		if x = affine(x, l.AK, l.AC) + affine(b[i], l.BK, l.BC) + l.Plus + l.Offset; lanes&lane != 0 && num.Finite(x) {
			dst[i] = x
			stored |= lane
		}
		lane <<= 1
	}
	return stored
}
