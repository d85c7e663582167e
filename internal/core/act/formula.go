package act

import (
	"cmp"
	"fmt"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// This file walks the code of formulas. One that cannot be evaluated gives NaN, and leaves the cause in the
// frame. That spares every step a second result, and whoever meets a number that is not finite asks for it.

// evalFinite evaluates a formula whose result must be a finite number. It never gives −0.
func (f *Frame) evalFinite(formula *compile.Formula) (float64, error) {
	x := f.left(formula.Code)
	if !num.Finite(x) {
		return 0, f.failed(formula, x)
	}
	return x + 0, nil
}

// evalOrNone evaluates a formula whose failure is told elsewhere.
func (f *Frame) evalOrNone(formula *compile.Formula) float64 {
	x := f.value(formula.Code)
	f.failure = nil
	return x
}

// holds reports whether a condition is true. One that is nil is. The error is a Go function's panic, or a roll that cannot be made.
func (f *Frame) holds(condition *compile.Formula) (bool, error) {
	if condition == nil || f.passes(condition.Test) {
		return true, nil
	}
	return false, f.takeFailure()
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

// left is value for an operand that is often a variable, and right for one that is often a constant. Those need no call.
func (f *Frame) left(c *compile.Code) float64 {
	if c.Op == compile.GetVariable {
		return f.numbers[c.Index]
	}
	return f.value(c)
}

func (f *Frame) right(c *compile.Code) float64 {
	if c.Cell != nil {
		return *c.Cell
	}
	return f.value(c)
}

// value returns what some code comes to. The conversions forbid fused multiply-adds.
func (f *Frame) value(c *compile.Code) float64 {
	switch c.Op {
	case compile.GetVariable:
		return f.numbers[c.Index]
	case compile.GetCell:
		return *c.Cell
	case compile.GetLocal:
		return f.locals[c.Index]
	case compile.GetRoll:
		return f.x.stack[f.drawn+c.Index]
	case compile.GetOwnValue:
		return f.x.values.Value(f.Self.Slot(), c.Attr, true)
	case compile.GetOwnStacks:
		return f.x.stacksIn(f.Self.Slot(), c.List)
	case compile.GetRoleValue:
		if on := f.roles[c.Index]; f.x.Alive(on) && f.x.origin == nil {
			return f.x.values.Value(on.Slot(), c.Attr, false)
		}
		return f.readElsewhere(c.Ref)
	case compile.GetElsewhere:
		return f.readElsewhere(c.Ref)
	case compile.GetOther:
		return f.read(c.Ref)
	case compile.Scale:
		return float64(f.left(c.A)*c.K) + c.C
	case compile.Sum:
		return f.left(c.A) + f.left(c.B)
	case compile.Difference:
		return f.left(c.A) - f.left(c.B)
	case compile.Product:
		return float64(f.left(c.A) * f.left(c.B))
	case compile.Apply:
		if c.B == nil {
			return c.Apply(f.left(c.A), 0)
		}
		return c.Apply(f.left(c.A), f.right(c.B))
	case compile.Choice:
		if f.passes(c.Test) {
			return f.value(c.A)
		}
		return f.value(c.Else)
	case compile.Condition:
		if f.passes(c.Test) {
			return 1
		}
		return 0
	case compile.JustRoll:
		return f.throw(c.Formula.Rolls[0])
	case compile.WithRolls:
		return f.withRolls(c)
	}
	return f.onMachine(c.Formula)
}

// passes goes from test to test until a condition is decided. It reads no more than it needs to tell.
func (f *Frame) passes(t *compile.Test) bool {
	for {
		var outcome bool
		switch t.Op {
		case compile.HasStacks:
			outcome = f.x.stacksIn(f.Self.Slot(), t.List) > 0
		case compile.IsTrue:
			outcome = calc.Truthy(f.left(t.A))
		case compile.IsEqual:
			outcome = num.Equal(f.left(t.A), f.right(t.B))
		case compile.IsLess:
			a, b := f.left(t.A), f.right(t.B)
			outcome = a < b && !num.Equal(a, b)
		case compile.IsGreater:
			a, b := f.left(t.A), f.right(t.B)
			outcome = a > b && !num.Equal(a, b)
		case compile.IsAtMost:
			a, b := f.left(t.A), f.right(t.B)
			outcome = a <= b || num.Equal(a, b)
		case compile.IsAtLeast:
			a, b := f.left(t.A), f.right(t.B)
			outcome = a >= b || num.Equal(a, b)
		}
		next := t.IfFalse
		outcome = outcome != t.Negated
		if outcome {
			next = t.IfTrue
		}
		if next == nil {
			return outcome
		}
		t = next
	}
}

// withRolls makes all the rolls of a formula, and then evaluates it.
func (f *Frame) withRolls(c *compile.Code) float64 {
	x := f.x
	base := len(x.stack)
	for _, roll := range c.Formula.Rolls {
		result := f.throw(roll)
		if f.failure != nil {
			x.stack = x.stack[:base]
			return calc.None()
		}
		x.stack = append(x.stack, result)
	}
	f.drawn = base
	result := f.value(c.A)
	x.stack = x.stack[:base]
	return result
}

// onMachine reads all the inputs of a formula that has no code of its own, such as one that calls a Go function, and runs it on the VM.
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
