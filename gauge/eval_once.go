package gauge

import (
	"cmp"
	"fmt"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// eval evaluates a formula once, outside the graph. The error is a Go function's panic, or a roll that cannot be made.
func (e *Engine) eval(f *formula, s *scope, buffer *scopeBuffer) (float64, error) {
	// Most formulas of lines only scale or compare one variable or attribute, which needs no program.
	if f.simple {
		switch r := &f.refs[0]; r.from {
		case inNumbers:
			return f.Form.Of(s.numbers[r.index]), nil
		case inLocals:
			return f.Form.Of(s.locals[r.index]), nil
		case onTarget:
			if cell := e.freshCell(s.target, r.attr); cell != nil {
				return f.Form.Of(*cell), nil
			}
		}
	}
	return e.runProgram(f, s, buffer)
}

// runProgram is eval for any formula. It leaves the values that it has read in the buffer.
func (e *Engine) runProgram(f *formula, s *scope, buffer *scopeBuffer) (x float64, err error) {
	in := sized(&buffer.in, len(f.refs))
	for i := range in {
		var cell *float64
		switch r := &f.refs[i]; r.from {
		case inNumbers:
			cell = &s.numbers[r.index]
		case inLocals:
			cell = &s.locals[r.index]
		case inRemaining:
			cell = &s.remaining
		case onTarget:
			cell = e.freshCell(s.target, r.attr)
		case onRole:
			if h := s.roles[r.index]; e.isAlive(h) {
				cell = e.freshCell(h.slot, r.attr)
			}
		case inDice:
			if in[i], err = e.throw(r.roll, s, buffer); err != nil {
				return none(), err
			}
			continue
		}
		if cell != nil {
			in[i] = *cell
		} else {
			in[i] = e.fetch(&f.refs[i], s, buffer)
		}
	}
	if f.simple {
		return f.Form.Of(in[0]), nil
	} else if f.Pure {
		return buffer.calc.VM.Eval(f.Program, in), nil
	}
	if x, err = buffer.calc.Formula(f.core(), in); err != nil {
		err = fmt.Errorf("%w: %v", ErrPanic, err)
	}
	return x, err
}

// freshCell returns where the value of a template's attribute is, or nil unless that is fresh.
func (e *Engine) freshCell(slot uint32, attr ID) *float64 {
	at := e.places[slot].at
	b := e.blocks[at.Block()]
	if q := &b.quick[int(attr)&(len(b.quick)-1)]; q.defined == attr && b.Rows[q.value].Fresh&at.Mask() != 0 {
		e.call.rows.note(q.value)
		return b.Cell(q.value, at.Lane())
	}
	return nil
}

func (e *Engine) evalFinite(f *formula, s *scope, buffer *scopeBuffer) (float64, error) {
	x, err := e.eval(f, s, buffer)
	if err != nil || !num.Finite(x) {
		return 0, f.failed(x, err)
	}
	return x, nil
}

// failed returns the error for a formula that panicked or gave x, which is not finite.
func (f *formula) failed(x float64, panicked error) error {
	return fmt.Errorf("%s: %w", f.text(), cmp.Or(panicked, checkFinite(x)))
}

// resolve returns what a reference that is no literal means. It needs no engine unless there are roles.
func (c *catalog) resolve(e *Engine, r *reference, s *names) input {
	if x, ok := c.constants.value(r.attr); ok && r.kind == valueNode && r.alias == 0 {
		return literalInput(x)
	}
	k := r.under(s.query)
	if r.index >= 0 && r.index < len(s.roles) && s.roles[r.index] != (handle{}) {
		if !e.reach(s.roles[r.index]) {
			return literalInput(0)
		}
		return input{address: k.atSource().on(s.roles[r.index].slot)}
	}
	return input{address: k.on(s.target)}
}

// fetch returns the value of one reference.
func (e *Engine) fetch(r *reference, s *scope, buffer *scopeBuffer) float64 {
	if r.kind == stacksNode && r.alias == 0 && s.target != 0 {
		return e.stacksOf(s.target, r.attr) // conditions often ask this, and it can be nothing else
	}
	switch in := e.rules.resolve(e, r, &s.names); {
	case in.kind == literal:
		return in.number
	case in.slot == 0:
		return 0
	case in.alias == 0:
		return e.ask(in.slot, in.key())
	default:
		sums := buffer.sums[:0]
		for _, source := range e.sourcesOf(in.slot, in.alias) {
			if e.reach(source) {
				sums = append(sums, e.ask(source.slot, in.key().atSource()))
			}
		}
		buffer.sums = sums
		return in.kind.aggregate().Of(sums)
	}
}

// ask is valueOf for any kind of reference. What is about effects is counted afresh, which needs no node.
func (e *Engine) ask(slot uint32, k key) float64 {
	switch k.kind {
	case stacksNode:
		return e.stacksOf(slot, k.attr)
	case timeLeft:
		return e.remainingOf(slot, k.attr)
	case aliveNode:
		return 1
	}
	return e.valueOf(slot, k)
}
