package gauge_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
)

// anyFormula returns a random formula over A, B, the constant K and $p.
func anyFormula(random *rand.Rand, depth int) string {
	forms := []string{"A", "B", "K", "$p", "0", "1", "0.3", "stacks(mark)"}
	if depth > 0 {
		forms = []string{
			"(_ + _)", "(_ - _)", "(_ * _)", "(_ / _)", "(_ % _)", "-(_)", "(2 * _ + 1)", "min(_, _)", "clamp(_, 0, 2)", "floor(_)", "sqrt(_)",
			"(_ < _)", "(_ <= _)", "(_ > _)", "(_ >= _)", "(_ == _)", "(_ != _)", "(_ < _ <= _)",
			"(not _)", "(_ and _)", "(_ or _)", "(_ ? _ : _)",
		}
	}
	formula := forms[random.IntN(len(forms))]
	for strings.Contains(formula, "_") {
		formula = strings.Replace(formula, "_", anyFormula(random, random.IntN(depth)), 1)
	}
	return formula
}

// Lines and questions walk code of their own, and values run on the VM.
func TestTheExecutorGivesAFormulaTheBitsThatTheVMDoes(t *testing.T) {
	s := newScene(t, "constants: {K: 0.3}\neffects: {mark: {}}\ntemplates: {unit: {attributes: {A: 0, B: 0}}}")
	a, random := s.a("unit"), rand.New(rand.NewPCG(1, 2))
	s.give(a, "mark")
	numbers := []float64{0, 1, -1, 0.3, 0.1 + 0.2 + 1e-16, 2, 1e308}
	for range 3000 {
		inputs := map[string]float64{"K": 0.3, "mark": 1}
		for _, name := range []string{"A", "B", "p"} {
			inputs[name] = numbers[random.IntN(len(numbers))]
		}
		s.set(a, "A", inputs["A"])
		s.set(a, "B", inputs["B"])
		text := anyFormula(random, 4)
		program, err := expr.Compile(text, nil)
		require.NoError(t, err, text)
		var in []float64
		for _, ref := range program.Refs() {
			in = append(in, inputs[ref.Name])
		}
		want := new(expr.VM).Eval(program, in) + 0

		compiled, err := s.CompileExpression(text)
		require.NoError(t, err, text)
		got, err := compiled.Eval(a, s.param("p", inputs["p"]))
		require.Equal(t, math.IsNaN(want) || math.IsInf(want, 0), err != nil, "%s with %v", text, inputs)
		if err == nil {
			require.Equal(t, math.Float64bits(want), math.Float64bits(got), "%s with %v", text, inputs)
		}
	}
}
