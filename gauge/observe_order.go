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
	ends  []int32
	order []int32
}

// journalOrder returns the positions of the entries of live entities: by entity,
// then by attribute name, then by query. They are dealt out to their entities, so that only those need sorting.
func (e *Engine) journalOrder() []int32 {
	s := &e.observers.sorter
	ends, total := sized(&s.ends, max(cap(e.places), len(s.ends))), int32(0)
	s.slots = s.slots[:0]
	for i := range e.journal {
		if h := e.journal[i].handle; e.isAlive(h) {
			if ends[h.slot]++; ends[h.slot] == 1 {
				s.slots = append(s.slots, h.slot)
			}
		}
	}
	for _, slot := range e.sorted(s.slots) {
		ends[slot], total = total, total+ends[slot]
	}
	s.order = slices.Grow(s.order[:0], int(total))[:total]
	for i := range e.journal {
		if h := e.journal[i].handle; e.isAlive(h) {
			s.order[ends[h.slot]] = int32(i)
			ends[h.slot]++
		}
	}
	start := int32(0)
	for _, slot := range s.slots {
		e.sortEntries(s.order[start:ends[slot]])
		start, ends[slot] = ends[slot], 0
	}
	return s.order
}

func (e *Engine) sortEntries(order []int32) {
	compare := func(i, j int32) int {
		a, b := &e.journal[i], &e.journal[j]
		if a.rank != b.rank && a.rank != 0 && b.rank != 0 {
			return int(a.rank) - int(b.rank)
		}
		return e.rules.compareKeys(a.Key, b.Key)
	}
	if len(order) > 12 {
		slices.SortFunc(order, compare)
		return
	}
	for i := 1; i < len(order); i++ {
		for j := i; j > 0 && compare(order[j], order[j-1]) < 0; j-- {
			order[j], order[j-1] = order[j-1], order[j]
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
