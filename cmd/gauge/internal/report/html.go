package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
)

//go:embed page.html
var pageTemplate string

// pageBins is the most bars of a histogram in the page.
const pageBins = 40

type page struct {
	Heading string
	Plots   []plot
	Tables  []*table
}

type plot struct {
	Name, Summary, Against string
	// SVG comes from package chart, which escapes every name.
	SVG template.HTML
}

// HTML writes one page that needs no other file and has no script.
func HTML(w io.Writer, result *sim.Result) error {
	p := page{Heading: heading(result), Tables: tables(result)}
	for i, m := range result.Rows[0].Measures {
		if len(result.Rows) == 1 {
			p.Plots = append(p.Plots, histogram(m))
		} else {
			p.Plots = append(p.Plots, curve(result, i))
		}
	}
	t, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

func histogram(m sim.Measure) plot {
	summary := func(x sim.Estimate) string {
		mean, err := estimate(x)
		return mean + " ± " + err
	}
	p, series := plot{Name: m.Name, Summary: summary(m.Estimate)}, [][]float64{m.Values}
	if m.Against != nil {
		p.Against, series = summary(m.Against.Estimate), append(series, m.Against.Values)
	}
	// One bar would look like a spread, where every run gave the same.
	if h := chart.NewHistogram(pageBins, series...); len(h.Counts[0]) > 1 {
		var svg strings.Builder
		_ = h.SVG(&svg, "Histogram of "+m.Name) // a Builder never fails
		p.SVG = template.HTML(svg.String())
	}
	return p
}

// curve plots one measure over the first varied base.
func curve(result *sim.Result, measure int) plot {
	first := result.Rows[0].Measures[measure]
	c := chart.Chart{Title: first.Name, Columns: []string{result.Varied[0], "mean", "p5", "p95"}}
	if first.Against != nil {
		c.Columns = append(c.Columns, "mean of the other files")
	}
	for _, row := range result.Rows {
		m := row.Measures[measure]
		values := []float64{row.Bases[0], m.Mean, m.P5, m.P95}
		if m.Against != nil {
			values = append(values, m.Against.Mean)
		}
		c.Rows = append(c.Rows, values)
	}
	var svg strings.Builder
	_ = c.SVG(&svg) // a Builder never fails
	return plot{SVG: template.HTML(svg.String())}
}

// A span is a stretch of a table's column of bars, in CSS percentages.
type span struct{ Left, Width string }

// Bars returns the bar and the whisker of each row, or nil if the table has none.
func (t *table) Bars() [][2]span {
	if !slices.ContainsFunc(t.Rows, func(r tableRow) bool { return r.Bar != 0 }) {
		return nil
	}
	low, high := 0.0, 0.0
	for _, r := range t.Rows {
		if r.Bar-r.Whisker < 0 {
			low = -1
		}
		if r.Bar+r.Whisker > 0 {
			high = 1
		}
	}
	between := func(a, b float64) span {
		return span{fmt.Sprintf("%.1f%%", 100*(min(a, b)-low)/(high-low)), fmt.Sprintf("%.1f%%", 100*(max(a, b)-min(a, b))/(high-low))}
	}
	bars := make([][2]span, len(t.Rows))
	for i, r := range t.Rows {
		bars[i] = [2]span{between(0, r.Bar), between(r.Bar-r.Whisker, r.Bar+r.Whisker)}
	}
	return bars
}
