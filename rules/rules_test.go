package rules_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
)

func text(yaml string) rules.Source { return rules.Reader("f.yaml", strings.NewReader(yaml)) }

func loaded(t *testing.T, sources ...rules.Source) *gauge.Engine {
	t.Helper()
	e := gauge.New()
	require.NoError(t, rules.Load(e, sources...))
	return e
}

func spawn(t *testing.T, e *gauge.Engine, name string) gauge.Attributes {
	t.Helper()
	template, ok := e.Template(name)
	require.True(t, ok)
	entity, err := e.Spawn(template)
	require.NoError(t, err)
	return entity
}

func problems(t *testing.T, sources ...rules.Source) rules.Problems {
	t.Helper()
	var found rules.Problems
	require.ErrorAs(t, rules.Load(gauge.New(), sources...), &found)
	return found
}

func TestEveryKeyReachesTheEngine(t *testing.T) {
	want := gauge.New()
	require.NoError(t, want.LoadRules(gauge.Rules{
		Tags:   []gauge.Tag{{Name: "HOT"}, {Name: "FIRE", Implies: []string{"HOT"}}},
		Curves: []gauge.Curve{{Name: "c", Kind: expr.Linear, Points: []expr.Point{{X: 1, Y: 2}, {X: 3, Y: 4}}}},
		Templates: []gauge.TemplateSpec{{Name: "a"}, {
			Name: "b", Extends: "a", Strict: true,
			Attributes: []gauge.Attribute{
				{Name: "N", Merge: true, Base: gauge.Number(5)},
				{Name: "F", Merge: true, Formula: "c(N)"},
				{Name: "P", Merge: true, Base: gauge.Number(1), Min: gauge.Number(0), Max: gauge.Formula("F"), Pool: gauge.PoolRatio, Round: gauge.RoundCeil},
				{Name: "D", Merge: true, Formula: "x", Reduce: gauge.ReduceMax, Parts: []gauge.Part{{Name: "x", Reduce: gauge.ReduceProduct}}},
			},
			Modifiers: []gauge.Modifier{{Attribute: "N", Tags: "FIRE", Op: gauge.Override, Value: gauge.Formula("F"), When: "P", Priority: 2}},
		}},
		Instants: []gauge.InstantSpec{{Name: "i", Lines: []string{"N += 1", "P = 2"}}},
		Effects: []gauge.EffectSpec{{
			Name: "e", Duration: gauge.Number(90), Every: gauge.Number(0.1), Params: map[string]float64{"p": 3},
			Stacking: gauge.StackingStack, Per: "caster", MaxStacks: 4, RestartPeriod: true,
			Modifiers: []gauge.Modifier{{Attribute: "N", Op: gauge.More, Value: gauge.Formula("$p")}},
			Do:        []string{"P -= 1"}, OnApply: []string{"P -= 2"}, OnEnd: []string{"P -= 3"},
			Requires: []string{"P > 0"}, Until: "P < 1", EndsWith: "caster", Labels: []string{"x", "y"},
		}, {Name: "f", Clock: "turn", Duration: gauge.Formula("N"), Stacking: gauge.StackingStrongest, Rank: gauge.Formula("F")}},
	}))
	got := loaded(t, text(`
tags: [HOT, {FIRE: HOT}]
curves: {c: {kind: linear, points: [[1, 2], ["3", 4]]}}
templates:
  a:
    modifiers:
    extends: null
  b:
    extends: a
    strict: true
    attributes:
      N: "5"
      F: c(N)
      P: {base: 1, min: 0, max: F, pool: ratio, round: ceil}
      D: {formula: x, reduce: max, parts: {x: product}}
    modifiers: N{FIRE} = F when P priority 2
instants: {i: N += 1; P = 2}
effects:
  e: {duration: 1m30s, every: 100ms, params: {p: 3}, stacking: stack, per: caster, max_stacks: 4, restart_period: true,
      modifiers: N more $p, do: P -= 1, on_apply: [P -= 2], on_end: P -= 3, requires: P > 0, until: P < 1,
      ends_with: caster, labels: [x, y]}
  f: {clock: turn, duration: N, stacking: strongest, rank: F}
`))
	assert.Equal(t, want.Rules(), got.Rules())
}

// In each case, § marks where the problem must be reported.
func TestEachProblemIsReportedOnceAtItsCharacter(t *testing.T) {
	attribute := func(row string) string { return "templates:\n  t:\n    attributes:\n      " + row }
	modifier := func(line string) string { return "tags: FIRE\ntemplates:\n  t:\n    modifiers:\n      - " + line }
	effect := func(keys string) string { return "effects:\n  e: {" + keys + "}" }
	for marked, cause := range map[string]string{
		"§template: {}":                 "did you mean templates?",
		"§zzz: {}":                      "the choices are abilities, choices, constants",
		"§- a":                          "must be a map",
		"templates: §[a]":               "not a list",
		"templates: {t: {extends: §u}}": `"u"`,
		"templates: {t: {strict: §1}}":  "true or false",
		"templates: {t: {}}\n---\ntemplates: {§t: {}}": "already defined at f.yaml:1:13",
		"tags: [A, §a]":                                        "already declared",
		"tags: [A, B]\n---\ntags: {§A: B}":                     "implies other tags",
		"tags: [A, {§B: [C]}]":                                 `"C"`,
		"curves: {§c: {points: [[1, 2]]}}":                     "needs a kind",
		"curves: {c: {kind: §setp, points: [[1,2]]}}":          "did you mean step?",
		"curves: {c: {kind: step, points: [§[1,5, 2]]}}":       "decimal comma",
		"curves: {c: {kind: step, points: [[2, 1], [§1, 1]]}}": "curve c: x must rise from point to point, but 1 comes after 2",
		"curves: {§c: {kind: step}}":                           "needs points",
		"curves: {c: {kind: step, points: [[§f(1, 2)]]}}":      "split",
		"tags: A§, B": "as in [A, B]",
		"effects:\n  e:\n    labels: fire§, magic":         "as in [fire, magic]",
		"templates:\n  t:\n    strict§:true":               "space after this colon",
		attribute("A§:1\n      B:2"):                       "space after this colon",
		attribute("Damage§{FIRE}: 5"):                      "under modifiers",
		attribute("A: §- 5"):                               "a minus right before",
		modifier("A += 1\n        §B += 2"):                "YAML joins",
		"instants:\n  i:\n    A = 1\n    §B = 2":           "YAML joins",
		attribute("A: §1,5"):                               "decimal comma",
		attribute("A: §15%"):                               "0.15",
		attribute("A: §−5"):                                "typographic minus",
		attribute("A: 3 §– B"):                             "typographic minus",
		attribute("A: §“5”"):                               "typographic quote",
		attribute("A: §.nan"):                              "not a finite",
		attribute("A:§"):                                   "not nothing",
		effect("every: 1, do: A = 1, duration: §"):         "not nothing",
		attribute("A: §[1]"):                               "not a list",
		attribute("é: é + §flor(é)"):                       "did you mean floor?",
		attribute(`A: "\u00e9 + §flor(1)"`):                "flor",
		attribute("A: >\n        1 +\n        §flor(2)"):   "flor",
		attribute("A: {base: §B}"):                         "not a number",
		attribute("A: {§bsae: 1}"):                         "did you mean base?",
		attribute("A: {max: §5%, pool: clamp}"):            "percentage",
		attribute("A: {max: 1 + §f(B)}"):                   `"f"`,
		attribute("A: {round: §flor}"):                     "floor",
		attribute("A: {reduce: §summ}"):                    "sum",
		attribute("A: {pool: §clamp}"):                     "max",
		attribute("A: 1\n      §A: 2"):                     "duplicate",
		attribute("caf§\xe9: 1"):                           "UTF-8",
		attribute("§\u00a0A: 1"):                           "no-break",
		modifier("A §** 2"):                                "",
		modifier("A += 1 when §flor(B)"):                   "flor",
		modifier("A += B{§FIER}"):                          "did you mean FIRE?",
		modifier("A{§FIER} += 1"):                          "did you mean FIRE?",
		modifier("§A += B ? 1 : 0"):                        "quotes",
		"instants:\n  i: |\n    A = 1\n\n    B = §flor(2)": "flor",
		"instants: {i: A = 1; B = §flor(2)}":               "flor",
		effect("clock: turn, duration: §6s"):               "has a unit",
		effect("duration: §2 days"):                        "not a duration",
		effect("duration: §-1s"):                           "duration",
		effect("stacking: §stak"):                          "stack",
		effect("max_stacks: §1.5"):                         "whole number",
		effect("params: {p: §5%}, modifiers: A += $p"):     "percentage",
		effect("requires: [A, §flor(A)]"):                  "flor",
		effect("on_end: [A = 1, B = §flor(A)]"):            "flor",
		attribute("A: §{base: 1\n      B: 2"):              "this { is never closed",
		attribute("A: §{base: 1, parts: [a,\n        b]  # }\n\n      B: {base: 2}"): "this { is never closed",
		"tags: §[A, B\ntemplates: {}":                                                          "this [ is never closed",
		"instants:\n  i: §[A = 1,\n  j:\n    - A = 1":                                          "this [ is never closed",
		"tags: §[A, B":                                                                         "this [ is never closed",
		"tags: [A, B§}":                                                                        "close the bracket",
		"effects: {e: {per: a\n  rank§: 1}}":                                                   "missing comma",
		"instants: {i: [do self take§{*} $amount=1]}":                                          "quotes",
		"instants: {i: [§do self take $amount=min(a, b)]}":                                     "quotes",
		"instants:\n  i:\n    - §$x = A ? 1 : 0":                                               "quotes",
		"groups: {g: [1, §0,5]}":                                                               "decimal point",
		"groups: {§g: []}":                                                                     "needs a list of weights",
		"abilities: {a: {charges: §0}}":                                                        "at least 1",
		"abilities: {a: {cost: §40}}":                                                          "{Mana: 40}",
		"abilities: {a: {cast: §2s, clock: turn}}":                                             "has a unit",
		"renamed: {attributes: {A: B}}\n---\nrenamed: {attributes: {§A: C}}":                   "already renamed to B at f.yaml:1:24",
		"tables: {§t.csv: {rows: templates}}":                                                  "no folder",
		effect("triggers: {§aftre: i}"):                                                        "did you mean after?",
		effect("triggers: {after: i, as: §@attacker}"):                                         "cannot start a value with @",
		effect("triggers: {after: 'i§{FIRE}'}"):                                                "under the key tags",
		effect("triggers: {becomes: A, do: B = 1, §C = 1}"):                                    "has no value",
		effect("clock: turn, triggers: {becomes: 1, cooldown: §1s}"):                           "has a unit",
		effect("extends: f, duration: §6s") + "\n  f: {clock: turn}":                           "has a unit",
		effect("triggers: [{becomes: A, do: end}, {becomes: B, do: [A = 1, B = §flor(1)]}]"):   "flor",
		effect("triggers: {after: §tke, do: end}") + "\ninstants: {take: }":                    "did you mean take?",
		effect("triggers: {after: i, tags: §FIER, do: end}") + "\ninstants: {i: }\ntags: FIRE": "FIRE",
		effect("triggers: {becomes: A, chance: 1 - §flor(1), do: end}"):                        "flor",
		effect("params: {p: 1 + §flor(1)}"):                                                    "flor",
		effect("on_expire: apply self §nothing"):                                               "nothing",
		effect("extends: §f"):                                                                  `"f"`,
		effect("period_rate: 1 + §flor(1)"):                                                    "flor",
		attribute("A: 1 + §random()"):                                                          "snapshot",
		"instants:\n  i:\n    A = 1\n    §do self i":                                           "YAML joins",
		"abilities: {a: {cost: {Mana: 2 * §flor(1)}}}":                                         "flor",
		"abilities: {a: {interrupt: §flor(1), cast: 1}}":                                       "flor",
		"constants: {A: 1, B: A + §flor(1)}":                                                   "flor",
		"renamed: {attributes: {§A: B}}\ntemplates: {t: {attributes: {A: 1}}}":                 "A",
		"renamed: {params: {e: {§p: q}}}\neffects: {e: {params: {p: 1}}}":                      "p",
		"constants: {A: 1}\ntemplates: {t: {attributes: {§A: 2}}}":                             "constant",
		"choices: {§c: {}}":                                                                    "nothing to choose from",
		"choices: {§c: {each: apply p *}}":                                                     "needs the key of",
		"choices: {c: {each: §apply p, of: x}}":                                                "a line with a *",
		"choices: {c: {each: apply p *, of: x, take: §0}}":                                     "at least 1",
		"choices: {c: 1}\n---\nchoices: {§c: 2}":                                               "already defined",
		"stand_ins: {draw: §}":                                                                 "[] for none",
		attribute("Flying: §yes"):                                                              "write true",
		attribute("Strength: 1\n      A: 2 * §Strenght"):                                       "did you mean Strength?",
		"instants: {i: [A = 1, §B = A]}":                                                       "then",
		"curves: {c: {kind: step, points: [[1, §2 * Top]]}}":                                   "Top",
		effect("max_stacks: 1 + §flor(1)"):                                                     "flor",
		effect("every: 1, do: A = 1, first: 1 + §flor(1)"):                                     "flor",
		effect("text: 'Deals {§flor(1)} damage'"):                                              "flor",
		effect("triggers: {becomes: 1, every: 1 + §flor(1), do: end}"):                         "flor",
		effect("triggers: {after: §apply nothing, do: end}"):                                   "nothing",
		"abilities: {a: {charges: 1 + §flor(1)}}":                                              "flor",
		"instants: {i: {do: A = 1, text: 'a {§flor(1)}'}}":                                     "flor",
		"templates: {t: {text: 'a {§flor(1)}'}}":                                               "flor",
		"templates: {t: {attributes: {A: {max: 1}}}, u: {extends: t, attributes: {§A: 2}}}":    "",
		"script: >\n  §spawn a\n  spawn b":                                                     "script: |",
		"script:\n  - §add a s: A += 1":                                                        "quotes",
	} {
		before, after, _ := strings.Cut(marked, "§")
		place := fmt.Sprintf("f.yaml:%d:%d: ", strings.Count(before, "\n")+1, len([]rune(before[strings.LastIndex(before, "\n")+1:]))+1)
		for _, ending := range []string{"\n", "\r\n"} {
			err := rules.Check(gauge.New(), text(strings.ReplaceAll(before+after, "\n", ending)))
			if !assert.ErrorContains(t, err, cause, marked) ||
				!assert.True(t, strings.HasPrefix(err.Error(), place) && !strings.Contains(err.Error(), "\n"), "%s\nwant one at %s, got %v", marked, place, err) {
				break
			}
		}
	}
}

func TestProblemsOfFilesAndEngineComeTogetherInOrder(t *testing.T) {
	found := problems(t, rules.FS(fstest.MapFS{
		"a.yaml": {Data: []byte("templates:\n  t: {attributes: {A: flor(1), B: 5%}}\nefects: {}")},
		"b.json": {Data: []byte(`{"instants": {"i": "A ="}}`)},
	}, "*.yaml", "missing.yaml", "*"))
	var places []string
	for _, p := range found {
		places = append(places, fmt.Sprint(p.File, ":", p.Line))
	}
	assert.Equal(t, []string{"a.yaml:2", "a.yaml:2", "a.yaml:3", "missing.yaml:1", "b.json:1"}, places)
	assert.ErrorIs(t, found, fs.ErrNotExist)
	var fault *expr.Error
	assert.ErrorAs(t, found, &fault)
}

func TestUnreadableSourcesAreProblems(t *testing.T) {
	broken := errors.New("broken")
	assert.ErrorIs(t, problems(t, rules.Reader("r", iotest.ErrReader(broken))), broken)
	assert.ErrorContains(t, problems(t, rules.Files(t.TempDir())), "directory")
	assert.ErrorContains(t, problems(t, rules.FS(fstest.MapFS{})), "give a file name")
}

func TestTheListOfProblemsIsBounded(t *testing.T) {
	found := problems(t, text("instants:\n  i:\n"+strings.Repeat("    - [x]\n", 5000)))
	assert.Len(t, found, 1001)
	assert.ErrorContains(t, found[1000], "not shown")

	found = problems(t, text("instants:\n  i:\n"+strings.Repeat("    - A = flor(1)\n", 500)))
	assert.ErrorContains(t, found[len(found)-1], "not shown", "the engine stops sooner")
}

func TestOneProblemDoesNotHideAnother(t *testing.T) {
	assert.Len(t, problems(t, text("zzz: 1\ncurves: {c: {}, d: {kind: step, points: []}}")), 4)
}

func TestOtherSpellingsMeanTheSame(t *testing.T) {
	for other, plain := range map[string]string{
		"templates: {t: {attributes: {A: true, B: {base: False}}}}": "templates: {t: {attributes: {A: 1, B: 0}}}",
		"templates: {t: {modifiers: ['', A += 1]}}":                 "templates: {t: {modifiers: A += 1}}",
		"templates: {t: {strict: yes}, u: {strict: Off}}":           "templates: {t: {strict: true}, u: {}}",
		"effects: {e: {per: '@caster', ends_with: '@caster'}}":      "effects: {e: {per: caster, ends_with: caster}}",
	} {
		assert.Equal(t, loaded(t, text(plain)).Rules(), loaded(t, text(other)).Rules(), other)
		assert.NoError(t, compileSchema(t).Validate(parse(t, other)), other)
	}
}

func TestFilesUseWhatLaterOnesDefine(t *testing.T) {
	e := loaded(t,
		text("tags: FIRE\ntemplates: {child: {extends: parent, modifiers: 'A{FIRE} += c(1)'}}"),
		text("tags: [fire]\ntemplates: {parent: {attributes: {A: 1}}}\n---\ncurves: {c: {kind: step, points: [[0, 2]]}}"))
	x, err := spawn(t, e, "child").Eval("A{FIRE}")
	require.NoError(t, err)
	assert.Equal(t, 3.0, x)
}

func TestReloadKeepsStateAndABadFileChangesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "hero[1].yaml")
	source, e := rules.Files(path), gauge.New()
	reload := func(factor, extra string) error {
		require.NoError(t, os.WriteFile(path, []byte("templates: {hero: {attributes: {Level: 1, Damage: Level * "+factor+"}, modifiers: Damage += 1}}\n"+extra), 0o600))
		return rules.Load(e, source)
	}
	require.NoError(t, reload("2", ""))
	hero := spawn(t, e, "hero")
	require.NoError(t, hero.SetBaseByName("Level", 10))
	_, err := hero.Add("ring", gauge.Flat("Damage", 100))
	require.NoError(t, err)

	for range 2 {
		require.NoError(t, reload("3", ""))
		assert.Equal(t, 131.0, hero.GetByName("Damage"))
	}
	before := e.Rules()
	for _, mistake := range []string{"tags: NEW\nzzz: 1", "tags: NEW\ninstants: {i: A = flor(1)}"} {
		require.Error(t, reload("4", mistake))
		assert.Equal(t, 131.0, hero.GetByName("Damage"))
		assert.Equal(t, before, e.Rules())
	}
}

func TestCheckLoadsNothing(t *testing.T) {
	e := gauge.New()
	require.NoError(t, rules.Check(e, text("templates: {t: {}}")))
	_, ok := e.Template("t")
	assert.False(t, ok)
}

func TestFilesMayNameWhatTheGameRegistered(t *testing.T) {
	e := gauge.New()
	require.NoError(t, e.DefineFunc("twice", 1, func(x []float64) float64 { return 2 * x[0] }))
	require.NoError(t, e.DefineReducer("count", func(x []float64) float64 { return float64(len(x)) }))
	require.NoError(t, rules.Load(e, text("templates: {t: {attributes: {A: {base: 9, reduce: count}, B: twice(A)}}}")))
	assert.Equal(t, 2.0, spawn(t, e, "t").GetByName("B"))
}

func FuzzLoad(f *testing.F) {
	paths, err := filepath.Glob("../scenarios/*.yaml")
	require.NoError(f, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(f, err)
		rulesOnly, _, _ := strings.Cut(string(data), "script:")
		f.Add(rulesOnly)
	}
	f.Add(`{"templates": {"t": {"attributes": {"\ud83d\ude00": "1\/2", "B": {"min": 0}}}}, "script": ["tick"]}`)
	f.Add("x-a: &a {A: 'f(''1'}\r\ntemplates: {t: {attributes: {<<: *a, B: \"\\x41 +\"}}}\n---\nscript: >\n a\n b")
	f.Fuzz(func(t *testing.T, data string) {
		e := gauge.New()
		e.SetReportHandler(func(gauge.Report) {})
		checked := rules.Check(e, text(data))
		err := rules.Load(e, text(data))
		require.Equal(t, fmt.Sprint(checked), fmt.Sprint(err))
		var found rules.Problems
		if errors.As(err, &found) {
			require.Equal(t, gauge.New().Rules(), e.Rules())
			for _, p := range found {
				require.Regexp(t, `^f\.yaml:[1-9]\d*:[1-9]\d*: [^\n]+$`, p.Error())
			}
			return
		}
		require.NoError(t, rules.Load(e, text(data)), "what loads once reloads")
		for _, template := range e.Rules().Templates {
			entity := spawn(t, e, template.Name)
			for _, name := range entity.Names() {
				require.Zero(t, entity.GetByName(name)*0, "every value is finite")
			}
		}
	})
}
