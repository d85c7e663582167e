package calc

import (
	"cmp"
	"math"
	"slices"
)

// A Contender is the value of a modifier in a group.
type Contender struct {
	Value
	Term   *Term
	Weight float64
	Placed bool // it counts
}

// size is positive for a bonus and negative for a penalty.
func (c *Contender) size() float64 {
	if c.Step == Multiply {
		return c.X - 1
	}
	return c.X
}

// Weighted returns the value with its size scaled by its weight.
func (c *Contender) Weighted() Value {
	v := c.Value
	if c.Weight != 1 {
		v.X = float64(c.size() * c.Weight)
		if c.Step == Multiply {
			v.X++
		}
	}
	return v
}

// compareKinds is 0 for contenders that compete.
func compareKinds(a, b *Contender) int {
	return cmp.Or(cmp.Compare(a.Term.Group, b.Term.Group), cmp.Compare(a.Step, b.Step), cmp.Compare(math.Copysign(1, a.size()), math.Copysign(1, b.size())))
}

// weigh ranks the bonuses, and the penalties, of each group and step, and adds those that count to c.values.
func (c *Calculator) weigh() {
	slices.SortStableFunc(c.Grouped, func(a, b Contender) int {
		return cmp.Or(compareKinds(&a, &b), cmp.Compare(math.Abs(b.size()), math.Abs(a.size())), cmp.Compare(math.Abs(a.X), math.Abs(b.X)))
	})
	rank := 0
	for i := range c.Grouped {
		v := &c.Grouped[i]
		rank++
		if i == 0 || compareKinds(v, &c.Grouped[i-1]) != 0 {
			rank = 0
		}
		if weights := v.Term.Weights; weights == nil {
			v.Weight = 1
			v.Placed = rank == 0
		} else if rank < len(*weights) {
			v.Weight = (*weights)[rank]
			v.Placed = true
		}
		v.Placed = v.Placed && v.size() != 0
		if v.Placed {
			c.values = append(c.values, v.Weighted())
		}
	}
}
