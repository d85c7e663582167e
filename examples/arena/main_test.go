package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func story(t *testing.T, seed uint64) string {
	var out strings.Builder
	require.NoError(t, play(&out, seed))
	return out.String()
}

func TestTheSeedAloneDecidesTheFight(t *testing.T) {
	assert.Equal(t, story(t, 1), story(t, 1))
	assert.NotEqual(t, story(t, 1), story(t, 2))
}

func TestEveryMechanicShowsAndTheDeadStayDead(t *testing.T) {
	var all string
	for seed := range uint64(5) {
		text := story(t, seed)
		for _, death := range regexp.MustCompile(`(\w+) dies\n`).FindAllStringSubmatchIndex(text, -1) {
			assert.NotRegexp(t, text[death[2]:death[3]]+` (uses|takes|dies|stands)`, text[death[1]:], "seed %d", seed)
		}
		all += text
	}
	for _, want := range []string{
		"Ada uses bash", "Ada uses cleave", "Mira uses fireball", "Grok uses smash", "Mira is shielded", "is chilled",
		"Grok is stunned", "Grok burns", `takes \d+ from Fang`, "Grok dies", "finds a ring", `and [1-9]\d* gold`,
	} {
		assert.Regexp(t, want, all)
	}
	assert.NotRegexp(t, `Fang stands.* [1-9]\d* gold`, all, "a pet's gold goes to its master")
}

func TestTheTooltipShowsTheMagesNumbers(t *testing.T) {
	text := story(t, 1)
	assert.Regexp(t, `Mira's fireball: Deals [1-9]\d* `, text)
	assert.Regexp(t, `it would take [1-9]\d* health from Grok`, text)
}

// The generated names must be current. The script in testdata pins the numbers of gear, the set, the aura, shields and stuns.
func TestTheSameFilesRunUnderTheCommand(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("the go command is not available:", err)
	}
	command := filepath.Join(t.TempDir(), "gauge.exe")
	run := func(program string, args ...string) string {
		out, err := exec.Command(program, args...).CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
	run("go", "build", "-o", command, "../../cmd/gauge")
	run(command, "check", "--strict", "rules/*.yaml")
	current, err := os.ReadFile("names/names.go")
	require.NoError(t, err)
	assert.Equal(t, run(command, "gen", "rules/*.yaml", "--package", "names"), strings.ReplaceAll(string(current), "\r\n", "\n"), "run go generate")
	run(command, "run", "rules/*.yaml", "testdata/mechanics.yaml")
	assert.Contains(t, run(command, "sim", "rules/*.yaml", "--runs", "20"), "fireball > hit")
}
