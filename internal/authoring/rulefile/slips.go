package rulefile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

// This file finds what loads, and so cannot be an error, but hardly does what its author meant.

func (d *decoder) checkEmpty(f ruleFile) {
	if f.problems == nil && !slices.ContainsFunc(f.roots, func(n *document.Node) bool { return n.Kind != document.Null }) {
		d.warn(document.Typed(f.name, 1, ""), errors.New("the file is empty, so it adds no rules; write {} if that is meant"))
	}
}

// checkChild warns of a new attribute, under a strict parent, that looks like a misspelling of an inherited one.
func (d *decoder) checkChild(t gauge.TemplateSpec, written []document.Pair) {
	if !d.family.isWhole("template", t.Extends) || !d.family.isStrict(t.Extends) {
		return
	}
	used := namesIn(t)
	for i, a := range t.Attributes {
		name, value := written[i].Key.Text().Trim(), written[i].Value
		has := d.family.hasAttribute(t.Extends, a.Name)
		if has || value.Kind == document.Map || used[a.Name] {
			continue
		}
		near, ok := d.nearest(a.Name, func() []string { return d.family.attributeNames(t.Extends) })
		if _, alsoGiven := d.attributes[[2]string{t.Name, near}]; ok && !alsoGiven {
			d.warn(name, fmt.Errorf("%s: its strict parent %s has no attribute %s (did you mean %s?); to add one, write it as a map, such as {base: 1}",
				t.Name, t.Extends, a.Name, near))
		}
	}
}

// namesIn returns the attributes that a template's own formulas and modifiers name.
func namesIn(t gauge.TemplateSpec) map[string]bool {
	names := map[string]bool{}
	add := func(formulas ...string) {
		for _, formula := range formulas {
			for ref := range references(formula) {
				names[ref.name] = true
			}
		}
	}
	for _, a := range t.Attributes {
		add(a.Formula, a.Min.String(), a.Max.String())
	}
	for _, m := range t.Modifiers {
		add(expr.QuoteName(m.Attribute), m.Value.String(), m.When)
	}
	return names
}
