package bench

import (
	"testing"

	exprlang "github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
)

const formula = "(Base * (1.0 + Increased) + Added) * (1.0 + More) - Taken"

func environment() map[string]float64 {
	return map[string]float64{"Base": 100, "Increased": 0.5, "Added": 10, "More": 0.25, "Taken": 3}
}

func byHand(base float64) float64 { return (base*1.5+10)*1.25 - 3 }

// exprlangEnvironment is the kind of map that expr-lang reads fastest.
func exprlangEnvironment() map[string]any {
	env := map[string]any{}
	for name, x := range environment() {
		env[name] = x
	}
	return env
}

func BenchmarkEval(b *testing.B) {
	b.Run("gauge", func(b *testing.B) {
		program, err := expr.Compile(formula, nil)
		require.NoError(b, err)
		var in []float64
		for _, ref := range program.Refs() {
			in = append(in, environment()[ref.Name])
		}
		var machine expr.VM
		var result float64
		b.ReportAllocs()
		b.ResetTimer()
		for i := range b.N {
			in[0] = input(i)
			result = machine.Eval(program, in)
		}
		b.StopTimer()
		require.Equal(b, byHand(input(b.N-1)), result)
	})
	b.Run("exprlang", func(b *testing.B) {
		// The maps are filled beforehand, so that changing the input costs expr-lang nothing.
		var envs [32]map[string]any
		for i := range envs {
			envs[i] = exprlangEnvironment()
			envs[i]["Base"] = input(i)
		}
		program, err := exprlang.Compile(formula, exprlang.Env(envs[0]))
		require.NoError(b, err)
		var machine vm.VM
		var result any
		b.ReportAllocs()
		b.ResetTimer()
		for i := range b.N {
			result, err = machine.Run(program, envs[i&31])
		}
		b.StopTimer()
		require.NoError(b, err)
		require.Equal(b, byHand(input(b.N-1)), result)
	})
}

func BenchmarkCompile(b *testing.B) {
	b.Run("gauge", func(b *testing.B) {
		b.ReportAllocs()
		for range b.N {
			if _, err := expr.Compile(formula, nil); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("exprlang", func(b *testing.B) {
		env := exprlang.Env(exprlangEnvironment())
		b.ReportAllocs()
		for range b.N {
			if _, err := exprlang.Compile(formula, env); err != nil {
				b.Fatal(err)
			}
		}
	})
}
