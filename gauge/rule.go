package gauge

import (
	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/graph"
	"github.com/archegauge/arche-gauge/internal/num"
)

// A rule is a recipe that all entities of a template share. It reads its
// inputs by position in the entity's block.
//
// Most rules are straight: a sum of constants, the base and one formula,
// scaled by constants, within constant bounds. Those skip the term loop, and
// run in lanes.
type rule struct {
	program  *expr.Program // a straight rule's formula, if any, reading the block
	base     int           // the cell of a straight rule's stored base, or -1
	straight bool
	// bare is set if the value is just offset + base + formula. A rule without inputs is all offset.
	bare   bool
	offset float64

	head
	key          key
	terms        []term
	slots        []int      // the position of each input
	inputs       uint64     // the same, as a set
	loose        []constant // what head.fixed was folded from
	shared, pure bool
}

func newRule(k key, r *recipe, slots []int, shared bool) *rule {
	out := &rule{key: k, base: -1, head: r.head, terms: r.terms, slots: slots, loose: r.loose, shared: shared, pure: shared && r.pure()}
	cells := make([]int, len(slots))
	for i, slot := range slots {
		cells[i], out.inputs = slot*graph.Stride, out.inputs|1<<slot
	}
	if out.pure && len(slots) == 0 && !k.kind.stored() {
		out.offset, out.bare = new(calculator).tryRule(out, nil)
		return out
	}
	d := r.def
	if !shared || k.kind != valueNode || d == nil || d.reducer != reduceSum || !d.fixedBounds() ||
		d.limits.min > d.limits.max || len(r.terms) > 1 {
		return out
	}
	if len(r.terms) == 1 {
		t := r.terms[0]
		if t.step != step(Add) || t.when != nil || t.value == nil || !t.value.pure {
			return out
		}
		out.program = t.value.program.Relocate(cells[t.first:])
	}
	if r.based {
		out.base = cells[0]
	}
	if out.straight = true; !r.fixed.scales() && d.limits == unbounded() && d.round == nil {
		out.offset, out.bare = r.fixed.reduced, true
	}
	return out
}

// sum is a straight rule's reduce step, given its constants' sum and its
// formula's value (0 without one). It is never −0, since constants is not.
func (r *rule) sum(constants, formula float64, cells []float64) float64 {
	if r.base >= 0 && !isNone(cells[r.base]) {
		constants += cells[r.base]
	}
	return constants + formula
}

// finish takes a straight rule from its sum to its value. It fails on
// anything that is not finite, which the general path then sorts out.
func (r *rule) finish(sum float64, fixed *constants) (float64, bool) {
	x := fixed.scale(sum)
	return r.def.finish(x, r.def.limits), num.Finite(sum) && num.Finite(x)
}

// runStraight evaluates a straight rule with the given constants.
func (c *calculator) runStraight(r *rule, fixed *constants, cells []float64) (float64, bool) {
	x := 0.0
	if r.program != nil {
		x = c.vm.Eval(r.program, cells)
	}
	return r.finish(r.sum(fixed.reduced, x, cells), fixed)
}

// runRule evaluates any shared rule on a block's cells, with the given constants.
func (c *calculator) runRule(r *rule, fixed *constants, cells []float64) float64 {
	c.in = c.in[:0]
	for _, slot := range r.slots {
		c.in = append(c.in, cells[slot*graph.Stride])
	}
	return c.evaluate(&r.head, fixed, r.terms, c.in, false)
}

// tryRule evaluates a rule on values by position, for callers that cannot report. It fails if there is something to.
func (c *calculator) tryRule(r *rule, values []float64) (float64, bool) {
	c.in = c.in[:0]
	for _, slot := range r.slots {
		c.in = append(c.in, values[slot])
	}
	x := c.evaluate(&r.head, &r.fixed, r.terms, c.in, false)
	clean := len(c.faults) == 0
	c.faults = c.faults[:0]
	return x, clean
}
