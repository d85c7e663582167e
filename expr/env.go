package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/archegauge/arche-gauge/tags"
)

// Env is what formulas may name besides attributes: tags, curves, lookups and
// Go functions. It must not be changed while another goroutine compiles with it,
// or runs a program compiled with it.
//
// A curve, lookup or Go function may be called chance, count, dice, pick, random,
// remaining, roll, same or stacks. It then hides the built-in one from the
// formulas compiled afterwards.
type Env struct {
	tags      *tags.Registry
	functions map[string]*function
	missed    atomic.Bool // some lookup has a miss to tell of
}

// function is a Go function if call is set, a lookup if that is, and otherwise a curve.
type function struct {
	name   string
	arity  int
	call   func(args []float64) float64
	lookup *definedLookup
	curve  Curve
}

func (f *function) isLookup() bool { return f.lookup != nil }

func (f *function) isCurve() bool { return f.call == nil && f.lookup == nil }

// NewEnv returns an environment that looks tags up in registry, including those
// defined later. A nil registry has no tags.
func NewEnv(registry *tags.Registry) *Env { return &Env{tags: registry} }

// Clone returns a copy of e that looks tags up in registry. Defining something
// in one changes neither the other nor the programs compiled with the other.
func (e *Env) Clone(registry *tags.Registry) *Env {
	clone := NewEnv(registry)
	for _, f := range e.functions {
		copied := *f // points are replaced, never edited, so they can be shared
		if f.isLookup() {
			copied.lookup = &definedLookup{table: f.lookup.table, missed: &clone.missed}
		}
		clone.add(copied)
	}
	return clone
}

// DefineCurve lets formulas call a copy of c as name(x). Defining a curve again
// changes it for the programs already compiled, too.
func (e *Env) DefineCurve(name string, c Curve) error {
	name = strings.TrimSpace(name)
	old := e.functions[name]
	err := c.validate()
	if err == nil && (old == nil || !old.isCurve()) {
		err = e.checkFree(name)
	}
	if err != nil {
		return fmt.Errorf("curve %s: %w", quote(name), err)
	}
	c.Points = slices.Clone(c.Points)
	if old != nil {
		old.curve = c
	} else {
		e.add(function{name: name, arity: 1, curve: c})
	}
	return nil
}

// DefineLookup lets formulas call l as name(key, …). Defining a lookup again
// changes it for the programs already compiled, too, so it must keep its number of keys.
func (e *Env) DefineLookup(name string, l Lookup) error {
	name = strings.TrimSpace(name)
	old := e.functions[name]
	err := l.validate()
	if err == nil && (old == nil || !old.isLookup()) {
		err = e.checkFree(name)
	}
	if err == nil && old != nil && old.arity != l.Keys() {
		err = fmt.Errorf("formulas already call it with %s, so it cannot take %d now; give the new table another name",
			arguments(old.arity), l.Keys())
	}
	if err != nil {
		return fmt.Errorf("lookup %s: %w", quote(name), err)
	}
	if old != nil {
		old.lookup.table = l
	} else {
		e.add(function{name: name, arity: l.Keys(), lookup: &definedLookup{table: l, missed: &e.missed}})
	}
	return nil
}

// DefineFunc lets formulas call fn with arity arguments, or with any number if
// arity is -1. It is called on every evaluation that reaches it, even with
// constant arguments, and must not keep args after it returns.
func (e *Env) DefineFunc(name string, arity int, fn func(args []float64) float64) error {
	name = strings.TrimSpace(name)
	if err := e.checkFree(name); err != nil {
		return fmt.Errorf("function %s: %w", quote(name), err)
	}
	if fn == nil {
		return fmt.Errorf("function %s: the Go function is nil", quote(name))
	}
	if arity < -1 {
		return fmt.Errorf("function %s: arity %d is neither a number of arguments nor -1 for any", quote(name), arity)
	}
	e.add(function{name: name, arity: arity, call: fn})
	return nil
}

func (e *Env) add(f function) {
	if e.functions == nil {
		e.functions = make(map[string]*function)
	}
	e.functions[f.name] = &f
}

func (e *Env) checkFree(name string) error {
	switch old := e.functions[name]; {
	case name == "":
		return errors.New("the name is blank")
	case isKeyword(name) || slices.Contains(builtinNames(), name):
		return errors.New("the name is built in")
	case old == nil:
		return nil
	case old.isLookup():
		return errors.New("the name is taken by a lookup")
	case old.isCurve():
		return errors.New("the name is taken by a curve")
	}
	return errors.New("the name is taken by a Go function")
}

// The methods below accept a nil Env, which defines nothing.

func (e *Env) function(name string) *function {
	if e == nil {
		return nil
	}
	return e.functions[name]
}

func (e *Env) functionNames() []string {
	names := append(builtinNames(), hideableNames()...)
	if e != nil {
		for name := range e.functions {
			names = append(names, name)
		}
	}
	return names
}

func (e *Env) parseTags(text string) (tags.Mask, error) {
	if e == nil || e.tags == nil {
		return new(tags.Registry).Parse(text)
	}
	return e.tags.Parse(text)
}
