package expr_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/archegauge/arche-gauge/expr"
)

// checkValues evaluates each formula alone and, if it can, as a lane.
func checkValues(t *testing.T, cases map[string]float64) {
	t.Helper()
	env := newEnv(t)
	values := map[string]float64{
		"a": 2, "b": 3, "c": 5, "zero": 0, "inf": math.Inf(1), "nan": math.NaN(),
		"count": 1, "in": 2, "more": 3, "base": 4, "max": 5, "let": 6, "nil": 7, "if": 8, "matches": 9,
		"Max HP": 10, "and": 11, "Stärke": 12, "力": 13, "Damage.added": 14, "शक्ति": 15, "a`b": 16, "notable": 17, "order": 18,
	}
	var vm expr.VM
	for text, want := range cases {
		p := compile(t, text, env)
		in := inputs(p, values)
		got := vm.Eval(p, in)
		assert.True(t, got == want || sameBits(got, want), "%s is %v, want %v", text, got, want)
		if p.Pure() {
			assert.True(t, sameBits(got, vm.EvalLanes(p, in, []uint32{0})[0]), "%s in a lane", text)
		}
	}
}

func TestOperatorsBindInTheDocumentedOrder(t *testing.T) {
	checkValues(t, map[string]float64{
		"a + b * c": 17, "(a + b) * c": 25, "c - b - a": 0, "c - (b - a)": 4, "60 / c / a": 6, "c % b * a": 4,
		"-a ^ 2": -4, "(-a) ^ 2": 4, "a ^ b ^ a": 512, "a ^ -1": 0.5, "a ^ -a * 4": 1, "--a": 2, "+a - +b": -1, "a*-b": -6,
		"a + 1 == b": 1, "a or zero and zero": 1, "a || zero && zero": 1, "zero or zero ? a : b": 3,
		"zero ? 1 : zero ? 2 : 3": 3, "a ? zero ? 1 : 2 : 3": 2, "(a ? b : c) + 1": 4, "a ? b : c + 1": 3,
		"a\n+\tb\u00a0": 5,
	})
}

func TestNotBindsLooserThanComparisons(t *testing.T) {
	checkValues(t, map[string]float64{
		"not a > b": 1, "!a > b": 1, "(not a) > b": 0, "not a - 2": 1, "not a == b": 1, "not not c": 1, "!!c": 1,
		"not a and zero": 0, "not a or b": 1, "not zero ? a : b": 2, "a ? not b > c : 7": 1, "not(a) + -2": 1,
		"max(not a > b, 0)": 1, "c * !zero": 5, "1 == not zero": 1, "c * (not zero) + 1": 6, "a and not b < a": 1,
	})
}

func TestComparisonsChain(t *testing.T) {
	checkValues(t, map[string]float64{
		"a < b < c": 1, "c > b > a": 1, "(c > b) > a": 0, "a < c < b": 0, "1 < a <= 2 < b": 1, "1 < 2 < 3": 1, "3 > 2 > 2": 0,
		"a == a == a": 1, "a < b == b": 1, "a != b != a": 1, "b < a != c": 0, "0 < a + b < a * b": 1, "10 - (a < b < c)": 9,
	})
}

func TestTruthIsAnyNumberButZeroAndNaN(t *testing.T) {
	checkValues(t, map[string]float64{
		"true + true": 2, "false": 0, "a and b": 1, "zero or c": 1, "-a ? 1 : 2": 1, "1e-300 and a": 1, "inf and 1": 1,
		"nan ? 1 : 2": 2, "not nan": 1, "nan or zero": 0, "nan and a + b": 0, "c or a + b": 1, "1 and c": 1, "0 or c": 1,
		"nan == nan": 0, "nan != nan": 1, "nan <= 1": 0, "nan >= 1": 0, "inf == inf": 1, "inf > 1e308": 1, "-inf < inf": 1,
	})
}

func TestDivisionAndRemainderAreTotal(t *testing.T) {
	checkValues(t, map[string]float64{
		"a / zero": 0, "a / 0": 0, "0 / 0": 0, "inf / zero": 0, "nan / -zero": 0, "a % zero": 0, "b / a": 1.5, "1 / 2": 0.5,
		"7 % b": 1, "-7 % b": 2, "7 % -b": -2, "-7 % -3": -1, "-6 % b": 0, "5.5 % a": 1.5, "-0.5 % a": 1.5, "7%3": 1, "c%-b": -1,
		"1e20 % b": 1, "inf % a": math.NaN(),
	})
}

func TestBuiltInFunctions(t *testing.T) {
	checkValues(t, map[string]float64{
		"min(c, a, b)": 2, "max(a, c, b, 4)": 5, "min(a, nan)": math.NaN(), "abs(a - c)": 3,
		"clamp(c, 0, 4)": 4, "clamp(-c, a, b)": 2, "clamp(b, c, a)": 2, "clamp(b, 5, 2)": 2,
		"floor(-c / a)": -3, "ceil(c / a)": 3, "round(c / a)": 3, "round(-c / a)": -3, "trunc(-c / a)": -2,
		"sqrt(b * b)": 3, "sqrt(-a)": math.NaN(), "pow(a, 10)": 1024, "exp(zero)": 1, "exp(1)": math.E, "log(a)": math.Ln2,
		"log(zero)": math.Inf(-1), "lerp(a, 10, 0.25)": 4, "lerp(0, 10, a)": 20, "lerp(1, 3, .5)": 2, "max (a, b)": 3,
		"sum()": 0, "1 + sum(a, b * 2, sum(c, 1))": 15, "a - sum()": 2,
	})
}

func TestFloatErrorIsForgiven(t *testing.T) {
	checkValues(t, map[string]float64{
		"floor(100 * 1.15)": 115, "floor(1e8 * 1.15)": 115000000, "floor(a * 50 * 1.15)": 115, "ceil(100 * 1.1)": 110,
		"0.1 + 0.2 == 0.3": 1, "0.1 + 0.2 > 0.3": 0, "0.1 + 0.2 <= 0.3": 1, "a / 20 + 0.2 != 0.3": 0, "1 + 1e-8 > 1": 1,
		"round(1.005 * 100)": 101, "tier(100 * 1.15)": 76,
	})
}

func TestCurvesAreFlatBeyondTheirEnds(t *testing.T) {
	checkValues(t, map[string]float64{
		"tier(-inf)": 10, "tier(0)": 10, "tier(a)": 10, "tier(b)": 20, "tier(114.9)": 20, "tier(inf)": 76, "tier(nan)": math.NaN(),
		"ramp(-inf)": 10, "ramp(1)": 10, "ramp(a)": 15, "ramp(b)": 20, "ramp(59)": 48, "ramp(1000)": 76, "ramp(nan)": math.NaN(),
	})
}

func TestNumbersAreDecimal(t *testing.T) {
	checkValues(t, map[string]float64{
		".5": 0.5, "5.": 5, "1e3": 1000, "1E+3-1": 999, "25e-2": 0.25, "1_000": 1000, "010": 10,
		"100000000000000000000": 1e20, "a?.5:1": 0.5,
	})
}

func TestOtherLanguagesKeywordsAreOrdinaryNames(t *testing.T) {
	checkValues(t, map[string]float64{
		"count + in + more": 6, "base * max": 20, "max(max, base)": 5, "let + nil + if + matches": 30, "not in": 0,
		"`Max HP` + ` Max HP `": 20, "`and` and 1": 1, "Stärke + 力": 25, "Damage.added": 14, "शक्ति": 15, "`a``b`": 16,
		"notable + order": 35,
	})
}
