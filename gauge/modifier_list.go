package gauge

import (
	"cmp"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// ModifierInfo describes a modifier on an entity.
type ModifierInfo struct {
	Modifier
	// Source is what it was added under, or the name of its template or effect.
	Source string
	// Handle is zero for a modifier of the template or of an effect.
	Handle   Handle
	Disabled bool
}

// Modifiers lists the entity's modifiers, its template's and effects'
// included, in canonical order: by attribute, operation and content, and only
// then by source.
func (a Attributes) Modifiers() []ModifierInfo {
	if !a.Alive() {
		return nil
	}
	e := a.engine
	l := a.engine.layoutOf(a.slot)
	var list []ModifierInfo
	for attr := range e.attributesOf(a.slot) {
		e.eachModifier(l.entry(attr), e.privateOf(a.slot, key{attr: attr}), func(c *compile.Clause, m *modifier) {
			list = append(list, e.modifierInfo(a.slot, c, m))
		})
	}
	slices.SortFunc(list, compareInfos)
	return list
}

func (e *Engine) modifierInfo(slot uint32, c *compile.Clause, m *modifier) ModifierInfo {
	info := ModifierInfo{Modifier: e.rules.Describe(c), Source: e.blueprintOf(slot).Template.Name()}
	if m != nil {
		info.Source = m.source
		info.Disabled = m.disabled
	}
	if m != nil && m.instance == 0 {
		info.Handle = Handle{e.issuer(), modifierRef{e.indexOf(m), m.serial}}
	}
	return info
}

// indexOf returns the record number of a modifier that is no effect's.
func (e *Engine) indexOf(m *modifier) uint32 {
	if m.prev == 0 {
		return e.entityAt(e.privates.At(m.private).slot).firstModifier
	}
	return e.modifiers.At(m.prev).next
}

func compareInfos(a, b ModifierInfo) int {
	order := cmp.Or(compile.CompareModifiers(a.Modifier, b.Modifier), cmp.Compare(a.Source, b.Source))
	if order != 0 || a.Disabled == b.Disabled {
		return order
	}
	if a.Disabled {
		return 1
	}
	return -1
}
