package model

import (
	"cmp"
	"math"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// never is the time of what does not happen, and the length of what does not end.
const never = math.MaxInt64

// A timer runs down at a rate.
type timer struct {
	rate float64
	at   int64 // when it is due
	kept int64 // what is left while it is paused, or so slow that it would never be due
}

func newTimer(now, left int64) timer { return timer{rate: 1, at: later(now, left)} }

func (t timer) endless() bool { return t.at == never && t.kept == 0 }

func (t timer) left(now int64) int64 {
	switch {
	case t.at == never:
		return cmp.Or(t.kept, never)
	case t.rate == 1 || t.at == now:
		return t.at - now
	}
	return max(1, int64(math.Round(float64(t.at-now)*t.rate)))
}

func (t *timer) set(now, left int64) {
	switch wait := math.Round(float64(left) / t.rate); {
	case t.rate == 1 || left == never:
		t.at, t.kept = later(now, left), 0
	case wait > 1<<62:
		t.at, t.kept = never, left
	default:
		t.at, t.kept = now+max(1, int64(wait)), 0
	}
}

func later(t, span int64) int64 {
	if span > never-t {
		return never
	}
	return t + span
}

// setRate reschedules a timer, if the rate is a new one.
func (t *timer) setRate(now int64, rate float64) {
	if left := t.left(now); rate != t.rate {
		t.rate = rate
		t.set(now, left)
	}
}

// timers returns an instance's timers with the formulas of their rates.
func (in *instance) timers(spec gauge.EffectSpec) map[*timer]string {
	return map[*timer]string{&in.end: spec.DurationRate, &in.next: spec.PeriodRate}
}

func (w *World) readRates(r *Reading, in *instance) {
	for t, formula := range in.timers(w.spec(in)) {
		rate := r.formula(cmp.Or(formula, "1"), in.scope)
		if !finite(rate) {
			rate = 1
		}
		t.setRate(w.clock(in), max(rate, 0))
	}
}

// span returns a time in units of a clock: never if it is not given, and 0 if it is unusable.
func (r *Reading) span(v gauge.Value, clock string, sc scope) int64 {
	if !given(v) {
		return never
	}
	span, _ := r.wait(v, clock, sc)
	return span
}

// wait returns a cooldown or a cast time in units of a clock, or 0 if there is none.
func (r *Reading) wait(v gauge.Value, clock string, sc scope) (wait int64, ok bool) {
	return units(r.formula(cmp.Or(v.String(), "0"), sc), clock)
}

// units turns seconds into nanoseconds, and what is not above 0 into 0. Steps must be whole.
func units(x float64, clock string) (n int64, ok bool) {
	switch {
	case !finite(x) || x > 0 && clock != "" && num.Floor(x) != num.Ceil(x):
		return 0, false
	case clock == "":
		x *= 1e9
	}
	return int64(math.Round(max(x, 0))), true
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

// retime gives an instance so many seconds or steps. With none it expires.
func (w *World) retime(in *instance, x float64) {
	left, ok := units(x, w.clockName(in))
	if !ok || in.end.endless() {
		return
	}
	if left > 0 {
		in.end.set(w.clock(in), left)
	} else {
		in.end.at, in.end.kept = w.clock(in), 0
		w.end(in, Expired)
	}
}
