package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// args is enough arguments for any kernel.
type args struct {
	dst      []float64
	a, b, c  Operand
	x, y     float64
	lanes    uint64
	points   []Point
	linear   bool
	returned uint64
}

type kernel struct {
	name       string
	fast, twin func(*args)
}

func pair[F any](name string, fast, twin F, call func(F, *args)) kernel {
	return kernel{name, func(s *args) { call(fast, s) }, func(s *args) { call(twin, s) }}
}

func kernels() []kernel {
	type column = []float64
	one := func(f func(dst, a column), s *args) { f(s.dst, s.a.Column) }
	two := func(f func(dst, a, b column), s *args) { f(s.dst, s.a.Column, s.b.Column) }
	oneAndX := func(f func(dst, a column, x float64), s *args) { f(s.dst, s.a.Column, s.x) }
	oneAndXY := func(f func(dst, a column, x, y float64), s *args) { f(s.dst, s.a.Column, s.x, s.y) }
	compare := func(f func(a, b column) uint64, s *args) { s.returned = f(s.dst, s.a.Column) }
	unary := func(f func(column, *Operand), s *args) { f(s.dst, &s.a) }
	binary := func(f func(dst column, a, b *Operand), s *args) { f(s.dst, &s.a, &s.b) }
	ternary := func(f func(dst column, a, b, c *Operand), s *args) { f(s.dst, &s.a, &s.b, &s.c) }
	return []kernel{
		pair("Fill", Fill, fillTwin, func(f func(column, float64), s *args) { f(s.dst, s.x) }),
		pair("Add", Add, addTwin, two),
		pair("Mul", Mul, mulTwin, two),
		pair("Affine", Affine, affineTwin, oneAndXY),
		pair("AddBase", AddBase, addBaseTwin, oneAndX),
		pair("Order", Order, orderTwin, one),
		pair("Clamp", Clamp, clampTwin, oneAndXY),
		pair("ClampColumns", ClampColumns, clampColumnsTwin, func(f func(dst, a, lo, hi column), s *args) {
			f(s.dst, s.a.Column, s.b.Column, s.c.Column)
		}),
		pair("Floor", Floor, floorTwin, one),
		pair("Ceil", Ceil, ceilTwin, one),
		pair("Round", Round, roundTwin, one),
		pair("Trunc", Trunc, truncTwin, one),
		pair("Keep", Keep, keepTwin, oneAndX),
		pair("Finite", Finite, finiteTwin, func(f func(column) uint64, s *args) { s.returned = f(s.dst) }),
		pair("Less", Less, lessTwin, compare),
		pair("Differ", Differ, differTwin, compare),
		pair("StoreSum", StoreSum, storeSumTwin, func(f func(dst, src column, c float64, lanes uint64) uint64, s *args) {
			s.returned = f(s.dst, s.a.Column, s.x, s.lanes)
		}),
		pair("StoreLine", StoreLine, storeLineTwin, func(f func(dst, a, b column, line *Line, lanes uint64) uint64, s *args) {
			s.returned = f(s.dst, s.a.Column, s.b.Column, &Line{s.a.K, s.a.C, s.b.K, s.b.C, s.x, s.y}, s.lanes)
		}),
		pair("Sum", Sum, sumTwin, func(f func(dst column, a, b *Operand, plus float64), s *args) { f(s.dst, &s.a, &s.b, s.x) }),
		pair("Difference", Difference, differenceTwin, binary),
		pair("Product", Product, productTwin, binary),
		pair("Quotient", Quotient, quotientTwin, binary),
		pair("Min", Min, minTwin, binary),
		pair("Max", Max, maxTwin, binary),
		pair("And", And, andTwin, binary),
		pair("Or", Or, orTwin, binary),
		pair("Below", Below, belowTwin, binary),
		pair("AtMost", AtMost, atMostTwin, binary),
		pair("Equal", Equal, equalTwin, binary),
		pair("Unequal", Unequal, unequalTwin, binary),
		pair("Not", Not, notTwin, unary),
		pair("Abs", Abs, absTwin, unary),
		pair("Sqrt", Sqrt, sqrtTwin, unary),
		pair("MinMax", MinMax, minMaxTwin, func(f func(dst column, a *Operand, lo, hi float64), s *args) { f(s.dst, &s.a, s.x, s.y) }),
		pair("Lerp", Lerp, lerpTwin, ternary),
		pair("Select", Select, selectTwin, ternary),
		pair("Curve", Curve, curveTwin, func(f func(dst, a column, points []Point, linear bool), s *args) {
			f(s.dst, s.a.Column, s.points, s.linear)
		}),
	}
}

// awkward returns a special number, or one on or about the edge of what is forgiven.
func awkward(r *rand.Rand) float64 {
	centres := []float64{0, 0, 0.25, 0.5, 1, 2.5, 3, 1e7, 1e7 + 0.5, 3e14, 1e15, 1 << 52, 1 << 53, math.MaxFloat64, math.Inf(1), math.NaN()}
	x := centres[r.IntN(len(centres))]
	switch r.IntN(5) {
	case 0:
		x += []float64{1e-9, -1e-9, 0.9e-9, -1.1e-9}[r.IntN(4)]
	case 1:
		x = r.Float64() * 8
	}
	for range r.IntN(2) * r.IntN(10) {
		x = math.Nextafter(x, math.Inf(r.IntN(4)-3))
	}
	return math.Copysign(x, float64(r.IntN(3))-0.5)
}

// randomArgs gives the same arguments for the same seed. Every column has a
// guard of four numbers in its capacity.
func randomArgs(seed uint64, lanes int) *args {
	r := rand.New(rand.NewPCG(seed, 1))
	tame := r.IntN(4) == 0
	operand := func() Operand {
		o := Operand{make([]float64, lanes+4), 1, math.Copysign(0, -1)}
		for i := range o.Column {
			if o.Column[i] = awkward(r); tame && r.IntN(40) > 0 {
				o.Column[i] = r.Float64()
			}
		}
		if o.Column = o.Column[:lanes]; r.IntN(3) == 0 {
			o.K, o.C = awkward(r), awkward(r)
		}
		return o
	}
	s := &args{dst: operand().Column, a: operand(), b: operand(), c: operand(), x: awkward(r), y: awkward(r), linear: r.IntN(2) == 0}
	s.lanes = []uint64{math.MaxUint64, r.Uint64(), math.MaxUint64 >> r.IntN(65), ^(1 << r.IntN(64))}[r.IntN(4)]
	for i := range 1 + r.IntN(14) {
		s.points = append(s.points, Point{float64(i)/2 - 1, float64(r.IntN(200)) / 7})
	}
	if r.IntN(4) == 0 {
		s.dst = []Operand{s.a, s.b, s.c}[r.IntN(3)].Column
	}
	return s
}

// memory returns the bits of all columns and their guards, with every NaN alike.
func (s *args) memory() (bits []uint64) {
	for _, column := range [][]float64{s.dst, s.a.Column, s.b.Column, s.c.Column} {
		for _, x := range column[:cap(column)] {
			if math.IsNaN(x) {
				x = math.NaN()
			}
			bits = append(bits, math.Float64bits(x))
		}
	}
	return append(bits, s.returned)
}

func TestEachKernelGivesTheBitsOfItsTwin(t *testing.T) {
	lengths := []int{0, 4, 7, 12, 16, 20, 44, 60, 64, 64, 64, 128}
	for _, k := range kernels() {
		for seed := range uint64(600) {
			lanes := lengths[int(seed)%len(lengths)]
			got, want := randomArgs(seed, lanes), randomArgs(seed, lanes)
			k.fast(got)
			k.twin(want)
			if !slices.Equal(want.memory(), got.memory()) {
				require.Equal(t, want.memory(), got.memory(), "%s, seed %d", k.name, seed)
			}
		}
	}
}

func TestAShortOperandPanics(t *testing.T) {
	for _, k := range kernels() {
		if k.name != "Fill" && k.name != "Finite" { // these have no second column
			s := randomArgs(1, 8)
			s.a.Column = s.a.Column[:4]
			assert.Panics(t, func() { k.fast(s) }, k.name)
		}
	}
}

func TestStoreTakesOnlyWantedFiniteLanes(t *testing.T) {
	dst, src := []float64{9, 9, 9, 9}, []float64{math.Copysign(0, -1), math.Inf(1), 2, 3}
	assert.Equal(t, uint64(0b1001), Store(dst, src, 0b111011))
	assert.Equal(t, []float64{0, 9, 9, 3}, dst)
	assert.False(t, math.Signbit(dst[0]))
}

func TestNaNIsNoBaseAndAFalseCondition(t *testing.T) {
	column, dst := []float64{math.NaN(), 0, -2, 5}, make([]float64, 4)
	AddBase(dst, column, 1)
	assert.Equal(t, []float64{1, 1, -1, 6}, dst)
	Keep(dst, column, 7)
	assert.Equal(t, []float64{7, 7, -1, 6}, dst)
}

func TestSetsHoldLaneIInBitI(t *testing.T) {
	a, b := []float64{1, math.NaN(), 3, math.Inf(-1)}, []float64{1, 1, 2, 0}
	assert.Equal(t, []uint64{0b0101, 0b1000, 0b1110}, []uint64{Finite(a), Less(a, b), Differ(a, b)})
}

func TestOrderAndClampMoveOnlyWhatIsOutOfPlace(t *testing.T) {
	lo, hi := []float64{1, 5, 3, -1}, []float64{2, 4, 3, -2}
	Order(lo, hi)
	assert.Equal(t, [][]float64{{1, 4, 3, -2}, {2, 5, 3, -1}}, [][]float64{lo, hi})
	x := []float64{1.5, 0, 9, 0}
	ClampColumns(x, x, lo, hi)
	assert.Equal(t, []float64{1.5, 4, 3, -1}, x)
	Clamp(x, x, 0, 3.5)
	assert.Equal(t, []float64{1.5, 3.5, 3, 0}, x)
}

// An op is 64 lanes.
func BenchmarkKernels(b *testing.B) {
	for _, k := range kernels() {
		s := randomArgs(1, 64)
		for i := range s.dst {
			s.a.Column[i], s.b.Column[i], s.c.Column[i] = float64(i%7), 2, 3
		}
		s.x, s.y, s.lanes = 1, 2, math.MaxUint64
		b.Run(k.name, func(b *testing.B) {
			for range b.N {
				k.fast(s)
			}
		})
	}
}

func TestPrefetchTakesAnyPointerAndChangesNothing(t *testing.T) {
	column := []float64{1, 2}
	allocations := testing.AllocsPerRun(10, func() {
		Prefetch(&column[0], 1000)
		Prefetch((*Operand)(nil), 0)
		PrefetchEach(&column[0], 1<<63|5, 512, 8)
		PrefetchAll()
		PrefetchAll(&column[1], nil, (*Operand)(nil))
	})
	require.Zero(t, allocations)
	require.Equal(t, []float64{1, 2}, column)
}
