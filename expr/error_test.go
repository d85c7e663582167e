package expr_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
)

func compileError(t *testing.T, text string, env *expr.Env) *expr.Error {
	t.Helper()
	p, err := expr.Compile(text, env)
	var failure *expr.Error
	require.ErrorAs(t, err, &failure, "%.200s", text)
	require.Nil(t, p)
	return failure
}

func TestErrorsNameTheColumnAndTheCause(t *testing.T) {
	env := newEnv(t)
	for _, c := range []struct {
		text    string
		column  int
		message string
	}{
		{" ", 1, "the formula is empty"},
		{"a +", 4, "expected a value, but the formula ends"},
		{"a + * b", 5, `expected a value, found "*"`},
		{"a b", 3, `expected an operator, found "b"`},
		{"Stärke + 力 12", 12, `expected an operator, found "12"`},
		{"a and or b", 7, `found "or"`},
		{"(a + b", 1, `"(" is never closed`},
		{"a + b)", 6, `")" has no "("`},
		{"()", 2, "expected a value"},
		{"a ? b", 3, `"?" has no ":"`},
		{"max(a ? b, c)", 7, `"?" has no ":"`},
		{"a ? (b : c)", 8, `":" has no "?"`},
		{"1,000", 2, "write numbers like 1000"},
		{"max(a, b,)", 10, "expected a value"},
		{"2x", 1, `"2x" is not a number`},
		{"1.2.3", 1, "is not a number"},
		{"0x10", 1, "is not a number"},
		{"1e999", 1, "too large"},
		{"2(a)", 2, "write * to multiply"},
		{"a = 1", 3, "compare with =="},
		{"a AND b", 3, "write and"},
		{"a × b", 3, "write *"},
		{"a \xff", 3, `found "\xff"`},
		{"1 + flor(a)", 5, `unknown function "flor" (did you mean floor?)`},
		{"Teir(a)", 1, "(did you mean tier?)"},
		{"if(a, b, c)", 1, "write condition ? a : b"},
		{"0 ? nope(a) : 1", 5, `unknown function "nope"`},
		{"snapshot(1 + nope())", 14, `unknown function "nope"`},
		{"min(a)", 1, `"min" takes 2 or more arguments, not 1`},
		{"clamp(a, 1)", 1, "takes 3 arguments, not 2"},
		{"tier()", 1, "takes 1 argument, not 0"},
		{"snapshot(a, b)", 1, "takes 1 argument, not 2"},
		{"Damage{MELEE| FIER}", 15, `unknown tag "FIER" (did you mean FIRE?)`},
		{"Damage{FIRE, MELEE}", 8, "join tags with |"},
		{"Damage{FIRE|}", 13, "a tag name is missing"},
		{"Damage{FIRE", 7, `"{" is never closed`},
		{"Damage@Weapon{FIRE}", 14, "Damage{FIRE}@Weapon"},
		{"a@", 3, "expected an alias"},
		{"a@b@c", 4, `found "@"`},
		{"$ a", 2, "expected the name of a parameter"},
		{"$a@b", 3, `found "@"`},
		{"base(a + 1)", 8, "base takes one attribute"},
		{"base(a{FIRE})", 7, "without tags"},
		{"base()", 6, "expected the name of an attribute"},
		{"1 + ` `", 5, "blank"},
		{"a@``", 3, "blank"},
		{"`a + 1", 1, "never closed"},

		// expr-lang accepts these, silently meaning something else.
		{"a // b", 3, "floor(a / b)"},
		{"a /* b */", 3, "no comments"},
		{"50% + a", 3, "for a percentage write 0.5"},
		{"100%-a", 4, "for a percentage write 1"},
		{"50 % - a", 4, "for a percentage write 0.5"},
		{"a * 1.1%", 8, "for a percentage write 0.011"},
		{"(20%) * a", 4, "for a percentage write 0.2"},
		{"a% + 1", 2, "divide by 100"},
		{"c * !a + 1", 5, "(not x)"},
		{"a *** b", 5, "expected a value"},
		{"2s * (1 - Tenacity)", 1, "drop the unit and write 2"},
		{"a + 250ms", 5, "drop the unit and write 0.25"},
		{"a + 1.5 min", 5, "drop the unit and write 90"},
		{"1h30m", 1, "drop the unit and write 5400"},
		{"0 0", 3, "expected an operator"},
		{"max(a + b@Party)", 1, "write max(Speed@Party)"},
		{"min(base(a@Party))", 1, "write min(Speed@Party)"},
		{"count(Party)", 7, "count(@Party)"},
		{"count()", 7, "count(@Party)"},
		{"stacks()", 8, "the name of an effect or a label"},
		{"remaining(a + 1)", 13, "remaining(burn@target)"},
		{"roll(6)", 1, `"roll" takes 2 arguments, not 1`},
		{"random(1)", 1, `"random" takes 0 arguments, not 1`},
		{"dice(2, flor(a))", 9, "did you mean floor?"},
		{"chanse(1)", 1, "did you mean chance?"},
		{"a ?: b", 4, "expected a value"},
		{"a ?? b", 4, "expected a value"},
		{"a | max(1)", 3, "write or"},
		{"a; b", 2, "expected an operator"},
		{"a in b", 3, "expected an operator"},
		{"a[0]", 2, "group with ( and )"},
		{`"a"`, 1, "backticks"},
		{"1..3", 1, "is not a number"},
		{"len(a)", 1, "unknown function"},
	} {
		err := compileError(t, c.text, env)
		assert.Equal(t, c.column, err.Column, c.text)
		assert.Contains(t, err.Message, c.message, c.text)
		assert.Equal(t, c.text, err.Source)
	}
}

func TestNilEnvDefinesNothing(t *testing.T) {
	assert.EqualError(t, compileError(t, "a{FIRE}", nil), `column 3: unknown tag "FIRE"`)
	assert.EqualError(t, compileError(t, "tier(1)", nil), `column 1: unknown function "tier"`)
	assert.True(t, compile(t, "a{*}", nil).Refs()[0].Current)
}

func TestCaretShowsOnlyTheLineAndPartThatMatter(t *testing.T) {
	assert.Equal(t, "ä +\n   ^", compileError(t, "ä +", nil).Caret())
	assert.Equal(t, " b c +\n   ^", compileError(t, "a +\n\tb c +\nd", nil).Caret())

	long := strings.Repeat("a + ", 500)
	line, caret, _ := strings.Cut(compileError(t, long+"?"+long, nil).Caret(), "\n")
	assert.Less(t, len(line), 130)
	assert.Equal(t, '?', []rune(line)[len(caret)-1])
}

func TestLargeFormulasWork(t *testing.T) {
	var names []string
	for i := range 12000 {
		names = append(names, fmt.Sprint("A", i%6000))
	}
	nest := func(open, middle, end string, n int) string {
		return strings.Repeat(open, n) + middle + strings.Repeat(end, n)
	}
	var vm expr.VM
	for _, c := range []struct {
		text string
		refs int
		want float64
	}{
		{strings.Join(names, " + "), 6000, 12000},
		{"max(" + strings.Join(names, ",") + ")", 6000, 1},
		{strings.Join(names, "<="), 6000, 1},
		{"a" + strings.Repeat("+a", expr.MaxLength/2-1), 1, expr.MaxLength / 2},
		{nest("a * b + (", "a", ")", expr.MaxNesting), 2, expr.MaxNesting + 1},
		{nest("0 < (", "a", ") < 2", 200), 1, 1}, // each middle is compiled once
		{nest("a < 0 ? 0 : ", "7", "", expr.MaxNesting), 1, 7},
		{nest("a or a and a < a + a * (", "a", ")", expr.MaxNesting), 1, 1},
		{"0" + strings.Repeat(" - -a^-a", 3000), 1, 3000},
		{"max(0" + strings.Repeat(", a ? a : -a", 3000) + ")", 1, 1},
	} {
		p := compile(t, c.text, nil)
		require.Len(t, p.Refs(), c.refs)
		in := make([]float64, c.refs)
		for i := range in {
			in[i] = 1
		}
		assert.Equal(t, c.want, vm.Eval(p, in), "%.30s", c.text)
		assert.Equal(t, []float64{c.want}, vm.EvalLanes(p, in, []uint32{0}), "%.30s", c.text)
	}
}

func TestFormulasPastTheLimitsAreRefused(t *testing.T) {
	assert.Contains(t, compileError(t, strings.Repeat("1+", expr.MaxLength/2)+"1", nil).Message, "longer than")
	for _, level := range []string{"(", "abs(", "not ", "a?", "-", "a^", "a?b:"} {
		assert.Contains(t, compileError(t, strings.Repeat(level, expr.MaxNesting+1)+"1", nil).Message, "nested more than", level)
	}
	assert.Less(t, len(compileError(t, strings.Repeat("f", 100000)+"(1)", nil).Error()), 200)
}
