package gauge

import (
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// This file evaluates one stale node, for a read. Take
//
//	MaxHealth: Vitality * 10
//	Regen: sqrt(MaxHealth)
//
// after a write to Vitality. The kernel of Regen has the path [Vitality, MaxHealth, Regen]: the rows
// that it needs, each after those that it reads. runLinear goes down that path and does the first two,
// which are only products and sums. It stops at Regen, and refreshAny runs that on the calculator.
// Whatever that cannot do, such as a cycle or a result that is not finite, goes to the solver.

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

// pathOf returns the kernels to go through for a row, or none if nodes must be evaluated one by one.
func (e *Engine) pathOf(b *block, row uint32) []*calc.Kernel {
	if k := b.kernels[row]; k != nil && !e.takesNoShortcuts {
		return k.Path
	}
	return nil
}

// refresh evaluates a stale node. It first goes down the kernel's path, which needs no recursion, and on which each node finds its inputs fresh.
func (e *Engine) refresh(b *block, row uint32, lane uint, depth int) {
	if depth > maxPull {
		e.solve(b, row, lane)
	} else {
		e.finishPath(b, row, lane, e.runLinear(b, e.pathOf(b, row), lane), depth)
	}
}

// finishPath is refresh, from where runLinear has stopped.
func (e *Engine) finishPath(b *block, row uint32, lane uint, path []*calc.Kernel, depth int) {
	for len(path) > 0 {
		e.refreshAny(b, path[0].Self, lane, depth+shortPull)
		if len(path) == 1 {
			break
		}
		path = e.runLinear(b, path[1:], lane)
	}
	if b.Rows[row].Fresh>>(lane&63)&1 == 0 { // Row 0 is always fresh.
		e.refreshAny(b, row, lane, depth)
	}
}

// runLinear evaluates the stale nodes of a path, and returns it from the first that takes
// more than a few products and sums. It makes no call, so all stays in registers.
func (e *Engine) runLinear(b *block, path []*calc.Kernel, lane uint) []*calc.Kernel {
	cells := b.Cells[lane:]
	stride := b.Stride
	bit := uint64(1) << (lane & 63)
	for i, k := range path {
		r := &b.Rows[k.Self]
		if r.Stale()&bit == 0 {
			continue
		}
		x := k.Fixed.Reduced
		if !k.Linear || (r.Unlinked|r.Planned)&bit != 0 {
			return path[i:]
		}
		if e.watchedNames != 0 && e.watchedNames.mayHave(b.key(k.Self).attr) {
			return path[i:] // A Watch has to be told of it.
		}
		if r.Own&bit != 0 {
			x = b.numbers[r.Numbers-1].Sum(lane)
		}
		x = k.Sum(x, k.Rest(k.Term(cells, stride), cells, stride), cells, stride)
		if !num.Finite(x) {
			return path[i:]
		}
		cells[k.Self*stride] = x
		r.Fresh |= bit
		e.evaluator.computed++
	}
	return nil
}

// refreshAny finds what a stale node runs, brings the inputs of that up to date, and runs it.
// A node on a cycle always has a stale input, so one whose inputs can be brought up to date is on none.
func (e *Engine) refreshAny(b *block, row uint32, lane uint, depth int) {
	bit := uint64(1) << (lane & 63)
	if depth > maxPull || e.takesNoShortcuts {
		e.solve(b, row, lane)
		return
	}
	if b.Rows[row].Unlinked&bit != 0 {
		e.relink(b, row, lane)
	}
	if r := &b.Rows[row]; r.Planned&bit != 0 {
		e.refreshPlanned(b, node{Place: blocks.At(b.ID, lane), Row: row}, depth)
		return
	} else if r.Own&bit != 0 && !e.pullLinks(b, row, lane, depth) {
		return
	}
	k := b.kernels[row]
	for _, in := range k.Inputs {
		if b.Rows[in].Fresh&bit == 0 && in != row {
			e.refresh(b, in, lane, depth+pullCost(row, in))
			if b.Rows[row].Fresh&bit != 0 {
				return // The solver has evaluated it meanwhile.
			}
		}
	}
	// A node that reads itself goes to the solver once, which reports the cycle.
	if own := b.numbersOf(&b.Rows[row]); (k.Loops || own != nil && own.Looping&bit != 0) && b.Peek(row).Looped&bit == 0 {
		e.solve(b, row, lane)
	} else if x := e.evaluator.calc.Run(k, own, &b.Grid, lane); num.Finite(x) {
		e.store(b, row, lane, x)
	} else {
		e.solve(b, row, lane)
	}
}

// pullLinks brings up to date what a node's own terms read, and reports whether the node itself is still to do.
func (e *Engine) pullLinks(b *block, row uint32, lane uint, depth int) bool {
	bit := uint64(1) << lane
	for i := 0; i < len(b.Peek(row).Sources); i++ {
		if l := b.Peek(row).Sources[i]; l.Lanes&bit&^b.Rows[l.Row].Fresh != 0 {
			e.refresh(b, l.Row, lane, depth+pullCost(row, l.Row))
			if b.Rows[row].Fresh&bit != 0 {
				return false
			}
			i = -1 // Linking other lanes may have shuffled the list.
		}
	}
	return true
}

// refreshPlanned is refreshAny for a node with a plan, or an edge in place of one.
func (e *Engine) refreshPlanned(b *block, n node, depth int) {
	side := b.PeekSide(n.Row, n.Lane())
	if side.Edge != 0 {
		if source, _ := e.graph.Edge(side.Edge); e.graph.IsFresh(source) || e.pullInput(source, n, depth) {
			e.store(b, n.Row, n.Lane(), *e.graph.Cell(source))
		}
		return
	}
	p := e.plans.At(side.Plan)
	if p.calls || p.loops && b.Peek(n.Row).Looped&n.Mask() == 0 {
		e.solve(b, n.Row, n.Lane())
		return
	}
	for i := range p.inputs {
		if from := p.inputs[i].node; !e.graph.IsFresh(from) && from != n && !e.pullInput(from, n, depth) {
			return
		}
	}
	in := arena.Sized(&e.evaluator.in, len(p.inputs))
	e.readInputs(in, n, p.inputs)
	e.store(b, n.Row, n.Lane(), e.runPlan(&e.evaluator.calc, n, p, in))
}

// pullInput evaluates a stale input of a node, and reports whether the node itself is still to do.
func (e *Engine) pullInput(in, n node, depth int) bool {
	e.refresh(e.blockOf(in), in.Row, in.Lane(), depth+longPull)
	return !e.graph.IsFresh(n)
}

// solve hands a node to the general path.
func (e *Engine) solve(b *block, row uint32, lane uint) {
	e.evaluator.calc.Faults = e.evaluator.calc.Faults[:0]
	e.evaluator.solver.solve(b.key(row).on(b.handles[lane].slot))
}

func (e *Engine) store(b *block, row uint32, lane uint, x float64) {
	cell := b.Cell(row, lane)
	bit := uint64(1) << (lane & 63)
	if e.watchedNames != 0 && *cell != x {
		e.moved(b, row, bit)
	}
	*cell = x
	b.Rows[row].Fresh |= bit
	e.evaluator.computed++
	if len(e.evaluator.calc.Faults) > 0 {
		e.reportFaults(b.key(row).on(b.handles[lane].slot))
	}
}
