package graph

import (
	"fmt"
	"slices"
)

// A Cutter breaks cycles by holding terms. A term is one part of a node's value,
// and reads any number of nodes; a held term is left out of the order. The
// cutter works in rounds, lowest first: each holds every term of that round which
// is still on a cycle. So the outcome does not depend on the order in which
// nodes or terms were given.
//
// Describe a graph with Reset, then Node, Term and Arc; then call Cut, once.
// Nodes and terms are numbered from 0 as they are given. The zero value is ready
// to use, and once it has seen a graph as large, only Path allocates.
type Cutter struct {
	// Held says, by term, whether it is held.
	Held []bool
	// Order lists the nodes: groups after those they read, and within a
	// group each node after those it reads through terms that are not held.
	Order []int32
	// Groups gives, by node, its strongly connected group before any cut.
	Groups []int32

	rounds []uint8
	arcs   []arc
	starts []int // by node, into arcs
	group  []int32
	count  int32
	walker Walker
}

type arc struct{ from, to, term int32 }

// Reset starts a new graph.
func (c *Cutter) Reset() {
	c.Held = c.Held[:0]
	c.rounds = c.rounds[:0]
	c.arcs = c.arcs[:0]
	c.starts = c.starts[:0]
}

// Node starts the next node.
func (c *Cutter) Node() { c.starts = append(c.starts, len(c.arcs)) }

// Term starts the current node's next term, which the given round may hold.
func (c *Cutter) Term(round uint8) {
	c.rounds = append(c.rounds, round)
	c.Held = append(c.Held, false)
}

// Arc says that the current term reads a node.
func (c *Cutter) Arc(to int32) {
	c.arcs = append(c.arcs, arc{int32(len(c.starts) - 1), to, int32(len(c.rounds) - 1)})
}

// Cut holds terms until no cycle is left, and fills in Held, Order and Groups.
// It panics if an arc has no term, or leads to a node that was not given.
func (c *Cutter) Cut() {
	for _, a := range c.arcs {
		if a.from < 0 || a.term < 0 {
			panic("graph: Arc was called before Node and Term")
		}
		if a.to < 0 || int(a.to) >= len(c.starts) {
			panic(fmt.Sprintf("graph: node %d reads node %d, but there are only %d nodes", a.from, a.to, len(c.starts)))
		}
	}
	c.starts = append(c.starts, len(c.arcs))
	c.findGroups()
	c.Groups = append(c.Groups[:0], c.group...)
	for {
		// Holding only removes cycles, so the lowest round that still has a
		// term on one is the next round that would do anything.
		round := uint8(255)
		found := false
		for _, a := range c.arcs {
			if c.onCycle(a) {
				round = min(round, c.rounds[a.term])
				found = true
			}
		}
		if !found {
			break
		}
		for _, a := range c.arcs {
			if c.onCycle(a) && c.rounds[a.term] == round {
				c.Held[a.term] = true
			}
		}
		c.findGroups()
	}
	slices.SortFunc(c.Order, func(a, b int32) int {
		if d := c.Groups[a] - c.Groups[b]; d != 0 {
			return int(d)
		}
		return int(c.group[a] - c.group[b])
	})
}

// Loops reports whether node n was on a cycle.
func (c *Cutter) Loops(n int32) bool {
	return slices.ContainsFunc(c.arcs[c.starts[n]:c.starts[n+1]], func(a arc) bool {
		return c.Groups[a.to] == c.Groups[n]
	})
}

// Path returns a shortest cycle through node n, which starts and ends with n.
// If n is on no cycle, it returns n alone.
func (c *Cutter) Path(n int32) []int32 {
	cameFrom := map[int32]int32{}
	for queue := []int32{n}; len(queue) > 0; queue = queue[1:] {
		for _, a := range c.arcs[c.starts[queue[0]]:c.starts[queue[0]+1]] {
			if _, seen := cameFrom[a.to]; !seen && c.Groups[a.to] == c.Groups[n] {
				cameFrom[a.to] = a.from
				queue = append(queue, a.to)
			}
		}
	}
	path := []int32{n}
	for at, ok := cameFrom[n]; ok; at, ok = cameFrom[at], at != n {
		path = append(path, at)
	}
	slices.Reverse(path)
	return path
}

func (c *Cutter) onCycle(a arc) bool { return !c.Held[a.term] && c.group[a.from] == c.group[a.to] }

func (c *Cutter) findGroups() {
	n := len(c.starts) - 1
	c.group = slices.Grow(c.group[:0], n)[:n]
	c.Order = c.Order[:0]
	c.count = 0
	c.walker.Reset()
	for i := range n {
		c.walker.Walk((*uncut)(c), int32(i))
	}
}

// uncut shows a Walker the arcs that are not held.
type uncut Cutter

func (c *uncut) Input(n int32, i int) (int32, bool) {
	at := c.starts[n] + i
	if at == c.starts[n+1] {
		return 0, false
	}
	if c.Held[c.arcs[at].term] {
		return -1, true
	}
	return c.arcs[at].to, true
}

func (c *uncut) Leave(int32) {}

func (c *uncut) Group(members []int32) {
	for _, n := range members {
		c.group[n] = c.count
	}
	c.count++
	c.Order = append(c.Order, members...)
}
