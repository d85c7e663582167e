package gauge

import (
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// checkRises runs one round of becomes triggers, and reports whether any was due to fire.
func (e *Engine) checkRises(rounds *int) bool {
	first := len(e.call.waiting)
	for slot := range e.ringing(becomesNode) {
		e.noteTruths(slot, func(h held) {
			if *rounds < maxRounds {
				e.call.waiting = append(e.call.waiting, h.candidate)
			} else {
				e.reportRounds(slot, h.label())
			}
		})
	}
	risen := e.call.waiting[first:]
	if len(risen) == 0 {
		return false
	}
	*rounds++
	slices.SortStableFunc(risen, func(a, b candidate) int { return e.compareEntities(a.holder.slot, b.holder.slot) })
	for at := first; at < first+len(risen); at++ {
		e.call.startChain()
		e.fire(e.call.waiting[at], nil)
	}
	e.call.waiting = e.call.waiting[:first]
	return true
}

// noteTruths notes what each becomes of an entity is now, and tells rose, which may be nil, of those that were false before.
func (e *Engine) noteTruths(slot uint32, rose func(held)) {
	term := -1 // of the alarm
	for h := range e.triggersOf(e.handleOf(slot)) {
		if h.becomes == nil || h.in != nil && h.in.dormant {
			continue
		}
		term++
		f := e.openTrigger(&h, nil)
		x, _ := e.eval(h.becomes, &f.scope, e.buffer()) // the node reports a panic
		e.call.pop()
		if truth := calc.Truthy(x); truth != e.stateOf(&h).truth {
			e.changeState(&h).truth = truth
			if e.turnAlarm(slot, term, truth); truth && rose != nil {
				rose(h)
			}
		}
	}
}

// turnAlarm has one term of an entity's becomes alarm wait for the opposite of a truth. What the alarm reads stays the same, so a whole plan can be kept.
func (e *Engine) turnAlarm(slot uint32, term int, truth bool) {
	n := e.locate(slot, key{kind: becomesNode})
	b := e.blockOf(n)
	i := b.PeekSide(n.Row, n.Lane()).Plan
	if i == 0 || b.Rows[n.Row].Unlinked&n.Mask() != 0 || e.evaluator.general {
		e.resetAlarm(slot, becomesNode)
		return
	}
	e.plans.At(i).recipe.terms[term].Step = unlike(truth)
	e.graph.Mark(&b.Block, n.Row, n.Mask())
}

// TriggerInfo describes a trigger that an entity holds.
type TriggerInfo struct {
	Trigger
	// Source is the name of its template or effect.
	Source string
	// Wait, or on a named clock Steps, is what is left of its cooldown.
	Wait  time.Duration
	Steps int64
	// True is what its Becomes was at the last check.
	True bool
}

// Triggers lists the entity's triggers: its template's, and then its effects', oldest first.
func (a Attributes) Triggers() (list []TriggerInfo) {
	if !a.Alive() {
		return nil
	}
	e := a.engine
	for h := range e.triggersOf(a.handle) {
		state := e.stateOf(&h)
		clock, now := e.clockOf(&h)
		info := TriggerInfo{Trigger: h.spec, Source: h.name, True: state.truth}
		info.Wait, info.Steps = splitTicks(max(state.ready-now, 0), clock)
		list = append(list, info)
	}
	return list
}
