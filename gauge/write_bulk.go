package gauge

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/vector"
	"github.com/archegauge/arche-gauge/tags"
)

// A bulkWrite is a call of SetBases in progress.
type bulkWrite struct {
	entities []Attributes
	values   []float64
	attr     ID
	cores    int
}

// A bulkShare is what one core has found in its part of the list.
type bulkShare struct {
	runs []laneRun
	// irregular is set if some write has to go the general way.
	irregular bool
}

// A laneRun is consecutive entities of a list that are consecutive lanes of a block.
type laneRun struct {
	start, count uint32
	at           blocks.Place
	entry        *entry // of the attribute
}

// SetBases is [Attributes.SetBase] for many entities, in order: entities[i] gets
// values[i]. If any write would fail, none is made. A large one is spread over cores.
func (e *Engine) SetBases(entities []Attributes, attr ID, values []float64) error {
	if len(entities) != len(values) {
		return fault.Invalidf("%d values for %d entities", len(values), len(entities))
	}
	if e.inGameCode() {
		return ErrBusy
	}
	w := &e.evaluator.workers
	job := &w.bulk
	job.cores = w.cores(len(entities))
	job.entities = entities
	job.values = values
	job.attr = attr
	w.spread(e, job.cores, (*core).findRuns)
	job.entities = nil
	job.values = nil
	cores := w.all[:job.cores]
	if e.takesNoShortcuts || slices.ContainsFunc(cores, func(c *core) bool { return c.share.irregular }) {
		return e.setBasesOneByOne(entities, attr, values)
	}
	for _, c := range cores {
		for i, run := range c.share.runs {
			if len(c.share.runs) > cachedBlocks {
				e.prefetchRuns(c.share.runs, i)
			}
			e.writeRun(run, values[run.start:][:run.count])
		}
	}
	return nil
}

func (e *Engine) setBasesOneByOne(entities []Attributes, attr ID, values []float64) error {
	for i, a := range entities {
		if err := e.checkBase(a, attr, values[i]); err != nil {
			return fmt.Errorf("entity %d of %d: %w", i, len(entities), a.fail(err))
		}
	}
	e.reporter.held++
	for i, a := range entities {
		_ = a.SetBase(attr, values[i]) // It has been checked.
	}
	e.reporter.held--
	e.deliverReports()
	return nil
}

func (e *Engine) checkBase(a Attributes, attr ID, x float64) error {
	if err := e.checkEntity(a); err != nil {
		return err
	}
	if err := e.admit(a.slot, attr); err != nil {
		return err
	}
	return fault.CheckFinite(x)
}

// findRuns checks this core's part of a bulk write, and cuts it into runs. It changes nothing.
func (c *core) findRuns() {
	e := c.engine
	job := &c.engine.evaluator.workers.bulk
	part := len(job.entities)/job.cores + 1
	start := min(int(c.number)*part, len(job.entities))
	end := min(int(c.number+1)*part, len(job.entities))
	c.share.runs = c.share.runs[:0]
	c.share.irregular = true
	for start < end {
		at, n := e.runAt(job.entities[start:end])
		if n == 0 || !allFinite(job.values[start:][:n]) {
			return
		}
		c.share.runs = append(c.share.runs, laneRun{start: uint32(start), count: uint32(n), at: at})
		start += n
	}
	// The blocks are looked at in a loop of their own, which is short enough for their cache misses to overlap.
	var last *layout
	var en *entry
	for i := range c.share.runs {
		run := &c.share.runs[i]
		b := e.blocks[run.at.Block()]
		if b.layout != last {
			last = b.layout
			en = b.layout.entry(job.attr)
		}
		run.entry = en
		if en == nil || !en.writable || en.moves || b.redefined&lanesOf(run.at, int(run.count)) != 0 {
			return
		}
	}
	c.share.irregular = false
}

// runAt returns the place of the first of some entities, and how many from there on are live and in the lanes after it.
func (e *Engine) runAt(entities []Attributes) (first blocks.Place, n int) {
	if a := &entities[0]; a.engine != e || !e.isAlive(a.handle) {
		return 0, 0
	}
	first = e.places[entities[0].slot].at
	// In a list that is out of order, the second entity spares a look at the block.
	if len(entities) == 1 || !e.isAlive(entities[1].handle) || e.places[entities[1].slot].at != first+1 {
		return first, 1
	}
	b := e.blocks[first.Block()]
	handles := b.handles[first.Lane():]
	entities = entities[:min(len(entities), len(handles), bits.TrailingZeros64(^(b.used>>first.Lane())))]
	for n, h := range handles[:len(entities)] {
		if a := &entities[n]; a.engine != e || a.handle.bits() != h.bits() {
			return first, n
		}
	}
	return first, len(entities)
}

func lanesOf(first blocks.Place, n int) uint64 {
	return ^uint64(0) >> (blocks.Lanes - n) << first.Lane()
}

func allFinite(values []float64) bool {
	if len(values) == 1 {
		return num.Finite(values[0])
	}
	return vector.Finite(values) == lanesOf(0, len(values))
}

// writeRun writes the bases of a run.
func (e *Engine) writeRun(run laneRun, values []float64) {
	b := e.blocks[run.at.Block()]
	row := run.entry.plain[storedNode]
	limits := run.entry.baseLimits
	if len(values) == 1 {
		e.setCell(b, row, run.at.Lane(), limits.Clamp(values[0])+0)
		return
	}
	if limits != calc.Unbounded() && limits.Min <= limits.Max {
		clamped := e.evaluator.workers.main(e).old[:len(values)]
		vector.Clamp(clamped, values, limits.Min, limits.Max)
		values = clamped
	}
	cells := b.Column(row)[run.at.Lane():][:len(values)]
	if changed := vector.Differ(cells, values); changed != 0 {
		e.graph.WillChange(&b.Block, row, changed<<run.at.Lane())
		vector.Store(cells, values, lanesOf(0, len(values)))
	}
}

// Values appends the value of an attribute under a query, for each entity, to values.
func (e *Engine) Values(entities []Attributes, attr ID, query tags.Mask, values []float64) []float64 {
	values = slices.Grow(values, len(entities))
	for len(entities) > 0 {
		at, n := e.runAt(entities)
		b := e.blocks[at.Block()]
		if row, lanes := b.find(key{attr: attr, query: query}), lanesOf(at, n); row != 0 && n > 0 && b.Rows[row].Fresh&lanes == lanes {
			values = append(values, b.Column(row)[at.Lane():][:n]...)
		} else {
			n = max(n, 1)
			for _, a := range entities[:n] {
				values = append(values, a.Query(attr, query))
			}
		}
		entities = entities[n:]
	}
	return values
}
