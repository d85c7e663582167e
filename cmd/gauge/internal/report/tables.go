// Package report writes the result of a simulation as tables, CSV, JSON or a page.
package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A table is one part of the result, worded and rounded for a person. The terminal and the page show the same ones.
type table struct {
	Title   string
	Columns []string
	// Names is how many columns, from the first, hold names and not numbers.
	Names int
	Rows  []tableRow
}

type tableRow struct {
	Cells []string
	// Bar is what the page draws beside the row, from -1 to 1, and Whisker its error.
	Bar, Whisker float64
	// Spark is the terminal's histogram.
	Spark string
	// measure is the one that the row is about. Its rows are kept together.
	measure int
}

// sparkBins is the most characters of a histogram in the terminal.
const sparkBins = 16

// tables returns those that have rows, of which the measures come first.
func tables(result *sim.Result) []*table {
	start := func(title string, names int, columns ...string) *table {
		return &table{Title: title, Columns: slices.Concat(result.Varied, columns), Names: len(result.Varied) + names}
	}
	measures := start("Measures", 1, "measure", "mean", "±95%", "min", "p5", "p50", "p95", "max")
	weights := start("Weights", 2, "measure", "weight", "per point", "±95%", "step", "per step")
	against := start("Against the other files", 1, "measure", "these", "other", "difference", "±95%", "change")
	flowColumns := []string{"attribute", "of", "by", "rule", "per run", "share", "times", "excess"}
	flows := map[bool]*table{false: start("Dealt and spent", 4, flowColumns...), true: start("Healed and gained", 4, flowColumns...)}
	uptimes := start("Uptimes", 2, "entity", "effect", "uptime")
	for _, row := range result.Rows {
		add := func(t *table, r tableRow, cells ...string) {
			r.Cells = append(formatEach(row.Bases, num.Format), cells...)
			t.Rows = append(t.Rows, r)
		}
		for i, m := range row.Measures {
			mean, err := estimate(m.Estimate)
			add(measures, tableRow{measure: i, Spark: chart.NewHistogram(sparkBins, m.Values).Spark()},
				append([]string{m.Name, mean, err}, formatEach([]float64{m.Min, m.P5, m.P50, m.P95, m.Max}, brief)...)...)
			greatest := 0.0
			for _, w := range m.Weights {
				greatest = max(greatest, reach(perStep(w)))
			}
			for _, w := range m.Weights {
				whole, _ := estimate(perStep(w))
				perPoint, err := estimate(w.PerPoint)
				add(weights, bar(i, perStep(w), greatest), m.Name, w.Name, perPoint, err, num.Format(w.Step), whole)
			}
			if c := m.Against; c != nil {
				other, _ := estimate(c.Estimate)
				difference, err := estimate(c.Difference)
				add(against, bar(i, c.Difference, max(math.Abs(c.Mean), reach(c.Difference))), m.Name, mean, other, difference, err, change(c))
			}
		}
		for _, f := range row.Flows {
			add(flows[f.Raised], tableRow{Bar: f.Share}, f.Attribute, f.To, f.By, rule(f.Route), brief(f.Amount), percent(f.Share), brief(f.Times), brief(f.Excess))
		}
		for _, u := range row.Uptimes {
			add(uptimes, tableRow{Bar: u.Share}, u.Entity, u.Effect, percent(u.Share))
		}
	}
	for _, t := range []*table{measures, weights, against} {
		slices.SortStableFunc(t.Rows, func(a, b tableRow) int { return a.measure - b.measure })
	}
	return slices.DeleteFunc([]*table{measures, weights, against, flows[false], flows[true], uptimes}, func(t *table) bool { return len(t.Rows) == 0 })
}

func heading(result *sim.Result) string {
	text := fmt.Sprintf("%d runs", result.Runs)
	if result.Runs == 1 {
		text = "1 run"
	}
	if result.First > 0 {
		text += fmt.Sprintf(" from number %d", result.First)
	}
	return fmt.Sprintf("%s, seed %d", text, result.Seed)
}

func rule(route sim.Route) string {
	text := cmp.Or(route.Rule, "(script)")
	if route.Trigger != "" {
		text += " (" + route.Trigger + ")"
	}
	if route.Via != "" {
		text += " > " + route.Via
	}
	return text
}

// perStep is what weights are drawn by, since the points of different stats have different units.
func perStep(w sim.Weighing) sim.Estimate {
	return sim.Estimate{Mean: w.PerPoint.Mean * w.Step, Error: w.PerPoint.Error * math.Abs(w.Step)}
}

func reach(x sim.Estimate) float64 { return math.Abs(x.Mean) + orZero(x.Error) }

func bar(measure int, x sim.Estimate, scale float64) tableRow {
	return tableRow{measure: measure, Bar: orZero(x.Mean / scale), Whisker: orZero(x.Error / scale)}
}

func orZero(x float64) float64 {
	if !num.Finite(x) {
		return 0
	}
	return x
}

func formatEach(values []float64, format func(float64) string) []string {
	texts := make([]string, len(values))
	for i, x := range values {
		texts[i] = format(x)
	}
	return texts
}

// unknown stands for a number that cannot be worked out, such as the error of one run.
const unknown = "?"

// estimate shows two digits of the error, and the mean as far as those go.
func estimate(x sim.Estimate) (mean, err string) {
	if x.Error == 0 || !num.Finite(x.Error) || x.Error < math.Abs(x.Mean)*1e-12 {
		return digits(x.Mean, 12), digits(x.Error, 2)
	}
	if x.Error < 1e-9 || x.Error > 1e15 {
		return brief(x.Mean), digits(x.Error, 2)
	}
	decimals := max(1-int(math.Floor(math.Log10(x.Error))), 0)
	return strconv.FormatFloat(x.Mean, 'f', decimals, 64), strconv.FormatFloat(x.Error, 'f', decimals, 64)
}

// brief shows five digits, but rounds no whole digit away.
func brief(x float64) string {
	if size := math.Abs(x); size >= 1e4 && size < 1e15 {
		return num.Format(math.Round(x))
	}
	return digits(x, 5)
}

func digits(x float64, count int) string {
	if !num.Finite(x) {
		return unknown
	}
	if short, err := strconv.ParseFloat(strconv.FormatFloat(x, 'g', count, 64), 64); err == nil {
		x = short
	}
	return num.Format(x)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func change(c *sim.Comparison) string {
	share := c.Difference.Mean / math.Abs(c.Mean)
	if !num.Finite(share) {
		return unknown
	}
	return fmt.Sprintf("%+.1f%%", 100*share)
}
