package compile

import (
	"slices"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// An Effect is the handle of an effect. It follows a hot reload.
type Effect struct {
	catalog *Catalog
	rule    *EffectRule
	retired bool
}

// Catalog returns the catalog that the effect belongs to.
func (fx *Effect) Catalog() *Catalog { return fx.catalog }

// Rule returns the version that is in use.
func (fx *Effect) Rule() *EffectRule { return fx.rule }

// Retired reports whether a patch has taken the effect out of use.
func (fx *Effect) Retired() bool { return fx.retired }

// An EffectRule is one version of an effect.
type EffectRule struct {
	Effect *Effect
	*Signature
	Parameters

	// Names are its name and its labels.
	Names []ID
	// Lists has, in rising order, the keys of the lists that an instance is in.
	Lists    []ListKey
	Stacking Stacking
	// Part and Ability are set for the effects that an ability is made of.
	Part AbilityPart
	// IsInert is set if it has no lines and no triggers.
	IsInert bool
	// RetakesEvery is set if the time between periods is taken afresh for each.
	RetakesEvery bool
	// Conditions says which kinds of live condition it has, and Watches what they read.
	Conditions Conditions
	// Alarmed has those kinds that read anything but the stacks of the entity itself.
	Alarmed Conditions
	// Guardable has those of them, but for rates, that read nothing but values of the entity itself.
	Guardable Conditions
	Clock     ID
	// Per and EndsWith are roles, or -1.
	Per, EndsWith int
	Ability       *Ability
	// Hooks is nil if no trigger listens to the effect.
	Hooks *EffectHooks

	Clauses  []Clause
	Triggers []*Trigger
	Requires Requires
	Replaces []ID
	Watches  []Watch

	Duration, Every, First, Rank, MaxStacks Amount
	Until, DurationRate, PeriodRate         *Formula
	Do, OnApply, OnEnd, OnExpire            Routine
	Text                                    *Text

	// Spec has all that it inherits, and written is the spec as it was given.
	Spec, written *spec.EffectSpec
	// Unusable is the error for applying a parent that leaves its every to its heirs.
	Unusable error
	// WhileImmune is made once, since refusals are common.
	WhileImmune *Refusal
}

// Stacking is a [spec.Stacking] that is quick to compare.
type Stacking uint8

// The policies.
const (
	Independent Stacking = iota
	Strongest
	Refresh
	Extend
	Stack
	Ignore
)

// KeepsOneInstance reports whether an application goes to the instance that is already there.
func (s Stacking) KeepsOneInstance() bool { return s >= Refresh }

// Conditions is a set of kinds of live condition.
type Conditions uint8

// The kinds of condition.
const (
	UntilCondition Conditions = 1 << iota
	BecomesCondition
	RateCondition
)

// A Refusal is an error for an application or a use that the rules turn down.
type Refusal struct {
	Rule, Reason string
	// Detail is the formula that is false, the attribute that is short or the role that is dead.
	Detail string
	// Why is the reason with its detail, as the log has it.
	Why string
	// IsRequirement is set if Reason is [ReasonRequirement].
	IsRequirement bool
}

// NewRefusal returns the refusal of a rule for a reason. detail may be blank.
func NewRefusal(rule, reason, detail string) *Refusal {
	r := &Refusal{Rule: rule, Reason: reason, Detail: detail, Why: reason, IsRequirement: reason == ReasonRequirement}
	if detail != "" {
		r.Why += ": " + detail
	}
	return r
}

func (r *Refusal) Error() string { return r.Rule + ": " + r.Why }

func (r *Refusal) Unwrap() error { return fault.ErrRefused }

// The reasons for a refusal.
const (
	ReasonCasting     = "it is casting"
	ReasonRequirement = "requirement not met"
	ReasonCooldown    = "no charge is left"
	ReasonDeadRole    = "a role is dead"
	ReasonCost        = "the cost cannot be paid"
	ReasonImmune      = "the entity is immune to it"
	ReasonMakingRoom  = "room is being made for it"
	ReasonNoDuration  = "its duration is not positive"
)

// Outdated reports whether a reload has replaced or retired this version.
func (r *EffectRule) Outdated() bool { return r != r.Effect.rule || r.Retired() }

// Retired reports whether a patch has taken the effect, or its ability, out of use.
func (r *EffectRule) Retired() bool { return r.Effect.retired || r.Ability != nil && r.Ability.retired }

// compileEffect compiles an effect. isParent is set if some other extends it.
func (c *Compiler) compileEffect(written, whole *spec.EffectSpec, parameters []string, isParent bool, at place) *EffectRule {
	r := c.newEffectRule(whole, &Signature{Closed: true}, c.Stream("effect", whole.Name, ""))
	r.written = written
	r.WhileImmune = NewRefusal(whole.Name, ReasonImmune, "")
	sig := r.Signature
	sig.ruleSite = &r.OnApply.Site
	sig.site = sig.ruleSite

	r.Parameters = c.compileParameters(parameters, whole.Params, whole.ParamFormulas, sig, at)
	r.Duration = c.compileTime(whole.Duration, sig, r.Clock, ToTicks, at, "duration")
	r.Every = c.compileTime(whole.Every, sig, r.Clock, ToTicks, at, "every")
	r.First = c.compileTime(whole.First, sig, r.Clock, ToWait, at, "first")
	r.Rank = c.compileAmount(whole.Rank, sig, running, at, "rank")
	r.MaxStacks = c.compileCount(whole.MaxStacks, whole.MaxStacksFormula, sig, at, "max_stacks")
	r.RetakesEvery = !r.Duration.Given && r.Every.Formula != nil
	r.setStacking(at)
	r.checkPeriods(isParent, at)

	r.Names = c.compileLabels(append([]string{whole.Name}, whole.Labels...), at, "labels")
	r.Replaces = c.compileLabels(whole.Replaces, at, "replaces")
	r.Per = c.compileRole(whole.Per, sig)
	r.EndsWith = c.compileRole(whole.EndsWith, sig)
	r.Clauses = c.compileEffectModifiers(r, at)

	own := context{mayEnd: true}
	c.compileRoutine(&r.Do, whole.Do, sig, own, at, "do")
	c.compileRoutine(&r.OnApply, whole.OnApply, sig, own, at, "on_apply")
	c.compileRoutine(&r.OnEnd, whole.OnEnd, sig, own, at, "on_end")
	c.compileRoutine(&r.OnExpire, whole.OnExpire, sig, own, at, "on_expire")
	r.Requires = c.compileRequires(whole.Name, whole.Requires, len(whole.Requires)-len(written.Requires), sig, at)

	var err error
	r.Until, err = c.compileOptional(whole.Until, sig, watched)
	at.noteIn("until", err)
	r.DurationRate = c.compileRate(whole.DurationRate, r, at, "duration_rate")
	r.PeriodRate = c.compileRate(whole.PeriodRate, r, at, "period_rate")
	r.Triggers = c.compileTriggers(whole.Triggers, r, "", func(i int) place {
		return inheritedItem(at, "triggers", i, len(whole.Triggers)-len(written.Triggers))
	})
	r.findLists(c.compileLabels(whole.Immune, at, "immune"))
	r.findWatches()
	r.IsInert = len(r.Triggers)+len(r.Do.Parts)+len(r.OnApply.Parts)+len(r.OnEnd.Parts)+len(r.OnExpire.Parts) == 0
	r.Text = c.compileOwnText(whole.Text, r.Describable(), at)
	return r
}

// sharedModifiers are compiled modifiers that read no role and no snapshot. They suit any effect with the same parameters.
type sharedModifiers struct {
	numbers []Number
	clauses []Clause
}

// compileEffectModifiers compiles the modifiers of an effect. The rows of a table mostly
// inherit theirs and differ only in numbers, so they share one compiled list.
func (c *Compiler) compileEffectModifiers(r *EffectRule, at place) []Clause {
	modifiers, numbers := r.Spec.Modifiers, r.Numbers.All
	if len(modifiers) == 0 {
		return nil
	}
	if shared := c.staged.modifiers[&modifiers[0]]; shared.clauses != nil && slices.Equal(shared.numbers, numbers) {
		return shared.clauses
	}
	clauses := make([]Clause, len(modifiers))
	isShareable := len(r.written.Modifiers) == 0
	for i, m := range modifiers {
		var err error
		clauses[i], err = c.compileModifier(m, r.Signature)
		if err != nil {
			inheritedItem(at, "modifiers", i, len(modifiers)-len(r.written.Modifiers)).note(err)
			isShareable = false
		}
	}
	if isShareable && len(r.Roles) == 0 && len(r.Numbers.All) == len(r.Defaults) {
		c.staged.modifiers[&modifiers[0]] = sharedModifiers{numbers, clauses}
	}
	return clauses
}

// inheritedItem returns the place of an item in a list that starts with what is inherited. That is blamed on extends.
func inheritedItem(rule place, key string, i, inherited int) place {
	if i < inherited {
		return rule.at("extends")
	}
	return rule.item(key, i-inherited)
}

func (c *Compiler) newEffectRule(given *spec.EffectSpec, sig *Signature, stream *Stream) *EffectRule {
	return &EffectRule{
		Spec: given, Signature: sig, Clock: c.Intern(given.Clock), Per: -1, EndsWith: -1,
		Do:       c.newRoutine(spec.RunEffect, given.Name, "do", stream),
		OnApply:  c.newRoutine(spec.RunEffect, given.Name, "on_apply", stream),
		OnEnd:    c.newRoutine(spec.RunEffect, given.Name, "on_end", stream),
		OnExpire: c.newRoutine(spec.RunEffect, given.Name, "on_expire", stream),
	}
}

func (r *EffectRule) setStacking(at place) {
	switch r.Spec.Stacking {
	case spec.StackingStrongest:
		r.Stacking = Strongest
	case spec.StackingRefresh:
		r.Stacking = Refresh
	case spec.StackingExtend:
		r.Stacking = Extend
	case spec.StackingStack:
		r.Stacking = Stack
	case spec.StackingIgnore:
		r.Stacking = Ignore
	}
	err := oneOf("stacking policy", r.Spec.Stacking,
		spec.StackingIndependent, spec.StackingRefresh, spec.StackingExtend, spec.StackingStack, spec.StackingStrongest, spec.StackingIgnore)
	if err != nil {
		at.at("stacking").note(err)
	}
}

// checkPeriods refuses keys that are about periods in an effect that has none. A parent may leave every to its heirs.
func (r *EffectRule) checkPeriods(isParent bool, at place) {
	switch {
	case r.Spec.Every.Given():
		return
	case len(r.Spec.Do) > 0:
		r.Unusable = fault.Invalid("do runs each period, so it needs every; for a single run use on_apply")
		at = at.item("do", 0)
	case r.Spec.First.Given():
		r.Unusable = fault.Invalid("first is the time to the first period, so it needs every")
		at = at.at("first")
	}
	if !isParent {
		at.note(r.Unusable)
	}
}

// compileRole returns the position of a role that must be one entity, or -1 if the name is blank.
func (c *Compiler) compileRole(name string, sig *Signature) int {
	id := c.Intern(name)
	if id == 0 {
		return -1
	}
	return sig.role(id, asValue)
}

func (c *Compiler) compileLabels(labels []string, rule place, key string) (ids []ID) {
	seen := map[ID]bool{}
	for _, label := range labels {
		id := c.Intern(label)
		if id == 0 {
			rule.noteIn(key, fault.Invalid("a label is blank"))
		} else if !seen[id] {
			seen[id] = true
			ids = append(ids, id)
		}
	}
	return ids
}

func (c *Compiler) compileRate(text string, r *EffectRule, rule place, key string) *Formula {
	f, err := c.compileOptional(text, r.Signature, watched)
	if f != nil && r.Clock != 0 {
		err = fault.Invalid("a rate does not go with a clock, whose steps are whole")
	}
	rule.noteIn(key, err)
	return f
}

// findLists works out by what an instance can be found.
func (r *EffectRule) findLists(immune []ID) {
	r.Lists = nil
	for _, name := range r.Names {
		r.Lists = append(r.Lists, Called.Of(name))
	}
	for _, name := range immune {
		r.Lists = append(r.Lists, ImmuneTo.Of(name))
	}
	if r.Per >= 0 {
		r.Lists = append(r.Lists, Peers.Of(0))
	}
	if r.Clock != 0 {
		r.Lists = append(r.Lists, OnClock.Of(r.Clock))
	}
	for _, t := range r.Triggers {
		if t.Moment != OnRise {
			r.Lists = append(r.Lists, t.Event)
		}
	}
	slices.Sort(r.Lists)
	r.Lists = slices.Compact(r.Lists)
}
