package chart

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// The layout of a plot, in pixels.
const (
	width, plotHeight = 760, 340
	top, rightMargin  = 48, 28
	legendRow         = 20
	digitWidth        = 7.5
	// maxDots is the most points that are each marked.
	maxDots = 60
)

// SVG writes a line plot with one line for each column of results.
func (c Chart) SVG(w io.Writer) error {
	first := 1 + c.Companions
	x, y := c.axis(0, 1), c.axis(first, len(c.Columns))
	left := 0.0
	for _, tick := range y.ticks {
		left = max(left, 24+digitWidth*float64(len(Rounded(tick))))
	}
	const bottom, right = top + plotHeight, width - rightMargin
	x.from, x.to, y.from, y.to = left, right, bottom, top
	height := bottom + 48 + legendRow*(len(c.Columns)-c.Companions)

	b := bufio.NewWriter(w)
	fmt.Fprintf(b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="sans-serif" font-size="12">`+"\n", width, height)
	fmt.Fprintf(b, "<title>%s</title>\n"+`<rect width="%d" height="%d" fill="#fff"/>`+"\n", escape(c.Title), width, height)
	fmt.Fprintf(b, `<text x="%.1f" y="28" font-size="16" font-weight="bold">%s</text>`+"\n", left, escape(notation.Short(c.Title)))
	for _, tick := range y.ticks {
		line(b, left, y.pixel(tick), right, y.pixel(tick), tick == 0)
		label(b, left-8, y.pixel(tick)+4, "end", Rounded(tick))
	}
	for _, tick := range x.ticks {
		line(b, x.pixel(tick), top, x.pixel(tick), bottom, false)
		label(b, x.pixel(tick), bottom+18, "middle", Rounded(tick))
	}
	label(b, (left+right)/2, bottom+38, "middle", c.Columns[0])
	for column := first; column < len(c.Columns); column++ {
		colour, stroke := pen(column - first)
		fmt.Fprintf(b, `<polyline fill="none" %s points="`, stroke)
		for _, row := range c.Rows {
			fmt.Fprintf(b, "%.1f,%.1f ", x.pixel(row[0]), y.pixel(row[column]))
		}
		fmt.Fprintln(b, `"/>`)
		for _, row := range c.Rows {
			if len(c.Rows) <= maxDots {
				fmt.Fprintf(b, `<circle cx="%.1f" cy="%.1f" r="3" fill="%s"><title>%s: %s</title></circle>`+"\n",
					x.pixel(row[0]), y.pixel(row[column]), colour, Rounded(row[0]), Rounded(row[column]))
			}
		}
		at := float64(bottom + 38 + legendRow*(column-c.Companions))
		fmt.Fprintf(b, `<path d="M%.1f %.1fh24" %s/>`+"\n", left, at-4, stroke)
		label(b, left+32, at, "start", c.Columns[column])
	}
	fmt.Fprintln(b, "</svg>")
	return b.Flush()
}

// pen returns colours that stay apart for colour-blind readers, dashed once they repeat.
func pen(series int) (colour, stroke string) {
	colours := [...]string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"}
	colour = colours[series%len(colours)]
	stroke = fmt.Sprintf(`stroke="%s" stroke-width="2" stroke-linejoin="round"`, colour)
	if round := series / len(colours); round > 0 {
		stroke += fmt.Sprintf(` stroke-dasharray="%d 3"`, 3*round)
	}
	return colour, stroke
}

func line(w io.Writer, x1, y1, x2, y2 float64, strong bool) {
	colour := "#e2e2e2"
	if strong {
		colour = "#888888"
	}
	fmt.Fprintf(w, `<path d="M%.1f %.1fL%.1f %.1f" stroke="%s"/>`+"\n", x1, y1, x2, y2, colour)
}

func label(w io.Writer, x, y float64, anchor, text string) {
	fmt.Fprintf(w, `<text x="%.1f" y="%.1f" text-anchor="%s" fill="#333333">%s</text>`+"\n", x, y, anchor, escape(notation.Short(heading(text))))
}

func escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // a Builder never fails
	return b.String()
}

// An axis maps the values from low to high onto pixels.
type axis struct {
	low, high float64
	from, to  float64
	ticks     []float64
}

// pixel halves before it subtracts, so that the widest range does not overflow.
func (a axis) pixel(x float64) float64 {
	return a.from + (a.to-a.from)*((x/2-a.low/2)/(a.high/2-a.low/2))
}

// axis returns one that holds some columns, with ticks at multiples of 1, 2 or 5 times a power of ten.
func (c Chart) axis(first, end int) axis {
	low, high := math.MaxFloat64, -math.MaxFloat64
	for _, row := range c.Rows {
		for _, x := range row[first:end] {
			low, high = min(low, x), max(high, x)
		}
	}
	if low > high {
		low, high = 0, 0
	}
	if size := max(math.Abs(low), math.Abs(high)); high-low <= max(size*1e-9, 1e-300) {
		margin := max(size/10, 1)
		low, high = max(low-margin, -math.MaxFloat64), min(high+margin, math.MaxFloat64)
	}
	rough := high/8 - low/8
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < rough {
			step *= factor
		}
	}
	a := axis{low: low, high: high}
	if first > 0 { // the values' axis ends on ticks; the varied one fills the plot
		a.low, a.high = max(math.Floor(low/step)*step, -math.MaxFloat64), min(math.Ceil(high/step)*step, math.MaxFloat64)
	}
	for i := math.Ceil(a.low/step - 1e-6); i <= a.high/step+1e-6; i++ {
		a.ticks = append(a.ticks, i*step)
	}
	return a
}
