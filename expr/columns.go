package expr

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/vector"
)

// EvalColumns evaluates p once for each element of out. in[i] is the column of
// values of Refs()[i], wherever [Program.Relocate] has put them. It runs one
// instruction over many lanes before the next, with vector instructions where the
// processor has them, and gives the same bits as [VM.Eval]. It is fastest on a
// multiple of four lanes.
//
// out must not overlap an input. EvalColumns panics if p is not [Program.Pure],
// or if a column is missing or shorter than out.
func (vm *VM) EvalColumns(p *Program, in [][]float64, out []float64) {
	if p.impure {
		panic("expr: only a pure program can run on columns")
	}
	if len(out)%4 == 0 && sumsAndProducts(p, in, out) {
		return
	}
	if p.CallsLookup() {
		vm.evalLaneByLane(p, in, out)
		return
	}
	m := &vm.columns
	if len(m.stack) <= p.depth {
		m.stack, m.rows = make([]vector.Operand, p.depth+1), make([][MaxLanes]float64, p.depth+1)
	}
	for first := 0; first < len(out); {
		n := min(len(out)-first, MaxLanes)
		if n > 4 {
			n &^= 3 // a kernel uses vectors only if they fit exactly
		}
		m.run(p, in, first, out[first:first+n])
		first += n
	}
}

// oneLane is the scratch space of evalLaneByLane.
type oneLane struct {
	code []instruction
	in   []float64
}

// evalLaneByLane is EvalColumns for a program with a lookup. Columns run both
// sides of a condition, which would note misses on the side that was not taken.
func (vm *VM) evalLaneByLane(p *Program, in [][]float64, out []float64) {
	scratch := &vm.oneLane
	scratch.code = append(scratch.code[:0], p.code...)
	scratch.in = slices.Grow(scratch.in[:0], len(p.refs))[:len(p.refs)]

	// The copy reads input i from place i, wherever Relocate had put it.
	plain := Program{head: p.head, code: scratch.code, functions: p.functions}
	plain.head.arg = uint32(plain.head.index)
	for i := range plain.code {
		if ins := &plain.code[i]; ins.mode == fromInput {
			ins.arg = uint32(ins.index)
		}
	}
	for lane := range out {
		for i := range scratch.in {
			// An input in a branch that can never be taken needs no column.
			if i < len(in) && lane < len(in[i]) {
				scratch.in[i] = in[i][lane]
			}
		}
		out[lane] = vm.Eval(&plain, scratch.in)
	}
}

// sumsAndProducts runs p if it only adds and multiplies by inputs, and reports
// whether it did. That is most formulas, and on 64 lanes the machine's stack would
// cost them as much as the arithmetic.
func sumsAndProducts(p *Program, in [][]float64, out []float64) bool {
	if p.head.mode != fromInput {
		return false
	}
	if len(p.code) == 0 {
		vector.Affine(out, in[p.head.index], p.head.k, p.head.c)
		return true
	}
	for i := range p.code {
		if ins := &p.code[i]; ins.mode != fromInput || ins.op != opAddPlus && ins.op != opMul {
			return false
		}
	}
	var x, y vector.Operand
	x.Column, x.K, x.C = in[p.head.index], p.head.k, p.head.c
	for i := range p.code {
		ins := &p.code[i]
		y.Column, y.K, y.C = in[ins.index], ins.k, ins.c
		if ins.op == opMul {
			vector.Product(out, &x, &y)
		} else {
			vector.Sum(out, &x, &y, ins.plus)
		}
		setPlain(&x, out)
	}
	return true
}

// A columnMachine runs a program on up to MaxLanes lanes.
//
// A value on its stack is a column that has yet to be scaled and shifted. So an
// input or a constant is pushed without being copied, opScale usually only
// changes two numbers, and every other instruction is one pass of a kernel. That
// pass writes to the row of the level where its result belongs. The row of level
// 0 is the caller's, so the last pass leaves the result in place.
type columnMachine struct {
	stack  []vector.Operand
	rows   [][MaxLanes]float64 // by level; the spare one at 0 stays zero, for constants
	points []vector.Point
}

func (m *columnMachine) run(p *Program, in [][]float64, first int, out []float64) {
	stack, top := m.stack, 0
	m.load(&stack[0], &p.head, in, first)
	for pc := range p.code {
		ins := &p.code[pc]
		// Put the operand on the stack, so that each instruction has one form.
		switch family := opcodes[ins.op].family; {
		case family == jumpOp:
			continue
		case ins.mode == fromInput, ins.mode == fromConstant && family != unaryOp && family != specialOp:
			top++
			m.load(&stack[top], ins, in, first)
		}
		x := &stack[top]
		switch ins.op {
		case opPush:
			continue
		case opTuck:
			// x's row is no longer that of its level, but the next instruction uses x up.
			stack[top-1], *x = *x, stack[top-1]
			continue
		case opScale:
			if !changesNothing(x.K, x.C) {
				settle(m.row(top, out), x)
			}
			x.K, x.C = ins.k, ins.c
			continue
		case opChain:
			dst := m.row(top-1, out)
			binaryColumns(opcode(ins.arg), dst, &stack[top-1], x)
			setPlain(&stack[top-1], dst)
			continue
		}
		top -= opcodes[ins.op].takes - 1
		x = &stack[top]
		dst := m.row(top, out)
		switch ins.op {
		case opAddPlus:
			vector.Sum(dst, x, &stack[top+1], ins.plus)
		case opMul:
			vector.Product(dst, x, &stack[top+1])
		case opClamp:
			vector.MinMax(dst, x, ins.k, ins.c)
		case opLerp:
			vector.Lerp(dst, x, &stack[top+1], &stack[top+2])
		case opEndIf:
			vector.Select(dst, x, &stack[top+1], &stack[top+2])
		case opCurve:
			m.curve(dst, values(dst, x), &p.functions[ins.index].curve)
		default:
			if ins.op.isUnary() {
				unaryColumns(ins.op, dst, x)
			} else {
				binaryColumns(ins.op, dst, x, &stack[top+1])
			}
		}
		setPlain(x, dst)
	}
	if x := &stack[0]; len(x.Column) == 0 || &x.Column[0] != &out[0] || !changesNothing(x.K, x.C) {
		vector.Affine(out, x.Column, x.K, x.C)
	}
}

// load sets y to the operand of ins, from the given lane on.
func (m *columnMachine) load(y *vector.Operand, ins *instruction, in [][]float64, first int) {
	if y.C = ins.c; ins.mode == fromInput {
		y.Column, y.K = in[ins.index][first:], ins.k
	} else {
		y.Column, y.K = m.rows[0][:], -1 // 0 * -1 is -0, which adds nothing
	}
}

func (m *columnMachine) row(level int, out []float64) []float64 {
	if level == 0 {
		return out
	}
	return m.rows[level][:len(out)]
}

func setPlain(x *vector.Operand, column []float64) { x.Column, x.K, x.C = column, 1, negativeZero() }

// settle works out the values of x in row.
func settle(row []float64, x *vector.Operand) {
	vector.Affine(row, x.Column, x.K, x.C)
	setPlain(x, row)
}

// values returns the values of x, and uses row for them if they need working out.
func values(row []float64, x *vector.Operand) []float64 {
	if !changesNothing(x.K, x.C) {
		settle(row, x)
	}
	return x.Column
}

func unaryColumns(op opcode, dst []float64, x *vector.Operand) {
	switch op {
	case opNot:
		vector.Not(dst, x)
	case opAbs:
		vector.Abs(dst, x)
	case opSqrt:
		vector.Sqrt(dst, x)
	case opFloor:
		vector.Floor(dst, values(dst, x))
	case opCeil:
		vector.Ceil(dst, values(dst, x))
	case opRound:
		vector.Round(dst, values(dst, x))
	case opTrunc:
		vector.Trunc(dst, values(dst, x))
	case opExp, opLog:
		for i := range dst {
			dst[i] = op.apply(x.At(i), 0)
		}
	default:
		panic(op.unhandled())
	}
}

func binaryColumns(op opcode, dst []float64, x, y *vector.Operand) {
	switch op {
	case opAdd:
		vector.Sum(dst, x, y, negativeZero())
	case opSub:
		vector.Difference(dst, x, y)
	case opDiv:
		vector.Quotient(dst, x, y)
	case opMin:
		vector.Min(dst, x, y)
	case opMax:
		vector.Max(dst, x, y)
	case opAnd:
		vector.And(dst, x, y)
	case opOr:
		vector.Or(dst, x, y)
	case opLess:
		vector.Below(dst, x, y)
	case opLessEqual:
		vector.AtMost(dst, x, y)
	case opGreater:
		vector.Below(dst, y, x)
	case opGreaterEqual:
		vector.AtMost(dst, y, x)
	case opEqual:
		vector.Equal(dst, x, y)
	case opNotEqual:
		vector.Unequal(dst, x, y)
	case opMod, opPow:
		for i := range dst {
			dst[i] = op.apply(x.At(i), y.At(i))
		}
	default:
		panic(op.unhandled())
	}
}

// curve copies the points, which are of a public type that the kernel cannot
// name. For a curve so long that this would be most of the work, it loops.
func (m *columnMachine) curve(dst, xs []float64, c *Curve) {
	if len(c.Points) > 8*len(dst) {
		for i := range dst {
			dst[i] = c.at(xs[i])
		}
		return
	}
	points := m.points[:0]
	for _, point := range c.Points {
		points = append(points, vector.Point(point))
	}
	m.points = points
	vector.Curve(dst, xs, points, c.Kind == Linear)
}
