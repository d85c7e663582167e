package gauge

import (
	"fmt"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/tags"
)

// A Firing is what a Go function sees that a line has called. Names mean what they do in the
// lines around it. The function may read and write like any game code, but not
// move time, load, or save. A Firing is valid until the function returns.
type Firing struct {
	engine *Engine
	frame  *act.Frame
}

type triggerFunc func(*Firing)

func (fn triggerFunc) IsNil() bool { return fn == nil }

// Entity returns the entity that the line runs on: for a trigger, its holder.
func (f *Firing) Entity() Attributes {
	if f.frame == nil {
		return Attributes{}
	}
	return f.engine.attributesFor(f.frame.Self)
}

// InSandbox reports whether this is only a trial: in a [Sandbox] or a [Engine.Preview], or under [Engine.Silently].
// Only a function registered with [Engine.DefineSafeTriggerFunc] is called then.
func (f *Firing) InSandbox() bool { return f.frame != nil && f.engine.isTrial() }

// Query returns the query of the run, or of the one that set the trigger off.
func (f *Firing) Query() tags.Mask {
	if f.frame == nil {
		return 0
	}
	return f.frame.Query
}

// Role returns the entity in a role: the effect's, or else the run's, or else
// the first live source of the holder's alias. It is the zero value if there is none.
func (f *Firing) Role(name ID) Attributes {
	if f.frame == nil {
		return Attributes{}
	}
	return f.engine.attributesFor(f.frame.Role(name))
}

// Param returns a variable: the effect's own, or else the trigger's or the run's, or else 0.
func (f *Firing) Param(name ID) float64 {
	if f.frame == nil {
		return 0
	}
	return f.frame.Param(name)
}

// SetParam writes a parameter of the rule that the line belongs to or, in a before trigger, one that the run was given.
func (f *Firing) SetParam(name ID, x float64) error {
	if f.frame == nil {
		return fault.Invalid("the trigger is no longer firing")
	}
	if err := fault.CheckFinite(x); err != nil {
		return fmt.Errorf("$%s: %w", f.engine.Name(name), err)
	}
	if !f.frame.SetParam(name, positiveZero(x)) {
		return fault.Invalidf("$%s is neither a parameter of the effect nor one that a before trigger can change", f.engine.Name(name))
	}
	return nil
}
