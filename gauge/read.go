package gauge

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/tags"
)

// Get returns an attribute's value under the empty query, which sees no tagged
// modifier. An unknown attribute or a dead entity reads 0.
func (a Attributes) Get(attr ID) float64 {
	// The commonest read of all makes no call.
	if e := a.engine; e != nil && uint(a.slot) < uint(len(e.places)) && e.places[a.slot].stamp == a.stamp {
		at := e.places[a.slot].at
		b := e.blocks[at.Block()]
		if q := b.quickEntry(attr); q.defined == attr {
			if b.Rows[q.value].Fresh&at.Mask() != 0 {
				return *b.Cell(q.value, at.Lane())
			}
			return e.getStale(b, q.value, at.Lane())
		}
	}
	return a.read(key{attr: attr})
}

func (e *Engine) getStale(b *block, row uint32, lane uint) float64 {
	if e.inGameCode() {
		return e.uncached(b.key(row).on(b.handles[lane].slot))
	}
	if rest := e.runLinear(b, e.pathOf(b, row), lane); b.Rows[row].Fresh>>(lane&63)&1 == 0 {
		e.finishPath(b, row, lane, rest, 0)
	}
	x := *b.Cell(row, lane)
	e.deliverReports()
	return x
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
	limits := calc.Unbounded()
	if e := a.engine; a.Alive() {
		limits = e.limitsOf(a.slot, attr, e.definitionOf(a.slot, attr))
		e.deliverReports()
	}
	if limits.Min > limits.Max {
		limits = calc.Unbounded()
	}
	return max(limits.Min, -math.MaxFloat64), min(limits.Max, math.MaxFloat64)
}

// Names returns the names of the entity's attributes, sorted.
func (a Attributes) Names() []string {
	if !a.Alive() {
		return nil
	}
	return a.AppendNames([]string{})
}

// AppendNames appends [Attributes.Names] to a list. It allocates nothing if that has room.
func (a Attributes) AppendNames(names []string) []string {
	if !a.Alive() {
		return names
	}
	e := a.engine
	shared := a.engine.layoutOf(a.slot).names
	first := len(names)
	names = append(names, shared...)
	for attr := range e.createdOf(a.slot) {
		names = append(names, e.Name(attr))
	}
	if len(names) > first+len(shared) {
		slices.Sort(names[first:])
	}
	return names
}

func (a Attributes) read(k key) float64 {
	if !a.Alive() {
		return 0
	}
	e := a.engine
	b, lane := e.home(a.slot)
	switch row := b.find(k); {
	case (b.Rows[row].Fresh&b.Rows[row].Live)>>lane&1 != 0:
		return *b.Cell(row, lane)
	case b.Rows[row].Live>>lane&1 != 0:
		return e.getStale(b, row, lane)
	case row != 0 && k.query != 0 && b.defines(k.attr) && b.annexed>>lane&1 == 0 && len(b.Rows) < MaxQueries && !e.inGameCode():
		e.bear(b, row, lane, 0) // A neighbour has asked the same.
		return e.getStale(b, row, lane)
	}
	x := e.valueOf(a.slot, k)
	e.deliverReports()
	return x
}

// valueOf returns the current value of a key without an alias.
func (e *Engine) valueOf(slot uint32, k key) float64 {
	n := e.locate(slot, k)
	switch {
	case n.Row != 0 && (!e.inGameCode() || e.graph.IsFresh(n)):
	case !e.exists(slot, k.attr):
		return 0
	case k.kind == baseNode && e.definitionOf(slot, k.attr).Pool == calc.NoPool:
		return calc.OrZero(e.stored(slot, k.attr, storedNode))
	case e.inGameCode(), k.query != 0 && e.hasMaxQueries(slot, k.attr):
		return e.uncached(k.on(slot))
	default:
		n = e.materialise(slot, k)
	}
	return e.current(n)
}

func (e *Engine) hasMaxQueries(slot uint32, attr ID) bool {
	b, _ := e.home(slot)
	count := len(b.Rows) + len(e.blocks[e.entityAt(slot).annex].Rows)
	if count >= MaxQueries {
		count = len(e.familyOf(slot, key{attr: attr}))
	}
	return count >= MaxQueries
}

// maxReentry stops game code that reads, past its Reader, the very value it is computing.
const maxReentry = 8

// uncached evaluates a node without touching the graph.
func (e *Engine) uncached(at address) float64 {
	defer e.evaluator.reentry.Add(-1)
	if e.evaluator.reentry.Add(1) > maxReentry {
		return 0
	}
	s := solver{engine: e, calc: &calc.Calculator{Calling: &e.calling}, mode: readOnly}
	return s.solve(at)
}

// stored returns the cell of a node as it is, or NaN.
func (e *Engine) stored(slot uint32, attr ID, k kind) float64 {
	if n := e.locate(slot, key{attr: attr, kind: k}); n.Row != 0 {
		return *e.graph.Cell(n)
	}
	return none()
}

// limitsOf returns an attribute's bounds under the empty query.
func (e *Engine) limitsOf(slot uint32, attr ID, d *compile.Definition) calc.Bounds {
	limits := d.Limits
	if d.Min != nil {
		limits.Min = e.valueOf(slot, key{attr: attr, kind: minNode})
	}
	if d.Max != nil {
		limits.Max = e.valueOf(slot, key{attr: attr, kind: maxNode})
	}
	if d.Pool != calc.NoPool {
		return limits.OfPool()
	}
	return limits
}
