package gauge_test

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestTheHashDependsOnTheStateAlone(t *testing.T) {
	for seed := range uint64(20) {
		// One engine is hashed at every step, so it only ever adds in what changed. The other is hashed whole.
		g, states := newSaga(t, seed, ""), map[uint64]uint64{}
		var c gauge.Checkpoint
		require.NoError(t, g.Checkpoint(&c))
		for step := range 60 {
			switch g.move(); step % 20 {
			case 7:
				require.NoError(t, g.Checkpoint(&c))
			case 13:
				require.NoError(t, g.Restore(&c))
			case 17:
				require.NoError(t, g.Compact())
			}
			hash, sum := g.Hash(), g.Checksum()
			if known, ok := states[hash]; ok {
				require.Equal(t, known, sum, "seed %d, step %d: a change left the hash as it was", seed, step)
			}
			states[hash] = sum

			loaded := newWorld(t)
			loaded.ID("Zebra") // so that its names have other ids
			require.NoError(t, loaded.LoadRules(sagaRules(loaded, "")))
			_, err := loaded.LoadSnapshot(bytes.NewReader(snapshot(g.world)))
			require.NoError(t, err)
			for a := range loaded.Each {
				a.Query(loaded.ID("Power"), loaded.mask("FIRE"))
			}
			require.Equal(t, hash, loaded.Hash(), "seed %d, step %d", seed, step)
		}
	}
}

func TestHashingCostsWhatChanged(t *testing.T) {
	rehash := func(n int) float64 {
		w, random := newWorld(t), rand.New(rand.NewPCG(1, 1))
		all, buff := w.crowd(w.sheet("s"), n), w.MustEffect(gauge.EffectSpec{Name: "buff", Duration: gauge.Number(3600)})
		for _, a := range all {
			w.apply(a, buff)
		}
		w.tick(0)
		last := w.Hash()
		return allocatedBy(func() {
			for i := range 20 {
				w.set(all[random.IntN(n)], "Health", float64(i))
				_, err := w.Update(time.Second)
				hash := w.Hash()
				require.True(t, err == nil && hash != last)
				last = hash
			}
		})
	}
	require.Less(t, rehash(5000), 2*rehash(10)+4096)
}
