package rulefile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func read(text string) *Set { return Read(Reader("f", strings.NewReader(text))) }

const acting = `
constants: {Small: 1, Large: Small * 3}
groups: {aura: [1, 0.5]}
templates:
  t:
    follow_defaults: yes
    immune: [stun, cold]
    x-icon: t.png
    x-loot: {gold: [1, .5, "2", true, null], name: a "b"}
    triggers:
      - {after: take, as: '@attacker', tags: [FIRE, MELEE], when: A > 0, cooldown: 1m30s, chance: Luck, do: A += 1; end}
      - {becomes: A < 1, do: [B = 1, B = 2]}
effects:
  e:
    extends: parent
    params: {$a: 1, life: "roll(1, 2)"}
    max_stacks: 0
    restart_period: false
    do: []
    on_expire: A = 1
    replaces: weapon
    immune: e
    duration_rate: Haste
    period_rate: 2
    triggers: {before: take, do: end}
abilities:
  a: {extends: spell, requires: A, cost: {Mana: 40, Rage: A / 2}, cooldown: 250ms, cooldown_rate: Haste, charges: 2,
      cast: A, interrupt: B, on_use: A = 1, do: B = 1, labels: magic, params: {p: 1}, x-n: 5}
  b: {extends: a, clock: turn, cost: {}}
renamed: {attributes: {XP: Exp}, templates: {grunt: orc}, effects: {wet: soaked}, abilities: {x: y}, params: {e: {$roll: $life}}}
retired: {attributes: Luck, templates: [u], effects: [v], abilities: [w], params: {e: [$old]}}
---
renamed: {attributes: {Exp: Experience}}
retired: {attributes: [Fame]}
`

func TestTheKeysOfRulesThatActAreDecoded(t *testing.T) {
	number, formula := gauge.Number, gauge.Formula
	set := read(acting)
	assert.Empty(t, set.problems)
	assert.Equal(t, gauge.Rules{
		CheckNames: true,
		Constants:  []gauge.Constant{{Name: "Small", Value: number(1)}, {Name: "Large", Value: formula("Small * 3")}},
		Groups:     []gauge.Group{{Name: "aura", Weights: []float64{1, 0.5}}},
		Templates: []gauge.TemplateSpec{{
			Name: "t", FollowDefaults: true, Immune: []string{"stun", "cold"},
			Extras: map[string]string{"x-icon": "t.png", "x-loot": `{"gold":[1,0.5,"2",true,null],"name":"a \"b\""}`},
			Triggers: []gauge.Trigger{
				{After: "take", As: "attacker", Tags: "FIRE|MELEE", When: "A > 0", Cooldown: number(90), Chance: formula("Luck"), Do: []string{"A += 1", "end"}},
				{Becomes: "A < 1", Do: []string{"B = 1", "B = 2"}},
			},
		}},
		Effects: []gauge.EffectSpec{{
			Name: "e", Extends: "parent", Unset: []string{"do", "max_stacks", "restart_period"},
			Params: map[string]float64{"a": 1}, ParamFormulas: map[string]string{"life": "roll(1, 2)"},
			OnExpire: []string{"A = 1"}, Replaces: []string{"weapon"}, Immune: []string{"e"}, DurationRate: "Haste", PeriodRate: "2",
			Triggers: []gauge.Trigger{{Before: "take", Do: []string{"end"}}},
		}},
		Abilities: []gauge.AbilitySpec{{
			Name: "a", Extends: "spell", Requires: []string{"A"}, Cost: map[string]gauge.Value{"Mana": number(40), "Rage": formula("A / 2")},
			Cooldown: number(0.25), CooldownRate: "Haste", Charges: 2, Cast: formula("A"), Interrupt: "B", OnUse: []string{"A = 1"},
			Do: []string{"B = 1"}, Labels: []string{"magic"}, Params: map[string]float64{"p": 1}, Extras: map[string]string{"x-n": "5"},
		}, {Name: "b", Extends: "a", Clock: "turn", Unset: []string{"cost"}}},
		Renamed: gauge.Renamed{
			Attributes: map[string]string{"XP": "Exp", "Exp": "Experience"}, Templates: map[string]string{"grunt": "orc"},
			Effects: map[string]string{"wet": "soaked"}, Abilities: map[string]string{"x": "y"},
			Params: map[string]map[string]string{"e": {"roll": "life"}},
		},
		Retired: gauge.Retired{
			Attributes: []string{"Luck", "Fame"}, Templates: []string{"u"}, Effects: []string{"v"}, Abilities: []string{"w"},
			Params: map[string][]string{"e": {"old"}},
		},
	}, set.Rules)
}

func TestTheKeysOfRulesThatDecideAreDecoded(t *testing.T) {
	number, formula := gauge.Number, gauge.Formula
	set := read(`
curves: {c: {kind: step, points: [[1, 2], [Cap, Cap * 2]]}}
templates:
  t:
    extends: parent
    text: A “big” one – {A}
    attributes: {A: 5, B: {base: 1, min: null, pool: ~}}
    triggers: [{name: burn, priority: -2, becomes: A, every: 500ms, echo: yes}, {before: apply debuff, do: refuse}]
instants: {i: {text: "Deals {$n}", do: A -= $n}}
effects: {e: {first: 0, max_stacks: A + 1, text: Slow}}
abilities: {a: {per: '@gem', charges: A, text: Quick}}`)
	assert.Empty(t, set.problems)
	assert.Equal(t, gauge.Rules{
		CheckNames: true,
		Curves:     []gauge.Curve{{Name: "c", Kind: "step", Formulas: []gauge.CurvePoint{{X: number(1), Y: number(2)}, {X: formula("Cap"), Y: formula("Cap * 2")}}}},
		Templates: []gauge.TemplateSpec{{
			Name: "t", Extends: "parent", Text: "A “big” one – {A}",
			Attributes: []gauge.Attribute{
				{Name: "A", Base: number(5), Merge: true},
				{Name: "B", Base: number(1), Merge: true, Unset: []string{"min", "pool"}},
			},
			Triggers: []gauge.Trigger{
				{Name: "burn", Priority: -2, Becomes: "A", Every: number(0.5), Echo: true},
				{Before: "apply debuff", Do: []string{"refuse"}},
			},
		}},
		Instants:  []gauge.InstantSpec{{Name: "i", Text: "Deals {$n}", Lines: []string{"A -= $n"}}},
		Effects:   []gauge.EffectSpec{{Name: "e", First: number(0), MaxStacksFormula: "A + 1", Text: "Slow"}},
		Abilities: []gauge.AbilitySpec{{Name: "a", Per: "gem", ChargesFormula: "A", Text: "Quick"}},
	}, set.Rules)
	assert.Equal(t, "Cap * 2", set.Place("curves/0/points/1/1").Value)
}

func TestAPathLeadsToItsTextOrToTheNearestAroundIt(t *testing.T) {
	set := read(acting)
	for path, want := range map[Path]string{
		"abilities/0/cost/Rage":       "A / 2",
		"effects/0/params/life":       "roll(1, 2)",
		"templates/0/triggers/1/do/1": "B = 2",
		"templates/0/triggers/0/when": "A > 0",
		"templates/0/defaults/5":      "t",
		"constants/1":                 "Large",
		"groups/0":                    "aura",
		"renamed/attributes/Exp":      "Exp",
		"renamed/params/e/roll":       "$roll",
		"retired/attributes/1":        "Fame",
	} {
		assert.Equal(t, want, set.Place(path).Value, path)
	}
}

func TestChoicesAndStandInsKeepTheirPlaces(t *testing.T) {
	set := read(`choices:
  ring: {power: apply p power, both: [apply p a, apply p b], none: []}
  trinket: {each: apply p *, of: trinket, take: 2}
  Refresh: 0.5..3 step 0.5
stand_ins: {draw: [], luck: 0.5, shout: A += 1; B += 1}`)
	require.Empty(t, set.problems)
	ring, trinket, refresh := set.Choices[0], set.Choices[1], set.Choices[2]
	assert.Equal(t, "f:2:50", ring.Options[1].Lines[1].Position().String())
	assert.Equal(t, "none", ring.Options[2].Name)
	assert.Equal(t, []any{"apply p *", "trinket", 2}, []any{trinket.Each[0].Value, trinket.Of.Value, trinket.Take})
	assert.Equal(t, "0.5..3 step 0.5", refresh.Values[0].Value)
	assert.True(t, set.StandIns[0].IsList)
	assert.Equal(t, "0.5", set.StandIns[1].Lines[0].Value)
	assert.Equal(t, "f:5:49", set.StandIns[2].Lines[1].Position().String())
}

func TestAPatternPassesOverNamesThatStartWithADot(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{"a/hero.yaml": {}, "a/.#hero.yaml": {}, ".old/hero.yaml": {}}))
	for pattern, want := range map[string]string{
		"*/*.yaml": "a/hero.yaml", "a/.*.yaml": "a/.#hero.yaml", ".old/*": ".old/hero.yaml", "a/.#hero.yaml": "a/.#hero.yaml",
	} {
		assert.Equal(t, []string{want}, Read(FS(os.DirFS(dir), pattern)).Files)
		assert.Equal(t, []string{filepath.Join(dir, want)}, Read(Files(filepath.Join(dir, pattern))).Files)
	}
}
