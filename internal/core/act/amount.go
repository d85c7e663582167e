package act

import (
	"fmt"
	"math"

	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// take returns the value of an amount, or 0 if it is not given.
func (f *Frame) take(a *compile.Amount) (float64, error) {
	if a.Formula == nil {
		return a.Number, nil
	}
	return f.evalFinite(a.Formula)
}

// takeCount returns the value of max_stacks or charges.
func (f *Frame) takeCount(what string, a *compile.Amount) (float64, error) {
	if a.Formula == nil {
		return a.Number, nil
	}
	x, err := f.evalFinite(a.Formula)
	if err != nil {
		return 0, fault.Prefix(what+": ", err)
	}
	return compile.ToCount(x), nil
}

// ticksOrNever returns a duration or a period that is no formula, or Never if there is none.
func ticksOrNever(a *compile.Amount) int64 {
	if !a.Given {
		return schedule.Never
	}
	return a.Ticks
}

// takeWait returns a time that may be none, such as a cooldown. It gives 0 for that.
func (f *Frame) takeWait(what string, a *compile.Amount, clock ID) (int64, error) {
	if a.Formula == nil {
		return a.Ticks, nil
	}
	return f.takeTicks(what, a.Formula, clock, compile.ToWait)
}

func (f *Frame) takeTicks(what string, formula *compile.Formula, clock ID, convert func(float64, ID) (int64, error)) (ticks int64, err error) {
	x, err := f.evalFinite(formula)
	if err == nil {
		ticks, err = convert(x, clock)
	}
	if err != nil {
		return 0, fault.Prefix(what+": ", err)
	}
	return ticks, nil
}

// takeDefaults evaluates the defaults of the parameters that were not given.
func (f *Frame) takeDefaults(p *compile.Parameters) (err error) {
	for _, d := range p.Formulas {
		if !math.IsNaN(f.numbers[d.Index]) {
			continue
		}
		f.numbers[d.Index], err = f.evalFinite(d.Value)
		if err != nil {
			return fmt.Errorf("$%s: %w", f.x.rules.Name(f.sig.Numbers.All[d.Index].Name), err)
		}
	}
	return nil
}

// takeSnapshots evaluates the numbers that follow the parameters.
func (f *Frame) takeSnapshots(p *compile.Parameters) {
	for i := len(p.Defaults); i < len(f.numbers); i++ {
		// One that fails is NaN, and the formula that uses it then says so.
		f.numbers[i] = f.evalOrNone(f.sig.Numbers.All[i].Snapshot)
	}
}
