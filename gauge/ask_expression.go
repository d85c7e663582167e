package gauge

import (
	"time"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// Eval evaluates a formula on the entity. It is an error if the formula does
// not compile or its result is not finite.
func (a Attributes) Eval(formula string) (float64, error) {
	if a.engine == nil {
		return 0, ErrDead
	}
	f, err := a.engine.rules.Question(formula, nil)
	if err != nil {
		return 0, a.fail(err)
	}
	x := Expression{catalog: a.engine.rules.Catalog, signature: &a.engine.noSignature, formula: f}
	return x.Eval(a)
}

// An Expression is a compiled formula that takes roles, parameters and a query.
type Expression struct {
	catalog   *compile.Catalog
	signature *compile.Signature
	formula   *compile.Formula
}

// CompileExpression compiles a formula for [Expression.Eval].
func (e *Engine) CompileExpression(formula string) (x *Expression, err error) {
	x = &Expression{catalog: e.rules.Catalog, signature: &compile.Signature{}}
	x.formula, err = e.rules.Question(formula, x.signature)
	if err != nil {
		return nil, err
	}
	return x, nil
}

// Eval is [Attributes.Eval] with arguments, and allocates nothing. A role that
// is not given is an alias. Arguments that the formula does not use are ignored.
func (x *Expression) Eval(a Attributes, args ...Arg) (result float64, err error) {
	if a.engine == nil {
		return 0, ErrDead
	}
	if x == nil || x.catalog != a.engine.rules.Catalog {
		return 0, a.fail(fault.Invalid("the expression is not from this engine"))
	}
	e := a.engine
	f := e.exec.Open(a.asked())
	if err = e.give(f, args); err == nil {
		result, err = f.Ask(x.formula, x.signature)
	}
	e.exec.Close()
	e.deliverReports()
	if err != nil {
		return 0, a.fail(err)
	}
	return result, nil
}

// Gate returns a stop for [Engine.UpdateUntil] that ends the update once the formula is true on an entity. That costs far
// less than an Eval at each moment. It also ends the update if an Eval without arguments would fail.
func (x *Expression) Gate(a Attributes) (stop func(passed time.Duration) bool) {
	e := a.engine
	if e == nil || x == nil || x.catalog != e.rules.Catalog {
		return func(time.Duration) bool { return true }
	}
	gate := e.exec.NewGate(a.entity(), x.formula, x.signature)
	isTrueOrFails := func() bool { // This is apart, since Go loads all that a function holds at its start.
		result, err := x.Eval(a)
		return result != 0 || err != nil
	}
	return func(time.Duration) bool {
		if e.updating && gate.HasNoNews() || gate.IsZero() {
			e.deliverReports() // An Eval would have.
			return false
		}
		return isTrueOrFails()
	}
}

// asked returns the entity that a formula is evaluated on. One that is dead reads 0.
func (a Attributes) asked() act.Entity {
	if !a.engine.isAlive(a.handle) {
		return act.Nobody(0)
	}
	return a.entity()
}
