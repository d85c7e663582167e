package expr

import "math"

// operand is the value of a part of the formula. A constant or an input costs
// no code until the instruction that uses it is known, and then rides in it.
// Anything else has been computed onto the stack.
type operand struct {
	mode mode
	ref  uint16
	k, c float64
}

func constant(c float64) operand { return operand{mode: fromConstant, c: c} }

func input(ref int) operand { return operand{fromInput, uint16(ref), 1, negativeZero()} }

func onStack() operand { return operand{mode: fromStack} }

// negativeZero is the number whose addition changes nothing: -0 + 0 is +0.
func negativeZero() float64 { return math.Float64frombits(1 << 63) }

func isNegativeZero(x float64) bool { return math.Float64bits(x) == 1<<63 }

// emitter chooses instructions. It folds constants and fuses neighbours, but
// only where every result keeps its bits: A + 1 + 2 stays two additions.
type emitter struct {
	code []instruction
}

func (e *emitter) emit(op opcode, y operand) operand {
	e.code = append(e.code, instruction{op: op, mode: y.mode, index: y.ref, arg: uint32(y.ref), k: y.k, c: y.c})
	return onStack()
}

// special emits an instruction that has no operand.
func (e *emitter) special(op opcode, index, arg int) operand {
	e.code = append(e.code, instruction{op: op, mode: fromConstant, index: uint16(index), arg: uint32(arg)})
	return onStack()
}

// push puts x on the stack, unless it is there.
func (e *emitter) push(x operand) {
	if x.mode != fromStack {
		e.emit(opPush, x)
	}
}

// jump emits a jump and returns its place, for land.
func (e *emitter) jump(op opcode) int {
	e.special(op, 0, 0)
	return len(e.code) - 1
}

// land makes a jump go to the next instruction emitted. That is a push, an
// opEndIf, or follows an opAnd or opOr, so it is never fused into its neighbour.
func (e *emitter) land(jump int) { e.code[jump].arg = uint32(len(e.code) - jump - 1) }

func (e *emitter) last() *instruction { return &e.code[len(e.code)-1] }

func (e *emitter) unary(op opcode, x operand) operand {
	if x.mode == fromConstant {
		return constant(op.apply(x.c, 0))
	}
	e.push(x)
	return e.emit(op, constant(0))
}

func (e *emitter) binary(op opcode, x, y operand) operand {
	switch {
	case x.mode == fromConstant && y.mode == fromConstant:
		return constant(op.apply(x.c, y.c))
	case y.mode == fromConstant:
		return e.withConstant(op, x, y.c)
	case x.mode == fromConstant && op == opSub:
		return e.add(e.multiply(y, -1), x.c)
	case x.mode == fromConstant && commutes(op):
		return e.withConstant(op, y, x.c)
	case x.mode == fromStack || y.mode != fromStack:
		e.push(x)
		return e.combine(op, y)
	case commutes(op):
		return e.combine(op, x)
	}
	e.emit(opTuck, x)
	return e.emit(op, y)
}

// combine emits a binary operation. Adding or subtracting an input becomes an
// opAddPlus that adds nothing more yet, so the VM has one form to be quick at.
func (e *emitter) combine(op opcode, y operand) operand {
	if y.mode != fromInput {
		return e.emit(op, y)
	}
	if op == opSub && isNegativeZero(y.c) {
		op, y.k = opAdd, -y.k
	}
	if op != opAdd {
		return e.emit(op, y)
	}
	e.emit(opAddPlus, y)
	e.last().plus = negativeZero()
	return onStack()
}

func commutes(op opcode) bool {
	return op == opAdd || op == opMul || op == opMin || op == opMax || op == opEqual || op == opNotEqual
}

// withConstant emits x op c, where x is not constant.
func (e *emitter) withConstant(op opcode, x operand, c float64) operand {
	switch {
	case op == opAdd:
		return e.add(x, c)
	case op == opSub:
		return e.add(x, -c)
	case op == opMul:
		return e.multiply(x, c)
	case op == opDiv && hasExactInverse(c):
		return e.multiply(x, 1/c)
	}
	e.push(x)
	if last := e.last(); op == opMin && last.op == opMax && last.mode == fromConstant {
		last.op, last.k, last.c = opClamp, last.c, c
		return onStack()
	}
	return e.emit(op, constant(c))
}

// hasExactInverse reports whether c and 1/c are both powers of two.
func hasExactInverse(c float64) bool {
	fraction, exponent := math.Frexp(c)
	return math.Abs(fraction) == 0.5 && -1000 < exponent && exponent < 1000
}

func (e *emitter) add(x operand, c float64) operand {
	if x.mode == fromInput && isNegativeZero(x.c) {
		x.c = c
		return x
	}
	e.push(x)
	switch last := e.last(); {
	case last.op == opScale && isNegativeZero(last.c):
		last.c = c
	case last.op == opAddPlus && isNegativeZero(last.plus):
		last.plus = c
	default:
		e.emit(opScale, operand{mode: fromConstant, k: 1, c: c})
	}
	return onStack()
}

func (e *emitter) multiply(x operand, k float64) operand {
	// Two factors merge only if one of them is a mere sign.
	if x.mode == fromInput && isNegativeZero(x.c) && (math.Abs(x.k) == 1 || math.Abs(k) == 1) {
		x.k *= k
		return x
	}
	e.push(x)
	return e.emit(opScale, operand{mode: fromConstant, k: k, c: negativeZero()})
}
