package gauge

import (
	"fmt"
	"math"
	"slices"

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

// A scope gives the names in a formula their meaning.
type scope struct {
	target uint32 // 0 for an entity that is dead
	query  tags.Mask
	// roles and numbers follow a signature. The zero handle stands for a
	// role that was not given, and follows the target's alias.
	roles   []handle
	numbers []float64
}

// deadRole returns a handle that is given but names nothing. Different n give different ones.
func deadRole(n int) handle { return handle{stamp: uint32(n) + 1} }

// A scopeBuffer is scratch space for evaluating formulas outside the graph.
type scopeBuffer struct {
	calc     calculator
	scope    scope
	in, sums []float64
}

// buffer returns the engine's scratch space, or a new one if game code may have interrupted a user of it.
func (e *Engine) buffer() *scopeBuffer {
	if e.calling > 0 {
		return &scopeBuffer{calc: calculator{calling: &e.calling}}
	}
	return &e.scratch
}

// bind matches arguments to a signature, and returns the buffer's scope. defaults is nil unless it is an effect's.
func (e *Engine) bind(sig *signature, target uint32, args []Arg, defaults []float64, buffer *scopeBuffer) (*scope, error) {
	s := &buffer.scope
	s.target, s.query = target, 0
	if len(s.roles) != len(sig.roles) || len(s.numbers) != len(sig.numbers) {
		s.roles = slices.Grow(s.roles[:0], len(sig.roles))[:len(sig.roles)]
		s.numbers = slices.Grow(s.numbers[:0], len(sig.numbers))[:len(sig.numbers)]
	}
	for i := 0; i < len(s.roles); i++ { // too few to be worth the call that clear makes
		s.roles[i] = handle{}
	}
	for i := range s.numbers {
		if s.numbers[i] = none(); i < len(defaults) {
			s.numbers[i] = defaults[i]
		}
	}
	for i := range args {
		switch arg := &args[i]; arg.kind {
		case queryArg:
			s.query |= tags.Mask(arg.bits)
		case roleArg:
			h := arg.entity.handle
			if arg.entity.engine == nil {
				h = deadRole(0)
			} else if arg.entity.engine != e {
				return s, invalid(fmt.Sprintf("role %s is an entity of another engine", e.Name(arg.name)))
			}
			if at := slices.Index(sig.roles, arg.name); at >= 0 {
				s.roles[at] = h
			}
		case paramArg:
			at, x := sig.parameter(arg.name), math.Float64frombits(arg.bits)
			if sig.closed && at <= stacksNumber {
				return s, unknown("parameter", e.Name(arg.name), e.parameterNames(sig)[stacksNumber+1:])
			}
			if err := checkFinite(x); err != nil {
				return s, fmt.Errorf("$%s: %w", e.Name(arg.name), err)
			}
			if at >= 0 {
				s.numbers[at] = x
			}
		}
	}
	for i, role := range s.roles {
		if role == (handle{}) && !e.isAlias(target, sig.roles[i]) {
			return s, invalid(fmt.Sprintf("role %s is neither given nor an alias", e.names[sig.roles[i]]))
		}
	}
	for i, x := range s.numbers {
		if isNone(x) && sig.numbers[i].snapshot == nil {
			return s, invalid(fmt.Sprintf("parameter $%s is not given", e.names[sig.numbers[i].name]))
		}
	}
	return s, nil
}

// resolve returns what a reference means in a scope. It needs no engine unless the scope has roles.
func (e *Engine) resolve(r *reference, s *scope) input {
	if r.kind == literal {
		return input{address: address{kind: literal}, number: s.numbers[r.index]}
	}
	at := r.under(s.query).on(s.target)
	if r.index >= 0 && s.roles[r.index] != (handle{}) {
		if !e.isAlive(s.roles[r.index]) {
			return input{address: address{kind: literal}}
		}
		at.alias, at.slot = 0, s.roles[r.index].slot
		return input{address: at, byRole: true}
	}
	return input{address: at}
}

// eval evaluates a formula once, outside the graph. The error is a Go function's panic.
func (e *Engine) eval(f *formula, s *scope, buffer *scopeBuffer) (float64, error) {
	if len(buffer.in) < len(f.refs) {
		buffer.in = make([]float64, len(f.refs))
	}
	in := buffer.in[:len(f.refs)]
	for i := range f.refs {
		switch r := &f.refs[i]; {
		case r.kind == literal:
			in[i] = s.numbers[r.index]
			continue
		case r.plain:
			var h handle
			if r.index >= 0 {
				h = s.roles[r.index]
			} else {
				h = e.handleOf(s.target)
			}
			if b := e.blockOf(h); b != nil {
				if q := e.pages[b.Shape].freshEntry(b, r.attr); q != nil {
					in[i] = e.graph.Cells.Items[b.Cells+q.cell]
					continue
				}
			}
		}
		in[i] = e.fetch(&f.refs[i], s, buffer)
	}
	if f.pure {
		return buffer.calc.vm.Eval(f.program, in), nil
	}
	x, err := buffer.calc.run(f, in)
	if err != nil {
		err = fmt.Errorf("%w: %v", ErrPanic, err)
	}
	return x, err
}

// fetch returns the value of one reference.
func (e *Engine) fetch(r *reference, s *scope, buffer *scopeBuffer) float64 {
	switch in := e.resolve(r, s); {
	case in.kind == literal:
		return in.number
	case in.slot == 0:
		return 0
	case in.alias == 0:
		return e.valueOf(in.slot, in.key())
	default:
		sums := buffer.sums[:0]
		for _, source := range e.sourcesOf(in.slot, in.alias) {
			if e.isAlive(source) {
				sums = append(sums, e.valueOf(source.slot, key{query: in.query, attr: in.attr, kind: in.kind}))
			}
		}
		buffer.sums = sums
		return sumOfSources(sums)
	}
}
