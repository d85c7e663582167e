// Package schedule is a timer queue whose cost follows what falls due.
//
// The moments are kept in order, each with a chain of its timers, so ten thousand effects on
// one beat take one place.
//
// A timer that is put off or cancelled stays where it is, and is only looked at again when
// that moment comes. So a buff that is refreshed ten times in its duration moves once.
package schedule

import (
	"math"
	"slices"
)

// Never is later than every moment.
const Never = math.MaxInt64

// A Queue holds at most one timer per id. Ids are small positive integers, and no moment is negative.
type Queue struct {
	timers []timer // by id
	// voids counts the notes whose timer has since been given an earlier one.
	voids int
	calendar
}

// A timer is due at one moment, and has a note for another that is no later. Each may be Never.
type timer struct{ due, noted int64 }

// Next returns a moment before which no timer is due. It is Never if there is nothing to look at.
func (q *Queue) Next() int64 {
	if q.first == nil {
		return Never
	}
	return q.first.at
}

// Set makes id due at the given moment, in place of any earlier setting. Never cancels.
func (q *Queue) Set(id uint32, at int64) {
	if int(id) >= len(q.timers) {
		q.addTimers(id)
		q.Set(id, at)
		return
	}
	t := &q.timers[id]
	t.due = at
	switch {
	case at >= t.noted:
		return
	case t.noted == Never:
	case q.voids > len(q.timers)+64: // Their time may never come.
		q.refill()
		return
	default:
		q.voids++
	}
	t.noted = at
	q.enter(at, id)
}

// Cancel is Set with Never, and can be inlined.
func (q *Queue) Cancel(id uint32) {
	if int(id) < len(q.timers) {
		q.timers[id].due = Never
	}
}

func (q *Queue) addTimers(last uint32) {
	for int(last) >= len(q.timers) {
		q.timers = append(q.timers, timer{Never, Never})
	}
}

// Pop removes the timers that are due first, puts their ids into an empty list, and returns their moment.
// If none is due up to a limit, it returns that.
func (q *Queue) Pop(limit int64, due *[]uint32) (at int64) {
	for q.first != nil && q.first.at <= limit {
		m := q.takeFirst()
		at = m.at
		if !q.takeIfDue(m.note, at, due) {
			q.review(m.note, at)
		}
		if m.firstPage != nil {
			q.popPages(m, due)
		}
		q.free(m)
		if len(*due) > 0 {
			return at
		}
	}
	return limit
}

func (q *Queue) popPages(m *moment, due *[]uint32) {
	for p := m.firstPage; p != nil; p = p.next {
		for _, id := range p.notes[:p.count] {
			if !q.takeIfDue(id, m.at, due) {
				q.review(id, m.at)
			}
		}
	}
	q.freePagesOf(m)
}

// takeIfDue moves a timer to a list if it is due at a moment, and reports whether it was.
func (q *Queue) takeIfDue(id uint32, at int64, due *[]uint32) bool {
	t := &q.timers[id]
	if *t != (timer{at, at}) {
		return false
	}
	*t = timer{Never, Never}
	*due = append(*due, id)
	return true
}

// review is for a note whose moment has come, though its timer is not due.
func (q *Queue) review(id uint32, at int64) {
	t := &q.timers[id]
	if t.noted != at {
		q.voids--
		return
	}
	t.noted = t.due
	if t.due != Never {
		q.enter(t.due, id)
	}
}

// refill empties the queue, but for its memory, and gives each timer that is set one note.
func (q *Queue) refill() {
	q.voids = 0
	q.empty()
	for id, t := range q.timers {
		q.timers[id].noted = Never
		q.Set(uint32(id), t.due)
	}
}

// Compact gives back the memory that is not in use.
func (q *Queue) Compact() {
	end := len(q.timers)
	for end > 0 && q.timers[end-1].due == Never {
		end--
	}
	*q = Queue{timers: slices.Clone(q.timers[:end])}
	q.refill()
}
