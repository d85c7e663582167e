package act

import (
	"iter"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// A list is the instances on an entity that have one key, oldest first. One of kind Watching chains watches.
type list struct {
	first, last member
	// stacks is their sum, in a list of kind Called.
	stacks float64
}

// A member is an instance in one list: its index, and which of its links is for that list. The zero member is none.
type member struct{ index, link uint32 }

// A link has the neighbours of an instance in one list.
type link struct{ prev, next member }

// listAt returns one of an entity's lists, or nil if it has never had it.
func (x *Executor) listAt(slot uint32, key compile.ListKey) *list {
	if a := x.seats[slot].actor; a != nil {
		return a.lists.find(uint32(key))
	}
	return nil
}

// inList yields the instances in one of an entity's lists, oldest first. None may end meanwhile.
func (x *Executor) inList(slot uint32, key compile.ListKey) iter.Seq[*instance] {
	return func(yield func(*instance) bool) {
		l := x.listAt(slot, key)
		if l == nil {
			return
		}
		for m := l.first; m.index != 0; {
			in := x.instances.Direct(m.index)
			if !yield(in) {
				return
			}
			m = in.links[m.link].next
		}
	}
}

// instancesOn yields all the instances on an entity, oldest first. None may end meanwhile.
func (x *Executor) instancesOn(slot uint32) iter.Seq[*instance] {
	return func(yield func(*instance) bool) {
		a := x.actorAt(slot)
		if a == nil {
			return
		}
		for i := a.first; i != 0; i = x.instances.Direct(i).next {
			if !yield(x.instances.Direct(i)) {
				return
			}
		}
	}
}

// ownKey returns the key of the list that an instance is in for one of the Lists of its rule.
func (in *instance) ownKey(key compile.ListKey) compile.ListKey {
	if key == compile.Peers.Of(0) {
		return in.peersKey()
	}
	return key
}

// countStacks adds to the stacks of a list for a name or label, and reports whether anything may read them and has to be told.
// Stacks are whole numbers far below 2⁵³, so the sum never drifts, and that of an empty list is 0.
func (x *Executor) countStacks(a *actor, key compile.ListKey, l *list, gain float64) (isRead bool) {
	if key.Kind() != compile.Called {
		return false
	}
	l.stacks += gain
	return (x.ToldStacks|a.watchedPresence)>>(key.Name()&63)&1 != 0
}

// tellStacks is for stacks that have just changed by some gain.
func (x *Executor) tellStacks(a *actor, name ID, stacks, gain float64) {
	bit := uint64(1) << (name & 63)
	if x.ToldStacks&bit != 0 {
		x.news++
		x.values.StacksChanged(a.entity.Slot(), name, stacks)
	}
	if a.watchedPresence&bit == 0 && !x.General {
		return
	}
	hasComeOrGone := stacks == 0 || stacks == gain
	if !hasComeOrGone && a.watchedAmounts&bit == 0 && !x.General {
		return
	}
	if l := &a.lists.probe(uint32(compile.Watching.Of(name))).value; l.first.index != 0 {
		x.uncheckWatchers(l)
	}
}

// addStacks counts what a running instance has gained or lost.
func (x *Executor) addStacks(in *instance, gain float64) {
	a := x.editActor(in.target)
	for _, key := range in.rule.Lists {
		if l := &a.lists.probe(uint32(key)).value; x.countStacks(a, key, l, gain) {
			x.tellStacks(a, key.Name(), l.stacks, gain)
		}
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

// remaining is remaining(name). That is mostly of one instance, in plain real time.
func (x *Executor) remaining(slot uint32, name ID) float64 {
	a, key := x.actorAt(slot), compile.Called.Of(name)
	if a == nil {
		return 0
	}
	switch l := a.lists.probe(uint32(key)).value; l.first.index {
	case 0:
		return 0
	case l.last.index:
		if in := x.instances.Direct(l.first.index); in.ends.rate == 1 && in.rule.Clock == 0 {
			return compile.FromTicks(in.ends.wait(x.now), 0)
		}
	}
	return x.longestLeft(slot, key)
}

func (x *Executor) longestLeft(slot uint32, key compile.ListKey) (longest float64) {
	for in := range x.inList(slot, key) {
		longest = max(longest, x.secondsLeft(in))
	}
	return longest
}

// joinLists puts an instance into the lists of its rule, and counts its stacks there.
func (x *Executor) joinLists(in *instance, a *actor) {
	in.links = arena.Sized(&in.links, len(in.rule.Lists))
	gain := in.stacks()
	for at, key := range in.rule.Lists {
		key = in.ownKey(key)
		c := a.lists.probe(uint32(key))
		l := &c.value
		if c.key == 0 {
			l = a.lists.ensure(uint32(key))
		}
		if own := (member{in.index, uint32(at)}); l.first.index == 0 {
			in.links[at] = link{}
			l.first = own
			l.last = own
		} else {
			x.insert(in, own, l)
		}
		if x.countStacks(a, key, l, gain) {
			x.tellStacks(a, key.Name(), l.stacks, gain)
		}
	}
	if in.rule.Part == compile.CastPart {
		a.casts++
	}
}

// insert puts an instance into a list that has others. A new one comes last, and one that is refitted after a reload goes back to its place by age.
func (x *Executor) insert(in *instance, own member, l *list) {
	around := link{prev: l.last}
	for around.prev.index != 0 {
		other := x.instances.Direct(around.prev.index)
		if other.order < in.order {
			break
		}
		around = link{prev: other.links[around.prev.link].prev, next: around.prev}
	}
	in.links[own.link] = around
	x.pointPast(l, around, own, own)
}

// leaveLists undoes joinLists.
func (x *Executor) leaveLists(in *instance, a *actor) {
	gain := -in.stacks()
	for at, key := range in.rule.Lists {
		key = in.ownKey(key)
		l := &a.lists.probe(uint32(key)).value
		switch {
		case l.first.index != l.last.index:
			around := in.links[at]
			x.pointPast(l, around, around.next, around.prev)
		case key.Kind() == compile.Peers: // Its caster may never come back.
			a.lists.remove(uint32(key))
		default:
			l.first = member{}
			l.last = member{}
		}
		if x.countStacks(a, key, l, gain) {
			x.tellStacks(a, key.Name(), l.stacks, gain)
		}
	}
	if in.rule.Part == compile.CastPart {
		a.casts--
	}
}

// pointPast gives the two neighbours of a place in a list the members that now come after the first and before the second.
func (x *Executor) pointPast(l *list, around link, next, prev member) {
	if around.prev.index == 0 {
		l.first = next
	} else {
		x.editAt(around.prev.index).links[around.prev.link].next = next
	}
	if around.next.index == 0 {
		l.last = prev
	} else {
		x.editAt(around.next.index).links[around.next.link].prev = prev
	}
}
