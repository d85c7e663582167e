package gauge

import (
	"math/bits"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/vector"
)

// A becomes of a template is a row of its layout, and its truth at the last check is a set of lanes.
// So one check covers a whole block, and only the blocks that were marked since the last need one.

// checkConditions tells the executor of each condition that has turned.
func (e *Engine) checkConditions() {
	e.checkSentries()
	g := &e.graph
	for i := 0; i < len(g.Noticed); i++ {
		if b := e.blocks[g.Noticed[i]]; b != nil && len(b.truths) > 0 {
			e.checkBlock(b)
			b.Noticed = false
		}
	}
	g.Noticed = g.Noticed[:0]
}

func (e *Engine) checkBlock(b *block) {
	unchecked := b.unchecked
	b.unchecked = 0
	for i, row := range b.layout.conditions {
		stale := b.Rows[row].Stale()
		if stale != 0 {
			e.refreshCondition(b, row, stale)
		}
		lanes := (stale | unchecked) & b.used
		turned := (b.nonZero(row, lanes) ^ b.truths[i]) & lanes
		if turned == 0 {
			continue
		}
		b.truths[i] ^= turned
		e.graph.Touch(&b.Block, turned)
		for lane := range blocks.EachLane(turned) {
			e.turned(b.handles[lane], i, b.truths[i]>>lane&1 != 0)
		}
	}
}

// refreshCondition evaluates the stale lanes of a condition. In a crowd, most blocks have only two or three.
func (e *Engine) refreshCondition(b *block, row uint32, stale uint64) {
	if severalOf(stale) {
		w := e.evaluator.workers.main(e)
		if left := w.runPlain(b, b.kernels[row], stale); left != 0 {
			w.run(b, row, left, 0)
		}
		return
	}
	for ; stale != 0; stale &^= b.Rows[row].Fresh {
		e.refreshAny(b, row, uint(bits.TrailingZeros64(stale)), 0) // A comparison is never linear, so refresh would end up there.
	}
}

// nonZero returns the lanes in which a row is not 0. It may leave out those that are not wanted.
func (b *block) nonZero(row uint32, wanted uint64) (lanes uint64) {
	const linesInRow = 8
	if bits.OnesCount64(wanted) > linesInRow {
		return vector.Differ(b.Column(row), b.Column(0))
	}
	for lane := range blocks.EachLane(wanted) {
		if *b.Cell(row, lane) != 0 {
			lanes |= 1 << lane
		}
	}
	return lanes
}

// setTruth says what a condition is to count as having been, and has the next check look at it.
func (e *Engine) setTruth(slot uint32, condition int, truth bool) {
	b, lane := e.home(slot)
	bit := uint64(1) << lane
	b.truths[condition] &^= bit
	if truth {
		b.truths[condition] |= bit
	}
	b.unchecked |= bit
	e.graph.Touch(&b.Block, bit)
	e.graph.Notice(&b.Block)
}

// storeStacks writes the node for stacks(name), if some live formula has given the entity one.
func (e *Engine) storeStacks(slot uint32, name ID, stacks float64) {
	if n := e.locate(slot, key{attr: name, kind: stacksNode}); n.Row != 0 {
		e.usedRows.note(n.Row)
		e.setCell(e.blockOf(n), n.Row, n.Lane(), stacks)
	}
}
