package bench

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const searchDepth = 5

// A duel searches the game of testdata/cards.yaml by playing each move and taking it back.
type duel struct {
	*world
	hero, foe    gauge.Attributes
	health, turn gauge.ID
	cards        [len(cards)]*gauge.Ability
	checkpoints  [searchDepth + 1]gauge.Checkpoint
}

func newDuel(b *testing.B, bystanders int) *duel {
	w := loadWorld(b, "testdata/cards.yaml")
	all := w.spawn("duellist", 2+bystanders)
	d := &duel{world: w, hero: all[0], foe: all[1], health: w.ID("Health"), turn: w.ID("turn")}
	w.check(d.hero.Link(w.ID("Foe"), d.foe))
	w.check(d.foe.Link(w.ID("Foe"), d.hero))
	_, err := d.hero.Apply(w.effect("spiked"))
	w.check(err)
	for i, name := range cards {
		d.cards[i], _ = w.Ability(name)
	}
	return d
}

func (d *duel) search(depth int, seen *tally) {
	start := &d.checkpoints[depth]
	d.check(d.Checkpoint(start))
	for i, card := range d.cards {
		err := d.hero.Use(card)
		if errors.Is(err, gauge.ErrRefused) {
			continue
		}
		d.check(err)
		if i == len(d.cards)-1 {
			d.check(d.hero.Advance(d.turn, 1))
			d.check(d.foe.Advance(d.turn, 1))
		}
		seen.positions++
		seen.scores += d.hero.Get(d.health) - d.foe.Get(d.health)
		if depth > 1 {
			d.search(depth-1, seen)
		}
		d.check(d.Restore(start))
	}
}

func perPosition(b *testing.B, seen tally) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(seen.positions), "ns/position")
}

func searchByHand(searches int) (seen tally) {
	for i := range searches {
		newHandDuel(input(i)).search(searchDepth, &seen)
	}
	return seen
}

func benchmarkSearch(b *testing.B, bystanders int) {
	b.Run("gauge", func(b *testing.B) {
		d := newDuel(b, bystanders)
		d.search(searchDepth, &tally{}) // lets the checkpoints reach their size
		var seen tally
		b.ResetTimer()
		for i := range b.N {
			d.check(d.foe.SetBase(d.health, input(i)))
			d.update()
			d.search(searchDepth, &seen)
		}
		b.StopTimer()
		perPosition(b, seen)
		require.Equal(b, searchByHand(b.N), seen)
	})
	b.Run("hand", func(b *testing.B) { perPosition(b, searchByHand(b.N)) })
}

func BenchmarkSearch(b *testing.B) { benchmarkSearch(b, 0) }

// BenchmarkSearchIdle1k is the same search while a thousand entities stand by.
func BenchmarkSearchIdle1k(b *testing.B) { benchmarkSearch(b, 1000) }
