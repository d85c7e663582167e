package act

import (
	"fmt"

	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// A becomes with every repeats by being forgotten: when its time is up, its truth is
// set back to false, so that the next check finds a new rise if the formula still holds.

// startRepeat takes the time of a trigger that has risen.
func (x *Executor) startRepeat(c *candidate) {
	in := x.running(c.Ref)
	if in == nil && c.Serial != 0 || !x.Alive(c.holder) {
		return
	}
	t := c.trigger
	wait := t.Every.Ticks
	if t.Every.Formula != nil {
		clock, _ := x.clockOf(in)
		f := x.push(c.holder)
		f.dice.stream = t.Stream
		f.enterTrigger(c, in, nil)
		var err error
		wait, err = f.takeWait("every", &t.Every, clock)
		if err == nil {
			f.spend()
		} else {
			x.report(c.holder, "every "+t.Label(), func() error { return fmt.Errorf("%s does not repeat: %w", t.Label(), err) })
		}
		x.Close()
	}
	x.setRepeat(c, in, wait)
}

// setRepeat has a trigger repeat after some ticks or, with 0, not at all.
func (x *Executor) setRepeat(c *candidate, in *instance, wait int64) {
	state := x.editState(c, in)
	_, now := x.clockOf(in)
	state.repeats = wait > 0
	state.again = 0
	if state.repeats {
		state.again = min(after(now, wait), schedule.Never-1)
	}
	if in != nil {
		in.again = nextRepeat(in.triggers)
		x.timers.Set(c.Index, in.due())
	} else {
		x.scheduleActor(c.holder)
	}
}

func (x *Executor) scheduleActor(e Entity) {
	i := x.seats[e.Slot()].index
	x.actorTimers.Set(i, nextRepeat(x.actors.At(i).triggers))
}

// nextRepeat returns the first moment at which any of some triggers repeats, or Never.
func nextRepeat(states []triggerState) int64 {
	next := int64(schedule.Never)
	for _, state := range states {
		if state.repeats {
			next = min(next, state.again)
		}
	}
	return next
}

// forgetAllDue forgets the truth of each trigger that repeats at the present moment.
func (x *Executor) forgetAllDue(now int64) {
	for _, in := range x.stepper.repeating {
		if x.stepper.stillRuns(in) {
			x.forgetDue(in, now)
		}
	}
	for _, holder := range x.stepper.holders {
		x.forgetDueOfTemplate(holder)
	}
}

// forgetDue forgets the truth of those triggers of an instance whose time is up.
func (x *Executor) forgetDue(in *instance, now int64) {
	ref := in.ref()
	for position, t := range in.rule.Triggers {
		if state := &in.triggers[position]; state.repeats && state.again == now {
			state.truth = false
			x.countRepeat(in.target, t)
			x.setRepeat(&candidate{Ref: ref, holder: in.target, position: position}, in, 0)
		}
	}
	x.uncheck(in, compile.BecomesCondition)
}

// forgetDueOfTemplate is forgetDue for the triggers of an entity's template.
func (x *Executor) forgetDueOfTemplate(holder Entity) {
	if !x.Alive(holder) {
		return
	}
	blueprint := x.seats[holder.Slot()].blueprint
	for condition, position := range blueprint.Rising {
		c := candidate{holder: holder, position: int(position)}
		if state := x.stateOf(&c, nil); state.repeats && state.again == x.now {
			x.values.SetTruth(holder.Slot(), condition, false)
			x.countRepeat(holder, blueprint.Triggers[position])
			x.setRepeat(&c, nil, 0)
		}
	}
}

// countRepeat counts a repetition as a period that could not be foreseen.
func (x *Executor) countRepeat(holder Entity, t *compile.Trigger) {
	x.stepper.unforeseen++
	x.stepper.latest = holder
	x.stepper.latestRule = &t.Site
}
