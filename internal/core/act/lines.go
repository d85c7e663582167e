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

// This file is the general way to run a list. Its hops, from code_line.go, come to the same.
//
// Each part is first worked out, which changes nothing but the frame, and then done. Take
//
//	$was = Health
//	Health -= 5
//	do self flinch when Health < $was
//
// The first two lines are one part. Working it out sets $was and notes a write, and doing it
// makes that write. Only then is the third line looked at, so its when sees the new Health.

// runGenerally is one hop for all the parts of the frame's list.
func runGenerally(f *Frame) hop {
	f.x.paySteps(f.routine.Lines)
	for _, p := range f.routine.Parts {
		if p.Lines[0].Else && f.happened && len(p.Lines) == 1 {
			continue
		}
		if err := f.runPart(p); err != nil || !f.resume() {
			return f.stop(err)
		}
	}
	return nil
}

// abandonPart takes back what a part that has failed did to the frame, and returns the cause. It spends no roll.
func (f *Frame) abandonPart() error {
	f.dice.drawn = 0
	if f.savedNumbers != nil {
		f.dropStateCopy()
	}
	return f.takeFailure()
}

// resume reports whether a list goes on after a part that may have set anything off.
func (f *Frame) resume() bool {
	if !f.mayGoOn() {
		return false
	}
	if f.amends { // A Go function may have changed the parameters of the event.
		f.takeEventParams(f.trigger)
	}
	return true
}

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
	if p.Acts {
		return f.actOnEach(&p.Lines[0])
	}
	if p.WritesState {
		f.copyState()
	}
	err := f.workOutWrites(p)
	if err == nil {
		f.finishWrites(nil)
		err = f.takeFailure()
	}
	if err == nil && p.WritesState {
		f.storeState()
	}
	return err
}

// repeat does a part as often as its times says. Each repetition is worked out afresh, and counts as a run.
func (f *Frame) repeat(p *compile.Part) error {
	x, l := f.x, &p.Lines[0]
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

// workOutWrites evaluates the lines of a part into writes, and sets its variables. It changes nothing outside the frame.
func (f *Frame) workOutWrites(p *compile.Part) error {
	for i := range p.Lines {
		l := &p.Lines[i]
		if l.Else && f.happened {
			continue
		}
		f.happened = false
		if err := f.writeToEach(l); err != nil {
			return f.failLine(l, err)
		}
	}
	return nil
}

// noteWrite notes the write of a line whose when is true, or sets its variable.
func (f *Frame) noteWrite(l *compile.Line, amount float64) (happened bool, err error) {
	if !isUsual(l, amount) {
		if err = f.unusable(l, amount); err != nil {
			return false, err
		}
	}
	if l.Verb == line.Set {
		return true, f.set(l, amount)
	}
	on := f.whom(l.Who)
	if !f.x.Alive(on) {
		return false, nil
	}
	f.addWrite(on, l.Name, l.Op, amount+0)
	return true, nil
}

// isUsual reports whether the amount of a line is finite, and no divisor of 0.
func isUsual(l *compile.Line, amount float64) bool {
	return num.Finite(amount) && (amount != 0 || l.Op != spec.Divide)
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

// finishWrites makes all the writes that a part has worked out, or none. It returns next, or nil if it has failed.
func (f *Frame) finishWrites(next hop) hop {
	if x := f.x; len(f.writes) > 0 {
		if err := x.values.Commit(f.writes); err != nil {
			return f.stop(err)
		}
		x.progress++
		if x.Log != nil || len(f.writes) > 1 {
			x.paySteps(len(f.writes))
			f.recordWrites(f.writes)
		} else if x.Probe != nil {
			f.countWrite(&f.writes[0])
		}
		if f.byGame {
			f.keepWrites()
		}
		f.writes = f.writes[:0]
	}
	f.spend()
	if f.amends {
		f.writeEventParams()
	}
	return next
}

// keepWrites adds the writes of a part to those that the game is given. Most instants have one such part, whose list can be taken as it is.
func (f *Frame) keepWrites() {
	if len(f.made) == 0 {
		f.made, f.writes = f.writes, f.made
	} else if len(f.made) < maxKept {
		f.made = append(f.made, f.writes...)
	}
}

// failLine names the line in an error.
func (f *Frame) failLine(l *compile.Line, err error) error {
	if l.Verb == line.Write {
		return fmt.Errorf("%s: %w", f.x.rules.Name(l.Name), err)
	}
	return fmt.Errorf("%s: %w", l.Text, err)
}
