package main

import (
	"fmt"
	"time"

	"github.com/mlange-42/arche-model/resource"
	"github.com/mlange-42/arche/ecs"

	gaugeecs "github.com/archegauge/arche-gauge/ecs"
	"github.com/archegauge/arche-gauge/gauge"
)

// step is the game time of one tick.
const step = 250 * time.Millisecond

// fight runs the game loop until one side is dead.
func (g *game) fight() {
	fmt.Println("\nA troll attacks")
	troll := g.creature("troll")
	g.equip(troll, g.weapon("club", "Strength >= 60"))
	g.equip(g.warrior, g.sword)
	g.equip(g.mage, g.weapon("wand", "Intelligence >= 40"))
	g.fighters.Get(troll).Target = g.warrior
	g.fighters.Get(g.warrior).Target = troll
	g.fighters.Get(g.mage).Target = troll
	g.fighters.Get(g.warrior).Potions = 1

	g.stats.OnEffect(g.onEffect)
	g.stats.OnChange(g.onHealth, gauge.Key{Attribute: g.stats.ID("Health")})
	must(g.stats.Of(g.warrior).Apply(named(g.stats.Effect, "battle_cry")))

	g.AddSystem(&gaugeecs.System{Step: step}) // time passes, and then everyone acts
	g.AddSystem(&targetSystem{game: g})
	g.AddSystem(&potionSystem{game: g})
	g.AddSystem(&attackSystem{game: g})
	g.Run()
}

// onHealth is the death listener. Removing the entity is all it takes: its
// attributes go with it, and its weapon and its party stop reading them.
func (g *game) onHealth(c gauge.Change) {
	if entity, ok := g.stats.EntityOf(c.Entity); ok && c.New == 0 {
		g.logf("the %s dies", c.Entity)
		g.World.RemoveEntity(entity)
	}
}

func (g *game) onEffect(e gauge.EffectEvent) {
	if !e.Entity.Alive() {
		return
	}
	switch name := e.Effect.Name(); {
	case name == "burn" && e.Kind == gauge.EffectApplied:
		g.logf("the %s catches fire", e.Entity)
	case name == "burn" && e.Kind == gauge.EffectTicked:
		g.logf("the %s burns (%.0f left)", e.Entity, e.Entity.GetByName("Health"))
	case name == "battle_cry":
		g.logf("battle cry %s: the %s has %g Strength, and the aura gives %g armor",
			e.Kind, e.Entity, e.Entity.GetByName("Strength"), e.Entity.GetByName("Presence"))
	}
}

// logf stamps a line with the game time.
func (g *game) logf(format string, args ...any) {
	now := time.Duration(ecs.GetResource[resource.Tick](&g.World).Tick+1) * step
	fmt.Printf("  %5.2fs  %s\n", now.Seconds(), fmt.Sprintf(format, args...))
}
