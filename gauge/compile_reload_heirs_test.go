package gauge_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestAnEffectWhoseParentIsGoneStopsNoReload(t *testing.T) {
	for _, patch := range []string{"retired: {effects: [parent]}", "renamed: {effects: {parent: elder}}"} {
		s := newScene(t, "effects: {parent: {duration: 1s}, child: {extends: parent}, other: {}}")
		for range 2 {
			require.NotPanics(t, func() { s.load("effects: {elder: {duration: 1s}, other: {}}\n" + patch) })
		}
	}
}

func TestATemplateWhoseParentIsRenamedStopsNoReload(t *testing.T) {
	s := newScene(t, "templates: {monster: {attributes: {Health: 5}}, goblin: {extends: monster}}")
	for range 2 {
		s.load("templates: {creature: {attributes: {Health: 5}}}\nrenamed: {templates: {monster: creature}}")
	}
}

func TestARenameTakesHoldWhenItsNewNameIsDefinedLater(t *testing.T) {
	s := newScene(t, "effects: {wet: {stacking: refresh, modifiers: [Mana += 1]}}")
	a := s.a("unit")
	s.give(a, "wet")
	s.load("renamed: {effects: {wet: soaked}}")
	s.load("effects: {soaked: {stacking: refresh, modifiers: [Mana += 2]}}")
	s.give(a, "soaked")
	s.expect(a, "Mana", 52)
}

func TestFewerChargesAfterAReloadLeaveNoneOwing(t *testing.T) {
	s := newScene(t, "abilities: {dash: {cooldown: 1s, charges: 3}}")
	a := s.a("unit")
	for range 3 {
		s.use(a, "dash")
	}
	s.load("abilities: {dash: {cooldown: 1s}}")
	require.Zero(t, s.readiness(a, "dash").Charges)
}

func TestALateConstantDropsNoAttributeInSilence(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.MustTemplate(gauge.TemplateSpec{Name: "t", Attributes: []gauge.Attribute{base("Size", 3), formula("Reach", "Size * 2")}}))
	err := w.LoadRules(gauge.Rules{Constants: []gauge.Constant{{Name: "Size", Value: gauge.Number(1)}}})
	require.Error(t, err)
	w.expect(a, "Reach", 6)
}

func TestHeirsCannotMultiplyARuleFilePastALimit(t *testing.T) {
	rules := gauge.Rules{Effects: []gauge.EffectSpec{{Name: "parent"}}}
	for i := range 1500 {
		rules.Effects[0].Modifiers = append(rules.Effects[0].Modifiers, gauge.Flat("A", float64(i)))
		rules.Effects = append(rules.Effects, gauge.EffectSpec{Name: fmt.Sprint("child", i), Extends: "parent"})
	}
	require.ErrorIs(t, gauge.New().LoadRules(rules), gauge.ErrLimit)
}

func TestAPeriodThatAReloadCouldNotTakeIsNotTakenAtALaterLoad(t *testing.T) {
	s := newScene(t, "effects: {hex: {}}")
	a := s.a("unit")
	s.give(a, "hex")
	s.load("effects: {hex: {every: Pace, do: Taken += 1}}")
	s.set(a, "Pace", 1)
	before := s.Checksum()
	_, err := s.LoadSnapshot(bytes.NewReader(snapshot(s.world)))
	require.NoError(t, err)
	require.Equal(t, before, s.Checksum())
}
