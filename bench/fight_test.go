package bench

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// units spawns 32 units of testdata/hit.yaml, of which the i-th has an Attack of input(i).
func (w *world) units() *[32]gauge.Attributes {
	units := w.spawn("unit", 32)
	w.check(w.SetBases(units, w.ID("Attack"), inputs(32)(0)))
	w.update()
	return (*[32]gauge.Attributes)(units)
}

// BenchmarkHit's shield outlasts the measurement, so every strike does the same work.
func BenchmarkHit(b *testing.B) {
	b.Run("gauge", func(b *testing.B) {
		const shield = 1e12
		w := loadWorld(b, "testdata/hit.yaml")
		attackers, victim := w.units(), w.spawn("unit", 1)[0]
		for _, attacker := range attackers {
			_, err := attacker.Apply(w.effect("leech"))
			w.check(err)
		}
		_, err := victim.Apply(w.effect("shield"), gauge.Param(w.ID("left"), shield))
		w.check(err)
		strike, _ := w.Instant("strike")
		role := w.ID("victim")
		b.ResetTimer()
		for i := range b.N {
			_, err := attackers[i&31].Do(strike, gauge.Role(role, victim))
			w.check(err)
		}
		b.StopTimer()
		left := shield
		for i := range b.N {
			left -= input(i)
		}
		w.agreeOn(victim, map[string]float64{"Shield": left, "Health": 1000})

		victim.Dispel("shield")
		_, err = attackers[0].Do(strike, gauge.Role(role, victim))
		w.check(err)
		w.agreeOn(victim, map[string]float64{"Health": 1000 - input(0)})
		w.agreeOn(attackers[0], map[string]float64{"Health": 1000 + input(0)*0.1})
	})
}

// BenchmarkRefused times the two refusals together.
func BenchmarkRefused(b *testing.B) {
	b.Run("gauge", func(b *testing.B) {
		w := loadWorld(b, "testdata/hit.yaml")
		units, frenzy := w.units(), w.effect("frenzy")
		bash, _ := w.Ability("bash")
		for _, unit := range units {
			w.check(unit.Use(bash))
		}
		var applying, using error
		b.ResetTimer()
		for i := range b.N {
			_, applying = units[i&31].Apply(frenzy)
			using = units[i&31].Use(bash)
		}
		b.StopTimer()
		require.True(b, errors.Is(applying, gauge.ErrRefused) && errors.Is(using, gauge.ErrRefused), "%v, %v", applying, using)
		for i, unit := range units {
			w.agreeOn(unit, map[string]float64{"Attack": input(i), "Bashes": 1})
		}
	})
}

const (
	// brawlWarmUp is long enough for the swings to drift apart and the ailments to build up.
	brawlWarmUp = 10 * aSecond
	// brawlCompared is long enough for luck to move the totals by far less than 2%.
	brawlCompared = 25 * aSecond
)

// timeBrawl times ticks in the thick of a fight, and returns how many there were in all.
func timeBrawl(b *testing.B, tick func()) (ticks int) {
	for range brawlWarmUp {
		tick()
	}
	for b.Loop() {
		tick()
	}
	perEntity(b, brawlers)
	for ticks = brawlWarmUp + b.N; ticks < brawlCompared; ticks++ {
		tick()
	}
	return ticks
}

func BenchmarkBrawl5k(b *testing.B) {
	b.Run("gauge", func(b *testing.B) {
		w, hand := loadWorld(b, "testdata/brawl.yaml"), newHandBrawl()
		monsters, template := make([]gauge.Attributes, brawlers), w.template("monster")
		for i, m := range hand.monsters {
			_, monster, err := w.Spawn(template)
			w.check(errors.Join(err, monster.SetBaseByName("Attack", m.attack), monster.SetBaseByName("Armor", m.armor),
				monster.SetBaseByName("SwingTime", float64(m.swingTime)/float64(aSecond))))
			monsters[i] = monster
		}
		for i, monster := range monsters {
			w.check(monster.Link(w.ID("Foe"), monsters[i^1]))
		}
		w.dt = brawlTick
		ticks := timeBrawl(b, w.update)

		for range ticks + 1 { // the first is at time 0
			hand.tick()
		}
		total := func(name string) (sum float64) {
			for _, x := range w.Values(monsters, w.ID(name), 0, nil) {
				sum += x
			}
			return sum
		}
		deaths, damage := hand.totals()
		require.InEpsilon(b, deaths, total("Deaths"), 0.02, "deaths")
		require.InEpsilon(b, damage, total("Taken"), 0.02, "damage")
	})
	b.Run("hand", func(b *testing.B) {
		hand := newHandBrawl()
		seconds := float64(timeBrawl(b, hand.tick)) / float64(aSecond)
		// A monster lives for about ten seconds, however long the fight has lasted.
		deaths, _ := hand.totals()
		require.InDelta(b, 10, seconds*brawlers/deaths, 3)
	})
}
