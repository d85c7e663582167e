package arena

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPoolReusesFreedRecordsZeroed(t *testing.T) {
	var p, copied Pool[int]
	first, second := p.New(), p.New()
	require.Equal(t, []uint32{1, 2}, []uint32{first, second})
	p.Items[first], p.Items[second] = 7, 8
	copied.CopyFrom(&p)
	p.Free(first)
	require.Equal(t, 1, p.Len())
	require.Equal(t, first, p.New())
	require.Equal(t, []int{0, 0, 8}, p.Items)
	require.Equal(t, []int{0, 7, 8}, copied.Items)
}

func TestSpansKeepTheirContentsThroughRandomUse(t *testing.T) {
	s, spare, random := &Spans[int]{}, &Spans[int]{}, rand.New(rand.NewPCG(1, 2))
	var spans [20]Span
	var want [len(spans)][]int
	for step := range 5000 {
		i, n := random.IntN(len(spans)), random.IntN([]int{4, 70, 300}[step%3])
		switch random.IntN(3) {
		case 0:
			want[i] = slices.Repeat([]int{step}, n)
			s.Store(&spans[i], want[i])
		case 1:
			spans[i], want[i] = s.Resize(spans[i], n), want[i][:min(n, len(want[i]))]
			for len(want[i]) < n {
				s.Of(spans[i])[len(want[i])], want[i] = step, append(want[i], step)
			}
		default:
			spare.CopyFrom(s)
			s, spare = spare, s
		}
		for i, span := range spans {
			require.True(t, slices.Equal(want[i], s.Of(span)), "step %d, span %d", step, i)
		}
	}
	require.Less(t, len(s.Items), 30_000, "freed spans are reused")
}
