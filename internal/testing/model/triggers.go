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

// keepStatesOf drops the states of triggers that a reload has taken away.
func keepStatesOf(triggers []trigger, states map[origin]triggerState) {
	maps.DeleteFunc(states, func(o origin, _ triggerState) bool {
		return !slices.ContainsFunc(triggers, func(t trigger) bool { return t.origin == o })
	})
}

// held returns an entity's triggers in the order they fire.
func (w *World) held(e Entity) (list []candidate) {
	for _, t := range w.templates[w.sheet(e).template].triggers {
		list = append(list, candidate{t, e, nil})
	}
	for _, in := range w.effects {
		if in.target == e {
			for _, t := range numbered(in.origin().kind, in.name, w.spec(in).Triggers) {
				list = append(list, candidate{t, e, in})
			}
		}
	}
	return list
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

// fire tests a trigger's when, cooldown and chance, and reports whether it then ran.
func (w *World) fire(c candidate, of *run) bool {
	key := ruleOn{c.holder, c.origin}
	if c.owner != nil && !w.active(c.owner) || slices.Contains(w.firing, key) {
		return false
	}
	r, reading := w.triggerRun(c, of), w.Read()
	states, now := w.states(c)
	state := states[c.origin]
	fires := (c.When == "" || truth(reading.formula(c.When, r.scope))) && now >= state.ready
	if fires && given(c.Chance) {
		fires = truth(reading.formula("chance("+c.Chance.String()+")", r.scope))
	}
	if fires && given(c.Cooldown) {
		state.ready = now + reading.span(c.Cooldown, w.clockName(c.owner), r.scope)
	}
	if fires || r.stream.drawn != w.entities[c.holder].draws[c.origin] {
		w.happenings++
	}
	if !r.stream.failed {
		w.spend(r.scope, c.origin)
	}
	if !fires {
		return false
	}
	defer w.begin(r, gauge.RunTrigger, strings.TrimSpace(c.event()+" "+c.Becomes))()
	states[c.origin] = state
	w.firing = append(w.firing, key)
	w.play(r, c.Do)
	w.firing = w.firing[:len(w.firing)-1]
	return true
}

// rises notes the truth of the entities' becomes triggers, and returns those that have turned true.
func (w *World) rises(entities []Entity) (risen []candidate) {
	reading := w.Read()
	for _, e := range entities {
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

// fireRises is one round of becomes. It reports whether any trigger fired.
func (w *World) fireRises() (fired bool) {
	for _, c := range w.rises(w.Entities()) {
		ran := true // so it stays if the chain is cut
		w.inChain(func() { ran = w.fire(c, nil) })
		fired = fired || ran
	}
	return fired
}

// checkRises plays rounds of becomes until none fires.
func (w *World) checkRises() {
	for range maxRounds {
		if !w.fireRises() {
			return
		}
	}
	w.rises(w.Entities())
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
		if states, now := w.states(c); c.kind != "ability" {
			list = append(list, TriggerInfo{c.name, max(0, states[c.origin].ready-now), states[c.origin].truth})
		}
	}
	return list
}
