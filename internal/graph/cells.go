package graph

import "slices"

// Stride is the distance between the cells of a block's consecutive nodes.
//
// Blocks of one size share a slab, in which each is a column and each position
// a row. A pass over one position in many blocks then reads consecutive memory,
// and never fetches the cells it does not need. The width is an odd number of
// cache lines, so that one block's cells do not compete for a cache set.
const Stride = 200

// sizeStep is what a block's room for cells is a multiple of.
const sizeStep = 4

// Cells holds the values of all nodes. Node i of a block is at Block.Cells + i*Stride.
type Cells struct {
	Items []float64
	free  [BlockSize/sizeStep + 1][]uint32 // columns, by size
}

func roundSize(n int) int { return (n + sizeStep - 1) &^ (sizeStep - 1) }

// take returns a column with unspecified contents.
func (c *Cells) take(size int) uint32 {
	free := &c.free[size/sizeStep]
	if len(*free) == 0 {
		start := len(c.Items)
		c.Items = slices.Grow(c.Items, size*Stride)[:start+size*Stride]
		for column := Stride - 1; column >= 0; column-- {
			*free = append(*free, uint32(start+column))
		}
	}
	column := (*free)[len(*free)-1]
	*free = (*free)[:len(*free)-1]
	return column
}

func (c *Cells) release(column uint32, size int) {
	if size > 0 {
		c.free[size/sizeStep] = append(c.free[size/sizeStep], column)
	}
}

// resize moves a column's cells to a longer one.
func (c *Cells) resize(column uint32, size, newSize int) uint32 {
	moved := c.take(newSize)
	for i := uint32(0); i < uint32(size)*Stride; i += Stride {
		c.Items[moved+i] = c.Items[column+i]
	}
	c.release(column, size)
	return moved
}

// lacking returns how many more cells it takes to have n columns free.
func (c *Cells) lacking(size, n int) int {
	slabs := (max(n-len(c.free[size/sizeStep]), 0) + Stride - 1) / Stride
	return slabs * size * Stride
}

func (c *Cells) copyFrom(src *Cells) {
	c.Items = append(c.Items[:0], src.Items...)
	for i := range c.free {
		c.free[i] = append(c.free[i][:0], src.free[i]...)
	}
}
