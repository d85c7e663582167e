package bench

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// duel plays the fight of testdata/warrior.yaml from spawn to despawn, and returns the damage.
func (w *world) duel(power float64) (taken float64) {
	warrior, err := w.Engine.Spawn(w.template("warrior"))
	w.check(err)
	dummy, err := w.Engine.Spawn(w.template("dummy"))
	w.check(err)
	w.check(warrior.SetBaseByName("Power", power))
	w.check(warrior.Link(w.ID("Foe"), dummy))
	for _, name := range [...]string{"swinging", "deciding"} {
		_, err = warrior.Apply(w.effect(name))
		w.check(err)
	}
	_, err = w.Update(fightSeconds * time.Second)
	w.check(err)
	taken = dummy.GetByName("Taken")
	w.check(warrior.Despawn())
	w.check(dummy.Despawn())
	return taken
}

// A handWarrior is the same fight by hand. Times are in milliseconds.
type handWarrior struct {
	power, rage, taken float64
	gcd, enraged       int
}

func (h *handWarrior) hit(now int, share float64) {
	power := h.power
	if now < h.enraged {
		power += 100
	}
	h.taken += share * power
	h.enraged = now + 10_000
}

func duelByHand(power float64) float64 {
	h := handWarrior{power: power}
	specials := [...]struct {
		cooldown, ready     int
		cost, above, damage float64
	}{
		{cooldown: 31_000, above: -1, damage: 5},
		{cooldown: 8000, cost: 10, damage: 3},
		{cooldown: 4000, cost: 10, damage: 2},
		{cost: 20, above: 50, damage: 1},
	}
	swing := 2000
	for now := 120; now <= fightSeconds*1000; now += 120 {
		for ; swing <= now; swing += 2000 {
			h.hit(swing, 1)
			h.rage = min(h.rage+16, 100)
		}
		for i := range specials {
			if s := &specials[i]; now >= h.gcd && now >= s.ready && h.rage >= s.cost && h.rage > s.above {
				h.rage -= s.cost
				h.gcd = now + 1500
				s.ready = now + s.cooldown
				h.hit(now, s.damage)
			}
		}
	}
	return h.taken
}

func BenchmarkWarrior(b *testing.B) {
	b.Run("gauge", func(b *testing.B) {
		w := loadWorld(b, "testdata/warrior.yaml")
		require.InEpsilon(b, duelByHand(spellPower(0)), w.duel(spellPower(0)), 1e-9)
		b.ResetTimer()
		for i := range b.N {
			w.duel(spellPower(i))
		}
	})
	b.Run("hand", func(b *testing.B) {
		var last float64
		for i := range b.N {
			last = duelByHand(spellPower(i))
		}
		require.Positive(b, last)
	})
}
