package gaugeecs_test

import (
	"fmt"
	"log"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	gaugeecs "github.com/archegauge/arche-gauge/ecs"
	"github.com/archegauge/arche-gauge/gauge"
)

func defineHero(stats *gaugeecs.Plugin) *gauge.Template {
	return stats.MustTemplate(gauge.TemplateSpec{Name: "hero", Attributes: []gauge.Attribute{
		{Name: "Vitality", Base: gauge.Number(10)},
		{Name: "MaxHealth", Formula: "Vitality * 10"},
		{Name: "Health", Base: gauge.Number(100), Min: gauge.Number(0), Max: gauge.Formula("MaxHealth")},
	}})
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	world := ecs.NewWorld()
	stats := gaugeecs.Install(&world)
	hero, vitality := defineHero(stats), stats.ID("Vitality")

	entity, sheet, err := stats.Spawn(hero)
	check(err)

	query := generic.NewFilter1[gauge.Attributes]().Query(&world)
	for query.Next() {
		check(query.Get().SetBase(vitality, 12))
	}
	fmt.Println(sheet.Value("MaxHealth"))

	world.RemoveEntity(entity)
	fmt.Println(sheet.Alive())
	// Output:
	// 120
	// false
}

type Life struct {
	Max     float64 `gauge:"read=MaxHealth"`
	Current int     `gauge:"write=Health"`
}

func ExampleDerive() {
	world := ecs.NewWorld()
	stats := gaugeecs.Install(&world)
	check(gaugeecs.Derive[Life](stats))

	lives := generic.NewMap[Life](&world)
	entity, sheet, err := stats.Spawn(defineHero(stats), lives.ID())
	check(err)
	_, err = stats.Update(time.Second / 60)
	check(err)
	fmt.Println(*lives.Get(entity))

	lives.Get(entity).Current -= 30
	check(sheet.Set("Vitality", 20))
	_, err = stats.Update(time.Second / 60)
	check(err)
	fmt.Println(*lives.Get(entity), sheet.Value("Health"))
	// Output:
	// {100 100}
	// {200 70} 70
}
