package plugin_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// The model is a list of who was last given what.
func TestOwnersAndComponentsStayRightThroughRandomPlay(t *testing.T) {
	conform(t, func(g *game) {
		g.ok(derive[Life](g))
		random := rand.New(rand.NewPCG(1, 2))
		type holding struct {
			entity
			gauge.Attributes
		}
		var model []holding
		var checkpoint gauge.Checkpoint
		g.ok(g.stats.Checkpoint(&checkpoint))
		for range 4000 {
			if len(model) < 2+random.IntN(8) {
				e, a := g.must(g.hero, is[Life]())
				model = append(model, holding{e, a})
			}
			i := random.IntN(len(model))
			switch h := &model[i]; random.IntN(9) {
			case 0:
				g.removeEntity(h.entity)
				require.False(g, h.Alive())
				g.unowned(h.Attributes)
				model = slices.Delete(model, i, i+1)
			case 1:
				_ = h.Despawn() // it may be dead already
			case 2:
				if a, err := g.attach(h.entity, g.hero); err == nil {
					require.False(g, h.Alive())
					h.Attributes = a
				}
			case 3:
				g.ok(g.stats.Checkpoint(&checkpoint))
			case 4:
				g.ok(g.stats.Restore(&checkpoint))
			case 5:
				_ = h.SetBaseByName("Strength", float64(1+random.IntN(30)))
			case 6:
				if h.Alive() {
					get[Life](g, h.entity).Current = float64(1 + random.IntN(300))
				}
			case 7:
				for _, a := range g.stats.Entities() {
					if _, owned := g.entityOf(a); !owned {
						e := g.newEntity(is[Life]())
						g.ok(g.adopt(e, a))
						model = append(model, holding{e, a})
					}
				}
			case 8:
				g.tick()
				for _, h := range model {
					require.Equal(g, Life{Max: h.GetByName("MaxHealth"), Current: h.Base(g.stats.ID("Health"))}, *get[Life](g, h.entity))
				}
			}
			for _, h := range model {
				g.owns(h.entity, h.Attributes)
			}
		}
	})
}
