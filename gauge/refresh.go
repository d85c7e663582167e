package gauge

import (
	"math/bits"

	"github.com/archegauge/arche-gauge/internal/arena"
	"github.com/archegauge/arche-gauge/internal/graph"
	"github.com/archegauge/arche-gauge/internal/num"
)

// maxPull is how many edges outside a shape refresh follows by recursion.
// What lies deeper is a long chain or a cycle, and goes to the solver.
const maxPull = 12

// A plan is the recipe of a node that cannot use its shared rule as it is.
// Its inputs are the node's edges in the graph.
type plan struct {
	head
	terms    arena.Span
	literals arena.Span // the numbers for the edges without a source
	// tuned is set if only the constants differ from the shared rule. The
	// plan then has no terms or edges of its own.
	tuned bool
	pure  bool // runs no game code
}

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
	p := e.pages[b.Shape]
	for todo := nodes &^ b.Fresh; todo != 0; todo = nodes &^ b.Fresh {
		bit := bits.TrailingZeros64(todo) & 63
		if r := p.rules[bit]; r.bare && b.Own>>bit&1 == 0 {
			cells := e.graph.Cells.Items[b.Cells:]
			x := 0.0
			if r.program != nil {
				x = e.calc.vm.Eval(r.program, cells)
			}
			if x = r.sum(r.fixed.reduced, x, cells); num.Finite(x) {
				cells[bit] = x
				b.Fresh |= 1 << bit
				e.computed++
				continue
			}
		}
		e.compute(graph.At(id, bit), p.rules[bit], depth)
		b = &e.graph.Blocks[id] // the graph may have grown
	}
}

// compute evaluates one node whose inputs in the shape are fresh.
func (e *Engine) compute(ref graph.Ref, r *rule, depth int) {
	g := &e.graph
	if g.Details[ref.Block()].Unlinked&ref.Mask() != 0 {
		e.gather(&e.recipe, r.key.on(g.Blocks[ref.Block()].Owner))
		e.link(ref, &e.recipe, nil)
	}
	h := &r.head
	if g.Blocks[ref.Block()].Own&ref.Mask() != 0 {
		pl := &e.plans.Items[g.Find(ref).Plan] // record 0 is the plan of every sum over an alias
		if !pl.tuned {
			e.computeOwn(ref, pl.calls, depth)
			return
		}
		h = &pl.head
	}
	cells := g.Cells.Items[g.Blocks[ref.Block()].Cells:]
	if r.straight {
		if x, ok := e.calc.runStraight(r, &h.fixed, cells); ok {
			e.store(ref, x)
			return
		}
	}
	e.store(ref, e.calc.runRule(r, h, cells))
}

// computeOwn evaluates a node by its plan. A node on a cycle always has a
// stale input, so one whose inputs can be brought up to date is on none.
func (e *Engine) computeOwn(ref graph.Ref, calls bool, depth int) {
	g := &e.graph
	if calls {
		e.solver.solve(e.addressOf(ref))
		return
	}
	edges := g.Inputs(g.Find(ref))
	for i := range len(edges) {
		source := edges[i].Source
		if source == 0 || g.IsFresh(source) {
			continue
		}
		if depth == maxPull {
			e.solver.solve(e.addressOf(ref))
			return
		}
		e.refresh(source.Block(), source.Mask()|e.pageOf(source).shape.Up[source.Bit()], depth+1)
		if g.IsFresh(ref) {
			return
		}
		edges = g.Inputs(g.Find(ref))
	}
	e.store(ref, e.runPlan(&e.calc, &e.plans.Items[g.Find(ref).Plan], edges))
}

func (e *Engine) runPlan(c *calculator, pl *plan, edges []graph.Edge) float64 {
	literals := e.values.Of(pl.literals)
	c.in = c.in[:0]
	for _, edge := range edges {
		if edge.Source == 0 {
			c.in, literals = append(c.in, literals[0]), literals[1:]
		} else {
			c.in = append(c.in, *e.graph.Cell(edge.Source))
		}
	}
	return c.evaluate(&pl.head, e.terms.Of(pl.terms), c.in, false)
}

func (e *Engine) store(ref graph.Ref, x float64) {
	b := &e.graph.Blocks[ref.Block()]
	e.graph.Cells.Items[b.Cells+uint32(ref.Bit())] = x
	b.Fresh |= ref.Mask()
	e.computed++
	if len(e.calc.faults) > 0 {
		e.reportFaults(e.addressOf(ref))
	}
}

// link gives a node the plan and edges that its recipe calls for, or none if
// the shared rule will do. reads are what its Go functions read.
func (e *Engine) link(ref graph.Ref, r *recipe, reads []address) {
	g := &e.graph
	g.Details[ref.Block()].Unlinked &^= ref.Mask()
	shared := !r.departs && e.pageOf(ref).foreign&ref.Mask() == 0
	if shared && !r.tuned {
		g.Blocks[ref.Block()].Own &^= ref.Mask()
		if x := g.Find(ref); x != nil {
			e.dropPlan(x)
			g.SetInputs(ref, nil)
		}
		return
	}

	var terms []term
	e.refs, e.numbers = e.refs[:0], e.numbers[:0]
	if !shared {
		terms = r.terms
		for _, in := range r.inputs {
			if in.kind == literal {
				e.refs, e.numbers = append(e.refs, 0), append(e.numbers, in.number)
			} else {
				e.refs = append(e.refs, e.materialise(in.slot, in.key()))
			}
		}
		for _, at := range reads {
			e.refs = append(e.refs, e.materialise(at.slot, at.key()))
		}
	}
	g.SetInputs(ref, e.refs)
	if r.def == nil {
		return
	}
	x := g.Find(ref)
	if x.Plan == 0 {
		x.Plan = e.plans.New()
	}
	pl := &e.plans.Items[x.Plan]
	pl.head, pl.tuned, pl.pure = r.head, shared, r.pure()
	e.terms.Store(&pl.terms, terms)
	e.values.Store(&pl.literals, e.numbers)
}

func (e *Engine) dropPlan(x *graph.Extra) {
	if x.Plan != 0 {
		pl := &e.plans.Items[x.Plan]
		e.terms.Free(pl.terms)
		e.values.Free(pl.literals)
		e.plans.Free(x.Plan)
		x.Plan = 0
	}
}
