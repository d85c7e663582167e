package gauge

import (
	"fmt"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// maxRounds is how often, at one point in time, untils may end effects and becomes triggers may fire.
const maxRounds = 100

// settle stores the pools, ends the effects whose until is true and fires what
// has become true, until nothing more happens. Last of all it reads the rates.
func (e *Engine) settle() {
	for rounds := 0; len(e.unsettled)+len(e.alarms[0]) > 0 || e.mayRise(); {
		e.settlePools()
		if !e.checkUntils(&rounds) && !e.checkRises(&rounds) {
			break
		}
	}
	for slot := range e.ringing(rateNode) {
		for i, in := range e.effectsOf(slot) {
			if in.rule.durationRate != nil || in.rule.periodRate != nil {
				e.readRates(i, in)
			}
		}
	}
}

// resetAlarms notes that an instance came, went or changed.
func (e *Engine) resetAlarms(in *instance) {
	for _, alarm := range in.rule.alarms {
		e.resetAlarm(in.target, alarm)
	}
}

// resetAlarm notes that the conditions of an alarm are no longer the same. An
// alarm node is always either armed or in its list, so conditions that read nothing new cost nothing.
func (e *Engine) resetAlarm(slot uint32, alarm kind) {
	n := e.locate(slot, key{kind: alarm})
	if n.Row == 0 {
		n = e.materialise(slot, key{kind: alarm})
		e.alarms[alarm-untilNode] = append(e.alarms[alarm-untilNode], alarmRef{n.Block(), n.Row, n.Mask()})
	}
	e.unlink(n)
}

// An alarmRef is some alarm nodes that have gone stale. By their turn, the lanes or the row may be another's.
type alarmRef struct {
	block, row uint32
	lanes      uint64
}

// ringing empties an alarm's list, and yields the entities where some condition needs a closer look.
func (e *Engine) ringing(alarm kind) func(func(uint32) bool) {
	return func(yield func(uint32) bool) {
		list := &e.alarms[alarm-untilNode]
		end := len(*list)
		for i := range end {
			ref := (*list)[i]
			for lane := range blocks.EachLane(e.rearm(ref, alarm)) {
				yield(e.blocks[ref.block].handles[lane].slot)
			}
		}
		*list = (*list)[:copy(*list, (*list)[end:])]
	}
}

// rearm evaluates some alarm nodes and arms them, and returns the lanes whose count is not 0.
func (e *Engine) rearm(ref alarmRef, alarm kind) (ringing uint64) {
	b, row := e.blocks[ref.block], ref.row
	if b == nil || row < b.extra.first || int(row) >= len(b.Rows) || b.extra.at(row).kind != alarm {
		return 0
	}
	lanes := ref.lanes & b.Rows[row].Live &^ b.Peek(row).Armed
	e.evaluator.workers.main(e).run(b, row, lanes&^b.Rows[row].Fresh, 0)
	b.Arm(row, lanes)
	for lane := range blocks.EachLane(lanes) {
		if *b.Cell(row, lane) > 0 {
			ringing |= 1 << lane
		}
	}
	return ringing
}

// checkUntils runs one round of untils, and reports whether any effect ended.
func (e *Engine) checkUntils(rounds *int) bool {
	first := len(e.call.waiting)
	for slot := range e.ringing(untilNode) {
		for i, in := range e.effectsOf(slot) {
			if in.rule.until == nil {
				continue
			}
			x, _ := e.evalOn(in, in.rule.until) // the node reports a panic
			switch met := calc.Truthy(x); {
			case met == in.untilSpent:
			case met && *rounds < maxRounds:
				e.await(i)
			default:
				if in.untilSpent = met; met {
					e.reportRounds(slot, in.rule.spec.Name+": until")
				}
				e.resetAlarm(slot, untilNode)
				e.touch(slot)
			}
		}
	}
	if len(e.call.waiting) == first {
		return false
	}
	*rounds++
	e.sortByAge(first)
	for i := range e.awaited(first) {
		e.call.startChain()
		e.end(i, EndConditionMet)
	}
	return true
}

func (e *Engine) reportRounds(slot uint32, what string) {
	if e.firstTime(address{slot: slot}, faultKey{kind: chainCut, text: what}) {
		e.report(slot, 0, &kindError{ErrLimit, fmt.Sprintf("%s is true after %d rounds of until and becomes, so it is only noted", what, maxRounds)})
	}
}
