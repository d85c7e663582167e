package gauge_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestAWatchListsWhatWasStaleAtTheCheckpoint(t *testing.T) {
	w := newWorld(t)
	leader := w.spawn(w.template("leader", base("Morale", 1)))
	follower := w.spawn(w.template("follower", formula("Courage", "Morale@Leader")))
	w.link(follower, "Leader", leader)
	watch := w.Watch()
	w.tick(0)
	w.set(leader, "Morale", 3)
	w.set(leader, "Morale", 1)
	var c gauge.Checkpoint
	require.NoError(t, w.Checkpoint(&c))
	w.set(leader, "Morale", 5)
	w.tick(0)
	require.Contains(t, watch.Take(), follower)

	require.NoError(t, w.Restore(&c))
	w.tick(0)
	w.expect(follower, "Courage", 1)
	require.True(t, slices.Contains(watch.Take(), follower), "its copies still say 5")
}
