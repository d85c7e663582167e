package gauge

import (
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/vector"
)

// A poolRef names one pool of some lanes of a block.
type poolRef struct {
	block uint32
	attr  ID
	lanes uint64
}

// A startingPool is a pool of one entity, with its new state while that is worked out.
type startingPool struct {
	baseKey
	base, max float64
}

// startPools takes the max of each pool in writer.starting as the one its policy
// starts from, and queues it. All are worked out first, since one may read another.
func (e *Engine) startPools() {
	pools := e.writer.starting
	for i := range pools {
		p := &pools[i]
		p.max = e.limitsOf(p.slot, p.attr, e.definitionOf(p.slot, p.attr)).Max
	}
	for _, p := range pools {
		e.queuePool(p.slot, p.attr)
		if num.Finite(p.max) {
			e.setStored(p.slot, p.attr, lastMaxNode, p.max)
		}
	}
	e.writer.starting = pools[:0]
}

// queuePool has a pool settled at the next chance. From then on its bound
// nodes are armed, and queue it whenever they go stale.
func (e *Engine) queuePool(slot uint32, attr ID) {
	at := e.places[slot].at
	e.queuePools(poolRef{at.Block(), attr, at.Mask()})
}

// recentPools is how far back the queue is searched for an entry to join. It is about how many pools a sheet has.
const recentPools = 6

func (e *Engine) queuePools(p poolRef) {
	for i := len(e.unsettled) - 1; i >= max(len(e.unsettled)-recentPools, 0) && e.unsettled[i].block == p.block; i-- {
		if e.unsettled[i].attr == p.attr {
			e.unsettled[i].lanes |= p.lanes
			return
		}
	}
	e.unsettled = append(e.unsettled, p)
}

// poolBase returns what a pool's base reads as within the given bounds.
func (e *Engine) poolBase(slot uint32, attr ID, d *compile.Definition, limits calc.Bounds) float64 {
	return d.Pool.Apply(e.stored(slot, attr, storedNode), e.stored(slot, attr, lastMaxNode), limits)
}

// settlePools stores the policy of each queued pool. All bounds are worked out
// before any base is stored, so their order does not matter.
func (e *Engine) settlePools() {
	if len(e.unsettled) == 0 {
		return
	}
	queue := e.unsettled
	e.unsettled = e.writer.settling[:0]
	e.writer.settling = queue
	for i := range queue {
		e.workOutBounds(&queue[i])
	}
	for _, p := range queue {
		if p.lanes != 0 {
			e.settleLanes(e.blocks[p.block], p.attr, p.lanes)
		}
	}
	for _, p := range e.writer.starting {
		e.setStored(p.slot, p.attr, storedNode, positiveZero(p.base))
		e.setStored(p.slot, p.attr, lastMaxNode, p.max)
	}
	e.writer.starting = e.writer.starting[:0]
}

// workOutBounds leaves in p the lanes that have the template's pool, with their
// bounds in their cells. An entity's own pool goes to writer.starting.
//
// The lanes may since have gone to other entities. Settling one of those changes nothing, or is due anyway.
func (e *Engine) workOutBounds(p *poolRef) {
	b := e.blocks[p.block]
	if b == nil || b.isAnnex {
		p.lanes = 0
		return
	}
	for lane := range blocks.EachLane(p.lanes & b.redefined) {
		e.workOutOwnPool(b.handles[lane].slot, p.attr)
	}
	en := b.layout.entry(p.attr)
	p.lanes &= b.used &^ b.redefined
	if en == nil || en.def == nil || en.def.Pool == calc.NoPool {
		p.lanes = 0
		return
	}
	e.graph.Edits.Note(b.ID)
	for _, bound := range boundFormulas(en.def) {
		if row := en.plain[bound.kind]; bound.formula != nil {
			e.evaluator.workers.main(e).run(b, row, p.lanes&^b.Rows[row].Fresh, 0)
			b.Arm(row, p.lanes)
		}
	}
}

func (e *Engine) workOutOwnPool(slot uint32, attr ID) {
	d := e.definitionOf(slot, attr)
	if d.Pool == calc.NoPool {
		return
	}
	limits := e.limitsOf(slot, attr, d)
	for _, bound := range boundFormulas(d) {
		if bound.formula != nil {
			n := e.materialise(slot, key{attr: attr, kind: bound.kind})
			e.graph.Edits.Note(n.Block())
			e.blockOf(n).Arm(n.Row, n.Mask())
		}
	}
	if num.Finite(limits.Max) {
		e.writer.starting = append(e.writer.starting, startingPool{baseKey{slot, attr}, e.poolBase(slot, attr, d, limits), limits.Max})
	}
}

// settleLanes stores the policy of a template's pool. A bound's cell is still good, even if storing another pool has made it stale.
func (e *Engine) settleLanes(b *block, attr ID, lanes uint64) {
	en := b.layout.entry(attr)
	baseRow := en.plain[storedNode]
	lastRow := en.plain[lastMaxNode]
	if severalOf(lanes) && !e.takesNoShortcuts {
		var low, high []float64
		if en.def.Min != nil {
			low = b.Column(en.plain[minNode])
		}
		if en.def.Max != nil {
			high = b.Column(en.plain[maxNode])
		}
		bases, highest, good := e.evaluator.workers.main(e).calc.Settle(&en.def.Definition, b.Column(baseRow), b.Column(lastRow), low, high)
		e.setColumn(b, baseRow, bases, lanes&good)
		e.setColumn(b, lastRow, highest, lanes&good)
		lanes &^= good
	}
	for lane := range blocks.EachLane(lanes) {
		if limits := b.limitsInCells(en, lane); num.Finite(limits.Max) {
			e.setCell(b, baseRow, lane, positiveZero(en.def.Pool.Apply(*b.Cell(baseRow, lane), *b.Cell(lastRow, lane), limits)))
			e.setCell(b, lastRow, lane, limits.Max)
		}
	}
}

// limitsInCells returns the bounds of a template's attribute as they were last worked out.
func (b *block) limitsInCells(en *entry, lane uint) calc.Bounds {
	limits := en.def.Limits
	if en.minRow != 0 {
		limits.Min = *b.Cell(en.minRow, lane)
	}
	if en.maxRow != 0 {
		limits.Max = *b.Cell(en.maxRow, lane)
	}
	if en.def.Pool != calc.NoPool {
		return limits.OfPool()
	}
	return limits
}

// setColumn writes finite values to some lanes of a stored row.
func (e *Engine) setColumn(b *block, row uint32, values []float64, lanes uint64) {
	lanes &= vector.Differ(b.Column(row), values)
	if lanes != 0 {
		e.graph.WillChange(&b.Block, row, lanes)
		vector.Store(b.Column(row), values, lanes)
	}
}

func (e *Engine) setCell(b *block, row uint32, lane uint, x float64) {
	if cell := b.Cell(row, lane); *cell != x && !(isNone(x) && isNone(*cell)) {
		e.graph.WillChange(&b.Block, row, 1<<(lane&63))
		*cell = x
	}
}
