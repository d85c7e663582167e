package derive_test

import (
	"fmt"
	"log"

	"github.com/archegauge/arche-gauge/derive"
	"github.com/archegauge/arche-gauge/gauge"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Without an ECS, a game syncs by itself. The plugins' Derive does the same for components.
func ExampleBind() {
	type Purse struct {
		Gold int `gauge:"write=Gold"`
	}
	engine := gauge.New()
	hero, err := engine.Spawn(nil)
	check(err)
	check(hero.SetBaseByName("Gold", 50))
	binding, err := derive.Bind[Purse](engine)
	check(err)

	var purse Purse
	check(binding.Read(hero, &purse))
	synced := purse
	purse.Gold -= 20
	moved, err := binding.Write(hero, &purse, &synced)
	fmt.Println(moved, err, hero.GetByName("Gold"))
	// Output: true <nil> 30
}

// A HealthBar is a fraction of two attributes, in both directions.
type HealthBar struct{ Fill float64 }

func (*HealthBar) Inputs() []string { return []string{"Health", "MaxHealth"} }

func (b *HealthBar) ReadAttributes(a gauge.Attributes) {
	b.Fill = a.GetByName("Health") / max(a.GetByName("MaxHealth"), 1)
}

func (b *HealthBar) WriteAttributes(a gauge.Attributes, _ HealthBar) error {
	return a.SetBaseByName("Health", b.Fill*a.GetByName("MaxHealth"))
}

func Example_hooks() {
	engine := gauge.New()
	hero, err := engine.Spawn(nil)
	check(err)
	check(hero.SetBaseByName("MaxHealth", 200))
	check(hero.SetBaseByName("Health", 50))
	binding, err := derive.Bind[HealthBar](engine)
	check(err)

	var bar HealthBar
	check(binding.Read(hero, &bar))
	synced := bar
	bar.Fill = 0.5
	_, err = binding.Write(hero, &bar, &synced)
	fmt.Println(synced.Fill, err, hero.GetByName("Health"))
	// Output: 0.5 <nil> 100
}
