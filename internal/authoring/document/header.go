package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// findHeader takes the header, all above it and the rows to skip out of the rows.
func (t *Table) findHeader(layout Layout) []Problem {
	if len(t.Rows) == 0 {
		return []Problem{{Start(t.name), errors.New("the table is empty; it needs a row of headings")}}
	}
	var i int
	var err error
	if layout.Key != "" {
		i, err = t.rowWith(layout.Key)
	} else {
		i, err = t.belowTitle(layout.NumberHeadings)
	}
	if err != nil {
		return []Problem{t.Text(t.Rows[i].Cells[0]).Problem(err)}
	}
	t.Header = t.Rows[i]

	// Tables that were joined, or made for print, repeat their header and what is under it.
	sameCell := func(a, b Cell) bool { return a.column == b.column && a.Value == b.Value }
	lastHeader := t.Header.number
	below := t.Rows[i+1:]
	t.Rows = below[:0]
	for _, r := range below {
		// Where the headings are numbers, a row of data may happen to have the same ones.
		if slices.EqualFunc(r.Cells, t.Header.Cells, sameCell) && slices.ContainsFunc(r.Cells, isNoNumber) {
			lastHeader = r.number
		} else if r.number-lastHeader > layout.Skip {
			t.Rows = append(t.Rows, r)
		}
	}
	if layout.Key == "" {
		t.Key = t.Header.Cells[0].Column()
		for _, r := range t.Rows {
			t.Key = min(t.Key, r.Cells[0].Column()) // the corner of a sheet is often blank
		}
	}
	return nil
}

// Headings returns the cells of the row that a name stands for: those that are
// spelt exactly so, or if there are none, those that differ only in case.
func (r Row) Headings(name string) []Cell {
	var exact, inOtherCase []Cell
	for _, c := range r.Cells {
		if heading := notation.Unquote(c.Value); heading == name {
			exact = append(exact, c)
		} else if strings.EqualFold(heading, name) {
			inOtherCase = append(inOtherCase, c)
		}
	}
	if exact != nil {
		return exact
	}
	return inOtherCase
}

// rowWith returns the first row that has a heading, and makes that column the key.
// A title may be the same word, so a row of several cells is preferred, and so is the exact spelling.
func (t *Table) rowWith(heading string) (int, error) {
	best, bestScore := 0, 0
	for i, r := range t.Rows {
		found := r.Headings(heading)
		if found == nil {
			continue
		}
		score := 1
		if notation.Unquote(found[0].Value) == heading {
			score++
		}
		if len(r.Cells) > 1 {
			score += 2
		}
		// The header is above all data, in which any word may turn up.
		if score > bestScore {
			best, bestScore = i, score
		}
		if bestScore > 0 && slices.ContainsFunc(t.Rows[min(i+1, len(t.Rows)-1)].Cells, isNumber) {
			break
		}
	}
	if bestScore == 0 {
		return 0, t.lacks(heading)
	}
	found := t.Rows[best].Headings(heading)
	if len(found) > 1 && found[0].Value != found[1].Value {
		return best, fmt.Errorf("%q fits both %q and %q; spell it as one of them", notation.Short(heading), notation.Short(found[0].Value), notation.Short(found[1].Value))
	}
	t.Key = found[0].Column()
	return best, nil
}

func (t *Table) lacks(heading string) error {
	var seen []string
	for _, r := range t.Rows[:min(len(t.Rows), 10)] {
		for _, c := range r.Cells {
			seen = append(seen, c.Value)
		}
	}
	hint := suggest.Hint(heading, seen)
	if hint == "" && !t.isSheet {
		hint = "; cells are parted by commas, semicolons or tabs"
	}
	return fmt.Errorf("no row has the heading %q%s", notation.Short(heading), hint)
}

// belowTitle returns the first row that has several cells, unless it is one of data.
func (t *Table) belowTitle(numberHeadings bool) (int, error) {
	i := slices.IndexFunc(t.Rows, func(r Row) bool { return len(r.Cells) > 1 })
	if i < 0 {
		return 0, errors.New("the table has only one column; cells are parted by commas, semicolons or tabs, and a table of names alone needs the key name")
	}
	cells := t.Rows[i].Cells
	switch {
	case !slices.ContainsFunc(cells, isNumber):
		return i, nil
	case i > 0 && len(cells) == 2 && t.Rows[i-1].Cells[0].column == cells[1].column:
		return i - 1, nil // one heading, beside a blank corner
	case numberHeadings:
		return i, nil
	}
	return i, errors.New("this row has a number where a heading should be; if each row below is a curve over these numbers, write rows: curves; " +
		"otherwise add a row of headings, or if this is a title, give the first heading under the key name")
}

func isNumber(c Cell) bool { return isDigits(c.Value) }

func isNoNumber(c Cell) bool { return !isDigits(c.Value) }

// isDigits needs a digit, since Unreal calls the first column of its tables "---".
func isDigits(s string) bool {
	return strings.Trim(s, "0123456789.,-") == "" && strings.ContainsAny(s, "0123456789")
}

// strayCells finds the cells that have no heading, once for each column, and
// the rows that a comma has made too long.
func (t *Table) strayCells(layout Layout) (problems []Problem) {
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
		if split, found := t.splitAtComma(r); found && (r.width > width || !layout.Headless && last.Column() >= t.Header.width) {
			problems = append(problems, t.Text(split).Problem(errors.New("this row has more cells than the header, so a comma may have split a value, here or further on; "+
				"write a decimal point and no thousands separator, and put a formula that has a comma in quotes")))
			continue
		}
		for _, c := range r.Cells {
			if _, headed := t.Header.Cell(c.Column()); !headed && !layout.Headless && !reported[c.Column()] && len(problems) < MaxProblems {
				reported[c.Column()] = true
				problems = append(problems, t.Text(c).Problem(fmt.Errorf("%q has no heading on line %d; give its column one, or list the columns that count under keep, or if that line is a title, give the first heading under the key name",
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
		if t.Separator == ',' && (openParentheses(c.Value) > 0 || touches && isDigits(c.Value) && strings.ContainsAny(next.Value[:1], "0123456789")) {
			return c, true
		}
	}
	return Cell{}, false
}
