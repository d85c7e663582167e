package gauge

import (
	"iter"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

func (e *Engine) definitionOf(slot uint32, attr ID) *compile.Definition {
	b, lane := e.home(slot)
	if b.redefined>>lane&1 != 0 {
		if own := e.privateOf(slot, key{attr: attr}); own != nil && own.def != nil {
			return own.def
		}
	}
	if en := b.layout.entry(attr); en != nil && en.def != nil {
		return en.def
	}
	return e.rules.Plain
}

func (e *Engine) exists(slot uint32, attr ID) bool {
	b, lane := e.home(slot)
	if en := b.layout.entry(attr); en != nil && en.def != nil {
		return true
	}
	return b.personal>>lane&1 != 0 && e.wasCreated(e.locate(slot, key{attr: attr}))
}

// wasCreated reports whether a node is the value of an attribute that a write has made.
func (e *Engine) wasCreated(n node) bool { return e.blockOf(n).Peek(n.Row).Exists&n.Mask() != 0 }

// attributesOf yields the attributes that an entity has: its template's, by name, and then those that were created.
func (e *Engine) attributesOf(slot uint32) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for _, en := range e.layoutOf(slot).attributes {
			if !yield(en.attr) {
				return
			}
		}
		e.createdOf(slot)(yield)
	}
}

func (e *Engine) createdOf(slot uint32) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		if !e.isPersonal(slot) {
			return
		}
		for _, en := range e.layoutOf(slot).guests {
			if e.wasCreated(node{Place: e.places[slot].at, Row: en.plain[valueNode]}) && !yield(en.attr) {
				return
			}
		}
		for n, k := range e.extrasOf(slot) {
			if e.wasCreated(n) && !yield(k.attr) {
				return
			}
		}
	}
}

// existing is attributesOf as a list.
func (e *Engine) existing(slot uint32) []ID { return slices.Collect(e.attributesOf(slot)) }

// admit returns an error unless a write to the attribute is allowed.
func (e *Engine) admit(slot uint32, attr ID) error {
	if e.exists(slot, attr) {
		return nil
	}
	if err := e.rules.CheckID(attr); err != nil {
		return err
	}
	if e.blueprintOf(slot).Strict {
		return e.rules.StrictError(attr, e.layoutOf(slot).names)
	}
	return nil
}

// create makes an attribute exist, and returns its value node under the empty query.
func (e *Engine) create(slot uint32, attr ID) node {
	b, lane := e.home(slot)
	if q := b.quickEntry(attr); q.defined == attr {
		return node{Place: blocks.At(b.ID, lane), Row: q.value}
	}
	n := e.materialise(slot, key{attr: attr})
	if !e.exists(slot, attr) {
		e.blockOf(n).Detail(n.Row).Exists |= n.Mask()
		b.personal |= 1 << lane
		e.touch(slot)
		e.graph.Edits.Note(n.Block())
		e.created(slot, attr)
	}
	return n
}

// poolsOf returns an entity's pools.
func (e *Engine) poolsOf(slot uint32) []ID {
	if b, lane := e.home(slot); b.redefined>>lane&1 == 0 {
		return b.layout.pools
	}
	return slices.DeleteFunc(e.existing(slot), func(attr ID) bool { return e.definitionOf(slot, attr).Pool == calc.NoPool })
}
