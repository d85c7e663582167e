package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/radix"
)

// A candidate is an instance, or a trigger, that a step has yet to come to.
// By its turn it may have ended.
type candidate struct {
	instanceRef
	// For a trigger, holder has it at this position of its instance's or its template's. The template's i-th becomes
	// may be given as ^i, which spares a look at the entity before that has been fetched.
	holder   handle
	position int32
}

// await puts an instance on the stack of candidates.
func (e *Engine) await(i uint32) {
	e.call.waiting = append(e.call.waiting, candidate{instanceRef: e.refTo(i)})
}

// awaited yields those instances on the stack, from a position on, that still
// run when their turn comes. Then it takes them off.
func (e *Engine) awaited(first int) func(func(uint32, *instance) bool) {
	return func(yield func(uint32, *instance) bool) {
		for at, end := first, len(e.call.waiting); at < end; at++ {
			ref := e.call.waiting[at].instanceRef
			if in := e.running(ref); in != nil && !yield(ref.index, in) {
				break
			}
		}
		e.call.waiting = e.call.waiting[:first]
	}
}

// sortByAge puts the instances on the stack, from a position on, in order of application.
func (e *Engine) sortByAge(first int) {
	e.call.sortWaiting(first, func(c *candidate) uint64 { return e.instances.At(c.index).order })
}

// sortByHolder puts the triggers on the stack, from a position on, in the order of their entities.
func (e *Engine) sortByHolder(first int) {
	if len(e.owners.slots) == 0 {
		e.call.sortWaiting(first, func(c *candidate) uint64 { return e.age(c.holder) })
		return
	}
	slices.SortStableFunc(e.call.waiting[first:], func(a, b candidate) int { return e.compareEntities(a.holder.slot, b.holder.slot) })
}

// sortWaiting is a stable sort of the stack, from a position on.
func (c *call) sortWaiting(first int, rank func(*candidate) uint64) {
	list := c.waiting[first:]
	if len(list) < 2 {
		return
	}
	keys := sized(&c.keys, 2*len(list))
	for i := range list {
		keys[i] = radix.Key{Rank: rank(&list[i]), Position: i}
	}
	unsorted := append(c.unsorted[:0], list...)
	for i, key := range radix.Sort(keys[:len(list)], keys[len(list):]) {
		list[i] = unsorted[key.Position]
	}
	c.unsorted = unsorted
}
