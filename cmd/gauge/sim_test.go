package main

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/internal/testing/browser"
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

func TestNamesStayTextInThePage(t *testing.T) {
	const name = `</title></svg><img>&lt;`
	rules := "effects: {'" + name + "': {every: 1s, do: '`" + name + "` -= roll(1, 6)'}}\n" +
		"script: ['spawn " + name + "', 'apply " + name + " " + name + "', tick 2s, 'print " + name + " `" + name + "` as " + name + "']"
	quoted := name + ":`" + name + "`"
	tab := browser.Start(t)
	inFolderWith(t)
	folder, err := os.Getwd()
	require.NoError(t, err)
	for file, flag := range map[string]string{"weigh.html": "--weigh=" + quoted + "=1", "vary.html": "--vary=" + quoted + "=1..2"} {
		got := invoke(rules, "sim", "-", "-n", "50", "-f", "html", flag)
		require.Zero(t, got.code, got.stderr)
		require.NoError(t, os.WriteFile(file, []byte(got.stdout), 0o600))
		tab.Open("file://" + folder + "/" + file)
		tab.Wait(`[...document.querySelectorAll("h2")].map(h => h.textContent).join()`, `^Measures,(Weights,)?Dealt and spent,Uptimes$`)
		tab.Wait(`document.querySelectorAll("img, script, link").length`, "^0$")
		tab.Wait(`document.querySelector("svg title").textContent`, name+"$")
		tab.Wait(`document.querySelector("td.name:nth-last-child(8)").textContent`, "^"+name+"$")
	}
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
