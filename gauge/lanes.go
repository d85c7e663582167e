package gauge

import (
	"math/bits"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/graph"
	"github.com/archegauge/arche-gauge/internal/num"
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
		w.run(blocks)
	}
	e.computed, w.computed = e.computed+w.computed, 0
	g.Dirty = g.Dirty[:0]
	e.selfCheck()
}

// A worker evaluates dirty blocks in lanes: it takes blocks of one shape, and
// goes through their stale nodes in position order, running each rule over all
// of them at once. A node it cannot do that way is set aside with all that
// reads it, for refresh, which gives the same bits.
type worker struct {
	engine *Engine
	calc   calculator
	// parallel is set while other workers run. It then only touches the
	// blocks it was given, and leaves in left those it could not finish.
	parallel bool
	left     []uint32
	computed int

	batches [][]uint32 // by shape
	open    []uint32   // shapes whose batch may not be empty

	// The batch being evaluated.
	page   *page
	blocks []uint32
	all    uint64            // nodes to do in every lane
	todo   [laneCount]uint64 // by lane: nodes to do, or done
	own    [laneCount]uint64
	cells  [laneCount]uint32
	owners []uint8 // lanes with a node of their own to do

	picked      [laneCount]uint8 // the lanes that have the current node to do, unless all do
	pickedCells [laneCount]uint32
	zeros       [laneCount]float64
}

// run sorts blocks into batches and evaluates them.
func (w *worker) run(blocks []uint32) {
	e := w.engine
	for _, id := range blocks {
		b := &e.graph.Blocks[id]
		if b.Stale() == 0 {
			b.Dequeue()
			continue
		}
		shape := b.Shape
		for int(shape) >= len(w.batches) {
			w.batches = append(w.batches, nil)
		}
		batch := &w.batches[shape]
		if len(*batch) == 0 {
			w.open = append(w.open, shape)
		}
		if *batch = append(*batch, id); len(*batch) == laneCount {
			w.runBatch(shape)
		}
	}
	for _, shape := range w.open {
		w.runBatch(shape)
	}
	w.open = w.open[:0]
}

func (w *worker) runBatch(shape uint32) {
	e := w.engine
	w.page, w.blocks, w.batches[shape] = e.pages[shape], w.batches[shape], w.batches[shape][:0]
	if len(w.blocks) < minLanes {
		for _, id := range w.blocks {
			w.finish(id)
		}
		return
	}
	if w.page.imports != 0 && !w.parallel {
		for _, id := range w.blocks {
			e.refreshImports(id, w.page)
		}
	}
	for nodes := w.load(); nodes != 0; nodes &= nodes - 1 {
		w.runNode(bits.TrailingZeros64(nodes))
	}
	unfinished := false
	for lane, id := range w.blocks {
		b := &e.graph.Blocks[id]
		b.Fresh |= w.todo[lane]
		w.computed += bits.OnesCount64(w.todo[lane])
		if b.Stale() == 0 {
			b.Dequeue()
			w.blocks[lane] = 0
		} else {
			unfinished = true
		}
	}
	for lane := 0; unfinished && lane < len(w.blocks); lane++ {
		if id := w.blocks[lane]; id != 0 {
			w.finish(id)
		}
	}
}

// finish evaluates what is left of a block one node at a time.
func (w *worker) finish(id uint32) {
	if w.parallel {
		w.left = append(w.left, id)
		return
	}
	e := w.engine
	for e.graph.Blocks[id].Stale() != 0 {
		e.refresh(id, e.graph.Blocks[id].Live, 0)
	}
	e.graph.Blocks[id].Dequeue()
}

// refreshImports brings in what a block reads from other entities, after which its formulas can run in lanes.
func (e *Engine) refreshImports(id uint32, p *page) {
	g := &e.graph
	b := &g.Blocks[id]
	for todo := b.Stale() & p.imports; todo != 0; todo &= todo - 1 {
		ref := graph.At(id, bits.TrailingZeros64(todo))
		if (b.Own&^g.Details[id].Unlinked)&ref.Mask() != 0 {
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

// load fills the lanes and returns the nodes that any of them has to do.
func (w *worker) load() (some uint64) {
	blocks, all := w.engine.graph.Blocks, ^uint64(0)
	w.owners = w.owners[:0]
	for lane, id := range w.blocks {
		b := &blocks[id]
		stale := b.Stale()
		w.todo[lane], w.own[lane], w.cells[lane] = stale, stale&b.Own, b.Cells
		some, all = some|stale, all&stale
		if stale&b.Own != 0 {
			w.owners = append(w.owners, uint8(lane))
		}
	}
	w.all = all
	return some
}

func (w *worker) setAside(lane, bit int) {
	nodes := w.page.shape.Down[bit] | 1<<bit
	w.todo[lane] &^= nodes
	w.all &^= nodes
}

// runNode evaluates one position in every lane that has it to do.
func (w *worker) runNode(bit int) {
	r, mask := w.page.rules[bit], uint64(1)<<bit
	if !r.straight {
		for lane := range w.blocks {
			if w.todo[lane]&mask != 0 {
				w.runAlone(lane, bit)
			}
		}
		return
	}
	offsets, picked := w.cells[:len(w.blocks)], w.all&mask == 0
	if picked {
		n := 0
		for lane := range w.blocks {
			w.picked[n%laneCount], w.pickedCells[n%laneCount] = uint8(lane), w.cells[lane]
			n += int(w.todo[lane] >> bit & 1)
		}
		offsets = w.pickedCells[:n]
	}
	if !w.runStraight(r, bit, offsets) {
		// Some value is not finite. Let each lane find out whether it is the one.
		for lane := range w.blocks {
			if (w.todo[lane]&^w.own[lane])&mask != 0 {
				w.runAlone(lane, bit)
			}
		}
	}
	// The shared rule was wrong for lanes that have their own; put those right.
	for _, lane := range w.owners {
		if w.todo[lane]&w.own[lane]&mask != 0 {
			w.runAlone(int(lane), bit)
		}
	}
}

// runStraight runs a straight rule over the blocks whose cells start at the
// offsets, and reports whether all results were finite.
func (w *worker) runStraight(r *rule, bit int, offsets []uint32) (finite bool) {
	cells := w.engine.graph.Cells.Items
	results := w.zeros[:len(offsets)]
	if r.program != nil && len(offsets) > 0 {
		results = w.calc.vm.EvalLanes(r.program, cells, offsets)[:len(offsets)]
	}
	finite = true
	if constants := r.fixed.reduced; r.bare && r.base < 0 {
		out := cells[bit:]
		for lane, offset := range offsets {
			x := constants + results[lane]
			if out[offset] = x; !num.Finite(x) {
				finite = false
			}
		}
		return finite
	}
	for lane, offset := range offsets {
		block := cells[offset:]
		x := r.sum(r.fixed.reduced, results[lane], block)
		ok := num.Finite(x)
		if !r.bare {
			x, ok = r.finish(x, &r.fixed)
		}
		block[bit], finite = x, finite && ok
	}
	return finite
}

// runAlone evaluates one node of one lane, or sets it aside if that would
// take game code, a report, or a node that is not ready.
func (w *worker) runAlone(lane, bit int) {
	g, r := &w.engine.graph, w.page.rules[bit]
	ref, cells := graph.At(w.blocks[lane], bit), g.Cells.Items[w.cells[lane]:]
	h, pure := &r.head, w.page.pure&ref.Mask() != 0
	var pl *plan
	if w.own[lane]&ref.Mask() != 0 {
		if g.Details[ref.Block()].Unlinked&ref.Mask() != 0 {
			w.setAside(lane, bit)
			return
		}
		pl = &w.engine.plans.Items[g.Find(ref).Plan]
		h, pure = &pl.head, pl.pure
	}
	x, ok := 0.0, pure
	switch {
	case !pure:
	case pl != nil && !pl.tuned:
		edges := g.Inputs(g.Find(ref))
		if ok = w.ready(lane, bit, edges); ok {
			x = w.engine.runPlan(&w.calc, pl, edges)
		}
	case r.straight:
		x, ok = w.calc.runStraight(r, &h.fixed, cells)
	default:
		x = w.calc.runRule(r, h, cells)
	}
	if cells[bit] = x; !ok || len(w.calc.faults) > 0 {
		w.calc.faults = w.calc.faults[:0]
		w.setAside(lane, bit)
	}
}

// ready reports whether all the inputs of a node with its own edges can be read now.
func (w *worker) ready(lane, bit int, edges []graph.Edge) bool {
	g, id := &w.engine.graph, w.blocks[lane]
	done := g.Blocks[id].Fresh | w.todo[lane]&(1<<bit-1)
	for _, edge := range edges {
		switch source := edge.Source; {
		case source == 0:
		case source.Block() == id:
			if done&source.Mask() == 0 {
				return false
			}
		case w.parallel || !g.IsFresh(source):
			return false
		}
	}
	return true
}
