package act

import (
	"iter"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// A seat is what the executor has for every entity, whether or not it ever acts.
type seat struct {
	// stamp is 0 if there is no entity. actor is 0 until the entity needs one.
	stamp, actor uint32
	// blueprint is nil for an entity that a sandbox has yet to copy.
	blueprint *compile.Blueprint
}

// An actor is what an entity keeps for its effects, its template's triggers and its rolls.
type actor struct {
	entity Entity
	// Its instances are chained in order of application.
	first, last    uint32
	effects, casts uint32
	// lists finds instances by what they have in common.
	lists   table[list]
	streams table[streamState]
	// triggers reaches as far as any of the template's has been set.
	triggers []triggerState
	// Most entities have few lists. Those lie here, which spares a crowd a wait for memory at each look-up.
	someLists [firstCells]cell[list]
}

// A list is the instances on an entity that have one key, oldest first. One of kind Watching chains watches.
type list struct {
	first, last uint32
	// stacks is their sum, in a list of kind Called.
	stacks float64
}

// A link is the place of an instance in one list.
type link struct{ prev, next uint32 }

func (a *actor) copyFrom(src *actor) {
	a.entity = src.entity
	a.first = src.first
	a.last = src.last
	a.effects = src.effects
	a.casts = src.casts
	if a.lists.cells == nil {
		a.lists.cells = a.someLists[:0]
	}
	a.lists.copyFrom(&src.lists)
	a.streams.copyFrom(&src.streams)
	a.triggers = append(a.triggers[:0], src.triggers...)
}

// Alive reports whether an entity exists.
func (x *Executor) Alive(e Entity) bool {
	return uint(e.Slot()) < uint(len(x.seats)) && x.seats[e.Slot()].stamp == e.Stamp()
}

// Reach is Alive for an entity that is about to be used. A sandbox copies it now, if that is yet to be done.
func (x *Executor) Reach(e Entity) bool {
	if x.origin != nil {
		return x.wake(e)
	}
	return x.Alive(e)
}

func (x *Executor) wake(e Entity) (alive bool) {
	if x.Alive(e) && x.seats[e.Slot()].blueprint == nil {
		x.values.Wake(e)
	}
	return x.Alive(e)
}

// Seat tells of an entity that has been spawned, or built anew from a blueprint.
func (x *Executor) Seat(e Entity, blueprint *compile.Blueprint) {
	for int(e.Slot()) >= len(x.seats) {
		x.seats = append(x.seats, seat{})
	}
	s := &x.seats[e.Slot()]
	s.stamp = e.Stamp()
	s.blueprint = blueprint
	x.seatChanges.Note(e.Slot())
}

// HasActor reports whether an entity has ever had an effect or a watcher, or has rolled.
func (x *Executor) HasActor(slot uint32) bool { return x.seats[slot].actor != 0 }

// actorAt returns the actor of a slot, to be read, or nil if it has none.
func (x *Executor) actorAt(slot uint32) *actor {
	if i := x.seats[slot].actor; i != 0 {
		return x.actors.At(i)
	}
	return nil
}

// editActor returns the actor of a live entity, to be written. It makes one if need be.
func (x *Executor) editActor(e Entity) *actor {
	if i := x.seats[e.Slot()].actor; i != 0 {
		return x.actors.Edit(i)
	}
	return x.newActor(e)
}

func (x *Executor) newActor(e Entity) *actor {
	i := x.actors.New()
	x.seats[e.Slot()].actor = i
	x.seatChanges.Note(e.Slot())
	a := x.actors.At(i)
	a.entity = e
	if len(a.lists.cells) == 0 {
		clear(a.someLists[:])
		a.lists.cells = a.someLists[:]
	}
	return a
}

// listAt returns one of an entity's lists, or nil if it has never had it.
func (x *Executor) listAt(slot uint32, key compile.ListKey) *list {
	if i := x.seats[slot].actor; i != 0 {
		return x.actors.At(i).lists.find(uint32(key))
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

// joinLists puts an instance into the lists of its rule, and counts its stacks there.
func (x *Executor) joinLists(i uint32, in *instance, a *actor) {
	in.links = arena.Sized(&in.links, len(in.rule.Lists))
	for at, key := range in.rule.Lists {
		l := a.lists.ensure(uint32(key))
		// A new instance comes last. One that is refitted after a reload goes back to its place by age.
		prev, next := l.last, uint32(0)
		for prev != 0 && x.instances.At(prev).order > in.order {
			next = prev
			prev = x.instances.At(prev).linkIn(key).prev
		}
		in.links[at] = link{prev, next}
		x.tie(l, key, prev, i)
		x.tie(l, key, i, next)
		x.countStacks(in, key, l, in.stacks())
	}
	if in.rule.Part == compile.CastPart {
		a.casts++
	}
}

// leaveLists undoes joinLists.
func (x *Executor) leaveLists(in *instance, a *actor) {
	for at, key := range in.rule.Lists {
		l := a.lists.find(uint32(key))
		x.tie(l, key, in.links[at].prev, in.links[at].next)
		x.countStacks(in, key, l, -in.stacks())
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

// countStacks adds to the stacks of a list, if it is one for a name or label, and tells all that reads them.
// Stacks are whole numbers far below 2⁵³, so the sum never drifts.
func (x *Executor) countStacks(in *instance, key compile.ListKey, l *list, gain float64) {
	if key.Kind() != compile.Called {
		return
	}
	l.stacks += gain
	if l.first == 0 {
		l.stacks = 0
	}
	x.values.StacksChanged(in.target.Slot(), key.Name(), l.stacks)
	if x.watches.Len() > 0 {
		x.Moved(in.target.Slot(), key.Name())
	}
}

// addStacks counts what a running instance has gained or lost.
func (x *Executor) addStacks(in *instance, gain float64) {
	a := x.editActor(in.target)
	for _, key := range in.rule.Lists {
		x.countStacks(in, key, a.lists.find(uint32(key)), gain)
	}
}

// Stacks is stacks(name).
func (x *Executor) Stacks(slot uint32, name ID) float64 {
	if l := x.listAt(slot, compile.Called.Of(name)); l != nil {
		return l.stacks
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
	for _, in := range x.inList(slot, compile.Called.Of(name)) {
		longest = max(longest, x.secondsLeft(in))
	}
	return longest
}
