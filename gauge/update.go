package gauge

import (
	"fmt"
	"time"
)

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
	if e.origin != nil && e.idle() == nil {
		e.wakeAll()
	}
	if err := e.checkUpdate(dt); err != nil {
		return 0, err
	}
	start := e.Now()
	e.updating = true
	defer func() { e.updating = false }() // a listener may end the goroutine
	if e.observers.unarmed {
		e.observers.unarmed = false
		e.armEntities(e.slots()...)
	}
	e.runClock(int64(dt), stop)
	e.flushAndReport()
	if len(e.journal.runs) > 0 || e.observers.waiting() {
		e.announce()
		e.flushAndReport()
	}
	for _, hook := range e.observers.updates {
		hook.call(e, struct{}{}, Attributes{}, 0)
		e.flushAndReport()
	}
	return e.Now() - start, nil
}

// Now returns the time that Updates have added up to. Restore rolls it back. Snapshots do not hold it.
func (e *Engine) Now() time.Duration { return time.Duration(e.clock.now) }

// OnUpdate calls fn at the end of every Update, after the listeners. Like
// them, it may read and write.
func (e *Engine) OnUpdate(fn func()) (cancel func()) {
	return subscribe(&e.observers.updates, func(struct{}) { fn() })
}

func (e *Engine) checkUpdate(dt time.Duration) error {
	switch {
	case e.idle() != nil:
		return e.idle()
	case dt < 0:
		return invalid(fmt.Sprintf("time cannot go back: dt is %v", dt))
	case int64(dt) >= maxTicks-e.clock.now:
		return &kindError{ErrLimit, fmt.Sprintf("dt %v takes the clock past 146 years", dt)}
	}
	return e.checkPeriods(int64(dt))
}

func (e *Engine) flushAndReport() {
	e.flush()
	for round := 0; len(e.reporter.queue) > 0 && round < reportRounds; round++ {
		e.drainReports()
		e.flush()
	}
}
