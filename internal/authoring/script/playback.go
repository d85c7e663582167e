package script

import (
	"cmp"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

// StepLength is how long a playback waits before each step of an advance. The
// engine's own time stands still meanwhile, as it does when the script is run.
const StepLength = time.Second

// A Playback runs a script at its caller's pace, so that a person can watch it.
// A tick or an advance waits for the time given to [Playback.Pass], and all other
// commands take none. However that time is sliced, the script comes out as it
// does from [Runner.Run], except that it goes on past a failure.
type Playback struct {
	runner *Runner
	failed func(document.Problem)
	// lines are those that are not done. The first one is running or waiting.
	lines   []document.Text
	running bool
	wait    *wait
}

// A wait is a tick or an advance that is under way.
type wait struct {
	command Command
	entity  gauge.Attributes
	// left is the time until the tick is over, or until the next step of the advance.
	left time.Duration
	// steps is how many the advance has yet to take. It is 0 for a tick.
	steps int
	// asked is the engine's time when the tick's until was last due to be tested.
	asked time.Duration
}

// A Wait describes the line at which a playback waits.
type Wait struct {
	Line document.Text
	// Left is the time until a tick is over, or until the next step of an advance.
	Left time.Duration
	// Steps is how many an advance has yet to take. It is 0 for a tick.
	Steps int
}

// Playback returns a playback of lines that has not started. Each expect that
// fails and each command that is refused is passed to failed.
func (r *Runner) Playback(lines []document.Text, failed func(document.Problem)) *Playback {
	return &Playback{runner: r, failed: failed, lines: lines}
}

// Waiting returns what the playback waits for, unless the script has ended.
func (p *Playback) Waiting() (Wait, bool) {
	if p.wait == nil {
		return Wait{}, false
	}
	return Wait{Line: p.lines[0], Left: p.wait.left, Steps: p.wait.steps}, true
}

// Running returns the line that is being run, for a report handler to place a
// report at. While time passes there is none.
func (p *Playback) Running() (document.Text, bool) {
	if !p.running {
		return document.Text{}, false
	}
	return p.lines[0], true
}

// Rest returns the lines that are not done.
func (p *Playback) Rest() []document.Text { return p.lines }

// Reloaded takes the same script as read from files that were saved again. Its
// lines may have moved, and the constants that they name may have changed.
func (p *Playback) Reloaded(lines []document.Text) {
	p.lines = lines[len(lines)-len(p.lines):]
	if p.wait != nil {
		p.wait.command, _ = Parse(p.lines[0]) // the same text was parsed before
	}
}

// Pass plays the script for dt, and then up to its next wait. Whatever is left of
// dt after the script's end passes in the engine. It always calls Update at least
// once, and returns the error of the last.
func (p *Playback) Pass(dt time.Duration) error {
	for len(p.lines) > 0 {
		if p.wait == nil {
			p.begin()
			continue
		}
		spent, over := p.spend(dt)
		dt -= spent
		if !over {
			break
		}
	}
	_, err := p.runner.engine.Update(dt)
	return err
}

// Hurry lets about a thousandth of the waiting line's time pass, and reports
// whether that line is done. A caller can skip a wait of any length with it, and
// do other work in between.
func (p *Playback) Hurry() (done bool) {
	const slices = 1000
	w := p.wait
	switch {
	case w == nil:
		return true
	case w.steps > 0:
		p.advance(min(w.command.steps/slices+1, w.steps))
	default:
		p.spend(max(w.command.duration/slices, StepLength))
	}
	return p.wait == nil
}

// begin runs the next line, or starts to wait for it.
func (p *Playback) begin() {
	c, malformed := Parse(p.lines[0])
	takesTime := c.duration > 0 || c.steps > 0
	if malformed != nil || c.MustFail || !takesTime {
		p.running = true
		err := p.runner.Do(&c)
		p.running = false
		p.finish(&c, err)
		return
	}
	now := p.runner.engine.Now()
	w := &wait{command: c, left: c.duration, steps: c.steps, asked: now}
	var err error
	if c.steps > 0 {
		w.left = StepLength
		w.entity, err = p.runner.alive(c.Entity)
	} else if c.Body.Value != "" {
		w.entity, err = p.runner.reader(&w.command)
	}
	if err != nil {
		p.finish(&c, err)
		return
	}
	p.wait = w
}

// finish moves on from the first line, which err is about.
func (p *Playback) finish(c *Command, err error) {
	if err != nil {
		p.failed(c.problem(err))
	}
	p.lines = p.lines[1:]
	p.wait = nil
}

// spend gives the waiting line at most dt. It reports whether the line, or one step of it, is over.
func (p *Playback) spend(dt time.Duration) (spent time.Duration, over bool) {
	w := p.wait
	spent = min(dt, w.left)
	w.left -= spent
	if w.steps > 0 {
		if w.left > 0 {
			return spent, false
		}
		p.advance(1)
		return spent, true
	}
	passed, met, err := p.tick(spent)
	if met {
		spent = passed
	}
	over = met || err != nil || w.left == 0
	if over {
		p.finish(&w.command, err)
	}
	return spent, over
}

// advance takes some of the steps of the waiting advance.
func (p *Playback) advance(steps int) {
	w := p.wait
	w.steps -= steps
	w.left = StepLength
	p.running = true
	err := w.entity.Advance(p.runner.id(w.command.Name), steps)
	p.running = false
	if err != nil || w.steps == 0 {
		p.finish(&w.command, err)
	}
}

// tick lets a slice of the waiting tick pass, and reports whether its until was met.
func (p *Playback) tick(dt time.Duration) (passed time.Duration, met bool, err error) {
	w, engine := p.wait, p.runner.engine
	if w.command.Body.Value == "" {
		_, err = engine.Update(dt)
		return dt, false, err
	}
	start := engine.Now()
	var unusable error
	passed, err = engine.UpdateUntil(dt, func(passed time.Duration) bool {
		// One long tick would not test the formula at the start of a slice. It is tested there
		// to notice an edit, but with $time as it was, so that the slicing decides nothing.
		if passed > 0 {
			w.asked = start + passed
		}
		var x float64
		x, unusable = p.runner.eval(&w.command, w.entity, w.asked)
		met = x != 0 || unusable != nil
		return met
	})
	return passed, met, cmp.Or(err, unusable)
}
