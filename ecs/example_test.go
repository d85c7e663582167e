package gaugeecs_test

import (
	"fmt"
	"log"
	"time"

	"github.com/mlange-42/arche-model/model"
	"github.com/mlange-42/arche-model/system"
	archeserde "github.com/mlange-42/arche-serde"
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
	fmt.Println(sheet.GetByName("MaxHealth"))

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
	check(sheet.SetBaseByName("Vitality", 20))
	_, err = stats.Update(time.Second / 60)
	check(err)
	fmt.Println(*lives.Get(entity), sheet.GetByName("Health"))
	// Output:
	// {100 100}
	// {200 70} 70
}

func ExampleSystem() {
	game := model.New()
	stats := gaugeecs.Install(&game.World)
	game.AddSystem(&gaugeecs.System{Step: time.Second / 10})
	game.AddSystem(&system.FixedTermination{Steps: 30})

	_, sheet, err := stats.Spawn(defineHero(stats))
	check(err)
	_, err = sheet.Apply(stats.MustEffect(gauge.EffectSpec{Name: "burn", Every: gauge.Number(1), Do: []string{"Health -= 5"}}))
	check(err)
	game.Run()
	fmt.Println(sheet.GetByName("Health"))
	// Output: 85
}

func ExamplePlugin_SetBasesWhere() {
	world := ecs.NewWorld()
	stats := gaugeecs.Install(&world)
	_, _, err := stats.SpawnBatch(defineHero(stats), 3)
	check(err)

	everyone := ecs.All(ecs.ComponentID[gauge.Attributes](&world))
	check(stats.SetBasesWhere(everyone, stats.ID("Vitality"), []float64{11, 12, 13}))
	fmt.Println(stats.ValuesWhere(everyone, stats.ID("MaxHealth"), 0, nil))
	// Output: [110 120 130]
}

func ExamplePlugin_MarshalJSON() {
	world := ecs.NewWorld()
	stats := gaugeecs.Install(&world)
	entity, sheet, err := stats.Spawn(defineHero(stats))
	check(err)
	check(sheet.SetBaseByName("Health", 42))

	data, err := archeserde.Serialize(&world)
	check(err)

	loaded := ecs.NewWorld()
	stats = gaugeecs.Install(&loaded)
	defineHero(stats) // rules are not in the save
	check(archeserde.Deserialize(data, &loaded))
	fmt.Println(stats.Of(entity).GetByName("Health"))
	// Output: 42
}

func ExamplePlugin_Adopt() {
	world := ecs.NewWorld()
	stats := gaugeecs.Install(&world)
	entity, sheet, err := stats.Spawn(defineHero(stats))
	check(err)

	var checkpoint gauge.Checkpoint
	check(stats.Checkpoint(&checkpoint))
	world.RemoveEntity(entity)

	check(stats.Restore(&checkpoint)) // the attributes are back, the entity is not
	entity = world.NewEntity()
	check(stats.Adopt(entity, sheet))
	fmt.Println(stats.Of(entity).GetByName("Health"))
	// Output: 100
}

func ExamplePlugin_SpawnWith() {
	world := ecs.NewWorld()
	stats := gaugeecs.Install(&world)
	_, sheet, err := stats.Spawn(defineHero(stats))
	check(err)
	pet := stats.MustTemplate(gauge.TemplateSpec{Name: "pet", Attributes: []gauge.Attribute{
		{Name: "MaxHealth", Formula: "MaxHealth@Master / 2"},
		{Name: "Health", Max: gauge.Formula("MaxHealth"), Pool: gauge.PoolClamp},
	}})

	_, wolf, err := stats.SpawnWith(pet, gauge.Birth{
		Links: map[gauge.ID][]gauge.Attributes{stats.ID("Master"): {sheet}},
	})
	check(err)
	fmt.Println(wolf.GetByName("Health"))
	// Output: 50
}
