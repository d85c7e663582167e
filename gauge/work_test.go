package gauge_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// cost is the work that a scenario took: node evaluations and bytes allocated.
func cost(t *testing.T, n int, scenario func(*world, int)) (computed, bytes float64) {
	var before, after runtime.MemStats
	w := newWorld(t)
	runtime.ReadMemStats(&before)
	scenario(w, n)
	runtime.ReadMemStats(&after)
	return float64(w.Stats().Computed), float64(after.TotalAlloc - before.TotalAlloc)
}

func TestWorkGrowsLinearly(t *testing.T) {
	spawnLinked := func(w *world, n int, text string, source func(all []gauge.Attributes, i int) gauge.Attributes) []gauge.Attributes {
		template, all := w.template("t", base("A", 1), formula("B", text)), make([]gauge.Attributes, n)
		for i := range all {
			all[i] = w.spawn(template)
		}
		for i, a := range all {
			w.link(a, "Next", source(all, i))
		}
		w.tick(0)
		return all
	}
	for name, scenario := range map[string]func(*world, int){
		"modifiers on one attribute": func(w *world, n int) {
			a := w.spawn(nil)
			w.set(a, "B", 1)
			for i := range n {
				w.add(a, fmt.Sprint(i), "A += 1", "A += B")
			}
			w.expect(a, "A", float64(2*n))
			for i := range n {
				if i%(n/4) == 0 {
					require.Equal(w.t, 2, a.ModifiersVisited(fmt.Sprint(i)), "removing a source visits the modifiers of others")
				}
				require.Equal(w.t, 2, a.RemoveSource(fmt.Sprint(i)))
			}
			w.expect(a, "A", 0)
		},
		"sources on one alias": func(w *world, n int) {
			all := spawnLinked(w, n, "A@Next", func(all []gauge.Attributes, _ int) gauge.Attributes { return all[0] })
			w.link(all[0], "Next", all...)
			w.expect(all[0], "B", float64(n))
			for _, a := range all[1:] {
				require.NoError(w.t, a.Despawn())
			}
			w.expect(all[0], "B", 1)
		},
		"readers of one node": func(w *world, n int) {
			all := spawnLinked(w, n, "A@Next", func(all []gauge.Attributes, _ int) gauge.Attributes { return all[0] })
			w.set(all[0], "A", 2)
			require.Equal(w.t, 2*n+1, w.tick(0))
		},
		"a chain": func(w *world, n int) {
			all := spawnLinked(w, n, "B@Next + A", func(all []gauge.Attributes, i int) gauge.Attributes { return all[min(i+1, n-1)] })
			all[n-1].Unlink(w.ID("Next"))
			w.expect(all[0], "B", float64(n))
		},
		"one cycle": func(w *world, n int) {
			all := spawnLinked(w, n, "B@Next + A", func(all []gauge.Attributes, i int) gauge.Attributes { return all[(i+1)%n] })
			w.set(all[0], "A", 5)
			w.expect(all[0], "B", 5)
			require.Len(w.t, w.reports, 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			computed, bytes := cost(t, 2000, scenario)
			moreComputed, moreBytes := cost(t, 20_000, scenario)
			require.LessOrEqual(t, moreComputed, 10.1*computed)
			require.Less(t, moreBytes, 20*bytes) // slices grow in steps
		})
	}
}

func TestUpdateWithNothingDueEvaluatesNothing(t *testing.T) {
	w := newWorld(t)
	calls := 0
	require.NoError(t, w.DefineFunc("seen", 1, func(args []float64) float64 { calls++; return args[0] }))
	fx := w.MustEffect(gauge.EffectSpec{Name: "slow", Every: gauge.Number(60), Do: []string{"Health -= seen(1)"}, Until: "seen(Health) <= 0"})
	template := w.template("t", base("Max", 9), pool("Health", "seen(Max)", gauge.PoolClamp))
	for range 100_000 {
		w.apply(w.spawn(template), fx)
	}
	w.tick(0)
	calls = 0
	require.Zero(t, w.tick(time.Second))
	require.Zero(t, calls)
}

func TestAClosedWatchCostsNothing(t *testing.T) {
	play := func(prepare func(*world)) gauge.Stats {
		w := newWorld(t)
		template := w.template("t", base("A", 1), formula("B", "A{*} * 2"))
		prepare(w)
		require.False(t, w.Observed())
		for i := range 100 {
			w.set(w.spawn(template), "A", float64(i))
		}
		w.tick(0)
		return w.Stats()
	}
	var watch *gauge.Watch
	closed := play(func(w *world) {
		watch = w.Watch(gauge.Key{Attribute: w.ID("B")}, gauge.Key{Attribute: w.ID("B"), Query: w.mask("FIRE")})
		watch.AddBases(w.ID("A"))
		require.True(t, w.Observed())
		watch.Close()
	})
	require.Equal(t, play(func(*world) {}), closed)
	require.Empty(t, watch.Take())
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	w := newWorld(t)
	template := w.template("t", base("A", 1), formula("B", "A{*} * 2 + A@Next"), pool("Health", "B + 100", gauge.PoolRatio))
	a, other := w.spawn(template), w.spawn(template)
	w.add(other, "loop", "A += 1 when Health < 5")
	attr, b, next, fire := w.ID("A"), w.ID("B"), w.ID("Next"), w.mask("FIRE")
	addFunc(w, a, "C", func(r *gauge.Reader) float64 { return r.Get(b) })
	hit := w.MustInstant(gauge.InstantSpec{Lines: []string{"Health -= A@attacker * $x", "A@attacker += 1"}})
	burn := w.MustEffect(gauge.EffectSpec{
		Name: "burn", Duration: gauge.Number(2), Every: gauge.Number(1), Stacking: gauge.StackingStack, EndsWith: "attacker", Until: "A < 0", Requires: []string{"A > 0"},
		Modifiers: w.modifiers("B += $stacks + snapshot(A@attacker)"), Do: []string{"Health += 1"}, OnEnd: []string{"Health += 1"},
	})
	set, err := w.CompileSet(w.modifiers("A{FIRE} += 1", "B more A / 100")...)
	require.NoError(t, err)
	w.OnChange(func(gauge.Change) {})
	w.OnEffect(func(gauge.EffectEvent) {})
	var checkpoint gauge.Checkpoint
	attacker, x := gauge.Role(w.ID("attacker"), other), gauge.Param(w.ID("x"), 0.001)
	n := 1.0
	for name, step := range map[string]func() error{
		"set":     func() error { return other.SetBase(attr, n) },
		"number":  func() error { h, err := a.AddNumber("x", attr, gauge.Add, n); a.Get(b); a.Remove(h); return err },
		"set on":  func() error { err := a.AddSet("x", set); a.Query(b, fire); a.RemoveSource("x"); return err },
		"link":    func() error { a.Unlink(next); a.Get(b); return a.Link(next, other) },
		"instant": func() error { _, err := a.Do(hit, attacker, x); return err },
		"effect":  func() error { _, err := a.Apply(burn, attacker); return err },
		"spawn":   func() error { c, _ := w.Spawn(template); c.Query(b, fire); return c.Despawn() },
		"rewind":  func() error { _ = w.Checkpoint(&checkpoint); return w.Restore(&checkpoint) },
	} {
		run := func() {
			n++
			if err = step(); err == nil {
				_, err = w.Update(3 * time.Second)
			}
		}
		run()
		require.Zero(t, testing.AllocsPerRun(50, run), name)
		require.NoError(t, err, name)
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // A sync.Pool lets go only at the second.
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestAMillionLivesLeaveNothingBehind(t *testing.T) {
	w := newWorld(t)
	template := w.template("t", base("A", 1), formula("B", "A + A@Leader"), pool("Health", "B", gauge.PoolClamp))
	leader, alias, b := w.spawn(template), w.ID("Leader"), w.ID("B")
	buff := w.MustEffect(gauge.EffectSpec{Name: "buff", Duration: gauge.Number(3600), EndsWith: "Leader", Modifiers: w.modifiers("A += A@Leader")})
	w.OnChange(func(gauge.Change) {})
	live := func(lives int) {
		for i := range lives {
			a, _ := w.Spawn(template)
			linked := a.Link(alias, leader)
			_, applied := a.Apply(buff)
			_, added := a.AddNumber("ring", b, gauge.Add, float64(i))
			if linked != nil || applied != nil || added != nil || a.Get(b) != float64(3+i) || a.Despawn() != nil {
				t.Fatalf("life %d went wrong", i)
			}
			if i%1000 == 999 {
				w.tick(time.Millisecond)
			}
		}
	}
	live(2000)
	before, heap := w.Stats(), liveHeap()
	lives := 1_000_000
	if testing.Short() {
		lives /= 100
	}
	live(lives)
	after := w.Stats()
	after.Computed = before.Computed
	require.Equal(t, before, after)
	require.Less(t, liveHeap()-heap, float64(64<<10))
	runtime.KeepAlive(w)
}
