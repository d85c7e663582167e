package gauge

import (
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/tags"
)

// MaxQueries is how many different tagged queries of one attribute are
// cached for one entity. Further ones are worked out at each read.
const MaxQueries = 1024

// A node is one number of one entity in the graph. The zero node is none.
type node = blocks.Node

// A private is what one entity has for a name beyond its template. An
// attribute's hangs on its value node under the empty query, an alias's on its link node.
type private struct {
	def           *definition
	firstModifier uint32
	based         bool // was given a base that the template has no node for
	linked        bool
	hidden        []uint32 // ascending indexes of the template's modifiers that were removed
	sources       []handle // by slot
}

func (p *private) copyFrom(src *private) {
	hidden, sources := p.hidden, p.sources
	*p = *src
	p.hidden, p.sources = append(hidden[:0], src.hidden...), append(sources[:0], src.sources...)
}

// departs reports whether the template's kernel is of no use to the attribute.
func (p *private) departs() bool { return p.def != nil || p.based || len(p.hidden) > 0 }

// home returns an entity's block and lane.
func (e *Engine) home(slot uint32) (*block, uint) {
	at := e.places[slot].at
	return e.blocks[at.Block()], at.Lane()
}

func (e *Engine) blockOf(n node) *block { return e.blocks[n.Block()] }

func (e *Engine) layoutOf(slot uint32) *layout { return e.blocks[e.places[slot].at.Block()].layout }

func (e *Engine) addressOf(n node) address {
	b := e.blockOf(n)
	return b.key(n.Row).on(b.slots[n.Lane()])
}

// locate returns an entity's node for a key, or none. It changes nothing.
func (e *Engine) locate(slot uint32, k key) node {
	at := e.places[slot].at
	b := e.blocks[at.Block()]
	if row := b.find(k); b.Rows[row].Live&at.Mask() != 0 {
		return node{Place: at, Row: row}
	}
	if b.annexed&at.Mask() != 0 {
		annex := e.blocks[e.entityAt(slot).annex]
		if row := annex.extra.find(k); row != 0 {
			return node{Place: blocks.At(annex.ID, 0), Row: row}
		}
	}
	return node{}
}

// isFresh reports whether a node exists and is current.
func (e *Engine) isFresh(n node) bool { return n.Row != 0 && e.graph.IsFresh(n) }

// materialise returns an entity's node for a key, and makes it if need be. A reference
// to an attribute that does not exist gets a node too, so that its later creation reaches the readers.
func (e *Engine) materialise(slot uint32, k key) node {
	if n := e.locate(slot, k); n.Row != 0 {
		return n
	}
	b, lane := e.home(slot)
	row := b.extra.find(k)
	if record := e.entityAt(slot); row == 0 && b.mayOpenRow(record) {
		row = b.openRow(k)
		record.opened++
	} else if row == 0 {
		b, lane = e.annexOf(slot), 0
		row = b.openRow(k)
	}
	e.bear(b, row, lane)
	return node{Place: blocks.At(b.ID, lane), Row: row}
}

// bear gives a lane its node in an extra row. What that reads is worked out when it is first evaluated.
func (e *Engine) bear(b *block, row uint32, lane uint) {
	r, bit := &b.Rows[row], uint64(1)<<lane
	if b.extraNodes++; b.key(row).kind.stored() {
		*b.Cell(row, lane), r.Live, r.Fresh = none(), r.Live|bit, r.Fresh|bit
	} else {
		*b.Cell(row, lane), r.Own = 0, r.Own|bit
		b.Detail(row).Unlinked |= bit
		e.graph.Bear(&b.Block, row, bit)
	}
	e.graph.Touch(&b.Block, bit)
}

// extrasOf yields an entity's nodes beyond its layout's, with their keys. It may be given more meanwhile.
func (e *Engine) extrasOf(slot uint32) func(func(node, key) bool) {
	return func(yield func(node, key) bool) {
		for at := e.places[slot].at; at != 0; {
			b := e.blocks[at.Block()]
			for row := b.extra.first; int(row) < len(b.Rows); row++ {
				if b.Rows[row].Live&at.Mask() != 0 && !yield(node{Place: at, Row: row}, b.extra.at(row).key) {
					return
				}
			}
			if b.annexed&at.Mask() == 0 {
				return
			}
			at = blocks.At(e.entityAt(slot).annex, 0)
		}
	}
}

// familyOf yields an entity's nodes under tagged queries of an attribute, or through an alias, with their keys.
func (e *Engine) familyOf(slot uint32, family key) func(func(node, *key) bool) {
	return func(yield func(node, *key) bool) {
		at := e.places[slot].at
		b := e.blocks[at.Block()]
		for step, d := 0, &b.layout.directory; ; step++ {
			if step > 0 || b.layout.tagged {
				for row, k := range d.family(family) {
					if b.Rows[row].Live&at.Mask() != 0 && !yield(node{Place: at, Row: row}, k) {
						return
					}
				}
			}
			if step > 0 && b.annexed&at.Mask() == 0 {
				return
			} else if step > 0 {
				at = blocks.At(e.entityAt(slot).annex, 0)
				b = e.blocks[at.Block()]
			}
			d = &b.extra
		}
	}
}

func (e *Engine) isPersonal(slot uint32) bool {
	b, lane := e.home(slot)
	return b.personal>>lane&1 != 0
}

// privateOf returns nil if there is none.
func (e *Engine) privateOf(slot uint32, k key) *private {
	if !e.isPersonal(slot) {
		return nil
	}
	return e.privateAt(e.locate(slot, k))
}

func (e *Engine) privateAt(n node) *private {
	if note := e.blockOf(n).PeekSide(n.Row, n.Lane()).Note; note != 0 {
		return e.privates.At(note)
	}
	return nil
}

// ensurePrivate returns the private record of a node of an entity, and its index. It makes it if need be.
func (e *Engine) ensurePrivate(slot uint32, n node) (*private, uint32) {
	side := e.blockOf(n).Side(n.Row, n.Lane())
	if side.Note == 0 {
		side.Note = e.privates.New()
		e.privates.At(side.Note).copyFrom(&private{})
		b, lane := e.home(slot)
		b.personal |= 1 << lane
	}
	return e.privates.At(side.Note), side.Note
}

// invalidate marks the nodes of an attribute that a modifier with the given tags counts for.
func (e *Engine) invalidate(slot uint32, attr ID, mask tags.Mask) {
	if mask == 0 {
		e.unlink(e.locate(slot, key{attr: attr}))
	}
	e.invalidateQueries(slot, attr, mask)
}

func (e *Engine) invalidateQueries(slot uint32, attr ID, mask tags.Mask) {
	e.touch(slot)
	for n, k := range e.familyOf(slot, key{attr: attr}) {
		if mask.Within(k.query) {
			e.graph.Unlink(n)
		}
	}
}

// invalidateDefinition marks every computed node of an attribute.
func (e *Engine) invalidateDefinition(slot uint32, attr ID) {
	e.invalidate(slot, attr, 0)
	for _, kind := range [...]kind{baseNode, minNode, maxNode} {
		e.unlink(e.locate(slot, key{attr: attr, kind: kind}))
	}
}

func (e *Engine) unlink(n node) {
	if n.Row != 0 {
		e.graph.Unlink(n)
	}
}
