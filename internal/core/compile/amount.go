package compile

import (
	"math"
	"strings"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// An Amount is a number, or a formula that is evaluated once.
type Amount struct {
	Given   bool
	Number  float64
	Formula *Formula
	// Ticks is set for a time that is a number.
	Ticks int64
}

// compileAmount notes a problem under a key of a rule.
func (c *Compiler) compileAmount(v spec.Value, sig *Signature, allowed setting, rule place, key string) Amount {
	if !v.Given() {
		return Amount{}
	}
	x, f, err := c.compileValue(v, sig, allowed)
	if f != nil {
		if result, isConstant := f.Program.Constant(); isConstant {
			err = fault.CheckFinite(result)
		}
	}
	rule.noteIn(key, err)
	return Amount{Given: err == nil, Number: x, Formula: f}
}

// compileTime compiles a time on some clock. convert is [ToTicks] or [ToWait].
func (c *Compiler) compileTime(v spec.Value, sig *Signature, clock ID, convert func(float64, ID) (int64, error), rule place, key string) Amount {
	a := c.compileAmount(v, sig, running, rule, key)
	if a.Given && a.Formula == nil {
		var err error
		a.Ticks, err = convert(a.Number, clock)
		rule.noteIn(key, err)
	}
	return a
}

// compileCount compiles max_stacks or charges, which Go gives as either a whole number or a formula.
func (c *Compiler) compileCount(number int, formula string, sig *Signature, rule place, key string) Amount {
	hasFormula := strings.TrimSpace(formula) != ""
	switch {
	case number < 0:
		rule.noteIn(key, fault.Invalid("it cannot be negative"))
	case hasFormula && number != 0:
		rule.noteIn(key, fault.Invalid("give a number or a formula, not both"))
	case hasFormula:
		a := c.compileAmount(spec.Formula(formula), sig, asked, rule, key)
		a.Number = ToCount(a.Number)
		return a
	}
	return Amount{Given: number > 0, Number: float64(number)}
}

// MostStacks is the limit on stacks, and on charges, where a rule sets none.
const MostStacks = math.MaxInt32

// ToCount turns the result of max_stacks or charges into a whole number from 1 up.
func ToCount(x float64) float64 { return min(max(num.Floor(x), 1), MostStacks) }

// MaxTicks is the longest duration or period: about 146 years of nanoseconds.
const MaxTicks = 1 << 62

// A NotPositiveError is for a time that comes out as 0 or less.
type NotPositiveError float64

func (x NotPositiveError) Error() string { return num.Format(float64(x)) + " is not positive" }

func (NotPositiveError) Unwrap() error { return fault.ErrInvalid }

// ToTicks converts seconds to nanoseconds, or checks a number of steps of a named clock.
func ToTicks(x float64, clock ID) (int64, error) {
	if x <= 0 {
		return 0, NotPositiveError(x)
	}
	ticks, err := ToWait(x, clock)
	if err == nil && ticks == 0 {
		err = fault.Invalid(num.Format(x) + " is shorter than the clock can count")
	}
	return ticks, err
}

// ToWait is [ToTicks], but gives 0 for a time that is too short.
func ToWait(x float64, clock ID) (int64, error) {
	if x <= 0 {
		return 0, nil
	}
	ticks := float64(x * 1e9)
	if clock != 0 {
		ticks = num.Floor(x)
		if ticks != num.Ceil(x) {
			return 0, fault.Invalid(num.Format(x) + " is not a whole number of steps")
		}
	}
	if ticks > MaxTicks {
		return 0, fault.Limitf("%s is longer than the clock can count", num.Format(x))
	}
	whole := int64(ticks) // This rounds as math.Round does, in a third of the instructions.
	if ticks-float64(whole) >= 0.5 {
		whole++
	}
	return whole, nil
}

// FromTicks converts back to seconds or steps. An endless time counts as 0.
func FromTicks(ticks int64, clock ID) float64 {
	switch {
	case ticks == schedule.Never:
		return 0
	case clock != 0:
		return float64(ticks)
	}
	return float64(ticks) / 1e9
}
