package gauge

import (
	"math/bits"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/vector"
)

// This file evaluates all that is stale, for an Update. Say the game has written Strength on 10,000 orcs, and
//
//	Attack: Strength * 2 + 5
//
// The writes have put 157 blocks in the dirty list, each with the row of Attack stale in up to 64 lanes.
// runRows takes the stale rows of a block in order, and runPlain does all lanes of Attack in one vector loop.
// An orc with a ring has numbers of its own, so its row goes through pull and runReady, which still work on
// whole columns. If only a few lanes are stale, they are evaluated one by one, as a read would.

// severalOf reports whether there are enough lanes, four, for a vector loop over the whole row to pay.
func severalOf(lanes uint64) bool {
	lanes &= lanes - 1
	lanes &= lanes - 1
	return lanes&(lanes-1) != 0
}

// flush evaluates every stale node.
func (e *Engine) flush() {
	g := &e.graph
	if len(g.Dirty) == 0 {
		return
	}
	e.selfCheck()
	e.flushOnCores()
	w := e.evaluator.workers.main(e)
	for i := 0; i < len(g.Dirty); i++ { // Evaluating may give further blocks new nodes.
		if len(g.Dirty) > cachedBlocks {
			e.prefetchAhead(g.Dirty, i)
		}
		w.runBlock(g.Dirty[i])
	}
	g.Dirty = g.Dirty[:0]
	e.selfCheck()
}

// A worker evaluates blocks a row at a time, for all stale lanes at once. What
// would take game code, a report or a cycle it leaves to refresh. Both give the same bits.
type worker struct {
	engine *Engine
	calc   calc.Calculator
	in     []float64
	old    [blocks.Lanes]float64
	path   []*calc.Kernel
	// missing is a stale node elsewhere that runPlanned has stopped at.
	missing node
	// unread has the inputs of its plan that come after it, and restarts counts how often that has happened.
	unread   []planInput
	restarts int
	// parallel is set while other cores run. It then only touches its own
	// blocks, and leaves what it cannot finish, or has to tell the watches, to the caller's core.
	parallel bool
	left     []uint32
	moves    []move
	computed int // nodes evaluated so far
}

type move struct {
	block *block
	row   uint32
	lanes uint64
}

func (w *worker) runBlock(id uint32) {
	b := w.engine.blocks[id]
	if b == nil || !b.Queued {
		return
	}
	for i := range b.truths { // The next check will not find these stale.
		b.unchecked |= b.Rows[b.layout.conditions[i]].Stale()
	}
	// Evaluating one lane may give another a node, which is then stale.
	for b.Queued = false; !b.Stale.Empty(); {
		rows := b.Stale
		b.Stale = blocks.RowSet{}
		if !w.runRows(b, rows) {
			b.Stale = rows
			b.Queued = true
			w.left = append(w.left, id)
			return
		}
	}
}

// runRows evaluates the stale nodes of some rows, and reports whether it could.
func (w *worker) runRows(b *block, rows blocks.RowSet) bool {
	w.path = w.path[:0]
	var few uint64 // These are the lanes that the path is for.
	for row := range rows.Below(len(b.Rows)) {
		lanes := b.Rows[row].Stale()
		k := b.kernels[row]
		switch {
		case lanes == 0:
		case !severalOf(lanes|few) && !w.parallel && !w.engine.takesNoShortcuts && k != nil && row < b.extra.first && isOnItsPath(k):
			// The layout's rows come after those that they read, so together they make a path.
			w.path = append(w.path, k)
			few |= lanes
		default:
			if few != 0 {
				w.runPath(b, few)
				few = 0
			}
			lanes = w.runPlain(b, k, b.Rows[row].Stale())
			if lanes != 0 && !w.run(b, row, lanes, 0) {
				return false
			}
		}
	}
	w.runPath(b, few)
	return true
}

// runPlain is run for the commonest case by far, which is many lanes that simply follow their kernel and find its inputs fresh. It returns those that are left.
func (w *worker) runPlain(b *block, k *calc.Kernel, lanes uint64) uint64 {
	if e := w.engine; k == nil || !k.InColumns || !severalOf(lanes) || e.takesNoShortcuts || e.watchedNames != 0 && e.isWatched(b.key(k.Self)) {
		return lanes
	}
	ready := lanes &^ b.Rows[k.Self].Own
	for _, in := range k.Inputs {
		// A query's row comes before those that it reads.
		if stale := ready &^ b.Rows[in].Fresh; stale != 0 && isOnItsPath(k) {
			w.runPlain(b, b.kernels[in], stale)
		}
		ready &= b.Rows[in].Fresh
	}
	if ready != lanes {
		return lanes
	}
	done := w.calc.Columns(k, nil, &b.Grid, lanes)
	b.Rows[k.Self].Fresh |= done
	w.computed += bits.OnesCount64(done)
	return lanes &^ done
}

func (w *worker) runPath(b *block, lanes uint64) {
	for lane := range blocks.EachLane(lanes) {
		w.engine.finishPath(b, 0, lane, w.engine.runLinear(b, w.path, lane), 0)
	}
	w.path = w.path[:0]
}

// run evaluates some stale lanes of a row, and reports whether it could. Only a parallel worker cannot.
func (w *worker) run(b *block, row uint32, lanes uint64, depth int) bool {
	if depth <= maxPull && (w.parallel || severalOf(lanes)) && !w.engine.takesNoShortcuts {
		for ready := w.pull(b, row, lanes, depth); ready != 0; ready = w.pull(b, row, lanes&^b.Rows[row].Fresh, depth) {
			w.runReady(b, row, ready)
			if w.missing.Row == 0 || !w.fetchMissing(depth) {
				break
			}
		}
	}
	for lanes &^= b.Rows[row].Fresh; lanes != 0 && !w.parallel; lanes &^= b.Rows[row].Fresh {
		w.engine.refresh(b, row, uint(bits.TrailingZeros64(lanes)), 0)
	}
	return lanes == 0
}

// pull links some lanes of a row and evaluates what they read in their block. It returns those that can be run now.
func (w *worker) pull(b *block, row uint32, lanes uint64, depth int) (ready uint64) {
	if lanes&b.Rows[row].Own != 0 {
		for lane := range blocks.EachLane(lanes & b.Rows[row].Unlinked) {
			if w.parallel {
				return 0
			}
			w.engine.relink(b, row, lane)
		}
		for i := 0; i < len(b.Peek(row).Sources); i++ {
			l := b.Peek(row).Sources[i]
			if stale := lanes & l.Lanes & b.Rows[l.Row].Stale(); stale != 0 && !w.run(b, l.Row, stale, depth+pullCost(row, l.Row)) {
				return 0
			}
		}
	}
	ready = lanes
	if k := b.kernels[row]; k != nil {
		for _, in := range k.Inputs {
			if in == row {
				ready &= b.Peek(row).Looped
				continue
			}
			if stale := lanes & b.Rows[in].Stale(); stale != 0 && !w.run(b, in, stale, depth+pullCost(row, in)) {
				return 0
			}
			ready &= b.Rows[in].Fresh
		}
	}
	if lanes&b.Rows[row].Own != 0 {
		for _, l := range b.Peek(row).Sources {
			ready &^= l.Lanes &^ b.Rows[l.Row].Fresh
		}
	}
	return ready &^ b.Rows[row].Fresh
}

// runReady evaluates as many as it can of some lanes whose inputs in the block are fresh.
func (w *worker) runReady(b *block, row uint32, lanes uint64) {
	e := w.engine
	k := b.kernels[row]
	watched := e.watchedNames != 0 && e.isWatched(b.key(row))
	if watched {
		copy(w.old[:], b.Column(row))
	}
	done := uint64(0)
	planned := lanes & b.Rows[row].Planned
	lanes &^= planned
	if lanes != 0 && k.Pure {
		own := b.numbersOf(&b.Rows[row])
		if own != nil {
			lanes &^= own.Looping &^ b.Peek(row).Looped // Their cycles have yet to be reported.
		}
		if k.InColumns && severalOf(lanes) {
			done = w.calc.Columns(k, own, &b.Grid, lanes)
		}
		for lane := range blocks.EachLane(lanes &^ done) {
			done |= w.keep(b, row, lane, w.calc.Run(k, own, &b.Grid, lane))
		}
	}
	if planned != 0 {
		done |= w.runPlanned(b, row, planned)
	}
	b.Rows[row].Fresh |= done
	w.computed += bits.OnesCount64(done)
	if !watched {
		return
	}
	if moved := done & vector.Differ(b.Column(row), w.old[:b.Width]); w.parallel {
		w.moves = append(w.moves, move{b, row, moved})
	} else {
		e.moved(b, row, moved)
	}
}

// keep stores a value unless it is not finite or has something to report, and returns its lane if it did.
func (w *worker) keep(b *block, row uint32, lane uint, x float64) uint64 {
	if !num.Finite(x) || len(w.calc.Faults) > 0 {
		w.calc.Faults = w.calc.Faults[:0]
		return 0
	}
	*b.Cell(row, lane) = x
	return 1 << (lane & 63)
}
