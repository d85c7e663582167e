package act

import (
	"math"

	"github.com/archegauge/arche-gauge/internal/core/compile"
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
	case t.rate == 1 || t.at == schedule.Never || t.at == now:
		return t.wait(now)
	}
	left := math.Round(float64(float64(t.at-now) * t.rate))
	return int64(min(max(left, 1), compile.MaxTicks))
}

// set gives the timer a time that is left, which may be Never.
func (t *timer) set(now, left int64) {
	t.held = 0
	t.at = after(now, left)
	if t.rate == 1 || left == schedule.Never {
		return
	}
	wait := math.Round(float64(left) / t.rate)
	if wait <= compile.MaxTicks {
		t.at = after(now, max(int64(wait), 1))
	} else { // It stands still, or as good as.
		t.at = schedule.Never
		t.held = max(left, 1)
	}
}

func (t *timer) setRate(now int64, rate float64) {
	if rate != t.rate {
		left := t.left(now)
		t.rate = rate
		t.set(now, left)
	}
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

// nowOn returns the present moment on the clock of an effect.
func (x *Executor) nowOn(r *compile.EffectRule) int64 {
	if r.Clock != 0 {
		return 0
	}
	return x.now
}

func (x *Executor) left(in *instance) int64 { return in.ends.left(x.nowOn(in.rule)) }

// secondsLeft returns the time that an instance has left as formulas see it: in seconds or steps, and 0 if it is endless.
func (x *Executor) secondsLeft(in *instance) float64 {
	return compile.FromTicks(x.left(in), in.rule.Clock)
}

// period returns the time between two periods at the present rate, or Never.
func (in *instance) period() int64 {
	if in.beat.rate == 1 {
		return in.every
	}
	return in.periodAtRate()
}

func (in *instance) periodAtRate() int64 {
	next := timer{rate: in.beat.rate}
	next.set(0, in.every)
	return next.at
}

// due returns the first moment of real time at which an instance has anything to do, or Never.
func (in *instance) due() int64 {
	if in.rule.Clock != 0 {
		return schedule.Never
	}
	return min(in.beat.at, in.ends.at, in.again)
}

// reschedule queues an instance whose times have just been set. No step of time has counted on them.
func (x *Executor) reschedule(in *instance) {
	x.edit(in)
	in.step = x.stepper.number
	if in.every != schedule.Never && in.rule.Clock == 0 {
		x.notePeriod(in.period())
	}
	x.timers.Set(in.index, in.due())
	x.show(in)
}

func (c *clock) notePeriod(period int64) {
	if period != schedule.Never && (c.shortest == 0 || period < c.shortest) {
		c.shortest = period
	}
}
