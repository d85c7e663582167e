package calc

import (
	"cmp"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/core/grid"
	"github.com/archegauge/arche-gauge/internal/core/simple"
	"github.com/archegauge/arche-gauge/internal/core/vector"
)

// A Kernel computes one node for all the entities that share it. It reads rows of their grid.
type Kernel struct {
	// The fields down to formula are all that the commonest kernels need.
	Shape Shape
	// Linear is set if Term, Rest and Sum give its value.
	Linear bool
	// plainPool is set for a pool that has no modifiers, and whose bounds are numbers or follow one row each.
	plainPool bool
	// Self is its own row, and Base that of the stored base, or 0. Row 0 holds zeros.
	Self, Base uint32
	// A kernel that is not General has at most one term. Unless that needs a formula, it is (a×AK + AC) + (b×BK + BC) + Plus, of the rows a and b.
	a, b uint32
	line vector.Line
	// rest goes on from row a if the formula is a chain. Each Input is a row.
	rest []simple.Link
	// If the whole kernel is that line, lineA and lineB are the rows to give it.
	lineA, lineB uint32
	formula      *Formula
	Head
	// Path lists the kernels to run first, in dependency order. Package gauge sets it.
	Path []*Kernel
	// programs has the formula as it reads the cells themselves, by the kind of grid, unless it has literals.
	programs [grid.Kinds]*expr.Program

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
	k.Inputs = inputs
	k.Self = self
	k.Loops = slices.Contains(inputs, self)
	if k.Loops {
		k.Terms = slices.Clone(k.Terms)
		for i := range k.Terms {
			t := &k.Terms[i]
			t.Held = slices.Contains(inputs[t.First:][:t.Inputs()], self)
		}
	}
	d := k.Def
	k.Pure = IsPure(&k.Head, k.Terms)
	if !k.Pure || d == nil {
		return
	}
	if k.Based {
		k.Base = inputs[0]
	}
	ordered := d.Limits.Min <= d.Limits.Max
	k.InColumns = ordered && d.Reducer <= Product && !k.OwnBounds && !k.Fixed.Overridden && k.Result <= TheBase && len(k.Terms) <= maxColumnTerms &&
		!slices.ContainsFunc(k.Terms, func(t Term) bool { return t.Group != 0 || t.Step == Divide || t.Step == Override }) && !callsLookup(k.Terms)
	k.plainPool = k.isPlainPool()
	plain := k.Result == TheValue && !k.Fixed.scales() && d.Limits == Unbounded() && d.Round == Exact
	k.Linear = plain && d.Reducer == Product && len(inputs)+len(k.Terms) == 0
	if k.Loops || len(k.Terms) > 1 {
		return
	}
	step := Add
	if len(k.Terms) == 1 {
		t := &k.Terms[0]
		step = t.Step
		if t.When != nil || t.Value == nil || t.Group != 0 {
			return
		}
	}
	switch {
	case k.Result == TheMin && step == Min, k.Result == TheMax && step == Max, k.Result == TheCount:
		k.Shape = Bare
		k.Fixed.Fold(nil, Sum)
	case k.Result != TheValue || step != Add || d.Reducer != Sum || d.Pool != NoPool || !ordered:
		return
	case !plain:
		k.Shape = Summed
	default:
		k.Shape = Bare
	}
	k.InColumns = k.InColumns || k.Shape == Bare && !callsLookup(k.Terms)
	if len(k.Terms) == 1 {
		k.setFormula(k.Terms[0].Value, inputs[k.Terms[0].First:])
	}
	k.Linear = k.Shape == Bare && (k.formula == nil || k.rest != nil)
	if k.Linear && k.formula == nil && (k.Base == 0 || k.a == 0) {
		if k.a == 0 {
			k.line.AK = 1
		}
		k.lineB = cmp.Or(k.b, k.a+k.Base)
		k.lineA = k.a + k.Base
		k.line.Offset = k.Fixed.Reduced
	}
}

func (k *Kernel) isPlainPool() bool {
	isOther := func(t Term) bool { return t.Step != Min && t.Step != Max || t.Value.Form.Kind != simple.Affine }
	isPool := k.Result == TheValue && k.Based && k.Def.Pool != NoPool && k.Def.Reducer == Sum
	return isPool && len(k.Loose) == 0 && !k.Loops && !k.OwnBounds && k.Literals == nil && !slices.ContainsFunc(k.Terms, isOther)
}

func (k *Kernel) setFormula(f *Formula, rows []uint32) {
	// Adding 0 changes no bit of what goes into a sum that starts from 0.
	if form := &f.Form; k.Literals == nil && (form.Kind == simple.Affine || form.Kind == simple.Sum) {
		k.a = rows[form.A]
		k.line.AK = form.K
		k.line.AC = form.C
		if form.Kind == simple.Sum {
			k.b = rows[form.B]
			k.line.BK = form.BK
			k.line.BC = form.BC
			k.line.Plus = form.Plus
		}
		return
	}
	k.formula = f
	if k.Literals == nil && f.Form.Chain != nil {
		chain := slices.Clone(f.Form.Chain)
		for i := range chain {
			if link := &chain[i]; link.Input < 0 {
				link.Input = 0
			} else {
				link.Input = int32(rows[link.Input])
			}
		}
		k.a = uint32(chain[0].Input)
		k.line.AK = chain[0].K
		k.line.AC = chain[0].C
		k.rest = chain[1:]
	}
	var room [8]int
	for kind, stride := range grid.Strides() {
		if k.Literals != nil {
			return
		}
		cells := room[:0]
		for _, row := range rows {
			cells = append(cells, int(row)*int(stride))
		}
		k.programs[kind] = f.Program.Relocate(cells)
	}
}

// IsPure reports whether an evaluation runs no game code.
func IsPure(h *Head, terms []Term) bool {
	return (h.Def == nil || h.Def.Reducer != ByFunc) && !slices.ContainsFunc(terms, func(t Term) bool {
		return t.Calls || t.Value != nil && !t.Value.Pure || t.When != nil && !t.When.Pure
	})
}

// callsLookup reports whether any term calls a lookup. Columns also run lanes whose result is not wanted, and those would report keys as missing.
func callsLookup(terms []Term) bool {
	return slices.ContainsFunc(terms, func(t Term) bool {
		return t.Value != nil && t.Value.Program.CallsLookup() || t.When != nil && t.When.Program.CallsLookup()
	})
}
