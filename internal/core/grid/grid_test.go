package grid_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/internal/core/grid"
)

// A pair is a grid, and the rows that it should hold.
type pair struct {
	grid.Grid
	rows [][]float64
}

// fill gives new numbers to some lanes of every row, and to all lanes of the rows that are new.
func (p *pair) fill(r *rand.Rand, rows int, lanes uint64) {
	for row := range rows {
		if row == len(p.rows) {
			p.rows = append(p.rows, nil)
		}
		for lane := range uint(p.Width) {
			if int(lane) == len(p.rows[row]) {
				p.rows[row] = append(p.rows[row], 0)
			} else if lanes>>lane&1 == 0 {
				continue
			}
			x := r.Float64()
			*p.Cell(uint32(row), lane), p.rows[row][lane] = x, x
		}
	}
}

func (p *pair) copyFrom(src *pair, differing uint64) {
	p.CopyFrom(&src.Grid, differing)
	p.rows = nil
	for _, row := range src.rows {
		p.rows = append(p.rows, slices.Clone(row))
	}
}

func TestGridsKeepTheirNumbersWhateverTheirNeighboursDo(t *testing.T) {
	r, slabs, pairs := rand.New(rand.NewPCG(1, 2)), make([]grid.Slab, 2), make([]pair, 20)
	shared := 0
	for range 3000 {
		p, other, slab := &pairs[r.IntN(len(pairs))], &pairs[r.IntN(len(pairs))], &slabs[r.IntN(len(slabs))]
		switch kind, rows := r.IntN(8), 1+r.IntN(5); {
		case kind < 2 || p.rows == nil:
			if p.Leave(); slab.Vacancies() > 0 && r.IntN(4) > 0 {
				p.Join(slab, rows, r.IntN(3))
			} else {
				p.Reset(rows, r.IntN(3), 1<<(2*r.IntN(4)))
			}
			p.rows = nil
			p.fill(r, rows, 0)
		case kind < 5:
			p.Grow(len(p.rows)+rows, r.IntN(3))
			p.fill(r, len(p.rows)+rows, 0)
		case kind == 5:
			p.MoveOut(uint8(min(4*int(p.Width), grid.MaxWidth)))
			p.fill(r, len(p.rows), 0)
		case other != p && other.rows != nil:
			p.copyFrom(other, ^uint64(0))
			lanes := uint64(0)
			for range r.IntN(7) {
				lanes |= 1 << r.IntN(int(p.Width))
			}
			other.fill(r, len(other.rows), lanes)
			p.copyFrom(other, lanes)
		}
		for i := range pairs {
			for row, want := range pairs[i].rows {
				if got := pairs[i].Column(uint32(row)); !slices.Equal(want, got) {
					require.Equal(t, want, got, "row %d of grid %d", row, i)
				}
			}
			if pairs[i].rows != nil {
				require.Equal(t, grid.Strides()[pairs[i].Kind], pairs[i].Stride)
			}
		}
		if p.Slab() != nil && !p.Slab().Sparse() {
			shared++
		}
	}
	require.Greater(t, shared, 300)
}
