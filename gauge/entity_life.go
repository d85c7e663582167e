package gauge

import (
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// newSlot returns the slot of an entity that has no nodes yet.
func (e *Engine) newSlot() uint32 {
	slot := e.entities.New()
	for int(slot) >= len(e.places) {
		e.places = append(e.places, placement{})
		e.revisions = append(e.revisions, 0)
	}
	*e.entityAt(slot) = entity{}
	e.places[slot] = placement{stamp: e.nextSerial()}
	e.population = e.nextRevision()
	e.slotEdits.Note(slot)
	return slot
}

func (e *Engine) newEntity(t *compile.Blueprint) uint32 {
	slot := e.newSlot()
	e.born++
	e.entityAt(slot).born = e.born
	e.build(slot, t)
	return slot
}

// freeSlot removes all that the values have of an entity.
func (e *Engine) freeSlot(slot uint32) {
	e.empty(slot)
	e.owners.set(slot, "")
	*e.entityAt(slot) = entity{}
	e.places[slot] = placement{}
	e.population = e.nextRevision()
	e.entities.Free(slot)
	e.revise(slot)
}

// empty removes an entity's modifiers, links and nodes. It must have no effects.
func (e *Engine) empty(slot uint32) {
	record := e.entityAt(slot)
	for i := record.firstModifier; i != 0; {
		next := e.modifiers.At(i).next
		e.freeModifier(i)
		i = next
	}
	e.strip(slot)
}

// strip is empty, but leaves the records of the modifiers to the caller.
func (e *Engine) strip(slot uint32) {
	record := e.entityAt(slot)
	if record.aliases != 0 {
		e.aliases.Free(record.aliases)
	}
	record.aliases = 0
	record.firstModifier = 0
	record.modifiers = 0
	if len(e.lookups.bySource) > 0 {
		delete(e.lookups.bySource, slot)
	}
	e.demolish(slot)
}

func (e *Engine) nextRevision() uint64 {
	e.revision++
	return e.revision
}

// revise notes that what a slot holds is no longer the same in all respects.
func (e *Engine) revise(slot uint32) {
	e.revisions[slot] = e.nextRevision()
	e.slotEdits.Note(slot)
	e.entities.Note(slot)
	e.revised(slot)
}

// reviseTouched gives a new revision to each entity that was touched since the last call.
func (e *Engine) reviseTouched() {
	for _, id := range e.graph.Changed {
		if int(id) < len(e.blocks) && e.blocks[id] != nil {
			b := e.blocks[id]
			for lane := range blocks.EachLane(b.Changed & b.used) {
				e.revise(b.handles[lane].slot)
			}
			b.Changed = 0
			e.graph.Edits.Note(id)
		}
	}
	e.graph.Changed = e.graph.Changed[:0]
	e.touchesCleared()
}
