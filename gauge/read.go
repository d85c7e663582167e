package gauge

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/graph"
	"github.com/archegauge/arche-gauge/tags"
)

// Get returns an attribute's value under the empty query, which sees no tagged
// modifier. An unknown attribute or a dead entity reads 0.
func (a Attributes) Get(attr ID) float64 {
	// This is blockOf and freshEntry, spelt out so that no pointer is tested twice.
	if e := a.engine; e != nil && uint(a.slot) < uint(len(e.graph.Blocks)) {
		if b := &e.graph.Blocks[a.slot]; b.Stamp == a.stamp {
			if quick := e.rules.pages[b.Shape].quick; uint(attr) < uint(len(quick)) {
				if q := &quick[attr]; b.Fresh&q.mask != 0 {
					return e.graph.Cells.Items[b.Cells+q.cell]
				}
			}
		}
	}
	return a.getStale(attr)
}

func (a Attributes) getStale(attr ID) float64 {
	if e := a.engine; a.Alive() && e.calling == 0 {
		b := &e.graph.Blocks[a.slot]
		if p := e.rules.pages[b.Shape]; uint(attr) < uint(len(p.quick)) && b.Live&p.quick[attr].mask != 0 {
			q := p.quick[attr]
			e.refresh(a.slot, q.mask|p.shape.Up[q.value&63], 0)
			x := e.graph.Cells.Items[e.graph.Blocks[a.slot].Cells+q.cell]
			e.deliverReports()
			return x
		}
	}
	return a.read(key{attr: attr})
}

// blockOf returns a live entity's first block, or nil.
func (e *Engine) blockOf(h handle) *graph.Block {
	if uint(h.slot) < uint(len(e.graph.Blocks)) && h.stamp != 0 && e.graph.Blocks[h.slot].Stamp == h.stamp {
		return &e.graph.Blocks[h.slot]
	}
	return nil
}

// freshEntry returns where an attribute's value is in an entity's first block, or nil unless it is there and fresh.
func (p *page) freshEntry(b *graph.Block, attr ID) *quickEntry {
	if uint(attr) < uint(len(p.quick)) && b.Fresh&p.quick[attr].mask != 0 {
		return &p.quick[attr]
	}
	return nil
}

// Query returns an attribute's value with the modifiers whose tags are all in
// the query. [tags.All] gives the total. From its first use on, a query is
// cached and kept current like any other value.
func (a Attributes) Query(attr ID, query tags.Mask) float64 {
	return a.read(key{attr: attr, query: query})
}

// Base returns an attribute's base, with its policy applied if it is a pool, or 0 if it has none.
func (a Attributes) Base(attr ID) float64 { return a.read(key{attr: attr, kind: baseNode}) }

// Has reports whether the entity has the attribute, from its template or from a write.
func (a Attributes) Has(attr ID) bool { return a.Alive() && a.engine.exists(a.slot, attr) }

// GetByName is [Attributes.Get] by name.
func (a Attributes) GetByName(name string) float64 {
	x, _ := a.Lookup(name, 0)
	return x
}

// Lookup is [Attributes.Query] by name, and also says whether the attribute exists.
func (a Attributes) Lookup(name string, query tags.Mask) (float64, bool) {
	if !a.Alive() {
		return 0, false
	}
	attr, _ := a.engine.FindID(name)
	return a.Query(attr, query), a.Has(attr)
}

// Bounds returns the min and max that hold now, under the empty query. Where
// there is none, it gives ∓[math.MaxFloat64].
func (a Attributes) Bounds(attr ID) (lowest, highest float64) {
	limits := unbounded()
	if e := a.engine; a.Alive() {
		limits = e.limitsOf(a.slot, attr, e.definitionOf(a.slot, attr))
		e.deliverReports()
	}
	if limits.min > limits.max {
		limits = unbounded()
	}
	return max(limits.min, -math.MaxFloat64), min(limits.max, math.MaxFloat64)
}

// Names returns the names of the entity's attributes, sorted.
func (a Attributes) Names() []string {
	if !a.Alive() {
		return nil
	}
	return a.engine.rules.sortedNames(a.engine.existing(a.slot))
}

func (c *catalog) sortedNames(ids []ID) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = c.name(id)
	}
	slices.Sort(names)
	return names
}

func (e *Engine) evalFinite(f *formula, s *scope, buffer *scopeBuffer) (float64, error) {
	x, err := e.eval(f, s, buffer)
	if err != nil || !num.Finite(x) {
		return 0, f.failed(x, err)
	}
	return x, nil
}

// failed returns the error for a formula that panicked or gave x, which is not finite.
func (f *formula) failed(x float64, panicked error) error {
	return fmt.Errorf("%s: %w", f.text(), cmp.Or(panicked, checkFinite(x)))
}

func (a Attributes) read(k key) float64 {
	if !a.Alive() {
		return 0
	}
	x := a.engine.valueOf(a.slot, k)
	a.engine.deliverReports()
	return x
}

// valueOf returns the current value of a key without an alias.
func (e *Engine) valueOf(slot uint32, k key) float64 {
	l := e.layoutOf(slot)
	n := l.find(k)
	ref := e.refOf(slot, n)
	switch {
	case ref != 0 && (e.calling == 0 || e.graph.IsFresh(ref)):
	case !e.exists(slot, k.attr):
		return 0
	case k.kind == baseNode && e.definitionOf(slot, k.attr).pool == noPool:
		return orZero(e.stored(slot, k.attr, storedNode))
	case e.calling > 0, n == 0 && k.query != 0 && len(l.entries[k.attr].queries) >= MaxQueries:
		return e.uncached(k.on(slot))
	default:
		ref = e.materialise(slot, k)
	}
	return e.current(ref)
}

// maxReentry stops game code that reads, past its Reader, the very value it is computing.
const maxReentry = 8

// uncached evaluates a node without touching the graph.
func (e *Engine) uncached(at address) float64 {
	if e.reentry >= maxReentry {
		return 0
	}
	e.reentry++
	s := solver{engine: e, calc: &calculator{calling: &e.calling}, mode: readOnly}
	x := s.solve(at)
	e.reentry--
	return x
}

// stored returns the cell of a stored node, or NaN.
func (e *Engine) stored(slot uint32, attr ID, k kind) float64 {
	if ref := e.locate(slot, key{attr: attr, kind: k}); ref != 0 {
		return *e.graph.Cell(ref)
	}
	return none()
}

// limitsOf returns an attribute's bounds under the empty query.
func (e *Engine) limitsOf(slot uint32, attr ID, d *definition) bounds {
	limits := d.limits
	if d.min != nil {
		limits.min = e.valueOf(slot, key{attr: attr, kind: minNode})
	}
	if d.max != nil {
		limits.max = e.valueOf(slot, key{attr: attr, kind: maxNode})
	}
	if d.pool != noPool {
		return limits.ofPool()
	}
	return limits
}
