package script

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

// printed loads and runs a file. It returns what that printed, with any warnings and the first problem.
func printed(file string, chosen ...string) string {
	var out strings.Builder
	runner := New(gauge.New(), &out, func(p document.Problem) { out.WriteString(p.Error() + "\n") })
	runner.Chosen = chosen
	set := rulefile.Read(rulefile.Reader("f", strings.NewReader(file)))
	if problems := runner.Load(set); len(problems) > 0 {
		return "unusable: " + problems[0].Error()
	}
	if err := runner.Run(set.Script); err != nil {
		out.WriteString(err.Error())
	}
	return out.String()
}

const wardrobe = `
constants: {Size: 7, Twice: 2 * Size}
effects:
  red: {labels: gem, modifiers: X += 1}
  blue: {labels: gem, modifiers: X += 10}
  dark blue: {extends: blue, modifiers: X += 90}
  glass: {modifiers: X += 2}
choices:
  hand: {gems: choose gem, glove: [base p X 500, print p 0], none: []}
  gem: {each: ['do p: Y = 2 * 3', apply p *], of: gem, take: 2}
  Size: 0.1..0.3 step 0.1
script: [spawn p, choose hand, choose Size, print p X, print p Twice]
`

func TestChooseRunsTheOptionInForce(t *testing.T) {
	assert.Equal(t, "11\n14\n", printed(wardrobe))
	assert.Equal(t, "0\n500\n0.6\n", printed(wardrobe, "hand=glove", "Size=0.3"))
	assert.Equal(t, "101\n14\n", printed(wardrobe, "gem=dark blue+red"))
	assert.Equal(t, "0\n14\n", printed(wardrobe, "hand=none"))
	for flag, want := range map[string]string{
		"hand":          "NAME=OPTION",
		"hnad=none":     "did you mean hand?",
		"hand=glvoe":    "did you mean glove?",
		"gem=red+glass": "has no option",
		"Size=big":      "not a number",
	} {
		assert.Contains(t, printed(wardrobe, flag), want)
	}
}

func TestChoicesThatCannotBeMadeAreProblemsOfTheFile(t *testing.T) {
	for choices, want := range map[string]string{
		"{a: {each: apply p *, of: gme}}":          "did you mean gem?",
		"{a: {each: apply p *, of: gem, take: 2}}": "only 1 have the label",
		"{a: {each: print p 2 * 3, of: gem}}":      "where an effect's name goes",
		"{a: {x: choose b}, b: {y: choose a}}":     "choosing a again",
		"{a: {x: [], y: aply p red}}":              "unknown command",
		"{Sise: 1..3}":                             "did you mean Size?",
		"{Size: {x: []}}":                          "takes numbers",
		"{Size: 1..3 step 0}":                      "above 0",
		"{Size: 1..1e9}":                           "limit of 100000 steps",
	} {
		got := printed("choices: " + choices + "\nconstants: {Size: 1}\neffects: {red: {labels: gem}}")
		assert.Regexp(t, `^unusable: f:1:\d+: `, got)
		assert.Contains(t, got, want)
	}
}

func TestWhatAScriptSetsIsDefined(t *testing.T) {
	assert.Equal(t, "7\n", printed(`
templates: {unit: {attributes: {Sum: A + B + C + D}}}
choices: {more: {no: [], yes: base p D 8}}
script: |
  spawn p unit
  base p A 1
  add p ring: B += 2
  do p: $x = 4; C = $x
  choose more
  print p Sum`))
}

func TestARuleReadsTheTimeOnlyIfALineGivesIt(t *testing.T) {
	const rules = "instants: {note: X = $time}\nscript: [spawn a, tick 2s, "
	assert.Equal(t, "3\n", printed(rules+"do a note $time=3, print a X]"))
	assert.Equal(t, "2\n", printed(rules+"'do a: do self note $time=$time', print a X]"))
	assert.Contains(t, printed(rules+"print a $time]"), "unusable: f:1:22: note: $time")
}

func TestACancelledRunIsARefusal(t *testing.T) {
	const rules = "instants: {hit: []}\neffects: {dodge: {triggers: [{before: hit, do: refuse}]}}\nscript: [spawn a, apply a dodge, "
	assert.Empty(t, printed(rules+"'! do a hit']"))
	assert.Contains(t, printed(rules+"do a hit]"), "cancelled")
}

func TestUntilCannotReadTheTimeLeft(t *testing.T) {
	assert.Contains(t, printed("script: [spawn a, tick 1s until a 1 > remaining (x)]"), "unusable: f:1:39: until cannot read remaining()")
	assert.Empty(t, printed("script: [spawn a, tick 1s until a remaining + `remaining(x)`]"))
}

func TestATickOfDaysPassesInSteps(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs more periods than one Update may")
	}
	assert.Equal(t, "129600\n", printed("script: [spawn a, tick 1d12h, print a $time]"))
	assert.Equal(t, "172800\n", printed("effects: {mine: {every: 17ms}}\nscript: [spawn a, apply a mine, tick 2d, print a $time]"))
}

func TestATickIsJudgedByItsPeriodsAndNotByItsLength(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs more periods than one Update may")
	}
	for _, mine := range []string{"every: 1ms", "triggers: [{becomes: 1, every: 1ms, do: $x = 1}]"} {
		rules := "effects: {mine: {duration: 10001s, " + mine + "}}\n"
		assert.Equal(t, "8640000\n", printed(rules+"script: [spawn a, apply a mine, tick 100d, print a $time]"), mine)
	}
}

func TestACrowdOnOneBeatPassesInSteps(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs more periods than one Update may")
	}
	assert.Equal(t, "5001\n", printed(`
effects:
  mine: {every: 1s}
  opening: {duration: 0.5s, on_end: apply self mine times 2000}
script: [spawn a, apply a opening, tick 5001s, print a $time]`))
}

func TestATickWithFarTooManyPeriodsIsRefusedUnlessItsUntilMayEndIt(t *testing.T) {
	rules := "effects: {mine: {every: 1ms, do: Gold += 1}}\n"
	assert.Contains(t, printed(rules+"script: [spawn a, apply a mine, tick 100d]"),
		"more than 640000000 periods would fall due in this tick, the most of them from mine on a")
	assert.Equal(t, "0.005\n", printed(rules+"script: [spawn a, apply a mine, tick 100d until a Gold >= 5, print a $time]"))
}

func TestTheStepsOfATickChangeNothing(t *testing.T) {
	assert.Equal(t, "25001\n35001\n", printed(`
effects: {mine: {every: 1s, do: Gold += 1}}
script: [spawn a, apply a mine, tick 1d until a $time > 25000.5, print a Gold, tick 10000s, print a Gold]`))
}
