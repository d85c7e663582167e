package gauge

import (
	"slices"
	"strings"
)

// An Ability is a compiled [AbilitySpec]. It follows a hot reload.
type Ability struct {
	catalog *catalog
	rule    *abilityRule
	// wait and cast are the effects that its cooldown and its cast run as.
	wait, cast Effect
	retired    bool
}

// Name returns the ability's name. It is blank for a nil ability.
func (ab *Ability) Name() string {
	if ab == nil {
		return ""
	}
	return ab.rule.spec.Name
}

// Spec returns what the ability was compiled from, with all that it inherits. The caller must not change it.
func (ab *Ability) Spec() AbilitySpec { return ab.rule.spec }

// Extra returns one of the ability's Extras, such as "x-icon", or "".
func (ab *Ability) Extra(key string) string { return ab.rule.spec.Extras[key] }

// DefineAbility compiles an ability and registers it as by [Engine.LoadRules].
func (e *Engine) DefineAbility(spec AbilitySpec) (*Ability, error) {
	if err := e.LoadRules(Rules{Abilities: []AbilitySpec{spec}}); err != nil {
		return nil, err
	}
	return e.rules.abilities[strings.TrimSpace(spec.Name)], nil
}

// MustAbility is [Engine.DefineAbility] for set-up code: it panics on an error.
func (e *Engine) MustAbility(spec AbilitySpec) *Ability { return must(e.DefineAbility(spec)) }

// Ability returns the ability with the given name.
func (e *Engine) Ability(name string) (*Ability, bool) {
	ab, ok := e.rules.abilities[strings.TrimSpace(name)]
	return ab, ok
}

// An abilityRule is one version of an ability. Its two effects share its signature.
type abilityRule struct {
	written, spec AbilitySpec
	*signature
	parameters
	requires prerequisites
	costs    []cost // by name
	onUse    routine
	// The cooldown is the duration of wait, whose stacks are the charges spent.
	// The ability's do is the on_expire of cast.
	wait, cast *effectRule
	// The refusals that have no values to tell are made once.
	whileCasting, withoutCharge error
}

type cost struct {
	attr    ID
	amount  amount
	refusal error
}

// An abilityPart says which of an ability's effects a rule is.
type abilityPart uint8

const (
	noPart abilityPart = iota
	waitPart
	castPart
)

// castName is what a cast is called among the running effects.
const castName = "casting"

func (c *compiler) compileAbility(written, spec AbilitySpec, at place) *abilityRule {
	sig := &signature{closed: true}
	r := &abilityRule{written: written, spec: spec, signature: sig}
	r.parameters = c.compileParameters(spec.Params, spec.ParamFormulas, sig, at.at("params"))
	r.requires = prerequisites{spec.Name, c.compileRequires(spec.Requires, len(spec.Requires)-len(written.Requires), sig, at.field("requires"))}
	refusal := func(why Refusal, detail string) error {
		return &kindError{ErrRefused, spec.Name + ": " + string(why) + detail}
	}
	r.whileCasting, r.withoutCharge = refusal(RefusalCasting, ""), refusal(RefusalCooldown, "")
	for _, name := range sortedKeys(spec.Cost) {
		at, attr := at.field("cost").field(name), c.intern(name)
		if at.ok(c.checkID(attr)); c.isConstant(attr) {
			at.ok(invalid("it is a constant, so nothing can be taken from it"))
		}
		r.costs = append(r.costs, cost{attr, c.compileAmount(spec.Cost[name], sig, asked, at), refusal(RefusalCost, ": "+c.name(attr))})
	}
	if spec.Charges < 0 {
		at.field("charges").ok(invalid("it cannot be negative"))
	}

	r.wait = c.newEffectRule(EffectSpec{Name: spec.Name, Clock: spec.Clock, Labels: spec.Labels, Stacking: StackingStack, MaxStacks: max(spec.Charges, 1)}, sig)
	r.wait.names = c.compileLabels(append([]string{spec.Name}, spec.Labels...), at.field("labels"))
	r.wait.duration = c.compileWait(spec.Cooldown, sig, r.wait.clock, at.field("cooldown"))
	r.wait.durationRate = c.compileRate(spec.CooldownRate, r.wait, at.field("cooldown_rate"))

	r.cast = c.newEffectRule(EffectSpec{Name: castName, Clock: spec.Clock}, sig)
	r.cast.duration = c.compileWait(spec.Cast, sig, r.cast.clock, at.field("cast"))
	r.onUse = routine{kind: RunAbility, name: spec.Name, part: "on_use", stream: newStream("ability", spec.Name, "")}
	r.cast.onExpire = routine{kind: RunAbility, name: spec.Name, part: "do", stream: r.onUse.stream}
	c.compileRoutine(&r.onUse, spec.OnUse, sig, false, at.field("on_use"))
	c.compileRoutine(&r.cast.onExpire, spec.Do, sig, false, at.field("do"))

	interrupt, err := c.compileOptional(spec.Interrupt, sig, live)
	if at.field("interrupt").ok(err) && interrupt != nil {
		r.cast.triggers = c.compileTriggers([]Trigger{{Becomes: spec.Interrupt, Do: []string{"end"}}}, r.cast, "", func(int) place { return at })
	}
	for part, rule := range map[abilityPart]*effectRule{waitPart: r.wait, castPart: r.cast} {
		rule.part, rule.parameters = part, r.parameters
		rule.findAlarms()
	}
	return r
}

// install makes r the version in use.
func (ab *Ability) install(r *abilityRule) {
	ab.rule, ab.wait, ab.cast = r, Effect{catalog: ab.catalog, rule: r.wait}, Effect{catalog: ab.catalog, rule: r.cast}
	r.wait.ability, r.wait.effect = ab, &ab.wait
	r.cast.ability, r.cast.effect = ab, &ab.cast
}

// nameCasts has casts answer to their name, unless the game uses that for effects of its own.
func (s *staging) nameCasts() {
	cast, _ := s.names.find(castName)
	taken := func(r *effectRule) bool { return r.isCalled(cast) }
	if len(s.abilities) == 0 || !s.replaces && len(s.abilityRules) == 0 && !slices.ContainsFunc(s.effectRules, taken) {
		return
	}
	cast = s.intern(castName)
	s.replaces = s.replaces || slices.ContainsFunc(s.effectRules, taken) // casts that are under way lose the name
	names := []ID{cast}
	for _, fx := range s.effects {
		if taken(fx.rule) {
			names = nil
			break
		}
	}
	for _, ab := range s.abilities {
		ab.rule.cast.names = names
	}
}

// Roles returns the names of the roles that a use can be given, sorted.
func (ab *Ability) Roles() []string { return ab.catalog.sortedNames(ab.rule.roles) }
