package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const smithy = `
constants: {Size: 1}
choices:
  blade: {iron: base a Edge 2, steel: base a Edge 3}
  Size: 1..2 step 0.5
script: [spawn a, choose blade, print a Edge * Size as damage, print a 10 * Size as weight]
`

func TestBestWritesJSONWithTheBestFirst(t *testing.T) {
	got := invoke(smithy, "best", "-", "--maximize", "damage", "--require", "weight < 20", "--top", "2", "--budget", "500", "-f", "json")
	require.Equal(t, outcome{0, got.stdout, ""}, got)
	type build struct {
		Choices             map[string]string
		Mean, Error, Behind float64
		BehindError         float64 `json:"behind_error"`
	}
	var result struct {
		Runs   int
		Builds []build
	}
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &result))
	assert.LessOrEqual(t, result.Runs, 500)
	require.Len(t, result.Builds, 2)
	assert.Equal(t, build{Choices: map[string]string{"blade": "steel", "Size": "1.5"}, Mean: 4.5}, result.Builds[0])
	assert.Equal(t, 1.5, result.Builds[1].Behind)
}

func TestBestKeepsWhatIsChosenAndSaysHowToSimulateItsBuild(t *testing.T) {
	got := invoke(smithy, strings.Fields("best - --minimize damage --choose blade=steel --budget 100")...)
	assert.Contains(t, got.stdout, "It tried all 3 builds.")
	assert.Contains(t, got.stdout, "gauge sim - --choose blade=steel --choose Size=1\n")
}

func TestBestSaysWhatIsWrongWithItsArguments(t *testing.T) {
	for args, want := range map[string]string{
		"":                                      "either --maximize",
		"--maximize damage --minimize weight":   "either --maximize",
		"--maximize damgae":                     "did you mean damage?",
		"--maximize damage --require weight":    "in quotes",
		"--maximize damage --require wieght<3":  "did you mean weight?",
		"--maximize damage --require weight<3%": "percentage",
		"--maximize damage --budget 1":          "between 10 and",
		"--maximize damage --top 0":             "at least 1",
		"--maximize damage --format csv":        "table, json or html",
	} {
		got := invoke(smithy, strings.Fields("best - "+args)...)
		assert.Equal(t, outcome{2, "", got.stderr}, got, args)
		assert.Contains(t, got.stderr, want, args)
	}
	assert.Contains(t, invoke(diceRules+diceScript, "best", "-", "--maximize", "hit").stderr, "no choices")
	impossible := invoke(smithy, strings.Fields("best - --maximize damage --require weight<5 --budget 100")...)
	assert.Equal(t, 1, impossible.code)
	assert.Contains(t, impossible.stderr, "has weight at 10")
}
