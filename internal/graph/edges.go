package graph

import (
	"math/bits"

	"github.com/archegauge/arche-gauge/internal/core/arena"
)

// An Extra is what a node has beyond its cell. Most nodes have none.
type Extra struct {
	// Plan and Note are the user's.
	Plan, Note uint32

	readers       uint32 // first edge of the list of readers
	first, inputs uint32 // the node's own edges
}

func (x *Extra) span() arena.Span { return arena.Span{Start: x.first, Len: x.inputs} }

// An Edge is one input of a node.
type Edge struct {
	Source Ref

	reader     Ref // zero when the edge is in no list
	prev, next uint32
}

// Find returns a node's Extra, or nil. Extras move when one is next made.
func (g *Graph) Find(r Ref) *Extra {
	d := &g.Details[r.Block()]
	if d.has&r.Mask() == 0 {
		return nil
	}
	return &g.extras.Items[d.extras.Start+uint32(bits.OnesCount64(d.has&(r.Mask()-1)))]
}

// Extra returns a node's Extra, making it if need be.
func (g *Graph) Extra(r Ref) *Extra {
	if x := g.Find(r); x != nil {
		return x
	}
	d := &g.Details[r.Block()]
	n := bits.OnesCount64(d.has)
	if n == int(d.extras.Len) {
		d.extras = g.extras.Resize(d.extras, max(2*n, 2))
	}
	all, i := g.extras.Of(d.extras), bits.OnesCount64(d.has&(r.Mask()-1))
	copy(all[i+1:], all[i:n])
	all[i] = Extra{}
	d.has |= r.Mask()
	return &all[i]
}

// Extras returns all the Extras of a block.
func (g *Graph) Extras(id uint32) []Extra {
	d := &g.Details[id]
	return g.extras.Of(d.extras)[:bits.OnesCount64(d.has)]
}

// Inputs returns the edges last given to SetInputs. They move when it is next called.
func (g *Graph) Inputs(x *Extra) []Edge { return g.edges.Items[x.first : x.first+x.inputs] }

// SetInputs replaces a node's own edges. A zero source keeps its place in
// the list but is no dependency. The cost is constant per edge, however many
// readers the sources have.
func (g *Graph) SetInputs(r Ref, sources []Ref) {
	x := g.Extra(r)
	span := x.span()
	for i := range span.Len {
		g.detach(span.Start + i)
	}
	d := &g.Details[r.Block()]
	if int(span.Len) != len(sources) {
		if g.edges.Free(span); d.lone == span.Start {
			d.lone = 0
		}
		span = g.edges.New(len(sources))
		x.first, x.inputs = span.Start, span.Len
	}
	if len(sources) == 1 && sources[0].Block() != r.Block() {
		d.lone = span.Start
	}
	shared := g.Shapes.All[g.Blocks[r.Block()].Shape].Up[r.Bit()]
	for i, source := range sources {
		at := span.Start + uint32(i)
		if source == 0 || source.Block() == r.Block() && shared&source.Mask() != 0 {
			g.edges.Items[at] = Edge{Source: source}
			continue
		}
		g.attach(at, source, r)
	}
}

// Redirect gives a node that has one own edge another source, in another block,
// and marks it. It reports whether the node was such a one.
func (g *Graph) Redirect(r, source Ref) bool {
	x := g.Find(r)
	if x == nil || x.inputs != 1 || source.Block() == r.Block() {
		return false
	}
	at := x.first
	g.detach(at)
	g.attach(at, source, r)
	if loud := g.mark(r); loud != 0 {
		g.spread(r.Block(), loud)
	}
	return true
}

// SoleSource returns the source of a linked node's one own edge, or 0.
func (g *Graph) SoleSource(r Ref) Ref {
	if d, node := &g.Details[r.Block()], r.Mask(); d.has&^d.Unlinked&node != 0 {
		if x := &g.extras.Items[d.extras.Start+uint32(bits.OnesCount64(d.has&(node-1)))]; x.inputs == 1 {
			return g.edges.Items[x.first].Source
		}
	}
	return 0
}

func (g *Graph) attach(at uint32, source, reader Ref) {
	x := g.Find(source)
	if x == nil {
		x = g.Extra(source)
	}
	edge := &g.edges.Items[at]
	edge.Source, edge.reader, edge.prev, edge.next = source, reader, 0, x.readers
	if x.readers != 0 {
		g.edges.Items[x.readers].prev = at
	}
	x.readers = at
	b := &g.Blocks[source.Block()]
	b.read, b.wiring = b.read|source.Mask(), 0
}

func (g *Graph) detach(at uint32) {
	edge := &g.edges.Items[at]
	if edge.reader == 0 {
		return
	}
	edge.reader, g.Blocks[edge.Source.Block()].wiring = 0, 0
	if edge.next != 0 {
		g.edges.Items[edge.next].prev = edge.prev
	}
	if edge.prev != 0 {
		g.edges.Items[edge.prev].next = edge.next
		return
	}
	g.Find(edge.Source).readers = edge.next
	if edge.next == 0 {
		g.Blocks[edge.Source.Block()].read &^= edge.Source.Mask()
	}
}

// cutReaders unlinks everything that reads a node which is about to vanish.
func (g *Graph) cutReaders(r Ref) {
	for at := g.Find(r).readers; at != 0; {
		edge := g.edges.Items[at]
		g.edges.Items[at] = Edge{}
		g.Unlink(edge.reader)
		at = edge.next
	}
	g.Find(r).readers = 0
}

// CopySources evaluates one position of some blocks, up to the first where it is stale
// and does not just mirror one fresh source. It returns how many it passed, and evaluated.
func (g *Graph) CopySources(ids []uint32, bit int) (passed, copied int) {
	blocks, details, edges := g.Blocks, g.Details, g.edges.Items
	column, mask := g.Cells.Items[bit*Stride:], uint64(1)<<(bit&63)
	last, value := ^Ref(0), 0.0 // neighbours tend to share their source
	for i, id := range ids {
		b := &blocks[id]
		if b.Stale()&mask == 0 {
			continue
		}
		var source Ref
		if d := &details[id]; d.lone != 0 && d.Unlinked&mask == 0 && edges[d.lone].reader == At(id, bit) {
			source = edges[d.lone].Source
		} else {
			source = g.SoleSource(At(id, bit))
		}
		if source != last {
			if !g.IsFresh(source) {
				return i, copied
			}
			last, value = source, *g.Cell(source)
		}
		column[b.Cells], b.Fresh = value, b.Fresh|mask
		copied++
	}
	return len(ids), copied
}
