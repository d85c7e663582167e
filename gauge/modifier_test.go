package gauge_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestADisabledModifierStaysOutWhileOthersComeAndGo(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("hero", base("Strength", 10)))
	ring := w.add(a, "ring", "Strength += 5")
	w.expect(a, "Strength", 15)
	a.SetEnabled(ring, false)
	w.expect(a, "Strength", 10)
	belt := w.add(a, "belt", "Strength += 2")
	w.expect(a, "Strength", 12)
	a.Remove(belt)
	w.expect(a, "Strength", 10)
}

func TestTheHashSeesAChangeOfModifiersThatMovesNoValue(t *testing.T) {
	w := newWorld(t)
	template := w.MustTemplate(gauge.TemplateSpec{Name: "hero", Strict: true, Attributes: []gauge.Attribute{base("Strength", 10)}})
	a := w.spawn(template)
	w.add(a, "ring", "Strength += 5")
	w.expect(a, "Strength", 15)

	hash := w.Hash()
	w.add(a, "trinket", "Strength += 0")
	require.NotEqual(t, hash, w.Hash(), "a modifier of 0")

	hash = w.Hash()
	_, err := a.Add("trinket", gauge.Flat("Charm", 1))
	require.ErrorIs(t, err, gauge.ErrStrict)
	require.NotEqual(t, hash, w.Hash(), "a modifier that was dropped")
}

func TestSourcesAreFoundAmongHundredsOfModifiers(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("hero", base("Strength", 0)))
	for i := range 200 {
		w.add(a, fmt.Sprint("item", i), "Strength += 1")
	}
	require.Equal(t, 1, a.RemoveSource("item0"))

	// The first modifier of the gem is gone, and the charm may have taken its record.
	first := w.add(a, "gem", "Strength += 1000")
	w.add(a, "gem", "Strength += 2000")
	require.True(t, a.Remove(first))
	w.add(a, "charm", "Strength += 4000")
	require.Equal(t, 1, a.RemoveSource("gem"))
	w.expect(a, "Strength", 4199)
}

func TestAHandleMeansNothingOnAnotherEntity(t *testing.T) {
	w := newWorld(t)
	template := w.template("hero", base("Strength", 10))
	a, b := w.spawn(template), w.spawn(template)
	ring := w.add(a, "ring", "Strength += 5")
	require.False(t, b.Remove(ring))
	require.False(t, b.SetEnabled(ring, false))
	w.expect(a, "Strength", 15)
}

func TestRemoveEqualTakesAnEnabledModifierBeforeItsDisabledTwin(t *testing.T) {
	for disabled := range 2 {
		w := newWorld(t)
		a := w.spawn(w.template("hero", base("Strength", 10)))
		twins := []gauge.Handle{w.add(a, "ring", "Strength += 5"), w.add(a, "ring", "Strength += 5")}
		a.SetEnabled(twins[disabled], false)
		require.True(t, a.RemoveEqual(gauge.Flat("Strength", 5)))
		w.expect(a, "Strength", 10)
	}
}

func TestAModifierReachesAQueryOfAnEntityWithHundredsOfItsOwnAttributes(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("hero", base("Damage", 10)))
	for i := range 300 {
		w.set(a, fmt.Sprint("Quest", i), 1)
	}
	require.Equal(t, 10.0, a.Query(w.ID("Damage"), w.mask("FIRE")))
	w.add(a, "ring", "Damage{FIRE} += 5")
	require.Equal(t, 15.0, a.Query(w.ID("Damage"), w.mask("FIRE")))
}
