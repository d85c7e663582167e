package gauge

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// A Template gives attributes, defaults and modifiers to many entities, which
// share one compiled copy. It follows a hot reload.
type Template struct {
	catalog *catalog
	spec    TemplateSpec
	layout  *layout
	// lenient is set if unusable rows are skipped rather than refused.
	lenient bool
}

// Name returns the template's name. It is blank for a nil template.
func (t *Template) Name() string {
	if t == nil {
		return ""
	}
	return t.spec.Name
}

// DefineTemplate compiles a template. A row that cannot be used, or repeats a
// name, is reported and skipped. Defining a name again is a hot reload of
// that template, as by [Engine.LoadRules].
func (e *Engine) DefineTemplate(spec TemplateSpec) (*Template, error) {
	if err := e.load(Rules{Templates: []TemplateSpec{spec}}, true); err != nil {
		return nil, err
	}
	return e.rules.templates[strings.TrimSpace(spec.Name)], nil
}

// MustTemplate is [Engine.DefineTemplate] for set-up code: it panics on an error.
func (e *Engine) MustTemplate(spec TemplateSpec) *Template { return must(e.DefineTemplate(spec)) }

// Template returns the template with the given name.
func (e *Engine) Template(name string) (*Template, bool) {
	t, ok := e.rules.templates[strings.TrimSpace(name)]
	return t, ok
}

// A blueprint is a template with all that it inherits, compiled.
type blueprint struct {
	template *Template
	strict   bool
	depth    int // ancestors
	rows     []row
	index    map[ID]int
	parts    map[ID]*definition // as their composites declare them
	clauses  []clause

	triggers       []*trigger
	rises          bool // some trigger is a becomes
	immune         []ID
	followDefaults bool
	extras         map[string]string
}

// compileTemplate adds spec to a copy of its parent's blueprint, which may be
// nil. Rows with a problem are left out.
func (c *compiler) compileTemplate(spec TemplateSpec, parent *blueprint, at place, warn func(ID, error)) *blueprint {
	b := &blueprint{strict: spec.Strict, index: map[ID]int{}, parts: map[ID]*definition{}}
	if parent != nil {
		b.strict, b.depth = b.strict || parent.strict, parent.depth+1
		b.rows, b.clauses = slices.Clone(parent.rows), slices.Clone(parent.clauses)
		maps.Copy(b.index, parent.index)
		maps.Copy(b.parts, parent.parts)
	}
	c.compileBehaviour(b, spec, parent, at)
	var parts []row
	own := map[ID]bool{}
	for i, a := range spec.Attributes {
		if at.full() {
			break
		}
		at := at.item("attributes", i)
		if own[c.intern(a.Name)] {
			at.named(strings.TrimSpace(a.Name)).ok(invalid("the attribute is already defined in this template"))
		} else if rows := c.compileAttribute(a, at, warn); rows != nil {
			own[rows[0].attr] = true
			b.put(rows[0])
			parts = append(parts, rows[1:]...)
		}
	}
	for _, part := range parts {
		if b.parts[part.attr] = part.def; !own[part.attr] {
			b.put(part)
		}
	}
	for i, r := range b.rows {
		if part := b.parts[r.attr]; part != nil && own[r.attr] {
			b.rows[i].def = r.def.asPart(part)
		}
	}
	for i, d := range spec.Defaults {
		if at.full() {
			break
		}
		c.compileDefault(b, d, at.item("defaults", i), warn)
	}
	for i, m := range spec.Modifiers {
		if at.full() {
			break
		}
		at := at.item("modifiers", i)
		cl, err := c.compileModifier(m, nil)
		if _, known := b.index[cl.attr]; err == nil && !known && b.strict {
			err = c.strictError(cl.attr, b.names(c))
		} else if err == nil && !known {
			b.put(row{attr: cl.attr, def: c.plain, base: none()})
		}
		if at.ok(err) {
			b.clauses = append(b.clauses, cl)
		}
	}
	for _, r := range b.rows {
		if c.isConstant(r.attr) {
			at.named(c.name(r.attr)).ok(invalid("a constant has the same name"))
		}
	}
	return b
}

// asPart returns d with the reducer of the part it spells out, unless it names its own.
func (d *definition) asPart(part *definition) *definition {
	merged := *d
	if d.spec.Reduce == "" && d.reduce == nil {
		merged.reducer, merged.reduce = part.reducer, part.reduce
	}
	return &merged
}

func (b *blueprint) put(r row) {
	if i, ok := b.index[r.attr]; ok {
		b.rows[i] = r
		return
	}
	b.index[r.attr], b.rows = len(b.rows), append(b.rows, r)
}

func (b *blueprint) names(c *compiler) []string {
	names := make([]string, len(b.rows))
	for i, r := range b.rows {
		names[i] = c.name(r.attr)
	}
	return names
}

func (c *compiler) strictError(attr ID, known []string) error {
	return fmt.Errorf("%s: %w%s", c.name(attr), ErrStrict, suggest.Hint(c.name(attr), known))
}

// compileBehaviour gives a blueprint all but its attributes and modifiers.
func (c *compiler) compileBehaviour(b *blueprint, spec TemplateSpec, parent *blueprint, at place) {
	if parent == nil {
		parent = &blueprint{}
	}
	own := c.compileTriggers(spec.Triggers, nil, spec.Name, func(i int) place { return at.item("triggers", i) })
	b.triggers, b.rises = append(slices.Clip(parent.triggers), own...), parent.rises || anyRises(own)
	b.immune = append(slices.Clip(parent.immune), c.compileLabels(spec.Immune, at.field("immune"))...)
	b.followDefaults, b.extras = spec.FollowDefaults || parent.followDefaults, mergeByName(spec.Extras, parent.extras, spec.Extras)
}

func (c *compiler) compileDefault(b *blueprint, d Default, at place, warn func(ID, error)) {
	a, attr := Attribute{Name: d.Attribute}, c.intern(d.Attribute)
	var old *definition
	if i, known := b.index[attr]; known {
		old = b.rows[i].def
		a = old.spec
		a.Name, a.Formula = d.Attribute, ""
	} else if b.strict && attr != 0 {
		at.ok(c.strictError(attr, b.names(c)))
		return
	}
	if d.Value.kind == formulaValue {
		a.Formula = d.Value.text
	} else {
		a.Base, a.Parts = d.Value, nil
	}
	if rows := c.compileAttribute(a, at, warn); rows != nil {
		if old != nil {
			rows[0].def = rows[0].def.asPart(old)
		}
		b.put(rows[0])
	}
}

// Extra returns one of the template's Extras, such as "x-icon", or else its parent's, or "".
func (t *Template) Extra(key string) string {
	if t == nil {
		return ""
	}
	return t.layout.blueprint.extras[key]
}
