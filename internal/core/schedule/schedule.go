// Package schedule is a timer queue whose cost follows what falls due.
//
// Timers set for the same moment share a bucket, and only buckets are kept in
// the heap, so ten thousand effects on one beat cost one heap operation.
package schedule

import (
	"math"
)

// Never is later than every moment.
const Never = math.MaxInt64

// A Queue holds at most one timer per id. Ids are small positive integers.
type Queue struct {
	timers []timer // by id
	// buckets has none at 0. Those that are free are chained by last, from firstFree on.
	buckets   []bucket
	firstFree uint32
	heap      []moment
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
		if q.buckets[q.timers[id].bucket].at == at {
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
	if *recent == 0 || q.buckets[*recent].at != at {
		*recent = q.newBucket()
		q.buckets[*recent] = bucket{at: at, first: id, last: id}
		q.timers[id] = timer{bucket: *recent}
		q.heap = append(q.heap, moment{})
		q.rise(len(q.heap)-1, moment{at, *recent})
		return
	}
	b := &q.buckets[*recent]
	q.timers[id] = timer{bucket: *recent, prev: b.last}
	q.timers[b.last].next = id
	b.last = id
}

func (q *Queue) newBucket() uint32 {
	if b := q.firstFree; b != 0 {
		q.firstFree = q.buckets[b].last
		return b
	}
	if len(q.buckets) == 0 {
		q.buckets = append(q.buckets, bucket{})
	}
	q.buckets = append(q.buckets, bucket{})
	return uint32(len(q.buckets) - 1)
}

// Pop removes the timers of a moment, which must not be after the earliest, and appends their ids to due.
func (q *Queue) Pop(at int64, due []uint32) []uint32 {
	for len(q.heap) > 0 && q.heap[0].at == at {
		first := q.heap[0].bucket
		for id := q.buckets[first].first; id != 0; id = q.timers[id].next {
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
	b := &q.buckets[t.bucket]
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

// drop takes a bucket out of the heap, and frees it. The last entry of the heap fills its place.
// container/heap would box every entry, which allocates.
func (q *Queue) drop(b uint32) {
	buckets := q.buckets
	heap := q.heap[:len(q.heap)-1]
	place := buckets[b].place
	moving := q.heap[len(heap)]
	buckets[b] = bucket{at: Never, last: q.firstFree} // No timer is due then, so recent does not find it.
	q.firstFree = b
	q.heap = q.heap[:len(heap)]
	if place == len(heap) {
		return
	}
	for child := 2*place + 1; child < len(heap); child = 2*place + 1 {
		if child+1 < len(heap) && heap[child+1].at < heap[child].at {
			child++
		}
		if heap[child].at >= moving.at {
			break
		}
		heap[place] = heap[child]
		buckets[heap[child].bucket].place = place
		place = child
	}
	q.rise(place, moving)
}

// rise puts an entry into an empty place of the heap, or as far above it as it belongs.
func (q *Queue) rise(place int, moving moment) {
	heap := q.heap
	buckets := q.buckets
	for place > 0 {
		parent := (place - 1) >> 1
		if heap[parent].at <= moving.at {
			break
		}
		heap[place] = heap[parent]
		buckets[heap[parent].bucket].place = place
		place = parent
	}
	heap[place] = moving
	buckets[moving.bucket].place = place
}

// Compact gives back the memory that is not in use.
func (q *Queue) Compact() {
	old := *q
	*q = Queue{}
	for id, t := range old.timers {
		if t.bucket != 0 {
			q.add(uint32(id), old.buckets[t.bucket].at)
		}
	}
}
