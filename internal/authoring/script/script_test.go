package script

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

const world = `
tags: [FIRE, FROST]
templates:
  hero: {attributes: {Health: {min: 0, max: Strength * 10, pool: ratio}, Strength: 10, Max Mana: 5}}
instants: {hit: Health -= Strength@attacker * $power}
effects:
  burn: {duration: 3s, every: 1s, stacking: stack, do: Health -= $stacks, modifiers: Strength -= 1}
  stun: {clock: turn, duration: 2, ends_with: caster, modifiers: Strength = 0}
script: |
  spawn a hero
  spawn b hero
  link a Friend b
  add a belt: Strength += 1
`

type fixture struct {
	*Runner
	out      bytes.Buffer
	warnings []string
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{}
	f.Runner = New(gauge.New(), &f.out, func(p document.Problem) { f.warnings = append(f.warnings, p.Error()) })
	set := rulefile.Read(rulefile.Reader("world", strings.NewReader(world)))
	require.Empty(t, f.Load(set))
	require.NoError(t, f.Run(set.Script))
	return f
}

func TestPrintWritesTheShortestExactNumber(t *testing.T) {
	f := newFixture(t)
	for _, formula := range []string{"Strength", "0.1 + 0.2", "1 / 3", "-0", "1e8 * 1.5", "-2.50"} {
		require.NoError(t, f.Line("print a "+formula))
	}
	assert.Equal(t, "11\n0.30000000000000004\n0.3333333333333333\n0\n150000000\n-2.5\n", f.out.String())
}

// In each case, § marks where the refusal must be reported.
func TestRefusalsNameTheirPlaceAndCauseAndSatisfyABang(t *testing.T) {
	for marked, cause := range map[string]string{
		"spawn §a":                       "already exists",
		"spawn c §hreo":                  "did you mean hero?",
		"spawn§":                         "write: spawn E [TEMPLATE]",
		"despawn a §b":                   `unexpected "b"`,
		"link a Friend b §c":             `unknown entity "c"`,
		"base a Health §1,5":             "decimal comma",
		"base a Health§{FIRE} 1":         "no tags",
		"base a §`Max Mana 1":            "never closed",
		"add §a: Health += 1":            "source is missing",
		"add a §Health += 1":             "colon",
		"add a é: Health += §flor(1)":    "did you mean floor?",
		"add a s: Health{§FIER} += 1":    "did you mean FIRE?",
		"do a §hti":                      "did you mean hit?",
		"§do a hit $power=1":             "attacker",
		"do a hit $power=1 §$power=2":    "given twice",
		"do a hit §power=1":              "write $power=1",
		"base a Health§: 5":              "write: base E ATTRIBUTE NUMBER",
		"do a hit {§FIER}":               "did you mean FIRE?",
		"do a hit {FIRE} §{FROST}":       "unexpected",
		"do a: Health = 1; B = §flor(1)": "flor",
		"do a:§":                         "missing",
		"apply a §brun":                  "did you mean burn?",
		"apply a burn{§FIER}":            "did you mean FIRE?",
		"use a §kick":                    "unknown ability",
		"remove a stun caster=§c":        `unknown entity "c"`,
		"print a §1 + dice(2, 6)":        "do a: X = 1 + dice(2, 6)",
		"seed §-1":                       "not a seed",
		"seed §1.5":                      "not a seed",
		"tick §until a Health":           "the duration is missing",
		"tick 1s until a§":               "the formula is missing",
		"tick 1s until §c Health":        `unknown entity "c"`,
		"tick 1s until a §flor(1)":       "did you mean floor?",
		"print a Health as§":             "the name after as is missing",
		"tick §5 parsecs":                "not a duration",
		"advance a turn §0.5":            "whole number",
		"§expect a Strength is 10":       "Strength of a is 11, not 10",
		"§expect a 1 is 1.2 within 0.1":  "not 1.2 within 0.1",
		"expect a 1 is 1 within §-1":     "negative",
		"expect a Strength == 11§":       `"is"`,
		"expect a Strength is §Strength": "not a number",
		"explain a §Health + 1":          "one reference",
		"save s §everything":             "unexpected",
		"load §s":                        `unknown slot "s"`,
		"print a caf§\ufffd":             "UTF-8",
	} {
		f := newFixture(t)
		before, after, _ := strings.Cut(marked, "§")
		sum := f.engine.Checksum()
		var problem document.Problem
		if assert.ErrorAs(t, f.Line(before+after), &problem, marked) {
			assert.Equal(t, len([]rune(before))+1, problem.Column, marked)
			assert.ErrorContains(t, problem, cause, marked)
		}
		assert.NoError(t, f.Line("! "+before+after), marked)
		assert.Equal(t, sum, f.engine.Checksum(), marked)
	}
}

func TestAsNamesAMeasureOnlyWhereAnOperatorIsDue(t *testing.T) {
	for rest, want := range map[string][2]string{
		"Health as hp":                {"Health", "hp"},
		"max(1, 2)\tas  time to kill": {"max(1, 2)", "time to kill"},
		"`known as x` as `a # b`":     {"`known as x`", "`a # b`"},
		"as as as":                    {"as", "as"},
		"as and B":                    {"as and B", ""},
		"1 + as -B":                   {"1 + as -B", ""},
		"(not as or B)":               {"(not as or B)", ""},
	} {
		c, err := Parse(document.Typed("", 1, "print a "+rest))
		require.NoError(t, err, rest)
		assert.Equal(t, want, [2]string{c.Body.Value, c.Name.Value}, rest)
	}
}

func TestANameMayLookLikeRolesOrAQuery(t *testing.T) {
	f := newFixture(t)
	f.engine.MustEffect(gauge.EffectSpec{Name: "burn{X}", Modifiers: []gauge.Modifier{gauge.Flat("Odd", 1)}})
	for _, line := range []string{
		"add a set of=b: Odd += 2", "add a x=1: Odd += 4", "apply a burn{X}", "expect a Odd is 7",
		"remove a set of=b", "remove a x=1", "remove a x=1", "remove a burn{X}", "expect a Odd is 0",
	} {
		assert.NoError(t, f.Line(line))
	}
}

// A search of the rest of the line for each argument would make this line take many seconds.
func TestALineWithVeryManyParametersIsRead(t *testing.T) {
	var line strings.Builder
	for i := range 300_000 {
		fmt.Fprintf(&line, " $p%d=1", i)
	}
	c, err := Parse(document.Typed("", 1, "do a hit"+line.String()+" {FIRE}"))
	require.NoError(t, err)
	assert.Len(t, c.Params, 300_000)
	assert.Equal(t, "FIRE", c.Query.Value)
}

func TestABangFailsWhenTheCommandSucceedsOrIsNone(t *testing.T) {
	f := newFixture(t)
	assert.ErrorContains(t, f.Line("!base a Health 1"), "should have been refused")
	assert.ErrorIs(t, f.Line("! spwan c"), ErrUnknownCommand)
	assert.ErrorIs(t, f.Line("!"), ErrUnknownCommand)
	assert.NoError(t, f.Line("  # only a comment"))
}

func TestReportsAreWarningsAtTheCommandThatRaisedThem(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, f.Line("add a s: X += X + 1"))
	require.NoError(t, f.Line("  print a X"))
	require.Len(t, f.warnings, 1)
	assert.Regexp(t, `^input:2:3: .*cycle`, f.warnings[0])
}

func TestExplainThroughAnAliasEndsAtTheSum(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, f.Line("link a Party a b"))
	require.NoError(t, f.Line("explain a Strength@Party"))
	assert.Contains(t, f.out.String(), "belt")
	assert.True(t, strings.HasSuffix(f.out.String(), "\nStrength@Party = 21\n"), f.out.String())
}

func TestCompletion(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, f.Line("save one"))
	for line, want := range map[string]string{
		"ex": "expect explain", "! sp": "spawn", "print ": "a b", "spawn c h": "hero", "apply a ": "burn stun",
		"do a h": "hit", "do a hit attacker=": "a b", "print a 2*str": "Strength", "print a `Max M": "`Max Mana`",
		"print a Health{F": "FIRE FROST", "print a Health@": "Friend", "remove a b": "belt", "load ": "one",
		"do a: H": "Health", "print nobody ": "", "tick ": "", "tick 5s u": "until", "tick 5s until ": "a b", "tick 5s until a He": "Health",
		"print a stacks(b": "burn", "print a sta": "stacks(", "print a $": "time", "do a: X = 1; apply ": "Friend self", "do a: apply self s": "stun",
		"remove a stun caster=": "a b", "seed ": "",
	} {
		head, completions := f.Complete(line)
		assert.Equal(t, want, strings.Join(completions, " "), line)
		assert.True(t, strings.HasPrefix(line, head))
	}
}

func TestTheReferenceListsEveryCommand(t *testing.T) {
	reference, err := os.ReadFile("../../../docs/command.md")
	require.NoError(t, err)
	for _, verb := range Verbs() {
		assert.Contains(t, string(reference), fmt.Sprintf("`%s %s", verb.Name, strings.Fields(verb.Usage)[0]))
	}
}

func FuzzScript(f *testing.F) {
	f.Add("apply a burn\napply a stun caster=b\ntick 1500ms\nsave s\ndespawn b\nadvance a turn 1\nload s\nexplain a Health")
	f.Add("do a hit attacker=b $power=2 {FIRE}\ndo b: Health = 1; `Max Mana` *= 2\nsave s bases\nload s\n! expect a Health is 1 within 2")
	f.Add("add b s: Strength{FIRE} more Health@Friend when A priority 1\nlink b Friend a b\ndisable b s\nenable b s\nprint b Strength{FIRE}\nremove b s\nunlink a Friend\nbase a X 1\nspawn c")
	f.Fuzz(func(t *testing.T, text string) {
		r := newFixture(t)
		for line := range strings.Lines(text) {
			r.Complete(line)
			sum := r.engine.Checksum()
			err := r.Line(line)
			if err == nil {
				continue
			}
			var problem document.Problem
			require.True(t, errors.As(err, &problem), "%v has no place", err)
			require.LessOrEqual(t, problem.Column, len(line)+1)
			if !strings.HasPrefix(strings.TrimSpace(line), "!") {
				require.Equal(t, sum, r.engine.Checksum(), "%q was refused, yet changed something", line)
			}
		}
	})
}

func TestTheListOfMalformedLinesSaysWhenItIsCut(t *testing.T) {
	found := newFixture(t).Load(rulefile.Read(rulefile.Reader("f", strings.NewReader("script: |\n"+strings.Repeat("  base a\n", 2000)))))
	require.Len(t, found, document.MaxProblems+1)
	assert.ErrorContains(t, found[document.MaxProblems], "not shown")
}
