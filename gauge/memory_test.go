package gauge_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func (w *world) sheet(name string) *gauge.Template {
	return w.MustTemplate(gauge.TemplateSpec{
		Name: name,
		Attributes: []gauge.Attribute{
			base("Strength", 20), base("Health", 100), base("Armor", 10), base("Damage", 5),
			formula("MaxHealth", "Strength * 10"), formula("Attack", "Strength * 1.5"), formula("Morale", "Strength@Near"),
		},
		Modifiers: w.modifiers("Damage{FIRE} += Strength / 2"),
	})
}

func (w *world) crowd(t *gauge.Template, n int) []gauge.Attributes {
	all := make([]gauge.Attributes, n)
	for i := range all {
		all[i] = w.spawn(t)
	}
	return all
}

// update is tick without the check of the graph, which would cost more than what is being weighed.
func (w *world) update() {
	_, err := w.Update(1)
	require.NoError(w.t, err)
}

func allocatedBy(work func()) (bytes float64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// heldBy returns how much the heap grows by some work, while the world that it returns is alive.
func heldBy(work func() *world) (bytes float64) {
	before := liveHeap()
	w := work()
	defer runtime.KeepAlive(w)
	return liveHeap() - before
}

func TestAServerWhoseStateStaysTheSameSizeKeepsAFlatHeap(t *testing.T) {
	const rounds = 6000 // a cache may fill in the first so many, and then must not grow
	rollBack := func(w *world, act func()) func(int) {
		var c gauge.Checkpoint
		return func(int) {
			require.NoError(w.t, w.Checkpoint(&c))
			act()
			w.update()
			require.NoError(w.t, w.Restore(&c))
		}
	}
	for name, prepare := range map[string]func(*world, *gauge.Template) (round func(int)){
		"rollbacks of a cycle": func(w *world, _ *gauge.Template) func(int) {
			loop := w.template("loop", formula("A", "B + 1"), formula("B", "A / 10"))
			return rollBack(w, func() { w.spawn(loop) })
		},
		"rollbacks of a fault": func(w *world, sheet *gauge.Template) func(int) {
			return rollBack(w, func() { w.add(w.spawn(sheet), "x", "Attack /= Missing") })
		},
		"rollbacks of a listener": func(w *world, sheet *gauge.Template) func(int) {
			return rollBack(w, func() { w.spawn(sheet).OnChange(func(gauge.Change) {}) })
		},
		"requirements": func(w *world, _ *gauge.Template) func(int) {
			return func(i int) {
				_, err := w.CompileRequirement(fmt.Sprint("Strength >= ", i))
				require.NoError(w.t, err)
			}
		},
		"unnamed instants": func(w *world, sheet *gauge.Template) func(int) {
			a := w.spawn(sheet)
			return func(i int) { w.do(a, fmt.Sprint("Health = Strength + ", i)); w.update() }
		},
		"attribute names": func(w *world, sheet *gauge.Template) func(int) {
			for i := range 2 * rounds {
				w.ID(fmt.Sprint("Threat.", i)) // the name itself is kept for good
			}
			return func(i int) {
				a := w.spawn(sheet)
				w.set(a, fmt.Sprint("Threat.", i), 1)
				require.NoError(w.t, a.Despawn())
				w.update()
			}
		},
		"names and formulas in sandboxes": func(w *world, sheet *gauge.Template) func(int) {
			a := w.spawn(sheet)
			for i := range 2 * rounds {
				w.ID(fmt.Sprint("Threat.", i))
			}
			return func(i int) {
				if name := fmt.Sprint("Threat.", i); i%4 == 0 {
					twin := w.Sandbox().Of(a)
					w.add(twin, "try", fmt.Sprint(name, " += Strength * ", i))
					require.Equal(w.t, float64(20*i), twin.GetByName(name))
				}
			}
		},
		"closed watches and trackers": func(w *world, sheet *gauge.Template) func(int) {
			a := w.spawn(sheet)
			return func(i int) {
				watch, tracker := w.Watch(), w.Track()
				w.set(a, "Strength", float64(i))
				w.update()
				watch.Close()
				tracker.Close()
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.SetReportHandler(func(gauge.Report) {})
			round := prepare(w, w.sheet("s"))
			play := func(from int) *world {
				for i := range rounds {
					round(from + i)
				}
				return w
			}
			play(0)
			require.Less(t, heldBy(func() *world { return play(rounds) })/rounds, 16.0, "bytes kept for each round")
			runtime.KeepAlive(round)
		})
	}
}

func TestCyclesThatShiftKeepAFlatHeapAndAQuietLog(t *testing.T) {
	w, random, reports := newWorld(t), rand.New(rand.NewPCG(1, 1)), 0
	w.SetReportHandler(func(gauge.Report) { reports++ })
	players := w.crowd(w.MustTemplate(gauge.TemplateSpec{
		Name: "player", Attributes: []gauge.Attribute{base("Armor", 100)}, Modifiers: w.modifiers("Armor += Armor@Near / 100"),
	}), 60)
	regroup := func() *world {
		for range 200 {
			random.Shuffle(len(players), func(i, j int) { players[i], players[j] = players[j], players[i] })
			for party := range slices.Chunk(players, 4) {
				for _, a := range party {
					w.link(a, "Near", party...)
				}
			}
			w.update()
		}
		return w
	}
	regroup()
	require.Less(t, heldBy(regroup), 32e3)
	require.Positive(t, reports)
	require.LessOrEqual(t, reports, len(players))
	w.expect(players[0], "Armor", 104)
}

func TestEntitiesThatGrowInStepTakeAboutWhatTheyWouldAtOnce(t *testing.T) {
	const entities, steps = 200, 60
	for name, grow := range map[string]func(w *world, all []gauge.Attributes, step int, shown bool){
		"instances of an effect": func(w *world, all []gauge.Attributes, step int, _ bool) {
			fx, _ := w.Effect("fx")
			for _, a := range all {
				w.apply(a, fx, gauge.Param(w.ID("p"), float64(step)))
			}
		},
		"sources of an alias": func(w *world, all []gauge.Attributes, step int, shown bool) {
			for i := 0; shown && i < len(all); i++ {
				w.link(all[i], "Near", all[i%(entities-steps):][:step]...)
			}
		},
	} {
		weigh := func(gradually bool) float64 {
			return heldBy(func() *world {
				w := newWorld(t)
				w.MustEffect(gauge.EffectSpec{Name: "fx", Params: map[string]float64{"p": 1}, Modifiers: w.modifiers("Attack += $p")})
				all := w.crowd(w.sheet("s"), entities)
				for step := 1; step <= steps; step++ {
					shown := gradually || step == steps
					if grow(w, all, step, shown); shown {
						w.update()
					}
				}
				return w
			})
		}
		t.Run(name, func(t *testing.T) { require.Less(t, weigh(true), 2.5*weigh(false)) })
	}
}

func TestTheRulesOfEntitiesLongGoneCostTheLivingNothing(t *testing.T) {
	weigh := func(dead int) float64 {
		w := newWorld(t)
		sheet := w.sheet("s")
		for i := range dead {
			a := w.spawn(sheet)
			w.add(a, "loot", fmt.Sprintf("Attack += %d when Strength > 10", i))
			require.Equal(t, float64(30+i), a.GetByName("Attack"))
			require.NoError(t, a.Despawn())
		}
		return heldBy(func() *world {
			for _, a := range w.crowd(sheet, 5000) {
				w.add(a, "perk", "MaxHealth += Strength / 2")
			}
			w.update()
			return w
		})
	}
	require.Less(t, weigh(5000), 1.1*weigh(0))
}

func TestCompactMakesAWorldAsCheapAsBeforeItsPeak(t *testing.T) {
	w := newWorld(t)
	sheet := w.sheet("s")
	buff := w.MustEffect(gauge.EffectSpec{Name: "buff", Duration: gauge.Number(60), Modifiers: w.modifiers("Attack += Strength")})
	arrive := func(n int) []gauge.Attributes {
		all := w.crowd(sheet, n)
		for _, a := range all {
			w.apply(a, buff)
			w.add(a, "ring", "Armor += 1")
			w.link(a, "Near", all[0])
		}
		w.update()
		return all
	}
	checkpoint := func() float64 { return allocatedBy(func() { require.NoError(t, w.Checkpoint(new(gauge.Checkpoint))) }) }
	old := arrive(200)
	ring, instance := w.add(old[1], "gem", "Armor += 5"), w.apply(old[1], buff)
	before := checkpoint()

	var peak float64
	left := heldBy(func() *world {
		peak = heldBy(func() *world { arrive(20_000); return w })
		for _, a := range w.Entities()[len(old):] {
			require.NoError(t, a.Despawn())
		}
		w.update()
		sum := w.Checksum()
		require.NoError(t, w.Compact())
		require.Equal(t, sum, w.Checksum())
		return w
	})
	require.Less(t, checkpoint(), 3*before)
	require.Less(t, left, peak/10)

	w.expect(old[1], "Armor + Attack + Morale", 16+70+20)
	require.True(t, old[1].Remove(ring) && old[1].End(instance), "handles stay valid")
	w.set(old[0], "Strength", 1)
	w.tick(0)
	w.expect(old[1], "Armor + Attack + Morale", 11+50+1)
}

func TestCompactBringsNoDeadHandleBackToLife(t *testing.T) {
	w := newWorld(t)
	sheet := w.sheet("s")
	dead := w.crowd(sheet, 500)
	for _, a := range dead {
		require.NoError(t, a.Despawn())
	}
	require.NoError(t, w.Compact())
	w.crowd(sheet, 500)
	require.False(t, slices.ContainsFunc(dead, gauge.Attributes.Alive))
}

func TestRedefiningAnEffectCostsWhatHasIt(t *testing.T) {
	redefine := func(bystanders int) (bytes float64, recomputed int) {
		w := newWorld(t)
		sheet, spec := w.sheet("s"), gauge.EffectSpec{Name: "buff", Modifiers: w.modifiers("Strength += 1")}
		holder := w.spawn(sheet)
		w.apply(holder, w.MustEffect(spec))
		w.crowd(sheet, bystanders)
		w.tick(0)
		spec.Modifiers, recomputed = w.modifiers("Strength += 2"), w.Stats().Computed
		bytes = allocatedBy(func() { w.MustEffect(spec); w.update() })
		w.expect(holder, "MaxHealth", 220)
		return bytes, w.Stats().Computed - recomputed
	}
	fewBytes, fewRecomputed := redefine(10)
	bytes, recomputed := redefine(10_000)
	require.Equal(t, fewRecomputed, recomputed)
	require.Less(t, bytes, 2*fewBytes)
}

func TestARefusedApplyAllocatesAtMostOnce(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.sheet("s"))
	feat := w.MustEffect(gauge.EffectSpec{Name: "feat", Requires: []string{"Health > 0", "Strength >= 30 and Armor > 1"}})
	var err error
	require.LessOrEqual(t, testing.AllocsPerRun(100, func() { _, err = a.Apply(feat) }), 1.0)
	w.set(a, "Strength", 25)
	require.ErrorIs(t, err, gauge.ErrRequirement)
	require.ErrorContains(t, err, "Strength >= 30 and Armor > 1")
	require.NotContains(t, err.Error(), "25", "it tells of the moment of the refusal")
}
