package gauge

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/vector"
	"github.com/archegauge/arche-gauge/tags"
)

// A bulkWrite is a call of SetBases in progress.
type bulkWrite struct {
	entities []Attributes
	values   []float64
	attr     ID
	cores    int
	// pending is, by block, the lanes that are written and not yet marked. listed has the blocks with any.
	pending []uint64
	listed  []uint32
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
}

// SetBases is [Attributes.SetBase] for many entities, in order: entities[i] gets
// values[i]. If any write would fail, none is made. A large one is spread over cores.
func (e *Engine) SetBases(entities []Attributes, attr ID, values []float64) error {
	if len(entities) != len(values) {
		return invalid(fmt.Sprintf("%d values for %d entities", len(values), len(entities)))
	}
	if e.inGameCode() {
		return ErrBusy
	}
	w := &e.evaluator.workers
	job := &w.bulk
	job.entities, job.values, job.attr, job.cores = entities, values, attr, w.cores(len(entities))
	w.spread(e, job.cores, (*core).findRuns)
	job.entities, job.values = nil, nil
	cores := w.all[:job.cores]
	if slices.ContainsFunc(cores, func(c *core) bool { return c.share.irregular }) {
		return e.setBasesOneByOne(entities, attr, values)
	}
	for _, c := range cores {
		for i, run := range c.share.runs {
			if len(c.share.runs) > cachedBlocks {
				e.prefetchRuns(c.share.runs, i, attr)
			}
			e.writeRun(run, attr, values[run.start:][:run.count])
		}
	}
	for _, id := range job.listed {
		b := e.blocks[id]
		e.graph.WillChange(&b.Block, b.layout.entry(attr).plain[storedNode], job.pending[id])
		job.pending[id] = 0
	}
	job.listed = job.listed[:0]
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
		_ = a.SetBase(attr, values[i]) // checked above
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
	return checkFinite(x)
}

// findRuns checks this core's part of a bulk write, and cuts it into runs. It changes nothing.
func (c *core) findRuns() {
	e, job := c.engine, &c.engine.evaluator.workers.bulk
	part := len(job.entities)/job.cores + 1
	start, end := min(int(c.number)*part, len(job.entities)), min(int(c.number+1)*part, len(job.entities))
	c.share.runs, c.share.irregular = c.share.runs[:0], true
	var checked *layout
	for start < end {
		at, n := e.runAt(job.entities[start:end])
		b := e.blocks[at.Block()]
		if n == 0 || b.redefined&lanesOf(at, n) != 0 || b.layout != checked && !b.layout.takesPlainWrites(job.attr) || !allFinite(job.values[start:][:n]) {
			return
		}
		checked, c.share.runs = b.layout, append(c.share.runs, laneRun{uint32(start), uint32(n), at})
		start += n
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
	for n := range handles[:len(entities)] {
		if entities[n] != (Attributes{e, handles[n]}) {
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

// takesPlainWrites reports whether an attribute's base can be written without reading anything.
func (l *layout) takesPlainWrites(attr ID) bool {
	en := l.entry(attr)
	return en != nil && en.writable && !en.moves
}

// writeRun writes the bases of a run. The runs of a list that is out of order are
// short, so their lanes are marked together afterwards, unless a listener needs the old bases.
func (e *Engine) writeRun(run laneRun, attr ID, values []float64) {
	b, job := e.blocks[run.at.Block()], &e.evaluator.workers.bulk
	en := b.layout.entry(attr)
	row := en.plain[storedNode]
	cells := b.Column(row)[run.at.Lane():][:len(values)]
	if limits := en.baseLimits; limits != calc.Unbounded() && limits.Min <= limits.Max {
		clamped := e.evaluator.workers.main(e).old[:len(values)]
		vector.Clamp(clamped, values, limits.Min, limits.Max)
		values = clamped
	}
	changed := uint64(1)
	if len(values) > 1 {
		changed = vector.Differ(cells, values)
	} else if cells[0] == values[0] {
		changed = 0
	}
	switch lanes := changed << run.at.Lane(); {
	case lanes == 0:
		return
	case len(values) > blocks.Lanes/2 || e.observers.listens():
		e.graph.WillChange(&b.Block, row, lanes)
	default:
		if grow := len(e.blocks) - len(job.pending); grow > 0 {
			job.pending = append(job.pending, make([]uint64, grow)...)
		}
		if job.pending[b.ID] == 0 {
			job.listed = append(job.listed, b.ID)
		}
		job.pending[b.ID] |= lanes
	}
	if len(values) > 1 {
		vector.Store(cells, values, lanesOf(0, len(values)))
	} else {
		cells[0] = positiveZero(values[0])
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
