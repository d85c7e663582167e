package model

import (
	"maps"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
)

// never is the time of what does not happen.
const never = math.MaxInt64

// An instance is one running effect. Its times are on its own clock.
type instance struct {
	handle   Handle
	name     string
	target   Entity
	per      Entity
	endsWith Entity
	scope    scope
	stacks   int
	rank     float64
	end      int64
	next     int64 // the next period
	period   int64
}

// Apply applies the named effect and returns the instance that it made or met.
func (w *World) Apply(e Entity, name string, args Args) (Handle, error) {
	spec := w.effectSpecs[name]
	fresh, err := w.bind(e, spec, args)
	if err != nil {
		return 0, err
	}
	rivals := w.rivals(fresh)
	merges := len(rivals) > 0 && spec.Stacking != "" && spec.Stacking != gauge.StackingIndependent && spec.Stacking != gauge.StackingStrongest
	if merges && spec.Stacking == gauge.StackingStack {
		fresh.stacks = rivals[0].stacks + 1
		if spec.MaxStacks > 0 {
			fresh.stacks = min(fresh.stacks, spec.MaxStacks)
		}
	}
	fresh.scope.params["stacks"] = float64(fresh.stacks)
	if len(w.unmet(spec.Requires, fresh.scope)) > 0 {
		return 0, ErrRefused
	}
	if merges && spec.Stacking == gauge.StackingIgnore {
		return rivals[0].handle, nil
	}
	if err := w.take(fresh, spec); err != nil {
		return 0, err
	}
	in := fresh
	if merges {
		in = rivals[0]
		w.merge(in, fresh, spec)
		w.announce(in, Refreshed)
	} else {
		w.start(in, rivals, spec)
		w.announce(in, Applied)
	}
	w.runLines(in, spec.OnApply)
	return in.handle, nil
}

// bind checks the arguments of an application and gives its roles and parameters their meaning.
func (w *World) bind(e Entity, spec gauge.EffectSpec, args Args) (*instance, error) {
	sc := scope{self: e, roles: map[string]Entity{}, params: map[string]float64{"stacks": 1}}
	maps.Copy(sc.roles, args.Roles)
	maps.Copy(sc.params, spec.Params)
	for name, x := range args.Params {
		if _, declared := spec.Params[name]; !declared || !finite(x) {
			return nil, ErrRefused
		}
		sc.params[name] = x
	}
	for _, role := range []string{spec.Per, spec.EndsWith} {
		if role != "" {
			holders := w.inRole(role, sc)
			if len(holders) != 1 || !w.Alive(holders[0]) {
				return nil, ErrRefused
			}
			sc.roles[role] = holders[0]
		}
	}
	if !w.bound(w.effectMentions(spec), sc) {
		return nil, ErrRefused
	}
	w.dropUnusedRoles(sc, spec)
	return &instance{name: spec.Name, target: e, per: sc.roles[spec.Per], endsWith: sc.roles[spec.EndsWith], scope: sc, stacks: 1}, nil
}

func (r *rules) dropUnusedRoles(sc scope, spec gauge.EffectSpec) {
	mentions := r.effectMentions(spec)
	maps.DeleteFunc(sc.roles, func(role string, _ Entity) bool {
		return role != spec.Per && role != spec.EndsWith && !slices.ContainsFunc(mentions, func(ref expr.Ref) bool { return ref.Alias == role })
	})
}

func (r *rules) effectMentions(spec gauge.EffectSpec) []expr.Ref {
	formulas := append([]string{spec.Duration.String(), spec.Every.String(), spec.Rank.String(), spec.Until}, spec.Requires...)
	for _, m := range spec.Modifiers {
		formulas = append(formulas, m.When)
		if !isFunc(m.Value) {
			formulas = append(formulas, m.Value.String())
		}
	}
	return r.mentions(formulas, slices.Concat(spec.Do, spec.OnApply, spec.OnEnd))
}

// take evaluates what an application fixes: snapshots, duration, period and rank.
func (w *World) take(in *instance, spec gauge.EffectSpec) error {
	r := w.Read()
	snapshots := map[string]float64{}
	for _, ref := range w.effectMentions(spec) {
		if ref.Kind == expr.Snapshot {
			snapshots[ref.Text] = r.formula(ref.Text, in.scope)
		}
	}
	in.scope.snapshots = snapshots
	if given(spec.Rank) {
		in.rank = r.formula(spec.Rank.String(), in.scope)
	}
	duration, period := r.span(spec.Duration, spec, in.scope), r.span(spec.Every, spec, in.scope)
	if duration <= 0 || period <= 0 || !finite(in.rank) {
		return ErrRefused
	}
	now := w.clock(in)
	in.end, in.next, in.period = later(now, duration), later(now, period), period
	return nil
}

// follow brings a running instance in line with its reloaded effect.
func (w *World) follow(in *instance) {
	in.scope.roles = maps.Clone(in.scope.roles)
	w.dropUnusedRoles(in.scope, w.effectSpecs[in.name])
	for _, m := range w.effectSpecs[in.name].Modifiers {
		if w.writable(in.target, m.Attribute) {
			w.entities[in.target].create(m.Attribute)
		}
	}
}

// span returns a duration or period in units of the effect's clock, or 0 if it is unusable.
func (r *Reading) span(v gauge.Value, spec gauge.EffectSpec, sc scope) int64 {
	if !given(v) {
		return never
	}
	x := r.formula(v.String(), sc)
	if spec.Clock == "" {
		x *= 1e9
	}
	if !(x > 0 && x < never) {
		return 0
	}
	return int64(math.Round(x))
}

func later(t, span int64) int64 {
	if span > never-t {
		return never
	}
	return t + span
}

// rivals returns the instances with which in stacks, itself included once it runs.
func (w *World) rivals(in *instance) []*instance {
	return slices.DeleteFunc(slices.Clone(w.effects), func(o *instance) bool {
		return o.target != in.target || o.name != in.name || o.per != in.per
	})
}

// merge folds a second application into the instance that is already there.
func (w *World) merge(old, fresh *instance, spec gauge.EffectSpec) {
	if spec.Stacking == gauge.StackingExtend {
		old.end = later(fresh.end, old.end-w.clock(old))
		return
	}
	fresh.handle = old.handle
	if !spec.RestartPeriod {
		fresh.next = old.next
	}
	*old = *fresh
}

// start makes room for a new instance and puts its modifiers on.
func (w *World) start(in *instance, rivals []*instance, spec gauge.EffectSpec) {
	if spec.Stacking != gauge.StackingStrongest && spec.MaxStacks > 0 && len(rivals) >= spec.MaxStacks {
		nearest := rivals[0]
		for _, o := range rivals {
			if o.end < nearest.end {
				nearest = o
			}
		}
		w.endWhere(Replaced, func(o *instance) bool { return o == nearest })
	}
	in.handle = Handle(w.nextSerial())
	w.effects = append(w.effects, in)
	s := w.entities[in.target]
	for _, m := range spec.Modifiers {
		if w.writable(in.target, m.Attribute) {
			s.create(m.Attribute)
		} else {
			s.dropped++
		}
	}
}

// active reports whether an instance has its modifiers and periods.
func (w *World) active(in *instance) bool {
	if w.effectSpecs[in.name].Stacking != gauge.StackingStrongest {
		return true
	}
	var best *instance
	for _, o := range w.rivals(in) {
		if best == nil || o.rank > best.rank {
			best = o
		}
	}
	return best == in
}

// runLines runs one of an effect's instants. One that fails writes nothing.
func (w *World) runLines(in *instance, lines []string) {
	if writes, err := w.evaluate(lines, in.scope); err == nil {
		_ = w.Commit(writes)
	}
}

// endWhere ends the instances that match now, in order of application, and counts them.
func (w *World) endWhere(why Happening, match func(*instance) bool) int {
	ending := slices.DeleteFunc(slices.Clone(w.effects), func(in *instance) bool { return !match(in) })
	for _, in := range ending {
		w.effects = slices.DeleteFunc(w.effects, func(o *instance) bool { return o == in })
		w.announce(in, why)
		if w.Alive(in.target) {
			w.runLines(in, w.effectSpecs[in.name].OnEnd)
		}
	}
	return len(ending)
}

// Dispel ends e's effects of that name or label, and counts them.
func (w *World) Dispel(e Entity, label string) int {
	return w.endWhere(Removed, func(in *instance) bool {
		return in.target == e && (in.name == label || slices.Contains(w.effectSpecs[in.name].Labels, label))
	})
}

// End ends one instance on e, and reports whether it was running.
func (w *World) End(e Entity, h Handle) bool {
	return w.endWhere(Removed, func(in *instance) bool { return in.target == e && in.handle == h }) > 0
}
