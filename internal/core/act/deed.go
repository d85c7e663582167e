package act

import (
	"fmt"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// carryOut does what a line has worked out for one live entity, and reports whether it happened.
// What goes wrong here is reported, and does not end the list.
func (f *Frame) carryOut(l *compile.Line, d *deed) (happened bool) {
	x := f.x
	x.progress++
	var err error
	switch l.Verb {
	case line.Do, line.Apply, line.Use:
		return f.setOff(l, d)
	case line.Remove:
		happened = f.remove(l, d)
	case line.Stacks:
		happened = x.takeStacks(d.on, l.Name, num.Floor(d.amount))
	case line.Remaining:
		happened, err = x.retimeAll(d.on, l.Name, l.Op, d.amount)
	case line.End:
		happened = true
		if !f.in.ended {
			x.end(f.index, Removed)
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

// setOff runs an instant, applies an effect or uses an ability, in a frame of its own.
func (f *Frame) setOff(l *compile.Line, d *deed) (happened bool) {
	x := f.x
	if l.Verb != line.Do && !x.hasRoom(d.on, f.routine) {
		return false
	}
	inner := x.push(d.on)
	inner.args = f.deedArgs[d.first:d.end]
	inner.Query = l.Query
	if l.PassesQuery {
		inner.Query |= f.Query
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
	switch {
	case err == nil || IsTurnedDown(err):
	case l.Verb == line.Do:
		inner.reportFailure(&l.Instant.Rule().Routine, err)
	default:
		f.reportDeed(l, err)
	}
	x.Close()
	return err == nil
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
		x.cutChain(on, r, fmt.Sprintf("the entity has %d effects, and lines can give it no more", maxEffects))
	}
	return x.payRun(on, r)
}

// remove is the line of that name. It reports whether it found anything.
func (f *Frame) remove(l *compile.Line, d *deed) bool {
	x, roles := f.x, f.deedArgs[d.first:d.end]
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
