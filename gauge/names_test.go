package gauge_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestANameThatNothingDefinesIsALoadErrorThatGivesTheNearest(t *testing.T) {
	wordsByRules := map[string]string{
		"templates: {bat: {attributes: {Flying: yes}}}":                                   "yes",
		"templates: {bat: {attributes: {Bite: damage/second}}}":                           "damage",
		"effects: {e: {triggers: [{after: take, when: owner == attacker, do: end}]}}":     "owner",
		"effects: {burn: {duration: 1s}, e: {until: stacks(brun)}}":                       "burn",
		"effects: {e: {labels: harm, duration: 1s, on_apply: Seen = remaining(hram@by)}}": "harm",
		"effects: {e: {until: stacks(Health)}}":                                           "Health",
		"instants: {i: Seen = $time}":                                                     "time",
		"effects: {e: {duration: 1 + $time}}":                                             "time",
	}
	for _, rules := range []string{
		"templates: {t: {attributes: {Might: Helth * 2}}}",
		"templates: {t: {attributes: {Might: {base: 1, max: Helth}}}}",
		"templates: {t: {modifiers: Rank += 1 when Helth > 3}}",
		"templates: {t: {modifiers: Rank += max(Helth@Party)}}",
		"templates: {t: {triggers: [{becomes: Helth <= 0, do: Count += 1}]}}",
		"templates: {t: {triggers: [{becomes: Rank, every: Helth, do: Count += 1}]}}",
		"templates: {t: {triggers: [{after: ping, chance: Helth, do: Count += 1}]}}",
		"templates: {t: {triggers: [{after: ping, cooldown: Helth, do: Count += 1}]}}",
		"instants: {i: Seen = base(Helth)}",
		"instants: {i: 'Seen = roll(1, Helth)'}",
		"instants: {i: 'Seen = pick(1, 2, Helth)'}",
		"instants: {i: do self take $amount=Helth@foe}",
		"instants: {i: do Foes ping by Helth@Foes}",
		"instants: {i: do Foes ping limit Helth}",
		"instants: {i: do Foes ping times Helth}",
		"effects: {e: {on_apply: remove self e oldest Helth}}",
		"effects: {e: {modifiers: Rank += snapshot(Helth@caster)}}",
		"effects: {e: {params: {p: Helth}}}",
		"effects: {e: {requires: Helth}}",
		"effects: {e: {duration: 1s, duration_rate: Helth}}",
		"effects: {e: {every: 1s, first: Helth, do: Count += 1}}",
		"effects: {e: {stacking: stack, max_stacks: Helth}}",
		"effects: {e: {stacking: strongest, rank: Helth}}",
		"abilities: {b: {cost: {Mana: Helth}}}",
		"abilities: {b: {cooldown: 1s, charges: Helth}}",
		"abilities: {b: {cast: 1s, interrupt: Helth}}",
	} {
		wordsByRules[rules] = "Health"
	}
	refusesToLoad(t, wordsByRules)
}

func TestANameIsDefinedByAnyRuleOfAnyLoadOrByTheGame(t *testing.T) {
	s := newStory(t, "effects: {earlier: {labels: old, modifiers: Earlier += 1}}")
	s.ID("FromGo")
	s.load(`
constants: {Pi: 3}
templates:
  reader:
    attributes:
      Sum: Pi + Other + Other.part + Modified + Written + Earlier + FromGo + stacks(old) + stacks(spell) + stacks(bolt) + stacks(casting)
  other: {attributes: {Other: {parts: [part], formula: part}}}
effects:
  e: {modifiers: Modified += 1, on_end: [Written@caster += 1, do self timed $time=3]}
instants:
  timed: Seen = $time
abilities:
  bolt: {labels: spell, cooldown: 1s}
`)
	for _, name := range []string{"Pi", "Other", "Other.part", "Modified", "Written", "Earlier"} {
		require.True(t, s.Defines(name), name)
	}
	for _, name := range []string{"FromGo", "Nothing", "earlier", "caster"} {
		require.False(t, s.Defines(name), name)
	}
}

func TestReadingANameDoesNotDefineIt(t *testing.T) {
	s := newStory(t, "")
	const rules = "instants: {i: Seen = Helth}"
	require.Error(t, s.tryLoad(rules))
	require.Error(t, s.tryLoad(rules), "a load that failed")

	a := s.byOwner("a")
	s.expect(a, "Helth", 0)
	require.Zero(t, a.GetByName("Helth"))
	s.MustInstant(gauge.InstantSpec{Name: "from_go", Lines: []string{"Seen = Helth + stacks(nothing)"}})
	require.Error(t, s.tryLoad(rules), "a formula and a rule from Go")
	require.NoError(t, s.tryLoad("instants: {i: Seen = Health}"), "the rule from Go is not checked later")
}

func TestTheRulesMentionWhatTheyDefineOrRead(t *testing.T) {
	s := newStory(t, "")
	s.ID("Weather")
	s.ID("Unused")
	s.load("instants: {sail: Haste = Weather}")
	for name, want := range map[string]bool{"Health": true, "Weather": true, "Unused": false, "sail": false, "Nothing": false} {
		require.Equal(t, want, s.Mentions(name), name)
	}
}

func TestEnumMembersAreConstantsThatHaveNames(t *testing.T) {
	w := newWorld(t)
	require.NoError(t, w.LoadRules(gauge.Rules{Enums: []gauge.Enum{{Name: "Type", Members: []string{"fire", "water"}}}}))
	a := w.spawn(nil)
	fire, err := a.Eval("Type.fire")
	require.NoError(t, err)
	require.NoError(t, w.LoadRules(gauge.Rules{Enums: []gauge.Enum{{Name: "Type", Members: []string{"air", "fire"}}}}))
	w.expect(a, "Type.fire", fire)
	for _, member := range []string{"Type.fire", "Type.water", "Type.air"} {
		x, err := a.Eval(member)
		require.NoError(t, err)
		name, found := w.EnumName(x)
		require.True(t, found)
		require.Equal(t, member, name)
	}
	_, found := w.EnumName(1)
	require.False(t, found)
}

func TestACurvesPointsFollowTheConstantsThatTheyName(t *testing.T) {
	s := newStory(t, `
constants: {Cap: 10, Best: 50}
curves: {ramp: {kind: linear, points: [[0, 0], [Cap, Best * 2]]}}
templates: {hero: {attributes: {Power: ramp(5)}}}
`)
	hero := s.a("hero")
	s.expect(hero, "Power", 50)
	s.load("constants: {Cap: 20}")
	s.expect(hero, "Power", 25)
	require.Error(t, s.tryLoad("constants: {Cap: -1}"), "the points no longer rise")
	s.expect(hero, "Power", 25)
}
