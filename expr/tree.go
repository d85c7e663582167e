package expr

import "github.com/archegauge/arche-gauge/internal/core/tree"

type treeSource = tree.Source

// maxTreeSize bounds the recursion of a walk. It also bounds the work, which could
// otherwise double with each nested chain, since the tree of a < b < c has b twice.
const maxTreeSize = 400

// A subtree is a value on the stack while a program is turned into a tree.
type subtree struct {
	node *tree.Node
	size int
}

// join gives a node its operands.
func join(node tree.Node, operands ...subtree) subtree {
	size := 1
	for i, operand := range operands {
		*[...]**tree.Node{&node.A, &node.B, &node.Else}[i] = operand.node
		size += operand.size
	}
	return subtree{&node, size}
}

// leaf returns the operand of an instruction that does not take it from the stack.
func (ins *instruction) leaf() subtree {
	if ins.mode == fromInput {
		return join(tree.Node{Op: tree.Load, Input: int(ins.index), K: ins.k, C: ins.c})
	}
	return join(tree.Node{Op: tree.Constant, C: ins.c})
}

// buildTree runs the program on subtrees in place of numbers. As in lanes, both sides of each
// branch run. It returns nil if the tree would be too large, or an instruction has no node.
func (p *Program) buildTree() *tree.Node {
	var stack []subtree
	pop := func() subtree {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		return top
	}
	x := p.head.leaf()
	for i := range p.code {
		ins := &p.code[i]
		family := opcodes[ins.op].family
		var y subtree
		if ins.mode == fromStack {
			y = x
			x = pop()
		} else if opcodes[ins.op].takes == 2 {
			y = ins.leaf()
		}
		switch {
		case family == jumpOp:
		case family == binaryOp || family == comparisonOp:
			x = binaryTree(ins.op, x, y)
		case ins.op == opNot:
			x = join(tree.Node{Op: tree.Not}, x)
		case family == unaryOp:
			x = join(tree.Node{Op: tree.Unary, Apply: ins.op.apply}, x)
		case ins.op == opPush:
			stack = append(stack, x)
			x = y
		case ins.op == opTuck:
			stack = append(stack, y)
		case ins.op == opScale:
			x = join(tree.Node{Op: tree.Scale, K: ins.k, C: ins.c}, x)
		case ins.op == opAddPlus:
			x = binaryTree(opAdd, x, y)
			if !isNegativeZero(ins.plus) {
				x = join(tree.Node{Op: tree.Scale, K: 1, C: ins.plus}, x)
			}
		case ins.op == opClamp:
			x = binaryTree(opMax, x, join(tree.Node{C: ins.k}))
			x = binaryTree(opMin, x, join(tree.Node{C: ins.c}))
		case ins.op == opCurve:
			f := p.functions[ins.index] // Its points are read at each call, so a reload shows.
			x = join(tree.Node{Op: tree.Unary, Apply: func(a, _ float64) float64 { return f.curve.at(a) }}, x)
		case ins.op == opChain:
			link := binaryTree(opcode(ins.arg), pop(), x)
			stack = append(stack, link)
		case ins.op == opEndIf:
			ifTrue := pop()
			x = join(tree.Node{Op: tree.Choose}, pop(), ifTrue, x)
		default:
			return nil
		}
		if x.size > maxTreeSize {
			return nil
		}
	}
	return x.node
}

func binaryTree(op opcode, x, y subtree) subtree {
	switch op {
	case opAdd:
		return join(tree.Node{Op: tree.Add}, x, y)
	case opSub:
		return join(tree.Node{Op: tree.Subtract}, x, y)
	case opMul:
		return join(tree.Node{Op: tree.Multiply}, x, y)
	case opDiv:
		return join(tree.Node{Op: tree.Divide}, x, y)
	case opMin:
		return join(tree.Node{Op: tree.Least}, x, y)
	case opMax:
		return join(tree.Node{Op: tree.Greatest}, x, y)
	case opAnd:
		return join(tree.Node{Op: tree.And}, x, y)
	case opOr:
		return join(tree.Node{Op: tree.Or}, x, y)
	case opLess:
		return join(tree.Node{Op: tree.Less}, x, y)
	case opGreater:
		return join(tree.Node{Op: tree.Less}, y, x)
	case opLessEqual:
		return join(tree.Node{Op: tree.LessEqual}, x, y)
	case opGreaterEqual:
		return join(tree.Node{Op: tree.LessEqual}, y, x)
	case opEqual:
		return join(tree.Node{Op: tree.Equal}, x, y)
	case opNotEqual:
		return join(tree.Node{Op: tree.Not}, binaryTree(opEqual, x, y))
	}
	return join(tree.Node{Op: tree.Binary, Apply: op.apply}, x, y)
}
