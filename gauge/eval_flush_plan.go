package gauge

import (
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
)

// runPlanned evaluates those lanes with a plan or an edge whose inputs can be read now.
func (w *worker) runPlanned(b *block, row uint32, lanes uint64) (done uint64) {
	e := w.engine
	d := b.Peek(row)
	for lanes != 0 && w.missing.Row == 0 {
		lane := uint(bits.TrailingZeros64(lanes))
		if side := &d.Sides[lane]; side.Edge == 0 {
			lanes &= lanes - 1
			done |= w.keep(b, row, lane, w.runPlan(node{Place: blocks.At(b.ID, lane), Row: row}, e.plans.At(side.Plan), d.Looped))
		} else if source, sharing := e.graph.Edge(side.Edge); w.parallel {
			lanes &^= sharing
		} else if !e.graph.IsFresh(source) {
			w.missing = source
		} else {
			// Another lane may have the edge for one of several sources.
			column := b.Column(row)
			x := *e.graph.Cell(source)
			for lane := range blocks.EachLane(lanes & sharing) {
				if d.Sides[lane].Edge == side.Edge {
					column[lane] = x
					done |= 1 << lane
				}
			}
			lanes &^= done
		}
	}
	return done
}

// runPlan evaluates a plan if all its inputs can be read now, and otherwise gives NaN.
func (w *worker) runPlan(n node, p *plan, looped uint64) float64 {
	if !p.pure || p.loops && looped&n.Mask() == 0 || w.parallel && slices.ContainsFunc(p.inputs, func(in planInput) bool { return in.edge != 0 }) {
		return none()
	}
	in := arena.Sized(&w.in, len(p.inputs))
	if read := w.engine.readInputs(in, n, p.inputs); read < len(in) {
		w.missing = p.inputs[read].node
		w.unread = p.inputs[read+1:]
		return none()
	}
	return w.engine.runPlan(&w.calc, n, p, in)
}

// fetchMissing evaluates the node that is missing, and with it the rest of its row, which the next lanes are likely to read.
func (w *worker) fetchMissing(depth int) bool {
	missing := w.missing
	unread := w.unread
	w.missing = (node{})
	w.unread = nil
	if w.parallel {
		return false
	}
	w.restarts++
	w.fetchRow(missing, depth)
	for i := range unread { // Otherwise the plan would be read from its start for each block of its sources.
		w.fetchRow(unread[i].node, depth)
	}
	return true
}

func (w *worker) fetchRow(n node, depth int) {
	if b := w.engine.blockOf(n); !w.engine.graph.IsFresh(n) {
		w.run(b, n.Row, b.Rows[n.Row].Stale(), depth+longPull)
	}
}
