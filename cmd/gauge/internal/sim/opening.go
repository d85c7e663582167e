package sim

import (
	"slices"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/tally"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// Putting on gear and talents can take longer than a short fight. So the opening of a script is restored for
// each run and not played again. It ends at the first command that rolls, or that does more than set things up.

// setsNothingOff reports whether a command runs no lines, and so is known beforehand to roll nothing.
func setsNothingOff(c *script.Command) bool {
	return slices.Contains([]string{"spawn", "link", "unlink", "base", "add", "enable", "disable"}, c.Verb.Name)
}

// maySetUp reports whether a command can be part of the opening, if it turns out to roll nothing.
func maySetUp(c *script.Command) bool {
	return setsNothingOff(c) || slices.Contains([]string{"apply", "remove", "do", "use"}, c.Verb.Name)
}

// prepare turns to another variant, and plays as much of its opening as is known without a run.
func (p *player) prepare(v *Variant) error {
	p.variant = v
	if v.isTallied {
		p.tally.Attach()
	} else {
		p.runner.Engine().SetProbe(nil)
	}
	p.fight = nil
	known := 0
	for i, shared := range v.commands {
		p.fight = append(p.fight, p.ownCopy(shared))
		if i == known && setsNothingOff(shared) {
			known++
		}
	}
	p.counted = tally.Counted{}
	return p.moveIntoOpening(&p.empty, known)
}

func (p *player) ownCopy(shared *script.Command) *script.Command {
	if p.own[shared] == nil {
		copied := *shared
		p.own[shared] = &copied
	}
	return p.own[shared]
}

// moveIntoOpening plays the first commands of the fight from the state before them, and has later runs start after them.
func (p *player) moveIntoOpening(before *script.Checkpoint, commands int) error {
	if err := p.rewind(before); err != nil {
		return err
	}
	for _, c := range p.fight[:commands] {
		if err := p.do(c); err != nil {
			return err
		}
	}
	p.fight = p.fight[commands:]
	p.alike = 0
	if p.variant.isTallied {
		p.counted = p.tally.SoFar()
	}
	return p.runner.Checkpoint(&p.ready)
}

// rewind takes the engine and the tally back to the end of the opening.
func (p *player) rewind(end *script.Checkpoint) error {
	err := p.runner.Restore(end)
	if p.variant.isTallied {
		p.tally.StartRun(p.counted)
	}
	return err
}
