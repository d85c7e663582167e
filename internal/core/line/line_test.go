package line_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// describe lists what a line holds, and checks that each formula is where it says.
func describe(t *testing.T, l *line.Line) string {
	parts := []string{strings.Fields("write set do apply use remove stacks remaining end call")[l.Verb], l.Name.Text}
	add := func(label, text string) {
		if text != "" {
			parts = append(parts, label+"<"+text+">")
		}
	}
	formula := func(label string, p line.Piece) {
		require.True(t, strings.HasPrefix(l.Text[p.Start:], p.Text))
		add(label, p.Text)
	}
	add("@", l.Role)
	add("tags", l.Tags.Text)
	if l.PassesQuery {
		parts = append(parts, "*")
	}
	formula(l.Op.String(), l.Value)
	for _, arg := range l.Roles {
		parts = append(parts, arg.Name+"<"+arg.Who+">")
	}
	for _, arg := range l.Params {
		formula("$"+arg.Name.Text, arg.Value)
	}
	formula("when", l.When)
	add("group", l.Group)
	if l.Priority != 0 {
		add("priority", fmt.Sprint(l.Priority))
	}
	return strings.Join(parts, " ")
}

func TestModifiersAreTakenApart(t *testing.T) {
	for text, want := range map[string]string{
		" A.b{ FIRE|x } more 2 priority -3":        "write A.b tags<FIRE|x> more<2> priority<-3>",
		"when = when when when > priority":         "write when =<when> when<when > priority>",
		"group += group * $group group group":      "write group +=<group * $group> group<group>",
		"A += 1 when B@group group `a b`":          "write A +=<1> when<B@group> group<a b>",
		"A += 1 group priority priority 2":         "write A +=<1> group<priority> priority<2>",
		"A += stacks(group) priority 2 group aura": "write A +=<stacks(group)> group<aura> priority<2>",
		"A{*} += 2 ** 3":                           "write A tags<*> +=<2 ** 3>",
	} {
		l, err := line.ParseModifier(text)
		require.NoError(t, err, text)
		require.Equal(t, want, describe(t, l), text)
	}
}

func TestInstantLinesAreTakenApart(t *testing.T) {
	for text, want := range map[string]string{
		"do = 3":                     "write do =<3>",
		"end += 1 when end":          "write end +=<1> when<end>",
		"apply@self = 1":             "write apply @<self> =<1>",
		"remaining -= 1":             "write remaining -=<1>",
		"$x*=2 when $y":              "set x *=<2> when<$y>",
		"end":                        "end end",
		"end when A":                 "end end when<A>",
		"`end`":                      "call end",
		"use":                        "call use",
		"explode when A":             "call explode when<A>",
		"stacks( venom@foe ) -= 2":   "stacks venom @<foe> -=<2>",
		"remaining(`a b`) /= 2":      "remaining a b /=<2>",
		"use `self` bash {}":         "use bash @<self>",
		"do self take{FIRE| * |X}":   "do take tags<FIRE|X> *",
		"remove self aura by=Leaver": "remove aura by<Leaver>",

		"apply victim burn caster=self $power=$damage * 0.1 when chance(0.3)": "apply burn @<victim> caster<> $power<$damage * 0.1> when<chance(0.3)>",
		"do self x $a = b == c $b=not when a = `self` when=self when a":       "do x a<self> when<> $a<b == c> $b<not when> when<a>",
	} {
		l, err := line.Parse(text)
		require.NoError(t, err, text)
		require.Equal(t, want, describe(t, l), text)
	}
}

func TestBadLinesNameTheColumnAndTheForm(t *testing.T) {
	check := func(parse func(string) (*line.Line, error), cases map[string]string) {
		for text, want := range cases {
			var fault *expr.Error
			_, err := parse(text)
			require.ErrorAs(t, err, &fault, text)
			column, message, _ := strings.Cut(want, " ")
			require.Equal(t, column, fmt.Sprint(fault.Column), text)
			require.Contains(t, fault.Message, message, text)
		}
	}
	check(line.ParseModifier, map[string]string{
		"": "1 starts with the name", "Ä moreover 1": "3 expected one of += -=", "A{FIRE += 1": "2 no closing }",
		"A@B += 1": "2 takes no @", "A += 1 when": "12 formula is missing", "A −= 1": "3 typographic",
		"A = 1 priority 1.5": "16 whole number", "A = 1 priority 1 when B": "16 comes last",
		"A += 1 group": "13 one name", "A += 1 group a when B": "14 comes last",
		"A += 1 group a group b": "16 only one group", "A = 1 priority 1 priority 2": "18 only one priority",
	})
	check(line.Parse, map[string]string{
		"A{X} = 1": "2 no tags", "A more 1": "3 expected one of = +=", "A@ = 1": "2 name of a role",
		"$ = 1": "1 name of a variable", "$x": "3 after $x", "end now": "5 write end [when",
		"apply burn": "11 write apply WHO EFFECT", "apply burn when A": "12 both WHO and a name",
		"do hit a=self": "8 both WHO and a name", "use 3": "5 write use WHO ABILITY",
		"remove self a $x=1": "15 write remove WHO NAME", "remove self a{X}": "14 write remove WHO NAME",
		"do self a b": "11 write do WHO INSTANT", "do self a b=c {X}": "15 straight after the name",
		"do self a $x=1 $x=2": "16 $x is given twice", "do self a x=b x=c": "15 x is given twice",
		"do self a x=5": "13 for a number write $x=", "do self a $x= $y=1": "15 $x is given nothing",
		"do self a{*|}": "11 tag name is missing", "stacks(a) += 1": "11 write stacks(NAME[@role]) -=",
		"stacks a -= 1": "8 expected (", "remaining(a -= 1": "13 expected )", "remaining(a)": "13 OP FORMULA",
	})
}

func TestAnErrorInAFormulaIsMovedIntoItsLine(t *testing.T) {
	l, err := line.Parse("do self Ä $x=1 + flor(2)")
	require.NoError(t, err)
	_, err = expr.Compile(l.Params[0].Value.Text, nil)
	require.ErrorContains(t, l.Relocate(l.Params[0].Value, err), "column 18: unknown function")
	require.NoError(t, l.Relocate(l.Value, nil))
}

// A parser that went back over these lines would take minutes.
func TestLongLinesAreReadInOnePass(t *testing.T) {
	const n = 200_000
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, " $p%d=a", i)
	}
	l, err := line.Parse("do self x" + text.String())
	require.NoError(t, err)
	require.Len(t, l.Params, n)

	l, err = line.ParseModifier("A += `" + strings.Repeat(" ``", 5*n))
	require.NoError(t, err)
	require.Len(t, l.Value.Text, 1+15*n)
}

func FuzzParse(f *testing.F) {
	f.Add("apply victim burn{*|FIRE} caster=self $power=$damage * 0.1 when chance(0.3)")
	f.Add("remaining(`a b`@x) -= 1")
	f.Add("A{X} more 2 when B group g priority 1")
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []func(string) (*line.Line, error){line.Parse, line.ParseModifier} {
			if l, err := parse(text); err == nil {
				require.NotEmpty(t, l.Name.Text)
				describe(t, l)
			} else {
				require.IsType(t, new(expr.Error), err)
			}
		}
	})
}
