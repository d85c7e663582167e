// Package blocks is the dependency graph of one world: cells, edges and stale
// marks. It knows no attribute.
//
// Entities that are built alike are the lanes of a [Block], up to 64 of them. A
// node is one lane of one [Row], so a set of entities is one machine word, and a
// row's values lie side by side for a vector loop. Marking or evaluating a
// row costs the same for one lane as for all.
//
// There are three kinds of edge. A row's Readers read it in every lane. A [Link]
// joins two rows of a block in some lanes. An edge, from any node to some lanes of
// any row, is a record in a doubly linked list of its source's readers.
//
// The invariant is that whatever reads a stale node is stale, and that a row
// with a stale node is in its block's Stale set, and the block in the Dirty list.
package blocks

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/grid"
)

// Lanes is the most entities that a block holds.
const Lanes = grid.MaxWidth

// A Place is a lane of a block. The zero Place is nowhere.
type Place uint32

// At returns a lane of a block.
func At(block uint32, lane uint) Place { return Place(block<<6 | uint32(lane)) }

// Block returns the number of the block.
func (p Place) Block() uint32 { return uint32(p >> 6) }

// Lane returns the lane in the block.
func (p Place) Lane() uint { return uint(p & 63) }

// Mask returns the set of just this lane.
func (p Place) Mask() uint64 { return 1 << (p & 63) }

// A Node is one row at one place. The zero Node is none, since row 0 only holds zeros.
type Node struct {
	Place
	Row uint32
}

// A Row is one node of each lane. It fills a cache line.
type Row struct {
	Fresh    uint64 // lanes whose cell is current
	Live     uint64 // lanes that have the node
	Own      uint64 // lanes that do not simply follow the row; one that has any that are fresh has a Detail
	Unlinked uint64 // the Own lanes whose inputs must be worked out again
	Planned  uint64 // the Own lanes that have a plan or an edge; package gauge sets it
	loud     uint64 // lanes that are armed, linked or read from elsewhere
	readers  *Readers
	detail   uint32
	Numbers  uint32 // where package gauge keeps the numbers that entities add to the row, from 1
}

// Stale returns the lanes that need evaluating.
func (r *Row) Stale() uint64 { return r.Live &^ r.Fresh }

// A Block is up to 64 entities.
type Block struct {
	Rows []Row
	grid.Grid
	ID uint32
	// The first fixed rows are live in every lane, and fresh in those that are not in use.
	fixed int
	// Stale is the rows that may have stale lanes.
	Stale RowSet
	// Changed is the lanes that were marked since package gauge last cleared it. Graph.Changed lists the block if there are any.
	Changed uint64
	// Queued is set while the block is in Graph.Dirty, and Noticed while it is in Graph.Noticed, or for good if it need never be.
	Queued, Noticed bool
	// loud is at least the lanes that are loud in some row.
	loud     uint64
	details  []Detail // the first stays zero
	detailed RowSet
}

// Reset makes b a block whose fixed rows have the given readers, with room for spare more. It reuses b's
// memory. Its Grid must have as many rows. Row 0 must have no readers, and the cells of the others are left for the caller to fill.
func (b *Block) Reset(readers []*Readers, spare int) {
	rows := len(readers)
	if cap(b.Rows) < rows+spare {
		b.Rows = make([]Row, rows+spare)
	}
	b.Rows = b.Rows[:rows]
	b.Stale = RowSet{}
	b.details = append(b.details[:0], Detail{})
	b.detailed = RowSet{}
	b.fixed = rows
	b.loud = 0
	for row := range b.Rows {
		b.Rows[row] = Row{Fresh: ^uint64(0), Live: ^uint64(0), readers: readers[row]}
	}
	b.Rows[0].Live = 0
	clear(b.Column(0))
}

// AddRow returns a new row. If that takes more memory, it makes room for spare more.
func (b *Block) AddRow(spare int) uint32 {
	row := len(b.Rows)
	if row == cap(b.Rows) {
		b.Rows = append(make([]Row, 0, row+1+spare), b.Rows...)
	}
	b.Grow(row+1, spare)
	b.Rows = append(b.Rows, Row{readers: b.Rows[0].readers})
	return uint32(row)
}

// CopyFrom makes b equal to src, reusing b's memory. Outside some lanes, the cells of src's nodes are the same in b already.
func (b *Block) CopyFrom(src *Block, differing uint64) {
	b.Grid.CopyFrom(&src.Grid, differing)
	b.Rows = append(b.Rows[:0], src.Rows...)
	b.Stale = src.Stale
	b.fixed = src.fixed
	b.ID = src.ID
	b.Changed = src.Changed
	b.loud = src.loud
	b.Queued = src.Queued
	b.Noticed = src.Noticed
	b.detailed = src.detailed
	b.details = slices.Grow(b.details[:0], len(src.details))[:len(src.details)]
	for i := range src.details {
		b.details[i].copyFrom(&src.details[i])
	}
}

// A Graph is all the blocks of a world, and the edges between them.
type Graph struct {
	// Blocks has each block at its ID. Package gauge fills it.
	Blocks []*Block
	// Dirty lists the blocks that may have stale nodes, Changed those with Changed lanes, and Noticed
	// those that were marked since their conditions were last checked. All may name blocks that are gone.
	Dirty, Changed, Noticed []uint32
	// OnStale hears of armed nodes going stale, while their cells still hold the old values.
	OnStale func(block, row uint32, lanes uint64)
	// OnAlarm hears likewise of nodes that have an alarm.
	OnAlarm func(block, row uint32, lanes uint64)
	// Edits notes the blocks that have changed, for checkpoints. The graph notes those whose edges it changes, and package gauge all others.
	Edits arena.Changes

	edges arena.Pool[edge]
	work  []task
}

// Block returns the block of a place.
func (g *Graph) Block(p Place) *Block { return g.Blocks[p.Block()] }

// Cell returns where a node's value is kept.
func (g *Graph) Cell(n Node) *float64 { return g.Block(n.Place).Cell(n.Row, n.Lane()) }

// IsFresh reports whether a node is current.
func (g *Graph) IsFresh(n Node) bool { return g.Block(n.Place).Rows[n.Row].Fresh&n.Mask() != 0 }

// Sync makes the edges and lists of the graph and of a copy equal, in one direction. The caller copies the blocks.
func (g *Graph) Sync(d arena.Direction, copied *Graph) {
	dst, src := arena.Ends(d, g, copied)
	arena.CopyList(&dst.Dirty, src.Dirty)
	arena.CopyList(&dst.Changed, src.Changed)
	arena.CopyList(&dst.Noticed, src.Noticed)
	g.edges.Sync(d, &copied.edges, nil)
}

// Reserve makes room in the lists for all the blocks that there are.
func (g *Graph) Reserve() {
	for _, list := range [...]*[]uint32{&g.Dirty, &g.Changed, &g.Noticed} {
		*list = slices.Grow(*list, len(g.Blocks))
	}
}

// Compact gives back the memory that is not in use.
func (g *Graph) Compact() {
	g.Blocks = slices.Clone(g.Blocks)
	g.Dirty = slices.Clone(g.Dirty)
	g.Changed = slices.Clone(g.Changed)
	g.work = nil
	g.Noticed = slices.Clone(g.Noticed)
	g.edges.Compact()
	g.Edits.Forget()
}

// EachLane yields the lanes of a set, lowest first.
func EachLane(lanes uint64) iter.Seq[uint] {
	return func(yield func(uint) bool) {
		for ; lanes != 0 && yield(uint(bits.TrailingZeros64(lanes))&63); lanes &= lanes - 1 {
		}
	}
}
