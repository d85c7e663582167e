package gauge

import (
	"cmp"
	"slices"
)

// A constant is the value of one modifier, with -= already turned into +=.
type constant struct {
	value    float64
	priority int32
	op       Op
}

func constantOf(op Op, x float64, priority int32) constant {
	if op == Subtract {
		return constant{value: -x}
	}
	return constant{x, priority, op}
}

// constants holds the running result of each step of an attribute.
type constants struct {
	reduced, increased, more, times, divisor float64

	override   float64
	priority   int32
	overridden bool
	any        bool // reduced has taken a value
}

func identity(r reducer) (c constants) {
	c.fold(nil, r)
	return c
}

// fold sets c to a node's constant modifiers, folded ahead of its evaluations.
func (c *constants) fold(values []constant, r reducer) {
	*c = constants{}
	c.more, c.times, c.divisor = 1, 1, 1 // in place: copying a struct that was just written stalls
	if r == reduceProduct {
		c.reduced = 1
	}
	c.takeAll(values, r)
}

// takeAll takes values in ascending order. That makes the result independent
// of the order in which they arrived, down to the last bit.
func (c *constants) takeAll(values []constant, r reducer) {
	if len(values) == 2 && values[1].value < values[0].value {
		values[0], values[1] = values[1], values[0]
	} else if len(values) > 2 {
		slices.SortFunc(values, func(a, b constant) int { return cmp.Compare(a.value, b.value) })
	}
	for _, v := range values {
		c.take(v, r)
	}
}

// take folds one value into its step. Every product is converted explicitly,
// here and throughout, so that no compiler fuses it with an addition.
func (c *constants) take(v constant, r reducer) {
	x := v.value
	switch v.op {
	case Increased:
		c.increased += x
	case More:
		c.more = float64(c.more * (1 + x))
	case Multiply:
		c.times = float64(c.times * x)
	case Divide:
		c.divisor = float64(c.divisor * x)
	case Override:
		if !c.overridden || v.priority > c.priority || v.priority == c.priority && x < c.override {
			c.override, c.priority, c.overridden = x, v.priority, true
		}
	default:
		switch {
		case r == reduceSum:
			c.reduced += x
		case r == reduceProduct:
			c.reduced = float64(c.reduced * (1 + x))
		case !c.any, r == reduceMin && x < c.reduced, r == reduceMax && x > c.reduced:
			c.reduced = x
		}
		c.any = true
	}
}

// scale takes the result of the reduce step through the four that follow.
func (c *constants) scale(x float64) float64 {
	if c.overridden {
		return c.override
	}
	x = float64(float64(float64(x*(1+c.increased))*c.more) * c.times)
	if c.divisor != 1 {
		x /= c.divisor
	}
	return x
}

func (c *constants) scales() bool {
	return c.overridden || c.increased != 0 || c.more != 1 || c.times != 1 || c.divisor != 1
}
