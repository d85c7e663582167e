package chart

import (
	"bufio"
	"fmt"
	"io"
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
	span := high/2 - low/2
	grain := span
	for i := 1; i < len(all); i++ {
		if gap := all[i]/2 - all[i-1]/2; gap > span*1e-9 { // any less is float error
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
			counts[int(math.Round((x/2-low/2)/grain)/perBin)]++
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

// SVG draws the first series as bars and any other as an outline.
func (h Histogram) SVG(w io.Writer, title string) error {
	const width, height, margin, top, bottom = 480, 170, 28, 8, 146
	start := max(h.Low-h.Grain/2, -math.MaxFloat64)
	bins := float64(len(h.Counts[0]))
	x := Chart{Rows: [][]float64{{start}, {min(start+h.Width*bins, math.MaxFloat64)}}}.axis(0, 1)
	x.from, x.to = margin, width-margin
	edge := func(bin int) float64 { return margin + (width-2*margin)*float64(bin)/bins }
	most := slices.Max(slices.Concat(h.Counts...))
	y := func(count int) float64 { return bottom - (bottom-top)*float64(count)/float64(most) }

	b := bufio.NewWriter(w)
	fmt.Fprintf(b, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" role="img" font-family="sans-serif" font-size="12">`+"\n<title>%s</title>\n", width, height, escape(title))
	lastLabel := math.Inf(-1)
	for _, tick := range x.ticks {
		line(b, x.pixel(tick), top, x.pixel(tick), bottom+4, false)
		if text := Rounded(tick); x.pixel(tick)-lastLabel > digitWidth*float64(len(text)+1) {
			label(b, x.pixel(tick), bottom+18, "middle", text)
			lastLabel = x.pixel(tick)
		}
	}
	colour, _ := pen(0)
	for bin, count := range h.Counts[0] {
		if count > 0 {
			roof := min(y(count), bottom-1) // a single run still shows
			fmt.Fprintf(b, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"><title>from %s: %d</title></rect>`+"\n",
				edge(bin)+0.5, roof, edge(1)-edge(0)-1, bottom-roof, colour, Rounded(min(h.Low+h.Width*float64(bin), math.MaxFloat64)), count)
		}
	}
	for series, counts := range h.Counts[1:] {
		_, stroke := pen(series + 1)
		fmt.Fprintf(b, `<path fill="none" %s d="M%d %d`, stroke, margin, bottom)
		for bin, count := range counts {
			fmt.Fprintf(b, "V%.1fH%.1f", y(count), edge(bin+1))
		}
		fmt.Fprintf(b, `V%d"/>`+"\n", bottom)
	}
	line(b, margin, bottom, width-margin, bottom, true)
	fmt.Fprintln(b, "</svg>")
	return b.Flush()
}
