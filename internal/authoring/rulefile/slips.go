package rulefile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// This file finds what loads, and so cannot be an error, but hardly does what its author meant.

func (d *decoder) checkEmpty(f ruleFile) {
	if f.problems == nil && !slices.ContainsFunc(f.roots, func(n *document.Node) bool { return n.Kind != document.Null }) {
		d.warn(document.Typed(f.name, 1, ""), errors.New("the file is empty, so it adds no rules; write {} if that is meant"))
	}
}

// truthFor returns what a formula says for a word that only looks like a truth value.
func truthFor(word string) (truth string, looksLikeOne bool) {
	switch strings.ToLower(word) {
	case "yes", "on":
		return "true", true
	case "no", "off":
		return "false", true
	}
	return "", false
}

func (d *decoder) checkYes(formula document.Text, what string) {
	if truth, ok := truthFor(formula.Value); ok {
		d.later(func() {
			if !d.family.isDefined(formula.Value) {
				d.warn(formula, fmt.Errorf("%s: %s is read as the name of an attribute, which nothing defines, so it is 0; write %s", what, formula.Value, truth))
			}
		})
	}
}

// checkChild compares a template's attributes, as they were written, with those that it inherits.
func (d *decoder) checkChild(t gauge.TemplateSpec, written []document.Pair) {
	if !d.family.isWhole("template", t.Extends) {
		return
	}
	strict, used := d.family.isStrict(t.Extends), namesIn(t)
	for i, a := range t.Attributes {
		name, value := written[i].Key.Text().Trim(), written[i].Value
		inherited, has := d.family.attribute(t.Extends, a.Name)
		if dropped := droppedKeys(inherited, value); dropped != nil {
			d.warn(name, fmt.Errorf("%s: %s replaces the whole attribute of %s, and so drops its %s; repeat them here, or write %s: null for each that should go",
				t.Name, a.Name, t.Extends, strings.Join(dropped, ", "), dropped[0]))
		}
		if has || !strict || value.Kind == document.Map || used[a.Name] {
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

// droppedKeys returns the bounds and pool of a parent's attribute that a child's says nothing of.
func droppedKeys(inherited *gauge.Attribute, child *document.Node) (dropped []string) {
	if inherited == nil {
		return nil
	}
	for _, key := range [][2]string{{"min", inherited.Min.String()}, {"max", inherited.Max.String()}, {"pool", string(inherited.Pool)}} {
		if key[1] != "" && !slices.ContainsFunc(child.Pairs, func(p document.Pair) bool { return strings.TrimSpace(p.Key.Value) == key[0] }) {
			dropped = append(dropped, key[0])
		}
	}
	return dropped
}

// checkStaleReads warns of an attribute that is used as a variable: set by one
// line and read by a later one, which still sees the old value. Lines that
// update an attribute, or swap two, are written to rely on that.
func (d *decoder) checkStaleReads(texts []document.Text, what string) {
	if len(texts) < 2 {
		return
	}
	set := map[reference]string{} // the formula that each was set to
	for _, text := range texts {
		l, err := line.Parse(text.Value)
		if err != nil {
			continue // the engine reports it
		}
		target := reference{name: l.Name.Text, alias: l.Role}
		assigns := l.Verb == line.Write && l.Op == line.Override
		formulas := []line.Piece{l.Value, l.When}
		for _, param := range l.Params {
			formulas = append(formulas, param.Value)
		}
		updates := false
		for _, formula := range formulas {
			for ref := range references(formula.Text) {
				key := reference{name: ref.name, alias: ref.alias}
				updates = updates || key == target
				if was, stale := set[key]; stale && key != target && !(assigns && isOnly(was, target)) {
					delete(set, key)
					d.warn(text.From(formula.Start+ref.offset), fmt.Errorf("%s: this reads %s as it was before the line above that sets it, since writes are made at the end; use a variable such as $%s, or put this line first",
						what, notation.Short(ref.name), expr.QuoteName(strings.ToLower(notation.Short(ref.name)))))
				}
			}
		}
		if assigns && !updates {
			set[target] = l.Value.Text
		}
	}
}

// isOnly reports whether a formula reads one attribute and nothing else.
func isOnly(formula string, attribute reference) bool {
	refs := slices.Collect(references(formula))
	return len(refs) == 1 && refs[0].name == attribute.name && refs[0].alias == attribute.alias
}
