package act

import "github.com/archegauge/arche-gauge/internal/core/vector"

// What a run needs of its entity lies in a dozen places, of which each is only found through the
// one before. In a large fight much of the time would go to waiting for those. So they are asked
// for a step at a time, while earlier entities have their turn.

// fewCandidates is the longest list that is gone through without that. A small fight stays in the caches anyway.
const fewCandidates = 16

// These say how far down its list the first step is taken. Most instances that are due have a short turn, or none yet.
const holdersAhead, endingsAhead, instancesAhead = 5, 4, 10

// These are the cache lines that an actor, the smallest table of streams, an instance and its links to its neighbours can lie across.
const actorLines, streamLines, instanceLines, neighbourLines = 7, 3, 7, 2

// fetchHolders prefetches for the next few triggers of a list, one pointer deeper as each one's turn nears. A trigger often acts
// on its holder's partner, which is the first source of an alias. It is given that of the first, and returns that of the second.
func (x *Executor) fetchHolders(list []candidate, partner *actor) (nextPartner *actor) {
	if len(list) <= holdersAhead || x.General {
		return nil
	}
	var slots [holdersAhead]uint32
	for i := range slots {
		slots[i] = list[i+1].holder.Slot()
	}
	vector.Prefetch(&x.seats[slots[4]], 1)
	if a := x.actorAt(slots[3]); a != nil {
		vector.Prefetch(a, actorLines)
	}
	if a := x.actorAt(slots[1]); a != nil && len(a.streams.cells) > 0 {
		vector.Prefetch(&a.streams.cells[0], streamLines)
		x.fetchNeighbour(a.last)
	}
	if partner != nil {
		x.fetchNeighbour(partner.last)
	}
	if upcoming := x.instances.Upcoming(); upcoming != 0 { // It is for an effect that the trigger starts.
		vector.Prefetch(x.instances.Direct(upcoming), instanceLines)
	}
	if next := x.values.Prefetch(slots); x.Alive(next) && x.HasActor(next.Slot()) {
		nextPartner = x.actorAt(next.Slot())
		vector.Prefetch(nextPartner, actorLines)
	}
	return nextPartner
}

// fetchNeighbour is for an instance, or 0, beside which another is about to come or go.
func (x *Executor) fetchNeighbour(i uint32) {
	if i != 0 {
		vector.Prefetch(x.instances.Direct(i), neighbourLines)
	}
}

// fetchInstances is fetchHolders for instances that are due.
func (x *Executor) fetchInstances(list []uint32) {
	if len(list) <= instancesAhead || x.General {
		return
	}
	vector.Prefetch(x.instances.Direct(list[instancesAhead]), instanceLines)
}

// fetchEndings is fetchHolders for instances that are to end. The periods came between, so those are no longer in the nearest cache.
func (x *Executor) fetchEndings(list []*instance) {
	if len(list) <= endingsAhead || x.General {
		return
	}
	vector.Prefetch(list[endingsAhead], instanceLines)
	vector.Prefetch(&x.seats[list[endingsAhead-1].target.Slot()], 1)
	in := list[endingsAhead/2]
	if a := x.actorAt(in.target.Slot()); a != nil {
		vector.Prefetch(a, actorLines)
		x.fetchNeighbour(in.prev)
		x.fetchNeighbour(in.next)
	}
}
