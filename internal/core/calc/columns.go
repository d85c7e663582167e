package calc

import (
	"github.com/archegauge/arche-gauge/internal/core/grid"
	"github.com/archegauge/arche-gauge/internal/core/vector"
)

// columnScratch hands out columns, which are all taken back when the next evaluation starts.
type columnScratch struct {
	all   []*[grid.MaxWidth]float64
	used  int
	width int
	in    [][]float64
	steps [Multiply + 1][][]float64
	// table takes the values of an Own's terms.
	table []float64
	// lanes are those that are wanted. The others may come out as anything.
	lanes uint64
}

func (s *columnScratch) take() []float64 {
	if s.used == len(s.all) {
		s.all = append(s.all, new([grid.MaxWidth]float64))
	}
	s.used++
	return s.all[s.used-1][:s.width]
}

func (s *columnScratch) filled(x float64) []float64 {
	column := s.take()
	vector.Fill(column, x)
	return column
}

// bind points s.in at a kernel's inputs.
func (s *columnScratch) bind(k *Kernel, g *grid.Grid) {
	s.used = 0
	s.width = int(g.Width)
	s.in = s.in[:0]
	for _, row := range k.Inputs {
		s.in = append(s.in, g.Column(row))
	}
	for _, l := range k.Literals {
		s.in[l.At] = s.filled(l.X)
	}
}

func (c *Calculator) column(f *Formula, in [][]float64) []float64 {
	out := c.columns.take()
	c.VM.EvalColumns(f.Program, in[:f.count], out)
	return out
}

// Columns evaluates a kernel that is InColumns for some lanes of a block, and stores
// the values in its row. own may be nil. It returns the lanes that it did not give up on.
func (c *Calculator) Columns(k *Kernel, own *Own, g *grid.Grid, lanes uint64) (done uint64) {
	s := &c.columns
	row := g.Column(k.Self)
	if own == nil || own.Lanes&lanes == 0 {
		own = nil
	} else {
		lanes &^= own.odd
	}
	if own != nil && own.Termed&lanes != 0 && own.deepest() > maxDepth {
		lanes &^= own.Termed
	}
	if own == nil && k.lineA != 0 {
		// A lane without a base fails here, and takes the long way.
		done = vector.StoreLine(row, g.Column(k.lineA), g.Column(k.lineB), &k.line, lanes)
		if done == lanes || k.Base == 0 {
			return done
		}
	}
	s.bind(k, g)
	if own == nil && k.Shape == Bare && k.Base == 0 && k.formula != nil {
		return vector.StoreSum(row, c.column(k.formula, s.in[k.Terms[0].First:]), k.Fixed.Reduced, lanes)
	}
	s.lanes = lanes
	if !k.Loops && (own == nil || own.Looping&lanes == 0) {
		x, good := c.foldColumns(k, own, g, 0)
		return vector.Store(row, x, lanes&good)
	}
	// The held terms read the short value from the row itself, where it stays only meanwhile.
	old := s.take()
	copy(old, row)
	short, good := c.foldColumns(k, own, g, k.Self)
	lanes = vector.Store(row, short, lanes&good)
	x, good := c.foldColumns(k, own, g, 0)
	copy(row, old)
	return vector.Store(row, x, lanes&good)
}

// foldColumns is runTerms for every lane. A lane has gone wrong unless it is finite and in good.
func (c *Calculator) foldColumns(k *Kernel, own *Own, g *grid.Grid, without uint32) (x []float64, good uint64) {
	s := &c.columns
	d := k.Def
	for step := range s.steps {
		s.steps[step] = s.steps[step][:0]
	}
	if own != nil && own.Termed&s.lanes != 0 {
		own.spread(s, g, without)
	}
	low, high, good := c.termColumns(k, without != 0)
	if low != nil || high != nil || d.Pool != NoPool {
		if low == nil {
			low = s.filled(d.Limits.Min)
		}
		if high == nil {
			high = s.filled(d.Limits.Max)
		}
		good &^= vector.Less(high, low)
	}
	var base []float64
	if k.Based {
		base = s.in[0]
		if d.Pool != NoPool {
			var settled uint64
			base, settled = c.policyColumns(d.Pool, base, s.in[1], low, high)
			good &= settled
		}
	}
	x = s.take()
	if k.Result == TheBase {
		if base == nil {
			base = g.Column(0)
		}
		vector.AddBase(x, base, 0)
		return x, good
	}
	s.reduce(x, k, own, base)
	s.scale(x, &k.Fixed, own)
	if low != nil {
		good &= vector.Finite(x)
		vector.ClampColumns(x, x, low, high)
	} else if d.Limits != Unbounded() {
		good &= vector.Finite(x)
		vector.Clamp(x, x, d.Limits.Min, d.Limits.Max)
	}
	d.Round.columns(x)
	return x, good
}

// reduce sets x to the constants, folded with the base, which may be nil, and then with the terms of +=.
func (s *columnScratch) reduce(x []float64, k *Kernel, own *Own, base []float64) {
	sums := k.Def.Reducer == Sum
	switch fixed := k.Fixed.Reduced; {
	case base == nil && own == nil:
		vector.Fill(x, fixed)
	case base == nil:
		copy(x, own.fixed[Add])
	case sums && own == nil:
		vector.AddBase(x, base, fixed)
	case sums:
		vector.AddBase(x, base, 0)
		vector.Add(x, x, own.fixed[Add])
	case own == nil:
		vector.AddBase(x, base, 1)
		vector.Affine(x, x, fixed, 0)
	default:
		vector.AddBase(x, base, 1)
		vector.Mul(x, x, own.fixed[Add])
	}
	if sums {
		s.add(x, s.steps[Add])
	} else {
		s.multiply(x, s.steps[Add], 1)
	}
}

// termColumns leaves the columns of the modifiers in steps, and returns those of the bounds that are formulas.
// Where its condition is false, a modifier has the value that changes no bit of the result.
func (c *Calculator) termColumns(k *Kernel, short bool) (low, high []float64, good uint64) {
	s := &c.columns
	good = ^uint64(0)
	for i := range k.Terms {
		t := &k.Terms[i]
		if short && t.Held {
			continue
		}
		var x []float64
		if t.Value != nil {
			x = c.column(t.Value, s.in[t.First:])
		} else {
			x = s.filled(t.Number)
		}
		if t.When != nil {
			vector.Keep(x, c.column(t.When, s.in[int(t.First)+t.Value.Inputs():]), t.Step.neutral())
		}
		switch t.Step { // A modifier that is not finite shows in the result.
		case Min:
			low = x
			good &= vector.Finite(x)
		case Max:
			high = x
			good &= vector.Finite(x)
		case Subtract:
			vector.Affine(x, x, -1, 0)
			s.steps[Add] = append(s.steps[Add], x)
		default:
			s.steps[t.Step] = append(s.steps[t.Step], x)
		}
	}
	return low, high, good
}

// scale is Totals.Scale, with the terms of each step taken in first.
func (s *columnScratch) scale(x []float64, fixed *Totals, own *Own) {
	for step := Increased; step <= Multiply; step++ {
		start := *fixed.of(step)
		terms := s.steps[step]
		var factor []float64
		switch {
		case own != nil && len(own.fixed[step]) > 0:
			factor = s.take()
			copy(factor, own.fixed[step])
		case len(terms) > 0:
			factor = s.filled(start)
		case step == Increased && start != 0:
			vector.Affine(x, x, 1+start, 0)
		case step != Increased && start != 1:
			vector.Affine(x, x, start, 0)
		}
		switch {
		case factor == nil:
			continue
		case step == Increased:
			s.add(factor, terms)
			vector.Affine(factor, factor, 1, 1)
		default:
			s.multiply(factor, terms, 1-step.neutral())
		}
		vector.Mul(x, x, factor)
	}
	if fixed.divisor != 1 {
		for i := range x {
			x[i] /= fixed.divisor
		}
	}
}

// sort puts each wanted lane's values in ascending order. It is quickest for columns that are nearly in order.
func (s *columnScratch) sort(columns [][]float64) {
	for i := 1; i < len(columns); i++ {
		for j := i; j > 0 && vector.Less(columns[j], columns[j-1])&s.lanes != 0; j-- {
			vector.Order(columns[j-1], columns[j])
		}
	}
}

func (s *columnScratch) add(x []float64, terms [][]float64) {
	s.sort(terms)
	for _, term := range terms {
		vector.Add(x, x, term)
	}
}

// multiply multiplies x by plus + each term.
func (s *columnScratch) multiply(x []float64, terms [][]float64, plus float64) {
	s.sort(terms)
	for _, term := range terms {
		vector.Affine(term, term, 1, plus)
		vector.Mul(x, x, term)
	}
}

func (r Rounding) columns(x []float64) {
	switch r {
	case Floor:
		vector.Floor(x, x)
	case Ceil:
		vector.Ceil(x, x)
	case Nearest:
		vector.Round(x, x)
	case Trunc:
		vector.Trunc(x, x)
	}
}

// Settle is Policy.Apply for every lane. A bound's column is nil if it is d's constant. It returns
// the new bases and the max, which last until the next call, and the lanes that it did not give up on.
func (c *Calculator) Settle(d *Definition, base, lastMax, low, high []float64) (settled, newMax []float64, good uint64) {
	s := &c.columns
	s.used = 0
	s.width = len(base)
	if low == nil {
		low = s.filled(d.Limits.Min)
	}
	if high == nil {
		high = s.filled(d.Limits.Max)
	}
	settled, good = c.policyColumns(d.Pool, base, lastMax, low, high)
	return settled, high, good &^ vector.Less(high, low)
}

func (c *Calculator) policyColumns(p Policy, base, lastMax, low, high []float64) (out []float64, good uint64) {
	s := &c.columns
	out = s.take()
	good = vector.Finite(high)
	has := vector.Finite(base)
	from := base
	full := good &^ has
	if p != KeepBase {
		if moved := vector.Differ(high, lastMax) & has & good; moved != 0 {
			moved &= vector.Finite(lastMax)
			x := s.take()
			if p == KeepRatio {
				vector.Fill(x, 0)
				moved &= vector.Less(x, lastMax)
				vector.Mul(x, base, high)
				vector.Quotient(x, &vector.Operand{Column: x, K: 1}, &vector.Operand{Column: lastMax, K: 1})
			} else {
				vector.Difference(x, &vector.Operand{Column: high, K: 1}, &vector.Operand{Column: lastMax, K: 1})
				vector.Add(x, base, x)
			}
			copy(out, base)
			full |= moved &^ vector.Differ(base, lastMax)
			moved &^= full
			good &^= moved &^ vector.Store(out, x, moved)
			from = out
		}
	}
	vector.ClampColumns(out, from, low, high)
	if full != 0 {
		vector.Store(out, high, full)
	}
	return out, good
}
