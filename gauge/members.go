package gauge

import (
	"math/bits"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/graph"
)

// A member is a lane in a group that runs one rule, each with its own constants.
type member struct {
	lane, variant uint32
	fixed         *constants
}

// loadOwn fetches what the lanes' tunings and plans are found by.
func (l *lanes) loadOwn() {
	g := &l.engine.graph
	for lane, id := range l.blocks {
		d, i := &g.Details[id], uint(lane)%laneCount
		l.own[i], l.tuned[i], l.tunings[i] = g.Blocks[id].Own, d.Tuned, d.Tunings
		for unlinked := d.Unlinked & l.todo[i]; unlinked != 0; unlinked &= unlinked - 1 {
			l.setAside(lane, bits.TrailingZeros64(unlinked))
		}
	}
	l.prefetchTunings()
}

// prefetchTunings reads the lanes' tunings in the order they lie in memory, which
// a processor streams. Going position by position, it would wait for each.
func (l *lanes) prefetchTunings() {
	tunings, last := l.engine.tunings.Items, len(l.blocks)-1
	from, to := l.tunings[0], l.tunings[last]
	for i := 1; from == 0 && i <= last; i++ {
		from = l.tunings[i]
	}
	for i := last; to == 0 && i >= 0; i-- {
		to = l.tunings[i]
	}
	if to-from < 8*laneCount {
		sum := uint32(0)
		for i := range tunings[from:to] {
			sum += tunings[from:to][i].variant
		}
		l.picked[0] = sum // or the compiler would drop the loop
	}
}

// sharing returns the lanes that have a position to do by its shared rule.
func (l *lanes) sharing(bit int, someOwn bool) []member {
	members, fixed := l.members[:0], &l.page.rules[bit].fixed
	for lane, todo := range l.todo[:len(l.blocks)] {
		if todo>>bit&1 != 0 && (!someOwn || l.own[lane]>>bit&1 == 0) {
			members = append(members, member{lane: uint32(lane), fixed: fixed})
		}
	}
	return members
}

// runOwn evaluates one position in the lanes that have a tuning or a plan for it.
// Which lanes those are is unpredictable, and their tunings are seldom in a cache,
// so each step is a loop of its own with no branch to get wrong.
func (l *lanes) runOwn(bit int) {
	bit &= 63
	n := uint(0)
	for lane, todo := range l.todo[:len(l.blocks)] {
		l.picked[n%laneCount] = uint32(lane)
		n += uint(todo & l.own[lane] >> bit & 1)
	}
	members, tunings := l.members[:0], l.engine.tunings.Items
	for _, lane := range l.picked[:n] {
		if tuned := l.tuned[lane%laneCount]; tuned>>bit&1 != 0 {
			t := &tunings[l.tunings[lane%laneCount]+uint32(bits.OnesCount64(tuned&(1<<bit-1)))]
			members = append(members, member{lane, t.variant, &t.fixed})
		} else {
			l.runPlan(int(lane), bit)
		}
	}
	for len(members) > 0 {
		variant, alike := members[0].variant, 0
		for i, m := range members {
			members[i], members[alike] = members[alike], m
			if m.variant == variant {
				alike++
			}
		}
		l.runVariant(variant, bit, members[:alike])
		members = members[alike:]
	}
}

func (l *lanes) runVariant(variant uint32, bit int, members []member) {
	r := l.page.ruleOf(variant, bit)
	l.runMembers(r, bit, members)
	// A variant reads more than its shape knows of, and some of that may have been set aside.
	if missed := r.inputs & l.some &^ l.all; variant != 0 && missed != 0 {
		for _, m := range members {
			if lane := int(m.lane); missed&^l.done(lane, bit) != 0 {
				l.setAside(lane, bit)
			}
		}
	}
}

// runMembers evaluates a rule in some lanes.
func (l *lanes) runMembers(r *rule, bit int, members []member) {
	cells := l.engine.graph.Cells.Items
	if !r.inLanes {
		for _, m := range members {
			if own := cells[l.cells[m.lane]:]; r.pure {
				own[bit*graph.Stride] = l.calc.runRule(r, m.fixed, own)
			}
			l.keep(r.pure, int(m.lane), bit)
		}
		return
	}
	offsets := l.picked[:len(members)]
	for i, m := range members {
		offsets[i] = l.cells[m.lane%laneCount]
	}
	for t := range r.laneTerms {
		l.runTerm(&r.laneTerms[t], offsets, l.terms[t][:len(offsets)])
	}
	if r.addsOnly {
		l.finishSums(r, bit, members, offsets)
		return
	}
	for i, m := range members {
		x, ok := l.combine(r, m.fixed, i, cells[offsets[i]:])
		if cells[offsets[i]+uint32(bit)*graph.Stride] = x; !ok {
			l.setAside(int(m.lane), bit)
		}
	}
}

// finishSums is combine for a rule that adds up to two terms, which is nearly every one.
func (l *lanes) finishSums(r *rule, bit int, members []member, offsets []uint32) {
	for t := len(r.laneTerms); t < 2; t++ {
		clear(l.terms[t][:len(members)])
	}
	cells, first, second := l.engine.graph.Cells.Items, l.terms[0][:len(members)], l.terms[1][:len(members)]
	out, plain := cells[bit*graph.Stride:], r.def.limits == unbounded() && r.def.round == nil
	for i, offset := range offsets[:len(members)] {
		fixed, low, high := members[i].fixed, first[i], second[i]
		if len(r.laneTerms) == 2 && high < low {
			low, high = high, low
		}
		sum := r.sum(fixed.reduced, low, cells[offset:]) + high
		x := fixed.scale(sum)
		if !num.Finite(sum + x) {
			l.setAside(int(members[i].lane), bit)
		} else if plain {
			out[offset] = x + 0 // which turns −0 into 0
		} else {
			out[offset] = r.def.finish(x, r.def.limits)
		}
	}
}

// runTerm gives a term's value in each lane, or where its condition is false, the value that changes nothing.
func (l *lanes) runTerm(t *laneTerm, offsets []uint32, values []float64) {
	cells := l.engine.graph.Cells.Items
	if t.value != nil {
		copy(values, l.calc.vm.EvalLanes(t.value, cells, offsets))
	} else {
		for i := range values {
			values[i] = t.number
		}
	}
	if t.when != nil {
		for i, holds := range l.calc.vm.EvalLanes(t.when, cells, offsets) {
			if !truthy(holds) {
				values[i] = t.neutral()
			}
		}
	}
}

// combine is calculator.evaluate for the i-th member, whose terms have been run. It fails if anything is not finite.
func (l *lanes) combine(r *rule, fixed *constants, i int, cells []float64) (float64, bool) {
	steps, values, total := *fixed, l.calc.values[:0], 0.0
	for t := range r.laneTerms {
		values, total = append(values, constantOf(r.laneTerms[t].op, l.terms[t][i], 0)), total+l.terms[t][i]
	}
	l.calc.values, steps.reduced = values, r.sum(steps.reduced, 0, cells)
	steps.takeAll(values, reduceSum)
	x, ok := r.finish(steps.reduced, &steps)
	return x, ok && num.Finite(total)
}

// runPlan evaluates a node by its plan in one lane, if all its inputs can be read now.
func (l *lanes) runPlan(lane, bit int) {
	g, id := &l.engine.graph, l.blocks[lane]
	x := g.Find(graph.At(id, bit))
	pl, edges, done := &l.engine.plans.Items[x.Plan], g.Inputs(x), l.done(lane, bit)
	ok := pl.pure
	for i := range edges {
		if source := edges[i].Source; source.Block() == id {
			ok = ok && done&source.Mask() != 0
		} else if source != 0 {
			ok = ok && !l.parallel && g.IsFresh(source)
		}
	}
	if ok {
		g.Cells.Items[g.Blocks[id].CellOf(bit)] = l.engine.runPlan(&l.calc, pl, edges)
	}
	l.keep(ok, lane, bit)
}

// done returns the nodes of a lane that are current when a position has its turn.
func (l *lanes) done(lane, bit int) uint64 {
	return l.engine.graph.Blocks[l.blocks[lane]].Fresh | l.todo[lane]&(1<<bit-1)
}

// keep sets a node aside unless it was evaluated, and with nothing to report.
func (l *lanes) keep(evaluated bool, lane, bit int) {
	if !evaluated || len(l.calc.faults) > 0 {
		l.calc.faults = l.calc.faults[:0]
		l.setAside(lane, bit)
	}
}
