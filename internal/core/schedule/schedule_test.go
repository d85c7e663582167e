package schedule

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTimersComeDueAsInAPlainMap(t *testing.T) {
	q, random := &Queue{}, rand.New(rand.NewPCG(1, 2))
	moments := map[uint32]int64{}
	for range 20_000 {
		next := slices.Min(append(slices.Collect(maps.Values(moments)), Never))
		require.Equal(t, next, q.Next())
		switch id := 1 + random.Uint32N(300); random.IntN(12) {
		case 0:
			var due []uint32
			for id, at := range moments {
				if at == next {
					due = append(due, id)
					delete(moments, id)
				}
			}
			require.ElementsMatch(t, due, q.Pop(next, nil))
		case 1:
			q.Compact()
		case 2:
			q.Set(id, Never)
			delete(moments, id)
		default:
			moments[id] = random.Int64N(200)
			q.Set(id, moments[id])
		}
	}
}

func TestTimersOnOneBeatShareOnePlaceInTheHeap(t *testing.T) {
	var q Queue
	for id := range uint32(10_000) {
		q.Set(id+1, 5)
	}
	require.Len(t, q.heap, 1)
	require.Len(t, q.Pop(5, nil), 10_000)
}

func TestTimersOnRoundMomentsMostlyShareTheirPlaces(t *testing.T) {
	const moments, timers = 24, 2400
	for _, tick := range []int64{1, 1e6, 1e7, 16_666_667, 2e7, 5e7, 1e8, 1e9} {
		var q Queue
		for id := range uint32(timers) {
			q.Set(id+1, int64(id%moments+1)*tick)
		}
		require.Less(t, len(q.heap), timers/3, "ticks of %d ns", tick)
	}
}
