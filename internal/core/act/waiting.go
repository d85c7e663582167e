package act

import (
	"cmp"
	"iter"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/radix"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// A candidate is an instance, or a trigger, that a step has yet to come to. By its turn it may have ended.
type candidate struct {
	// Ref is zero for a trigger of a template.
	Ref
	// For a trigger, holder has it at this position of its instance's or its template's.
	trigger  *compile.Trigger
	holder   Entity
	position int
}

// waiting is a stack of lists of candidates, each fixed when its step began.
type waiting struct {
	all []candidate
	// These are for sorting.
	keys     []radix.Key
	unsorted []candidate
}

// await puts an instance on the stack.
func (x *Executor) await(in *instance) {
	x.waiting.all = append(x.waiting.all, candidate{Ref: in.ref()})
}

// awaited yields those instances on the stack, from a position on, that still run when their turn comes. Then it takes them off.
func (x *Executor) awaited(first int) iter.Seq[*instance] {
	return func(yield func(*instance) bool) {
		end := len(x.waiting.all)
		for at := first; at < end; at++ {
			ref := x.waiting.all[at].Ref
			if in := x.running(ref); in != nil && !yield(in) {
				break
			}
		}
		x.waiting.all = x.waiting.all[:first]
	}
}

// sortByAge puts the instances on the stack, from a position on, in order of application.
func (x *Executor) sortByAge(first int) {
	x.sortWaiting(first, x.ageOf)
}

// sortInstances puts some instances in order of application.
func (x *Executor) sortInstances(list []uint32) {
	keys := arena.Sized(&x.waiting.keys, 2*len(list))
	for at, i := range list {
		keys[at] = radix.Key{Rank: x.instances.Direct(i).order, Position: int(i)}
	}
	for at, key := range x.sortKeys(keys[:len(list)], keys[len(list):]) {
		list[at] = uint32(key.Position)
	}
}

// ageOf returns 0 for a trigger of a template, which so comes before those of effects.
func (x *Executor) ageOf(c *candidate) uint64 {
	if c.Serial == 0 || !x.instances.Has(c.Index) {
		return 0
	}
	return x.instances.Direct(c.Index).order
}

// sortByHolder puts the triggers on the stack, from a position on, in the order of their entities.
func (x *Executor) sortByHolder(first int) {
	list := x.waiting.all[first:]
	if len(list) < 2 {
		return
	}
	if _, ok := x.values.Rank(list[0].holder); !ok {
		slices.SortStableFunc(list, func(a, b candidate) int { return x.values.Compare(a.holder, b.holder) })
		return
	}
	x.sortWaiting(first, func(c *candidate) uint64 {
		rank, _ := x.values.Rank(c.holder)
		return rank
	})
}

// sortByPriority puts the higher triggers on the stack first, from a position on. Ties keep their order.
func (x *Executor) sortByPriority(first int) {
	if x.rules.HasPriorities {
		slices.SortStableFunc(x.waiting.all[first:], func(a, b candidate) int {
			return cmp.Compare(b.trigger.Spec.Priority, a.trigger.Spec.Priority)
		})
	}
}

// sortKeys is a stable sort by rank. A crowd has thousands due at once, which a radix sort does in a few passes.
func (x *Executor) sortKeys(keys, spare []radix.Key) []radix.Key {
	if x.General {
		slices.SortStableFunc(keys, func(a, b radix.Key) int { return cmp.Compare(a.Rank, b.Rank) })
		return keys
	}
	return radix.Sort(keys, spare)
}

// sortWaiting is a stable sort of the stack, from a position on.
func (x *Executor) sortWaiting(first int, rank func(*candidate) uint64) {
	w := &x.waiting
	list := w.all[first:]
	if len(list) < 2 {
		return
	}
	keys := arena.Sized(&w.keys, 2*len(list))
	for i := range list {
		keys[i] = radix.Key{Rank: rank(&list[i]), Position: i}
	}
	w.unsorted = append(w.unsorted[:0], list...)
	for i, key := range x.sortKeys(keys[:len(list)], keys[len(list):]) {
		list[i] = w.unsorted[key.Position]
	}
}
