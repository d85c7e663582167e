package gauge

import (
	"fmt"
	"time"

	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// MaxPeriods is the most periods that may fall due, over all effects, in one
// Update or Advance. A call that would run more is refused. One in which as many
// periods and endings come up that could not be counted beforehand stops there, and reports it.
const MaxPeriods = 10_000_000

type clockState struct {
	now     int64  // nanoseconds
	applied uint64 // instances so far
	// shortest is at most the shortest period in real time, or 0 if there is none.
	shortest int64
}

// A stepper is the Update or Advance in progress.
type stepper struct {
	number uint32
	// unforeseen counts the periods and endings of instances that were started or retimed during the step.
	unforeseen int
	latest     handle
	rule       *effectRule
	due        []uint32
}

func (e *Engine) startStep() {
	e.stepper.number++
	e.call.rows = usedRows{before: e.call.rows.now}
	e.stepper.unforeseen, e.call.total, e.call.start, e.call.limit = 0, 0, 0, maxRuns
}

// overran reports, in both senses, whether the step has to stop where it is.
func (e *Engine) overran() bool {
	s := &e.stepper
	if s.unforeseen < MaxPeriods && e.call.total <= maxRunsInAll {
		return false
	}
	report := Report{Subject: s.rule.spec.Name, Err: &kindError{ErrLimit, fmt.Sprintf(
		"time stopped early, after %d periods and endings that rules set off on the way, and %d runs; the last was of %s",
		s.unforeseen, e.call.total, s.rule.spec.Name)}}
	if a := (Attributes{e, s.latest}); a.Alive() {
		report.Entity, report.Subject = a, a.String()
	}
	e.reporter.queue = append(e.reporter.queue, report)
	return true
}

// periodsUntil returns how many periods fall up to a moment, but at most MaxPeriods + 1.
func (in *instance) periodsUntil(moment int64) int64 {
	if moment = min(moment, in.ends.at); in.beat.at > moment {
		return 0
	}
	return min((moment-in.beat.at)/in.period(), MaxPeriods) + 1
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
	for _, in := range e.instances.All {
		if in.rule != nil && in.rule.clock == 0 && in.beat.at != schedule.Never {
			if periods.add(in, e.clock.now+dt); shortest == 0 || in.period() < shortest {
				shortest = in.period()
			}
		}
	}
	e.clock.shortest = shortest
	return periods.check(e)
}

// runClock advances real time from one due moment to the next, so that the
// size of the step never changes what effects do. stop may be nil.
func (e *Engine) runClock(dt int64, stop func(time.Duration) bool) {
	start, end := e.clock.now, e.clock.now+dt
	e.startStep()
	for e.settle(); stop == nil || !stop(time.Duration(e.clock.now-start)); {
		if e.timers.Next() > end {
			e.clock.now = end
			return
		}
		e.clock.now = e.timers.Next()
		e.stepper.due = e.timers.Pop(e.stepper.due[:0])
		if e.runMoment(e.clock.now); e.overran() {
			return
		}
	}
}

// runMoment runs the periods and then the endings of the instances that are due, each in order of application.
func (e *Engine) runMoment(now int64) {
	first, sorted, last := len(e.call.waiting), true, uint64(0)
	for _, i := range e.stepper.due {
		in := e.instances.At(i)
		e.call.waiting = append(e.call.waiting, candidate{instanceRef: instanceRef{i, in.serial}})
		sorted, last = sorted && last < in.order, in.order
	}
	if !sorted {
		e.sortByAge(first)
	}
	// Whatever ends an instance or moves its timer meanwhile also schedules it anew.
	endings := first
	for at := first; at < first+len(e.stepper.due); at++ {
		if !sorted && len(e.stepper.due) > fewCandidates { // in order, they lie side by side
			e.fetchInstances(e.call.waiting[at : first+len(e.stepper.due)])
		}
		due := e.call.waiting[at]
		in := e.running(due.instanceRef)
		if in == nil {
			continue
		}
		beats := in.beat.at == now
		if beats {
			in.beat.set(now, in.every)
		}
		if in.ends.at == now {
			e.call.waiting[endings], endings = due, endings+1
		} else {
			e.schedule(due.index, in)
		}
		if beats {
			e.runPeriod(due.index, in)
		}
	}
	e.call.waiting = e.call.waiting[:endings]
	for i, in := range e.awaited(first) {
		if in.ends.at == now {
			e.countDue(in)
			e.expire(i, in)
		}
	}
	e.settle()
}

func (e *Engine) runPeriod(i uint32, in *instance) {
	e.countDue(in)
	if e.touch(in.target); !in.dormant {
		e.announceEffect(i, EffectTicked, "")
		if len(in.rule.do.statements) > 0 {
			e.runPart(e.stepper.latest, i, in, &in.rule.do)
		}
	}
}

// countDue starts the chain of a period or an ending.
func (e *Engine) countDue(in *instance) {
	s := &e.stepper
	if s.latest, s.rule = e.handleOf(in.target), in.rule; in.step == s.number {
		s.unforeseen++
	}
	e.call.startChain()
}

// Advance moves one of the entity's named clocks on by whole steps. It settles
// pools and checks every until and becomes as Update does; listeners hear at the next Update.
func (a Attributes) Advance(clock ID, steps int) error {
	e, err := a.enter()
	if err != nil {
		return err
	}
	if e.call.depth > 0 {
		return ErrBusy
	}
	if err := e.rules.checkID(clock); err != nil {
		return a.fail(fmt.Errorf("clock: %w", err))
	}
	if steps < 0 {
		return a.fail(invalid(fmt.Sprintf("%s cannot go back: the number of steps is %d", e.Name(clock), steps)))
	}
	left, periods := min(int64(steps), maxTicks), tally{}
	for _, in := range e.onClock(a.slot, clock) {
		periods.add(in, left)
	}
	if err := periods.check(e); err != nil {
		return a.fail(err)
	}
	e.startStep()
	for e.settle(); left > 0 && a.Alive(); {
		if left -= e.step(a.slot, clock, left); len(e.stepper.due) > 0 {
			if e.runMoment(0); e.overran() {
				break
			}
		}
	}
	e.deliverReports()
	return nil
}

// step moves a named clock to its next due moment, or by most steps, and returns how far.
func (e *Engine) step(slot uint32, clock ID, most int64) int64 {
	for _, in := range e.onClock(slot, clock) {
		most = min(most, in.beat.at, in.ends.at)
	}
	e.stepper.due = e.stepper.due[:0]
	for i, in := range e.onClock(slot, clock) {
		for _, moment := range [...]*int64{&in.beat.at, &in.ends.at} {
			if *moment != schedule.Never {
				*moment -= most
			}
		}
		for t := range in.triggers {
			in.triggers[t].ready = max(in.triggers[t].ready-most, 0)
		}
		if in.beat.at == 0 || in.ends.at == 0 {
			e.stepper.due = append(e.stepper.due, i)
		}
		e.effectsChanged(slot)
	}
	return most
}

func (e *Engine) onClock(slot uint32, clock ID) func(func(uint32, *instance) bool) {
	return func(yield func(uint32, *instance) bool) {
		for i, in := range e.effectsOf(slot) {
			if in.rule.clock == clock && !yield(i, in) {
				return
			}
		}
	}
}
