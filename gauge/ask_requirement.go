package gauge

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// A Requirement is a list of formulas that must all be true. It is a small
// comparable value that holds no pointer but the engine's, so it is safe as an
// ECS component. The zero value is always met.
type Requirement struct {
	engine *Engine
	// Nothing tells when a game has let one go. So it holds its first few numbers
	// itself, and the engine keeps one compiled copy of all that differ only in those.
	index   uint32
	numbers compile.RequirementNumbers
}

// CompileRequirement compiles formulas such as "Strength >= 15". The engine keeps
// one copy of each different list, and takes those that differ in up to four numbers for one.
func (e *Engine) CompileRequirement(clauses ...string) (Requirement, error) {
	index, numbers, err := e.rules.CompileRequirement(clauses)
	if err != nil {
		return Requirement{}, err
	}
	return Requirement{e, index, numbers}, nil
}

func (r *Requirement) compiled() *compile.Requirement { return r.engine.rules.RequirementAt(r.index) }

// fillIn puts the requirement's own numbers into a text that has blanks for them.
func (r *Requirement) fillIn(text string) string { return r.numbers.FillIn(text, r.compiled()) }

// Clauses returns the formulas.
func (r Requirement) Clauses() (clauses []string) {
	if r.engine == nil {
		return nil
	}
	for _, f := range r.compiled().Clauses {
		clauses = append(clauses, r.fillIn(f.Text()))
	}
	return clauses
}

// A Failure is a clause that is not true, with the values it read.
type Failure struct {
	Clause string
	Values []NamedValue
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
	f, err := r.open(a, args)
	if err != nil {
		return false
	}
	err = f.Test(&r.compiled().Requires)
	a.engine.endQuestion()
	return err == nil
}

// Check returns the clauses that are not true of the entity, for a tooltip.
func (r Requirement) Check(a Attributes, args ...Arg) ([]Failure, error) {
	if r.engine == nil {
		return nil, nil
	}
	f, err := r.open(a, args)
	if err != nil {
		return nil, err
	}
	defer a.engine.endQuestion()
	err = f.Explain(&r.compiled().Requires)
	if err != nil && !act.IsTurnedDown(err) {
		return nil, a.fail(fault.New(err, r.fillIn(err.Error())))
	}
	isBlank := func(v NamedValue) bool { return r.fillIn(v.Name) != v.Name }
	failures := failuresOf(r.compiled().Clauses, f.Notes())
	for i := range failures {
		failure := &failures[i]
		failure.Clause = r.fillIn(failure.Clause)
		failure.Values = slices.DeleteFunc(failure.Values, isBlank)
		if len(failure.Values) == 0 {
			failure.Values = nil
		}
	}
	return failures, nil
}

// open opens a frame with the requirement's scope, unless it fails.
func (r *Requirement) open(a Attributes, args []Arg) (*act.Frame, error) {
	if !a.Alive() {
		return nil, ErrDead
	}
	e := a.engine
	if e.rules.Catalog != r.engine.rules.Catalog {
		return nil, a.fail(fault.Invalid("the requirement is not from this engine"))
	}
	compiled := r.compiled()
	f := e.exec.Open(a.entity())
	err := e.give(f, args)
	if err == nil {
		err = f.Bind(compiled, r.numbers.Values[:compiled.Blanks])
	}
	if err != nil {
		e.exec.Close()
		return nil, a.fail(err)
	}
	return f, nil
}

// failuresOf reads the executor's notes on the clauses that are false.
func failuresOf(clauses []*compile.Formula, notes []float64) (failures []Failure) {
	for len(notes) > 0 {
		f := clauses[int(notes[0])]
		failure := Failure{Clause: f.Text()}
		for i, ref := range f.Program.Refs() {
			failure.Values = append(failure.Values, NamedValue{ref.Text, notes[1+i]})
		}
		failures = append(failures, failure)
		notes = notes[1+len(f.Refs):]
	}
	return failures
}

// endQuestion closes the frame of a call that only reads.
func (e *Engine) endQuestion() {
	e.exec.Close()
	e.deliverReports()
}
