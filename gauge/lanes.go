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

	page   *page
	blocks []uint32
	all    uint64            // nodes to do in every lane
	todo   [laneCount]uint64 // by lane: nodes to do, or done
	own    [laneCount]uint64
	cells  [laneCount]uint32

	// plans lists the nodes that have one, chained by position from firstPlan, which counts from 1.
	plans     []lanePlan
	firstPlan [graph.BlockSize]int32

	picked [laneCount]uint32 // the cells of the lanes that have the current node to do
	old    [laneCount]float64
	zeros  [laneCount]float64
}

// A lanePlan is a node's plan, fetched ahead.
type lanePlan struct {
	plan, lane  uint32
	next        int32
	tuned, pure bool
}

// evaluate fills in the stale cells of some blocks, and leaves in todo which ones it did.
func (l *lanes) evaluate(p *page, blocks []uint32) {
	l.page, l.blocks = p, blocks
	watched := p.watched
	if len(l.engine.observers.watches) == 0 {
		watched = 0
	}
	for nodes := l.load(); nodes != 0; nodes &= nodes - 1 {
		if bit := bits.TrailingZeros64(nodes); watched>>bit&1 != 0 {
			l.runWatched(bit)
		} else {
			l.runNode(bit)
		}
	}
}

// load fills the lanes and returns the nodes that any of them has to do.
func (l *lanes) load() (some uint64) {
	blocks, all, anyOwn := l.engine.graph.Blocks, ^uint64(0), uint64(0)
	for lane, id := range l.blocks {
		b := &blocks[id]
		stale := b.Stale()
		l.todo[lane%laneCount], l.own[lane%laneCount], l.cells[lane%laneCount] = stale, stale&b.Own, b.Cells
		some, all, anyOwn = some|stale, all&stale, anyOwn|stale&b.Own
	}
	if l.all = all; anyOwn != 0 {
		l.loadPlans()
	}
	return some
}

// loadPlans fetches plans entity by entity, which is the order they lie in memory.
func (l *lanes) loadPlans() {
	g, all, plans := &l.engine.graph, l.engine.plans.Items, l.plans[:0]
	for lane, id := range l.blocks {
		for own := l.own[lane%laneCount]; own != 0; own &= own - 1 {
			bit := bits.TrailingZeros64(own) % graph.BlockSize
			if g.Details[id].Unlinked>>bit&1 != 0 {
				l.setAside(lane, bit)
				continue
			}
			i := g.Find(graph.At(id, bit)).Plan
			plans = append(plans, lanePlan{i, uint32(lane), l.firstPlan[bit], all[i].tuned, all[i].pure})
			l.firstPlan[bit] = int32(len(plans))
		}
	}
	l.plans = plans
}

func (l *lanes) setAside(lane, bit int) {
	nodes := l.page.shape.Down[bit] | 1<<bit
	l.todo[lane] &^= nodes
	l.all &^= nodes
}

// runWatched is runNode, and notes the lanes in which the value moved.
func (l *lanes) runWatched(bit int) {
	cells, moved, mask := l.engine.graph.Cells.Items[bit:], l.engine.observers.moved, uint64(1)<<bit
	var had uint64
	for lane, offset := range l.cells[:len(l.blocks)] {
		if l.todo[lane]&mask != 0 {
			l.old[lane], had = cells[offset], had|1<<lane
		}
	}
	l.runNode(bit)
	for ; had != 0; had &= had - 1 {
		lane := bits.TrailingZeros64(had) % laneCount
		if cell := &cells[l.cells[lane]]; l.todo[lane]&mask == 0 {
			*cell = l.old[lane] // it was set aside, and refresh will compare
		} else if *cell != l.old[lane] {
			moved[l.blocks[lane]] |= mask
		}
	}
}

// runNode evaluates one position in every lane that has it to do. The shared
// rule runs first, in all of them, and then the few with a plan are put right.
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
		if (l.todo[lane]&^l.own[lane])&mask != 0 {
			l.runShared(r, &r.head, lane, bit)
		}
	}
	for i := l.firstPlan[bit]; i != 0; i = l.plans[i-1].next {
		lp := &l.plans[i-1]
		switch lane, pl := int(lp.lane%laneCount), &l.engine.plans.Items[lp.plan]; {
		case l.todo[lane]&mask == 0:
		case !lp.tuned:
			l.runOwn(pl, lane, bit)
		case len(results) == len(l.blocks):
			cells, ok := l.engine.graph.Cells.Items[l.cells[lane]:], false
			if cells[bit], ok = r.finish(r.sum(pl.fixed.reduced, results[lane], cells), &pl.fixed); !ok {
				l.setAside(lane, bit)
			}
		default:
			l.runShared(r, &pl.head, lane, bit)
		}
	}
	l.firstPlan[bit] = 0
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
	out := cells[bit:]
	results = results[:len(offsets)]
	switch {
	case r.bare && r.base < 0:
		for lane, offset := range offsets {
			x := constants + results[lane]
			if out[offset] = x; !num.Finite(x) {
				return false
			}
		}
	case r.bare && r.program == nil:
		bases := cells[r.base:]
		for _, offset := range offsets {
			x := constants + orZero(bases[offset])
			if out[offset] = x; !num.Finite(x) {
				return false
			}
		}
	default:
		for lane, offset := range offsets {
			if out[offset], finite = r.finish(r.sum(r.fixed.reduced, results[lane], cells[offset:]), &r.fixed); !finite {
				return false
			}
		}
	}
	return true
}

// runShared evaluates a shared rule in one lane, with the given head.
func (l *lanes) runShared(r *rule, h *head, lane, bit int) {
	cells, ok := l.engine.graph.Cells.Items[l.cells[lane]:], r.pure
	if r.straight {
		cells[bit], ok = l.calc.runStraight(r, &h.fixed, cells)
	} else if ok {
		cells[bit] = l.calc.runRule(r, h, cells)
	}
	l.keep(ok, lane, bit)
}

// runOwn evaluates a node with edges of its own in one lane, if all its inputs can be read now.
func (l *lanes) runOwn(pl *plan, lane, bit int) {
	g, id := &l.engine.graph, l.blocks[lane]
	edges, ok := g.Inputs(g.Find(graph.At(id, bit))), pl.pure
	done := g.Blocks[id].Fresh | l.todo[lane]&(1<<bit-1)
	for i := range edges {
		if source := edges[i].Source; source.Block() == id {
			ok = ok && done&source.Mask() != 0
		} else if source != 0 {
			ok = ok && !l.parallel && g.IsFresh(source)
		}
	}
	if ok {
		g.Cells.Items[l.cells[lane]+uint32(bit)] = l.engine.runPlan(&l.calc, pl, edges)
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
