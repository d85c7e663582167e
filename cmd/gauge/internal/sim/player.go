package sim

import (
	"errors"
	"fmt"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/tally"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// A player plays runs on an engine of its own, for the variants that have one side and one set of constants.
type player struct {
	side      *Side
	constants string
	seed      uint64
	runner    *script.Runner
	// own holds a copy of each of the side's commands, which keeps what it compiled for this engine.
	own   map[*script.Command]*script.Command
	tally *tally.Tally
	// measured, if set, is told of each measure as it is printed.
	measured func(name string, x float64)

	variant *Variant
	// fight is the variant's commands after the opening.
	fight []*script.Command
	// alike is how many commands at the start of the fight the last run has shown to belong to the opening too.
	alike int
	// empty is the state before the script, and ready the state before the fight.
	empty, ready script.Checkpoint
	// counted is what the tally has counted in the opening.
	counted tally.Counted
}

// A setting is the base that one --vary sets. A blank entity is each that has the attribute.
type setting struct {
	entity, attribute string
	value             float64
}

func newSetting(name string, value float64) setting {
	entity, attribute := splitName(name)
	return setting{entity, notation.Unquote(attribute), value}
}

func (s setting) isConstant(side *Side) bool {
	return s.entity == "" && side.Space.IsConstant(s.attribute)
}

func (s setting) concerns(entity gauge.Attributes) bool {
	if s.entity != "" {
		return s.entity == entity.Owner()
	}
	id, mentioned := entity.Engine().FindID(s.attribute)
	return mentioned && entity.Has(id)
}

// newPlayer passes warn what the runs raise, but not what loading does, which its caller has seen.
func newPlayer(v *Variant, seed uint64, counting *tally.Options, warn func(document.Problem)) (*player, error) {
	loaded := false
	runner, problems := v.side.load(v.build, func(warning document.Problem) {
		if loaded {
			warn(warning)
		}
	})
	if len(problems) > 0 {
		problem := problems[0]
		if v.Label != "" {
			problem.Err = fmt.Errorf("with %s: %w", v.Label, problem.Err)
		}
		return nil, problem
	}
	loaded = true
	p := &player{side: v.side, constants: v.constants, seed: seed, runner: runner, own: map[*script.Command]*script.Command{}}
	if counting != nil {
		p.tally = v.side.newTally(runner, *counting)
	}
	return p, runner.Checkpoint(&p.empty)
}

func (s *Side) newTally(runner *script.Runner, options tally.Options) *tally.Tally {
	t := tally.New(runner, options)
	for _, c := range s.commands {
		t.Expect(c)
	}
	for _, layer := range s.Layers {
		for _, standIn := range layer.StandIns {
			for _, line := range standIn.Lines {
				t.ExpectLine(line.Value)
			}
		}
	}
	return t
}

// A Failure is a run in which an expect failed or a command was refused.
type Failure struct {
	document.Problem
	Run uint64
}

// play plays the run of a number, and keeps what came of it at one place of the samples.
func (p *player) play(v *Variant, run uint64, samples *Samples, place int) error {
	var err error
	if p.variant != v {
		err = p.prepare(v)
	} else if p.alike > 0 {
		err = p.moveIntoOpening(&p.ready, p.alike)
	}
	if err == nil {
		err = p.playFight(stats.Mix(p.seed, run), samples, place)
	}
	if err == nil {
		return nil
	}
	p.variant = nil
	var problem document.Problem
	if !errors.As(err, &problem) {
		return fmt.Errorf("%s: %w", v.describe(run), err)
	}
	problem.Err = fmt.Errorf("%s: %w", v.describe(run), problem.Err)
	return Failure{problem, run}
}

func (p *player) playFight(seed uint64, samples *Samples, place int) error {
	e, v := p.runner.Engine(), p.variant
	if err := errors.Join(p.rewind(&p.ready), e.Seed(seed)); err != nil {
		return err
	}
	p.showState()
	prints := 0
	draws := e.Draws()
	for i, c := range p.fight {
		var err error
		switch {
		case isMeasure(c):
			samples.Values[prints][place], err = p.runner.Value(c)
			if p.measured != nil && err == nil {
				p.measured(v.Measures[prints], samples.Values[prints][place])
			}
			prints++
		case c.Verb.Name == "seed" && !c.MustFail:
			// The script's own seed would make all runs alike. Mixed with the run's, it
			// still starts the rolls over, and the same number still brings the same luck.
			err = e.Seed(stats.Mix(seed, c.Seed))
		case c.Verb.Name == "expect" && v.weight != nil:
			// It tells what is so without the weight.
		default:
			err = p.do(c)
			p.showState()
		}
		if err != nil {
			return err
		}
		if i == p.alike && maySetUp(c) && e.Draws() == draws {
			p.alike++
		}
		if c.TimedOut() && !c.MustFail && samples.Timeouts[place] == 0 {
			samples.Timeouts[place] = int32(prints) + 1
		}
		if v.isTallied && c.Verb.Name == "load" {
			p.tally.Loaded()
		}
	}
	if v.isTallied {
		p.tally.EndRun()
	}
	return nil
}

// showState lets whoever watches the moments of a tick see the state between commands too.
func (p *player) showState() {
	if p.runner.AtMoment != nil {
		p.runner.AtMoment()
	}
}

// do runs a command, with the changes that make the variant.
func (p *player) do(c *script.Command) error {
	err := p.runner.Do(c)
	spawned := c.Verb.Name == "spawn"
	if err != nil || c.MustFail || !spawned && c.Verb.Name != "base" {
		return err
	}
	entity, _ := p.runner.Engine().ByOwner(notation.Unquote(c.Entity.Value))
	if spawned && p.variant.isTallied {
		p.tally.Spawned(entity)
	}
	for _, s := range p.variant.settings {
		if (spawned || s.attribute == notation.Unquote(c.Name.Value)) && s.concerns(entity) {
			if err := entity.SetBaseByName(s.attribute, s.value); err != nil {
				return c.Text.Problem(err)
			}
		}
	}
	if w := p.variant.weight; spawned && w != nil && w.entity == entity.Owner() {
		if _, err := entity.Add(weightSource, w.modifier); err != nil {
			return c.Text.Problem(err)
		}
	}
	return nil
}
