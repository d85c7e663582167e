package model

import (
	"cmp"
	"math"

	"github.com/archegauge/arche-gauge/gauge"
)

// never is the time of what does not happen, and the length of what does not end.
const never = math.MaxInt64

// A timer runs down at a rate.
type timer struct {
	rate float64
	at   int64 // when it is due or, at rate 0, what is left
}

func newTimer(now, left int64) timer { return timer{1, later(now, left)} }

func (t timer) due() int64 {
	if t.rate == 0 {
		return never
	}
	return t.at
}

func (t timer) left(now int64) int64 {
	switch {
	case t.rate == 0 || t.at == never:
		return t.at
	case t.rate == 1:
		return t.at - now
	}
	return int64(math.Round(float64(t.at-now) * t.rate))
}

func (t *timer) set(now, left int64) {
	switch {
	case t.rate == 0 || left == never:
		t.at = left
	case t.rate == 1:
		t.at = now + max(1, left)
	default:
		t.at = now + max(1, int64(min(math.Round(float64(left)/t.rate), 1<<62)))
	}
}

func later(t, span int64) int64 {
	if span > never-t {
		return never
	}
	return t + span
}

// readRates reschedules those of an instance's timers whose rate has changed.
func (w *World) readRates(r *Reading, in *instance) {
	spec, now := w.spec(in), w.clock(in)
	for t, formula := range map[*timer]string{&in.end: spec.DurationRate, &in.next: spec.PeriodRate} {
		rate := r.formula(cmp.Or(formula, "1"), in.scope)
		if !finite(rate) {
			rate = 1
		}
		if left := t.left(now); max(rate, 0) != t.rate {
			t.rate = max(rate, 0)
			t.set(now, left)
		}
	}
}

// span returns a time in units of a clock: never if it is not given, and 0 if it is unusable.
func (r *Reading) span(v gauge.Value, clock string, sc scope) int64 {
	if !given(v) {
		return never
	}
	return units(r.formula(v.String(), sc), clock)
}

// units turns seconds into nanoseconds, and steps into whole ones.
func units(x float64, clock string) int64 {
	if clock == "" {
		x *= 1e9
	}
	if !(x > 0 && x < never) {
		return 0
	}
	return int64(math.Round(x))
}

// clockName returns the name of an instance's clock. No instance is on real time.
func (w *World) clockName(in *instance) string {
	if in == nil {
		return ""
	}
	return w.spec(in).Clock
}

// clock returns the time on an instance's clock.
func (w *World) clock(in *instance) int64 {
	if name := w.clockName(in); name != "" {
		return w.sheet(in.target).clocks[name]
	}
	return w.now
}

// remaining returns the seconds or steps that an instance has left, and 0 if it is endless.
func (w *World) remaining(in *instance) float64 {
	switch left := in.end.left(w.clock(in)); {
	case left == never:
		return 0
	case w.clockName(in) != "":
		return float64(left)
	default:
		return float64(left) / 1e9
	}
}

// retime gives a running instance so many seconds or steps. With none it expires.
func (w *World) retime(in *instance, x float64) {
	if !w.running(in) || in.end.at == never {
		return
	}
	if left := units(x, w.clockName(in)); left > 0 {
		in.end.set(w.clock(in), left)
	} else {
		in.end = timer{1, w.clock(in)}
		w.end(in, Expired)
	}
}
