package model

import (
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// asEffect returns an effect that takes the same roles and parameters as an ability.
func asEffect(spec gauge.AbilitySpec) gauge.EffectSpec {
	formulas := slices.Clone(spec.Requires)
	for _, cost := range spec.Cost {
		formulas = append(formulas, cost.String())
	}
	return gauge.EffectSpec{
		Name: spec.Name, Params: spec.Params, ParamFormulas: spec.ParamFormulas, Requires: formulas,
		Duration: spec.Cooldown, Every: spec.Cast, DurationRate: spec.CooldownRate, Until: spec.Interrupt, OnApply: spec.OnUse, Do: spec.Do,
	}
}

// A use of an ability that has been weighed and not yet made.
type attempt struct {
	*run
	in      *instance // what its wait and its cast are made from
	refusal gauge.Refusal
}

func (w *World) attempt(e Entity, spec gauge.AbilitySpec, args Args) (a attempt, err error) {
	in, ok := w.bind(e, asEffect(spec), args)
	if !ok {
		return a, ErrRefused
	}
	in.life, in.period = ofWait, never
	a = attempt{run: w.newRun(in.origin(), w.scopeOf(in)), in: in}
	if !w.takeDefaults(in, a.scope, spec.ParamFormulas, args) {
		return a, ErrRefused
	}
	switch waits := w.rivals(in); {
	case len(w.where(func(o *instance) bool { return o.target == e && o.life == ofCast })) > 0:
		a.refusal = gauge.RefusalCasting
	case len(w.unmet(spec.Requires, a.scope)) > 0:
		a.refusal = gauge.RefusalRequirement
	case len(waits) > 0 && waits[0].stacks >= max(1, spec.Charges):
		a.refusal = gauge.RefusalCooldown
	default:
		err = w.price(&a, spec)
	}
	return a, err
}

// price turns an ability's costs into writes, unless one is more than the entity has.
func (w *World) price(a *attempt, spec gauge.AbilitySpec) error {
	r := w.Read()
	for _, name := range slices.Sorted(maps.Keys(spec.Cost)) {
		cost := r.formula(spec.Cost[name].String(), a.scope)
		if !finite(cost) {
			return ErrRefused
		}
		if num.Greater(cost, r.clampedBase(a.self, name)-r.bounds(a.self, name).lo.x) {
			a.refusal = gauge.RefusalCost
			return nil
		}
		a.writes = append(a.writes, Write{a.self, name, gauge.Subtract, cost})
	}
	return nil
}

// Refusal says why an ability cannot be used now, if it cannot.
func (w *World) Refusal(e Entity, name string, args Args) (gauge.Refusal, error) {
	a, err := w.attempt(e, w.abilities[name], args)
	return a.refusal, err
}

// Use uses the named ability.
func (w *World) Use(e Entity, name string, args Args) error {
	return w.call(func() error { return w.use(e, name, args) })
}

func (w *World) use(e Entity, name string, args Args) error {
	spec := w.abilities[name]
	a, err := w.attempt(e, spec, args)
	if err != nil || a.refusal != "" {
		return ErrRefused
	}
	if w.checkDepth(); w.commit(a.writes) != nil {
		return ErrRefused
	}
	w.uses = append(w.uses, AbilityEvent{gauge.AbilityUsed, e, name})
	cast := *a.in
	cast.life = ofCast
	if waits := w.rivals(a.in); len(waits) > 0 {
		waits[0].setStacks(waits[0].stacks + 1)
	} else if wait := w.Read().span(spec.Cooldown, spec.Clock, a.scope); wait > 0 && wait != never {
		w.start(a.in, wait)
	}
	time := w.Read().span(spec.Cast, spec.Clock, a.scope)
	casts := time > 0 && time != never
	if casts {
		w.start(&cast, time)
	}
	w.spend(a.scope, a.origin)
	w.runAbility(&cast, "on_use", spec.OnUse, a.writes)
	if !casts {
		w.endCast(&cast, Expired)
	}
	return nil
}

func (w *World) runAbility(cast *instance, part string, lines []string, costs []Write) {
	r := w.newRun(cast.origin(), w.scopeOf(cast))
	defer w.begin(r, gauge.RunAbility, part)()
	defer func() { r.record.Writes = slices.Concat(costs, r.record.Writes) }()
	w.play(r, lines)
}

// endCast lands a cast whose time is up, and breaks any other.
func (w *World) endCast(cast *instance, why Happening) {
	if why != Expired {
		w.uses = append(w.uses, AbilityEvent{gauge.AbilityBroken, cast.target, cast.name})
		return
	}
	w.uses = append(w.uses, AbilityEvent{gauge.AbilityLanded, cast.target, cast.name})
	if lines := w.abilities[cast.name].Do; len(lines) > 0 {
		w.runAbility(cast, "do", lines, nil)
	}
}

// nextCharge gives back a charge whose wait is over, and reports whether another wait has begun.
func (w *World) nextCharge(in *instance) bool {
	spec := w.abilities[in.name]
	for in.setStacks(in.stacks - 1); in.stacks > 0; in.setStacks(in.stacks - 1) {
		sc := w.newRun(in.origin(), in.scope).scope
		wait := w.Read().span(spec.Cooldown, spec.Clock, sc)
		if w.spend(sc, in.origin()); wait > 0 {
			in.end = newTimer(w.clock(in), wait)
			w.readRates(w.Read(), in)
			return true
		}
	}
	return false
}
