package gauge

import (
	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/vector"
)

// A block's parts lie apart in memory, and the CPU cannot guess the next. In a large world
// most of a tick would be spent waiting for them, so they are asked for while earlier blocks are worked on.
const (
	cachedBlocks = 256 // about how many the caches keep from one tick to the next
	headerLines  = 5   // the fields of a block that evaluating it needs
	lineSize     = 64  // which is that of a Row too
	cellSize     = 8
	ownLines     = 4 // of a calc.Own
)

// prefetchAhead takes each of the three blocks after the i-th one step on. Each step needs what the one before has loaded.
func (e *Engine) prefetchAhead(ids []uint32, i int) {
	if e.takesNoShortcuts {
		return
	}
	if i+3 < len(ids) {
		vector.Prefetch(e.blocks[ids[i+3]], headerLines)
	}
	if i+2 < len(ids) {
		if b := e.blocks[ids[i+2]]; b != nil {
			b.prefetchRows(b.Stale)
			vector.Prefetch(&b.kernels[0], min(len(b.kernels), 64)*cellSize/lineSize+1)
			if len(b.numbers) > 0 {
				vector.Prefetch(&b.numbers[0], ownLines*min(len(b.numbers), 32))
				b.PrefetchDetails()
			}
		}
	}
	if i+1 < len(ids) && e.blocks[ids[i+1]] != nil {
		e.blocks[ids[i+1]].prefetchStale()
	}
}

func (b *block) prefetchRows(rows blocks.RowSet) {
	for first := 0; first < len(b.Rows); first += 64 {
		vector.PrefetchEach(&b.Rows[first], rows.From(first), lineSize, 1)
	}
}

// prefetchStale asks for the cells that evaluating a block will write and read.
func (b *block) prefetchStale() {
	rows := b.Stale
	lanes := uint64(0)
	for row := range b.Stale.Below(len(b.Rows)) {
		r := &b.Rows[row]
		if r.Numbers != 0 && severalOf(r.Stale()) {
			b.numbersOf(r).Prefetch()
			b.PrefetchLinks(row)
		}
		lanes |= r.Stale()
		if b.kernels[row] != nil {
			for _, in := range b.kernels[row].Inputs {
				rows.Add(in)
			}
		}
	}
	b.prefetchCells(rows, lanes)
	if severalOf(lanes) {
		b.prefetchRows(rows)
	}
}

func (b *block) prefetchCells(rows blocks.RowSet, lanes uint64) {
	size := cellSize * int(b.Stride)
	for first := 0; first < len(b.Rows); first += 64 {
		if severalOf(lanes) {
			vector.PrefetchEach(b.Cell(uint32(first), 0), rows.From(first), size, cellSize*int(b.Width)/lineSize)
			continue
		}
		for lane := range blocks.EachLane(lanes) {
			vector.PrefetchEach(b.Cell(uint32(first), lane), rows.From(first), size, 1)
		}
	}
}

// prefetchRuns is prefetchAhead for the runs of a bulk write to some row.
func (e *Engine) prefetchRuns(runs []laneRun, i int) {
	if i+4 < len(runs) {
		vector.Prefetch(e.blocks[runs[i+4].at.Block()], headerLines)
	}
	if i+2 < len(runs) {
		run := &runs[i+2]
		b := e.blocks[run.at.Block()]
		row := run.entry.plain[storedNode]
		vector.Prefetch(b.Cell(row, run.at.Lane()), int(run.count)*cellSize/lineSize)
		vector.Prefetch(&b.Rows[row], 1)
		if run.count > 1 {
			b.PrefetchDetails()
		}
	}
	if i+1 < len(runs) {
		b := e.blocks[runs[i+1].at.Block()]
		b.prefetchRows(b.Rows[runs[i+1].entry.plain[storedNode]].Readers())
	}
}

// usedRows has the rows, by their last six bits, that rules have read or written in this step of time, and in the one before.
type usedRows struct{ now, before uint64 }

func (u *usedRows) note(row uint32) { u.now |= 1 << (row & 63) }

func (u *usedRows) startStep() { *u = usedRows{before: u.now} }

// prefetchActing asks for what rules are likely to use of some entities that will act, one pointer deeper for each that is nearer.
// Any of them may be gone. It returns the first source of the first alias of the nearest, or 0.
func (e *Engine) prefetchActing(slots [5]uint32) (partner act.Entity) {
	var list *aliasList
	var record *aliasRecord
	if i := e.entityAt(slots[3]).aliases; i != 0 {
		list = e.aliases.At(i)
	}
	if all := e.aliasListOf(slots[2]); len(all) > 0 {
		record = &all[0]
	}
	source := e.aliasListOf(slots[1]).firstSource()
	vector.PrefetchAll(e.entityAt(slots[4]), &e.places[slots[4]], list, record, source)
	b, lane := e.home(slots[1])
	used := e.usedRows.before & (1<<len(b.Rows) - 1)
	vector.PrefetchEach(b.Cell(0, lane), used, cellSize*int(b.Stride), 1)
	if b.ID != e.places[slots[0]].at.Block() {
		vector.PrefetchEach(&b.Rows[0], used, lineSize, 1)
	}
	if nearest := e.aliasListOf(slots[0]).firstSource(); nearest != nil {
		return *nearest
	}
	return 0
}

// firstSource returns where the first source of the first alias is kept, or nil.
func (l aliasList) firstSource() *act.Entity {
	if len(l) == 0 || len(l[0].sources) == 0 {
		return nil
	}
	return &l[0].sources[0]
}
