package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// A plan is what a node has that does not simply follow its row's kernel. Mostly
// that is only numbers on top of the kernel. Anything else makes it whole: a recipe of its own.
type plan struct {
	whole bool
	// calls, pure and loops are about a whole plan. It loops if it reads its own node.
	calls, pure, loops bool
	calc.Own
	inputs []planInput
	recipe *planRecipe // nil for an alias; kept for reuse while the plan is not whole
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
	inputs, terms, recipe := p.inputs, p.Terms, p.recipe
	*p = *src
	if p.inputs, p.Terms, p.recipe = append(inputs[:0], src.inputs...), append(terms[:0], src.Terms...), recipe; src.whole && src.recipe != nil {
		p.setRecipe(&src.recipe.Head, src.recipe.terms)
	} else if src.whole {
		p.recipe = nil
	}
}

func (p *plan) setRecipe(h *calc.Head, terms []calc.Term) {
	if p.recipe == nil {
		p.recipe = &planRecipe{}
	}
	p.recipe.Head, p.recipe.terms = *h, append(p.recipe.terms[:0], terms...)
}

// A linker is the scratch space for giving nodes their plans and edges.
type linker struct {
	recipe  recipe
	inputs  []planInput
	rows    []calc.Input
	terms   []calc.OwnTerm
	loose   []calc.Value
	sources []handle
}

// relink works out what an unlinked node reads now. Buffs, stacks and aliases are most of what gets here, and they need no recipe.
func (e *Engine) relink(b *block, row uint32, lane uint) {
	n, k, slot := node{Place: blocks.At(b.ID, lane), Row: row}, b.key(row), b.slots[lane]
	switch {
	case k.alias != 0 && e.relinkSources(n, *k, slot):
	case k.kind == valueNode && k.alias == 0 && !e.evaluator.general && e.tune(b, n, k):
	case k.kind == stacksNode && k.alias == 0 && b.kernels[row] != nil:
		p, loose := e.planFor(b, n), append(e.evaluator.linker.loose[:0], calc.Value{X: e.stacksOf(slot, k.attr)})
		e.evaluator.linker.loose = loose
		e.makeOwn(p)
		p.SetConstants(loose, calc.Sum)
	default:
		r := &e.evaluator.linker.recipe
		e.gather(r, k.on(slot))
		e.link(n, r, nil)
	}
}

// tune links a node if its entity adds nothing to the kernel but constants, and reports whether it did.
func (e *Engine) tune(b *block, n node, k *key) bool {
	kernel, lane := b.kernels[n.Row], n.Lane()
	if kernel == nil || !kernel.Pure || n.Row >= b.extra.first && b.annexed&n.Mask() != 0 {
		return false
	}
	var own *private
	if k.query != 0 {
		own = e.privateOf(b.slots[lane], key{attr: k.attr})
	} else if note := b.PeekSide(n.Row, lane).Note; note != 0 {
		own = e.privates.At(note)
	}
	loose := e.evaluator.linker.loose[:0]
	if own != nil {
		if own.departs() {
			return false
		}
		for i := own.firstModifier; i != 0; {
			m := e.modifiers.At(i)
			if i = m.nextOn; m.disabled || !m.tags.Within(k.query) {
				continue
			} else if !m.constant() {
				return false
			}
			loose = append(loose, m.fixedValue())
		}
	}
	if n.Row >= b.extra.first {
		e.bearInputs(b, kernel, lane, 0)
	}
	if len(loose) == 0 {
		e.dropPlan(b, n)
		return true
	}
	if len(kernel.Loose) > 0 {
		loose = append(loose, kernel.Loose...)
	}
	p := e.planFor(b, n)
	e.evaluator.linker.loose = loose
	e.makeOwn(p)
	p.SetConstants(loose, kernel.Def.Reducer)
	return true
}

// relinkSources links a node that reads through an alias, if that has a live source, and reports whether it did.
func (e *Engine) relinkSources(n node, k key, slot uint32) bool {
	l := &e.evaluator.linker
	inputs, last := l.inputs[:0], node{}
	for _, source := range e.sourcesOf(slot, k.alias) {
		if !e.reach(source) {
			continue
		}
		// Neighbours are mostly in one block, where a layout's row is the same for all.
		if at := e.places[source.slot].at; last.Row != 0 && at.Block() == last.Block() && last.Row < e.blockOf(last).extra.first {
			last.Place = at
		} else {
			last = e.materialise(source.slot, k.atSource())
		}
		inputs = append(inputs, planInput{node: last})
	}
	if l.inputs = inputs; len(inputs) == 0 {
		return false
	}
	p := e.planFor(e.blockOf(n), n)
	p.whole, p.pure, p.calls, p.loops, p.recipe = true, true, false, false, nil
	e.setInputs(n, p, inputs)
	return true
}

// link gives a node the plan and edges that its recipe calls for: none if the
// kernel will do. reads are what its Go functions read.
func (e *Engine) link(n node, r *recipe, reads []address) {
	l, b := &e.evaluator.linker, e.blockOf(n)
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
	p.whole, p.calls, p.pure = true, r.calls, calc.IsPure(&r.Head, r.terms)
	isSelf := func(in planInput) bool { return in.node == n }
	if p.loops = slices.ContainsFunc(l.inputs, isSelf); r.Def == nil {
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
	l.rows, l.terms = l.rows[:0], l.terms[:0]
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
		e.dropPlan(b, n)
		return true
	}
	p := e.planFor(b, n)
	e.makeOwn(p)
	p.Set(&r.Fixed, l.terms, n.Row)
	for _, in := range l.rows[r.sharedInputs:] {
		b.Link(in.Row, n.Row, n.Lane())
	}
	return true
}

// A wiring names the kernel of an extra row. Blocks whose entities were asked the same have it in common.
type wiring struct {
	layout *layout
	key
	row uint32
}

// maxWirings is how many kernels are remembered for other blocks.
const maxWirings = 4096

// wire gives an extra row its kernel.
func (e *Engine) wire(b *block, row uint32, inputs []calc.Input) {
	name := wiring{b.layout, *b.key(row), row}
	k := e.lookups.wired[name]
	if k == nil || !slices.EqualFunc(k.Inputs, inputs, func(row uint32, in calc.Input) bool { return row == in.Row }) {
		shared, rows := &recipe{}, make([]uint32, len(inputs))
		shared.gather(&world{catalog: e.rules.catalog, entry: b.layout.entry(name.attr)}, name.on(0))
		for i, in := range inputs {
			rows[i] = in.Row
		}
		k = shared.kernel(rows, row)
		k.Path, _ = b.layout.pathTo(k)
		if e.lookups.wired == nil || len(e.lookups.wired) >= maxWirings {
			e.lookups.wired = map[wiring]*calc.Kernel{}
		}
		e.lookups.wired[name] = k
	}
	b.AddReader(row, k.Inputs)
	b.kernels[row] = k
}

// linked notes that a node's inputs are known again, and takes away the links to the old ones.
func linked(b *block, n node) {
	d := b.Peek(n.Row)
	if d.Unlinked, d.Looped = d.Unlinked&^n.Mask(), d.Looped&^n.Mask(); len(d.Sources) > 0 {
		b.ClearLinks(n.Row, n.Lane())
	}
}

// planFor returns the plan of a node that is being linked, making it if need be.
func (e *Engine) planFor(b *block, n node) *plan {
	side := b.Side(n.Row, n.Lane())
	if side.Plan == 0 {
		side.Plan = e.plans.New()
		p := e.plans.At(side.Plan)
		p.whole, p.inputs = false, p.inputs[:0]
	}
	b.Rows[n.Row].Own |= n.Mask()
	linked(b, n)
	return e.plans.At(side.Plan)
}

// makeOwn makes a plan one of numbers only.
func (e *Engine) makeOwn(p *plan) {
	if p.whole {
		e.detachAll(p.inputs)
		p.whole, p.inputs = false, p.inputs[:0]
	}
}

func (e *Engine) dropPlan(b *block, n node) {
	if i := b.PeekSide(n.Row, n.Lane()).Plan; i != 0 {
		e.freePlan(i)
		b.Side(n.Row, n.Lane()).Plan = 0
	}
	b.Rows[n.Row].Own &^= n.Mask()
	linked(b, n)
}

func (e *Engine) freePlan(i uint32) {
	e.makeOwn(e.plans.At(i))
	e.plans.Free(i)
}

func (e *Engine) detachAll(inputs []planInput) {
	for i := range inputs {
		if inputs[i].edge != 0 {
			e.graph.Detach(inputs[i].edge)
		}
	}
}

// setInputs gives a whole plan its inputs. An aura keeps most of its sources from
// one tick to the next, so an edge stays if its source is still about where it was in the list.
func (e *Engine) setInputs(n node, p *plan, inputs []planInput) {
	b, old := e.blockOf(n), p.inputs
	for i := range inputs {
		in := &inputs[i]
		if len(old) > 1 && old[0].node != in.node && old[1].node == in.node {
			e.detachAll(old[:1])
			old = old[1:]
		}
		switch {
		case in.Row == 0 || in.node == n:
		case in.Place == n.Place && !b.isAnnex:
			b.Link(in.Row, n.Row, n.Lane())
		case len(old) > 0 && old[0].node == in.node && old[0].edge != 0 && e.graph.Attached(old[0].edge):
			in.edge, old = old[0].edge, old[1:]
			continue
		default:
			in.edge = e.graph.Attach(in.node, n)
		}
		if len(old) > 0 && old[0].edge == 0 {
			old = old[1:]
		}
	}
	e.detachAll(old)
	p.inputs = append(p.inputs[:0], inputs...)
}

// runWhole evaluates a whole plan whose inputs are fresh.
func (e *Engine) runWhole(c *calc.Calculator, buffer *[]float64, n node, p *plan) float64 {
	if len(p.inputs) == 1 && p.recipe == nil {
		return *e.graph.Cell(p.inputs[0].node) // the commonest by far: an alias with one source
	}
	in := sized(buffer, len(p.inputs))
	for i := range p.inputs {
		if from := &p.inputs[i]; from.Row != 0 {
			in[i] = *e.graph.Cell(from.node)
		} else {
			in[i] = from.number
		}
	}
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
