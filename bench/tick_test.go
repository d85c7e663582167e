package bench

import (
	"math/rand/v2"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"
	"github.com/stretchr/testify/require"

	gaugeecs "github.com/archegauge/arche-gauge/ecs"
	"github.com/archegauge/arche-gauge/gauge"
)

// A setter writes the Strength of many sheets.
type setter func(w *world, sheets []gauge.Attributes, values []float64)

func (w *world) setInBulk(sheets []gauge.Attributes, values []float64) {
	w.check(w.SetBases(sheets, w.strength, values))
}

func (w *world) setSingly(sheets []gauge.Attributes, values []float64) {
	for i, sheet := range sheets {
		w.check(sheet.SetBase(w.strength, values[i]))
	}
}

// warmUp is how many ticks come before the timed ones, so that buffers reach their size.
const warmUp = 2

// tick times setting Strength on every sheet and updating, and returns the last values.
func (w *world) tick(sheets []gauge.Attributes, set setter) []float64 {
	values, i := inputs(len(sheets)), -warmUp
	step := func() {
		set(w, sheets, values(i))
		w.update()
		i++
	}
	for range warmUp {
		step()
	}
	for w.b.Loop() {
		step()
	}
	perEntity(w.b, len(sheets))
	return values(i - 1)
}

// tickByHand is the yardstick. It is the same for every row: it has no gear to apply and no component to fill.
func tickByHand(b *testing.B, n int) {
	b.Run("hand", func(b *testing.B) {
		sheets, values := newHandSheets(n), inputs(n)
		b.ResetTimer()
		for i := range b.N {
			for j, x := range values(i) {
				sheets[j].Strength = x
				sheets[j].recompute()
			}
		}
		b.StopTimer()
		perEntity(b, n)
		require.Equal(b, handWithStrength(values(b.N - 1)[n-1]), sheets[n-1])
	})
}

func (w *world) tickPlainSheets(n int, set setter) {
	sheets := w.spawn("sheet", n)
	last := w.tick(sheets, set)
	w.agreeCurrent(sheets, func(i int) handSheet { return handWithStrength(last[i]) })
}

func benchmarkTick(b *testing.B, n int) {
	run(b, func(_ *testing.B, w *world) { w.tickPlainSheets(n, (*world).setInBulk) })
	tickByHand(b, n)
}

func BenchmarkTick10k(b *testing.B) { benchmarkTick(b, 10_000) }

func BenchmarkTick100k(b *testing.B) {
	benchmarkTick(b, 100_000)
	b.Run("singly", func(b *testing.B) { newWorld(b).tickPlainSheets(100_000, (*world).setSingly) })
}

func BenchmarkTick1M(b *testing.B) { benchmarkTick(b, 1_000_000) }

func BenchmarkTickMixed100k(b *testing.B) {
	const n = 100_000
	run(b, func(_ *testing.B, w *world) {
		var pool []gauge.Modifier
		for _, line := range gear() {
			pool = append(pool, w.modifier(line))
		}
		sheets, worn, random := w.spawn("sheet", n), make([][]int, n), rand.New(rand.NewPCG(1, 2))
		for i, sheet := range sheets {
			worn[i] = random.Perm(len(pool))[:3]
			for _, item := range worn[i] {
				_, err := sheet.Add("gear", pool[item])
				w.check(err)
			}
		}
		last := w.tick(sheets, (*world).setInBulk)
		w.agreeCurrent(sheets, func(i int) handSheet { return handGeared(last[i], worn[i]) })
	})
	tickByHand(b, n)
}

type vitals struct {
	MaxHealth float64 `gauge:"read=MaxHealth"`
	Attack    float64 `gauge:"read=Attack"`
}

func BenchmarkDerive10k(b *testing.B) {
	const n = 10_000
	run(b, func(b *testing.B, w *world) {
		w.check(gaugeecs.Derive[vitals](w.Plugin))
		sheets := w.spawn("sheet", n, ecs.ComponentID[vitals](w.ecs))
		last, components := w.tick(sheets, (*world).setInBulk), generic.NewMap[vitals](w.ecs)
		w.agreeCurrent(sheets, func(i int) handSheet { return handWithStrength(last[i]) })
		for i, sheet := range sheets {
			entity, _ := w.EntityOf(sheet)
			hand := handWithStrength(last[i])
			require.Equal(b, vitals{hand.MaxHealth, hand.Attack}, *components.Get(entity))
		}
	})
	tickByHand(b, n)
}

func BenchmarkSparse100k(b *testing.B) {
	b.Run("gauge", func(b *testing.B) { benchmarkSparse(b, (*world).setInBulk) })
	b.Run("singly", func(b *testing.B) { benchmarkSparse(b, (*world).setSingly) })
}

func benchmarkSparse(b *testing.B, set setter) {
	const n, changed = 100_000, 1000
	w := newWorld(b)
	sheets, order := w.spawn("sheet", n), rand.New(rand.NewPCG(1, 2)).Perm(n)
	// Each iteration takes the next 1% of a random order, so none is in a cache from the last.
	share := func(i int) []int { return order[i%(n/changed)*changed:][:changed] }
	picked, values := make([]gauge.Attributes, changed), make([]float64, changed)
	step := func(i int) {
		for k, j := range share(i) {
			picked[k], values[k] = sheets[j], float64(100+i)
		}
		set(w, picked, values)
		w.update()
	}
	step(0) // let buffers reach their size
	b.ResetTimer()
	for i := range b.N {
		step(i + 1)
	}
	b.StopTimer()
	perEntity(b, changed)
	strength := map[int]float64{}
	for i := max(b.N-n/changed, 0); i <= b.N; i++ {
		for _, j := range share(i) {
			strength[j] = float64(80 + i)
		}
	}
	w.agreeCurrent(sheets, func(i int) handSheet { return handWithStrength(20 + strength[i]) })
}

func BenchmarkIdle100k(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		sheets := w.spawn("sheet", 100_000)
		b.ResetTimer()
		for range b.N {
			w.update()
		}
		b.StopTimer()
		w.agreeCurrent(sheets, func(int) handSheet { return newHandSheet() })
	})
}

func benchmarkFanout(b *testing.B, n int) {
	run(b, func(b *testing.B, w *world) {
		leader, minions := w.spawn("sheet", 1)[0], w.spawn("minion", n)
		for _, minion := range minions {
			w.check(minion.Link(w.ID("Leader"), leader))
		}
		w.update()
		b.ResetTimer()
		for i := range b.N {
			w.check(leader.SetBase(w.strength, input(i)))
			w.update()
		}
		b.StopTimer()
		perEntity(b, n)
		require.Zero(b, w.Stats().Stale)
		for _, power := range w.Values(minions, w.ID("Power"), 0, nil) {
			require.Equal(b, input(b.N-1)*0.5, power)
		}
	})
}

func BenchmarkFanout1k(b *testing.B)   { benchmarkFanout(b, 1000) }
func BenchmarkFanout100k(b *testing.B) { benchmarkFanout(b, 100_000) }
