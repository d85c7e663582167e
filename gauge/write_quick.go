package gauge

import (
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// A quickWrite is a write that has been worked out and is yet to be made.
type quickWrite struct {
	at     blocks.Place
	op     Op
	amount float64
	// The rest is filled in when it is staged.
	entry                      *entry
	before, wanted, after, max float64
}

// commitQuickly makes a few writes to different bases that the templates have, and reports whether it did.
// The bounds must be the same before and after, which is all that the long way has to look out for.
func (e *Engine) commitQuickly(writes []Write) bool {
	if len(writes) > searchWrites || e.evaluator.general {
		return false
	}
	quick := e.writer.quick[:len(writes)]
	for i := range quick {
		w, q := &writes[i], &quick[i]
		if w.Entity.engine != e || !e.isAlive(w.Entity.handle) {
			return false
		}
		if q.at, q.op, q.amount = e.places[w.Entity.slot].at, w.Op, w.Amount; !e.stageQuickly(q, w.Attribute) {
			return false
		}
		for j := range i {
			if quick[j].entry == q.entry && quick[j].at == q.at {
				return false
			}
		}
	}
	if !e.storeQuickly(quick) {
		return false
	}
	for i := range quick {
		w, q := &writes[i], &quick[i]
		w.Before, w.Wanted, w.After = q.before, q.wanted, q.after
	}
	return true
}

// stageQuickly works out a write, and reports whether it can be made the quick way.
func (e *Engine) stageQuickly(q *quickWrite, attr ID) bool {
	b := e.blocks[q.at.Block()]
	en := b.layout.entry(attr)
	if q.entry = en; en == nil || !en.writable || b.redefined&q.at.Mask() != 0 || !num.Finite(q.amount) {
		return false
	} else if en.moves {
		return e.stageMoving(b, q)
	}
	e.call.rows.note(en.plain[storedNode])
	before := *b.Cell(en.plain[storedNode], q.at.Lane())
	if isNone(before) {
		before = 0
	} else {
		before = en.baseLimits.Clamp(before) + 0 // adding 0 turns −0 into 0
	}
	wanted := q.op.write(before, q.amount) + 0
	q.before, q.wanted, q.after = before, wanted, en.baseLimits.Clamp(wanted)+0
	return num.Finite(wanted)
}

// stageMoving is stageQuickly for a pool, or an attribute with a formula for a bound.
func (e *Engine) stageMoving(b *block, q *quickWrite) bool {
	en, lane := q.entry, q.at.Lane()
	for kind, f := range en.def.boundFormulas {
		if row := en.plain[kind]; f != nil && b.Rows[row].Fresh&q.at.Mask() == 0 {
			e.refresh(b, row, lane, 0)
		}
	}
	d, base, limits := en.def, *b.Cell(en.plain[storedNode], lane), b.limitsInCells(en, lane)
	if q.max = none(); d.Pool != calc.NoPool {
		base, q.max = d.Pool.Apply(base, *b.Cell(en.plain[lastMaxNode], lane), limits), limits.Max
	}
	limits = d.boundsOfBase(limits)
	if q.before = 0; !isNone(base) {
		q.before = limits.Clamp(base) + 0
	}
	q.wanted = q.op.write(q.before, q.amount) + 0
	q.after = limits.Clamp(q.wanted) + 0
	return num.Finite(q.wanted)
}

// storeQuickly makes staged writes, unless they would move their own bounds, and reports whether it did.
func (e *Engine) storeQuickly(quick []quickWrite) bool {
	for i := range quick {
		if quick[i].entry.moves {
			return e.storeMoving(quick)
		}
	}
	for i := range quick {
		q := &quick[i]
		b, row := e.graph.Block(q.at), q.entry.plain[storedNode]
		if cell := b.Cell(row, q.at.Lane()); *cell != q.after {
			e.graph.WillChange(b, row, q.at.Mask())
			*cell = q.after
		}
	}
	return true
}

// storeMoving finds out whether the bounds, which are fresh, stay as they are by marking what the
// writes will. That does no harm if they must then be made the long way.
func (e *Engine) storeMoving(quick []quickWrite) bool {
	for i := range quick {
		q := &quick[i]
		e.graph.WillChange(e.graph.Block(q.at), q.entry.plain[storedNode], q.at.Mask()) // all that reads a pool's last max reads its base too
	}
	for i := range quick {
		q := &quick[i]
		for kind, f := range q.entry.def.boundFormulas {
			if f != nil && !e.graph.IsFresh(node{Place: q.at, Row: q.entry.plain[kind]}) {
				return false
			}
		}
	}
	for i := range quick {
		q := &quick[i]
		b := e.blocks[q.at.Block()]
		if *b.Cell(q.entry.plain[storedNode], q.at.Lane()) = q.after; q.entry.moves && num.Finite(q.max) {
			e.setCell(b, q.entry.plain[lastMaxNode], q.at.Lane(), q.max)
		}
	}
	return true
}
