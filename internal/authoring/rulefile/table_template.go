package rulefile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// readDefaults reads the cells of a template's row.
func (d *decoder) readDefaults(row *tableRow) {
	t := row.table
	defaults := make([]gauge.Default, 0, len(row.Cells)-1)
	for _, c := range row.Cells {
		heading, counts := t.headings[c.Column()]
		if !counts || strings.HasPrefix(heading.Value, "x-") {
			continue
		}
		x, err := t.locale.Number(c.Value)
		value := gauge.Number(x)
		if errors.Is(err, notation.ErrNotNumber) {
			value, row.formulas = gauge.Formula(c.Value), append(row.formulas, c)
		} else if err != nil {
			d.report(t.Text(c), err)
		}
		defaults = append(defaults, gauge.Default{Attribute: t.heading(heading), Value: value})
	}
	row.member.defaults = defaults
}

func (r rowReader) templateRow(row *tableRow) {
	t := row.table
	spec := gauge.TemplateSpec{Name: notation.Unquote(row.name.Value), Extends: row.parent.Value}
	var unusable []string
	for _, c := range row.Cells {
		switch heading, counts := t.headings[c.Column()]; {
		case !counts:
		case strings.HasPrefix(heading.Value, "x-"):
			r.checkEncoding(t.Text(c))
			put(&spec.Extras, heading.Value, c.Value)
		case !r.isAttribute(t, heading, spec.Extends), slices.Contains(row.formulas, c) && !r.readsOnlyWhatExists(row, c, t.heading(heading)):
			unusable = append(unusable, t.heading(heading))
		}
	}
	if spec.Defaults = row.member.defaults; unusable != nil { // left out, or the engine would report them again
		spec.Defaults = slices.DeleteFunc(slices.Clone(spec.Defaults), func(d gauge.Default) bool { return slices.Contains(unusable, d.Attribute) })
	}
	r.rows[spec.Name] = row
	r.Rules.Templates = append(r.Rules.Templates, spec)
}

// checkEncoding reports a note that was saved in another encoding. Any other character may stand in one.
func (d *decoder) checkEncoding(cell document.Text) {
	if at, err := notation.Foreign(cell.Value); errors.Is(err, notation.ErrEncoding) {
		d.report(cell.From(at), err)
	}
}

// isAttribute reports, and returns false for, a column that a child of the parent cannot have.
func (r rowReader) isAttribute(t *table, heading document.Cell, parent string) bool {
	if strings.HasPrefix(heading.Value, "x-") {
		return true
	}
	key := finding{t, heading.Column(), parent}
	refused, checked := r.refused[key]
	if !checked {
		refused = !r.checkAttribute(t, heading, parent)
		r.refused[key] = refused
	}
	return !refused
}

func (r rowReader) checkAttribute(t *table, heading document.Cell, parent string) bool {
	name := t.heading(heading)
	if _, has := r.family.attribute(parent, name); has {
		return true
	}
	if notation.IndexReference(heading.Value) >= 0 {
		r.report(t.Text(heading), errors.New("an attribute's name has no tags or alias; use a plain one, and a modifier in the parent that reads it"+orIgnore))
		return false
	}
	known := func() []string { return r.family.attributeNames(parent) }
	if r.family.isStrict(parent) {
		r.report(t.Text(heading), fmt.Errorf("%w %s%s%s", gauge.ErrStrict, parent, r.hint(name, known), orIgnore))
		return false
	}
	squeeze := strings.NewReplacer(" ", "", "_", "").Replace
	if near, ok := r.nearest(name, known); ok && strings.EqualFold(squeeze(name), squeeze(near)) {
		r.warn(t.Text(heading), fmt.Errorf("this adds an attribute beside %s of %s; spell it alike to set that one", near, parent))
	}
	return true
}

// readsOnlyWhatExists reports, and returns false for, a cell whose formula would read a silent 0.
func (r rowReader) readsOnlyWhatExists(row *tableRow, c document.Cell, attribute string) bool {
	t, parent := row.table, row.parent.Value
	if !r.isPlain(t.Text(c), notation.Unquote(row.name.Value)) {
		return false
	}
	has := func(name string) bool {
		_, inherited := r.family.attribute(parent, name)
		return inherited || slices.ContainsFunc(row.member.defaults, func(d gauge.Default) bool { return d.Attribute == name })
	}
	for ref := range references(c.Value) {
		if ref.name == attribute && ref.alias == "" && r.once(t, c.Column(), "reads itself") {
			r.warn(t.Text(c).From(ref.offset), fmt.Errorf("this takes the place of the parent's %s, so it cannot build on it; scale by another attribute, or use a modifier", attribute))
		}
		if ref.alias != "" || r.family.constants[ref.name] || has(ref.name) || r.isPart(parent, attribute, ref.name) {
			continue
		}
		if r.family.missed = true; !r.once(t, c.Column(), "reads "+ref.name) {
			return false
		}
		name := notation.Unquote(row.name.Value)
		hint := r.hint(ref.name, func() []string {
			return slices.AppendSeq(r.family.attributeNames(name), maps.Keys(r.family.constants))
		})
		if truth, ok := truthFor(c.Value); ok {
			hint = " (write " + strings.ToUpper(truth) + ")"
		}
		r.report(t.Text(c).From(ref.offset), fmt.Errorf("%q is neither a constant nor an attribute of %s%s%s", notation.Short(ref.name), name, hint, orIgnore))
		return false
	}
	return true
}

// isPart reports whether a name is the short one of a composite's part.
func (r rowReader) isPart(template, composite, name string) bool {
	definition, _ := r.family.attribute(template, composite)
	return definition != nil && slices.ContainsFunc(definition.Parts, func(p gauge.Part) bool { return p.Name == name })
}

// place returns the row's cell for an attribute, or else its name. Rows and
// their cells are too many for each to have an entry in places.
func (row *tableRow) place(attribute string) document.Text {
	for _, c := range row.Cells {
		if heading, counts := row.table.headings[c.Column()]; counts && row.table.heading(heading) == attribute {
			return row.table.Text(c)
		}
	}
	return row.name
}

// placeInRow returns the cell of a path such as templates/3/defaults/5, if that template is a row.
func (s *Set) placeInRow(p Path) (document.Text, bool) {
	rest, isTemplate := strings.CutPrefix(string(p), "templates/")
	index, rest, _ := strings.Cut(rest, "/")
	i, err := strconv.Atoi(index)
	if !isTemplate || err != nil || i < 0 || i >= len(s.Rules.Templates) || s.rows[s.Rules.Templates[i].Name] == nil {
		return document.Text{}, false
	}
	t := &s.Rules.Templates[i]
	row := s.rows[t.Name]
	key, rest, _ := strings.Cut(rest, "/")
	index, _, _ = strings.Cut(rest, "/")
	if j, err := strconv.Atoi(index); key == "defaults" && err == nil && j >= 0 && j < len(t.Defaults) {
		return row.place(t.Defaults[j].Attribute), true
	} else if key == "extends" && t.Extends != "" {
		return row.parent, true
	}
	return row.name, true
}
