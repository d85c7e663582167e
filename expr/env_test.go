package expr_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/tags"
)

func flat(y float64) expr.Curve { return expr.Curve{Kind: expr.Step, Points: []expr.Point{{Y: y}}} }

func TestRedefiningACurveChangesCompiledProgramsOfThatEnvOnly(t *testing.T) {
	var vm expr.VM
	env := newEnv(t)
	clone := env.Clone(new(tags.Registry))
	original, cloned := compile(t, "tier(3) + 1", env), compile(t, "tier(3) + sum(1)", clone)

	curve := flat(5)
	require.NoError(t, env.DefineCurve(" tier ", curve))
	curve.Points[0].Y = 99
	assert.Equal(t, 6.0, vm.Eval(original, nil))
	assert.Equal(t, 21.0, vm.Eval(cloned, nil))

	require.NoError(t, clone.DefineCurve("xp table", flat(1)))
	compile(t, "`xp table`(1)", clone)
	compileError(t, "`xp table`(1)", env)
	compileError(t, "a{FIRE}", clone)
}

func TestABadCurveIsRefusedAndChangesNothing(t *testing.T) {
	env := newEnv(t)
	p := compile(t, "tier(3)", env)
	for message, curve := range map[string]expr.Curve{
		"(did you mean linear?)": {Kind: "liner", Points: flat(1).Points},
		"at least one point":     {Kind: expr.Step},
		"point 1 is not finite":  flat(math.NaN()),
		"point 2 has 1 after 1":  {Kind: expr.Step, Points: []expr.Point{{X: 1}, {X: 1}}},
		"too far apart":          {Kind: expr.Linear, Points: []expr.Point{{X: -1e308}, {X: 1e308}}},
	} {
		assert.ErrorContains(t, env.DefineCurve("tier", curve), message)
	}
	assert.Equal(t, 20.0, new(expr.VM).Eval(p, nil))
}

func TestATakenNameCannotBeDefined(t *testing.T) {
	env, fn := newEnv(t), func([]float64) float64 { return 0 }
	for name, message := range map[string]string{
		" ": "blank", "min": "built in", "base": "built in", "snapshot": "built in", "not": "built in", "sum": "taken by a Go function",
	} {
		assert.ErrorContains(t, env.DefineFunc(name, 1, fn), message)
		assert.ErrorContains(t, env.DefineCurve(name, flat(1)), message)
	}
	assert.ErrorContains(t, env.DefineFunc("tier", 1, fn), "taken by a curve")
	assert.ErrorContains(t, env.DefineFunc("f", -2, fn), "arity")
	assert.ErrorContains(t, env.DefineFunc("f", 1, nil), "nil")
}
