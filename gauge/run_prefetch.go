package gauge

import "github.com/archegauge/arche-gauge/internal/core/vector"

// What a run needs of its entity lies in a dozen places, of which each is only found through the one before. In a large fight
// most of the time would go to waiting for those, so they are asked for a step at a time, while earlier entities have their turn.

// fewCandidates is the longest list that is gone through without that. A small fight stays in the caches anyway.
const fewCandidates = 16

// fetchHolders takes each of the triggers that wait after the first of a list one step on.
func (e *Engine) fetchHolders(list []candidate) {
	if len(list) > 3 {
		slot := list[3].holder.slot
		record := e.entityAt(slot)
		vector.Prefetch(&e.places[slot], 1)
		if record.actor != 0 {
			vector.Prefetch(e.actors.At(record.actor), 1)
		}
		if record.aliases != 0 {
			vector.Prefetch(e.aliases.At(record.aliases), 1)
		}
		if record.firstEffect != 0 {
			vector.Prefetch(e.instances.At(record.firstEffect), 1)
			vector.Prefetch(e.instances.At(record.lastEffect), 1)
		}
	}
	if len(list) > 2 {
		slot := list[2].holder.slot
		record := e.entityAt(slot)
		e.fetchCells(slot)
		if record.actor != 0 {
			if streams := e.actors.At(record.actor).streams; len(streams) > 0 {
				vector.Prefetch(&streams[0], 2)
			}
		}
		if record.aliases != 0 {
			vector.Prefetch(&(*e.aliases.At(record.aliases))[0], 1)
		}
	}
	if len(list) > 1 {
		if record := e.entityAt(list[1].holder.slot); record.aliases != 0 {
			if sources := (*e.aliases.At(record.aliases))[0].sources; len(sources) > 0 {
				vector.Prefetch(&sources[0], 1)
			}
		}
	}
}

// fetchInstances is fetchHolders for instances that are due.
func (e *Engine) fetchInstances(list []candidate) {
	if len(list) > 4 {
		vector.Prefetch(e.instances.At(list[4].index), 4)
	}
	if len(list) > 2 {
		in := e.instances.At(list[2].index)
		vector.Prefetch(e.entityAt(in.target), 1)
		vector.Prefetch(&e.places[in.target], 1)
		vector.Prefetch(e.instances.At(in.prev), 1)
		vector.Prefetch(e.instances.At(in.next), 1)
	}
	if len(list) > 1 {
		if in := e.instances.At(list[1].index); in.beat.at == e.clock.now {
			e.fetchCells(in.target)
		}
	}
}

// mostRows is how many are fetched without knowing which are needed.
const mostRows = 48

// fetchCells asks for the first cells of an entity, which may be gone.
func (e *Engine) fetchCells(slot uint32) {
	b, lane := e.home(slot)
	vector.PrefetchEach(b.Cell(0, lane), 1<<min(len(b.Rows), mostRows)-2, cellSize*int(b.Stride), 1)
}
