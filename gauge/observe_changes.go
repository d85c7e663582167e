package gauge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/arena"
)

// A changeList is an emptied journal, with the order in which listeners are to hear of its changes.
type changeList struct {
	journal
	// order has the positions of the entries that are changes: by entity, then by attribute name, then by query.
	order []uint32
	// The rest is scratch space. ends is by slot, and is all 0 between calls.
	ranks       []uint64
	slots       []uint32
	ends        []int32
	subscribers []*subscription
}

// collectChanges empties the journal, and arms its nodes again. Nothing may be stale.
//
// The runs are put in order of rank, and their entries are dealt out to the entities, so mostly only those need sorting.
func (e *Engine) collectChanges() *changeList {
	l := &e.observers.changes
	l.journal, e.journal = e.journal, l.journal
	l.ranks = l.ranks[:0]
	l.slots = l.slots[:0]
	e.journal.empty()
	ends := arena.Sized(&l.ends, cap(e.places))
	ranked := true
	total := int32(0)
	for i := range l.runs {
		if run := &l.runs[i]; e.finishRun(run, l.entries[run.start:run.end]) {
			l.ranks = append(l.ranks, uint64(run.rank)<<32|uint64(i))
			ranked = ranked && run.rank != 0 && run.Query == 0
		}
	}
	for i := range l.entries {
		if slot := l.entries[i].slot; slot != 0 {
			ends[slot]++
			if ends[slot] == 1 {
				l.slots = append(l.slots, slot)
			}
		}
	}
	for _, slot := range e.sorted(l.slots) {
		ends[slot], total = total, total+ends[slot]
	}
	l.order = slices.Grow(l.order[:0], int(total))[:total]
	slices.Sort(l.ranks)
	for _, rank := range l.ranks {
		l.deal(&l.runs[uint32(rank)])
	}
	start := int32(0)
	for _, slot := range l.slots {
		if !ranked {
			slices.SortFunc(l.order[start:ends[slot]], func(a, b uint32) int { return e.compareKeys(l.keyOf(a), l.keyOf(b)) })
		}
		start = ends[slot]
		ends[slot] = 0
	}
	return l
}

func (l *changeList) keyOf(entry uint32) Key { return l.runs[l.entries[entry].run].Key }

// deal gives each change of a run its place in the order.
func (l *changeList) deal(run *journalRun) {
	entries := l.entries[run.start:run.end]
	ends := l.ends
	order := l.order
	for i := range entries {
		if slot := entries[i].slot; slot != 0 {
			order[ends[slot]] = run.start + uint32(i)
			ends[slot]++
		}
	}
}

// finishRun fills in the entries of a run, and drops those that are no change to be heard of. It reports whether any may be left.
func (e *Engine) finishRun(run *journalRun, entries []journalEntry) bool {
	var live uint64
	for i := range entries {
		if entry := &entries[i]; e.isLive(entry) {
			live |= 1 << (entry.lane & 63)
		} else {
			entry.slot = 0
		}
	}
	if live == 0 {
		return false // The block or the row may be gone too.
	}
	b := e.blocks[run.block]
	o := &e.observers
	e.graph.Edits.Note(run.block)
	values := b.Column(run.row)
	bases, held := b.basesOf(run)
	for i := range entries {
		entry := &entries[i]
		entry.value, entry.base = values[entry.lane], bases[entry.lane]
	}
	usual := live&^held == 0 && run.rank != 0 && !run.created && slices.ContainsFunc(o.world, func(s *subscription) bool { return s.covers(run.Key) })
	for i := range entries {
		entry := &entries[i]
		if !usual && entry.slot != 0 && !e.finishEntry(run, entry, held) {
			live &^= 1 << entry.lane
			b.Detail(run.row).Watched &^= 1 << entry.lane
		}
		if entry.old == entry.value && entry.oldBase == entry.base && !run.created {
			entry.slot = 0
		}
	}
	b.Arm(run.row, live)
	return true
}

// finishEntry does for an entry what most runs need not, and reports whether its node is still to be watched.
func (e *Engine) finishEntry(run *journalRun, entry *journalEntry, held uint64) bool {
	if !e.observers.covers(entry.handle, run.Key) {
		entry.slot = 0
		return false
	}
	if held>>entry.lane&1 == 0 {
		entry.base = e.baseForEvents(entry.slot, run.Attribute)
	}
	if run.created {
		entry.oldBase = entry.base
		entry.old = entry.value
	}
	return e.exists(entry.slot, run.Attribute)
}

// compareKeys goes by names, since ids and bits depend on the order in which those were met.
func (e *Engine) compareKeys(a, b Key) int {
	if a.Attribute != b.Attribute {
		return e.rules.CompareNames(a.Attribute, b.Attribute)
	}
	return cmp.Or(strings.Compare(e.rules.FormatTags(a.Query), e.rules.FormatTags(b.Query)), cmp.Compare(a.Query, b.Query))
}

// tellChanges calls the subscriptions up to the newest with each change that they cover.
func (e *Engine) tellChanges(l *changeList, newest uint64) {
	for t := (teller{list: l, newest: newest}); t.next < len(l.order); {
		if err := guard(t.tell, e); err != nil {
			at := l.order[t.next]
			e.reportListener(err, Attributes{e, l.entries[at].handle}, l.keyOf(at).Attribute)
		}
	}
}

// A teller remembers how far it has come, so that one guard serves all the calls, and it can go on after a panic.
type teller struct {
	list *changeList
	next int
	// called is the number of the last subscription that has had the next change.
	called, newest uint64
}

func (t *teller) tell(e *Engine) {
	for l, o := t.list, &e.observers; t.next < len(l.order); t.next, t.called = t.next+1, 0 {
		entry := &l.entries[l.order[t.next]]
		all := o.world
		if len(o.byEntity) > 0 {
			all = l.subscribersOf(o, entry.handle)
		}
		for _, s := range all {
			if run := &l.runs[entry.run]; t.called < s.number && s.number <= t.newest && !s.cancelled && s.fn != nil && s.covers(run.Key) {
				t.called = s.number
				s.fn(Change{Attributes{e, entry.handle}, run.Attribute, run.Query, entry.oldBase, entry.base, entry.old, entry.value, run.created})
			}
		}
	}
}

func (l *changeList) subscribersOf(o *observers, h handle) []*subscription {
	l.subscribers = l.subscribers[:0]
	for s := range o.of(h) {
		l.subscribers = append(l.subscribers, s)
	}
	return l.subscribers
}
