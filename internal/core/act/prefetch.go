package act

import "github.com/archegauge/arche-gauge/internal/core/vector"

// What a run needs of its entity lies in a dozen places, of which each is only found through the
// one before. In a large fight much of the time would go to waiting for those. So they are asked
// for a step at a time, while earlier entities have their turn.

// fewCandidates is the longest list that is gone through without that. A small fight stays in the caches anyway.
const fewCandidates = 16

// holdersAhead and instancesAhead are how far down its list the first step is taken. An instance's turn is the shorter.
const holdersAhead, instancesAhead = 5, 10

// These are the cache lines that an actor, the smallest table of streams and an instance can lie across.
const actorLines, streamLines, instanceLines = 8, 3, 7

// fetchHolders prefetches for the next few triggers of a list, one pointer deeper as each one's turn nears.
func (x *Executor) fetchHolders(list []candidate) {
	if len(list) <= holdersAhead || x.General {
		return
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
		if a.last != 0 {
			vector.Prefetch(x.instances.Direct(a.last), 2) // A new instance is chained to it.
		}
	}
	if upcoming := x.instances.Upcoming(); upcoming != 0 { // It is for an effect that the trigger starts.
		vector.Prefetch(x.instances.Direct(upcoming), instanceLines)
	}
	x.values.Prefetch(slots)
}

// fetchInstances is fetchHolders for instances that are due.
func (x *Executor) fetchInstances(list []uint32) {
	if len(list) <= instancesAhead || x.General {
		return
	}
	far := x.instances.Direct(list[instancesAhead])
	vector.Prefetch(far, instanceLines)
	vector.Prefetch(&x.seats[far.target.Slot()], 1)
	in := x.instances.Direct(list[instancesAhead/2])
	if a := x.actorAt(in.target.Slot()); a != nil && in.ends.at == x.now {
		vector.Prefetch(a, actorLines)
		vector.Prefetch(x.instances.Direct(in.prev), 2)
		vector.Prefetch(x.instances.Direct(in.next), 2)
	}
	if in.beat.at == x.now {
		x.values.PrefetchCells(in.target.Slot())
	}
}
