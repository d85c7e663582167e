package gauge_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// A horde is a world of enough entities of one layout for their blocks to share slabs.
type horde struct {
	*world
	all     []gauge.Attributes
	spawned int
	queries []tags.Mask
}

func hordeRules(factor int) gauge.Rules {
	return gauge.Rules{
		Tags: []gauge.Tag{{Name: "COLD"}, {Name: "SPELL"}},
		Effects: []gauge.EffectSpec{{
			Name: "rage", Duration: gauge.Number(3), Stacking: gauge.StackingStack, Until: "Health < 5",
			Modifiers: []gauge.Modifier{{Attribute: "Strength", Value: gauge.Number(2)}},
		}},
		Templates: []gauge.TemplateSpec{{
			Name: "grunt",
			Attributes: []gauge.Attribute{
				base("Strength", 10), base("Rises", 0), formula("MaxHealth", fmt.Sprint("max(Strength, 4) * ", factor)), pool("Health", "MaxHealth", gauge.PoolRatio),
				formula("Damage", "Strength * 0.5 + stacks(rage) + Strength@Leader"),
			},
			Triggers: []gauge.Trigger{{Becomes: "Strength > 20", Do: []string{"Rises += 1"}}},
		}, {Name: "brute", Extends: "grunt", Defaults: []gauge.Default{{Attribute: "Strength", Value: gauge.Number(19)}}}},
	}
}

func newHorde(t *testing.T, size int) *horde {
	h := &horde{world: newWorld(t), all: make([]gauge.Attributes, size)}
	require.NoError(t, h.LoadRules(hordeRules(10)))
	for query := range tags.Mask(32) {
		h.queries = append(h.queries, query)
	}
	for i := range h.all {
		h.respawn(i)
	}
	return h
}

func (h *horde) respawn(i int) {
	template, _ := h.Template([]string{"grunt", "grunt", "brute"}[h.spawned%3])
	h.spawned++
	h.all[i] = h.owned(fmt.Sprint(h.spawned), template)
}

// step does one thing to a stretch of the entities, which is mostly short enough for a restore to go lane by lane.
func (h *horde) step(r *rand.Rand) {
	what, first := r.IntN(9), r.IntN(len(h.all))
	rage, _ := h.Effect("rage")
	for i, end := first, min(first+[]int{1, 2, 4, 70, 700}[r.IntN(5)], len(h.all)); i < end; i++ {
		a, other, x := h.all[i], h.all[r.IntN(len(h.all))], r.IntN(30)
		switch {
		case !a.Alive():
			h.respawn(i)
		case what == 0:
			require.NoError(h.t, a.Despawn())
		case what == 1:
			h.set(a, "Strength", float64(x))
		case what == 2:
			h.add(a, "gear", []string{"Damage{FIRE} += 3", "Strength increased 0.1", "Damage += Strength * 0.25"}[x%3])
		case what == 3:
			a.RemoveSource("gear")
		case what == 4 && other.Alive():
			h.link(a, "Leader", other)
		case what == 5:
			h.apply(a, rage)
		case what == 6:
			h.set(a, fmt.Sprint("Extra", x), 1)
		case what == 7:
			h.set(a, "Health", float64(x))
		}
	}
	if r.IntN(3) == 0 {
		h.tick(time.Second)
	}
}

// read gives some blocks extra rows, which grows their slabs, or has them leave those.
func (h *horde) read(r *rand.Rand) {
	first, queries := r.IntN(len(h.all)), h.queries[:1+r.IntN(len(h.queries))]
	for _, a := range h.all[first:min(first+1+r.IntN(150), len(h.all))] {
		for _, query := range queries {
			a.Query(h.ID("Damage"), query)
		}
	}
}

func (h *horde) values() (all []float64) {
	view := h.View()
	for _, name := range []string{"Strength", "Rises", "Health", "Damage"} {
		for _, a := range h.all {
			all = append(all, view.Query(a, h.ID(name), 0))
		}
	}
	for _, a := range h.all {
		all = append(all, view.Query(a, h.ID("Damage"), h.queries[1]))
	}
	return all
}

func TestReadsRollbacksAndCompactLeaveNoTraceInSlabs(t *testing.T) {
	for seed := range uint64(2) {
		plain, twin := newHorde(t, 2400), newHorde(t, 2400)
		var checkpoints [2]gauge.Checkpoint // used again and again, so that they are only copied in part
		r := rand.New(rand.NewPCG(seed, 0))
		for round := range uint64(40) {
			twin.read(r)
			saved, all, spawned := &checkpoints[r.IntN(2)], slices.Clone(twin.all), twin.spawned
			require.NoError(t, twin.Checkpoint(saved))
			for range r.IntN(4) {
				twin.step(r)
				twin.read(r)
			}
			if r.IntN(5) == 0 {
				require.NoError(t, twin.Compact())
			}
			require.NoError(t, twin.Restore(saved))
			twin.all, twin.spawned = all, spawned
			switch r.IntN(12) {
			case 0:
				require.NoError(t, twin.Compact())
			case 1:
				var save bytes.Buffer
				require.NoError(t, twin.SaveSnapshot(&save))
				_, err := twin.LoadSnapshot(&save)
				require.NoError(t, err)
			}
			for _, h := range []*horde{plain, twin} {
				if h.step(rand.New(rand.NewPCG(seed, 1+round))); round == 25 {
					require.NoError(t, h.LoadRules(hordeRules(12)))
				}
			}
			require.NoError(t, twin.CheckGraph())
			require.Equal(t, plain.Hash(), twin.Hash(), "seed %d, round %d", seed, round)
			require.True(t, slices.Equal(plain.values(), twin.values()), "seed %d, round %d", seed, round)
		}
	}
}

func TestASpawnAfterARestoreFindsNothingOfTheLanesLastEntity(t *testing.T) {
	w := newWorld(t)
	grunt := w.template("grunt", base("Strength", 10), formula("Damage", "Strength * 2"))
	for range 70 { // the second block is filled with the prototype at once
		w.spawn(grunt)
	}
	var saved gauge.Checkpoint
	require.NoError(t, w.Checkpoint(&saved))
	w.set(w.spawn(grunt), "Strength", 99)
	w.tick(0)
	require.NoError(t, w.Restore(&saved))
	w.expect(w.spawn(grunt), "Strength + Damage", 30)
}
