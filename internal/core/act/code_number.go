package act

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/tree"
)

// This file turns the tree of a formula into functions that call each other. Take
//
//	$base * (1 + Bonus)
//
// The product is one function. It finds $base by its position, and calls another for the sum. If Bonus is
// a constant, there is no other, since the sum is worked out here. The conversions forbid fused multiply-adds.

// A number works out a formula, or a part of one.
type number func(f *Frame) float64

// An operand is a number that may need no call, since it is only a variable or a constant.
type operand struct {
	call number
	// If there is no call, position is that of the variable, or -1 for a constant.
	position int
	constant float64
}

func constant(x float64) operand { return operand{position: -1, constant: x} }

func computed(call number) operand { return operand{call: call} }

func (o operand) isConstant() bool { return o.position < 0 }

func (o operand) isVariable() bool { return o.call == nil && !o.isConstant() }

// function returns the operand as a call, whatever it is.
func (o operand) function() number {
	position, x := o.position, o.constant
	switch {
	case o.call != nil:
		return o.call
	case o.isConstant():
		return func(*Frame) float64 { return x }
	}
	return func(f *Frame) float64 { return f.numbers[position] }
}

// These are operands as hops and functions hold them.
// Each tells only two cases apart, which keeps it small enough to be inlined.
type (
	variableOrCall struct {
		call     number
		position int
	}
	constantOrCall struct {
		call     number
		constant float64
	}
)

func (o operand) asVariableOrCall() variableOrCall {
	if o.isConstant() {
		return variableOrCall{call: o.function()}
	}
	return variableOrCall{o.call, o.position}
}

func (o operand) asConstantOrCall() constantOrCall {
	if o.isConstant() {
		return constantOrCall{constant: o.constant}
	}
	return constantOrCall{call: o.function()}
}

func (in variableOrCall) of(f *Frame) float64 {
	if in.call == nil {
		return f.numbers[in.position]
	}
	return in.call(f)
}

func (b constantOrCall) of(f *Frame) float64 {
	if b.call == nil {
		return b.constant
	}
	return b.call(f)
}

// A pair is two operands. A function that holds a pointer to them is quicker than one that holds both, since Go loads all that it holds at its start.
type pair struct{ a, b variableOrCall }

func pairOf(left, right operand) *pair {
	return &pair{left.asVariableOrCall(), right.asVariableOrCall()}
}

// A formulaCoder makes the code for the nodes of one formula.
type formulaCoder struct {
	coder
	formula *compile.Formula
	// rollsInPlace is set if the formula's one roll is made where it is read.
	rollsInPlace bool
}

// number makes the code of a whole formula. Its rolls are made first, so that the draws never depend on a branch.
func (k coder) number(formula *compile.Formula) operand {
	root := tree.Of(formula.Program)
	if root == nil {
		return k.afterRolls(formula, func(f *Frame) float64 { return f.onMachine(formula) })
	}
	own := formulaCoder{coder: k, formula: formula}
	own.rollsInPlace = len(formula.Rolls) == 1 && own.isSureToRoll(root)
	body := own.node(root)
	if len(formula.Rolls) == 0 || own.rollsInPlace {
		return body
	}
	return k.afterRolls(formula, body.function())
}

// isSureToRoll reports whether a node comes to the formula's only roll whatever it reads, and fails if that does.
func (k formulaCoder) isSureToRoll(n *tree.Node) bool {
	switch n.Op {
	case tree.Load:
		return k.formula.Refs[n.Input].From == compile.InDice
	case tree.Scale:
		return k.isSureToRoll(n.A)
	case tree.Add, tree.Subtract, tree.Multiply: // They pass the NaN of a failure on.
		return k.isSureToRoll(n.A) || k.isSureToRoll(n.B)
	case tree.Unary:
		return k.formula.Rolls[0].Kind == compile.RandomRoll && k.isSureToRoll(n.A)
	}
	return false
}

// afterRolls makes the rolls of a formula, leaves them where its body finds them, and evaluates that.
//
//go:noinline
func (k coder) afterRolls(formula *compile.Formula, body number) operand {
	for _, roll := range slices.Backward(formula.Rolls) {
		throw, rest := k.roll(roll), body
		body = func(f *Frame) float64 {
			if !f.keepRoll(roll, throw(f)) {
				return calc.None()
			}
			return rest(f)
		}
	}
	return computed(body)
}

// keepRoll puts the result of a roll at its position, and reports whether the roll could be made.
func (f *Frame) keepRoll(roll *compile.Roll, result float64) bool {
	for roll.Position >= len(f.rolled) {
		f.rolled = append(f.rolled, 0)
	}
	f.rolled[roll.Position] = result
	return f.failure == nil
}

func (k formulaCoder) node(n *tree.Node) operand {
	switch n.Op {
	case tree.Constant:
		return constant(n.C)
	case tree.Load:
		return scaled(k.reference(&k.formula.Refs[n.Input]), n)
	case tree.Scale:
		return scaled(k.node(n.A), n)
	case tree.Add:
		return sum(k.node(n.A), k.node(n.B))
	case tree.Subtract:
		return difference(k.node(n.A), k.node(n.B))
	case tree.Multiply:
		return product(k.node(n.A), k.node(n.B))
	case tree.Divide:
		return quotient(k.node(n.A), k.node(n.B))
	case tree.Least:
		a, b := k.node(n.A).asConstantOrCall(), k.node(n.B).asConstantOrCall()
		return computed(func(f *Frame) float64 { return min(a.of(f), b.of(f)) })
	case tree.Greatest:
		a, b := k.node(n.A).asConstantOrCall(), k.node(n.B).asConstantOrCall()
		return computed(func(f *Frame) float64 { return max(a.of(f), b.of(f)) })
	case tree.Unary:
		return applied(n.Apply, k.node(n.A), constant(0))
	case tree.Binary:
		return applied(n.Apply, k.node(n.A), k.node(n.B))
	case tree.Not:
		return negation(k.node(n.A))
	case tree.Choose:
		return choice(k.condition(n.A, fork{ifTrue: affirm}), k.node(n.B), k.node(n.Else))
	}
	return choice(k.condition(n, fork{ifTrue: affirm}), constant(1), constant(0))
}

// isUnscaled reports whether the scaling of a node changes no bit.
func isUnscaled(n *tree.Node) bool { return n.K == 1 && n.C == 0 && math.Signbit(n.C) }

func scaled(o operand, n *tree.Node) operand {
	factor, offset := n.K, n.C
	switch {
	case isUnscaled(n):
		return o
	case o.isConstant():
		return constant(float64(o.constant*factor) + offset)
	}
	position, call := o.position, o.call
	if o.isVariable() {
		return computed(func(f *Frame) float64 { return float64(f.numbers[position]*factor) + offset })
	}
	return computed(func(f *Frame) float64 { return float64(call(f)*n.K) + n.C })
}

func sum(left, right operand) operand {
	if left.isConstant() && right.isConstant() {
		return constant(left.constant + right.constant)
	}
	p := pairOf(left, right)
	return computed(func(f *Frame) float64 { return p.a.of(f) + p.b.of(f) })
}

func difference(left, right operand) operand {
	if left.isConstant() && right.isConstant() {
		return constant(left.constant - right.constant)
	}
	p := pairOf(left, right)
	return computed(func(f *Frame) float64 { return p.a.of(f) - p.b.of(f) })
}

// product has a function for each kind of operand, since damage is mostly products.
func product(left, right operand) operand {
	if left.isConstant() && right.isConstant() {
		return constant(left.constant * right.constant)
	}
	a, b := left.position, right.position
	x, y := left.function(), right.function()
	switch {
	case left.isVariable() && right.isVariable():
		return computed(func(f *Frame) float64 { return float64(f.numbers[a] * f.numbers[b]) })
	case left.isVariable():
		return computed(func(f *Frame) float64 { return float64(y(f) * f.numbers[a]) })
	case right.isVariable():
		return computed(func(f *Frame) float64 { return float64(x(f) * f.numbers[b]) })
	}
	return computed(func(f *Frame) float64 { return float64(x(f) * y(f)) })
}

func quotient(left, right operand) operand {
	if left.isConstant() { // That is how a time follows haste.
		dividend, divisor := left.constant, right.function()
		return computed(func(f *Frame) float64 { return divide(dividend, divisor(f)) })
	}
	p := pairOf(left, right)
	return computed(func(f *Frame) float64 { return divide(p.a.of(f), p.b.of(f)) })
}

// divide gives 0 for a division by 0, as the VM does.
func divide(dividend, divisor float64) float64 {
	if divisor == 0 {
		return 0
	}
	return dividend / divisor
}

func applied(function func(a, b float64) float64, left, right operand) operand {
	a, b := left.asConstantOrCall(), right.asConstantOrCall()
	if right.isConstant() {
		call := left.function()
		return computed(func(f *Frame) float64 { return function(call(f), b.constant) })
	}
	return computed(func(f *Frame) float64 { return function(a.of(f), b.of(f)) })
}

func negation(o operand) operand {
	a := o.asVariableOrCall()
	return computed(func(f *Frame) float64 { return oneIf(!calc.Truthy(a.of(f))) })
}

func choice(test hop, ifTrue, ifFalse operand) operand {
	to := &struct{ ifTrue, ifFalse constantOrCall }{ifTrue.asConstantOrCall(), ifFalse.asConstantOrCall()}
	return computed(func(f *Frame) float64 {
		f.follow(test)
		if f.takeAffirmation() {
			return to.ifTrue.of(f)
		}
		return to.ifFalse.of(f)
	})
}

// reference makes the code of one input. Whatever has no function of its own here goes to [Frame.read].
func (k formulaCoder) reference(r *compile.Reference) operand {
	position, attr := r.Index, r.Attr
	switch r.From {
	case compile.InNumbers:
		return operand{position: position}
	case compile.InLocals:
		return computed(func(f *Frame) float64 { return f.locals[position] })
	case compile.InDice:
		if k.rollsInPlace {
			return computed(k.roll(k.formula.Rolls[0]))
		}
		return computed(func(f *Frame) float64 { return f.rolled[position] })
	case compile.InConstants, compile.OnSelf:
		if x, isConstant := k.rules.Constant(attr); isConstant {
			return constant(x)
		}
		return computed(ownValue(attr, 0))
	case compile.StacksOnSelf:
		key := compile.Called.Of(attr)
		return computed(func(f *Frame) float64 { return f.x.stacksIn(f.Self.Slot(), key) })
	case compile.Elsewhere:
		return computed(elsewhere(r))
	}
	return computed(func(f *Frame) float64 { return f.read(r) })
}

// elsewhere makes the code of a reference with tags, a role or an alias. Most read one live entity, and [Frame.readElsewhere] does the rest.
// The entity itself needs no test: it is awake, and a dead one can only be asked about as a Nobody, which reads 0.
func elsewhere(r *compile.Reference) number {
	switch {
	case r.Kind == compile.Value && r.Alias == 0 && !r.Current:
		return ownValue(r.Attr, r.Query)
	case r.Kind == compile.Value:
		return anyValue(r)
	case r.Kind == compile.Remaining && r.Alias == 0:
		return func(f *Frame) float64 { return f.x.remaining(f.Self.Slot(), r.Attr) }
	case r.Kind == compile.Stacks:
		key := compile.Called.Of(r.Attr)
		return func(f *Frame) float64 {
			if on := f.onlyOne(r.Index, r.Alias); on != 0 {
				return f.x.stacksIn(on.Slot(), key)
			}
			return f.readElsewhere(r)
		}
	case r.Kind == compile.Remaining:
		return func(f *Frame) float64 {
			if on := f.onlyOne(r.Index, r.Alias); on != 0 {
				return f.x.remaining(on.Slot(), r.Attr)
			}
			return f.readElsewhere(r)
		}
	}
	return func(f *Frame) float64 { return f.readElsewhere(r) }
}
