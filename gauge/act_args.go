package gauge

import (
	"fmt"
	"math"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/tags"
)

// An Arg is a role, a parameter or a query for one run of an instant,
// requirement or effect.
type Arg struct {
	entity Attributes
	// bits is a number or a query. One field for both lets the compiler keep an Arg in registers.
	bits uint64
	name ID
	kind argKind
}

type argKind uint8

const (
	queryArg argKind = iota
	roleArg
	paramArg
)

// Role makes "@name" mean the entity for this run. It hides an alias of the
// same name, and does not disturb it. A dead entity reads 0 and takes no writes.
func Role(name ID, entity Attributes) Arg { return Arg{entity: entity, name: name, kind: roleArg} }

// Param gives "$name" a value.
func Param(name ID, x float64) Arg { return Arg{bits: math.Float64bits(x), name: name, kind: paramArg} }

// Under gives "{*}" a query. Without it, that is the empty query.
func Under(query tags.Mask) Arg { return Arg{bits: uint64(query)} }

// give hands the game's arguments to a frame.
func (e *Engine) give(f *act.Frame, args []Arg) error {
	given := f.Give(len(args))
	count := 0
	for i := range args {
		arg := &args[i]
		switch {
		case arg.kind == queryArg:
			f.Query |= tags.Mask(arg.bits)
			continue
		case arg.kind == paramArg:
			x := math.Float64frombits(arg.bits)
			if !num.Finite(x) {
				return fmt.Errorf("$%s: %w", e.Name(arg.name), fault.CheckFinite(x))
			}
			given[count] = act.Arg{Name: arg.name, Number: x}
		case arg.entity.engine == e:
			given[count] = act.Arg{Name: arg.name, IsRole: true, Entity: arg.entity.entity()}
		case arg.entity.engine == nil:
			given[count] = act.Arg{Name: arg.name, IsRole: true, Entity: act.Nobody(0)}
		default:
			return fault.Invalidf("role %s is an entity of another engine", e.Name(arg.name))
		}
		count++
	}
	f.Keep(count)
	return nil
}

// attributesFor returns the game's handle for one of the executor's entities, or the zero value for none.
func (e *Engine) attributesFor(entity act.Entity) Attributes {
	if entity == 0 {
		return Attributes{}
	}
	return Attributes{e, handleFor(entity)}
}

// enter starts a public call that may run rules, on an entity.
func (a Attributes) enter() (*Engine, error) {
	e := a.engine
	switch {
	case e == nil || !e.isAlive(a.handle):
		return nil, ErrDead
	case e.inGameCode():
		return nil, ErrBusy
	case e.exec.IsOutdated:
		e.hear()
	}
	e.exec.Enter()
	return e, nil
}

// leave ends what enter began, given how the call went. Unless nothing has happened, it checks every becomes.
func (e *Engine) leave(err error) {
	if err == nil || err == ErrCancelled {
		e.exec.Leave()
	}
	e.deliverReports()
}

// failIn names the entity and a rule in an error, which may be nil.
func (a Attributes) failIn(rule string, err error) error {
	if rule != "" && err != nil {
		err = fault.Prefix(rule+": ", err)
	}
	return a.fail(err)
}
