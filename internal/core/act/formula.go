package act

import (
	"cmp"
	"fmt"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// A formula that cannot be evaluated gives NaN, and leaves the cause in the frame. That spares
// every operation a second result, and whoever meets a number that is not finite asks for it.

// A formulaCode is a formula that is ready to be evaluated, as a number or as a condition.
type formulaCode struct {
	number number
	// test ends in affirm if the formula is true.
	test hop
	// constant is its value if that is always the same, and otherwise NaN.
	constant float64
	// mayFail is kept, since many lines may ask it of one long formula.
	mayFail bool
}

// codeOf returns the code of a formula. Sandboxes may make that side by side.
func (k coder) codeOf(formula *compile.Formula) *formulaCode {
	if code := k.keptCode(formula); code != nil {
		return code
	}
	value := k.number(formula)
	code := &formulaCode{
		number:   value.function(),
		test:     k.test(formula, fork{ifTrue: affirm}),
		constant: calc.None(),
		mayFail:  mayFail(formula),
	}
	if value.isConstant() {
		code.constant = value.constant
	}
	formula.Code.Keep(k.rules, code)
	return code
}

// keptCode is codeOf, but returns nil if the code is yet to be made. It can be inlined, so the hottest callers ask it first.
func (k coder) keptCode(formula *compile.Formula) *formulaCode {
	code, _ := formula.Code.Kept(k.rules).(*formulaCode)
	return code
}

// evalFinite evaluates a formula whose result must be a finite number. It never gives −0.
func (f *Frame) evalFinite(formula *compile.Formula) (float64, error) {
	code := f.x.keptCode(formula)
	if code == nil {
		code = f.x.codeOf(formula)
	}
	x := code.number(f)
	if !num.Finite(x) {
		return 0, f.failed(formula, x)
	}
	return x + 0, nil
}

// evalOrNone evaluates a formula whose failure is told elsewhere.
func (f *Frame) evalOrNone(formula *compile.Formula) float64 {
	x := f.x.codeOf(formula).number(f)
	f.failure = nil
	return x
}

// holds reports whether a condition is true. One that is nil is. The error is a Go function's panic, or a roll that cannot be made.
func (f *Frame) holds(condition *compile.Formula) (bool, error) {
	if condition == nil {
		return true, nil
	}
	code := f.x.keptCode(condition)
	if code == nil {
		code = f.x.codeOf(condition)
	}
	f.follow(code.test)
	return f.takeAffirmation(), f.takeFailure()
}

// takeFailure returns why the last formula could not be evaluated, or nil.
func (f *Frame) takeFailure() error {
	err := f.failure
	if err != nil {
		f.failure = nil
	}
	return err
}

// failed returns the error for a formula that could not be evaluated, or else gave x, which is not finite.
func (f *Frame) failed(formula *compile.Formula, x float64) error {
	return inFormula(formula, cmp.Or(f.takeFailure(), fault.CheckFinite(x)))
}

func inFormula(formula *compile.Formula, err error) error {
	return fmt.Errorf("%s: %w", formula.Text(), err)
}

// onMachine reads all the inputs of a formula that has no tree, such as one that calls a Go function, and runs it on the VM.
func (f *Frame) onMachine(formula *compile.Formula) float64 {
	x := f.x
	first := len(x.stack)
	for i := range formula.Refs {
		input := f.read(&formula.Refs[i])
		x.stack = append(x.stack, input)
	}
	result, err := x.calculator.Formula(formula.Core(), x.stack[first:])
	x.stack = x.stack[:first]
	if err != nil {
		f.failure = panicked(err)
		return calc.None()
	}
	return result
}

func panicked(err error) error { return fmt.Errorf("%w: %v", fault.ErrPanic, err) }
