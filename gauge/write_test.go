package gauge_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestEveryWayOfWritingHeedsAnEntitysOwnBounds(t *testing.T) {
	s := newScene(t, "instants: {fill: Mana = 500}")
	units, mana := s.crowd("unit", 8), s.ID("Mana")
	capped := units[3]
	require.NoError(t, capped.Define(gauge.Attribute{Name: "Mana", Max: gauge.Number(70)}))
	ways := map[string]func(){
		"SetBase":  func() { s.set(capped, "Mana", 500) },
		"Do":       func() { s.run(capped, "fill") },
		"SetBases": func() { require.NoError(t, s.SetBases(units, mana, slices.Repeat([]float64{500}, len(units)))) },
	}
	for way, write := range ways {
		s.set(capped, "Mana", 0)
		write()
		// Lifting the bound shows what was stored.
		require.NoError(t, capped.Define(gauge.Attribute{Name: "Mana"}))
		require.Equal(t, 70.0, capped.Get(mana), way)
		require.NoError(t, capped.Define(gauge.Attribute{Name: "Mana", Max: gauge.Number(70)}))
	}
}

func TestAWriteToAPoolWhoseMaxHasMovedAppliesThePolicyOnce(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("hero", base("Vigour", 100), pool("Health", "Vigour", gauge.PoolRatio)))
	w.set(a, "Health", 40)
	w.tick(0)
	w.set(a, "Vigour", 200)
	w.do(a, "Health -= 10")
	w.expect(a, "Health", 70)
	w.tick(0)
	w.expect(a, "Health", 70)
}

func TestAPoolThatIsDefinedAwayForgetsItsLastMax(t *testing.T) {
	sums := map[uint64]bool{}
	for _, vigour := range []float64{100, 200} {
		w := newWorld(t)
		a := w.spawn(w.template("hero", base("Vigour", vigour), pool("Health", "Vigour", gauge.PoolRatio)))
		w.set(a, "Health", 40)
		require.NoError(t, a.Define(gauge.Attribute{Name: "Health"}))
		w.set(a, "Vigour", 1)
		sums[w.Checksum()] = true
	}
	require.Len(t, sums, 1)
}

func TestNoWriteReachesAnotherEnginesEntity(t *testing.T) {
	here, there := newScene(t, "instants: {hit: [Health -= 1, Mana -= 1]}"), newScene(t, "")
	ours, theirs := here.crowd("unit", 8), there.crowd("unit", 8)
	here.unchanged(func() {
		mixed := slices.Clone(ours)
		mixed[5] = theirs[5]
		require.Error(t, here.SetBases(mixed, here.ID("Health"), make([]float64, len(mixed))))

		var outcome gauge.Outcome
		require.NoError(t, ours[0].Evaluate(here.instant("hit"), &outcome))
		outcome.Writes[1].Entity = theirs[1]
		require.Error(t, outcome.Apply())
	})
	there.expect(theirs[1], "Health", 100)
}

func TestABulkWriteWithOneValueThatIsNotFiniteWritesNothing(t *testing.T) {
	s := newScene(t, "")
	units := s.crowd("unit", 70)
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		for _, place := range []int{0, 5, 63, 69} {
			values := make([]float64, len(units))
			values[place] = bad
			s.unchanged(func() { require.ErrorIs(t, s.SetBases(units, s.ID("Health"), values), gauge.ErrNotFinite) })
		}
	}
}

func TestABulkWriteIgnoresBoundsThatAreCrossed(t *testing.T) {
	w := newWorld(t)
	template := w.template("odd", gauge.Attribute{Name: "Luck", Base: gauge.Number(0), Min: gauge.Number(10), Max: gauge.Number(5)})
	all := []gauge.Attributes{w.spawn(template), w.spawn(template), w.spawn(template)}
	require.NoError(t, w.SetBases(all, w.ID("Luck"), []float64{1, 7, 20}))
	require.Equal(t, []float64{1, 7, 20}, w.Values(all, w.ID("Luck"), 0, nil))
}

func TestANegativeZeroIsStoredAsZero(t *testing.T) {
	w := newWorld(t)
	template := w.template("plain", base("Luck", 1))
	a, b := w.spawn(template), w.spawn(template)
	zero := math.Copysign(0, -1)
	w.set(a, "Luck", zero)
	stored := w.Checksum()
	w.set(a, "Luck", 1)
	w.set(a, "Luck", 0)
	require.Equal(t, stored, w.Checksum())

	w.set(a, "Luck", 1)
	require.NoError(t, w.SetBases([]gauge.Attributes{a, b}, w.ID("Luck"), []float64{zero, zero}))
	require.False(t, math.Signbit(a.Base(w.ID("Luck"))))
	require.False(t, math.Signbit(b.GetByName("Luck")))
}

func TestClearBaseLeavesAFormulaAloneAndAPoolFull(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("hero", base("Vitality", 10), formula("MaxHealth", "Vitality * 10"), pool("Health", "MaxHealth", gauge.PoolRatio)))
	w.set(a, "MaxHealth", 50)
	w.set(a, "Health", 30)
	w.tick(0)
	require.NoError(t, a.ClearBase(w.ID("MaxHealth")))
	w.expect(a, "MaxHealth", 100)
	w.expect(a, "Health", 20)
	require.NoError(t, a.ClearBase(w.ID("Health")))
	w.tick(0)
	w.expect(a, "Health", 100)

	require.NoError(t, a.Despawn())
	require.ErrorIs(t, a.ClearBase(w.ID("Health")), gauge.ErrDead)
}
