package gauge

import (
	"iter"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// MaxQueries is how many different tagged queries of one attribute are
// cached for one entity. Further ones are worked out at each read.
const MaxQueries = 1024

// A node is one number of one entity in the graph. The zero node is none.
type node = blocks.Node

// A private is what one entity has for an attribute beyond its template. It hangs on the value node under the empty query.
type private struct {
	node                node
	def                 *compile.Definition
	slot, firstModifier uint32
	unread              uint8    // changes of its modifiers since one of its nodes was last found fresh
	based               bool     // was given a base that the template has no node for
	hidden              []uint32 // ascending indexes of the template's modifiers that were removed
}

func (p *private) copyFrom(src *private) {
	hidden := p.hidden
	*p = *src
	p.hidden = append(hidden[:0], src.hidden...)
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
	if row == 0 {
		row = e.imitate(b, k)
	}
	e.graph.Edits.Note(b.ID)
	b.stacksRead.addIfStacks(k)
	e.readsStacks(b.stacksRead)
	if record := e.entityAt(slot); row == 0 && b.mayOpenRow(record) {
		row = e.openRow(b, k)
		record.opened++
	} else if row == 0 {
		b = e.annexOf(slot)
		lane = 0
		row = e.openRow(b, k)
	}
	e.bear(b, row, lane, 0)
	return node{Place: blocks.At(b.ID, lane), Row: row}
}

// bear gives a lane its node in an extra row. For an entity with nothing of its own that is the row's
// kernel, if it has one. Otherwise what the node reads is worked out when it is first evaluated.
func (e *Engine) bear(b *block, row uint32, lane uint, depth int) {
	r := &b.Rows[row]
	bit := uint64(1) << (lane & 63)
	name := &b.extra.at(row).key
	b.extraNodes++
	e.graph.Touch(&b.Block, bit)
	if name.stored() {
		*b.Cell(row, lane) = e.unstored(name.on(b.handles[lane].slot))
		r.Live |= bit
		r.Fresh |= bit
		return
	}
	*b.Cell(row, lane) = 0
	e.graph.Bear(&b.Block, row, bit)
	k := b.kernels[row]
	if k == nil || !k.Pure || name.kind != valueNode || (b.personal|b.annexed)&bit != 0 || depth > maxPull {
		r.Own |= bit
		r.Unlinked |= bit
		return
	}
	e.bearInputs(b, k, lane, depth+shortPull)
}

func (e *Engine) bearInputs(b *block, k *calc.Kernel, lane uint, depth int) {
	for _, in := range k.Inputs {
		if in >= b.extra.first && b.Rows[in].Live>>(lane&63)&1 == 0 {
			e.bear(b, in, lane, depth)
		}
	}
}

// unstored returns the value of a stored node that an entity has not been given yet.
func (e *Engine) unstored(at address) float64 {
	if at.kind == stacksNode {
		return e.stacksOf(at.slot, at.attr)
	}
	return none()
}

// extrasOf yields an entity's nodes beyond its layout's, with their keys. It may be given more meanwhile.
func (e *Engine) extrasOf(slot uint32) iter.Seq2[node, key] {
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

// familyOf returns, in scratch space, an entity's nodes under tagged queries of an attribute, or through an alias.
func (e *Engine) familyOf(slot uint32, family key) []node {
	at := e.places[slot].at
	nodes := e.lookups.family[:0]
	bit := family.familyBit()
	b := e.blocks[at.Block()]
	if b.layout.directory.families&bit != 0 {
		nodes = b.appendFamily(nodes, &b.layout.directory, family, at)
	}
	if b.extra.families&bit != 0 {
		nodes = b.appendFamily(nodes, &b.extra, family, at)
	}
	if b.annexed&at.Mask() != 0 {
		if annex := e.blocks[e.entityAt(slot).annex]; annex.extra.families&bit != 0 {
			nodes = annex.appendFamily(nodes, &annex.extra, family, blocks.At(annex.ID, 0))
		}
	}
	e.lookups.family = nodes
	return nodes
}

func (b *block) appendFamily(nodes []node, d *directory, family key, at blocks.Place) []node {
	for row := d.head(family).byFamily; ; row = d.at(row).next.byFamily {
		row = b.nextLive(d, row, at.Mask())
		if row == 0 {
			return nodes
		}
		if d.at(row).family() == family {
			nodes = append(nodes, node{Place: at, Row: row})
		}
	}
}

// nextLive goes along a chain of a family to a row that some lanes have. Many may be another entity's, so this is kept apart, and tight.
func (b *block) nextLive(d *directory, row uint32, lanes uint64) uint32 {
	rows := b.Rows
	entries := d.entries
	first := d.first
	for row != 0 && rows[row].Live&lanes == 0 {
		row = entries[row-first].next.byFamily
	}
	return row
}

// mayHaveFamily is a quick test that is false for most names.
func (b *block) mayHaveFamily(family key) bool {
	return (b.layout.directory.families|b.extra.families)&family.familyBit() != 0 || b.annexed != 0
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

// ensurePrivate returns the private record of a node of an entity, to be written, and its index. It makes it if need be.
func (e *Engine) ensurePrivate(slot uint32, n node) (*private, uint32) {
	side := e.blockOf(n).Side(n.Row, n.Lane())
	if side.Note == 0 {
		side.Note = e.privates.New()
		e.privates.At(side.Note).copyFrom(&private{node: n, slot: slot})
		b, lane := e.home(slot)
		b.personal |= 1 << lane
		e.graph.Edits.Note(b.ID)
		e.graph.Edits.Note(n.Block())
	}
	return e.privates.Edit(side.Note), side.Note
}

// unlink marks a node, which may be none, whose inputs are no longer the same.
func (e *Engine) unlink(n node) {
	if n.Row != 0 {
		e.graph.Unlink(e.graph.Block(n.Place), n.Row, n.Mask())
	}
}
