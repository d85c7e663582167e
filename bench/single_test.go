package bench

import (
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	gaugeecs "github.com/archegauge/arche-gauge/ecs"
	"github.com/archegauge/arche-gauge/gauge"
)

// run gives a workload a world. The workload resets the timer after its set-up and stops it before its check.
func run(b *testing.B, workload func(b *testing.B, w *world)) {
	b.Run("gauge", func(b *testing.B) { workload(b, newWorld(b)) })
}

func BenchmarkRead(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		sheets := (*[32]gauge.Attributes)(w.spawn("sheet", 32))
		w.check(w.SetBases(sheets[:], w.strength, inputs(32)(0)))
		w.update()
		got, maxHealth := 0.0, w.maxHealth
		b.ResetTimer()
		for i := range b.N {
			got = sheets[i&31].Get(maxHealth)
		}
		b.StopTimer()
		require.Equal(b, handWithStrength(input(b.N-1)).MaxHealth, got)
	})
}

func BenchmarkChain10(b *testing.B) { run(b, readChain) }

// BenchmarkChain10Derived is the same read in a world where other entities have a derived component.
func BenchmarkChain10Derived(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		w.check(gaugeecs.Derive[vitals](w.Plugin))
		w.spawn("sheet", 32, ecs.ComponentID[vitals](w.ecs))
		readChain(b, w)
	})
}

func readChain(b *testing.B, w *world) {
	chain, first, last, got := w.spawn("chain", 1)[0], w.ID("A0"), w.ID("A10"), 0.0
	b.ResetTimer()
	for i := range b.N {
		w.check(chain.SetBase(first, input(i)))
		got = chain.Get(last)
	}
	b.StopTimer()
	require.Equal(b, input(b.N-1)+10, got)
}

func BenchmarkBuff(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		sheet := w.spawn("sheet", 1)[0]
		var on, off float64
		b.ResetTimer()
		for i := range b.N {
			buff, err := sheet.AddNumber("buff", w.strength, gauge.Add, float64(5+i&1))
			w.check(err)
			on = sheet.Get(w.maxHealth)
			sheet.Remove(buff)
			off = sheet.Get(w.maxHealth)
		}
		b.StopTimer()
		require.Equal(b, handWithStrength(float64(25+(b.N-1)&1)).MaxHealth, on)
		require.Equal(b, newHandSheet().MaxHealth, off)
	})
}

func BenchmarkTagged(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		sheet, got := w.spawn("sheet", 1)[0], 0.0
		b.ResetTimer()
		for i := range b.N {
			w.check(sheet.SetBase(w.strength, input(i)))
			got = sheet.Query(w.damage, w.melee)
		}
		b.StopTimer()
		require.InEpsilon(b, handWithStrength(input(b.N-1)).Damage, got, 1e-12)
	})
}

func BenchmarkSwap(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		sword, wielders := w.spawn("sword", 1)[0], w.spawn("sheet", 32)
		w.check(w.SetBases(wielders, w.strength, inputs(32)(0)))
		w.update()
		wielder, physical, got := w.ID("Wielder"), w.mask("PHYSICAL"), 0.0
		b.ResetTimer()
		for i := range b.N {
			w.check(sword.Link(wielder, wielders[i&31]))
			got = sword.Query(w.damage, physical)
		}
		b.StopTimer()
		require.InEpsilon(b, 25*(1+input(b.N-1)/200), got, 1e-12)
	})
}

func BenchmarkInstant(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		target, attackers := w.spawn("sheet", 1)[0], w.spawn("sheet", 32)
		w.check(w.SetBases(attackers, w.strength, inputs(32)(0)))
		w.update()
		hit, _ := w.Instant("hit")
		attacker, defender := w.ID("attacker"), w.ID("defender")
		b.ResetTimer()
		for i := range b.N {
			_, err := target.Do(hit, gauge.Role(attacker, attackers[i&31]), gauge.Role(defender, target))
			w.check(err)
		}
		b.StopTimer()
		hand := newHandSheet()
		for i := range b.N {
			hand.Health -= max(handWithStrength(input(i)).Attack-hand.Armor*0.5, 1)
		}
		require.InDelta(b, hand.Health, target.GetByName("Health"), 1e-3)
	})
}
