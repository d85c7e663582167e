package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// The arities of functions that take any number of arguments, from some least one up.
const (
	twoOrMore = -2 // min and max
	oneOrMore = -3 // pick
)

func builtinNames() []string {
	return []string{
		"abs", "base", "ceil", "clamp", "exp", "floor", "lerp", "log",
		"max", "min", "pow", "round", "snapshot", "sqrt", "trunc",
	}
}

// hideableNames are the built-in functions that give way to a game's own.
func hideableNames() []string {
	return []string{"chance", "count", "dice", "pick", "random", "remaining", "roll", "same", "stacks"}
}

// rollArity returns the number of arguments of a roll, and false for any other name.
func rollArity(name string) (int, bool) {
	switch name {
	case "random":
		return 0, true
	case "chance":
		return 1, true
	case "roll", "dice":
		return 2, true
	case "pick":
		return oneOrMore, true
	}
	return 0, false
}

// builtin returns the operation and arity of a built-in function; arity is 0 if
// there is none. The scanner has dealt with those that take a name, and snapshot
// pushes an input.
func builtin(name string) (op opcode, arity int) {
	switch name {
	case "min":
		return opMin, twoOrMore
	case "max":
		return opMax, twoOrMore
	case "clamp":
		return opClamp, 3
	case "lerp":
		return opLerp, 3
	case "pow":
		return opPow, 2
	case "snapshot":
		return opPush, 1
	}
	for op := opAbs; op <= opLog; op++ {
		if name == op.String() {
			return op, 1
		}
	}
	return 0, 0
}

func (c *compiler) call(node *ast.CallNode) operand {
	t, args := c.token(node), node.Arguments
	name, _ := ScanName(c.source[t.start:])
	op, arity := builtin(name)
	f := c.env.function(name)
	rollTakes, isRoll := rollArity(name)
	switch {
	case f != nil:
		arity = f.arity
	case isRoll:
		arity = rollTakes
	case arity == twoOrMore && len(args) == 1:
		return c.extreme(t, op, args[0])
	case arity == 0:
		hint := suggest.Hint(name, c.env.functionNames())
		if name == "if" {
			hint = advice(name)
		}
		return c.reject(t, "unknown function "+quote(name)+hint)
	}
	if arity >= 0 && len(args) != arity || arity == twoOrMore && len(args) < 2 || arity == oneOrMore && len(args) == 0 {
		return c.reject(t, fmt.Sprintf("%s takes %s, not %d", quote(name), arguments(arity), len(args)))
	}
	switch {
	case f != nil:
		return c.callDefined(f, args)
	case isRoll:
		return c.outsourced(Ref{Kind: Roll, Name: name}, node)
	case op == opPush:
		return c.snapshot(node)
	case op == opLerp:
		return c.lerp(args)
	case op.isUnary():
		return c.unary(op, c.walk(args[0]))
	case op == opClamp:
		raised := c.binary(opMax, c.walk(args[0]), c.walk(args[1]))
		return c.binary(opMin, raised, c.walk(args[2]))
	}
	x := c.walk(args[0])
	for _, arg := range args[1:] {
		x = c.binary(op, x, c.walk(arg))
	}
	return x
}

func arguments(arity int) string {
	switch arity {
	case twoOrMore:
		return "2 or more arguments"
	case oneOrMore:
		return "1 or more arguments"
	case 1:
		return "1 argument"
	}
	return fmt.Sprintf("%d arguments", arity)
}

// callDefined never folds: a curve or lookup may be redefined, and a Go function may
// answer differently each time.
func (c *compiler) callDefined(f *function, args []ast.Node) operand {
	for _, arg := range args {
		c.push(c.walk(arg))
	}
	if len(args) == 0 {
		c.push(constant(0)) // a place for the result
	}
	c.functions = append(c.functions, f)
	if f.lookup != nil {
		return c.special(opLookup, len(c.functions)-1, len(args))
	}
	if f.call == nil {
		return c.special(opCurve, len(c.functions)-1, 0)
	}
	c.impure = true
	return c.special(opCall, len(c.functions)-1, len(args))
}

func (c *compiler) lerp(args []ast.Node) operand {
	start, fixed := len(c.code), true
	var values [3]float64
	for i, arg := range args {
		x := c.walk(arg)
		c.push(x)
		values[i], fixed = x.c, fixed && x.mode == fromConstant
	}
	if fixed {
		c.code = c.code[:start]
		return constant(lerp(values[0], values[1], values[2]))
	}
	return c.special(opLerp, 0, 0)
}

// extreme compiles max(A@Alias) or min(A@Alias), which is one input.
func (c *compiler) extreme(t *token, op opcode, arg ast.Node) operand {
	var ref Ref
	if _, isOperand := arg.(*ast.IdentifierNode); isOperand && c.token(arg).isRef {
		ref = c.refs[c.token(arg).ref]
	}
	if ref.Kind != Attribute || ref.Alias == "" {
		return c.reject(t, fmt.Sprintf("%q takes %s, not 1; to go over the sources of an alias, write %[1]s(Speed@Party)",
			op, arguments(twoOrMore)))
	}
	ref.Kind = Highest
	if op == opMin {
		ref.Kind = Lowest
	}
	ref.Text, ref.Column = c.source[t.start:t.end], c.column(int(t.start))
	return input(c.distinct.add(&ref))
}

func (c *compiler) snapshot(node *ast.CallNode) operand {
	if c.inSnapshot {
		return c.walk(node.Arguments[0])
	}
	return c.outsourced(Ref{Kind: Snapshot}, node)
}

// outsourced compiles a call whose value the caller works out and gives as an
// input. Each of its arguments becomes a program of its own.
func (c *compiler) outsourced(ref Ref, node *ast.CallNode) operand {
	t := c.token(node)
	ref.Text, ref.Column = c.source[t.start:t.end], c.column(int(t.start))
	sources := c.argumentTexts(node.Location().From + 1)
	// There is room for Inner and Second, whether or not the call has them.
	programs := make([]*Program, max(2, len(node.Arguments)))
	for i, arg := range node.Arguments {
		inner := compiler{scanner: c.scanner, inSnapshot: c.inSnapshot || ref.Kind == Snapshot}
		var err *Error
		if programs[i], err = inner.program(arg, strings.TrimSpace(sources[i])); err != nil {
			c.err = err
			return constant(0)
		}
	}
	ref.Inner, ref.Second = programs[0], programs[1]
	if ref.Kind == Roll {
		all := programs[:len(node.Arguments)]
		ref.arguments = &all
	}
	// The call has no entry in the scanner's list, so it must not overwrite one.
	c.distinct.list = slices.Clip(c.distinct.list)
	return input(c.distinct.add(&ref))
}

// argumentTexts returns the source of each argument of the call whose "(" is that token.
func (c *compiler) argumentTexts(open int) []string {
	var texts []string
	start := c.tokens[open].end
	depth := 0
	for _, t := range c.tokens[open+1:] {
		switch {
		case t.symbol == '(':
			depth++
		case t.symbol == ')' && depth > 0:
			depth--
		case t.symbol == ')':
			return append(texts, c.source[start:t.start])
		case t.symbol == ',' && depth == 0:
			texts = append(texts, c.source[start:t.start])
			start = t.end
		}
	}
	return texts
}
