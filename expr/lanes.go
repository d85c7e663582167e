package expr

// MaxLanes is the most sets of inputs that [VM.EvalLanes] takes at once.
const MaxLanes = 128

// lanes is one level of the stack, for every lane.
type lanes [MaxLanes]float64

// EvalLanes evaluates p once for each offset, with values[offset:] as inputs.
// It runs one instruction over all lanes before the next, so it pays for
// dispatch once, and gives the same bits as [VM.Eval]. The results belong to the
// VM and last until its next EvalLanes.
//
// It panics if p is not [Program.Pure], if there are more than [MaxLanes]
// offsets, or if an input lies outside values.
func (vm *VM) EvalLanes(p *Program, values []float64, offsets []uint32) []float64 {
	n := len(offsets)
	if p.impure || n > MaxLanes {
		panic("expr: EvalLanes needs a pure program and at most MaxLanes offsets")
	}
	if n == 0 {
		return nil
	}
	// One row more than the stack needs, for an operand.
	if len(vm.rows) <= p.depth {
		vm.rows = make([]lanes, p.depth+1)
	}
	rows, top := vm.rows, 0
	for pc := startLanes(p, rows[0][:n], values, offsets); pc < len(p.code); pc++ {
		ins := &p.code[pc]
		x := rows[top][:n]
		switch {
		case ins.op == opPush:
			loadLanes(rows[top+1][:n], ins, values, offsets)
		case ins.op == opTuck:
			copy(rows[top+1][:n], x)
			loadLanes(x, ins, values, offsets)
		case ins.op > opLog:
			specialLanes(p, ins, rows[:top+1], n)
		case ins.mode == fromStack:
			binaryLanes(ins.op, rows[top-1][:n], x)
		case ins.mode == fromConstant:
			constantLanes(ins, x)
		case !inputLanes(ins, x, values[ins.arg:], offsets):
			y := rows[top+1][:n]
			loadLanes(y, ins, values, offsets)
			binaryLanes(ins.op, x, y)
		}
		top += ins.growth()
	}
	return rows[0][:n]
}

// StoreLanes is [VM.EvalLanes], and stores plus + result at out[offset] for each
// lane. It returns the sum of what it stored, which is finite only if all of that is.
func (vm *VM) StoreLanes(p *Program, plus float64, values []float64, offsets []uint32, out []float64) (total float64) {
	// The two commonest programs take one pass, so that fetching and storing overlap.
	switch a := &p.head; {
	case a.mode == fromInput && len(p.code) == 0:
		left, k, c := values[a.arg:], a.k, a.c
		for _, at := range offsets {
			x := plus + affine(left[at], k, c)
			out[at], total = x, total+x
		}
	case a.mode == fromInput && len(p.code) == 1 && p.code[0].op == opAddPlus:
		b := &p.code[0]
		left, right, ak, ac, bk, bc, last := values[a.arg:], values[b.arg:], a.k, a.c, b.k, b.c, b.plus
		for _, at := range offsets {
			x := plus + (affine(left[at], ak, ac) + affine(right[at], bk, bc) + last)
			out[at], total = x, total+x
		}
	default:
		results := vm.EvalLanes(p, values, offsets)
		for i, at := range offsets[:len(results)] {
			x := plus + results[i]
			out[at], total = x, total+x
		}
	}
	return total
}

// startLanes loads the first value into x. The commonest first instructions
// share that pass, which for most formulas halves the passes; it returns how
// many instructions it ran.
func startLanes(p *Program, x, values []float64, offsets []uint32) int {
	if p.head.mode == fromInput && len(p.code) > 0 {
		ins, column := &p.code[0], values[p.head.arg:]
		switch {
		case ins.op == opAddPlus:
			sumLanes(x, column, values[ins.arg:], offsets, &p.head, ins)
			return 1
		case ins.op == opMul && ins.mode == fromInput:
			productLanes(x, column, values[ins.arg:], offsets, &p.head, ins)
			return 1
		case ins.op == opDiv && ins.mode == fromConstant && ins.c != 0:
			quotientLanes(x, column, offsets, &p.head, ins.c)
			return 1
		}
	}
	loadLanes(x, &p.head, values, offsets)
	return 0
}

func sumLanes(x, left, right []float64, offsets []uint32, a, b *instruction) {
	ak, ac, bk, bc, plus := a.k, a.c, b.k, b.c, b.plus
	x = x[:len(offsets)]
	for i, at := range offsets {
		x[i] = affine(left[at], ak, ac) + affine(right[at], bk, bc) + plus
	}
}

func productLanes(x, left, right []float64, offsets []uint32, a, b *instruction) {
	ak, ac, bk, bc := a.k, a.c, b.k, b.c
	x = x[:len(offsets)]
	for i, at := range offsets {
		x[i] = affine(left[at], ak, ac) * affine(right[at], bk, bc)
	}
}

func quotientLanes(x, column []float64, offsets []uint32, a *instruction, divisor float64) {
	k, c := a.k, a.c
	x = x[:len(offsets)]
	for i, at := range offsets {
		x[i] = affine(column[at], k, c) / divisor
	}
}

// loadLanes sets x to the operand of ins.
func loadLanes(x []float64, ins *instruction, values []float64, offsets []uint32) {
	k, c := ins.k, ins.c
	if ins.mode == fromConstant {
		for i := range x {
			x[i] = c
		}
		return
	}
	column := values[ins.arg:]
	x = x[:len(offsets)]
	for i, at := range offsets {
		x[i] = affine(column[at], k, c)
	}
}

// inputLanes gathers and combines in one pass, and reports whether it has a
// loop for the operation.
func inputLanes(ins *instruction, x, column []float64, offsets []uint32) bool {
	k, c := ins.k, ins.c
	x = x[:len(offsets)]
	switch ins.op {
	case opAddPlus:
		plus := ins.plus
		for i, at := range offsets {
			x[i] = x[i] + affine(column[at], k, c) + plus
		}
	case opSub:
		for i, at := range offsets {
			x[i] -= affine(column[at], k, c)
		}
	case opMul:
		for i, at := range offsets {
			x[i] *= affine(column[at], k, c)
		}
	default:
		return false
	}
	return true
}

// constantLanes runs an operation whose operand, if it has one, is constant.
func constantLanes(ins *instruction, x []float64) {
	k, c := ins.k, ins.c
	switch op := ins.op; op {
	case opScale:
		for i := range x {
			x[i] = affine(x[i], k, c)
		}
	case opClamp:
		for i := range x {
			x[i] = min(max(x[i], k), c)
		}
	case opDiv:
		for i := range x {
			x[i] = divide(x[i], c)
		}
	case opMin:
		for i := range x {
			x[i] = min(x[i], c)
		}
	case opMax:
		for i := range x {
			x[i] = max(x[i], c)
		}
	default:
		for i := range x {
			x[i] = op.apply(x[i], c)
		}
	}
}

// binaryLanes sets x to x op y.
func binaryLanes(op opcode, x, y []float64) {
	y = y[:len(x)]
	switch op {
	case opAdd:
		for i := range x {
			x[i] += y[i]
		}
	case opSub:
		for i := range x {
			x[i] -= y[i]
		}
	case opMul:
		for i := range x {
			x[i] *= y[i]
		}
	case opDiv:
		for i := range x {
			x[i] = divide(x[i], y[i])
		}
	case opMin:
		for i := range x {
			x[i] = min(x[i], y[i])
		}
	case opMax:
		for i := range x {
			x[i] = max(x[i], y[i])
		}
	default:
		for i := range x {
			x[i] = op.apply(x[i], y[i])
		}
	}
}

// specialLanes runs the instructions that are neither unary nor binary on the
// first n lanes of stack. Jumps do nothing.
func specialLanes(p *Program, ins *instruction, stack []lanes, n int) {
	top := len(stack) - 1
	x := stack[top][:n]
	switch ins.op {
	case opCurve:
		curve := &p.functions[ins.index].curve
		for i := range x {
			x[i] = curve.at(x[i])
		}
	case opChain:
		binaryLanes(opcode(ins.arg), stack[top-1][:n], x)
	case opLerp:
		a, b := stack[top-2][:n], stack[top-1][:n]
		for i := range x {
			a[i] = lerp(a[i], b[i], x[i])
		}
	case opEndIf:
		condition, then := stack[top-2][:n], stack[top-1][:n]
		for i, result := range x {
			if truth(condition[i]) {
				result = then[i]
			}
			condition[i] = result
		}
	}
}
