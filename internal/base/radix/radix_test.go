package radix

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSortIsAStableSortForAnyRangeOfRanks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, fewKeys, fewKeys + 1, 700} {
		for bits := range 65 {
			keys, low := make([]Key, n), random.Uint64()
			for i := range keys {
				keys[i] = Key{low + random.Uint64()>>(64-bits), i}
			}
			want := slices.Clone(keys)
			slices.SortStableFunc(want, func(a, b Key) int { return cmp.Compare(a.Rank, b.Rank) })
			require.Equal(t, want, Sort(keys, make([]Key, n)), "%d keys of %d bits", n, bits)
		}
	}
}
