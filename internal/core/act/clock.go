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

// Periods returns how often an instance, or the triggers of a template, have been due so far.
func (x *Executor) Periods() int64 { return x.stepper.periods }

// A stepper is the step of time in progress.
type stepper struct {
	number uint32
	// periods counts the instances and holders that were due, over all steps so far.
	periods int64
	// unforeseen counts the periods and endings of instances that were started or retimed during the step.
	unforeseen int
	// latest and latestRule say what was last due, for the report if the step has to stop.
	latest     Entity
	latestRule *spec.Site

	// youngest is the order of the last instance that started before the present moment.
	youngest uint64
	// These are what is due at the present moment.
	due, dueActors    []uint32
	ending, repeating []*instance
	holders           []Entity
}

func (s *stepper) dropScratch() { *s = stepper{number: s.number, periods: s.periods} }

func (x *Executor) startStep() {
	x.stepper.number++
	x.stepper.unforeseen = 0
	x.news++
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
	s := &x.stepper
	start, end := x.now, x.now+dt
	x.startStep()
	x.settle()
	if stop == nil && min(x.timers.Next(), x.actorTimers.Next()) > end { // Most ticks of a game end here.
		x.now = end
		return
	}
	for stop == nil || !stop(time.Duration(x.now-start)) {
		s.due = s.due[:0]
		s.holders = s.holders[:0]
		for len(s.due)+len(s.holders) == 0 {
			forHolders := x.actorTimers.Next()
			x.now = x.timers.Pop(min(end, forHolders), &s.due)
			if x.now == forHolders {
				x.takeDueHolders()
			} else if len(s.due) == 0 {
				return
			}
		}
		x.runMoment(x.now)
		if x.overran() {
			x.reportOverrun()
			return
		}
	}
}

// takeDueHolders lists the entities whose templates have a trigger that repeats now.
func (x *Executor) takeDueHolders() {
	s := &x.stepper
	s.dueActors = s.dueActors[:0]
	x.actorTimers.Pop(x.now, &s.dueActors)
	for _, i := range s.dueActors {
		s.holders = append(s.holders, x.actors.At(i).entity)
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
	for in := range onClock {
		most = min(most, in.beat.at, in.ends.at, in.again)
	}
	s := &x.stepper
	s.due = s.due[:0]
	s.holders = s.holders[:0]
	for in := range onClock {
		x.edit(in)
		in.countDown(most)
		if min(in.beat.at, in.ends.at, in.again) == 0 {
			s.due = append(s.due, in.index)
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
	s.periods += int64(len(s.due) + len(s.holders))
	s.youngest = x.applied
	s.ending = s.ending[:0]
	s.repeating = s.repeating[:0]
	if len(s.due) == 1 {
		x.runPeriod(s.due[0], now)
	} else {
		x.runPeriods(now)
	}
	for at, in := range s.ending {
		if len(s.ending) > fewCandidates {
			x.fetchEndings(s.ending[at:])
		}
		// Whatever has moved its end meanwhile has also scheduled it anew.
		if s.stillRuns(in) && in.ends.at == now {
			x.countDue(in)
			x.expire(in)
		}
	}
	if len(s.repeating)+len(s.holders) > 0 {
		x.forgetAllDue(now)
	}
	x.settle()
}

// runPeriods is runPeriod for all the instances that are due, in order of application.
func (x *Executor) runPeriods(now int64) {
	due := x.stepper.due
	wereUnsorted := x.orderDue()
	isScattered := wereUnsorted && len(due) > fewCandidates // In order, they lie side by side.
	for at, i := range due {
		if isScattered {
			x.fetchInstances(due[at:])
		}
		x.runPeriod(i, now)
	}
}

// stillRuns reports whether the record of an instance that is due still has that one. It may have ended before its turn.
func (s *stepper) stillRuns(in *instance) bool { return !in.ended && in.order <= s.youngest }

// orderDue puts the instances that are due in order of application, and reports whether they came in another.
func (x *Executor) orderDue() (wereUnsorted bool) {
	var last uint64
	for _, i := range x.stepper.due {
		order := x.instances.Direct(i).order
		if order < last {
			x.sortInstances(x.stepper.due)
			return true
		}
		last = order
	}
	return false
}

// A duration and its period are rounded apart, so the last period can fall a few nanoseconds
// after the end. One that is late by less than both of these runs at the end.
const (
	mostLateness   = 10_000 // nanoseconds
	partsOfAPeriod = 100
)

// beatsAtItsEnd reports whether the next period of an instance that ends now is late by a small enough part of itself.
func (in *instance) beatsAtItsEnd(now int64) bool {
	return in.rule.Clock == 0 && (in.beat.at-now)*partsOfAPeriod < in.period()
}

// runPeriod runs the period of an instance that is due, if it has one now. It lists the instance for whatever else it has.
func (x *Executor) runPeriod(i uint32, now int64) {
	s, in := &x.stepper, x.instances.Direct(i)
	if !s.stillRuns(in) {
		return
	}
	if in.again == now {
		s.repeating = append(s.repeating, in)
	}
	ends := in.ends.at == now
	if ends {
		s.ending = append(s.ending, in)
	}
	beats := in.beat.at == now || ends && in.beat.at-now < mostLateness && in.beatsAtItsEnd(now)
	if beats {
		x.edit(in)
		x.countDue(in)
		if in.rule.RetakesEvery {
			x.retakeEvery(in)
		}
		in.beat.set(now, in.every)
	}
	if !ends {
		x.timers.Set(in.index, in.due())
	}
	if beats && !in.dormant {
		x.tick(in)
	}
}

// tick runs the do of an instance.
func (x *Executor) tick(in *instance) {
	x.announce(in, Ticked, "")
	r := &in.rule.Do
	if r.Lines == 0 {
		return
	}
	f := x.push(in.target) // This spells out openInstance and Close, which are too large to be inlined.
	f.hold(in)
	f.clearLocals(r)
	if err := f.run(r, nil); err != nil {
		f.reportFailure(r, err)
	}
	x.open--
	f.letGo()
}

// retakeEvery takes the time to the next period of an effect without a duration. One that cannot be used keeps the last.
func (x *Executor) retakeEvery(in *instance) {
	r := in.rule
	f := x.openInstance(in)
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
