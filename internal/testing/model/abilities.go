package model

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/archegauge/arche-gauge/expr"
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
		Per: spec.Per, MaxStacksFormula: spec.ChargesFormula,
	}
}

// An attempt is a use of an ability that has been weighed and not yet made.
type attempt struct {
	*run
	writes  []Write   // its costs
	in      *instance // what its wait and its cast are made from
	refusal gauge.Refusal
}

func (w *World) attempt(e Entity, spec gauge.AbilitySpec, args Args) (a attempt, err error) {
	if slices.ContainsFunc(w.effects, func(o *instance) bool { return o.target == e && o.life == ofCast }) {
		return attempt{refusal: gauge.RefusalCasting}, nil
	}
	if holder, given := args.Roles[spec.Per]; given && !w.Alive(holder) && w.Alive(e) {
		return attempt{refusal: gauge.RefusalDeadRole}, nil
	}
	in, ok := w.bind(e, asEffect(spec), args)
	if !ok {
		return a, ErrRefused
	}
	in.life, in.period = ofWait, never
	a = attempt{run: w.newRun(in.origin(), w.scopeOf(in)), in: in}
	if !w.takeDefaults(in, a.scope, spec.ParamFormulas, args) {
		return a, ErrRefused
	}
	if len(w.unmet(spec.Requires, a.scope)) > 0 {
		a.refusal = gauge.RefusalRequirement
		return a, nil
	}
	charges, ok := w.Read().count(cmp.Or(spec.ChargesFormula, strconv.Itoa(spec.Charges)), a.scope)
	switch waits := w.rivals(in); {
	case !ok:
		err = ErrRefused
	case len(waits) > 0 && waits[0].stacks >= max(1, charges):
		a.refusal = gauge.RefusalCooldown
	case w.readsTheDead(spec, a.scope, args):
		a.refusal = gauge.RefusalDeadRole
	default:
		err = w.price(&a, spec)
	}
	return a, err
}

// readsTheDead reports whether a cost, the cooldown or the cast time reads a role that is dead, and is not ready for that.
func (w *World) readsTheDead(spec gauge.AbilitySpec, sc scope, args Args) bool {
	values := slices.AppendSeq([]gauge.Value{spec.Cooldown, spec.Cast}, maps.Values(spec.Cost))
	for _, v := range values {
		refs := w.mentions([]string{v.String()}, nil)
		for _, ref := range refs {
			if _, given := args.Params[ref.Name]; ref.Kind == expr.Param && !given {
				refs = append(refs, w.mentions([]string{spec.ParamFormulas[ref.Name]}, nil)...)
			}
		}
		for _, ref := range refs {
			if readsSingly(refs, ref.Alias) && !readsAll(refs, ref.Alias) && w.isDead(ref.Alias, sc) {
				return true
			}
		}
	}
	return false
}

// isDead reports whether a role was given a dead entity, or is an alias with no live source. One that is missing is not dead.
func (w *World) isDead(role string, sc scope) bool {
	who, given := sc.roles[role]
	isThere := given && who != notChosen || !given && slices.Contains(w.Aliases(sc.self), role)
	return isThere && len(w.inRole(role, sc)) == 0
}

// price turns an ability's costs into writes, unless one is more than the entity has.
func (w *World) price(a *attempt, spec gauge.AbilitySpec) error {
	r := w.Read()
	for _, name := range slices.Sorted(maps.Keys(spec.Cost)) {
		cost := r.formula(spec.Cost[name].String(), a.scope)
		if !finite(cost) {
			return ErrRefused
		}
		if cost > 0 && num.Greater(cost, r.clampedBase(a.self, name)-r.bounds(a.self, name).lo.x) {
			a.refusal = gauge.RefusalCost
			return nil
		}
		if cost > 0 {
			a.writes = append(a.writes, Write{a.self, name, gauge.Subtract, cost})
		}
	}
	return nil
}

// notChosen stands in for a role that a question leaves out. It reads 0, as the dead do, but is no reason to refuse.
const notChosen Entity = -1

// Refusal says why an ability cannot be used now, if it cannot. Of all roles, only that of per has to be given.
func (w *World) Refusal(e Entity, name string, args Args) (gauge.Refusal, error) {
	spec := w.abilities[name]
	args.Roles = overlaid(args.Roles)
	for _, ref := range w.effectMentions(asEffect(spec)) {
		if _, given := args.Roles[ref.Alias]; !given && ref.Alias != "" && !slices.Contains(w.Aliases(e), ref.Alias) {
			args.Roles[ref.Alias] = notChosen
		}
	}
	a, err := w.attempt(e, spec, args)
	return a.refusal, err
}

// Ability returns the named ability.
func (w *World) Ability(name string) gauge.AbilitySpec { return w.abilities[name] }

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
	// Both times are taken before the costs are paid.
	waits, r := w.rivals(a.in), w.Read()
	if len(waits) > 0 {
		spec.Cooldown = gauge.Value{} // it is taken when this charge's wait starts
	}
	cooldown, cooldownOK := r.wait(spec.Cooldown, spec.Clock, a.scope)
	castTime, castOK := r.wait(spec.Cast, spec.Clock, a.scope)
	if !cooldownOK || !castOK || w.commit(a.writes) != nil {
		return ErrRefused
	}
	w.spend(a.scope, a.origin)
	w.uses = append(w.uses, AbilityEvent{gauge.AbilityUsed, e, name})
	w.dropUnusedRoles(a.in)
	cast := *a.in
	if len(waits) > 0 {
		waits[0].setStacks(waits[0].stacks + 1)
	} else if cooldown > 0 {
		w.start(a.in, cooldown, never)
	}
	cast.life = ofCast
	w.runAbility(&cast, "on_use", spec.OnUse, a.writes)
	if castTime > 0 {
		w.start(&cast, castTime, never)
	} else {
		w.endCast(&cast, Expired)
	}
	return nil
}

// runAbility runs on_use or do. What on_use makes of the parameters stays with the cast.
func (w *World) runAbility(cast *instance, part string, lines []string, costs []Write) {
	r := w.newRun(cast.origin(), w.scopeOf(cast))
	r.owner, r.record.Writes = cast, costs
	w.runLines(r, gauge.RunAbility, part, lines)
}

// endCast lands a cast whose time is up, and breaks any other.
func (w *World) endCast(cast *instance, why Happening) {
	if why != Expired {
		w.uses = append(w.uses, AbilityEvent{gauge.AbilityBroken, cast.target, cast.name})
		return
	}
	w.uses = append(w.uses, AbilityEvent{gauge.AbilityLanded, cast.target, cast.name})
	spec := w.abilities[cast.name]
	w.runAbility(cast, "do", spec.Do, nil)
	w.raise(after, eventOf("use", cast, spec.Labels))
}

// nextCharge gives back a charge whose wait is over, and reports whether another wait has begun.
func (w *World) nextCharge(in *instance) bool {
	if in.stacks == 1 {
		return false
	}
	in.setStacks(in.stacks - 1)
	spec, sc := w.abilities[in.name], w.newRun(in.origin(), in.scope).scope
	wait, ok := w.Read().wait(spec.Cooldown, spec.Clock, sc)
	if ok {
		w.spend(sc, in.origin())
	}
	if wait > 0 {
		in.end.set(w.clock(in), wait)
		w.announce(in, Refreshed)
	}
	return wait > 0
}
