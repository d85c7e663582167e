package gauge

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/grid"
)

// A stock is what the engine knows of where the entities of one layout can go.
type stock struct {
	room  []uint32     // the blocks with a free lane
	slabs []*grid.Slab // those with a vacancy
	// made counts the blocks that there were at the last tidying, and those made since.
	made int
	// newest is the last block to be made, and model the last to have wired a row. Both may be gone.
	newest, model uint32
	// undone is a copy of the last block that lost rows in a restore. Only its rows are of use.
	undone *block
}

func (e *Engine) stockOf(l *layout) *stock {
	if c := &e.lookups; c.lastLayout != l {
		if c.stocks[l] == nil {
			c.stocks[l] = &stock{}
		}
		c.lastLayout = l
		c.lastStock = c.stocks[l]
	}
	return e.lookups.lastStock
}

// blockWith returns the block with some number if there is one, and it has a layout.
func (e *Engine) blockWith(id uint32, l *layout) *block {
	if int(id) < len(e.blocks) && e.blocks[id] != nil && e.blocks[id].layout == l {
		return e.blocks[id]
	}
	return nil
}

// takeLane finds a place for an entity of a layout.
func (e *Engine) takeLane(l *layout, slot uint32) (*block, uint) {
	var b *block
	s := e.stockOf(l)
	switch {
	case e.isSandbox():
		b = e.newLoneBlock(l) // A sandbox copies entities in the middle of evaluating others, whose cells must not move.
	case len(s.room) > 0:
		b = e.blocks[s.room[len(s.room)-1]]
	default:
		b = e.addToStock(s, l)
	}
	lane := uint(bits.TrailingZeros64(^b.used))
	if lane == uint(b.Width) {
		e.widen(b)
	}
	b.used |= 1 << lane
	if b.used == ^uint64(0) {
		s.room = s.room[:len(s.room)-1]
	}
	if int(lane) == len(b.handles) {
		b.handles = append(slices.Grow(b.handles, int(b.Width)-len(b.handles)), handle{})
	}
	b.handles[lane] = e.handleOf(slot)
	return b, lane
}

// reserveLanes makes room for n more entities of a layout. The blocks that it makes are filled in the order that they would have been.
func (e *Engine) reserveLanes(l *layout, n int) {
	s := e.stockOf(l)
	if s.made == 0 {
		e.addToStock(s, l)
	}
	for _, id := range s.room {
		b := e.blocks[id]
		for b.Width < grid.MaxWidth && int(b.Width) < bits.OnesCount64(b.used)+n {
			e.widen(b)
			e.graph.Edits.Note(id)
		}
		b.handles = slices.Grow(b.handles, int(b.Width)-len(b.handles))
		n -= blocks.Lanes - bits.OnesCount64(b.used)
	}
	old := len(s.room)
	for ; n > 0; n -= blocks.Lanes {
		b := e.addToStock(s, l)
		b.handles = slices.Grow(b.handles, blocks.Lanes)
	}
	slices.Reverse(s.room[old:])
	s.room = slices.Concat(s.room[old:], s.room[:old])
	e.graph.Reserve()
}

const (
	// A layout's first block starts with four lanes, and widens as it fills.
	firstWidth = 4
	// blocksBeforeSlabs is enough for the unused part of the last slab not to matter.
	blocksBeforeSlabs = 24
	// mostSpareRows is the most extra rows that a new block has room for.
	mostSpareRows = 8
)

func (e *Engine) addToStock(s *stock, l *layout) (b *block) {
	rows := len(l.readers)
	spare := 0
	// It is likely to need the extra rows that the last one has, and growing later would copy it all.
	if last := e.blockWith(s.newest, l); last != nil {
		spare = min(cap(last.Rows)-rows, mostSpareRows)
	}
	b = e.takeBlock()
	switch {
	case s.made == 0:
		b.Grid.Reset(rows, 0, firstWidth)
	case s.made < blocksBeforeSlabs || e.takesNoShortcuts:
		b.Grid.Reset(rows, spare, grid.MaxWidth)
	default:
		if len(s.slabs) == 0 {
			s.slabs = append(s.slabs, &grid.Slab{})
		}
		b.Join(s.slabs[len(s.slabs)-1], rows, spare)
		if b.Slab().Vacancies() == 0 {
			s.slabs = slices.Delete(s.slabs, len(s.slabs)-1, len(s.slabs))
		}
	}
	e.startBlock(b, l, spare)
	s.room = append(s.room, b.ID)
	s.made++
	s.newest = b.ID
	return b
}

// newLoneBlock returns a block of one lane.
func (e *Engine) newLoneBlock(l *layout) *block {
	b := e.takeBlock()
	b.Grid.Reset(len(l.readers), 0, 1)
	e.startBlock(b, l, 0)
	return b
}

// startBlock makes a block whose cells are in place an empty one of a layout.
func (e *Engine) startBlock(b *block, l *layout, spareRows int) {
	id := uint32(len(e.blocks))
	if n := len(e.freeBlocks); n > 0 {
		id = e.freeBlocks[n-1]
		e.freeBlocks = e.freeBlocks[:n-1]
	} else {
		e.blocks = append(e.blocks, nil)
		e.graph.Blocks = append(e.graph.Blocks, nil)
	}
	*b = block{
		Block: b.Block, quick: l.quick, layout: l, kernels: append(slices.Grow(b.kernels[:0], len(l.kernels)+spareRows), l.kernels...), handles: b.handles[:0], numbers: b.numbers[:0],
		truths: append(b.truths[:0], make([]uint64, len(l.conditions))...),
		extra:  directory{first: uint32(len(l.kernels)), entries: b.extra.entries[:0], heads: b.extra.heads[:0]},
	}
	b.Reset(l.readers, spareRows)
	b.ID = id
	b.Changed = 0
	b.Queued = false
	b.Noticed = len(l.conditions) == 0
	b.stacksRead = l.stacksRead
	e.readsStacks(b.stacksRead)
	e.blocks[id] = b
	e.graph.Blocks[id] = &b.Block
	e.graph.Edits.Note(id)
}

func (e *Engine) freeBlock(b *block) {
	e.blocks[b.ID] = nil
	e.graph.Blocks[b.ID] = nil
	e.freeBlocks = append(e.freeBlocks, b.ID)
	e.graph.Edits.Note(b.ID)
	// Each new block is listed as changed, and a game without checkpoints never empties that list.
	e.letGo(b)
	if len(e.graph.Changed) > 2*len(e.blocks)+blocks.Lanes {
		e.reviseTouched()
	}
}

// takeBlock returns a block whose contents are unspecified.
func (e *Engine) takeBlock() *block {
	n := len(e.lookups.spare)
	if n == 0 {
		return &block{}
	}
	b := e.lookups.spare[n-1]
	e.lookups.spare[n-1] = nil
	e.lookups.spare = e.lookups.spare[:n-1]
	return b
}

// maxSpare is how many blocks are kept for reuse, so that an entity that comes and goes allocates nothing.
const maxSpare = 8

// letGo gives up the memory of a block that is gone.
func (e *Engine) letGo(b *block) {
	if slab := b.Slab(); slab != nil {
		b.Leave()
		e.noteVacancy(b.layout, slab)
	}
	if len(e.lookups.spare) < maxSpare {
		clear(b.kernels)
		b.layout = nil
		e.lookups.spare = append(e.lookups.spare, b)
	}
}

// leaveSlab gives a block memory of its own, if it has none.
func (e *Engine) leaveSlab(b *block) {
	if slab := b.Slab(); slab != nil {
		e.rerouted()
		b.MoveOut(b.Width)
		e.noteVacancy(b.layout, slab)
	}
}

func (e *Engine) noteVacancy(l *layout, slab *grid.Slab) {
	switch s := e.stockOf(l); {
	case slab.Vacancies() == 1:
		s.slabs = append(s.slabs, slab)
	case slab.Empty() && len(s.slabs) > 1:
		s.slabs = slices.DeleteFunc(s.slabs, func(other *grid.Slab) bool { return other == slab })
	}
}

// retire frees an empty block, unless it is the only one that its layout has room in.
func (e *Engine) retire(b *block) {
	s := e.stockOf(b.layout)
	at := len(s.room) - 1
	for at >= 0 && s.room[at] != b.ID {
		at--
	}
	if at >= 0 && len(s.room) == 1 {
		return
	}
	if at >= 0 {
		s.room = slices.Delete(s.room, at, at+1)
	}
	e.freeBlock(b)
}

// findRoom works out anew which blocks have a free lane. With tidy set, it frees
// the empty ones, and forgets the layouts that have none left, so that those which are out of use can go.
func (e *Engine) findRoom(tidy bool) {
	for _, s := range e.lookups.stocks {
		s.room = s.room[:0]
		if tidy {
			s.made = 0
		}
	}
	for _, b := range slices.Backward(e.blocks[1:]) {
		if b == nil || b.isAnnex || e.isSandbox() {
			continue
		}
		if b.used == 0 && tidy {
			e.freeBlock(b)
			continue
		}
		s := e.stockOf(b.layout)
		if b.used != ^uint64(0) {
			s.room = append(s.room, b.ID)
		}
		if tidy {
			s.made++
		}
	}
	if tidy {
		maps.DeleteFunc(e.lookups.stocks, func(_ *layout, s *stock) bool { return s.made == 0 })
		e.lookups.lastLayout = nil
		e.lookups.lastStock = nil
	}
}
