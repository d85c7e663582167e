package graph

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

type term struct {
	round uint8
	reads int32
}

func cut(nodes ...[]term) *Cutter {
	var c Cutter
	for _, terms := range nodes {
		c.Node()
		for _, t := range terms {
			c.Term(t.round)
			c.Arc(t.reads)
		}
	}
	c.Cut()
	return &c
}

func TestOnlyTheEarliestRoundOnACycleIsHeld(t *testing.T) {
	c := cut([]term{{3, 1}}, []term{{1, 2}}, []term{{3, 0}}, []term{{0, 0}})
	require.Equal(t, []bool{false, true, false, false}, c.Held)
	require.Equal(t, []int32{1, 0, 2, 3}, c.Order)
	require.Equal(t, []int32{0, 1, 2, 0}, c.Path(0))
	require.False(t, c.Loops(3))
}

func TestALaterRoundHoldsOnlyWhatIsStillOnACycle(t *testing.T) {
	c := cut([]term{{0, 1}, {2, 0}}, []term{{2, 0}})
	require.Equal(t, []bool{true, true, false}, c.Held)
}

func TestARoundHoldsAllItsTermsOnAHugeCycle(t *testing.T) {
	ring := make([][]term, 200_000)
	for i := range ring {
		ring[i] = []term{{1, int32((i + 1) % len(ring))}}
	}
	require.False(t, slices.Contains(cut(ring...).Held, false))
}

func TestCuttingAgainAllocatesNothing(t *testing.T) {
	var c Cutter
	require.Zero(t, testing.AllocsPerRun(20, func() {
		c.Reset()
		for n := range int32(5000) {
			c.Node()
			for round := range int32(3) {
				c.Term(uint8(round))
				c.Arc((n + 1 + 7*round) % 5000)
			}
		}
		c.Cut()
		c.Loops(0)
	}))
}

func TestAnArcToAMissingNodeIsNamed(t *testing.T) {
	require.PanicsWithValue(t, "graph: node 1 reads node 2, but there are only 2 nodes", func() { cut(nil, []term{{0, 2}}) })
}
