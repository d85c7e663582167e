package gauge

import (
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
)

// maxEntities leaves each entity room in the graph for a block of its own, and an annex.
const maxEntities = 1<<25 - 1

// Spawn makes an entity from a template, or with no attributes if t is nil.
func (e *Engine) Spawn(t *Template) (Attributes, error) {
	switch {
	case t == nil:
		t = e.rules.bare
	case t.catalog != e.rules.catalog:
		return Attributes{}, invalid(fmt.Sprintf("template %q is not from this engine", t.Name()))
	case t.retired:
		return Attributes{}, invalid(fmt.Sprintf("template %q is retired", t.Name()))
	}
	if e.inGameCode() {
		return Attributes{}, ErrBusy
	}
	if e.entities.Len() >= maxEntities {
		return Attributes{}, &kindError{ErrLimit, "the engine holds as many entities as it can"}
	}
	slot := e.newEntity(t.blueprint)
	if pools := e.layoutOf(slot).pools; len(pools) > 0 {
		for _, attr := range pools {
			e.writer.starting = append(e.writer.starting, startingPool{baseKey: baseKey{slot, attr}})
		}
		e.startPools()
	}
	a := e.attributes(slot)
	if e.observers.any() {
		e.armAll(slot)
		e.observers.list(a.handle)
	}
	e.deliverReports()
	return a, nil
}

// Reserve makes room for n more entities of a template, which may be nil. It
// only saves the copying that growing step by step would do.
func (e *Engine) Reserve(t *Template, n int) {
	if t != nil && t.catalog != e.rules.catalog || e.inGameCode() || n <= 0 || n > maxEntities {
		return
	}
	more := max(e.entities.Len()+n+1-len(e.places), 0)
	e.places, e.revisions = slices.Grow(e.places, more), slices.Grow(e.revisions, more)
}

// newSlot returns the slot of an entity that has no nodes yet.
func (e *Engine) newSlot() uint32 {
	slot := e.entities.New()
	for int(slot) >= len(e.places) {
		e.places, e.revisions = append(e.places, placement{}), append(e.revisions, 0)
	}
	*e.entityAt(slot), e.places[slot], e.population = entity{}, placement{stamp: e.nextSerial()}, e.nextRevision()
	return slot
}

func (e *Engine) newEntity(t *blueprint) uint32 {
	slot := e.newSlot()
	e.born++
	e.entityAt(slot).born = e.born
	e.build(slot, t)
	return slot
}

// Despawn removes the entity. Whatever read it through an alias or a role
// now reads 0 there, and the effects that end with it end.
func (a Attributes) Despawn() error {
	e, err := a.enter()
	if err != nil {
		return err
	}
	if e.wakeAll(); a.Alive() {
		e.despawn(a.slot)
	}
	e.deliverReports()
	return nil
}

func (e *Engine) despawn(slot uint32) {
	bound, record := len(e.call.waiting), e.entityAt(slot)
	if record.firstEffect != 0 || record.firstBound != 0 {
		e.endAllOf(slot)
	}
	e.forget(slot)
	if e.empty(slot); e.owners.of(slot) != "" {
		e.owners.set(slot, "")
	}
	*record, e.places[slot], e.population = entity{}, placement{}, e.nextRevision()
	e.entities.Free(slot)
	if e.revise(slot); len(e.reporter.seen) > 0 {
		delete(e.reporter.seen, slot)
	}
	if len(e.call.waiting) > bound {
		for i := range e.awaited(bound) {
			e.call.startChain()
			e.end(i, EndRoleDied)
		}
	}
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
	if record.actor != 0 {
		e.actors.Free(record.actor)
	}
	if record.aliases != 0 {
		e.aliases.Free(record.aliases)
	}
	if record.firstModifier, record.modifiers, record.actor, record.aliases = 0, 0, 0, 0; len(e.lookups.bySource) > 0 {
		delete(e.lookups.bySource, slot)
	}
	e.demolish(slot)
}

func (e *Engine) nextRevision() uint64 {
	e.revision++
	return e.revision
}

func (e *Engine) revise(slot uint32) {
	if e.revisions[slot] = e.nextRevision(); e.saver.hasher != nil {
		e.saver.hasher.add(slot)
	}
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
		}
	}
	e.graph.Changed = e.graph.Changed[:0]
}
