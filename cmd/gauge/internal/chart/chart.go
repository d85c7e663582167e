// Package chart writes columns of numbers as a table, as CSV or as an SVG plot.
package chart

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A Chart is rows of finite numbers. The first column is what was varied.
type Chart struct {
	Title   string
	Columns []string
	Rows    [][]float64
	// Companions is how many columns after the first were varied with it. A plot leaves them out.
	Companions int
}

// Table writes aligned columns for a person, so it hides float error by
// showing 12 significant digits.
func (c Chart) Table(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, name := range c.Columns {
		fmt.Fprint(table, heading(name), "\t")
	}
	for _, row := range c.Rows {
		fmt.Fprintln(table)
		for _, x := range row {
			fmt.Fprint(table, Rounded(x), "\t")
		}
	}
	fmt.Fprintln(table)
	return table.Flush()
}

func heading(name string) string { return strings.TrimSpace(notation.Printable(name)) }

// Rounded writes a number to 12 significant digits.
func Rounded(x float64) string {
	return Digits(x, 12)
}

// Brief shows five digits, but rounds no whole digit away.
func Brief(x float64) string {
	if size := math.Abs(x); size >= 1e4 && size < 1e15 {
		return num.Format(math.Round(x))
	}
	return Digits(x, 5)
}

// Unknown stands for a number that cannot be worked out, such as the error of one run.
const Unknown = "?"

// Digits writes a number to so many significant digits.
func Digits(x float64, count int) string {
	if x == 0 {
		return "0" // it may be -0
	}
	if !num.Finite(x) {
		return Unknown
	}
	if short, err := strconv.ParseFloat(strconv.FormatFloat(x, 'g', count, 64), 64); err == nil {
		x = short
	}
	return num.Format(x)
}

// CSV writes every number in full.
func (c Chart) CSV(w io.Writer) error {
	records := make([][]string, 1+len(c.Rows))
	for _, name := range c.Columns {
		records[0] = append(records[0], CSVText(name))
	}
	for i, row := range c.Rows {
		for _, x := range row {
			records[i+1] = append(records[i+1], num.Format(x))
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// CSVText returns a name as a cell that a spreadsheet does not run as a formula of its own.
func CSVText(name string) string {
	if name = heading(name); strings.IndexAny(name, "=+-@") == 0 {
		return "'" + name
	}
	return name
}

// Moving returns the chart without the columns of results that never change.
func (c Chart) Moving() Chart {
	moving := Chart{Title: c.Title, Companions: c.Companions, Rows: make([][]float64, len(c.Rows))}
	for column, name := range c.Columns {
		if column > c.Companions && !slices.ContainsFunc(c.Rows, func(row []float64) bool { return row[column] != c.Rows[0][column] }) {
			continue
		}
		moving.Columns = append(moving.Columns, name)
		for i, row := range c.Rows {
			moving.Rows[i] = append(moving.Rows[i], row[column])
		}
	}
	return moving
}
