package expr_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
)

func TestEffectsAndAliasesAreReadThroughReferences(t *testing.T) {
	p := compile(t, "stacks( burn ) + remaining(`a b`@target) + max(D{*|MELEE}@P) + min(D@P) + count(@P) + D@P + stacks(burn)", newEnv(t))
	require.Equal(t, []expr.Ref{
		{Kind: expr.Stacks, Name: "burn", Text: "stacks( burn )", Column: 1},
		{Kind: expr.Remaining, Name: "a b", Alias: "target", Text: "remaining(`a b`@target)", Column: 18},
		{Kind: expr.Highest, Name: "D", Alias: "P", Tags: melee, Tagged: true, Current: true, Text: "max(D{*|MELEE}@P)", Column: 44},
		{Kind: expr.Lowest, Name: "D", Alias: "P", Text: "min(D@P)", Column: 64},
		{Kind: expr.Count, Alias: "P", Text: "count(@P)", Column: 75},
		{Kind: expr.Attribute, Name: "D", Alias: "P", Text: "D@P", Column: 87},
	}, p.Refs())
	require.Equal(t, 64.0, new(expr.VM).Eval(p, []float64{1, 2, 4, 8, 16, 32}))
}

// outline lists the references of a program, with those of their arguments.
func outline(p *expr.Program) string {
	var refs []string
	for _, ref := range p.Refs() {
		text := ref.Name
		for _, arg := range []*expr.Program{ref.Inner, ref.Second} {
			if arg != nil {
				text += "<" + arg.Source() + ":" + outline(arg) + ">"
			}
		}
		refs = append(refs, text)
	}
	return strings.Join(refs, " ")
}

func TestEachRollIsAReferenceOfItsOwn(t *testing.T) {
	for formula, want := range map[string]string{
		"random() - random() + a + b":                 "random random a b",
		"roll( max(a, 1) , dice(b, 6) ) + a":          "roll<max(a, 1):a><dice(b, 6):dice<b:b><6:>> a",
		"1 < roll(1, 6) < 4":                          "roll<1:><6:>",
		"chance(snapshot(a))":                         "chance<snapshot(a):<a:a>>",
		"snapshot(chance(snapshot(a)))":               "<chance(snapshot(a)):chance<snapshot(a):a>>",
		"snapshot(random()) + snapshot( random() )":   "<random():random>",
		strings.Repeat("random() + ", 40) + "a + a":   strings.Repeat("random ", 40) + "a",
		"roll + dice * stacks + remaining@count + $x": "roll dice stacks remaining x",
	} {
		require.Equal(t, want, outline(compile(t, formula, nil)), formula)
	}
}

func TestAGamesOwnFunctionHidesABuiltInOne(t *testing.T) {
	for _, name := range []string{"chance", "count", "dice", "pick", "random", "remaining", "roll", "same", "stacks"} {
		function, curve := expr.NewEnv(nil), expr.NewEnv(nil)
		require.NoError(t, function.DefineFunc(name, 1, func(args []float64) float64 { return 7 }))
		require.NoError(t, curve.DefineCurve(name, expr.Curve{Kind: expr.Step, Points: []expr.Point{{X: 0, Y: 7}}}))
		for _, env := range []*expr.Env{function, curve} {
			p := compile(t, name+"(a)", env)
			require.Equal(t, expr.Attribute, p.Refs()[0].Kind, name)
			require.Equal(t, 7.0, new(expr.VM).Eval(p, []float64{1}), name)
		}
	}
}

func TestPickHasAProgramForEachWeight(t *testing.T) {
	ref := compile(t, "pick(max(a, 1), not b, (c) , pick(1, 2, 3))", nil).Refs()[0]
	var sources []string
	for _, argument := range ref.Arguments() {
		sources = append(sources, argument.Source())
	}
	require.Equal(t, []string{"max(a, 1)", "not b", "(c)", "pick(1, 2, 3)"}, sources)
	require.Equal(t, []*expr.Program{ref.Inner, ref.Second}, ref.Arguments()[:2])

	_, err := expr.Compile("pick()", nil)
	require.ErrorContains(t, err, "1 or more arguments")
}

func TestSameTakesTwoNames(t *testing.T) {
	require.Equal(t, []expr.Ref{{Kind: expr.Same, Name: "a b", Alias: "self", Text: "same( `a b` , self )", Column: 1}},
		compile(t, "same( `a b` , self ) + same(`a b`,self)", nil).Refs())
	for _, wrong := range []string{"same()", "same(a)", "same(a, b, c)", "same(1, 2)", "same(a, @b)", "same(a,"} {
		_, err := expr.Compile(wrong, nil)
		require.ErrorContains(t, err, "same takes two names", wrong)
	}
}

func TestTwoStarsAreAPower(t *testing.T) {
	for formula, want := range map[string]float64{"2 ** 3 ** 2": 512, "-2**2": -4, "3 * 2 ** -1": 1.5, "2 ** 3 ^ 2": 512} {
		got, _ := compile(t, formula, nil).Constant()
		require.Equal(t, want, got, formula)
	}
}
