package act

import (
	"fmt"

	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// settle stores the pools, ends the effects whose until is true and fires what
// has become true, until nothing more happens. Last of all it reads the rates.
func (x *Executor) settle() {
	x.rounds.startCheck()
	for {
		pools, conditions := x.values.Pending()
		if !pools && !conditions && x.hasNothingUnchecked() {
			return
		}
		if pools {
			x.values.SettlePools()
		}
		if pools || conditions {
			x.values.CheckSentries()
		}
		if len(*x.uncheckedOf(compile.UntilCondition)) > 0 && x.checkUntils() {
			continue
		}
		mayRise := pools || conditions || len(*x.uncheckedOf(compile.BecomesCondition)) > 0
		if !mayRise || !x.checkRises() {
			break
		}
	}
	if len(*x.uncheckedOf(compile.RateCondition)) > 0 {
		x.checkEach(compile.RateCondition, (*Frame).readRates)
	}
}

// isTrue evaluates a condition of the frame's instance. One whose Go function panics is false, and is reported.
func (f *Frame) isTrue(condition *compile.Formula) bool {
	holds, err := f.holds(condition)
	if err != nil {
		name := f.in.rule.Spec.Name
		f.x.report(f.Self, name+condition.Text(), func() error { return fmt.Errorf("%s: it counts as false: %w", name, inFormula(condition, err)) })
	}
	return holds
}

// checkUntils runs one round of untils, and reports whether any effect ended.
func (x *Executor) checkUntils() bool {
	first := len(x.waiting.all)
	x.rounds.startRound()
	x.checkEach(compile.UntilCondition, (*Frame).checkUntil)
	if len(x.waiting.all) == first {
		return false
	}
	for in := range x.awaited(first) {
		x.startChain()
		x.end(in, ConditionMet)
	}
	return true
}

// checkUntil puts the frame's instance on the stack if its until has turned true. Past the limit of rounds, that is only noted.
func (f *Frame) checkUntil() {
	x, in := f.x, f.in
	met := in.rule.Until != nil && f.isTrue(in.rule.Until) // A reload may have taken it away.
	if !met {
		in.untilSpent = false
	}
	if !met || in.untilSpent {
		return
	}
	isAllowed := x.rounds.allows(in.target)
	if isAllowed {
		x.await(in)
		return
	}
	in.untilSpent = true
	x.reportRounds(in.target, in.rule.Spec.Name+": until")
}

// mayRise reports whether a becomes may have changed since the last check.
func (x *Executor) mayRise() bool {
	_, conditions := x.values.Pending()
	return conditions || len(*x.uncheckedOf(compile.BecomesCondition)) > 0
}

// checkRises runs one round of becomes triggers, and reports whether any was due to fire.
func (x *Executor) checkRises() (fired bool) {
	first := len(x.waiting.all)
	x.noteTruths()
	end := len(x.waiting.all)
	if end == first {
		return false
	}
	x.sortByHolder(first)
	x.sortByPriority(first)
	x.rounds.startRound()
	var partner *actor
	for at := first; at < end; at++ {
		if end-first > fewCandidates {
			partner = x.fetchHolders(x.waiting.all[at:end], partner)
		}
		c := x.waiting.all[at]
		isAllowed := x.rounds.allows(c.holder)
		fired = fired || isAllowed
		if c.trigger.Every.Given {
			x.startRepeat(&c)
		}
		in, isThere := x.instanceOf(&c)
		if isThere && isAllowed {
			x.startChain()
			x.fire(&c, in, nil)
		} else if isThere {
			x.reportRounds(c.holder, c.trigger.Label())
		}
	}
	x.waiting.all = x.waiting.all[:first]
	return fired
}

// NoteTruths notes what each becomes is now, and fires none. What a load has made true is no news.
func (x *Executor) NoteTruths() {
	first := len(x.waiting.all)
	x.noteTruths()
	for at := first; at < len(x.waiting.all); at++ {
		if c := x.waiting.all[at]; c.trigger.Every.Given {
			x.startRepeat(&c)
		}
	}
	x.waiting.all = x.waiting.all[:first]
}

// noteTruths notes what each becomes is now, and puts those that have risen on the stack. Those of one entity are in the order they fire in.
func (x *Executor) noteTruths() {
	if _, conditions := x.values.Pending(); conditions {
		x.values.CheckConditions()
	}
	if len(*x.uncheckedOf(compile.BecomesCondition)) > 0 {
		x.checkEach(compile.BecomesCondition, (*Frame).noteOwnTruths)
	}
}

func (f *Frame) noteOwnTruths() {
	x, in := f.x, f.in
	if in.dormant {
		return
	}
	for position, t := range in.rule.Triggers {
		if t.Becomes == nil || f.isTrue(t.Becomes) == in.triggers[position].truth {
			continue
		}
		c := candidate{Ref: in.ref(), trigger: t, holder: in.target, position: position}
		state := x.editState(&c, in)
		state.truth = !state.truth
		if state.truth {
			x.waiting.all = append(x.waiting.all, c)
		} else if state.repeats {
			x.setRepeat(&c, in, 0)
		}
	}
}

// Turned tells that a becomes of an entity's template has risen or fallen.
func (x *Executor) Turned(holder Entity, condition int, truth bool) {
	if !truth && x.actorTimers.Next() == schedule.Never {
		return
	}
	blueprint := x.seats[holder.Slot()].blueprint
	position := int(blueprint.Rising[condition])
	c := candidate{trigger: blueprint.Triggers[position], holder: holder, position: position}
	if truth {
		x.waiting.all = append(x.waiting.all, c)
	} else if x.stateOf(&c, nil).repeats {
		x.setRepeat(&c, nil, 0)
	}
}

// readRates brings the timers of the frame's instance to the rates that hold now.
func (f *Frame) readRates() {
	x, in := f.x, f.in
	durationRate, periodRate := f.rate(in.rule.DurationRate), f.rate(in.rule.PeriodRate)
	if durationRate != in.ends.rate || periodRate != in.beat.rate {
		now := x.nowOn(in.rule)
		in.ends.setRate(now, durationRate)
		in.beat.setRate(now, periodRate)
		x.reschedule(in)
	}
}

func (f *Frame) rate(formula *compile.Formula) float64 {
	if formula == nil {
		return 1
	}
	rate, err := f.evalFinite(formula)
	if err == nil {
		return max(rate, 0)
	}
	name := f.in.rule.Spec.Name
	f.x.report(f.Self, name+formula.Text(), func() error { return fmt.Errorf("%s: its rate counts as 1: %w", name, err) })
	return 1
}
