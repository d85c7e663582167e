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
	heap    []uint32
	// recent finds a moment's bucket without a map. A miss only makes a
	// second bucket for the same moment.
	recent [256]uint32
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
	return q.buckets.At(q.heap[0]).at
}

// Set makes id due at the given moment, in place of any earlier setting. Never cancels.
func (q *Queue) Set(id uint32, at int64) {
	for int(id) >= len(q.timers) {
		q.timers = append(q.timers, timer{})
	}
	if q.timers[id].bucket != 0 {
		q.cancel(id)
	}
	if at == Never {
		return
	}
	// One multiplication would put all multiples of 50 ms in 16 places.
	hash := uint64(at) * 0x9E3779B97F4A7C15
	recent := &q.recent[(hash^hash>>32)*0x9E3779B97F4A7C15>>56]
	if *recent == 0 || q.buckets.At(*recent).at != at || q.buckets.At(*recent).first == 0 {
		*recent = q.buckets.New()
		*q.buckets.At(*recent) = bucket{at: at}
		q.heap = append(q.heap, *recent)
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

// Pop removes all timers of the earliest moment and appends their ids to due.
func (q *Queue) Pop(due []uint32) []uint32 {
	for at := q.Next(); len(q.heap) > 0 && q.Next() == at; q.drop(q.heap[0]) {
		for id := q.buckets.At(q.heap[0]).first; id != 0; id = q.timers[id].next {
			q.timers[id].bucket = 0
			due = append(due, id)
		}
	}
	return due
}

// CopyFrom makes q equal to src, reusing q's memory.
func (q *Queue) CopyFrom(src *Queue) {
	q.timers = append(q.timers[:0], src.timers...)
	q.heap = append(q.heap[:0], src.heap...)
	q.buckets.CopyFrom(&src.buckets, nil)
	q.recent = src.recent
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
// container/heap would box every bucket number, which allocates.
func (q *Queue) sift(place int) {
	all, moving := &q.buckets, q.heap[place]
	take := func(from int) {
		q.heap[place] = q.heap[from]
		all.At(q.heap[place]).place, place = place, from
	}
	for place > 0 && all.At(q.heap[(place-1)/2]).at > all.At(moving).at {
		take((place - 1) / 2)
	}
	for child := 2*place + 1; child < len(q.heap); child = 2*place + 1 {
		if child+1 < len(q.heap) && all.At(q.heap[child+1]).at < all.At(q.heap[child]).at {
			child++
		}
		if all.At(q.heap[child]).at >= all.At(moving).at {
			break
		}
		take(child)
	}
	q.heap[place], all.At(moving).place = moving, place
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
