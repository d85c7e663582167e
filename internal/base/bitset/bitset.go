// Package bitset is a set of small numbers, such as the indexes of entities.
package bitset

import "math/bits"

// A Set takes one bit for each number up to its highest. The zero value is empty.
type Set struct{ words []uint64 }

// Has reports whether i is in the set.
func (s *Set) Has(i int) bool {
	word := uint(i) / 64
	return word < uint(len(s.words)) && s.words[word]&(1<<(uint(i)%64)) != 0
}

// Add puts i in the set.
func (s *Set) Add(i int) {
	for i/64 >= len(s.words) {
		s.words = append(s.words, 0)
	}
	s.words[i/64] |= 1 << (i % 64)
}

// Remove takes i out of the set.
func (s *Set) Remove(i int) {
	if s.Has(i) {
		s.words[i/64] &^= 1 << (i % 64)
	}
	for len(s.words) > 0 && s.words[len(s.words)-1] == 0 {
		s.words = s.words[:len(s.words)-1]
	}
}

// Next returns the lowest member that is at least i, or -1. The set may change between calls.
func (s *Set) Next(i int) int {
	for ; i/64 < len(s.words); i += 64 - i%64 {
		if rest := s.words[i/64] >> (i % 64); rest != 0 {
			return i + bits.TrailingZeros64(rest)
		}
	}
	return -1
}

// Compact gives back the memory beyond the highest member.
func (s *Set) Compact() { s.words = append([]uint64(nil), s.words...) }
