package compile

import (
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A Staging is a rule set that is compiled and not yet in use.
type Staging struct {
	*Compiler
	Problems spec.Problems
	Warnings []Warning
	// Replaces is set if live entities may be affected.
	Replaces bool

	rules *spec.Rules
	// lenient is set if the unusable rows of a template are skipped with a warning.
	lenient bool
	// recompiles is set if templates that are loaded may be affected.
	recompiles bool
	// numbersChanged is set if any formula may give something else: a curve, a lookup, a constant or a group changed.
	numbersChanged, patchesChanged bool
	// inOldRule is set while a loaded rule is compiled again.
	inOldRule bool
	// slips is what an earlier pass has found, if anything.
	slips slips
	// widened is how much the widening held before.
	widened int

	// The handles of new rules are made first, since lines name them.
	newInstants  map[string]*Instant
	newEffects   map[string]*Effect
	newAbilities map[string]*Ability
	newCurves    map[string]spec.Curve
	newConstants constantTable
	newPatches   Patches
	newClasses   []*followClass
	effects      []relative[spec.EffectSpec]
	abilities    []relative[spec.AbilitySpec]
	// parameters has the names that the effects and abilities of the rule set declare.
	parameters map[ID][]string
	// These are the names and labels of all effects, and of all abilities, once they have been asked for.
	allEffects, allAbilities *nameSet

	// parsed is nil until curves and constants, which go into programs, are settled.
	parsed map[string]*calc.Formula
	// modifiers is by the first of the list that they were compiled from.
	modifiers map[*spec.Modifier]sharedModifiers
	lines     map[string]*line.Line
	classes   map[classKey]*followClass

	specs        map[string]*stagedSpec
	layers       map[string]*layer
	order        []string // of layers
	instantRules []*InstantRule
	effectRules  []*EffectRule
	abilityRules []*AbilityRule
	survey       *survey
}

// A Warning tells of something in a template that the compiler has adjusted or skipped.
type Warning struct {
	Template, Attribute string
	Err                 error
}

// staging returns the rule set being compiled, or an empty one.
func (c *Compiler) staging() *Staging {
	if c.staged == nil {
		return &Staging{}
	}
	return c.staged
}

// Stage compiles a rule set. If it has Problems nothing has changed, and otherwise it must be installed next.
func (c *Compiler) Stage(rules spec.Rules, lenient bool) *Staging {
	if c.changesEnvironment(&rules) {
		if trial := c.trial(&rules, lenient); trial.Problems != nil {
			return trial
		}
	}
	s := c.compileChecked(&rules, lenient)
	if s.Problems != nil {
		s.abandon()
	}
	return s
}

// Check returns the problems of a rule set, and loads nothing.
func (c *Compiler) Check(rules spec.Rules) spec.Problems { return c.trial(&rules, false).Problems }

// trial compiles a rule set against copies of the tags and the environment, and takes it all back.
func (c *Compiler) trial(rules *spec.Rules, lenient bool) *Staging {
	registry, env, cached := c.Tags, c.Env, c.caches
	c.Tags = registry.Clone()
	c.Env = env.Clone(c.Tags)
	c.DropCaches()
	s := c.compileChecked(rules, lenient)
	s.abandon()
	c.Tags = registry
	c.Env = env
	c.caches = cached
	return s
}

// compileChecked compiles a rule set. Which names it defines is only known at the end, so if it
// reads one that nothing defines it is compiled again, to put an error at each place that does.
func (c *Compiler) compileChecked(rules *spec.Rules, lenient bool) *Staging {
	s := c.compileRules(rules, lenient, slips{})
	if !rules.CheckNames || s.Problems != nil {
		return s
	}
	found, hasSlips := s.findSlips()
	if !hasSlips {
		return s
	}
	s.abandon()
	return c.compileRules(rules, lenient, found)
}

func (c *Compiler) compileRules(rules *spec.Rules, lenient bool, found slips) *Staging {
	s := &Staging{
		Compiler: c, rules: rules, lenient: lenient, widened: c.Widening.Mark(),
		newInstants: map[string]*Instant{}, newEffects: map[string]*Effect{}, newAbilities: map[string]*Ability{},
		newCurves: map[string]spec.Curve{}, parameters: map[ID][]string{}, lines: map[string]*line.Line{},
		specs: map[string]*stagedSpec{}, layers: map[string]*layer{}, classes: map[classKey]*followClass{},
		modifiers: map[*spec.Modifier]sharedModifiers{},
	}
	c.staged = s
	defer func() { c.staged = nil }()
	root := place{problems: &s.Problems}
	s.defineTags(rules.Tags, root)
	s.defineCurves(rules, root)
	s.defineConstants(rules, root)
	s.checkGroups(rules.Groups, root)

	s.slips = found
	s.parsed = map[string]*calc.Formula{}
	instants := s.declareInstants(root)
	s.declareEffects(root)
	s.declareAbilities(root)
	// Whether the patches change decides which templates are compiled, and then those say which names are defined.
	s.patchesChanged = !s.Patches.includes(rules)
	s.compileTemplates(rules.Templates, root)
	s.compileActing(instants, root)
	s.checkPatches(root)
	s.Replaces = s.Replaces || s.recompiles
	if s.Problems == nil {
		s.checkWidening(root)
		s.survey = s.surveyNew()
	}
	return s
}

// rebuildsAll reports whether all entities have to be built anew.
func (s *Staging) rebuildsAll() bool { return s.numbersChanged || s.patchesChanged }

// declareInstants makes the handles of the new instants, and returns all that are to be compiled.
func (s *Staging) declareInstants(root place) (all []relative[spec.InstantSpec]) {
	nameOf := func(i spec.InstantSpec) string { return i.Name }
	eachNamed(s.rules.Instants, "instant", "instants", root, nameOf, func(name string, given spec.InstantSpec, at place) {
		if s.Instants[name] == nil {
			s.newInstants[name] = &Instant{catalog: s.Catalog}
		}
		all = append(all, relative[spec.InstantSpec]{name: name, whole: &given, at: at})
	})
	return all
}

func (s *Staging) declareEffects(root place) {
	s.effects = effectFamily(s.Effects).resolveAll(s.rules.Effects, root)
	for i := range s.effects {
		r := &s.effects[i]
		if s.Effects[r.name] == nil {
			s.newEffects[r.name] = &Effect{catalog: s.Catalog}
		} else {
			s.Replaces = true
		}
		if s.Abilities[r.name] != nil {
			r.at.note(fault.Invalid("an ability has the same name"))
		}
		r.parameters = parameterNames(r.whole.Params, r.whole.ParamFormulas)
		s.parameters[s.Intern(r.name)] = r.parameters
	}
}

func (s *Staging) declareAbilities(root place) {
	s.abilities = abilityFamily(s.Abilities).resolveAll(s.rules.Abilities, root)
	for i := range s.abilities {
		r := &s.abilities[i]
		if s.Abilities[r.name] == nil {
			s.newAbilities[r.name] = &Ability{catalog: s.Catalog}
		} else {
			s.Replaces = true
		}
		if s.Effects[r.name] != nil || s.newEffects[r.name] != nil {
			r.at.note(fault.Invalid("an effect has the same name, and stacks() and remove could not tell the two apart"))
		}
		r.parameters = parameterNames(r.whole.Params, r.whole.ParamFormulas)
		s.parameters[s.Intern(r.name)] = r.parameters
	}
}

// compileActing compiles the instants, effects and abilities, now that all their names are known.
func (s *Staging) compileActing(instants []relative[spec.InstantSpec], root place) {
	for _, r := range instants {
		if !root.full() {
			s.instantRules = append(s.instantRules, s.compileInstant(*r.whole, r.at))
		}
	}
	isParent := map[string]bool{}
	for _, r := range s.effects {
		isParent[r.written.Extends] = true
	}
	for _, r := range s.effects {
		if !root.full() {
			s.inOldRule = r.isOld
			s.effectRules = append(s.effectRules, s.compileEffect(r.written, r.whole, r.parameters, isParent[r.name], r.at))
		}
	}
	for _, r := range s.abilities {
		if !root.full() {
			s.inOldRule = r.isOld
			s.abilityRules = append(s.abilityRules, s.compileAbility(r.written, r.whole, r.parameters, r.at))
		}
	}
	s.inOldRule = false
}

// effectNames returns the names and labels of the effects that are loaded or being loaded.
func (s *Staging) effectNames() nameSet {
	if s.allEffects == nil {
		s.allEffects = &nameSet{}
		for _, fx := range s.Effects {
			s.addNames(s.allEffects, fx.rule.Spec.Name, fx.rule.Spec.Labels)
		}
		for _, r := range s.effects {
			s.addNames(s.allEffects, r.name, r.whole.Labels)
		}
	}
	return *s.allEffects
}

// abilityNames is effectNames for abilities.
func (s *Staging) abilityNames() nameSet {
	if s.allAbilities == nil {
		s.allAbilities = &nameSet{}
		for _, ab := range s.Abilities {
			s.addNames(s.allAbilities, ab.rule.Spec.Name, ab.rule.Spec.Labels)
		}
		for _, r := range s.abilities {
			s.addNames(s.allAbilities, r.name, r.whole.Labels)
		}
	}
	return *s.allAbilities
}

func (s *Staging) addNames(set *nameSet, name string, labels []string) {
	set.add(s.Intern(name))
	for _, label := range labels {
		set.add(s.Intern(label))
	}
}

// Install puts a staging without problems to use.
func (s *Staging) Install() {
	c := s.Catalog
	s.installNumbers()
	c.Patches = s.newPatches
	c.classes = s.newClasses
	maps.Copy(c.Instants, s.newInstants)
	maps.Copy(c.Effects, s.newEffects)
	maps.Copy(c.Abilities, s.newAbilities)
	s.installTemplates()
	for _, l := range s.layers {
		for _, name := range l.immune {
			c.keptOff.add(name)
		}
	}
	for _, rule := range s.instantRules {
		c.Instants[rule.Spec.Name].rule = rule
	}
	for _, rule := range s.effectRules {
		rule.Effect = c.Effects[rule.Spec.Name]
		rule.Effect.rule = rule
		for _, key := range rule.Lists {
			if key.Kind() == ImmuneTo {
				c.keptOff.add(key.Name())
			}
		}
	}
	for _, rule := range s.abilityRules {
		c.Abilities[rule.Spec.Name].install(rule)
	}
	s.nameCasts()
	if c.followRenames() {
		s.Replaces = true
		c.TemplateEdition++
		s.nameCasts() // An effect that had their name may be gone now.
	}
	s.hookUp()
	for name := range s.survey.defined.all {
		c.defined.add(name)
	}
	c.surveyed.Store(nil)
	c.loads++
	if s.Replaces {
		c.Edition++
	}
	s.texts = nil // They point into versions that may have been replaced.
}

// installNumbers installs what formulas read apart from entities.
func (s *Staging) installNumbers() {
	c := s.Catalog
	for _, tag := range s.rules.Tags {
		c.tagSpecs[foldTag(tag.Name)] = spec.Tag{Name: tag.Name, Implies: slices.Clone(tag.Implies)}
	}
	for name, curve := range s.newCurves {
		c.curves[name] = curve
		c.callable[name] = true
	}
	for _, lookup := range s.rules.Lookups {
		lookup.Name = strings.TrimSpace(lookup.Name)
		c.lookups[lookup.Name] = lookup
		c.callable[lookup.Name] = true
	}
	for _, group := range s.rules.Groups {
		weights := slices.Clone(group.Weights)
		c.Groups[s.Intern(group.Name)] = &weights
	}
	c.constants = s.newConstants
}

// abandon takes back what compiling has left in the compiler.
func (s *Staging) abandon() {
	s.Widening.Undo(s.widened)
	s.DropCaches()
}
