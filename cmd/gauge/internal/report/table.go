// Package report writes the result of a simulation or a search as tables, CSV, JSON or a page.
package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/files"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// An Origin says how a result was made, so that a reader can make it again.
type Origin struct {
	Command  string
	Files    []files.File
	Warnings []string
}

// A table is one part of a result, worded and rounded for a person. The terminal and the page show the same ones.
type table struct {
	Title   string
	Columns []column
	Rows    []row
	// Notes are sentences that go below it.
	Notes []string
}

type column struct {
	Name string
	// IsText is set if it holds names and not numbers. A narrow page leaves out one that IsMinor.
	IsText, IsMinor bool
}

func text(name string) column   { return column{Name: name, IsText: true} }
func number(name string) column { return column{Name: name} }
func minor(name string) column  { return column{Name: name, IsMinor: true} }

type row struct {
	Cells []string
	// Depth indents the first cell, under the row that it is a part of.
	Depth    int
	IsStrong bool
	// Bar is what the page draws beside the row, from -1 to 1, and Whisker its error.
	Bar, Whisker float64
	// Spark is the terminal's histogram.
	Spark string
}

func (t *table) add(r row, cells ...string) {
	r.Cells = cells
	t.Rows = append(t.Rows, r)
}

// tidied returns the tables that have something to say, without their blank columns.
func tidied(tables ...*table) []*table {
	tables = slices.DeleteFunc(tables, func(t *table) bool { return len(t.Rows)+len(t.Notes) == 0 })
	for _, t := range tables {
		for i := len(t.Columns) - 1; i >= 0; i-- {
			if slices.ContainsFunc(t.Rows, func(r row) bool { return r.Cells[i] != "" }) {
				continue
			}
			t.Columns = slices.Delete(t.Columns, i, i+1)
			for k := range t.Rows {
				t.Rows[k].Cells = slices.Delete(t.Rows[k].Cells, i, i+1)
			}
		}
	}
	return tables
}

func reach(x stats.Estimate) float64 { return math.Abs(x.Mean) + orZero(x.Error) }

func bar(x stats.Estimate, scale float64) row {
	return row{Bar: orZero(x.Mean / scale), Whisker: orZero(x.Error / scale)}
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

// estimate shows two digits of the error, and the mean as far as those go.
func estimate(x stats.Estimate) (mean, err string) {
	if x.Error < math.Abs(x.Mean)*1e-12 {
		x.Error = 0 // runs that differ only by float error
	}
	if x.Error == 0 || !num.Finite(x.Error) {
		return chart.Rounded(x.Mean), chart.Digits(x.Error, 2)
	}
	if x.Error < 1e-9 || x.Error > 1e15 {
		return chart.Brief(x.Mean), chart.Digits(x.Error, 2)
	}
	decimals := max(1-int(math.Floor(math.Log10(x.Error))), 0)
	return strconv.FormatFloat(x.Mean, 'f', decimals, 64), strconv.FormatFloat(x.Error, 'f', decimals, 64)
}

// briefly is estimate, but does not give an exact mean all its digits.
func briefly(x stats.Estimate) (mean, err string) {
	mean, err = estimate(x)
	if err == "0" || err == chart.Unknown {
		mean = chart.Brief(x.Mean)
	}
	return mean, err
}

func plusMinus(x stats.Estimate) string {
	mean, err := estimate(x)
	return mean + " ± " + err
}

// signed shows a gain with a plus.
func signed(number string) string {
	if strings.HasPrefix(number, "-") || strings.Trim(number, "0.?%") == "" {
		return number
	}
	return "+" + number
}

// blankOr leaves a cell blank where there is nothing to count.
func blankOr(x float64) string {
	if x == 0 || math.IsNaN(x) {
		return ""
	}
	return chart.Brief(x)
}

// percent keeps a small share from reading as none.
func percent(share float64) string {
	switch {
	case !num.Finite(share):
		return chart.Unknown
	case share != 0 && math.Abs(share) < 0.001:
		return chart.Digits(100*share, 1) + "%"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
