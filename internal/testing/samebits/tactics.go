package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
)

const (
	teamSize = 4
	teams    = 6
)

// tactics is the scenario of rules that decide. Teams fight in pairs by priority lists, and the
// game only lets time pass and brings back the fallen, each under the owner id that it had.
func tactics(seed uint64, ticks int) (result, error) {
	g := newGame(seed, 2)
	g.queries = append(g.queries, 0)
	g.units = make([]gauge.Attributes, teams*teamSize)
	if err := errors.Join(g.engine.LoadRules(tacticsRules()), g.engine.Seed(seed)); err != nil {
		return result{}, err
	}
	return g.playLogged(ticks, func() error {
		if err := g.reinforce(); err != nil {
			return err
		}
		_, err := g.engine.Update(time.Duration(g.below(200_000_000)))
		return err
	})
}

// reinforce replaces those who have fallen, and then links everyone anew.
func (g *game) reinforce() (err error) {
	e, changed := g.engine, false
	soldier, _ := e.Template("soldier")
	for i, a := range g.units {
		if a.GetByName("Health") > 0 {
			continue
		}
		if a.Alive() {
			err = errors.Join(err, a.Despawn())
		}
		fresh, spawnErr := e.Spawn(soldier)
		err = errors.Join(err, spawnErr, fresh.SetOwner(fmt.Sprint("soldier", i)), fresh.SetBase(e.ID("Haste"), 0.8+g.upTo(1)))
		g.units[i], changed = fresh, true
	}
	for i := 0; i < len(g.units) && changed; i++ {
		team := i / teamSize
		err = errors.Join(err, g.units[i].Link(e.ID("Party"), g.shuffledTeam(team)...), g.units[i].Link(e.ID("Foes"), g.shuffledTeam(team^1)...))
	}
	return err
}

// shuffledTeam returns a team in an order that only the links can keep.
func (g *game) shuffledTeam(team int) []gauge.Attributes {
	members := make([]gauge.Attributes, teamSize)
	for i, a := range g.units[team*teamSize:][:teamSize] {
		j := g.below(i + 1)
		members[i] = members[j]
		members[j] = a
	}
	return members
}
