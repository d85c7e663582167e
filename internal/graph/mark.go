package graph

import "math/bits"

// Set writes the cell of a node that is stored rather than computed, and
// marks all that depends on it.
func (g *Graph) Set(r Ref, value float64) {
	b := &g.Blocks[r.Block()]
	hit := g.Shapes.All[b.Shape].Down[r.Bit()] & b.Fresh
	b.Fresh &^= hit
	g.enqueue(b, r.Block())
	if loud := (hit | r.Mask()) & (b.Armed | b.read); loud != 0 {
		g.spread(r.Block(), loud)
	}
	g.Cells.Items[b.CellOf(r.Bit())] = value
}

// Quiet reports whether marking some nodes concerns nothing outside the block.
func (b *Block) Quiet(nodes uint64) bool { return nodes&b.Fresh&(b.Armed|b.read) == 0 }

// QuietBy is Quiet for a set that a Wiring gave.
func (b *Block) QuietBy(w *Wiring, nodes uint64) bool { return nodes&b.Fresh&(b.Armed|w.Foreign) == 0 }

// MarkQuietly makes Quiet nodes stale; the set must hold all that reads them.
// It touches only this block, so different blocks can be marked side by side.
// If it returns true, the caller must add the block to Dirty.
func (b *Block) MarkQuietly(nodes uint64) (list bool) {
	b.Fresh &^= nodes
	list, b.queued = !b.queued, true
	return list
}

// Unlink marks a node whose inputs are no longer the same nodes, and all that depends on it.
func (g *Graph) Unlink(r Ref) {
	g.Blocks[r.Block()].Own |= r.Mask()
	g.Details[r.Block()].Unlinked |= r.Mask()
	if loud := g.mark(r); loud != 0 {
		g.spread(r.Block(), loud)
	}
}

// Enqueue puts a block in the Dirty list.
func (g *Graph) Enqueue(id uint32) { g.enqueue(&g.Blocks[id], id) }

// Dequeue notes that the caller is taking a block out of the Dirty list.
func (b *Block) Dequeue() { b.queued = false }

func (g *Graph) enqueue(b *Block, id uint32) {
	if !b.queued {
		b.queued = true
		g.Dirty = append(g.Dirty, id)
	}
}

// mark makes a node stale, with its readers in the same shape. It returns
// those of them that somebody else has to hear of.
func (g *Graph) mark(r Ref) (loud uint64) {
	b := &g.Blocks[r.Block()]
	if b.Fresh&r.Mask() == 0 {
		return 0
	}
	hit := (g.Shapes.All[b.Shape].Down[r.Bit()] | r.Mask()) & b.Fresh
	b.Fresh &^= hit
	g.enqueue(b, r.Block())
	return hit & (b.Armed | b.read)
}

// spread follows edges from nodes that just went stale. It stops at nodes
// that are stale already, and keeps its own stack, so depth is no concern.
func (g *Graph) spread(id uint32, loud uint64) {
	g.notify(id, loud)
	for len(g.work) > 0 {
		r := g.work[len(g.work)-1]
		g.work = g.work[:len(g.work)-1]
		g.markReaders(r)
	}
}

// markReaders is mark for each reader of a node. One node may have very many,
// alike, so what they share is looked up only when it changes.
func (g *Graph) markReaders(r Ref) {
	blocks, edges := g.Blocks, g.edges.Items
	shape, bit, down := uint32(0), 0, uint64(0)
	for at := g.Find(r).readers; at != 0; {
		reader := edges[at].reader
		at = edges[at].next
		b := &blocks[reader.Block()]
		if b.Shape != shape || reader.Bit() != bit {
			shape, bit, down = b.Shape, reader.Bit(), g.Shapes.All[b.Shape].Down[reader.Bit()]|reader.Mask()
		}
		if b.Fresh&reader.Mask() == 0 {
			continue
		}
		loud := down & b.Fresh & (b.Armed | b.read)
		b.Fresh &^= down
		if g.enqueue(b, reader.Block()); loud != 0 {
			g.notify(reader.Block(), loud)
		}
	}
}

func (g *Graph) notify(id uint32, loud uint64) {
	b := &g.Blocks[id]
	for m := loud & b.read; m != 0; m &= m - 1 {
		g.work = append(g.work, At(id, bits.TrailingZeros64(m)))
	}
	armed := loud & b.Armed
	b.Armed &^= armed
	for ; armed != 0; armed &= armed - 1 {
		g.OnStale(At(id, bits.TrailingZeros64(armed)))
	}
}
