package gauge

import (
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
	return a.ask(f, &a.engine.noSignature, nil)
}

// An Expression is a compiled formula that takes roles, parameters and a query.
type Expression struct {
	catalog   *compile.Catalog
	signature compile.Signature
	formula   *compile.Formula
}

// CompileExpression compiles a formula for [Expression.Eval].
func (e *Engine) CompileExpression(formula string) (x *Expression, err error) {
	x = &Expression{catalog: e.rules.Catalog}
	x.formula, err = e.rules.Question(formula, &x.signature)
	if err != nil {
		return nil, err
	}
	return x, nil
}

// Eval is [Attributes.Eval] with arguments, and allocates nothing. A role that
// is not given is an alias. Arguments that the formula does not use are ignored.
func (x *Expression) Eval(a Attributes, args ...Arg) (float64, error) {
	if a.engine == nil {
		return 0, ErrDead
	}
	if x == nil || x.catalog != a.engine.rules.Catalog {
		return 0, a.fail(fault.Invalid("the expression is not from this engine"))
	}
	return a.ask(x.formula, &x.signature, args)
}

func (a Attributes) ask(formula *compile.Formula, sig *compile.Signature, args []Arg) (x float64, err error) {
	e := a.engine
	self := a.entity()
	if !a.Alive() {
		self = act.Nobody(0)
	}
	f := e.exec.Open(self)
	if len(args) > 0 {
		err = e.give(f, args)
	}
	if err == nil {
		x, err = f.Ask(formula, sig)
	}
	e.endQuestion()
	if err != nil {
		return 0, a.fail(err)
	}
	return x, nil
}

// endQuestion closes the frame of a call that only reads.
func (e *Engine) endQuestion() {
	e.exec.Close()
	e.deliverReports()
}
