package gauge

import (
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
)

const (
	// laneCount keeps a batch's cells in the first-level cache while each of its rules passes over them.
	laneCount = expr.MaxLanes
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
		w.run(blocks)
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
	moves    []move   // what it has to tell the watches
	computed int

	batches []*batch // by shape
	open    []uint32 // shapes whose batch may not be empty
}

type move struct {
	block uint32
	nodes uint64
}

type batch struct {
	blocks [laneCount]uint32
	count  int
}

func (w *worker) run(blocks []uint32) {
	e := w.engine
	for chunk := range slices.Chunk(blocks, laneCount) {
		// Neighbours in the list mostly share a shape, and then need no sorting.
		if p := e.rules.pages[e.graph.Blocks[chunk[0]].Shape]; p == nil || len(chunk) < minLanes || !w.runAlike(p, chunk) {
			w.sort(chunk)
		}
	}
	for _, shape := range w.open {
		w.runBatch(shape)
	}
	w.open = w.open[:0]
}

func (w *worker) sort(blocks []uint32) {
	for _, id := range blocks {
		b := &w.engine.graph.Blocks[id]
		if b.Stale() == 0 {
			b.Dequeue()
			continue
		}
		current := w.batchOf(b.Shape)
		current.blocks[current.count%laneCount] = id
		if current.count++; current.count == laneCount {
			w.runBatch(b.Shape)
		}
	}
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
	current := w.batches[shape]
	blocks := current.blocks[:current.count]
	if current.count = 0; len(blocks) >= minLanes {
		w.runAlike(w.engine.rules.pages[shape], blocks)
		return
	}
	for _, id := range blocks {
		w.finish(id)
	}
}

// runAlike evaluates some blocks in lanes if they all have the page's shape, and reports whether they do.
func (w *worker) runAlike(p *page, ids []uint32) bool {
	if !w.load(p, ids) {
		return false
	}
	if w.some&p.imports != 0 && !w.parallel {
		w.refreshImports()
	}
	w.evaluate()
	blocks, unfinished, computed := w.engine.graph.Blocks, w.picked[:0], 0
	if w.all == w.some {
		for _, id := range ids {
			b := &blocks[id]
			b.Fresh = b.Live
			b.Dequeue()
		}
		computed = len(ids) * bits.OnesCount64(w.all)
	} else {
		for lane, id := range ids {
			b, done := &blocks[id], w.todo[lane%laneCount]
			computed += bits.OnesCount64(done)
			if b.Fresh |= done; b.Stale() == 0 {
				b.Dequeue()
			} else {
				unfinished = append(unfinished, id)
			}
		}
	}
	if w.computed += computed; w.some&p.watched != 0 {
		w.passOnMoves()
	}
	for _, id := range unfinished {
		w.finish(id)
	}
	return true
}

// passOnMoves tells the watches of the values that lanes changed. Other cores must leave that to the caller's.
func (w *worker) passOnMoves() {
	moved := w.moved[:len(w.blocks)]
	if !w.parallel {
		w.engine.tellWatchesOfLanes(w.page.number, w.blocks, moved)
	}
	for lane := 0; w.parallel && lane < len(moved); lane++ {
		if moved[lane] != 0 {
			w.moves = append(w.moves, move{w.blocks[lane], moved[lane]})
		}
	}
	clear(moved)
}

// finish evaluates what is stale in a block one node at a time, or leaves that to the caller's core.
func (w *worker) finish(id uint32) {
	if w.parallel {
		w.left = append(w.left, id)
		return
	}
	g := &w.engine.graph
	for g.Blocks[id].Stale() != 0 {
		w.engine.refresh(id, g.Blocks[id].Live, 0)
	}
	g.Blocks[id].Dequeue()
}

// refreshImports brings in what the loaded blocks read from other entities, after which their formulas can run in lanes.
func (w *worker) refreshImports() {
	e, copiedAll, imports := w.engine, true, w.some&w.page.imports
	for bit := range positions(imports) {
		for rest := w.blocks; ; rest = rest[1:] {
			passed, copied := e.graph.CopySources(rest, bit)
			e.computed += copied
			if rest = rest[passed:]; len(rest) == 0 {
				break
			}
			e.refresh(rest[0], 1<<bit, 0)
			copiedAll = false
		}
	}
	if !copiedAll || w.someOwn&^imports != 0 {
		w.load(w.page, w.blocks) // refresh may have evaluated or moved anything
		return
	}
	for lane := range w.todo[:len(w.blocks)] {
		w.todo[lane] &^= imports
	}
	w.some, w.all, w.someOwn = w.some&^imports, w.all&^imports, 0
}
