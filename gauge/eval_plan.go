package gauge

import "github.com/archegauge/arche-gauge/internal/core/calc"

// A plan is a recipe of one node's own, for what cannot be said in numbers on top of its row's kernel.
type plan struct {
	// It loops if it reads its own node.
	calls, pure, loops bool
	inputs             []planInput
	recipe             *planRecipe // nil for an alias
}

type planRecipe struct {
	calc.Head
	terms []calc.Term
}

// A planInput is a node, or without one, a number.
type planInput struct {
	node
	edge   uint32 // 0 if a link within the block will do
	number float64
}

func (p *plan) copyFrom(src *plan) {
	p.calls = src.calls
	p.pure = src.pure
	p.loops = src.loops
	p.inputs = append(p.inputs[:0], src.inputs...)
	if src.recipe != nil {
		p.setRecipe(&src.recipe.Head, src.recipe.terms)
	} else {
		p.recipe = nil
	}
}

func (p *plan) setRecipe(h *calc.Head, terms []calc.Term) {
	if p.recipe == nil {
		p.recipe = &planRecipe{}
	}
	p.recipe.Head = *h
	p.recipe.terms = append(p.recipe.terms[:0], terms...)
}

// planFor returns the plan of a node that is being linked, making it if need be.
func (e *Engine) planFor(b *block, n node) *plan {
	side := b.Side(n.Row, n.Lane())
	if side.Plan == 0 {
		e.follow(b, n.Row, n.Lane())
		side.Plan = e.plans.New()
		p := e.plans.At(side.Plan)
		p.inputs = p.inputs[:0]
	}
	b.linked(n.Row, n.Lane())
	r := &b.Rows[n.Row]
	r.Own |= n.Mask()
	r.Planned |= n.Mask()
	return e.plans.Edit(side.Plan)
}

// dropPlan takes away a node's plan, or the edge that it has in place of one.
func (e *Engine) dropPlan(b *block, row uint32, lane uint) {
	side := b.Side(row, lane)
	if side.Edge != 0 {
		e.graph.Detach(side.Edge, lane)
	} else {
		e.detachAll(e.plans.At(side.Plan).inputs, lane)
		e.plans.Free(side.Plan)
	}
	side.Plan = 0
	side.Edge = 0
	b.Rows[row].Planned &^= 1 << lane
}

func (e *Engine) detachAll(inputs []planInput, lane uint) {
	for i := range inputs {
		if inputs[i].edge != 0 {
			e.graph.Detach(inputs[i].edge, lane)
		}
	}
}

// setInputs gives a plan its inputs. An aura keeps most of its sources from
// one tick to the next, so an edge stays if its source is still about where it was in the list.
func (e *Engine) setInputs(n node, p *plan, inputs []planInput) {
	b := e.blockOf(n)
	old := p.inputs
	for i := range inputs {
		in := &inputs[i]
		if len(old) > 1 && old[0].node != in.node && old[1].node == in.node {
			e.detachAll(old[:1], n.Lane())
			old = old[1:]
		}
		if len(old) > 0 && old[0].node == in.node && old[0].edge != 0 {
			if source, _ := e.graph.Edge(old[0].edge); source.Row != 0 {
				in.edge = old[0].edge
				old = old[1:]
				continue
			}
		}
		switch {
		case in.Row == 0 || in.node == n:
		case in.Place == n.Place && !b.isAnnex && p.recipe != nil:
			b.Link(in.Row, n.Row, n.Lane())
		default:
			in.edge = e.graph.Attach(in.node, n)
		}
		if len(old) > 0 && old[0].edge == 0 {
			old = old[1:]
		}
	}
	e.detachAll(old, n.Lane())
	p.inputs = append(p.inputs[:0], inputs...)
}

// readInputs sets in to the values of a node's inputs, as far as they are fresh, and returns how far that is.
func (e *Engine) readInputs(in []float64, n node, inputs []planInput) int {
	in = in[:len(inputs)]
	// Neighbours are mostly lanes of one row.
	var last node
	var fresh uint64
	var cells []float64
	for i := range inputs {
		from := inputs[i].node
		if from.Row == 0 {
			in[i] = inputs[i].number
			continue
		}
		if from.Row != last.Row || from.Block() != last.Block() {
			b := e.blockOf(from)
			last = from
			fresh = b.Rows[from.Row].Fresh
			cells = b.Column(from.Row)
		}
		in[i] = cells[from.Lane()]
		if fresh>>from.Lane()&1 == 0 && from != n {
			return i
		}
	}
	return len(inputs)
}

// runPlan evaluates a node's plan, given the values of its inputs.
func (e *Engine) runPlan(c *calc.Calculator, n node, p *plan, in []float64) float64 {
	if p.recipe == nil {
		return e.blockOf(n).key(n.Row).kind.aggregate().Of(in)
	}
	if p.loops {
		short := c.Evaluate(&p.recipe.Head, p.recipe.terms, in, true)
		c.Faults = c.Faults[:0]
		for i := range p.inputs {
			if p.inputs[i].node == n {
				in[i] = short
			}
		}
	}
	return c.Evaluate(&p.recipe.Head, p.recipe.terms, in, false)
}
