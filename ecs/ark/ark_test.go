package gaugeark_test

import (
	"testing"

	"github.com/mlange-42/ark/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	gaugeark "github.com/archegauge/arche-gauge/ecs/ark"
	"github.com/archegauge/arche-gauge/gauge"
)

// What both plugins do alike is tested in internal/plugin. These are Ark's own ways.

func TestACopiedEntityOwnsNothingUntilAttached(t *testing.T) {
	world := ecs.NewWorld()
	stats := gaugeark.Install(world)
	original, a, err := stats.Spawn(nil)
	require.NoError(t, err)
	world.RemoveEntity(world.CopyEntity(original))
	twin := world.CopyEntity(original)
	assert.True(t, stats.Of(twin) == a)

	b, err := stats.Attach(twin, nil)
	require.NoError(t, err)
	world.RemoveEntity(twin)
	assert.True(t, a.Alive())
	assert.False(t, b.Alive())
}

func TestAnExchangeFreesAttributesOnlyIfItRemovesThem(t *testing.T) {
	world := ecs.NewWorld()
	stats := gaugeark.Install(world)
	speed, attributes := []ecs.ID{ecs.ComponentID[Speed](world)}, []ecs.ID{ecs.ComponentID[gauge.Attributes](world)}
	e, a, err := stats.Spawn(nil, speed...)
	require.NoError(t, err)
	world.Unsafe().Exchange(e, nil, speed)
	assert.True(t, a.Alive())
	world.Unsafe().Exchange(e, speed, attributes)
	assert.False(t, a.Alive())
}

func TestAnObserverFromBeforeInstallMaySpawn(t *testing.T) {
	world := ecs.NewWorld()
	var stats *gaugeark.Plugin
	ecs.Observe(ecs.OnCreateEntity).With(ecs.C[Speed]()).Do(func(ecs.Entity) {
		e, a, err := stats.Spawn(nil)
		assert.True(t, err == nil && stats.Of(e) == a)
	}).Register(world)
	stats = gaugeark.Install(world)
	e, a, err := stats.Spawn(nil, ecs.ComponentID[Speed](world))
	require.NoError(t, err)
	assert.True(t, stats.Of(e) == a)
	assert.Equal(t, 2, stats.Stats().Entities)
}

func TestThePluginIsAResourceAndSpawnsWithoutAllocating(t *testing.T) {
	world := ecs.NewWorld()
	stats, speed := gaugeark.Install(world), ecs.ComponentID[Speed](world)
	assert.Same(t, stats, ecs.GetResource[gaugeark.Plugin](world))
	assert.Zero(t, testing.AllocsPerRun(20, func() {
		e, _, err := stats.Spawn(nil, speed)
		if err != nil {
			t.Fatal(err)
		}
		world.RemoveEntity(e)
	}))
}
