// Package radix orders long lists by whole-number ranks without comparing them. For a few hundred
// items whose ranks lie close together that is several times quicker, mostly since no branch is a guess.
package radix

import (
	"cmp"
	"slices"
)

// A Key is the rank of the item at some position of a list.
type Key struct {
	Rank     uint64
	Position int
}

// fewKeys is the most for which comparing is quicker than counting.
const fewKeys = 32

// Sort is a stable sort by rank. It returns keys or spare, which must be as long, and overwrites both.
func Sort(keys, spare []Key) []Key {
	if len(keys) <= fewKeys {
		slices.SortStableFunc(keys, func(a, b Key) int { return cmp.Compare(a.Rank, b.Rank) })
		return keys
	}
	low, high := keys[0].Rank, keys[0].Rank
	for _, k := range keys {
		low, high = min(low, k.Rank), max(high, k.Rank)
	}
	for shift := uint(0); shift < 64 && (high-low)>>shift != 0; shift += 8 {
		var starts [256]uint32
		for _, k := range keys {
			starts[uint8((k.Rank-low)>>shift)]++
		}
		sum := uint32(0)
		for digit := range min((high-low)>>shift, 255) + 1 {
			starts[uint8(digit)], sum = sum, sum+starts[uint8(digit)]
		}
		for _, k := range keys {
			start := &starts[uint8((k.Rank-low)>>shift)]
			spare[*start] = k
			*start++
		}
		keys, spare = spare, keys
	}
	return keys
}
