package generate

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/formula"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/internal/authoring/standin"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A survey gathers the names of the loaded rules, and what each call takes.
type survey struct {
	engine *gauge.Engine
	rules  gauge.Rules
	reader formula.Reader

	defined   set // the attributes that a template has, or a modifier or a line writes
	read      set // all that a formula or a cost reads, constants too
	parts     set // the short names of the parts of composites
	clocks    set
	parties   set // all that a rule names as a role or an alias
	linked    set // what must be an alias: a script links it, or a template's formula follows it
	given     set // what is given as a role somewhere
	callables []*callable
	offers    map[event]*offer
}

// An event is a run, application or use of the rules of one name or label.
type event struct {
	verb line.Verb
	name string
}

// An offer is what some line gives to an event, or some trigger takes from it.
// The game may give it too, but need not.
type offer struct {
	roles, params set
	// parties are named by a trigger, so each is a role of the event unless it is an alias.
	parties set
}

// A callable is an instant, an effect or an ability, with all that it inherits.
type callable struct {
	event
	extends string
	labels  []string
	params  set // those that an effect or ability declares
	*usage
}

func newSurvey(e *gauge.Engine, commands []document.Text) *survey {
	s := &survey{
		engine: e, rules: e.Rules(), reader: formula.NewReader(e), offers: map[event]*offer{},
		defined: set{}, read: set{}, parts: set{}, clocks: set{}, parties: set{}, linked: set{}, given: set{},
	}
	for _, t := range s.rules.Templates {
		s.template(t)
	}
	for _, instant := range s.rules.Instants {
		if !standin.IsInstant(instant.Name) {
			c := s.addCallable(event{line.Do, instant.Name}, "", nil)
			c.lines(instant.Lines)
			c.text(instant.Text)
		}
	}
	for _, written := range s.rules.Effects {
		effect, _ := e.Effect(written.Name)
		s.effect(effect.Spec(), written.Extends)
	}
	for _, written := range s.rules.Abilities {
		ability, _ := e.Ability(written.Name)
		s.ability(ability.Spec(), written.Extends)
	}
	for _, command := range script.ParseAll(commands) {
		s.command(command)
	}
	return s
}

// attributes returns those that the rules define, and those that they leave to the game to set.
func (s *survey) attributes() set {
	attributes, constants := maps.Clone(s.defined), formula.Constants(s.rules)
	for name := range s.read {
		if !constants[name] && !s.parts[name] {
			attributes.add(name)
		}
	}
	return attributes
}

func (s *survey) addCallable(on event, extends string, labels []string) *callable {
	c := &callable{event: on, extends: extends, labels: labels, params: set{}, usage: s.newUsage()}
	s.callables = append(s.callables, c)
	return c
}

func (s *survey) offerTo(on event) *offer {
	if s.offers[on] == nil {
		s.offers[on] = &offer{roles: set{}, params: set{}, parties: set{}}
	}
	return s.offers[on]
}

func (s *survey) template(t gauge.TemplateSpec) {
	live := s.newUsage()
	for _, a := range t.Attributes {
		s.defined.add(a.Name)
		for _, part := range a.Parts {
			s.defined.add(a.Name + "." + part.Name)
			s.parts.add(part.Name)
		}
		live.formulas(a.Formula, a.Min.String(), a.Max.String())
	}
	for _, d := range t.Defaults {
		s.defined.add(d.Attribute)
		live.formulas(d.Value.String())
	}
	live.modifiers(t.Modifiers)
	maps.Copy(s.linked, live.parties)
	for _, trigger := range t.Triggers {
		s.trigger(trigger, nil)
	}
}

func (s *survey) effect(e gauge.EffectSpec, extends string) {
	c := s.addCallable(event{line.Apply, e.Name}, extends, e.Labels)
	c.declare(e.Params, e.ParamFormulas)
	c.text(e.Text)
	c.role(e.Per)
	c.role(e.EndsWith)
	c.formulas(e.Requires...)
	c.formulas(e.Duration.String(), e.Every.String(), e.Rank.String(), e.First.String(), e.MaxStacksFormula)
	c.formulas(e.Until, e.DurationRate, e.PeriodRate)
	c.modifiers(e.Modifiers)
	c.lines(e.Do, e.OnApply, e.OnEnd, e.OnExpire)
	s.clocks.add(e.Clock)
	for _, trigger := range e.Triggers {
		s.trigger(trigger, c)
	}
}

func (s *survey) ability(a gauge.AbilitySpec, extends string) {
	c := s.addCallable(event{line.Use, a.Name}, extends, a.Labels)
	c.declare(a.Params, a.ParamFormulas)
	c.formulas(a.Requires...)
	c.formulas(a.Cooldown.String(), a.Cast.String(), a.CooldownRate, a.Interrupt, a.ChargesFormula)
	c.role(a.Per)
	c.text(a.Text)
	for attribute, cost := range a.Cost {
		s.read.add(attribute)
		c.formulas(cost.String())
	}
	c.lines(a.OnUse, a.Do)
	s.clocks.add(a.Clock)
}

func (c *callable) declare(numbers map[string]float64, formulas map[string]string) {
	c.params.add(slices.Collect(maps.Keys(numbers))...)
	for name, text := range formulas {
		c.params.add(name)
		c.formulas(text)
	}
}

// text offers the roles and parameters that only the rule's text names, for Describe.
func (c *callable) text(text string) {
	shown := c.survey.offerTo(c.event)
	for _, part := range formula.OfText(text) {
		for ref := range c.survey.reader.Refs(part) {
			shown.parties.add(formula.Parties(ref)...)
			c.survey.parties.add(formula.Parties(ref)...)
			if ref.Kind == expr.Param {
				shown.params.add(ref.Name)
			}
		}
	}
}

// trigger surveys a trigger of an effect or, with nil, of a template.
func (s *survey) trigger(t gauge.Trigger, effect *callable) {
	u := s.newUsage()
	u.formulas(t.Becomes, t.When, t.Cooldown.String(), t.Chance.String(), t.Every.String())
	u.lines(t.Do)
	if t.Becomes != "" {
		if effect == nil {
			maps.Copy(s.linked, u.parties)
		} else {
			maps.Copy(s.offerTo(effect.event).parties, u.parties)
		}
		return
	}
	s.given.add(t.As)
	heard := s.offerTo(s.eventOf(cmp.Or(t.Before, t.After)))
	heard.roles.add(t.As)
	for party := range u.parties {
		if party == "target" || effect != nil && effect.parties[party] {
			continue
		}
		// A trigger looks for a role in its effect and then in the run, so either may give it.
		heard.parties.add(party)
		if effect != nil {
			s.offerTo(effect.event).parties.add(party)
		}
	}
	for variable := range u.needed {
		isOfEffect := effect != nil && (effect.params[variable] || variable == "stacks" || variable == "remaining")
		if !isOfEffect {
			heard.params.add(variable)
		}
	}
}

// eventOf returns the call whose roles and parameters a trigger sees.
func (s *survey) eventOf(text string) event {
	text = strings.TrimSpace(text)
	if _, isInstant := s.engine.Instant(text); isInstant {
		return event{line.Do, text}
	}
	verb, name := line.ParseEvent(text)
	if verb == "use" {
		return event{line.Use, name}
	}
	return event{line.Apply, name} // an ending has the roles of the application
}

// command notes what a script shows of the game's own calls.
func (s *survey) command(c script.Command) {
	if c.MustFail {
		return
	}
	name := notation.Unquote(c.Name.Value)
	if c.Verb.Name == "link" {
		s.linked.add(name)
	}
	verb, isCall := map[string]line.Verb{"do": line.Do, "apply": line.Apply, "use": line.Use}[c.Verb.Name]
	for _, role := range c.Roles {
		s.given.add(notation.Unquote(role.Name.Value))
		if isCall {
			s.offerTo(event{verb, name}).roles.add(notation.Unquote(role.Name.Value))
		}
	}
}

// isAlias tells an alias from a role. Where the files never link the name and never
// give it, it goes by the custom that aliases start with a capital.
func (s *survey) isAlias(name string) bool {
	if s.linked[name] {
		return true
	}
	first, _ := utf8.DecodeRuneInString(name)
	return !s.given[name] && unicode.IsUpper(first)
}

func (s *survey) aliases() set {
	aliases := maps.Clone(s.linked)
	for name := range s.parties {
		if s.isAlias(name) {
			aliases.add(name)
		}
	}
	return aliases
}

// A signature lists the arguments of a call, each list sorted.
type signature struct {
	roles, params                 []string // those that must be given
	optionalRoles, optionalParams []string
}

func (a signature) equal(b signature) bool {
	return slices.Equal(a.roles, b.roles) && slices.Equal(a.params, b.params) &&
		slices.Equal(a.optionalRoles, b.optionalRoles) && slices.Equal(a.optionalParams, b.optionalParams)
}

func (s *survey) signatureOf(c *callable) signature {
	// An alias is an optional role, since a role of its name hides it for one call.
	roles, params := maps.Clone(c.parties), maps.Clone(c.params)
	for _, name := range append([]string{c.name}, c.labels...) {
		offer := s.offerTo(event{c.verb, name})
		maps.Copy(roles, offer.roles)
		for party := range offer.parties {
			if !s.isAlias(party) {
				roles.add(party)
			}
		}
		for param := range offer.params {
			// Effects and abilities take only the parameters that they declare.
			if c.verb == line.Do && !c.own[param] && !c.needed[param] {
				params.add(param)
			}
		}
	}
	sig := signature{optionalParams: params.sorted()}
	if c.verb == line.Do {
		sig.params = c.needed.sorted()
	}
	for _, role := range roles.sorted() {
		if c.parties[role] && c.needsParty(role) && !s.isAlias(role) {
			sig.roles = append(sig.roles, role)
		} else {
			sig.optionalRoles = append(sig.optionalRoles, role)
		}
	}
	return sig
}
