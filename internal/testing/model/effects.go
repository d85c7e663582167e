package model

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
)

// Apply applies the named effect and returns the instance that it made or met.
func (w *World) Apply(e Entity, name string, args Args) (h Handle, err error) {
	err = w.call(func() (err error) {
		h, err = w.apply(e, name, args)
		return err
	})
	return h, err
}

func (w *World) apply(e Entity, name string, args Args) (Handle, error) {
	spec := w.flatEffects[name]
	fresh, ok := w.bind(e, spec, args)
	if !ok || w.immune(e, spec) || slices.Contains(w.crowded, ruleOn{e, fresh.origin()}) {
		return 0, ErrRefused
	}
	old := w.stacksWith(fresh, spec)
	if old != nil && spec.Stacking == gauge.StackingStack {
		fresh.setStacks(min(old.stacks+1, cmp.Or(spec.MaxStacks, math.MaxInt)))
	}
	sc := w.scopeOf(fresh)
	if sc.stream = w.stream(e, fresh.origin()); old != nil {
		sc.params["remaining"] = w.remaining(old)
	}
	if !w.takeDefaults(fresh, sc, spec.ParamFormulas, args) {
		return 0, ErrRefused
	}
	sc.snapshots = w.snapshots(spec, sc)
	if len(w.unmet(spec.Requires, sc)) > 0 {
		return 0, ErrRefused
	}
	if old != nil && spec.Stacking == gauge.StackingIgnore {
		return old.handle, nil
	}
	duration, ok := w.take(fresh, spec, sc)
	if !ok {
		return 0, ErrRefused
	}
	w.spend(sc, fresh.origin())
	w.makeRoom(fresh, old, spec)
	in := fresh
	if w.running(old) {
		in = old
		w.merge(old, fresh, duration, spec)
		w.announce(in, Refreshed)
	} else {
		in.setStacks(1)
		w.start(in, duration)
	}
	w.runPart(in, "on_apply", spec.OnApply)
	return in.handle, nil
}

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
	w.dropUnusedRoles(sc, spec)
	in := &instance{name: spec.Name, target: e, per: sc.roles[spec.Per], endsWith: sc.roles[spec.EndsWith], scope: sc, end: newTimer(0, never)}
	in.setStacks(1)
	return in, true
}

// dropUnusedRoles forgets the roles that an effect does not name, not even in a trigger.
func (r *rules) dropUnusedRoles(sc scope, spec gauge.EffectSpec) {
	mentions := r.effectMentions(spec)
	for _, t := range spec.Triggers {
		mentions = append(mentions, r.mentions([]string{t.Becomes, t.When, t.Cooldown.String(), t.Chance.String()}, t.Do)...)
	}
	maps.DeleteFunc(sc.roles, func(role string, _ Entity) bool {
		return role != spec.Per && role != spec.EndsWith && !slices.ContainsFunc(mentions, func(ref expr.Ref) bool { return ref.Alias == role })
	})
}

// effectMentions returns the references of an effect, but for those in its triggers.
func (r *rules) effectMentions(spec gauge.EffectSpec) []expr.Ref {
	formulas := []string{spec.Duration.String(), spec.Every.String(), spec.Rank.String(), spec.Until, spec.DurationRate, spec.PeriodRate}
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

// take evaluates the rest of what an application fixes: duration, period and rank.
func (w *World) take(in *instance, spec gauge.EffectSpec, sc scope) (duration int64, ok bool) {
	r := w.Read()
	in.scope.snapshots = sc.snapshots
	duration = r.span(spec.Duration, spec.Clock, sc)
	in.period = r.span(spec.Every, spec.Clock, sc)
	if given(spec.Rank) {
		in.rank = r.formula(spec.Rank.String(), sc)
	}
	return duration, duration > 0 && in.period > 0 && finite(in.rank)
}

// follow brings a running instance in line with its reloaded effect.
func (w *World) follow(in *instance, oldTriggers []trigger) {
	spec := w.spec(in)
	if in.scope.roles = maps.Clone(in.scope.roles); in.life == ofEffect {
		w.dropUnusedRoles(in.scope, spec)
	} else {
		w.dropUnusedRoles(in.scope, asEffect(w.abilities[in.name]))
	}
	now := w.clock(in)
	in.triggers, in.untilNoted = carryOver(oldTriggers, w.triggersOf(in), in.triggers, now), in.untilNoted && spec.Until != ""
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
	for now := w.clock(fresh); old == nil && spec.MaxStacks > 0 && len(w.rivals(fresh)) >= spec.MaxStacks; {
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
	if old.end.set(now, duration); spec.RestartPeriod {
		old.next.set(now, old.period)
	}
}

// start puts a new instance and its modifiers on.
func (w *World) start(in *instance, duration int64) {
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
	in.end, in.next = newTimer(w.clock(in), duration), newTimer(w.clock(in), in.period)
	w.readRates(w.Read(), in)
	w.announce(in, Applied)
}
