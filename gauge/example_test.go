package gauge_test

import (
	"bytes"
	"fmt"
	"log"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
)

// ok stands for the error handling that a game would have.
func ok[T any](v T, err error) T {
	done(err)
	return v
}

func done(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// newHero returns an engine with one entity: Strength 20, and 250 of 250 Health.
func newHero() (*gauge.Engine, gauge.Attributes) {
	stats := gauge.New()
	hero := ok(stats.Spawn(stats.MustTemplate(gauge.TemplateSpec{Name: "hero", Attributes: []gauge.Attribute{
		{Name: "Strength", Base: gauge.Number(20)},
		{Name: "MaxHealth", Formula: "Strength * 10 + 50"},
		{Name: "Health", Min: gauge.Number(0), Max: gauge.Formula("MaxHealth"), Pool: gauge.PoolClamp},
	}})))
	done(hero.SetOwner("ada"))
	ok(stats.Update(0))
	return stats, hero
}

func ExampleAttributes_AddSet() {
	stats, hero := newHero()
	belt := ok(stats.CompileSet(gauge.Flat("Strength", 5), ok(gauge.ParseModifier("MaxHealth more 0.5"))))

	done(hero.AddSet("waist", belt))
	fmt.Println(hero.GetByName("MaxHealth"))
	hero.RemoveSource("waist")
	fmt.Println(hero.GetByName("MaxHealth"))
	// Output:
	// 450
	// 250
}

func ExampleAttributes_Query() {
	stats, hero := newHero()
	fire, melee := ok(stats.Tags().Define("FIRE")), ok(stats.Tags().Define("MELEE"))
	ok(hero.Add("sword", gauge.Modifier{Attribute: "Damage", Tags: "MELEE", Value: gauge.Number(25)}))
	ok(hero.Add("flames", gauge.Modifier{Attribute: "Damage", Tags: "FIRE|MELEE", Value: gauge.Number(10)}))

	damage := stats.ID("Damage")
	fmt.Println(hero.Get(damage), hero.Query(damage, melee), hero.Query(damage, fire|melee))
	// Output: 0 25 35
}

func ExampleAttributes_Link() {
	stats, hero := newHero()
	sword := ok(stats.Spawn(nil))
	done(sword.Define(gauge.Attribute{Name: "Damage", Formula: "10 + Strength@Wielder / 4"}))

	done(sword.Link(stats.ID("Wielder"), hero))
	fmt.Println(sword.GetByName("Damage"))
	done(hero.Despawn())
	fmt.Println(sword.GetByName("Damage"))
	// Output:
	// 15
	// 10
}

func ExampleFunc() {
	stats, hero := newHero()
	strength, speed, inWater := stats.ID("Strength"), stats.ID("Speed"), false
	ok(hero.Add("terrain", gauge.Modifier{Attribute: "Speed", Value: gauge.Func(func(r *gauge.Reader) float64 {
		if inWater {
			return r.Get(strength) / 10
		}
		return 5
	})}))

	fmt.Println(hero.Get(speed))
	inWater = true
	hero.Invalidate(speed)
	fmt.Println(hero.Get(speed))
	// Output:
	// 5
	// 2
}

func ExampleAttributes_Do() {
	stats, hero := newHero()
	dragon := ok(stats.Spawn(nil))
	done(dragon.SetBaseByName("Attack", 150))
	hit := stats.MustInstant(gauge.InstantSpec{Lines: []string{"Health -= Attack@attacker * $crit"}})

	write := ok(hero.Do(hit, gauge.Role(stats.ID("attacker"), dragon), gauge.Param(stats.ID("crit"), 2)))[0]
	fmt.Println("took", write.Before-write.After, "overkill", write.After-write.Wanted)
	// Output: took 250 overkill 50
}

func ExampleRequirement() {
	stats, hero := newHero()
	plate := ok(stats.CompileRequirement("Strength >= 30", "Health > 0"))
	fmt.Println(plate.Met(hero), ok(plate.Check(hero)))
	// Output: false [Strength >= 30 (Strength is 20)]
}

func ExampleAttributes_Apply() {
	stats, hero := newHero()
	burn := stats.MustEffect(gauge.EffectSpec{
		Name: "burn", Duration: gauge.Number(6), Every: gauge.Number(2), Stacking: gauge.StackingStack,
		Do: []string{"Health -= 5 * $stacks"},
	})
	ok(hero.Apply(burn))
	ok(hero.Apply(burn))
	ok(stats.Update(5 * time.Second))

	running := hero.Effects()[0]
	fmt.Println(hero.GetByName("Health"), running.Name, running.Stacks, running.Left)
	// Output: 230 burn 2 1s
}

func ExampleEngine_OnChange() {
	stats, hero := newHero()
	stats.OnChange(func(c gauge.Change) {
		fmt.Println(c.Entity, stats.Name(c.Attribute), c.Old, "to", c.New)
	}, gauge.Key{Attribute: stats.ID("Health")})

	done(hero.SetBaseByName("Health", 200))
	done(hero.SetBaseByName("Strength", 10))
	ok(stats.Update(0))
	// Output: ada Health 250 to 150
}

func ExampleAttributes_Explain() {
	stats, hero := newHero()
	ok(hero.Add("belt", ok(gauge.ParseModifier("Strength increased 0.5"))))
	ok(hero.Add("amulet", ok(gauge.ParseModifier("MaxHealth += 100 when Strength < 10"))))
	fmt.Println(hero.Explain(stats.ID("MaxHealth"), 0, 1))
	// Output:
	// MaxHealth of ada is 350
	//   += Strength * 10 + 50 [formula], which is 350 -> 350
	//       Strength is 30
	//         base 20 -> 20
	//         increased 0.5 [belt] -> 30
	//   left out: += 100 when Strength < 10 [amulet]: its condition is false
	//       Strength is 30
}

func ExampleEngine_Sandbox() {
	stats, hero := newHero()

	cursed := stats.Sandbox().Of(hero)
	ok(cursed.Add("ring", gauge.Flat("Strength", -10)))
	fmt.Println(hero.GetByName("Health"), "would be", cursed.GetByName("Health"))
	// Output: 250 would be 150
}

func ExampleEngine_SaveBases() {
	stats, hero := newHero()
	var file bytes.Buffer
	done(stats.SaveBases(&file))
	fmt.Print(file.String())

	done(hero.SetBaseByName("Health", 1))
	result := ok(stats.LoadBases(&file))
	fmt.Println(result.Restored, hero.GetByName("Health"))
	// Output:
	// {"format":"gauge bases","version":2,"owners":[{"id":"ada","bases":[{"name":"Health","value":250,"kind":"written"},{"name":"Strength","value":20,"kind":"default"}]}]}
	// [ada] 250
}

func ExampleEngine_Checkpoint() {
	stats, hero := newHero()
	var confirmed gauge.Checkpoint
	done(stats.Checkpoint(&confirmed))
	sum := stats.Checksum()

	done(hero.Despawn()) // a prediction that turns out wrong
	done(stats.Restore(&confirmed))
	fmt.Println(hero.GetByName("Health"), stats.Checksum() == sum)
	// Output: 250 true
}

func ExampleEngine_Export() {
	forest, hero := newHero()
	cave, other := newHero() // another zone, with the same rules
	done(other.Despawn())

	var message bytes.Buffer
	done(forest.Export(&message, hero))
	done(hero.Despawn())
	arrived := ok(cave.Import(&message))[0]
	fmt.Println(arrived, arrived.GetByName("Health"))
	// Output: ada 250
}
