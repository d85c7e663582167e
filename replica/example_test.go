package replica_test

import (
	"fmt"
	"log"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	engine := gauge.New()
	hero, err := engine.Spawn(engine.MustTemplate(gauge.TemplateSpec{Name: "hero", Attributes: []gauge.Attribute{
		{Name: "Vitality", Base: gauge.Number(10)},
		{Name: "MaxHealth", Formula: "50 + Vitality * 5"},
	}}))
	check(err)
	check(hero.SetOwner("ada"))

	sender, err := replica.NewSender(engine, replica.Options{})
	check(err)
	defer sender.Close()

	var client mirror.Mirror
	_, err = client.Apply(sender.Full()) // when the client joins
	check(err)

	check(hero.SetBaseByName("Vitality", 12))
	_, err = engine.Update(0)
	check(err)
	if delta := sender.Delta(); delta != nil { // after each Update
		changed, err := client.Apply(delta)
		check(err)
		fmt.Println(changed, client.Get("ada", "MaxHealth"))
	}
	// Output: [ada] 110
}

// A player sees the fire damage of what is in sight, and nothing else.
func ExampleSender_Reconsider() {
	engine := gauge.New()
	_, err := engine.Tags().Define("FIRE")
	check(err)
	dragon, err := engine.Spawn(engine.MustTemplate(gauge.TemplateSpec{
		Name:       "dragon",
		Attributes: []gauge.Attribute{{Name: "Damage", Base: gauge.Number(30)}, {Name: "Gold", Base: gauge.Number(9000)}},
		Modifiers:  []gauge.Modifier{{Attribute: "Damage", Tags: "FIRE", Value: gauge.Number(45)}},
	}))
	check(err)
	check(dragon.SetOwner("dragon"))

	fire := mirror.Key{Attribute: "Damage", Query: "FIRE"}
	inSight := map[gauge.Attributes]bool{}
	sender, err := replica.NewSender(engine, replica.Options{
		Keys:    []mirror.Key{fire},
		Include: func(a gauge.Attributes) bool { return inSight[a] },
	})
	check(err)
	defer sender.Close()

	var client mirror.Mirror
	_, err = client.Apply(sender.Full())
	check(err)
	fmt.Println(client.Has("dragon"))

	inSight[dragon] = true
	sender.Reconsider(dragon)
	_, err = client.Apply(sender.Delta())
	check(err)
	fmt.Println(client.Owners(), client.Keys("dragon"))
	fmt.Println(client.Lookup("dragon", fire))
	// Output:
	// false
	// [dragon] [{Damage FIRE}]
	// 75 true
}
