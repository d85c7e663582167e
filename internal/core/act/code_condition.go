package act

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/tree"
)

// This file turns a condition into hops, each of which asks one question and leads to the next. Take
//
//	not stacks(gcd) and Mana >= Cost
//
// The first hop asks for stacks of gcd, and leads to the second only if there are none. The second
// compares. No hop is left for the not or the and, and nothing is read once the condition is decided.

// A fork is where a question leads.
type fork struct{ ifTrue, ifFalse hop }

func (to fork) take(isTrue bool) hop {
	if isTrue {
		return to.ifTrue
	}
	return to.ifFalse
}

// affirm ends a condition that is true, and is no line's when. One that is false ends in nil.
func affirm(f *Frame) hop {
	f.isAffirmed = true
	return nil
}

// takeAffirmation reports whether the condition that was just followed is true.
func (f *Frame) takeAffirmation() bool {
	isTrue := f.isAffirmed
	f.isAffirmed = false
	return isTrue
}

// test makes the code of a whole formula as a condition. One that cannot be evaluated is false, and leaves the cause in the frame.
func (k coder) test(formula *compile.Formula, to fork) hop {
	root := tree.Of(formula.Program)
	if root == nil || len(formula.Rolls) > 0 && !root.Op.GivesTruth() {
		return testTruth(k.number(formula), to)
	}
	first := formulaCoder{coder: k, formula: formula}.condition(root, to)
	for _, roll := range slices.Backward(formula.Rolls) {
		first = k.rollAhead(roll, fork{ifTrue: first, ifFalse: to.ifFalse})
	}
	return first
}

// rollAhead makes a roll of a condition, and leaves it where that finds it. It is false if the roll cannot be made.
//
//go:noinline
func (k coder) rollAhead(roll *compile.Roll, to fork) hop {
	throw := k.roll(roll)
	return func(f *Frame) hop { return to.take(f.keepRoll(roll, throw(f))) }
}

// mayFail reports whether a formula rolls, or runs on the VM. Any other only reads.
func mayFail(formula *compile.Formula) bool {
	return len(formula.Rolls) > 0 || tree.Of(formula.Program) == nil
}

func (k formulaCoder) condition(n *tree.Node, to fork) hop {
	yes, no := to.ifTrue, to.ifFalse
	switch n.Op {
	case tree.Not:
		return k.condition(n.A, fork{ifTrue: no, ifFalse: yes})
	case tree.And:
		return k.condition(n.A, fork{ifTrue: k.condition(n.B, to), ifFalse: no})
	case tree.Or:
		return k.condition(n.A, fork{ifTrue: yes, ifFalse: k.condition(n.B, to)})
	case tree.Less:
		return compare(k.node(n.A), k.node(n.B), &outcomes{below: yes, equal: no, above: no, neither: no})
	case tree.LessEqual:
		return compare(k.node(n.A), k.node(n.B), &outcomes{below: yes, equal: yes, above: no, neither: no})
	case tree.Equal:
		return compare(k.node(n.A), k.node(n.B), &outcomes{below: no, equal: yes, above: no, neither: no})
	}
	if n.Op == tree.Load && isUnscaled(n) {
		return k.testReference(&k.formula.Refs[n.Input], to)
	}
	return testTruth(k.node(n), to)
}

// testReference is testTruth for one input. The commonest kinds need no call.
func (k formulaCoder) testReference(r *compile.Reference, to fork) hop {
	position, key := r.Index, compile.Called.Of(r.Attr)
	switch {
	case r.From == compile.StacksOnSelf:
		return func(f *Frame) hop { return to.take(f.x.stacksIn(f.Self.Slot(), key) > 0) }
	case r.From == compile.InLocals:
		return func(f *Frame) hop { return to.take(calc.Truthy(f.locals[position])) }
	case r.From == compile.InDice && !k.rollsInPlace:
		return func(f *Frame) hop { return to.take(calc.Truthy(f.rolled[position])) }
	}
	return testTruth(k.reference(r), to)
}

// testTruth asks whether a number is anything but 0 or NaN.
func testTruth(o operand, to fork) hop {
	if position := o.position; o.isVariable() {
		return func(f *Frame) hop { return to.take(calc.Truthy(f.numbers[position])) }
	}
	value := o.function()
	next := &fork{ifTrue: to.ifTrue, ifFalse: to.ifFalse} // It is a pointer for the same reason as a pair is.
	return func(f *Frame) hop {
		if calc.Truthy(value(f)) {
			return next.ifTrue
		}
		return next.ifFalse
	}
}

// outcomes are where a comparison leads, by how its left side stands. neither is for NaN.
type outcomes struct{ below, equal, above, neither hop }

// between forgives float error.
func (to *outcomes) between(a, b float64) hop {
	switch {
	case num.Equal(a, b):
		return to.equal
	case a < b:
		return to.below
	case a > b:
		return to.above
	}
	return to.neither
}

// compare asks how one number stands to another.
func compare(left, right operand, to *outcomes) hop {
	switch {
	case right.isConstant():
		return compareWithConstant(left.asVariableOrCall(), right.constant, to)
	case left.isConstant():
		to.below, to.above = to.above, to.below
		return compareWithConstant(right.asVariableOrCall(), left.constant, to)
	}
	a, b := left.asVariableOrCall(), right.asVariableOrCall()
	return func(f *Frame) hop { return to.between(a.of(f), b.of(f)) }
}

// A comparison with a constant knows beforehand that there is only any float error to forgive from low to high.
type comparison struct {
	outcomes
	threshold, low, high float64
}

//go:noinline
func compareWithConstant(value variableOrCall, threshold float64, to *outcomes) hop {
	c := &comparison{outcomes: *to, threshold: threshold}
	c.low, c.high = num.Around(threshold)
	return func(f *Frame) hop {
		x := value.of(f)
		switch {
		case x < c.low:
			return c.below
		case x > c.high:
			return c.above
		case x == c.threshold:
			return c.equal
		}
		return c.between(x, c.threshold)
	}
}
