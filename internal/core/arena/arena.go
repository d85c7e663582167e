// Package arena keeps records in flat slices, addressed by index and reused
// after they are freed. State built from it is copied with a few memmoves and
// allocates nothing once it has reached its working size.
package arena

import (
	"math/bits"
	"slices"
)

// A Pool holds single records. Index 0 is never handed out, so it can mean "none".
type Pool[T any] struct {
	Items []T
	free  []uint32
}

// New returns the index of a zeroed record.
func (p *Pool[T]) New() uint32 {
	if n := len(p.free); n > 0 {
		i := p.free[n-1]
		p.free = p.free[:n-1]
		return i
	}
	var zero T
	if len(p.Items) == 0 {
		p.Items = append(p.Items, zero)
	}
	p.Items = append(p.Items, zero)
	return uint32(len(p.Items) - 1)
}

// Free zeroes record i and makes it available again.
func (p *Pool[T]) Free(i uint32) {
	var zero T
	p.Items[i] = zero
	p.free = append(p.free, i)
}

// Len returns the number of records in use.
func (p *Pool[T]) Len() int { return max(len(p.Items)-1, 0) - len(p.free) }

// CopyFrom makes p equal to src, reusing p's memory.
func (p *Pool[T]) CopyFrom(src *Pool[T]) {
	p.Items = append(p.Items[:0], src.Items...)
	p.free = append(p.free[:0], src.free...)
}

// A Span is a run of consecutive records in [Spans]. The zero Span is empty.
type Span struct{ Start, Len uint32 }

// exact is the longest span that is stored without slack. Longer ones are
// rounded up to a power of two, which keeps the number of free lists small.
const exact = 64

// Spans holds runs of records. No span starts at index 0.
type Spans[T any] struct {
	Items []T
	free  [][]uint32 // by size class
}

func classOf(n uint32) (class int, size uint32) {
	if n <= exact {
		return int(n), n
	}
	log := bits.Len32(n - 1)
	return exact + log - bits.Len32(exact-1), 1 << log
}

// New returns a span of n records whose contents are unspecified.
func (s *Spans[T]) New(n int) Span {
	if n == 0 {
		return Span{}
	}
	class, size := classOf(uint32(n))
	if class < len(s.free) {
		if free := s.free[class]; len(free) > 0 {
			s.free[class] = free[:len(free)-1]
			return Span{free[len(free)-1], uint32(n)}
		}
	}
	start := max(len(s.Items), 1)
	s.Items = slices.Grow(s.Items, start+int(size)-len(s.Items))[:start+int(size)]
	return Span{uint32(start), uint32(n)}
}

// Free makes the span's records available again.
func (s *Spans[T]) Free(span Span) {
	if span.Len == 0 {
		return
	}
	class, _ := classOf(span.Len)
	for len(s.free) <= class {
		s.free = append(s.free, nil)
	}
	s.free[class] = append(s.free[class], span.Start)
}

// Of returns the span's records. They move when a span is next made.
func (s *Spans[T]) Of(span Span) []T { return s.Items[span.Start : span.Start+span.Len] }

// Resize returns a span of n records that starts with old's, and frees old if it had to move.
func (s *Spans[T]) Resize(old Span, n int) Span {
	if _, size := classOf(old.Len); uint32(n) <= size && (uint32(n) == size || (n > exact && uint32(n) > size/2)) {
		return Span{old.Start, uint32(n)}
	}
	span := s.New(n)
	copy(s.Of(span), s.Of(old))
	s.Free(old)
	return span
}

// Store replaces the contents of *span with items, which must not lie in s.
func (s *Spans[T]) Store(span *Span, items []T) {
	if int(span.Len) != len(items) {
		s.Free(*span)
		*span = s.New(len(items))
	}
	copy(s.Of(*span), items)
}

// CopyFrom makes s equal to src, reusing s's memory.
func (s *Spans[T]) CopyFrom(src *Spans[T]) {
	s.Items = append(s.Items[:0], src.Items...)
	for len(s.free) < len(src.free) {
		s.free = append(s.free, nil)
	}
	for class := range s.free {
		s.free[class] = s.free[class][:0]
		if class < len(src.free) {
			s.free[class] = append(s.free[class], src.free[class]...)
		}
	}
}
