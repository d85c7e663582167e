package gauge

import (
	"math/bits"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/graph"
)

// lanes evaluates blocks of one shape together: it goes through their stale
// nodes in position order, and runs each rule over all of them at once. A node
// that would take game code, a report or a new plan is set aside, with all that
// reads it, for refresh. Both give the same bits.
//
// Lanes are indexed modulo laneCount, which changes nothing but spares a bounds check.
type lanes struct {
	engine *Engine
	calc   calculator
	// parallel is set while other cores run. It then only touches its own blocks.
	parallel bool

	page      *page
	blocks    []uint32
	some, all uint64            // nodes to do in any lane, and in every lane
	someOwn   uint64            // those of them that some lane has a tuning or a plan for
	todo      [laneCount]uint64 // by lane: nodes to do, or done
	cells     [laneCount]uint32
	moved     [laneCount]uint64 // the watched nodes that got a new value

	// These are only loaded if someOwn is not empty.
	own, tuned [laneCount]uint64
	tunings    [laneCount]uint32

	// Scratch space for one position.
	picked  [laneCount]uint32
	members [laneCount]member
	old     [laneCount]float64
	terms   [maxLaneTerms][laneCount]float64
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
		l.todo[uint(lane)%laneCount], l.cells[uint(lane)%laneCount] = stale, b.Cells
		some, all, own = some|stale, all&stale, own|stale&b.Own
	}
	l.page, l.blocks, l.some, l.all, l.someOwn = p, ids, some, all, own
	return true
}

// evaluate fills in the stale cells of the loaded blocks, and leaves in todo which ones it did.
func (l *lanes) evaluate() {
	if l.someOwn != 0 {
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

func (l *lanes) setAside(lane, bit int) {
	nodes := l.page.shape.Down[bit] | 1<<bit
	l.todo[lane] &^= nodes
	l.all &^= nodes
}

// runNode evaluates one position in every lane that has it to do. A bare rule
// runs in all of them first, and then the few with a tuning or a plan are put right.
func (l *lanes) runNode(bit int) {
	r, own := l.page.rules[bit], l.someOwn>>bit&1 != 0
	if !r.bare || !l.runBare(r, bit) {
		l.runMembers(r, bit, l.sharing(bit, own))
	}
	if own {
		l.runOwn(bit)
	}
}

// runBare evaluates a bare rule, and reports whether all its values are finite.
func (l *lanes) runBare(r *rule, bit int) (finite bool) {
	offsets := l.cells[:len(l.blocks)]
	if l.all>>bit&1 == 0 {
		n := uint(0)
		for lane, offset := range offsets {
			l.picked[n%laneCount] = offset
			n += uint(l.todo[lane] >> (bit & 63) & 1)
		}
		offsets = l.picked[:n]
	}
	cells, constant := l.engine.graph.Cells.Items, r.offset
	out := cells[bit*graph.Stride:]
	total := 0.0 // is finite only if every value is, which spares a test for each
	switch {
	case r.program != nil && r.base < 0:
		total = l.calc.vm.StoreLanes(r.program, constant, cells, offsets, out)
	case r.program != nil:
		for lane, x := range l.calc.vm.EvalLanes(r.program, cells, offsets) {
			x = r.sum(constant, x, cells[offsets[lane]:])
			out[offsets[lane]], total = x, total+x
		}
	case r.base >= 0:
		bases := cells[r.base:]
		for _, offset := range offsets {
			x := constant + orZero(bases[offset])
			out[offset], total = x, total+x
		}
	default:
		for _, offset := range offsets {
			out[offset] = constant
		}
	}
	return num.Finite(total)
}

// runWatched is runNode, and notes the lanes in which the value moved.
func (l *lanes) runWatched(bit int) {
	column, mask := l.engine.graph.Cells.Items[bit*graph.Stride:], uint64(1)<<bit
	offsets := l.cells[:len(l.blocks)]
	for lane, offset := range offsets {
		if l.old[lane] = none(); l.todo[lane]&mask != 0 {
			l.old[lane] = column[offset]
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
