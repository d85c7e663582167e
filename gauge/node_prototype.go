package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/grid"
)

// A prototype is what an entity of a template holds when it is spawned.
type prototype struct {
	layout *layout
	cells  []float64 // by row
	// stale rows are left to each entity: they call game code, are on a cycle, or have something to report.
	stale []uint32
}

// builtFrom returns the prototype of a blueprint. It is made when an entity first needs it.
func (e *Engine) builtFrom(b *compile.Blueprint) *prototype {
	p, isMade := b.Built.Load().(*prototype)
	if !isMade {
		p = newPrototype(b, layoutFor(e.rules.Catalog, b.Schema))
		b.Built.Store(p)
	}
	return p
}

func newPrototype(b *compile.Blueprint, l *layout) *prototype {
	p := &prototype{layout: l, cells: make([]float64, len(l.kernels))}
	fresh := make([]bool, len(l.kernels))
	fresh[0] = true
	c := calc.Calculator{}
	lone := &grid.Grid{Cells: p.cells, Stride: 1, Width: 1}
	for row := uint32(1); int(row) < len(fresh); row++ {
		switch k, at := l.kernels[row], l.directory.at(row); {
		case at.kind == storedNode:
			p.cells[row] = b.DefaultOf(at.attr)
			fresh[row] = true
		case k == nil && at.kind == stacksNode:
			fresh[row] = true
		case k == nil:
			p.cells[row] = none()
			fresh[row] = true
		case k.Pure && !slices.ContainsFunc(k.Inputs, func(in uint32) bool { return !fresh[in] }):
			c.Faults = c.Faults[:0]
			if x := c.Run(k, nil, lone, 0); num.Finite(x) && len(c.Faults) == 0 {
				p.cells[row] = x
				fresh[row] = true
			}
		}
		if !fresh[row] {
			p.stale = append(p.stale, row)
		}
	}
	return p
}
