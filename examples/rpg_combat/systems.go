package main

import (
	"fmt"

	"github.com/mlange-42/arche-model/resource"
	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/archegauge/arche-gauge/gauge"
)

// attackSystem reads and writes attributes in the middle of a query, by ids that it looks up once.
type attackSystem struct {
	*game
	filter        *generic.Filter2[gauge.Attributes, Fighter]
	speed, weapon gauge.ID
	hit           *gauge.Instant
}

func (s *attackSystem) Initialize(*ecs.World) {
	s.filter = generic.NewFilter2[gauge.Attributes, Fighter]()
	s.speed, s.weapon = s.stats.ID("AttackSpeed"), s.stats.ID("weapon")
	s.hit = named(s.stats.Instant, "hit")
}

func (s *attackSystem) Update(world *ecs.World) {
	query := s.filter.Query(world)
	for query.Next() {
		attacker, fighter := query.Get()
		target := s.stats.Of(fighter.Target)
		if !target.Alive() {
			continue
		}
		if fighter.Windup += attacker.Get(s.speed) * step.Seconds(); fighter.Windup >= 1 {
			fighter.Windup--
			s.strike(*attacker, s.stats.Of(fighter.Weapon), target)
		}
	}
}

func (s *attackSystem) strike(attacker, weapon, target gauge.Attributes) {
	health := must(target.Do(s.hit, gauge.Role(s.weapon, weapon)))[0]
	s.logf("the %s's %s hits the %s for %.0f (%.0f left)", attacker, weapon, target, health.Amount, health.After)
}

func (*attackSystem) Finalize(*ecs.World) {}

// potionSystem decides from the plain fields of the derived component.
type potionSystem struct {
	*game
	filter *generic.Filter2[Life, Fighter]
}

func (s *potionSystem) Initialize(*ecs.World) { s.filter = generic.NewFilter2[Life, Fighter]() }

func (s *potionSystem) Update(world *ecs.World) {
	query := s.filter.Query(world)
	for query.Next() {
		if life, fighter := query.Get(); fighter.Potions > 0 && life.Current < life.Max/4 {
			fighter.Potions--
			drinker := s.stats.Of(query.Entity())
			health := must(drinker.Do(named(s.stats.Instant, "potion")))[0]
			s.logf("the %s drinks a potion (%.0f of %.0f)", drinker, health.After, life.Max)
		}
	}
}

func (*potionSystem) Finalize(*ecs.World) {}

// targetSystem turns a fighter whose target has died on whoever attacks it, and ends the fight if nobody does.
type targetSystem struct {
	*game
	filter *generic.Filter2[Life, Fighter]
}

func (s *targetSystem) Initialize(*ecs.World) { s.filter = generic.NewFilter2[Life, Fighter]() }

func (s *targetSystem) Update(world *ecs.World) {
	fighting := false
	query := s.filter.Query(world)
	for query.Next() {
		if _, fighter := query.Get(); world.Alive(fighter.Target) {
			fighting = true
			if enemy := s.fighters.Get(fighter.Target); !world.Alive(enemy.Target) {
				enemy.Target = query.Entity()
				next := s.stats.Of(enemy.Target)
				s.logf("the %s turns on the %s, who now has %g armor", s.stats.Of(fighter.Target), next, next.GetByName("Armor"))
			}
		}
	}
	ecs.GetResource[resource.Termination](world).Terminate = !fighting
}

func (s *targetSystem) Finalize(world *ecs.World) {
	query := s.filter.Query(world)
	for query.Next() {
		life, _ := query.Get()
		fmt.Printf("\nThe %s survives with %.0f of %.0f health.\n", s.stats.Of(query.Entity()), life.Current, life.Max)
	}
}
