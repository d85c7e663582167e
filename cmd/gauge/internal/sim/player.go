package sim

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// A player plays runs of one build on an engine of its own.
type player struct {
	job    *Job
	runner *script.Runner
	// setUp is the commands at the start of the script that are the same in every run, and fight is the rest.
	setUp, fight []script.Command
	settings     []setting

	variant *variant
	// empty is the state before the script, and ready the state after the variant's set-up.
	empty, ready script.Checkpoint
	// tally is nil while the variant is not tallied.
	tally *tally
}

// A setting is what one --vary sets. A blank entity is each that has the attribute.
type setting struct{ entity, attribute string }

func newSetting(name string) setting {
	entity, attribute := splitName(name)
	return setting{entity, notation.Unquote(attribute)}
}

func (s setting) concerns(entity gauge.Attributes) bool {
	if s.entity != "" {
		return s.entity == entity.Owner()
	}
	id, mentioned := entity.Engine().FindID(s.attribute)
	return mentioned && entity.Has(id)
}

// newPlayer passes warn what the runs raise, but not what loading does, which its caller has seen.
func newPlayer(job *Job, build *Build, warn func(document.Problem)) (*player, error) {
	loaded := false
	p := &player{job: job, runner: script.New(gauge.New(), io.Discard, func(warning document.Problem) {
		if loaded {
			warn(warning)
		}
	})}
	if problems := p.runner.Load(build.Rules); len(problems) > 0 {
		return nil, problems[0]
	}
	loaded = true
	commands := script.ParseAll(build.Script)
	n := 0
	for n < len(commands) && setsNothingOff(&commands[n]) {
		n++
	}
	p.setUp, p.fight = commands[:n], commands[n:]
	for _, r := range job.Varied {
		p.settings = append(p.settings, newSetting(r.Name))
	}
	return p, p.runner.Checkpoint(&p.empty)
}

// setsNothingOff reports whether a command runs no lines, and so can roll nothing.
func setsNothingOff(c *script.Command) bool {
	return slices.Contains([]string{"spawn", "link", "unlink", "base", "add", "enable", "disable"}, c.Verb.Name)
}

// prepare plays a variant's set-up, unless that is the one at hand.
func (p *player) prepare(v *variant) error {
	if p.variant == v {
		return nil
	}
	if p.variant = v; p.tally != nil {
		p.tally.cancel()
		p.tally = nil
	}
	if err := p.runner.Restore(&p.empty); err != nil {
		return err
	}
	for i := range p.setUp {
		if err := p.do(&p.setUp[i]); err != nil {
			p.variant = nil
			return err
		}
	}
	if v.totals != nil {
		p.tally = newTally(p.runner, p.job.Credit)
	}
	return p.runner.Checkpoint(&p.ready)
}

// A Failure is a run in which an expect failed or a command was refused.
type Failure struct {
	document.Problem
	Run uint64
}

// play plays one run, and hands measure the number of each print, which it counts from 0.
func (p *player) play(v *variant, run uint64, measure func(print int, x float64)) error {
	err := p.prepare(v)
	if err == nil {
		err = p.playFight(mix(p.job.Seed, run), measure)
	}
	if err == nil {
		return nil
	}
	var problem document.Problem
	if !errors.As(err, &problem) {
		return fmt.Errorf("%s: %w", v.describe(run), err)
	}
	problem.Err = fmt.Errorf("%s: %w", v.describe(run), problem.Err)
	return Failure{problem, run}
}

func (p *player) playFight(seed uint64, measure func(print int, x float64)) error {
	e := p.runner.Engine()
	if err := errors.Join(p.runner.Restore(&p.ready), e.Seed(seed)); err != nil {
		return err
	}
	prints := 0
	for i := range p.fight {
		c, start := &p.fight[i], e.Now()
		var err error
		switch {
		case isMeasure(c):
			var x float64
			if x, err = p.runner.Value(c); err == nil {
				measure(prints, x)
			}
			prints++
		case c.Verb.Name == "seed" && !c.MustFail:
			// The script's own seed would make all runs alike. Mixed with the run's, it
			// still starts the rolls over, and the same number still brings the same luck.
			err = e.Seed(mix(seed, c.Seed))
		case c.Verb.Name == "expect" && p.variant.weight != nil:
			// It tells what is so without the weight.
		default:
			err = p.do(c)
		}
		if err != nil {
			return err
		}
		if p.tally != nil {
			p.tally.afterCommand(start, e.Now())
		}
	}
	return nil
}

// do runs a command, with the changes that make the variant.
func (p *player) do(c *script.Command) error {
	if err := p.runner.Do(c); err != nil || c.MustFail || c.Verb.Name != "spawn" && c.Verb.Name != "base" {
		return err
	}
	entity, _ := p.runner.Engine().ByOwner(notation.Unquote(c.Entity.Value))
	spawned := c.Verb.Name == "spawn"
	for i, s := range p.settings {
		if (spawned || s.attribute == notation.Unquote(c.Name.Value)) && s.concerns(entity) {
			if err := entity.SetBaseByName(s.attribute, p.job.Varied[i].Bases[p.variant.row]); err != nil {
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
