package compile

import (
	"math"

	"github.com/archegauge/arche-gauge/internal/core/tree"
)

// This file turns the tree of a formula into the code that the executor walks. The tree is shared by all rules
// with the same text. The code is for one rule, so its leaves say directly where their numbers are. Take
//
//	not stacks(gcd) and Mana >= Cost
//
// It becomes two tests. The first is "has stacks of gcd", negated, and leads to the second only if it passes.
// The second compares the entity's Mana with the cell of the constant Cost. No node is left for the not or the and.

// A Code is one step in working out a number.
type Code struct {
	Op CodeOp
	// Index is the position of a variable, and Attr the name of an attribute.
	Index int
	Attr  ID
	List  ListKey
	// Cell is set for a number or a constant, and only for those.
	Cell       *float64
	K, C       float64
	A, B, Else *Code
	Test       *Test
	Ref        *Reference
	Formula    *Formula
	Apply      func(a, b float64) float64
}

// A CodeOp is what a [Code] does.
type CodeOp uint8

// The operations. The comments say what each gives.
const (
	GetVariable  CodeOp = iota // the number at Index
	GetCell                    // *Cell
	GetLocal                   // the local at Index
	GetRoll                    // the roll at Index
	GetOwnValue                // the entity's Attr
	GetOwnStacks               // the entity's stacks in List
	GetRoleValue               // Ref, which is a plain value in the role at Index
	GetElsewhere               // what Ref reads with tags, or in a role or an alias
	GetOther                   // what any other Ref reads
	Scale                      // A*K + C, in two roundings
	Sum                        // A + B
	Difference                 // A - B
	Product                    // A * B
	Apply                      // Apply(A, B), where B may be nil
	Choice                     // Test ? A : Else
	Condition                  // Test ? 1 : 0
	JustRoll                   // the one roll of Formula
	WithRolls                  // A, once the rolls of Formula have been made
	OnMachine                  // what the VM makes of Formula
)

// A Test is one step in working out a condition.
type Test struct {
	Op TestOp
	// Negated turns the outcome round.
	Negated bool
	List    ListKey
	A, B    *Code
	// IfTrue and IfFalse are the tests that follow each outcome. Where there is none, that outcome is the condition's.
	IfTrue, IfFalse *Test
}

// A TestOp is what a [Test] asks. Comparisons forgive float error.
type TestOp uint8

// The questions.
const (
	HasStacks TestOp = iota // Has the entity any in List?
	IsTrue                  // Is A anything but 0 or NaN?
	IsEqual                 // A == B
	IsLess                  // A < B
	IsGreater               // A > B
	IsAtMost                // A <= B
	IsAtLeast               // A >= B
)

// A coder makes the code of one formula.
type coder struct {
	*Compiler
	formula *Formula
}

// giveCode gives a formula its code and its test. root is nil if it has to run on the VM.
func (c *Compiler) giveCode(f *Formula, root *tree.Node) {
	k := coder{c, f}
	if root == nil {
		f.Code = &Code{Op: OnMachine, Formula: f}
	} else {
		f.Code = k.code(root)
	}
	if len(f.Rolls) == 1 && f.Code.Op == GetRoll {
		f.Code = &Code{Op: JustRoll, Formula: f}
	} else if len(f.Rolls) > 0 {
		f.Code = &Code{Op: WithRolls, Formula: f, A: f.Code}
	}
	f.Test = testOf(f.Code)
}

// testOf returns the test whether some code gives a true number.
func testOf(code *Code) *Test {
	switch code.Op {
	case Condition:
		return code.Test
	case GetOwnStacks:
		return &Test{Op: HasStacks, List: code.List}
	}
	return &Test{Op: IsTrue, A: code}
}

func (k coder) code(n *tree.Node) *Code {
	switch n.Op {
	case tree.Constant:
		return &Code{Op: GetCell, Cell: &n.C}
	case tree.Load:
		return scaled(k.leaf(&k.formula.Refs[n.Input]), n)
	case tree.Scale:
		return scaled(k.code(n.A), n)
	case tree.Add:
		return &Code{Op: Sum, A: k.code(n.A), B: k.code(n.B)}
	case tree.Subtract:
		return &Code{Op: Difference, A: k.code(n.A), B: k.code(n.B)}
	case tree.Multiply:
		return &Code{Op: Product, A: k.code(n.A), B: k.code(n.B)}
	case tree.Unary:
		return &Code{Op: Apply, Apply: n.Apply, A: k.code(n.A)}
	case tree.Binary:
		return &Code{Op: Apply, Apply: n.Apply, A: k.code(n.A), B: k.code(n.B)}
	case tree.Choose:
		return &Code{Op: Choice, Test: k.test(n.A, false, nil, nil), A: k.code(n.B), Else: k.code(n.Else)}
	}
	return &Code{Op: Condition, Test: k.test(n, false, nil, nil)}
}

// scaled leaves out a scaling that changes no bit.
func scaled(code *Code, n *tree.Node) *Code {
	if n.K == 1 && n.C == 0 && math.Signbit(n.C) {
		return code
	}
	return &Code{Op: Scale, A: code, K: n.K, C: n.C}
}

func (k coder) leaf(r *Reference) *Code {
	switch r.From {
	case InNumbers:
		return &Code{Op: GetVariable, Index: r.Index}
	case InLocals:
		return &Code{Op: GetLocal, Index: r.Index}
	case InDice:
		return &Code{Op: GetRoll, Index: r.Index}
	case InConstants:
		return &Code{Op: GetCell, Cell: k.cellOf(r.Attr)}
	case OnSelf:
		return &Code{Op: GetOwnValue, Attr: r.Attr}
	case StacksOnSelf:
		return &Code{Op: GetOwnStacks, List: Called.Of(r.Attr)}
	case Elsewhere:
		if r.Kind == Value && r.Index >= 0 && r.Query == 0 && !r.Current {
			return &Code{Op: GetRoleValue, Ref: r, Index: r.Index, Attr: r.Attr}
		}
		return &Code{Op: GetElsewhere, Ref: r}
	}
	return &Code{Op: GetOther, Ref: r}
}

// test returns the first test of a condition, or with negated, of its opposite. ifTrue and ifFalse follow the whole of it.
func (k coder) test(n *tree.Node, negated bool, ifTrue, ifFalse *Test) *Test {
	var t *Test
	switch {
	case n.Op == tree.Not:
		return k.test(n.A, !negated, ifTrue, ifFalse)
	case n.Op == tree.And && !negated, n.Op == tree.Or && negated:
		return k.test(n.A, negated, k.test(n.B, negated, ifTrue, ifFalse), ifFalse)
	case n.Op == tree.And, n.Op == tree.Or:
		return k.test(n.A, negated, ifTrue, k.test(n.B, negated, ifTrue, ifFalse))
	case n.Op == tree.Equal:
		t = k.comparison(n, IsEqual, IsEqual)
	case n.Op == tree.Less:
		t = k.comparison(n, IsLess, IsGreater)
	case n.Op == tree.LessEqual:
		t = k.comparison(n, IsAtMost, IsAtLeast)
	default:
		t = testOf(k.code(n))
	}
	t.Negated = negated
	t.IfTrue = ifTrue
	t.IfFalse = ifFalse
	return t
}

// comparison puts a constant on the right, where the executor reads it without a call.
func (k coder) comparison(n *tree.Node, op, mirrored TestOp) *Test {
	a, b := k.code(n.A), k.code(n.B)
	if a.Cell != nil {
		return &Test{Op: mirrored, A: b, B: a}
	}
	return &Test{Op: op, A: a, B: b}
}
