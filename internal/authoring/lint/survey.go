package lint

import (
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/choice"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/formula"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/internal/authoring/standin"
	"github.com/archegauge/arche-gauge/internal/core/line"
	"github.com/archegauge/arche-gauge/tags"
)

// A survey lists what a rule set defines, writes, reads and runs. This file walks
// the rules and the script as they are written; the warnings then come from the lists.
type survey struct {
	set     *rulefile.Set
	engine  *gauge.Engine // it has the rules loaded
	bare    *gauge.Engine // it has only what the game defines in Go
	reader  formula.Reader
	choices *choice.Space

	// origin is where the text that is being surveyed stands.
	origin origin

	// instantLines has the lines of each instant, and touches what is known so far of what they do.
	instantLines map[string][]document.Text
	touches      map[instantAndAttribute]touch

	constants     names
	constantTexts map[string]string // the value of each, but for the members of enums
	declared      names             // by a template or by a base command
	definers      map[string]origin // the first origin in which something defines each attribute
	reads, writes []access
	shown         names     // what the text of some rule reads
	timesLeft     []mention // the names in the rules' remaining()
	usedTags      tags.Mask
	parts         map[string][]string // by composite; see partsOf

	rules    map[string]*rule   // effects and abilities
	bearers  map[string][]*rule // the same, by each of their names and labels
	instants map[string]*scope
	events   map[string]*event
	triggers []*trigger
	calls    map[callee][]call
	plain    scope // of the formulas that take no roles or variables
	aliases  names // all that follows an @, or stands as WHO
	linked   names // by the script
	given    names // as a role
	stacked  names // the effects and labels whose stacks are read or taken

	links, sources, effects, clocks, groups vocabulary // links holds roles too
	sums                                    []sum
	patterns                                patterns

	found       []document.Problem
	comparisons int
}

type names map[string]bool

type mention struct {
	name string
	at   document.Text
}

// An origin is a part of the files. The game's engine sees only the first.
type origin int

const (
	inRules origin = iota
	inStandIn
	inScript
)

// An access is a read or a write of an attribute.
type access struct {
	mention
	origin origin
}

func newSurvey(set *rulefile.Set, loaded, bare *gauge.Engine) *survey {
	s := &survey{
		set: set, engine: loaded, bare: bare, reader: formula.NewReader(loaded), patterns: newPatterns(),
		rules: map[string]*rule{}, bearers: map[string][]*rule{}, instants: map[string]*scope{},
		events: map[string]*event{}, calls: map[callee][]call{}, definers: map[string]origin{},
		constants: formula.Constants(loaded.Rules()), constantTexts: map[string]string{},
		declared: names{}, shown: names{}, aliases: names{}, linked: names{}, given: names{}, stacked: names{},
		instantLines: map[string][]document.Text{}, touches: map[instantAndAttribute]touch{},
	}
	for i, c := range set.Rules.Constants {
		s.constantTexts[c.Name] = c.Value.String()
		s.keys(&s.plain, rulefile.Path("constants").Index(i), "value", c.Value.String())
	}
	for i, t := range set.Rules.Templates {
		s.template(rulefile.Path("templates").Index(i), t)
	}
	for i, instant := range set.Rules.Instants {
		s.instant(rulefile.Path("instants").Index(i), instant)
	}
	for i, effect := range set.Rules.Effects {
		s.effect(rulefile.Path("effects").Index(i), effect)
	}
	for i, ability := range set.Rules.Abilities {
		s.ability(rulefile.Path("abilities").Index(i), ability)
	}
	s.joinFamilies()
	s.origin = inScript
	s.choices, _ = choice.Read(set) // the load has shown that there are no problems
	for _, text := range slices.Concat(set.Script, s.choices.Lines) {
		// A command that must be refused says nothing of the rules, but an expect that must fail still reads.
		if c, err := script.Parse(text); err == nil && (!c.MustFail || c.Verb.Name == "expect") {
			s.command(c)
		}
	}
	return s
}

// warnings returns all that the lists show.
func (s *survey) warnings() []document.Problem {
	s.checkReads()
	s.checkWrites()
	s.checkRuns()
	s.checkVocabularies()
	s.checkKeys()
	s.checkTimesLeft()
	s.checkSums()
	s.checkRenames()
	s.checkChoices()
	return s.found
}

func (s *survey) warn(at document.Text, format string, args ...any) {
	if len(s.found) < document.MaxProblems {
		s.found = append(s.found, at.Problem(fmt.Errorf(format, args...)))
	}
}

// define notes that the text being surveyed brings an attribute about.
func (s *survey) define(attribute string) {
	if first, known := s.definers[attribute]; !known || s.origin < first {
		s.definers[attribute] = s.origin
	}
}

func (s *survey) declare(attribute string) {
	s.declared[attribute] = true
	s.define(attribute)
}

func (s *survey) read(attribute mention) { s.reads = append(s.reads, access{attribute, s.origin}) }

func (s *survey) write(attribute mention) {
	s.writes = append(s.writes, access{attribute, s.origin})
	s.define(attribute.name)
}

func (s *survey) instant(path rulefile.Path, spec gauge.InstantSpec) {
	if standin.IsInstant(spec.Name) {
		s.origin = inStandIn
	}
	in := &scope{instantName: spec.Name}
	s.instants[spec.Name] = in
	s.instantLines[spec.Name] = s.places(path, spec.Lines)
	s.lineList(in, s.instantLines[spec.Name])
	s.text(spec.Text)
	s.origin = inRules
}

func (s *survey) template(path rulefile.Path, t gauge.TemplateSpec) {
	for i, a := range t.Attributes {
		at := path.Key("attributes").Index(i)
		s.declare(a.Name)
		s.crossedBounds(at, a)
		for _, part := range a.Parts {
			s.declare(a.Name + "." + part.Name)
		}
		s.formula(&s.plain, s.set.Place(at.Key("formula")), a.Formula, s.partsOf(a.Name)...)
		s.keys(&s.plain, at, "min", a.Min.String(), "max", a.Max.String())
	}
	for i, d := range t.Defaults {
		s.declare(d.Attribute)
		if !isNumber(d.Value) {
			s.formula(&s.plain, s.set.Place(path.Key("defaults").Index(i)), d.Value.String(), s.partsOf(d.Attribute)...)
		}
	}
	s.modifiers(&s.plain, path, t.Modifiers)
	s.triggerList(t.Name, nil, path, t.Triggers)
	s.effectNames(path.Key("immune"), t.Immune)
	s.text(t.Text)
}

func (s *survey) effect(path rulefile.Path, e gauge.EffectSpec) {
	r := s.newRule(path, e.Name, e.Extends, e.Clock, e.Labels)
	r.effect = &e
	s.additive(r, e.Requires, e.Modifiers)
	s.paramFormulas(r, e.ParamFormulas)
	s.keys(&r.scope, path, "duration", e.Duration.String(), "every", e.Every.String(), "rank", e.Rank.String(),
		"first", e.First.String(), "max_stacks", e.MaxStacksFormula,
		"until", e.Until, "duration_rate", e.DurationRate, "period_rate", e.PeriodRate)
	s.lines(&r.scope, path.Key("do"), e.Do)
	s.lines(&r.scope, path.Key("on_apply"), e.OnApply)
	s.lines(&r.scope, path.Key("on_end"), e.OnEnd)
	s.lines(&r.scope, path.Key("on_expire"), e.OnExpire)
	s.triggerList(e.Name, r, path, e.Triggers)
	s.effectNames(path.Key("immune"), e.Immune)
	s.effectNames(path.Key("replaces"), e.Replaces)
	s.roleKey(r, "per", e.Per)
	s.roleKey(r, "ends_with", e.EndsWith)
	s.text(e.Text)
}

// roleKey surveys a key whose value is the name of a role.
func (s *survey) roleKey(r *rule, key, role string) {
	if role != "" {
		s.role(&r.scope, mention{role, s.set.Place(r.path.Key(key))})
		s.given[role] = true
	}
}

func (s *survey) ability(path rulefile.Path, a gauge.AbilitySpec) {
	r := s.newRule(path, a.Name, a.Extends, a.Clock, a.Labels)
	r.ability = &a
	s.effects.add("casting")
	s.sources.add("casting")
	s.additive(r, a.Requires, nil)
	s.paramFormulas(r, a.ParamFormulas)
	s.keys(&r.scope, path, "cooldown", a.Cooldown.String(), "cast", a.Cast.String(),
		"cooldown_rate", a.CooldownRate, "interrupt", a.Interrupt, "charges", a.ChargesFormula)
	s.roleKey(r, "per", a.Per)
	s.text(a.Text)
	for _, attribute := range sorted(a.Cost) {
		s.read(mention{attribute, s.set.Place(path.Key("cost").Key(attribute))})
		s.keys(&r.scope, path.Key("cost"), attribute, a.Cost[attribute].String())
	}
	s.lines(&r.scope, path.Key("on_use"), a.OnUse)
	s.lines(&r.scope, path.Key("do"), a.Do)
}

// newRule surveys what effects and abilities have in common.
func (s *survey) newRule(path rulefile.Path, name, parent, clock string, labels []string) *rule {
	r := &rule{name: name, path: path, extends: parent}
	s.rules[name] = r
	s.clocks.add(clock)
	for _, name := range append([]string{name}, labels...) {
		s.sources.add(name)
		s.effects.add(name)
	}
	return r
}

// additive surveys the keys that every heir has too. It comes before the others.
func (s *survey) additive(r *rule, requires []string, modifiers []gauge.Modifier) {
	for i, formula := range requires {
		s.formula(&r.scope, s.set.Place(r.path.Key("requires").Index(i)), formula)
	}
	s.modifiers(&r.scope, r.path, modifiers)
	r.passedOn = len(r.roles)
}

func (s *survey) paramFormulas(r *rule, defaults map[string]string) {
	for _, param := range sorted(defaults) {
		s.keys(&r.scope, r.path.Key("params"), param, defaults[param])
	}
}

func (s *survey) effectNames(path rulefile.Path, list []string) {
	for i, name := range list {
		s.effects.use(name, s.set.Place(path.Index(i)))
	}
}

// keys surveys the formulas under a path, given as a key, its formula, the next key and so on.
func (s *survey) keys(in *scope, path rulefile.Path, keysAndFormulas ...string) {
	for pair := range slices.Chunk(keysAndFormulas, 2) {
		if pair[1] != "" {
			s.formula(in, s.set.Place(path.Key(pair[0])), pair[1])
		}
	}
}

func (s *survey) triggerList(holder string, effect *rule, path rulefile.Path, list []gauge.Trigger) {
	for i, spec := range list {
		t := &trigger{Trigger: spec, holder: holder, effect: effect, path: path.Key("triggers").Index(i)}
		s.triggers = append(s.triggers, t)
		s.useTags(spec.Tags)
		s.keys(&t.scope, t.path, "becomes", spec.Becomes, "when", spec.When, "cooldown", spec.Cooldown.String(), "chance", spec.Chance.String(),
			"every", spec.Every.String())
		s.lines(&t.scope, t.path.Key("do"), spec.Do)
		if spec.As != "" {
			s.given[spec.As] = true
		}
		if effect != nil {
			effect.triggers = append(effect.triggers, t)
		}
	}
}

func (s *survey) command(c script.Command) {
	in, name := new(scope), notation.Unquote(c.Name.Value)
	run := call{callee: callee{name: name}, from: in, at: c.Text, query: s.useTags(c.Query.Value), roles: names{}, params: names{}}
	for _, role := range c.Roles {
		run.roles[notation.Unquote(role.Name.Value)] = true
	}
	for _, param := range c.Params {
		run.params[notation.Unquote(param.Name.Value)] = true
	}
	switch c.Verb.Name {
	case "base":
		s.declare(name)
	case "link":
		s.links.add(name)
		s.linked[name] = true
	case "unlink":
		s.links.use(name, c.Name)
	case "remove", "enable", "disable":
		s.sources.use(name, c.Name)
	case "advance":
		s.clocks.use(name, c.Name)
	case "add":
		s.sources.add(name)
		if m, err := gauge.ParseModifier(c.Body.Value); err == nil {
			s.modifier(&s.plain, c.Body, m)
		}
	case "print", "expect", "explain", "tick":
		s.formula(in, c.Body, c.Body.Value)
	case "do", "apply", "use":
		run.verb = map[string]line.Verb{"do": line.Do, "apply": line.Apply, "use": line.Use}[c.Verb.Name]
		s.addCall(run)
	}
	s.lineList(in, c.Writes)
	s.useRoles(in)
}
