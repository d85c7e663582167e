package gauge

import (
	"math/bits"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/graph"
)

const (
	// laneCount keeps a batch's cells in the first-level cache while each of its rules passes over them.
	laneCount = min(64, expr.MaxLanes)
	// minLanes is the smallest batch that beats evaluating block by block.
	minLanes = 4
)

// flush evaluates every stale node.
func (e *Engine) flush() {
	g := &e.graph
	if len(g.Dirty) == 0 {
		return
	}
	e.selfCheck()
	e.flushOnCores()
	w := e.workers.main(e)
	for done := 0; done < len(g.Dirty); { // evaluating may materialise nodes in further blocks
		blocks := g.Dirty[done:]
		done = len(g.Dirty)
		e.observers.prepareLanes(len(g.Blocks))
		w.run(blocks)
		e.tellWatchesOfLanes(blocks)
	}
	e.computed, w.computed = e.computed+w.computed, 0
	g.Dirty = g.Dirty[:0]
	e.selfCheck()
}

// A worker sorts dirty blocks into batches of one shape, and evaluates each
// batch in lanes. What the lanes set aside it finishes one node at a time.
type worker struct {
	lanes
	left     []uint32 // the blocks that a parallel worker could not finish
	computed int

	batches []*batch // by shape
	open    []uint32 // shapes whose batch may not be empty
}

type batch struct {
	blocks [laneCount]uint32
	count  int
}

func (w *worker) run(blocks []uint32) {
	g := &w.engine.graph
	shape, current := uint32(0), (*batch)(nil)
	for _, id := range blocks {
		b := &g.Blocks[id]
		if b.Stale() == 0 {
			b.Dequeue()
			continue
		}
		if b.Shape != shape {
			shape, current = b.Shape, w.batchOf(b.Shape)
		}
		current.blocks[current.count%laneCount] = id
		if current.count++; current.count == laneCount {
			w.runBatch(shape)
		}
	}
	for _, shape := range w.open {
		w.runBatch(shape)
	}
	w.open = w.open[:0]
}

func (w *worker) batchOf(shape uint32) *batch {
	for int(shape) >= len(w.batches) {
		w.batches = append(w.batches, nil)
	}
	if w.batches[shape] == nil {
		w.batches[shape] = &batch{}
	}
	if w.batches[shape].count == 0 {
		w.open = append(w.open, shape)
	}
	return w.batches[shape]
}

func (w *worker) runBatch(shape uint32) {
	e, current := w.engine, w.batches[shape]
	p, blocks := e.pages[shape], current.blocks[:current.count]
	current.count = 0
	if len(blocks) >= minLanes {
		if p.imports != 0 && !w.parallel {
			e.refreshImports(p, blocks)
		}
		w.evaluate(p, blocks)
		blocks = w.commit()
	}
	for _, id := range blocks {
		if w.parallel {
			w.left = append(w.left, id)
			continue
		}
		for e.graph.Blocks[id].Stale() != 0 {
			e.refresh(id, e.graph.Blocks[id].Live, 0)
		}
		e.graph.Blocks[id].Dequeue()
	}
}

// commit makes what the lanes did fresh, and returns the blocks that have more to do.
func (w *worker) commit() []uint32 {
	blocks, unfinished, computed := w.engine.graph.Blocks, w.blocks[:0], 0
	for lane, id := range w.blocks {
		b, done := &blocks[id], w.todo[lane%laneCount]
		computed += bits.OnesCount64(done)
		if b.Fresh |= done; b.Stale() == 0 {
			b.Dequeue()
		} else {
			unfinished = append(unfinished, id)
		}
	}
	w.computed += computed
	return unfinished
}

// refreshImports brings in what blocks read from other entities, after which their formulas can run in lanes.
func (e *Engine) refreshImports(p *page, blocks []uint32) {
	g := &e.graph
	for _, id := range blocks {
		b := &g.Blocks[id]
		for todo := b.Stale() & p.imports; todo != 0; todo &= todo - 1 {
			ref := graph.At(id, bits.TrailingZeros64(todo))
			if (b.Own&^g.Details[id].Unlinked)&ref.Mask() != 0 && b.Fresh&ref.Mask() == 0 {
				if edges := g.Inputs(g.Find(ref)); len(edges) == 1 && g.IsFresh(edges[0].Source) {
					g.Cells.Items[b.Cells+uint32(ref.Bit())] = *g.Cell(edges[0].Source)
					b.Fresh |= ref.Mask()
					e.computed++
					continue
				}
			}
			e.refresh(id, ref.Mask(), 0)
			b = &g.Blocks[id]
		}
	}
}
