package gauge

import (
	"fmt"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/tags"
)

// A Firing is what a trigger's Go function sees. Names mean what they do in the
// trigger's lines. The function may read and write like any game code, but not
// move time, load, or save. A Firing is valid until the function returns.
type Firing struct {
	engine *Engine
	frame  *frame
}

func (e *Engine) callTriggerFunc(f *frame, fn func(*Firing)) error {
	f.firing = Firing{e, f}
	err := guard(fn, &f.firing)
	f.firing = Firing{}
	return err
}

// Entity returns the trigger's holder.
func (f *Firing) Entity() Attributes {
	if f.frame == nil {
		return Attributes{}
	}
	return Attributes{f.engine, f.frame.self}
}

// Query returns the query of the run that set the trigger off.
func (f *Firing) Query() tags.Mask {
	if f.frame == nil {
		return 0
	}
	return f.frame.query
}

// Role returns the entity in a role: the effect's, or else the run's, or else
// the first live source of the holder's alias. It is the zero value if there is none.
func (f *Firing) Role(name ID) Attributes {
	if f.frame == nil {
		return Attributes{}
	}
	e, h := f.engine, handle{}
	if in := e.running(f.frame.instance); in != nil {
		if at := slices.Index(in.rule.roles, name); at >= 0 {
			h = in.roles[at]
		}
	}
	if run := f.frame.event; h == (handle{}) && run != nil {
		h = e.roleInRun(run, name)
	}
	if h != (handle{}) {
		e.reach(h)
		return Attributes{e, h}
	}
	if sources := f.Entity().Sources(name); len(sources) > 0 {
		return sources[0]
	}
	return Attributes{}
}

// Param returns a variable: the effect's own, or else the trigger's or the run's, or else 0.
func (f *Firing) Param(name ID) float64 {
	if f.frame == nil {
		return 0
	}
	if in, at := f.ownParam(name); in != nil {
		return in.numbers[at]
	}
	if arg := f.runParam(name); arg != nil && f.frame.trigger.moment == beforeRun {
		return arg.number()
	} else if at := f.frame.trigger.locals.find(name); at >= 0 {
		return f.frame.locals[at]
	} else if arg != nil {
		return arg.number()
	}
	return 0
}

// SetParam writes a parameter of the effect or, in a before trigger, one that the run was given.
func (f *Firing) SetParam(name ID, x float64) error {
	if f.frame == nil {
		return invalid("the trigger is no longer firing")
	}
	if err := checkFinite(x); err != nil {
		return fmt.Errorf("$%s: %w", f.engine.Name(name), err)
	}
	if in, at := f.ownParam(name); in != nil && at != stacksNumber {
		in.numbers[at] = positiveZero(x)
		f.engine.numbersChanged(in)
	} else if arg := f.runParam(name); in == nil && arg != nil && f.frame.trigger.moment == beforeRun {
		arg.bits = math.Float64bits(positiveZero(x))
	} else {
		return invalid(fmt.Sprintf("$%s is neither a parameter of the effect nor one that a before trigger can change", f.engine.Name(name)))
	}
	return nil
}

func (f *Firing) ownParam(name ID) (*instance, int) {
	if in := f.engine.running(f.frame.instance); in != nil {
		if at := in.rule.numbers.find(name); at >= 0 {
			return in, at
		}
	}
	return nil, 0
}

func (f *Firing) runParam(name ID) *Arg {
	if f.frame.event == nil {
		return nil
	}
	return f.frame.event.param(name)
}
