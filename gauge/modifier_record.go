package gauge

import "github.com/archegauge/arche-gauge/internal/core/compile"

// newModifier returns a record that is in no list yet.
func (e *Engine) newModifier(c *compile.Clause, source string, instance uint32, disabled bool) (uint32, *modifier) {
	i := e.modifiers.New()
	m := e.modifiers.At(i)
	m.Clause = *c
	m.source = source
	m.serial = e.nextSerial()
	m.instance = instance
	m.disabled = disabled
	return i, m
}

// addModifier gives an entity a modifier of its own.
func (e *Engine) addModifier(slot uint32, c *compile.Clause, source string) uint32 {
	i, m := e.newModifier(c, source, 0, false)
	e.putOn(slot, i, m)
	return i
}

// putOn puts a modifier of the entity's own into its two lists.
func (e *Engine) putOn(slot, i uint32, m *modifier) {
	record := e.entityAt(slot)
	m.prev = 0
	m.next = record.firstModifier
	record.firstModifier = i
	record.modifiers++
	if m.next != 0 {
		next := e.modifiers.Edit(m.next)
		next.prev = i
		if next.source == m.source {
			m.source = next.source // An item's modifiers then keep one copy of a name that the game has made for each.
		}
	}
	if len(e.lookups.bySource) > 0 {
		e.indexSource(slot, i)
	}
	e.putOnAttribute(slot, i, m)
}

// putOnAttribute has a modifier count.
func (e *Engine) putOnAttribute(slot, i uint32, m *modifier) {
	b, lane := e.home(slot)
	m.private = 0
	if q := b.quickEntry(m.Attr); q.defined == m.Attr {
		m.private = b.PeekSide(q.value, lane).Note
	}
	if m.private == 0 {
		_, m.private = e.ensurePrivate(slot, e.create(slot, m.Attr))
	}
	own := e.privates.Edit(m.private)
	m.prevOn = 0
	m.nextOn = own.firstModifier
	own.firstModifier = i
	if m.nextOn != 0 {
		e.modifiers.Edit(m.nextOn).prevOn = i
	}
	e.modifierChanged(m, own)
}

// removeModifier takes off a modifier of the entity's own.
func (e *Engine) removeModifier(i uint32) {
	m := e.modifiers.At(i)
	record := e.entityAt(e.privates.At(m.private).slot)
	record.modifiers--
	if m.prev == 0 {
		record.firstModifier = m.next
	} else {
		e.modifiers.Edit(m.prev).next = m.next
	}
	if m.next != 0 {
		e.modifiers.Edit(m.next).prev = m.prev
	}
	e.takeOffAttribute(i)
}

// takeOffAttribute undoes putOnAttribute, and frees the record.
func (e *Engine) takeOffAttribute(i uint32) {
	m := e.modifiers.At(i)
	own := e.privates.Edit(m.private)
	if m.prevOn == 0 {
		own.firstModifier = m.nextOn
	} else {
		e.modifiers.Edit(m.prevOn).nextOn = m.nextOn
	}
	if m.nextOn != 0 {
		e.modifiers.Edit(m.nextOn).prevOn = m.prevOn
	}
	e.modifierChanged(m, own)
	e.freeModifier(i)
}

func (e *Engine) freeModifier(i uint32) {
	m := e.modifiers.At(i)
	m.serial = 0
	m.Rare = nil // The game's function may hold on to a lot.
	e.modifiers.Free(i)
}

// eachModifier visits an attribute's modifiers: first the template's that
// were not removed, with m nil, and then the entity's.
func (e *Engine) eachModifier(en *entry, own *private, visit func(c *compile.Clause, m *modifier)) {
	var hidden []uint32
	if own != nil {
		hidden = own.hidden
	}
	for i := 0; en != nil && i < len(en.clauses); i++ {
		if len(hidden) > 0 && int(hidden[0]) == i {
			hidden = hidden[1:]
		} else {
			visit(&en.clauses[i], nil)
		}
	}
	if own != nil {
		for i := own.firstModifier; i != 0; i = e.modifiers.At(i).nextOn {
			visit(&e.modifiers.At(i).Clause, e.modifiers.At(i))
		}
	}
}
