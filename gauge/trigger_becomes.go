package gauge

import (
	"math/bits"
	"time"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/vector"
)

// mayRise reports whether a becomes may have changed since the last check.
func (e *Engine) mayRise() bool { return len(e.graph.Noticed)+len(e.alarms[becomesNode-untilNode]) > 0 }

// checkRises runs one round of becomes triggers, and reports whether any was due to fire.
func (e *Engine) checkRises(rounds *int) bool {
	first := len(e.call.waiting)
	e.noteTruths()
	end := len(e.call.waiting)
	if end == first {
		return false
	}
	e.sortByHolder(first)
	fires := *rounds < maxRounds
	for at := first; at < end; at++ {
		if end-first > fewCandidates {
			e.fetchHolders(e.call.waiting[at:end])
		}
		if fires {
			e.call.startChain()
			e.fire(at, nil)
		} else if t, _ := e.findTrigger(&e.call.waiting[at]); t != nil {
			e.reportRounds(e.call.waiting[at].holder.slot, t.label())
		}
	}
	if e.call.waiting = e.call.waiting[:first]; fires {
		*rounds++
	}
	return fires
}

// noteTruths notes what each becomes is now, and puts those that were false before on
// the stack. Those of one entity are in the order that they fire in.
func (e *Engine) noteTruths() {
	g := &e.graph
	for i := 0; i < len(g.Noticed); i++ {
		if b := e.blocks[g.Noticed[i]]; b != nil && len(b.truths) > 0 {
			e.noteConditions(b)
			b.Noticed = false
		}
	}
	g.Noticed = g.Noticed[:0]
	for slot := range e.ringing(becomesNode) {
		e.noteEffectTruths(e.handleOf(slot))
	}
}

// noteConditions is noteTruths for the template's triggers of a whole block.
func (e *Engine) noteConditions(b *block) {
	unchecked := b.unchecked
	b.unchecked = 0
	for i, row := range b.layout.conditions {
		lanes := b.Rows[row].Stale()
		if lanes != 0 {
			w := e.evaluator.workers.main(e)
			if left := w.runPlain(b, b.kernels[row], lanes); left != 0 {
				w.run(b, row, left, 0)
			}
		}
		lanes = (lanes | unchecked) & b.used
		turned := (b.nonZero(row, lanes) ^ b.truths[i]) & lanes
		if turned == 0 {
			continue
		}
		b.truths[i] ^= turned
		e.graph.Touch(&b.Block, turned)
		for lane := range blocks.EachLane(turned & b.truths[i]) {
			e.call.waiting = append(e.call.waiting, candidate{holder: b.handles[lane], position: ^int32(i)})
		}
	}
}

// nonZero returns the lanes in which a row is not 0. It may leave out those that are not wanted.
func (b *block) nonZero(row uint32, wanted uint64) (lanes uint64) {
	const linesInRow = 8
	if bits.OnesCount64(wanted) > linesInRow {
		return vector.Differ(b.Column(row), b.Column(0))
	}
	for lane := range blocks.EachLane(wanted) {
		if *b.Cell(row, lane) != 0 {
			lanes |= 1 << lane
		}
	}
	return lanes
}

func (e *Engine) noteEffectTruths(holder handle) {
	for h := range e.triggersOf(holder) {
		if h.becomes == nil || h.in == nil || h.in.dormant {
			continue
		}
		f := e.openTrigger(&h, nil)
		x, _ := e.eval(h.becomes, &f.scope, e.buffer()) // the node reports a panic
		e.call.pop()
		if truth := calc.Truthy(x); truth != e.stateOf(&h).truth {
			e.changeState(&h).truth = truth
			if e.resetAlarm(holder.slot, becomesNode); truth {
				e.call.waiting = append(e.call.waiting, h.candidate)
			}
		}
	}
}

// templateTriggers returns, in a buffer, the state of each trigger of an entity's template. An actor has the cooldowns, and the block the truths.
func (e *Engine) templateTriggers(slot uint32, buffer *[]triggerState) []triggerState {
	record := e.entityAt(slot)
	states := sized(buffer, len(record.blueprint.triggers))
	if clear(states); record.actor != 0 {
		copy(states, e.actors.At(record.actor).triggers)
	}
	b, lane := e.home(slot)
	for i, position := range record.blueprint.rising {
		states[position].truth = b.truths[i]>>lane&1 != 0
	}
	return states
}

// setTemplateTriggers is the opposite of templateTriggers, for an entity that was just built.
func (e *Engine) setTemplateTriggers(slot uint32, states []triggerState) {
	b, lane := e.home(slot)
	for i, position := range e.blueprintOf(slot).rising {
		if states[position].truth {
			b.truths[i] |= 1 << lane
		}
	}
	b.unchecked |= 1 << lane
	e.graph.Notice(&b.Block)
	a := e.actorOf(slot)
	a.triggers = append(a.triggers[:0], states...)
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
	states := e.templateTriggers(a.slot, new([]triggerState))
	for h := range e.triggersOf(a.handle) {
		state := e.stateOf(&h)
		if h.in == nil {
			state = states[h.position]
		}
		clock, now := e.clockOf(&h)
		info := TriggerInfo{Trigger: h.spec, Source: h.name, True: state.truth}
		info.Wait, info.Steps = splitTicks(max(state.ready-now, 0), clock)
		list = append(list, info)
	}
	return list
}
