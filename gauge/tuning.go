package gauge

import (
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/graph"
)

// A tuning is all that an entity keeps for a node whose modifiers are constants,
// or formulas over earlier nodes of its block. It fills one cache line, and a
// block's tunings lie together in position order.
type tuning struct {
	fixed constants
	// variant is the rule's number among the page's variants, from 1, or 0 for the shared rule.
	variant uint32
}

// tuningOf returns the record of a node in the block's Tuned set. It moves when one is next made.
func (e *Engine) tuningOf(d *graph.Detail, bit int) *tuning {
	return &e.tunings.Items[d.Tunings+uint32(bits.OnesCount64(d.Tuned&(1<<bit-1)))]
}

func tuningSpan(d *graph.Detail) arena.Span {
	return arena.Span{Start: d.Tunings, Len: uint32(bits.OnesCount64(d.Tuned))}
}

// ensureTuning returns a node's tuning, making it if need be. It stays when the
// node goes back to its shared rule, for the next buff.
func (e *Engine) ensureTuning(ref graph.Ref) *tuning {
	d := &e.graph.Details[ref.Block()]
	if d.Tuned&ref.Mask() == 0 {
		span := e.tunings.Resize(tuningSpan(d), bits.OnesCount64(d.Tuned)+1)
		all, i := e.tunings.Of(span), bits.OnesCount64(d.Tuned&(ref.Mask()-1))
		copy(all[i+1:], all[i:])
		d.Tuned, d.Tunings = d.Tuned|ref.Mask(), span.Start
	}
	return e.tuningOf(d, ref.Bit())
}

func (e *Engine) dropTuning(ref graph.Ref) {
	if d := &e.graph.Details[ref.Block()]; d.Tuned&ref.Mask() != 0 {
		span := tuningSpan(d)
		all, i := e.tunings.Of(span), bits.OnesCount64(d.Tuned&(ref.Mask()-1))
		copy(all[i:], all[i+1:])
		d.Tuned, d.Tunings = d.Tuned&^ref.Mask(), e.tunings.Resize(span, len(all)-1).Start
	}
}

// ruleOf returns the rule that a tuned node runs.
func (p *page) ruleOf(variant uint32, bit int) *rule {
	if variant != 0 {
		return p.variants[variant-1]
	}
	return p.rules[bit]
}

// maxVariants bounds what a page keeps, since a game may make up formulas as it runs. Past it, nodes get plans.
const maxVariants = 4096

// A variantStep leads from one list of terms to that list with one more.
type variantStep struct {
	from        uint32 // a position, or BlockSize plus the number of a step
	value, when *formula
	number      float64
	priority    int32
	step        step
}

// A variantPath is where some steps have led.
type variantPath struct{ id, variant uint32 }

// variantFor returns the number of the rule that entities with this recipe at
// a position share, or 0 if the recipe needs a plan.
func (e *Engine) variantFor(ref graph.Ref, r *recipe) uint32 {
	p := e.pageOf(ref)
	shared := p.rules[ref.Bit()]
	if slices.ContainsFunc(r.terms, func(t term) bool { return t.group != 0 }) || r.def == nil || r.def != shared.def || r.based != shared.based || len(r.terms) == 0 || !r.pure() {
		return 0
	}
	for i, input := range e.refs {
		// An input that a role leads to may be in this block, but is not so for every entity.
		if input.Block() != ref.Block() || input >= ref || r.inputs[i].byRole {
			return 0
		}
	}
	var last variantStep
	path := variantPath{id: uint32(ref.Bit())}
	for _, t := range r.terms {
		last = variantStep{path.id, t.value, t.when, t.number, t.priority, t.step}
		var known bool
		if path, known = p.paths[last]; !known && len(p.paths) == maxVariants {
			return 0
		} else if !known {
			path.id = uint32(graph.BlockSize + len(p.paths))
			p.paths[last] = path
		}
	}
	if path.variant == 0 {
		p.variants = append(p.variants, newVariant(shared.key, r, e.refs))
		path.variant = uint32(len(p.variants))
		p.paths[last] = path
	}
	return path.variant
}

func newVariant(k key, r *recipe, inputs []graph.Ref) *rule {
	own := recipe{head: r.head, terms: append([]term(nil), r.terms...)}
	slots := make([]int, len(inputs))
	for i, input := range inputs {
		slots[i] = input.Bit()
	}
	return newRule(k, &own, slots, true)
}
