package plugin_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/ecs/internal/plugin"
	"github.com/archegauge/arche-gauge/gauge"
)

func TestQueriesReadAndWriteAttributes(t *testing.T) {
	conform(t, func(g *game) {
		first, a := g.must(g.hero, is[Position](), is[Position](), is[gauge.Attributes]())
		second := g.newEntity()
		b, err := g.attach(second, g.hero)
		g.ok(err)
		assert.Zero(g, g.of(g.newEntity(is[Position]())))

		g.each(func(_ entity, a gauge.Attributes) { g.ok(a.SetBaseByName("Strength", 20)) })
		assert.Equal(g, []float64{200, 200}, []float64{a.GetByName("MaxHealth"), b.GetByName("MaxHealth")})
		g.owns(first, a)
		g.owns(second, b)
		g.unowned(gauge.Attributes{})
	})
}

func TestEveryKindOfRemovalFreesNodesAndUpdatesReaders(t *testing.T) {
	for name, remove := range map[string]func(*game, entity){
		"entity":          func(g *game, e entity) { g.removeEntity(e) },
		"component":       func(g *game, e entity) { g.remove(e, is[gauge.Attributes]()) },
		"entity batch":    func(g *game, _ entity) { g.removeEntities() },
		"component batch": func(g *game, _ entity) { g.removeAttributes() },
	} {
		t.Run(name, func(t *testing.T) {
			conform(t, func(g *game) {
				sword, err := g.stats.Spawn(g.sword) // in no entity, so batches spare it
				g.ok(err)
				e, a := g.must(g.hero, is[Position]())
				g.ok(sword.Link(g.stats.ID("Wielder"), a))
				require.Equal(g, 15.0, sword.GetByName("Damage"))

				remove(g, e)
				assert.Equal(g, 5.0, sword.GetByName("Damage"))
				assert.Equal(g, 1, g.stats.Stats().Entities)
				assert.Zero(g, g.of(e))
				g.unowned(a)
			})
		})
	}
}

func TestBatchesSpawnAndDespawnEachEntity(t *testing.T) {
	conform(t, func(g *game) {
		entities, batch, err := g.spawnBatch(g.hero, 300, is[Position]())
		g.ok(err)
		require.Len(g, entities, 300)
		for i, e := range entities {
			g.owns(e, batch[i])
			require.NotNil(g, get[Position](g, e))
		}
		g.removeEntities()
		assert.Zero(g, g.stats.Stats().Nodes)
	})
}

func TestAFailedSpawnCreatesNothing(t *testing.T) {
	conform(t, func(g *game) {
		foreign := gauge.New().MustTemplate(gauge.TemplateSpec{Name: "foreign"})
		_, _, err := g.spawn(foreign)
		assert.ErrorIs(g, err, gauge.ErrInvalid)
		_, _, err = g.spawnBatch(foreign, 3)
		assert.ErrorIs(g, err, gauge.ErrInvalid)
		_, _, err = g.spawnBatch(g.hero, -1)
		assert.ErrorIs(g, err, gauge.ErrInvalid)
		_, _, err = g.spawnBatch(g.hero, math.MaxInt)
		assert.ErrorIs(g, err, gauge.ErrLimit)
		_, _, err = g.spawnBatch(g.hero, 0)
		g.ok(err)
		_, err = g.attach(g.newEntity(), foreign)
		assert.ErrorIs(g, err, gauge.ErrInvalid)
		assert.Empty(g, g.getAll(0, nil))
		assert.Zero(g, g.stats.Stats().Entities)
	})
}

func TestALockedWorldRefusesStructuralChanges(t *testing.T) {
	conform(t, func(g *game) {
		blank, bare := g.newEntity(is[gauge.Attributes]()), g.newEntity()
		g.each(func(entity, gauge.Attributes) {
			_, _, err := g.spawn(g.hero)
			assert.ErrorIs(g, err, plugin.ErrLocked)
			_, _, err = g.spawnBatch(g.hero, 2)
			assert.ErrorIs(g, err, plugin.ErrLocked)
			_, err = g.attach(bare, g.hero)
			assert.ErrorIs(g, err, plugin.ErrLocked)
			assert.ErrorIs(g, derive[Life](g), plugin.ErrLocked)

			a, err := g.attach(blank, g.hero) // filling a component moves nothing
			g.ok(err)
			g.owns(blank, a)
			g.tick()
		})
		assert.Equal(g, 1, g.stats.Stats().Entities)
	})
}

func TestAttachRefusesDeadEntitiesAndSecondAttributes(t *testing.T) {
	conform(t, func(g *game) {
		e, a := g.must(g.hero)
		_, err := g.attach(e, g.sword)
		assert.ErrorContains(g, err, "already has attributes")
		g.owns(e, a)

		g.removeEntity(e)
		recycled, b := g.must(g.hero)
		require.Equal(g, e.ID(), recycled.ID())
		_, err = g.attach(e, g.hero)
		assert.ErrorIs(g, err, gauge.ErrDead)
		assert.Zero(g, g.of(e))
		g.unowned(a)
		g.owns(recycled, b)
	})
}

func TestAZeroComponentAndACopyFreeNothing(t *testing.T) {
	conform(t, func(g *game) {
		owner, a := g.must(g.hero)
		g.removeEntity(g.newEntity(is[gauge.Attributes]()))
		copier := g.newEntity(is[gauge.Attributes]())
		*get[gauge.Attributes](g, copier) = a
		assert.True(g, g.of(copier) == a)
		g.removeEntity(copier)
		assert.True(g, a.Alive())
		g.owns(owner, a)
	})
}

func TestAnEntityOutlivesAttributesDespawnedThroughTheEngine(t *testing.T) {
	conform(t, func(g *game) {
		e, a := g.must(g.hero)
		g.ok(a.Despawn())
		other, b := g.must(g.hero)
		require.Equal(g, a.Index(), b.Index())
		g.owns(e, a)

		again, err := g.attach(e, g.sword)
		g.ok(err)
		g.owns(e, again)
		g.unowned(a)
		g.removeEntity(e)
		assert.True(g, b.Alive())
		g.owns(other, b)
	})
}

func TestAdoptTakesOnlyLiveUnownedAttributesOfThisEngine(t *testing.T) {
	conform(t, func(g *game) {
		a, err := g.stats.Spawn(g.hero)
		g.ok(err)
		foreign, err := gauge.New().Spawn(nil)
		g.ok(err)
		e := g.newEntity()
		assert.ErrorIs(g, g.adopt(e, gauge.Attributes{}), gauge.ErrDead)
		assert.ErrorContains(g, g.adopt(e, foreign), "another engine")
		g.ok(g.adopt(e, a))
		g.ok(g.adopt(e, a))
		assert.ErrorContains(g, g.adopt(g.newEntity(), a), "already owns")
		g.removeEntity(e)
		assert.False(g, a.Alive())
	})
}

func TestTheGamesListenersSeeLiveAttributes(t *testing.T) {
	conform(t, func(g *game) {
		var seen []float64
		note := func(e entity) {
			seen = append(seen, get[gauge.Attributes](g, e).GetByName("Strength"), g.of(e).GetByName("Health"))
		}
		*g.hooks = hooks{created: note, removed: note}
		e, _ := g.must(g.hero)
		g.removeEntity(e)
		_, _, err := g.spawnBatch(g.hero, 1, is[Position]())
		g.ok(err)
		g.removeEntities()
		assert.Equal(g, []float64{10, 100, 10, 100, 10, 100, 10, 100}, seen)
	})
}

func TestAListenerMaySpawnAndRemoveDuringASpawn(t *testing.T) {
	conform(t, func(g *game) {
		var inner entity
		var sword gauge.Attributes
		g.hooks.created = func(outer entity) {
			g.hooks.created = nil
			inner, sword = g.must(g.sword, is[Position]())
			g.removeEntity(outer)
		}
		_, a := g.must(g.hero)
		assert.False(g, a.Alive())
		g.owns(inner, sword)
	})
}

func TestAChangeListenerMayRemoveEntities(t *testing.T) {
	conform(t, func(g *game) {
		g.ok(derive[Life](g))
		_, batch, err := g.spawnBatch(g.hero, 3, is[Life]())
		g.ok(err)
		g.tick()
		g.stats.OnChange(func(c gauge.Change) {
			e, _ := g.entityOf(c.Entity)
			g.removeEntity(e)
			_, err := g.Update(0)
			assert.ErrorIs(g, err, gauge.ErrBusy)
		}, gauge.Key{Attribute: g.stats.ID("Health")})
		g.ok(batch[0].SetBaseByName("Health", 0))
		g.ok(batch[2].SetBaseByName("Health", 0))
		g.tick()
		assert.Equal(g, []float64{100}, g.getAll(g.stats.ID("Health"), nil))
		assert.Equal(g, 1, g.stats.Stats().Entities)
	})
}

func TestARemovalFromAGoFunctionDespawnsAtTheNextUpdate(t *testing.T) {
	conform(t, func(g *game) {
		victim, doomed := g.must(g.hero)
		_, a := g.must(g.hero)
		_, err := a.Add("curse", gauge.Modifier{Attribute: "Doom", Value: gauge.Func(func(*gauge.Reader) float64 {
			g.removeEntity(victim)
			return 1
		})})
		g.ok(err)
		require.Equal(g, 1.0, a.GetByName("Doom"))
		g.tick()
		assert.False(g, doomed.Alive())
	})
}

func TestInstallingAgainAfterAResetStartsClean(t *testing.T) {
	conform(t, func(old *game) {
		old.ok(derive[Life](old))
		entities, batch, err := old.spawnBatch(old.hero, 3, is[Life]())
		old.ok(err)
		assert.Panics(old, func() { old.install() })
		old.reset()

		// A new entity equals an old one, and arche's listener is still the old plugin's.
		twin := old.newEntity(is[gauge.Attributes]())
		require.Equal(old, entities[0], twin)
		assert.Zero(old, old.of(twin))
		old.removeEntity(twin)
		assert.True(old, batch[0].Alive())
		old.unowned(batch[1])

		g := newGame(old.T, old.install())
		assert.Zero(g, g.of(entities[2]))
		_, err = g.attach(entities[2], g.hero)
		assert.ErrorIs(g, err, gauge.ErrDead)
		e, a := g.must(g.hero)
		g.removeEntity(e)
		assert.False(g, a.Alive())

		_, _, spawnErr := old.spawn(old.hero)
		_, updateErr := old.Update(0)
		_, saveErr := old.MarshalJSON()
		for _, err := range []error{spawnErr, updateErr, saveErr, old.setBases(0, nil), old.UnmarshalJSON(nil)} {
			assert.ErrorIs(g, err, plugin.ErrReset)
		}
	})
}

func TestAListenerMayResetTheWorld(t *testing.T) {
	conform(t, func(g *game) {
		g.ok(derive[Life](g))
		_, a := g.must(g.hero, is[Life]())
		a.OnChange(func(gauge.Change) { g.reset() })
		g.ok(a.SetBaseByName("Health", 0))
		g.tick()
		_, err := g.Update(0)
		assert.ErrorIs(g, err, plugin.ErrReset)
	})
}

func TestBulkCallsFollowTheQueryAndSkipTheDead(t *testing.T) {
	conform(t, func(g *game) {
		strength, maxHealth := g.stats.ID("Strength"), g.stats.ID("MaxHealth")
		_, batch, err := g.spawnBatch(g.hero, 3)
		g.ok(err)
		g.ok(g.setBases(strength, []float64{1, 2, 3}))
		assert.Equal(g, []float64{-1, 10, 20, 30}, g.getAll(maxHealth, []float64{-1}))

		assert.ErrorContains(g, g.setBases(strength, []float64{7}), "matches 3 entities")
		assert.ErrorIs(g, g.setBases(strength, []float64{7, 8, math.NaN()}), gauge.ErrNotFinite)
		assert.Equal(g, []float64{1, 2, 3}, g.getAll(strength, nil))

		g.ok(batch[1].Despawn())
		values, out := []float64{4, 5, 6}, make([]float64, 3)
		assert.Zero(g, testing.AllocsPerRun(5, func() {
			if err := g.setBases(strength, values); err != nil {
				g.Fatal(err)
			}
			out = g.getAll(maxHealth, out[:0])
		}))
		assert.Equal(g, []float64{40, 0, 60}, out)
	})
}

func TestEverythingGoesOnAfterCompact(t *testing.T) {
	conform(t, func(g *game) {
		first, a := living(g)
		crowd, batch, err := g.spawnBatch(g.hero, 600, is[Life]())
		g.ok(err)
		g.tick()
		survivor, stripped := crowd[300], crowd[599]
		for _, e := range crowd {
			if e != survivor && e != stripped {
				g.removeEntity(e)
			}
		}
		g.ok(batch[599].SetBaseByName("Health", 5))
		g.tick()
		g.remove(stripped, is[gauge.Attributes]())
		get[Life](g, survivor).Current = 40
		g.ok(a.SetBaseByName("Strength", 20))

		g.ok(g.Compact())
		late, b := g.must(g.hero, is[Life]())
		_, err = g.attach(stripped, g.hero)
		g.ok(err)
		g.tick()
		g.owns(survivor, batch[300])
		g.owns(late, b)
		assert.Equal(g, 40.0, batch[300].GetByName("Health"))
		assert.Equal(g, Life{Max: 200, Current: 100}, *get[Life](g, first))
		assert.Equal(g, Life{Max: 100, Current: 100}, *get[Life](g, late))
		assert.Equal(g, Life{Max: 100, Current: 100}, *get[Life](g, stripped))
		g.removeEntities()
		g.ok(g.Compact())
		g.unowned(a)
		assert.Empty(g, g.stats.Entities())
	})
}
