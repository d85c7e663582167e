package act

import (
	"iter"
	"slices"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// This file has what the log, a probe and trigger functions can ask of a frame whose lines are running.

// Routine returns the list that is running.
func (f *Frame) Routine() *compile.Routine { return f.routine }

// Origin returns the route of the application or use that the lines belong to, or 0.
func (f *Frame) Origin() Route {
	if f.in != nil {
		return f.in.origin
	}
	return f.useRoute
}

// Roles yields the roles that were given, with their names.
func (f *Frame) Roles(yield func(ID, Entity) bool) {
	if f.routine != nil && f.routine.Kind != spec.RunInstant {
		for i, e := range f.roles {
			if e != 0 && !yield(f.sig.Roles[i], e) {
				return
			}
		}
		return
	}
	for _, arg := range f.args {
		if arg.IsRole && !yield(arg.Name, arg.Entity) {
			return
		}
	}
}

// Variables yields the parameters and variables as they are now, with their names.
func (f *Frame) Variables(yield func(ID, float64) bool) {
	isInstant := f.routine.Kind == spec.RunInstant
	for i := 0; isInstant && i < len(f.args); i++ {
		arg := &f.args[i]
		if !arg.IsRole && f.sig.Numbers.Find(arg.Name) < 0 && !yield(arg.Name, arg.Number) {
			return
		}
	}
	for i, n := range f.sig.Numbers.All {
		// $stacks is only worth a mention where it can be other than 1.
		isMentioned := n.Snapshot == nil && (!f.sig.Closed || i != compile.StacksNumber || f.mostStacks() > 1)
		if isMentioned && !yield(n.Name, f.numbers[i]) {
			return
		}
	}
	for i, n := range f.routine.Locals.All {
		if !yield(n.Name, f.locals[i]) {
			return
		}
	}
}

// Reads yields what the formulas of a line read, as they wrote it, with its value now. Rolls are left out, since they are yet to be made.
func (f *Frame) Reads(l *compile.Line) iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		for formula := range l.Formulas {
			if !f.yieldReads(formula, yield) {
				return
			}
		}
	}
}

func (f *Frame) yieldReads(formula *compile.Formula, yield func(string, float64) bool) (more bool) {
	for i, written := range formula.Program.Refs() {
		ref := &formula.Refs[i]
		if ref.From != compile.InDice && !yield(written.Text, f.read(ref)) {
			return false
		}
	}
	for _, roll := range formula.Rolls {
		for _, argument := range roll.Arguments {
			if !f.yieldReads(argument, yield) {
				return false
			}
		}
	}
	return true
}

// GivenRole returns the entity in a role: the effect's, or else that of the run or the trigger's event, or else 0.
func (f *Frame) GivenRole(name ID) Entity {
	if at := slices.Index(f.sig.Roles, name); at >= 0 && f.roles[at] != 0 {
		return f.roles[at]
	}
	switch {
	case f.trigger != nil && f.event != nil:
		return f.event.roleForTrigger(name)
	case f.trigger != nil:
		return 0
	case f.in != nil && f.routine != &f.in.rule.OnApply:
		return f.in.givenRole(name)
	}
	return f.givenRole(name)
}

// FirstRole returns the entity in the first of some roles that [Frame.GivenRole] has, or 0.
func (f *Frame) FirstRole(names []ID) Entity {
	if !f.sig.Closed && f.trigger == nil { // An instant has all its roles among its arguments.
		return f.firstGivenRole(names)
	}
	for _, name := range names {
		if who := f.GivenRole(name); who != 0 {
			return who
		}
	}
	return 0
}

func (f *Frame) firstGivenRole(names []ID) Entity {
	for _, name := range names {
		if who := f.givenRole(name); who != 0 {
			return who
		}
	}
	return 0
}

// Role is GivenRole, but falls back on the first live source of the alias. It is 0 if there is none.
func (f *Frame) Role(name ID) Entity {
	if who := f.GivenRole(name); who != 0 {
		f.x.Reach(who)
		return who
	}
	if !f.x.Alive(f.Self) {
		return 0
	}
	if source := f.firstSource(name); f.x.Alive(source) {
		return source
	}
	return 0
}

// Param returns a variable: the rule's own, or else the list's or the event's, or else 0.
func (f *Frame) Param(name ID) float64 {
	if at := f.sig.Numbers.Find(name); at >= 0 {
		return f.numbers[at]
	}
	var given *float64
	if f.trigger != nil && f.event != nil {
		given = f.event.eventParam(name)
	} else if f.routine.Kind == spec.RunInstant {
		given = f.givenParam(name)
	}
	isChangeable := given != nil && f.trigger != nil && f.trigger.Moment == compile.Before
	switch at := f.routine.Locals.Find(name); {
	case at >= 0 && !isChangeable:
		return f.locals[at]
	case given != nil:
		return *given
	}
	return 0
}

// SetParam writes a parameter of the rule or, in a before trigger, one of its event. It reports whether there is one.
func (f *Frame) SetParam(name ID, value float64) bool {
	at := f.sig.Numbers.Find(name)
	switch {
	case at < 0:
		return f.trigger != nil && f.trigger.Moment == compile.Before && f.event.setEventParam(name, value)
	case f.sig.Closed && at == compile.StacksNumber, !f.x.Alive(f.Self):
		return false
	}
	f.numbers[at] = value
	if f.in != nil {
		f.x.scopeChanged(f.in, 0)
	}
	return true
}

// Aim returns a number for the roles that the frame was given, whatever their order. Other roles are as good as sure to give another.
func (f *Frame) Aim() (aim uint64) {
	for _, arg := range f.args {
		if arg.IsRole {
			aim += Scatter(Scatter(uint64(arg.Name)) + uint64(arg.Entity))
		}
	}
	return aim
}
