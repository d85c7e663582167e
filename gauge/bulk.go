package gauge

import (
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/internal/num"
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

// SetBases is [Attributes.SetBase] for many entities: entities[i] gets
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
	for _, i := range slow {
		if err := e.checkBase(entities[i], attr, values[i]); err != nil {
			e.undoQuickBases(entities, attr, slow)
			return fmt.Errorf("entity %d of %d: %w", i, len(entities), entities[i].fail(err))
		}
	}
	e.reporter.held++
	for _, i := range slow {
		_ = entities[i].SetBase(attr, values[i]) // checked above
	}
	e.reporter.held--
	e.deliverReports()
	return nil
}

// setQuickBases makes those writes of this core's stripes that touch nothing
// but their own block, and lists the others in slow.
func (c *core) setQuickBases() {
	e, job := c.engine, &c.engine.workers.bulk
	c.slow = c.slow[:0]
	values, old := job.values[:len(job.entities)], job.old[:len(job.entities)]
	blocks, cells, left := e.graph.Blocks, e.graph.Cells.Items, slices.Grow(c.left, len(values)/int(job.cores))
	// What depends on the stripe or on the shape is only looked up when that changes.
	lastStripe, mine := ^uint32(0), false
	shape, bit, readers := uint32(0), uint8(offPage), uint64(0)
	for i := range job.entities {
		a := &job.entities[i]
		if a.slot/stripe != lastStripe {
			lastStripe = a.slot / stripe
			mine = lastStripe%job.cores == c.number
		}
		if !mine {
			continue
		}
		if a.engine != e || uint(a.slot) >= uint(len(blocks)) || blocks[a.slot].Stamp != a.stamp {
			c.slow = append(c.slow, i)
			continue
		}
		b, x := &blocks[a.slot], positiveZero(values[i])
		if b.Shape != shape {
			shape = b.Shape
			bit, readers = e.pages[shape].quickBase(job.attr)
		}
		if bit == offPage || b.Flags&redefined != 0 || !num.Finite(x) || !b.Quiet(readers|1<<(bit&63)) {
			c.slow = append(c.slow, i)
			continue
		}
		cell := &cells[b.Cells+uint32(bit)]
		if old[i] = *cell; *cell != x {
			if *cell = x; b.MarkQuietly(readers) {
				left = append(left, a.slot)
			}
		}
	}
	c.left = left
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

// GetAll appends the value of an attribute under a query, for each entity, to values.
func (e *Engine) GetAll(entities []Attributes, attr ID, query tags.Mask, values []float64) []float64 {
	values = slices.Grow(values, len(entities))
	for _, a := range entities {
		if query == 0 {
			values = append(values, a.Get(attr))
		} else {
			values = append(values, a.Query(attr, query))
		}
	}
	return values
}
