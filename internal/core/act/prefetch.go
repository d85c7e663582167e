package act

import "github.com/archegauge/arche-gauge/internal/core/vector"

// What a run needs of its entity lies in a dozen places, of which each is only found through the
// one before. In a large fight much of the time would go to waiting for those. So they are asked
// for a step at a time, while earlier entities have their turn.

// fewCandidates is the longest list that is gone through without that. A small fight stays in the caches anyway.
const fewCandidates = 16

// holdersAhead and instancesAhead are how far down its list the first step is taken. An instance's turn is the shorter.
const holdersAhead, instancesAhead = 4, 10

// actorLines is the size of an actor in cache lines, and streamLines that of the smallest table of streams.
const actorLines, streamLines, instanceLines = 5, 3, 5

// fetchHolders prefetches for the next few triggers of a list, one pointer deeper as each one's turn nears.
func (x *Executor) fetchHolders(list []candidate) {
	if len(list) <= holdersAhead || x.General {
		return
	}
	if a := x.actorAt(list[holdersAhead].holder.Slot()); a != nil {
		vector.Prefetch(a, actorLines)
	}
	if a := x.actorAt(list[2].holder.Slot()); a != nil && len(a.streams.cells) > 0 {
		vector.Prefetch(&a.streams.cells[0], streamLines)
		if a.last != 0 {
			vector.Prefetch(x.instances.At(a.last), instanceLines)
		}
	}
	if upcoming := x.instances.Upcoming(); upcoming != 0 { // It is for an effect that the trigger starts.
		vector.Prefetch(x.instances.At(upcoming), instanceLines)
	}
	x.values.Prefetch(list[1].holder.Slot(), list[2].holder.Slot(), list[3].holder.Slot())
}

// fetchInstances is fetchHolders for instances that are due.
func (x *Executor) fetchInstances(list []Ref) {
	if len(list) <= instancesAhead || x.General {
		return
	}
	vector.Prefetch(x.instances.At(list[instancesAhead].Index), instanceLines)
	in := x.instances.At(list[instancesAhead/2].Index)
	if a := x.actorAt(in.target.Slot()); a != nil && in.ends.at == x.now {
		vector.Prefetch(a, actorLines)
	}
}
