package gauge_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// Entities of one template are stored side by side and share what they can. The tests here pin
// that each still has its own values, in crowds that are large enough for the sharing to start.

func (s *scene) crowd(template string, size int) []gauge.Attributes {
	all := make([]gauge.Attributes, size)
	for i := range all {
		all[i] = s.a(template)
	}
	return all
}

func TestStacksInATaggedQueryStayCurrentInACrowd(t *testing.T) {
	for _, size := range []int{200, 2000} {
		s := newScene(t, `
templates:
  mage: {attributes: {Damage: 10}, modifiers: ["Damage{FIRE} += 3 * stacks(ember)"]}
effects:
  ember: {stacking: stack}
`)
		mages, damage, fire := s.crowd("mage", size), s.ID("Damage"), s.mask("FIRE")
		for stacks := range 3 {
			for i, mage := range mages {
				require.Equal(t, float64(10+3*stacks), mage.Query(damage, fire), "mage %d of %d", i, size)
			}
			for _, mage := range mages {
				s.give(mage, "ember")
			}
		}
	}
}

func TestASpawnAfterARestoreHasTheBasesOfItsOwnTemplate(t *testing.T) {
	for _, before := range []int{0, 3, 64, 65, 70, 200} {
		w := newWorld(t)
		grunt := w.template("grunt", base("Strength", 10), formula("Damage", "Strength * 2"))
		brute := w.MustTemplate(gauge.TemplateSpec{
			Name: "brute", Extends: "grunt", Defaults: []gauge.Default{{Attribute: "Strength", Value: gauge.Number(19)}},
		})
		for range 64 {
			w.spawn(grunt)
		}
		// Two futures put different templates in the same places.
		var start, withGrunts, withBrutes gauge.Checkpoint
		require.NoError(t, w.Checkpoint(&start))
		for range before {
			w.spawn(grunt)
		}
		require.NoError(t, w.Checkpoint(&withGrunts))
		require.NoError(t, w.Restore(&start))
		for range before {
			w.spawn(brute)
		}
		require.NoError(t, w.Checkpoint(&withBrutes))

		for _, checkpoint := range []*gauge.Checkpoint{&withGrunts, &withBrutes, &withGrunts} {
			require.NoError(t, w.Restore(checkpoint))
			w.expect(w.spawn(grunt), "Strength + Damage", 30)
			w.expect(w.spawn(brute), "Strength + Damage", 57)
			w.expect(w.spawn(grunt), "Strength + Damage", 30)
		}
	}
}

func TestARefusalNamesItsOwnEntityInACrowd(t *testing.T) {
	s := newScene(t, `
effects: {frenzy: {requires: Health < 50}}
abilities: {execute: {requires: Health < 50}}
`)
	units := s.crowd("unit", 200)
	for i, unit := range units {
		require.NoError(t, unit.SetOwner(fmt.Sprintf("unit-%03d", i)))
	}
	for _, unit := range units {
		_, err := unit.Apply(s.effect("frenzy"))
		require.ErrorIs(t, err, gauge.ErrRequirement)
		require.ErrorContains(t, err, unit.Owner())
	}
	for _, unit := range units {
		require.ErrorContains(t, unit.Use(s.ability("execute")), unit.Owner())
	}
}
