package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/grid"
)

// mayOpenRow reports whether an entity may add a row to its block. Rows that
// many lanes use pay for more, and no one entity can take them all.
func (b *block) mayOpenRow(record *entity) bool {
	if int(record.opened) >= 32+b.extraNodes/16 {
		return false
	}
	limit := 96 + b.extraNodes/8
	if len(b.extra.entries)-len(b.unusedRows) >= limit && b.sweepable {
		b.sweep()
	}
	return len(b.extra.entries)-len(b.unusedRows) < limit
}

// openRow adds a row for a key.
func (e *Engine) openRow(b *block, k key) (row uint32) {
	if n := len(b.unusedRows); n > 0 {
		row = b.unusedRows[n-1]
		b.unusedRows = b.unusedRows[:n-1]
		e.rerouted() // A node that a restore has taken away may still have a bookmark in this row.
	} else {
		row = e.addRow(b, max(3, len(b.extra.entries)/2))
	}
	b.extra.put(row, k)
	return row
}

// mostRowsInSlab is how many extra rows a block can have in a slab, where all its neighbours pay for them too.
const mostRowsInSlab = 16

func (e *Engine) addRow(b *block, spare int) uint32 {
	if len(b.Rows) == b.Room() && len(b.Rows)-int(b.extra.first) >= mostRowsInSlab {
		e.leaveSlab(b)
	}
	if len(b.Rows) >= min(b.Room(), cap(b.Rows)) {
		e.rerouted()
	}
	b.kernels = append(b.kernels, nil)
	return b.AddRow(spare)
}

// sweep takes back the extra rows that no lane has any more.
func (b *block) sweep() {
	b.RemoveReaders()
	gone := func(k *calc.Kernel) bool { return b.Rows[k.Self].Live == 0 }
	for row := b.extra.first; int(row) < len(b.Rows); row++ {
		if k := b.kernels[row]; k != nil && gone(k) {
			b.kernels[row] = nil
		} else if k != nil && slices.ContainsFunc(k.Path, gone) {
			pathless := *k
			pathless.Path = nil
			b.kernels[row] = &pathless
		}
	}
	for row := b.extra.first; int(row) < len(b.Rows); row++ {
		if r, k := &b.Rows[row], b.key(row); r.Live == 0 && !r.IsRead() && *k != unusedKey() {
			*k = unusedKey()
			b.unusedRows = append(b.unusedRows, row)
		}
	}
	b.extra.reindex()
	b.sweepable = false
}

// wire gives an extra row its kernel.
func (e *Engine) wire(b *block, row uint32, inputs []calc.Input) {
	shared := &recipe{}
	rows := make([]uint32, len(inputs))
	name := *b.key(row)
	shared.gather(&world{Catalog: e.rules.Catalog, entry: b.layout.entry(name.attr)}, name.on(0))
	for i, in := range inputs {
		rows[i] = in.Row
	}
	k := shared.kernel(rows, row)
	findPath(k, b.kernels, b.isStored)
	b.AddReader(row, rows)
	b.setKernel(row, k)
	if b.Width == grid.MaxWidth {
		e.stockOf(b.layout).model = b.ID
	}
}

func (b *block) isStored(row uint32) bool { return b.key(row).stored() }

func (b *block) setKernel(row uint32, k *calc.Kernel) {
	if own := b.numbersOf(&b.Rows[row]); own != nil {
		own.Reset()
		own.Widen(k, int(b.Width))
	}
	b.kernels[row] = k
}

// extendPath lets the path of a row that was just wired go through the extra rows that it reads, which it wires too.
func (e *Engine) extendPath(b *block, row uint32, lane uint) {
	l := &e.evaluator.linker
	k := *b.kernels[row]
	longer := false // k is a copy, since another block may have taken the kernel over meanwhile.
	l.depth++
	for _, in := range k.Inputs {
		if b.kernels[in] == nil && b.Rows[in].Unlinked>>lane&1 != 0 && l.depth < maxPathRows {
			e.relink(b, in, lane)
			longer = true
		}
	}
	l.depth--
	if longer {
		findPath(&k, b.kernels, b.isStored)
		b.kernels[row] = &k
	}
}

// maxImitated is the most rows that a block takes over from another, since it may have no use for some.
const maxImitated = 12

// imitate gives a block the further rows of another of its layout, if a key is among them, and returns the key's row, or 0.
// Blocks whose entities are asked the same so share their kernels and lists of readers.
func (e *Engine) imitate(b *block, k key) uint32 {
	model := e.modelFor(b, k)
	if model == nil {
		return 0
	}
	for row := b.extra.first; int(row) < len(model.Rows); row++ {
		if int(row) == len(b.Rows) {
			e.addRow(b, len(model.Rows)-1-int(row))
		}
		if b.kernels[row] != model.kernels[row] {
			b.setKernel(row, model.kernels[row])
		}
	}
	b.extra.copyFrom(&model.extra)
	b.ShareReaders(&model.Block)
	b.stacksRead |= model.stacksRead
	return b.extra.find(k)
}

// modelFor returns a block that has a row for a key and that b can imitate, or nil. That is b itself as it was
// before a restore, since a simulator or a search soon asks the same again, or else the last to have wired a row.
func (e *Engine) modelFor(b *block, k key) *block {
	if b.isAnnex || e.takesNoShortcuts {
		return nil
	}
	s := e.stockOf(b.layout)
	if s.undone != nil && s.undone.ID == b.ID && b.leadsUpTo(s.undone, k) {
		b.sweepable = true // Some of those rows may be of no use this time.
		return s.undone
	}
	model := e.blockWith(s.model, b.layout)
	if b.Width == grid.MaxWidth && model != nil && len(model.Rows)-len(b.Rows) <= maxImitated && b.leadsUpTo(model, k) {
		return model
	}
	return nil
}

// keepUndone is for a block that a restore is about to take some rows from.
func (e *Engine) keepUndone(b *block) {
	s := e.stockOf(b.layout)
	if s.undone == nil {
		s.undone = &block{}
	}
	s.undone.copyFrom(b, 0)
}

// leadsUpTo reports whether another block has all the rows and kernels of this one, and a further one for a key.
func (b *block) leadsUpTo(model *block, k key) bool {
	if int(model.extra.find(k)) < len(b.Rows) || len(b.unusedRows)+len(model.unusedRows) > 0 {
		return false
	}
	for row := b.extra.first; int(row) < len(b.Rows); row++ {
		if *b.key(row) != *model.key(row) || b.kernels[row] != nil && b.kernels[row] != model.kernels[row] {
			return false
		}
	}
	return true
}
