package rulefile

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

// A spreadsheet often has a row of totals, which would load as one more rule, curve or word.
// It is known by its name alone. Its numbers tell nothing: they may be rounded or out of
// date, and the third of three honest rows is often the sum of the other two.

// totalName does not match a name in backticks, which is how to say that it is meant.
var totalName = regexp.MustCompile(`^(?i)((grand |sub[ -]?)?totals?|sums?) ?:?$`)

// checkTotals warns of a row of totals, and of such a column in a matrix. It is no error, since a rule may have that name.
func (d *decoder) checkTotals(t *table) {
	if t.form == lookupMatrix && t.headingEnum.Value != "" {
		isTotal := func(c document.Cell) bool { return t.counts(c) && totalName.MatchString(c.Value) }
		if i := slices.IndexFunc(t.Header.Cells, isTotal); i >= 0 {
			c := t.Header.Cells[i]
			d.warn(t.Text(c), fmt.Errorf("this column looks like one of totals, but is read like any other; list it under ignore, or if it is meant, write `%s`", c.Value))
		}
	}
	for _, row := range t.Rows {
		c, found := t.totalLabel(row)
		if found && !t.needsNumber(c) {
			d.warn(t.Text(c), fmt.Errorf("this row looks like one of totals, but is read like any other; delete it, or if it is meant, write `%s`", c.Value))
			return
		}
	}
}

// totalLabel returns the cell that calls a row one of totals. A row with nothing else in it is only a caption.
func (t *table) totalLabel(row document.Row) (document.Cell, bool) {
	for _, c := range row.Cells {
		if t.isKey(c) && totalName.MatchString(c.Value) {
			return c, t.hasData(row)
		}
	}
	return document.Cell{}, false
}

// isKey reports whether a cell is among those that tell its row from the others.
func (t *table) isKey(c document.Cell) bool {
	return c.Column() == t.Key || slices.Contains(t.keyColumns, c.Column())
}

// needsNumber reports whether a key cannot be a word, so that the name of a total is an error there.
func (t *table) needsNumber(key document.Cell) bool {
	return t.form.rule() == "" && t.form != curveRows && t.enums[key.Column()].Value == ""
}
