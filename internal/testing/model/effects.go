package model

import (
	"cmp"
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
)

// bind checks the arguments of an application or a use, and gives its roles and parameters their meaning.
func (w *World) bind(e Entity, spec gauge.EffectSpec, args Args) (*instance, bool) {
	sc := scope{self: e, query: args.Query, roles: overlaid(args.Roles), params: overlaid(spec.Params)}
	for name := range spec.ParamFormulas {
		sc.params[name] = 0
	}
	for name, x := range args.Params {
		if _, declared := sc.params[name]; !declared || !finite(x) {
			return nil, false
		}
		sc.params[name] = x
	}
	for _, role := range []string{spec.Per, spec.EndsWith} {
		if role != "" {
			holders := w.inRole(role, sc)
			if len(holders) != 1 {
				return nil, false
			}
			sc.roles[role] = holders[0]
		}
	}
	roles := slices.DeleteFunc(w.effectMentions(spec), func(ref expr.Ref) bool { return ref.Alias == "" })
	if !w.bound(roles, sc) {
		return nil, false
	}
	in := &instance{name: spec.Name, target: e, per: sc.roles[spec.Per], endsWith: sc.roles[spec.EndsWith], scope: sc, end: newTimer(0, never)}
	in.setStacks(1)
	return in, true
}

// dropUnusedRoles forgets the roles that an instance's rule does not name, not even in a trigger.
// It keeps them apart, for a remove and for its last event.
func (w *World) dropUnusedRoles(in *instance) {
	spec := w.spec(in)
	if in.life != ofEffect {
		spec = asEffect(w.abilities[in.name])
	}
	in.givenRoles = overlaid(in.givenRoles, in.scope.roles)
	mentions := w.effectMentions(spec)
	for _, t := range spec.Triggers {
		mentions = append(mentions, w.mentions([]string{t.Becomes, t.When, t.Cooldown.String(), t.Chance.String(), t.Every.String()}, t.Do)...)
	}
	in.scope.roles = maps.Clone(in.givenRoles) // after a reload, the rule may name one that was only kept apart
	maps.DeleteFunc(in.scope.roles, func(role string, _ Entity) bool {
		return role != spec.Per && role != spec.EndsWith && !slices.ContainsFunc(mentions, func(ref expr.Ref) bool { return ref.Alias == role })
	})
}

// effectMentions returns the references of an effect, but for those in its triggers.
func (r *rules) effectMentions(spec gauge.EffectSpec) []expr.Ref {
	formulas := []string{spec.Duration.String(), spec.Every.String(), spec.First.String(), spec.Rank.String()}
	formulas = append(formulas, spec.MaxStacksFormula, spec.Until, spec.DurationRate, spec.PeriodRate)
	formulas = slices.AppendSeq(append(formulas, spec.Requires...), maps.Values(spec.ParamFormulas))
	for _, m := range spec.Modifiers {
		formulas = append(formulas, m.When)
		if !isFunc(m.Value) {
			formulas = append(formulas, m.Value.String())
		}
	}
	return r.mentions(formulas, slices.Concat(spec.Do, spec.OnApply, spec.OnEnd, spec.OnExpire))
}

// immune reports whether e's template or one of its acting effects refuses an effect.
func (w *World) immune(e Entity, spec gauge.EffectSpec) bool {
	return answersTo(spec, w.templates[w.sheet(e).template].immune...) || slices.ContainsFunc(w.effects, func(in *instance) bool {
		return in.target == e && answersTo(spec, w.spec(in).Immune...) && w.active(in)
	})
}

// stacksWith returns the instance that an application does not start anew beside, if there is one.
func (w *World) stacksWith(fresh *instance, spec gauge.EffectSpec) *instance {
	rivals := w.rivals(fresh)
	if len(rivals) == 0 || spec.Stacking == "" || spec.Stacking == gauge.StackingIndependent || spec.Stacking == gauge.StackingStrongest {
		return nil
	}
	return rivals[0]
}

// takeDefaults evaluates the parameters that have a formula and were not given, into both in and sc.
func (w *World) takeDefaults(in *instance, sc scope, formulas map[string]string, args Args) bool {
	for _, name := range slices.Sorted(maps.Keys(formulas)) {
		if _, given := args.Params[name]; !given {
			sc.params[name] = w.Read().formula(formulas[name], sc)
			if in.setVariable(name, sc.params[name]); !finite(sc.params[name]) {
				return false
			}
		}
	}
	return true
}

func (w *World) snapshots(spec gauge.EffectSpec, sc scope) map[string]float64 {
	r, taken := w.Read(), map[string]float64{}
	for _, ref := range w.effectMentions(spec) {
		if _, done := taken[ref.Text]; ref.Kind == expr.Snapshot && !done {
			taken[ref.Text] = r.formula(ref.Text, sc)
		}
	}
	return taken
}

// follow brings a running instance in line with its reloaded effect.
func (w *World) follow(in *instance, oldTriggers []trigger) {
	spec := w.spec(in)
	w.dropUnusedRoles(in)
	now := w.clock(in)
	in.triggers, in.untilNoted = w.carryOver(oldTriggers, w.triggersOf(in), in.triggers, spec.Clock, now), in.untilNoted && spec.Until != ""
	for t, formula := range in.timers(spec) {
		if formula == "" {
			t.setRate(now, 1)
		}
	}
	for _, m := range spec.Modifiers {
		if w.writable(in.target, m.Attribute) {
			w.entities[in.target].create(m.Attribute)
		}
	}
}

// makeRoom ends what an accepted application replaces, and then what gives way past max_stacks.
func (w *World) makeRoom(fresh, old *instance, spec gauge.EffectSpec) {
	w.crowded = append(w.crowded, ruleOn{fresh.target, fresh.origin()})
	for _, in := range w.where(func(in *instance) bool {
		return in.target == fresh.target && in != old && answersTo(w.spec(in), spec.Replaces...)
	}) {
		w.end(in, Replaced)
	}
	for now := w.clock(fresh); old == nil && fresh.maxStacks > 0 && len(w.rivals(fresh)) >= fresh.maxStacks; {
		w.end(slices.MinFunc(w.rivals(fresh), func(a, b *instance) int { return cmp.Compare(a.end.left(now), b.end.left(now)) }), Replaced)
	}
	w.crowded = w.crowded[:len(w.crowded)-1]
}

// merge folds a second application into the instance that is already there.
func (w *World) merge(old, fresh *instance, duration int64, spec gauge.EffectSpec) {
	now := w.clock(old)
	if spec.Stacking == gauge.StackingExtend {
		old.end.set(now, later(duration, old.end.left(now)))
		return
	}
	old.endsWith, old.scope, old.stacks, old.period = fresh.endsWith, fresh.scope, fresh.stacks, fresh.period
	old.maxStacks, old.givenRoles = fresh.maxStacks, fresh.givenRoles
	old.end.set(now, duration)
	if spec.RestartPeriod {
		old.next.set(now, old.period)
	}
}

// start puts a new instance and its modifiers on.
func (w *World) start(in *instance, duration, first int64) {
	in.handle, in.triggers = Handle(w.nextSerial()), map[origin]triggerState{}
	w.effects = append(w.effects, in)
	s := w.entities[in.target]
	for _, m := range w.spec(in).Modifiers {
		if w.writable(in.target, m.Attribute) {
			s.create(m.Attribute)
		} else {
			s.dropped++
		}
	}
	in.end, in.next = newTimer(w.clock(in), duration), newTimer(w.clock(in), first)
	w.readRates(w.Read(), in)
	w.announce(in, Applied)
}
