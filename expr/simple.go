package expr

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/simple"
)

type described = simple.Described

// findForm reports whether the formula is, to the bit, one of the forms that the
// engine keeps as a few numbers: a scaled and shifted reference, a product of two
// references, an order comparison of a reference with a constant, or a chain. The form's
// A and B are places in [Program.Refs].
func (p *Program) findForm() (simple.Form, bool) {
	head := &p.head
	if len(p.code) == 0 && head.mode == fromInput {
		return simple.Form{Kind: simple.Affine, A: int(head.index), K: head.k, C: head.c}, true
	}
	if len(p.code) != 1 {
		return p.findChain()
	}
	ins := &p.code[0]
	below := ins.op == opLess || ins.op == opLessEqual
	ordering := below || ins.op == opGreater || ins.op == opGreaterEqual
	switch {
	case ins.op == opAddPlus && head.mode == fromInput && ins.mode == fromInput:
		return simple.Form{Kind: simple.Sum, A: int(head.index), K: head.k, C: head.c, B: int(ins.index), BK: ins.k, BC: ins.c, Plus: ins.plus}, true
	case ins.op == opMul && head.loadsPlainInput() && ins.loadsPlainInput():
		form, _ := p.findChain()
		return simple.Form{Kind: simple.Product, A: int(head.index), B: int(ins.index), Chain: form.Chain}, true
	case ordering && head.loadsPlainInput() && ins.mode == fromConstant:
		return halfLine(head, below, func(x float64) bool { return truth(ins.op.apply(x, ins.c)) }), true
	case ordering && head.mode == fromConstant && ins.loadsPlainInput():
		return halfLine(ins, !below, func(x float64) bool { return truth(ins.op.apply(head.c, x)) }), true
	}
	return p.findChain()
}

// findChain is findForm for a formula that starts with a reference, and then only adds, multiplies and divides by references and constants.
func (p *Program) findChain() (simple.Form, bool) {
	if p.head.mode != fromInput || slices.ContainsFunc(p.code, func(ins instruction) bool {
		return ins.mode == fromStack || !slices.Contains([]opcode{opAdd, opAddPlus, opSub, opMul, opDiv, opScale}, ins.op)
	}) {
		return simple.Form{}, false
	}
	chain := append(make([]simple.Link, 0, 1+len(p.code)), simple.Link{K: p.head.k, C: p.head.c, Input: int32(p.head.index)})
	for _, ins := range p.code {
		link := simple.Link{C: ins.c, Input: -1}
		if ins.mode == fromInput {
			link.K, link.Input = ins.k, int32(ins.index)
		}
		switch ins.op {
		case opAddPlus:
			link.Plus = ins.plus
		case opSub:
			link.K, link.C = -link.K, -link.C
		case opMul:
			link.Op = simple.Multiply
		case opDiv:
			link.Op = simple.Divide
		case opScale:
			link = simple.Link{C: ins.k, Plus: ins.c, Input: -1, Op: simple.Multiply}
		}
		chain = append(chain, link)
	}
	return simple.Form{Kind: simple.Chained, Chain: chain}, true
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
