package calc

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A value that overflows stops at its bound. A price of 10 * 1.15 ^ Level must not read 0 once it is too large for a float.

// Stop returns the bound at which an infinite number stops, and reports whether there is one on that side.
func (b Bounds) Stop(x float64) (bound float64, stops bool) {
	if !math.IsInf(x, 0) {
		return 0, false
	}
	bound = b.Clamp(x)
	return bound, num.Finite(bound)
}

// noteInfinite keeps a term that does not count, if that is because it is a modifier of +Inf.
func (c *Calculator) noteInfinite(t *Term, x float64) {
	isLeftOutOfGroup := t.Weights != nil && (*t.Weights)[0] == 0
	if math.IsInf(x, 1) && t.Step <= Override && !isLeftOutOfGroup {
		c.infinite = append(c.infinite, ValueOf(t.Step, x, t.Priority))
	}
}

// overflow works the value out with the modifiers of +Inf counted, and reports whether that takes it to a bound.
func (c *Calculator) overflow(d *Definition, totals Totals, base float64, limits Bounds) (bound float64, overflows bool) {
	if d.Reducer == ByFunc {
		return 0, false // The game's reducer is only ever given finite numbers.
	}
	if !math.IsNaN(base) {
		totals.Take(Value{X: base}, d.Reducer)
	}
	c.infinite = append(c.infinite, c.values...)
	totals.takeAll(c.infinite, d.Reducer)
	bound, overflows = limits.Stop(totals.Scale(totals.Reduced))
	if overflows && c.Trace != nil {
		*c.Trace = Trace{Base: base, Totals: totals, Scaled: bound, Overflowed: true, Limits: limits}
	}
	return bound, overflows
}

// excuseInfinite drops the faults, from a position on, of the modifiers that have turned out to count.
func (c *Calculator) excuseInfinite(first int) {
	kept := slices.DeleteFunc(c.Faults[first:], func(f Fault) bool { return f.isInfinite })
	c.Faults = c.Faults[:first+len(kept)]
}
