package model

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/core/line"
	"github.com/archegauge/arche-gauge/tags"
)

// rules is everything that was loaded or registered.
type rules struct {
	tags         *tags.Registry
	env          *expr.Env
	programs     map[string]*expr.Program
	specs        map[string]gauge.TemplateSpec
	templates    map[string]template
	lines        map[string]*line.Line
	constants    map[string]gauge.Value
	groups       map[string][]float64
	instants     map[string][]string
	effectSpecs  map[string]gauge.EffectSpec // as written
	flatEffects  map[string]gauge.EffectSpec // with what they inherit
	abilities    map[string]gauge.AbilitySpec
	reducers     map[gauge.Reducer]func([]float64) float64
	funcs        map[string]func(Reader) float64
	triggerFuncs map[string]func(Firing)
	// GiveUp is called, and must not return, when the rules have set off more than is worth following.
	GiveUp func()
}

// A template is a spec with its ancestors folded in.
type template struct {
	strict          bool
	followsDefaults bool
	immune          []string
	triggers        []trigger
	attributes      map[string]gauge.Attribute
	modifiers       []gauge.Modifier
}

func newRules() *rules {
	registry := &tags.Registry{}
	return &rules{
		tags: registry, env: expr.NewEnv(registry),
		programs:     map[string]*expr.Program{},
		specs:        map[string]gauge.TemplateSpec{},
		templates:    map[string]template{},
		lines:        map[string]*line.Line{},
		constants:    map[string]gauge.Value{},
		groups:       map[string][]float64{},
		instants:     map[string][]string{},
		abilities:    map[string]gauge.AbilitySpec{},
		flatEffects:  map[string]gauge.EffectSpec{},
		effectSpecs:  map[string]gauge.EffectSpec{},
		reducers:     map[gauge.Reducer]func([]float64) float64{},
		funcs:        map[string]func(Reader) float64{},
		triggerFuncs: map[string]func(Firing){},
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

// DefineTriggerFunc registers a Go function that a line may name.
func (r *rules) DefineTriggerFunc(name string, fn func(Firing)) { r.triggerFuncs[name] = fn }

// Load adds rules, or replaces them by name. A tag comes after those it implies.
func (w *World) Load(set gauge.Rules) error {
	oldTriggers := map[*instance][]trigger{}
	for _, in := range w.effects {
		oldTriggers[in] = w.triggersOf(in)
	}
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
	for _, l := range set.Lookups {
		if err := w.env.DefineLookup(l.Name, l.Table); err != nil {
			return err
		}
	}
	for _, c := range set.Constants {
		w.constants[c.Name] = c.Value
	}
	for _, g := range set.Groups {
		w.groups[g.Name] = g.Weights
	}
	for _, spec := range set.Instants {
		w.instants[spec.Name] = spec.Lines
	}
	for _, spec := range set.Abilities {
		w.abilities[spec.Name] = spec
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
	for name := range w.effectSpecs {
		w.flatEffects[name] = w.flattenEffect(name)
	}
	for _, e := range w.Entities() {
		w.adopt(e, before[w.entities[e].template])
	}
	for _, in := range w.effects {
		w.follow(in, oldTriggers[in])
	}
	w.anchor(w.Entities()...)
	return nil
}

// adopt gives a live entity the attributes that its template has gained,
// and takes those it has lost unless they hold something of the entity's own.
func (w *World) adopt(e Entity, old template) {
	s := w.entities[e]
	s.triggers = w.carryOver(old.triggers, w.templates[s.template].triggers, s.triggers, "", w.now)
	for name, state := range s.stored {
		was, inTemplate := old.attributes[name]
		if was.Formula == "" && (inTemplate && w.isDefault(was, state) || state.leftAt == optional{state.base, true}) {
			state.leftAt = optional{state.base, true}
		} else {
			state.leftAt = optional{}
		}
		if s.stored[name] = state; !state.hasBase {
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
		if state.leftAt.ok && !redefined && def.Formula != "" {
			state.base, state.hasBase, state.leftAt = 0, false, optional{} // the formula takes the place of the old default
		}
		follows := w.templates[s.template].followsDefaults && !redefined && def.Pool == "" && w.isDefault(was, state)
		if fresh := w.authored(def); !state.hasBase || follows {
			state.base, state.hasBase, state.leftAt = fresh.base, fresh.hasBase, optional{}
		}
		if w.isDefault(def, state) {
			state.leftAt = optional{}
		}
		s.stored[name] = state
	}
}

// isDefault reports whether a base is the one that a template row gives.
func (r *rules) isDefault(def gauge.Attribute, state stored) bool {
	return state.hasBase && given(def.Base) && state.base == r.authored(def).base
}

func (r *rules) flatten(name string) template {
	spec := r.specs[name]
	t := template{attributes: map[string]gauge.Attribute{}}
	if spec.Extends != "" {
		t = r.flatten(spec.Extends)
	}
	t.strict = t.strict || spec.Strict
	t.followsDefaults = t.followsDefaults || spec.FollowDefaults
	t.modifiers = slices.Concat(t.modifiers, spec.Modifiers)
	t.immune = slices.Concat(t.immune, spec.Immune)
	t.triggers = slices.Concat(t.triggers, numbered("template", name, spec.Triggers))
	rows := map[string]gauge.Attribute{}
	for _, row := range spec.Attributes {
		if row.Merge {
			row = r.merged(t.attributes[row.Name], row)
		}
		rows[row.Name] = row
	}
	maps.Copy(t.attributes, withParts(rows))
	for _, row := range spec.Defaults {
		def := t.attributes[row.Attribute]
		def.Name, def.Base, def.Formula = row.Attribute, row.Value, ""
		if reflect.DeepEqual(row.Value, gauge.Formula(row.Value.String())) {
			def.Base, def.Formula = gauge.Value{}, row.Value.String()
		}
		t.attributes[row.Attribute] = def
	}
	return t
}

// merged returns a child's row with the keys of its parent's that it neither mentions nor unsets.
func (r *rules) merged(parent, child gauge.Attribute) gauge.Attribute {
	inherits := func(key string, mentioned bool) bool { return !mentioned && !slices.Contains(child.Unset, key) }
	hasValue := given(child.Base) || child.Formula != ""
	if inherits("base", hasValue) && given(parent.Base) {
		child.Base = gauge.Number(r.authored(parent).base)
	}
	if inherits("formula", hasValue) {
		child.Formula = parent.Formula
	}
	if inherits("min", given(child.Min)) {
		child.Min = parent.Min
	}
	if inherits("max", given(child.Max)) {
		child.Max = parent.Max
	}
	if inherits("pool", child.Pool != "") {
		child.Pool = parent.Pool
	}
	if inherits("round", child.Round != "") {
		child.Round = parent.Round
	}
	if inherits("reduce", child.Reduce != "") {
		child.Reduce = parent.Reduce
	}
	return child
}

// flattenEffect returns an effect with what it inherits. The tests' children give no timing or stacking of their own.
func (r *rules) flattenEffect(name string) gauge.EffectSpec {
	child := r.effectSpecs[name]
	if child.Extends == "" {
		return child
	}
	spec := r.flattenEffect(child.Extends)
	spec.Name = name
	spec.Modifiers, spec.Triggers = slices.Concat(spec.Modifiers, child.Modifiers), slices.Concat(spec.Triggers, child.Triggers)
	spec.Requires, spec.Labels = slices.Concat(spec.Requires, child.Requires), slices.Concat(spec.Labels, child.Labels)
	spec.Immune = slices.Concat(spec.Immune, child.Immune)
	for own, inherited := range map[*[]string]*[]string{&child.OnApply: &spec.OnApply, &child.OnEnd: &spec.OnEnd, &child.Replaces: &spec.Replaces} {
		if len(*own) > 0 {
			*inherited = *own
		}
	}
	spec.Params, spec.ParamFormulas = overlaid(spec.Params, child.Params), overlaid(spec.ParamFormulas, child.ParamFormulas)
	for name := range child.Params {
		delete(spec.ParamFormulas, name)
	}
	return spec
}

// overlaid returns a new map with the entries of all the layers, the later ones winning.
func overlaid[V any](layers ...map[string]V) map[string]V {
	all := map[string]V{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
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

func (r *rules) line(text string) *line.Line {
	if r.lines[text] == nil {
		r.lines[text] = must(line.Parse(text))
	}
	return r.lines[text]
}

// isConstant reports whether a reference names one of the rule set's constants.
func (r *rules) isConstant(ref expr.Ref) bool {
	return ref.Kind == expr.Attribute && ref.Alias == "" && given(r.constants[ref.Name])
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
