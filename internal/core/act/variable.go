package act

import (
	"fmt"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// set runs a line that sets a variable.
func (f *Frame) set(l *compile.Line, amount float64) error {
	if l.From == compile.InRemaining {
		return f.setRemaining(l.Op, amount)
	}
	variable := f.variable(l)
	result := Operate(l.Op, *variable, amount) + 0
	if !num.Finite(result) {
		return fmt.Errorf("the result is %w", fault.ErrNotFinite)
	}
	if l.SetsStacks() {
		result = min(max(num.Floor(result), 0), f.mostStacks())
	}
	*variable = result
	return nil
}

// variable returns what a line sets, which must not be $remaining.
func (f *Frame) variable(l *compile.Line) *float64 {
	if l.From == compile.InLocals {
		return &f.locals[l.Index]
	}
	return &f.numbers[l.Index]
}

func (f *Frame) mostStacks() float64 {
	if f.in == nil {
		return 1
	}
	return f.in.maxStacks
}

// setRemaining runs a line that writes $remaining. An endless effect stays endless.
func (f *Frame) setRemaining(op spec.Op, amount float64) error {
	result := Operate(op, f.timeLeft(), amount) + 0
	if !num.Finite(result) {
		return fmt.Errorf("the result is %w", fault.ErrNotFinite)
	}
	if f.in == nil || f.x.left(f.in) == schedule.Never {
		return nil
	}
	if _, err := compile.ToWait(result, f.in.rule.Clock); err != nil {
		return err
	}
	f.remaining = result
	f.retimed = true
	return nil
}

// copyState gives the lines of a part a copy of their effect's or ability's own variables, so that they can still fail without a trace.
func (f *Frame) copyState() {
	f.savedNumbers = f.numbers
	f.spareNumbers = append(f.spareNumbers[:0], f.numbers...)
	f.numbers = f.spareNumbers
}

func (f *Frame) dropStateCopy() {
	f.numbers = f.savedNumbers
	f.savedNumbers = nil
	f.retimed = false
}

// storeState keeps what a part has made of that copy. That may end the effect.
func (f *Frame) storeState() {
	x, in, retimed := f.x, f.in, f.retimed
	f.dropStateCopy()
	if in == nil { // An ability has no instance before its cast.
		copy(f.numbers[compile.StacksNumber+1:], f.spareNumbers[compile.StacksNumber+1:])
		return
	}
	x.progress++
	x.setNumbers(in, f.spareNumbers)
	if in.stacks() == 0 && !in.ended {
		x.end(f.in, Removed)
	}
	if retimed {
		ticks, _ := compile.ToWait(f.remaining, in.rule.Clock) // It was checked when it was set.
		x.retime(in, ticks)
	}
}

// Operate returns what an operation makes of a base or a variable, or NaN if it is only for modifiers.
func Operate(op spec.Op, x, amount float64) float64 {
	switch op {
	case spec.Subtract:
		return x - amount
	case spec.Add:
		return x + amount
	case spec.Override:
		return amount
	case spec.Multiply:
		return float64(x * amount)
	case spec.Divide:
		return x / amount
	}
	return calc.None()
}

// writeEventParams hands the event of a before trigger what that has made of its parameters.
func (f *Frame) writeEventParams() {
	for i, local := range f.trigger.Locals.All {
		if f.event.setEventParam(local.Name, f.locals[i]) {
			continue
		}
		if fixed := f.event.eventParam(local.Name); fixed != nil { // It is $stacks, which no trigger can change.
			f.locals[i] = *fixed
		}
	}
}
