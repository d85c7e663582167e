package calc

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/simple"
)

// Own is what one entity adds to a kernel. It is only numbers, so that gear
// with rolled values costs no code, and little memory.
type Own struct {
	// Terms are by step; those that read the node itself come last, and unheld is how many do not.
	Terms  []OwnTerm
	unheld int32
	// irregular is set if some term is held or is not +=, and scales if Fixed has more than a sum.
	irregular, scales bool
	// Fixed takes the place of the kernel's.
	Fixed Totals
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
	if form.Kind == 0 || form.Kind == simple.Sum || in[form.A].Row == 0 {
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

func (t *OwnTerm) value(cells []float64, shift uint8) float64 {
	return float64(cells[uint32(t.Row)<<(shift&7)]*t.k) + t.c
}

// holds reports whether the term counts, given the cell of its condition.
func (t *OwnTerm) holds(x float64) bool {
	return math.Float64frombits(math.Float64bits(x)&^(uint64(t.drop)<<63)^uint64(t.flip)<<63) >= t.threshold
}

// gatherValues appends the terms that count to c.values, and reports whether all are finite.
func (c *Calculator) gatherValues(terms []OwnTerm, cells []float64, shift uint8) bool {
	total := 0.0
	for i := range terms {
		if t := &terms[i]; t.When == 0 || t.holds(cells[uint32(t.When)<<(shift&7)]) {
			x := t.value(cells, shift)
			c.values, total = append(c.values, Value{X: x, Step: t.step}), total+x
		}
	}
	return num.Finite(total)
}

// runOwn evaluates a kernel that is not General with some of an entity's terms, given its own.
func (c *Calculator) runOwn(k *Kernel, own *Own, terms []OwnTerm, term float64, cells []float64, shift uint8) float64 {
	if c.values = c.values[:0]; !c.gatherValues(terms, cells, shift) {
		return None()
	}
	totals := own.Fixed
	c.values, totals.Reduced = append(c.values, Value{X: term}), totals.Reduced+OrZero(cells[k.Base<<(shift&7)])
	totals.takeAll(c.values, Sum)
	return k.finish(totals.Reduced, &totals)
}

// Owns is what each lane of a block adds to a kernel.
type Owns [MaxLanes]*Own

// OwnColumn is Run for some lanes of a block, and stores the values in the
// kernel's row. It returns the lanes that it did not give up on. The kernel must be Pure.
func (c *Calculator) OwnColumn(k *Kernel, owns *Owns, cells []float64, shift uint8, lanes uint64) (done uint64) {
	var terms []float64
	if k.Shape != General && lanes&(lanes-1) != 0 {
		terms = c.termColumn(k, cells, shift)
		if k.Def.Round == Exact {
			done = sumOwns(k, owns, terms, cells, shift, lanes)
		}
	}
	for lanes &^= done; lanes != 0; lanes &= lanes - 1 {
		lane, x := bits.TrailingZeros64(lanes)&63, 0.0
		if terms != nil {
			x = c.runSummed(k, owns[lane], terms[lane], cells[lane:], shift)
		} else {
			x = c.Run(k, owns[lane], cells[lane:], shift)
		}
		if num.Finite(x) && len(c.Faults) == 0 {
			cells[int(k.Self)<<shift+lane], done = x, done|1<<lane
		}
		c.Faults = c.Faults[:0]
	}
	return done
}

// sumOwns is OwnColumn for the lanes whose terms are all += and come in ascending order, as nearly all do.
// Those need no list: the kernel's own term goes in where it belongs. It makes no call, so all stays in registers.
func sumOwns(k *Kernel, owns *Owns, terms, cells []float64, shift uint8, lanes uint64) (done uint64) {
	shift &= 7
	bases, out := cells[k.Base<<shift:], cells[k.Self<<shift:]
	limits := k.Def.Limits
next:
	for ; lanes != 0; lanes &= lanes - 1 {
		lane := uint32(bits.TrailingZeros64(lanes) & 63)
		own := owns[lane]
		if own.irregular {
			continue
		}
		sum, last, waiting := own.Fixed.Reduced+OrZero(bases[lane]), -math.MaxFloat64, terms[lane]
		for i := range own.Terms {
			t := &own.Terms[i]
			if t.When != 0 && !t.holds(cells[uint32(t.When)<<shift+lane]) {
				continue
			}
			x := float64(cells[uint32(t.Row)<<shift+lane]*t.k) + t.c
			if x < last {
				continue next
			}
			if last = x; x > waiting {
				x, waiting = waiting, x // from here on, each goes in one turn late
			}
			sum += x
		}
		sum += waiting
		x := sum
		if own.scales {
			x = own.Fixed.Scale(sum)
		}
		if !num.Finite(sum + x) {
			continue
		}
		if x < limits.Min {
			x = limits.Min
		} else if x > limits.Max {
			x = limits.Max
		}
		out[lane], done = x+0, done|1<<lane
	}
	return done
}

// Set gives an entity's part its constants and its terms, which it reorders. self is the node's own row.
//
// Within a step, the terms get the order that their values are likely to have, which leaves little to sort.
func (o *Own) Set(fixed *Totals, terms []OwnTerm, self uint32) {
	held := func(t OwnTerm) int {
		if uint32(t.Row) == self || uint32(t.When) == self {
			return 1
		}
		return 0
	}
	if len(terms) > 1 {
		slices.SortFunc(terms, func(a, b OwnTerm) int {
			return cmp.Or(held(a)-held(b), cmp.Compare(a.step, b.step), cmp.Compare(a.k, b.k), cmp.Compare(a.c, b.c))
		})
	}
	o.Fixed, o.Terms, o.unheld, o.irregular, o.scales = *fixed, append(o.Terms[:0], terms...), 0, false, fixed.scales()
	for _, t := range terms {
		o.unheld, o.irregular = o.unheld+int32(1-held(t)), o.irregular || t.step != Add || held(t) == 1
	}
}

// SetConstants is Set for an entity that only adds constants, which it reorders.
func (o *Own) SetConstants(values []Value, r Reducer) {
	o.Fixed.Fold(values, r)
	o.Terms, o.unheld, o.irregular, o.scales = o.Terms[:0], 0, false, o.Fixed.scales()
}
