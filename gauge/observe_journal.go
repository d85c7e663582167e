package gauge

import (
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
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
	arena.CopyList(&j.runs, src.runs)
	arena.CopyList(&j.entries, src.entries)
}

func (j *journal) empty() {
	j.runs = j.runs[:0]
	j.entries = j.entries[:0]
}

// isLive reports whether an entry is still there, and so is its entity.
func (e *Engine) isLive(entry *journalEntry) bool { return entry.slot != 0 && e.isAlive(entry.handle) }

func (e *Engine) journalNodes(b *block, row uint32, lanes uint64, created bool) {
	k := b.key(row)
	j := &e.journal
	first := len(j.entries)
	count := bits.OnesCount64(lanes)
	number := uint32(len(j.runs))
	run := journalRun{Key: Key{k.attr, k.query}, block: b.ID, row: row, start: uint32(first), end: uint32(first + count), created: created}
	if en := b.layout.entry(k.attr); en != nil {
		run.baseRow = en.plain[storedNode]
		run.rank = en.rank
	}
	j.runs = append(j.runs, run)
	j.entries = slices.Grow(j.entries, count)[:first+count]
	added := j.entries[first:]
	values := b.Column(row)
	bases, held := b.basesOf(&run)
	for i, rest := 0, lanes; i < len(added); i, rest = i+1, rest&(rest-1) {
		lane := uint32(bits.TrailingZeros64(rest))
		to := &added[i]
		to.handle = b.handles[lane]
		to.old = values[lane]
		to.oldBase = bases[lane]
		to.run = number
		to.lane = lane
	}
	for i := 0; i < len(added) && lanes&^held != 0; i++ {
		if to := &added[i]; held>>to.lane&1 == 0 {
			to.oldBase = e.baseForEvents(to.slot, run.Attribute)
		}
	}
}

// basesOf returns a run's column of bases, and the lanes in which that has what baseForEvents would return.
func (b *block) basesOf(run *journalRun) (bases []float64, held uint64) {
	bases = b.Column(run.baseRow)
	switch {
	case run.baseRow != 0:
		return bases, vector.Finite(bases)
	case run.rank != 0:
		return bases, ^b.personal // Row 0 has the 0 of an attribute that is only computed.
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
	if d.Min != nil {
		limits.Min = e.stored(slot, attr, minNode)
	}
	if d.Max != nil {
		limits.Max = e.stored(slot, attr, maxNode)
	}
	return finiteOrZero(limits.OfPool().Max)
}

// presentBaseForEvents is baseForEvents outside a write, where the bounds of a pool can be brought up to date first.
func (e *Engine) presentBaseForEvents(slot uint32, attr ID) float64 {
	if isNone(e.stored(slot, attr, storedNode)) {
		e.limitsOf(slot, attr, e.definitionOf(slot, attr))
	}
	return e.baseForEvents(slot, attr)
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

// journalWatched notes the present values of an entity that is about to be built anew, so that listeners hear the net change.
func (e *Engine) journalWatched(slot uint32) {
	for b, n := range e.watchedNodes(slot) {
		if b.Peek(n.Row).Armed&n.Mask() != 0 {
			b.Disarm(n.Row, n.Mask())
			e.journalNodes(b, n.Row, n.Mask(), false)
		}
	}
}

// journalAs has a node that is being watched wait with the old values of another.
func (e *Engine) journalAs(n node, created bool, old, oldBase float64) {
	e.graph.Edits.Note(n.Block())
	e.journalNodes(e.blockOf(n), n.Row, n.Mask(), created)
	entry := &e.journal.entries[len(e.journal.entries)-1]
	entry.old = old
	entry.oldBase = oldBase
}

// moveJournal points the waiting changes of entities that were built anew at their new nodes. rename gives 0 for an attribute that is gone.
func (e *Engine) moveJournal(isRebuilt map[uint32]bool, rename func(ID) ID) {
	for i := range len(e.journal.entries) {
		entry := e.journal.entries[i]
		if !e.isLive(&entry) || !isRebuilt[entry.slot] {
			continue
		}
		e.journal.entries[i].slot = 0
		run := e.journal.runs[entry.run]
		attr := rename(run.Attribute)
		if attr == 0 {
			continue
		}
		n := e.materialise(entry.slot, key{attr: attr, query: run.Query})
		if e.startWatching(n) {
			e.journalAs(n, run.created, entry.old, entry.oldBase)
		}
	}
}

// quietly runs a load that returns the entities it wrote, and raises no change
// for them or for what reads them. It returns all of those, for the notice of the load.
func (e *Engine) quietly(load func() []uint32) (named []uint32) {
	pending := len(e.journal.entries)
	slots := load()
	loaded := make(map[uint32]bool, len(slots))
	for _, slot := range slots {
		loaded[slot] = true
		for b, n := range e.watchedNodes(slot) {
			b.Disarm(n.Row, n.Mask())
			e.stopWatching(b, n.Row, n.Mask())
		}
	}
	named = slices.Clone(slots)
	for i := range e.journal.entries {
		entry := &e.journal.entries[i]
		if i >= pending && e.isLive(entry) && !loaded[entry.slot] {
			run := &e.journal.runs[entry.run]
			e.stopWatching(e.blocks[run.block], run.row, 1<<entry.lane)
			named = append(named, entry.slot)
		}
		if i >= pending || loaded[entry.slot] {
			entry.slot = 0
		}
	}
	named = slices.Compact(e.sorted(named))
	e.observe(named)
	return named
}
