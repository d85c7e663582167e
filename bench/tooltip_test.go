package bench

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// BenchmarkTooltip previews an effect on a hero with 40 effects and 10 linked entities, and reads what it would change.
func BenchmarkTooltip(b *testing.B) {
	b.Run("gauge", func(b *testing.B) {
		w := loadWorld(b, "testdata/tooltip.yaml")
		all := w.spawn("hero", 11)
		hero, potion, power, armor := all[0], w.effect("potion"), w.ID("power"), w.ID("Armor")
		w.check(hero.Link(w.ID("Party"), all[1:]...))
		for range 40 {
			_, err := hero.Apply(w.effect("gear"))
			w.check(err)
		}
		w.update()
		before := w.Checksum()

		var shown gauge.Change
		b.ResetTimer()
		for i := range b.N {
			forecast, err := w.Preview(func() error {
				_, err := hero.Apply(potion, gauge.Param(power, input(i)))
				return err
			})
			w.check(err)
			for _, change := range forecast.Changes {
				if change.Attribute == armor {
					shown = change
				}
			}
		}
		b.StopTimer()
		require.Equal(b, 100.0, shown.Old)
		require.Equal(b, 100+2*input(b.N-1), shown.New)
		require.Equal(b, before, w.Checksum())
	})
}
