package gauge

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/graph"
	"github.com/archegauge/arche-gauge/tags"
)

// A private is what one entity has for a name beyond its template. An
// attribute's hangs on its value node under the empty query, an alias's on its link node.
type private struct {
	def           *definition
	firstModifier uint32
	hidden        arena.Span // ascending indexes of the template's modifiers that were removed
	sources       arena.Span
	based         bool // was given a base that the template has no node for
	linked        bool
}

func (e *Engine) pageOf(r graph.Ref) *page { return e.rules.pages[e.graph.Blocks[r.Block()].Shape] }

func (e *Engine) layoutOf(slot uint32) *layout {
	return e.rules.pages[e.graph.Blocks[slot].Shape].layout
}

func (e *Engine) addressOf(r graph.Ref) address {
	return e.pageOf(r).rules[r.Bit()].key.on(e.graph.Blocks[r.Block()].Owner)
}

// blocksOf yields an entity's blocks, the first one first.
func (e *Engine) blocksOf(slot uint32) func(func(uint32) bool) {
	return func(yield func(uint32) bool) {
		for i := uint32(0); i <= e.entities[slot].more.Len; i++ {
			id := slot
			if i > 0 {
				id = e.indexes.Of(e.entities[slot].more)[i-1]
			}
			if !yield(id) {
				return
			}
		}
	}
}

// nodesOf returns an entity's nodes.
func (e *Engine) nodesOf(slot uint32) (refs []graph.Ref) {
	for id := range e.blocksOf(slot) {
		for bit := range positions(e.graph.Blocks[id].Live) {
			refs = append(refs, graph.At(id, bit))
		}
	}
	return refs
}

// laterBlock finds the block of a page other than the first, or where in the entity's list it belongs.
func (e *Engine) laterBlock(slot, page uint32) (id uint32, index int) {
	more := e.indexes.Of(e.entities[slot].more)
	index, found := slices.BinarySearchFunc(more, page, func(id, page uint32) int {
		return cmp.Compare(e.graph.Blocks[id].Shape, page)
	})
	if found {
		id = more[index]
	}
	return id, index
}

// refOf returns an entity's node at a position of its layout, or 0 if it has not got it.
func (e *Engine) refOf(slot uint32, n node) graph.Ref {
	if e.graph.Blocks[slot].Shape != n.page() {
		if n == 0 {
			return 0
		}
		slot, _ = e.laterBlock(slot, n.page())
	}
	if e.graph.Blocks[slot].Live>>n.bit()&1 == 0 {
		return 0
	}
	return graph.At(slot, n.bit())
}

// locate returns an entity's node for a key, or 0. It changes nothing.
func (e *Engine) locate(slot uint32, k key) graph.Ref { return e.refOf(slot, e.layoutOf(slot).find(k)) }

// materialise returns an entity's node for a key, and makes it if need be,
// with all it reads in its shape. A reference to an attribute that does not
// exist gets a node too, so that its later creation reaches the readers.
func (e *Engine) materialise(slot uint32, k key) graph.Ref {
	l := e.layoutOf(slot)
	n := l.find(k)
	if ref := e.refOf(slot, n); ref != 0 {
		return ref
	}
	if n == 0 {
		n = e.rules.place(l, k)
	}
	g, p, id := &e.graph, e.rules.pages[n.page()], slot
	if p != l.pages[0] {
		id = e.ensureBlock(slot, p)
	}
	added := (p.shape.Up[n.bit()] | 1<<n.bit()) &^ g.Blocks[id].Live
	g.Reserve(id, bits.Len64(added))
	b := &g.Blocks[id]
	for bit := range positions(added & (p.stored | p.watched)) {
		if g.Cells.Items[b.CellOf(bit)] = 0; p.stored>>bit&1 != 0 {
			g.Cells.Items[b.CellOf(bit)] = none()
		}
	}
	own := added & p.foreign
	if g.Blocks[slot].Flags&personal != 0 {
		own = added &^ p.stored
	}
	b.Live, b.Fresh, b.Own = b.Live|added, b.Fresh|added&p.stored, b.Own|own
	g.Details[id].Unlinked |= own
	g.Enqueue(id)
	return graph.At(id, n.bit())
}

func (e *Engine) ensureBlock(slot uint32, p *page) uint32 {
	id, index := e.laterBlock(slot, p.number)
	if id != 0 {
		return id
	}
	id = e.newBlock()
	e.graph.Blocks[id].Shape, e.graph.Blocks[id].Owner = p.number, slot
	e.insertIndex(&e.entities[slot].more, index, id)
	return id
}

func (e *Engine) insertIndex(span *arena.Span, at int, value uint32) {
	*span = e.indexes.Resize(*span, int(span.Len)+1)
	all := e.indexes.Of(*span)
	copy(all[at+1:], all[at:])
	all[at] = value
}

// privateOf returns nil if there is none. Private records move when one is next made.
func (e *Engine) privateOf(slot uint32, k key) *private {
	if e.graph.Blocks[slot].Flags&personal == 0 {
		return nil
	}
	if ref := e.locate(slot, k); ref != 0 {
		if x := e.graph.Find(ref); x != nil && x.Note != 0 {
			return &e.privates.Items[x.Note]
		}
	}
	return nil
}

// ensurePrivate returns the index of a private record, making it if need be.
func (e *Engine) ensurePrivate(slot uint32, k key) uint32 {
	return e.ensurePrivateAt(slot, e.materialise(slot, k))
}

func (e *Engine) ensurePrivateAt(slot uint32, ref graph.Ref) uint32 {
	x := e.graph.Find(ref)
	if x == nil {
		x = e.graph.Extra(ref)
	}
	if x.Note == 0 {
		x.Note = e.privates.New()
		e.graph.Blocks[slot].Flags |= personal
	}
	return x.Note
}

func (e *Engine) definitionOf(slot uint32, attr ID) *definition {
	if e.graph.Blocks[slot].Flags&redefined != 0 {
		if own := e.privateOf(slot, key{attr: attr}); own != nil && own.def != nil {
			return own.def
		}
	}
	if en := e.layoutOf(slot).entry(attr); en != nil && en.def != nil {
		return en.def
	}
	return e.rules.plain
}

func (e *Engine) exists(slot uint32, attr ID) bool {
	en := e.layoutOf(slot).entry(attr)
	if en == nil || en.def != nil {
		return en != nil
	}
	ref := e.refOf(slot, en.plain[valueNode])
	return e.entities[ref.Block()].exists&ref.Mask() != 0
}

// existing returns the attributes an entity has.
func (e *Engine) existing(slot uint32) (attrs []ID) {
	for id := range e.blocksOf(slot) {
		for bit := range positions(e.entities[id].exists) {
			attrs = append(attrs, e.addressOf(graph.At(id, bit)).attr)
		}
	}
	return attrs
}

// admit returns an error unless a write to the attribute is allowed.
func (e *Engine) admit(slot uint32, attr ID) error {
	if e.exists(slot, attr) {
		return nil
	}
	if err := e.rules.checkID(attr); err != nil {
		return err
	}
	if b := e.layoutOf(slot).blueprint; b.strict {
		return e.rules.strictError(attr, b.names(&e.rules))
	}
	return nil
}

// create makes an attribute exist.
func (e *Engine) create(slot uint32, attr ID) {
	if e.exists(slot, attr) {
		return
	}
	ref := e.materialise(slot, key{attr: attr})
	e.entities[ref.Block()].exists |= ref.Mask()
	if e.observers.any() {
		e.journalCreation(slot, attr)
	}
}

// invalidate marks the nodes of an attribute that a modifier with the given tags counts for.
func (e *Engine) invalidate(slot uint32, attr ID, mask tags.Mask) {
	if en := e.layoutOf(slot).entry(attr); en != nil {
		e.invalidateEntry(slot, en, mask)
	}
}

func (e *Engine) invalidateEntry(slot uint32, en *entry, mask tags.Mask) {
	if mask == 0 {
		e.unlink(slot, en.plain[valueNode])
	}
	for _, q := range en.queries {
		if mask.Within(q.mask) {
			e.unlink(slot, q.node)
		}
	}
}

// invalidateDefinition marks every computed node of an attribute.
func (e *Engine) invalidateDefinition(slot uint32, attr ID) {
	e.invalidate(slot, attr, 0)
	for _, kind := range [...]kind{baseNode, minNode, maxNode} {
		e.unlink(slot, e.layoutOf(slot).find(key{attr: attr, kind: kind}))
	}
}

func (e *Engine) unlink(slot uint32, n node) {
	if ref := e.refOf(slot, n); ref != 0 {
		e.graph.Unlink(ref)
	}
}
