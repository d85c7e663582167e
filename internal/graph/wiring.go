package graph

import (
	"math"
	"math/bits"
)

// A Wiring is a shape's closure with the edges that one block has among its own
// nodes worked in, so that such a block can be marked without following them.
// It is only a cache. Blocks that are wired alike share one.
type Wiring struct {
	Down [BlockSize]uint64
	// Foreign is the nodes with a reader in another block.
	Foreign uint64
}

const (
	maxWirings = 4096
	// unwirable marks a block whose wiring found no room.
	unwirable = math.MaxUint16
)

// Wiring returns a block's wiring, or nil if it is not known.
func (g *Graph) Wiring(b *Block) *Wiring {
	if i := uint(b.wiring) - 1; i < uint(len(g.Shapes.wirings)) {
		return g.Shapes.wirings[i]
	}
	return nil
}

// Wire works out a block's wiring, unless that was done since its nodes or their readers last changed.
func (g *Graph) Wire(id uint32) {
	b, s := &g.Blocks[id], g.Shapes
	if b.wiring != 0 || b.read == 0 {
		return
	}
	w := g.wiringOf(id)
	if b.wiring = s.wiringIndex[w]; b.wiring != 0 {
		return
	}
	if len(s.wirings) == maxWirings {
		b.wiring = unwirable
		return
	}
	if s.wiringIndex == nil {
		s.wiringIndex = map[Wiring]uint16{}
	}
	kept := w
	s.wirings = append(s.wirings, &kept)
	b.wiring = uint16(len(s.wirings))
	s.wiringIndex[w] = b.wiring
}

func (g *Graph) wiringOf(id uint32) Wiring {
	b := &g.Blocks[id]
	shape := g.Shapes.All[b.Shape]
	w := Wiring{Down: shape.Down}
	for m := b.read; m != 0; m &= m - 1 {
		source := At(id, bits.TrailingZeros64(m))
		for at := g.Find(source).readers; at != 0; at = g.edges.Items[at].next {
			reader := g.edges.Items[at].reader
			if reader.Block() != id {
				w.Foreign |= source.Mask()
				break // marking it will follow its edges anyway
			}
			added := w.Down[reader.Bit()] | reader.Mask()
			for bit := range shape.Size {
				if bit == source.Bit() || w.Down[bit]&source.Mask() != 0 {
					w.Down[bit] |= added
				}
			}
		}
	}
	return w
}
