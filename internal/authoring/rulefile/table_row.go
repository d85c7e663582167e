package rulefile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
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
	// targets says where each of the row's cells goes. It is nil until the row is prepared.
	targets targets
}

// A target says where the cells under a heading go.
type target struct {
	// under is "attributes", "params", "cost", or blank for a key of the rule itself.
	under, key string
}

// targets holds the target of each column that has one. It depends on the
// parent, and all the rows of a table that have one parent share it.
type targets map[int]target

// A finding is about one subject, such as a parent, in one column.
type finding struct {
	table   *table
	column  int
	subject string
}

// once reports whether this is the first time that something was found.
func (d *decoder) once(f finding) bool {
	first := !d.found[f]
	d.found[f] = true
	return first
}

// reportOnce keeps what is wrong with a whole column from being reported for each row.
func (d *decoder) reportOnce(f finding, at document.Text, err error) {
	if d.once(f) {
		d.report(at, err)
	}
}

// declareRow claims the name in a row's key column.
func (d *decoder) declareRow(t *table, row document.Row, kind string) (document.Cell, bool) {
	key, named := row.Cell(t.Key)
	if !named {
		if t.hasData(row) {
			d.reportOnce(finding{t, t.Key, "no name"}, t.Text(row.Cells[0]), errors.New("this row has no name"))
		}
		return key, false
	}
	name := t.Text(key)
	first, repeated := d.declared[declaration{kind, notation.Unquote(key.Value)}]
	if file, _ := first.text.Cell(); repeated && file == t.Table {
		err := fmt.Errorf("%s %q is already defined at %s%s", kind, notation.Short(key.Value), first.text.Position(), ifLongTable)
		d.reportOnce(finding{t, t.Key, "repeated"}, name, err)
		return key, false
	}
	_, ok := d.name(document.NodeOf(document.Scalar, name), "the name of this "+kind)
	return key, ok && d.declare(kind, name)
}

// declareRows claims the names of a table's rows, and appends those that have one.
func (d *decoder) declareRows(rows []*tableRow, t *table) []*tableRow {
	start := len(rows)
	for _, cells := range t.Rows {
		key, ok := d.declareRow(t, cells, t.form.rule())
		if !ok {
			continue
		}
		row := &tableRow{table: t, Row: cells, name: t.Text(key), parent: t.extends}
		if own, given := cells.Cell(t.parents); given {
			row.parent = t.TextFor(own, notation.Unquote(own.Value))
		}
		row.member = &member{parent: row.parent.Value, row: row}
		d.family.add(t.form.rule(), notation.Unquote(key.Value), row.member)
		rows = append(rows, row)
	}
	// Where most names repeat, the table is a long one, and what else is wrong with its rows says nothing.
	if d.found[finding{t, t.Key, "repeated"}] && 3*(len(rows)-start) <= 2*len(t.Rows) {
		d.lacksTable = true
		clear(t.headings)
	}
	return rows
}

// A rowReader reads rows once all their names are known.
type rowReader struct {
	*decoder
	targets map[finding]targets // by table and parent
	// keys holds, for effects and for abilities, the keys that a cell can hold.
	keys map[form][]string
}

func (d *decoder) readRows(rows []*tableRow) {
	count := map[form]int{} // specs are large, so growing their slices step by step would cost several times their size
	for _, row := range rows {
		count[row.table.form]++
	}
	d.Rules.Templates = slices.Grow(d.Rules.Templates, count[templateRows])
	d.Rules.Effects = slices.Grow(d.Rules.Effects, count[effectRows])
	d.Rules.Abilities = slices.Grow(d.Rules.Abilities, count[abilityRows])

	blank := rule{d: d}
	r := rowReader{decoder: d, targets: map[finding]targets{}, keys: map[form][]string{
		effectRows:  cellKeys(blank.effectKeys(new(gauge.EffectSpec))),
		abilityRows: cellKeys(blank.abilityKeys(new(gauge.AbilitySpec))),
	}}
	// Every row gets its attributes before any formula is checked, since a formula may read those of another.
	for _, row := range rows {
		r.prepare(row)
	}
	for _, row := range rows {
		switch {
		case d.full():
		case row.table.form == templateRows:
			r.templateRow(row)
		default:
			r.effectRow(row)
		}
	}
	for _, t := range d.waiting {
		r.checkBlankColumns(t)
		d.checkTypeRow(t)
	}
}

// prepare finds where a row's cells go. That depends on what its ancestors have, so they go first.
func (r rowReader) prepare(row *tableRow) {
	if row.targets != nil {
		return
	}
	t, parent := row.table, row.parent.Value
	kind := t.form.rule()
	row.targets = targets{} // this also ends the walk round a circle of parents
	for ancestor := range r.family.line(kind, parent) {
		if ancestor.row != nil {
			r.prepare(ancestor.row)
			break
		}
	}
	if parent != "" && r.family.members[declaration{kind, parent}] == nil {
		if r.once(finding{t, t.parents, parent}) {
			hint := r.hint(parent, func() []string { return r.family.names(kind) })
			r.report(row.parent, fmt.Errorf("extends: unknown %s %q%s", kind, notation.Short(parent), hint))
		}
		row.parent.Value = ""
	}
	// What a broken line of parents lacks says nothing, so such a row keeps only its name and its parent.
	if !r.family.isWhole(kind, parent) || r.full() {
		return
	}
	row.targets = r.targetsOf(t, parent, row.Cells)
	if t.form == templateRows {
		r.readDefaults(row)
	}
}

// targetsOf returns the targets under a parent, which hold at least those of the given cells.
// A heading that has none is reported, and gets the zero target.
func (r rowReader) targetsOf(t *table, parent string, cells []document.Cell) targets {
	key := finding{table: t, subject: parent}
	known := r.targets[key]
	if known == nil {
		known = targets{}
		r.targets[key] = known
	}
	for _, c := range cells {
		heading, counts := t.headings[c.Column()]
		if _, done := known[c.Column()]; done || !counts {
			continue
		}
		to := r.findTarget(t, heading, parent)
		for column, other := range known {
			if other == to && to != (target{}) {
				r.report(t.Text(t.headings[max(column, c.Column())]), fmt.Errorf("the heading at %s sets %s too; rename one of them, or list it under ignore",
					t.Text(t.headings[min(column, c.Column())]).Position(), to.key))
				to = target{}
			}
		}
		known[c.Column()] = to
		if to.under != "" {
			t.numeric[c.Column()] = true
		}
	}
	return known
}

func (r rowReader) findTarget(t *table, heading document.Cell, parent string) target {
	if t.form == templateRows {
		return r.attributeTarget(t, heading, parent)
	}
	return r.effectTarget(t, heading, parent)
}

// inAnyCase returns the name that a heading stands for: itself, or else the only one that differs just in case.
func inAnyCase(heading string, names []string) (string, bool) {
	if slices.Contains(names, heading) {
		return heading, true
	}
	var found []string
	for _, name := range names {
		if strings.EqualFold(name, heading) && !slices.Contains(found, name) {
			found = append(found, name)
		}
	}
	if len(found) != 1 {
		return heading, false
	}
	return found[0], true
}

// notesOf returns the cells of a row that are notes for the game.
func (r rowReader) notesOf(row *tableRow) (notes map[string]string) {
	for _, c := range row.Cells {
		if key, isNote := row.table.notes[c.Column()]; isNote {
			r.checkEncoding(row.table.Text(c))
			put(&notes, key, c.Value)
		}
	}
	return notes
}

// checkEncoding reports a text that was saved in another encoding. Any other character may stand in it.
func (d *decoder) checkEncoding(text document.Text) {
	if at, err := notation.Foreign(text.Value); errors.Is(err, notation.ErrEncoding) {
		d.report(text.From(at), err)
	}
}

// checkBlankColumns checks the headings that no cell has led to. Rows with
// parents of their own may leave out any column, so their table is not checked.
func (r rowReader) checkBlankColumns(t *table) {
	if kind := t.form.rule(); kind != "" && t.parents < 0 && r.family.isWhole(kind, t.extends.Value) {
		r.targetsOf(t, t.extends.Value, t.Header.Cells)
	}
}

// place returns the row's cell for a target, or else its name.
func (row *tableRow) place(to target) document.Text {
	for _, c := range row.Cells {
		if other, ok := row.targets[c.Column()]; ok && other == to {
			return row.table.Text(c)
		}
	}
	return row.name
}

// placeInRow returns the cell of a path such as templates/3/defaults/5, if that rule is a row.
// Rows and their cells are too many for each to have an entry in places.
func (s *Set) placeInRow(p Path) (document.Text, bool) {
	steps := append(strings.Split(string(p), "/"), "", "", "")
	rule, key, item := Path(steps[0]).Key(steps[1]), steps[2], steps[3]
	row := s.rows[rule]
	if row == nil {
		return document.Text{}, false
	}
	// A row with keys such as do was read as a map, which has recorded their places.
	if _, readAsMap := s.places[rule]; readAsMap && key != "params" {
		return document.Text{}, false
	}
	switch key {
	case "extends":
		if row.parent.Value != "" {
			return row.parent, true
		}
	case "params":
		return row.place(target{key, item}), true
	case "text":
		return row.place(target{key: key}), true
	case "defaults":
		spec, _ := indexInto(s.Rules.Templates, steps[1])
		if d, ok := indexInto(spec.Defaults, item); ok {
			return row.place(target{"attributes", d.Attribute}), true
		}
	}
	return row.name, true
}
