package chart

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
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
	for _, tick := range y.Ticks() {
		left = max(left, 24+float64(digitWidth*float64(len(Rounded(tick)))))
	}
	const bottom, right = top + plotHeight, width - rightMargin
	x.From, x.To = left, right
	y.From, y.To = bottom, top
	height := bottom + 48 + legendRow*(len(c.Columns)-c.Companions)

	b := bufio.NewWriter(w)
	fmt.Fprintf(b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="sans-serif" font-size="12">`+"\n", width, height)
	fmt.Fprintf(b, "<title>%s</title>\n"+`<rect width="%d" height="%d" fill="#fff"/>`+"\n", escape(c.Title), width, height)
	fmt.Fprintf(b, `<text x="%.1f" y="28" font-size="16" font-weight="bold">%s</text>`+"\n", left, escape(notation.Short(c.Title)))
	for _, tick := range y.Ticks() {
		line(b, left, y.Place(tick), right, y.Place(tick), tick == 0)
		label(b, left-8, y.Place(tick)+4, "end", Rounded(tick))
	}
	for _, tick := range x.Ticks() {
		line(b, x.Place(tick), top, x.Place(tick), bottom, false)
		label(b, x.Place(tick), bottom+18, "middle", Rounded(tick))
	}
	label(b, (left+right)/2, bottom+38, "middle", c.Columns[0])
	for column := first; column < len(c.Columns); column++ {
		colour, stroke := pen(column - first)
		fmt.Fprintf(b, `<polyline fill="none" %s points="`, stroke)
		for _, row := range c.Rows {
			fmt.Fprintf(b, "%.1f,%.1f ", x.Place(row[0]), y.Place(row[column]))
		}
		fmt.Fprintln(b, `"/>`)
		for _, row := range c.Rows {
			if len(c.Rows) <= maxDots {
				fmt.Fprintf(b, `<circle cx="%.1f" cy="%.1f" r="3" fill="%s"><title>%s: %s</title></circle>`+"\n",
					x.Place(row[0]), y.Place(row[column]), colour, Rounded(row[0]), Rounded(row[column]))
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

// axis returns one that holds some columns. That of the values ends on ticks, and the varied one fills the plot.
func (c Chart) axis(first, end int) Axis {
	var values []float64
	for _, row := range c.Rows {
		values = append(values, row[first:end]...)
	}
	if first > 0 {
		return NewAxis(values, 8).Widened()
	}
	return NewAxis(values, 8)
}
