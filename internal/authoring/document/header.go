package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// findHeader takes the header, and all above it, out of the rows.
func (t *Table) findHeader(key string) []Problem {
	if len(t.Rows) == 0 {
		return []Problem{{Start(t.name), errors.New("the table is empty; it needs a row of headings")}}
	}
	find := t.belowTitle
	if key != "" {
		find = func() (int, error) { return t.rowWith(key) }
	}
	i, err := find()
	if err != nil {
		return []Problem{t.Text(t.Rows[i].Cells[0]).Problem(err)}
	}
	t.Header = t.Rows[i]
	// Tables that were joined, or made for print, repeat their header.
	t.Rows = slices.DeleteFunc(t.Rows[i+1:], func(r Row) bool {
		return slices.EqualFunc(r.Cells, t.Header.Cells, func(a, b Cell) bool { return a.column == b.column && a.Value == b.Value })
	})
	if key == "" {
		t.Key = t.Header.Cells[0].Column()
		for _, r := range t.Rows {
			t.Key = min(t.Key, r.Cells[0].Column()) // the corner of a sheet is often blank
		}
	}
	return nil
}

// rowWith returns the first row that has a heading, and makes that column the key.
func (t *Table) rowWith(heading string) (int, error) {
	var seen []string
	for i, r := range t.Rows {
		for _, c := range r.Cells {
			if c.Value == heading {
				t.Key = c.Column()
				return i, nil
			} else if len(seen) < 1000 {
				seen = append(seen, c.Value)
			}
		}
	}
	return 0, fmt.Errorf("no row has the heading %q%s; cells are parted by commas, semicolons or tabs", notation.Short(heading), suggest.Hint(heading, seen))
}

// belowTitle returns the first row that has several cells, unless it is one of
// data. A line such as sep=; passes for a title too.
func (t *Table) belowTitle() (int, error) {
	i := slices.IndexFunc(t.Rows, func(r Row) bool { return len(r.Cells) > 1 })
	switch {
	case i < 0:
		return 0, errors.New("the table has only one column; cells are parted by commas, semicolons or tabs, and a table of names alone needs the key name")
	case !slices.ContainsFunc(t.Rows[i].Cells, func(c Cell) bool { return isDigits(c.Value) }):
		return i, nil
	case i > 0:
		return i - 1, nil
	}
	return 0, errors.New("this row has a number where a heading should be; add a row of headings, or if it is a title, give the first heading under the key name")
}

func isDigits(s string) bool { return strings.Trim(s, "0123456789.,-") == "" }

// strayCells finds the cells that have no heading, once for each column, and
// the rows that a comma has made too long.
func (t *Table) strayCells() (problems []Problem) {
	width := t.Header.width
	if len(t.Rows) > 0 { // every row may end in a separator that the header lacks
		width = max(width, slices.MinFunc(t.Rows, func(a, b Row) int { return a.width - b.width }).width)
	}
	reported := map[int]bool{t.Key: true}
	for _, r := range t.Rows {
		if len(problems) >= MaxProblems {
			break
		}
		last := r.Cells[len(r.Cells)-1]
		if split, found := t.splitAtComma(r); found && (r.width > width || last.Column() >= t.Header.width) {
			problems = append(problems, t.Text(split).Problem(errors.New("this row has more cells than the header, so a comma may have split a value, here or further on; "+
				"write a decimal point and no thousands separator, and put a formula that has a comma in quotes")))
			continue
		}
		for _, c := range r.Cells {
			if _, headed := t.Header.Cell(c.Column()); !headed && !reported[c.Column()] && len(problems) < MaxProblems {
				reported[c.Column()] = true
				problems = append(problems, t.Text(c).Problem(fmt.Errorf("%q has no heading on line %d; give its column one, which ignore may list, or if that line is a title, give the first heading under the key name",
					notation.Short(c.Value), t.Text(t.Header.Cells[0]).Position().Line)))
			}
		}
	}
	return problems
}

// splitAtComma returns the first cell that could be the front of a formula or a number.
func (t *Table) splitAtComma(r Row) (Cell, bool) {
	for i, c := range r.Cells[:len(r.Cells)-1] {
		next := r.Cells[i+1]
		touches := int(next.offset-c.offset) == len(c.Value)+1
		if t.Separator == ',' && (openParentheses(c.Value) > 0 || touches && isDigits(c.Value) && isDigits(next.Value[:1])) {
			return c, true
		}
	}
	return Cell{}, false
}
