package gaugeark_test

import (
	"math/rand/v2"
	"runtime"
	"testing"
	"weak"

	"github.com/mlange-42/ark/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	gaugeark "github.com/archegauge/arche-gauge/ecs/ark"
	"github.com/archegauge/arche-gauge/gauge"
)

type heldBy struct{ ecs.RelationMarker }

func TestGivenObserversFindAttributesAliveWhateverIsUnregistered(t *testing.T) {
	events := []ecs.EventType{ecs.OnCreateEntity, ecs.OnRemoveEntity, ecs.OnRemoveComponents, ecs.OnRemoveRelations}
	for _, event := range events {
		for seed := range uint64(10) {
			world := ecs.NewWorld()
			var stats *gaugeark.Plugin
			var heard int
			var all []*ecs.Observer
			for range 3 {
				all = append(all, ecs.Observe(event).Do(func(ecs.Entity) {}).Register(world))
			}
			for range 4 {
				all = append(all, ecs.Observe(event).Do(func(e ecs.Entity) {
					heard++
					assert.True(t, stats.Of(e).Alive(), "event %d, seed %d", event, seed)
				}))
			}
			stats = gaugeark.Install(world, all[3:]...)
			held, everyone := ecs.ComponentID[heldBy](world), ecs.NewFilter1[gauge.Attributes](world)
			for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(all)) {
				entities, _, err := stats.SpawnBatch(nil, 4, held)
				require.NoError(t, err)
				_, _, err = stats.Spawn(nil)
				require.NoError(t, err)
				world.RemoveEntity(entities[0])
				ecs.NewMap[gauge.Attributes](world).Remove(entities[1])
				world.RemoveEntities(everyone.Batch(), nil)
				require.Empty(t, stats.Entities())
				all[i].Unregister(world)
			}
			require.Positive(t, heard)
		}
	}
}

func TestARelationIsSpawnedWithoutATargetAndMayBeLost(t *testing.T) {
	world := ecs.NewWorld()
	stats := gaugeark.Install(world, ecs.Observe(ecs.OnRemoveRelations).Do(func(ecs.Entity) {}))
	holder, holders := world.NewEntity(), ecs.NewMap[heldBy](world)
	sword, a, err := stats.Spawn(nil, ecs.ComponentID[heldBy](world))
	require.NoError(t, err)
	assert.True(t, holders.GetRelation(sword).IsZero())
	holders.SetRelation(sword, holder)
	world.RemoveEntity(holder)
	holders.Remove(sword)
	assert.True(t, a.Alive())
}

func TestAPanicInAnObserverLeavesNoAttributesWithoutAnEntity(t *testing.T) {
	world, created := ecs.NewWorld(), 0
	stats := gaugeark.Install(world, ecs.Observe(ecs.OnCreateEntity).Do(func(ecs.Entity) {
		if created++; created == 2 {
			panic("boom")
		}
	}))
	assert.Panics(t, func() { _, _, _ = stats.SpawnBatch(nil, 10) })
	assert.Len(t, stats.Entities(), 2)
}

// With an observer for OnRemoveRelations, Ark's Reset drops no observer.
func TestObserversThatOutliveAResetHoldNoEngineAndMayBeGivenAgain(t *testing.T) {
	world := ecs.NewWorld()
	var stats *gaugeark.Plugin
	var alive []bool
	var given []*ecs.Observer
	for _, event := range []ecs.EventType{ecs.OnCreateEntity, ecs.OnRemoveEntity, ecs.OnRemoveRelations} {
		given = append(given, ecs.Observe(event).Do(func(e ecs.Entity) { alive = append(alive, stats.Of(e).Alive()) }))
	}
	var engines []weak.Pointer[gauge.Engine]
	for range 4 {
		stats, alive = gaugeark.Install(world, given...), nil
		require.NoError(t, gaugeark.Derive[Speed](stats))
		e, a, err := stats.Spawn(nil, ecs.ComponentID[heldBy](world), ecs.ComponentID[Speed](world))
		require.NoError(t, err)
		world.RemoveEntity(e)
		assert.Equal(t, []bool{true, true, true}, alive)
		assert.False(t, a.Alive())
		engines = append(engines, weak.Make(stats.Engine))
		world.Reset()
	}
	stats = nil
	runtime.GC()
	for _, engine := range engines {
		assert.True(t, engine.Value() == nil)
	}
	runtime.KeepAlive(world)
}
