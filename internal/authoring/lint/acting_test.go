package lint

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

// fight has a hit that a line runs with a role and a parameter. It takes one line.
const fight = "{templates: {unit: {attributes: {Health: 9, Might: 1}}}, instants: {take: [$lost = $amount, Health -= $lost], " +
	"hit: do victim take attacker=self $amount=1}}\n---\n"

func TestEachMistakeInRulesThatActGetsOneWarning(t *testing.T) {
	expectOneWarning(t, fight, map[string]string{
		"effects: {e: {triggers: [{after: take, do: Health += $amont}]}}":                                  `f:3:54: e: no run of take gives \$amont, so it is 0 \(did you mean amount\?\)`,
		"templates: {t: {triggers: [{before: take, when: $lost, do: Might += 1}]}}":                        `f:3:49: t: take sets \$lost only once it runs`,
		"effects: {e: {triggers: [{after: take, do: $n += 1}]}}":                                           `f:3:44: e: no run of take gives \$n`,
		"effects: {e: {triggers: [{after: take, do: Health@foe -= Might@foe}]}}":                           `f:3:\d+: e: no run of take gives the role "foe"`,
		"effects: {e: {triggers: [{after: take, as: atacker, do: Might += 1}]}}":                           `f:3:44: e: .*"atacker", so this never fires \(did you mean attacker`,
		"effects: {e: {triggers: [{after: hit, do: Might += 1}]}}":                                         `f:3:34: e: no line or script runs "hit"`,
		"effects: {e: {per: attacker, triggers: [{after: take, do: Might@attacker += 1}]}}":                `f:3:59: e: .*"attacker", which hides that of the run of take`,
		"instants: {i: do self take}":                                                                      `f:3:15: take needs \$amount, which this line does not give`,
		"instants: {i: apply self e}\neffects: {e: {extends: p}, p: {modifiers: Might += Might@attacker}}": `f:3:15: e needs the role attacker`,
		"templates: {t: {attributes: {A: '1 + max(Might@Party, 0)'}}}":                                     `f:3:38: this adds up Might over all of Party; for the greatest write max\(Might@Party\)`,
		"instants: {i: 'Health = max(0.0, Might@Party)'}":                                                  `f:3:25: this adds up`,
		"effects: {e: {stacking: strongest, rank: Might@c, modifiers: Health += Might@c}}":                 `f:3:42: e: rank takes Might@c once`,
		"effects: {e: {immune: stun}}":                                                                     `f:3:23: no effect, ability or label is called "stun"`,
		"abilities: {a: {interrupt: Might}, b: {extends: a}}":                                              `f:3:28: a: interrupt does nothing without a cast`,
		"effects: {e: {on_expire: Might += 1}}":                                                            `f:3:26: e: on_expire does nothing without a duration`,
		"groups: {aura: [1]}":                                                                              `f:3:10: group aura is unused`,
		"groups: {aura: [1]}\neffects: {e: {modifiers: Might += 1 group aurra}}":                           `f:4:43: .*"aurra".*did you mean aura`,
	})
}

func TestEachRenameThatLeadsNowhereGetsOneWarning(t *testing.T) {
	expectOneWarning(t, fight, map[string]string{
		"renamed: {attributes: {A: B, B: Helth}}":                        `f:3:30: B is renamed to "Helth", but there is no such attribute \(did you mean Health`,
		"renamed: {templates: {grunt: orc}}":                             `f:3:23: .*no such template`,
		"renamed: {effects: {wet: a}}\nabilities: {a: {}}":               `f:3:21: .*no such effect`,
		"renamed: {params: {e: {x: y}}}\neffects: {e: {params: {z: 1}}}": `f:3:24: .*no such parameter of e`,
		"retired: {params: {wet: [x]}}":                                  `f:3:20: no effect or ability is called "wet"`,
	})
}

func TestEachSlipThatTheLoaderFindsIsShownOnce(t *testing.T) {
	expectOneWarning(t, "", map[string]string{
		"": `f:1:1: .*empty`,
		"templates: {p: {strict: true, attributes: {Str: 1}}, c: {extends: p, attributes: {Strr: 18}}}": `f:1:83: .*did you mean Str`,
	})
}

func TestRelatedNamesAreNoMisspellings(t *testing.T) {
	const unit = "templates: {t: {attributes: {Shield: 0, CDR: 0, Rage: 0}}}\n"
	assert.Equal(t, Result{}, check(unit+"instants: {a: [ShieldCap += 1, CD = 2, Range = 1], b: Shield = ShieldCap * CD * Range}"))
	expectOneWarning(t, unit, map[string]string{
		"instants: {a: ShieldCap += 1}":   `f:2:15: no template defines "ShieldCap" and no formula reads it$`,
		"script: [spawn x t, print x CD]": `f:2:29: nothing defines "CD", so it reads 0$`,
	})
}

func TestSoundRulesThatActGetNoWarning(t *testing.T) {
	assert.Equal(t, Result{}, check(fight+`
tags: [FIRE, COLD]
constants: {Two: 2}
renamed: {attributes: {A: B, B: Might, C: D}, params: {ward: {x: left}}}
retired: {attributes: [D]}
instants:
  burn: ["do self take{FIRE|COLD} $amount=max(Might@attacker, 0)", $n = 2, do self take $amount=$n + stacks(chill) + stacks(casting)]
  party: Health = max((Might@Party), 0) + max(Might@Party - 1, 0) + max(Might@Party) + count(@Party)
effects:
  base: {stacking: stack, rank: Two, on_expire: Might += 1, triggers: [{before: take, tags: COLD, do: $amount -= $left * $stacks}]}
  ward: {extends: base, duration: 1s, params: {left: "roll(1, Two)"}}
  best: {extends: ward, stacking: strongest, rank: Might, modifiers: Health += snapshot(Might) * Two}
  cold: {stacking: stack, labels: chill}
  oath: {triggers: [{after: take, as: attacker, do: [$x = $lost, Health@lord += $x + Health@target + Might@Party]}]}
abilities:
  spell: {interrupt: stacks(cold), cost: {Health: 1}}
  bolt: {extends: spell, cast: 1s, do: apply victim oath lord=self}
script: [spawn a unit, link a Party a, tick 1s until a Health < $time]
`))
}

func TestAWarningInATableNamesItsCell(t *testing.T) {
	var rows strings.Builder
	rows.WriteString("id,Might,Damage\n")
	for i := range 300 {
		fmt.Fprintf(&rows, "m%d,%d,\n", i, i)
	}
	rows.WriteString("boss,\"max(Might@Pet, 0)\",added + Might\n")
	result := Check(rulefile.Read(rulefile.FS(fstest.MapFS{
		"r.yaml": {Data: []byte("templates: {m: {attributes: {Damage: {parts: [added], formula: added}}}}\ntables: {m.csv: {rows: templates, extends: m}}")},
		"m.csv":  {Data: []byte(rows.String())},
	}, "r.yaml")))
	require.Empty(t, result.Unusable)
	require.Len(t, result.Warnings, 1)
	assert.Regexp(t, `^m.csv:302:\d: .*this adds up Might`, result.Warnings[0].Error())
}

func TestTheScenariosOfRulesThatActShowOnlyWhatTheyMeanTo(t *testing.T) {
	for name, count := range map[string]int{"actions": 2, "corners": 2, "triggers": 0, "abilities": 0, "groups": 0, "scripts": 0} {
		text, err := os.ReadFile("../../../scenarios/" + name + ".yaml")
		require.NoError(t, err)
		// A scenario is never loaded by a game, so its script may well be all that defines a name.
		warnings := slices.DeleteFunc(check(string(text)).Warnings, func(p document.Problem) bool {
			return strings.Contains(p.Error(), "only a script defines")
		})
		assert.Len(t, warnings, count, name)
	}
}
