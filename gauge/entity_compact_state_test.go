package gauge_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func scattered(s *scene, template string) (kept []gauge.Attributes) {
	var all []gauge.Attributes
	for range 192 {
		all = append(all, s.a(template))
	}
	for i, a := range all {
		if i%64 == 0 {
			kept = append(kept, a)
		} else {
			require.NoError(s.t, a.Despawn())
		}
	}
	return kept
}

func TestCompactAppliesNoPatch(t *testing.T) {
	s := newScene(t, "retired: {attributes: [Luck]}")
	a := scattered(s, "unit")[0]
	s.set(a, "Luck", 7)
	require.NoError(t, s.Compact())
	s.expect(a, "Luck", 7)
}

func TestCompactKeepsTheChecksumOfAPoolThatIsYetToBeSettled(t *testing.T) {
	s := newScene(t, "templates: {hero: {attributes: {Vigour: 10, Life: {max: Vigour, pool: ratio}}}}")
	a := scattered(s, "hero")[0]
	s.set(a, "Vigour", 20)
	before := s.Checksum()
	require.NoError(t, s.Compact())
	require.Equal(t, before, s.Checksum())
}

func TestWavesOfEntitiesLeaveNothingBehind(t *testing.T) {
	w := newWorld(t)
	unit := w.template("unit", base("A", 1))
	for range 63 {
		w.spawn(unit)
	}
	waves := func(n int) {
		for range n {
			a, _ := w.Spawn(unit)
			b, _ := w.Spawn(unit)
			a.Despawn()
			b.Despawn()
			w.Update(0)
		}
	}
	waves(1000)
	before := liveHeap()
	waves(200_000)
	require.Less(t, liveHeap()-before, 100e3)
	runtime.KeepAlive(w)
}
