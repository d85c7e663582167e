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

func TestStacksStayCurrentAfterARestoreBringsBackACrowdThatWasGone(t *testing.T) {
	s := newScene(t, `
templates:
  mage: {attributes: {Damage: 10}, modifiers: ["Damage{FIRE} += 3 * stacks(ember)"]}
effects:
  ember: {stacking: stack}
`)
	mages, damage, fire := s.crowd("mage", 200), s.ID("Damage"), s.mask("FIRE")
	s.Values(mages, damage, fire, nil)
	var checkpoint gauge.Checkpoint
	require.NoError(t, s.Checkpoint(&checkpoint))
	for _, mage := range mages {
		require.NoError(t, mage.Despawn())
	}
	require.NoError(t, s.Compact())
	require.NoError(t, s.Restore(&checkpoint))
	for _, mage := range mages {
		s.give(mage, "ember")
		require.Equal(t, 13.0, mage.Query(damage, fire))
	}
}

func TestPartsOfACrowdThatCreatedDifferentAttributesKeepTheirOwn(t *testing.T) {
	s := newScene(t, "")
	s.crowd("unit", 64)
	some, others := s.crowd("unit", 64), s.crowd("unit", 64)
	s.set(others[0], "Silver", 2)
	s.set(some[0], "Gold", 1)
	fire := s.mask("FIRE")
	for _, a := range []gauge.Attributes{some[0], others[0]} {
		require.Equal(t, 100.0, a.Query(s.ID("Health"), fire))
	}
	s.expect(some[0], "Gold * 10 + Silver", 10)
	s.expect(others[0], "Gold * 10 + Silver", 2)
}

func TestAWatchListsAllOfACrowdThatAnUpdateRecomputes(t *testing.T) {
	s := newScene(t, "templates: {soldier: {attributes: {Strength: 10, Attack: Strength * 2}}}")
	soldiers := s.crowd("soldier", 200)
	watch := s.Watch(gauge.Key{Attribute: s.ID("Attack")})
	s.tick(0)
	watch.Take()
	for _, soldier := range soldiers {
		s.set(soldier, "Strength", 11)
	}
	s.tick(0)
	require.Equal(t, soldiers, watch.Take())
}

func TestInACrowdASumOverSourcesIsNotMistakenForOneOfThem(t *testing.T) {
	s := newScene(t, "templates: {soldier: {attributes: {Rank: 0, Morale: Rank@Leaders}}}")
	soldiers, captain, general := s.crowd("soldier", 40), s.a("soldier"), s.a("soldier")
	s.set(general, "Rank", 100)
	for i, soldier := range soldiers {
		s.link(soldier, "Leaders", []gauge.Attributes{captain, general}[:1+i%2]...)
	}
	for rank := range 3 {
		s.set(captain, "Rank", float64(rank))
		s.tick(0)
		for i, soldier := range soldiers {
			require.Equal(t, float64(rank+100*(i%2)), soldier.GetByName("Morale"))
		}
	}
}

func TestAnUntilOnItsOwnEntityHearsOfEveryMoveThoughManyLeftItFalse(t *testing.T) {
	tell(t, `
effects:
  resting: {until: Rank > 0 and Health >= Mana, on_end: Count += 1}
  fleeing: {until: Health > 90, on_end: Count += 10}
  watching: {triggers: [{becomes: Health > 30, do: Seen += 1}]}
`, `
do x: Health = 10; Rank = 0; apply self resting; apply self fleeing; apply self watching
tick
base x Health 20
tick
base x Health 40
tick
expect x Seen is 1
base x Rank 1
tick
base x Mana 45
tick
expect x Count is 0
base x Mana 40
tick
expect x Count is 1
do x: Health = 80
tick
base x Health 91
tick
expect x Count is 11`)
}
