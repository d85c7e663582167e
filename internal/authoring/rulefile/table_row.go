package rulefile

import (
	"errors"
	"fmt"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// A tableRow is a row that becomes a template, an effect or an ability.
type tableRow struct {
	table *table
	document.Row
	// parent is blank if the row extends nothing.
	name, parent document.Text
	member       *member
	formulas     []document.Cell // of a template
}

// declareRows claims the names of a table's rows, and appends those that have one.
func (d *decoder) declareRows(rows []*tableRow, t *table) []*tableRow {
	for _, cells := range t.Rows {
		key, named := cells.Cell(t.Key)
		if !named {
			if t.hasData(cells) {
				d.report(t.Text(cells.Cells[0]), errors.New("this row has no name"))
			}
			continue
		}
		row := &tableRow{table: t, Row: cells, name: t.Text(key), parent: t.extends}
		if own, given := cells.Cell(t.parents); given {
			row.parent = t.TextFor(own, notation.Unquote(own.Value))
		}
		if _, ok := d.name(document.NodeOf(document.Scalar, row.name), "the name of this "+t.kind); !ok || !d.declare(t.kind, row.name) {
			continue
		}
		row.member = &member{parent: row.parent.Value}
		if t.kind == "template" {
			d.readDefaults(row) // other rows' formulas may name them
		}
		d.family.add(t.kind, notation.Unquote(key.Value), row.member)
		rows = append(rows, row)
	}
	return rows
}

// A rowReader reads rows once all their names are known.
type rowReader struct {
	*decoder
	// refused keeps what is wrong with a whole column from being reported for each row.
	refused map[finding]bool
	// columns remembers what each heading means under each parent.
	columns map[finding]column
}

// A finding is about one subject, such as a parent, in one column.
type finding struct {
	table   *table
	column  int
	subject string
}

// once reports whether this is the first complaint about a subject in a column.
func (r rowReader) once(t *table, column int, subject string) bool {
	key := finding{t, column, subject}
	first := !r.refused[key]
	r.refused[key] = true
	return first
}

func (r rowReader) read(row *tableRow) {
	t, parent := row.table, row.parent.Value
	if parent != "" && r.family.members[declaration{t.kind, parent}] == nil {
		if r.family.missed = true; r.once(t, t.parents, parent) {
			hint := r.hint(parent, func() []string { return r.family.names(t.kind) })
			r.report(row.parent, fmt.Errorf("extends: unknown %s %q%s", t.kind, notation.Short(parent), hint))
		}
		row.parent.Value = ""
	}
	// What a broken line of parents lacks says nothing, so such a row keeps only its name and its parent.
	if !r.family.isWhole(t.kind, parent) {
		row.Cells, row.formulas, row.member.defaults = nil, nil, nil
	}
	if t.kind == "template" {
		r.templateRow(row)
	} else {
		r.effectRow(row)
	}
}

// checkBlankColumns checks the headings that no cell has led to. Rows with
// parents of their own may leave out any column, so their table is not checked.
func (r rowReader) checkBlankColumns(t *table) {
	if t.kind == "curve" || t.parents >= 0 || !r.family.isWhole(t.kind, t.extends.Value) {
		return
	}
	for _, c := range t.Header.Cells {
		if _, counts := t.headings[c.Column()]; !counts {
			continue
		} else if t.kind == "template" {
			r.isAttribute(t, c, t.extends.Value)
		} else {
			r.columnOf(t, c, t.extends.Value)
		}
	}
}
