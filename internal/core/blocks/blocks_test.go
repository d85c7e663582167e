package blocks_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
)

// The rows pass 64, where a block's set of stale rows is no longer exact.
const blockCount, rows, shift = 3, 70, 2

// A net is a random graph, and beside it a naive one: a list of arcs and a set of stale nodes.
type net struct {
	*rand.Rand
	blocks.Graph
	nodes        []blocks.Node
	arcs         []arc
	stale, armed map[blocks.Node]bool
	told         map[blocks.Node]int
}

// An arc stands for a Reader in one lane, for a link, or for the edge with some number.
type arc struct {
	source, reader blocks.Node
	link           bool
	edge           uint32
}

func nodeAt(block, row uint32, lane uint) blocks.Node {
	return blocks.Node{Place: blocks.At(block, lane), Row: row}
}

func newNet(seed uint64) *net {
	n := &net{Rand: rand.New(rand.NewPCG(seed, 0)), stale: map[blocks.Node]bool{}, armed: map[blocks.Node]bool{}, told: map[blocks.Node]int{}}
	n.OnStale = func(block, row uint32, lanes uint64) {
		for lane := range blocks.EachLane(lanes) {
			n.told[nodeAt(block, row, lane)]++
		}
	}
	n.Blocks = []*blocks.Block{nil}
	for id := uint32(1); id <= blockCount; id++ {
		b := &blocks.Block{ID: id}
		n.Blocks = append(n.Blocks, b)
		readers, late := make([][]uint32, rows), map[uint32]uint32{}
		for row := uint32(1); row < rows; row++ {
			source, reads := n.row(), n.IntN(3) > 0
			if reads && source != row && n.IntN(2) == 0 {
				readers[source] = append(readers[source], row)
			} else if reads {
				late[row] = source
			}
			for lane := range uint(1 << shift) {
				if n.nodes = append(n.nodes, nodeAt(id, row, lane)); reads && source != row {
					n.arcs = append(n.arcs, arc{source: nodeAt(id, source, lane), reader: nodeAt(id, row, lane)})
				}
			}
		}
		b.Grid.Reset(rows, 0, 1<<shift)
		b.Reset(blocks.Flatten(readers), 0)
		for row := uint32(1); row < rows; row++ {
			if source, reads := late[row]; reads {
				b.AddReader(row, []uint32{source})
			}
		}
	}
	n.refreshAll()
	return n
}

func (n *net) row() uint32       { return 1 + n.Uint32N(rows-1) }
func (n *net) node() blocks.Node { return n.nodes[n.IntN(len(n.nodes))] }

// refreshAll does to the marks what evaluating everything would.
func (n *net) refreshAll() {
	for _, b := range n.Blocks[1:] {
		for row := uint32(1); row < rows; row++ {
			b.Rows[row].Fresh, b.Rows[row].Own, b.Rows[row].Unlinked = b.Rows[row].Live, 0, 0
		}
		b.Stale = blocks.RowSet{}
		b.Queued = false
	}
	n.Dirty = n.Dirty[:0]
	clear(n.stale)
}

// rewire changes one edge or arms one node, while all are fresh.
func (n *net) rewire() {
	source, reader := n.node(), n.node()
	b, some := n.Block(reader.Place), n.arcs[n.IntN(len(n.arcs))]
	switch kind := n.IntN(6); {
	case kind == 0 && source.Row != reader.Row:
		source.Place = reader.Place
		b.Link(source.Row, reader.Row, reader.Lane())
		n.arcs = append(n.arcs, arc{source: source, reader: reader, link: true})
	case kind == 1:
		if n.IntN(2) == 0 {
			source = some.source // so that lists of readers grow long, and edges are shared
			if n.IntN(2) == 0 {
				reader = nodeAt(some.reader.Block(), some.reader.Row, reader.Lane())
			}
		}
		n.arcs = append(n.arcs, arc{source: source, reader: reader, edge: n.Attach(source, reader)})
	case kind == 2:
		b.Arm(reader.Row, reader.Mask())
		n.armed[reader] = true
	case kind == 3:
		b.Disarm(reader.Row, reader.Mask())
		delete(n.armed, reader)
	case some.link:
		n.Block(some.reader.Place).ClearLinks(some.reader.Row, some.reader.Lane())
		n.arcs = slices.DeleteFunc(n.arcs, func(a arc) bool { return a.link && a.reader == some.reader })
	case some.edge != 0:
		n.Detach(some.edge, some.reader.Lane())
		n.arcs = slices.DeleteFunc(n.arcs, func(a arc) bool { return a == some })
	}
}

// mark marks some lanes of a row in both graphs.
func (n *net) mark() {
	at := n.node()
	lanes := at.Mask()
	if n.IntN(4) == 0 {
		n.Unlink(n.Block(at.Place), at.Row, lanes)
	} else {
		lanes = n.Uint64N(1 << (1 << shift))
		n.Mark(n.Block(at.Place), at.Row, lanes)
	}
	for lane := range blocks.EachLane(lanes) {
		n.stale[nodeAt(at.Block(), at.Row, lane)] = true
	}
	for grew := true; grew; {
		grew = false
		for _, a := range n.arcs {
			if n.stale[a.source] && !n.stale[a.reader] {
				n.stale[a.reader], grew = true, true
			}
		}
	}
}

func TestMarkingReachesJustWhatDependsOnANode(t *testing.T) {
	marked, told := 0, 0
	for seed := range uint64(10) {
		n := newNet(seed)
		for round := range 60 {
			for range 40 {
				n.rewire()
			}
			for range 1 + n.IntN(4) {
				n.mark()
				require.NoError(t, n.Check())
			}
			want := map[blocks.Node]int{}
			for _, node := range n.nodes {
				if n.IsFresh(node) == n.stale[node] {
					t.Fatalf("seed %d, round %d: %+v should be stale: %v", seed, round, node, n.stale[node])
				}
				if n.stale[node] && n.armed[node] {
					want[node], n.armed[node] = 1, false
				}
			}
			require.Equal(t, want, n.told, "each armed node that went stale is told of once")
			marked, told = marked+len(n.stale), told+len(want)
			clear(n.told)
			n.refreshAll()
		}
	}
	require.Greater(t, marked, 10_000)
	require.Greater(t, told, 1000)
}

func TestCheckFindsAStaleNodeWithAFreshReader(t *testing.T) {
	for name, join := range map[string]func(*blocks.Graph, *blocks.Block){
		"reader": func(_ *blocks.Graph, b *blocks.Block) { b.AddReader(2, []uint32{1}) },
		"link":   func(_ *blocks.Graph, b *blocks.Block) { b.Link(1, 2, 0) },
		"edge":   func(g *blocks.Graph, _ *blocks.Block) { g.Attach(nodeAt(1, 1, 0), nodeAt(1, 2, 0)) },
	} {
		b := &blocks.Block{ID: 1}
		g := &blocks.Graph{Blocks: []*blocks.Block{nil, b}}
		b.Grid.Reset(3, 0, 1)
		b.Reset(blocks.Flatten(make([][]uint32, 3)), 0)
		join(g, b)
		g.Mark(b, 1, 1)
		require.NoError(t, g.Check(), name)
		b.Rows[2].Fresh |= 1
		require.Error(t, g.Check(), name)
	}
}

func TestARowSetYieldsAllThatWasAddedInOrder(t *testing.T) {
	for _, rows := range [][]uint32{{}, {1, 5, 63}, {3, 70, 400}, {2, 64 * 64, 64*64 + 70}} {
		var set blocks.RowSet
		for _, row := range rows {
			set.Add(row)
		}
		got := slices.Collect(set.Below(5000))
		require.Subset(t, got, rows)
		require.True(t, slices.IsSorted(got))
		require.LessOrEqual(t, len(got), 2*len(rows)*len(rows))
		if len(rows) > 0 && rows[len(rows)-1] < 64 {
			require.Equal(t, rows, slices.Collect(set.Below(64*64)))
		}
	}
}
