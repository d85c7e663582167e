package gauge

import (
	"fmt"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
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

func (a *Arg) number() float64 { return math.Float64frombits(a.bits) }

// handle returns the handle that a role was given.
func (a *Arg) handle() handle {
	if a.entity.engine == nil {
		return deadRole(0)
	}
	return a.entity.handle
}

// A scope gives the names in a formula their meaning.
type scope struct {
	names
	sig *signature
	// locals follow the routine that is running.
	locals []float64

	// These are for the state of an effect. retimed is set once a line writes $remaining.
	remaining, maxStacks float64
	clock                ID
	endless, retimed     bool

	dice  dice
	rolls []NamedValue // kept only for the log
}

// deadRole returns a handle that is given but names nothing. Different n give different ones.
func deadRole(n int) handle { return handle{stamp: uint32(n) + 1} }

// A scopeBuffer is scratch space for evaluating formulas outside the graph.
type scopeBuffer struct {
	calc            calc.Calculator
	in, sums, notes []float64
	sources         []handle
	next            *scopeBuffer
}

// inner returns the buffer for the arguments of a roll.
func (b *scopeBuffer) inner() *scopeBuffer {
	if b.next == nil {
		b.next = &scopeBuffer{calc: calc.Calculator{Calling: b.calc.Calling}}
	}
	return b.next
}

// buffer returns the engine's scratch space, or a new one if game code may have interrupted a user of it.
func (e *Engine) buffer() *scopeBuffer {
	if e.inGameCode() {
		return &scopeBuffer{calc: calc.Calculator{Calling: &e.calling}}
	}
	return &e.evaluator.buffer
}

// bind fills a frame's scope by matching arguments to a signature. defaults are for its first numbers, and may be nil.
func (e *Engine) bind(f *frame, sig *signature, args []Arg, defaults []float64) error {
	if err := e.match(f, sig, args, defaults); err != nil {
		return err
	}
	for i := range f.roles {
		if f.roles[i].bits() == 0 && sig.uses[i].needsEntity() && !e.isAlias(f.target, sig.roles[i]) {
			return invalid(fmt.Sprintf("role %s is neither given nor an alias", e.Name(sig.roles[i])))
		}
	}
	return nil
}

// match is bind, but lets a role be missing.
func (e *Engine) match(f *frame, sig *signature, args []Arg, defaults []float64) error {
	roles, numbers := sized(&f.own.roles, len(sig.roles)), sized(&f.own.numbers, len(sig.numbers.all))
	f.sig, f.roles, f.numbers, f.maxStacks = sig, roles, numbers, 0
	for i := 0; i < len(roles); i++ { // too few to be worth the call that clear makes
		roles[i] = handle{}
	}
	for i := range numbers {
		if numbers[i] = none(); i < len(defaults) {
			numbers[i] = defaults[i]
		}
	}
	for i := range args {
		switch arg := &args[i]; arg.kind {
		case queryArg:
			f.query |= tags.Mask(arg.bits)
		case roleArg:
			if arg.entity.engine != e && arg.entity.engine != nil {
				return invalid(fmt.Sprintf("role %s is an entity of another engine", e.Name(arg.name)))
			}
			if at := slices.Index(sig.roles, arg.name); at >= 0 {
				roles[at] = arg.handle()
			}
		case paramArg:
			at := sig.numbers.find(arg.name)
			if sig.closed && at <= stacksNumber {
				return e.rules.unknownParameter(e.Name(arg.name), sig)
			}
			if !num.Finite(arg.number()) {
				return fmt.Errorf("$%s: %w", e.Name(arg.name), checkFinite(arg.number()))
			}
			if at >= 0 {
				numbers[at] = arg.number()
			}
		}
	}
	for i := 0; i < len(numbers) && !sig.closed; i++ {
		if n := &sig.numbers.all[i]; !isNone(numbers[i]) {
			continue
		} else if !n.optional {
			return invalid(fmt.Sprintf("parameter $%s is not given", e.Name(n.name)))
		}
		numbers[i] = 0
	}
	return nil
}

// sized returns n items of a buffer, which it grows if need be.
func sized[T any](buffer *[]T, n int) []T {
	if cap(*buffer) < n {
		*buffer = make([]T, n)
	}
	return (*buffer)[:n]
}

// names is the part of a scope that live formulas have too.
type names struct {
	target uint32 // 0 for an entity that is dead
	query  tags.Mask
	// roles and numbers follow a signature. The zero handle stands for a
	// role that was not given, and follows the target's alias.
	roles   []handle
	numbers []float64
}

// extend makes a list one longer, and returns the new item as it was left by the list's last use.
func extend[T any](list *[]T) *T {
	n := len(*list)
	if n == cap(*list) {
		*list = append(*list, *new(T))
	}
	*list = (*list)[:n+1]
	return &(*list)[n]
}
