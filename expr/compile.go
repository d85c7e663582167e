package expr

import (
	"errors"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/archegauge/arche-gauge/internal/core/simple"
	"github.com/archegauge/arche-gauge/internal/core/tree"
)

// Limits on a formula. Past them Compile returns an error.
const (
	// MaxLength is the most bytes a formula may have.
	MaxLength = 128 << 10
	// MaxNesting is how deep parentheses, calls, ?:, not, unary - and ^ may be
	// inside one another. A flat run such as a + b + c is one level. The parser
	// recurses, so under WebAssembly the host's stack is a limit too: 1 MB holds
	// about 250 levels of two operators and a call each.
	MaxNesting = 500
)

const notInLanguage = "this is not part of the formula language"

// Compile turns a formula into a program. env may be nil, for no tags, curves
// or Go functions. Any error is an [*Error].
func Compile(text string, env *Env) (*Program, error) {
	p, err := compile(text, env)
	if err != nil {
		return nil, err
	}
	return p, nil
}

func compile(text string, env *Env) (*Program, *Error) {
	if len(text) > MaxLength {
		return nil, errorAt(text, 0, "the formula is longer than "+strconv.Itoa(MaxLength)+" bytes")
	}
	s := scanner{source: text, env: env}
	s.tokens = make([]token, 0, min(len(text), 24))
	s.refs = make([]Ref, 0, min(len(text)/8+1, 6))
	if err := s.scan(); err != nil {
		return nil, err
	}
	root, err := s.parse()
	if err != nil {
		return nil, err
	}
	// The distinct references overwrite the list of all: the walk meets them in
	// order, so it never writes ahead of where it reads.
	c := compiler{scanner: &s, distinct: refSet{list: s.refs[:0]}}
	c.code = make([]instruction, 0, len(s.refs)+1)
	return c.program(root, text)
}

// parse has expr-lang's parser arrange the tokens into a tree.
func (s *scanner) parse() (ast.Node, *Error) {
	skeleton := make([]byte, 0, 64)
	for i := range s.tokens {
		skeleton = append(skeleton, s.tokens[i].symbol)
	}
	// By default the parser stops at a count of nodes, of which a token makes up
	// to two. MaxLength is the limit here.
	var config *conf.Config
	if 2*uint(len(skeleton)) >= conf.DefaultMaxNodes {
		config = new(conf.Config)
	}
	parsed, err := parser.ParseWithConfig(string(skeleton), config)
	if err == nil {
		return parsed.Node, nil
	}
	// The scanner has checked the grammar and the nesting, so this takes a parser
	// with rules or limits it does not know of.
	at := 0
	if place := new(file.Error); errors.As(err, &place) && place.From < len(s.tokens) {
		at = int(s.tokens[place.From].start)
	}
	return nil, s.fail(at, notInLanguage)
}

// compiler walks the tree of one program in source order and emits its code.
type compiler struct {
	*scanner
	emitter
	distinct   refSet
	functions  []*function
	impure     bool
	inSnapshot bool
	err        *Error // the first one; the walk goes on, and its code is dropped
}

func (c *compiler) program(root ast.Node, source string) (*Program, *Error) {
	c.push(c.walk(root))
	if c.err != nil {
		return nil, c.err
	}
	p := &Program{
		head: c.code[0], code: c.code[1:],
		functions: c.functions, impure: c.impure, source: source,
	}
	p.described = simple.DescribedBy(p.findForm)
	p.treeSource = tree.From(p.buildTree)
	if n := len(c.distinct.list); n > 0 {
		p.refs = c.distinct.list[:n:n]
	}
	height := 0
	for i := range c.code {
		height += c.code[i].growth()
		p.depth = max(p.depth, height)
	}
	return p, nil
}

func (c *compiler) token(node ast.Node) *token { return &c.tokens[node.Location().From] }

func (c *compiler) reject(t *token, message string) operand {
	if c.err == nil {
		c.err = c.fail(int(t.start), message)
	}
	return constant(0)
}

func (c *compiler) walk(node ast.Node) operand {
	if c.err != nil {
		return constant(0)
	}
	switch node := node.(type) {
	case *ast.IdentifierNode:
		t := c.token(node)
		if !t.isRef {
			return constant(t.value)
		}
		ref := &c.refs[t.ref]
		ref.Column = c.column(int(t.start))
		return input(c.distinct.add(ref))
	case *ast.UnaryNode:
		if node.Operator == "-" {
			return c.binary(opMul, c.walk(node.Node), constant(-1))
		}
		return c.unary(opNot, c.walk(node.Node))
	case *ast.BinaryNode:
		if c.isChain(node) {
			return c.chain(node)
		}
		return c.operations(node)
	case *ast.ConditionalNode:
		return c.conditional(node)
	case *ast.CallNode:
		return c.call(node)
	}
	return c.reject(&c.tokens[0], notInLanguage)
}

// operations compiles a run such as a + b - c. Its tree leans left and is as
// deep as the run is long, so that side is followed in a loop.
func (c *compiler) operations(last *ast.BinaryNode) operand {
	run := append(make([]*ast.BinaryNode, 0, 8), last)
	for {
		left, ok := run[len(run)-1].Left.(*ast.BinaryNode)
		if !ok || c.isChain(left) {
			break
		}
		run = append(run, left)
	}
	x := c.walk(run[len(run)-1].Left)
	for _, node := range slices.Backward(run) {
		if op := c.token(node).op; op == opAnd || op == opOr {
			x = c.logical(op, x, node.Right)
		} else {
			x = c.binary(op, x, c.walk(node.Right))
		}
	}
	return x
}

// discard walks a branch that can never be taken, for its references and errors.
func (c *compiler) discard(node ast.Node) {
	code := len(c.code)
	c.walk(node)
	c.code = c.code[:code]
}

func (c *compiler) logical(op opcode, left operand, right ast.Node) operand {
	if left.mode == fromConstant {
		if truth(left.c) == (op == opOr) {
			c.discard(right)
			return constant(number(op == opOr))
		}
		return c.binary(op, c.walk(right), left)
	}
	c.push(left)
	skip := opSkipAnd
	if op == opOr {
		skip = opSkipOr
	}
	jump := c.jump(skip)
	y := c.walk(right)
	if y.mode != fromStack { // there is no work to skip
		c.code = c.code[:jump]
		return c.binary(op, onStack(), y)
	}
	c.emit(op, y)
	c.land(jump)
	return onStack()
}

func (c *compiler) conditional(node *ast.ConditionalNode) operand {
	condition := c.walk(node.Cond)
	if condition.mode == fromConstant {
		if !truth(condition.c) {
			c.discard(node.Exp1)
			return c.walk(node.Exp2)
		}
		result := c.walk(node.Exp1)
		c.discard(node.Exp2)
		return result
	}
	c.push(condition)
	toElse := c.jump(opIf)
	c.push(c.walk(node.Exp1))
	toEnd := c.jump(opElse)
	c.land(toElse)
	c.push(c.walk(node.Exp2))
	c.land(toEnd)
	return c.emit(opEndIf, constant(0))
}

// isChain reports whether node is an && that the parser made of a < b < c.
func (c *compiler) isChain(node *ast.BinaryNode) bool {
	return node.Operator == "&&" && c.token(node).op.isComparison()
}

// chain compiles a < b < c. The tree has b twice; the code must not, or nested
// chains would grow exponentially and call Go functions twice.
func (c *compiler) chain(node *ast.BinaryNode) operand {
	var links []*ast.BinaryNode // the comparisons, last first
	for ; c.isChain(node); node = node.Left.(*ast.BinaryNode) {
		links = append(links, node.Right.(*ast.BinaryNode))
	}
	links = append(links, node)

	start := len(c.code)
	x := c.walk(node.Left)
	c.push(x)
	fixed, holds := x.mode == fromConstant, true
	for i := len(links) - 1; i >= 0; i-- {
		op, y := c.token(links[i]).op, c.walk(links[i].Right)
		fixed = fixed && y.mode == fromConstant
		holds = holds && truth(op.apply(x.c, y.c))
		if x = y; i == 0 {
			c.emit(op, y)
		} else {
			c.push(y)
			c.special(opChain, 0, int(op))
		}
	}
	if fixed {
		c.code = c.code[:start]
		return constant(number(holds))
	}
	for range links[1:] {
		c.emit(opAnd, onStack())
	}
	return onStack()
}
