package gauge

import (
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/vector"
)

// A journal holds what watched nodes were at the last Update.
//
// A node that someone subscribed to is armed while it is fresh. The first
// write that makes it stale disarms it and adds an entry; Update compares,
// and arms it again. Nodes nobody subscribed to never come this way.
type journal struct {
	runs    []journalRun
	entries []journalEntry
}

// A journalRun is what the entries of some lanes of one row have in common.
type journalRun struct {
	Key
	block, row uint32
	baseRow    uint32 // if the template has one
	// rank orders the attributes of the entity's template by name. It is 0 for others.
	rank       uint32
	start, end uint32
	created    bool
}

// A journalEntry is for one node. One that has been dropped has the slot 0.
type journalEntry struct {
	handle
	old, oldBase float64
	// value and base are filled in when the journal is emptied.
	value, base float64
	run, lane   uint32
}

func (j *journal) copyFrom(src *journal) {
	j.runs, j.entries = append(j.runs[:0], src.runs...), append(j.entries[:0], src.entries...)
}

func (j *journal) empty() { j.runs, j.entries = j.runs[:0], j.entries[:0] }

// isLive reports whether an entry is still there, and so is its entity.
func (e *Engine) isLive(entry *journalEntry) bool { return entry.slot != 0 && e.isAlive(entry.handle) }

// wentStale is the graph's callback for armed nodes.
func (e *Engine) wentStale(id, row uint32, lanes uint64) {
	b := e.blocks[id]
	switch k := b.key(row); {
	case k.kind.isAlarm():
		e.alarms[k.kind-untilNode] = append(e.alarms[k.kind-untilNode], alarmRef{id, row, lanes})
	case k.kind == valueNode:
		e.journalNodes(b, row, lanes, false)
	case b.isAnnex:
		e.queuePool(b.handles[0].slot, k.attr)
	default:
		e.queuePools(poolRef{id, k.attr, lanes})
	}
}

func (e *Engine) journalNodes(b *block, row uint32, lanes uint64, created bool) {
	k, j := b.key(row), &e.journal
	first, count, number := len(j.entries), bits.OnesCount64(lanes), uint32(len(j.runs))
	run := journalRun{Key: Key{k.attr, k.query}, block: b.ID, row: row, start: uint32(first), end: uint32(first + count), created: created}
	if en := b.layout.entry(k.attr); en != nil {
		run.rank, run.baseRow = en.rank, en.plain[storedNode]
	}
	j.runs, j.entries = append(j.runs, run), slices.Grow(j.entries, count)[:first+count]
	added, values := j.entries[first:], b.Column(row)
	bases, held := b.basesOf(&run)
	for i, rest := 0, lanes; i < len(added); i, rest = i+1, rest&(rest-1) {
		lane, to := uint32(bits.TrailingZeros64(rest)), &added[i]
		to.handle, to.old, to.oldBase, to.run, to.lane = b.handles[lane], values[lane], bases[lane], number, lane
	}
	for i := 0; i < len(added) && lanes&^held != 0; i++ {
		if to := &added[i]; held>>to.lane&1 == 0 {
			to.oldBase = e.baseForEvents(to.slot, run.Attribute)
		}
	}
}

// basesOf returns a run's column of bases, and the lanes in which that has what baseForEvents would return.
func (b *block) basesOf(run *journalRun) (bases []float64, held uint64) {
	switch bases = b.Column(run.baseRow); {
	case run.baseRow != 0:
		return bases, vector.Finite(bases)
	case run.rank != 0:
		return bases, ^b.personal // row 0 has the 0 of an attribute that is only computed
	}
	return bases, 0
}

// baseForEvents returns the base as stored, or 0. A pool that has none yet
// counts as full, so getting its first base is no change. Nothing may be
// evaluated during a write, so its bounds are taken as their cells hold them.
func (e *Engine) baseForEvents(slot uint32, attr ID) float64 {
	if base := e.stored(slot, attr, storedNode); !isNone(base) {
		return base
	}
	d := e.definitionOf(slot, attr)
	if d.Pool == calc.NoPool {
		return 0
	}
	limits := d.Limits
	if d.min != nil {
		limits.Min = e.stored(slot, attr, minNode)
	}
	if d.max != nil {
		limits.Max = e.stored(slot, attr, maxNode)
	}
	return finiteOrZero(limits.OfPool().Max)
}

// armEntities is armAll as a public call. From inside a Go function, where
// nothing can be evaluated, it has to wait for the next Update.
func (e *Engine) armEntities(slots ...uint32) {
	if e.inGameCode() {
		e.observers.unarmed = true
		return
	}
	for _, slot := range slots {
		e.armAll(slot)
	}
	e.deliverReports()
}

// armAll arms the nodes of an entity that some subscription covers, and gives it those that some Watch does.
func (e *Engine) armAll(slot uint32) {
	for _, w := range e.observers.watches {
		w.materialise(slot)
	}
	for s := range e.observers.of(e.handleOf(slot)) {
		for _, k := range s.keys {
			if e.exists(slot, k.Attribute) {
				e.arm(slot, key{attr: k.Attribute, query: k.Query})
			}
		}
		if len(s.keys) == 0 {
			for attr := range e.attributesOf(slot) {
				e.arm(slot, key{attr: attr})
			}
		}
	}
}

func (e *Engine) arm(slot uint32, k key) {
	if n := e.materialise(slot, k); e.startWatching(n) {
		e.current(n)
		if isNone(e.stored(slot, k.attr, storedNode)) {
			e.limitsOf(slot, k.attr, e.definitionOf(slot, k.attr)) // for baseForEvents
		}
		e.blockOf(n).Arm(n.Row, n.Mask())
	}
}

// startWatching notes that a node is armed or in the journal, and reports whether it was neither.
func (e *Engine) startWatching(n node) bool {
	d := e.blockOf(n).Detail(n.Row)
	was := d.Watched & n.Mask()
	d.Watched |= n.Mask()
	return was == 0
}

// watchedNodes yields the nodes of an entity that are armed for a listener or in the journal.
func (e *Engine) watchedNodes(slot uint32) func(func(*block, node) bool) {
	return func(yield func(*block, node) bool) {
		for _, at := range [...]blocks.Place{e.places[slot].at, blocks.At(e.entityAt(slot).annex, 0)} {
			b := e.blocks[at.Block()]
			for row := uint32(1); int(row) < len(b.Rows); row++ {
				if b.Peek(row).Watched&at.Mask() != 0 && !yield(b, node{Place: at, Row: row}) {
					return
				}
			}
		}
	}
}

// journalCreation notes a new attribute under each query that is subscribed to.
func (e *Engine) journalCreation(slot uint32, attr ID) {
	for _, w := range e.observers.watches {
		if w.all || slices.ContainsFunc(w.keys, func(k key) bool { return k.attr == attr }) {
			w.materialise(slot)
			w.add(e.handleOf(slot))
		}
	}
	note := func(k Key) {
		if k.Attribute != attr {
			return
		}
		if n := e.materialise(slot, key{attr: attr, query: k.Query}); e.startWatching(n) {
			e.journalNodes(e.blockOf(n), n.Row, n.Mask(), true)
		}
	}
	for s := range e.observers.of(e.handleOf(slot)) {
		if len(s.keys) == 0 {
			note(Key{Attribute: attr})
		}
		for _, k := range s.keys {
			note(k)
		}
	}
}

// quietly runs a load that returns the entities it wrote, and raises no change
// for them or for what reads them. It gives the notice instead.
func (e *Engine) quietly(load func() []uint32) {
	pending := len(e.journal.entries)
	slots := load()
	loaded := make(map[uint32]bool, len(slots))
	for _, slot := range slots {
		loaded[slot] = true
		for b, n := range e.watchedNodes(slot) {
			b.Disarm(n.Row, n.Mask())
			b.Detail(n.Row).Watched &^= n.Mask()
		}
	}
	named := slices.Clone(slots)
	for i := range e.journal.entries {
		entry := &e.journal.entries[i]
		if i >= pending && e.isLive(entry) && !loaded[entry.slot] {
			run := &e.journal.runs[entry.run]
			e.blocks[run.block].Detail(run.row).Watched &^= 1 << entry.lane
			named = append(named, entry.slot)
		}
		if i >= pending || loaded[entry.slot] {
			entry.slot = 0
		}
	}
	named = slices.Compact(e.sorted(named))
	for i := 0; i < len(named) && e.observers.any(); i++ {
		e.armAll(named[i])
		e.observers.list(e.handleOf(named[i]))
	}
	e.notifyLoad(named)
}

// forgetPending drops what waits for the next Update, when the whole state is about to be replaced.
func (e *Engine) forgetPending() {
	e.journal.empty()
	e.unsettled = e.unsettled[:0]
	for i := range e.alarms {
		e.alarms[i] = e.alarms[i][:0]
	}
}
