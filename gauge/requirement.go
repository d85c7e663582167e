package gauge

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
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

// A requirementTable keeps the text of each requirement, as it would a name.
// Nothing tells when a game has let one go, so the compiled form is only cached.
type requirementTable struct {
	mutex sync.Mutex
	texts []string // each clause after its length
	index map[string]int
}

// CompileRequirement compiles formulas such as "Strength >= 15". The engine
// keeps one copy of the text of each different list.
func (e *Engine) CompileRequirement(clauses ...string) (Requirement, error) {
	r, problems := e.rules.compileRequirement(clauses)
	if problems != nil {
		return Requirement{}, problems
	}
	var text []byte
	for _, clause := range clauses {
		text = append(binary.AppendUvarint(text, uint64(len(clause))), clause...)
	}
	t := &e.rules.requirements
	t.mutex.Lock()
	defer t.mutex.Unlock()
	index, known := t.index[string(text)]
	if !known {
		if t.index == nil {
			t.index = map[string]int{}
		}
		index, t.texts = len(t.texts), append(t.texts, string(text))
		t.index[t.texts[index]] = index
	}
	e.rules.required.put(index, r)
	return Requirement{e, index}, nil
}

func (c *compiler) compileRequirement(clauses []string) (r *requirement, problems Problems) {
	r = &requirement{}
	r.clauses = c.compileRequires(clauses, 0, &r.signature, place{problems: &problems})
	return r, problems
}

// compileRequires compiles a list of conditions, of which some are inherited.
func (c *compiler) compileRequires(texts []string, inherited int, sig *signature, at place) []*formula {
	clauses := make([]*formula, len(texts))
	for i, text := range texts {
		var err error
		clauses[i], err = c.compile(text, sig, asked)
		at.at(strconv.Itoa(i - inherited)).ok(err)
	}
	return clauses
}

// Clauses returns the formulas.
func (r Requirement) Clauses() (clauses []string) {
	if r.engine == nil {
		return nil
	}
	t := &r.engine.rules.requirements
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for text := []byte(t.texts[r.index]); len(text) > 0; {
		size, n := binary.Uvarint(text)
		clauses, text = append(clauses, strings.TrimSpace(string(text[n:][:size]))), text[n:][size:]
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
	clauses, f, err := r.bind(a, args)
	if err != nil {
		return false
	}
	unmet, _ := a.engine.firstFalse(clauses, &f.scope)
	a.engine.endQuestion()
	return unmet == nil
}

// Check returns the clauses that are not true of the entity, for a tooltip.
func (r Requirement) Check(a Attributes, args ...Arg) ([]Failure, error) {
	if r.engine == nil {
		return nil, nil
	}
	clauses, f, err := r.bind(a, args)
	if err != nil {
		return nil, err
	}
	defer a.engine.endQuestion()
	notes, err := a.engine.noteFalse(clauses, &f.scope)
	return failuresOf(clauses, notes), a.fail(err)
}

// bind opens a frame, unless it fails.
func (r Requirement) bind(a Attributes, args []Arg) ([]*formula, *frame, error) {
	if !a.Alive() {
		return nil, nil, ErrDead
	}
	e := a.engine
	if e.rules.catalog != r.engine.rules.catalog {
		return nil, nil, a.fail(invalid("the requirement is not from this engine"))
	}
	compiled := e.rules.required[r.index]
	if compiled == nil {
		var problems Problems
		if compiled, problems = e.rules.compileRequirement(r.Clauses()); problems != nil {
			return nil, nil, a.fail(problems)
		}
		e.rules.required.put(r.index, compiled)
	}
	f := e.call.push(a.handle)
	if err := e.bind(f, &compiled.signature, args, nil); err != nil {
		e.call.pop()
		return nil, nil, a.fail(err)
	}
	return compiled.clauses, f, nil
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
		if x, err := e.eval(f, s, buffer); err != nil {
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

// conditions are the requires of an effect or an ability.
type conditions struct {
	rule    string
	clauses []*formula
}

// require returns an error unless all the conditions are true. Only if it is
// asked to explain does the error say which are not.
func (e *Engine) require(c *conditions, f *frame, explain bool) error {
	if !explain {
		unmet, err := e.firstFalse(c.clauses, &f.scope)
		if unmet != nil && err == nil {
			err = ErrRefused
		}
		return err
	}
	notes, err := e.noteFalse(c.clauses, &f.scope)
	if len(notes) == 0 {
		return err
	}
	// Each size of room is a type, so that the error and its notes are one allocation.
	var u *unmetError
	if len(notes) <= 4 {
		small := &struct {
			unmetError
			room [4]float64
		}{}
		u, small.notes = &small.unmetError, small.room[:0]
	} else {
		large := &struct {
			unmetError
			room [32]float64
		}{}
		u, large.notes = &large.unmetError, large.room[:0]
	}
	u.entity, u.conditions, u.notes = e.nameOf(f.target), c, append(u.notes, notes...)
	return u
}

// An unmetError is a refusal by a requirement. Refusals are common and seldom
// read, so its text is only made when it is asked for.
type unmetError struct {
	entity entityName
	*conditions
	notes []float64
}

func (u *unmetError) Error() string {
	var texts []string
	for _, failure := range failuresOf(u.clauses, u.notes) {
		texts = append(texts, failure.String())
	}
	return fmt.Sprintf("%s: %s: %v: %s", u.entity, u.rule, ErrRequirement, strings.Join(texts, "; "))
}

func (*unmetError) Unwrap() error { return ErrRequirement }

func (*unmetError) Is(target error) bool { return target == ErrRefused }
