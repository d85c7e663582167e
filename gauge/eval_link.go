package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// Linking leaves each node in one of four states, which the sets of its row tell apart:
//   - It follows the row's kernel, and is not Own.
//   - It is Own, and runs the kernel with numbers of its own. Those are in the block's, at the row's Numbers.
//   - It is Own and Planned, and its side has the Edge to its one source.
//   - It is Own and Planned, and its side has a Plan.

// A linker is the scratch space for working out what nodes read.
type linker struct {
	recipe    recipe
	inputs    []planInput
	rows      []calc.Input
	terms     []calc.OwnTerm
	sources   []act.Entity
	seen      []bool // by slot; all false between uses
	constants []float64
	depth     int // of extendPath
}

// relink works out what an unlinked node reads now.
func (e *Engine) relink(b *block, row uint32, lane uint) {
	k := b.key(row)
	r := &e.evaluator.linker.recipe
	wired := b.kernels[row] != nil
	if k.alias != 0 && e.relinkSources(b, row, lane) {
		return
	}
	e.gather(r, k.on(b.handles[lane].slot))
	e.link(node{Place: blocks.At(b.ID, lane), Row: row}, r, nil)
	if !wired && b.kernels[row] != nil {
		e.extendPath(b, row, lane)
	}
}

// relinkSources links a node that reads through an alias, if that has a live source, and reports whether it did.
func (e *Engine) relinkSources(b *block, row uint32, lane uint) bool {
	l := &e.evaluator.linker
	k := *b.key(row)
	inputs := l.inputs[:0]
	last := node{}
	shared := false
	for _, source := range e.sourcesOf(b.handles[lane].slot, k.alias) {
		// Neighbours are mostly in one block, where a layout's row is the same for all.
		if shared && e.isAlive(handleFor(source)) && e.places[source.Slot()].at.Block() == last.Block() {
			last.Place = e.places[source.Slot()].at
		} else if e.reach(source) {
			last = e.materialise(source.Slot(), k.atSource())
			shared = last.Row < e.blockOf(last).extra.first
		} else {
			continue
		}
		inputs = append(inputs, planInput{node: last})
	}
	l.inputs = inputs
	if len(inputs) == 0 {
		return false
	}
	if b.kernels[row] == nil && !b.isAnnex {
		e.wire(b, row, nil) // The paths of its readers can then go through it.
	}
	if n := (node{Place: blocks.At(b.ID, lane), Row: row}); len(inputs) == 1 {
		e.linkToSource(last, b, n)
	} else {
		p := e.planFor(b, n)
		p.pure = true
		p.calls = false
		p.loops = false
		p.recipe = nil
		e.setInputs(n, p, inputs)
	}
	return true
}

// linkToSource links a node that reads through an alias with one source. It needs only an edge, and shares that with its neighbours.
func (e *Engine) linkToSource(source node, b *block, n node) {
	e.follow(b, n.Row, n.Lane())
	edge := e.graph.Attach(source, n)
	r := &b.Rows[n.Row]
	b.Side(n.Row, n.Lane()).Edge = edge
	r.Own |= n.Mask()
	r.Planned |= n.Mask()
}

// link gives a node the numbers, or the plan and edges, that its recipe calls for. reads are what its Go functions read.
func (e *Engine) link(n node, r *recipe, reads []address) {
	l := &e.evaluator.linker
	b := e.blockOf(n)
	l.inputs = l.inputs[:0]
	local := !b.isAnnex
	for i := range r.inputs {
		in := planInput{number: r.inputs[i].number}
		if at := r.inputs[i].address; at.kind != literal {
			in.node = e.materialise(at.slot, at.key())
			local = local && in.Place == n.Place
		}
		l.inputs = append(l.inputs, in)
	}
	if local && !r.departs && !r.calls && e.linkToKernel(b, n, r) {
		return
	}
	for _, at := range reads {
		l.inputs = append(l.inputs, planInput{node: e.materialise(at.slot, at.key())})
	}
	p := e.planFor(b, n)
	p.pure = calc.IsPure(&r.Head, r.terms)
	p.calls = r.calls
	isSelf := func(in planInput) bool { return in.node == n }
	p.loops = slices.ContainsFunc(l.inputs, isSelf)
	if r.Def == nil {
		p.recipe = nil
	} else {
		p.setRecipe(&r.Head, r.terms)
		for i := range p.recipe.terms {
			t := &p.recipe.terms[i]
			t.Held = p.loops && slices.ContainsFunc(l.inputs[t.First:][:t.Inputs()], isSelf)
		}
	}
	e.setInputs(n, p, l.inputs)
}

// linkToKernel has a node run its row's kernel, if all that its entity adds to that is numbers, and reports whether it did.
func (e *Engine) linkToKernel(b *block, n node, r *recipe) bool {
	l := &e.evaluator.linker
	l.rows = l.rows[:0]
	l.terms = l.terms[:0]
	for _, in := range l.inputs {
		l.rows = append(l.rows, calc.Input{Row: in.Row, Number: in.number})
	}
	for i := r.sharedTerms; i < len(r.terms); i++ {
		t := &r.terms[i]
		own, ok := e.evaluator.calc.OwnTermOf(t, l.rows[t.First:][:t.Inputs()])
		if !ok {
			return false
		}
		l.terms = append(l.terms, own)
	}
	if b.kernels[n.Row] == nil {
		e.wire(b, n.Row, l.rows[:r.sharedInputs])
	}
	if !r.tuned && len(l.terms) == 0 {
		e.follow(b, n.Row, n.Lane())
		return true
	}
	e.addNumbers(b, n.Row, n.Lane(), &r.Fixed, l.terms)
	for _, in := range l.rows[r.sharedInputs:] {
		b.Link(in.Row, n.Row, n.Lane())
	}
	return true
}

// linked notes that a node's inputs are known again, and takes away the links to the old ones.
func (b *block) linked(row uint32, lane uint) {
	bit := uint64(1) << (lane & 63)
	d := b.Peek(row)
	b.Rows[row].Unlinked &^= bit
	if d.Looped&bit != 0 {
		d.Looped &^= bit
	}
	if len(d.Sources) > 0 {
		b.ClearLinks(row, lane)
	}
}

// follow links a node that simply runs its row's kernel.
func (e *Engine) follow(b *block, row uint32, lane uint) {
	r := &b.Rows[row]
	bit := uint64(1) << (lane & 63)
	if r.Planned&bit != 0 {
		e.dropPlan(b, row, lane)
	} else if own := b.numbersOf(r); own != nil && own.Lanes&bit != 0 {
		own.Drop(b.kernels[row], lane)
	}
	r.Own &^= bit
	b.linked(row, lane)
}

// addNumbers links a node that runs its row's kernel with constants and terms of its own.
func (e *Engine) addNumbers(b *block, row uint32, lane uint, fixed *calc.Totals, terms []calc.OwnTerm) {
	r := &b.Rows[row]
	bit := uint64(1) << (lane & 63)
	if r.Planned&bit != 0 {
		e.dropPlan(b, row, lane)
	}
	r.Own |= bit
	if r.Numbers == 0 {
		b.openNumbers(row)
	}
	b.numbersOf(r).Set(b.kernels[row], lane, fixed, terms)
	b.linked(row, lane)
}
