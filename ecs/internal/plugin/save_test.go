package plugin_test

import (
	"bytes"
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestEveryKindOfLoadRefreshesComponentsBeforeWriteBack(t *testing.T) {
	for name, save := range map[string]func(*game) (load func() error){
		"checkpoint": func(g *game) func() error {
			var c gauge.Checkpoint
			g.ok(g.stats.Checkpoint(&c))
			return func() error { return g.stats.Restore(&c) }
		},
		"snapshot": func(g *game) func() error {
			var b bytes.Buffer
			g.ok(g.stats.SaveSnapshot(&b))
			return func() error { _, err := g.stats.LoadSnapshot(&b); return err }
		},
		"bases": func(g *game) func() error {
			var b bytes.Buffer
			g.ok(g.stats.SaveBases(&b))
			return func() error { _, err := g.stats.LoadBases(&b); return err }
		},
		"plugin": func(g *game) func() error {
			data, err := g.MarshalJSON()
			g.ok(err)
			return func() error { return g.UnmarshalJSON(data) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			conform(t, func(g *game) {
				e, a := living(g)
				g.ok(derive[Meter](g))
				g.add(e, is[Meter]())
				g.ok(a.SetOwner("hero"))
				g.ok(a.SetBaseByName("Health", 80))
				load := save(g)
				g.ok(a.SetBaseByName("Strength", 50))
				g.tick()
				get[Life](g, e).Current = 3

				g.ok(load())
				g.tick()
				g.owns(e, a)
				assert.Equal(g, 80.0, a.GetByName("Health"))
				assert.Equal(g, Life{Max: 100, Current: 80}, *get[Life](g, e))
				assert.Equal(g, 5.0, get[Meter](g, e).Fire)

				get[Life](g, e).Current = 70
				g.tick()
				assert.Equal(g, 70.0, a.GetByName("Health"))
			})
		})
	}
}

func TestARollbackKillsAndRevivesHandlesAndLeavesEntities(t *testing.T) {
	conform(t, func(g *game) {
		despawned, a := living(g)
		removed, b := g.must(g.hero)
		var c gauge.Checkpoint
		g.ok(g.stats.Checkpoint(&c))
		g.removeEntity(removed)
		g.ok(a.Despawn())
		late, d := g.must(g.hero, is[Life]())
		require.Equal(g, a.Index(), d.Index())
		g.tick()

		g.ok(g.stats.Restore(&c))
		g.unowned(b)
		again := g.newEntity(is[Life]())
		get[Life](g, again).Current = 1 // from before the rollback, so it must not be written
		g.ok(g.adopt(again, b))
		g.tick()
		g.owns(despawned, a)
		assert.Equal(g, Life{Max: 100, Current: 100}, *get[Life](g, despawned))
		assert.Equal(g, Life{Max: 100, Current: 100}, *get[Life](g, again))
		assert.Zero(g, *get[Life](g, late))

		g.removeEntity(late)
		assert.True(g, a.Alive())
		g.removeEntities()
		assert.Zero(g, g.stats.Stats().Entities)
	})
}

func TestARollbackAllocatesNothingUnlessAComponentWrites(t *testing.T) {
	conform(t, func(g *game) {
		g.must(g.hero)
		var c gauge.Checkpoint
		g.ok(g.stats.Checkpoint(&c))
		assert.Zero(g, testing.AllocsPerRun(5, func() {
			if err := g.stats.Restore(&c); err != nil {
				g.Fatal(err)
			}
		}))
	})
}

func TestASaveBringsBackOwnersCopiesAndRequirements(t *testing.T) {
	conform(t, func(old *game) {
		sword, blade := old.must(old.sword, is[gauge.Requirement]())
		hero, sheet := old.must(old.hero)
		old.ok(sheet.SetOwner("hero")) // which puts it first in the snapshot
		old.ok(blade.Link(old.stats.ID("Wielder"), sheet))
		copier, blank := old.newEntity(is[gauge.Attributes]()), old.newEntity(is[gauge.Attributes](), is[gauge.Requirement]())
		*get[gauge.Attributes](old, copier) = sheet
		_, err := old.stats.Spawn(nil)
		old.ok(err)
		*get[gauge.Requirement](old, sword), err = old.stats.CompileRequirement("Strength >= 15")
		old.ok(err)
		data, err := old.MarshalJSON()
		old.ok(err)

		g := newGame(old.T, old.blankCopy())
		g.ok(g.UnmarshalJSON(data))
		assert.Equal(g, old.stats.Checksum(), g.stats.Checksum())
		g.owns(hero, g.of(copier))
		assert.Zero(g, g.of(blank))
		assert.Zero(g, *get[gauge.Requirement](g, blank))
		assert.Equal(g, 15.0, g.of(sword).GetByName("Damage"))
		failures, err := get[gauge.Requirement](g, sword).Check(g.of(hero))
		g.ok(err)
		assert.Equal(g, "[Strength >= 15 (Strength is 10)]", fmt.Sprint(failures))

		g.removeEntity(copier)
		assert.Equal(g, 15.0, g.of(sword).GetByName("Damage"))
		g.removeEntity(hero)
		assert.Equal(g, 5.0, g.of(sword).GetByName("Damage"))
	})
}

func TestADamagedSaveIsAnErrorAndChangesNothing(t *testing.T) {
	conform(t, func(g *game) {
		e, a := g.must(g.hero, is[gauge.Requirement]())
		g.must(g.hero, is[gauge.Requirement]())
		var err error
		*get[gauge.Requirement](g, e), err = g.stats.CompileRequirement("Strength")
		g.ok(err)
		data, err := g.MarshalJSON()
		g.ok(err)
		g.ok(a.SetBaseByName("Strength", 77))
		before := g.stats.Checksum()

		for _, c := range [][3]string{
			{`"version":1`, `"version":2`, "version 2"},
			{`.*`, `{}`, "version 0"},
			{`.{9}$`, ``, "unexpected end"},
			{`"snapshot":".{24}`, `"snapshot":"`, "unusable save"},
			{`"count":2`, `"count":3`, "its snapshot has 2"},
			{`"index":1`, `"index":2`, "number 2 of 2"},
			{`"index":1`, `"index":-1`, "number -1 of 2"},
			{`"index":1`, `"index":0`, "listed twice"},
			{`\[\d+,0\],"index":1`, `[4000000000,0],"index":1`, "no entity 4000000000"},
			{`\[\d+,0\],"clauses"`, `[0,0],"clauses"`, "no entity 0"},
			{`"Strength"`, `"Strength +"`, "the requirement of entity"},
		} {
			err := g.UnmarshalJSON(regexp.MustCompile(c[0]).ReplaceAll(data, []byte(c[1])))
			assert.ErrorIs(g, err, gauge.ErrSave, c[1])
			assert.ErrorContains(g, err, c[2])
			assert.Equal(g, before, g.stats.Checksum(), c[1])
			g.owns(e, a)
		}
	})
}

func TestAReplayKeepsItsFirstTicksFieldWrites(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		var c gauge.Checkpoint
		g.ok(g.stats.Checkpoint(&c))
		for range 2 {
			for range 2 {
				get[Life](g, e).Current -= 10
				g.tick()
			}
			assert.Equal(g, 80.0, a.GetByName("Health"))
			g.ok(g.Restore(&c))
		}
	})
}

func TestAHotReloadKeepsFieldWrites(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		get[Life](g, e).Current -= 30
		g.ok(g.stats.LoadRules(g.stats.Rules()))
		g.tick()
		assert.Equal(g, 70.0, a.GetByName("Health"))
	})
}

func TestAReportHandlerThatRemovesAnEntityMidReadHarmsNoNeighbour(t *testing.T) {
	conform(t, func(g *game) {
		faulty, a := living(g)
		neighbour, b := g.must(g.hero, is[Life]())
		g.ok(b.SetBaseByName("Health", 7))
		g.ok(a.SetOwner("faulty"))
		g.tick()
		var save bytes.Buffer
		g.ok(g.stats.SaveBases(&save))
		_, err := g.stats.LoadBases(&save)
		g.ok(err)
		_, err = a.Add("curse", gauge.Modifier{Attribute: "MaxHealth", Value: gauge.Formula("sqrt(-Strength)")})
		g.ok(err)
		g.stats.SetReportHandler(func(gauge.Report) { g.removeEntity(faulty) })
		g.tick()
		assert.False(g, a.Alive())
		assert.Equal(g, 7.0, get[Life](g, neighbour).Current)
		assert.Equal(g, 7.0, b.GetByName("Health"))
	})
}

func TestARestoreReadsOnlyWhatDiffersOrMoved(t *testing.T) {
	type Gauged struct {
		Meter
		Health float64 `gauge:"write=Health"`
	}
	conform(t, func(g *game) {
		g.ok(derive[Gauged](g))
		entities, batch, err := g.spawnBatch(g.hero, 3, is[Gauged]())
		g.ok(err)
		g.tick()
		var c gauge.Checkpoint
		g.ok(g.stats.Checkpoint(&c))
		g.ok(batch[0].SetBaseByName("Strength", 30))
		g.tick()
		get[Gauged](g, entities[1]).Health = 1

		g.ok(g.Restore(&c))
		g.tick()
		for i, reads := range []int{3, 2, 1} {
			assert.Equal(g, Gauged{Meter{5, reads}, 100}, *get[Gauged](g, entities[i]))
		}
	})
}
