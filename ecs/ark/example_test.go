package gaugeark_test

import (
	"fmt"
	"log"
	"time"

	"github.com/mlange-42/ark/ecs"

	gaugeark "github.com/archegauge/arche-gauge/ecs/ark"
	"github.com/archegauge/arche-gauge/gauge"
)

type Speed struct {
	Max float32 `gauge:"read=Speed"`
}

func Example() {
	world := ecs.NewWorld()
	stats := gaugeark.Install(world)
	if err := gaugeark.Derive[Speed](stats); err != nil {
		log.Fatal(err)
	}
	runner := stats.MustTemplate(gauge.TemplateSpec{Name: "runner", Attributes: []gauge.Attribute{
		{Name: "Agility", Base: gauge.Number(10)},
		{Name: "Speed", Formula: "4 + Agility / 5"},
	}})
	entity, sheet, err := stats.Spawn(runner, ecs.ComponentID[Speed](world))
	if err != nil {
		log.Fatal(err)
	}
	if _, err := sheet.Add("boots", gauge.Flat("Agility", 5)); err != nil {
		log.Fatal(err)
	}
	if _, err := stats.Update(time.Second / 60); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ecs.NewMap[Speed](world).Get(entity).Max)

	world.RemoveEntity(entity)
	fmt.Println(sheet.Alive())
	// Output:
	// 7
	// false
}
