package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
)

const (
	fighters  = 40
	partySize = 4
)

// fight is the scenario of rules that act. The game only picks abilities and foes, and the rules do the rest.
func fight(seed uint64, ticks int) (result, error) {
	g := newGame(seed, 1)
	if err := g.muster(seed); err != nil {
		return result{}, err
	}
	return g.playLogged(ticks, g.exchangeBlows)
}

// playLogged plays some ticks. Besides all values, it hashes the log, so the order and the moment of each run count too.
func (g *game) playLogged(ticks int, playTick func() error) (result, error) {
	var failure error
	g.engine.SetReportHandler(func(r gauge.Report) { failure = errors.Join(failure, r.Err) })
	g.engine.OnRun(g.noteRun)
	for tick := range ticks {
		if err := errors.Join(playTick(), failure); err != nil {
			return result{}, fmt.Errorf("tick %d: %w", tick, err)
		}
		g.hashValues()
		if tick%10 == 9 {
			g.state.Write(binary.LittleEndian.AppendUint64(nil, g.engine.Checksum()))
		}
	}
	return result{g.state.Sum64(), g.values.Sum64(), g.read}, nil
}

// muster spawns the parties. Every other fighter has an owner id, since rolls are keyed by that or by the spawn number.
func (g *game) muster(seed uint64) error {
	e := g.engine
	if err := errors.Join(e.LoadRules(fightRules()), e.Seed(seed)); err != nil {
		return err
	}
	fire, err := e.Tags().Parse("FIRE")
	g.queries = append(g.queries, 0, fire)
	gear, _ := e.Effect("gear")
	for i := 0; i < fighters && err == nil; i++ {
		template, _ := e.Template(pick(g, "fighter", "champion"))
		var a gauge.Attributes
		if a, err = e.Spawn(template); err == nil && i%2 == 0 {
			err = a.SetOwner(fmt.Sprint("fighter", i))
		}
		for range 3 {
			_, refused := a.Apply(gear)
			err = errors.Join(err, refused)
		}
		g.units = append(g.units, a)
	}
	for i, a := range g.units {
		err = errors.Join(err, a.Link(e.ID("Party"), g.inEngineOrder(g.units[i-i%partySize:][:partySize]...)...))
	}
	return err
}

func (g *game) exchangeBlows() error {
	e := g.engine
	for range 8 {
		ability, _ := e.Ability(pick(g, "strike", "strike", "fireball", "rally"))
		err := pick(g, g.units...).Use(ability, gauge.Role(e.ID("victim"), pick(g, g.units...)))
		if err != nil && !errors.Is(err, gauge.ErrRefused) {
			return err
		}
	}
	_, err := e.Update(time.Duration(g.below(200_000_000)))
	return err
}

func (g *game) noteRun(run gauge.Run) {
	if run.Part == "refused" {
		return // nothing has run
	}
	g.buffer = fmt.Append(g.buffer, run.Name, run.Part, run.Depth, int64(run.Time))
	for _, roll := range run.Rolls {
		g.note(roll.Value)
	}
	for _, write := range run.Writes {
		g.note(write.After)
	}
}
