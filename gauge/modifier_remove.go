package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// modifier returns the record of a modifier of this entity that may be changed now, or 0.
func (a Attributes) modifier(h Handle) uint32 {
	e, err := a.writable()
	if err != nil || h.engine != e.issuer() {
		return 0
	}
	if e.isSandbox() {
		h = e.copyOfModifier(a.slot, h)
	}
	if !e.isModifier(h.modifierRef) || e.privates.At(e.modifiers.At(h.index).private).slot != a.slot {
		return 0
	}
	return h.index
}

func (e *Engine) isModifier(h modifierRef) bool {
	return h.serial != 0 && e.modifiers.Has(h.index) && e.modifiers.At(h.index).serial == h.serial
}

// Remove takes one modifier off, and reports whether it was there. The value
// is recomputed from those that remain, so nothing drifts.
func (a Attributes) Remove(h Handle) bool {
	i := a.modifier(h)
	if i != 0 {
		a.engine.removeModifier(i)
	}
	return i != 0
}

// RemoveSource takes off the modifiers added under a source, and returns how many.
func (a Attributes) RemoveSource(source string) int {
	e, err := a.writable()
	if err != nil {
		return 0
	}
	return e.removeSource(a.slot, source)
}

func (e *Engine) removeSource(slot uint32, source string) int {
	found := e.ofSource(slot, source)
	for _, i := range found {
		e.removeModifier(i)
	}
	return len(found)
}

// RemoveEqual takes off one modifier that equals m, whatever its source, and
// reports whether there was one. It may be the template's, but not an effect's.
// Of several it takes the first in the order of [Attributes.Modifiers], and
// the template's last.
func (a Attributes) RemoveEqual(m Modifier) bool {
	e, err := a.writable()
	if err != nil {
		return false
	}
	c, err := e.rules.CompileModifier(m)
	if err != nil {
		return false
	}
	var first *modifier
	e.eachModifier(nil, e.privateOf(a.slot, key{attr: c.Attr}), func(other *compile.Clause, m *modifier) {
		if m.instance == 0 && other.Equals(&c) &&
			(first == nil || m.source < first.source || m.source == first.source && first.disabled && !m.disabled) {
			first = m
		}
	})
	if first != nil {
		e.removeModifier(e.indexOf(first))
		return true
	}
	return e.hide(a.slot, c.Attr, 1, c.Equals) > 0
}

// RemoveAll takes off all modifiers, the template's included, and returns how
// many. Formulas stay, and so do the modifiers of running effects.
func (a Attributes) RemoveAll() int {
	e, err := a.writable()
	if err != nil {
		return 0
	}
	removed := 0
	for _, attr := range e.existing(a.slot) {
		removed += e.removeFrom(a.slot, attr, func(*compile.Clause) bool { return true })
	}
	return removed
}

// removeFrom takes off an attribute's modifiers that match, apart from effects'.
func (e *Engine) removeFrom(slot uint32, attr ID, match func(*compile.Clause) bool) int {
	removed := e.hide(slot, attr, -1, match)
	if own := e.privateOf(slot, key{attr: attr}); own != nil {
		for i := own.firstModifier; i != 0; {
			m := e.modifiers.At(i)
			next := m.nextOn
			if m.instance == 0 && match(&m.Clause) {
				e.removeModifier(i)
				removed++
			}
			i = next
		}
	}
	return removed
}

// hide removes, for one entity, up to limit (-1 for all) of the template's modifiers that match.
func (e *Engine) hide(slot uint32, attr ID, limit int, match func(*compile.Clause) bool) (count int) {
	en := e.layoutOf(slot).entry(attr)
	for i := 0; en != nil && i < len(en.clauses) && count != limit; i++ {
		if !match(&en.clauses[i]) {
			continue
		}
		own, _ := e.ensurePrivate(slot, e.create(slot, attr))
		if at, found := slices.BinarySearch(own.hidden, uint32(i)); !found {
			own.hidden = slices.Insert(own.hidden, at, uint32(i))
			e.invalidate(slot, own.node, attr, en.clauses[i].Tags)
			count++
		}
	}
	return count
}

// SetEnabled switches a modifier off or on without removing it, and reports whether it was there.
func (a Attributes) SetEnabled(h Handle, on bool) bool {
	i := a.modifier(h)
	if i != 0 {
		a.engine.enable(i, on)
	}
	return i != 0
}

// SetSourceEnabled switches the modifiers that a source has now, and returns how many it has.
func (a Attributes) SetSourceEnabled(source string, on bool) int {
	e, err := a.writable()
	if err != nil {
		return 0
	}
	found := e.ofSource(a.slot, source)
	for _, i := range found {
		e.enable(i, on)
	}
	return len(found)
}

func (e *Engine) enable(i uint32, on bool) {
	if m := e.modifiers.At(i); m.disabled == on {
		e.modifiers.Edit(i).disabled = !on
		e.modifierChanged(m, e.privates.Edit(m.private))
	}
}

// copyOfModifier lets a real modifier's handle name its copy.
func (e *Engine) copyOfModifier(slot uint32, h Handle) Handle {
	for i := e.entityAt(slot).firstModifier; i != 0; i = e.modifiers.At(i).next {
		if e.modifiers.At(i).serial == h.serial {
			h.index = i
		}
	}
	return h
}
