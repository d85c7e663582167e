package bench

import (
	"runtime"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const crowd = 10_000

// spawnCrowd spawns sheets one by one, and reads the Damage query of each.
func (w *world) spawnCrowd(template *gauge.Template, entities []ecs.Entity) (damage float64) {
	for i := range entities {
		entity, sheet, err := w.Spawn(template)
		w.check(err)
		entities[i], damage = entity, sheet.Query(w.damage, w.melee)
	}
	return damage
}

func (w *world) spawnBatch(template *gauge.Template, entities []ecs.Entity) (damage float64) {
	batch, sheets, err := w.SpawnBatch(template, len(entities))
	w.check(err)
	copy(entities, batch)
	for _, sheet := range sheets {
		damage = sheet.Query(w.damage, w.melee)
	}
	return damage
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkSpawn uses a new world each time, so it pays for all the memory too.
// The main row spawns a batch. One by one, the engine's arrays grow step by step.
func BenchmarkSpawn(b *testing.B) {
	b.Run("gauge", func(b *testing.B) { benchmarkSpawn(b, (*world).spawnBatch) })
	b.Run("singly", func(b *testing.B) { benchmarkSpawn(b, (*world).spawnCrowd) })
}

func benchmarkSpawn(b *testing.B, spawn func(*world, *gauge.Template, []ecs.Entity) float64) {
	entities := make([]ecs.Entity, crowd)
	b.StopTimer()
	for range b.N {
		w := newWorld(b)
		template := w.template("sheet")
		w.spawnCrowd(template, entities[:1]) // so that the template knows the query
		before := liveHeap()
		b.StartTimer()
		damage := spawn(w, template, entities)
		b.StopTimer()
		b.ReportMetric((liveHeap()-before)/crowd, "B/sheet")
		require.InEpsilon(b, newHandSheet().Damage, damage, 1e-12)
		w.agree(w.Of(entities[crowd/2]), newHandSheet())
	}
	perEntity(b, crowd)
}

func BenchmarkDespawn(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		template, entities := w.template("sheet"), make([]ecs.Entity, crowd)
		despawn := func() {
			b.StopTimer()
			w.spawnCrowd(template, entities)
			b.StartTimer()
			for _, entity := range entities {
				w.ecs.RemoveEntity(entity)
			}
			w.update()
		}
		despawn() // let the free lists reach their size
		b.ResetTimer()
		for range b.N {
			despawn()
		}
		b.StopTimer()
		perEntity(b, crowd)
		require.Zero(b, w.Stats().Nodes)
	})
}

func BenchmarkPeriodic10k(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		sheets := w.spawn("sheet", crowd)
		poison := w.effect("poison")
		for i, sheet := range sheets {
			_, err := sheet.Apply(poison, gauge.Param(w.ID("power"), input(i)))
			w.check(err)
		}
		second := func() {
			_, err := w.Update(time.Second)
			w.check(err)
		}
		second()
		b.ResetTimer()
		for range b.N {
			second()
		}
		b.StopTimer()
		perEntity(b, crowd)
		require.Zero(b, w.Stats().Stale)
		for i, health := range w.Values(sheets, w.ID("Health"), 0, nil) {
			require.Equal(b, 100-input(i)*float64(b.N+1), health)
		}
	})
}

func BenchmarkCheckpoint10k(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		sheets := w.spawn("sheet", crowd)
		var checkpoint gauge.Checkpoint
		step := func(i int) {
			w.check(w.Checkpoint(&checkpoint))
			w.check(sheets[i%crowd].SetBase(w.strength, 100+input(i)))
			w.check(w.Restore(&checkpoint))
		}
		step(0)
		b.ResetTimer()
		for i := range b.N {
			step(i)
		}
		b.StopTimer()
		w.agreeCurrent(sheets, func(int) handSheet { return newHandSheet() })
	})
}
