// Command rpg_combat is a small game on arche: a party tries out a sword in
// camp (camp.go), then fights a troll to the death (fight.go, systems.go).
// Every number in its log follows from rules.yaml.
package main

import (
	"embed"
	"fmt"
	"log"

	"github.com/mlange-42/arche-model/model"
	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	gaugeecs "github.com/archegauge/arche-gauge/ecs"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
	"github.com/archegauge/arche-gauge/tags"
)

//go:embed rules.yaml
var ruleFiles embed.FS

// Life is a derived component: the plugin keeps it in step with the attributes.
type Life struct {
	Current float64 `gauge:"read=Health"`
	Max     float64 `gauge:"read=MaxHealth"`
}

// Fighter is an ordinary component.
type Fighter struct {
	Weapon, Target ecs.Entity
	// Windup grows with attack speed, and at 1 the fighter strikes.
	Windup  float64
	Potions int
}

type game struct {
	*model.Model
	stats        *gaugeecs.Plugin
	fighters     generic.Map[Fighter]
	lives        generic.Map[Life]
	requirements generic.Map[gauge.Requirement]

	physical, fire               tags.Mask
	warrior, mage, squire, sword ecs.Entity
}

func main() {
	g := newGame()
	g.camp()
	g.fight()
}

func newGame() *game {
	g := &game{Model: model.New()}
	g.stats = gaugeecs.Install(&g.World)
	check(rules.Load(g.stats.Engine, rules.FS(ruleFiles, "*.yaml")))
	check(gaugeecs.Derive[Life](g.stats))

	g.fighters = generic.NewMap[Fighter](&g.World)
	g.lives = generic.NewMap[Life](&g.World)
	g.requirements = generic.NewMap[gauge.Requirement](&g.World)
	g.physical, g.fire = must(g.stats.Tags().Parse("PHYSICAL")), must(g.stats.Tags().Parse("FIRE"))

	g.warrior, g.mage, g.squire = g.creature("warrior"), g.creature("mage"), g.spawn("squire")
	g.sword = g.weapon("sword", "Strength >= 15")
	return g
}

// spawn makes an entity from a template. The name is also its owner id, which is how attributes print.
func (g *game) spawn(name string, components ...ecs.ID) ecs.Entity {
	entity, sheet, err := g.stats.Spawn(named(g.stats.Template, name), components...)
	check(err)
	check(sheet.SetOwner(name))
	return entity
}

func (g *game) creature(name string) ecs.Entity { return g.spawn(name, g.fighters.ID(), g.lives.ID()) }

func (g *game) weapon(name string, requires ...string) ecs.Entity {
	weapon := g.spawn(name, g.requirements.ID())
	*g.requirements.Get(weapon) = must(g.stats.CompileRequirement(requires...))
	return weapon
}

// named finds a rule that rules.yaml must have.
func named[T any](find func(string) (T, bool), name string) T {
	rule, ok := find(name)
	if !ok {
		check(fmt.Errorf("rules.yaml has no %q", name))
	}
	return rule
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
