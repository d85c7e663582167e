package bench

// These rows are Buff, in the other ways that games put one on.

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

func BenchmarkBuffSet(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		var sets [2]*gauge.ModifierSet
		for i := range sets {
			var err error
			x := float64(5 + i)
			sets[i], err = w.CompileSet(gauge.Flat("Strength", x), gauge.Flat("Dexterity", x), gauge.Flat("Vitality", x))
			w.check(err)
		}
		var ids [8]gauge.ID
		for i, name := range []string{"Strength", "Dexterity", "Vitality", "MaxHealth", "HealthRegen", "Attack", "Dodge", "Carry"} {
			ids[i] = w.ID(name)
		}
		sheet := w.spawn("sheet", 1)[0]
		read := func(values *[9]float64) {
			for i, id := range &ids {
				values[i] = sheet.Get(id)
			}
			values[8] = sheet.Query(w.damage, w.melee)
		}
		var on, off [9]float64
		b.ResetTimer()
		for i := range b.N {
			w.check(sheet.AddSet("buff", sets[i&1]))
			read(&on)
			sheet.RemoveSource("buff")
			read(&off)
		}
		b.StopTimer()
		buffed := func(x float64) []float64 {
			s := newHandSheet()
			s.Strength, s.Dexterity, s.Vitality = s.Strength+x, s.Dexterity+x, s.Vitality+x
			s.recompute()
			return []float64{s.Strength, s.Dexterity, s.Vitality, s.MaxHealth, s.HealthRegen, s.Attack, s.Dodge, s.Carry, s.Damage}
		}
		require.InEpsilonSlice(b, buffed(float64(5+(b.N-1)&1)), on[:], 1e-12)
		require.InEpsilonSlice(b, buffed(0), off[:], 1e-12)
	})
}

func BenchmarkBuffEffect(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		var buffs [2]*gauge.Effect
		for i := range buffs {
			buffs[i] = w.MustEffect(gauge.EffectSpec{
				Name: fmt.Sprint("might", i), Duration: gauge.Number(10), Modifiers: []gauge.Modifier{gauge.Flat("Strength", float64(5+i))},
			})
		}
		sheet := w.spawn("sheet", 1)[0]
		var on, off float64
		b.ResetTimer()
		for i := range b.N {
			buff, err := sheet.Apply(buffs[i&1])
			w.check(err)
			on = sheet.Get(w.maxHealth)
			sheet.End(buff)
			off = sheet.Get(w.maxHealth)
		}
		b.StopTimer()
		require.Equal(b, handWithStrength(float64(25+(b.N-1)&1)).MaxHealth, on)
		require.Equal(b, newHandSheet().MaxHealth, off)
	})
}

func BenchmarkBuffQueried(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		for i := range 12 {
			_, err := w.Tags().Define(fmt.Sprint("T", i))
			w.check(err)
		}
		_, curious, err := w.Spawn(w.template("sheet"))
		w.check(err)
		for _, asker := range []gauge.Attributes{w.Sandbox().Of(curious), curious} {
			for i := range 500 {
				asker.Query(w.damage, tags.Mask(i+1)<<3) // above the sheet's own three tags
			}
		}
		sheet, added := w.spawn("sheet", 5000)[0], w.ID("Damage.added")
		add := func(i int) gauge.Handle {
			buff, err := sheet.AddNumber("buff", added, gauge.Add, float64(1+i&1))
			w.check(err)
			return buff
		}
		b.ResetTimer()
		for i := range b.N {
			sheet.Remove(add(i))
		}
		b.StopTimer()
		w.agree(sheet, newHandSheet())
		add(0)
		require.InEpsilon(b, newHandSheet().Damage*31/30, sheet.Query(w.damage, w.melee), 1e-12)
	})
}
