// Package simple describes the formulas that are no more than a few numbers.
// The engine keeps just those numbers, and evaluates them without a program.
package simple

// Kind is the shape of a [Form].
type Kind uint8

// The kinds of form. in[i] is the value of the formula's i-th reference.
const (
	Affine  Kind = iota + 1 // in[A]*K + C, in two roundings
	Product                 // in[A] * in[B]
	Range                   // 1 if Low <= in[A] && in[A] <= High, else 0
	Sum                     // (in[A]*K + C) + (in[B]*BK + BC) + Plus, from left to right
	Chained                 // any other that only has links
)

// A Form gives the same bits as its formula. Fields that its kind does not use are 0.
type Form struct {
	Kind         Kind
	A, B         int
	K, C         float64 // C is -0 if the formula adds nothing
	BK, BC, Plus float64
	// Low and High are exact: what a comparison forgives is worked into them.
	// An open end is infinite, and Low > High if the formula is never true.
	Low, High float64
	// Chain is set for a Product, and is all that a Chained has.
	Chain []Link
}

// A Link is one step of a formula that goes from left to right: x becomes (x Op y) + Plus, where y is
// in[Input]*K + C, or C if Input is -1. The first only gives x its y. A chain may get the sign of a 0 wrong.
type Link struct {
	K, C, Plus float64
	Input      int32
	Op         Op
}

// An Op is what a link does. Dividing by 0 gives 0.
type Op uint8

// The operations.
const (
	Add Op = iota
	Multiply
	Divide
)

// Of returns the value of an Affine or a Range, given that of its one reference.
func (f *Form) Of(x float64) float64 {
	switch {
	case f.Kind == Affine:
		return float64(x*f.K) + f.C
	case f.Low <= x && x <= f.High:
		return 1
	}
	return 0
}

// Described is embedded in a program, which so can tell its form without exporting a method.
type Described struct{ find func() (Form, bool) }

// DescribedBy returns a Described that calls find.
func DescribedBy(find func() (Form, bool)) Described { return Described{find} }

func (d *Described) form() (Form, bool) { return d.find() }

// Of returns the form of a compiled formula, if it has one.
func Of(program interface{ form() (Form, bool) }) (Form, bool) { return program.form() }

// Take returns what a link makes of x, given the value of its input, or 0.
func (l *Link) Take(x, y float64) float64 {
	y = float64(y*l.K) + l.C
	switch {
	case l.Op == Add:
		x += y
	case l.Op == Multiply:
		x = float64(x * y)
	case y == 0:
		x = 0
	default:
		x /= y
	}
	return x + l.Plus
}
