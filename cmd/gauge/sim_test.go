package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	diceRules  = "templates: {unit: {attributes: {Bonus: 1, Charm: 0, Twice: Bonus * 2}}}\ninstants: {throw: 'Hit = roll(1, 6) + Bonus'}\n"
	diceScript = "script: [spawn a unit, do a throw, print a Hit as hit]\n"
)

func TestSimSaysWhatIsWrongWithItsArguments(t *testing.T) {
	inFolderWith(t, "rules.yaml", diceRules, "other.yaml", "script: [spawn b, print b 1 as miss]")
	for args, want := range map[string]string{
		"--runs 0":                          "at least 1",
		"--runs 2000000000":                 "give at most 50000000 runs",
		"--first-run 18446744073709551615":  "too large",
		"--until-error 0":                   "above 0",
		"--until-error 5":                   "write it as 0.5%",
		"--until-error 0,5%":                "decimal comma",
		"--format svg":                      "table, csv, json or html",
		"--weigh Bonus=1":                   "ENTITY:ATTRIBUTE=STEP",
		"--weigh a:Bonus=0":                 "cannot be 0",
		"--weigh aa:Bonus=1":                `spawns no entity "aa"`,
		"--weigh a:Bonus{FIRE}=1":           "unknown tag",
		"--vary a:Twice=1..2":               "only an offset",
		"--vary a:Bonsu=1..2":               "did you mean Bonus?",
		"--vary Bonsu=1..2":                 "did you mean Bonus?",
		"--split rules":                     "tags or targets",
		"--choose ring=none":                `unknown choice "ring"`,
		"--rule throw":                      "narrows the log of --replay",
		"--replay 1 --format csv":           "no csv",
		"--replay 1 --rule thorw":           "did you mean throw?",
		"--replay 1 --entity b":             "spawns no entity",
		"--replay 1 --from 2s --to 1s":      "before --from",
		"--shard 4/3":                       "write I/N",
		"--shard 1/3 --until-error 1%":      "give --runs",
		"--shard 1/3 --format html":         "always json",
		"--step 2":                          "say what to vary",
		"--against -":                       "only once",
		"--against other.yaml":              "no measure of the same name",
		"--against rules.yaml nothing.yaml": "nothing.yaml:1:1: error: cannot read",
	} {
		got := invoke(diceScript, strings.Fields("sim rules.yaml - "+args)...)
		assert.Equal(t, 2, got.code, args)
		assert.Empty(t, got.stdout, args)
		assert.Contains(t, got.stderr, want, args)
	}
	assert.Contains(t, invoke("", "sim", "rules.yaml").stderr, "no script")
	assert.Contains(t, invoke("script: spawn a", "sim", "-").stderr, "measures nothing")
	assert.Contains(t, invoke(diceScript, "sim", "rules.yaml", "-", "--weigh", "a:Bonsu=1").stderr, `nothing mentions "Bonsu", so it weighs 0 (did you mean Bonus?)`)
}

func TestSimWritesJSON(t *testing.T) {
	got := invoke(diceRules+diceScript, "sim", "-", "--runs", "600", "--weigh", "a:Charm=1", "--weigh", "a:Bonus=2", "--format", "json")
	require.Equal(t, outcome{0, got.stdout, ""}, got)
	type weight struct {
		Name     string
		PerPoint float64 `json:"per_point"`
		Error    float64
	}
	var result struct {
		Runs     int
		Measures []struct {
			Name                                string
			Mean, Error, Min, P5, P50, P95, Max float64
			Weights                             []weight
		}
	}
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &result))
	m := result.Measures[0]
	assert.Equal(t, 600, result.Runs)
	assert.Equal(t, "hit", m.Name)
	assert.InDelta(t, 4.5, m.Mean, 0.3)
	assert.InDelta(t, 0.137, m.Error, 0.01)
	assert.InDelta(t, 4.5, m.P50, 0.5)
	assert.Equal(t, []float64{2, 2, 7, 7}, []float64{m.Min, m.P5, m.P95, m.Max})
	assert.Equal(t, []weight{{"a:Charm", 0, 0}, {"a:Bonus", 1, 0}}, m.Weights)
	assert.Contains(t, invoke(diceRules+diceScript, "sim", "-", "-n", "1", "-f", "json").stdout, `"error": null`)
}

func TestAgainstTakesTheFilesAfterItAndSharesWhatTheyLack(t *testing.T) {
	inFolderWith(t, "rules.yaml", diceRules, "duel.yaml", diceScript,
		"old.yaml", strings.Replace(diceRules, "Bonus: 1", "Bonus: 4", 1), "geared.yaml", strings.Replace(diceScript, "do a", "'add a ring: Bonus += 10', do a", 1))
	for args, want := range map[string]string{
		"rules.yaml duel.yaml --against old.yaml":                       "-3",
		"rules.yaml duel.yaml --against geared.yaml":                    "-10",
		"rules.yaml duel.yaml --against old.yaml geared.yaml":           "-13",
		"rules.yaml duel.yaml --against old.yaml --against geared.yaml": "-13",
		"--against old.yaml rules.yaml duel.yaml":                       "-3",
	} {
		got := invoke("", strings.Fields("sim -n 20 -f json "+args)...)
		assert.Contains(t, got.stdout, `"difference": `+want+",", args, got.stderr)
	}
}

func TestAgainstSharesTheFilesThatAreNotRepeated(t *testing.T) {
	const hit = "instants: {hit: Dealt = Power * Scale + Extra}\n"
	inFolderWith(t,
		"unit.yaml", "templates: {unit: {attributes: {Power: 10}}}\nconstants: {Scale: 1, Extra: 0}",
		"hit.yaml", hit,
		"gear.yaml", "script: [spawn a unit]",
		"fight.yaml", "script: [do a hit, print a Dealt as dealt]",
		"harder.yaml", strings.Replace(hit, "+ Extra", "+ 7", 1),
		"patch.yaml", "constants: {Scale: 3}",
		"strong.yaml", "script: [spawn a unit, base a Power 11]",
		"ring.yaml", "script: ['add a ring: Power += 2']")
	require.NoError(t, os.Mkdir("old", 0o700))
	require.NoError(t, os.WriteFile("old/hit.yaml", []byte(strings.Replace(hit, "+ Extra", "- 2", 1)), 0o600))
	const sim = "sim unit.yaml hit.yaml gear.yaml fight.yaml -n 2 --against "
	for others, want := range map[string]string{
		"old/hit.yaml":                "Going from old/hit.yaml to hit.yaml makes dealt 25.0% higher; the other way, 20.0% lower.",
		"harder.yaml":                 "Going from harder.yaml to hit.yaml makes dealt 41.2% lower",
		"patch.yaml":                  "Going from patch.yaml to unit.yaml makes dealt 66.7% lower",
		"strong.yaml":                 "Going from strong.yaml to gear.yaml makes dealt 9.1% lower",
		"ring.yaml":                   "makes dealt 16.7% lower",
		"patch.yaml old/hit.yaml":     "makes dealt 64.3% lower",
		"patch.yaml --choose Scale=2": "the same",
	} {
		got := invoke("", strings.Fields(sim+others)...)
		assert.Contains(t, got.stdout, want, others, got.stderr)
	}
	assert.Regexp(t, `Dealt raised per run, compared\n.*\n.*\n +a +hit +10 +8 +\+2 +0 +25.0% higher`, invoke("", strings.Fields(sim+"old/hit.yaml")...).stdout)
}

func TestEveryFormatTellsOfTimeouts(t *testing.T) {
	const rules = "script: [spawn a, print a 5 as before, tick 1m until a Dead, print a $time as kill]"
	for format, want := range map[string]string{
		"table": `timed out.*\n +before +5 +0 +5 .*\n +kill +60 +0 +3 +60 .*\nAn until was never met in 3 of 3 runs`,
		"csv":   `^run,before,kill,kill timed out\n0,5,60,1\n`,
		"json":  `(?s)"before".*"timed_out": 0,.*"kill".*"timed_out": 3,`,
		"html":  `60 ± 0 \(timed out in 3 runs\)`,
	} {
		assert.Regexp(t, want, invoke(rules, "sim", "-", "-n", "3", "-f", format).stdout)
	}
}

const skirmish = `
templates:
  unit: {attributes: {Health: {base: 100, min: 0, max: 100}, Power: 5}}
instants:
  take: Health -= $amount
effects:
  regen: {every: 1s, do: Health += 50}
  burn: {duration: 2s, every: 1s, do: "do self take $amount=roll(1, 6)"}
  playing: {every: 3s, do: use self bolt victim=foe}
abilities:
  bolt: {cast: 500ms, do: [do victim take $amount=Power * (1 + chance(0.3)), apply victim burn]}
script: [spawn a unit, spawn b unit, spawn c unit, apply c regen, apply a playing foe=b, tick 10s, print b 100 - Health as dealt]
`

func TestAReplayIsOneLogThatCanBeNarrowed(t *testing.T) {
	replay := func(flags string) string {
		got := invoke(skirmish, strings.Fields("sim - --replay 3 "+flags)...)
		require.Zero(t, got.code, got.stderr)
		return got.stdout
	}
	whole := replay("")
	assert.Equal(t, whole, replay("--weigh a:Power=1 --weigh a:Power=2"))
	assert.NotContains(t, whole, "regen ticks", "c is at full health, so its periods do nothing")
	assert.Equal(t, "0s      c: gains regen\n"+whole[strings.Index(whole, "dealt = "):], replay("--entity c"))
	assert.Regexp(t, `^3.5s +a: bolt lands victim=b\n.*rolled.*\n +b: gains burn\n4.5s +b: burn ticks\n.*\n +b: take\n.*\n.*\ndealt`, replay("--rule burn --from 3.5s --to 5s"))

	var data struct {
		Log []struct {
			Time float64
			Rule string
		}
	}
	require.NoError(t, json.Unmarshal([]byte(replay("--format json --from 9.5s")), &data))
	assert.Equal(t, "[{9.5 bolt} {9.5 take} {9.5 burn}]", fmt.Sprint(data.Log))
	assert.Contains(t, replay("--format html"), "This is run 3.")
}

func TestSimWritesARowForEachRunAndNoSpreadsheetFormula(t *testing.T) {
	got := invoke(diceRules+"script: [spawn a unit, print a Bonus as =cmd()]", strings.Fields("sim - -f csv -n 2 --first-run 7 --vary Bonus=1..2 --weigh a:Bonus=0.5")...)
	records, err := csv.NewReader(strings.NewReader(got.stdout)).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, [][]string{
		{"run", "Bonus", "'=cmd()", "'=cmd() with a:Bonus += 0.5"},
		{"7", "1", "1", "1.5"}, {"8", "1", "1", "1.5"}, {"7", "2", "2", "2.5"}, {"8", "2", "2", "2.5"},
	}, records)
}

func TestAFailedRunSaysHowToReplayIt(t *testing.T) {
	rules := diceRules + "script: [spawn a unit, do a throw, expect a Hit < 8 is 1]"
	got := invoke(rules, "sim", "-", "--vary", "Bonus=1..2")
	require.Equal(t, outcome{1, "", got.stderr}, got)
	require.Regexp(t, `^stdin:3:36: error: run \d+ with Bonus=2: expect failed: .*; to see its log, add --replay \d+\n$`, got.stderr)
	words := strings.Fields(got.stderr)
	again := invoke(rules, "sim", "-", "--vary", "Bonus=1..2", "--replay", words[len(words)-1])
	assert.Equal(t, 1, again.code)
	assert.Contains(t, again.stdout, "Hit = 8: 0 -> 8")
	assert.True(t, strings.HasPrefix(got.stderr, strings.TrimSpace(again.stderr)))
}

func TestTheProgressBarDrawsRarelyAndLeavesNothing(t *testing.T) {
	var screen strings.Builder
	bar := progressBar{terminal: &screen}
	bar.draw(5, 10)
	bar.drawn = bar.drawn.Add(1e12) // however slow this test is
	bar.draw(6, 10)
	bar.erase()
	const line = "[###############               ] 5 of 10"
	assert.Equal(t, "\r"+line+"\r"+strings.Repeat(" ", len(line))+"\r", screen.String())
}
