package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A trigger is one of a rule's triggers. Its part is such as "after take 1" or "named thorns".
type trigger struct {
	gauge.Trigger
	origin
}

// A triggerState is what a holder keeps for one trigger.
type triggerState struct {
	truth bool
	ready int64 // when its cooldown is over
	again int64 // when its truth is forgotten, or 0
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

// moment returns "before", "after" or "becomes".
func (t trigger) moment() string { return strings.Fields(t.event())[0] }

// numbered tells a rule's triggers apart by their names, or else by their place among those on the same event.
func numbered(kind, name string, specs []gauge.Trigger) (list []trigger) {
	seen := map[string]int{}
	for _, spec := range specs {
		t := trigger{Trigger: spec}
		t.origin = origin{kind, name, "named " + t.Name}
		if t.Name == "" {
			t.part = fmt.Sprint(t.event(), " ", seen[t.event()])
			seen[t.event()]++
		}
		list = append(list, t)
	}
	return list
}

// carryOver gives the states of triggers to their successors after a reload. The successor of a named
// trigger has its name. That of any other has the same event, and the same formula and number;
// failing that the same formula; failing that the same number.
func (r *rules) carryOver(old, revised []trigger, states map[origin]triggerState, clock string, now int64) map[origin]triggerState {
	old = slices.DeleteFunc(slices.Clone(old), func(t trigger) bool { return !states[t.origin].truth && states[t.origin].ready <= now })
	carried := map[origin]triggerState{}
	for _, same := range []func(a, b trigger) bool{
		func(a, b trigger) bool { return a.Becomes == b.Becomes && a.part == b.part },
		func(a, b trigger) bool { return a.Becomes == b.Becomes },
		func(a, b trigger) bool { return a.part == b.part },
	} {
		old = slices.DeleteFunc(old, func(a trigger) bool {
			for _, b := range revised {
				_, taken := carried[b.origin]
				matches := a.event() == b.event() && same(a, b)
				if a.Name != "" {
					matches = a.Name == b.Name && a.moment() == b.moment()
				}
				if !taken && a.name == b.name && matches {
					carried[b.origin] = r.inherit(b, states[a.origin], clock, now)
					return true
				}
			}
			return false
		})
	}
	return carried
}

// inherit returns what a trigger makes of its predecessor's state. One that is true, and has gained a fixed every, starts to repeat.
func (r *rules) inherit(t trigger, state triggerState, clock string, now int64) triggerState {
	seconds, _ := r.constant(t.Every)
	interval, _ := units(seconds, clock)
	if !given(t.Every) {
		state.again = 0
	} else if state.truth && state.again == 0 && interval > 0 {
		state.again = now + interval
	}
	return state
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

// inForce reports whether a candidate's effect, if it has one, still runs and is not outranked.
func (w *World) inForce(c candidate) bool { return c.owner == nil || w.active(c.owner) }

// An event is a run of an instant, or an application, an ending or a use, as triggers hear it.
type event struct {
	scope
	verb      string    // "apply", "end" or "use"; blank for an instant
	names     []string  // the rule's name and labels
	of        *instance // whose parameters it has, as they are at each trigger's turn
	cancelled bool
}

// eventOf returns an event of an effect or an ability.
func eventOf(verb string, in *instance, labels []string) *event {
	ev := &event{scope: in.scope, verb: verb, names: append([]string{in.name}, labels...), of: in}
	ev.roles = overlaid(in.givenRoles, ev.roles)
	return ev
}

// is reports whether a trigger's before or after names the event.
func (ev *event) is(text string) bool {
	verb, name := line.ParseEvent(text)
	return text != "" && verb == ev.verb && slices.Contains(ev.names, name)
}

// before and after say which key of a trigger is to name an event.
func before(t gauge.Trigger) string { return t.Before }
func after(t gauge.Trigger) string  { return t.After }

// candidates returns the triggers that an event concerns, in order.
func (w *World) candidates(key func(gauge.Trigger) string, ev *event) (list []candidate) {
	for _, role := range append([]string{""}, slices.Sorted(maps.Keys(ev.roles))...) {
		for _, holder := range w.inRole(role, ev.scope) {
			for _, c := range w.held(holder) {
				if ev.is(key(c.Trigger)) && c.As == role && w.Mask(c.Tags).Within(ev.query) {
					list = append(list, c)
				}
			}
		}
	}
	return byPriority(list)
}

func byPriority(list []candidate) []candidate {
	slices.SortStableFunc(list, func(a, b candidate) int { return cmp.Compare(b.Priority, a.Priority) })
	return list
}

// raise gives an event's candidates their turns, until one cancels it.
func (w *World) raise(key func(gauge.Trigger) string, ev *event) {
	for _, c := range w.candidates(key, ev) {
		if ev.of != nil {
			ev.params = ev.of.scope.params
		}
		if !ev.cancelled {
			w.fire(c, ev)
		}
	}
}

// triggerRun starts a run of a trigger, for an event or, for becomes, none.
func (w *World) triggerRun(c candidate, ev *event) *run {
	sc := scope{self: c.holder}
	if c.owner != nil {
		sc = w.scopeOf(c.owner)
	}
	sc.params = overlaid(sc.params)
	if ev != nil {
		sc.query, sc.params = ev.query, overlaid(ev.params, sc.params)
		sc.roles = overlaid(map[string]Entity{"target": ev.self}, ev.roles, sc.roles)
	}
	r := w.newRun(c.origin, sc)
	r.owner = c.owner
	if c.Before != "" {
		r.ahead = ev
	}
	return r
}

// fire gives a trigger its turn.
func (w *World) fire(c candidate, ev *event) {
	key := ruleOn{c.holder, c.origin}
	if w.cut || !w.inForce(c) || !c.Echo && slices.Contains(w.firing, key) {
		return
	}
	r := w.triggerRun(c, ev)
	fires, cooldown, ok := w.test(c, r.scope)
	if !ok {
		return
	}
	w.spend(r.scope, c.origin)
	if !fires {
		return
	}
	w.nest(r, gauge.RunTrigger, strings.TrimSpace(c.event()+" "+c.Becomes), func() {
		if cooldown > 0 {
			states, now := w.states(c)
			state := states[c.origin]
			state.ready = now + cooldown
			states[c.origin] = state
		}
		w.deeds++
		w.firing = append(w.firing, key)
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
