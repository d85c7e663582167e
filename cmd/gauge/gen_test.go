package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const sampleFolder = "./internal/generate/sample"

func readText(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// The tests in that folder run the code.
func TestTheGeneratedSampleIsCurrent(t *testing.T) {
	got := invoke("", "gen", sampleFolder+"/testdata/rules.yaml", "--package", "sample")
	assert.Equal(t, outcome{stdout: readText(t, sampleFolder+"/names.go")}, got, "run go generate in %s", sampleFolder)
}

func TestAWrongOrMissingArgumentDoesNotCompile(t *testing.T) {
	var marked, refused []string
	for i, line := range strings.Split(readText(t, sampleFolder+"/testdata/wrong/wrong.go"), "\n") {
		if strings.Contains(line, "// wrong:") {
			marked = append(marked, strconv.Itoa(i+1))
		}
	}
	output, err := exec.Command("go", "build", "-gcflags=-e", sampleFolder+"/testdata/wrong").CombinedOutput()
	require.Error(t, err)
	for _, match := range regexp.MustCompile(`wrong\.go:(\d+):`).FindAllStringSubmatch(string(output), -1) {
		refused = append(refused, match[1])
	}
	assert.Equal(t, marked, slices.Compact(refused), "%s", output)
}

func TestCodeCompilesForNoRulesAndForNamesThatClashWithItsOwn(t *testing.T) {
	for _, rules := range []string{"{}", `
templates: {"a\u202eb": {attributes: {Bind: 1, _: 1, __: 1}}}
instants: {x: Bind@role += $param + $Param + $role, X: [], role: Bind@instant += 1, x_instant: []}
effects: {role: {}, effect: {}}`,
	} {
		path := filepath.Join(t.TempDir(), "names.go")
		require.Equal(t, outcome{}, invoke(rules, "gen", "-", "--package", "gauge", "-o", path))
		output, err := exec.Command("go", "build", path).CombinedOutput()
		assert.NoError(t, err, "%s", output)
	}
}

func TestGenReplacesOnlyItsOwnFileAndOnlyWhenAllIsWell(t *testing.T) {
	inFolderWith(t, "mine.go", "package mine")
	assert.Equal(t, outcome{}, invoke("{}", "gen", "-", "--package", "old", "-o", "names.go"))
	assert.Equal(t, outcome{}, invoke("{}", "gen", "-", "--package", "names", "-o", "names.go"))
	written := readText(t, "names.go")
	assert.Contains(t, written, "\npackage names\n")
	for _, c := range []struct{ rules, name, file, want string }{
		{"{}", "names", "mine.go", "mine.go was not written by gauge gen"},
		{"{}", "func", "names.go", `"func" cannot be the name of a Go package`},
		{"{}", "", "names.go", "--package names"},
		{"effects: {e: {extends: nothing}}", "names", "names.go", "stdin:1:"},
	} {
		got := invoke(c.rules, "gen", "-", "--package", c.name, "-o", c.file)
		assert.Equal(t, 2, got.code)
		assert.Contains(t, got.stderr, c.want)
	}
	assert.Equal(t, written, readText(t, "names.go"))
	assert.Equal(t, "package mine", readText(t, "mine.go"))
}

func TestEverySubcommandUsesTheStandIns(t *testing.T) {
	inFolderWith(t, "game.yaml", `
stand_ins: {twice($x): Factor * $x, draw: [Hand += 1], best: max}
templates:
  hero:
    attributes: {Hand: 0, Score: twice(Hand), Aura: {reduce: best}}
    triggers: [{becomes: Hand == 0, do: draw}]
script: [spawn a hero, tick, expect a Score is 2 within 1, print a Score as score]
choices: {Factor: [2, 3]}
constants: {Factor: 2}`)
	for _, args := range []string{
		"run game.yaml", "check --strict game.yaml", "sim game.yaml --runs 2", "explain game.yaml a Score", "graph game.yaml a",
		"sweep game.yaml a --vary Hand=1..2 --print Score", "repl game.yaml", "gen game.yaml --package names",
	} {
		got := invoke("", strings.Fields(args)...)
		assert.Zero(t, got.code, args)
		assert.Empty(t, got.stderr, args)
	}
	assert.Equal(t, outcome{stdout: "3\n"}, invoke("", "run", "game.yaml", "--choose", "Factor=3"))
	assert.Zero(t, invoke("", "best", "game.yaml", "--maximize", "score", "--budget", "200").code)
}
