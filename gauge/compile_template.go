package gauge

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"weak"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// A Template gives attributes, defaults and modifiers to many entities, which
// share one compiled copy. It follows a hot reload.
type Template struct {
	catalog   *catalog
	spec      TemplateSpec
	blueprint *blueprint
	// lenient is set if unusable rows are skipped rather than refused.
	lenient, retired bool
	// retiredParent is the last version of the template that it extended, once that is retired.
	retiredParent *blueprint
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

// Extra returns one of the template's Extras, such as "x-icon", or else its parent's, or "".
func (t *Template) Extra(key string) string {
	if t == nil {
		return ""
	}
	return t.blueprint.extras[key]
}

// A blueprint is one version of a template, compiled with all that it inherits.
type blueprint struct {
	template *Template
	*schema
	bases     []float64 // by row; NaN for none
	prototype atomic.Pointer[prototype]

	strict         bool
	parent         *blueprint
	depth          int // ancestors
	skipped        int // unusable rows
	triggers       []*trigger
	rising         []int32 // the position of the trigger of each condition
	immune         []ID
	followDefaults bool
	extras         map[string]string
}

// A schema is the attributes and modifiers of a template, but for their defaults. Templates that differ only in those share one.
type schema struct {
	rows    []row
	index   map[ID]int
	parts   map[ID]*definition // as their composites declare them
	clauses []clause
	// conditions are the formulas of its becomes triggers.
	conditions []*formula
	layout     atomic.Pointer[layout]
}

func (s *schema) has(attr ID) bool {
	_, known := s.index[attr]
	return known
}

// defaultOf returns NaN for none.
func (b *blueprint) defaultOf(attr ID) float64 {
	if i, known := b.index[attr]; known {
		return b.bases[i]
	}
	return none()
}

func (s *schema) names(c *compiler) []string {
	names := make([]string, len(s.rows))
	for i, r := range s.rows {
		names[i] = c.name(r.attr)
	}
	return names
}

// A draft is a blueprint in the making. It starts with its parent's schema, and copies each part of that only to change it.
type draft struct {
	*compiler
	b                 *blueprint
	at                place
	warn              func(ID, error)
	ownRows, ownIndex bool
}

// compileTemplate adds spec to its parent's blueprint, which may be nil. Rows with a problem are left out.
func (c *compiler) compileTemplate(spec *TemplateSpec, parent *blueprint, at place, warn func(ID, error)) *blueprint {
	b := &blueprint{strict: spec.Strict, schema: &schema{}}
	if parent != nil {
		b.strict, b.depth, b.bases = b.strict || parent.strict, parent.depth+1, slices.Clone(parent.bases)
		b.rows, b.index, b.parts, b.clauses = parent.rows, parent.index, parent.parts, slices.Clip(parent.clauses)
	}
	d := &draft{compiler: c, b: b, at: at, warn: warn}
	c.compileBehaviour(b, spec, parent, at)
	d.addAttributes(spec.Attributes)
	for i := 0; i < len(spec.Defaults) && !at.full(); i++ {
		d.addDefault(&spec.Defaults[i], lazyPlace{&d.at, "defaults", i})
	}
	for i := 0; i < len(spec.Modifiers) && !at.full(); i++ {
		d.addModifier(spec.Modifiers[i], lazyPlace{&d.at, "modifiers", i})
	}
	b.schema = c.share(b.schema)
	return b
}

func (d *draft) addAttributes(attributes []Attribute) {
	var parts []row
	own := make(map[ID]bool, len(attributes))
	for i := 0; i < len(attributes) && !d.at.full(); i++ {
		a, at := &attributes[i], lazyPlace{&d.at, "attributes", i}
		if own[d.intern(a.Name)] {
			at.here().named(strings.TrimSpace(a.Name)).ok(invalid("the attribute is already defined in this template"))
		} else if r, base := d.compileAttribute(*a, at, d.warn); r.def != nil && d.put(r, base, at) {
			own[r.attr], parts = true, append(parts, r.def.parts...)
		}
	}
	if len(parts) > 0 {
		d.b.parts = maps.Collect(maps.All(d.b.parts))
	}
	for _, part := range parts {
		if d.b.parts[part.attr] = part.def; !own[part.attr] {
			d.put(part, none(), lazyPlace{list: &d.at})
		}
	}
	for attr := range own {
		if part := d.b.parts[attr]; part != nil {
			r := &d.b.rows[d.b.index[attr]]
			d.put(row{attr, r.based, r.def.asPart(part)}, d.b.defaultOf(attr), lazyPlace{list: &d.at})
		}
	}
}

func (d *draft) addDefault(given *Default, at lazyPlace) {
	a, attr := Attribute{Name: given.Attribute}, d.intern(given.Attribute)
	var old *definition
	if i, known := d.b.index[attr]; known {
		old = d.b.rows[i].def
		if old.formula == nil && given.Value.kind == numberValue && num.Finite(given.Value.number) {
			r := row{attr, true, old}
			d.put(r, r.clampDefault(given.Value.number, d.warn), at)
			return
		}
		a = old.spec
		a.Name, a.Formula = given.Attribute, ""
	} else if d.b.strict && attr != 0 {
		at.here().ok(d.strictError(attr, d.b.names(d.compiler)))
		return
	}
	if given.Value.kind == formulaValue {
		a.Formula = given.Value.text
	} else {
		a.Base, a.Parts = given.Value, nil
	}
	if r, base := d.compileAttribute(a, at, d.warn); r.def != nil {
		if old != nil {
			r.def = r.def.asPart(old)
		}
		d.put(r, base, at)
	}
}

func (d *draft) addModifier(m Modifier, at lazyPlace) {
	cl, err := d.compileModifier(m, nil)
	known := d.b.has(cl.attr)
	if err == nil && !known && d.b.strict {
		err = d.strictError(cl.attr, d.b.names(d.compiler))
	}
	if err != nil {
		at.here().ok(err)
	} else if known || d.put(row{attr: cl.attr, def: d.plain}, none(), at) {
		d.b.clauses = append(d.b.clauses, cl)
	}
}

// put adds or replaces a row, and reports whether it could.
func (d *draft) put(r row, base float64, at lazyPlace) bool {
	b := d.b
	i, known := b.index[r.attr]
	if !known && d.isConstant(r.attr) {
		return at.here().named(d.name(r.attr)).ok(invalid("a constant has the same name"))
	}
	if !known || b.rows[i] != r {
		if !d.ownRows {
			b.rows, d.ownRows = slices.Clone(b.rows), true
		}
		if !known {
			if !d.ownIndex {
				b.index, d.ownIndex = maps.Collect(maps.All(b.index)), true
			}
			i = len(b.rows)
			b.index[r.attr], b.rows, b.bases = i, append(b.rows, r), append(b.bases, base)
		}
		b.rows[i] = r
	}
	b.bases[i] = base
	return true
}

// share returns an equal schema that is in use already, or else s.
func (c *compiler) share(s *schema) *schema {
	hash := uint64(len(s.clauses))
	for _, r := range s.rows {
		hash = scatter(hash + uint64(r.attr))
		if r.based {
			hash++
		}
		hash += hashText(r.def.spec.Formula)
	}
	for i := range s.clauses {
		hash = scatter(hash+math.Float64bits(s.clauses[i].number)) + hashText(s.clauses[i].value.text())
	}
	for _, f := range s.conditions {
		hash = scatter(hash) + hashText(f.text())
	}
	if old := c.schemas[hash].Value(); old != nil && slices.EqualFunc(old.conditions, s.conditions, (*formula).sameAs) &&
		slices.EqualFunc(old.rows, s.rows, func(a, b row) bool { return a.attr == b.attr && a.based == b.based && a.def.sameAs(b.def) }) &&
		slices.EqualFunc(old.clauses, s.clauses, func(a, b clause) bool { return a.equals(&b) }) && maps.EqualFunc(old.parts, s.parts, (*definition).sameAs) {
		return old
	}
	c.schemas.put(hash, weak.Make(s))
	return s
}

// asPart returns d with the reducer of the part it spells out, unless it names its own.
func (d *definition) asPart(part *definition) *definition {
	if d.spec.Reduce != "" || d.Reduce != nil || part.Reducer == calc.Sum {
		return d
	}
	merged := *d
	merged.Reducer, merged.Reduce = part.Reducer, part.Reduce
	return &merged
}

// compileBehaviour gives a blueprint all but its attributes and modifiers.
func (c *compiler) compileBehaviour(b *blueprint, spec *TemplateSpec, parent *blueprint, at place) {
	if parent == nil {
		parent = &blueprint{}
	}
	own := c.compileTriggers(spec.Triggers, nil, spec.Name, func(i int) place { return at.item("triggers", i) })
	b.triggers = append(slices.Clip(parent.triggers), own...)
	for i, t := range b.triggers {
		if t.becomes != nil {
			b.rising, b.conditions = append(b.rising, int32(i)), append(b.conditions, t.becomes)
		}
	}
	b.immune = append(slices.Clip(parent.immune), c.compileLabels(spec.Immune, at.field("immune"))...)
	b.followDefaults, b.extras = spec.FollowDefaults || parent.followDefaults, mergeByName(spec.Extras, parent.extras, spec.Extras)
}

func (c *compiler) strictError(attr ID, known []string) error {
	return fmt.Errorf("%s: %w%s", c.name(attr), ErrStrict, suggest.Hint(c.name(attr), known))
}
