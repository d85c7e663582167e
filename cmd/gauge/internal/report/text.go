package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// Text writes aligned tables for a terminal.
func Text(w io.Writer, result *sim.Result) error {
	b := bufio.NewWriter(w)
	fmt.Fprintln(b, heading(result))
	for _, t := range tables(result) {
		fmt.Fprintf(b, "\n%s\n", t.Title)
		rows := append([]tableRow{{Cells: t.Columns}}, t.Rows...)
		widths := make([]int, len(t.Columns))
		for _, row := range rows {
			for i, cell := range row.Cells {
				widths[i] = max(widths[i], utf8.RuneCountInString(cell))
			}
		}
		for _, row := range rows {
			var line strings.Builder
			for i, cell := range row.Cells {
				padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell))
				if cell = notation.Printable(cell); i < t.Names {
					line.WriteString("  " + cell + padding)
				} else {
					line.WriteString("  " + padding + cell)
				}
			}
			fmt.Fprintln(b, strings.TrimRight(line.String()+"  "+row.Spark, " "))
		}
	}
	return b.Flush()
}
