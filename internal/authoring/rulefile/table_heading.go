package rulefile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// readHeadings works out what each column is for, and reports whether the table can be read.
func (d *decoder) readHeadings(t *table) bool {
	before := len(d.problems)
	t.headings = map[int]document.Cell{}
	t.notes = map[int]string{}
	t.enums = map[int]document.Text{}
	t.numeric = map[int]bool{}
	t.locale.Separator = t.Separator

	d.findEnumColumns(t)
	for _, name := range t.noteHeadings {
		for _, c := range d.headingsLike(t, name, "notes") {
			t.notes[c.Column()] = noteKey(notation.Unquote(c.Value))
		}
	}
	if t.form == lookupRows {
		d.findLookupColumns(t)
	} else {
		d.findValueColumns(t)
	}
	if len(d.problems) == before {
		d.checkNumberHeadings(t)
		d.checkFaults(t)
	}
	if len(d.problems) > before {
		return false
	}
	d.learnNumbers(t)
	if len(t.Rows) == 0 {
		d.warn(t.Text(t.Header.Cells[0]), errors.New("the table has no rows below its header"))
	}
	return true
}

// noteKey returns the key of the note that a heading stands for.
func noteKey(heading string) string {
	if name, isNote := cutPrefixFold(heading, "x-"); isNote {
		return "x-" + name
	}
	return "x-" + heading
}

func cutPrefixFold(s, prefix string) (rest string, found bool) {
	if len(s) < len(prefix) || !strings.EqualFold(s[:len(prefix)], prefix) {
		return s, false
	}
	return s[len(prefix):], true
}

// matches returns the headings that a name stands for, which may end in *.
func (t *table) matches(name string) []document.Cell {
	prefix, isPattern := strings.CutSuffix(name, "*")
	if !isPattern {
		return t.Header.Headings(name)
	}
	return slices.DeleteFunc(slices.Clone(t.Header.Cells), func(c document.Cell) bool {
		_, found := cutPrefixFold(notation.Unquote(c.Value), prefix)
		return !found
	})
}

// headingsLike is matches for a name under one of the entry's keys. It reports a
// name that fits no heading, or two that differ in case.
func (d *decoder) headingsLike(t *table, name document.Text, key string) []document.Cell {
	found := t.matches(name.Value)
	isPattern := strings.HasSuffix(name.Value, "*")
	if len(found) == 0 {
		var all []string
		for _, c := range t.Header.Cells {
			all = append(all, c.Value)
		}
		err := fmt.Errorf("%s: the header at %s has no heading %q%s", key, t.Text(t.Header.Cells[0]).Position(), notation.Short(name.Value), suggest.Hint(name.Value, all))
		if isPattern {
			d.warn(name, err)
		} else {
			d.report(name, err)
		}
		return nil
	}
	for _, c := range found {
		if !isPattern && c.Value != found[0].Value {
			d.report(name, fmt.Errorf("%s: %q fits both %q and %q; spell it as one of them", key, name.Value, found[0].Value, c.Value))
			return nil
		}
	}
	return found
}

func (d *decoder) findEnumColumns(t *table) {
	_, hasCorner := t.Header.Cell(t.Key)
	for _, p := range t.enumHeadings {
		switch heading := p.key.Value; {
		case heading == "*" && t.form == lookupMatrix:
			t.headingEnum = p.value
		case heading == "*":
			d.report(p.key, fmt.Errorf(`enums: "*" stands for the headings of a matrix, and goes only with %s`, lookupMatrix))
		case heading == "" && !hasCorner:
			t.enums[t.Key] = p.value
		default:
			for _, c := range d.headingsLike(t, p.key, "enums") {
				t.enums[c.Column()] = p.value
			}
		}
	}
	// A blank corner is the usual sign that the rows go by the same words as the columns.
	if _, given := t.enums[t.Key]; !given && !hasCorner && t.headingEnum.Value != "" && t.holdsWords(t.Key) {
		t.enums[t.Key] = t.headingEnum
	}
}

// findLookupColumns finds the columns of a long table. All others are passed over.
func (d *decoder) findLookupColumns(t *table) {
	find := func(name document.Text, key string) int {
		if strings.HasSuffix(name.Value, "*") {
			d.report(name, fmt.Errorf("%s names whole headings, so none may end in *", key))
			return -1
		}
		found := d.headingsLike(t, name, key)
		if len(found) > 1 {
			d.report(t.Text(found[1]), fmt.Errorf("%s names both this column and the one at %s; rename one of them", key, t.Text(found[0]).Position()))
		}
		if len(found) == 0 {
			return -1
		}
		t.headings[found[0].Column()] = found[0]
		return found[0].Column()
	}
	for _, name := range t.keyHeadings {
		column := find(name, "keys")
		if column >= 0 && slices.Contains(t.keyColumns, column) {
			d.report(name, fmt.Errorf("keys: %q is given twice", name.Value))
		}
		t.keyColumns = append(t.keyColumns, column)
	}
	for _, p := range t.values {
		t.valueColumns = append(t.valueColumns, find(p.value, "values"))
	}
}

// passedOver returns the columns that keep leaves out or ignore lists.
func (d *decoder) passedOver(t *table) map[int]bool {
	passed := map[int]bool{}
	for _, c := range t.Header.Cells {
		passed[c.Column()] = t.keep != nil
	}
	for _, name := range t.keep {
		for _, c := range d.headingsLike(t, name, "keep") {
			passed[c.Column()] = false
		}
	}
	for _, name := range t.ignore {
		found := t.matches(name.Value)
		// A column that is dropped by mistake is lost in silence, so here the exact spelling goes first in a pattern too.
		isExact := func(c document.Cell) bool {
			return strings.HasPrefix(notation.Unquote(c.Value), strings.TrimSuffix(name.Value, "*"))
		}
		anyExact := slices.ContainsFunc(found, isExact)
		for _, c := range found {
			if isExact(c) || !anyExact {
				passed[c.Column()] = true
			}
		}
	}
	return passed
}

// findValueColumns finds the columns that count, in any table but a long one.
func (d *decoder) findValueColumns(t *table) {
	passed := d.passedOver(t)
	makesRules := t.form.rule() != ""
	first := map[string]document.Cell{}
	for _, c := range t.Header.Cells {
		column := c.Column()
		name := notation.Unquote(c.Value)
		_, isEnum := t.enums[column]
		note, isNote := t.notes[column]
		if passed[column] && column != t.Key && !isEnum && !isNote {
			continue
		}
		_, startsAsNote := cutPrefixFold(name, "x-")
		switch {
		case isNote && !isEnum:
			name = note
		case startsAsNote && makesRules && column != t.Key:
			name = noteKey(name)
			t.notes[column] = name
			isNote = true
		case makesRules && strings.EqualFold(name, "extends"):
			name = "extends"
		case t.form == effectRows || t.form == abilityRows:
			name = paramName(name)
		}
		// The corner of a matrix is no value, so it may be spelt like one.
		if other, repeated := first[name]; repeated && (other.Column() != t.Key || !t.form.hasNumberHeadings()) {
			d.report(t.Text(c), fmt.Errorf("this heading is already at %s; rename one of them, or list it under ignore", t.Text(other).Position()))
			continue
		}
		first[name] = c
		switch {
		case column == t.Key && !(isEnum && makesRules), isNote && !isEnum:
		case name == "extends" && makesRules:
			t.parents = column
		default:
			if t.form.hasNumberHeadings() {
				d.checkEncoding(t.Text(c))
			} else {
				d.name(document.NodeOf(document.Scalar, t.Text(c)), "a heading")
			}
			t.headings[column] = c
		}
	}
}

// checkNumberHeadings refuses a table of curves in rows that is read as something else.
func (d *decoder) checkNumberHeadings(t *table) {
	if t.form.hasNumberHeadings() || t.form == lookupRows {
		return
	}
	var numbers []document.Cell
	for _, c := range t.Header.Cells {
		if t.counts(c) && t.isNumber(c) {
			numbers = append(numbers, c)
		}
	}
	if len(numbers) > 1 {
		d.report(t.Text(numbers[0]), fmt.Errorf("the headings are numbers; if each row is a curve over them, write %s, and for a matrix %s; a name that is a number goes in backticks", curveRows, lookupMatrix))
	}
}

// isUsed reports whether anything is taken from a cell's column.
func (t *table) isUsed(c document.Cell) bool {
	column := c.Column()
	return t.counts(c) || column == t.Key || column == t.parents || t.notes[column] != "" || t.enums[column].Value != ""
}

// checkFaults reports the first cell of each column that a workbook holds no usable value for.
func (d *decoder) checkFaults(t *table) {
	reported := map[int]bool{}
	check := func(row document.Row) {
		for _, c := range row.Cells {
			if c.Fault() != nil && t.isUsed(c) && !reported[c.Column()] {
				reported[c.Column()] = true
				d.report(t.Text(c), c.Fault())
			}
		}
	}
	check(t.Header)
	for _, row := range t.Rows {
		check(row)
	}
}

// learnNumbers finds the table's decimal mark, and reports the first cell that shows the other one.
func (d *decoder) learnNumbers(t *table) {
	var witness document.Cell
	agrees := func(c document.Cell) bool {
		mark := notation.DecimalMark(c.Value)
		switch {
		case mark == 0 || c.Kind != document.Written:
		case t.locale.Decimal == 0:
			t.locale.Decimal = mark
			witness = c
		case mark != t.locale.Decimal:
			d.report(t.Text(c), fmt.Errorf("%s is written with %q as the decimal mark, but %s at %s with %q; write all the numbers of a table in one way",
				notation.Short(c.Value), mark, notation.Short(witness.Value), t.Text(witness).Position(), t.locale.Decimal))
			return false
		}
		return true
	}
	if t.form.hasNumberHeadings() && t.headingEnum.Value == "" {
		for _, c := range t.Header.Cells {
			if t.counts(c) && !agrees(c) {
				return
			}
		}
	}
	keyIsNumber := t.form == curveColumns || t.form == lookupMatrix
	for _, row := range t.Rows {
		for _, c := range row.Cells {
			isValue := t.counts(c) || keyIsNumber && c.Column() == t.Key
			if isValue && t.enums[c.Column()].Value == "" && !agrees(c) {
				return
			}
		}
	}
}
