package expr

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/internal/core/simple"
)

// writtenAs has a formula for each opcode, in which X, Y and Z stand for operands.
func writtenAs() [opcodeCount]string {
	return [...]string{
		opPush: "X * Y", opTuck: "X / Y", opScale: "X * 3 + 1", opAddPlus: "X + Y + 2", opClamp: "clamp(X, -0, 2.5) + clamp(Y, 3, 0)",
		opAdd: "X + Y", opSub: "X - Y", opMul: "X * Y", opDiv: "X / Y", opMin: "min(X, Y)", opMax: "max(X, Y)",
		opAnd: "X and Y", opOr: "X or Y", opLess: "X < Y", opLessEqual: "X <= Y", opGreater: "X > Y", opGreaterEqual: "X >= Y",
		opEqual: "X == Y", opNotEqual: "X != Y", opMod: "X % Y", opPow: "X ^ Y",
		opNot: "not X", opAbs: "abs(X)", opSqrt: "sqrt(X)", opFloor: "floor(X)", opCeil: "ceil(X)", opRound: "round(X)",
		opTrunc: "trunc(X)", opExp: "exp(X)", opLog: "log(X)",
		opCurve: "steps(X) + line(X) * 3 + point(Y) + long(Y)", opCall: "f(X, Y)", opLookup: "grid(X, Y) + 1", opLerp: "lerp(X, Y, Z)", opChain: "X < Y >= Z",
		opSkipAnd: "X and Y", opSkipOr: "X or Y", opIf: "X ? Y : 1", opElse: "X ? 1 : Y", opEndIf: "X ? Y : Z",
	}
}

// edgeCases returns special numbers, and numbers about the edges of forgiveness.
func edgeCases() []float64 {
	xs := []float64{math.NaN()}
	for _, x := range []float64{
		0, 5e-324, 1e-9, 0.5 - 1e-10, 1, 2.5, 3 - 2e-9, 3 - 5e-10, 3, 3 + 1e-9, 7.3, 1e15 - 0.25, 1e15, 1e15 + 2, math.MaxFloat64, math.Inf(1),
	} {
		xs = append(xs, x, -x)
	}
	return xs
}

func identical(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func curvesAndAFunction(t *testing.T) *Env {
	env, points := NewEnv(nil), []Point{{-3, 1}, {0, -0.3}, {1, 7}, {3, 0.1}, {1e15, 2}}
	long := make([]Point, 100)
	for i := range long {
		long[i] = Point{float64(i-50) / 7, float64(i * i)}
	}
	for name, curve := range map[string]Curve{"steps": {Step, points}, "line": {Linear, points}, "point": {Linear, points[:1]}, "long": {Linear, long}} {
		require.NoError(t, env.DefineCurve(name, curve))
	}
	grid, err := NewLookup(2, []LookupRow{{[]float64{0, 1}, 5}, {[]float64{3, 1}, 6}, {[]float64{3, 3}, 7}})
	require.NoError(t, err)
	require.NoError(t, env.DefineLookup("grid", grid))
	require.NoError(t, env.DefineFunc("f", 2, func(args []float64) float64 { return args[0] }))
	return env
}

func TestEveryOpcodeGivesTheSameBitsOnColumnsAsAlone(t *testing.T) {
	// The columns hold every pair of edge cases, and end with an odd lane.
	edges, columns := edgeCases(), map[string][]float64{}
	for i, a := range edges {
		for j, b := range edges {
			columns["a"], columns["b"] = append(columns["a"], a), append(columns["b"], b)
			columns["c"] = append(columns["c"], edges[(i*5+j*7)%len(edges)])
		}
	}
	// An operand is an input, a scaled one, a constant, or on the stack, plain or scaled.
	shapes := []string{"v", "(1 - v * 2)", "3", "(-0)", "min(v, v)", "(-min(v, v))"}
	env, out := curvesAndAFunction(t), make([]float64, len(columns["a"]))
	var vm VM
	for op, pattern := range writtenAs() {
		emitted := false
		for i := range len(shapes) * len(shapes) {
			shape := func(i int, name string) string { return strings.ReplaceAll(shapes[i%len(shapes)], "v", name) }
			text := strings.NewReplacer("X", shape(i, "a"), "Y", shape(i/len(shapes), "b"), "Z", shape(i+i/len(shapes), "c")).Replace(pattern)
			p, err := Compile(text, env)
			require.NoError(t, err, "opcode %d, %s", op, opcode(op))
			for _, ins := range p.code {
				emitted = emitted || ins.op == opcode(op)
			}
			require.NotEmpty(t, p.Disassemble())
			var in [][]float64
			for _, ref := range p.Refs() {
				in = append(in, columns[ref.Name])
			}
			if !p.Pure() {
				require.Panics(t, func() { vm.EvalColumns(p, in, out) })
				continue
			}
			// Whole vectors and an odd lane take different paths.
			out := out[:len(out)-(i+i/len(shapes))%2]
			vm.EvalColumns(p, in, out)
			one := make([]float64, len(in))
			for lane, got := range out {
				for i := range in {
					one[i] = in[i][lane]
				}
				if want := vm.Eval(p, one); !identical(want, got) {
					t.Fatalf("%s of %v: want %v, got %v\n%s", text, one, want, got, p.Disassemble())
				}
			}
		}
		assert.True(t, emitted && opcodes[op].name != "", "opcode %d needs a name, and a formula that emits it", op)
	}
}

// The kernels are chosen at start-up, so the other set takes another process.
func TestEveryOpcodeGivesTheSameBitsWithoutAVX2(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("this platform has only one set of kernels")
	}
	const name = "TestEveryOpcodeGivesTheSameBitsOnColumnsAsAlone"
	again := exec.Command(os.Args[0], "-test.v", "-test.run", name)
	again.Env = append(os.Environ(), "GODEBUG=cpu.avx2=off")
	output, err := again.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Contains(t, string(output), "PASS: "+name)
}

func mustCompile(t *testing.T, text string) *Program {
	p, err := Compile(text, curvesAndAFunction(t))
	require.NoError(t, err)
	return p
}

func TestEvalColumnsRefusesAShortColumn(t *testing.T) {
	var vm VM
	for _, text := range []string{"a", "a * a", "floor(a)", "exp(a)", "long(a)"} {
		assert.Panics(t, func() { vm.EvalColumns(mustCompile(t, text), [][]float64{make([]float64, 4, 8)}, make([]float64, 8)) }, text)
	}
}

func TestEvalColumnsDoesNotAllocate(t *testing.T) {
	var vm VM
	p, column := mustCompile(t, "(a + b) * (b < a < 9 ? line(a) ^ 1.5 : a % 2) + lerp(a, b, floor(a))"), make([]float64, 301)
	in, out := [][]float64{column, column}, make([]float64, len(column))
	assert.Zero(t, testing.AllocsPerRun(10, func() { vm.EvalColumns(p, in, out) }))
}

func TestSimpleKnowsScalingsAndProducts(t *testing.T) {
	for text, want := range map[string]simple.Form{
		"a":               {Kind: simple.Affine, K: 1, C: negativeZero()},
		"5 - a / 4":       {Kind: simple.Affine, K: -0.25, C: 5},
		"0 ? a : b * 1.5": {Kind: simple.Affine, A: 1, K: 1.5, C: negativeZero()},
		"a * $rolled":     {Kind: simple.Product, B: 1},
		"a * 2 + b + 1":   {Kind: simple.Sum, K: 2, C: negativeZero(), B: 1, BK: 1, BC: negativeZero(), Plus: 1},
		"a * a":           {Kind: simple.Product},
	} {
		got, ok := simple.Of(mustCompile(t, text))
		assert.True(t, ok, text)
		got.Chain = nil
		assert.Equal(t, fmt.Sprint(want), fmt.Sprint(got), text) // as text, -0 is not 0
	}
	for _, text := range []string{"1", "3 / a", "(a + b) * (b + a)", "max(a, b)", "a == 1", "a < b", "a + 1 < 2", "1 < -a", "1 < a < 2", "line(a)", "f(a, 1)"} {
		_, ok := simple.Of(mustCompile(t, text))
		assert.False(t, ok, text)
	}
}

func TestAChainGivesTheValueOfItsFormula(t *testing.T) {
	var vm VM
	for _, text := range []string{"a / 3", "a * b", "a * 2 * 3", "a + b + a", "a * b * 2 + 0.1", "a * (1 + b) * a", "(a - b * 3) / b - 7", "(a + b + 0.3) / (a - 1)"} {
		p := mustCompile(t, text)
		form, _ := simple.Of(p)
		require.NotEmpty(t, form.Chain, text)
		for _, a := range edgeCases() {
			for _, b := range edgeCases() {
				in := []float64{0, a, b} // a link with no input is given 0
				first := form.Chain[0]
				got := affine(in[1+first.Input], first.K, first.C)
				for _, link := range form.Chain[1:] {
					got = link.Take(got, in[1+link.Input])
				}
				if want := vm.Eval(p, in[1:]); got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
					t.Fatalf("%s is %v, not %v, at %v", text, got, want, in[1:])
				}
			}
		}
	}
}

func TestASimpleRangeEndsExactlyWhereItsComparisonDoes(t *testing.T) {
	var vm VM
	for _, c := range strings.Fields("0 -0 1e-9 -1e-9 30 -0.3 1e6 1e15 -3e18 1.7976931348623157e308 exp(999) -exp(999) sqrt(-1)") {
		for _, op := range []string{"<", "<=", ">", ">="} {
			for _, text := range []string{"a" + op + c, c + op + "a"} {
				p := mustCompile(t, text)
				form, ok := simple.Of(p)
				require.True(t, ok && form.Kind == simple.Range, text)
				xs := edgeCases()
				for _, end := range []float64{form.Low, form.High} {
					for up, down, i := end, end, 0; i < 40; i++ {
						xs = append(xs, up, down)
						up, down = math.Nextafter(up, math.Inf(1)), math.Nextafter(down, math.Inf(-1))
					}
				}
				for _, x := range xs {
					if (vm.Eval(p, []float64{x}) == 1) != (form.Low <= x && x <= form.High) {
						t.Fatalf("%s is not %+v at %v", text, form, x)
					}
				}
			}
		}
	}
}
