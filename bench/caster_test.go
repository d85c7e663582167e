package bench

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func spellPower(fight int) float64 { return 1000 + input(fight) }

// fight plays the fight of testdata/caster.yaml from spawn to despawn. Each has rolls of its own.
func (w *world) fight(spellPower float64) (casts, mana, taken float64) {
	mage, err := w.Engine.Spawn(w.template("mage"))
	w.check(err)
	dummy, err := w.Engine.Spawn(w.template("dummy"))
	w.check(err)
	w.check(mage.SetBaseByName("SpellPower", spellPower))
	w.check(mage.Link(w.ID("Foe"), dummy))
	_, err = mage.Apply(w.effect("meditation"))
	w.check(err)
	_, err = w.Update(fightSeconds * time.Second)
	w.check(err)
	casts, mana, taken = mage.GetByName("Casts"), mage.GetByName("Mana"), dummy.GetByName("Taken")
	w.check(mage.Despawn())
	w.check(dummy.Despawn())
	return casts, mana, taken
}

func BenchmarkCaster(b *testing.B) {
	b.Run("gauge", func(b *testing.B) {
		w := loadWorld(b, "testdata/caster.yaml")
		// The choice of spells does not depend on luck. The damage does, by far less than 2% over so many fights.
		const compared = 20
		random := rand.New(rand.NewPCG(1, 2))
		var damage, damageByHand float64
		for i := range compared {
			casts, mana, taken := w.fight(spellPower(i))
			hand := fightByHand(spellPower(i), random)
			require.Equal(b, hand.casts, casts, "casts")
			require.Equal(b, hand.mana, mana, "mana")
			damage += taken
			damageByHand += hand.taken
		}
		require.InEpsilon(b, damageByHand, damage, 0.02)
		b.ResetTimer()
		for i := range b.N {
			w.fight(spellPower(i))
		}
	})
	b.Run("hand", func(b *testing.B) {
		random := rand.New(rand.NewPCG(1, 2))
		var last handCaster
		for i := range b.N {
			last = fightByHand(spellPower(i), random)
		}
		require.Positive(b, last.taken)
	})
}
