package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

type outcome struct {
	code           int
	stdout, stderr string
}

func invoke(stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := execute(newApp(strings.NewReader(stdin), &stdout, &stderr), args)
	return outcome{code, stdout.String(), stderr.String()}
}

// inFolderWith moves the test to a new folder with the given names and contents.
func inFolderWith(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		require.NoError(t, os.WriteFile(files[i], []byte(files[i+1]), 0o600))
	}
}

func TestScenariosPassHoweverTheyAreSaved(t *testing.T) {
	paths, err := filepath.Glob("../../scenarios/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			clean := invoke(string(data), "run", "-")
			require.Zero(t, clean.code, clean.stderr)
			assert.Zero(t, invoke("", "check", path).code)

			windows, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(string(data), "\n", " \r\n"))
			require.NoError(t, err)
			assert.Equal(t, clean, invoke(windows, "run", "-"))
		})
	}
}

func TestRunKeepsItsStreamsAndExitCodes(t *testing.T) {
	for file, want := range map[string]outcome{
		"{}":                                  {},
		"":                                    {0, "", "stdin:1:1: warning: the file is empty, so it adds no rules; write {} if that is meant\n"},
		"script: |\n  spawn a\n  print a 1\n": {0, "1\n", ""},
		"script: |\n  spawn a\n  print a 1\n  expect a 1 is 2\n  print a 3": {1, "1\n", "stdin:4:3: error: expect failed: 1 of a is 1, not 2\n"},
		"script: |\r\n\r\n  print a 1\r\n":                                  {1, "", "stdin:3:9: error: unknown entity \"a\"\n"},
		"script: |\n  spawn a\n  print a 1\n  pirnt a 2\ntag: 1": {2, "", "stdin:4:3: error: unknown command \"pirnt\" (did you mean print?)\n" +
			"stdin:5:1: error: unknown key \"tag\" in a rule file (did you mean tags?)\n"},
		"script: [spawn a, print a 1, base a X, tick 5%]": {2, "", "stdin:1:38: error: a number is missing; write: base E ATTRIBUTE NUMBER\n" +
			"stdin:1:45: error: 5% is a percentage; write it as a fraction, 0.05\n"},
		"script: [spawn a, '! base a X', print a 1, base a X NaN]": {1, "1\n", "stdin:1:53: error: NaN is not a finite number\n"},
		"script: [spawn a, despawn a, print a X]":                  {0, "0\n", "stdin:1:36: warning: entity \"a\" has been despawned, so its attributes read 0\n"},
	} {
		assert.Equal(t, want, invoke(file, "run", "-"), file)
	}
}

func TestFilesAreOneRuleSetAndScriptsRunInOrder(t *testing.T) {
	inFolderWith(t, "a.yaml", "script: [spawn x t, print x A]", "b.json", `{"templates": {"t": {"attributes": {"A": 1}}}, "script": "print x A + 1\nprint y A"}`)
	assert.Equal(t, outcome{1, "1\n2\n", "b.json:1:80: error: unknown entity \"y\"\n"}, invoke("", "run", "a.yaml", "*.json"))
}

const levels = `
templates:
  hero: {attributes: {Level: {base: 1, max: 20}, Power: Level * 2 + Might@Pet, Luck: 7}}
  pet: {attributes: {Might: 100}}
script: |
  spawn hero hero
  spawn cat pet
  link hero Pet cat
  print hero Power
`

func TestBadArgumentsExitWith2AndSayWhatToWrite(t *testing.T) {
	for args, want := range map[string]string{
		"run":                                              "gauge run FILE...",
		"rnu -":                                            "run",
		"run --fast -":                                     "unknown flag",
		"repl -":                                           "must come from files",
		"run nothing.yaml":                                 "nothing.yaml:1:1: error: cannot read",
		"explain - hreo Power":                             "did you mean hero?",
		"explain - hero Powr":                              "did you mean Power?",
		"explain - hero Power{X}":                          "unknown tag",
		"explain - hero Power -d -1":                       "negative",
		"graph - hero -f png":                              "dot or mermaid",
		"sweep - hero":                                     "--vary Level=1..20",
		"sweep - hero --vary Levl=1..2":                    "did you mean Level?",
		"sweep - hero --vary Level=1,5..2":                 "decimal comma",
		"sweep - hero --vary Level=1..2 --step 0":          "above 0",
		"sweep - hero --vary Level=0..1e300":               "limit",
		"sweep - hero --vary Level=1..2 -p Powr":           "did you mean Power?",
		"sweep - hero --vary Level=1..2 -p flor(1)":        "did you mean floor?",
		"sweep - hero --vary Power=1..2 -p Luck":           "has the formula Level * 2 + Might@Pet, so its base is only an offset",
		"sweep - hero --vary Level=1..2 --vary Level=3..4": "Level twice",
		"sweep - hero --vary Level=1..1 --vary Luck=3..4":  "only one row",
		"sweep - hero --vary Luck=1..2":                    "--print",
	} {
		got := invoke(levels, strings.Fields(args)...)
		assert.Equal(t, 2, got.code, args)
		assert.Empty(t, got.stdout, args)
		assert.Contains(t, got.stderr, want, args)
	}
}

func TestSweep(t *testing.T) {
	for args, want := range map[string]string{
		"--vary Level=1..3":                                          "Level,Power\n1,102\n2,104\n3,106\n",
		"--vary Level=3..0 --step 2 --template":                      "Level,Power\n3,6\n1,2\n",
		"--vary Level=-0.1..0.3 --step 0.2 -p Luck":                  "Level,Luck\n-0.1,7\n0.1,7\n0.3,7\n",
		"--vary Level=1..3 --vary Luck=0.7..0.1":                     "Level,Luck,Power\n1,0.7,102\n2,0.4,104\n3,0.1,106\n",
		"--vary Level=0..5 --vary Luck=0..50 --step 2 -p Level+Luck": "Level,Luck,Level+Luck\n0,0,0\n2,20,22\n4,40,44\n",
		"--vary Level=5..5 -p Might@Pet -p Level^2":                  "Level,Might@Pet,Level^2\n5,100,25\n",
	} {
		assert.Equal(t, outcome{0, want, ""}, invoke(levels, strings.Fields("sweep - hero -f csv "+args)...), args)
	}
	assert.Contains(t, invoke(levels, "sweep", "-", "hero", "--vary", "Might=1..2", "-p", "Power").stderr, `warning: hero has no attribute "Might"`)
	assert.Contains(t, invoke(levels, "sweep", "-", "hero", "--vary", "Level=19..30").stderr, "clamp a base of 21 to 20")
}

func TestExplainLooksAtTheMomentAScriptFails(t *testing.T) {
	got := invoke(levels+"  expect hero Power is 0\n  base hero Level 9\n", "explain", "-", "hero", "Power")
	assert.Zero(t, got.code)
	assert.Contains(t, got.stdout, "102")
	assert.NotRegexp(t, `(?m)^102$`, got.stdout, "the script's own output is left out")
	assert.Contains(t, got.stderr, "stdin:10:3: warning: the script stops here")
}

func TestCheckFailsOnWarningsOnlyWhenStrict(t *testing.T) {
	warning := "stdin:1:7: warning: tag A is unused: no modifier or query has it\n"
	assert.Equal(t, outcome{0, "", warning}, invoke("tags: A", "check", "-"))
	assert.Equal(t, outcome{1, "", warning}, invoke("tags: A", "check", "--strict", "-"))
	assert.Equal(t, outcome{}, invoke(levels, "check", "--strict", "-"))
	assert.Equal(t, 1, invoke("script: despawn a", "check", "-").code)
	assert.Equal(t, 2, invoke("tag: A", "check", "-").code)
}

func TestThePromptGoesOnAfterAFailure(t *testing.T) {
	inFolderWith(t, "f.yaml", levels+"effects: {nap: {duration: 90s, stacking: stack}}")
	got := invoke("list\nprint cta 1\n\napply cat nap\napply cat nap\ntick 1s\nreload\nlist cat # it\nquit\nprint cat 1", "repl", "-s", "f.yaml")
	assert.Equal(t, outcome{1, "102\ncat\nhero\nMight       100\neffect nap  2 stacks, 1m29s left\n", "input:2:7: error: unknown entity \"cta\" (did you mean cat?)\n"}, got)
}

func TestHelpTeachesWithExamplesThatWork(t *testing.T) {
	root := rootCommand(newApp(nil, nil, nil))
	_, sample, _ := strings.Cut(root.Long, "hero.yaml:\n")
	sample, _, _ = strings.Cut(sample, "\n\n")
	inFolderWith(t, "hero.yaml", sample)
	for line := range strings.Lines(root.Example) {
		got := invoke("", strings.Fields(line)[1:]...)
		assert.Equal(t, outcome{0, got.stdout, ""}, got, line)
		assert.Contains(t, got.stdout, "300", line)
	}
	for _, command := range root.Commands() {
		assert.Contains(t, invoke("", command.Name(), "--help").stdout, "Examples:\n  gauge "+command.Name())
	}
	assert.Regexp(t, `^gauge version \S+\n$`, invoke("", "--version").stdout)
}

func TestGraphAndSweepShowWhatOnlyTagsReach(t *testing.T) {
	const sword = `
tags: [FIRE]
templates:
  sword:
    attributes: {Level: 1, Damage: {parts: [added], formula: added * 2}}
    modifiers: Damage.added{FIRE} += Level
`
	assert.Equal(t, outcome{0, "Level,Damage{FIRE},Damage.added{FIRE}\n1,2,1\n2,4,2\n", ""}, invoke(sword, "sweep", "-", "sword", "--vary", "Level=1..2", "-f", "csv"))
	assert.Equal(t, outcome{0, `flowchart LR
  subgraph e0["sword"]
    n0["Damage = 0"]
    n1["Damage{FIRE} = 2"]
    n2["Damage.added = 0"]
    n3["Damage.added{FIRE} = 1"]
    n4["Level = 1"]
  end
  n2 --> n0
  n3 --> n1
  n4 --> n3
`, ""}, invoke(sword, "graph", "-", "sword", "-f", "mermaid"))
}

func TestNamesDoNotSteerTheTerminal(t *testing.T) {
	got := invoke("spawn a\x1bc\nbase a\x1bc B\x1bc 1\nlist\nlist\ta\x1bc\nexplain a\x1bc `B\x1bc`", "repl")
	assert.Equal(t, outcome{0, "a c\nB c  1\n`B c` of a c is 1\n  base 1 -> 1\n", ""}, got)
}

func TestTabFinishesACommandWithItsSpace(t *testing.T) {
	app := newApp(nil, nil, nil)
	runner, _, err := app.load(nil)
	require.NoError(t, err)
	s := session{app: app, runner: runner}
	for typed, want := range map[string][]string{"sp": {"spawn "}, "li": {"link", "list"}} {
		_, got, _ := s.complete(typed, len(typed))
		assert.Equal(t, want, got)
	}
}

func TestTypedNamesAreComposedAsFilesAre(t *testing.T) {
	const rules, hero, sante = "templates: {h\u00e9ros: {attributes: {Sant\u00e9: 5, Twice: Sant\u00e9 * 2}}}", "he\u0301ros", "Sante\u0301"
	for _, args := range [][]string{
		{"explain", "-", hero, sante},
		{"graph", "-", hero, "--of", sante},
		{"sweep", "-", hero, "--vary", sante + "=1..2", "-p", sante + "+1"},
	} {
		got := invoke(rules, args...)
		assert.Equal(t, outcome{0, invoke(rules, composed(args)...).stdout, ""}, got, args)
	}
	var out strings.Builder
	app := newApp(strings.NewReader(rules), &out, &out)
	runner, _, err := app.load([]string{"-"})
	require.NoError(t, err)
	s := session{app: app, runner: runner}
	s.take("spawn a " + hero)
	s.take("print a " + sante)
	assert.Equal(t, "5\n", out.String())
}

func TestAPastedTabIsABlankAndAPressedOneCompletes(t *testing.T) {
	for arrives, want := range map[string]string{
		"\t": "\t", "sp\t": "sp\t", "sp\t\t": "sp\t\t",
		"\tbase\ta\t\tStr\t5\t\rprint\ta 1\r": " base a  Str 5 \rprint a 1\r",
	} {
		got, err := io.ReadAll(pasteReader{strings.NewReader(arrives)})
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}

const party = `
constants: {Bonus: 3}
groups: {fading: [1, 0.5]}
effects: {burn: {duration: 5s, stacking: stack, labels: dot}}
templates:
  unit:
    attributes: {Luck: 2, Heat: stacks(burn) * Bonus, Best: max(Luck@Party) + count(@Party)}
    modifiers: [Armor += Heat group fading, Armor += Best group fading]
script: [spawn a unit, spawn b unit, base b Luck 9, link a Party b, apply a burn, apply a burn]
`

func TestGraphShowsConstantsStacksCountsAndGroups(t *testing.T) {
	diagram := invoke(party, "graph", "-", "a", "--of", "Armor", "-f", "mermaid").stdout
	for _, node := range regexp.MustCompile(`(n\d)\["(.*)"\]`).FindAllStringSubmatch(diagram, -1) {
		diagram = strings.ReplaceAll(diagram, node[1], node[2])
	}
	assert.ElementsMatch(t, []string{
		`  Heat = 6 -->|"×0.5"| Armor = 13`, "  Best = 10 --> Armor = 13",
		"  stacks(burn) = 2 --> Heat = 6", "  Bonus = 3 --> Heat = 6",
		`  Luck = 9 -->|"max@Party"| Best = 10`, "  count(@Party) = 1 --> Best = 10",
	}, regexp.MustCompile(".*-->.*").FindAllString(diagram, -1))
}

func TestExplainTakesEveryKindOfReference(t *testing.T) {
	for reference, want := range map[string]string{
		"Bonus":           "Bonus is a constant\nBonus = 3\n",
		"stacks(dot)":     "burn on a: 2 stacks, 5s left\nstacks(dot) = 2\n",
		"count(@Party)":   "b\ncount(@Party) = 1\n",
		"min(Luck@Party)": "Luck of b is 9\n  base 9 -> 9\nmin(Luck@Party) = 9\n",
	} {
		assert.Equal(t, outcome{0, want, ""}, invoke(party, "explain", "-", "a", reference))
	}
}

func TestAConstantCanBePrintedAndVariedButNotWeighed(t *testing.T) {
	assert.Equal(t, outcome{0, "Luck,Luck*Bonus\n2,6\n", ""}, invoke(party, "sweep", "-", "a", "--vary", "Luck=2..2", "-p", "Luck*Bonus", "-f", "csv"))
	assert.Equal(t, outcome{0, "Bonus,Luck,Luck*Bonus\n1,4,4\n2,5,10\n", ""},
		invoke(party, strings.Fields("sweep - a --vary Bonus=1..2 --vary Luck=4..5 -p Luck*Bonus -f csv")...))
	for _, args := range []string{"sim - --vary a:Bonus=1..2", "sim - --weigh a:Bonus=1"} {
		assert.Contains(t, invoke(party, strings.Fields(args)...).stderr, "Bonus is a constant", args)
	}
}
