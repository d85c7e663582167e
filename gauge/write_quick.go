package gauge

import (
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// This file is a shortcut for the commonest commit: a few writes to different bases that the
// templates have. It works on the cells directly. Whatever it cannot do, it leaves untouched for write_commit.go.

// A quickWrite is where a write goes that has been worked out and is yet to be made.
type quickWrite struct {
	block *block
	entry *entry
	lane  uint
	// max is a pool's, as it is now.
	max float64
}

// commitOne reports whether it has made a write to a base whose bounds are plain numbers. Most parts have just one such.
func (e *Engine) commitOne(w *act.Write) bool {
	b, lane := e.home(w.Entity.Slot())
	en := b.quickEntry(w.Attr).entry
	if en == nil || en.attr != w.Attr || !en.writable || en.moves || b.redefined>>(lane&63)&1 != 0 {
		return false
	}
	row := en.plain[storedNode]
	cell := b.Cell(row, lane)
	if !workOutWithin(w, *cell, en.baseLimits) {
		return false
	}
	e.usedRows.note(row)
	if *cell != w.After {
		e.graph.WillChange(&b.Block, row, 1<<(lane&63))
		*cell = w.After
	}
	return true
}

// workOutWithin fills a write in from its base, which may be none, and reports whether all of it is finite. Adding 0 turns −0 into 0.
func workOutWithin(w *act.Write, base float64, limits calc.Bounds) bool {
	before := 0.0
	if !isNone(base) {
		before = limits.Clamp(base) + 0
	}
	wanted := act.Operate(w.Op, before, w.Amount) + 0
	w.Before = before
	w.Wanted = wanted
	w.After = limits.Clamp(wanted) + 0
	w.IsRepeat = false
	w.IsOverridden = false
	return num.Finite(wanted) && num.Finite(w.Amount)
}

// commitQuickly reports whether it has made the writes. The bounds must be the
// same before and after, which is all that the general way has to look out for.
func (e *Engine) commitQuickly(writes []act.Write) bool {
	if len(writes) > searchWrites {
		return false
	}
	quick := e.writer.quick[:len(writes)]
	boundsMayMove := false
	for i := range writes {
		w := &writes[i]
		for j := range i {
			if writes[j].Attr == w.Attr && writes[j].Entity == w.Entity {
				return false
			}
		}
		if !e.stageQuickly(w, &quick[i]) {
			return false
		}
		boundsMayMove = boundsMayMove || quick[i].entry.moves
	}
	if boundsMayMove {
		return e.storeMoving(writes, quick)
	}
	for i := range writes {
		q := &quick[i]
		row := q.entry.plain[storedNode]
		if cell := q.block.Cell(row, q.lane); *cell != writes[i].After {
			e.graph.WillChange(&q.block.Block, row, 1<<(q.lane&63))
			*cell = writes[i].After
		}
	}
	return true
}

// stageQuickly works out a write, and reports whether it can be made the quick way.
func (e *Engine) stageQuickly(w *act.Write, q *quickWrite) bool {
	b, lane := e.home(w.Entity.Slot())
	en := b.quickEntry(w.Attr).entry
	if en == nil || en.attr != w.Attr {
		en = b.layout.entry(w.Attr)
	}
	if en == nil || !en.writable || b.redefined>>lane&1 != 0 {
		return false
	}
	q.block = b
	q.entry = en
	q.lane = lane
	e.usedRows.note(en.plain[storedNode])
	base := *b.Cell(en.plain[storedNode], lane)
	limits := en.baseLimits
	if en.moves {
		base, limits = e.stageMoving(q, base)
	}
	return workOutWithin(w, base, limits)
}

// stageMoving returns the base to start from, and its bounds, for a pool or an attribute with a formula for a bound.
func (e *Engine) stageMoving(q *quickWrite, stored float64) (base float64, limits calc.Bounds) {
	b := q.block
	en := q.entry
	for _, row := range en.boundRows() {
		if b.Rows[row].Fresh>>q.lane&1 == 0 {
			e.refresh(b, row, q.lane, 0)
		}
	}
	base = stored
	limits = b.limitsInCells(en, q.lane)
	q.max = none()
	if d := en.def; d.Pool != calc.NoPool {
		base = d.Pool.Apply(stored, *b.Cell(en.plain[lastMaxNode], q.lane), limits)
		q.max = limits.Max
	}
	return base, en.def.BoundsOfBase(limits)
}

// boundRows returns the rows of the bounds that are formulas. In place of any other it has row 0, which is always fresh.
func (en *entry) boundRows() (rows [2]uint32) {
	if en.def.Min != nil {
		rows[0] = en.plain[minNode]
	}
	if en.def.Max != nil {
		rows[1] = en.plain[maxNode]
	}
	return rows
}

// storeMoving makes staged writes unless they would move their own bounds, which are fresh. It finds that out by
// marking what the writes will. That does no harm if they must then be made the general way.
func (e *Engine) storeMoving(writes []act.Write, quick []quickWrite) bool {
	for i := range quick {
		q := &quick[i] // All that reads a pool's last max reads its base too.
		e.graph.WillChange(&q.block.Block, q.entry.plain[storedNode], 1<<(q.lane&63))
	}
	for i := range quick {
		q := &quick[i]
		for _, row := range q.entry.boundRows() {
			if q.block.Rows[row].Fresh>>q.lane&1 == 0 {
				return false
			}
		}
	}
	for i := range quick {
		q := &quick[i]
		*q.block.Cell(q.entry.plain[storedNode], q.lane) = writes[i].After
		if q.entry.moves && num.Finite(q.max) {
			e.setCell(q.block, q.entry.plain[lastMaxNode], q.lane, q.max)
		}
	}
	return true
}

// baseToPayFrom returns the base that a write would start from, and the bounds of the attribute.
func (e *Engine) baseToPayFrom(slot uint32, attr ID) (float64, calc.Bounds) {
	var q quickWrite
	w := act.Write{Entity: e.handleOf(slot).entity(), Attr: attr}
	if !e.takesNoShortcuts && !e.inGameCode() && e.stageQuickly(&w, &q) {
		return w.Before, q.block.limitsInCells(q.entry, q.lane)
	}
	d := e.definitionOf(slot, attr)
	limits := e.limitsOf(slot, attr, d)
	return e.baseWithin(baseKey{slot, attr}, d, limits), limits
}
