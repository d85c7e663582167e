package gauge

import (
	"math"
	"math/bits"
)

// What a run needs of its entity lies in a dozen places, of which each is only found through the one before. In a large fight most of
// the time would go to waiting for those. So they are first read for a batch of entities, in a loop so short that the waits overlap.

// batchSize is how many entities that is done for at a time. A fight with fewer stays in the caches anyway.
const batchSize = 32

// A fetcher is what that reading needs. None of it changes any result.
type fetcher struct {
	// rowsRead has the rows that rules have read or written in this step of time, and rowsBefore those of the last.
	rowsRead, rowsBefore uint64
	// sink takes what was read, or the compiler would leave the reading out.
	sink uint64
}

func (f *fetcher) noteRow(row uint32) { f.rowsRead |= 1 << (row & 63) }

// nextBatch returns the batch that starts at a position of a list, or none if the list is short.
func nextBatch(list []candidate, at int) []candidate {
	if len(list) <= batchSize {
		return nil
	}
	return list[at:min(at+batchSize, len(list))]
}

// fetchHolders reads what some triggers are likely to need: of their entities, and of the first that each is linked to.
func (e *Engine) fetchHolders(batch []candidate) {
	var slots [2 * batchSize]uint32
	sum, n := 0, len(batch)
	for i := range batch {
		slots[i] = batch[i].holder.slot
		record := e.entityAt(slots[i])
		if record.actor != 0 {
			if streams := e.actors.At(record.actor).streams; len(streams) > 0 {
				sum += int(streams[0].key + streams[len(streams)-1].count)
			}
		}
		if record.aliases != 0 {
			if list := *e.aliases.At(record.aliases); len(list) > 0 && len(list[0].sources) > 0 && e.isAlive(list[0].sources[0]) {
				slots[n], n = list[0].sources[0].slot, n+1
			}
		}
	}
	for _, slot := range slots[:n] {
		record := e.entityAt(slot)
		if sum += int(record.effects) + int(record.born); e.instances.Has(0) {
			sum += int(e.instances.At(record.firstEffect).next + e.instances.At(record.lastEffect).prev)
		}
	}
	e.call.sink += uint64(sum)
	for _, slot := range slots[:len(batch)] {
		e.fetchCells(slot)
	}
}

// fetchInstances is fetchHolders for instances that are due.
func (e *Engine) fetchInstances(batch []candidate) {
	sum := 0
	for i := range batch {
		in := e.instances.At(batch[i].index)
		sum += int(in.ends.at) + len(in.numbers) + len(in.triggers)
		sum += int(e.entityAt(in.target).effects + e.instances.At(in.prev).next + e.instances.At(in.next).prev)
	}
	e.call.sink += uint64(sum)
}

// fetchCells reads the cells of an entity, which may be gone, in the rows that rules have lately used.
func (e *Engine) fetchCells(slot uint32) {
	b, lane := e.home(slot)
	cells, sum := b.Cells[lane:], 0.0
	for rows := e.call.rowsBefore; rows != 0; rows &= rows - 1 {
		if at := uint(bits.TrailingZeros64(rows)) * uint(b.Stride); at < uint(len(cells)) {
			sum += cells[at]
		}
	}
	e.call.sink += math.Float64bits(sum)
}
