package expr_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/tags"
)

// The masks that newEnv defines.
const (
	elemental tags.Mask = 1
	fire      tags.Mask = 2 | elemental
	melee     tags.Mask = 4
)

func newEnv(t testing.TB) *expr.Env {
	var registry tags.Registry
	for _, tag := range [][]string{{"ELEMENTAL"}, {"FIRE", "ELEMENTAL"}, {"MELEE"}} {
		_, err := registry.Define(tag[0], tag[1:]...)
		require.NoError(t, err)
	}
	env := expr.NewEnv(&registry)
	points := []expr.Point{{X: 1, Y: 10}, {X: 3, Y: 20}, {X: 115, Y: 76}}
	require.NoError(t, env.DefineCurve("tier", expr.Curve{Kind: expr.Step, Points: points}))
	require.NoError(t, env.DefineCurve("ramp", expr.Curve{Kind: expr.Linear, Points: points}))
	require.NoError(t, env.DefineFunc("sum", -1, func(args []float64) (total float64) {
		for _, x := range args {
			total += x
		}
		return total
	}))
	return env
}

func compile(t require.TestingT, text string, env *expr.Env) *expr.Program {
	p, err := expr.Compile(text, env)
	require.NoError(t, err, "%.200s", text)
	return p
}

// inputs returns the inputs of p, given values by name.
func inputs(p *expr.Program, values map[string]float64) []float64 {
	in := make([]float64, len(p.Refs()))
	for i, ref := range p.Refs() {
		in[i] = values[ref.Name]
	}
	return in
}

// sameBits tells 0 from -0, but not one NaN from another.
func sameBits(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}
