// Command arena is a headless action RPG whose rules are all in the folder
// rules. The Go is only what needs a map, and printing. The same files run as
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
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
)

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

func play(out io.Writer, seed uint64) error {
	world := ecs.NewWorld()
	stats, bodies := gaugeecs.Install(&world), generic.NewMap[Body](&world)
	err := errors.Join(rules.Load(stats.Engine, rules.FS(ruleFiles, "rules/*.yaml")), gaugeecs.Derive[Body](stats), stats.Seed(seed))
	spawn := func(name, kind string, body Body) gauge.Attributes {
		template, _ := stats.Template(kind)
		entity, sheet, failed := stats.Spawn(template, bodies.ID())
		if err = errors.Join(err, failed, sheet.SetOwner(name)); failed == nil {
			*bodies.Get(entity) = body
		}
		return sheet
	}
	spawn("Ada", "knight", Body{X: 2, Hero: true})
	mage, pet := spawn("Mira", "mage", Body{Hero: true}), spawn("Fang", "wolf", Body{Y: 2, Hero: true})
	spawn("Snik", "goblin", Body{X: 12, Y: -1})
	spawn("Zag", "goblin", Body{X: -14, Y: -6})
	spawn("Urk", "orc", Body{X: 11, Y: 1})
	spawn("Grok", "ogre", Body{X: 18})
	err = errors.Join(err, pet.Link(stats.ID("Master"), mage))
	stats.SetReportHandler(func(r gauge.Report) { err = errors.Join(err, r.Err) })
	stats.OnRun(func(run gauge.Run) { tell(out, run) })

	for fighting := true; fighting && err == nil; {
		fighting, err = move(&world, stats)
		_, failed := stats.Update(step)
		err = errors.Join(err, failed)
		for _, sheet := range stats.Entities() {
			if entity, _ := stats.EntityOf(sheet); sheet.GetByName("Health") == 0 {
				world.RemoveEntity(entity)
			}
		}
	}
	for _, sheet := range stats.Entities() {
		fmt.Fprintf(out, "%s stands, with %.0f health and %g gold\n", sheet, sheet.GetByName("Health"), sheet.GetByName("Gold"))
	}
	return err
}

// move walks everyone toward the nearest foe, and tells the rules who is near. It reports whether anyone has a foe.
func move(world *ecs.World, stats *gaugeecs.Plugin) (fighting bool, err error) {
	everyone := generic.NewFilter2[gauge.Attributes, Body]()
	for query := everyone.Query(world); query.Next(); {
		sheet, body := query.Get()
		var target []gauge.Attributes
		near, goal, nearest := map[bool][]gauge.Attributes{}, *body, math.Inf(1)
		for others := everyone.Query(world); others.Next(); {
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
		err = errors.Join(err, sheet.Link(stats.ID("Target"), target...),
			sheet.Link(stats.ID("Foes"), near[true]...), sheet.Link(stats.ID("Allies"), near[false]...))
	}
	return fighting, err
}

// tell prints the records of the combat log that a player would care about.
func tell(out io.Writer, run gauge.Run) {
	var text string
	switch effect, isEffect := run.Entity.Engine().Effect(run.Name); {
	case run.Kind == gauge.RunInstant && run.Name == "take" && run.Writes[0].Amount > 0:
		text = fmt.Sprintf("takes %g from %s (%.0f left)", run.Writes[0].Amount, run.Roles[0].Entity, run.Writes[0].After)
	case run.Part == "on_use" && run.Name != "attack":
		text = "uses " + run.Name
	case run.Part == "on_apply" && isEffect && effect.Extra("x-log") != "":
		text = effect.Extra("x-log")
	default:
		return
	}
	fmt.Fprintf(out, "%6.2fs  %s %s\n", run.Time.Seconds(), run.Entity, text)
}
