package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
)

// maxRounds is how many rounds until and becomes have between them.
const maxRounds = 100

// A trigger is one of a rule's triggers. Its part is such as "after take 1".
type trigger struct {
	gauge.Trigger
	origin
}

// A triggerState is what a holder keeps for one trigger.
type triggerState struct {
	truth bool
	ready int64 // when its cooldown is over
}

// A candidate is a trigger with its holder and, unless it is the template's, its effect.
type candidate struct {
	trigger
	holder Entity
	owner  *instance
}

// event returns what a trigger waits for, such as "after take".
func (t trigger) event() string {
	switch {
	case t.Before != "":
		return "before " + t.Before
	case t.After != "":
		return "after " + t.After
	}
	return "becomes"
}

// numbered tells a rule's triggers apart by their place among those on the same event.
func numbered(kind, name string, specs []gauge.Trigger) (list []trigger) {
	seen := map[string]int{}
	for _, spec := range specs {
		t := trigger{Trigger: spec}
		t.origin = origin{kind, name, fmt.Sprint(t.event(), " ", seen[t.event()])}
		seen[t.event()]++
		list = append(list, t)
	}
	return list
}

// carryOver gives the states of triggers to their successors after a reload. The successor has the same
// event, and the same formula and number; failing that the same formula; failing that the same number.
func carryOver(old, revised []trigger, states map[origin]triggerState, now int64) map[origin]triggerState {
	old = slices.DeleteFunc(slices.Clone(old), func(t trigger) bool { return !states[t.origin].truth && states[t.origin].ready <= now })
	carried := map[origin]triggerState{}
	for _, same := range []func(a, b trigger) bool{
		func(a, b trigger) bool { return a.Becomes == b.Becomes && a.part == b.part },
		func(a, b trigger) bool { return a.Becomes == b.Becomes },
		func(a, b trigger) bool { return a.part == b.part },
	} {
		old = slices.DeleteFunc(old, func(a trigger) bool {
			for _, b := range revised {
				if _, taken := carried[b.origin]; !taken && a.name == b.name && a.event() == b.event() && same(a, b) {
					carried[b.origin] = states[a.origin]
					return true
				}
			}
			return false
		})
	}
	return carried
}

// held returns an entity's triggers in the order they fire.
func (w *World) held(e Entity) (list []candidate) {
	for _, t := range w.templates[w.sheet(e).template].triggers {
		list = append(list, candidate{t, e, nil})
	}
	for _, in := range w.effects {
		if in.target == e {
			for _, t := range w.triggersOf(in) {
				list = append(list, candidate{t, e, in})
			}
		}
	}
	return list
}

func (w *World) triggersOf(in *instance) []trigger {
	spec := w.spec(in)
	return numbered("effect", spec.Name, spec.Triggers)
}

// states returns where a candidate's state is kept, and the time on its clock.
func (w *World) states(c candidate) (states map[origin]triggerState, now int64) {
	if c.owner != nil {
		return c.owner.triggers, w.clock(c.owner)
	}
	return w.entities[c.holder].triggers, w.now
}

// candidates returns the triggers that an event of a run concerns, in order.
func (w *World) candidates(event string, of *run) (list []candidate) {
	for _, role := range append([]string{""}, slices.Sorted(maps.Keys(of.roles))...) {
		for _, holder := range w.inRole(role, of.scope) {
			for _, c := range w.held(holder) {
				if c.event() == event && c.As == role && w.Mask(c.Tags).Within(of.query) {
					list = append(list, c)
				}
			}
		}
	}
	return list
}

func (w *World) fireAround(event string, of *run) {
	for _, c := range w.candidates(event, of) {
		w.fire(c, of)
	}
}

// triggerRun starts a run of a trigger, around the run of an instant or, for becomes, none.
func (w *World) triggerRun(c candidate, of *run) *run {
	sc := scope{self: c.holder}
	if c.owner != nil {
		sc = w.scopeOf(c.owner)
	}
	sc.params = overlaid(sc.params)
	if of != nil {
		sc.query, sc.params = of.query, overlaid(of.params, sc.params)
		sc.roles = overlaid(map[string]Entity{"target": of.self}, of.roles, sc.roles)
	}
	r := w.newRun(c.origin, sc)
	if r.owner = c.owner; c.Before != "" {
		r.shared = of.params
	}
	return r
}

// fire gives a trigger its turn.
func (w *World) fire(c candidate, of *run) {
	key := ruleOn{c.holder, c.origin}
	if w.cut || c.owner != nil && !w.active(c.owner) || slices.Contains(w.firing, key) {
		return
	}
	r := w.triggerRun(c, of)
	fires, cooldown, ok := w.test(c, r.scope)
	if !ok {
		return
	}
	if !fires {
		w.acted = w.acted || r.stream.drawn != w.entities[c.holder].draws[c.origin]
		w.spend(r.scope, c.origin)
		return
	}
	w.nest(r, gauge.RunTrigger, strings.TrimSpace(c.event()+" "+c.Becomes), func() {
		w.spend(r.scope, c.origin)
		if states, now := w.states(c); cooldown > 0 {
			states[c.origin] = triggerState{states[c.origin].truth, now + cooldown}
		}
		w.acted, w.firing = true, append(w.firing, key)
		w.play(r, c.Do)
		w.firing = w.firing[:len(w.firing)-1]
	})
}

// test goes through a trigger's when, cooldown and chance. It is not ok if one of them fails to evaluate.
func (w *World) test(c candidate, sc scope) (fires bool, cooldown int64, ok bool) {
	r := w.Read()
	if c.When != "" && !truth(r.formula(c.When, sc)) {
		return false, 0, !r.panicked
	}
	if states, now := w.states(c); given(c.Cooldown) && now < states[c.origin].ready {
		return false, 0, true
	}
	if given(c.Chance) && !truth(r.formula("chance("+c.Chance.String()+")", sc)) {
		return false, 0, !r.panicked
	}
	cooldown, ok = r.wait(c.Cooldown, w.clockName(c.owner), sc)
	return true, cooldown, ok
}

// rises notes the truth of all becomes triggers, and returns those that have turned true.
func (w *World) rises() (risen []candidate) {
	reading := w.Read()
	for _, e := range w.Entities() {
		for _, c := range w.held(e) {
			if c.Becomes == "" || c.owner != nil && !w.active(c.owner) {
				continue
			}
			states, _ := w.states(c)
			before := states[c.origin]
			now := truth(reading.formula(c.Becomes, w.triggerRun(c, nil).scope))
			states[c.origin] = triggerState{now, before.ready}
			if now && !before.truth {
				risen = append(risen, c)
			}
		}
	}
	return risen
}

// fireRises is one round of becomes, and reports whether any rose. Past the last round, rises are only noted.
func (w *World) fireRises(round int) bool {
	risen := w.rises()
	if round >= maxRounds {
		return false
	}
	for _, c := range risen {
		w.inChain(func() { w.fire(c, nil) })
	}
	return len(risen) > 0
}

// A TriggerInfo describes a trigger that an entity holds.
type TriggerInfo struct {
	Source string
	Wait   int64
	True   bool
}

// Triggers lists the triggers of e's template and effects.
func (w *World) Triggers(e Entity) (list []TriggerInfo) {
	for _, c := range w.held(e) {
		states, now := w.states(c)
		list = append(list, TriggerInfo{c.name, max(0, states[c.origin].ready-now), states[c.origin].truth})
	}
	return list
}
