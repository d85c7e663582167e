package blocks

import (
	"iter"
	"math/bits"
)

// A RowSet holds at least the rows that were added to it, in two words however many
// rows there are. It takes rows in runs of 64, and has every place in a run that some member
// has, in every run that has a member. So it is exact for a block of up to 64 rows.
type RowSet struct{ places, runs uint64 }

// Add puts a row in the set.
func (s *RowSet) Add(row uint32) {
	s.places |= 1 << (row % 64)
	s.runs |= 1 << (row / 64 % 64)
}

// Join adds the rows of another set.
func (s *RowSet) Join(other RowSet) {
	s.places |= other.places
	s.runs |= other.runs
}

// Has reports whether a row is in the set.
func (s RowSet) Has(row uint32) bool { return s.places>>(row%64)&(s.runs>>(row/64%64))&1 != 0 }

// Empty reports whether no row is in the set.
func (s RowSet) Empty() bool { return s.places == 0 }

// From returns the set's rows among the 64 from a multiple of 64 on, as bits.
func (s RowSet) From(first int) uint64 { return s.places * (s.runs >> (first / 64 & 63) & 1) }

// Below yields the rows of the set that are below a limit, in order.
func (s RowSet) Below(limit int) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for first := 0; first < limit; first += 64 {
			for rest := s.From(first); rest != 0; rest &= rest - 1 {
				if row := first + bits.TrailingZeros64(rest); row >= limit || !yield(uint32(row)) {
					return
				}
			}
		}
	}
}
