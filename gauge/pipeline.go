package gauge

import (
	"cmp"
	"fmt"
	"math"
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
	grouped []contender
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
		return h.aggregate.of(in)
	}
	d := h.def
	limits, poolLimits := d.limits, d.limits
	c.values, c.grouped = c.values[:0], c.grouped[:0]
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
			if v := constantOf(Op(t.step), x, t.priority); t.group == 0 {
				c.values = append(c.values, v)
			} else {
				c.grouped = append(c.grouped, contender{constant: v, term: t})
			}
		}
	}
	if len(c.grouped) > 0 {
		c.weigh()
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
	case untilNode, becomesNode, rateNode:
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
			return x, t.step > stepIfTrue
		}
	}
	switch {
	case t.step >= stepIfTrue:
		return 1, t.step == stepAlways || truthy(x) == (t.step == stepIfTrue)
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

// of returns the one number that the values of some sources make. It may reorder them.
func (a aggregate) of(values []float64) float64 {
	switch {
	case a == sumOf:
		return sumOfSources(values)
	case len(values) == 0:
		return 0
	case a == highestOf:
		return slices.Max(values)
	}
	return slices.Min(values)
}

// A contender is the value of a modifier in a group.
type contender struct {
	constant
	term   *term
	weight float64 // 0 if it is left out
	placed bool
}

// size is positive for a bonus and negative for a penalty.
func (c *contender) size() float64 {
	if c.op == Multiply {
		return c.value - 1
	}
	return c.value
}

// weigh ranks the bonuses, and the penalties, of each group and step, and adds those that count to c.values.
func (c *calculator) weigh() {
	rivals := func(a, b *contender) int {
		return cmp.Or(cmp.Compare(a.term.group, b.term.group), cmp.Compare(a.op, b.op), cmp.Compare(math.Copysign(1, a.size()), math.Copysign(1, b.size())))
	}
	slices.SortStableFunc(c.grouped, func(a, b contender) int {
		return cmp.Or(rivals(&a, &b), cmp.Compare(math.Abs(b.size()), math.Abs(a.size())))
	})
	rank := 0
	for i := range c.grouped {
		v := &c.grouped[i]
		if rank++; i == 0 || rivals(v, &c.grouped[i-1]) != 0 {
			rank = 0
		}
		if weights := v.term.weights; weights == nil {
			v.weight, v.placed = 1, rank == 0
		} else if v.placed = rank < len(*weights); v.placed {
			v.weight = (*weights)[rank]
		}
		if v.placed = v.placed && v.size() != 0; v.placed {
			c.values = append(c.values, v.weighted())
		}
	}
}

func (c *contender) weighted() constant {
	v := c.constant
	if c.weight != 1 {
		if v.value = float64(c.size() * c.weight); c.op == Multiply {
			v.value++
		}
	}
	return v
}
