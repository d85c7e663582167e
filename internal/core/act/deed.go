package act

import (
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/line"
	"github.com/archegauge/arche-gauge/tags"
)

// A deed is a line that acts, as it was worked out for one entity.
type deed struct {
	on Entity
	// chosen is the source that the line was worked out for, if any.
	chosen Entity
	amount float64
	// args lie in the frame's deedArgs.
	args []Arg
}

// workOutDeed evaluates the amount and the arguments of a line whose when is true.
func (f *Frame) workOutDeed(l *compile.Line, d *deed) error {
	if l.Value != nil {
		d.amount = f.x.codeOf(l.Value).number(f)
		if !isUsual(l, d.amount) {
			return f.unusable(l, d.amount)
		}
	}
	first, count := len(f.deedArgs), len(l.Roles)+len(l.Params)
	if first+count > cap(f.deedArgs) {
		f.deedArgs = slices.Grow(f.deedArgs, count) // Earlier deeds keep the old memory.
	}
	f.deedArgs = f.deedArgs[:first+count]
	args := f.deedArgs[first:]
	d.args = args
	f.x.paySteps(count)
	for i := range l.Roles {
		role, arg := &l.Roles[i], &args[i]
		arg.Name = role.Name
		arg.IsRole = true
		arg.Entity = f.whom(role.Who)
	}
	for i := range l.Params {
		param := &l.Params[i]
		x, err := f.evalFinite(param.Value)
		if err != nil {
			return err
		}
		arg := &args[len(l.Roles)+i]
		arg.Name = param.Name
		arg.IsRole = false
		arg.Number = x
	}
	return nil
}

// carryOut does what a line has worked out for one live entity, and reports whether it happened.
// What goes wrong here is reported, and does not end the list.
func (f *Frame) carryOut(l *compile.Line, d *deed) (happened bool) {
	if !l.SetsOff() {
		f.x.progress++
		return f.carryOutHere(l, d)
	}
	inner := f.x.push(d.on)
	inner.isBound = false
	refill(&inner.args, d.args)
	happened = f.setOff(l, inner)
	f.x.Close()
	return happened
}

// setOff runs an instant, applies an effect or uses an ability, in a frame that has its arguments.
func (f *Frame) setOff(l *compile.Line, inner *Frame) (happened bool) {
	x := f.x
	x.progress++
	inner.Query = f.queryFor(l)
	switch {
	case l.Verb == line.Do: // Its run pays for itself.
	case x.isCalm():
		x.total++
	case !x.hasRoom(inner.Self, f.routine):
		return false
	}
	var err error
	switch l.Verb {
	case line.Do:
		err = inner.Do(l.Instant)
	case line.Apply:
		_, err = inner.Apply(l.Effect)
	default:
		err = inner.Use(l.Ability)
	}
	if err != nil && !IsTurnedDown(err) {
		f.reportInner(l, inner, err)
	}
	return err == nil
}

// queryFor returns the query of what a line sets off.
func (f *Frame) queryFor(l *compile.Line) tags.Mask {
	if l.PassesQuery {
		return l.Query | f.Query
	}
	return l.Query
}

// reportInner reports the fault for which what a line has set off did not happen.
func (f *Frame) reportInner(l *compile.Line, inner *Frame, err error) {
	if l.Verb == line.Do {
		inner.reportFailure(&l.Instant.Rule().Routine, err)
	} else {
		f.reportDeed(l, err)
	}
}

// carryOutHere is carryOut for the lines that need no frame of their own.
func (f *Frame) carryOutHere(l *compile.Line, d *deed) (happened bool) {
	x := f.x
	var err error
	switch l.Verb {
	case line.Remove:
		happened = f.remove(l, d)
	case line.Stacks:
		happened = x.takeStacks(d.on, l.Name, num.Floor(d.amount))
	case line.Remaining:
		happened, err = x.retimeAll(d.on, l.Name, l.Op, d.amount)
	case line.End:
		happened = true
		if !f.in.ended {
			x.end(f.in, Removed)
		}
	case line.Refuse:
		happened = true
		f.event.cancelled = true
	case line.Call:
		happened = true
		err = x.game.Call(f, l.Call)
	default:
		panic("act: a line that does not act")
	}
	if err != nil {
		f.reportDeed(l, err)
	}
	return happened
}

// IsTurnedDown reports whether an error is a refusal or a cancellation, which are ordinary and no faults.
func IsTurnedDown(err error) bool {
	_, isRefusal := err.(*compile.Refusal)
	return isRefusal || err == fault.ErrCancelled
}

func (f *Frame) reportDeed(l *compile.Line, err error) {
	label := f.routine.Label()
	f.x.report(f.Self, label+l.Text, func() error { return fmt.Errorf("%s: %s did nothing: %w", label, l.Text, err) })
}

// hasRoom counts a line that may start an effect as a run, and reports whether the limits allow it.
func (x *Executor) hasRoom(on Entity, r *compile.Routine) bool {
	if x.hasCrowded && x.effectsOn(on) >= maxEffects {
		x.refuseCrowd(on, r)
	}
	return x.payRun(on, r)
}

func (x *Executor) refuseCrowd(on Entity, r *compile.Routine) {
	x.cutChain(on, r, fmt.Sprintf("the entity has %d effects, and lines can give it no more", maxEffects))
}

// remove is the line of that name. It reports whether it found anything.
func (f *Frame) remove(l *compile.Line, d *deed) bool {
	x, roles := f.x, d.args
	modifiers := 0
	if len(roles) == 0 && l.Which == "" {
		modifiers = x.values.RemoveSource(d.on.Slot(), l.Name)
	}
	first := x.awaitCalled(d.on, l.Name, roles)
	if l.Which != "" {
		f.keepSome(first, l.Which, num.Floor(d.amount))
	}
	return x.endAwaited(first, Removed)+modifiers > 0
}

// keepSome leaves on the stack, from a position on, only a count of the oldest, the newest or random ones. They stay oldest first.
func (f *Frame) keepSome(first int, which string, count float64) {
	w := &f.x.waiting
	found := w.all[first:]
	kept := int(min(max(count, 0), float64(len(found))))
	switch which {
	case line.Newest:
		copy(found, found[len(found)-kept:])
	case line.Random:
		for i := range kept {
			other := i + min(int(float64(f.draw()*float64(len(found)-i))), len(found)-i-1)
			found[i], found[other] = found[other], found[i]
		}
		f.spend()
	}
	w.all = w.all[:first+kept]
	f.x.sortByAge(first)
}
