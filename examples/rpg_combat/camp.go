package main

import (
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archegauge/arche-gauge/gauge"
)

// camp passes the sword around. Nothing here calls Update: a read is always current.
func (g *game) camp() {
	fmt.Println("In camp")
	g.showSword("The sword lies on the ground")
	for _, hero := range []ecs.Entity{g.squire, g.warrior, g.mage} {
		if g.equip(hero, g.sword) {
			g.showSword(fmt.Sprintf("The %s takes it", g.stats.Of(hero)))
		}
	}

	sword := g.stats.Of(g.sword)
	must(sword.Add("enchantment", must(gauge.ParseModifier("Damage.added{FIRE} += 20"))))
	g.showSword("The mage enchants it")
	sword.RemoveSource("enchantment")
	g.showSword("The enchantment fades")

	leader := g.stats.Of(g.warrior)
	for _, hero := range []ecs.Entity{g.warrior, g.mage} {
		check(g.stats.Of(hero).Link(g.stats.ID("Leader"), leader))
	}
	fmt.Printf("  The warrior leads, and that aura gives the mage %g armor\n", g.stats.Of(g.mage).GetByName("Armor"))
}

// equip hands a weapon to a creature that meets its requirement.
func (g *game) equip(creature, weapon ecs.Entity) bool {
	wielder, arms, alias := g.stats.Of(creature), g.stats.Of(weapon), g.stats.ID("Wielder")
	if failures := must(g.requirements.Get(weapon).Check(wielder)); len(failures) > 0 {
		fmt.Printf("  The %s cannot lift the %s: it needs %s\n", wielder, arms, failures[0])
		return false
	}
	for _, previous := range arms.Sources(alias) {
		if entity, ok := g.stats.EntityOf(previous); ok {
			g.fighters.Get(entity).Weapon = ecs.Entity{}
		}
	}
	check(arms.Link(alias, wielder))
	g.fighters.Get(creature).Weapon = weapon
	return true
}

func (g *game) showSword(event string) {
	sword, damage := g.stats.Of(g.sword), g.stats.ID("Damage")
	fmt.Printf("  %s: %g physical, %.4g fire\n", event, sword.Query(damage, g.physical), sword.Query(damage, g.fire))
}
