package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/graph"
)

// A rule is a recipe that entities of a template share. It reads its inputs by
// position in the entity's block.
//
// Most rules are straight: a sum of constants, the base and one formula,
// scaled by constants, within constant bounds. Those skip the term loop.
type rule struct {
	program  *expr.Program // a straight rule's formula, if any, reading the block
	base     int           // the cell of the stored base, or -1
	straight bool
	// bare is set if the value is just offset + base + formula. A rule without inputs is all offset.
	bare   bool
	offset float64

	// inLanes is set if laneTerms can stand for the terms, and addsOnly if they are then at most two of +=.
	inLanes, addsOnly bool
	laneTerms         []laneTerm

	head
	key          key
	terms        []term
	slots        []int      // the position of each input
	inputs       uint64     // the same, as a set
	loose        []constant // what head.fixed was folded from
	shared, pure bool
}

// maxLaneTerms is the most formulas and conditional modifiers that a rule can have and run in lanes.
const maxLaneTerms = 16

// A laneTerm is a term whose programs read a block's cells.
type laneTerm struct {
	value, when *expr.Program
	number      float64
	op          Op
}

// neutral returns the value with which the term changes no bit of the result.
func (t *laneTerm) neutral() float64 {
	if t.op == Multiply {
		return 1
	}
	return 0
}

func newRule(k key, r *recipe, slots []int, shared bool) *rule {
	out := &rule{key: k, base: -1, head: r.head, terms: r.terms, slots: slots, loose: r.loose, shared: shared, pure: shared && r.pure()}
	for _, slot := range slots {
		out.inputs |= 1 << slot
	}
	switch d := r.def; {
	case !out.pure || k.kind.stored():
	case len(slots) == 0:
		out.offset, out.bare = new(calculator).tryRule(out, nil)
	case k.kind == valueNode && d != nil && d.reducer == reduceSum && d.fixedBounds() && d.limits.min <= d.limits.max &&
		len(r.terms) <= maxLaneTerms && !slices.ContainsFunc(r.terms, func(t term) bool { return t.step >= step(Divide) || t.group != 0 }):
		out.relocate()
	}
	return out
}

// relocate compiles the rule to read a block's cells directly.
func (r *rule) relocate() {
	cells := make([]int, len(r.slots))
	for i, slot := range r.slots {
		cells[i] = slot * graph.Stride
	}
	if r.based {
		r.base = cells[0]
	}
	r.inLanes, r.addsOnly = true, len(r.terms) <= 2
	for _, t := range r.terms {
		moved := laneTerm{number: t.number, op: Op(t.step)}
		if t.value != nil {
			moved.value = t.value.program.Relocate(cells[t.first:])
		}
		if t.when != nil {
			moved.when = t.when.program.Relocate(cells[int(t.first)+t.value.inputs():])
		}
		r.laneTerms, r.addsOnly = append(r.laneTerms, moved), r.addsOnly && moved.op == Add
	}
	r.straight = len(r.terms) == 0 || len(r.terms) == 1 && r.addsOnly && r.terms[0].when == nil
	if r.straight && len(r.terms) == 1 {
		r.program = r.laneTerms[0].value
	}
	if r.straight && !r.fixed.scales() && r.def.limits == unbounded() && r.def.round == nil {
		r.offset, r.bare = r.fixed.reduced, true
	}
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
