package act

import (
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// read returns the value of one reference.
func (f *Frame) read(r *compile.Reference) float64 {
	switch r.From {
	case compile.InNumbers:
		return f.numbers[r.Index]
	case compile.InLocals:
		return f.locals[r.Index]
	case compile.InDice:
		return f.rolled[r.Index]
	case compile.InRemaining:
		return f.timeLeft()
	case compile.InIndex:
		return f.lineIndex(r.Attr)
	case compile.InConstants, compile.OnSelf:
		if x, isConstant := f.x.rules.Constant(r.Attr); isConstant { // A later load may have made it one.
			return x
		}
		return f.x.values.Value(f.Self.Slot(), r.Attr)
	case compile.StacksOnSelf:
		return f.x.Stacks(f.Self.Slot(), r.Attr)
	}
	return f.readElsewhere(r)
}

// readElsewhere is read for a reference with tags, a role or an alias.
func (f *Frame) readElsewhere(r *compile.Reference) float64 {
	x, on := f.x, f.Self
	switch {
	case r.Kind == compile.Same:
		return f.readSame(r)
	case r.Alias == 0:
	case r.Index < 0 || f.roles[r.Index] == 0 || r.Index == f.chosen && r.Kind.IsOverAll():
		sources, _ := x.values.Sources(on.Slot(), r.Alias)
		if len(sources) != 1 {
			return f.readAggregate(r, sources)
		}
		on = sources[0]
	default:
		on = f.roles[r.Index]
	}
	if x.origin != nil {
		x.wake(on)
	}
	switch {
	case !x.Alive(on):
		return 0
	case r.Kind == compile.Stacks:
		return x.stacksIn(on.Slot(), compile.Called.Of(r.Attr))
	case r.Kind == compile.Remaining:
		return x.remaining(on.Slot(), r.Attr)
	case r.Kind == compile.Count:
		return 1
	}
	return x.values.Read(on.Slot(), r.Attr, r.Under(f.Query), r.Kind == compile.Base)
}

func (f *Frame) readSame(r *compile.Reference) float64 {
	a := f.whom(compile.Party{Name: r.Attr, Role: r.Other})
	b := f.whom(compile.Party{Name: r.Alias, Role: r.Index})
	if a == b && f.x.Alive(a) {
		return 1
	}
	return 0
}

// An aggregate is what a reference has read over all the sources of an alias.
type aggregate struct {
	ref   *compile.Reference
	value float64
}

// readAggregate is readSources, but only reads once for a line that is being worked out for one source after another.
// Nothing changes meanwhile, so "when Health@Foes == min(Health@Foes)" need not go over all of them for each.
func (f *Frame) readAggregate(r *compile.Reference, sources []Entity) float64 {
	if f.chosen < 0 {
		return f.readSources(r, sources)
	}
	for _, known := range f.aggregates {
		if known.ref == r {
			return known.value
		}
	}
	value := f.readSources(r, sources)
	f.aggregates = append(f.aggregates, aggregate{r, value})
	return value
}

// readSources goes over the live sources of an alias.
func (f *Frame) readSources(r *compile.Reference, sources []Entity) float64 {
	x := f.x
	x.payVisits(len(sources))
	alone := *r // It reads the same on one source.
	alone.Alias = 0
	self := f.Self
	first := len(x.stack)
	for _, source := range sources {
		if x.Reach(source) {
			f.Self = source
			value := f.readElsewhere(&alone)
			x.stack = append(x.stack, value)
		}
	}
	f.Self = self
	how := calc.SumOf
	switch r.Kind {
	case compile.Highest, compile.Remaining:
		how = calc.HighestOf
	case compile.Lowest:
		how = calc.LowestOf
	}
	result := how.Of(x.stack[first:])
	x.stack = x.stack[:first]
	return result
}

// timeLeft is $remaining.
func (f *Frame) timeLeft() float64 {
	if f.in == nil || f.retimed {
		return f.remaining
	}
	return f.x.secondsLeft(f.in)
}

// lineIndex is $index, unless the run was given a parameter of that name.
func (f *Frame) lineIndex(name ID) float64 {
	var given *float64
	if f.trigger != nil && f.event != nil {
		given = f.event.eventParam(name)
	} else if f.trigger == nil && !f.sig.Closed {
		given = f.givenParam(name)
	}
	if given != nil {
		return *given
	}
	return float64(f.position)
}
