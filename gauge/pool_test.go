package gauge_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func (w *world) hero(policy gauge.Pool) gauge.Attributes {
	a := w.spawn(w.template("hero", base("MaxHealth", 100), pool("Health", "MaxHealth", policy)))
	w.tick(0)
	return a
}

func eachPolicy(t *testing.T, test func(*testing.T, gauge.Pool)) {
	for _, policy := range []gauge.Pool{gauge.PoolClamp, gauge.PoolRatio, gauge.PoolMissing} {
		t.Run(string(policy), func(t *testing.T) { test(t, policy) })
	}
}

func TestItemOnAndOffLeavesAPoolWhereItWas(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy gauge.Pool) {
		w := newWorld(t)
		a := w.hero(policy)
		w.set(a, "Health", 10)
		for range 10 {
			w.add(a, "item", "MaxHealth += 50")
			w.tick(0)
			w.expect(a, "Health", map[gauge.Pool]float64{gauge.PoolClamp: 10, gauge.PoolRatio: 15, gauge.PoolMissing: 60}[policy])
			a.RemoveSource("item")
			w.tick(0)
		}
		w.expect(a, "Health", 10)
	})
}

func TestInstantRaisesMaxAndPoolInEitherOrder(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy gauge.Pool) {
		for _, lines := range []string{"MaxHealth += 10; Health += 10", "Health += 10; MaxHealth += 10"} {
			w := newWorld(t)
			a := w.hero(policy)
			w.do(a, lines)
			w.tick(0)
			w.expect(a, "Health", 110)
			w.expect(a, "MaxHealth", 110)
		}
	})
}

func TestSwapWithinATickLosesOnlyTheDifference(t *testing.T) {
	w := newWorld(t)
	a := w.hero(gauge.PoolClamp)
	w.add(a, "ring", "MaxHealth += 24")
	w.set(a, "Health", 999)
	a.RemoveSource("ring")
	w.expect(a, "Health", 100)
	w.add(a, "band", "MaxHealth += 14")
	w.tick(0)
	w.expect(a, "Health", 114)
}

func TestWriteStartsFromTheBaseAsClampedNow(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("t", base("Cap", 100), gauge.Attribute{Name: "A", Base: gauge.Number(100), Max: gauge.Formula("Cap")}))
	w.set(a, "Cap", 80)
	lowest, highest := a.Bounds(w.ID("A"))
	require.Equal(t, []float64{-math.MaxFloat64, 80}, []float64{lowest, highest})
	w.do(a, "A -= 10")
	w.expect(a, "A", 70)
}

func TestClampedModifierLeavesTheBaseAlone(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("t", gauge.Attribute{Name: "A", Base: gauge.Number(100), Max: gauge.Number(300)}))
	w.add(a, "x", "A += 500")
	w.tick(0)
	w.expect(a, "A", 300)
	a.RemoveSource("x")
	w.expect(a, "A", 100)
}

func TestCrossedBoundsAreIgnoredAndReportedOnce(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("t", gauge.Attribute{Name: "A", Base: gauge.Number(50), Min: gauge.Number(10), Max: gauge.Formula("Cap")}))
	for _, limit := range []float64{1, 2} {
		w.set(a, "Cap", limit)
		w.expect(a, "A", 50)
	}
	require.Len(t, w.reports, 1)
	require.ErrorIs(t, w.reports[0].Err, gauge.ErrBounds)
}

func TestDefaultThatAReloadGivesToAnUnsettledPoolIsNotScaled(t *testing.T) {
	for _, policy := range []gauge.Pool{gauge.PoolRatio, gauge.PoolMissing} {
		w := newWorld(t)
		a := w.spawn(w.template("hero", pool("Health", "100", policy)))
		health := pool("Health", "200", policy)
		health.Base = gauge.Number(50)
		w.template("hero", health)
		w.expect(a, "Health", 50)
	}
}

func TestBulkWriteClampsInOrderWhateverWasRead(t *testing.T) {
	for _, readFirst := range []bool{false, true} {
		w := newWorld(t)
		leader := w.spawn(w.template("leader", base("Rank", 1)))
		minion := w.spawn(w.template("minion", gauge.Attribute{Name: "Rank", Max: gauge.Formula("Rank@Leader")}))
		w.link(minion, "Leader", leader)
		if readFirst {
			w.tick(0)
		}
		require.NoError(t, w.SetBases([]gauge.Attributes{minion, leader}, w.ID("Rank"), []float64{9, 5}))
		w.expect(minion, "base(Rank)", 1)
		w.expect(leader, "Rank", 5)
	}
}

func TestAWriteThatRaisesItsOwnMaxIsNotClampedByTheOldOne(t *testing.T) {
	s := newStage(t, "templates: {jar: {attributes: {Fill: {base: 0, min: 0, max: floor(base(Fill)), pool: missing}}}}")
	s.play("spawn j jar", "tick 1s", "expect j Fill is 0", "do j: Fill += 1", "expect j Fill is 1")
	s.reported(gauge.ErrCycle)
}
