package gauge

import (
	"fmt"
	"math"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// A timer runs down at a rate. It keeps only the moment that it is due, so
// time can pass without touching it, and the size of the ticks cannot show.
type timer struct {
	// at is a moment of the engine's time, or on a named clock, steps from now. It may be Never.
	at int64
	// held is what is left while the timer stands still, and otherwise 0.
	held int64
	rate float64
}

func endless() timer { return timer{at: schedule.Never, rate: 1} }

// left returns the time that is left, not divided by the rate, or Never.
func (t *timer) left(now int64) int64 {
	switch {
	case t.held > 0:
		return t.held
	case t.at == schedule.Never:
		return schedule.Never
	case t.rate == 1 || t.at == now:
		return t.at - now
	}
	return int64(min(max(math.Round(float64(float64(t.at-now)*t.rate)), 1), maxTicks))
}

// set gives the timer a time that is left, which may be Never.
func (t *timer) set(now, left int64) {
	if t.held = 0; t.rate == 1 || left == schedule.Never {
		t.at = after(now, left)
	} else if wait := math.Round(float64(left) / t.rate); wait <= maxTicks {
		t.at = after(now, max(int64(wait), 1))
	} else {
		t.at, t.held = schedule.Never, max(left, 1)
	}
}

// setRate reports whether the rate is a new one.
func (t *timer) setRate(now int64, rate float64) bool {
	if rate == t.rate {
		return false
	}
	left := t.left(now)
	t.rate = rate
	t.set(now, left)
	return true
}

// wait returns the ticks until the timer is due, or Never.
func (t *timer) wait(now int64) int64 {
	if t.at == schedule.Never {
		return t.at
	}
	return t.at - now
}

// after adds two times, and saturates at Never.
func after(t, span int64) int64 {
	if span >= schedule.Never-t {
		return schedule.Never
	}
	return t + span
}

// now returns the present moment on an instance's clock.
func (e *Engine) now(in *instance) int64 {
	if in.rule.clock != 0 {
		return 0
	}
	return e.clock.now
}

func (e *Engine) left(in *instance) int64 { return in.ends.left(e.now(in)) }

// period returns the time between two periods at the present rate, or Never.
func (in *instance) period() int64 {
	next := timer{rate: in.beat.rate}
	next.set(0, in.every)
	return next.at
}

// schedule puts an instance in the queue for its next period or its end.
func (e *Engine) schedule(i uint32, in *instance) {
	if in.rule.clock == 0 {
		e.timers.Set(i, min(in.beat.at, in.ends.at))
	}
}

// reschedule is schedule for an instance whose times have just been set. No step of time has counted on them.
func (e *Engine) reschedule(i uint32, in *instance) {
	e.schedule(i, in)
	if period := in.period(); in.rule.clock == 0 && period != schedule.Never && (e.clock.shortest == 0 || period < e.clock.shortest) {
		e.clock.shortest = period
	}
	in.step = e.stepper.number
	e.effectsChanged(in.target)
}

// readRates brings an instance's timers to the rates that hold now.
func (e *Engine) readRates(i uint32, in *instance) {
	now := e.now(in)
	changed := in.ends.setRate(now, e.rateOf(in, in.rule.durationRate))
	if in.beat.setRate(now, e.rateOf(in, in.rule.periodRate)) || changed {
		e.reschedule(i, in)
	}
}

func (e *Engine) rateOf(in *instance, rate *formula) float64 {
	if rate == nil {
		return 1
	}
	x, err := e.evalOn(in, rate)
	if num.Finite(x) {
		return positiveZero(max(x, 0))
	}
	if e.firstTime(address{slot: in.target}, faultKey{kind: rateNotFinite, text: in.rule.spec.Name + rate.text()}) {
		e.report(in.target, 0, fmt.Errorf("%s: its rate counts as 1: %w", in.rule.spec.Name, rate.failed(x, err)))
	}
	return 1
}
