package calc

import (
	"cmp"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/grid"
	"github.com/archegauge/arche-gauge/internal/core/vector"
)

func (o *Own) termsOf(lane uint) []OwnTerm {
	if o.Termed>>lane&1 == 0 {
		return nil
	}
	return o.terms[o.spans[lane].start:][:o.spans[lane].count]
}

// setTerms puts a lane's terms in the order that their values are likely to have, which leaves little to sort.
func (o *Own) setTerms(k *Kernel, lane uint, terms []OwnTerm) {
	o.dropTerms(lane)
	if len(terms) == 0 {
		return
	}
	if len(terms) > 1 {
		slices.SortFunc(terms, func(a, b OwnTerm) int { return cmp.Or(cmp.Compare(a.k, b.k), cmp.Compare(a.c, b.c)) })
	}
	var depth [Multiply + 1]int32
	for i := len(terms) - 1; i >= 0; i-- {
		t := &terms[i]
		t.at = uint16(placeOf(t.step, min(depth[t.step], maxDepth-1))) + uint16(lane)
		depth[t.step]++
		o.depth[t.step] = max(o.depth[t.step], depth[t.step])
		if t.reads(k.Self) {
			o.Looping |= 1 << lane
		}
	}
	if int(lane) >= len(o.spans) {
		o.spans = padded(o.spans, len(o.fixed[Add]), span{})
	}
	if need := len(o.terms) + len(terms); need > cap(o.terms) { // Growing it by append would leave more of it unused.
		o.terms = append(slices.Grow([]OwnTerm(nil), need+need/16+4), o.terms...)
	}
	o.spans[lane] = span{int32(len(o.terms)), int32(len(terms))}
	o.Termed |= 1 << lane
	o.terms = append(o.terms, terms...)
}

func (o *Own) dropTerms(lane uint) {
	old := o.termsOf(lane)
	o.Termed &^= (1 << lane)
	o.Looping &^= (1 << lane)
	if len(old) == 0 {
		return
	}
	if start := int(o.spans[lane].start); start+len(old) == len(o.terms) {
		o.terms = o.terms[:start]
	} else {
		for i := range old {
			old[i].at = nowhere
		}
		o.dead += int32(len(old))
	}
	if 8*int(o.dead) >= len(o.terms) || len(old) > maxDepth {
		o.tidy()
	}
}

// tidy removes the dead terms, and works out the depths anew, which otherwise only grow.
func (o *Own) tidy() {
	o.terms = slices.DeleteFunc(o.terms, func(t OwnTerm) bool { return t.at == nowhere })
	o.dead = 0
	clear(o.depth[:])
	for start := 0; start < len(o.terms); {
		lane := uint(o.terms[start].at % grid.MaxWidth)
		o.spans[lane].start = int32(start)
		var depth [Multiply + 1]int32
		for _, t := range o.termsOf(lane) {
			depth[t.step]++
			o.depth[t.step] = max(o.depth[t.step], depth[t.step])
		}
		start += int(o.spans[lane].count)
	}
}

// maxDepth is the most terms of one step that a lane can have for its block to be run in columns.
const maxDepth = 32

func (o *Own) deepest() int32 { return slices.Max(o.depth[:]) }

// placeOf says where in a table of values the column of a step's n-th greatest terms starts.
func placeOf(step Step, n int32) int { return (int(n)*int(Multiply+1) + int(step)) * grid.MaxWidth }

// nowhere is the place in that table for a term that does not count. No term has the step Subtract.
const nowhere = uint16(Subtract) * grid.MaxWidth

// spread adds to the scratch's steps a column for each lane's greatest term, one for its next
// greatest and so on. Where a lane has no such term, or it does not count, there is the value that changes no bit.
func (o *Own) spread(s *columnScratch, g *grid.Grid, without uint32) {
	if size := placeOf(0, o.deepest()); len(s.table) < size {
		s.table = make([]float64, size)
	}
	for step, depth := range &o.depth {
		for n := depth - 1; n >= 0; n-- {
			column := s.table[placeOf(Step(step), n):][:s.width]
			vector.Fill(column, Step(step).neutral())
			s.steps[step] = append(s.steps[step], column)
		}
	}
	scatter(o.terms, s.table, g)
	for i := 0; without != 0 && i < len(o.terms); i++ {
		if t := &o.terms[i]; t.reads(without) {
			s.table[t.at] = t.step.neutral()
		}
	}
}

// scatter has no branch that depends on a term, since lanes differ too much for one to be predicted.
func scatter(terms []OwnTerm, table []float64, g *grid.Grid) {
	cells := g.Cells
	stride := uint(g.Stride)
	for i := range terms {
		t := &terms[i]
		lane := uint(t.at % grid.MaxWidth)
		at := uint(t.at)
		if !t.holds(cells[uint(t.when)*stride+lane]) {
			at = uint(nowhere)
		}
		table[at] = t.value(cells[uint(t.row)*stride+lane])
	}
}
