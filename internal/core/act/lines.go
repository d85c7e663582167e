package act

import (
	"fmt"
	"math"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// runLines runs a list from the top down.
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
	f.dice.stream = r.Stream
	f.x.paySteps(r.Lines)
	for _, p := range r.Parts {
		l := p.First
		if !p.Acts && !p.Repeats && !p.WritesState { // Such writes set nothing off, so the list simply goes on.
			err = f.write(p)
			if err != nil {
				break
			}
			continue
		}
		if l.Else && f.happened && len(p.Lines) == 1 {
			continue
		}
		switch {
		case !p.Acts || !f.isDirect(l):
			err = f.runPart(p)
		case l.Test == nil || f.passes(l.Test):
			err = f.actDirectly(l)
		case f.failure != nil:
			err = f.failLine(l, f.takeFailure())
		default: // Its when is false.
			f.happened = false
			f.spend()
			continue
		}
		if err != nil || !f.mayGoOn() {
			break
		}
		if f.amends { // A Go function may have changed the parameters of the event.
			f.takeEventParams(f.trigger)
		}
	}
	f.dice.drawn = 0 // A part that has failed spends no roll.
	return err
}

// runPart is the general way to run a part.
func (f *Frame) runPart(p *compile.Part) (err error) {
	if p.Repeats {
		err = f.repeat(p)
	} else {
		err = f.runOnce(p)
	}
	f.position = 0
	return err
}

func (f *Frame) runOnce(p *compile.Part) error {
	switch {
	case p.Acts:
		return f.actOnEach(p.First)
	case p.WritesState:
		return f.writeState(p)
	}
	return f.write(p)
}

// repeat does a part as often as its times says. Each repetition is worked out afresh, and counts as a run.
func (f *Frame) repeat(p *compile.Part) error {
	x, l := f.x, p.First
	times, err := f.evalFinite(l.Times)
	if err != nil {
		return f.failLine(l, err)
	}
	f.spend()
	times = num.Floor(times)
	happened := false
	for done := 0.0; done < times && err == nil && x.Alive(f.Self) && x.payRun(f.Self, f.routine); done++ {
		f.happened = false
		if f.amends {
			f.takeEventParams(f.trigger)
		}
		err = f.runOnce(p)
		happened = happened || f.happened
	}
	f.happened = happened
	return err
}

// write works out a part of writes and variable lines, and makes all of its writes or none.
func (f *Frame) write(p *compile.Part) error {
	err := f.workOutWrites(p)
	if err == nil && len(f.writes) > 0 {
		err = f.commit()
	}
	if err != nil {
		return err
	}
	f.spend()
	if f.amends {
		f.writeEventParams()
	}
	return nil
}

// writeState is write for a part that sets variables of its effect or ability. The lines get a copy of those, so that they can still fail without a trace.
func (f *Frame) writeState(p *compile.Part) error {
	numbers := f.numbers
	f.spareNumbers = copyOver(f.spareNumbers, numbers)
	f.numbers = f.spareNumbers
	err := f.write(p)
	retimed := f.retimed
	f.numbers = numbers
	f.retimed = false
	if err == nil {
		f.storeState(retimed)
	}
	return err
}

// workOutWrites evaluates the lines of a part into writes, and sets its variables. It changes nothing outside the frame.
func (f *Frame) workOutWrites(p *compile.Part) (err error) {
	f.writes = f.writes[:0]
	for i := range p.Lines {
		l := &p.Lines[i]
		if l.Else && f.happened {
			continue
		}
		f.happened = false
		switch {
		case !f.isDirect(l):
			err = f.writeToEach(l)
		case l.Test == nil || f.passes(l.Test):
			err = f.workOutWrite(l)
		case f.failure == nil:
			continue
		default:
			err = f.takeFailure()
		}
		if err != nil {
			return f.failLine(l, err)
		}
	}
	return nil
}

// workOutWrite evaluates the amount of a line whose when is true, and notes its write or sets its variable.
func (f *Frame) workOutWrite(l *compile.Line) error {
	amount := f.left(l.Value.Code)
	if !num.Finite(amount) || l.Op == spec.Divide && amount == 0 {
		if err := f.unusable(l, amount); err != nil {
			return err
		}
	}
	if l.Verb == line.Write {
		if on := f.whom(l.Who); f.x.Alive(on) {
			f.happened = true
			f.addWrite(on, l.Name, l.Op, amount+0)
		}
		return nil
	}
	f.happened = true
	if l.Op == spec.Override && l.From == compile.InNumbers && !f.sig.Closed { // That is most of them.
		f.numbers[l.Index] = amount + 0
		return nil
	}
	return f.set(l, amount)
}

// unusable returns the error for an amount that is not finite, or divides by 0. A write may overflow: its bound decides.
func (f *Frame) unusable(l *compile.Line, amount float64) error {
	switch {
	case amount == 0:
		return fault.New(fault.ErrNotFinite, "/= "+l.Value.Text()+" divides by 0")
	case math.IsInf(amount, 1) && l.Verb == line.Write:
		return nil
	}
	return f.failed(l.Value, amount)
}

func (f *Frame) addWrite(on Entity, attr ID, op spec.Op, amount float64) {
	w := arena.Extend(&f.writes) // It is filled in place, which spares a copy.
	w.Entity = on
	w.Attr = attr
	w.Op = op
	w.Amount = amount
}

// commit makes the writes that have been worked out.
func (f *Frame) commit() error {
	x := f.x
	if err := x.values.Commit(f.writes); err != nil {
		return err
	}
	x.progress++
	x.paySteps(len(f.writes))
	if x.Probe != nil || x.Log != nil {
		f.recordWrites(f.writes)
	}
	if f.byGame && len(f.made) < maxKept {
		f.made = append(f.made, f.writes...)
	}
	return nil
}

// failLine names the line in an error.
func (f *Frame) failLine(l *compile.Line, err error) error {
	if l.Verb == line.Write {
		return fmt.Errorf("%s: %w", f.x.rules.Name(l.Name), err)
	}
	return fmt.Errorf("%s: %w", l.Text, err)
}
