package gauge

import (
	"math"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// An amount is a number, or a formula that is evaluated once.
type amount struct {
	given   bool
	number  float64
	formula *formula
	ticks   int64 // if it is a time, and a number
}

func (c *compiler) compileAmount(v Value, sig *signature, allowed setting, at place) amount {
	if !v.given() {
		return amount{}
	}
	x, f, err := c.compileValue(v, sig, allowed)
	if err == nil && f != nil {
		if x, constant := f.Program.Constant(); constant {
			err = checkFinite(x)
		}
	}
	return amount{given: at.ok(err), number: x, formula: f}
}

// compileTime compiles a duration or a period.
func (c *compiler) compileTime(v Value, sig *signature, clock ID, at place) amount {
	a := c.compileAmount(v, sig, running, at)
	if a.given && a.formula == nil {
		var err error
		a.ticks, err = toTicks(a.number, clock)
		at.ok(err)
	}
	return a
}

// compileWait compiles a cooldown or a cast time, of which 0 or less is none.
func (c *compiler) compileWait(v Value, sig *signature, clock ID, at place) amount {
	a := c.compileAmount(v, sig, running, at)
	if a.given && a.formula == nil {
		var err error
		a.ticks, err = toWait(a.number, clock)
		at.ok(err)
	}
	return a
}

// maxTicks is the longest duration or period: about 146 years of nanoseconds.
const maxTicks = 1 << 62

// A notPositiveError is for a time that comes out as 0 or less.
type notPositiveError float64

func (x notPositiveError) Error() string { return num.Format(float64(x)) + " is not positive" }

func (notPositiveError) Unwrap() error { return ErrInvalid }

// toTicks converts seconds to nanoseconds, or checks a number of steps of a named clock.
func toTicks(x float64, clock ID) (int64, error) {
	if x <= 0 {
		return 0, notPositiveError(x)
	}
	ticks, err := toWait(x, clock)
	if err == nil && ticks == 0 {
		err = invalid(num.Format(x) + " is shorter than the clock can count")
	}
	return ticks, err
}

// toWait is toTicks, but gives 0 for a time that is too short.
func toWait(x float64, clock ID) (int64, error) {
	if x <= 0 {
		return 0, nil
	}
	ticks := math.Round(float64(x * 1e9))
	if clock != 0 {
		if ticks = num.Floor(x); ticks != num.Ceil(x) {
			return 0, invalid(num.Format(x) + " is not a whole number of steps")
		}
	}
	if ticks > maxTicks {
		return 0, &kindError{ErrLimit, num.Format(x) + " is longer than the clock can count"}
	}
	return int64(ticks), nil
}

// fromTicks converts back to seconds or steps. An endless time counts as 0.
func fromTicks(ticks int64, clock ID) float64 {
	switch {
	case ticks == schedule.Never:
		return 0
	case clock != 0:
		return float64(ticks)
	}
	return float64(ticks) / 1e9
}

func (e *Engine) take(a *amount, s *scope) (float64, error) {
	if a.formula == nil {
		return a.number, nil
	}
	return e.evalFinite(a.formula, s, e.buffer())
}

// takeTime returns a duration or period in ticks, or Never if there is none.
func (e *Engine) takeTime(what string, a *amount, clock ID, s *scope) (int64, error) {
	if !a.given {
		return schedule.Never, nil
	} else if a.formula == nil {
		return a.ticks, nil
	}
	return e.takeTicks(what, a, clock, s, toTicks)
}

// takeWait returns a cooldown or cast time in ticks, or 0 if there is none.
func (e *Engine) takeWait(what string, a *amount, clock ID, s *scope) (int64, error) {
	if a.formula == nil {
		return a.ticks, nil
	}
	return e.takeTicks(what, a, clock, s, toWait)
}

func (e *Engine) takeTicks(what string, a *amount, clock ID, s *scope, convert func(float64, ID) (int64, error)) (ticks int64, err error) {
	x, err := e.evalFinite(a.formula, s, e.buffer())
	if err == nil {
		ticks, err = convert(x, clock)
	}
	if err != nil {
		return 0, &prefixed{what + ": ", err}
	}
	return ticks, nil
}
