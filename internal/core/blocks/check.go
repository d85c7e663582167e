package blocks

import (
	"fmt"
	"slices"
)

// Check verifies the graph's invariants, for tests. It visits every node and edge.
func (g *Graph) Check() error {
	for _, b := range g.Blocks {
		for row := 1; b != nil && row < len(b.Rows); row++ {
			if problem := g.checkRow(b, uint32(row)); problem != "" {
				return fmt.Errorf("row %d of block %d %s", row, b.ID, problem)
			}
		}
		if b != nil && b.Queued && !slices.Contains(g.Dirty, b.ID) {
			return fmt.Errorf("block %d is missing from the dirty list", b.ID)
		}
	}
	return nil
}

func (g *Graph) checkRow(b *Block, row uint32) (problem string) {
	r := &b.Rows[row]
	d := b.Peek(row)
	loud := d.Armed | d.alarmed | d.read
	switch {
	case (r.Fresh|r.Own)&^r.Live != 0, (d.Armed|d.alarmed)&^r.Fresh != 0, r.Unlinked&(r.Fresh|^r.Own) != 0, r.Planned&^r.Own != 0, r.Own&r.Fresh != 0 && r.detail == 0:
		return "has inconsistent sets"
	case r.Stale() != 0 && (!b.Queued || !b.Stale.Has(row)):
		return "is stale, and not listed"
	}
	for _, reader := range r.readers.rows {
		// A lane with a plan of its own need not read what the row's kernel does.
		if read := &b.Rows[reader]; r.Stale()&read.Fresh&^read.Own != 0 && b.readsDirectly(reader, r) {
			return "is stale, and has a fresh reader"
		}
	}
	for _, l := range d.links {
		loud |= l.Lanes
		if l.Lanes&b.Rows[l.Row].Fresh&^r.Fresh != 0 || !slices.Contains(b.Peek(l.Row).Sources, Link{l.Lanes, row}) {
			return "has a broken link"
		}
	}
	if loud != r.loud || loud&^b.loud != 0 {
		return "disagrees with its detail"
	}
	for lane, side := range d.Sides {
		n := Node{At(b.ID, uint(lane)), row}
		if (side.readers != 0) != (d.read&n.Mask() != 0) {
			return "disagrees with its lists of readers"
		}
		for prev, i := uint32(0), side.readers; i != 0; prev, i = i, g.edges.At(i).next {
			if e := g.edges.At(i); e.prev != prev || e.source != n || e.lanes == 0 || g.Blocks[e.block].Rows[e.row].Fresh&e.lanes != 0 && !g.IsFresh(n) {
				return "has a broken edge"
			}
		}
	}
	return ""
}

// readsDirectly reports whether one of a row's readers is surely not listed just for reading another, which may have a plan of its own.
func (b *Block) readsDirectly(reader uint32, r *Row) bool {
	return !slices.ContainsFunc(r.readers.rows, func(other uint32) bool { return slices.Contains(b.Rows[other].readers.rows, reader) })
}
