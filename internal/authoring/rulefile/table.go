package rulefile

import (
	"maps"
	"slices"
	"strconv"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// A table is read in steps, each in a file of its own: its entry in the rule
// file, then its file, then its headings. Its cells become rules last of all,
// when the parents and constants of every file are known.

// A table is one entry under tables, with its file.
type table struct {
	tableEntry
	*document.Table

	// headings holds, by column, the headings of the columns whose cells are values for the rules.
	headings map[int]document.Cell
	// notes holds, by column, the key of the note that its cells become.
	notes map[int]string
	// enums holds, by column, the enum that its cells are members of.
	enums map[int]document.Text
	// headingEnum is the enum of a matrix's headings, if it has one.
	headingEnum document.Text
	// parents is the column called extends, or -1.
	parents int
	// keyColumns and valueColumns are those that the entry's keys and values name.
	keyColumns, valueColumns []int
	// numeric holds the columns that have turned out to need numbers or formulas.
	numeric map[int]bool
	locale  notation.Locale
}

// number returns the number that a cell stands for. The error is
// [notation.ErrNotNumber] if the cell may be a formula.
func (t *table) number(c document.Cell) (float64, error) {
	return t.numberOf(c, t.enums[c.Column()])
}

// numberOf is number for a cell that is a member of an enum, unless that is blank.
func (t *table) numberOf(c document.Cell, enum document.Text) (float64, error) {
	switch {
	case enum.Value != "":
		return expr.EnumNumber(enum.Value, notation.Unquote(c.Value)), nil
	case c.Kind == document.Stored:
		return strconv.ParseFloat(c.Value, 64)
	}
	return t.locale.Number(c.Value)
}

// counts reports whether the cells of a column are values for the rules.
func (t *table) counts(c document.Cell) bool {
	_, counts := t.headings[c.Column()]
	return counts
}

// hasData reports whether a row has a cell in a column that counts.
func (t *table) hasData(row document.Row) bool {
	return slices.ContainsFunc(row.Cells, func(c document.Cell) bool { return t.counts(c) || c.Column() == t.parents })
}

// expandTables turns the tables into rules. Enums come first, since any cell may name
// their members. Every row is declared before any is read, since a row may extend one that comes later.
func (d *decoder) expandTables() {
	for _, t := range d.waiting {
		d.defineEnums(t)
	}
	for _, t := range d.waiting {
		d.defineHeadingEnum(t)
	}
	rows := d.makeRoomForRows()
	for _, t := range d.waiting {
		d.checkTotals(t)
		switch t.form {
		case curveColumns:
			d.curvesOfColumns(t)
		case curveRows:
			d.curvesOfRows(t)
		case lookupRows:
			d.lookupsOfRows(t)
		case lookupMatrix:
			d.lookupOfMatrix(t)
		default:
			rows = d.declareRows(rows, t)
		}
	}
	d.readRows(rows)
}

// makeRoomForRows sizes what gets an entry for each row, and returns an empty list of rows.
// To grow step by step would cost several times their size.
func (d *decoder) makeRoomForRows() []*tableRow {
	count := 0
	for _, t := range d.waiting {
		if t.form.rule() != "" {
			count += len(t.Rows)
		}
	}
	d.declared = withRoom(d.declared, count)
	d.family.members = withRoom(d.family.members, count)
	d.rows = withRoom(d.rows, count)
	return make([]*tableRow, 0, count)
}

func withRoom[K comparable, V any](m map[K]V, more int) map[K]V {
	roomy := make(map[K]V, len(m)+more)
	maps.Copy(roomy, m)
	return roomy
}
