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
	lastStripe, mine := ^uint32(0), false
	for i, a := range job.entities {
		if a.slot/stripe != lastStripe {
			lastStripe = a.slot / stripe
			mine = lastStripe%job.cores == c.number
		}
		if !mine {
			continue
		}
		ref := e.quickBase(a.handle, job.attr)
		if a.engine != e || ref == 0 || !num.Finite(values[i]) || !e.graph.Quiet(ref) {
			c.slow = append(c.slow, i)
			continue
		}
		cell := e.graph.Cell(ref)
		if old[i] = *cell; *cell != values[i] {
			if *cell = positiveZero(values[i]); e.graph.MarkQuietly(ref) {
				c.left = append(c.left, a.slot)
			}
		}
	}
}

func (e *Engine) checkBase(a Attributes, attr ID, x float64) error {
	if a.engine != e || !a.Alive() {
		return ErrDead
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
