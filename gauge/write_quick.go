package gauge

import (
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// A quickWrite is a write that has been worked out and is yet to be made.
type quickWrite struct {
	entry                      *entry
	at                         blocks.Place
	before, wanted, after, max float64
}

// commitQuickly makes a few writes to different bases that the templates have, and reports whether it did.
// The bounds must be the same before and after, which is all that the long way has to look out for.
func (e *Engine) commitQuickly(writes []Write) bool {
	if len(writes) > searchWrites || e.evaluator.general {
		return false
	}
	quick, moving := e.writer.quick[:len(writes)], false
	for i := range quick {
		w, q := &writes[i], &quick[i]
		if w.Entity.engine != e || !e.isAlive(w.Entity.handle) {
			return false
		}
		at := e.places[w.Entity.slot].at
		b := e.blocks[at.Block()]
		en := b.layout.entry(w.Attribute)
		if en == nil || !en.writable || b.redefined&at.Mask() != 0 {
			return false
		}
		for j := range i {
			if quick[j].entry == en && quick[j].at == at {
				return false
			}
		}
		cell := b.Cell(en.plain[storedNode], at.Lane())
		before, limits := *cell, en.baseLimits
		if q.entry, q.at = en, at; en.moves {
			before, limits = e.movingBase(b, q)
			moving = true
		}
		if isNone(before) {
			before = 0
		} else {
			before = limits.Clamp(before) + 0 // adding 0 turns −0 into 0
		}
		wanted := w.Op.write(before, w.Amount) + 0
		if !num.Finite(wanted) || !num.Finite(w.Amount) {
			return false
		}
		after := limits.Clamp(wanted) + 0
		if len(quick) == 1 && !moving { // the commonest by far, and it has nothing to wait for
			if w.Before, w.Wanted, w.After = before, wanted, after; *cell != after {
				e.graph.WillChange(&b.Block, en.plain[storedNode], at.Mask())
				*cell = after
			}
			return true
		}
		q.before, q.wanted, q.after = before, wanted, after
	}
	if moving && !e.keepBounds(quick) {
		return false
	}
	for i := range quick {
		w, q := &writes[i], &quick[i]
		b := e.blocks[q.at.Block()]
		w.Before, w.Wanted, w.After = q.before, q.wanted, q.after
		if e.setCell(b, q.entry.plain[storedNode], q.at.Lane(), q.after); q.entry.moves && num.Finite(q.max) {
			e.setCell(b, q.entry.plain[lastMaxNode], q.at.Lane(), q.max)
		}
	}
	return true
}

// movingBase returns the base of a pool or of an attribute with a formula for a bound, and the bounds that a write to it has. It notes a pool's max.
func (e *Engine) movingBase(b *block, q *quickWrite) (float64, calc.Bounds) {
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
	return base, d.boundsOfBase(limits)
}

// keepBounds reports whether the bounds of some writes, which are fresh, stay as they are when those are made.
// It finds out by marking what the writes will, which does no harm if they must then be made the long way.
func (e *Engine) keepBounds(quick []quickWrite) bool {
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
	return true
}
