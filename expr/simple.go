package expr

import (
	"math"

	"github.com/archegauge/arche-gauge/internal/core/simple"
)

type described = simple.Described

// findForm reports whether the formula is, to the bit, one of the forms that the
// engine keeps as a few numbers: a scaled and shifted reference, a product of two
// references, or an order comparison of a reference with a constant. The form's
// A and B are places in [Program.Refs].
func (p *Program) findForm() (simple.Form, bool) {
	head := &p.head
	if len(p.code) == 0 && head.mode == fromInput {
		return simple.Form{Kind: simple.Affine, A: int(head.index), K: head.k, C: head.c}, true
	}
	if len(p.code) != 1 {
		return simple.Form{}, false
	}
	ins := &p.code[0]
	below := ins.op == opLess || ins.op == opLessEqual
	ordering := below || ins.op == opGreater || ins.op == opGreaterEqual
	switch {
	case ins.op == opAddPlus && head.mode == fromInput && ins.mode == fromInput:
		return simple.Form{Kind: simple.Sum, A: int(head.index), K: head.k, C: head.c, B: int(ins.index), BK: ins.k, BC: ins.c, Plus: ins.plus}, true
	case ins.op == opMul && head.loadsPlainInput() && ins.loadsPlainInput():
		return simple.Form{Kind: simple.Product, A: int(head.index), B: int(ins.index)}, true
	case ordering && head.loadsPlainInput() && ins.mode == fromConstant:
		return halfLine(head, below, func(x float64) bool { return truth(ins.op.apply(x, ins.c)) }), true
	case ordering && head.mode == fromConstant && ins.loadsPlainInput():
		return halfLine(ins, !below, func(x float64) bool { return truth(ins.op.apply(head.c, x)) }), true
	}
	return simple.Form{}, false
}

// halfLine returns the range of an input in which a comparison holds, given
// that this is all numbers below some edge, or all above it. It searches for the
// edge, because a formula for it would have to repeat the comparison's roundings.
func halfLine(input *instruction, below bool, holds func(float64) bool) simple.Form {
	form := simple.Form{Kind: simple.Range, A: int(input.index), Low: math.Inf(1), High: math.Inf(-1)}
	// The search goes by rank, from the infinity that holds to just past the other.
	infinity := int64(math.Float64bits(math.Inf(1)))
	inside, outside := infinity, -infinity-1
	if below {
		inside, outside = -inside, -outside
	}
	end := fromRank(inside)
	if !holds(end) {
		return form
	}
	for inside-outside != 1 && outside-inside != 1 {
		middle := inside&outside + (inside^outside)>>1 // their mean, without overflow
		if holds(fromRank(middle)) {
			inside = middle
		} else {
			outside = middle
		}
	}
	form.Low, form.High = min(end, fromRank(inside)), max(end, fromRank(inside))
	return form
}

// fromRank returns the number that is rank steps of one bit above zero.
func fromRank(rank int64) float64 {
	if rank < 0 {
		return -math.Float64frombits(uint64(-rank))
	}
	return math.Float64frombits(uint64(rank))
}
