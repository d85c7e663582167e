package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
)

const (
	// pageBins is the most bars of a histogram in the page.
	pageBins = 40
	// pageTicks is about how many labels fit along a drawing on a phone.
	pageTicks = 5
	// mostDots is the most points of a curve that are each marked.
	mostDots = 60
)

// A plot is the histogram of a measure, or its curve over what is varied.
type plot struct {
	// Title is for those who cannot see it.
	Title, Name    string
	Own, Other     string // the legend of each side
	Across         string // what the lower axis shows
	XTicks, YTicks []tick
	Bars           []box
	Dots           []box
	// Band is the outline of an area, and Line and OtherLine are the points of each side's line.
	Band, Line, OtherLine string
}

type tick struct {
	At    share
	Label string
}

// A box is a part of a drawing, with what shows when the pointer is on it.
type box struct {
	X, Y, Width, Height share
	Class, Title        string
}

func ticks(axis chart.Axis, unit string) []tick {
	var all []tick
	for _, x := range axis.Ticks() {
		all = append(all, tick{share(axis.Place(x)), short(x) + unit})
	}
	return all
}

// short keeps the label of a large round number narrow.
func short(x float64) string {
	for _, unit := range []struct {
		size   float64
		suffix string
	}{{1e9, "G"}, {1e6, "M"}, {1e3, "k"}} {
		if size := math.Abs(x); size >= max(unit.size, 1e4) && size < 1e15 {
			return chart.Digits(x/unit.size, 8) + unit.suffix
		}
	}
	return chart.Digits(x, 8)
}

func point(x, y float64) string { return fmt.Sprintf("%.2f,%.2f ", x, y) }

func (s Simulation) histograms() []plot {
	var plots []plot
	for _, m := range s.Rows[0].Measures {
		p := plot{Title: "Histogram of " + m.Name, Name: m.Name, Own: legend(m.Series)}
		series := [][]float64{m.Values}
		if m.Against != nil {
			p.Own = s.Name + ": " + p.Own
			p.Other = s.OtherName + ": " + legend(m.Against.Series)
			series = append(series, m.Against.Values)
		}
		// One bar would look like a spread, where every run gave the same.
		if h := chart.NewHistogram(pageBins, series...); len(h.Counts[0]) > 1 {
			p.draw(h)
		}
		plots = append(plots, p)
	}
	return plots
}

func legend(series sim.Series) string {
	if series.TimedOut > 0 {
		return fmt.Sprintf("%s (timed out in %s)", plusMinus(series.Estimate), count(series.TimedOut, "run"))
	}
	return plusMinus(series.Estimate)
}

// draw shows the first series as bars, and a second as an outline.
func (p *plot) draw(h chart.Histogram) {
	bins := float64(len(h.Counts[0]))
	start := max(h.Low-float64(h.Grain/2), -math.MaxFloat64)
	p.XTicks = ticks(chart.NewAxis([]float64{start, min(start+float64(h.Width*bins), math.MaxFloat64)}, pageTicks+2), "")
	width := 100 / bins
	most := float64(slices.Max(slices.Concat(h.Counts...)))
	for bin, runs := range h.Counts[0] {
		if runs > 0 {
			height := max(100*float64(runs)/most, 1) // a single run still shows
			from := chart.Rounded(min(h.Low+float64(h.Width*float64(bin)), math.MaxFloat64))
			p.Bars = append(p.Bars, box{
				X: share(width * float64(bin)), Y: share(100 - height), Width: share(width), Height: share(height),
				Title: "from " + from + ": " + count(runs, "run"),
			})
		}
	}
	for _, counts := range h.Counts[1:] {
		for bin, runs := range counts {
			y := 100 - 100*float64(runs)/most
			p.OtherLine += point(width*float64(bin), y) + point(width*float64(bin+1), y)
		}
	}
}

// curves plots each measure over the first thing that is varied.
func (s Simulation) curves() []plot {
	var plots []plot
	for i := range s.Rows[0].Measures {
		plots = append(plots, s.curve(i))
	}
	return plots
}

func (s Simulation) curve(measure int) plot {
	first := s.Rows[0].Measures[measure]
	p := plot{Title: first.Name + " by " + s.Varied[0], Name: first.Name, Own: "mean, and p5 to p95", Across: s.Varied[0]}
	if first.Against != nil {
		p.Own = s.Name + ": " + p.Own
		p.Other = s.OtherName + ": mean"
	}
	var xs, ys []float64
	for _, r := range s.Rows {
		m := r.Measures[measure]
		xs = append(xs, r.At[0])
		ys = append(ys, m.Mean, m.P5, m.P95)
		if m.Against != nil {
			ys = append(ys, m.Against.Mean)
		}
	}
	x, y := chart.NewAxis(xs, pageTicks+2), chart.NewAxis(ys, pageTicks).Widened()
	y.From, y.To = 100, 0
	p.XTicks, p.YTicks = ticks(x, ""), ticks(y, "")
	var line, otherLine, upper, lower []string
	for _, r := range s.Rows {
		m, across := r.Measures[measure], x.Place(r.At[0])
		line = append(line, point(across, y.Place(m.Mean)))
		upper = append(upper, point(across, y.Place(m.P95)))
		lower = append(lower, point(across, y.Place(m.P5)))
		if m.Against != nil {
			otherLine = append(otherLine, point(across, y.Place(m.Against.Mean)))
		}
		if len(s.Rows) <= mostDots {
			dot := box{X: share(across), Y: share(y.Place(m.Mean)), Title: s.at(r) + ": " + legend(m.Series)}
			if m.TimedOut > 0 {
				dot.Class = "timed-out"
				p.Across = s.Varied[0] + " (a hollow dot has runs that timed out)"
			}
			p.Dots = append(p.Dots, dot)
		}
	}
	slices.Reverse(lower)
	p.Band = strings.Join(slices.Concat(upper, lower), "")
	p.Line = strings.Join(line, "")
	p.OtherLine = strings.Join(otherLine, "")
	return p
}
