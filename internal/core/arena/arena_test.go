package arena

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPoolKeepsItsRecordsThroughCopiesAndCompaction(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	p, spare, want := &Pool[int]{}, &Pool[int]{}, map[uint32]int{}
	for round := range 200 {
		for range random.IntN(300) {
			i := p.New()
			require.NotZero(t, i)
			require.Zero(t, want[i])
			*p.At(i), want[i] = round+1, round+1
		}
		from := random.Uint32N(p.End() + 1)
		for i := from; i < from+random.Uint32N(1000); i++ {
			if want[i] != 0 {
				p.Free(i)
				delete(want, i)
			}
		}
		if round%3 == 0 {
			p.Compact()
		} else {
			spare.CopyFrom(p, map[bool]func(dst, src *int){true: func(dst, src *int) { *dst = *src }}[round%2 == 0])
			p, spare = spare, p
		}
		require.Equal(t, len(want), p.Len())
		for i, x := range want {
			require.True(t, p.Has(i) && *p.At(i) == x)
		}
	}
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

func TestUpcomingNamesWhatNewWillHandOut(t *testing.T) {
	var p Pool[int]
	a, b := p.New(), p.New()
	p.Free(a)
	p.Free(b)
	upcoming := []uint32{p.Upcoming(0), p.Upcoming(1), p.Upcoming(2)}
	require.Equal(t, []uint32{p.New(), p.New(), 0}, upcoming)
}
