package calc

import (
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/simple"
)

// A Kernel computes one node for all the entities that share it. It reads their
// cells, which lie in rows: an entity's cell of a row is at row<<shift, and the shift is 0, 2, 4 or 6.
type Kernel struct {
	// The fields down to Self are all that the commonest kernels need.
	Shape Shape
	// Linear is set if the kernel is Bare and has no formula.
	Linear bool
	// Base is the row of the stored base, or 0. Row 0 holds zeros.
	Base uint32
	// The one term of a kernel that is not General is (a×ak + ac) + (b×bk + bc) + plus, unless there is a formula.
	a, b                 uint32
	ak, ac, bk, bc, plus float64
	offset               float64
	Self                 uint32

	formula *Formula
	// programs has the formula as it reads the cells themselves, by half the shift, unless it has literals.
	programs [4]*expr.Program
	// Path is the user's.
	Path []*Kernel

	Head
	Terms []Term
	// Inputs has the row of each input, or 0 where Literals has its number.
	Inputs   []uint32
	Literals []Literal
	// Loose is what Fixed was folded from.
	Loose []Value
	// Loops is set if some terms read the kernel's own row, Self. Those are held.
	Loops bool
	// Pure is set if no game code is called, and InColumns if Columns can run it.
	Pure, InColumns bool
}

// A Literal is an input that is a fixed number.
type Literal struct {
	At int
	X  float64
}

// A Shape says how much of the pipeline a kernel needs.
type Shape uint8

// The shapes.
const (
	General Shape = iota
	// Summed is a sum of constants, the base and at most one formula, scaled by constants, within constant bounds.
	Summed
	// Bare is just the sum.
	Bare
)

// maxColumnTerms is the most terms that Columns sorts, which takes the square of their number.
const maxColumnTerms = 24

// Wire gives a kernel the rows that it reads and its own, and works out how it can be run.
func (k *Kernel) Wire(inputs []uint32, self uint32) {
	k.Inputs, k.Self = inputs, self
	if k.Loops = slices.Contains(inputs, self); k.Loops {
		k.Terms = slices.Clone(k.Terms)
		for i := range k.Terms {
			t := &k.Terms[i]
			t.Held = slices.Contains(inputs[t.First:][:t.Inputs()], self)
		}
	}
	d := k.Def
	if k.Pure = IsPure(&k.Head, k.Terms); !k.Pure || d == nil {
		return
	}
	if k.Based {
		k.Base = inputs[0]
	}
	ordered := d.Limits.Min <= d.Limits.Max
	k.InColumns = ordered && d.Reducer <= Product && !k.OwnBounds && !k.Fixed.Overridden && k.Result <= TheBase && len(k.Terms) <= maxColumnTerms &&
		!slices.ContainsFunc(k.Terms, func(t Term) bool { return t.Group != 0 || t.Step == Divide || t.Step == Override })
	if k.Loops || len(k.Terms) > 1 {
		return
	}
	step := Add
	if len(k.Terms) == 1 {
		t := &k.Terms[0]
		if step = t.Step; t.When != nil || t.Value == nil || t.Group != 0 {
			return
		}
	}
	switch {
	case k.Result == TheMin && step == Min, k.Result == TheMax && step == Max, k.Result == TheCount:
		k.Shape = Bare
		k.Fixed.Fold(nil, Sum)
	case k.Result != TheValue || step != Add || d.Reducer != Sum || d.Pool != NoPool || !ordered:
		return
	case k.Fixed.scales() || d.Limits != Unbounded() || d.Round != Exact:
		k.Shape = Summed
	default:
		k.Shape = Bare
	}
	if k.InColumns, k.offset = k.InColumns || k.Shape == Bare, k.Fixed.Reduced; len(k.Terms) == 1 {
		k.setFormula(k.Terms[0].Value, inputs[k.Terms[0].First:])
	}
	k.Linear = k.Shape == Bare && k.formula == nil
}

func (k *Kernel) setFormula(f *Formula, rows []uint32) {
	// Adding 0 changes no bit of what goes into a sum that starts from 0.
	if form := &f.Form; k.Literals == nil && (form.Kind == simple.Affine || form.Kind == simple.Sum) {
		if k.a, k.ak, k.ac = rows[form.A], form.K, form.C; form.Kind == simple.Sum {
			k.b, k.bk, k.bc, k.plus = rows[form.B], form.BK, form.BC, form.Plus
		}
		return
	}
	k.formula = f
	var room [8]int
	for half := 0; half < len(k.programs) && k.Literals == nil; half++ {
		cells := room[:0]
		for _, row := range rows {
			cells = append(cells, int(row)<<(2*half))
		}
		k.programs[half] = f.Program.Relocate(cells)
	}
}

// IsPure reports whether an evaluation runs no game code.
func IsPure(h *Head, terms []Term) bool {
	return (h.Def == nil || h.Def.Reducer != ByFunc) && !slices.ContainsFunc(terms, func(t Term) bool {
		return t.Calls || t.Value != nil && !t.Value.Pure || t.When != nil && !t.When.Pure
	})
}

// gather returns the values of a kernel's inputs.
func (c *Calculator) gather(k *Kernel, cells []float64, shift uint8) []float64 {
	if len(c.in) < len(k.Inputs) {
		c.in = make([]float64, len(k.Inputs))
	}
	in := c.in[:len(k.Inputs)]
	for i, row := range k.Inputs {
		in[i] = cells[row<<(shift&7)]
	}
	for _, l := range k.Literals {
		in[l.At] = l.X
	}
	return in
}

// Term returns the one term of a kernel that is not General and has no formula, or 0.
func (k *Kernel) Term(cells []float64, shift uint8) float64 {
	return float64(cells[k.a<<(shift&7)]*k.ak) + k.ac + (float64(cells[k.b<<(shift&7)]*k.bk) + k.bc) + k.plus
}

// Sum returns the value of a Bare kernel, given its term. Like Term, it is short enough to be inlined.
func (k *Kernel) Sum(term float64, cells []float64, shift uint8) float64 {
	return k.offset + OrZero(cells[k.Base<<(shift&7)]) + term
}

// termOf returns the value of the one term of a kernel that is not General, or 0.
func (c *Calculator) termOf(k *Kernel, cells []float64, shift uint8) float64 {
	if k.formula == nil {
		return k.Term(cells, shift)
	} else if p := k.programs[shift/2&3]; p != nil {
		return c.VM.Eval(p, cells)
	}
	return c.VM.Eval(k.formula.Program, c.gather(k, cells, shift)[k.Terms[0].First:])
}

// Run evaluates a kernel for one entity, whose cells start at cells[0]. own is
// what the entity adds to it, or nil. A result that is not finite means that it has given up.
func (c *Calculator) Run(k *Kernel, own *Own, cells []float64, shift uint8) float64 {
	switch {
	case k.Shape == Bare && own == nil:
		return k.Sum(c.termOf(k, cells, shift), cells, shift)
	case k.Shape != General:
		return c.runSummed(k, own, c.termOf(k, cells, shift), cells, shift)
	case k.Def == nil:
		return 0 // an alias without sources
	}
	if k.Loops || own != nil && own.Loops() {
		self := &cells[k.Self<<(shift&7)]
		old, faults := *self, len(c.Faults)
		*self = c.runGeneral(k, own, cells, shift, true)
		c.Faults = c.Faults[:faults]
		x := c.runGeneral(k, own, cells, shift, false)
		*self = old
		return x
	}
	return c.runGeneral(k, own, cells, shift, false)
}

func (c *Calculator) runGeneral(k *Kernel, own *Own, cells []float64, shift uint8, short bool) float64 {
	fixed := &k.Fixed
	if c.values = c.values[:0]; own != nil {
		if fixed = &own.Fixed; !c.gatherValues(own.terms(short), cells, shift) {
			return None()
		}
	}
	return c.evaluate(&k.Head, fixed, k.Terms, c.gather(k, cells, shift), short)
}

// runSummed is Run for a kernel that is not General, given the value of its term.
func (c *Calculator) runSummed(k *Kernel, own *Own, term float64, cells []float64, shift uint8) float64 {
	switch {
	case own == nil:
		return k.finish(k.Sum(term, cells, shift), &k.Fixed)
	case len(own.Terms) == 0:
		return k.finish(own.Fixed.Reduced+OrZero(cells[k.Base<<(shift&7)])+term, &own.Fixed)
	case !own.Loops():
		return c.runOwn(k, own, own.Terms, term, cells, shift)
	}
	self := &cells[k.Self<<(shift&7)]
	old := *self
	*self = c.runOwn(k, own, own.terms(true), term, cells, shift)
	x := None()
	if num.Finite(*self) {
		x = c.runOwn(k, own, own.Terms, term, cells, shift)
	}
	*self = old
	return x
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
