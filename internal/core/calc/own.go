package calc

import (
	"cmp"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/simple"
)

// Own is what one entity adds to a kernel. It is only numbers, so that gear
// with rolled values costs no code, and little memory.
type Own struct {
	// Fixed takes the place of the kernel's.
	Fixed Totals
	// Terms are by step; those that read the node itself come last.
	Terms []OwnTerm
	// unheld is how many do not.
	unheld int32
	// scaled is set if some term is not +=.
	scaled bool
}

// An OwnTerm is cell×k + c, which counts while another cell is past a threshold.
type OwnTerm struct {
	k, c, threshold float64
	Row, When       uint16
	// The other cell must be at least the threshold, once its sign is dropped or flipped.
	drop, flip uint8
	step       Step
}

// An Input is what a term reads: a row of the entity's, or with row 0, a number.
type Input struct {
	Row    uint32
	Number float64
}

// Loops reports whether some terms read the node itself.
func (o *Own) Loops() bool { return int(o.unheld) < len(o.Terms) }

func (o *Own) terms(short bool) []OwnTerm {
	if short {
		return o.Terms[:o.unheld]
	}
	return o.Terms
}

// OwnTermOf returns a term as an OwnTerm, if it is simple enough.
func (c *Calculator) OwnTermOf(t *Term, in []Input) (own OwnTerm, ok bool) {
	value, when, step := t.Value, t.When, t.Step
	own = OwnTerm{c: t.Number, threshold: math.Inf(-1)}
	if step >= IfTrue {
		value, when, step, own.c = nil, t.Value, Add, 1
	}
	if t.Calls || t.Group != 0 || step > Multiply || t.Step == Always ||
		slices.ContainsFunc(in, func(in Input) bool { return in.Row > math.MaxUint16 }) ||
		value != nil && !c.setValue(&own, value, in[:value.count]) ||
		when != nil && !own.setCondition(when, in[value.Inputs():]) {
		return own, false
	}
	if t.Step == IfFalse {
		own.flip, own.threshold = own.flip^1, math.Nextafter(-own.threshold, math.Inf(1))
	}
	if own.step = step; step == Subtract {
		own.step, own.k, own.c = Add, -own.k, -own.c
	}
	return own, true
}

func (c *Calculator) setValue(own *OwnTerm, f *Formula, in []Input) bool {
	switch form := &f.Form; {
	case !f.Pure:
		return false
	case !slices.ContainsFunc(in, func(in Input) bool { return in.Row != 0 }):
		c.sums = c.sums[:0]
		for _, in := range in {
			c.sums = append(c.sums, in.Number)
		}
		own.c = c.VM.Eval(f.Program, c.sums)
	case form.Kind == simple.Affine && in[form.A].Row != 0:
		own.Row, own.k, own.c = uint16(in[form.A].Row), form.K, form.C
	case form.Kind == simple.Product && (in[form.A].Row == 0) != (in[form.B].Row == 0):
		a, b := in[form.A], in[form.B]
		own.Row, own.k, own.c = uint16(a.Row+b.Row), a.Number+b.Number, 0
	default:
		return false
	}
	return true
}

func (own *OwnTerm) setCondition(f *Formula, in []Input) bool {
	form := &f.Form
	if form.Kind == 0 || in[form.A].Row == 0 {
		return false
	}
	switch own.When = uint16(in[form.A].Row); {
	case form.Kind == simple.Affine && form.K == 1 && form.C == 0:
		own.drop, own.threshold = 1, math.SmallestNonzeroFloat64
	case form.Kind != simple.Range || form.Low > form.High:
		return false
	case math.IsInf(form.High, 1):
		own.threshold = form.Low
	case math.IsInf(form.Low, -1):
		own.flip, own.threshold = 1, -form.High
	default:
		return false
	}
	return true
}

// Arrange puts the terms in order, given the node's own row. Within a step it
// is the order that their values are likely to have, which leaves little to sort.
func (o *Own) Arrange(self uint32) {
	held := func(t OwnTerm) int {
		if uint32(t.Row) == self || uint32(t.When) == self {
			return 1
		}
		return 0
	}
	if len(o.Terms) > 1 {
		slices.SortFunc(o.Terms, func(a, b OwnTerm) int {
			return cmp.Or(held(a)-held(b), cmp.Compare(a.step, b.step), cmp.Compare(a.k, b.k), cmp.Compare(a.c, b.c))
		})
	}
	o.unheld, o.scaled = 0, false
	for _, t := range o.Terms {
		o.unheld, o.scaled = o.unheld+int32(1-held(t)), o.scaled || t.step != Add
	}
}

func (t *OwnTerm) value(cells []float64, shift uint8) float64 {
	return float64(cells[uint32(t.Row)<<(shift&7)]*t.k) + t.c
}

func (t *OwnTerm) counts(cells []float64, shift uint8) bool {
	x := math.Float64bits(cells[uint32(t.When)<<(shift&7)])
	return math.Float64frombits(x&^(uint64(t.drop)<<63)^uint64(t.flip)<<63) >= t.threshold
}

// gatherValues appends the terms that count to c.values, and reports whether all are finite.
func (c *Calculator) gatherValues(terms []OwnTerm, cells []float64, shift uint8) bool {
	total := 0.0
	for i := range terms {
		if t := &terms[i]; t.When == 0 || t.counts(cells, shift) {
			x := t.value(cells, shift)
			c.values, total = append(c.values, Value{X: x, Step: t.step}), total+x
		}
	}
	return num.Finite(total)
}

// runOwn evaluates a kernel that is not General with some of an entity's terms.
func (c *Calculator) runOwn(k *Kernel, own *Own, terms []OwnTerm, formula float64, cells []float64, shift uint8) float64 {
	start := own.Fixed.Reduced + OrZero(cells[k.Base<<(shift&7)])
	if own.scaled {
		totals := own.Fixed
		if c.values = append(c.values[:0], Value{X: formula}); !c.gatherValues(terms, cells, shift) {
			return None()
		}
		totals.Reduced = start
		totals.takeAll(c.values, Sum)
		return k.finish(totals.Reduced, &totals)
	}
	// The values nearly always come in ascending order, and then need no list: the formula's goes in where it belongs.
	sum, last, waiting := start, math.Inf(-1), formula
	for i := range terms {
		t := &terms[i]
		if t.When != 0 && !t.counts(cells, shift) {
			continue
		}
		x := t.value(cells, shift)
		if x < last {
			return k.finish(c.sumInAnyOrder(start, terms, formula, cells, shift), &own.Fixed)
		}
		if last = x; x > waiting {
			sum, waiting = sum+waiting, math.Inf(1)
		}
		sum += x
	}
	if !(last > formula) {
		sum += formula
	}
	return k.finish(sum, &own.Fixed)
}

func (c *Calculator) sumInAnyOrder(start float64, terms []OwnTerm, formula float64, cells []float64, shift uint8) float64 {
	c.sums = c.sums[:0]
	for i := range terms {
		if t := &terms[i]; t.When == 0 || t.counts(cells, shift) {
			c.sums = append(c.sums, t.value(cells, shift))
		}
	}
	c.sums = append(c.sums, formula)
	return sumAscending(start, c.sums)
}

// Clear takes the terms away.
func (o *Own) Clear() { o.Terms, o.unheld, o.scaled = o.Terms[:0], 0, false }
