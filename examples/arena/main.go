// Command arena is a headless action RPG whose rules are all in the folder
// rules. The Go is only what needs a map, and printing. It knows the rules' names
// through package names, which gauge gen writes. The same files run as
//
//	gauge sim rules/*.yaml --runs 1000
//	gauge serve rules/*.yaml
package main

import (
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	gaugeecs "github.com/archegauge/arche-gauge/ecs"
	"github.com/archegauge/arche-gauge/examples/arena/names"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
)

//go:generate go run ../../cmd/gauge gen rules/*.yaml --package names --output names/names.go

//go:embed rules
var ruleFiles embed.FS

const step, nearby = 50 * time.Millisecond, 4 // a tick, and the metres within which auras and sweeps reach

// Body is where a fighter stands, and on which side.
type Body struct {
	X, Y  float64
	Hero  bool
	Speed float64 `gauge:"read=Speed"`
	Reach float64 `gauge:"read=Reach"`
}

func main() {
	seed := flag.Uint64("seed", 1, "the seed of all rolls")
	flag.Parse()
	if err := play(os.Stdout, *seed); err != nil {
		log.Fatal(err)
	}
}

// A game is the world with its rules.
type game struct {
	world *ecs.World
	stats *gaugeecs.Plugin
	names *names.Names
}

func newGame(seed uint64) (*game, error) {
	world := ecs.NewWorld()
	stats := gaugeecs.Install(&world)
	if err := rules.Load(stats.Engine, rules.FS(ruleFiles, "rules/*.yaml")); err != nil {
		return nil, err
	}
	n, err := names.Bind(stats.Engine)
	return &game{&world, stats, n}, errors.Join(err, gaugeecs.Derive[Body](stats), stats.Seed(seed))
}

// populate spawns both sides, and returns the mage.
func (g *game) populate() (mage gauge.Attributes, err error) {
	bodies := generic.NewMap[Body](g.world)
	spawn := func(name string, template *gauge.Template, body Body) gauge.Attributes {
		entity, sheet, failed := g.stats.Spawn(template, bodies.ID())
		if failed == nil {
			*bodies.Get(entity) = body
			failed = sheet.SetOwner(name)
		}
		err = errors.Join(err, failed)
		return sheet
	}
	templates := g.names.Templates
	spawn("Ada", templates.Knight, Body{X: 2, Hero: true})
	mage = spawn("Mira", templates.Mage, Body{Hero: true})
	pet := spawn("Fang", templates.Wolf, Body{Y: 2, Hero: true})
	spawn("Snik", templates.Goblin, Body{X: 12, Y: -1})
	spawn("Zag", templates.Goblin, Body{X: -14, Y: -6})
	spawn("Urk", templates.Orc, Body{X: 11, Y: 1})
	spawn("Grok", templates.Ogre, Body{X: 18})
	return mage, errors.Join(err, pet.Link(g.names.Aliases.Master, mage))
}

func play(out io.Writer, seed uint64) error {
	g, err := newGame(seed)
	if err != nil {
		return err
	}
	mage, err := g.populate()
	if err != nil {
		return err
	}
	g.stats.SetReportHandler(func(r gauge.Report) { err = errors.Join(err, r.Err) })
	g.stats.OnRun(func(run gauge.Run) { g.tell(out, run) })

	// The first update puts on everyone's gear, which the tooltip counts.
	if _, err := g.stats.Update(0); err != nil {
		return err
	}
	if err := g.showTooltip(out, mage); err != nil {
		return err
	}
	for fighting := true; fighting && err == nil; {
		var failed error
		fighting, failed = g.tick()
		err = errors.Join(err, failed)
	}
	attributes := g.names.Attributes
	for _, sheet := range g.stats.Entities() {
		fmt.Fprintf(out, "%s stands, with %.0f health and %g gold\n", sheet, sheet.Get(attributes.Health), sheet.Get(attributes.Gold))
	}
	return err
}

// showTooltip prints what the mage's fireball says of itself, and what it would do to the ogre.
func (g *game) showTooltip(out io.Writer, mage gauge.Attributes) error {
	fireball := g.names.Abilities.Fireball
	text, err := fireball.Describe(mage)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s's fireball: %s\n", mage, text)

	// A preview casts it for real, with armour, crits and procs, and then takes it all back.
	ogre, _ := g.stats.ByOwner("Grok")
	var lost float64
	_, err = g.stats.Preview(func() error {
		before := ogre.Get(g.names.Attributes.Health)
		if err := errors.Join(mage.Link(g.names.Aliases.Target, ogre), fireball.Use(mage)); err != nil {
			return err
		}
		_, err := g.stats.Update(time.Second)
		lost = before - ogre.Get(g.names.Attributes.Health)
		return err
	})
	if err == nil {
		fmt.Fprintf(out, "Cast now, it would take %.0f health from %s\n", lost, ogre)
	}
	return err
}

// tick moves everyone, lets a step pass and clears the dead away. It reports whether the fight goes on.
func (g *game) tick() (fighting bool, err error) {
	fighting, err = g.move()
	_, failed := g.stats.Update(step)
	for _, sheet := range g.stats.Entities() {
		if sheet.Get(g.names.Attributes.Health) == 0 {
			entity, _ := g.stats.EntityOf(sheet)
			g.world.RemoveEntity(entity)
		}
	}
	return fighting, errors.Join(err, failed)
}

// move walks everyone toward the nearest foe, and tells the rules who is near. It reports whether anyone has a foe.
func (g *game) move() (fighting bool, err error) {
	aliases := g.names.Aliases
	everyone := generic.NewFilter2[gauge.Attributes, Body]()
	for query := everyone.Query(g.world); query.Next(); {
		sheet, body := query.Get()
		var target []gauge.Attributes
		near, goal, nearest := map[bool][]gauge.Attributes{}, *body, math.Inf(1)
		for others := everyone.Query(g.world); others.Next(); {
			other, at := others.Get()
			distance, foe := math.Hypot(at.X-body.X, at.Y-body.Y), at.Hero != body.Hero
			if distance <= nearby {
				near[foe] = append(near[foe], *other)
			}
			if foe && distance < nearest {
				target, goal, nearest, fighting = []gauge.Attributes{*other}, *at, distance, true
			}
		}
		if stride := body.Speed * step.Seconds() / nearest; nearest > body.Reach {
			body.X, body.Y, target = body.X+(goal.X-body.X)*stride, body.Y+(goal.Y-body.Y)*stride, nil
		}
		err = errors.Join(err, sheet.Link(aliases.Target, target...),
			sheet.Link(aliases.Foes, near[true]...), sheet.Link(aliases.Allies, near[false]...))
	}
	return fighting, err
}

// tell prints the records of the combat log that a player would care about.
func (g *game) tell(out io.Writer, run gauge.Run) {
	var text string
	switch effect, isEffect := run.Entity.Engine().Effect(run.Name); {
	case run.Kind == gauge.RunInstant && run.Name == g.names.Instants.Take.Name() && run.Writes[0].Amount > 0:
		text = fmt.Sprintf("takes %g from %s (%.0f left)", run.Writes[0].Amount, run.Roles[0].Entity, run.Writes[0].After)
	case run.Part == "on_use" && run.Name != g.names.Abilities.Attack.Name():
		text = "uses " + run.Name
	case run.Part == "on_apply" && isEffect && effect.Extra("x-log") != "":
		text = effect.Extra("x-log")
	default:
		return
	}
	fmt.Fprintf(out, "%6.2fs  %s %s\n", run.Time.Seconds(), run.Entity, text)
}
