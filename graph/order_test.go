package graph

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOrderGroupsNodesThatReachEachOtherAndPutsInputsFirst(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		edges := make([][]int, 1+r.IntN(12))
		for range r.IntN(2 * len(edges)) {
			from := r.IntN(len(edges))
			edges[from] = append(edges[from], r.IntN(len(edges)))
		}
		calls := 0
		reads := func(n int) []int { calls++; return edges[n] }
		roots := []int{0, r.IntN(len(edges))}

		groups := Order(roots, reads)
		nodes := slices.Concat(groups...)
		require.Len(t, nodes, calls)
		require.ElementsMatch(t, Closure(roots, reads), nodes)
		place := func(n int) int { return slices.IndexFunc(groups, func(g []int) bool { return slices.Contains(g, n) }) }
		reaches := func(a, b int) bool { return slices.Contains(Closure([]int{a}, reads), b) }
		for _, a := range nodes {
			for _, b := range nodes {
				require.Equal(t, reaches(a, b) && reaches(b, a), place(a) == place(b), edges)
				require.False(t, reaches(a, b) && place(a) < place(b), edges)
			}
		}
	}
}

// lateEdges is a graph whose edges all turn up when their node is left.
type lateEdges struct {
	Walker
	next   []int32
	loops  []bool
	groups [][]int32
}

func (g *lateEdges) Input(int32, int) (int32, bool) { return 0, false }
func (g *lateEdges) Leave(n int32)                  { g.loops[n] = g.Reach(g, n, g.next[n]) }
func (g *lateEdges) Group(members []int32)          { g.groups = append(g.groups, slices.Clone(members)) }

func TestReachFindsCyclesThroughEdgesThatTurnUpLate(t *testing.T) {
	g := &lateEdges{next: []int32{1, 2, 1}, loops: make([]bool, 3)}
	g.Walk(g, 0)
	require.Equal(t, [][]int32{{1, 2}, {0}}, g.groups)
	require.Equal(t, []bool{false, true, true}, g.loops)
}
