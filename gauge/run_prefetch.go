package gauge

import "github.com/archegauge/arche-gauge/internal/core/vector"

// What a run needs of its entity lies in a dozen places, of which each is only found through the one before. In a large fight
// much of the time would go to waiting for those, so they are asked for a step at a time, while earlier entities have their turn.

// fewCandidates is the longest list that is gone through without that. A small fight stays in the caches anyway.
const fewCandidates = 16

// holdersAhead and instancesAhead are how far down its list the first step is taken. An instance's turn is the shorter.
const holdersAhead, instancesAhead = 4, 10

// usedRows has the rows, by their last six bits, that rules have read or written in this step of time, and in the one before.
type usedRows struct{ now, before uint64 }

func (u *usedRows) note(row uint32) { u.now |= 1 << (row & 63) }

// fetchHolders takes each of the triggers that wait after the first of a list one step on.
func (e *Engine) fetchHolders(list []candidate) {
	if len(list) <= holdersAhead {
		return
	}
	var (
		rolls               *actor
		aliases             *aliasList
		firstRoll, lastRoll *streamState
		alias               *aliasRecord
		source              *handle
	)
	far, nearer, next := e.entityAt(list[3].holder.slot), e.entityAt(list[2].holder.slot), e.entityAt(list[1].holder.slot)
	if far.actor != 0 {
		rolls = e.actors.At(far.actor)
	}
	if far.aliases != 0 {
		aliases = e.aliases.At(far.aliases)
	}
	if nearer.actor != 0 {
		if streams := e.actors.At(nearer.actor).streams; len(streams) > 0 {
			firstRoll, lastRoll = &streams[0], &streams[len(streams)-1]
		}
	}
	if nearer.aliases != 0 {
		if all := *e.aliases.At(nearer.aliases); len(all) > 0 {
			alias = &all[0]
		}
	}
	if next.aliases != 0 {
		if all := *e.aliases.At(next.aliases); len(all) > 0 && len(all[0].sources) > 0 {
			source = &all[0].sources[0]
		}
	}
	vector.PrefetchAll(&e.entityAt(list[holdersAhead].holder.slot).effects, rolls, aliases, firstRoll, lastRoll, alias, source)
	if e.instances.Has(0) {
		fresh := e.instances.At(e.instances.Upcoming(2)) // for an effect that it starts
		vector.PrefetchAll(e.instances.At(far.firstEffect), e.instances.At(far.lastEffect), fresh, &fresh.ends, &fresh.numbers, &fresh.triggers)
	}
	e.fetchCells(list[2].holder.slot)
}

// fetchInstances is fetchHolders for instances that are due.
func (e *Engine) fetchInstances(list []candidate) {
	if len(list) <= instancesAhead {
		return
	}
	in := e.instances.At(list[instancesAhead].index)
	vector.PrefetchAll(&in.ends, &in.numbers, &in.triggers, e.entityAt(in.target), &e.places[in.target], e.instances.At(in.prev), e.instances.At(in.next))
}

// fetchCells asks for the cells of an entity, which may be gone, that rules are likely to use.
func (e *Engine) fetchCells(slot uint32) {
	b, lane := e.home(slot)
	vector.PrefetchEach(b.Cell(0, lane), e.call.rows.before&(1<<len(b.Rows)-1), cellSize*int(b.Stride), 1)
}
