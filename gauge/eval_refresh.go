package gauge

import (
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// Reading a stale node pulls its inputs by recursion. What lies too deep is a long
// chain or a cycle, and goes to the solver. A step to an earlier row of the same block
// costs little, since those alone cannot make a cycle.
const (
	maxPull   = 256
	shortPull = 1
	longPull  = 20
)

func pullCost(from, to uint32) int {
	if to < from {
		return shortPull
	}
	return longPull
}

// current returns a node's value, evaluating it if need be.
func (e *Engine) current(n node) float64 {
	b := e.blockOf(n)
	if b.Rows[n.Row].Fresh&n.Mask() == 0 {
		e.refresh(b, n.Row, n.Lane(), 0)
	}
	return *b.Cell(n.Row, n.Lane())
}

// refresh evaluates a stale node. It first goes through the kernel's path, which needs no recursion.
func (e *Engine) refresh(b *block, row uint32, lane uint, depth int) {
	if k := b.kernels[row]; k != nil && depth <= maxPull && !e.evaluator.general && len(e.observers.watches) == 0 {
		for path := k.Path; ; path = path[1:] {
			if path = e.runLinear(b, path, lane); len(path) == 0 {
				break
			}
			e.refreshAny(b, path[0].Self, lane, depth+shortPull)
		}
		if b.Rows[row].Fresh>>(lane&63)&1 != 0 {
			return
		}
	}
	e.refreshAny(b, row, lane, depth)
}

// runLinear evaluates the stale nodes of a path, and returns it from the first that takes
// more than a few products and sums. It makes no call, so all stays in registers.
func (e *Engine) runLinear(b *block, path []*calc.Kernel, lane uint) []*calc.Kernel {
	rows, cells, shift, bit := b.Rows, b.Cells[lane:], b.Shift&7, uint64(1)<<(lane&63)
	for i, k := range path {
		r := &rows[k.Self]
		if r.Fresh&bit != 0 {
			continue
		}
		x := k.Sum(k.Term(cells, shift), cells, shift)
		if !k.Linear || r.Own&bit != 0 || !num.Finite(x) {
			return path[i:]
		}
		cells[k.Self<<shift], r.Fresh = x, r.Fresh|bit
		e.evaluator.computed++
	}
	return nil
}

// refreshAny finds what a stale node runs, brings the inputs of that up to date, and runs it.
// A node on a cycle always has a stale input, so one whose inputs can be brought up to date is on none.
func (e *Engine) refreshAny(b *block, row uint32, lane uint, depth int) {
	bit := uint64(1) << (lane & 63)
	if depth > maxPull || e.evaluator.general {
		e.solve(b, row, lane)
		return
	}
	var own *calc.Own
	if b.Rows[row].Own&bit != 0 {
		p := e.planOf(b, row, lane)
		if p != nil && p.whole {
			e.refreshWhole(b, node{Place: blocks.At(b.ID, lane), Row: row}, p, depth)
			return
		} else if p != nil {
			if own = &p.Own; len(own.Terms) > 0 && !e.pullLinks(b, row, lane, depth) {
				return
			}
		}
	}
	k := b.kernels[row]
	for _, in := range k.Inputs {
		if b.Rows[in].Fresh&bit == 0 && in != row {
			if e.refresh(b, in, lane, depth+pullCost(row, in)); b.Rows[row].Fresh&bit != 0 {
				return // the solver has been here
			}
		}
	}
	// A node that reads itself goes to the solver once, which reports the cycle.
	if (k.Loops || own != nil && own.Loops()) && b.Peek(row).Looped&bit == 0 {
		e.solve(b, row, lane)
	} else if x := e.evaluator.calc.Run(k, own, b.Cells[lane:], b.Shift); num.Finite(x) {
		e.store(b, row, lane, x)
	} else {
		e.solve(b, row, lane)
	}
}

// planOf returns the plan of a node that is Own, or nil if it turns out to need none. It links the node first if need be.
func (e *Engine) planOf(b *block, row uint32, lane uint) *plan {
	if b.Peek(row).Unlinked>>(lane&63)&1 != 0 {
		if e.relink(b, row, lane); b.Rows[row].Own>>(lane&63)&1 == 0 {
			return nil
		}
	}
	return e.plans.At(b.Peek(row).Sides[lane].Plan)
}

// pullLinks brings up to date what a node's own terms read, and reports whether the node itself is still to do.
func (e *Engine) pullLinks(b *block, row uint32, lane uint, depth int) bool {
	bit := uint64(1) << lane
	for i := 0; i < len(b.Peek(row).Sources); i++ {
		if l := b.Peek(row).Sources[i]; l.Lanes&bit&^b.Rows[l.Row].Fresh != 0 {
			if e.refresh(b, l.Row, lane, depth+pullCost(row, l.Row)); b.Rows[row].Fresh&bit != 0 {
				return false
			}
			i = -1 // linking other lanes may have shuffled the list
		}
	}
	return true
}

func (e *Engine) refreshWhole(b *block, n node, p *plan, depth int) {
	if p.calls || p.loops && b.Peek(n.Row).Looped&n.Mask() == 0 {
		e.solve(b, n.Row, n.Lane())
		return
	}
	for i := range p.inputs {
		if in := p.inputs[i].node; !e.graph.IsFresh(in) && in != n {
			if e.refresh(e.blockOf(in), in.Row, in.Lane(), depth+longPull); e.graph.IsFresh(n) {
				return
			}
		}
	}
	e.store(b, n.Row, n.Lane(), e.runWhole(&e.evaluator.calc, &e.evaluator.in, n, p))
}

// solve hands a node to the general path.
func (e *Engine) solve(b *block, row uint32, lane uint) {
	e.evaluator.calc.Faults = e.evaluator.calc.Faults[:0]
	e.evaluator.solver.solve(b.key(row).on(b.slots[lane]))
}

func (e *Engine) store(b *block, row uint32, lane uint, x float64) {
	cell, bit := b.Cell(row, lane), uint64(1)<<(lane&63)
	if len(e.observers.watches) > 0 && *cell != x {
		e.tellWatches(b, row, bit)
	}
	*cell = x
	b.Rows[row].Fresh |= bit
	if e.evaluator.computed++; len(e.evaluator.calc.Faults) > 0 {
		e.reportFaults(b.key(row).on(b.slots[lane]))
	}
}
