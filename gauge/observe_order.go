package gauge

import (
	"cmp"
	"slices"
	"strings"
)

// A journalSorter is the scratch space of journalOrder.
type journalSorter struct {
	slots []uint32
	// ends is by slot, and is all 0 between calls.
	ends []int32
	// order has an entry's rank in the high half, and its position in the low.
	order []uint64
}

// journalOrder returns, in the low halves, the positions of the entries of live entities: by entity,
// then by attribute name, then by query. They are dealt out to their entities, so that only those need sorting.
func (e *Engine) journalOrder() []uint64 {
	s := &e.observers.sorter
	ends, total := sized(&s.ends, max(cap(e.places), len(s.ends))), int32(0)
	s.slots = s.slots[:0]
	for i := range e.journal {
		if entry := &e.journal[i]; !e.isAlive(entry.handle) {
			entry.slot = 0
		} else if ends[entry.slot]++; ends[entry.slot] == 1 {
			s.slots = append(s.slots, entry.slot)
		}
	}
	for _, slot := range e.sorted(s.slots) {
		ends[slot], total = total, total+ends[slot]
	}
	s.order = slices.Grow(s.order[:0], int(total))[:total]
	for i := range e.journal {
		if entry := &e.journal[i]; entry.slot != 0 {
			s.order[ends[entry.slot]] = uint64(entry.rank)<<32 | uint64(i)
			ends[entry.slot]++
		}
	}
	start := int32(0)
	for _, slot := range s.slots {
		e.sortEntries(s.order[start:ends[slot]])
		start, ends[slot] = ends[slot], 0
	}
	return s.order
}

// sortEntries sorts the entries of one entity. Their ranks will do, unless some have none or the same.
func (e *Engine) sortEntries(order []uint64) {
	slices.Sort(order)
	last := uint64(0)
	for _, item := range order {
		if item>>32 == last {
			slices.SortFunc(order, func(a, b uint64) int { return e.rules.compareKeys(e.journal[uint32(a)].Key, e.journal[uint32(b)].Key) })
			return
		}
		last = item >> 32
	}
}

// compareKeys goes by names, since ids and bits depend on the order in which those were met.
func (c *compiler) compareKeys(a, b Key) int {
	if a.Attribute != b.Attribute {
		return c.compareNames(a.Attribute, b.Attribute)
	}
	return cmp.Or(strings.Compare(c.formatTags(a.Query), c.formatTags(b.Query)), cmp.Compare(a.Query, b.Query))
}
