// Package grid holds the numbers of up to 64 entities: a row for each value, with a cell in each lane.
//
// A grid has memory of its own, or a place in a [Slab], where the same row of
// several grids lies side by side. Going through some rows of a large world then
// touches few pages and streams well, which makes it about twice as fast.
package grid

import (
	"math/bits"
	"slices"
)

// MaxWidth is the most lanes that a grid has.
const MaxWidth = 64

// Strides returns the distances that there can be between two rows, by a grid's Kind.
func Strides() [Kinds]uint32 { return [...]uint32{1, 4, 16, MaxWidth, slabStride} }

// Kinds is how many strides there are.
const Kinds = 5

// A Grid is the cells of one block. It must stay where it is while it is in a slab.
type Grid struct {
	// Cells has a lane's cell of a row at row×Stride + lane. They move when a row is added, also to another grid of the slab.
	Cells  []float64
	Stride uint32
	Width  uint8 // 1, 4, 16 or 64
	Kind   uint8
	rows   uint32
	slab   *Slab
}

// Column returns a row's cells.
func (g *Grid) Column(row uint32) []float64 {
	start := uint(row) * uint(g.Stride)
	return g.Cells[start : start+uint(g.Width)]
}

// Cell returns where one number is kept.
func (g *Grid) Cell(row uint32, lane uint) *float64 { return &g.Cells[uint(row)*uint(g.Stride)+lane] }

// Reset gives a grid that is in no slab a size, and room for some spare rows. It reuses its memory, and leaves the cells as they are.
func (g *Grid) Reset(rows, spare int, width uint8) {
	if cap(g.Cells) < (rows+spare)*int(width) {
		g.Cells = make([]float64, (rows+spare)*int(width))
	}
	g.Kind = uint8(bits.TrailingZeros8(width) / 2)
	g.Stride = uint32(width)
	g.Width = width
	g.setRows(rows)
}

func (g *Grid) setRows(rows int) {
	g.rows = uint32(rows)
	g.Cells = g.Cells[:(rows-1)*int(g.Stride)+int(g.Width)]
}

// Room returns how many rows there can be before the cells have to move.
func (g *Grid) Room() int { return (cap(g.Cells)-int(g.Width))/int(g.Stride) + 1 }

// Grow gives a grid some rows in all. If that takes more memory, it makes room for spare more.
func (g *Grid) Grow(rows, spare int) {
	switch {
	case rows <= g.Room():
	case g.slab != nil:
		g.slab.grow(rows + spare)
	default:
		g.Cells = append(make([]float64, 0, (rows+spare)*int(g.Width)), g.Cells...)
	}
	g.setRows(rows)
}

// MoveOut puts the cells in new memory of the grid's own, with at least as many lanes as before.
func (g *Grid) MoveOut(width uint8) {
	old := *g
	g.Leave()
	g.Cells = nil
	g.Reset(int(old.rows), 0, width)
	g.copyRows(&old)
}

func (g *Grid) copyRows(src *Grid) {
	if g.Stride == src.Stride && g.slab == nil && src.slab == nil {
		copy(g.Cells, src.Cells)
		return
	}
	for row := range src.rows {
		copy(g.Column(row), src.Column(row))
	}
}

// fewLanes is the most that are quicker to copy one by one than with all the others.
const fewLanes = 4

// CopyFrom gives g the size and the numbers of src, in the memory that it has. Outside some lanes, those that matter are the same already.
func (g *Grid) CopyFrom(src *Grid, differing uint64) {
	whole := g.Width != src.Width || g.rows < src.rows || bits.OnesCount64(differing) > fewLanes || src.Width <= fewLanes
	if g.Width != src.Width {
		g.Leave()
		g.Reset(int(src.rows), 0, src.Width)
	}
	g.Grow(int(src.rows), 0)
	if whole {
		g.copyRows(src)
		return
	}
	for ; differing != 0; differing &= differing - 1 {
		lane := uint(bits.TrailingZeros64(differing))
		to := g.Cells[lane:]
		from := src.Cells[lane:]
		toStride := int(g.Stride)
		fromStride := int(src.Stride)
		for row := range int(src.rows) {
			to[row*toStride] = from[row*fromStride]
		}
	}
}

// slabGrids is odd, so that one lane's cells do not all fall into the same sets of a cache.
const slabGrids, slabStride = 7, slabGrids * MaxWidth

// A Slab is the memory of a few grids of full width. The zero value is an empty one.
type Slab struct {
	cells   []float64
	members [slabGrids]*Grid
}

// Vacancies returns how many more grids can join.
func (s *Slab) Vacancies() (n int) {
	for _, g := range s.members {
		if g == nil {
			n++
		}
	}
	return n
}

// Empty reports whether no grid is in the slab.
func (s *Slab) Empty() bool { return s.Vacancies() == slabGrids }

// Sparse reports whether most of the slab is unused.
func (s *Slab) Sparse() bool { return s.Vacancies() > slabGrids/2 }

// Join is Reset to full width, in a slab that has a vacancy.
func (g *Grid) Join(s *Slab, rows, spare int) {
	if len(s.cells) < rows*slabStride {
		s.grow(rows + spare)
	}
	place := slices.Index(s.members[:], nil)
	s.members[place] = g
	*g = Grid{Cells: s.cells[place*MaxWidth:], Stride: slabStride, Width: MaxWidth, Kind: Kinds - 1, slab: s}
	g.setRows(rows)
}

// Slab returns the slab that the grid is in, or nil.
func (g *Grid) Slab() *Slab { return g.slab }

// Leave takes a grid out of its slab, if it is in one, and leaves it with no cells.
func (g *Grid) Leave() {
	if s := g.slab; s != nil {
		s.members[slices.Index(s.members[:], g)] = nil
		*g = Grid{}
	}
}

func (s *Slab) grow(rows int) {
	cells := make([]float64, rows*slabStride)
	copy(cells, s.cells)
	s.cells = cells
	for place, g := range s.members {
		if g != nil {
			g.Cells = cells[place*MaxWidth:][:len(g.Cells)]
		}
	}
}
