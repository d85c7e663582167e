package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
)

// This file makes the engine's state and a checkpoint's equal, in either direction.
//
// Each pool of records, the blocks and the slots note what changes in an [arena.Changes], and the checkpoint
// knows when it was last equal. So only what has changed since then is copied, and within a
// block, only the cells of the entities whose revisions differ.

// differingSlots returns, in scratch space, the slots that may not be the same in a checkpoint.
func (e *Engine) differingSlots(d arena.Direction, c *Checkpoint) []uint32 {
	e.reviseTouched()
	all := uint32(max(len(e.places), len(c.places)))
	e.saver.slots = e.slotEdits.Differing(d, &c.slotsSynced, all, e.saver.slots[:0])
	return e.saver.slots
}

func (e *Engine) sync(d arena.Direction, c *Checkpoint, slots []uint32) {
	dst, src := arena.Ends(d, &e.state, &c.state)
	hasOtherRoom := e.syncBlocks(d, c) // This comes first, while the revisions still differ.
	hasOtherPlaces := dst.copySlots(src, slots)
	if d == arena.Restore && (hasOtherRoom || hasOtherPlaces || !e.aliases.IsSynced(&c.aliases)) {
		e.rerouted()
	}
	dst.born = src.born
	dst.population = src.population
	dst.templateEdition = src.templateEdition
	arena.CopyList(&dst.freeBlocks, src.freeBlocks)
	arena.CopyList(&dst.unsettled, src.unsettled)
	arena.CopyList(&dst.sentries, src.sentries)
	dst.journal.copyFrom(&src.journal)
	e.graph.Sync(d, &c.graph)
	e.entities.Sync(d, &c.entities, nil)
	e.plans.Sync(d, &c.plans, (*plan).copyFrom)
	e.privates.Sync(d, &c.privates, (*private).copyFrom)
	e.aliases.Sync(d, &c.aliases, (*aliasList).copyFrom)
	e.modifiers.Sync(d, &c.modifiers, nil)
	e.exec.Sync(d, &c.acting)
	if d == arena.Restore && hasOtherRoom {
		e.findRoom(false)
	}
	e.touchUnfinished()
}

// copySlots copies what is kept by slot, outside the pool of entities. It reports whether any entity has come, gone or moved.
func (s *state) copySlots(src *state, slots []uint32) (hasOtherPlaces bool) {
	for len(s.places) < len(src.places) {
		s.places = append(s.places, placement{})
		s.revisions = append(s.revisions, 0)
	}
	for _, slot := range slots {
		switch {
		case int(slot) < len(src.places):
			hasOtherPlaces = hasOtherPlaces || s.places[slot] != src.places[slot]
			s.places[slot] = src.places[slot]
			s.revisions[slot] = src.revisions[slot]
		case int(slot) < len(s.places):
			hasOtherPlaces = true
			s.places[slot] = placement{}
			s.revisions[slot] = 0
		}
	}
	s.owners.copySlots(&src.owners, slots)
	return hasOtherPlaces
}

// syncBlocks reports whether any block has come or gone, or has other lanes in use.
func (e *Engine) syncBlocks(d arena.Direction, c *Checkpoint) (hasOtherRoom bool) {
	dst, src := arena.Ends(d, &e.state, &c.state)
	all := max(len(dst.blocks), len(src.blocks))
	e.saver.blocks = e.graph.Edits.Differing(d, &c.blocksSynced, uint32(all), e.saver.blocks[:0])
	for len(dst.blocks) < all {
		dst.blocks = append(dst.blocks, nil)
		dst.graph.Blocks = append(dst.graph.Blocks, nil)
	}
	for _, id := range e.saver.blocks {
		if int(id) < all {
			hasOtherRoom = e.copyBlock(dst, src, id) || hasOtherRoom
		}
	}
	dst.blocks = dst.blocks[:len(src.blocks)]
	dst.graph.Blocks = dst.graph.Blocks[:len(src.blocks)]
	return hasOtherRoom
}

func (e *Engine) copyBlock(dst, src *state, id uint32) (hasOtherRoom bool) {
	var from *block
	if int(id) < len(src.blocks) {
		from = src.blocks[id]
	}
	b := dst.blocks[id]
	if b != nil && (from == nil || from.layout != b.layout || from.Width != b.Width) {
		e.letGo(b)
		b = nil
		dst.blocks[id] = nil
		dst.graph.Blocks[id] = nil
		hasOtherRoom = true
	}
	if from == nil {
		return hasOtherRoom
	}
	differing := ^uint64(0)
	if b == nil {
		b = e.takeBlock()
		dst.blocks[id] = b
		dst.graph.Blocks[id] = &b.Block
		hasOtherRoom = true
	} else if !b.isAnnex && b.Width > firstWidth { // A narrow one is copied whole anyway.
		differing = b.differingLanes(from, dst, src, e.saver.slots)
	}
	hasOtherRoom = hasOtherRoom || b.used != from.used
	if dst == &e.state && b.isAnnex && !slices.Equal(b.handles, from.handles) {
		e.rerouted() // An annex can pass to another entity though none has come, gone or moved.
	}
	if dst == &e.state && !slices.Equal(b.extra.entries, from.extra.entries) {
		e.rerouted()
		if b.layout == from.layout && len(b.Rows) > len(from.Rows) && !b.isAnnex {
			e.keepUndone(b)
		}
	}
	b.copyFrom(from, differing)
	return hasOtherRoom
}

// differingLanes returns those lanes of a block in another state that b does not have the same in. Equal revisions
// mean equal cells: a cell only changes once it is marked or while it is stale, and touchUnfinished sees to the latter.
// slots are all that may differ.
func (b *block) differingLanes(other *block, own, others *state, slots []uint32) (lanes uint64) {
	if len(slots) < len(other.handles) { // Going through those is then the shorter way.
		for _, slot := range slots {
			if !others.isInUse(slot) || others.places[slot].at.Block() != other.ID {
				continue
			}
			if own.revisionOf(slot) != others.revisions[slot] {
				lanes |= others.places[slot].at.Mask()
			}
		}
		return lanes
	}
	var same uint64
	for lane, h := range other.handles[:min(len(b.handles), len(other.handles))] {
		if h == b.handles[lane] && own.revisionOf(h.slot) == others.revisionOf(h.slot) {
			same |= 1 << (lane & 63)
		}
	}
	return other.used &^ (same & b.used)
}

// touchUnfinished counts all that is stale or unchecked as changed since the checkpoint. A read evaluates
// it, and a write stops at it, so either would change it without touching it.
func (e *Engine) touchUnfinished() {
	g := &e.graph
	for _, id := range g.Noticed {
		g.Edits.Note(id)
	}
	for _, id := range g.Dirty {
		b := e.blocks[id]
		if b == nil {
			continue
		}
		var stale uint64
		for row := range b.Stale.Below(len(b.Rows)) {
			stale |= b.Rows[row].Stale()
		}
		g.Edits.Note(id)
		if stale != 0 {
			g.Touch(&b.Block, stale)
		}
	}
}
