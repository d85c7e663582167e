package standin_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/internal/authoring/standin"
)

func read(text string) *rulefile.Set {
	return rulefile.Read(rulefile.Reader("f", strings.NewReader(text)))
}

// newRunner returns a runner for which any report fails the test.
func newRunner(t *testing.T, e *gauge.Engine) *script.Runner {
	return script.New(e, io.Discard, func(p document.Problem) { t.Error(p) })
}

// play loads a file and runs its script.
func play(t *testing.T, runner *script.Runner, text string) {
	t.Helper()
	set := read(text)
	require.Empty(t, runner.Load(set))
	require.NoError(t, runner.Run(set.Script))
}

func TestANumberOrAFormulaStandsInForAFunction(t *testing.T) {
	play(t, newRunner(t, gauge.New()), `
constants: {Range: 20}
curves: {half: {kind: linear, points: [[0, 0], [100, 50]]}}
stand_ins:
  distance: 5
  luck: Range
  falloff($d, $power): half($power) * (1 - $d / Range)
templates:
  t:
    attributes:
      Power: 80
      Damage: falloff(distance(1, 2, 3), Power) + luck()
script: |
  spawn a t
  expect a Damage is 50
  base a Power 40
  expect a Damage is 35`)
}

func TestAStandInReducesAsTheBuiltInReducerDoes(t *testing.T) {
	for _, reducer := range []string{"sum", "product", "min", "max"} {
		play(t, newRunner(t, gauge.New()), `
stand_ins: {mine: `+reducer+`}
templates: {t: {attributes: {A: {reduce: mine}, B: {reduce: `+reducer+`}}}}
script: |
  spawn a t
  expect a A - B is 0
  add a s: A += 0.5
  add a s: B += 0.5
  add a s: A -= 3
  add a s: B -= 3
  base a A 2
  base a B 2
  expect a A - B is 0`)
	}
}

func TestLinesSeeAndChangeWhatAGoFunctionCould(t *testing.T) {
	play(t, newRunner(t, gauge.New()), `
tags: FIRE
stand_ins:
  sound: []
  draw: Hand += 1
  soak: [$cut = 3, $amount -= $cut, $left -= 1, "Hand@attacker += Hand{*}", Hand@Friends += 1, Hand@nobody += 1]
templates:
  t: {attributes: {Health: 100, Hand: 0}, modifiers: "Hand{FIRE} += 7"}
instants:
  take: Health -= $amount
  turn: [sound, draw when Health < 50, else draw times 2, else Health = 0]
effects:
  ward: {params: {left: 2}, modifiers: Health += $left * 1000, triggers: [{before: take, do: soak}]}
script: |
  spawn a t
  spawn b t
  spawn c t
  spawn foe t
  link a Friends b c
  apply a ward
  do a take attacker=foe $amount=10 {FIRE}
  expect a Health is 1093
  expect foe Hand is 7
  expect a Hand@Friends is 2
  do b turn
  expect b Hand is 3
  expect b Health is 100`)
}

func TestAStandInThatCallsItselfIsStoppedByTheLimits(t *testing.T) {
	var reports []document.Problem
	runner := script.New(gauge.New(), io.Discard, func(p document.Problem) { reports = append(reports, p) })
	play(t, runner, "stand_ins: {loop: [loop]}\ninstants: {i: loop}\nscript: [spawn a, do a i]")
	require.NotEmpty(t, reports)
	assert.ErrorIs(t, reports[0], gauge.ErrLimit)
}

func TestAReloadChangesStandInsUnlessItFails(t *testing.T) {
	const rules = "templates: {t: {attributes: {A: f(1), B: 0, C: {base: 2, reduce: r}}, modifiers: C += 3}}\ninstants: {i: g}\n"
	runner := newRunner(t, gauge.New())
	play(t, runner, rules+"stand_ins: {f: 1, g: [], r: min}\nscript: [spawn a t, do a i, expect a A + B + C is 3]")
	play(t, runner, rules+"stand_ins: {f: 20, g: B += 100, r: max}\nscript: [do a i, expect a A + B + C is 123]")
	require.NotEmpty(t, runner.Load(read(rules+"stand_ins: {f: 5, g: [], r: sum}\neffects: {e: {extends: nothing}}")))
	require.NotEmpty(t, runner.Load(read(rules+"stand_ins: {f($x): 5, g: [], r: sum}")))
	play(t, runner, "script: [spawn b t, do b i, expect b A + B + C is 123]")
}

func TestAFormulaFollowsTheConstantsOfOtherLoads(t *testing.T) {
	runner := newRunner(t, gauge.New())
	play(t, runner, "constants: {K: 1}")
	play(t, runner, "stand_ins: {f: K * 2}\ntemplates: {t: {attributes: {A: f()}}}\nscript: [spawn a t, expect a A is 2]")
	play(t, runner, "constants: {K: 3}\nscript: expect a A is 6")
	require.NoError(t, runner.Engine().LoadRules(gauge.Rules{Constants: []gauge.Constant{{Name: "K", Value: gauge.Number(5)}}}))
	standin.Refresh(runner.Engine())
	assert.NoError(t, runner.Line("expect a A is 10"))
}

func TestTheGamesOwnCodeWinsOverItsStandIn(t *testing.T) {
	e := gauge.New()
	require.NoError(t, e.DefineFunc("f", 0, func([]float64) float64 { return 7 }))
	calls := 0
	require.NoError(t, e.DefineTriggerFunc("g", func(*gauge.Firing) { calls++ }))
	play(t, newRunner(t, e), "stand_ins: {f: 1, g: A = 0}\ninstants: {i: [A = f(), g]}\nscript: [spawn a, do a i, expect a A is 7]")
	assert.Equal(t, 1, calls)
}

func TestAFaultyStandInGetsOneErrorAtItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"stand_ins: {f: 1 + Health}":                          `f:1:20: stand-in f: Health is neither an argument nor a constant`,
		"stand_ins: {f: $x}":                                  `f:1:16: stand-in f: \$x is no argument`,
		"stand_ins: {f(x): 2 * x}":                            `f:1:23: .*write \$x for the argument`,
		"stand_ins: {'f($x, $x)': 2}":                         `f:1:\d+: .*a name of its own`,
		"stand_ins: {f: 1 +}\ninstants: {i: A = f()}":         `f:1:\d+: stand-in f: `,
		"stand_ins: {f: random()}":                            `f:1:16: stand-in f: `,
		"stand_ins: {max: 1}":                                 `f:1:13: .*built in`,
		"stand_ins: {f($x): 2}\ninstants: {i: 'A = f(1, 2)'}": `f:2:20: .*takes 1 argument`,
		"stand_ins: {g: [A += 1, do self nothing]}":           `f:1:33: .*unknown instant "nothing"`,
		"stand_ins: {g: 0}\ninstants: {i: g}":                 `f:2:15: .*its stand-in at f:1:13 is written as one for a function, and should be a list of lines`,
		"instants: {i: draw}":                                 `f:1:15: .*give it a list of lines under stand_ins`,
		"instants: {i: A = distance()}":                       `f:1:19: .*give it a number or a formula under stand_ins`,
	} {
		problems := newRunner(t, gauge.New()).Load(read(text))
		if assert.Len(t, problems, 1, text) {
			assert.Regexp(t, "^"+want, problems[0].Error())
		}
	}
}
