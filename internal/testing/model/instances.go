package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A life says what an instance is an instance of.
type life int

const (
	ofEffect life = iota
	ofWait        // for an ability's charges to come back
	ofCast
)

// An instance is one running effect, wait or cast. Its times are on its own clock.
type instance struct {
	handle     Handle
	life       life
	name       string // of the effect or ability
	target     Entity
	per        Entity
	endsWith   Entity
	scope      scope
	givenRoles map[string]Entity // all that it was given
	stacks     int
	maxStacks  int // as its latest application took them, or 0 for no limit
	rank       float64
	end        timer
	next       timer // to the next period
	period     int64
	triggers   map[origin]triggerState
	untilNoted bool // its until was met past the last round, and still is
}

func (in *instance) origin() origin {
	if in.life == ofEffect {
		return origin{"effect", in.name, ""}
	}
	return origin{"ability", in.name, ""}
}

// hasVariable reports whether a variable is part of an instance's state. There may be no instance.
func (in *instance) hasVariable(name string) bool {
	if in == nil {
		return false
	}
	_, ok := in.scope.params[name]
	return ok
}

func (in *instance) setVariable(name string, x float64) {
	in.scope.params = overlaid(in.scope.params, map[string]float64{name: x})
}

func (in *instance) setStacks(n int) {
	in.stacks = n
	in.setVariable("stacks", float64(n))
}

// spec returns the effect that an instance is, or counts as.
func (w *World) spec(in *instance) gauge.EffectSpec {
	if in.life == ofEffect {
		return w.flatEffects[in.name]
	}
	ability := w.abilities[in.name]
	if in.life == ofWait {
		return gauge.EffectSpec{Name: in.name, Labels: ability.Labels, Clock: ability.Clock, DurationRate: ability.CooldownRate}
	}
	spec := gauge.EffectSpec{Name: "casting", Clock: ability.Clock}
	if ability.Interrupt != "" {
		spec.Triggers = []gauge.Trigger{{Becomes: ability.Interrupt, Do: []string{"end"}}}
	}
	return spec
}

// scopeOf returns an instance's scope with variables of its own, $remaining among them.
func (w *World) scopeOf(in *instance) scope {
	sc := in.scope
	sc.params = overlaid(sc.params, map[string]float64{"remaining": w.remaining(in)})
	return sc
}

func (w *World) running(in *instance) bool { return slices.Contains(w.effects, in) }

// where returns the instances that match, in order of application.
func (w *World) where(match func(*instance) bool) []*instance {
	return slices.DeleteFunc(slices.Clone(w.effects), func(in *instance) bool { return !match(in) })
}

// named returns the instances of that name or label, entity by entity.
func (w *World) named(label string, entities ...Entity) (list []*instance) {
	for _, e := range entities {
		list = append(list, w.where(func(in *instance) bool { return in.target == e && answersTo(w.spec(in), label) })...)
	}
	return list
}

func answersTo(spec gauge.EffectSpec, labels ...string) bool {
	return slices.ContainsFunc(labels, func(label string) bool { return label == spec.Name || slices.Contains(spec.Labels, label) })
}

// rivals returns the instances with which in stacks, itself included once it runs.
func (w *World) rivals(in *instance) []*instance {
	return w.where(func(o *instance) bool {
		return o.target == in.target && o.life == in.life && o.name == in.name && o.per == in.per
	})
}

// active reports whether an instance runs, and has its modifiers, periods and triggers.
func (w *World) active(in *instance) bool {
	if w.spec(in).Stacking != gauge.StackingStrongest {
		return w.running(in)
	}
	var best *instance
	for _, o := range w.rivals(in) {
		if best == nil || o.rank > best.rank {
			best = o
		}
	}
	return best == in
}

// runList runs one of an effect's lists of lines.
func (w *World) runList(in *instance, part string, lines []string) {
	r := w.newRun(in.origin(), w.scopeOf(in))
	r.owner = in
	w.runLines(r, gauge.RunEffect, part, lines)
}

func (w *World) stackLimit(in *instance) float64 {
	if w.spec(in).Stacking == gauge.StackingStack {
		return cmp.Or(float64(in.maxStacks), math.MaxInt32)
	}
	return 1
}

// storeState keeps what a part wrote to its effect's own variables. That may end the effect.
func (w *World) storeState(in *instance, variables map[string]float64) {
	for name, x := range variables {
		if in.hasVariable(name) {
			in.setVariable(name, x)
			w.deeds++
		}
	}
	in.stacks = int(in.scope.params["stacks"])
	left, retimed := variables["remaining"]
	if in.stacks == 0 {
		w.end(in, Removed)
	}
	if retimed {
		w.deeds++
		w.retime(in, left)
	}
}

// takeStacks takes whole stacks from the instances, the first ones first.
func (w *World) takeStacks(from []*instance, x float64) {
	n := int(num.Floor(x))
	for _, in := range from {
		if n > 0 && w.running(in) {
			taken := min(n, in.stacks)
			n -= taken
			if in.setStacks(in.stacks - taken); in.stacks == 0 {
				w.end(in, Removed)
			}
		}
	}
}

// end ends an instance, and reports whether it was still running.
func (w *World) end(in *instance, why Happening) bool {
	if !w.running(in) {
		return false
	}
	if in.life == ofWait && why == Expired && w.nextCharge(in) {
		return true
	}
	w.effects = w.where(func(o *instance) bool { return o != in })
	w.announce(in, why)
	if spec := w.spec(in); in.life == ofCast {
		w.endCast(in, why)
	} else if in.life == ofEffect && why != TargetDied {
		w.runList(in, "on_end", spec.OnEnd)
		if why == Expired && len(spec.OnExpire) > 0 {
			w.runList(in, "on_expire", spec.OnExpire)
		}
		w.raise(after, eventOf("end", in, spec.Labels))
	}
	return true
}

// Dispel ends e's effects of that name or label which have the roles, and counts them.
func (w *World) Dispel(e Entity, label string, roles map[string]Entity) (ended int) {
	if w.Alive(e) {
		_ = w.call(func() error {
			ended = w.endAll(w.withRoles(w.named(label, e), roles))
			return nil
		})
	}
	return ended
}

// withRoles returns the instances that have those live entities in those roles.
func (w *World) withRoles(instances []*instance, roles map[string]Entity) []*instance {
	for role, who := range roles {
		instances = slices.DeleteFunc(instances, func(in *instance) bool { return in.givenRoles[role] != who || !w.Alive(who) })
	}
	return instances
}

// endAll removes the instances that still run by their turn, and counts them.
func (w *World) endAll(instances []*instance) (ended int) {
	for _, in := range instances {
		if w.end(in, Removed) {
			ended++
		}
	}
	return ended
}

// End ends one instance on e, and reports whether it was running.
func (w *World) End(e Entity, h Handle) bool {
	found := w.where(func(in *instance) bool { return in.target == e && in.handle == h })
	for _, in := range found {
		_ = w.call(func() error { w.end(in, Removed); return nil })
	}
	return len(found) > 0
}
