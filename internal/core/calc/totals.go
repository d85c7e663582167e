package calc

import (
	"cmp"
	"math"
	"slices"
)

// A Step is what a term does with its value. The first seven are the operations of a modifier.
type Step uint8

// The steps.
const (
	Add Step = iota
	Subtract
	Increased
	More
	Multiply
	Divide
	Override
	Min
	Max
	// A pool's policy has bounds of its own where the value's follow a tagged query.
	PoolMin
	PoolMax
	// A condition counts its one term if that is true.
	IfTrue
)

// A Reducer folds the base with the values of += and -=.
type Reducer uint8

// The reducers.
const (
	Sum Reducer = iota
	Product
	Least
	Greatest
	ByFunc
)

// A Value is what one modifier came to, with -= already turned into +=.
type Value struct {
	X        float64
	Priority int32
	Step     Step
}

// ValueOf returns the value of a modifier.
func ValueOf(step Step, x float64, priority int32) Value {
	if step == Subtract {
		return Value{X: -x}
	}
	return Value{x, priority, step}
}

// Totals holds the running result of each step of an attribute.
type Totals struct {
	Reduced, increased, more, times float64
	unusual
}

// unusual is the part of the totals that few modifiers change.
type unusual struct {
	divisor, override float64
	priority          int32
	Overridden        bool
	taken             bool // a least or greatest has taken a value
}

// of returns the result of Add, Increased, More or Multiply.
func (t *Totals) of(step Step) *float64 {
	switch step {
	case Increased:
		return &t.increased
	case More:
		return &t.more
	case Multiply:
		return &t.times
	}
	return &t.Reduced
}

// neutral returns the value of a modifier that changes no bit of a sum or a product.
func (s Step) neutral() float64 {
	if s == Multiply {
		return 1
	}
	return 0
}

// Fold sets t to some constant modifiers, folded ahead of the evaluations. It reorders them.
func (t *Totals) Fold(values []Value, r Reducer) {
	*t = Totals{}
	t.more = 1
	t.times = 1
	t.divisor = 1 // It is set in place, since copying a struct that was just written stalls the CPU.
	if r == Product {
		t.Reduced = 1
	}
	t.takeAll(values, r)
}

// fewValues is the longest list that is sorted by insertion.
const fewValues = 24

// takeAll takes values in ascending order. That makes the result independent
// of the order in which they arrived, down to the last bit.
func (t *Totals) takeAll(values []Value, r Reducer) {
	if len(values) > fewValues {
		slices.SortFunc(values, func(a, b Value) int { return cmp.Compare(a.X, b.X) })
	}
	for i := 1; i < len(values); i++ {
		for j := i; j > 0 && values[j].X < values[j-1].X; j-- {
			values[j], values[j-1] = values[j-1], values[j]
		}
	}
	for _, v := range values {
		t.Take(v, r)
	}
}

// Take folds one value into its step.
func (t *Totals) Take(v Value, r Reducer) {
	x := v.X
	switch v.Step {
	case Add:
		switch {
		case r == Sum:
			t.Reduced += x
		case r == Product:
			t.Reduced = float64(t.Reduced * (1 + x))
		case !t.taken, r == Least && x < t.Reduced, r == Greatest && x > t.Reduced:
			t.Reduced = x
			t.taken = true
		}
	case Increased:
		t.increased += x
	case More:
		t.more = float64(t.more * (1 + x))
	case Multiply:
		t.times = float64(t.times * x)
	case Divide:
		t.divisor = float64(t.divisor * x)
	case Override:
		if !t.Overridden || v.Priority > t.priority || v.Priority == t.priority && x < t.override {
			t.override = x
			t.priority = v.Priority
			t.Overridden = true
		}
	default:
		panic("calc: not the step of a modifier")
	}
}

// Scale takes the result of the reduce step through the four that follow.
func (t *Totals) Scale(x float64) float64 {
	if t.Overridden {
		return t.override
	}
	x = float64(float64(float64(x*(1+t.increased))*t.more) * t.times)
	if t.divisor != 1 {
		x /= t.divisor
	}
	return x
}

func (t *Totals) scales() bool {
	return t.Overridden || t.increased != 0 || t.more != 1 || t.times != 1 || t.divisor != 1
}

// None stands for "no number" in a cell.
func None() float64 { return math.NaN() }

// OrZero turns None into 0.
func OrZero(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}

// Truthy reports whether a condition holds.
func Truthy(x float64) bool { return x > 0 || x < 0 }
