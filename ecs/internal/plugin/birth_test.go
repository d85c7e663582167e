package plugin_test

import (
	"bytes"
	"io"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestLinksAndBasesAreInPlaceWhenTheWorldHearsOfAnEntity(t *testing.T) {
	conform(t, func(g *game) {
		_, hero := g.must(g.hero)
		var seen float64
		g.hooks.created = func(e entity) { seen = g.of(e).GetByName("Damage") + g.of(e).GetByName("Weight") }
		e, sword, err := g.spawnWith(g.sword, gauge.Birth{
			Owner: "sting",
			Bases: map[gauge.ID]float64{g.stats.ID("Weight"): 200},
			Links: map[gauge.ID][]gauge.Attributes{g.stats.ID("Wielder"): {hero}},
		}, is[Position]())
		g.ok(err)
		g.owns(e, sword)
		assert.Equal(g, 215.0, seen)
		assert.Equal(g, "sting", sword.Owner())
		assert.NotNil(g, get[Position](g, e))
	})
}

func TestARefusedBirthCreatesNothing(t *testing.T) {
	conform(t, func(g *game) {
		_, _, err := g.spawnWith(g.hero, gauge.Birth{Bases: map[gauge.ID]float64{g.stats.ID("Strength"): math.NaN()}})
		assert.ErrorIs(g, err, gauge.ErrNotFinite)
		g.agrees(0)
	})
}

func TestAMisspeltTagIsReportedThoughNoEntityHasTheComponent(t *testing.T) {
	type Typo struct {
		Health float64 `gauge:"read=Helth"`
	}
	conform(t, func(g *game) {
		g.ok(derive[Typo](g))
		g.must(g.hero)
		g.tick()
		g.tick()
		assert.ErrorContains(g, g.onlyReport(), "did you mean Health?")
	})
}

func TestALoadedWorldSpawnsAndHearsAsTheSavedOneDoes(t *testing.T) {
	conform(t, func(g *game) {
		levelUps := map[*game]int{}
		listen := func(in *game) {
			in.stats.OnChange(func(gauge.Change) { levelUps[in]++ }, gauge.Key{Attribute: in.stats.ID("MaxHealth")})
		}
		listen(g)
		gone, _ := g.must(g.hero)
		_, a := g.must(g.hero)
		g.removeEntity(gone)
		g.tick()
		g.ok(a.SetBaseByName("Strength", 11))
		data, err := g.MarshalJSON()
		g.ok(err)
		loaded := newGame(g.T, g.blankCopy())
		listen(loaded)
		g.ok(loaded.UnmarshalJSON(data))

		for _, each := range []*game{g, loaded} {
			each.must(each.hero)
			each.tick()
			assert.Equal(g, 1, levelUps[each])
		}
		assert.Equal(g, g.stats.Hash(), loaded.stats.Hash())
	})
}

func TestSavingBasesWithoutOwnerIdsIsAnError(t *testing.T) {
	conform(t, func(g *game) {
		g.must(g.hero)
		assert.Error(g, g.SaveBases(io.Discard))
	})
}

func TestAnOverwriteReachesDerivedComponents(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		g.ok(a.SetOwner("ada"))
		var export bytes.Buffer
		g.ok(g.Export(&export, a))
		g.ok(a.SetBaseByName("Strength", 4))
		g.tick()
		_, err := g.stats.Overwrite(&export)
		g.ok(err)
		g.tick()
		g.owns(e, a)
		assert.Equal(g, Life{Max: 100, Current: 100}, *get[Life](g, e))
	})
}
