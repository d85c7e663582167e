package calc

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A Calculator is the scratch space of one goroutine.
type Calculator struct {
	VM expr.VM
	// Calling is raised while game code runs. It may be nil.
	Calling *atomic.Int32
	// Faults gathers what went wrong, until the caller clears it.
	Faults []Fault
	// Trace, if set, receives the intermediate results of each evaluation.
	Trace *Trace
	// Grouped holds what the last evaluation made of the modifiers in groups.
	Grouped []Contender

	in, sums, reduced []float64
	values            []Value
	// infinite has the modifiers of the present evaluation that came to +Inf.
	infinite []Value
	fixed    Totals
	columns  columnScratch
}

// A Trace is how a value came about.
type Trace struct {
	Base     float64
	Totals   Totals
	Scaled   float64
	FellBack bool
	// Overflowed is set if the value came out as ±Inf, and so is its bound on that side.
	Overflowed bool
	Limits     Bounds
}

// Evaluate computes a node. With short set, held terms are left out.
func (c *Calculator) Evaluate(h *Head, terms []Term, in []float64, short bool) float64 {
	if h.Def == nil {
		return h.Aggregate.Of(in)
	}
	c.values = c.values[:0]
	return c.evaluate(h, &h.Fixed, terms, in, short)
}

// evaluate adds the terms to what c.values has already.
func (c *Calculator) evaluate(h *Head, fixed *Totals, terms []Term, in []float64, short bool) float64 {
	d := h.Def
	limits := d.Limits
	poolLimits := d.Limits
	c.Grouped = c.Grouped[:0]
	c.infinite = c.infinite[:0]
	faults := len(c.Faults)
	for i := range terms {
		t := &terms[i]
		if short && t.Held {
			continue
		}
		switch x, counts := c.Term(t, in); {
		case !counts:
			c.noteInfinite(t, x)
		case t.Group != 0:
			c.Grouped = append(c.Grouped, Contender{Value: ValueOf(t.Step, x, 0), Term: t})
		case t.Step == Min:
			limits.Min = x
		case t.Step == Max:
			limits.Max = x
		case t.Step == PoolMin:
			poolLimits.Min = x
		case t.Step == PoolMax:
			poolLimits.Max = x
		default:
			c.values = append(c.values, ValueOf(t.Step, x, t.Priority))
		}
	}
	if len(c.Grouped) > 0 {
		c.weigh()
	}
	base := None()
	if h.Based {
		base = in[0]
	}
	if h.Based && d.Pool != NoPool {
		limits = limits.OfPool()
		if !h.OwnBounds {
			poolLimits = limits
		}
		base = d.Pool.Apply(base, in[1], poolLimits.OfPool())
	}
	switch h.Result {
	case TheMin:
		return limits.Min + 0
	case TheMax:
		return limits.Max + 0
	case TheCount:
		return float64(len(c.values))
	case TheBase:
		return OrZero(base) + 0
	}
	if limits.Min > limits.Max {
		c.Fault(Fault{Kind: CrossedBounds})
	}
	if len(c.infinite) > 0 {
		if bound, overflows := c.overflow(d, *fixed, base, limits); overflows {
			c.excuseInfinite(faults)
			return d.finish(bound, limits)
		}
	}
	return d.finish(c.combine(d, *fixed, base, limits), limits)
}

// combine runs the steps from reduce to override on the base and c.values.
func (c *Calculator) combine(d *Definition, totals Totals, base float64, limits Bounds) float64 {
	if !math.IsNaN(base) {
		totals.Take(Value{X: base}, d.Reducer)
	}
	totals.takeAll(c.values, d.Reducer)
	if d.Reducer == ByFunc {
		totals.Reduced = c.callReducer(d.Reduce, base)
	}
	x := totals.Scale(totals.Reduced)
	bound, overflowed := limits.Stop(x)
	if overflowed {
		x = bound
	}
	failed := !num.Finite(x)
	if failed {
		x = OrZero(base)
		if n := len(c.Faults); n == 0 || c.Faults[n-1].Kind != ReducerPanicked {
			c.Fault(Fault{Kind: ResultNotFinite})
		}
	}
	if c.Trace != nil {
		*c.Trace = Trace{Base: base, Totals: totals, Scaled: x, FellBack: failed, Overflowed: overflowed, Limits: limits}
	}
	return x
}

// Term returns a term's value and whether it counts.
func (c *Calculator) Term(t *Term, in []float64) (float64, bool) {
	in = in[t.First:]
	if t.When != nil {
		x, err := c.Formula(t.When, in[t.Value.Inputs():])
		if err != nil {
			c.Fault(Fault{Kind: TermPanicked, Text: t.When.Text(0), Cause: err})
		}
		if !Truthy(x) {
			return 0, false
		}
	}
	x := t.Number
	if t.Value != nil {
		var err error
		x, err = c.Formula(t.Value, in)
		if err != nil {
			c.Fault(Fault{Kind: TermPanicked, Text: t.Value.Text(t.Number), Cause: err})
			if t.Step < IfTrue {
				return x, false
			}
		}
	}
	switch {
	case t.Step == IfTrue:
		return 1, Truthy(x)
	case !num.Finite(x):
		if !t.Calls { // A function's result is reported where it is called.
			c.Fault(Fault{Kind: TermNotFinite, Text: t.Value.Text(t.Number), isInfinite: x > 0 && t.Step <= Override})
		}
		return x, false
	case x == 0 && t.Step == Divide:
		c.Fault(Fault{Kind: DivisionByZero, Text: t.Value.Text(t.Number)})
		return x, false
	}
	return x, true
}

// Formula evaluates a formula. The error is a Go function's panic.
func (c *Calculator) Formula(f *Formula, in []float64) (float64, error) {
	if f.Pure {
		return c.VM.Eval(f.Program, in), nil
	}
	c.Enter(1)
	x := c.VM.Eval(f.Program, in)
	c.Enter(-1)
	return x, c.VM.TakePanic()
}

// Enter notes that game code starts (1) or ends (-1).
func (c *Calculator) Enter(n int32) {
	if c.Calling != nil {
		c.Calling.Add(n)
	}
}

func (c *Calculator) callReducer(reduce func([]float64) float64, base float64) (x float64) {
	c.reduced = c.reduced[:0]
	if !math.IsNaN(base) {
		c.reduced = append(c.reduced, base)
	}
	for _, v := range c.values {
		if v.Step == Add {
			c.reduced = append(c.reduced, v.X+0)
		}
	}
	slices.Sort(c.reduced)
	c.Enter(1)
	defer func() {
		c.Enter(-1)
		if p := recover(); p != nil {
			x = None()
			c.Fault(Fault{Kind: ReducerPanicked, Cause: fmt.Errorf("%v", p)})
		}
	}()
	return reduce(c.reduced)
}

// Fault notes a fault.
func (c *Calculator) Fault(f Fault) { c.Faults = append(c.Faults, f) }
