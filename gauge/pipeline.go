package gauge

import (
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A calculator turns a recipe and the values of its inputs into a number. It
// touches no state of the engine, so each goroutine can have its own.
type calculator struct {
	vm      expr.VM
	calling *int // raised while game code runs; may be nil
	faults  []fault
	// trace, if set, receives the intermediate results of the next evaluation.
	trace *trace

	in      []float64
	values  []constant
	reduced []float64
}

// A trace is how a value came about.
type trace struct {
	base     float64
	steps    constants
	scaled   float64
	fellBack bool
	limits   bounds
}

// evaluate computes a node. With short set, held terms are left out.
func (c *calculator) evaluate(h *head, fixed *constants, terms []term, in []float64, short bool) float64 {
	if h.def == nil {
		return sumOfSources(in)
	}
	d := h.def
	limits, poolLimits := d.limits, d.limits
	c.values = c.values[:0]
	for i := range terms {
		t := &terms[i]
		if short && t.held {
			continue
		}
		x, counts := c.term(t, in)
		if !counts {
			continue
		}
		switch t.step {
		case stepMin:
			limits.min = x
		case stepMax:
			limits.max = x
		case stepPoolMin:
			poolLimits.min = x
		case stepPoolMax:
			poolLimits.max = x
		default:
			c.values = append(c.values, constantOf(Op(t.step), x, t.priority))
		}
	}

	base := none()
	if h.based {
		base = in[0]
	}
	if h.based && d.pool != noPool {
		if limits = limits.ofPool(); !h.ownBounds {
			poolLimits = limits
		}
		base = d.pool.apply(base, in[1], poolLimits.ofPool())
	}
	switch h.kind {
	case minNode:
		return positiveZero(limits.min)
	case maxNode:
		return positiveZero(limits.max)
	case untilNode:
		return float64(len(c.values))
	case baseNode:
		return positiveZero(orZero(base))
	}
	if limits.min > limits.max {
		c.fault(fault{kind: crossedBounds})
	}
	return d.finish(c.combine(d, *fixed, base, limits), limits)
}

// combine runs the steps from reduce to override on the base and c.values.
func (c *calculator) combine(d *definition, steps constants, base float64, limits bounds) float64 {
	if !isNone(base) {
		steps.take(constant{value: base}, d.reducer)
	}
	steps.takeAll(c.values, d.reducer)
	if d.reducer == reduceFunc {
		steps.reduced = c.callReducer(d.reduce, base)
	}
	x := steps.scale(steps.reduced)
	failed := !num.Finite(x)
	if failed {
		x = orZero(base)
		if n := len(c.faults); n == 0 || c.faults[n-1].kind != reducerPanicked {
			c.fault(fault{kind: resultNotFinite})
		}
	}
	if c.trace != nil {
		*c.trace = trace{base, steps, x, failed, limits}
	}
	return x
}

// term returns a term's value and whether it counts.
func (c *calculator) term(t *term, in []float64) (float64, bool) {
	in = in[t.first:]
	if t.when != nil {
		x, err := c.run(t.when, in[t.value.inputs():])
		if err != nil {
			c.fault(fault{kind: termPanicked, text: t.when.text(), cause: err})
		}
		if !truthy(x) {
			return 0, false
		}
	}
	x := t.number
	if t.value != nil {
		var err error
		if x, err = c.run(t.value, in); err != nil {
			c.fault(fault{kind: termPanicked, text: t.value.text(), cause: err})
			return x, false
		}
	}
	switch {
	case t.step == stepUntil:
		return 1, truthy(x)
	case !num.Finite(x):
		if t.call == nil { // a function's result is reported where it is called
			c.fault(fault{kind: termNotFinite, text: t.value.text()})
		}
		return x, false
	case x == 0 && t.step == step(Divide):
		c.fault(fault{kind: divisionByZero, text: t.value.text()})
		return x, false
	}
	return x, true
}

func truthy(x float64) bool { return x != 0 && !isNone(x) }

// run evaluates a formula. The error is a Go function's panic.
func (c *calculator) run(f *formula, in []float64) (float64, error) {
	if f.pure {
		return c.vm.Eval(f.program, in), nil
	}
	c.enter(1)
	x := c.vm.Eval(f.program, in)
	c.enter(-1)
	return x, c.vm.TakePanic()
}

func (c *calculator) enter(n int) {
	if c.calling != nil {
		*c.calling += n
	}
}

func (c *calculator) callReducer(reduce func([]float64) float64, base float64) (x float64) {
	c.reduced = c.reduced[:0]
	if !isNone(base) {
		c.reduced = append(c.reduced, base)
	}
	for _, v := range c.values {
		if v.op == Add {
			c.reduced = append(c.reduced, positiveZero(v.value))
		}
	}
	slices.Sort(c.reduced)
	c.enter(1)
	defer func() {
		c.enter(-1)
		if p := recover(); p != nil {
			x = none()
			c.fault(fault{kind: reducerPanicked, cause: fmt.Errorf("%v", p)})
		}
	}()
	return reduce(c.reduced)
}

func (c *calculator) fault(f fault) { c.faults = append(c.faults, f) }

// sumOfSources adds in ascending order, so the order of linking does not show. It sorts values.
func sumOfSources(values []float64) float64 {
	if len(values) > 2 {
		slices.Sort(values)
	}
	sum := 0.0
	for _, x := range values {
		sum += x
	}
	if !num.Finite(sum) {
		return 0
	}
	return sum
}
