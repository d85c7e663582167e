package calc

import (
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/grid"
)

// A kernel is run for one lane on cells that start at that lane. A result that is not finite means that it has given up.

// gather returns the values of a kernel's inputs.
func (c *Calculator) gather(k *Kernel, cells []float64, g *grid.Grid) []float64 {
	if len(c.in) < len(k.Inputs) {
		c.in = make([]float64, len(k.Inputs))
	}
	in := c.in[:len(k.Inputs)]
	for i, row := range k.Inputs {
		in[i] = cells[row*g.Stride]
	}
	for _, l := range k.Literals {
		in[l.At] = l.X
	}
	return in
}

// Term returns the one term of a kernel that is not General and has no formula, or 0, or the first link of a chain.
// Like Rest and Sum, it is short enough to be inlined.
func (k *Kernel) Term(cells []float64, stride uint32) (x float64) {
	if k.a != 0 {
		x = float64(cells[k.a*stride]*k.line.AK) + k.line.AC
	}
	if k.b != 0 {
		x = x + (float64(cells[k.b*stride]*k.line.BK) + k.line.BC) + k.line.Plus
	}
	return x
}

// Rest takes the result of Term through what is left of a formula that is a chain.
func (k *Kernel) Rest(x float64, cells []float64, stride uint32) float64 {
	for i := range k.rest {
		x = k.rest[i].Take(x, cells[uint32(k.rest[i].Input)*stride])
	}
	return x
}

// Sum adds up the constants, the base and the term of a kernel that is not General. That is the value of a Bare one.
func (k *Kernel) Sum(constants, term float64, cells []float64, stride uint32) float64 {
	if k.Base != 0 {
		constants += OrZero(cells[k.Base*stride])
	}
	return constants + term
}

// termOf returns the value of the one term of a kernel that is not General, or 0.
func (c *Calculator) termOf(k *Kernel, cells []float64, g *grid.Grid) float64 {
	if k.formula == nil {
		return k.Term(cells, g.Stride)
	}
	if p := k.programs[g.Kind]; p != nil {
		return c.VM.Eval(p, cells)
	}
	return c.VM.Eval(k.formula.Program, c.gather(k, cells, g)[k.Terms[0].First:])
}

// Run evaluates a kernel for one lane of a block. own may be nil.
func (c *Calculator) Run(k *Kernel, own *Own, g *grid.Grid, lane uint) float64 {
	if k.Def == nil {
		return 0 // It is an alias without sources.
	}
	if k.plainPool && (own == nil || own.Lanes>>(lane&63)&1 == 0) {
		return k.runPlainPool(g.Cells[lane:], g.Stride)
	}
	cells := g.Cells[lane:]
	fixed := &k.Fixed
	terms := []OwnTerm(nil)
	loops := k.Loops
	if own != nil && own.Lanes>>(lane&63)&1 != 0 {
		own.totalsOf(k, lane&63, &c.fixed)
		fixed = &c.fixed
		terms = own.termsOf(lane & 63)
		loops = loops || own.Looping>>(lane&63)&1 != 0
	}
	if k.Shape != General && len(terms) == 0 {
		return k.finish(k.Sum(fixed.Reduced, c.termOf(k, cells, g), cells, g.Stride), fixed)
	}
	if !loops && len(terms) == 0 {
		c.values = c.values[:0]
		return c.evaluate(&k.Head, fixed, k.Terms, c.gather(k, cells, g), false)
	}
	if !loops {
		return c.runTerms(k, fixed, terms, cells, g, 0)
	}
	self := &cells[k.Self*g.Stride]
	old := *self
	faults := len(c.Faults)
	x := c.runTerms(k, fixed, terms, cells, g, k.Self)
	*self = x
	c.Faults = c.Faults[:faults]
	if num.Finite(x) {
		x = c.runTerms(k, fixed, terms, cells, g, 0)
	}
	*self = old
	return x
}

// runPlainPool is Run for such as Health, which is read after every hit.
func (k *Kernel) runPlainPool(cells []float64, stride uint32) float64 {
	limits := k.Def.Limits
	for i := range k.Terms {
		t := &k.Terms[i]
		form := &t.Value.Form
		x := float64(cells[k.Inputs[int(t.First)+int(form.A)]*stride]*form.K) + form.C
		switch {
		case !num.Finite(x):
			return None()
		case t.Step == Min:
			limits.Min = x
		default:
			limits.Max = x
		}
	}
	limits = limits.OfPool()
	return k.Def.finish(k.Def.Pool.Apply(cells[k.Inputs[0]*stride], cells[k.Inputs[1]*stride], limits), limits)
}

// runTerms evaluates a kernel with an entity's terms. It leaves out all terms that read some row, which is 0 or the kernel's.
func (c *Calculator) runTerms(k *Kernel, fixed *Totals, terms []OwnTerm, cells []float64, g *grid.Grid, without uint32) float64 {
	if !c.gatherValues(terms, cells, g, without) {
		return None()
	}
	if k.Shape == General {
		return c.evaluate(&k.Head, fixed, k.Terms, c.gather(k, cells, g), without != 0)
	}
	totals := *fixed
	c.values, totals.Reduced = append(c.values, Value{X: c.termOf(k, cells, g)}), k.Sum(totals.Reduced, 0, cells, g.Stride)
	totals.takeAll(c.values, Sum)
	return k.finish(totals.Reduced, &totals)
}

// finish takes a sum to the value, or to NaN if anything on the way is not finite.
func (k *Kernel) finish(sum float64, totals *Totals) float64 {
	x := totals.Scale(sum)
	switch {
	case !num.Finite(sum + x):
		return None()
	case k.Shape == Bare:
		return x + 0
	}
	return k.Def.finish(x, k.Def.Limits)
}
