package gauge

import (
	"math/bits"

	"github.com/archegauge/arche-gauge/internal/graph"
	"github.com/archegauge/arche-gauge/internal/num"
)

// lanes evaluates blocks of one shape together: it goes through their stale
// nodes in position order, and runs each rule over all of them at once. A node
// that would take game code, a report or a new plan is set aside, with all that
// reads it, for refresh. Both give the same bits.
type lanes struct {
	engine *Engine
	calc   calculator
	// parallel is set while other cores run. It then only touches its own blocks.
	parallel bool

	page      *page
	blocks    []uint32
	some, all uint64 // nodes to do in any lane, and in every lane
	anyOwn    bool
	todo      [laneCount]uint64 // by lane: nodes to do, or done
	cells     [laneCount]uint32

	// own lists the nodes that do not simply follow their rule, chained by position from firstOwn, which counts from 1.
	own      []laneNode
	firstOwn [graph.BlockSize]int32

	picked [laneCount]uint32 // the cells of the lanes that have the current node to do
	old    [laneCount]float64
	moved  [laneCount]uint64 // the watched nodes that got a new value
	zeros  [laneCount]float64
}

// A laneNode is a node with a tuning or a plan.
type laneNode struct {
	tuning  uint32 // 0 for a plan
	variant uint32
	lane    uint32
	next    int32
}

// evaluate fills in the stale cells of the loaded blocks, and leaves in todo which ones it did.
func (l *lanes) evaluate() {
	if l.anyOwn {
		l.loadOwn()
	}
	watched := l.page.watched
	if len(l.engine.observers.watches) == 0 {
		watched = 0
	}
	for nodes := l.some; nodes != 0; nodes &= nodes - 1 {
		if bit := bits.TrailingZeros64(nodes); watched>>bit&1 != 0 {
			l.runWatched(bit)
		} else {
			l.runNode(bit)
		}
	}
}

// load fills the lanes, and reports whether the blocks all have the page's shape.
func (l *lanes) load(p *page, ids []uint32) (alike bool) {
	blocks, shape := l.engine.graph.Blocks, p.number
	some, all, own := uint64(0), ^uint64(0), uint64(0)
	for lane, id := range ids {
		b := &blocks[id]
		if b.Shape != shape {
			return false
		}
		stale := b.Stale()
		l.todo[lane%laneCount], l.cells[lane%laneCount] = stale, b.Cells
		some, all, own = some|stale, all&stale, own|stale&b.Own
	}
	l.page, l.blocks, l.some, l.all, l.anyOwn = p, ids, some, all, own != 0
	return true
}

// loadOwn fetches tunings entity by entity, which is the order they lie in memory.
func (l *lanes) loadOwn() {
	g, tunings, list := &l.engine.graph, l.engine.tunings.Items, l.own[:0]
	for lane, id := range l.blocks {
		d := &g.Details[id]
		for own := l.todo[lane%laneCount] & g.Blocks[id].Own; own != 0; own &= own - 1 {
			bit := bits.TrailingZeros64(own) % graph.BlockSize
			if d.Unlinked>>bit&1 != 0 {
				l.setAside(lane, bit)
				continue
			}
			n := laneNode{lane: uint32(lane), next: l.firstOwn[bit]}
			if d.Tuned>>bit&1 != 0 {
				n.tuning = d.Tunings + uint32(bits.OnesCount64(d.Tuned&(1<<bit-1)))
				n.variant = tunings[n.tuning].variant
			}
			list = append(list, n)
			l.firstOwn[bit] = int32(len(list))
		}
	}
	l.own = list
}

func (l *lanes) setAside(lane, bit int) {
	nodes := l.page.shape.Down[bit] | 1<<bit
	l.todo[lane] &^= nodes
	l.all &^= nodes
}

// runWatched is runNode, and notes the lanes in which the value moved.
func (l *lanes) runWatched(bit int) {
	column, mask := l.engine.graph.Cells.Items[bit*graph.Stride:], uint64(1)<<bit
	offsets := l.cells[:len(l.blocks)]
	if l.all&mask != 0 {
		for lane, offset := range offsets {
			l.old[lane] = column[offset]
		}
	} else {
		for lane, offset := range offsets {
			if l.old[lane] = none(); l.todo[lane]&mask != 0 {
				l.old[lane] = column[offset]
			}
		}
	}
	l.runNode(bit)
	for lane, offset := range offsets {
		if old := l.old[lane]; l.todo[lane]&mask != 0 {
			if column[offset] != old {
				l.moved[lane] |= mask
			}
		} else if !isNone(old) {
			column[offset] = old // it was set aside, and refresh will compare
		}
	}
}

// runNode evaluates one position in every lane that has it to do. The shared
// rule runs first, in all of them, and then the few with a tuning or a plan are put right.
func (l *lanes) runNode(bit int) {
	r, mask := l.page.rules[bit], uint64(1)<<bit
	offsets := l.cells[:len(l.blocks)]
	if l.all&mask == 0 {
		n := 0
		for lane, offset := range offsets {
			l.picked[n%laneCount] = offset
			n += int(l.todo[lane] >> bit & 1)
		}
		offsets = l.picked[:n]
	}
	var results []float64
	finite := false
	if r.straight && len(offsets) > 0 {
		results = l.formulas(r, offsets)
		finite = l.finishStraight(r, bit, offsets, results)
	}
	for lane := 0; !finite && lane < len(l.blocks); lane++ {
		if (l.todo[lane]&^l.engine.graph.Blocks[l.blocks[lane]].Own)&mask != 0 {
			l.runShared(r, &r.fixed, lane, bit)
		}
	}
	if l.firstOwn[bit] != 0 {
		l.runOwn(r, bit, results)
	}
}

// runOwn evaluates one position in the lanes that have a tuning or a plan for it.
// results are those of the shared rule's formula, if it has them for every lane.
func (l *lanes) runOwn(r *rule, bit int, results []float64) {
	all, tunings := l.engine.graph.Cells.Items, l.engine.tunings.Items
	for i := l.firstOwn[bit]; i != 0; i = l.own[i-1].next {
		n := &l.own[i-1]
		switch lane := int(n.lane % laneCount); {
		case l.todo[lane]>>bit&1 == 0:
		case n.tuning == 0:
			l.runPlan(lane, bit)
		case n.variant != 0:
			if variant := l.page.variants[n.variant-1]; variant.inputs&^l.done(lane, bit) == 0 {
				l.runShared(variant, &tunings[n.tuning].fixed, lane, bit)
			} else {
				l.setAside(lane, bit)
			}
		case len(results) == len(l.blocks):
			cells, fixed, ok := all[l.cells[lane]:], &tunings[n.tuning].fixed, false
			if cells[bit*graph.Stride], ok = r.finish(r.sum(fixed.reduced, results[lane], cells), fixed); !ok {
				l.setAside(lane, bit)
			}
		default:
			l.runShared(r, &tunings[n.tuning].fixed, lane, bit)
		}
	}
	l.firstOwn[bit] = 0
}

// done returns the nodes of a lane that are current when a position has its turn.
func (l *lanes) done(lane, bit int) uint64 {
	return l.engine.graph.Blocks[l.blocks[lane]].Fresh | l.todo[lane]&(1<<bit-1)
}

// formulas returns a straight rule's formula in the blocks whose cells start at the offsets.
func (l *lanes) formulas(r *rule, offsets []uint32) []float64 {
	if r.program == nil {
		return l.zeros[:len(offsets)]
	}
	return l.calc.vm.EvalLanes(r.program, l.engine.graph.Cells.Items, offsets)
}

// finishStraight stores a straight rule's values, and reports whether all are
// finite. The two commonest rules, a formula alone and a base alone, have loops of their own.
func (l *lanes) finishStraight(r *rule, bit int, offsets []uint32, results []float64) (finite bool) {
	cells, constants := l.engine.graph.Cells.Items, r.offset
	out := cells[bit*graph.Stride:]
	results = results[:len(offsets)]
	total := 0.0 // is finite only if every value is, which spares a test for each
	switch {
	case r.bare && r.base < 0:
		for lane, offset := range offsets {
			x := constants + results[lane]
			out[offset], total = x, total+x
		}
	case r.bare && r.program == nil:
		bases := cells[r.base:]
		for _, offset := range offsets {
			x := constants + orZero(bases[offset])
			out[offset], total = x, total+x
		}
	default:
		for lane, offset := range offsets {
			if out[offset], finite = r.finish(r.sum(r.fixed.reduced, results[lane], cells[offset:]), &r.fixed); !finite {
				return false
			}
		}
	}
	return num.Finite(total)
}

// runShared evaluates a shared rule in one lane, with the given constants.
func (l *lanes) runShared(r *rule, fixed *constants, lane, bit int) {
	cells, ok := l.engine.graph.Cells.Items[l.cells[lane]:], r.pure
	if r.straight {
		cells[bit*graph.Stride], ok = l.calc.runStraight(r, fixed, cells)
	} else if ok {
		cells[bit*graph.Stride] = l.calc.runRule(r, fixed, cells)
	}
	l.keep(ok, lane, bit)
}

// runPlan evaluates a node by its plan in one lane, if all its inputs can be read now.
func (l *lanes) runPlan(lane, bit int) {
	g, id := &l.engine.graph, l.blocks[lane]
	x := g.Find(graph.At(id, bit))
	pl, edges, done := &l.engine.plans.Items[x.Plan], g.Inputs(x), l.done(lane, bit)
	ok := pl.pure
	for i := range edges {
		if source := edges[i].Source; source.Block() == id {
			ok = ok && done&source.Mask() != 0
		} else if source != 0 {
			ok = ok && !l.parallel && g.IsFresh(source)
		}
	}
	if ok {
		g.Cells.Items[l.cells[lane]+uint32(bit)*graph.Stride] = l.engine.runPlan(&l.calc, pl, edges)
	}
	l.keep(ok, lane, bit)
}

// keep sets a node aside unless it was evaluated, and with nothing to report.
func (l *lanes) keep(evaluated bool, lane, bit int) {
	if !evaluated || len(l.calc.faults) > 0 {
		l.calc.faults = l.calc.faults[:0]
		l.setAside(lane, bit)
	}
}
