package gauge

// Eval evaluates a formula on the entity. It is an error if the formula does
// not compile or its result is not finite.
func (a Attributes) Eval(formula string) (float64, error) {
	if a.engine == nil {
		return 0, ErrDead
	}
	f, err := a.engine.rules.compile(formula, nil, asked)
	if err != nil {
		return 0, a.fail(err)
	}
	return a.evalWith(f, &signature{}, nil)
}

// An Expression is a compiled formula that takes roles, parameters and a query.
type Expression struct {
	catalog *catalog
	signature
	formula *formula
}

// CompileExpression compiles a formula for [Expression.Eval].
func (e *Engine) CompileExpression(formula string) (*Expression, error) {
	x := &Expression{catalog: e.rules.catalog}
	var err error
	if x.formula, err = e.rules.compile(formula, &x.signature, asked); err != nil {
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
	if x == nil || x.catalog != a.engine.rules.catalog {
		return 0, a.fail(invalid("the expression is not from this engine"))
	}
	return a.evalWith(x.formula, &x.signature, args)
}

func (a Attributes) evalWith(formula *formula, sig *signature, args []Arg) (x float64, err error) {
	e := a.engine
	f := e.call.push(a.handle)
	if !a.Alive() {
		f.target = 0
	}
	if err = e.match(f, sig, args, nil); err == nil {
		x, err = e.evalFinite(formula, &f.scope, e.buffer())
	}
	e.endQuestion()
	return positiveZero(x), a.fail(err)
}
