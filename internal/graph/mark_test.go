package graph

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// blocksOfThree returns fresh blocks in which node 2 reads node 0, and node 1 stands alone.
func blocksOfThree(n int) (*Graph, []uint32) {
	shape := &Shape{}
	shape.Append(0)
	shape.Append(0)
	shape.Append(0b001)
	g, ids := &Graph{Shapes: &Shapes{All: []*Shape{nil, shape}}}, make([]uint32, n)
	for i := range ids {
		ids[i] = g.NewBlock()
		g.Reserve(ids[i], shape.Size)
		b := &g.Blocks[ids[i]]
		b.Shape, b.Live, b.Fresh = 1, 0b111, 0b111
	}
	return g, ids
}

func TestAWriteMarksItsReadersAcrossBlocksAndNothingElse(t *testing.T) {
	g, ids := blocksOfThree(3)
	g.SetInputs(At(ids[1], 0), []Ref{At(ids[0], 2)})
	g.SetInputs(At(ids[2], 0), []Ref{At(ids[0], 1)})
	var told []Ref
	g.Blocks[ids[1]].Armed, g.OnStale = 0b110, func(r Ref) { told = append(told, r) }

	g.Set(At(ids[0], 0), 1)
	g.Set(At(ids[0], 0), 2)
	for i, stale := range []uint64{0b100, 0b101, 0} {
		require.Equal(t, stale, g.Blocks[ids[i]].Stale())
	}
	require.Equal(t, ids[:2], g.Dirty)
	require.Equal(t, []Ref{At(ids[1], 2)}, told)
	require.NoError(t, g.Check())
}

func TestClearingABlockUnlinksItsReaders(t *testing.T) {
	g, ids := blocksOfThree(2)
	g.SetInputs(At(ids[1], 0), []Ref{At(ids[0], 2)})
	g.Clear(ids[0])
	require.Equal(t, uint64(0b101), g.Blocks[ids[1]].Stale())
	require.Equal(t, uint64(0b001), g.Details[ids[1]].Unlinked)
}

func TestCheckFindsAFreshReaderOfAStaleNode(t *testing.T) {
	g, ids := blocksOfThree(2)
	g.SetInputs(At(ids[1], 0), []Ref{At(ids[0], 1)})
	require.NoError(t, g.Check())
	g.Blocks[ids[0]].Fresh &^= 0b010
	g.Enqueue(ids[0])
	require.Error(t, g.Check())
}
