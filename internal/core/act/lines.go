package act

import (
	"fmt"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/line"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// runLines runs a list from the top down. This is the only way that lines run.
//
// Each part is first worked out, which changes nothing but the frame, and then done. Take
//
//	$was = Health
//	Health -= 5
//	do self flinch when Health < $was
//
// The first two lines are one part. Working it out sets $was and notes a write, and doing it
// makes that write. Only then is the third line looked at, so its when sees the new Health.
//
// A part that fails ends the list, and what earlier parts did stays.
func (f *Frame) runLines(r *compile.Routine) (err error) {
	x := f.x
	f.dice.stream = r.Stream
	x.paySteps(r.Lines)
	for i := range r.Parts {
		if i > 0 && (x.cut || !x.Alive(f.Self)) {
			break
		}
		p := &r.Parts[i]
		f.position = 0
		switch l := &p.Lines[0]; {
		case l.Else && f.happened && len(p.Lines) == 1:
		case l.Times != nil:
			err = f.repeat(p)
		case p.Acts:
			err = f.act(l)
		default:
			err = f.write(p)
		}
		if err != nil {
			f.dice.drawn = 0
			return err
		}
	}
	return nil
}

// repeat does a part as often as its times says. Each repetition is worked out afresh, and counts as a run.
func (f *Frame) repeat(p *compile.Part) error {
	x, l := f.x, &p.Lines[0]
	f.readEventParams()
	times, err := f.evalFinite(l.Times)
	if err != nil {
		return f.failLine(l, err)
	}
	f.spend()
	times = num.Floor(times)
	happened := false
	for done := 0.0; done < times && x.Alive(f.Self) && x.payRun(f.Self, f.routine); done++ {
		f.happened = false
		if p.Acts {
			err = f.act(l)
		} else {
			err = f.write(p)
		}
		if err != nil {
			return err
		}
		happened = happened || f.happened
	}
	f.happened = happened
	return nil
}

// act works out a line that acts, and carries out its deeds.
func (f *Frame) act(l *compile.Line) error {
	x := f.x
	f.readEventParams()
	f.deeds = f.deeds[:0]
	f.deedArgs = f.deedArgs[:0]
	if err := f.workOut(l); err != nil {
		return err
	}
	f.spend()
	happened := false
	for i := range f.deeds {
		d := &f.deeds[i]
		if !x.cut && x.Alive(d.on) && (d.chosen == 0 || x.Alive(d.chosen)) {
			happened = f.carryOut(l, d) || happened
		}
	}
	f.happened = happened
	if x.Lines {
		x.Recorder.Happened(f, happened)
	}
	return nil
}

// write works out a part of writes and variable lines, and makes all of its writes or none.
func (f *Frame) write(p *compile.Part) error {
	f.readEventParams()
	numbers := f.numbers
	if p.WritesState { // The lines get a copy, so that they can still fail without a trace.
		f.spareNumbers = copyOver(f.spareNumbers, numbers)
		f.numbers = f.spareNumbers
	}
	err := f.workOutWrites(p)
	if err == nil && len(f.writes) > 0 {
		err = f.commit()
	}
	retimed := f.retimed
	if p.WritesState {
		f.numbers = numbers
		f.retimed = false
	}
	if err != nil {
		return err
	}
	f.spend()
	f.writeEventParams()
	if p.WritesState {
		f.storeState(retimed)
	}
	return nil
}

func (f *Frame) workOutWrites(p *compile.Part) error {
	f.writes = f.writes[:0]
	for i := range p.Lines {
		l := &p.Lines[i]
		if l.Else && f.happened {
			continue
		}
		if i > 0 {
			f.position = 0
		}
		f.happened = false
		if err := f.workOut(l); err != nil {
			return err
		}
		if f.x.Lines {
			f.x.Recorder.Happened(f, f.happened)
		}
	}
	return nil
}

// commit makes the writes that have been worked out.
func (f *Frame) commit() error {
	x := f.x
	if err := x.values.Commit(f.writes); err != nil {
		return err
	}
	x.progress++
	x.paySteps(len(f.writes))
	f.recordWrites(f.writes)
	if f.byGame && len(f.made) < maxKept {
		f.made = append(f.made, f.writes...)
	}
	return nil
}

// set runs a line that sets a variable.
func (f *Frame) set(l *compile.Line, amount float64) error {
	var variable *float64
	switch l.From {
	case compile.InNumbers:
		variable = &f.numbers[l.Index]
	case compile.InLocals:
		variable = &f.locals[l.Index]
	default:
		return f.setRemaining(l.Op, amount)
	}
	result := Operate(l.Op, *variable, amount) + 0
	if !num.Finite(result) {
		return fmt.Errorf("the result is %w", fault.ErrNotFinite)
	}
	if f.sig.Closed && l.From == compile.InNumbers && l.Index == compile.StacksNumber {
		result = min(max(num.Floor(result), 0), f.mostStacks())
	}
	*variable = result
	return nil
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

// storeState keeps what a part has made of its effect's or ability's own variables. That may end the effect.
func (f *Frame) storeState(retimed bool) {
	x, in := f.x, f.in
	if in == nil { // An ability has no instance before its cast.
		copy(f.numbers[compile.StacksNumber+1:], f.spareNumbers[compile.StacksNumber+1:])
		return
	}
	x.progress++
	x.setNumbers(f.index, in, f.spareNumbers)
	if in.stacks() == 0 && !in.ended {
		x.end(f.index, Removed)
	}
	if retimed {
		ticks, _ := compile.ToWait(f.remaining, in.rule.Clock) // It was checked when it was set.
		x.retime(f.index, in, ticks)
	}
}

// readEventParams gives a before trigger the parameters of its event as they are now. A Go function may have changed them.
func (f *Frame) readEventParams() {
	if f.trigger != nil && f.trigger.Moment == compile.Before {
		f.takeEventParams(f.trigger)
	}
}

// writeEventParams hands the event of a before trigger what that has made of its parameters.
func (f *Frame) writeEventParams() {
	if f.trigger == nil || f.trigger.Moment != compile.Before {
		return
	}
	for i, local := range f.trigger.Locals.All {
		f.event.setEventParam(local.Name, f.locals[i])
	}
}

// failLine names the line in an error.
func (f *Frame) failLine(l *compile.Line, err error) error {
	if l.Verb == line.Write {
		return fmt.Errorf("%s: %w", f.x.rules.Name(l.Name), err)
	}
	return fmt.Errorf("%s: %w", l.Text, err)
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
