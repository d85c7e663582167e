package calc_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/grid"
)

// The rows of a trial. Row 0 holds zeros, and those from firstValue on are what formulas read.
const (
	baseRow = 1 + iota
	lastMaxRow
	selfRow
	firstValue
	rows = firstValue + 4
)

// A trial is a random kernel, and a block of cells to run it on.
type trial struct {
	*rand.Rand
	formulas, conditions []calc.Formula
	calc.Kernel
	cells []float64
	shift uint8
	own   *calc.Own
	// lanes has the whole recipe of each lane.
	lanes []recipe
}

type recipe struct {
	calc.Head
	terms  []calc.Term
	inputs []uint32
}

func oneOf[T any](r *trial, choices ...T) T { return choices[r.IntN(len(choices))] }

func compile(t *testing.T, texts ...string) (formulas []calc.Formula) {
	for _, text := range texts {
		p, err := expr.Compile(text, expr.NewEnv(nil))
		require.NoError(t, err)
		formulas = append(formulas, calc.NewFormula(p))
	}
	return formulas
}

func newTrial(t *testing.T) *trial {
	return &trial{
		Rand: rand.New(rand.NewPCG(1, 2)),
		formulas: compile(t, "A", "-A", "A * 0.3", "A * 2 + 0.1", "A - 7", "A * B", "A + B", "A / B", "A * 1e300", "1.5",
			"A / 3", "A * (1 + B) * C", "(A - B) / C * 3 + 0.1", "A + B * 2 - C"),
		conditions: compile(t, "A", "A > 1", "A >= 0.3", "A < 0", "A <= 2", "A == 1", "A > B", "A / B"),
	}
}

// number is any that a cell can hold: finite, and not −0.
func (r *trial) number() float64 {
	if r.IntN(5) == 0 {
		return oneOf(r, 0, 0, 1, -1, 2, 0.3, 0.30000000000000004, 2.5, -0.5, 114.99999999999999,
			1e16, -1e16, 1<<53, math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64, -1e-308)
	}
	return float64(r.IntN(2000)-400) / 70
}

func (r *trial) step() calc.Step {
	if r.IntN(20) == 0 {
		return oneOf(r, calc.Divide, calc.Override)
	}
	return oneOf(r, calc.Add, calc.Add, calc.Add, calc.Add, calc.Subtract, calc.Increased, calc.More, calc.Multiply)
}

// term returns a term, and appends the rows that it reads to inputs.
func (r *trial) term(step calc.Step, inputs *[]uint32) calc.Term {
	term := calc.Term{Step: step, Value: &r.formulas[r.IntN(len(r.formulas))], First: int32(len(*inputs))}
	if step <= calc.Override && r.IntN(4) == 0 {
		if term.When = &r.conditions[r.IntN(len(r.conditions))]; r.IntN(2) == 0 {
			term.Value, term.Number = nil, r.number()
		}
	}
	if step <= calc.Multiply && r.IntN(30) == 0 {
		term.Group = 1
	}
	for range term.Inputs() {
		if r.IntN(15) == 0 {
			*inputs = append(*inputs, selfRow)
		} else {
			*inputs = append(*inputs, uint32(firstValue+r.IntN(rows-firstValue)))
		}
	}
	return term
}

func (r *trial) next() {
	d := &calc.Definition{Limits: calc.Unbounded()}
	r.Kernel = calc.Kernel{Head: calc.Head{Def: d, Based: r.IntN(3) > 0}}
	var inputs []uint32
	if r.Based {
		inputs = append(inputs, baseRow)
	}
	if r.IntN(2) == 0 {
		d.Reducer, d.Round = oneOf(r, calc.Sum, calc.Sum, calc.Sum, calc.Product, calc.Least), calc.Rounding(r.IntN(int(calc.Trunc)+1))
		if d.Pool = calc.Policy(r.IntN(int(calc.KeepMissing) + 1)); !r.Based || r.IntN(3) == 0 {
			d.Pool = calc.NoPool
		} else if d.Pool != calc.NoPool {
			inputs = append(inputs, lastMaxRow)
		}
		for step, limit := range []*float64{&d.Limits.Min, &d.Limits.Max} {
			switch r.IntN(3) {
			case 0:
				*limit = r.number() + float64(20*step-10)
			case 1:
				r.Terms = append(r.Terms, r.term(calc.Min+calc.Step(step), &inputs))
			}
		}
	}
	if d.Pool != calc.NoPool && r.IntN(4) == 0 {
		r.Result = calc.TheBase
	}
	for n := oneOf(r, 0, 1, 1, 1, 2, 3, 6); n > 0 && r.Result == calc.TheValue; n-- {
		r.Terms = append(r.Terms, r.term(r.step(), &inputs))
	}
	for range oneOf(r, 0, 0, 1, 3) {
		r.Loose = append(r.Loose, calc.ValueOf(r.step(), r.number(), 0))
	}
	r.Fixed.Fold(r.Loose, d.Reducer)
	r.Wire(inputs, selfRow)
	r.fillCells()
	r.own, r.lanes = nil, slices.Repeat([]recipe{{r.Head, r.Terms, r.Inputs}}, 1<<r.shift)
	if r.Result == calc.TheValue && r.IntN(2) == 0 {
		r.own = &calc.Own{}
		r.own.Widen(&r.Kernel, len(r.lanes))
		for range len(r.lanes) {
			r.addOwn(uint(r.IntN(len(r.lanes))))
		}
	}
}

// addOwn gives a lane constants and terms in place of those it had, or takes them away.
func (r *trial) addOwn(lane uint) {
	to, loose := &r.lanes[lane], slices.Clone(r.Loose)
	if *to = (recipe{r.Head, slices.Clone(r.Terms), slices.Clone(r.Inputs)}); r.IntN(8) == 0 {
		r.own.Drop(&r.Kernel, lane)
		return
	}
	for range oneOf(r, 0, 1, 2) {
		loose = append(loose, calc.ValueOf(r.step(), r.number(), 0))
	}
	to.Fixed.Fold(loose, r.Def.Reducer)
	var terms []calc.OwnTerm
	count := oneOf(r, 0, 0, 1, 2, 5)
	if r.IntN(1000) == 0 {
		count = 200 // too many for columns
	}
	for range count {
		more := slices.Clone(to.inputs)
		term := r.term(r.step(), &more)
		var in []calc.Input
		for _, row := range more[term.First:] {
			in = append(in, calc.Input{Row: row})
		}
		if own, ok := new(calc.Calculator).OwnTermOf(&term, in); ok {
			to.terms, to.inputs, terms = append(to.terms, term), more, append(terms, own)
		}
	}
	r.own.Set(&r.Kernel, lane, &to.Fixed, terms)
}

func (r *trial) fillCells() {
	r.shift = oneOf[uint8](r, 2, 4, 6)
	r.cells = make([]float64, rows<<r.shift)
	for i := 1 << r.shift; i < len(r.cells); i++ {
		switch row := i >> r.shift; {
		case row <= lastMaxRow && r.IntN(8) == 0:
			r.cells[i] = calc.None()
		case row == lastMaxRow && r.IntN(4) == 0:
			r.cells[i] = r.cells[i-1<<r.shift] // a full pool
		default:
			r.cells[i] = r.number()
		}
	}
}

func (r *trial) gridOf(cells []float64) *grid.Grid {
	return &grid.Grid{Cells: cells, Stride: 1 << r.shift, Width: 1 << r.shift, Kind: r.shift / 2}
}

// evaluate is the definition, with feedback applied once. clean is false if there is something to report.
func (r *trial) evaluate(lane int) (x float64, clean bool) {
	var c calc.Calculator
	terms, inputs := r.lanes[lane].terms, r.lanes[lane].inputs
	in, terms := make([]float64, len(inputs)), slices.Clone(terms)
	for i, term := range terms {
		terms[i].Held = slices.Contains(inputs[term.First:][:term.Inputs()], selfRow)
	}
	for _, short := range []bool{true, false} {
		for i, row := range inputs {
			if in[i] = r.cells[int(row)<<r.shift+lane]; row == selfRow {
				in[i] = x
			}
		}
		c.Faults = nil
		x = c.Evaluate(&r.lanes[lane].Head, terms, in, short)
	}
	return x, len(c.Faults) == 0
}

// A score counts how often a shortcut had an answer, so that giving up on everything does not pass.
type score struct{ asked, answered int }

func (s *score) check(t *testing.T, round int, want, got float64, clean, answered bool) {
	if clean {
		s.asked++
	}
	if !answered {
		return
	}
	if s.answered++; !clean || math.Float64bits(want) != math.Float64bits(got) {
		t.Fatalf("round %d: got %v, want %v; nothing to report: %v", round, got, want, clean)
	}
}

const rounds = 10_000

func TestRunGivesTheBitsOfEvaluateOrGivesUp(t *testing.T) {
	r, c, s := newTrial(t), &calc.Calculator{}, score{}
	for round := range rounds {
		r.next()
		for lane := range 4 {
			want, clean := r.evaluate(lane)
			c.Faults = nil
			got := c.Run(&r.Kernel, r.own, r.gridOf(r.cells), uint(lane))
			if cells, stride := r.cells[lane:], uint32(1)<<r.shift; r.Linear && r.own == nil {
				quick := r.Sum(r.Fixed.Reduced, r.Rest(r.Term(cells, stride), cells, stride), cells, stride)
				s.check(t, round, want, quick, clean, num.Finite(quick))
			}
			if num.Finite(got) && len(c.Faults) > 0 {
				require.False(t, clean, "round %d", round)
				clean = true // Run has passed the faults on, for its caller to report
			}
			s.check(t, round, want, got, clean, num.Finite(got))
		}
	}
	require.Greater(t, s.answered, s.asked*9/10)
}

func TestColumnsGiveTheBitsOfEvaluateOrGiveUp(t *testing.T) {
	r, c, s := newTrial(t), &calc.Calculator{}, score{}
	for round := range rounds {
		if r.next(); !r.InColumns {
			continue
		}
		width := 1 << r.shift
		lanes, after := oneOf(r, math.MaxUint64, r.Uint64())>>(64-width), slices.Clone(r.cells)
		done := c.Columns(&r.Kernel, r.own, r.gridOf(after), lanes)
		require.Zero(t, done&^lanes)
		for i, got := range after {
			if lane := i % width; i/width == selfRow && lanes>>lane&1 != 0 {
				want, clean := r.evaluate(lane)
				if s.check(t, round, want, got, clean, done>>lane&1 != 0); done>>lane&1 != 0 {
					continue
				}
			}
			if math.Float64bits(got) != math.Float64bits(r.cells[i]) {
				t.Fatalf("round %d: cell %d was written", round, i)
			}
		}
	}
	require.Greater(t, s.asked, rounds)
	require.Greater(t, s.answered, s.asked*7/10)
}
