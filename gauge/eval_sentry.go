package gauge

import "github.com/archegauge/arche-gauge/internal/core/blocks"

// A sentry is a node that counts the true ones among some conditions of an entity's effects. The executor says which.
// It has an alarm, or else is in the engine's list, or else has nothing to look after.

// A sentryRef is some sentries that are to be looked at. By their turn, the lanes or the row may be another's.
type sentryRef struct {
	block, row uint32
	lanes      uint64
}

// postSentry has an entity's sentry take up its conditions anew.
func (e *Engine) postSentry(slot uint32) {
	n := e.materialise(slot, key{kind: sentryNode})
	e.unlink(n)
	e.queueSentries(sentryRef{n.Block(), n.Row, n.Mask()})
}

func (e *Engine) queueSentries(ref sentryRef) {
	if last := len(e.sentries) - 1; last >= 0 && e.sentries[last].block == ref.block && e.sentries[last].row == ref.row {
		e.sentries[last].lanes |= ref.lanes
		return
	}
	e.sentries = append(e.sentries, ref)
}

// checkSentries evaluates the sentries in the list. Those that count nothing get their alarm back.
func (e *Engine) checkSentries() {
	for i := 0; i < len(e.sentries); i++ {
		ref := e.sentries[i]
		b := e.blocks[ref.block]
		if b == nil || int(ref.row) >= len(b.Rows) || ref.row < b.extra.first || b.key(ref.row).kind != sentryNode {
			continue
		}
		lanes := ref.lanes & b.Rows[ref.row].Live
		e.evaluator.workers.main(e).run(b, ref.row, lanes&^b.Rows[ref.row].Fresh, 0)
		challenged := b.nonZero(ref.row, lanes) & lanes
		e.graph.Alarm(&b.Block, ref.row, lanes&^challenged)
		for lane := range blocks.EachLane(challenged) {
			e.challenged(b.handles[lane].slot)
		}
	}
	e.sentries = e.sentries[:0]
}
