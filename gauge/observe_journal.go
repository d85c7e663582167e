package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/graph"
)

// A journalEntry holds what a watched node was at the last Update.
//
// A node that someone subscribed to is armed while it is fresh. The first
// write that makes it stale disarms it and adds an entry; Update compares,
// and arms it again. Nodes nobody subscribed to never come this way.
type journalEntry struct {
	handle
	ref          graph.Ref
	created      bool
	old, oldBase float64
}

// wentStale is the graph's callback for armed nodes.
func (e *Engine) wentStale(ref graph.Ref) {
	b := &e.graph.Blocks[ref.Block()]
	switch k := &e.rules.pages[b.Shape].rules[ref.Bit()].key; k.kind {
	case valueNode:
		old := e.graph.Cells.Items[b.CellOf(ref.Bit())]
		e.journal = append(e.journal, journalEntry{handle: e.handleOf(b.Owner), ref: ref, old: old, oldBase: e.baseForEvents(b.Owner, k.attr)})
	case untilNode, becomesNode, rateNode:
		e.alarms[k.kind-untilNode] = append(e.alarms[k.kind-untilNode], e.handleOf(b.Owner))
	default:
		e.queuePool(b.Owner, k.attr)
	}
}

// baseForEvents returns the base as stored, or 0. A pool that has none yet
// counts as full, so getting its first base is no change. Nothing may be
// evaluated during a write, so its bounds are taken as their cells hold them.
func (e *Engine) baseForEvents(slot uint32, attr ID) float64 {
	base := e.stored(slot, attr, storedNode)
	if !isNone(base) {
		return base
	}
	d := e.definitionOf(slot, attr)
	if d.pool == noPool {
		return 0
	}
	limits := d.limits
	if d.min != nil {
		limits.min = e.stored(slot, attr, minNode)
	}
	if d.max != nil {
		limits.max = e.stored(slot, attr, maxNode)
	}
	if full := limits.ofPool().max; num.Finite(full) {
		return full
	}
	return 0
}

// armEntities is armAll as a public call. From inside a Go function, where
// nothing can be evaluated, it has to wait for the next Update.
func (e *Engine) armEntities(slots ...uint32) {
	if e.calling > 0 {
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
				e.arm(e.materialise(slot, key{attr: k.Attribute, query: k.Query}))
			}
		}
		for again := len(s.keys) == 0; again; {
			again = false // evaluating may add blocks, and so shift the ones to come
			for id := range e.blocksOf(slot) {
				for bit := range positions(e.entities[id].exists &^ e.entities[id].watched) {
					e.arm(graph.At(id, bit))
					again = e.entities[slot].more.Len > 0
				}
			}
		}
	}
}

func (e *Engine) arm(ref graph.Ref) {
	if e.entities[ref.Block()].watched&ref.Mask() == 0 {
		e.current(ref)
		if at := e.addressOf(ref); isNone(e.stored(at.slot, at.attr, storedNode)) {
			e.limitsOf(at.slot, at.attr, e.definitionOf(at.slot, at.attr)) // for baseForEvents
		}
		e.entities[ref.Block()].watched |= ref.Mask()
		e.graph.Blocks[ref.Block()].Armed |= ref.Mask()
	}
}

// journalCreation notes a new attribute under each query that is subscribed to.
func (e *Engine) journalCreation(slot uint32, attr ID) {
	for _, w := range e.observers.watches {
		if w.all || slices.ContainsFunc(w.keys, func(k key) bool { return k.attr == attr }) {
			w.materialise(slot)
			w.add(e.handleOf(slot))
		}
	}
	note := func(k Key) {
		if k.Attribute != attr {
			return
		}
		ref := e.materialise(slot, key{attr: attr, query: k.Query})
		if watched := &e.entities[ref.Block()].watched; *watched&ref.Mask() == 0 {
			*watched |= ref.Mask()
			e.journal = append(e.journal, journalEntry{handle: e.handleOf(slot), ref: ref, created: true})
		}
	}
	for s := range e.observers.of(e.handleOf(slot)) {
		if len(s.keys) == 0 {
			note(Key{Attribute: attr})
		}
		for _, k := range s.keys {
			note(k)
		}
	}
}

// collectChanges empties the journal, and returns the
// changes that listeners are to hear of. Nothing may be stale.
func (e *Engine) collectChanges() []Change {
	o := &e.observers
	o.changes = o.changes[:0]
	for i := range e.journal {
		entry := &e.journal[i]
		if !e.isAlive(entry.handle) {
			continue
		}
		b := &e.graph.Blocks[entry.ref.Block()]
		rule := e.rules.pages[b.Shape].rules[entry.ref.Bit()]
		k, value := Key{rule.key.attr, rule.key.query}, e.graph.Cells.Items[b.CellOf(entry.ref.Bit())]
		covered := false
		for s := range o.of(entry.handle) {
			if covered = s.covers(k); covered {
				e.addChange(entry, k, value)
				break
			}
		}
		if covered && e.exists(entry.slot, k.Attribute) {
			b.Armed |= entry.ref.Mask()
		} else {
			e.entities[entry.ref.Block()].watched &^= entry.ref.Mask()
		}
	}
	e.journal = e.journal[:0]
	return o.changes
}

func (e *Engine) addChange(entry *journalEntry, k Key, value float64) {
	c := Change{
		Entity: Attributes{e, entry.handle}, Attribute: k.Attribute, Query: k.Query, Created: entry.created,
		OldBase: entry.oldBase, Base: e.baseForEvents(entry.slot, k.Attribute), Old: entry.old, New: value,
	}
	switch {
	case c.Created:
		c.OldBase, c.Old = c.Base, c.New
	case c.Old == c.New && c.OldBase == c.Base:
		return
	}
	e.observers.changes = append(e.observers.changes, c)
}

// quietly runs a load that returns the entities it wrote, and raises no change
// for them or for what reads them. It gives the notice instead.
func (e *Engine) quietly(load func() []uint32) {
	pending := len(e.journal)
	slots := load()
	loaded := make(map[uint32]bool, len(slots))
	for _, slot := range slots {
		loaded[slot] = true
		for id := range e.blocksOf(slot) {
			e.graph.Blocks[id].Armed &^= e.entities[id].watched
			e.entities[id].watched = 0
		}
	}
	named := slices.Clone(slots)
	for _, entry := range e.journal[pending:] {
		if e.isAlive(entry.handle) && !loaded[entry.slot] {
			e.entities[entry.ref.Block()].watched &^= entry.ref.Mask()
			named = append(named, entry.slot)
		}
	}
	e.journal = slices.DeleteFunc(e.journal[:pending], func(entry journalEntry) bool { return loaded[entry.slot] })
	named = slices.Compact(e.sorted(named))
	for i := 0; i < len(named) && e.observers.any(); i++ {
		e.armAll(named[i])
	}
	e.notifyLoad(named)
}
