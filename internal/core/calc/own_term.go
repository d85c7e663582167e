package calc

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/grid"
	"github.com/archegauge/arche-gauge/internal/core/simple"
)

// An OwnTerm is cell×k + c, which counts while another cell is past a threshold.
type OwnTerm struct {
	k, c, threshold float64
	row, when       uint16
	// at is its place in a table of values, in which it has its lane.
	at uint16
	// The other cell must be at least the threshold, once this is done to its sign.
	sign signChange
	step Step
}

type signChange uint8

const (
	dropSign signChange = 1 << iota
	flipSign
)

// An Input is what a term reads: a row of the entity's, or with row 0, a number.
type Input struct {
	Row    uint32
	Number float64
}

// OwnTermOf returns a term as an OwnTerm, if it is simple enough.
func (c *Calculator) OwnTermOf(t *Term, in []Input) (own OwnTerm, ok bool) {
	value := t.Value
	when := t.When
	step := t.Step
	own = OwnTerm{c: t.Number, threshold: math.Inf(-1)}
	if step >= IfTrue {
		value = nil
		when = t.Value
		step = Add
		own.c = 1
	}
	if t.Calls || t.Group != 0 || step > Multiply ||
		slices.ContainsFunc(in, func(in Input) bool { return in.Row > math.MaxUint16 }) ||
		value != nil && !c.setValue(&own, value, in[:value.count]) ||
		when != nil && !own.setCondition(when, in[value.Inputs():]) {
		return own, false
	}
	own.step = step
	if step == Subtract {
		own.step = Add
		own.k = -own.k
		own.c = -own.c
	}
	return own, true
}

func (c *Calculator) setValue(own *OwnTerm, f *Formula, in []Input) bool {
	switch form := &f.Form; {
	case !f.Pure || f.Program.CallsLookup():
		return false
	case !slices.ContainsFunc(in, func(in Input) bool { return in.Row != 0 }):
		c.sums = c.sums[:0]
		for _, in := range in {
			c.sums = append(c.sums, in.Number)
		}
		own.c = c.VM.Eval(f.Program, c.sums)
	case form.Kind == simple.Affine && in[form.A].Row != 0:
		own.row = uint16(in[form.A].Row)
		own.k = form.K
		own.c = form.C
	case form.Kind == simple.Product && (in[form.A].Row == 0) != (in[form.B].Row == 0):
		a := in[form.A]
		b := in[form.B]
		own.row = uint16(a.Row + b.Row)
		own.k = a.Number + b.Number
		own.c = 0
	default:
		return false
	}
	return true
}

func (own *OwnTerm) setCondition(f *Formula, in []Input) bool {
	form := &f.Form
	if form.Kind == 0 || form.Kind >= simple.Sum || in[form.A].Row == 0 {
		return false
	}
	own.when = uint16(in[form.A].Row)
	switch {
	case form.Kind == simple.Affine && form.K == 1 && form.C == 0:
		own.sign = dropSign
		own.threshold = math.SmallestNonzeroFloat64
	case form.Kind != simple.Range || form.Low > form.High:
		return false
	case math.IsInf(form.High, 1):
		own.threshold = form.Low
	case math.IsInf(form.Low, -1):
		own.sign = flipSign
		own.threshold = -form.High
	default:
		return false
	}
	return true
}

func (t *OwnTerm) reads(row uint32) bool { return uint32(t.row) == row || uint32(t.when) == row }

func (t *OwnTerm) value(cell float64) float64 { return float64(cell*t.k) + t.c }

// holds reports whether the term counts, given the cell of its condition.
func (t *OwnTerm) holds(cell float64) bool {
	return math.Float64frombits(math.Float64bits(cell)&^(uint64(t.sign)<<63)^uint64(t.sign>>1)<<63) >= t.threshold
}

// gatherValues sets c.values to the terms that count, but for those that read some row, and reports whether all are finite.
func (c *Calculator) gatherValues(terms []OwnTerm, cells []float64, g *grid.Grid, without uint32) bool {
	values := c.values[:0]
	total := 0.0
	for i := range terms {
		if t := &terms[i]; t.holds(cells[uint32(t.when)*g.Stride]) && (without == 0 || !t.reads(without)) {
			x := t.value(cells[uint32(t.row)*g.Stride])
			values = append(values, Value{X: x, Step: t.step})
			total += x
		}
	}
	c.values = values
	return num.Finite(total)
}
