package rules_test

import (
	"errors"
	"fmt"
	"log"
	"strings"
	"testing/fstest"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
	"github.com/archegauge/arche-gauge/rules/workbook"
)

func Example() {
	files := fstest.MapFS{ // or an embed.FS
		"rules/hero.yaml": {Data: []byte(`
templates:
  hero:
    attributes:
      Strength: 20
      MaxHealth: Strength * 10 + 50
`)},
	}

	engine := gauge.New()
	if err := rules.Load(engine, rules.FS(files, "rules/*.yaml")); err != nil {
		log.Fatal(err) // every problem, each as file:line:column: cause
	}
	hero, _ := engine.Template("hero")
	ada, _ := engine.Spawn(hero)

	fmt.Println(ada.GetByName("MaxHealth"))
	// Output: 250
}

// Loading again gives live entities the new formulas and leaves their bases alone.
func ExampleLoad_hotReload() {
	engine := gauge.New()
	load := func(text string) {
		if err := rules.Load(engine, rules.Reader("hero.yaml", strings.NewReader(text))); err != nil {
			log.Fatal(err)
		}
	}

	load(`templates: {hero: {attributes: {Level: 1, Damage: Level * 2}}}`)
	hero, _ := engine.Template("hero")
	ada, _ := engine.Spawn(hero)
	if err := ada.SetBaseByName("Level", 10); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ada.GetByName("Damage"))

	load(`templates: {hero: {attributes: {Level: 1, Damage: Level * 3}}}`)
	fmt.Println(ada.GetByName("Damage"))
	// Output:
	// 20
	// 30
}

func ExampleCheck() {
	err := rules.Check(gauge.New(), rules.Reader("hero.yaml", strings.NewReader(`templates:
  hero:
    attributes:
      Dodge: 15%
      Damage: 2 * flor(Level)
`)))

	var problems rules.Problems
	if errors.As(err, &problems) {
		for _, p := range problems {
			fmt.Printf("line %d, column %d: %v\n", p.Line, p.Column, p.Err)
		}
	}
	// Output:
	// line 4, column 14: hero: Dodge: 15% is a percentage; write it as a fraction, 0.15
	// line 5, column 19: hero: Damage: unknown function "flor" (did you mean floor?)
}

func ExampleFiles() {
	fmt.Println(rules.Load(gauge.New(), rules.Files("../scenarios/sword.yaml")))
	// Output: <nil>
}

const fightRules = `
templates:
  unit:
    attributes: {Health: {base: 50, min: 0}}
    triggers: [{becomes: Health <= 0, do: apply self dead}]
instants:
  take: Health -= $amount
effects:
  dead: {x-icon: skull.png}
abilities:
  bash: {cooldown: 2s, do: do victim take $amount=20}
`

// The rules say what a blow does. The game picks the target, lets time pass, and shows what happened.
func Example_fight() {
	engine := gauge.New()
	if err := rules.Load(engine, rules.Reader("fight.yaml", strings.NewReader(fightRules))); err != nil {
		log.Fatal(err)
	}
	unit, _ := engine.Template("unit")
	bash, _ := engine.Ability("bash")
	ada, _ := engine.Spawn(unit)
	orc, _ := engine.Spawn(unit)
	atOrc := gauge.Role(engine.ID("victim"), orc)

	engine.OnRun(func(run gauge.Run) { // the combat log
		for _, write := range run.Writes {
			fmt.Println(run.Time, run.Name, write.Before, "->", write.After)
		}
	})
	engine.OnEffect(func(event gauge.EffectEvent) {
		if icon := event.Effect.Extra("x-icon"); icon != "" && event.Kind == gauge.EffectApplied {
			fmt.Println("show", icon)
		}
	})

	for orc.GetByName("Health") > 0 {
		if button, _ := ada.Readiness(bash, atOrc); button.Refusal == "" {
			if err := ada.Use(bash, atOrc); err != nil {
				log.Fatal(err)
			}
		}
		if _, err := engine.Update(100 * time.Millisecond); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// 0s take 50 -> 30
	// 2s take 30 -> 10
	// show skull.png
	// 4s take 10 -> 0
}

// Tables in .xlsx workbooks need one more package.
func ExampleLoad_workbooks() {
	engine := gauge.New()
	err := rules.Load(engine, workbook.With(rules.Files("rules/*.yaml")))
	if err != nil {
		log.Fatal(err)
	}
}

const cardRules = `
templates:
  unit:
    attributes: {Health: 30, Armor: 40}
    triggers: [{before: take, do: $amount -= Armor / 20}]
instants:
  take: Health -= $amount
  flurry: do self take $amount=7 times 3
effects:
  plate: {modifiers: Armor increased 0.3}
`

// A preview tells what an action would do, and leaves the engine as it was.
func Example_preview() {
	engine := gauge.New()
	if err := rules.Load(engine, rules.Reader("cards.yaml", strings.NewReader(cardRules))); err != nil {
		log.Fatal(err)
	}
	unit, _ := engine.Template("unit")
	flurry, _ := engine.Instant("flurry")
	plate, _ := engine.Effect("plate")
	orc, _ := engine.Spawn(unit)

	forecast, err := engine.Preview(func() error {
		_, err := orc.Do(flurry)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, run := range forecast.Runs {
		for _, write := range run.Writes {
			fmt.Println("will deal", write.Amount)
		}
	}

	forecast, err = engine.Preview(func() error {
		_, err := orc.Apply(plate)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range forecast.Changes {
		fmt.Println(engine.Name(change.Attribute), change.Old, "->", change.New)
	}
	fmt.Println("still", orc.GetByName("Health"), "health and", orc.GetByName("Armor"), "armor")
	// Output:
	// will deal 5
	// will deal 5
	// will deal 5
	// Armor 40 -> 52
	// still 30 health and 40 armor
}
