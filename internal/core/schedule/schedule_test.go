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
		require.LessOrEqual(t, q.Next(), next)
		switch id := 1 + random.Uint32N(300); random.IntN(12) {
		case 0:
			var due []uint32
			next = q.Next()
			if next == Never {
				continue
			}
			for id, at := range moments {
				if at == next {
					due = append(due, id)
					delete(moments, id)
				}
			}
			require.ElementsMatch(t, due, pop(q))
		case 1:
			if random.IntN(50) == 0 {
				q.Compact()
			}
		case 2:
			q.Set(id, Never)
			delete(moments, id)
		default:
			moments[id] = random.Int64N(2000)
			q.Set(id, moments[id])
		}
	}
}

func TestTimersOnOneBeatShareOnePlace(t *testing.T) {
	q := &Queue{}
	for id := range uint32(10_000) {
		q.Set(id+1, 5)
	}
	require.Nil(t, q.first.next)
	require.Len(t, pop(q), 10_000)
}

func TestTimersComeDueInOrderPastManyLandmarks(t *testing.T) {
	const count = 5000
	q := &Queue{}
	for _, id := range rand.New(rand.NewPCG(3, 4)).Perm(2 * count) {
		q.Set(uint32(id+1), int64(id/2))
	}
	for at := range uint32(count) {
		require.EqualValues(t, at, q.Next())
		require.ElementsMatch(t, []uint32{2*at + 1, 2*at + 2}, pop(q))
	}
	require.EqualValues(t, Never, q.Next())
}

func TestATimerThatIsPutOffMovesOnce(t *testing.T) {
	q := &Queue{}
	for at := range int64(100) {
		q.Set(1, 10+at)
	}
	require.Equal(t, 1, countNotes(q))
	require.Empty(t, pop(q))
	require.EqualValues(t, 109, q.Next())
	require.Equal(t, []uint32{1}, pop(q))
}

func TestVoidNotesDoNotPileUpWhileNoTimePasses(t *testing.T) {
	q := &Queue{}
	q.Set(2, 7)
	for at := int64(100_000); at > 7; at-- {
		q.Set(1, at)
	}
	require.Less(t, countNotes(q), 100)
	require.Equal(t, []uint32{2}, pop(q))
	require.Equal(t, []uint32{1}, pop(q))
}

func pop(q *Queue) (due []uint32) {
	q.Pop(q.Next(), &due)
	return due
}

func countNotes(q *Queue) (count int) {
	for moment := q.first; moment != nil; moment = moment.next {
		count++
		for p := moment.firstPage; p != nil; p = p.next {
			count += int(p.count)
		}
	}
	return count
}

func TestALongWalkIsOnlyMadeOnce(t *testing.T) {
	const count = 6000
	q := &Queue{}
	for id := uint32(count); id > 0; id-- { // Each of these goes first, which takes no step.
		q.Set(id, int64(id))
	}
	q.Set(count+1, count+1)
	require.Len(t, q.landmarks, count/longestWalk)
}
