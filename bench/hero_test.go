package bench

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// gearedHeroes returns a crowd of heroes with twelve rolled affixes each, and tells worn of every one.
func gearedHeroes(worn func(hero int, item, line string)) []handHero {
	heroes, kinds, random := make([]handHero, crowd), affixes(), rand.New(rand.NewPCG(1, 2))
	for i := range heroes {
		heroes[i] = newHandHero()
		for k := range 12 {
			kind := random.IntN(affixKinds)
			roll := rolled(random) * kinds[kind].most
			heroes[i].wear(kind, roll)
			worn(i, fmt.Sprint("item", k/3), fmt.Sprintf(kinds[kind].format, roll))
		}
	}
	return heroes
}

// BenchmarkTickHero is Tick10k on a realistic sheet. Its yardstick is that same sheet by hand.
func BenchmarkTickHero(b *testing.B) {
	b.Run("gauge", func(b *testing.B) {
		w := loadWorld(b, "testdata/hero.yaml")
		w.findSheet()
		w.dt = frame
		hands, before := gearedHeroes(func(int, string, string) {}), liveHeap()
		heroes := w.spawn("hero", crowd)
		gearedHeroes(func(i int, item, line string) { w.add(heroes[i], item, line) })
		w.tick(heroes, (*world).setInBulk)
		b.ReportMetric((liveHeap()-before)/crowd, "B/sheet")
		require.Zero(b, w.Stats().Stale)
		for i := range sample(crowd) {
			for tick := -warmUp; tick < b.N; tick++ {
				hands[i].BaseStrength = input(tick + i)
				hands[i].recompute()
			}
			w.agreeOn(heroes[i], hands[i].values())
		}
	})
	b.Run("hand", func(b *testing.B) {
		heroes, values, tick := gearedHeroes(func(int, string, string) {}), inputs(crowd), 0
		for ; b.Loop(); tick++ {
			for i, x := range values(tick) {
				heroes[i].BaseStrength = x
				heroes[i].recompute()
			}
		}
		perEntity(b, crowd)
		require.Equal(b, (input(tick-1)+heroes[0].affixes[ofStrength])*5+30, heroes[0].Carry)
	})
}
