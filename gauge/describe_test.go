package gauge_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const describedRules = `
templates:
  mage:
    text: "{Health} health, {Crit as 0.0%} to crit"
    attributes: {Health: 80, Crit: 0.1234, Damage: 10, Haste: 2, Mana: 50}
    modifiers: ["Damage{FIRE} += 2.6"]
instants:
  drain: {text: "Takes {$amount * Haste@foe} {{mana}", do: Mana@foe -= $amount}
effects:
  burn:
    text: "Deals {$power * Damage{FIRE} as 0} every {every} s for {duration} s, {$stacks} of {max_stacks}"
    params: {power: 2}
    duration: 9 / Haste
    every: 1500ms
    stacking: stack
    max_stacks: 3
    do: Health -= $power
abilities:
  bolt: {text: "{cost.Mana} mana, {cast as 0.0} s, {charges} in {cooldown} s", cost: {Mana: 5 * Haste}, cast: 2.5 / Haste + 0.01, cooldown: 1m, charges: Haste}
`

func TestARulesTextIsFilledInWithTheEntitysNumbers(t *testing.T) {
	s := newScene(t, describedRules)
	mage := s.a("mage")
	describe := func(rule gauge.Described, args ...gauge.Arg) (text string) {
		s.leavesNoTrace(func() {
			var err error
			text, err = mage.Describe(rule, args...)
			require.NoError(t, err)
		})
		return text
	}
	require.Equal(t, "80 health, 12.3% to crit", describe(mage.Template()))
	require.Equal(t, "Takes 6 {mana}", describe(s.instant("drain"), s.param("amount", 3), s.role("foe", mage)))
	require.Equal(t, "10 mana, 1.3 s, 2 in 60 s", describe(s.ability("bolt")))
	require.Equal(t, "Deals 25 every 1.5 s for 4.5 s, 1 of 3", describe(s.effect("burn")))
	require.Equal(t, "Deals 126 every 1.5 s for 4.5 s, 1 of 3", describe(s.effect("burn"), s.param("power", 10)))

	s.give(mage, "burn")
	running := s.give(mage, "burn", s.param("power", 5))
	require.Equal(t, "Deals 63 every 1.5 s for 4.5 s, 2 of 3", describe(running))

	translated, err := mage.DescribeAs("{duration as 0} Sekunden, {Crit as 0%}", s.effect("burn"))
	require.NoError(t, err)
	require.Equal(t, "5 Sekunden, 12%", translated)
}

func TestATextThatCannotBeFilledInIsAnError(t *testing.T) {
	refusesToLoad(t, map[string]string{
		`effects: {e: {text: "{Helth}"}}`:       "Health",
		`effects: {e: {text: "Deals {1 +}"}}`:   "text",
		`abilities: {b: {text: "{Health"}}`:     "never closed",
		`templates: {t: {text: "{Rank as x}"}}`: "text",
	})
	s := newScene(t, describedRules)
	mage := s.a("mage")
	_, err := mage.Describe(s.instant("drain"), s.role("foe", mage))
	require.ErrorContains(t, err, "amount")
	_, err = mage.DescribeAs("{1 +}", s.effect("burn"))
	require.Error(t, err)
	_, err = mage.Describe(nil)
	require.Error(t, err)

	ended := s.give(mage, "burn")
	mage.End(ended)
	_, err = mage.Describe(ended)
	require.Error(t, err)
	require.NoError(t, mage.Despawn())
	_, err = mage.Describe(s.effect("burn"))
	require.ErrorIs(t, err, gauge.ErrDead)
}
