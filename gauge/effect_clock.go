package gauge

import (
	"fmt"

	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// MaxPeriods is the most periods that may fall due, over all effects, in one
// Update or Advance. A call that would run more is refused.
const MaxPeriods = 10_000_000

type clockState struct {
	now     int64  // nanoseconds
	applied uint64 // instances so far
	// shortest is at most the shortest period in real time, or 0 if there is none.
	shortest int64
}

func (e *Engine) now(in *instance) int64 {
	if in.rule.clock != 0 {
		return 0
	}
	return e.clock.now
}

// until returns the ticks from now to a moment on an instance's clock.
func (e *Engine) until(in *instance, moment int64) int64 {
	if moment == schedule.Never {
		return moment
	}
	return moment - e.now(in)
}

func (e *Engine) left(i uint32) int64 {
	return e.until(&e.instances.Items[i], e.instances.Items[i].ends)
}

func (e *Engine) setTimer(i uint32) {
	in := &e.instances.Items[i]
	if in.rule.clock != 0 {
		return
	}
	e.timers.Set(i, min(in.beat, in.ends))
	if in.every != schedule.Never && (e.clock.shortest == 0 || in.every < e.clock.shortest) {
		e.clock.shortest = in.every
	}
}

// periodsUntil returns how many periods fall up to a moment, but at most MaxPeriods + 1.
func (in *instance) periodsUntil(moment int64) int64 {
	if moment = min(moment, in.ends); in.beat > moment {
		return 0
	}
	return min((moment-in.beat)/in.every, MaxPeriods) + 1
}

// A tally adds up the periods that a step of time would run.
type tally struct {
	total, most int64
	busiest     *instance
}

func (t *tally) add(in *instance, until int64) {
	n := in.periodsUntil(until)
	if t.total += n; n > t.most {
		t.most, t.busiest = n, in
	}
}

func (t *tally) check(e *Engine) error {
	if t.total <= MaxPeriods {
		return nil
	}
	return &kindError{ErrLimit, fmt.Sprintf("more than %d periods would fall due at once, the most of them from %s on %s; advance in smaller steps",
		MaxPeriods, t.busiest.rule.spec.Name, e.attributes(t.busiest.target))}
}

// checkPeriods refuses a step of time that would take too long. It only
// visits the instances if a quick upper bound is past the limit.
func (e *Engine) checkPeriods(dt int64) error {
	if e.timers.Next() > e.clock.now+dt || e.clock.shortest == 0 ||
		dt/e.clock.shortest < MaxPeriods/int64(e.instances.Len()) {
		return nil
	}
	periods, shortest := tally{}, int64(0)
	for i := range e.instances.Items {
		if in := &e.instances.Items[i]; in.rule != nil && in.rule.clock == 0 && in.every != schedule.Never {
			if periods.add(in, e.clock.now+dt); shortest == 0 || in.every < shortest {
				shortest = in.every
			}
		}
	}
	e.clock.shortest = shortest
	return periods.check(e)
}

// runClock advances real time from one due moment to the next, so that the
// size of the step never changes what effects do.
func (e *Engine) runClock(dt int64) {
	end := e.clock.now + dt
	e.settle()
	for e.timers.Next() <= end {
		e.clock.now = e.timers.Next()
		e.due = e.timers.Pop(e.due[:0])
		e.sortByAge(e.due)
		e.runMoment(e.clock.now)
	}
	e.clock.now = end
}

// runMoment runs the periods and then the endings of the instances in e.due.
func (e *Engine) runMoment(now int64) {
	ending := e.due[:0]
	for _, i := range e.due {
		in := &e.instances.Items[i]
		if in.beat == now {
			if in.beat = after(now, in.every); !in.dormant {
				e.runSteps(i, "do", in.rule.do)
				e.announceEffect(i, EffectTicked, "")
			}
		}
		if in.ends == now {
			ending = append(ending, i)
		} else {
			e.setTimer(i)
		}
	}
	for _, i := range ending {
		e.end(i, EndExpired)
	}
	e.settle()
}

// Advance moves one of the entity's named clocks on by whole steps. It settles
// pools and checks every until as Update does; listeners hear at the next Update.
func (a Attributes) Advance(clock ID, steps int) error {
	e, err := a.writable()
	if err != nil {
		return err
	}
	if err := e.checkID(clock); err != nil {
		return a.fail(fmt.Errorf("clock: %w", err))
	}
	if steps < 0 {
		return a.fail(invalid(fmt.Sprintf("%s cannot go back: the number of steps is %d", e.names[clock], steps)))
	}
	left, periods := min(int64(steps), maxTicks), tally{}
	for i := range e.onClock(a.slot, clock) {
		periods.add(&e.instances.Items[i], left)
	}
	if err := periods.check(e); err != nil {
		return a.fail(err)
	}
	e.settle()
	for left > 0 {
		left -= e.step(a.slot, clock, left)
	}
	e.deliverReports()
	return nil
}

// step moves a named clock to its next due moment, or by most steps, and returns how far.
func (e *Engine) step(slot uint32, clock ID, most int64) int64 {
	for i := range e.onClock(slot, clock) {
		most = min(most, e.instances.Items[i].beat, e.instances.Items[i].ends)
	}
	e.due = e.due[:0]
	for i := range e.onClock(slot, clock) {
		in := &e.instances.Items[i]
		for _, moment := range [...]*int64{&in.beat, &in.ends} {
			if *moment != schedule.Never {
				*moment -= most
			}
		}
		if in.beat == 0 || in.ends == 0 {
			e.due = append(e.due, i)
		}
	}
	if len(e.due) > 0 {
		e.runMoment(0)
	}
	return most
}

func (e *Engine) onClock(slot uint32, clock ID) func(func(uint32) bool) {
	return func(yield func(uint32) bool) {
		for i := e.entities[slot].firstEffect; i != 0; i = e.instances.Items[i].next {
			if e.instances.Items[i].rule.clock == clock && !yield(i) {
				return
			}
		}
	}
}

// settle stores the pools and ends the effects whose until is true, until nothing more ends.
func (e *Engine) settle() {
	for again := len(e.unsettled)+len(e.unchecked) > 0; again; {
		e.settlePools()
		again = e.checkUntils()
	}
}

// untilChanged notes that an instance with an until came, went or changed.
// An entity's until node is always either armed or in the unchecked list, so
// effects whose condition reads nothing new cost nothing.
func (e *Engine) untilChanged(i uint32) {
	in := &e.instances.Items[i]
	if in.rule.until == nil {
		return
	}
	ref := e.locate(in.target, key{kind: untilNode})
	if ref == 0 {
		ref = e.materialise(in.target, key{kind: untilNode})
		e.unchecked = append(e.unchecked, e.handleOf(in.target))
	}
	e.graph.Unlink(ref)
}

// checkUntils reports whether any effect ended.
func (e *Engine) checkUntils() bool {
	e.due = e.due[:0]
	for _, h := range e.unchecked {
		if !e.isAlive(h) {
			continue
		}
		ref := e.locate(h.slot, key{kind: untilNode})
		if ref == 0 || e.graph.Blocks[ref.Block()].Armed&ref.Mask() != 0 {
			continue
		}
		count := e.current(ref)
		e.graph.Blocks[ref.Block()].Armed |= ref.Mask()
		for i := e.entities[h.slot].firstEffect; count > 0 && i != 0; i = e.instances.Items[i].next {
			if in := &e.instances.Items[i]; in.rule.until != nil {
				s := e.scopeOf(in)
				if x, _ := e.eval(in.rule.until, &s, &e.scratch); truthy(x) { // the node reports a panic
					e.due = append(e.due, i)
				}
			}
		}
	}
	e.unchecked = e.unchecked[:0]
	e.sortByAge(e.due)
	for _, i := range e.due {
		e.end(i, EndConditionMet)
	}
	return len(e.due) > 0
}
