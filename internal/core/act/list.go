package act

import (
	"iter"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// A list is the instances on an entity that have one key, oldest first. One of kind Watching chains watches.
type list struct {
	first, last uint32
	// stacks is their sum, in a list of kind Called.
	stacks float64
}

// A link is the place of an instance in one list.
type link struct{ prev, next uint32 }

// listAt returns one of an entity's lists, or nil if it has never had it.
func (x *Executor) listAt(slot uint32, key compile.ListKey) *list {
	if a := x.seats[slot].actor; a != nil {
		return a.lists.find(uint32(key))
	}
	return nil
}

// inList yields the instances in one of an entity's lists, oldest first. None may end meanwhile.
func (x *Executor) inList(slot uint32, key compile.ListKey) iter.Seq2[uint32, *instance] {
	return func(yield func(uint32, *instance) bool) {
		l := x.listAt(slot, key)
		if l == nil {
			return
		}
		for i := l.first; i != 0; {
			in := x.instances.At(i)
			if !yield(i, in) {
				return
			}
			i = in.linkIn(key).next
		}
	}
}

// instancesOn yields all the instances on an entity, oldest first. None may end meanwhile.
func (x *Executor) instancesOn(slot uint32) iter.Seq2[uint32, *instance] {
	return func(yield func(uint32, *instance) bool) {
		a := x.actorAt(slot)
		if a == nil {
			return
		}
		for i := a.first; i != 0; i = x.instances.At(i).next {
			if !yield(i, x.instances.At(i)) {
				return
			}
		}
	}
}

func (in *instance) linkIn(key compile.ListKey) *link { return &in.links[in.rule.ListAt(key)] }

// countStacks adds to the stacks of a list, if it is one for a name or label, and tells all that reads them.
// Stacks are whole numbers far below 2⁵³, so the sum never drifts.
func (x *Executor) countStacks(a *actor, in *instance, key compile.ListKey, l *list, gain float64) {
	if key.Kind() != compile.Called {
		return
	}
	l.stacks += gain
	if l.first == 0 {
		l.stacks = 0
	}
	x.values.StacksChanged(in.target.Slot(), key.Name(), l.stacks)
	if a.watchedStacks>>(key.Name()&63)&1 != 0 {
		x.Moved(in.target.Slot(), key.Name())
	}
}

// addStacks counts what a running instance has gained or lost.
func (x *Executor) addStacks(in *instance, gain float64) {
	a := x.editActor(in.target)
	for _, key := range in.rule.Lists {
		x.countStacks(a, in, key, a.lists.find(uint32(key)), gain)
	}
}

// Stacks is stacks(name).
func (x *Executor) Stacks(slot uint32, name ID) float64 {
	return x.stacksIn(slot, compile.Called.Of(name))
}

func (x *Executor) stacksIn(slot uint32, key compile.ListKey) float64 {
	if a := x.seats[slot].actor; a != nil {
		return a.lists.probe(uint32(key)).value.stacks
	}
	return 0
}

// AllStacks yields each name or label of which an entity has stacks, and how many.
func (x *Executor) AllStacks(slot uint32) iter.Seq2[ID, float64] {
	return func(yield func(ID, float64) bool) {
		a := x.actorAt(slot)
		if a == nil {
			return
		}
		for key, l := range a.lists.all {
			if l.stacks != 0 && !yield(compile.ListKey(key).Name(), l.stacks) {
				return
			}
		}
	}
}

// remaining is remaining(name).
func (x *Executor) remaining(slot uint32, name ID) (longest float64) {
	key := compile.Called.Of(name)
	l := x.listAt(slot, key)
	if l == nil || l.first == 0 {
		return 0
	}
	if l.first == l.last {
		return x.secondsLeft(x.instances.At(l.first))
	}
	for _, in := range x.inList(slot, key) {
		longest = max(longest, x.secondsLeft(in))
	}
	return longest
}

// joinLists puts an instance into the lists of its rule, and counts its stacks there.
func (x *Executor) joinLists(in *instance, a *actor) {
	in.links = arena.Sized(&in.links, len(in.rule.Lists))
	for at, key := range in.rule.Lists {
		l := a.lists.ensure(uint32(key))
		if l.first == 0 {
			in.links[at] = link{}
			l.first = in.index
			l.last = in.index
		} else {
			x.insert(in, &in.links[at], l, key)
		}
		x.countStacks(a, in, key, l, in.stacks())
	}
	if in.rule.Part == compile.CastPart {
		a.casts++
	}
}

// insert puts an instance into a list that has others. A new one comes last, and one that is refitted after a reload goes back to its place by age.
func (x *Executor) insert(in *instance, own *link, l *list, key compile.ListKey) {
	*own = link{prev: l.last}
	for own.prev != 0 && x.instances.At(own.prev).order > in.order {
		own.next = own.prev
		own.prev = x.instances.At(own.prev).linkIn(key).prev
	}
	x.tie(l, key, own.prev, in.index)
	x.tie(l, key, in.index, own.next)
}

// leaveLists undoes joinLists.
func (x *Executor) leaveLists(in *instance, a *actor) {
	for at, key := range in.rule.Lists {
		l := &a.lists.probe(uint32(key)).value
		if l.first == l.last {
			l.first = 0
			l.last = 0
		} else {
			x.tie(l, key, in.links[at].prev, in.links[at].next)
		}
		x.countStacks(a, in, key, l, -in.stacks())
	}
	if in.rule.Part == compile.CastPart {
		a.casts--
	}
}

// tie makes two instances neighbours in a list. 0 stands for either end of it.
func (x *Executor) tie(l *list, key compile.ListKey, first, second uint32) {
	if first == 0 {
		l.first = second
	} else {
		x.instances.Edit(first).linkIn(key).next = second
	}
	if second == 0 {
		l.last = first
	} else {
		x.instances.Edit(second).linkIn(key).prev = first
	}
}
