package graph

import (
	"fmt"
	"math/bits"
)

// Check verifies the graph's invariants, for tests. It visits every node and edge.
func (g *Graph) Check() error {
	listed := make([]bool, len(g.Blocks))
	for _, id := range g.Dirty {
		if listed[id] {
			return fmt.Errorf("block %d is in the dirty list twice", id)
		}
		listed[id] = true
	}
	for id := range g.Blocks {
		b := &g.Blocks[id]
		switch {
		case b.queued != listed[id], b.Stale() != 0 && !b.queued:
			return fmt.Errorf("block %d disagrees with the dirty list", id)
		case b.Fresh&^b.Live != 0, b.Armed&^b.Fresh != 0, bits.Len64(b.Live) > int(b.size):
			return fmt.Errorf("block %d has inconsistent masks", id)
		}
		if w := g.Wiring(b); w != nil && !g.stillWired(uint32(id), w) {
			return fmt.Errorf("block %d has kept a wiring that no longer holds", id)
		}
		for m := b.Live; m != 0; m &= m - 1 {
			if err := g.checkNode(At(uint32(id), bits.TrailingZeros64(m))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *Graph) checkNode(r Ref) error {
	b := &g.Blocks[r.Block()]
	if g.IsFresh(r) && b.Own&r.Mask() == 0 && g.Shapes.All[b.Shape].Direct[r.Bit()]&^b.Fresh != 0 {
		return fmt.Errorf("node %d is fresh, but an input in its shape is not", r)
	}
	x := g.Find(r)
	if (x != nil && x.readers != 0) != (b.read&r.Mask() != 0) {
		return fmt.Errorf("node %d disagrees with its list of readers", r)
	}
	if x == nil {
		return nil
	}
	for prev, at := uint32(0), x.readers; at != 0; prev, at = at, g.edges.Items[at].next {
		if edge := g.edges.Items[at]; edge.prev != prev || edge.Source != r || edge.reader == 0 {
			return fmt.Errorf("node %d has a broken list of readers", r)
		}
	}
	for _, edge := range g.Inputs(x) {
		if edge.Source != 0 && g.IsFresh(r) && !g.IsFresh(edge.Source) {
			return fmt.Errorf("node %d is fresh, but its input %d is not", r, edge.Source)
		}
	}
	return nil
}

func (g *Graph) stillWired(id uint32, w *Wiring) bool {
	now, live := g.wiringOf(id), g.Blocks[id].Live
	for m := live; m != 0; m &= m - 1 {
		if bit := bits.TrailingZeros64(m); (now.Down[bit]^w.Down[bit])&live != 0 {
			return false
		}
	}
	return now.Foreign == w.Foreign
}
