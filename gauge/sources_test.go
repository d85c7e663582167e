package gauge_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestAnUpdateStartsOnTheSourcesOfAnAliasOnlyAFewTimes(t *testing.T) {
	const members = 2000
	w := newWorld(t)
	unit := w.template("unit", base("Strength", 1), formula("Power", "Strength * 2"))
	faction := w.template("faction", formula("Might", "Power@Members"))
	units := make([]gauge.Attributes, members)
	for i := range units {
		units[i] = w.spawn(unit)
	}
	var last gauge.Attributes
	for range 4 {
		last = w.spawn(faction)
		w.link(last, "Members", units...)
	}
	w.tick(0)
	require.NoError(t, w.SetBases(units, w.ID("Strength"), slices.Repeat([]float64{3}, members)))
	before := w.Restarts()
	w.tick(0)
	require.LessOrEqual(t, w.Restarts()-before, 4)
	w.expect(last, "Might", 6*members)
}

func TestNeighboursThatShareASourceFollowItEachOnTheirOwn(t *testing.T) {
	w := newWorld(t)
	leader, minion := w.template("leader", base("Strength", 1)), w.template("minion", formula("Power", "Strength@Leader"))
	first, second, third := w.spawn(leader), w.spawn(leader), w.spawn(leader)
	minions := make([]gauge.Attributes, 12)
	for i := range minions {
		minions[i] = w.spawn(minion)
		w.link(minions[i], "Leader", first)
	}
	w.tick(0)
	w.link(minions[0], "Leader", second)
	w.link(minions[1], "Leader", first, second)
	w.link(minions[2], "Leader", first, second)
	require.NoError(t, minions[3].Despawn())
	w.tick(0)
	w.link(minions[2], "Leader", first, third)
	powers := func() []float64 {
		w.tick(0)
		require.NoError(t, w.CheckGraph())
		return w.Values(minions[:6], w.ID("Power"), 0, nil)
	}
	w.set(first, "Strength", 10)
	w.set(second, "Strength", 200)
	w.set(third, "Strength", 3000)
	require.Equal(t, []float64{200, 210, 3010, 0, 10, 10}, powers())
	require.NoError(t, first.Despawn())
	require.Equal(t, []float64{200, 200, 3000, 0, 0, 0}, powers())
}

func TestAppendNamesSortsOnlyWhatItAdds(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("unit", base("Health", 1), base("Armor", 1)))
	w.set(a, "Gold", 1)
	names := a.AppendNames([]string{"z"})
	require.Equal(t, []string{"z", "Armor", "Gold", "Health"}, names)
	require.Zero(t, testing.AllocsPerRun(10, func() { names = a.AppendNames(names[:0]) }))
}
