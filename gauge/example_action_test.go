package gauge_test

import (
	"errors"
	"fmt"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
)

// A shield is a trigger that lowers an instant's parameter, and keeps what is left of it in one of its own.
func ExampleTrigger() {
	stats, hero := newHero()
	take := stats.MustInstant(gauge.InstantSpec{Name: "take", Lines: []string{"Health -= $amount"}})
	shield := stats.MustEffect(gauge.EffectSpec{
		Name:   "shield",
		Params: map[string]float64{"left": 50},
		Triggers: []gauge.Trigger{{Before: "take", Do: []string{
			"$soaked = min($left, $amount)",
			"$amount -= $soaked",
			"$left -= $soaked",
			"end when $left <= 0",
		}}},
	})

	ok(hero.Apply(shield))
	for range 3 {
		ok(hero.Do(take, gauge.Param(stats.ID("amount"), 30)))
		fmt.Println(hero.GetByName("Health"), "health,", len(hero.Effects()), "effects")
	}
	// Output:
	// 250 health, 1 effects
	// 240 health, 0 effects
	// 210 health, 0 effects
}

func ExampleEngine_DefineTriggerFunc() {
	stats, hero := newHero()
	done(stats.DefineTriggerFunc("dropLoot", func(f *gauge.Firing) {
		fmt.Println(f.Entity().Owner(), "falls after", stats.Now())
	}))
	ok(hero.Apply(stats.MustEffect(gauge.EffectSpec{
		Name: "poison", Every: gauge.Number(2), Do: []string{"Health -= 100"},
		Triggers: []gauge.Trigger{{Becomes: "Health <= 0", Do: []string{"dropLoot"}}},
	})))

	ok(stats.Update(time.Minute))
	// Output: ada falls after 6s
}

func ExampleAttributes_Use() {
	stats, hero := newHero()
	bandage := stats.MustAbility(gauge.AbilitySpec{
		Name: "bandage", Cost: map[string]gauge.Value{"Cloth": gauge.Number(1)},
		Cast: gauge.Number(2), Cooldown: gauge.Number(10), Do: []string{"Health += 40"},
	})
	done(hero.SetBaseByName("Health", 100))
	done(hero.SetBaseByName("Cloth", 3))

	done(hero.Use(bandage))
	ok(stats.Update(2 * time.Second))
	fmt.Println(hero.GetByName("Health"), "health,", hero.GetByName("Cloth"), "cloth")
	fmt.Println("refused:", errors.Is(hero.Use(bandage), gauge.ErrRefused))
	// Output:
	// 140 health, 2 cloth
	// refused: true
}

func ExampleAttributes_Readiness() {
	stats, hero := newHero()
	dash := stats.MustAbility(gauge.AbilitySpec{Name: "dash", Charges: 2, Cooldown: gauge.Number(5)})

	done(hero.Use(dash))
	done(hero.Use(dash))
	for range 2 {
		ok(stats.Update(3 * time.Second))
		button := ok(hero.Readiness(dash))
		fmt.Printf("%d of %d, next in %v %q\n", button.Charges, button.MaxCharges, button.Wait, button.Refusal)
	}
	// Output:
	// 0 of 2, next in 2s "no charge is left"
	// 1 of 2, next in 4s ""
}

func ExampleAttributes_EachEffect() {
	stats, hero := newHero()
	rage := stats.MustEffect(gauge.EffectSpec{Name: "rage", Duration: gauge.Number(8), Stacking: gauge.StackingStack})
	ok(hero.Apply(rage))
	ok(hero.Apply(rage))
	ok(stats.Update(time.Second))

	for icon := range hero.EachEffect {
		fmt.Println(icon.Name, icon.Stacks, icon.Left)
	}
	// Output: rage 2 7s
}

func ExampleEngine_OnRun() {
	stats, hero := newHero()
	stats.MustInstant(gauge.InstantSpec{Name: "take", Lines: []string{"Health -= $amount"}})
	burn := stats.MustEffect(gauge.EffectSpec{
		Name: "burn", Duration: gauge.Number(4), Every: gauge.Number(2), Do: []string{"do self take $amount=15"},
	})
	stats.OnRun(func(run gauge.Run) {
		for _, write := range run.Writes {
			fmt.Println(run.Time, run.Name, stats.Name(write.Attribute), write.Before, "to", write.After)
		}
	})

	ok(hero.Apply(burn))
	ok(stats.Update(time.Minute))
	// Output:
	// 2s take Health 250 to 235
	// 4s take Health 235 to 220
}

func ExampleEngine_Seed() {
	stats, hero := newHero()
	loot := stats.MustInstant(gauge.InstantSpec{Name: "loot", Lines: []string{"Gold = dice(10, 100)"}})
	gold := func(seed uint64) float64 {
		done(stats.Seed(seed))
		ok(hero.Do(loot))
		return hero.GetByName("Gold")
	}

	fmt.Println(gold(1) == gold(1), gold(1) == gold(2))
	// Output: true false
}

func ExampleEngine_UpdateUntil() {
	stats, hero := newHero()
	ok(hero.Apply(stats.MustEffect(gauge.EffectSpec{Name: "poison", Every: gauge.Number(1.5), Do: []string{"Health -= 60"}})))

	fmt.Println(ok(stats.UpdateUntil(time.Hour, func(time.Duration) bool { return hero.GetByName("Health") == 0 })))
	// Output: 7.5s
}

func ExampleExpression_Gate() {
	stats, hero := newHero()
	ok(hero.Apply(stats.MustEffect(gauge.EffectSpec{Name: "poison", Every: gauge.Number(1.5), Do: []string{"Health -= 60"}})))

	isDead := ok(stats.CompileExpression("Health == 0"))
	fmt.Println(ok(stats.UpdateUntil(time.Hour, isDead.Gate(hero))))
	// Output: 7.5s
}

func ExampleExpression_Eval() {
	stats, hero := newHero()
	tooltip := ok(stats.CompileExpression("Strength@caster * $rank + MaxHealth / 10"))

	fmt.Println(ok(tooltip.Eval(hero, gauge.Role(stats.ID("caster"), hero), gauge.Param(stats.ID("rank"), 3))))
	// Output: 85
}

func ExampleGroup() {
	stats, hero := newHero()
	done(stats.LoadRules(gauge.Rules{Groups: []gauge.Group{{Name: "potion", Weights: []float64{1, 0.5}}}}))

	for _, line := range []string{"Strength += 4 group potion", "Strength += 10 group potion", "Strength += 2 group potion"} {
		ok(hero.Add("belt", ok(gauge.ParseModifier(line))))
		fmt.Println(hero.GetByName("Strength"))
	}
	// Output:
	// 24
	// 32
	// 32
}
