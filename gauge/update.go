package gauge

import (
	"fmt"
	"time"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// MaxPeriods is the most periods that may fall due, over all effects, in one
// Update or Advance. A call that would run more is refused. One in which as many
// periods and endings come up that could not be counted beforehand stops there, and reports it.
const MaxPeriods = act.MaxPeriods

// Update advances time by dt, runs the effects that fall due, settles pools,
// recomputes all that is stale and then calls the listeners. It returns the
// number of nodes it recomputed. Call it once a tick; with nothing to do it
// costs the same however many entities there are.
//
// A negative dt, or one in which more than [MaxPeriods] periods fall due, is
// an error and changes nothing.
func (e *Engine) Update(dt time.Duration) (recomputed int, err error) {
	before := e.computed()
	_, err = e.UpdateUntil(dt, nil)
	return e.computed() - before, err
}

// UpdateUntil is [Engine.Update], but asks stop wherever pools have settled,
// with the time that has passed, and goes no further once it returns true. stop may only read.
func (e *Engine) UpdateUntil(dt time.Duration, stop func(passed time.Duration) bool) (passed time.Duration, err error) {
	if err := e.idle(); err != nil {
		return 0, err
	}
	if e.isSandbox() { // The test spares an idle tick a call.
		e.wakeAll()
	}
	if err := e.checkUpdate(dt); err != nil {
		return 0, err
	}
	start := e.Now()
	o := &e.observers
	e.updating = true
	defer func() { e.updating = false }() // A listener may end the goroutine.
	if e.exec.IsOutdated {
		e.hear()
	}
	if o.unarmed {
		o.unarmed = false
		e.armEntities(e.slots()...)
	}
	e.usedRows.startStep()
	e.exec.Run(int64(dt), stop)
	e.flushAndReport()
	if o.silent == 0 && (e.hasNews() || len(o.updates) > 0) {
		e.tellListeners()
	}
	return e.Now() - start, nil
}

func (e *Engine) checkUpdate(dt time.Duration) error {
	switch {
	case dt < 0:
		return fault.Invalidf("time cannot go back: dt is %v", dt)
	case int64(dt) >= compile.MaxTicks-e.exec.Now():
		return fault.Limitf("dt %v takes the clock past 146 years", dt)
	}
	if excess := e.exec.CheckRun(int64(dt)); excess != nil {
		return e.explainPeriods(excess)
	}
	return nil
}

// explainPeriods returns the error for a step of time that would take too long.
func (e *Engine) explainPeriods(excess *act.Excess) error {
	return &fault.TooManyPeriods{Periods: excess.Periods, Most: MaxPeriods, Busiest: fmt.Sprintf("%s on %s", excess.Effect, e.attributesFor(excess.On))}
}

// hasNews reports whether anything waits to be announced.
func (e *Engine) hasNews() bool { return len(e.journal.runs) > 0 || e.observers.waiting() }

// tellListeners is the end of an Update. What each kind of listener writes is brought up to date before the next is called.
func (e *Engine) tellListeners() {
	if e.hasNews() {
		e.announce()
		e.flushAndReport()
	}
	for _, hook := range e.observers.updates {
		hook.call(e, struct{}{}, Attributes{}, 0)
		e.flushAndReport()
	}
}

func (e *Engine) flushAndReport() {
	e.flush()
	if e.reporter.hasLookups {
		e.reportMisses()
	}
	for round := 0; len(e.reporter.queue) > 0 && round < reportRounds; round++ {
		e.drainReports()
		e.flush()
	}
}

// Now returns the time that Updates have added up to. Restore rolls it back. Snapshots do not hold it.
func (e *Engine) Now() time.Duration { return time.Duration(e.exec.Now()) }

// Periods counts the periods, endings and repeats of triggers so far. Those of one effect or one entity's template
// at the same moment count once, and nothing rolls the count back.
// The stop of [Engine.UpdateUntil] can end an update by it, long before [MaxPeriods].
func (e *Engine) Periods() int64 { return e.exec.Periods() }

// OnUpdate calls fn at the end of every Update, after the listeners. Like
// them, it may read and write.
func (e *Engine) OnUpdate(fn func()) (cancel func()) {
	return subscribe(&e.observers.updates, func(struct{}) { fn() })
}

// Advance moves one of the entity's named clocks on by whole steps. It settles
// pools and checks every until and becomes as Update does; listeners hear at the next Update.
func (a Attributes) Advance(clock ID, steps int) error {
	e, err := a.enter()
	if err != nil {
		return err
	}
	if e.exec.Busy() {
		return ErrBusy
	}
	if err := e.rules.CheckID(clock); err != nil {
		return a.fail(fmt.Errorf("clock: %w", err))
	}
	if steps < 0 {
		return a.fail(fault.Invalidf("%s cannot go back: the number of steps is %d", e.Name(clock), steps))
	}
	ticks := min(int64(steps), compile.MaxTicks)
	if excess := e.exec.CheckAdvance(a.entity(), clock, ticks); excess != nil {
		return a.fail(e.explainPeriods(excess))
	}
	e.usedRows.startStep()
	e.exec.Advance(a.entity(), clock, ticks)
	e.deliverReports()
	return nil
}
