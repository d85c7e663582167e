package gauge

import (
	"math/bits"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/vector"
)

// minLanes is the fewest lanes for which a vector loop over the whole row pays.
const minLanes = 4

// flush evaluates every stale node.
func (e *Engine) flush() {
	g := &e.graph
	if len(g.Dirty) == 0 {
		return
	}
	e.selfCheck()
	e.flushOnCores()
	w := e.evaluator.workers.main(e)
	for i := 0; i < len(g.Dirty); i++ { // evaluating may give further blocks new nodes
		e.lookAhead(g.Dirty, i)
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
	owns   calc.Owns
	// parallel is set while other cores run. It then only touches its own
	// blocks, and leaves what it cannot finish, or has to tell the watches, to the caller's core.
	parallel bool
	left     []uint32
	moves    []move
	computed int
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
	b.Queued = false
	for i := 0; i < len(b.Stale); i++ {
		for b.Stale[i] != 0 {
			row := uint32(i*64 + bits.TrailingZeros64(b.Stale[i]))
			if lanes := b.Rows[row].Stale(); lanes != 0 && !w.run(b, row, lanes, 0) {
				b.Queued, w.left = true, append(w.left, id)
				return
			}
			// Evaluating one lane may have given another a node in this row.
			if b.Rows[row].Stale() == 0 {
				b.Stale[i] &^= 1 << (row % 64)
			}
		}
	}
}

// run evaluates some stale lanes of a row, and reports whether it could. Only a parallel worker cannot.
func (w *worker) run(b *block, row uint32, lanes uint64, depth int) bool {
	if depth <= maxPull && (w.parallel || bits.OnesCount64(lanes) >= minLanes) && !w.engine.evaluator.general {
		if ready := w.pull(b, row, lanes, depth); ready != 0 {
			w.runReady(b, row, ready)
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
		for lane := range blocks.EachLane(lanes & b.Peek(row).Unlinked) {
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
	e, k := w.engine, b.kernels[row]
	watched := len(e.observers.watches) > 0 && e.isWatched(b.key(row))
	if watched {
		copy(w.old[:], b.Column(row))
	}
	done, own := uint64(0), lanes&b.Rows[row].Own
	switch shared := lanes &^ own; {
	case shared == 0 || !k.Pure:
	case k.InColumns && bits.OnesCount64(shared) >= minLanes:
		done = w.calc.Columns(k, b.Cells, b.Shift, shared)
	default:
		for lane := range blocks.EachLane(shared) {
			done |= w.keep(b, row, lane, w.calc.Run(k, nil, b.Cells[lane:], b.Shift))
		}
	}
	if own != 0 && len(e.graph.Dirty) > cachedPlans {
		e.prefetchPlans(b.Peek(row).Sides, own)
	}
	if own != 0 && !w.parallel && b.key(row).alias != 0 {
		done |= w.copySources(b, row, own)
	}
	if own &^= done; own != 0 {
		done |= w.runOwn(b, row, own)
	}
	if b.Rows[row].Fresh |= done; w.parallel {
		w.computed += bits.OnesCount64(done)
	} else {
		e.evaluator.computed += bits.OnesCount64(done)
	}
	if !watched {
		return
	}
	if moved := done & vector.Differ(b.Column(row), w.old[:1<<b.Shift]); w.parallel {
		w.moves = append(w.moves, move{b, row, moved})
	} else {
		e.tellWatches(b, row, moved)
	}
}

// runOwn evaluates the lanes that have a plan. It first fetches all the plans and their terms, whose cache misses then overlap.
func (w *worker) runOwn(b *block, row uint32, lanes uint64) (done uint64) {
	plans, d, whole := &w.engine.plans, b.Peek(row), uint64(0)
	for rest, sides := lanes, d.Sides; rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros64(rest) & 63
		p := plans.At(sides[lane].Plan)
		if w.owns[lane] = &p.Own; p.whole {
			whole |= 1 << lane
		} else if p.Loops() && d.Looped>>lane&1 == 0 {
			lanes &^= 1 << lane // its cycle has yet to be reported
		}
	}
	for rest := lanes &^ whole; rest != 0; rest &= rest - 1 {
		if terms := w.owns[bits.TrailingZeros64(rest)&63].Terms; len(terms) > 0 {
			vector.Prefetch(&terms[0], len(terms)/2+1)
		}
	}
	if k := b.kernels[row]; lanes&^whole != 0 && k.Pure {
		done = w.calc.OwnColumn(k, &w.owns, b.Cells, b.Shift, lanes&^whole)
	}
	for lane := range blocks.EachLane(whole) {
		done |= w.keep(b, row, lane, w.runWhole(node{Place: blocks.At(b.ID, lane), Row: row}, plans.At(d.Sides[lane].Plan), d.Looped))
	}
	return done
}

// copySources evaluates the lanes of a row that read one fresh node of another entity through an alias.
func (w *worker) copySources(b *block, row uint32, lanes uint64) (done uint64) {
	e, sides, column := w.engine, b.Peek(row).Sides, b.Column(row)
	last, value := node{}, 0.0 // neighbours tend to share their source
	for ; lanes != 0; lanes &= lanes - 1 {
		lane := bits.TrailingZeros64(lanes) & 63
		inputs := e.plans.At(sides[lane].Plan).inputs
		if len(inputs) != 1 {
			continue
		}
		if source := inputs[0].node; source != last {
			if !e.graph.IsFresh(source) {
				continue
			}
			last, value = source, *e.graph.Cell(source)
		}
		column[lane], done = value, done|1<<lane
	}
	return done
}

// runWhole evaluates a whole plan if all its inputs can be read now, and otherwise gives NaN.
func (w *worker) runWhole(n node, p *plan, looped uint64) float64 {
	g := &w.engine.graph
	if !p.pure || p.loops && looped&n.Mask() == 0 {
		return none()
	}
	for i := range p.inputs {
		if in := &p.inputs[i]; in.edge != 0 && (w.parallel || !g.IsFresh(in.node)) {
			return none()
		}
	}
	return w.engine.runWhole(&w.calc, &w.in, n, p)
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
