package gauge

import (
	"math/bits"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/graph"
)

// maxPull is how many edges outside a shape refresh follows by recursion.
// What lies deeper is a long chain or a cycle, and goes to the solver.
const maxPull = 12

// current returns a node's value, evaluating it if need be.
func (e *Engine) current(r graph.Ref) float64 {
	if !e.graph.IsFresh(r) {
		e.refresh(r.Block(), r.Mask()|e.pageOf(r).shape.Up[r.Bit()], 0)
	}
	return *e.graph.Cell(r)
}

// refresh evaluates the stale ones among some nodes of a block, lowest
// position first. The set must include all that its members read in the shape.
func (e *Engine) refresh(id uint32, nodes uint64, depth int) {
	b := &e.graph.Blocks[id]
	p := e.rules.pages[b.Shape]
	for todo := nodes &^ b.Fresh; todo != 0; {
		bit := bits.TrailingZeros64(todo) & 63
		r, cells, x := p.rules[bit], e.graph.Cells.Items[b.Cells:], none()
		// The three commonest kinds of node take a short way. Anything else leaves x at NaN.
		switch own := b.Own>>bit&1 != 0; {
		case p.watched>>bit&1 != 0:
		case r.bare && !own:
			if x = 0; r.program != nil {
				x = e.calc.vm.Eval(r.program, cells)
			}
			x = r.sum(r.offset, x, cells)
		case p.imports>>bit&1 != 0:
			if source := e.graph.SoleSource(graph.At(id, bit)); e.graph.IsFresh(source) {
				x = *e.graph.Cell(source)
			}
		case r.bare && r.straight:
			x = e.evaluateTuned(graph.At(id, bit), r, cells)
		}
		if num.Finite(x) {
			cells[bit*graph.Stride] = x
			b.Fresh |= 1 << bit
			e.computed++
			todo &= todo - 1
			continue
		}
		e.compute(graph.At(id, bit), r, depth)
		b = &e.graph.Blocks[id] // the graph may have grown
		todo = nodes &^ b.Fresh
	}
}

// evaluateTuned evaluates a bare rule under an entity's own constants. It gives
// NaN if the entity has more than constants, or anything is not finite.
func (e *Engine) evaluateTuned(ref graph.Ref, r *rule, cells []float64) float64 {
	b, d, fixed := &e.graph.Blocks[ref.Block()], &e.graph.Details[ref.Block()], &r.fixed
	if d.Unlinked&ref.Mask() != 0 && !e.tune(ref, r, b.Owner) {
		return none()
	}
	if b.Own&ref.Mask() != 0 {
		if d.Tuned&ref.Mask() == 0 {
			return none()
		}
		t := e.tuningOf(d, ref.Bit())
		if fixed = &t.fixed; t.variant != 0 {
			return none()
		}
	}
	x := 0.0
	if r.program != nil {
		x = e.calc.vm.Eval(r.program, cells)
	}
	if x = r.sum(fixed.reduced, x, cells); fixed.scales() && num.Finite(x) {
		return positiveZero(fixed.scale(x))
	}
	return x
}

// compute evaluates one node whose inputs in the shape are fresh.
func (e *Engine) compute(ref graph.Ref, r *rule, depth int) {
	g := &e.graph
	if g.Details[ref.Block()].Unlinked&ref.Mask() != 0 {
		e.replan(ref, r)
	}
	fixed := &r.fixed
	if g.Blocks[ref.Block()].Own&ref.Mask() != 0 {
		d := &g.Details[ref.Block()]
		if d.Tuned&ref.Mask() == 0 {
			e.computePlanned(ref, depth)
			return
		}
		if e.tuningOf(d, ref.Bit()).variant != 0 && !e.pull(ref, depth) {
			return
		}
		t := e.tuningOf(&g.Details[ref.Block()], ref.Bit())
		r, fixed = e.pageOf(ref).ruleOf(t.variant, ref.Bit()), &t.fixed
	}
	cells := g.Cells.Items[g.Blocks[ref.Block()].Cells:]
	if r.straight {
		if x, ok := e.calc.runStraight(r, fixed, cells); ok {
			e.store(ref, x)
			return
		}
	}
	e.store(ref, e.calc.runRule(r, fixed, cells))
}

func (e *Engine) computePlanned(ref graph.Ref, depth int) {
	g := &e.graph
	if e.plans.Items[g.Find(ref).Plan].calls { // record 0 is the plan of every sum over an alias
		e.solver.solve(e.addressOf(ref))
	} else if e.pull(ref, depth) {
		x := g.Find(ref)
		e.store(ref, e.runPlan(&e.calc, &e.plans.Items[x.Plan], g.Inputs(x)))
	}
}

// pull brings the sources of a node's own edges up to date, and reports whether
// the node itself is still to do. A node on a cycle always has a stale input, so
// one whose inputs can be brought up to date is on none.
func (e *Engine) pull(ref graph.Ref, depth int) bool {
	g := &e.graph
	edges := g.Inputs(g.Find(ref))
	for i := range len(edges) {
		source := edges[i].Source
		if source == 0 || g.IsFresh(source) {
			continue
		}
		if depth == maxPull {
			e.solver.solve(e.addressOf(ref))
			return false
		}
		e.refresh(source.Block(), source.Mask()|e.pageOf(source).shape.Up[source.Bit()], depth+1)
		if g.IsFresh(ref) {
			return false
		}
		edges = g.Inputs(g.Find(ref))
	}
	return true
}

func (e *Engine) runPlan(c *calculator, pl *plan, edges []graph.Edge) float64 {
	if pl.def == nil && len(edges) == 1 {
		return *e.graph.Cell(edges[0].Source)
	}
	literals := e.values.Of(pl.literals)
	c.in = c.in[:0]
	for _, edge := range edges {
		if edge.Source == 0 {
			c.in, literals = append(c.in, literals[0]), literals[1:]
		} else {
			c.in = append(c.in, *e.graph.Cell(edge.Source))
		}
	}
	return c.evaluate(&pl.head, &pl.fixed, e.terms.Of(pl.terms), c.in, false)
}

func (e *Engine) store(ref graph.Ref, x float64) {
	b := &e.graph.Blocks[ref.Block()]
	cell := &e.graph.Cells.Items[b.CellOf(ref.Bit())]
	if len(e.observers.watches) > 0 && *cell != x {
		e.tellWatches(ref.Block(), ref.Mask())
	}
	*cell = x
	b.Fresh |= ref.Mask()
	e.computed++
	if len(e.calc.faults) > 0 {
		e.reportFaults(e.addressOf(ref))
	}
}
