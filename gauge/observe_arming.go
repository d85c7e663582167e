package gauge

import (
	"iter"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
)

// armEntities is armAll as a public call. From inside a Go function, where
// nothing can be evaluated, it has to wait for the next Update.
func (e *Engine) armEntities(slots ...uint32) {
	if e.inGameCode() {
		e.observers.unarmed = true
		return
	}
	for _, slot := range slots {
		e.armAll(slot)
	}
	e.deliverReports()
}

// armAll arms the nodes of an entity that some subscription covers, and gives it those that some Watch does.
func (e *Engine) armAll(slot uint32) {
	for _, w := range e.observers.watches {
		w.materialise(slot)
	}
	for s := range e.observers.of(e.handleOf(slot)) {
		for _, k := range s.keys {
			if e.exists(slot, k.Attribute) {
				e.arm(slot, key{attr: k.Attribute, query: k.Query})
			}
		}
		if len(s.keys) == 0 {
			for attr := range e.attributesOf(slot) {
				e.arm(slot, key{attr: attr})
			}
		}
	}
}

func (e *Engine) arm(slot uint32, k key) {
	if n := e.materialise(slot, k); e.startWatching(n) {
		e.current(n)
		if isNone(e.stored(slot, k.attr, storedNode)) {
			e.limitsOf(slot, k.attr, e.definitionOf(slot, k.attr)) // baseForEvents will read these from their cells.
		}
		e.blockOf(n).Arm(n.Row, n.Mask())
	}
}

// startWatching notes that a node is armed or in the journal, and reports whether it was neither.
func (e *Engine) startWatching(n node) bool {
	b := e.blockOf(n)
	if b.Peek(n.Row).Watched&n.Mask() != 0 {
		return false
	}
	b.Detail(n.Row).Watched |= n.Mask()
	e.graph.Edits.Note(b.ID)
	return true
}

func (e *Engine) stopWatching(b *block, row uint32, lanes uint64) {
	b.Detail(row).Watched &^= lanes
	e.graph.Edits.Note(b.ID)
}

// watchedNodes yields the nodes of an entity that are armed for a listener or in the journal.
func (e *Engine) watchedNodes(slot uint32) iter.Seq2[*block, node] {
	return func(yield func(*block, node) bool) {
		for _, at := range [...]blocks.Place{e.places[slot].at, blocks.At(e.entityAt(slot).annex, 0)} {
			b := e.blocks[at.Block()]
			for row := uint32(1); int(row) < len(b.Rows); row++ {
				if b.Peek(row).Watched&at.Mask() != 0 && !yield(b, node{Place: at, Row: row}) {
					return
				}
			}
		}
	}
}

// observe arms some entities that have been built anew, and tells every Watch of them.
func (e *Engine) observe(slots []uint32) {
	for i := 0; i < len(slots) && e.observers.any(); i++ {
		e.armAll(slots[i])
		e.observers.list(e.handleOf(slots[i]))
	}
}
