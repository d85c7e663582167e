package gaugeecs_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/mlange-42/arche-model/model"
	archeserde "github.com/mlange-42/arche-serde"
	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/generic"
	"github.com/mlange-42/arche/listener"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	gaugeecs "github.com/archegauge/arche-gauge/ecs"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
)

// What both plugins do alike is tested in internal/plugin. These are arche's own ways.

type Position struct{ X, Y float64 }

func update(t *testing.T, stats *gaugeecs.Plugin, dt time.Duration) {
	t.Helper()
	_, err := stats.Update(dt)
	require.NoError(t, err)
}

// arche moves components as raw bytes, which hides their pointers from the collector.
func TestTheWorldKeepsTheEngineAliveWithoutItsComponents(t *testing.T) {
	world := ecs.NewWorld()
	engine := weak.Make(gaugeecs.Install(&world).Engine)
	world.SetListener(nil)
	runtime.GC()
	assert.NotNil(t, engine.Value())
	runtime.KeepAlive(&world)
}

func TestComponentsSurviveMovesDuringCollections(t *testing.T) {
	world := ecs.NewWorld()
	stats := gaugeecs.Install(&world)
	requirements, position := generic.NewMap[gauge.Requirement](&world), ecs.ComponentID[Position](&world)
	entities, _, err := stats.SpawnBatch(defineHero(stats), 50_000, requirements.ID())
	require.NoError(t, err)
	for _, e := range entities {
		*requirements.Get(e), err = stats.CompileRequirement("MaxHealth == 100")
		require.NoError(t, err)
	}
	for range 4 {
		collected := make(chan struct{})
		go func() { runtime.GC(); close(collected) }()
		for _, e := range entities {
			world.Add(e, position)
			world.Remove(e, position)
		}
		<-collected
	}
	met, query := 0, generic.NewFilter2[gauge.Attributes, gauge.Requirement]().Query(&world)
	for query.Next() {
		if a, r := query.Get(); r.Met(*a) && len(r.Clauses()) == 1 {
			met++
		}
	}
	assert.Equal(t, len(entities), met)
}

func TestTheGamesListenersHearOnlyWhatTheyAskedFor(t *testing.T) {
	world := ecs.NewWorld()
	position := ecs.ComponentID[Position](&world)
	var positions, removals int
	onPosition := listener.NewCallback(func(*ecs.World, ecs.EntityEvent) { positions++ }, event.ComponentAdded, position)
	onRemoval := listener.NewCallback(func(*ecs.World, ecs.EntityEvent) { removals++ }, event.EntityRemoved)
	stats := gaugeecs.Install(&world, &onPosition)
	world.RemoveEntity(world.NewEntity(position))
	stats.AddListener(&onRemoval)
	world.RemoveEntity(world.NewEntity())
	e, a, err := stats.Spawn(nil)
	require.NoError(t, err)
	world.RemoveEntity(e)
	assert.Equal(t, []int{1, 2}, []int{positions, removals})
	assert.False(t, a.Alive())
}

func TestAListenerMayAttachAgainWhenTheComponentIsRemoved(t *testing.T) {
	world := ecs.NewWorld()
	stats := gaugeecs.Install(&world)
	hero, id := defineHero(stats), ecs.ComponentID[gauge.Attributes](&world)
	respawn := listener.NewCallback(func(_ *ecs.World, e ecs.EntityEvent) {
		_, err := stats.Attach(e.Entity, hero)
		assert.NoError(t, err)
	}, event.ComponentRemoved, id)
	stats.AddListener(&respawn)
	e, a, err := stats.Spawn(nil)
	require.NoError(t, err)
	world.Remove(e, id)
	assert.False(t, a.Alive())
	assert.Equal(t, 100.0, stats.Of(e).GetByName("Health"))
}

func TestAGameMayOwnTheListenerSlot(t *testing.T) {
	world := ecs.NewWorld()
	stats := gaugeecs.Install(&world)
	dispatch := listener.NewDispatch(stats.Listener())
	world.SetListener(&dispatch)
	require.NoError(t, gaugeecs.Derive[Life](stats)) // after the Dispatch asked what it needs

	e, a, err := stats.Spawn(defineHero(stats))
	require.NoError(t, err)
	update(t, stats, 0)
	lives := generic.NewMap[Life](&world)
	world.Add(e, lives.ID())
	update(t, stats, 0)
	assert.Equal(t, Life{100, 100}, *lives.Get(e))
	world.RemoveEntity(e)
	assert.False(t, a.Alive())
}

func TestBulkCallsSkipEntitiesWithoutTheComponent(t *testing.T) {
	world := ecs.NewWorld()
	stats := gaugeecs.Install(&world)
	position, speed := ecs.ComponentID[Position](&world), stats.ID("Speed")
	world.NewEntity(position)
	_, _, err := stats.Spawn(nil, position)
	require.NoError(t, err)
	require.NoError(t, stats.SetBasesWhere(ecs.All(position), speed, []float64{3, 3}))
	assert.ElementsMatch(t, []float64{0, 3}, stats.ValuesWhere(ecs.All(position), speed, 0, nil))
}

func TestSpawnAndRemovalAllocateNothing(t *testing.T) {
	world := ecs.NewWorld()
	stats := gaugeecs.Install(&world)
	hero, position := defineHero(stats), ecs.ComponentID[Position](&world)
	assert.Zero(t, testing.AllocsPerRun(20, func() {
		e, _, err := stats.Spawn(hero, position)
		if err != nil {
			t.Fatal(err)
		}
		world.RemoveEntity(e)
	}))
}

func TestADispatchPassesEventsToListenersThatItGainsLater(t *testing.T) {
	world, dispatch := ecs.NewWorld(), listener.NewDispatch()
	gaugeecs.Install(&world, &dispatch)
	position := ecs.ComponentID[Position](&world)
	var positions, entities int
	onPosition := listener.NewCallback(func(*ecs.World, ecs.EntityEvent) { positions++ }, event.ComponentAdded, position)
	onEntity := listener.NewCallback(func(*ecs.World, ecs.EntityEvent) { entities++ }, event.EntityCreated)
	dispatch.AddListener(&onPosition)
	world.Add(world.NewEntity(), position)
	dispatch.AddListener(&onEntity)
	world.NewEntity()
	assert.Equal(t, []int{1, 1}, []int{positions, entities})
}

func TestSpawnRefusesWhatArcheWouldPanicOn(t *testing.T) {
	type heldBy struct{ ecs.Relation }
	type madeBy struct{ ecs.Relation }
	world, other := ecs.NewWorld(), ecs.NewWorld()
	stats := gaugeecs.Install(&world)
	gaugeecs.Install(&other)
	held, made := ecs.ComponentID[heldBy](&world), ecs.ComponentID[madeBy](&world)
	ecs.ComponentID[heldBy](&other)
	ecs.ComponentID[madeBy](&other)
	for want, ids := range map[string][]ecs.ID{"only one relation": {held, made}, "component 2 of the list": {held, ecs.ComponentID[Position](&other)}} {
		_, _, err := stats.Spawn(nil, ids...)
		assert.ErrorContains(t, err, want)
		_, _, err = stats.SpawnBatch(nil, 3, ids...)
		assert.ErrorIs(t, err, gauge.ErrInvalid)
	}
	assert.Empty(t, stats.Entities())
	_, _, err := stats.Spawn(nil, held, held)
	assert.NoError(t, err)
}

func TestTheSystemFollowsAnInstallAfterAReset(t *testing.T) {
	world, system := ecs.NewWorld(), gaugeecs.System{Step: time.Second}
	var reported []error
	gaugeecs.Install(&world).SetReportHandler(func(r gauge.Report) { reported = append(reported, r.Err) })
	system.Initialize(&world)
	world.Reset()
	system.Update(&world)
	stats := gaugeecs.Install(&world)
	system.Update(&world)
	assert.Equal(t, time.Second, stats.Now())
	assert.Equal(t, []error{gaugeecs.ErrReset}, reported)
}

func TestAZeroStepIsReportedOnceIfAnEffectWaitsForTime(t *testing.T) {
	for name, c := range map[string]struct {
		first   time.Duration
		effect  gauge.EffectSpec
		reports int
	}{
		"duration": {0, gauge.EffectSpec{Duration: gauge.Number(9)}, 1},
		"period":   {0, gauge.EffectSpec{Every: gauge.Number(1), Do: []string{"Gold += 1"}}, 1},
		"turns":    {0, gauge.EffectSpec{Duration: gauge.Number(9), Clock: "turn"}, 0},
		"gear":     {0, gauge.EffectSpec{}, 0},
		"paused":   {time.Second, gauge.EffectSpec{Duration: gauge.Number(9)}, 0},
	} {
		world, system := ecs.NewWorld(), gaugeecs.System{Step: c.first}
		stats, reports := gaugeecs.Install(&world), 0
		stats.SetReportHandler(func(r gauge.Report) {
			reports++
			assert.ErrorContains(t, r.Err, "Step: it is zero, so no time passes for "+name)
		})
		_, crowd, err := stats.SpawnBatch(nil, 300)
		require.NoError(t, err)
		system.Initialize(&world)
		system.Update(&world)
		system.Step, c.effect.Name = 0, name
		_, err = crowd[299].Apply(stats.MustEffect(c.effect))
		require.NoError(t, err)
		for range 20 {
			system.Update(&world)
		}
		assert.Equal(t, c.reports, reports, name)
	}
}

func TestTheSystemNeedsThePluginAndReportsErrors(t *testing.T) {
	game, system := model.New(), &gaugeecs.System{Step: -1}
	assert.PanicsWithValue(t, "gaugeecs: call Install before the System is initialized", func() { system.Initialize(&game.World) })

	var reported error
	gaugeecs.Install(&game.World).SetReportHandler(func(r gauge.Report) { reported = r.Err })
	game.AddSystem(system)
	game.Initialize()
	game.Update()
	assert.ErrorIs(t, reported, gauge.ErrInvalid)
}

func TestSerdeBringsBackLinksEffectsRequirementsAndDerivedComponents(t *testing.T) {
	install := func(world *ecs.World) (*gaugeecs.Plugin, *gauge.Template, *gauge.Effect) {
		stats := gaugeecs.Install(world)
		require.NoError(t, gaugeecs.Derive[Life](stats))
		return stats, defineHero(stats), stats.MustEffect(gauge.EffectSpec{
			Name: "burn", Duration: gauge.Number(3), Every: gauge.Number(1), Do: []string{"Health -= 2.5"},
		})
	}
	world := ecs.NewWorld()
	stats, template, burn := install(&world)
	lives, requirements := generic.NewMap[Life](&world), generic.NewMap[gauge.Requirement](&world)
	world.RemoveEntity(world.NewEntity()) // so that a generation is not 0
	hero, sheet, err := stats.Spawn(template, lives.ID())
	require.NoError(t, err)
	sword, blade, err := stats.Spawn(nil, requirements.ID())
	require.NoError(t, err)
	*requirements.Get(sword), err = stats.CompileRequirement("Vitality >= 12")
	require.NoError(t, err)
	require.NoError(t, blade.Define(gauge.Attribute{Name: "Damage", Formula: "Vitality@Wielder * 2"}))
	require.NoError(t, blade.Link(stats.ID("Wielder"), sheet))
	_, err = sheet.Apply(burn)
	require.NoError(t, err)
	update(t, stats, 1500*time.Millisecond)
	require.Equal(t, Life{100, 97}, *lives.Get(hero)) // 97.5, which a write-back would spoil

	data, err := archeserde.Serialize(&world)
	require.NoError(t, err)
	assert.Contains(t, string(data), `"gauge.Attributes" : {}`)
	update(t, stats, 5*time.Second)

	// The saved world itself comes second: a reset drops the plugin and keeps its listener.
	want, fresh := stats.Checksum(), ecs.NewWorld()
	world.Reset()
	for _, world := range []*ecs.World{&fresh, &world} {
		stats, _, _ := install(world)
		require.NoError(t, archeserde.Deserialize(data, world))
		update(t, stats, 5*time.Second)
		assert.Equal(t, want, stats.Checksum())
		lives, requirements := generic.NewMap[Life](world), generic.NewMap[gauge.Requirement](world)
		assert.Equal(t, Life{100, 92}, *lives.Get(hero))

		assert.False(t, requirements.Get(sword).Met(stats.Of(hero)))
		require.NoError(t, stats.Of(hero).SetBaseByName("Vitality", 12))
		assert.True(t, requirements.Get(sword).Met(stats.Of(hero)))
		assert.Equal(t, 24.0, stats.Of(sword).GetByName("Damage"))
		world.RemoveEntity(hero)
		assert.Zero(t, stats.Of(sword).GetByName("Damage"))
	}
}

func TestSerdeBringsBackTriggersCooldownsAndRolls(t *testing.T) {
	install := func(world *ecs.World) *gaugeecs.Plugin {
		stats := gaugeecs.Install(world)
		require.NoError(t, rules.Load(stats.Engine, rules.Reader("miner.yaml", strings.NewReader(`
templates:
  miner:
    triggers:
      - {becomes: Ore > 0, do: Fanfares += 1}
      - {after: dig, cooldown: 3s, do: Gems += 1}
instants: {dig: "Ore += roll(1, 1000)"}
effects: {working: {every: 500ms, do: use self swing}}
abilities: {swing: {cooldown: 1900ms, cast: 750ms, do: do self dig}}`))))
		return stats
	}
	world, other := ecs.NewWorld(), ecs.NewWorld()
	stats, loaded := install(&world), install(&other)
	miner, _ := stats.Template("miner")
	working, _ := stats.Effect("working")
	e, a, err := stats.Spawn(miner)
	require.NoError(t, errors.Join(err, stats.Seed(7)))
	_, err = a.Apply(working)
	require.NoError(t, err)
	update(t, stats, 3*time.Second) // in the middle of the second cast, with both cooldowns running

	data, err := archeserde.Serialize(&world)
	require.NoError(t, err)
	require.NoError(t, archeserde.Deserialize(data, &other))
	for _, p := range []*gaugeecs.Plugin{stats, loaded} {
		update(t, p, 7*time.Second) // digs fall at 1.25 s and every 2 s after, and every other one finds a gem
	}
	b := loaded.Of(e)
	assert.Equal(t, a.GetByName("Ore"), b.GetByName("Ore"))
	assert.Equal(t, []float64{1, 3}, []float64{b.GetByName("Fanfares"), b.GetByName("Gems")})
	assert.Equal(t, stats.Checksum(), loaded.Checksum())
}

func TestSerdeLoadsWhatItsSkipOptionsLeave(t *testing.T) {
	opts := archeserde.Opts
	for name, c := range map[string]struct {
		skip  archeserde.Option
		owned bool
	}{
		"entities":     {opts.SkipEntities(), false},
		"components":   {opts.SkipAllComponents(), false},
		"attributes":   {opts.SkipComponents(generic.T[gauge.Attributes]()), false},
		"requirements": {opts.SkipComponents(generic.T[gauge.Requirement]()), true},
	} {
		world := ecs.NewWorld()
		stats := gaugeecs.Install(&world)
		requirements := generic.NewMap[gauge.Requirement](&world)
		e, a, err := stats.Spawn(defineHero(stats), requirements.ID())
		require.NoError(t, errors.Join(err, a.SetOwner("ada"), a.SetBaseByName("Vitality", 12)))
		*requirements.Get(e), err = stats.CompileRequirement("Vitality > 1")
		require.NoError(t, err)

		data, err := archeserde.Serialize(&world, c.skip)
		require.NoError(t, err)
		other := ecs.NewWorld()
		loaded := gaugeecs.Install(&other)
		defineHero(loaded)
		require.NoError(t, archeserde.Deserialize(data, &other, c.skip), name)
		ada, _ := loaded.ByOwner("ada")
		assert.Equal(t, 120.0, ada.GetByName("MaxHealth"), name)
		assert.Equal(t, c.owned, loaded.Adopt(other.NewEntity(), ada) != nil, name)
	}
}

func TestSerdeSaysWhatIsMissing(t *testing.T) {
	world := ecs.NewWorld()
	stats := gaugeecs.Install(&world)
	_, a, err := stats.Spawn(defineHero(stats))
	require.NoError(t, err)
	data, err := archeserde.Serialize(&world)
	require.NoError(t, err)

	noPlugin, noRules := ecs.NewWorld(), ecs.NewWorld()
	assert.ErrorContains(t, archeserde.Deserialize(data, &noPlugin), "not registered")
	gaugeecs.Install(&noRules)
	assert.ErrorContains(t, archeserde.Deserialize(data, &noRules), "hero")

	_, err = a.Add("luck", gauge.Modifier{Attribute: "Luck", Value: gauge.Func(func(*gauge.Reader) float64 { return 1 })})
	require.NoError(t, err)
	_, err = archeserde.Serialize(&world)
	assert.ErrorContains(t, err, "Luck")
}
