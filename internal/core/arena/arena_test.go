package arena

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// A twin is a pool, and a plain map of what it must hold.
type twin struct {
	pool    Pool[int]
	records map[uint32]int
}

func (tw *twin) check(t *testing.T) {
	t.Helper()
	require.Equal(t, len(tw.records), tw.pool.Len())
	for i, x := range tw.records {
		require.True(t, tw.pool.Has(i) && *tw.pool.At(i) == x)
	}
}

// change makes, edits and frees some records.
func (tw *twin) change(t *testing.T, random *rand.Rand, value int) {
	for range random.IntN(100) {
		i := tw.pool.New()
		require.NotZero(t, i)
		require.Zero(t, tw.records[i], "a record in use was handed out")
		*tw.pool.At(i) = value
		tw.records[i] = value
	}
	from := random.Uint32N(tw.pool.End() + 1)
	for i := range random.Uint32N(200) {
		switch i += from; {
		case tw.records[i] == 0:
		case i%5 == 0:
			*tw.pool.Edit(i) = value
			tw.records[i] = value
		default:
			tw.pool.Free(i)
			delete(tw.records, i)
		}
	}
}

func TestAPoolAndItsCopiesKeepTheirRecords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	original := twin{records: map[uint32]int{}}
	copies := make([]twin, 3)
	for round := range 600 {
		original.change(t, random, round+1)
		switch copied := &copies[random.IntN(len(copies))]; {
		case round%17 == 0:
			original.pool.Compact()
		case copied.records == nil || random.IntN(2) == 0:
			original.pool.Sync(Save, &copied.pool, nil)
			copied.records = maps.Clone(original.records)
			copied.check(t)
		default:
			original.pool.Sync(Restore, &copied.pool, nil)
			original.records = maps.Clone(copied.records)
		}
		original.check(t)
	}
}

func TestASyncVisitsOnlyWhatHasChanged(t *testing.T) {
	var original, copied Pool[int]
	for range 1000 {
		original.New()
	}
	require.Len(t, original.Sync(Save, &copied, nil), 1001)
	*original.Edit(7) = 1
	require.Equal(t, []uint32{7}, original.Sync(Restore, &copied, nil))
	require.Zero(t, *original.At(7))
	require.Empty(t, original.Sync(Save, &copied, nil))
}

func TestCompactLetsGoOfEmptyPages(t *testing.T) {
	var p Pool[int]
	for range 10 * pageSize {
		p.New()
	}
	const kept = 5 * pageSize
	for i := uint32(1); i <= 10*pageSize; i++ {
		if i != kept {
			p.Free(i)
		}
	}
	p.Compact()
	require.Equal(t, []bool{false, true, false}, []bool{p.Has(kept - 1), p.Has(kept), p.Has(kept + pageSize)})
	require.EqualValues(t, 1, p.New())
}

func TestUpcomingNamesWhatNewWillHandOutNextButOne(t *testing.T) {
	var p Pool[int]
	a, b := p.New(), p.New()
	p.Free(a)
	p.Free(b)
	upcoming := p.Upcoming()
	p.New()
	require.Zero(t, p.Upcoming())
	require.Equal(t, p.New(), upcoming)
}

// A crowdedKey shares its hash with two others.
type crowdedKey int

func (k crowdedKey) Hash() uint32 { return uint32(k / 3) }

func TestAnIndexNumbersKeysAsTheyComeAndAllocatesNothingTheSecondTime(t *testing.T) {
	var index Index[crowdedKey]
	mistakes := 0
	fill := func() {
		for _, count := range [...]int{3000, 5, 200} {
			index.Empty()
			for turn := range 2 * count {
				key := turn % count
				number, isNew := index.Number(crowdedKey(key))
				if number != key || isNew != (turn < count) {
					mistakes++
				}
			}
		}
	}
	require.Zero(t, testing.AllocsPerRun(20, fill))
	require.Zero(t, mistakes)
}
