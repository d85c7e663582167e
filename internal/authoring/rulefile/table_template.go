package rulefile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// attributeTarget returns the attribute that a heading sets in a child of the parent.
func (r rowReader) attributeTarget(t *table, heading document.Cell, parent string) target {
	name := notation.Unquote(heading.Value)
	if r.family.hasAttribute(parent, name) {
		return target{"attributes", name}
	}
	inherited := r.family.attributeNames(parent)
	if same, ok := inAnyCase(name, inherited); ok {
		return target{"attributes", same}
	}
	known := func() []string { return inherited }
	switch {
	case heading.Column() == t.Key:
		return target{} // the names are an enum, and the parent has no attribute for it
	case strings.EqualFold(name, "text") && t.enums[heading.Column()].Value == "" && t.holdsText(heading.Column()):
		return target{key: "text"}
	case notation.IndexReference(heading.Value) >= 0:
		r.report(t.Text(heading), errors.New("an attribute's name has no tags or alias; use a plain one, and a modifier in the parent that reads it"+t.orLeaveOut()))
		return target{}
	case r.family.isStrict(parent):
		r.report(t.Text(heading), fmt.Errorf("%w %s%s%s", gauge.ErrStrict, parent, r.hint(name, known), t.unwanted(heading)))
		return target{}
	}
	squeeze := strings.NewReplacer(" ", "", "_", "").Replace
	if near, ok := r.nearest(name, known); ok && strings.EqualFold(squeeze(name), squeeze(near)) {
		r.warn(t.Text(heading), fmt.Errorf("this adds an attribute beside %s of %s; spell it alike to set that one", near, parent))
	}
	return target{"attributes", name}
}

// holdsText reports whether a column has no numbers, and so is not meant as an attribute.
func (t *table) holdsText(column int) bool {
	return !slices.ContainsFunc(t.sample(), func(row document.Row) bool {
		c, given := row.Cell(column)
		return given && t.isNumber(c)
	})
}

// readDefaults reads the cells of a template's row.
func (r rowReader) readDefaults(row *tableRow) {
	t := row.table
	defaults := make([]gauge.Default, 0, len(row.Cells)-1)
	for _, c := range row.Cells {
		to := row.targets[c.Column()]
		if to.under != "attributes" {
			continue
		}
		x, err := t.number(c)
		value := gauge.Number(x)
		if errors.Is(err, notation.ErrNotNumber) {
			value = gauge.Formula(c.Value)
			row.formulas = append(row.formulas, c)
		} else if err != nil {
			r.report(t.Text(c), err)
		}
		defaults = append(defaults, gauge.Default{Attribute: to.key, Value: value})
	}
	row.member.defaults = defaults
	r.family.forget(row.member)
}

func (r rowReader) templateRow(row *tableRow) {
	spec := gauge.TemplateSpec{
		Name:     notation.Unquote(row.name.Value),
		Extends:  row.parent.Value,
		Defaults: row.member.defaults,
		Extras:   r.notesOf(row),
	}
	for _, c := range row.Cells {
		if row.targets[c.Column()] == (target{key: "text"}) {
			r.checkEncoding(row.table.Text(c))
			spec.Text = c.Value
		}
	}
	for _, c := range row.formulas {
		attribute := row.targets[c.Column()].key
		if r.readsOnlyWhatExists(row, c, attribute) {
			r.checkWord(row, c)
			continue
		}
		// It is left out, or the engine would report it again.
		spec.Defaults = slices.DeleteFunc(slices.Clone(spec.Defaults), func(d gauge.Default) bool { return d.Attribute == attribute })
	}
	r.templateRows[spec.Name] = row
	r.rows[Path("templates").Index(len(r.Rules.Templates))] = row
	r.Rules.Templates = append(r.Rules.Templates, spec)
}

// readsOnlyWhatExists reports, and returns false for, a cell whose formula would read a silent 0.
func (r rowReader) readsOnlyWhatExists(row *tableRow, c document.Cell, attribute string) bool {
	t, parent := row.table, row.parent.Value
	name := notation.Unquote(row.name.Value)
	if !r.isPlain(t.Text(c), name) {
		return false
	}
	has := func(name string) bool {
		return r.family.hasAttribute(parent, name) || slices.ContainsFunc(row.member.defaults, func(d gauge.Default) bool { return d.Attribute == name })
	}
	for ref := range references(c.Value) {
		if ref.name == attribute && ref.alias == "" && r.once(finding{t, c.Column(), "reads itself"}) {
			r.warn(t.Text(c).From(ref.offset), fmt.Errorf("this takes the place of the parent's %s, so it cannot build on it; scale by another attribute, or use a modifier", attribute))
		}
		if ref.alias != "" || r.family.constants[ref.name] || has(ref.name) || r.family.isPart(parent, attribute, ref.name) {
			continue
		}
		r.family.missed = true
		if r.once(finding{t, c.Column(), "reads " + ref.name}) {
			r.reportUnknown(row, c, ref)
		}
		return false
	}
	return true
}

func (r rowReader) reportUnknown(row *tableRow, c document.Cell, ref reference) {
	t := row.table
	name := notation.Unquote(row.name.Value)
	known := func() []string { return slices.AppendSeq(r.family.attributeNames(name), maps.Keys(r.family.constants)) }
	hint := cmp.Or(truthHint(c.Value), r.hint(ref.name, known))
	// As an error of a formula, it is also looked at for a name that lacks its backticks.
	r.report(t.Text(c), &expr.Error{
		Source:  c.Value,
		Column:  utf8.RuneCountInString(c.Value[:ref.offset]) + 1,
		Message: fmt.Sprintf("%q is neither a constant nor an attribute of %s%s%s", notation.Short(ref.name), name, hint, t.orLeaveOut()),
	})
}

// checkWord warns of a cell that names an attribute, in a column whose cells otherwise name constants.
// It is likely one more word, which happens to be a heading too.
func (r rowReader) checkWord(row *tableRow, c document.Cell) {
	t := row.table
	word, length := expr.ScanName(c.Value)
	if length < len(c.Value) || r.family.constants[word] || !r.once(finding{t, c.Column(), "names an attribute"}) {
		return
	}
	namesConstant := func(other document.Row) bool {
		cell, given := other.Cell(c.Column())
		return given && r.family.constants[notation.Unquote(cell.Value)]
	}
	if t.Header.Headings(word) != nil && slices.ContainsFunc(t.Rows, namesConstant) && t.holdsWords(c.Column()) {
		r.warn(t.Text(c), fmt.Errorf("%q is read as a formula, which gives the value in the column of that name; if this is a column of words, list it under enums, as in %s",
			notation.Short(word), t.enumExample(c.Column())))
	}
}
