package plugin_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func (g *game) preview(fn func()) {
	g.Helper()
	_, err := g.Preview(func() error {
		fn()
		return nil
	})
	g.ok(err)
}

// agrees checks that the world and the engine have the same so many entities, paired one to one.
func (g *game) agrees(count int) {
	g.Helper()
	holders := 0
	g.each(func(e entity, a gauge.Attributes) {
		holders++
		owner, _ := g.entityOf(a)
		assert.True(g, a.Alive() && owner == e, "%v holds %s", e, a)
	})
	require.Equal(g, count, holders)
	require.Equal(g, count, len(g.stats.Entities()))
}

func TestWhatAPreviewSpawnedLeavesTheWorld(t *testing.T) {
	conform(t, func(g *game) {
		living(g)
		created, removed := 0, 0
		g.hooks.created = func(entity) { created++ }
		g.hooks.removed = func(entity) { removed++ }
		failure := errors.New("never mind")
		_, err := g.Preview(func() error {
			g.must(g.hero, is[Life]())
			entities, _, err := g.spawnBatch(g.sword, 3)
			g.ok(err)
			g.removeEntity(entities[1])
			g.must(g.hero)
			g.agrees(5)
			return failure
		})
		assert.ErrorIs(g, err, failure)
		g.agrees(1)
		assert.Equal(g, []int{5, 5}, []int{created, removed})

		e, _ := g.must(g.hero, is[Life]())
		g.tick()
		assert.Equal(g, Life{Max: 100, Current: 100}, *get[Life](g, e))
	})
}

func TestAPreviewOnTheBareEngineIsTidiedByTheNextUpdate(t *testing.T) {
	conform(t, func(g *game) {
		e, _ := living(g)
		g.must(g.sword)
		_, err := g.stats.Preview(func() error {
			g.must(g.hero)
			g.must(g.hero)
			g.removeEntity(e)
			return nil
		})
		g.ok(err)
		g.must(g.hero) // takes the index of one that was previewed
		g.tick()
		g.agrees(2)
	})
}

func TestAPreviewTakesBackAttachAdoptAndDespawn(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		bare, adopter := g.newEntity(is[Position]()), g.newEntity(is[Position]())
		stray, err := g.stats.Spawn(g.sword)
		g.ok(err)
		g.preview(func() {
			g.ok(a.Despawn())
			_, err := g.attach(e, g.sword)
			g.ok(err)
			_, err = g.attach(bare, g.hero)
			g.ok(err)
			g.ok(g.adopt(adopter, stray))
		})
		g.owns(e, a)
		g.unowned(stray)
		g.ok(stray.Despawn())
		g.agrees(1)
		g.tick()
		assert.Equal(g, Life{Max: 100, Current: 100}, *get[Life](g, e))
	})
}

func TestAnEntityRemovedInAPreviewLeavesNoAttributesBehind(t *testing.T) {
	conform(t, func(g *game) {
		first, _ := g.must(g.hero)
		second, a := g.must(g.hero)
		g.preview(func() {
			g.removeEntity(first)
			g.ok(a.Despawn())
			g.remove(second, is[gauge.Attributes]())
		})
		g.agrees(0)
	})
}

func TestDerivedComponentsKeepOutOfAPreview(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		get[Life](g, e).Current = 60
		g.preview(func() {
			g.ok(a.SetBaseByName("Strength", 3))
			g.tick()
			assert.Equal(g, 30.0, a.GetByName("Health"))
		})
		assert.Equal(g, Life{Max: 100, Current: 60}, *get[Life](g, e))
		g.tick()
		assert.Equal(g, Life{Max: 100, Current: 60}, *get[Life](g, e))
		assert.Equal(g, 60.0, a.GetByName("Health"))
	})
}

func TestASystemMayPreviewInTheMiddleOfAQuery(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		g.each(func(entity, gauge.Attributes) {
			g.preview(func() {
				g.ok(a.Despawn())
				_, err := g.attach(e, g.sword)
				g.ok(err)
			})
			g.owns(e, a)
		})
		g.tick()
		g.agrees(1)
	})
}

func TestWhatHappensSilentlyReachesTheWorld(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		doomed, _ := g.must(g.sword)
		var born entity
		g.stats.Silently(func() {
			born, _ = g.must(g.hero, is[Life]())
			g.removeEntity(doomed)
			g.shift(a, "Health", -30)
			get[Life](g, e).Current++
			g.tick()
		})
		g.agrees(2)
		assert.Equal(g, 71.0, get[Life](g, e).Current)
		assert.Equal(g, 100.0, get[Life](g, born).Current)
	})
}

func TestASilentRollbackLeavesAMovedFieldAlone(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		get[Life](g, e).Current = 60
		var checkpoint gauge.Checkpoint
		g.ok(g.stats.Checkpoint(&checkpoint))
		g.stats.Silently(func() {
			g.ok(a.Despawn())
			g.ok(g.stats.Restore(&checkpoint))
		})
		g.tick()
		g.agrees(1)
		assert.Equal(g, Life{Max: 100, Current: 60}, *get[Life](g, e))
	})
}
