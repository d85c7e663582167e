package gauge

import (
	"cmp"
	"slices"
	"strings"
)

// A changeList is an emptied journal, with the order in which listeners are to hear of its changes.
type changeList struct {
	entries []journalEntry
	// order has the positions of the entries that are changes: by entity, then by attribute name, then by query.
	order []uint32
	// The rest is scratch space. ends is by slot, and is all 0 between calls.
	runs        []uint64
	slots       []uint32
	ends        []int32
	subscribers []*subscription
}

// collectChanges empties the journal, and arms its nodes again. Nothing may be stale.
//
// Entries come in runs, of the lanes of one row. Those are put in order of rank, and their
// entries are dealt out to the entities, so mostly neither need sorting.
func (e *Engine) collectChanges() *changeList {
	l := &e.observers.changes
	l.entries, e.journal, l.runs, l.slots = e.journal, l.entries[:0], l.runs[:0], l.slots[:0]
	sized(&l.ends, cap(e.places))
	ranked := true
	for start := 0; start < len(l.entries); {
		first := &l.entries[start]
		l.runs, ranked = append(l.runs, uint64(first.rank)<<32|uint64(start)), ranked && first.rank != 0 && first.Query == 0
		start += e.finishRun(l, l.entries[start:])
	}
	total := int32(0)
	for _, slot := range e.sorted(l.slots) {
		l.ends[slot], total = total, total+l.ends[slot]
	}
	l.order = slices.Grow(l.order[:0], int(total))[:total]
	slices.Sort(l.runs)
	for _, run := range l.runs {
		l.deal(uint32(run))
	}
	start := int32(0)
	for _, slot := range l.slots {
		if !ranked {
			slices.SortFunc(l.order[start:l.ends[slot]], func(a, b uint32) int { return e.rules.compareKeys(l.entries[a].Key, l.entries[b].Key) })
		}
		start, l.ends[slot] = l.ends[slot], 0
	}
	return l
}

// finishRun fills in the run that some entries start with, and returns its length. It counts the changes of
// each entity, and leaves the slot of an entry that is none at 0.
func (e *Engine) finishRun(l *changeList, entries []journalEntry) (length int) {
	first := entries[0]
	for length < len(entries) && entries[length].isLike(&first) {
		length++
	}
	entries = entries[:length]
	entries[0].run = uint32(length)
	var b *block
	if int(first.node.Block()) < len(e.blocks) {
		b = e.blockOf(first.node)
	}
	if b == nil || int(max(first.node.Row, first.baseRow)) >= len(b.Rows) {
		b, first.node.Row, first.baseRow = e.blocks[0], 0, 0 // all of them are dead
	}
	o, values, bases, rearmed := &e.observers, b.Column(first.node.Row), b.Column(first.baseRow), uint64(0)
	coversAll := slices.ContainsFunc(o.world, func(s *subscription) bool { return s.covers(first.Key) })
	for i := range entries {
		entry := &entries[i]
		if !e.isAlive(entry.handle) {
			entry.slot = 0
			continue
		}
		lane, covered := entry.node.Lane(), coversAll || o.covers(entry.handle, entry.Key)
		if covered && (entry.rank != 0 || e.exists(entry.slot, entry.Attribute)) {
			rearmed |= 1 << lane
		} else {
			b.Detail(entry.node.Row).Watched &^= 1 << lane
		}
		if entry.value, entry.base = values[lane], bases[lane]; !b.holdsBase(entry, entry.base) {
			entry.base = e.baseForEvents(entry.slot, entry.Attribute)
		}
		if entry.created {
			entry.oldBase, entry.old = entry.base, entry.value
		}
		if !covered || entry.old == entry.value && entry.oldBase == entry.base && !entry.created {
			entry.slot = 0
		} else if l.ends[entry.slot]++; l.ends[entry.slot] == 1 {
			l.slots = append(l.slots, entry.slot)
		}
	}
	if rearmed != 0 {
		b.Arm(first.node.Row, rearmed)
	}
	return length
}

// isLike reports whether two entries are for the same row. One of an entity that has died may be for an earlier use of the row.
func (j *journalEntry) isLike(o *journalEntry) bool {
	return j.node.Block() == o.node.Block() && j.node.Row == o.node.Row && j.Key == o.Key && j.rank == o.rank && j.baseRow == o.baseRow
}

// deal gives each change of the run at some position its place in the order.
func (l *changeList) deal(start uint32) {
	run := l.entries[start:][:l.entries[start].run]
	for i := range run {
		if slot := run[i].slot; slot != 0 {
			l.order[l.ends[slot]] = start + uint32(i)
			l.ends[slot]++
		}
	}
}

// compareKeys goes by names, since ids and bits depend on the order in which those were met.
func (c *compiler) compareKeys(a, b Key) int {
	if a.Attribute != b.Attribute {
		return c.compareNames(a.Attribute, b.Attribute)
	}
	return cmp.Or(strings.Compare(c.formatTags(a.Query), c.formatTags(b.Query)), cmp.Compare(a.Query, b.Query))
}

// tellChanges calls the subscriptions up to the newest with each change that they cover.
func (e *Engine) tellChanges(l *changeList, newest uint64) {
	for t := (teller{list: l, newest: newest}); t.next < len(l.order); {
		if err := guard(t.tell, e); err != nil {
			entry := &l.entries[l.order[t.next]]
			e.reportListener(err, Attributes{e, entry.handle}, entry.Attribute)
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
	for o := &e.observers; t.next < len(t.list.order); t.next, t.called = t.next+1, 0 {
		entry, all := &t.list.entries[t.list.order[t.next]], o.world
		if len(o.byEntity) > 0 {
			all = t.list.subscribers[:0]
			for s := range o.of(entry.handle) {
				all = append(all, s)
			}
			t.list.subscribers = all
		}
		for _, s := range all {
			if t.called < s.number && s.number <= t.newest && !s.cancelled && s.fn != nil && s.covers(entry.Key) {
				t.called = s.number
				s.fn(Change{Attributes{e, entry.handle}, entry.Attribute, entry.Query, entry.oldBase, entry.base, entry.old, entry.value, entry.created})
			}
		}
	}
}
