package act

import (
	"fmt"
	"time"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// MaxPeriods is the most periods that may fall due in one step of time.
const MaxPeriods = 10_000_000

// clock is the executor's counts of time.
type clock struct {
	now     int64  // nanoseconds
	applied uint64 // instances so far
	// shortest is at most the shortest period in real time, or 0 if there is none.
	shortest int64
}

// Now returns the time, in nanoseconds.
func (x *Executor) Now() int64 { return x.now }

// A stepper is the step of time in progress.
type stepper struct {
	number uint32
	// unforeseen counts the periods and endings of instances that were started or retimed during the step.
	unforeseen int
	// latest and latestRule say what was last due, for the report if the step has to stop.
	latest     Entity
	latestRule *spec.Site

	// These are what is due at the present moment.
	due, dueActors     []uint32
	inOrder, repeating []Ref
	holders            []Entity
}

func (s *stepper) dropScratch() { *s = stepper{number: s.number} }

func (x *Executor) startStep() {
	x.stepper.number++
	x.stepper.unforeseen = 0
	x.budget = budget{limit: maxRuns}
}

// overran reports whether the step has passed its limits.
func (x *Executor) overran() bool {
	return x.stepper.unforeseen >= MaxPeriods || x.total > maxRunsInAll
}

func (x *Executor) reportOverrun() {
	s := &x.stepper
	x.game.Report(s.latest, s.latestRule.Name, fault.Limitf(
		"time stopped early, after %d periods and endings that rules set off on the way, and %d runs; the last was of %s",
		s.unforeseen, x.total, s.latestRule.Name))
}

// Run advances real time from one due moment to the next, so that the size of the step never changes
// what happens. It asks stop, which may be nil, wherever pools have settled, and goes no further once that returns true.
func (x *Executor) Run(dt int64, stop func(passed time.Duration) bool) {
	start, end := x.now, x.now+dt
	s := &x.stepper
	x.startStep()
	x.settle()
	for stop == nil || !stop(time.Duration(x.now-start)) {
		next := min(x.timers.Next(), x.actorTimers.Next())
		if next > end {
			x.now = end
			return
		}
		x.now = next
		s.due = x.timers.Pop(next, s.due[:0])
		s.dueActors = s.dueActors[:0]
		if x.actorTimers.Next() == next {
			s.dueActors = x.actorTimers.Pop(next, s.dueActors)
		}
		x.runMoment(next)
		if x.overran() {
			x.reportOverrun()
			return
		}
	}
}

// Advance moves one of an entity's named clocks on by whole steps.
func (x *Executor) Advance(e Entity, clock ID, steps int64) {
	x.startStep()
	x.settle()
	for steps > 0 && x.Alive(e) {
		steps -= x.step(e, clock, steps)
		if len(x.stepper.due) == 0 {
			continue
		}
		x.runMoment(0)
		if x.overran() {
			x.reportOverrun()
			break
		}
	}
}

// step moves a named clock to its next due moment, or by most steps, and returns how far.
func (x *Executor) step(e Entity, clock ID, most int64) int64 {
	onClock := x.inList(e.Slot(), compile.OnClock.Of(clock))
	for _, in := range onClock {
		most = min(most, in.beat.at, in.ends.at, in.again)
	}
	s := &x.stepper
	s.due = s.due[:0]
	s.dueActors = s.dueActors[:0]
	for i, in := range onClock {
		x.edit(in)
		in.countDown(most)
		if min(in.beat.at, in.ends.at, in.again) == 0 {
			s.due = append(s.due, i)
		}
		x.show(in)
	}
	return most
}

// countDown takes some steps off all the times of an instance on a named clock.
func (in *instance) countDown(steps int64) {
	for _, moment := range [...]*int64{&in.beat.at, &in.ends.at, &in.again} {
		if *moment != schedule.Never {
			*moment -= steps
		}
	}
	for i := range in.triggers {
		state := &in.triggers[i]
		state.ready = max(state.ready-steps, 0)
		state.again = max(state.again-steps, 0)
	}
}

// runMoment does all that is due: first the periods and then the endings, each in order of
// application. Then it forgets the truths of the triggers that repeat, and settles.
func (x *Executor) runMoment(now int64) {
	s := &x.stepper
	if x.IsOutdated {
		x.game.Hear()
	}
	wereSorted := x.orderDue(now)
	due, endings := s.inOrder, 0
	for at, ref := range due {
		if !wereSorted && len(due) > fewCandidates { // In order, they lie side by side.
			x.fetchInstances(due[at:])
		}
		in := x.instances.At(ref.Index)
		if in.is(ref) && x.runPeriod(ref.Index, in, now) {
			due[endings] = ref
			endings++
		}
	}
	for _, ref := range due[:endings] {
		// Whatever has moved its end meanwhile has also scheduled it anew.
		if in := x.instances.At(ref.Index); in.is(ref) && in.ends.at == now {
			x.countDue(in)
			x.expire(ref.Index, in)
		}
	}
	for _, ref := range s.repeating {
		x.forgetDue(ref, now)
	}
	for _, holder := range s.holders {
		x.forgetDueOfTemplate(holder)
	}
	x.settle()
}

// orderDue lists the instances that are due, oldest first, and reports whether they came that way.
func (x *Executor) orderDue(now int64) (wereSorted bool) {
	s := &x.stepper
	s.inOrder = s.inOrder[:0]
	s.repeating = s.repeating[:0]
	s.holders = s.holders[:0]
	for _, i := range s.dueActors {
		s.holders = append(s.holders, x.actors.At(i).entity)
	}
	wereSorted = true
	var last uint64
	for _, i := range s.due {
		in := x.instances.At(i)
		s.inOrder = append(s.inOrder, Ref{i, in.serial})
		if in.again == now {
			s.repeating = append(s.repeating, Ref{i, in.serial})
		}
		wereSorted = wereSorted && last < in.order
		last = in.order
	}
	if !wereSorted {
		x.sortRefs(s.inOrder)
	}
	return wereSorted
}

// A duration and its period are rounded apart, so the last period can fall a few nanoseconds
// after the end. One that is late by less than both of these runs at the end.
const (
	mostLateness   = 10_000 // nanoseconds
	partsOfAPeriod = 100
)

// runPeriod runs the period of an instance that is due, if it has one now, and reports whether it is also to end now.
func (x *Executor) runPeriod(i uint32, in *instance, now int64) (ends bool) {
	ends = in.ends.at == now
	late := in.beat.at - now
	beats := late == 0 || ends && in.rule.Clock == 0 && late < mostLateness && late*partsOfAPeriod < in.period()
	if beats {
		x.edit(in)
		x.countDue(in)
		if in.rule.RetakesEvery {
			x.retakeEvery(i, in)
		}
		in.beat.set(now, in.every)
	}
	if !ends {
		x.schedule(i, in)
	}
	if beats && !in.dormant {
		x.tick(i, in)
	}
	return ends
}

// tick runs the do of an instance.
func (x *Executor) tick(i uint32, in *instance) {
	x.announce(i, in, Ticked, "")
	if len(in.rule.Do.Parts) > 0 {
		x.openInstance(i, in).run(&in.rule.Do, nil)
		x.Close()
	}
}

// retakeEvery takes the time to the next period of an effect without a duration. One that cannot be used keeps the last.
func (x *Executor) retakeEvery(i uint32, in *instance) {
	r := in.rule
	f := x.openInstance(i, in)
	defer x.Close()
	f.dice.stream = r.Do.Stream
	value, err := f.evalFinite(r.Every.Formula)
	every := in.every
	if err == nil && value > 0 {
		every, err = compile.ToTicks(value, r.Clock)
	}
	if err != nil {
		x.report(in.target, "every "+r.Spec.Name, func() error { return fmt.Errorf("%s keeps its last period: every: %w", r.Spec.Name, err) })
		return
	}
	f.spend()
	if every != in.every {
		in.every = every
		in.step = x.stepper.number
		if r.Clock == 0 {
			x.notePeriod(in.period())
		}
	}
}

// countDue starts the chain of a period or an ending.
func (x *Executor) countDue(in *instance) {
	s := &x.stepper
	s.latest = in.target
	s.latestRule = &in.rule.Do.Site
	if in.step == s.number {
		s.unforeseen++
	}
	x.startChain()
}
