package expr_test

import (
	"testing"

	exprlang "github.com/expr-lang/expr"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
)

const damageFormula = "(Base * (1.0 + Increased) + Added) * (1.0 + More) - Taken"

func eachWorkload(b *testing.B, run func(*testing.B, *expr.Program)) {
	for _, w := range [][2]string{
		{"Increment", "A + 1"},
		{"Health", "Vitality * 10 + Strength * 2 + 50"},
		{"Composite", "added * (1 + increased) * more"},
		{"Damage", damageFormula},
		{"Ratio", "Strength / 200"},
		{"Dodge", "clamp(Dexterity / 200, 0, 0.75)"},
		{"Hit", "max(Attack - Armor * 0.5, 1)"},
		{"Stack", "(A + B) * (C + D)"},
		{"Branch", "A < 50 ? B * 2 : floor(C)"},
		{"Power", "A ^ 1.3"},
		{"Curve", "ramp(A)"},
	} {
		p, err := expr.Compile(w[1], newEnv(b))
		require.NoError(b, err)
		b.Run(w[0], func(b *testing.B) { run(b, p) })
	}
}

func BenchmarkEval(b *testing.B) {
	eachWorkload(b, func(b *testing.B, p *expr.Program) {
		var vm expr.VM
		in := []float64{1, 2, 3, 4, 5}
		for i := range b.N {
			in[0] = float64(i & 127)
			vm.Eval(p, in)
		}
	})
}

// An op is 64 lanes.
func BenchmarkEvalColumns(b *testing.B) {
	in, out := make([][]float64, 5), make([]float64, 64)
	for i := range in {
		for lane := range out {
			in[i] = append(in[i], float64((i+lane*24)%97))
		}
	}
	eachWorkload(b, func(b *testing.B, p *expr.Program) {
		var vm expr.VM
		for range b.N {
			vm.EvalColumns(p, in, out)
		}
	})
}

func BenchmarkCompile(b *testing.B) {
	b.Run("gauge", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := expr.Compile(damageFormula, nil); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("exprlang", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := exprlang.Compile(damageFormula); err != nil {
				b.Fatal(err)
			}
		}
	})
}
