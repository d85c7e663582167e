package plugin_test

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// Meter counts how often it is read.
type Meter struct {
	Fire  float64 `gauge:"read=Damage{FIRE}"`
	Reads int
}

func (*Meter) Inputs() []string                  { return nil }
func (m *Meter) ReadAttributes(gauge.Attributes) { m.Reads++ }

// Hooked runs whatever a test puts in it.
type Hooked struct {
	Strength float64
	hooks    *struct{ read, write func() error }
}

func (*Hooked) Inputs() []string { return []string{"Strength"} }

func (h *Hooked) ReadAttributes(a gauge.Attributes) {
	if h.Strength = a.GetByName("Strength"); h.hooks != nil && h.hooks.read != nil {
		_ = h.hooks.read()
	}
}

func (h *Hooked) WriteAttributes(a gauge.Attributes, synced Hooked) error {
	if h.hooks != nil && h.hooks.write != nil {
		return h.hooks.write()
	}
	if h.Strength == synced.Strength {
		return nil
	}
	return a.SetBaseByName("Strength", h.Strength)
}

func living(g *game) (entity, gauge.Attributes) {
	g.ok(derive[Life](g))
	e, a := g.must(g.hero, is[Life]())
	g.tick()
	return e, a
}

func TestAComponentIsFilledHoweverItWasGained(t *testing.T) {
	conform(t, func(g *game) {
		early, _ := g.must(g.hero, is[Life]())
		spawned, _ := living(g)
		added, _ := g.must(g.hero)
		attached := g.newEntity(is[Life]())
		g.tick()
		g.add(added, is[Life]())
		_, err := g.attach(attached, g.hero)
		g.ok(err)
		*get[Life](g, spawned) = Life{1, 1, 1}
		g.remove(spawned, is[Life]())
		g.add(spawned, is[Life]())
		g.tick()
		for _, e := range []entity{early, spawned, added, attached} {
			assert.Equal(g, Life{Max: 100, Current: 100}, *get[Life](g, e))
		}

		g.removeEntities()
		batch, _, err := g.spawnBatch(g.hero, 5)
		g.ok(err)
		g.tick()
		g.addLife()
		g.tick()
		for _, e := range batch {
			assert.Equal(g, Life{Max: 100, Current: 100}, *get[Life](g, e))
		}
	})
}

func TestWhatTheGamePutsInANewComponentIsWritten(t *testing.T) {
	conform(t, func(g *game) {
		g.ok(derive[Life](g))
		e, a := g.must(g.hero, is[Life]())
		*get[Life](g, e) = Life{Max: 1, Current: 30, Note: 7}
		g.tick()
		assert.Equal(g, Life{Max: 100, Current: 30, Note: 7}, *get[Life](g, e))
		assert.Equal(g, 30.0, a.GetByName("Health"))
	})
}

func TestOneUpdateWritesBackThenPropagatesThenReads(t *testing.T) {
	type Body struct {
		Strength int `gauge:"write=Strength"`
	}
	conform(t, func(g *game) {
		e, _ := living(g)
		g.ok(derive[Body](g))
		g.add(e, is[Body]())
		var heard []float64
		g.stats.OnChange(func(c gauge.Change) { heard = append(heard, c.New) }, gauge.Key{Attribute: g.stats.ID("MaxHealth")})
		get[Body](g, e).Strength = 25
		g.tick()
		assert.Equal(g, []float64{250}, heard)
		assert.Equal(g, 250.0, get[Life](g, e).Max)
	})
}

func TestAFieldThatStoodStillUndoesNothing(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		g.ok(a.SetBaseByName("Health", 40))
		g.tick()
		g.tick()
		assert.Equal(g, 40.0, a.GetByName("Health"))
		assert.Equal(g, 40.0, get[Life](g, e).Current)
	})
}

func TestAWriteFieldFollowsTheBaseAndBakesNoModifierIn(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		_, err := a.Add("stasis", gauge.Modifier{Attribute: "Health", Op: gauge.Override, Value: gauge.Number(1)})
		g.ok(err)
		g.tick()
		g.ok(a.SetBaseByName("Health", 50)) // the value stays 1
		g.tick()
		get[Life](g, e).Current++
		g.tick()
		a.RemoveSource("stasis")
		assert.Equal(g, 51.0, a.GetByName("Health"))
	})
}

func TestAClampedOrRefusedWriteIsReadBack(t *testing.T) {
	conform(t, func(g *game) {
		e, _ := living(g)
		get[Life](g, e).Current = 500
		g.tick()
		assert.Equal(g, 100.0, get[Life](g, e).Current)

		get[Life](g, e).Current = math.NaN()
		g.tick()
		g.tick()
		assert.ErrorIs(g, g.onlyReport(), gauge.ErrNotFinite)
		assert.Equal(g, 100.0, get[Life](g, e).Current)

		statue, _ := g.stats.Template("statue")
		e, _ = g.must(statue, is[Life]())
		get[Life](g, e).Current = 5
		g.tick()
		assert.ErrorIs(g, g.onlyReport(), gauge.ErrStrict)
	})
}

func TestWhatListenersWriteReachesComponentsInTheSameUpdate(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		other, b := g.must(g.hero, is[Life]())
		g.tick()
		a.OnChange(func(gauge.Change) {
			get[Life](g, e).Current = 60
			g.ok(b.SetBaseByName("Strength", 30))
		}, gauge.Key{Attribute: g.stats.ID("Strength")})
		g.ok(a.SetBaseByName("Strength", 20))
		g.tick()
		assert.Equal(g, Life{Max: 200, Current: 60}, *get[Life](g, e))
		assert.Equal(g, 60.0, a.GetByName("Health"))
		assert.Equal(g, 300.0, get[Life](g, other).Max)
	})
}

func TestReadsTouchOnlyWhatChanged(t *testing.T) {
	conform(t, func(g *game) {
		g.ok(derive[Meter](g))
		entities, batch, err := g.spawnBatch(g.hero, 3, is[Meter]())
		g.ok(err)
		g.tick()
		g.ok(batch[0].SetBaseByName("Strength", 30))
		g.ok(batch[1].SetBaseByName("Health", 1))
		g.tick()
		g.tick()
		for i, want := range []Meter{{15, 2}, {5, 1}, {5, 1}} {
			assert.Equal(g, want, *get[Meter](g, entities[i]))
		}
	})
}

func TestDeadAttributesReadZeroAndTheirSuccessorsStartFresh(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		g.ok(a.Despawn())
		g.must(g.hero) // takes its index
		get[Life](g, e).Current = 5
		g.tick()
		assert.Zero(g, *get[Life](g, e))

		_, err := g.attach(e, g.hero)
		g.ok(err)
		get[Life](g, e).Current = 20
		g.tick()
		g.remove(e, is[gauge.Attributes]())
		g.tick()
		assert.Equal(g, Life{Max: 100, Current: 20}, *get[Life](g, e))

		_, err = g.attach(e, g.hero)
		g.ok(err)
		g.tick()
		assert.Equal(g, Life{Max: 100, Current: 100}, *get[Life](g, e))
	})
}

func TestAFailingHookIsReportedAndTheRestStillSync(t *testing.T) {
	conform(t, func(g *game) {
		g.ok(derive[Hooked](g))
		entities, batch, err := g.spawnBatch(g.hero, 2, is[Hooked]())
		g.ok(err)
		g.tick()
		bad, good := get[Hooked](g, entities[0]), get[Hooked](g, entities[1])
		explode, refusal := func() error { panic("boom") }, errors.New("no")
		for i, c := range []struct {
			hooks struct{ read, write func() error }
			want  error
		}{
			{struct{ read, write func() error }{read: explode}, gauge.ErrPanic},
			{struct{ read, write func() error }{write: explode}, gauge.ErrPanic},
			{struct{ read, write func() error }{write: func() error { return refusal }}, refusal},
		} {
			bad.hooks, good.Strength = &c.hooks, float64(20+i)
			g.tick()
			g.tick()
			require.NotEmpty(g, g.reports)
			assert.True(g, g.reports[0].Entity == batch[0])
			assert.ErrorIs(g, g.onlyReport(), c.want)
			assert.Equal(g, float64(20+i), batch[1].GetByName("Strength"))
		}
	})
}

func TestAHookMayRemoveItsEntityAndSpawnAnother(t *testing.T) {
	conform(t, func(g *game) {
		g.ok(derive[Hooked](g))
		entities, batch, err := g.spawnBatch(g.hero, 2, is[Hooked]())
		g.ok(err)
		var born entity
		hooks := &struct{ read, write func() error }{read: func() error {
			g.removeEntity(entities[0])
			born, _ = g.must(g.hero, is[Hooked]())
			return nil
		}}
		get[Hooked](g, entities[0]).hooks = hooks
		g.ok(batch[1].SetBaseByName("Strength", 3))
		g.tick()
		g.tick()
		assert.Equal(g, Hooked{Strength: 3}, *get[Hooked](g, entities[1]))
		assert.Equal(g, Hooked{Strength: 10}, *get[Hooked](g, born))
		assert.Equal(g, 10.0, g.of(born).GetByName("Strength"))
	})
}

func TestARefusedUpdateWritesNothingBack(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		get[Life](g, e).Current = 10
		_, err := g.Update(-1)
		assert.ErrorIs(g, err, gauge.ErrInvalid)
		assert.Equal(g, 100.0, a.GetByName("Health"))
	})
}

func TestBadAndRepeatedRegistrationsAreErrors(t *testing.T) {
	conform(t, func(g *game) {
		assert.ErrorContains(g, derive[Position](g), "no gauge tag")
		g.ok(derive[Life](g))
		assert.ErrorContains(g, derive[Life](g), "already registered")
	})
}

func TestASyncAllocatesNothing(t *testing.T) {
	conform(t, func(g *game) {
		g.ok(errors.Join(derive[Life](g), derive[Meter](g), derive[Hooked](g)))
		entities, _, err := g.spawnBatch(g.hero, 50, is[Life](), is[Meter](), is[Hooked]())
		g.ok(err)
		life, hooked := get[Life](g, entities[7]), get[Hooked](g, entities[7])
		step := func() {
			life.Current--
			hooked.Strength++
			g.tick()
		}
		g.tick()
		step()
		step()
		assert.Zero(g, testing.AllocsPerRun(7, step))
		assert.Equal(g, Life{Max: 200, Current: 90}, *life)
	})
}

func TestAHookMayResetTheWorld(t *testing.T) {
	conform(t, func(g *game) {
		g.ok(derive[Hooked](g))
		entities, _, err := g.spawnBatch(g.hero, 3, is[Hooked]())
		g.ok(err)
		get[Hooked](g, entities[0]).hooks = &struct{ read, write func() error }{read: func() error { g.reset(); return nil }}
		g.tick()
		_, err = g.Update(0)
		assert.ErrorContains(g, err, "call Install again")
	})
}
