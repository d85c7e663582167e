package act

import (
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// This file is a shortcut for the commonest line that acts: one that is done once, to one entity.
// Its arguments go straight to their places in the rule that it sets off. The general way is in choose.go and deed.go.

// isDirect reports whether a line is done once, to one entity, as most are.
func (f *Frame) isDirect(l *compile.Line) bool {
	return !f.x.General && (l.IsToSelf || !l.MayChoose && l.Times == nil && f.roles[l.Who.Role] != 0)
}

// actDirectly does such a line, once its when has been found true.
func (f *Frame) actDirectly(l *compile.Line) error {
	x, on := f.x, f.whom(l.Who)
	if !l.SetsOff {
		return f.actAsDeed(l, on)
	}
	b := l.Binding(x.rules)
	if b == nil {
		b = l.Bind(x.rules)
	}
	if b.Signature == nil || !l.IsToSelf && !x.Alive(on) {
		return f.actAsDeed(l, on)
	}
	inner := x.push(on)
	numbers, roles := inner.startScope(b)
	for i := range b.Args {
		bound, arg := &b.Args[i], &inner.args[i]
		arg.Name = bound.Name
		arg.IsRole = bound.Value == nil
		if arg.IsRole {
			arg.Entity = f.whom(bound.Who)
			if bound.Position >= 0 {
				roles[bound.Position] = arg.Entity
			}
			continue
		}
		value := f.left(bound.Value.Code)
		if !num.Finite(value) {
			x.Close()
			return f.failLine(l, f.failed(bound.Value, value))
		}
		arg.Number = value + 0
		if bound.Position >= 0 {
			numbers[bound.Position] = arg.Number
		}
	}
	x.paySteps(len(b.Args))
	inner.isBound = len(b.Aliases) == 0 || inner.needRoles(b.Aliases) == nil // Otherwise the rule tells the error in its turn.
	f.spend()
	f.happened = f.setOff(l, inner)
	return nil
}

// startScope gives a frame the scope of a binding as it is before the arguments are put in, and room for those.
func (f *Frame) startScope(b *compile.Binding) (numbers []float64, roles []Entity) {
	sig := b.Signature
	if len(b.Start) > cap(f.ownNumbers) || len(sig.Roles) > cap(f.roles) || len(b.Args) > cap(f.ownArgs) {
		f.grow(len(b.Start), len(sig.Roles), len(b.Args))
	}
	numbers = f.ownNumbers[:len(b.Start)]
	f.sig = sig
	f.numbers = numbers
	f.args = f.ownArgs[:len(b.Args)]
	f.roles = f.roles[:len(sig.Roles)]
	roles = f.roles
	for i := 0; i < len(numbers); i++ { // They are too few to be worth the calls that copy and clear make.
		numbers[i] = b.Start[i]
	}
	for i := 0; i < len(roles); i++ {
		roles[i] = 0
	}
	return numbers, roles
}

// actAsDeed is actDirectly for a line that sets nothing off, or cannot.
func (f *Frame) actAsDeed(l *compile.Line, on Entity) error {
	d := deed{on: on}
	f.deedArgs = f.deedArgs[:0]
	if err := f.workOutDeed(l, &d); err != nil {
		return f.failLine(l, err)
	}
	f.spend()
	f.happened = f.x.Alive(on) && f.carryOut(l, &d)
	return nil
}
