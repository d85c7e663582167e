package gauge

import (
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/graph"
	"github.com/archegauge/arche-gauge/tags"
)

// A bulkWrite is a call of SetBases in progress.
type bulkWrite struct {
	entities []Attributes
	values   []float64
	attr     ID
	old      []float64 // what each quick write replaced
	cores    uint32
}

// stripe is how many consecutive slots one core takes. Sharing the work by
// slot rather than by position keeps an entity that is listed twice on one core.
const stripe = 4096

// SetBases is [Attributes.SetBase] for many entities, in order: entities[i] gets
// values[i]. If any write would fail, none is made. A large one is spread over cores.
func (e *Engine) SetBases(entities []Attributes, attr ID, values []float64) error {
	if len(entities) != len(values) {
		return invalid(fmt.Sprintf("%d values for %d entities", len(values), len(entities)))
	}
	if e.calling > 0 {
		return ErrBusy
	}
	// Write first and undo on an error: checking first would fetch every entity from memory twice.
	w, n := &e.workers, e.workers.cores(len(entities))
	w.bulk = bulkWrite{entities, values, attr, slices.Grow(w.bulk.old[:0], len(values))[:len(values)], uint32(n)}
	w.spread(e, n, (*core).setQuickBases)
	w.bulk.entities, w.bulk.values = nil, nil
	slow := w.all[0].slow
	for i, c := range w.all[:n] {
		e.graph.Dirty = append(e.graph.Dirty, c.left...)
		if c.left = c.left[:0]; i > 0 {
			slow = append(slow, c.slow...)
		}
	}
	if w.all[0].slow = slow; n > 1 {
		slices.Sort(slow)
	}
	ordered := false
	for _, i := range slow {
		if err := e.checkBase(entities[i], attr, values[i]); err != nil {
			e.undoQuickBases(entities, attr, slow)
			return fmt.Errorf("entity %d of %d: %w", i, len(entities), entities[i].fail(err))
		}
		ordered = ordered || !e.definitionOf(entities[i].slot, attr).fixedBounds()
	}
	if ordered && len(slow) < len(entities) { // a bound may read an entity that comes later in the list
		e.undoQuickBases(entities, attr, slow)
		slow = slow[:0]
		for i := range entities {
			slow = append(slow, i)
		}
		w.all[0].slow = slow
	}
	e.reporter.held++
	for _, i := range slow {
		_ = entities[i].SetBase(attr, values[i]) // checked above
		e.graph.Wire(entities[i].slot)           // so that next time it may be quick
	}
	e.reporter.held--
	e.deliverReports()
	return nil
}

// setQuickBases makes those writes of this core's stripes that touch nothing
// but their own block, and lists the others in slow.
func (c *core) setQuickBases() {
	job := &c.engine.workers.bulk
	c.slow, c.left = c.slow[:0], slices.Grow(c.left, len(job.values)/int(job.cores))
	for i := 0; i < len(job.entities); {
		a := job.entities[i]
		if a.slot/stripe%job.cores != c.number {
			for i++; i < len(job.entities) && job.entities[i].slot/stripe == a.slot/stripe; i++ {
			}
		} else if n := c.setRun(job, i); n > 0 {
			i += n
		} else {
			c.slow, i = append(c.slow, i), i+1
		}
	}
}

// setRun makes quick writes from a position on, for as long as the entities
// share a stripe and a shape, and returns how many.
func (c *core) setRun(job *bulkWrite, start int) int {
	e, entities := c.engine, job.entities[start:]
	if entities[0].engine != e || !e.isAlive(entities[0].handle) {
		return 0
	}
	blocks, first := e.graph.Blocks, entities[0].slot
	shape := blocks[first].Shape
	bit, shared := e.rules.pages[shape].quickBase(job.attr)
	if bit == offPage {
		return 0
	}
	if job.cores > 1 {
		first &^= stripe - 1
		blocks = blocks[first:min(int(first)+stripe, len(blocks))]
	} else {
		first = 0
	}
	values, old := job.values[start:][:len(entities)], job.old[start:][:len(entities)]
	column, self := e.graph.Cells.Items[int(bit)*graph.Stride:], uint64(1)<<(bit&63)
	for i := range entities {
		a, x := &entities[i], values[i]+0 // which turns −0 into 0
		if a.engine != e || uint(a.slot-first) >= uint(len(blocks)) {
			return i
		}
		b, readers := &blocks[a.slot-first], shared
		if b.Stamp != a.stamp || b.Shape != shape || b.Flags&redefined != 0 || !num.Finite(x) {
			return i
		}
		if !b.Quiet(readers | self) {
			w := e.graph.Wiring(b)
			if w == nil || !b.QuietBy(w, w.Down[bit&63]|self) {
				return i
			}
			readers = w.Down[bit&63]
		}
		cell := &column[b.Cells]
		if old[i] = *cell; *cell != x {
			if *cell = x; b.MarkQuietly(readers) {
				c.left = append(c.left, a.slot)
			}
		}
	}
	return len(entities)
}

// quickBase returns the position of a base that can be written without checks, and all that reads it.
func (p *page) quickBase(attr ID) (bit uint8, readers uint64) {
	if uint(attr) >= uint(len(p.quick)) {
		return offPage, 0
	}
	return p.quick[attr].base, p.shape.Down[p.quick[attr].base&63]
}

func (e *Engine) checkBase(a Attributes, attr ID, x float64) error {
	if err := e.checkEntity(a); err != nil {
		return err
	}
	if err := e.admit(a.slot, attr); err != nil {
		return err
	}
	return checkFinite(x)
}

func (e *Engine) undoQuickBases(entities []Attributes, attr ID, slow []int) {
	for i, a := range slices.Backward(entities) {
		if _, skipped := slices.BinarySearch(slow, i); !skipped {
			e.graph.Set(e.quickBase(a.handle, attr), e.workers.bulk.old[i])
		}
	}
}

// Values appends the value of an attribute under a query, for each entity, to values.
func (e *Engine) Values(entities []Attributes, attr ID, query tags.Mask, values []float64) []float64 {
	values = slices.Grow(values, len(entities))
	for len(entities) > 0 {
		n := e.getRun(entities, key{attr: attr, query: query}, values[len(values):cap(values)])
		if values = values[:len(values)+n]; n == 0 {
			values, n = append(values, entities[0].Query(attr, query)), 1
		}
		entities = entities[n:]
	}
	return values
}

// getRun copies values for as long as the entities share a shape and the node is fresh, and returns how many.
func (e *Engine) getRun(entities []Attributes, k key, values []float64) int {
	if entities[0].engine != e || !e.isAlive(entities[0].handle) {
		return 0
	}
	blocks, slot := e.graph.Blocks, entities[0].slot
	ref := e.locate(slot, k)
	if ref.Block() != slot {
		return 0
	}
	shape, mask, column := blocks[slot].Shape, ref.Mask(), e.graph.Cells.Items[ref.Bit()*graph.Stride:]
	values = values[:len(entities)]
	for i := range entities {
		a := &entities[i]
		if a.engine != e || uint(a.slot) >= uint(len(blocks)) {
			return i
		}
		b := &blocks[a.slot]
		if b.Stamp != a.stamp || b.Shape != shape || b.Fresh&mask == 0 {
			return i
		}
		values[i] = column[b.Cells]
	}
	return len(entities)
}
