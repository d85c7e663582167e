package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// A block is up to 64 entities of one layout. It has the layout's rows, and
// after them extra ones, for queries and attributes that some of its entities have asked for.
//
// An extra row takes a cell in every lane, so there is a limit to those that few
// use. Past it, an entity's nodes go into its annex: a block of one lane, with no layout's rows.
type block struct {
	blocks.Block
	quick   []quickEntry   // the layout's
	kernels []*calc.Kernel // by row; nil for what is stored, and for an extra row until some lane shares it
	layout  *layout
	// These are sets of lanes.
	used      uint64
	personal  uint64 // has a private record, an alias or an attribute of its own
	redefined uint64 // has a definition of its own
	annexed   uint64
	extra     directory
	handles   []handle // by lane

	// numbers is what entities add to the kernels of some rows. A row has the place of its own, from 1.
	numbers []calc.Own
	// stacksRead has the names for whose stacks some entity has had a node.
	stacksRead nameFilter
	// truths has, for each of the layout's conditions, the lanes in which it was true at the last check.
	truths []uint64
	// In the unchecked lanes, a condition may differ from its truth though it is not stale.
	unchecked uint64

	unusedRows []uint32
	extraNodes int
	// sweepable is set if an entity has left since the last sweep.
	sweepable, isAnnex bool
}

// copyFrom makes b equal to src. The lanes that are not differing hold the same entities, with the same cells, already.
func (b *block) copyFrom(src *block, differing uint64) {
	b.CopyFrom(&src.Block, differing)
	b.extra.copyFrom(&src.extra)
	b.quick = src.quick
	b.layout = src.layout
	b.extraNodes = src.extraNodes
	b.sweepable = src.sweepable
	b.isAnnex = src.isAnnex
	b.stacksRead = src.stacksRead
	b.unchecked = src.unchecked
	b.truths = append(b.truths[:0], src.truths...)
	b.used = src.used
	b.personal = src.personal
	b.redefined = src.redefined
	b.annexed = src.annexed
	arena.CopyList(&b.kernels, src.kernels)
	arena.CopyList(&b.handles, src.handles)
	arena.CopyList(&b.unusedRows, src.unusedRows)
	b.numbers = slices.Grow(b.numbers[:0], len(src.numbers))[:len(src.numbers)]
	for i := range src.numbers {
		b.numbers[i].CopyFrom(&src.numbers[i])
	}
}

// numbersOf returns what entities add to the kernel of a row, or nil. They move when a row is next given any.
func (b *block) numbersOf(r *blocks.Row) *calc.Own {
	if r.Numbers == 0 {
		return nil
	}
	return &b.numbers[r.Numbers-1]
}

func (b *block) openNumbers(row uint32) {
	arena.Extend(&b.numbers)
	b.Detail(row)
	b.Rows[row].Numbers = uint32(len(b.numbers))
	b.setKernel(row, b.kernels[row])
}

// widen gives a block four times the lanes.
func (e *Engine) widen(b *block) {
	e.rerouted()
	b.MoveOut(4 * b.Width)
	for row, k := range b.kernels {
		if own := b.numbersOf(&b.Rows[row]); own != nil && k != nil {
			own.Widen(k, int(b.Width))
		}
	}
}

func (b *block) key(row uint32) *key {
	if row < b.extra.first {
		return &b.layout.directory.at(row).key
	}
	return &b.extra.at(row).key
}

// quickEntry returns the place that a name would have in the layout's table. Another name may have it.
func (b *block) quickEntry(attr ID) *quickEntry { return &b.quick[int(attr)&(len(b.quick)-1)] }

// defines is a quick test that is true for most attributes of the template, and for nothing else.
func (b *block) defines(attr ID) bool { return b.quickEntry(attr).defined == attr }

// find returns the row of a key, or 0. Not every lane need have it.
func (b *block) find(k key) uint32 {
	if k.isPlain() {
		if en := b.layout.entry(k.attr); en != nil && en.plain[k.kind] != 0 {
			return en.plain[k.kind]
		}
	} else if b.layout.directory.families&k.family().familyBit() != 0 {
		if row := b.layout.directory.find(k); row != 0 {
			return row
		}
	}
	return b.extra.find(k)
}

// build gives an entity that has no nodes those of a template's prototype.
func (e *Engine) build(slot uint32, t *compile.Blueprint) {
	proto := e.builtFrom(t)
	b, lane := e.takeLane(proto.layout, slot)
	bit := uint64(1) << lane
	at := blocks.At(b.ID, lane)
	e.entityAt(slot).blueprint = t
	e.places[slot].at = at
	cells := b.Cells[lane:]
	stride := int(b.Stride)
	for row, x := range proto.cells {
		cells[row*stride] = x
	}
	for _, row := range proto.stale {
		b.Rows[row].Fresh &^= bit
		e.graph.Bear(&b.Block, row, bit)
		if !b.kernels[row].Pure {
			e.graph.Unlink(&b.Block, row, bit)
		}
	}
	for i := range b.truths {
		b.truths[i] &^= bit
	}
	b.unchecked |= bit
	e.graph.Touch(&b.Block, bit)
	e.graph.Notice(&b.Block)
	e.built(slot)
}

// demolish removes an entity's nodes and private records, and keeps its slot.
func (e *Engine) demolish(slot uint32) {
	b, lane := e.home(slot)
	record := e.entityAt(slot)
	bit := uint64(1) << lane
	e.vacated(b, lane)
	e.rerouted()
	e.graph.Edits.Note(b.ID)
	if record.annex != 0 {
		// What it has in its block may read the annex, and must not be told of as going stale.
		for row := range b.Rows {
			b.Disarm(uint32(row), bit)
		}
		e.graph.Clear(&e.blocks[record.annex].Block, 0, e.release)
		e.freeBlock(e.blocks[record.annex])
	}
	b.extraNodes -= e.graph.Clear(&b.Block, lane, e.release)
	e.places[slot].at = 0
	record.annex = 0
	record.opened = 0
	wasFull := b.used == ^uint64(0)
	b.used &^= bit
	b.personal &^= bit
	b.redefined &^= bit
	b.annexed &^= bit
	b.sweepable = true
	if wasFull {
		s := e.stockOf(b.layout)
		s.room = append(s.room, b.ID)
	} else if b.used == 0 {
		e.retire(b)
	}
}

// release frees what a node that is about to be gone has of its own.
func (e *Engine) release(n node) {
	b := e.blockOf(n)
	e.follow(b, n.Row, n.Lane())
	if b.PeekSide(n.Row, n.Lane()).Note != 0 {
		side := b.Side(n.Row, n.Lane())
		e.privates.Free(side.Note)
		side.Note = 0
	}
}

// annexOf returns an entity's annex, making it if need be.
func (e *Engine) annexOf(slot uint32) *block {
	record := e.entityAt(slot)
	if record.annex == 0 {
		annex := e.newLoneBlock(e.bareLayout())
		annex.handles = append(annex.handles, e.handleOf(slot))
		annex.isAnnex = true
		annex.used = 1
		record.annex = annex.ID
		b, lane := e.home(slot)
		b.annexed |= 1 << lane
		e.graph.Edits.Note(b.ID)
	}
	return e.blocks[record.annex]
}
