package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// Text writes aligned tables for a terminal.
func (s Simulation) Text(w io.Writer) error {
	tables := s.measureTables()
	for _, r := range s.Rows {
		for _, t := range s.happenedTables(r) {
			if len(s.Varied) > 0 && t.Title != "" {
				t.Title += ", at " + s.at(r)
			}
			tables = append(tables, t)
		}
	}
	return writeTables(w, s.heading(), tables)
}

func writeTables(w io.Writer, heading string, tables []*table) error {
	b := bufio.NewWriter(w)
	fmt.Fprintln(b, notation.Printable(heading))
	for _, t := range tables {
		fmt.Fprintln(b)
		if t.Title != "" {
			fmt.Fprintln(b, notation.Printable(t.Title))
		}
		if len(t.Rows) > 0 {
			t.writeRows(b)
		}
		for _, note := range t.Notes {
			fmt.Fprintln(b, notation.Printable(note))
		}
	}
	return b.Flush()
}

func (t *table) writeRows(w io.Writer) {
	rows := append([]row{{}}, t.Rows...)
	for _, c := range t.Columns {
		rows[0].Cells = append(rows[0].Cells, c.Name)
	}
	widths := make([]int, len(t.Columns))
	for k, r := range rows {
		rows[k].Cells = slices.Clone(r.Cells)
		rows[k].Cells[0] = strings.Repeat("  ", r.Depth) + r.Cells[0]
		for i, cell := range rows[k].Cells {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, r := range rows {
		var line strings.Builder
		for i, cell := range r.Cells {
			padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell))
			if t.Columns[i].IsText {
				line.WriteString("  " + notation.Printable(cell) + padding)
			} else {
				line.WriteString("  " + padding + notation.Printable(cell))
			}
		}
		fmt.Fprintln(w, strings.TrimRight(line.String()+"  "+r.Spark, " "))
	}
}
