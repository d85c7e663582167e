package rulefile

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
)

// A family knows what each template, effect and ability inherits, from the
// set or from what the engine already holds.
type family struct {
	members   map[declaration]*member
	constants map[string]bool
	// anywhere holds the attributes that some rule defines or modifies. It is made on first use.
	anywhere map[string]bool
	// missed is set once a name was asked for that is not here.
	missed bool
}

// A member is what one rule adds to its parent.
type member struct {
	parent, clock string
	strict        bool
	params        []string
	cost          map[string]gauge.Value
	// replacesCost is false for a row of a table, whose blank cells keep the parent's.
	replacesCost bool

	attributes []gauge.Attribute
	modifiers  []gauge.Modifier
	defaults   []gauge.Default
	// row is nil unless the rule is a row of a table.
	row *tableRow
	// index is made of those on first use. It has nil for a name without a definition of its own.
	index map[string]*gauge.Attribute
}

func newFamily(set, held gauge.Rules) *family {
	f := &family{members: map[declaration]*member{}, constants: map[string]bool{}}
	f.addRules(held)
	f.addRules(set)
	return f
}

func (f *family) addRules(rules gauge.Rules) {
	for _, c := range rules.Constants {
		f.constants[c.Name] = true
	}
	for _, enum := range rules.Enums {
		for _, name := range enum.Members {
			f.constants[enum.Name+"."+name] = true
		}
	}
	for _, t := range rules.Templates {
		f.add("template", t.Name, &member{parent: t.Extends, strict: t.Strict, attributes: t.Attributes, modifiers: t.Modifiers, defaults: t.Defaults})
	}
	params := func(numbers map[string]float64, formulas map[string]string) []string {
		return slices.AppendSeq(slices.Collect(maps.Keys(numbers)), maps.Keys(formulas))
	}
	for _, e := range rules.Effects {
		f.add("effect", e.Name, &member{parent: e.Extends, clock: e.Clock, params: params(e.Params, e.ParamFormulas), modifiers: e.Modifiers})
	}
	for _, a := range rules.Abilities {
		f.add("ability", a.Name, &member{
			parent: a.Extends, clock: a.Clock, params: params(a.Params, a.ParamFormulas),
			cost: a.Cost, replacesCost: len(a.Cost) > 0 || slices.Contains(a.Unset, "cost"),
		})
	}
}

func (f *family) add(kind, name string, m *member) {
	f.members[declaration{kind, name}] = m
}

// forget drops what was worked out before a member got its attributes.
func (f *family) forget(m *member) {
	m.index = nil
	f.anywhere = nil
}

// line yields a rule and then its ancestors. The engine refuses a circle, so this only has to get out of one.
func (f *family) line(kind, name string) iter.Seq[*member] {
	return func(yield func(*member) bool) {
		for name, depth := name, 0; name != "" && depth <= gauge.MaxExtends; depth++ {
			m := f.members[declaration{kind, name}]
			if f.missed = f.missed || m == nil; m == nil || !yield(m) {
				return
			}
			name = m.parent
		}
	}
}

// isWhole reports whether a rule and all its ancestors are known, so that what they lack is really missing.
func (f *family) isWhole(kind, name string) bool {
	for m := range f.line(kind, name) {
		name = m.parent
	}
	return name == ""
}

// names returns the names of all rules of a kind.
func (f *family) names(kind string) (names []string) {
	for d := range f.members {
		if d.kind == kind {
			names = append(names, d.name)
		}
	}
	return names
}

func (f *family) clock(kind, name string) string {
	for m := range f.line(kind, name) {
		if m.clock != "" {
			return m.clock
		}
	}
	return ""
}

// cost returns an ability's cost, with the attributes that rows of tables leave blank.
func (f *family) cost(ability string) map[string]gauge.Value {
	cost := map[string]gauge.Value{}
	for m := range f.line("ability", ability) {
		for attribute, amount := range m.cost {
			if _, nearer := cost[attribute]; !nearer {
				cost[attribute] = amount
			}
		}
		if m.replacesCost {
			break
		}
	}
	return cost
}

func (f *family) isStrict(template string) bool {
	for m := range f.line("template", template) {
		if m.strict {
			return true
		}
	}
	return false
}

// hasAttribute reports whether a template or one of its ancestors has an attribute.
func (f *family) hasAttribute(template, name string) bool {
	for m := range f.line("template", template) {
		if _, found := m.indexed()[name]; found {
			return true
		}
	}
	return false
}

// isPart reports whether a name is the short one of a part of a template's composite.
func (f *family) isPart(template, composite, name string) bool {
	for m := range f.line("template", template) {
		definition := m.indexed()[composite]
		if definition != nil && slices.ContainsFunc(definition.Parts, func(p gauge.Part) bool { return p.Name == name }) {
			return true
		}
	}
	return false
}

func (f *family) attributeNames(template string) (names []string) {
	for m := range f.line("template", template) {
		names = slices.AppendSeq(names, maps.Keys(m.indexed()))
	}
	return names
}

// isDefined reports whether a name is a constant, or an attribute in any rule.
func (f *family) isDefined(name string) bool {
	f.missed = f.missed || !f.everyName()[name]
	return f.everyName()[name]
}

func (f *family) everyName() map[string]bool {
	if f.anywhere == nil {
		f.anywhere = maps.Clone(f.constants)
		for _, m := range f.members {
			m.eachAttribute(func(name string, _ *gauge.Attribute) { f.anywhere[name] = true })
		}
	}
	return f.anywhere
}

func (m *member) indexed() map[string]*gauge.Attribute {
	if m.index == nil {
		m.index = map[string]*gauge.Attribute{}
		m.eachAttribute(func(name string, definition *gauge.Attribute) { m.index[name] = definition })
	}
	return m.index
}

// eachAttribute visits the names that have no definition first, so that a definition has the last word.
func (m *member) eachAttribute(visit func(name string, definition *gauge.Attribute)) {
	for _, modifier := range m.modifiers {
		visit(strings.TrimSpace(modifier.Attribute), nil)
	}
	for _, d := range m.defaults {
		visit(strings.TrimSpace(d.Attribute), nil)
	}
	for _, a := range m.attributes {
		for _, part := range a.Parts {
			visit(strings.TrimSpace(a.Name)+"."+strings.TrimSpace(part.Name), nil)
		}
	}
	for i, a := range m.attributes {
		visit(strings.TrimSpace(a.Name), &m.attributes[i])
	}
}
