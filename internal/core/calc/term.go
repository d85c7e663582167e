package calc

import (
	"strconv"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/core/simple"
)

// A Formula is a program, with what evaluating it needs to know.
type Formula struct {
	Program *expr.Program
	Pure    bool // calls no Go function
	Form    simple.Form
	count   int
	// Blank is set if the formula stands for many that differ only in one number.
	Blank *Blank
}

// A Blank is the place of a number in the text of a formula. The program reads the number as an input.
type Blank struct {
	Before, After string
	Decimals      int
}

// NewFormula looks a program over.
func NewFormula(p *expr.Program) Formula {
	form, _ := simple.Of(p)
	return Formula{Program: p, Pure: p.Pure(), Form: form, count: len(p.Refs())}
}

// Inputs returns how many values the formula, which may be nil, reads.
func (f *Formula) Inputs() int {
	if f == nil {
		return 0
	}
	return f.count
}

// Text returns the formula as it was written, given the number for its blank.
func (f *Formula) Text(number float64) string {
	switch {
	case f == nil:
		return ""
	case f.Blank != nil:
		return f.Blank.Before + strconv.FormatFloat(number, 'f', f.Blank.Decimals, 64) + f.Blank.After
	}
	return f.Program.Source()
}

// A Term is a modifier, formula or bound that has to be evaluated.
type Term struct {
	Value, When *Formula
	// Number is the value if there is no formula; for a Go function, its latest result.
	Number   float64
	Weights  *[]float64 // of its group, or nil for just the best
	Group    uint32
	First    int32 // the value's inputs start here, and the condition's follow
	Priority int32
	Origin   int32 // the caller's
	Step     Step
	Calls    bool // its value comes from a Go function
	Held     bool // on a cycle
}

// Inputs returns how many values the term reads.
func (t *Term) Inputs() int { return t.Value.Inputs() + t.When.Inputs() }

// A Result says which of the numbers of an evaluation is wanted.
type Result uint8

// The results.
const (
	TheValue Result = iota
	TheBase         // with its policy applied, if it is a pool's
	TheMin
	TheMax
	TheCount // of the terms that count
)

// A Head is all that an evaluation needs but the terms and the inputs. The
// inputs are the stored base if Based, then a pool's last max, then each term's.
type Head struct {
	Def *Definition // nil for the aggregate of the inputs
	// Fixed is the modifiers that are constants.
	Fixed     Totals
	Aggregate Aggregate
	Result    Result
	Based     bool
	// OwnBounds is set if there are PoolMin and PoolMax terms for the bounds that are formulas.
	OwnBounds bool
}

// A Fault is something that an evaluation worked around.
type Fault struct {
	Kind  FaultKind
	Text  string // the formula at fault
	Cause error
	// isInfinite is set for a modifier of +Inf, which is no fault if it takes its value to a bound.
	isInfinite bool
}

// A FaultKind says what went wrong.
type FaultKind uint8

// The faults. Callers may number their own from Faults on.
const (
	TermNotFinite FaultKind = iota
	TermPanicked
	DivisionByZero
	ResultNotFinite
	ReducerPanicked
	CrossedBounds
	Faults
)
