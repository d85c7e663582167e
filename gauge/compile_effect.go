package gauge

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// An Effect is a compiled [EffectSpec]. It follows a hot reload.
type Effect struct {
	catalog *catalog
	rule    *effectRule
	retired bool
}

// Name returns the effect's name. It is blank for a nil effect.
func (fx *Effect) Name() string {
	if fx == nil {
		return ""
	}
	return fx.rule.spec.Name
}

// Spec returns what the effect was compiled from, with all that it inherits. The caller must not change it.
func (fx *Effect) Spec() EffectSpec { return fx.rule.spec }

// Extra returns one of the effect's Extras, such as "x-icon", or "".
func (fx *Effect) Extra(key string) string { return fx.rule.spec.Extras[key] }

// DefineEffect compiles an effect and registers it as by [Engine.LoadRules].
func (e *Engine) DefineEffect(spec EffectSpec) (*Effect, error) {
	if err := e.LoadRules(Rules{Effects: []EffectSpec{spec}}); err != nil {
		return nil, err
	}
	return e.rules.effects[strings.TrimSpace(spec.Name)], nil
}

// MustEffect is [Engine.DefineEffect] for set-up code: it panics on an error.
func (e *Engine) MustEffect(spec EffectSpec) *Effect { return must(e.DefineEffect(spec)) }

// Effect returns the effect with the given name.
func (e *Engine) Effect(name string) (*Effect, bool) {
	fx, ok := e.rules.effects[strings.TrimSpace(name)]
	return fx, ok
}

// An effectRule is one version of an effect. It is not changed once it is in use.
type effectRule struct {
	effect *Effect
	// written is the spec as it was given, and spec has what it inherits too.
	written, spec EffectSpec
	*signature
	parameters

	// names are its name and labels.
	names, immune, replaces  []ID
	clock                    ID
	duration, every, rank    amount
	durationRate, periodRate *formula
	per, endsWith            int // roles, or -1
	maxStacks                float64
	clauses                  []clause
	do, onApply              routine
	onEnd, onExpire          routine
	requires                 prerequisites
	until                    *formula
	triggers                 []*trigger
	// whileImmune is made once, since refusals are common.
	whileImmune error
	// alarms lists the alarm nodes that an instance has terms in.
	alarms []kind
	// part and ability are set for the effects that an ability is made of.
	part    abilityPart
	ability *Ability
}

// parameters holds the defaults of an effect or an ability.
type parameters struct {
	// defaults is for $stacks and then the parameters. It has NaN where there is a formula.
	defaults []float64
	// formulas come each after those that it reads.
	formulas []defaultFormula
}

type defaultFormula struct {
	index int
	value *formula
}

// stacksNumber is the position of $stacks among an effect's numbers.
const stacksNumber = 0

func (c *compiler) compileEffect(written, spec EffectSpec, at place) *effectRule {
	r := c.newEffectRule(spec, &signature{closed: true})
	r.written, r.whileImmune = written, &kindError{ErrRefused, spec.Name + ": the entity is immune to it"}
	sig := r.signature
	r.parameters = c.compileParameters(spec.Params, spec.ParamFormulas, sig, at.at("params"))
	r.duration = c.compileTime(spec.Duration, sig, r.clock, at.field("duration"))
	r.every = c.compileTime(spec.Every, sig, r.clock, at.field("every"))
	r.rank = c.compileAmount(spec.Rank, sig, running, at.field("rank"))
	checkEffect(&r.spec, at)
	r.immune, r.replaces = c.compileLabels(spec.Immune, at.field("immune")), c.compileLabels(spec.Replaces, at.field("replaces"))
	r.names = c.compileLabels(append([]string{spec.Name}, spec.Labels...), at.field("labels"))
	if id := c.intern(spec.Per); id != 0 {
		r.per = sig.role(id, asValue)
	}
	if id := c.intern(spec.EndsWith); id != 0 {
		r.endsWith = sig.role(id, asValue)
	}
	// Each list starts with what is inherited, which is blamed on the key as a whole.
	item := func(key string, i, inherited int) place {
		if i < inherited {
			return at.at("extends")
		}
		return at.item(key, i-inherited)
	}
	for i, m := range spec.Modifiers {
		cl, err := c.compileModifier(m, sig)
		item("modifiers", i, len(spec.Modifiers)-len(written.Modifiers)).ok(err)
		r.clauses = append(r.clauses, cl)
	}
	c.compileRoutine(&r.do, spec.Do, sig, true, at.field("do"))
	c.compileRoutine(&r.onApply, spec.OnApply, sig, true, at.field("on_apply"))
	c.compileRoutine(&r.onEnd, spec.OnEnd, sig, true, at.field("on_end"))
	c.compileRoutine(&r.onExpire, spec.OnExpire, sig, true, at.field("on_expire"))
	r.requires = prerequisites{spec.Name, c.compileRequires(spec.Requires, len(spec.Requires)-len(written.Requires), sig, at.field("requires"))}
	var err error
	r.until, err = c.compileOptional(spec.Until, sig, live)
	at.field("until").ok(err)
	r.durationRate = c.compileRate(spec.DurationRate, r, at.field("duration_rate"))
	r.periodRate = c.compileRate(spec.PeriodRate, r, at.field("period_rate"))
	r.triggers = c.compileTriggers(spec.Triggers, r, "", func(i int) place {
		return item("triggers", i, len(spec.Triggers)-len(written.Triggers))
	})
	r.findAlarms()
	return r
}

func (c *compiler) newEffectRule(spec EffectSpec, sig *signature) *effectRule {
	r := &effectRule{spec: spec, signature: sig, clock: c.intern(spec.Clock), per: -1, endsWith: -1, maxStacks: 1}
	if spec.Stacking == StackingStack {
		r.maxStacks = float64(cmp.Or(spec.MaxStacks, math.MaxInt32))
	}
	dice := newStream("effect", spec.Name, "")
	for part, routine := range map[string]*routine{"do": &r.do, "on_apply": &r.onApply, "on_end": &r.onEnd, "on_expire": &r.onExpire} {
		routine.kind, routine.name, routine.part, routine.stream = RunEffect, spec.Name, part, dice
	}
	return r
}

func checkEffect(spec *EffectSpec, at place) {
	at.at("stacking").ok(oneOf("stacking policy", spec.Stacking, StackingIndependent, StackingRefresh, StackingExtend, StackingStack, StackingStrongest, StackingIgnore))
	if spec.MaxStacks < 0 {
		at.field("max_stacks").ok(invalid("it cannot be negative"))
	}
	if len(spec.Do) > 0 && !spec.Every.given() {
		at.item("do", 0).ok(invalid("do runs each period, so it needs every; for a single run use on_apply"))
	}
}

func (r *effectRule) findAlarms() {
	for alarm, has := range [...]bool{r.until != nil, anyRises(r.triggers), r.durationRate != nil || r.periodRate != nil} {
		if has {
			r.alarms = append(r.alarms, untilNode+kind(alarm))
		}
	}
}

// isCalled reports whether a name is the effect's or one of its labels.
func (r *effectRule) isCalled(name ID) bool { return slices.Contains(r.names, name) }

func (r *effectRule) isAmong(names []ID) bool {
	for _, name := range names {
		if r.isCalled(name) {
			return true
		}
	}
	return false
}

func (c *compiler) compileLabels(labels []string, at place) (ids []ID) {
	seen := make(map[ID]bool, len(labels))
	for _, label := range labels {
		if id := c.intern(label); id == 0 {
			at.ok(invalid("a label is blank"))
		} else if !seen[id] {
			seen[id], ids = true, append(ids, id)
		}
	}
	return ids
}

func (c *compiler) compileRate(text string, r *effectRule, at place) *formula {
	f, err := c.compileOptional(text, r.signature, live)
	if at.ok(err) && f != nil && r.clock != 0 {
		at.ok(invalid("a rate does not go with a clock, whose steps are whole"))
	}
	return f
}

// parameterNames returns the names that an effect or ability declares, sorted.
func parameterNames(numbers map[string]float64, formulas map[string]string) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(numbers)), maps.Keys(formulas))
	slices.Sort(names)
	return names
}

func (c *compiler) compileParameters(numbers map[string]float64, formulas map[string]string, sig *signature, at place) (p parameters) {
	p.defaults = append(p.defaults, 1)
	sig.numbers.add(number{name: c.intern("stacks")})
	for _, name := range parameterNames(numbers, formulas) {
		x, isNumber := numbers[name]
		if id := c.intern(name); id == 0 || sig.numbers.find(id) >= 0 {
			at.at(name).named("$" + name).ok(invalid("the name is blank or taken"))
		} else {
			sig.numbers.add(number{name: id})
			if at.at(name).named("$" + name).ok(checkFinite(x)); !isNumber {
				x = none()
			}
			p.defaults = append(p.defaults, x)
		}
	}
	// A default is compiled after those that it reads, and taken in that order.
	const begun, done = 1, 2
	states := map[string]int{}
	var visit func(name string)
	visit = func(name string) {
		at := at.at(name).named("$" + name)
		states[name] = begun
		f, err := c.compile(formulas[name], sig, running)
		for r := range f.references {
			switch {
			case r.kind != literal || r.from != inNumbers:
			case r.index >= len(p.defaults):
				err = invalid("a default is taken at application, so it needs no snapshot()")
			case states[c.name(sig.numbers.all[r.index].name)] == begun:
				err = invalid("its default depends on itself")
			case isNone(p.defaults[r.index]) && states[c.name(sig.numbers.all[r.index].name)] != done:
				visit(c.name(sig.numbers.all[r.index].name))
			}
		}
		if states[name] = done; at.ok(err) {
			p.formulas = append(p.formulas, defaultFormula{sig.numbers.find(c.intern(name)), f})
		}
	}
	for _, name := range sortedKeys(formulas) {
		if states[name] != done {
			visit(name)
		}
	}
	return p
}

// Roles returns the names of the roles that an application can be given, sorted.
func (fx *Effect) Roles() []string { return fx.catalog.sortedNames(fx.rule.roles) }
