package gauge

import (
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// This file is a shortcut for the commonest commit: a few writes to different bases that the
// templates have. It works on the cells directly. Whatever it cannot do, it leaves untouched for write_commit.go.

// mostQuickWrites keeps the search for two writes to one base short.
const mostQuickWrites = 16

// A quickWrite is where a write goes that has been worked out and is yet to be made.
type quickWrite struct {
	block *block
	entry *entry
	lane  uint
	base  *float64
	// max is a pool's, as it is now.
	max float64
}

// commit makes all the writes, which are to live entities, or none. Most parts have just one, to a base whose bounds are at rest.
func (e *Engine) commit(writes []act.Write) error {
	if len(writes) != 1 || e.takesNoShortcuts {
		return e.commitSeveral(writes)
	}
	w := &writes[0]
	b, lane := e.home(w.Entity.Slot())
	en := b.writableEntry(w.Attr, lane)
	if en == nil {
		return e.commitSeveral(writes)
	}
	row := en.plain[storedNode]
	cell := b.Cell(row, lane)
	limits, isAtRest := en.baseLimits, true
	if en.moves {
		limits, isAtRest = b.boundsAtRest(en, lane)
		limits = en.def.BoundsOfBase(limits)
	}
	if !isAtRest || !workOutWithin(w, *cell, limits) {
		return e.commitSeveral(writes)
	}
	e.usedRows.note(row)
	if *cell == w.After && !en.moves {
		return nil
	}
	e.graph.WillChange(&b.Block, row, 1<<(lane&63))
	if en.moves && !b.hasFreshBounds(en, lane) { // They read the base, so it has to be clamped anew.
		return e.commitSeveral(writes)
	}
	*cell = w.After
	return nil
}

// writableEntry returns the entry of an attribute that a lane has just as its template does, or nil. It may also miss one.
func (b *block) writableEntry(attr ID, lane uint) *entry {
	if en := b.quickEntry(attr).entry; en != nil && en.attr == attr && en.writable && b.redefined>>(lane&63)&1 == 0 {
		return en
	}
	return nil
}

// boundsAtRest returns the bounds of an attribute if those are fresh and, for a pool, it has been settled under them.
func (b *block) boundsAtRest(en *entry, lane uint) (limits calc.Bounds, isAtRest bool) {
	if !b.hasFreshBounds(en, lane) {
		return limits, false
	}
	limits = b.limitsInCells(en, lane)
	if en.def.Pool == calc.NoPool {
		return limits, true
	}
	isSettled := *b.Cell(en.plain[lastMaxNode], lane) == limits.Max && !isNone(*b.Cell(en.plain[storedNode], lane))
	return limits, isSettled
}

func (b *block) hasFreshBounds(en *entry, lane uint) bool {
	return (b.Rows[en.minRow].Fresh&b.Rows[en.maxRow].Fresh)>>(lane&63)&1 != 0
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
	if len(writes) > mostQuickWrites {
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
		if after := writes[i].After; *q.base != after {
			e.graph.WillChange(&q.block.Block, q.entry.plain[storedNode], 1<<(q.lane&63))
			*q.base = after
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
	q.base = b.Cell(en.plain[storedNode], lane)
	base := *q.base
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
	for _, row := range [...]uint32{en.minRow, en.maxRow} {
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

// storeMoving makes staged writes unless they would move their own bounds, which are fresh. It finds that out by
// marking what the writes will. That does no harm if they must then be made the general way.
func (e *Engine) storeMoving(writes []act.Write, quick []quickWrite) bool {
	for i := range quick {
		q := &quick[i] // All that reads a pool's last max reads its base too.
		e.graph.WillChange(&q.block.Block, q.entry.plain[storedNode], 1<<(q.lane&63))
	}
	for i := range quick {
		if q := &quick[i]; !q.block.hasFreshBounds(q.entry, q.lane) {
			return false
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
	b, lane := e.home(slot)
	if en := b.writableEntry(attr, lane); en != nil && !e.takesNoShortcuts {
		limits, isAtRest := b.boundsAtRest(en, lane)
		if base := *b.Cell(en.plain[storedNode], lane); isAtRest && !isNone(base) {
			return en.def.ClampBase(base, limits) + 0, limits
		}
	}
	d := e.definitionOf(slot, attr)
	limits := e.limitsOf(slot, attr, d)
	return e.baseWithin(baseKey{slot, attr}, d, limits), limits
}
