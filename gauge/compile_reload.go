package gauge

import (
	"cmp"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/graph"
)

// migrate moves every entity and running effect to the current rules, keeping
// all handles. Values that this moves are reported like any other change.
func (e *Engine) migrate() {
	slots := e.slots()
	for _, slot := range slots {
		for id := range e.blocksOf(slot) {
			armed := e.graph.Blocks[id].Armed & e.entities[id].watched
			e.graph.Blocks[id].Armed &^= armed
			for bit := range positions(armed) {
				e.wentStale(graph.At(id, bit))
			}
		}
	}
	e.journal = slices.DeleteFunc(e.journal, func(entry journalEntry) bool { return !e.isAlive(entry.handle) })
	keys := make([]key, len(e.journal))
	for i, entry := range e.journal {
		keys[i] = e.addressOf(entry.ref).key()
	}

	var running []uint32
	for i := range e.instances.End() {
		if e.instances.At(i).rule != nil {
			running = append(running, uint32(i))
			e.deactivate(uint32(i))
		}
	}
	var newPools []baseKey
	for _, slot := range slots {
		newPools = e.rebuild(slot, newPools)
	}
	for i, k := range keys {
		entry := &e.journal[i]
		entry.ref = e.materialise(entry.slot, k)
		e.entities[entry.ref.Block()].watched |= entry.ref.Mask()
	}
	images := make([]*effectImage, len(running))
	for n, i := range running {
		images[n] = &effectImage{}
		e.captureEffect(i, e.instances.At(i), images[n])
	}
	slices.SortFunc(images, func(a, b *effectImage) int { return cmp.Compare(a.Order, b.Order) })
	e.resume(images)
	for _, p := range newPools {
		e.queuePool(p.slot, p.attr)
	}
	e.startPools(len(e.unsettled) - len(newPools))
	for i := 0; i < len(slots) && e.observers.any(); i++ {
		e.armAll(slots[i])
	}
}

// rebuild gives an entity the nodes of its template's current layout. It
// appends the attributes that have become pools.
func (e *Engine) rebuild(slot uint32, newPools []baseKey) []baseKey {
	type kept struct {
		key    key
		number float64
		note   uint32
	}
	var all []kept
	hadBase := map[ID]bool{}
	old, h, flags := e.layoutOf(slot), e.handleOf(slot), e.graph.Blocks[slot].Flags
	attrs := e.existing(slot)
	for _, ref := range e.nodesOf(slot) {
		item := kept{key: e.addressOf(ref).key(), number: none()}
		if x := e.graph.Find(ref); x != nil {
			item.note = x.Note
		}
		if item.key.kind.stored() {
			item.number = *e.graph.Cell(ref)
		}
		if item.key.kind == storedNode {
			hadBase[item.key.attr] = !isNone(item.number)
		}
		if item.note != 0 || !isNone(item.number) {
			all = append(all, item)
		}
	}
	var actor entityImage
	e.captureActor(slot, &actor)
	e.demolish(slot)
	l := old.template.layout
	e.build(h, l)
	e.graph.Blocks[slot].Flags |= flags
	if i := e.entities[slot].actor; i != 0 {
		e.actors.At(i).triggers = nil
	}
	e.developActor(slot, &actor)

	// Existing is restored here rather than by create, for nothing is new to listeners.
	keep := func(attr ID) {
		ref := e.materialise(slot, key{attr: attr})
		e.entities[ref.Block()].exists |= ref.Mask()
	}
	for _, attr := range attrs {
		if old.entries[attr].def == nil {
			keep(attr)
		}
	}
	for _, item := range all {
		if item.note != 0 && e.rehang(slot, item.key, item.note, old) {
			keep(item.key.attr)
		}
	}
	wasPool := map[ID]bool{}
	for _, item := range all {
		attr := item.key.attr
		switch d := e.definitionOf(slot, attr); {
		case item.key.kind == lastMaxNode && d.pool != noPool && hadBase[attr]:
			wasPool[attr] = true
			e.setStored(slot, attr, lastMaxNode, item.number)
		case item.key.kind == storedNode && !becameFormula(old.entries[attr], l.entry(attr), d, item.number):
			keep(attr)
			e.storeBase(slot, attr, item.number)
		}
	}
	for _, attr := range e.poolsOf(slot) {
		// A pool without a base starts over: a default that it gets now is meant for the new max.
		en := old.entry(attr)
		if hadBase[attr] && (wasPool[attr] || en != nil && en.def != nil && en.def.pool != noPool || l.entries[attr].def != e.definitionOf(slot, attr)) {
			e.queuePool(slot, attr)
		} else {
			newPools = append(newPools, baseKey{slot, attr})
		}
	}
	return newPools
}

// becameFormula reports whether a base is only the old default of an attribute that the template now computes.
func becameFormula(old, now *entry, d *definition, base float64) bool {
	return old.def != nil && old.def.formula == nil && old.base == base &&
		now != nil && now.def == d && d.formula != nil && isNone(now.base)
}

// rehang attaches a private record to a rebuilt entity, and reports whether it makes an attribute exist.
func (e *Engine) rehang(slot uint32, k key, note uint32, old *layout) bool {
	e.graph.Extra(e.materialise(slot, k)).Note = note
	own := &e.privates.Items[note]
	if k.kind == linkNode {
		e.relink(slot, k.attr)
		return false
	}
	hidden, exists := slices.Clone(e.indexes.Of(own.hidden)), own.def != nil || own.firstModifier != 0
	e.indexes.Free(own.hidden)
	own.hidden = arena.Span{}
	for _, i := range hidden {
		e.hide(slot, k.attr, 1, old.entries[k.attr].clauses[i].equals)
	}
	e.invalidateDefinition(slot, k.attr)
	return exists
}

// poolsOf returns an entity's pools.
func (e *Engine) poolsOf(slot uint32) []ID {
	if e.graph.Blocks[slot].Flags&redefined == 0 {
		return e.layoutOf(slot).pools
	}
	return slices.DeleteFunc(e.existing(slot), func(attr ID) bool { return e.definitionOf(slot, attr).pool == noPool })
}
