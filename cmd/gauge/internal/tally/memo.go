package tally

// A question is what a probe's call comes down to, in small numbers.
type question struct {
	// The first two hold two numbers each, which makes them quick to hash and to compare.
	first, second, query uint64
}

func pair[A, B ~int | ~uint32](a A, b B) uint64 { return uint64(a)<<32 | uint64(uint32(b)) }

const memoBits = 10

// A memo remembers answers. A small table stands before its map, since a map's
// look-up would cost more than all the rest of the counting.
type memo[Answer any] struct {
	recent [1 << memoBits]remembered[Answer]
	all    map[question]*Answer
}

type remembered[Answer any] struct {
	question
	answer *Answer
}

func (m *memo[Answer]) slot(q question) *remembered[Answer] {
	const golden = 0x9e3779b97f4a7c15
	return &m.recent[(q.first*golden+q.second+q.query)*golden>>(64-memoBits)]
}

// quick returns the answer to a question that was asked lately, or nil.
func (m *memo[Answer]) quick(q question) *Answer {
	slot := m.slot(q)
	if slot.first == q.first && slot.second == q.second && slot.query == q.query {
		return slot.answer
	}
	return nil
}

// find returns the answer to a question, and works it out if it is new.
func (m *memo[Answer]) find(q question, workOut func() *Answer) *Answer {
	answer := m.all[q]
	if answer == nil {
		answer = workOut()
		if m.all == nil {
			m.all = map[question]*Answer{}
		}
		m.all[q] = answer
	}
	*m.slot(q) = remembered[Answer]{q, answer}
	return answer
}
