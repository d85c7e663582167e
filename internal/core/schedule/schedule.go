// Package schedule is a timer queue whose cost follows what falls due.
//
// Timers set for the same moment share a bucket, and only buckets are kept in
// the heap, so ten thousand effects on one beat cost one heap operation.
package schedule

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
)

// Never is later than every moment.
const Never = math.MaxInt64

// A Queue holds at most one timer per id. Ids are small positive integers.
type Queue struct {
	timers  []timer // by id
	buckets arena.Pool[bucket]
	heap    []moment
	// recent finds a moment's bucket without a map. A miss only makes a
	// second bucket for the same moment.
	recent [256]uint32
}

// A moment is an entry of the heap. It repeats the time of its bucket, so that sifting need not look there.
type moment struct {
	at     int64
	bucket uint32
}

type timer struct{ bucket, prev, next uint32 }

type bucket struct {
	at          int64
	first, last uint32
	place       int // in the heap
}

// Next returns the earliest moment that has a timer, or Never.
func (q *Queue) Next() int64 {
	if len(q.heap) == 0 {
		return Never
	}
	return q.heap[0].at
}

// Set makes id due at the given moment, in place of any earlier setting. Never cancels.
func (q *Queue) Set(id uint32, at int64) {
	if int(id) < len(q.timers) && q.timers[id].bucket != 0 {
		if q.buckets.At(q.timers[id].bucket).at == at {
			return
		}
		q.cancel(id)
	}
	if at != Never {
		q.add(id, at)
	}
}

func (q *Queue) add(id uint32, at int64) {
	for int(id) >= len(q.timers) {
		q.timers = append(q.timers, timer{})
	}
	// One multiplication would put all multiples of 50 ms in 16 places.
	hash := uint64(at) * 0x9E3779B97F4A7C15
	recent := &q.recent[(hash^hash>>32)*0x9E3779B97F4A7C15>>56]
	if *recent == 0 || q.buckets.At(*recent).at != at || q.buckets.At(*recent).first == 0 {
		*recent = q.buckets.New()
		*q.buckets.At(*recent) = bucket{at: at}
		q.heap = append(q.heap, moment{at, *recent})
		q.sift(len(q.heap) - 1)
	}
	b := q.buckets.At(*recent)
	q.timers[id] = timer{bucket: *recent, prev: b.last}
	if b.last == 0 {
		b.first = id
	} else {
		q.timers[b.last].next = id
	}
	b.last = id
}

// Pop removes the timers of a moment, which must not be after the earliest, and appends their ids to due.
func (q *Queue) Pop(at int64, due []uint32) []uint32 {
	for len(q.heap) > 0 && q.heap[0].at == at {
		first := q.heap[0].bucket
		for id := q.buckets.At(first).first; id != 0; id = q.timers[id].next {
			q.timers[id].bucket = 0
			due = append(due, id)
		}
		q.drop(first)
	}
	return due
}

func (q *Queue) cancel(id uint32) {
	t := q.timers[id]
	q.timers[id] = timer{}
	b := q.buckets.At(t.bucket)
	if t.prev == 0 {
		b.first = t.next
	} else {
		q.timers[t.prev].next = t.next
	}
	if t.next == 0 {
		b.last = t.prev
	} else {
		q.timers[t.next].prev = t.prev
	}
	if b.first == 0 {
		q.drop(t.bucket)
	}
}

func (q *Queue) drop(b uint32) {
	place, last := q.buckets.At(b).place, len(q.heap)-1
	q.heap[place] = q.heap[last]
	q.heap = q.heap[:last]
	if place < last {
		q.sift(place)
	}
	q.buckets.At(b).first = 0 // so that recent does not find it
	q.buckets.Free(b)
}

// sift moves the bucket at a place up or down to where it belongs.
// container/heap would box every entry, which allocates.
func (q *Queue) sift(place int) {
	heap, moving := q.heap, q.heap[place]
	for place > 0 && heap[(place-1)/2].at > moving.at {
		q.put(place, heap[(place-1)/2])
		place = (place - 1) / 2
	}
	for child := 2*place + 1; child < len(heap); child = 2*place + 1 {
		if child+1 < len(heap) && heap[child+1].at < heap[child].at {
			child++
		}
		if heap[child].at >= moving.at {
			break
		}
		q.put(place, heap[child])
		place = child
	}
	q.put(place, moving)
}

func (q *Queue) put(place int, m moment) {
	q.heap[place] = m
	q.buckets.At(m.bucket).place = place
}

// Compact gives back the memory that is not in use.
func (q *Queue) Compact() {
	last := len(q.timers)
	for last > 0 && q.timers[last-1].bucket == 0 {
		last--
	}
	q.timers, q.heap, q.recent = slices.Clone(q.timers[:last]), slices.Clone(q.heap), [256]uint32{}
	q.buckets.Compact()
}
