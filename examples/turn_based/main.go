// Command turn_based is a duel whose effects count turns. Its rule file is
// embedded in the program, and it needs no ECS.
package main

import (
	"embed"
	"fmt"
	"log"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
)

//go:embed rules.yaml
var ruleFiles embed.FS

// A duelist strikes each turn, and every few strikes also inflicts an effect.
type duelist struct {
	gauge.Attributes
	inflicts       *gauge.Effect
	every, strikes int
}

func main() {
	engine := gauge.New()
	check(rules.Load(engine, rules.FS(ruleFiles, "*.yaml")))
	active, waiting := newDuelist(engine, "rogue", "poison", 1), newDuelist(engine, "knight", "stun", 2)

	for active.GetByName("Health") > 0 && waiting.GetByName("Health") > 0 {
		active.act(waiting)
		active.endTurn()
		active, waiting = waiting, active
	}
	for _, d := range []*duelist{active, waiting} {
		if health := d.GetByName("Health"); health > 0 {
			fmt.Printf("The %s wins with %g health.\n", d, health)
		}
	}
}

func newDuelist(engine *gauge.Engine, name, inflicts string, every int) *duelist {
	sheet, err := engine.Spawn(named(engine.Template, name))
	check(err)
	check(sheet.SetOwner(name))
	return &duelist{Attributes: sheet, inflicts: named(engine.Effect, inflicts), every: every}
}

func (d *duelist) act(foe *duelist) {
	if d.GetByName("Stunned") != 0 {
		fmt.Printf("The %s is stunned.\n", d)
		return
	}
	engine := d.Engine()
	writes, err := foe.Do(named(engine.Instant, "strike"), gauge.Role(engine.ID("attacker"), d.Attributes))
	check(err)
	fmt.Printf("The %s strikes for %g: the %s has %g", d, writes[0].Amount, foe, writes[0].After)

	if d.strikes++; d.strikes%d.every == 0 {
		_, err := foe.Apply(d.inflicts)
		check(err)
	}
	for _, effect := range foe.Effects() {
		fmt.Printf(" [%s ×%d, turns left: %d]", effect.Name, effect.Stacks, effect.StepsLeft)
	}
	fmt.Println()
}

// endTurn advances this duelist's clock alone: poison bites, and a stun wears off.
func (d *duelist) endTurn() {
	before := d.GetByName("Health")
	check(d.Advance(d.Engine().ID("turn"), 1))
	if after := d.GetByName("Health"); after < before {
		fmt.Printf("  Poison takes %g: the %s has %g\n", before-after, d, after)
	}
}

// named finds a rule that rules.yaml must have.
func named[T any](find func(string) (T, bool), name string) T {
	rule, ok := find(name)
	if !ok {
		log.Fatalf("rules.yaml has no %q", name)
	}
	return rule
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
