package gauge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A Requirement is a list of formulas that must all be true. It is a small
// comparable value that holds no pointer but the engine's, so it is safe as an
// ECS component. The zero value is always met.
type Requirement struct {
	engine *Engine
	index  int
}

type requirement struct {
	signature
	clauses []*formula
}

// CompileRequirement compiles formulas such as "Strength >= 15". The engine
// keeps one copy of each different list.
func (e *Engine) CompileRequirement(clauses ...string) (Requirement, error) {
	text := fmt.Sprintf("%q", clauses)
	index, known := e.requirementIndex[text]
	if !known {
		var problems Problems
		r := &requirement{}
		if r.clauses = e.compileClauses(clauses, &r.signature, place{problems: &problems}); problems != nil {
			return Requirement{}, problems
		}
		index = len(e.requirements)
		e.requirementIndex[text], e.requirements = index, append(e.requirements, r)
	}
	return Requirement{e, index}, nil
}

func (c *catalog) compileClauses(texts []string, sig *signature, at place) []*formula {
	clauses := make([]*formula, len(texts))
	for i, text := range texts {
		var err error
		clauses[i], err = c.compile(text, sig)
		at.at(fmt.Sprint(i)).ok(err)
	}
	return clauses
}

// Clauses returns the formulas.
func (r Requirement) Clauses() (clauses []string) {
	if r.engine != nil {
		for _, f := range r.engine.requirements[r.index].clauses {
			clauses = append(clauses, f.text())
		}
	}
	return clauses
}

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
	s, buffer, err := r.bind(a, args)
	if err != nil {
		return false
	}
	defer a.engine.deliverReports()
	return !slices.ContainsFunc(r.engine.requirements[r.index].clauses, func(f *formula) bool {
		x, _ := a.engine.eval(f, s, buffer) // a panic gives NaN, which is false
		return !truthy(x)
	})
}

// Check returns the clauses that are not true of the entity, for a tooltip.
func (r Requirement) Check(a Attributes, args ...Arg) ([]Failure, error) {
	if r.engine == nil {
		return nil, nil
	}
	s, buffer, err := r.bind(a, args)
	if err != nil {
		return nil, err
	}
	defer a.engine.deliverReports()
	failures, err := a.engine.failures(r.engine.requirements[r.index].clauses, s, buffer)
	return failures, a.fail(err)
}

func (r Requirement) bind(a Attributes, args []Arg) (*scope, *scopeBuffer, error) {
	if !a.Alive() {
		return nil, nil, ErrDead
	}
	if a.engine.catalog != r.engine.catalog {
		return nil, nil, a.fail(invalid("the requirement is not from this engine"))
	}
	buffer := a.engine.buffer()
	s, err := a.engine.bind(&r.engine.requirements[r.index].signature, a.slot, args, nil, buffer)
	return s, buffer, a.fail(err)
}

func (e *Engine) failures(clauses []*formula, s *scope, buffer *scopeBuffer) (failures []Failure, err error) {
	for _, f := range clauses {
		x, err := e.eval(f, s, buffer)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.text(), err)
		}
		if truthy(x) {
			continue
		}
		failure := Failure{Clause: f.text()}
		for i, ref := range f.program.Refs() {
			failure.Values = append(failure.Values, NamedValue{ref.Text, buffer.in[i]})
		}
		failures = append(failures, failure)
	}
	return failures, nil
}
