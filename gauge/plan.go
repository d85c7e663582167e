package gauge

import (
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/graph"
)

// A plan is the recipe of a node that no shared rule will do for, however it is
// tuned. Its inputs are the node's edges in the graph.
type plan struct {
	head
	terms    arena.Span
	literals arena.Span // the numbers for the edges without a source
	pure     bool       // runs no game code
}

// replan works out what an unlinked node reads now. Buffs and swaps of a
// single source are most of what gets here, and they need no recipe.
func (e *Engine) replan(ref graph.Ref, r *rule) {
	slot := e.graph.Blocks[ref.Block()].Owner
	switch {
	case r.key.alias != 0:
		if sources := e.sourcesOf(slot, r.key.alias); len(sources) == 1 && e.isAlive(sources[0]) {
			source := [1]graph.Ref{e.materialise(sources[0].slot, key{query: r.key.query, attr: r.key.attr, kind: r.key.kind})}
			e.graph.SetInputs(ref, source[:])
			e.graph.Details[ref.Block()].Unlinked &^= ref.Mask()
			return
		}
	case r.key.kind == valueNode && r.shared && e.tune(ref, r, slot):
		return
	}
	e.gather(&e.recipe, r.key.on(slot))
	e.link(ref, &e.recipe, nil)
}

// tune links a node if its entity adds nothing to the shared rule but constants, and reports whether it did.
func (e *Engine) tune(ref graph.Ref, r *rule, slot uint32) bool {
	x := e.graph.Find(ref)
	if r.def.reducer == reduceFunc || x != nil && (x.Plan != 0 || len(e.graph.Inputs(x)) > 0) {
		return false
	}
	var own *private
	if r.key.query != 0 {
		own = e.privateOf(slot, key{attr: r.key.attr})
	} else if x != nil && x.Note != 0 {
		own = &e.privates.Items[x.Note]
	}
	if own != nil && (own.def != nil || own.based || own.hidden.Len > 0) {
		return false
	}
	if own == nil || own.firstModifier == 0 {
		e.graph.Details[ref.Block()].Unlinked &^= ref.Mask()
		e.graph.Blocks[ref.Block()].Own &^= ref.Mask()
		return true
	}
	loose := e.recipe.loose[:0]
	if len(r.loose) > 0 {
		loose = append(loose, r.loose...)
	}
	for i := own.firstModifier; i != 0; i = e.modifiers.Items[i].nextOn {
		if m := &e.modifiers.Items[i]; !m.disabled && m.tags.Within(r.key.query) {
			if !m.constant() {
				return false
			}
			loose = append(loose, constantOf(m.op, m.number, m.priority))
		}
	}
	e.recipe.loose = loose
	e.graph.Details[ref.Block()].Unlinked &^= ref.Mask()
	if len(loose) == len(r.loose) {
		e.graph.Blocks[ref.Block()].Own &^= ref.Mask()
		return true
	}
	t := e.ensureTuning(ref)
	t.variant = 0
	t.fixed.fold(loose, r.def.reducer)
	return true
}

// link gives a node the edges, and the tuning or plan, that its recipe calls
// for: none if the shared rule will do. reads are what its Go functions read.
func (e *Engine) link(ref graph.Ref, r *recipe, reads []address) {
	g := &e.graph
	g.Details[ref.Block()].Unlinked &^= ref.Mask()
	if !r.departs && e.pageOf(ref).foreign&ref.Mask() == 0 {
		if x := g.Find(ref); x != nil {
			e.dropPlan(x)
			g.SetInputs(ref, nil)
		}
		if r.tuned {
			*e.ensureTuning(ref) = tuning{fixed: r.fixed}
		} else {
			g.Blocks[ref.Block()].Own &^= ref.Mask()
		}
		return
	}

	e.refs, e.numbers = e.refs[:0], e.numbers[:0]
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
	g.SetInputs(ref, e.refs)
	if variant := e.variantFor(ref, r); variant != 0 {
		e.dropPlan(g.Find(ref))
		*e.ensureTuning(ref) = tuning{r.fixed, variant}
	} else if e.dropTuning(ref); r.def != nil || r.aggregate != sumOf {
		e.setPlan(g.Find(ref), r)
	}
}

func (e *Engine) setPlan(x *graph.Extra, r *recipe) {
	if x.Plan == 0 {
		x.Plan = e.plans.New()
	}
	pl := &e.plans.Items[x.Plan]
	pl.head, pl.pure = r.head, r.pure()
	e.terms.Store(&pl.terms, r.terms)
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
