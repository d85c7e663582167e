// Package graph is the dependency graph of one world: nodes, edges,
// staleness, evaluation order and cycles. It knows no attribute.
//
// Nodes live in blocks of up to 64, so a set of nodes is one machine word.
// Blocks that are built alike share a [Shape], which holds the edges among
// their nodes with the transitive closure worked out in advance: marking all
// that depends on a node is then a single AND NOT. Every other edge is a
// record in a doubly linked list of its source's readers.
//
// The invariant is that whatever reads a stale node is stale, and that a
// block with a stale node is in the Dirty list.
package graph

import (
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
)

const (
	// BlockSize is the most nodes a block holds.
	BlockSize = 64
	// MaxBlocks is the most blocks a [Ref] can address.
	MaxBlocks = 1 << 26
)

// A Ref names a node by block and position. The zero Ref is no node.
type Ref uint32

// At returns the node at position bit of a block.
func At(block uint32, bit int) Ref { return Ref(block<<6 | uint32(bit)) }

// Block returns the block that holds the node.
func (r Ref) Block() uint32 { return uint32(r >> 6) }

// Bit returns the node's position in its block.
func (r Ref) Bit() int { return int(r & 63) }

// Mask returns the set of just this node.
func (r Ref) Mask() uint64 { return 1 << (r & 63) }

// A Shape holds the edges that its blocks share. A node only reads nodes at
// lower positions, so position order is evaluation order.
type Shape struct {
	Down   [BlockSize]uint64 // all that read the node, however indirectly
	Up     [BlockSize]uint64 // all that the node reads, however indirectly
	Direct [BlockSize]uint64 // all that the node reads itself
	Size   int
}

// Append adds a node that reads the given earlier ones and returns its position.
func (s *Shape) Append(inputs uint64) int {
	bit := s.Size
	s.Size++
	s.Direct[bit], s.Up[bit] = inputs, inputs
	for m := inputs; m != 0; m &= m - 1 {
		s.Up[bit] |= s.Up[bits.TrailingZeros64(m)]
	}
	for m := s.Up[bit]; m != 0; m &= m - 1 {
		s.Down[bits.TrailingZeros64(m)] |= 1 << bit
	}
	return bit
}

// Shapes numbers the shapes of one or more graphs.
type Shapes struct {
	All []*Shape

	wirings     []*Wiring
	wiringIndex map[Wiring]uint16 // from 1
}

// A Block is the part of a block that reads, writes and marks touch. It fills one cache line.
type Block struct {
	Fresh uint64 // nodes whose cell is current
	Live  uint64 // nodes that exist
	Own   uint64 // nodes that do not simply follow their shape
	Armed uint64 // fresh nodes whose going stale is passed to OnStale, once
	read  uint64 // nodes with edges to readers outside the shape

	Cells uint32 // where the block's first value is in Graph.Cells
	Shape uint32
	Stamp uint32 // the user's: tells this use of the block from earlier ones
	Owner uint32 // the user's
	Flags uint8  // the user's

	size   uint8 // cells reserved
	queued bool  // is in Graph.Dirty
	wiring uint16
}

// Stale returns the nodes that need evaluating.
func (b *Block) Stale() uint64 { return b.Live &^ b.Fresh }

// A Detail is the part of a block that only nodes with their own edges need.
type Detail struct {
	Unlinked uint64 // Own nodes whose inputs must be worked out again
	has      uint64 // nodes with an Extra
	extras   arena.Span
	// lone is the edge of the node that was last given just one, or 0. Most
	// blocks have one such node, whose source is then found without its Extra.
	lone uint32

	Tunings uint32 // the user's
	Tuned   uint64 // the user's
}

// A Graph holds no pointer per node, and can be copied whole.
type Graph struct {
	Blocks  []Block
	Details []Detail
	Cells   Cells
	// Dirty lists the blocks that may have stale nodes, each once.
	Dirty []uint32

	Shapes *Shapes
	// OnStale hears of an armed node going stale, while its cell still holds the old value.
	OnStale func(Ref)

	extras arena.Spans[Extra]
	edges  arena.Spans[Edge]
	free   []uint32
	work   []Ref
}

// NewBlock returns an empty block.
func (g *Graph) NewBlock() uint32 {
	if n := len(g.free); n > 0 {
		id := g.free[n-1]
		g.free = g.free[:n-1]
		return id
	}
	if len(g.Blocks) == 0 {
		g.Blocks, g.Details = append(g.Blocks, Block{}), append(g.Details, Detail{})
	}
	g.Blocks, g.Details = append(g.Blocks, Block{}), append(g.Details, Detail{})
	return uint32(len(g.Blocks) - 1)
}

// Grow makes room for n more blocks of each of the given sizes.
func (g *Graph) Grow(n int, sizes []int) {
	more := max(n*len(sizes)-len(g.free), 0) + 1
	g.Blocks, g.Details, g.Dirty = slices.Grow(g.Blocks, more), slices.Grow(g.Details, more), slices.Grow(g.Dirty, more)
	var columns [len(g.Cells.free)]int
	for _, size := range sizes {
		columns[roundSize(size)/sizeStep] += n
	}
	cells := 0
	for class, n := range columns {
		cells += g.Cells.lacking(class*sizeStep, n)
	}
	g.Cells.Items = slices.Grow(g.Cells.Items, cells)
}

// BlocksInUse returns the number of blocks that have not been freed.
func (g *Graph) BlocksInUse() int { return max(len(g.Blocks)-1, 0) - len(g.free) }

// Reserve makes room for the cells of a block's first n nodes. It must come before any is added to Live.
func (g *Graph) Reserve(id uint32, n int) {
	b := &g.Blocks[id]
	if b.wiring = 0; n <= int(b.size) {
		return
	}
	if n = roundSize(n); b.size > 0 {
		n = (n + 7) &^ 7 // a block that grows once tends to grow again
	}
	b.Cells = g.Cells.resize(b.Cells, int(b.size), n)
	b.size = uint8(n)
}

// Clear removes a block's nodes. Their readers go stale and unlinked.
func (g *Graph) Clear(id uint32) {
	b, d := &g.Blocks[id], &g.Details[id]
	b.Armed, b.Fresh = 0, 0
	if d.has != 0 {
		for m := d.has; m != 0; m &= m - 1 {
			g.SetInputs(At(id, bits.TrailingZeros64(m)), nil)
		}
		for m := b.read; m != 0; m &= m - 1 {
			g.cutReaders(At(id, bits.TrailingZeros64(m)))
		}
		g.extras.Free(d.extras)
	}
	g.Cells.release(b.Cells, int(b.size))
	*b, *d = Block{queued: b.queued}, Detail{}
}

// Free gives a cleared block back for reuse.
func (g *Graph) Free(id uint32) { g.free = append(g.free, id) }

// Cell returns where a node's value is kept. It moves when a block is next made or grown.
func (g *Graph) Cell(r Ref) *float64 { return &g.Cells.Items[g.Blocks[r.Block()].CellOf(r.Bit())] }

// CellOf returns where in Graph.Cells the node at a position is.
func (b *Block) CellOf(bit int) uint32 { return b.Cells + uint32(bit)*Stride }

// IsFresh reports whether a node exists and is current.
func (g *Graph) IsFresh(r Ref) bool { return g.Blocks[r.Block()].Fresh&r.Mask() != 0 }

// CopyFrom makes g's nodes and edges equal to src's, reusing g's memory.
func (g *Graph) CopyFrom(src *Graph) {
	g.Blocks = append(g.Blocks[:0], src.Blocks...)
	g.Details = append(g.Details[:0], src.Details...)
	g.Dirty = append(g.Dirty[:0], src.Dirty...)
	g.free = append(g.free[:0], src.free...)
	g.Cells.copyFrom(&src.Cells)
	g.extras.CopyFrom(&src.extras)
	g.edges.CopyFrom(&src.edges)
}
