package expr_test

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	exprlang "github.com/expr-lang/expr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// formula is random text, and its meaning computed step by step with no compiler.
type formula struct {
	text  string
	value func(vars []float64) float64
}

const variables = "abcd"

func awkwardNumbers() []float64 {
	return []float64{0, math.Copysign(0, -1), 1, -1, 2, 0.5, 3, -7, 0.1, 1.15, 100, 1e16, 1e308, 5e-324, math.Inf(1), math.NaN()}
}

func randomNumber(r *rand.Rand) float64 {
	if awkward := awkwardNumbers(); r.IntN(3) == 0 {
		return awkward[r.IntN(len(awkward))]
	}
	return float64(r.IntN(2001)-1000) / 70
}

func isTrue(x float64) bool { return x != 0 && !math.IsNaN(x) }

func pick(condition bool, a, b float64) float64 {
	if condition {
		return a
	}
	return b
}

type form struct {
	format string
	value  func(x, y, z float64) float64
}

func allForms() []form {
	arithmetic := []form{
		{"(%s + %s)", func(x, y, _ float64) float64 { return x + y }},
		{"(%s - %s)", func(x, y, _ float64) float64 { return x - y }},
		{"(%s * %s)", func(x, y, _ float64) float64 { return x * y }},
		{"(%s / %s)", func(x, y, _ float64) float64 { return pick(y == 0, 0, x/y) }},
		{"(-%s)", func(x, _, _ float64) float64 { return -x }},
	}
	forms := []form{
		{"(%s %% %s)", func(x, y, _ float64) float64 {
			rest := math.Mod(x, y)
			return pick(y == 0 || rest == 0, 0, pick((rest < 0) != (y < 0), rest+y, rest))
		}},
		{"(%s ^ %s)", func(x, y, _ float64) float64 { return num.Pow(x, y) }},
		{"(%s < %s)", func(x, y, _ float64) float64 { return pick(num.Less(x, y), 1, 0) }},
		{"(%s >= %s)", func(x, y, _ float64) float64 { return pick(num.GreaterEqual(x, y), 1, 0) }},
		{"(%s == %s)", func(x, y, _ float64) float64 { return pick(num.Equal(x, y), 1, 0) }},
		{"(%s != %s)", func(x, y, _ float64) float64 { return pick(num.Equal(x, y), 0, 1) }},
		{"(%s <= %s > %s)", func(x, y, z float64) float64 { return pick(num.LessEqual(x, y) && num.Greater(y, z), 1, 0) }},
		{"(%s and %s)", func(x, y, _ float64) float64 { return pick(isTrue(x) && isTrue(y), 1, 0) }},
		{"(%s or %s)", func(x, y, _ float64) float64 { return pick(isTrue(x) || isTrue(y), 1, 0) }},
		{"(not %s + %s)", func(x, y, _ float64) float64 { return pick(isTrue(x+y), 0, 1) }},
		{"(%s ? %s : %s)", func(x, y, z float64) float64 { return pick(isTrue(x), y, z) }},
		{"min(%s, %s)", func(x, y, _ float64) float64 { return min(x, y) }},
		{"max(%s, %s, %s)", func(x, y, z float64) float64 { return max(x, y, z) }},
		{"clamp(%s, %s, %s)", func(x, y, z float64) float64 { return min(max(x, y), z) }},
		{"lerp(%s, %s, %s)", func(x, y, z float64) float64 { return x + float64((y-x)*z) }},
		{"abs(%s)", func(x, _, _ float64) float64 { return math.Abs(x) }},
		{"sqrt(%s)", func(x, _, _ float64) float64 { return math.Sqrt(x) }},
		{"floor(%s)", func(x, _, _ float64) float64 { return num.Floor(x) }},
		{"round(%s)", func(x, _, _ float64) float64 { return num.Round(x) }},
		{"exp(%s)", func(x, _, _ float64) float64 { return num.Exp(x) }},
		{"log(%s)", func(x, _, _ float64) float64 { return num.Log(x) }},
		{"sum(%s, %s)", func(x, y, _ float64) float64 { return 0 + x + y }},
		{"tier(%s)", func(x, _, _ float64) float64 {
			return pick(math.IsNaN(x), x, pick(num.Less(x, 3), 10, pick(num.Less(x, 115), 20, 76)))
		}},
	}
	// Arithmetic is what gets fused, so it is drawn more often.
	for range 6 {
		forms = append(forms, arithmetic...)
	}
	return forms
}

func randomFormula(r *rand.Rand, forms []form, depth int) formula {
	if depth == 0 || r.IntN(4) == 0 {
		if c := randomNumber(r); num.Finite(c) && r.IntN(2) == 0 {
			return formula{"(" + num.Format(c) + ")", func([]float64) float64 { return c }}
		}
		i := r.IntN(len(variables))
		return formula{variables[i : i+1], func(vars []float64) float64 { return vars[i] }}
	}
	f := forms[r.IntN(len(forms))]
	parts := make([]formula, strings.Count(f.format, "%s"))
	texts := make([]any, len(parts))
	for i := range parts {
		parts[i] = randomFormula(r, forms, depth-1)
		texts[i] = parts[i].text
	}
	return formula{fmt.Sprintf(f.format, texts...), func(vars []float64) float64 {
		var x [3]float64
		for i, part := range parts {
			x[i] = part.value(vars)
		}
		return f.value(x[0], x[1], x[2])
	}}
}

func TestOptimisedCodeLanesAndPlainEvaluationGiveTheSameBits(t *testing.T) {
	r, env, forms := rand.New(rand.NewPCG(1, 2)), newEnv(t), allForms()
	var vm expr.VM
	digest := fnv.New64a()
	for round := range 20000 {
		f := randomFormula(r, forms, 1+round%5)
		p := compile(t, f.text, env)
		var slots []int
		for _, ref := range p.Refs() {
			slots = append(slots, strings.Index(variables, ref.Name))
		}
		p = p.Relocate(slots)

		offsets := make([]uint32, 6)
		if round%100 == 0 {
			offsets = make([]uint32, expr.MaxLanes)
		}
		values := make([]float64, len(offsets)+len(variables))
		for i := range values {
			values[i] = randomNumber(r)
		}
		for i := range offsets {
			offsets[i] = uint32(r.IntN(len(offsets)))
		}
		var lanes []float64
		if p.Pure() {
			lanes = vm.EvalLanes(p, values, offsets)
		}
		for lane, at := range offsets {
			want, got := f.value(values[at:]), vm.Eval(p, values[at:])
			folded, constant := p.Constant()
			if !sameBits(want, got) || p.Pure() && !sameBits(want, lanes[lane]) || constant && !sameBits(want, folded) {
				t.Fatalf("%s with %v: want %v, got %v, lane %d of %v\n%s", f.text, values[at:at+4], want, got, lane, lanes, p.Disassemble())
			}
			digest.Write([]byte(num.Format(got)))
		}
	}
	// Recorded on amd64: any platform that rounds one step differently fails here.
	assert.Equal(t, "e4f1f43d7e2a1296", fmt.Sprintf("%016x", digest.Sum64()))
}

// sharedText writes, with few parentheses, a formula that means the same in
// expr-lang: its numbers are floats, its divisors are not 0, its conditions are
// booleans, and its values are eighths, too coarse for forgiveness to matter.
func sharedText(r *rand.Rand, depth int) string {
	if depth == 0 {
		return []string{"a", "b", "c", "d", "2.0", "0.125", "7.5", "-a", "-1.5"}[r.IntN(9)]
	}
	x := func() string { return sharedText(r, r.IntN(depth)) }
	test := func() string { return x() + []string{" < ", " <= ", " > ", " >= ", " == ", " != "}[r.IntN(6)] + x() }
	switch r.IntN(12) {
	case 0:
		return "(" + x() + ")"
	case 1:
		return x() + []string{" / 4.0", " / 0.5"}[r.IntN(2)]
	case 2:
		return []string{"min(", "max("}[r.IntN(2)] + x() + ", " + x() + ")"
	case 3:
		return []string{"abs(", "floor(", "ceil(", "round(", "-("}[r.IntN(5)] + x() + ")"
	case 4:
		return "(" + test() + []string{" and ", " or ", " && ", " || "}[r.IntN(4)] + test() + " ? " + x() + " : " + x() + ")"
	case 5:
		return "(not (" + test() + ") or " + x() + " < " + x() + " <= " + x() + " ? " + x() + " : " + x() + ")"
	case 6:
		return "-(" + x() + ") ^ 2"
	}
	return x() + []string{" + ", " - ", " * "}[r.IntN(3)] + x()
}

func TestAgreesWithExprLangWhereTheLanguagesDo(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var vm expr.VM
	for range 3000 {
		text, values := sharedText(r, 4), map[string]float64{}
		for _, name := range variables {
			values[string(name)] = float64(r.IntN(65)-32) / 8
		}
		want, err := exprlang.Eval(text, values)
		require.NoError(t, err, text)
		p := compile(t, text, nil)
		require.InDelta(t, want, vm.Eval(p, inputs(p, values)), 0, "%s with %v", text, values)
	}
}
