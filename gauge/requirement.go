package gauge

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// A Requirement is a list of formulas that must all be true. It is a small
// comparable value that holds no pointer but the engine's, so it is safe as an
// ECS component. The zero value is always met.
type Requirement struct {
	engine *Engine
	// Nothing tells when a game has let one go. So it holds its first few numbers
	// itself, and the engine keeps one compiled copy of all that differ only in those.
	index    uint32
	decimals [requirementNumbers]uint8
	numbers  [requirementNumbers]float64
}

const requirementNumbers = 4

// A Failure is a clause that is not true, with the values it read.
type Failure struct {
	Clause string
	Values []NamedValue
}

// A NamedValue is a reference as a formula wrote it, and what it read.
type NamedValue struct {
	Name  string
	Value float64
}

// String returns text such as "Strength >= 15 (Strength is 12)".
func (f Failure) String() string {
	if len(f.Values) == 0 {
		return f.Clause
	}
	values := make([]string, len(f.Values))
	for i, v := range f.Values {
		values[i] = v.Name + " is " + num.Format(v.Value)
	}
	return f.Clause + " (" + strings.Join(values, ", ") + ")"
}

// Met reports whether all clauses are true of the entity. It allocates
// nothing. Where [Requirement.Check] gives an error, it is false.
func (r Requirement) Met(a Attributes, args ...Arg) bool {
	if r.engine == nil {
		return true
	}
	compiled, f, err := r.bind(a, args)
	if err != nil {
		return false
	}
	unmet, _ := a.engine.firstFalse(compiled.clauses, &f.scope)
	a.engine.endQuestion()
	return unmet == nil
}

// Check returns the clauses that are not true of the entity, for a tooltip.
func (r Requirement) Check(a Attributes, args ...Arg) ([]Failure, error) {
	if r.engine == nil {
		return nil, nil
	}
	compiled, f, err := r.bind(a, args)
	if err != nil {
		return nil, err
	}
	defer a.engine.endQuestion()
	notes, err := a.engine.noteFalse(compiled.clauses, &f.scope)
	failures := failuresOf(compiled.clauses, notes)
	for i := range failures {
		failures[i].Clause = r.fillIn(failures[i].Clause)
		failures[i].Values = slices.DeleteFunc(failures[i].Values, func(v NamedValue) bool { return r.fillIn(v.Name) != v.Name })
		if len(failures[i].Values) == 0 {
			failures[i].Values = nil
		}
	}
	if err != nil {
		err = &kindError{err, r.fillIn(err.Error())}
	}
	return failures, a.fail(err)
}

// bind opens a frame, unless it fails.
func (r *Requirement) bind(a Attributes, args []Arg) (*requirement, *frame, error) {
	if !a.Alive() {
		return nil, nil, ErrDead
	}
	e := a.engine
	if e.rules.catalog != r.engine.rules.catalog {
		return nil, nil, a.fail(invalid("the requirement is not from this engine"))
	}
	compiled, f := r.compiled(), e.call.push(a.handle)
	if err := e.bind(f, &compiled.signature, args, r.numbers[:compiled.blanks]); err != nil {
		e.call.pop()
		return nil, nil, a.fail(err)
	}
	return compiled, f, nil
}

// endQuestion closes the frame of a call that only reads.
func (e *Engine) endQuestion() {
	e.call.pop()
	e.deliverReports()
}

// firstFalse returns the first clause that is not true, or nil. The error is its Go function's panic.
func (e *Engine) firstFalse(clauses []*formula, s *scope) (*formula, error) {
	for _, f := range clauses {
		if x, err := e.eval(f, s, e.buffer()); err != nil {
			return f, f.failed(x, err)
		} else if !calc.Truthy(x) {
			return f, nil
		}
	}
	return nil, nil
}

// noteFalse returns, in scratch space, the position of each clause that is not true, each followed by what it read.
func (e *Engine) noteFalse(clauses []*formula, s *scope) ([]float64, error) {
	buffer := e.buffer()
	buffer.notes = buffer.notes[:0]
	for i, f := range clauses {
		if x, err := e.runProgram(f, s, buffer); err != nil {
			return nil, f.failed(x, err)
		} else if !calc.Truthy(x) {
			buffer.notes = append(append(buffer.notes, float64(i)), buffer.in[:len(f.refs)]...)
		}
	}
	return buffer.notes, nil
}

func failuresOf(clauses []*formula, notes []float64) (failures []Failure) {
	for len(notes) > 0 {
		f := clauses[int(notes[0])]
		failure := Failure{Clause: f.text()}
		for i, ref := range f.Program.Refs() {
			failure.Values = append(failure.Values, NamedValue{ref.Text, notes[1+i]})
		}
		failures, notes = append(failures, failure), notes[1+len(f.refs):]
	}
	return failures
}
