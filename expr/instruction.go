package expr

import (
	"math"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// mode is where an instruction finds its operand y.
type mode uint8

const (
	// fromInput: y is in[arg]*k + c. With k = 1 and c = -0 that is in[arg] to the
	// bit, so one form serves A, -A, A * 2, 1 + A and A * 2 + 1 with no dispatch.
	fromInput mode = iota
	// fromConstant: y is c. Instructions that have no operand use it too.
	fromConstant
	// fromStack: y is the top of the stack, and x the value under it.
	fromStack
)

type instruction struct {
	op    opcode
	mode  mode
	index uint16 // into the program's refs or functions; MaxLength keeps it in range
	arg   uint32
	k, c  float64
	plus  float64
}

func (ins *instruction) relocate(slots []int) {
	if ins.mode == fromInput {
		ins.arg = uint32(slots[ins.index])
	}
}

// growth is how much longer the instruction leaves the stack, if no jump is taken.
func (ins *instruction) growth() int {
	switch {
	case ins.mode == fromStack:
		return -1
	case ins.op == opCall || ins.op == opLookup:
		return min(1-int(ins.arg), 0)
	case opcodes[ins.op].family == loadingOp:
		return 1
	case opcodes[ins.op].takes == 3:
		return -2
	}
	return 0
}

// loadsPlainInput reports whether the operand is an input, to the bit.
func (ins *instruction) loadsPlainInput() bool {
	return ins.mode == fromInput && changesNothing(ins.k, ins.c)
}

// changesNothing reports whether x*k + c has the bits of x, whatever x is.
func changesNothing(k, c float64) bool { return k == 1 && isNegativeZero(c) }

// apply is the meaning of every unary and binary operation. The compiler folds
// constants with it, and the VM runs it for all but the commonest.
func (op opcode) apply(x, y float64) float64 {
	switch op {
	case opAdd:
		return x + y
	case opSub:
		return x - y
	case opMul:
		return float64(x * y)
	case opDiv:
		return divide(x, y)
	case opMin:
		return min(x, y)
	case opMax:
		return max(x, y)
	case opAnd:
		return number(truth(x) && truth(y))
	case opOr:
		return number(truth(x) || truth(y))
	case opLess:
		return number(num.Less(x, y))
	case opLessEqual:
		return number(num.LessEqual(x, y))
	case opGreater:
		return number(num.Less(y, x))
	case opGreaterEqual:
		return number(num.LessEqual(y, x))
	case opEqual:
		return number(num.Equal(x, y))
	case opNotEqual:
		return number(!num.Equal(x, y))
	case opMod:
		return modulo(x, y)
	case opPow:
		return num.Pow(x, y)
	case opNot:
		return number(!truth(x))
	case opAbs:
		return math.Abs(x)
	case opSqrt:
		return math.Sqrt(x)
	case opFloor:
		return num.Floor(x)
	case opCeil:
		return num.Ceil(x)
	case opRound:
		return num.Round(x)
	case opTrunc:
		return num.Trunc(x)
	case opExp:
		return num.Exp(x)
	case opLog:
		return num.Log(x)
	}
	panic(op.unhandled())
}

// affine is x*k + c in two roundings. The conversion forbids a fused
// multiply-add, which only some processors have.
func affine(x, k, c float64) float64 { return float64(x*k) + c }

func lerp(a, b, t float64) float64 { return affine(b-a, t, a) }

func truth(x float64) bool { return x > 0 || x < 0 }

func number(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func divide(x, y float64) float64 {
	if y == 0 {
		return 0
	}
	return x / y
}

// modulo returns a remainder with the sign of y.
func modulo(x, y float64) float64 {
	var rest float64
	switch {
	case y == 0:
		return 0
	case isSmallInteger(x) && isSmallInteger(y): // several times faster than math.Mod
		rest = float64(int64(x) % int64(y))
	default:
		rest = math.Mod(x, y)
	}
	if rest != 0 && (rest < 0) != (y < 0) {
		return rest + y
	}
	return rest + 0 // never -0
}

func isSmallInteger(x float64) bool { return math.Abs(x) < 1<<53 && float64(int64(x)) == x }
