package gauge

import (
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
)

// A staging is a rule set that is compiled and not yet in use.
type staging struct {
	*compiler
	lenient  bool
	problems Problems
	warnings []Report
	// replaces is set if live entities may be affected.
	replaces bool
	// recompiles is set if templates that are loaded may be.
	recompiles bool
	// widened is how much had been noted of queries before.
	widened int
	// numbersChanged is set if any formula may give something else: a curve, a constant or a group changed.
	numbersChanged, curvesChanged bool
	patchesChanged                bool

	// The handles of new rules are made first, since lines name them.
	newInstants      map[string]*Instant
	newEffects       map[string]*Effect
	newAbilities     map[string]*Ability
	parameters       map[ID][]string // of the effects and abilities that are compiled
	loadedParameters map[ID][]string // of the others that lines have named
	newConstants     constantTable
	newPatches       patches

	// programs is nil until curves and constants, which go into them, are settled.
	programs map[string]*expr.Program

	specs        map[string]stagedSpec
	blueprints   map[string]*blueprint
	order        []string // of blueprints
	instantRules []*instantRule
	effectRules  []*effectRule
	abilityRules []*abilityRule
}

type stagedSpec struct {
	TemplateSpec
	at place
}

// staging returns the rule set being compiled, or an empty one.
func (c *compiler) staging() *staging {
	if c.staged == nil {
		return &staging{}
	}
	return c.staged
}

func (c *compiler) compileRules(rules Rules, lenient bool) *staging {
	s := &staging{
		compiler: c, lenient: lenient, specs: map[string]stagedSpec{}, blueprints: map[string]*blueprint{},
		parameters: map[ID][]string{}, loadedParameters: map[ID][]string{},
		newInstants: map[string]*Instant{}, newEffects: map[string]*Effect{}, newAbilities: map[string]*Ability{},
	}
	c.staged, s.widened = s, len(c.widening.added)
	defer func() { c.staged = nil }()
	root := place{problems: &s.problems}
	s.defineTags(rules.Tags, root)
	eachNamed(rules.Curves, "curve", "curves", root, func(c Curve) string { return c.Name }, func(name string, curve Curve, at place) {
		old, known := c.curves[name]
		s.curvesChanged = s.curvesChanged || known && (old.Kind != curve.Kind || !slices.Equal(old.Points, curve.Points))
		at.ok(c.env.DefineCurve(name, expr.Curve{Kind: curve.Kind, Points: curve.Points}))
	})
	s.numbersChanged = s.curvesChanged
	s.defineConstants(rules.Constants, root)
	s.checkGroups(rules.Groups, root)
	if s.numbersChanged {
		c.schemas = nil // their kernels have the old numbers in them
	}

	s.programs = map[string]*expr.Program{}
	later := slices.Concat(s.declareInstants(rules.Instants, root), s.declareEffects(rules.Effects, root), s.declareAbilities(rules.Abilities, root))
	// Whether the patches change decides which templates are compiled, and then those say which names are defined.
	s.patchesChanged = !s.patches.includes(&rules)
	s.compileTemplates(rules.Templates, root)
	for _, compile := range later {
		if !root.full() {
			compile()
		}
	}
	s.checkPatches(&rules, root)
	s.replaces = s.replaces || s.recompiles
	return s
}

// eachNamed visits the items that have a name of their own, and notes the others as problems.
func eachNamed[T any](items []T, what, key string, root place, nameOf func(T) string, visit func(string, T, place)) {
	seen := make(map[string]bool, len(items))
	for i, item := range items {
		name := strings.TrimSpace(nameOf(item))
		switch at := root.item(key, i).named(name); {
		case at.full():
			return
		case name == "":
			at.ok(invalid("the " + what + " has no name"))
		case seen[name]:
			at.ok(invalid("the " + what + " is defined twice"))
		default:
			seen[name] = true
			visit(name, item, at)
		}
	}
}

func (s *staging) compileTemplates(specs []TemplateSpec, root place) {
	var names []string
	eachNamed(specs, "template", "templates", root, func(t TemplateSpec) string { return t.Name }, func(name string, spec TemplateSpec, at place) {
		s.specs[name], names = stagedSpec{spec.own(), at}, append(names, name)
		s.recompiles = s.recompiles || s.templates[name] != nil
	})
	if s.recompiles = s.recompiles || s.everything(); s.recompiles {
		names = append(names, sortedKeys(s.templates)...) // any of them may extend or read what changed
	}
	for _, name := range names {
		if !root.full() {
			s.compileFamily(name)
		}
	}
}

// declareInstants makes the handles of some instants, and returns what will compile them.
func (s *staging) declareInstants(specs []InstantSpec, root place) (later []func()) {
	eachNamed(specs, "instant", "instants", root, func(i InstantSpec) string { return i.Name }, func(name string, spec InstantSpec, at place) {
		if s.instants[name] == nil {
			s.newInstants[name] = &Instant{catalog: s.catalog, name: name}
		}
		later = append(later, func() { s.instantRules = append(s.instantRules, s.compileInstant(spec, at)) })
	})
	return later
}

// declareEffects is declareInstants for effects.
func (s *staging) declareEffects(specs []EffectSpec, root place) (later []func()) {
	f := &family[EffectSpec, *Effect]{
		what: "effect", plural: "effects", loaded: s.effects, inherit: inheritEffect,
		writtenOf: func(fx *Effect) *EffectSpec { return &fx.rule.written },
	}
	all := f.resolveAll(specs, root)
	for i := range all {
		spec := &all[i]
		name := spec.written.Name
		if s.effects[name] == nil {
			s.newEffects[name] = &Effect{catalog: s.catalog}
		}
		if s.abilities[name] != nil {
			spec.at.ok(invalid("an ability has the same name"))
		}
		s.parameters[s.intern(name)] = parameterNames(spec.whole.Params, spec.whole.ParamFormulas)
		s.replaces = s.replaces || s.effects[name] != nil
		later = append(later, func() { s.effectRules = append(s.effectRules, s.compileEffect(spec.written, spec.whole, spec.at)) })
	}
	return later
}

// declareAbilities is declareInstants for abilities.
func (s *staging) declareAbilities(specs []AbilitySpec, root place) (later []func()) {
	f := &family[AbilitySpec, *Ability]{
		what: "ability", plural: "abilities", loaded: s.abilities, inherit: inheritAbility,
		writtenOf: func(ab *Ability) *AbilitySpec { return &ab.rule.written },
	}
	all := f.resolveAll(specs, root)
	for i := range all {
		spec := &all[i]
		name := spec.written.Name
		if s.abilities[name] == nil {
			s.newAbilities[name] = &Ability{catalog: s.catalog}
		}
		if s.effects[name] != nil || s.newEffects[name] != nil {
			spec.at.ok(invalid("an effect has the same name, and stacks() and remove could not tell the two apart"))
		}
		s.parameters[s.intern(name)] = parameterNames(spec.whole.Params, spec.whole.ParamFormulas)
		s.replaces = s.replaces || s.abilities[name] != nil
		later = append(later, func() { s.abilityRules = append(s.abilityRules, s.compileAbility(spec.written, spec.whole, spec.at)) })
	}
	return later
}

// install puts a staging without problems to use.
func (s *staging) install(rules Rules) {
	c := s.catalog
	for _, tag := range rules.Tags {
		c.tagSpecs[foldTag(tag.Name)] = Tag{tag.Name, slices.Clone(tag.Implies)}
	}
	for _, curve := range rules.Curves {
		curve.Name, curve.Points = strings.TrimSpace(curve.Name), slices.Clone(curve.Points)
		c.curves[curve.Name], c.callable[curve.Name] = curve, true
	}
	for _, group := range rules.Groups {
		weights := slices.Clone(group.Weights)
		c.groups[s.intern(group.Name)] = &weights
	}
	c.constants, c.patches = s.newConstants, s.newPatches
	maps.Copy(c.instants, s.newInstants)
	maps.Copy(c.effects, s.newEffects)
	maps.Copy(c.abilities, s.newAbilities)
	s.installTemplates()
	for _, rule := range s.instantRules {
		c.instants[rule.spec.Name].rule = rule
	}
	for _, rule := range s.effectRules {
		rule.effect = c.effects[rule.spec.Name]
		rule.effect.rule = rule
		c.hookUp(rule.triggers)
		c.immunities = c.immunities || len(rule.immune) > 0
	}
	for _, rule := range s.abilityRules {
		c.abilities[rule.spec.Name].install(rule)
	}
	if s.followRenames() {
		s.replaces = true
		s.templateEdition++
	}
	s.nameCasts()
	c.surveyed.Store(nil)
}

func (s *staging) installTemplates() {
	for _, name := range s.order {
		t := s.templates[name]
		if t == nil {
			t = &Template{catalog: s.catalog}
			s.templates[name] = t
		}
		if spec, staged := s.specs[name]; staged {
			t.spec, t.lenient, t.retiredParent = spec.TemplateSpec, s.lenient, nil
		}
		t.blueprint = s.blueprints[name]
		t.blueprint.template = t
		s.hookUp(t.blueprint.triggers)
	}
	if s.recompiles {
		s.templateEdition++
	}
	if s.everything() {
		s.bare.blueprint = &blueprint{template: s.bare, schema: &schema{}}
	}
}

// abandon takes back what compiling has left in the compiler.
func (s *staging) abandon() {
	s.widening.undo(s.widened)
	s.compiled = compiled{}
}
