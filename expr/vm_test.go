package expr_test

import (
	"io"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
)

func TestGoFunctionsRunOnlyWhereTheyAreReached(t *testing.T) {
	var calls []float64
	env := expr.NewEnv(nil)
	require.NoError(t, env.DefineFunc("f", 1, func(args []float64) float64 {
		calls = append(calls, args[0])
		return args[0]
	}))
	var vm expr.VM
	for text, want := range map[string][]float64{
		"f(1) ? f(2) : f(3)":   {1, 2},
		"f(0) ? f(2) : f(3)":   {0, 3},
		"f(0) and f(1)":        {0},
		"f(1) and f(2)":        {1, 2},
		"f(0) or f(1) or f(2)": {0, 1},
		"0 and f(1)":           nil,
		"f(1) and 0":           {1},
		"0 < f(1) < 2":         {1},
		"f(2) * 0 - f(3)":      {2, 3},
	} {
		calls = nil
		p := compile(t, text, env)
		require.Empty(t, calls, "compiling calls nothing")
		vm.Eval(p, nil)
		assert.Equal(t, want, calls, text)
	}
}

func TestAPanicEndsTheEvaluationWithNaN(t *testing.T) {
	env := expr.NewEnv(nil)
	require.NoError(t, env.DefineFunc("fail", 0, func([]float64) float64 { panic(io.EOF) }))
	require.NoError(t, env.DefineFunc("later", 0, func([]float64) float64 { panic("too late") }))
	var vm expr.VM
	assert.True(t, math.IsNaN(vm.Eval(compile(t, "abs(a) + (fail() ? 1 : later())", env), []float64{1})))
	assert.ErrorIs(t, vm.TakePanic(), io.EOF)
	assert.NoError(t, vm.TakePanic())

	vm.Eval(compile(t, "later()", env), nil)
	assert.EqualError(t, vm.TakePanic(), `function "later" panicked: too late`)
	assert.Equal(t, 9.0, vm.Eval(compile(t, "(a + b) * (a + b)", env), []float64{1, 2}))
}

func TestAGoFunctionMayUseTheVMThatCalledIt(t *testing.T) {
	var vm expr.VM
	var factorial *expr.Program
	env := expr.NewEnv(nil)
	require.NoError(t, env.DefineFunc("factorial", 1, func(args []float64) float64 { return vm.Eval(factorial, args) }))
	factorial = compile(t, "n < 2 ? 1 : abs(n) * factorial(n - 1) + 0 * n", env)
	for range 2 {
		assert.Equal(t, 720.0, vm.Eval(factorial, []float64{6}))
	}
}

func TestEvaluationDoesNotAllocate(t *testing.T) {
	var vm expr.VM
	env, in, offsets := newEnv(t), []float64{1, 2, 3}, make([]uint32, expr.MaxLanes)
	const text = "(a + b) * (b < c < 9 ? ramp(a) ^ 1.5 : c % 2) + lerp(a, b, floor(c))"
	pure, impure := compile(t, text, env), compile(t, text+" - sum(a, b, sum())", env)
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		vm.Eval(pure, in)
		vm.Eval(impure, in)
		vm.EvalLanes(pure, in, offsets)
	}))
}

func TestEvalLanesRefusesWhatItCannotRun(t *testing.T) {
	var vm expr.VM
	assert.Empty(t, vm.EvalLanes(compile(t, "a + b", nil), nil, nil))
	assert.Panics(t, func() { vm.EvalLanes(compile(t, "sum()", newEnv(t)), nil, []uint32{0}) })
	assert.Panics(t, func() { vm.EvalLanes(compile(t, "1", nil), nil, make([]uint32, expr.MaxLanes+1)) })
}
