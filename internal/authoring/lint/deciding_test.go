package lint

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const unit = "templates: {unit: {attributes: {Health: 9, Combo: 0}}}\n"

func TestATriggerWhoseTagsAreNeverPassedOnGetsAWarning(t *testing.T) {
	const prefix = unit + "tags: FIRE\nabilities: {bolt: {do: 'do foe hit{FIRE}'}}\n"
	const trigger = "effects: {e: {triggers: [{after: take, tags: FIRE, do: Combo += 1}]}}\n"
	expectOneWarning(t, prefix+trigger, map[string]string{
		"instants: {take: [], hit: do self take}":                         `f:4:46: e: no run of take has the tags FIRE.* "do self take" at f:5:27`,
		"instants: {take: [], hit: do self mid, mid: 'do self take{*}'}":  `f:4:46: .* "do self mid" at f:5:27`,
		"instants: {take: ['do self take{*} when 0'], hit: do self take}": `f:4:46: e: no run of take has`,
	})
	expectOneWarning(t, prefix, map[string]string{
		"instants: {hit: apply self e}\neffects: {e: {triggers: [{after: apply e, tags: FIRE, do: Combo += 1}]}}": `f:5:49: e: no run of apply e has`,
	})
	for _, instants := range []string{
		"instants: {take: [], hit: 'do self mid{*}', mid: 'do self take{*}'}",
		"instants: {take: [], hit: [], of_the_game: 'do self take{*}'}",
		"instants: {take: [], hit: do self take}\nscript: [spawn a unit, 'do a take {FIRE}']",
	} {
		assert.Equal(t, Result{}, check(prefix+trigger+instants), instants)
	}
}

func TestTheTimeLeftOfAnEndlessEffectGetsAWarning(t *testing.T) {
	const prefix = unit + "effects: {aura: {labels: [calm, magic]}, hex: {labels: magic, duration: 1s}, heir: {extends: hex}}\n"
	expectOneWarning(t, prefix, map[string]string{
		"instants: {i: Health += remaining(aura)}":        `f:3:25: aura has no duration.*write stacks\(aura\)`,
		"instants: {i: remaining(calm) += 1}":             `f:3:25: calm has no duration`,
		"abilities: {a: {requires: remaining(aura) < 2}}": `f:3:27: aura has no duration`,
	})
	assert.Equal(t, Result{}, check(prefix+
		"abilities: {a: {cooldown: 1s, do: Health = remaining(magic) + remaining(heir) + remaining(a) + remaining(casting)}}"))
}

func TestReadingWhatTheCostHasEmptiedGetsAWarning(t *testing.T) {
	expectOneWarning(t, unit, map[string]string{
		"abilities: {a: {cost: {Combo: Combo}, do: Health@foe -= 10 * Combo}}":                                                    `f:2:62: the cost has just taken all of Combo.*params: {spent: Combo}`,
		"abilities: {a: {params: {n: Combo}, cost: {Combo: $n}, on_use: Health += 1 when Combo}}":                                 `f:2:81: the cost has just`,
		"abilities: {p: {do: Health += Combo}, a: {extends: p, cost: {Combo: base(Combo)}}}":                                      `f:2:31: the cost has just`,
		"abilities: {a: {cost: {Combo: Combo}, do: apply self e}}\neffects: {e: {duration: 6 + Combo}}":                           `f:2:54: the cost has just`,
		"abilities: {a: {cost: {Combo: Combo}, do: do self i}}\ninstants: {i: [do self i when 0, do self j], j: Health += Combo}": `f:2:51: the cost has just`,
	})
	assert.Equal(t, Result{}, check(unit+`
abilities:
  taken: {params: {spent: Combo}, cost: {Combo: $spent}, do: Health += $spent + Combo@foe + snapshot(Combo)}
  part: {cost: {Combo: Combo / 2}, do: Health += Combo}
  refilled: {cost: {Combo: Combo}, do: [Combo += 2, then Health += Combo]}
  refilled_apart: {cost: {Combo: Combo}, do: [do self refill, Health += Combo]}
  on_another: {cost: {Combo: Combo}, do: do foe heal}
instants: {refill: Combo += 2, heal: Health += Combo}`))
}

// finisher returns rules in which an ability with some keys reads Combo.
func finisher(keys string) string {
	return unit + `abilities: {a: {do: Health += Combo, ` + keys + `}}
constants: {Cap: 5, Whole: Cap / 5, Tenth: 0.1}
curves: {cap: {kind: step, points: [[0, 3], [9, 5]]}}`
}

func TestACostThatEmptiesIsFoundHoweverItIsWritten(t *testing.T) {
	const all, capped = `f:2:31: the cost has just taken all of Combo, so`, `f:2:31: the cost has just taken all of Combo up to a cap`
	costs := map[string]string{
		"min(Combo, 5)":                  capped + `.*params: {spent: "min\(Combo, 5\)"} and cost: {Combo: \$spent}`,
		"min(1, base(Combo))":            capped,
		"min(Combo, Cap)":                capped,
		"min(Combo, floor(Health / 10))": capped,
		"min(Combo, cap(Health))":        capped,
		"min(floor(Combo), 5)":           capped,
		"clamp(Combo, 20, 50)":           capped,
		"Combo > 5 ? 5 : Combo":          capped,
		"(Combo)":                        all,
		"floor(Combo)":                   all,
		"max(Combo, 1)":                  all,
		"Combo * Whole":                  all,
		"snapshot(Combo)":                all,
	}
	cases := map[string]string{
		finisher(`params: {n: "min(Combo, 5)"}, cost: {Combo: $n}`):                   capped + `.*read \$n$`,
		finisher(`params: {most: 5, n: Combo}, cost: {Combo: "min($n, $most)"}`):      capped,
		finisher(`params: {share: 1, n: Combo * $share}, cost: {Combo: "floor($n)"}`): all,
	}
	for cost, want := range costs {
		cases[finisher(`cost: {Combo: "`+cost+`"}`)] = want
	}
	expectOneWarning(t, "", cases)
}

func TestACostThatIsMeantToLeaveSomethingGetsNoWarning(t *testing.T) {
	for _, cost := range []string{
		"5", "Cap", "Health", "Combo@foe", "0.1 * Combo", "Combo * Tenth", "Combo - 1", "Combo - Health", "Combo - cap(Health)", "Combo * Health",
		"Combo * min(Health, 1)", "ceil(0.9 * Combo)", "max(1, Combo / 10)", "10 + Combo / 10", "min(ceil(Combo / 10), 50)", "min(Combo - 1, 5)",
	} {
		assert.Equal(t, Result{}, check(finisher(`cost: {Combo: "`+cost+`"}`)), cost)
	}
	assert.Equal(t, Result{}, check(finisher(`params: {share: 0.5}, cost: {Combo: Combo * $share}`)))
	assert.Equal(t, Result{}, check(finisher(`params: {n: "min(Combo, 5)"}, cost: {Combo: $n}, on_use: Health += $n`)), "it reads the rest on purpose")
}

func TestANameThatAGameWouldLackGetsOneWarning(t *testing.T) {
	const prefix = "templates: {t: {attributes: {A: Level * 2, B: Level}}}\n"
	expectOneWarning(t, prefix, map[string]string{
		"script: [spawn x t, base x Level 3]":                              `f:1:33: only a script defines "Level"`,
		"script: [spawn x t, 'add x s: Level += 3']":                       `f:1:33: only a script defines "Level"`,
		"script: [spawn x t, choose c]\nchoices: {c: {a: base x Level 3}}": `f:1:33: only a script defines "Level"`,
		"stand_ins: {grow: [Level += 1]}":                                  `f:1:33: only a stand-in defines "Level"`,
	})
	assert.Equal(t, Result{}, check(prefix+"instants: {grow: Level += 1}\nscript: [spawn x t, base x Level 3]"))
}

func TestEachMistakeInRulesThatDecideGetsOneWarning(t *testing.T) {
	expectOneWarning(t, unit, map[string]string{
		"effects: {p: {params: {n: 1}}, e: {triggers: [{before: apply p, do: Health += $m}]}}":                                        `f:2:79: e: no run of apply p gives \$m`,
		"effects: {e: {triggers: [{after: use a, as: fo, do: Health += 1}]}}\nabilities: {a: {}}\ninstants: {i: use self a foe=self}": `f:2:45: e: no run of use a gives the role "fo"`,
		"instants: {i: Health += 1 times $n, j: do self i}":                                                                           `f:2:40: i needs \$n`,
		"instants: {i: Health += 1 when $index, j: do self i}":                                                                        `f:2:43: i needs \$index`,
		"abilities: {a: {per: gem}}":                            `f:2:22: a: per does nothing without a cooldown`,
		"abilities: {a: {charges: Combo}}":                      `f:2:26: a: charges does nothing without a cooldown`,
		"effects: {e: {stacking: refresh, max_stacks: Combo}}":  `f:2:46: e: max_stacks does nothing`,
		"choices: {c: {a: spawn x unit}}\nscript: spawn y unit": `f:2:11: no script makes the choice c`,
	})
}

func TestSoundRulesThatDecideGetNoWarning(t *testing.T) {
	assert.Equal(t, Result{}, check(unit+`
tags: [BY, LIMIT, FIRST, EVERY, CHARGES, PICK, TEXT]
stand_ins: {falloff($d): 1 / $d, draw: [do self drawn]}
instants:
  drawn: []
  take: [Health -= $amount * 0.5 ^ $index, then Combo = Health, Shown = 1]
  chain:
    - do Foes take $amount=max(Health@Foes, 0) + $index by Health{BY}@Foes limit Combo{LIMIT} times 2
    - else Health += falloff(pick(1, 2, Combo{PICK})) when not same(self, Foes)
    - remove self debuff oldest 1
    - apply self poison caster=self
    - draw
effects:
  poison:
    labels: debuff
    params: {n: 1}
    every: 1s
    first: Combo{FIRST}
    per: caster
    do: Health -= $n
    text: "{Combo{TEXT} + Shown as 0%} each {every} s"
    triggers: [{after: apply poison, do: Health@caster += 1}]
  ward:
    triggers:
      - {before: apply debuff, as: caster, priority: 2, name: stronger, do: [$n += 1, refuse when Health@target]}
      - {after: end debuff, do: Health@caster += $n + $stacks}
      - {after: use spell, echo: true, do: Health@victim -= $power}
      - {after: drawn, do: Combo += 1}
      - {becomes: Combo, every: "Combo{EVERY}", do: do self chain}
abilities:
  spell: {labels: spell, params: {power: 1}}
  bolt: {extends: spell, per: gem, cooldown: 1s, charges: "Combo{CHARGES}", do: Health@victim -= 1}
`))
}
