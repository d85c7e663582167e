package chart

import (
	"math"
	"slices"
	"strings"
)

// A Histogram counts some series of finite numbers in the same bins.
type Histogram struct {
	// Low is the least number that the first bin can hold. Each bin starts Width after the last.
	Low, Width float64
	// Grain is the least distance between two of the numbers.
	Grain  float64
	Counts [][]int
}

// NewHistogram uses at most the given number of bins. Dice, and fights that end on a
// swing, give numbers on a grid. Each bin spans equally many of its points, or the bars would form a comb.
func NewHistogram(bins int, series ...[]float64) Histogram {
	all := slices.Concat(series...)
	slices.Sort(all)
	low, high := all[0], all[len(all)-1]
	// Everything is halved, so that the widest range does not overflow.
	span := halfWay(low, high)
	grain := span
	for i := 1; i < len(all); i++ {
		if gap := halfWay(all[i-1], all[i]); gap > span*1e-9 { // any less is float error
			grain = min(grain, gap)
		}
	}
	if span == 0 {
		grain = 0.5
	}
	points := math.Round(span/grain) + 1
	perBin := math.Ceil(points / float64(bins))
	h := Histogram{Low: low, Width: min(2*grain*perBin, math.MaxFloat64), Grain: min(2*grain, math.MaxFloat64)}
	for _, values := range series {
		counts := make([]int, int(math.Ceil(points/perBin)))
		for _, x := range values {
			counts[int(math.Round(halfWay(low, x)/grain)/perBin)]++
		}
		h.Counts = append(h.Counts, counts)
	}
	return h
}

// Spark returns the first series as a row of block characters, with a blank for an empty bin.
func (h Histogram) Spark() string {
	blocks, most := []rune(" ▁▂▃▄▅▆▇█"), slices.Max(h.Counts[0])
	var b strings.Builder
	for _, count := range h.Counts[0] {
		b.WriteRune(blocks[int(math.Ceil(8*float64(count)/float64(most)))])
	}
	return b.String()
}
