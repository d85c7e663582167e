package model

import (
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// rules is everything that was loaded or registered.
type rules struct {
	tags        *tags.Registry
	env         *expr.Env
	programs    map[string]*expr.Program
	specs       map[string]gauge.TemplateSpec
	templates   map[string]template
	effectSpecs map[string]gauge.EffectSpec
	reducers    map[gauge.Reducer]func([]float64) float64
	funcs       map[string]func(Reader) float64
}

// A template is a spec with its ancestors folded in.
type template struct {
	strict     bool
	attributes map[string]gauge.Attribute
	modifiers  []gauge.Modifier
}

func newRules() *rules {
	registry := &tags.Registry{}
	return &rules{
		tags: registry, env: expr.NewEnv(registry),
		programs:    map[string]*expr.Program{},
		specs:       map[string]gauge.TemplateSpec{},
		templates:   map[string]template{},
		effectSpecs: map[string]gauge.EffectSpec{},
		reducers:    map[gauge.Reducer]func([]float64) float64{},
		funcs:       map[string]func(Reader) float64{},
	}
}

// DefineFunc registers a function that formulas may call.
func (r *rules) DefineFunc(name string, arity int, fn func([]float64) float64) error {
	return r.env.DefineFunc(name, arity, fn)
}

// DefineReducer registers a reducer.
func (r *rules) DefineReducer(name string, fn func([]float64) float64) {
	r.reducers[gauge.Reducer(name)] = fn
}

// DefineModifierFunc registers the function behind [gauge.NamedFunc]. The
// model finds its edges by a trial run in which every read gives the stored
// base, so it may choose what to read only by attributes that are just a base.
func (r *rules) DefineModifierFunc(name string, fn func(Reader) float64) {
	r.funcs[gauge.NamedFunc(name).String()] = fn
}

// Load adds rules, or replaces them by name. A tag comes after those it implies.
func (w *World) Load(set gauge.Rules) error {
	for _, tag := range set.Tags {
		if _, err := w.tags.Define(tag.Name, tag.Implies...); err != nil {
			return err
		}
	}
	for _, c := range set.Curves {
		if err := w.env.DefineCurve(c.Name, expr.Curve{Kind: c.Kind, Points: c.Points}); err != nil {
			return err
		}
	}
	for _, spec := range set.Templates {
		w.specs[spec.Name] = spec
	}
	before := maps.Clone(w.templates)
	for name := range w.specs {
		t := w.flatten(name)
		for _, m := range t.modifiers {
			if _, ok := t.attributes[m.Attribute]; !ok {
				t.attributes[m.Attribute] = gauge.Attribute{Name: m.Attribute}
			}
		}
		t.attributes = withParts(t.attributes)
		w.templates[name] = t
	}
	for _, spec := range set.Effects {
		w.effectSpecs[spec.Name] = spec
	}
	for _, e := range w.Entities() {
		w.adopt(e, before[w.entities[e].template])
	}
	for _, in := range w.effects {
		w.follow(in)
	}
	w.anchor(w.Entities()...)
	return nil
}

// adopt gives a live entity the attributes that its template has gained,
// and takes those it has lost unless they hold something of the entity's own.
func (w *World) adopt(e Entity, old template) {
	s := w.entities[e]
	for name, state := range s.stored {
		if !state.hasBase {
			s.stored[name] = stored{} // a pool starts over
		}
	}
	for name := range old.attributes {
		if !s.stored[name].hasBase && !w.inUse(e, name) {
			delete(s.stored, name)
		}
	}
	for name, def := range w.templates[s.template].attributes {
		was, state := old.attributes[name], s.stored[name]
		_, redefined := s.defined[name]
		if !redefined && was.Formula == "" && def.Formula != "" && given(was.Base) && !given(def.Base) && state.base == w.authored(was).base {
			state.base, state.hasBase = 0, false // the formula takes the place of the old default
		}
		if fresh := w.authored(def); !state.hasBase {
			state.base, state.hasBase = fresh.base, fresh.hasBase
		}
		s.stored[name] = state
	}
}

func (r *rules) flatten(name string) template {
	spec := r.specs[name]
	t := template{attributes: map[string]gauge.Attribute{}}
	if spec.Extends != "" {
		t = r.flatten(spec.Extends)
	}
	t.strict = t.strict || spec.Strict
	t.modifiers = slices.Concat(t.modifiers, spec.Modifiers)
	rows := map[string]gauge.Attribute{}
	for _, row := range spec.Attributes {
		rows[row.Name] = row
	}
	maps.Copy(t.attributes, withParts(rows))
	return t
}

// withParts adds an attribute for every part of the composites among rows.
func withParts(rows map[string]gauge.Attribute) map[string]gauge.Attribute {
	all := maps.Clone(rows)
	for _, row := range rows {
		for _, part := range row.Parts {
			name := row.Name + "." + part.Name
			def := all[name]
			def.Name = name
			if def.Reduce == "" && def.ReduceFunc == nil {
				def.Reduce = part.Reduce
			}
			all[name] = def
		}
	}
	return all
}

// program compiles a formula, or a number as gauge writes it. Blank text gives nil.
func (r *rules) program(text string) *expr.Program {
	if text == "" {
		return nil
	}
	if r.programs[text] == nil {
		r.programs[text] = must(expr.Compile(text, r.env))
	}
	return r.programs[text]
}

// constant returns the value of a number, or of a formula that reads and calls nothing.
func (r *rules) constant(v gauge.Value) (float64, bool) {
	if !given(v) || isFunc(v) {
		return 0, false
	}
	x, ok := r.program(v.String()).Constant()
	return x, ok && finite(x)
}

func given(v gauge.Value) bool { return v.String() != "" }

func isFunc(v gauge.Value) bool { return strings.HasPrefix(v.String(), "<") }

// authored returns the state in which a template row starts.
func (r *rules) authored(def gauge.Attribute) stored {
	base, ok := r.constant(def.Base)
	if !ok {
		return stored{}
	}
	lo, hasLo := r.constant(def.Min)
	hi, hasHi := r.constant(def.Max)
	b := resolveBounds(gauge.Attribute{}, optional{lo, hasLo}, optional{hi, hasHi})
	return stored{base: b.clampBase(def, base), hasBase: true}
}

// InTemplate reports whether e's template gives it the attribute.
func (w *World) InTemplate(e Entity, name string) bool {
	_, ok := w.templates[w.sheet(e).template].attributes[name]
	return ok
}

// definition returns the live definition of an attribute, or else the template's.
func (w *World) definition(e Entity, name string) gauge.Attribute {
	s := w.sheet(e)
	if def, ok := s.defined[name]; ok {
		return def
	}
	return w.templates[s.template].attributes[name]
}
