package script

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
)

// timeName is the parameter that holds the seconds that have passed.
const timeName = "time"

// The engine limits the work of one Update, so a long tick passes in several.
const (
	// momentsPerUpdate keeps an Update's records and unforeseen periods well within the engine's limits.
	momentsPerUpdate = 10_000
	// mostHalvings is how often a tick may be halved to fit the periods of an Update.
	mostHalvings = 6
	// mostMoments limits a tick whose periods cannot be counted beforehand. It is
	// judged by the pace so far, once there have been as many as one Update may run.
	mostMoments = gauge.MaxPeriods << mostHalvings
	// endOfTime is where the engine's clock stops.
	endOfTime = time.Duration(1 << 62)
)

// timeArg divides once, which gives the very number that the time in decimals reads as.
func (r *Runner) timeArg(now time.Duration) gauge.Arg {
	return gauge.Param(r.engine.ID(timeName), float64(now)/float64(time.Second))
}

func mayReadTime(formula string) bool {
	return strings.Contains(formula, "$") && strings.Contains(formula, timeName)
}

// TimedOut reports whether the command is a tick that, when it last ran, used up its time without meeting its until.
func (c *Command) TimedOut() bool { return c.timedOut }

// A passage is a tick that is under way.
type passage struct {
	runner  *Runner
	command *Command
	entity  gauge.Attributes // that the until reads
	// start is the time at which the present Update began.
	start time.Duration
	// mayBeMet spares most evaluations of the until. It is nil if there is no until.
	mayBeMet func(passed time.Duration) bool
	// moments counts those of the whole tick. The present Update ends when it reaches pause.
	moments, pause int
	met            bool
	failed         error
}

func (r *Runner) tick(c *Command) error {
	p := passage{runner: r, command: c}
	if c.Body.Value == "" {
		return p.pass()
	}
	var err error
	p.entity, err = r.reader(c)
	if err != nil {
		return err
	}
	_, err = r.eval(c, p.entity, r.engine.Now())
	if err != nil {
		return err // before any time has passed
	}
	if c.takesTime { // A gate has no arguments.
		p.mayBeMet = func(time.Duration) bool { return true }
	} else {
		p.mayBeMet = c.expression.Gate(p.entity)
	}
	err = p.pass()
	c.timedOut = !p.met
	return cmp.Or(err, p.failed)
}

func (p *passage) pass() error {
	e, whole := p.runner.engine, p.command.duration
	left, step, halvings := whole, whole, 0
	for {
		p.start = e.Now()
		p.pause = p.moments + momentsPerUpdate
		asked := min(step, left)
		passed, err := e.UpdateUntil(asked, p.stop())
		if errors.Is(err, gauge.ErrLimit) && halvings < mostHalvings && left < endOfTime-p.start {
			step = step/2 + 1
			halvings++
			continue
		}
		left -= passed
		stoppedByEngine := passed < asked && p.moments < p.pause
		if err != nil || p.met || left == 0 || stoppedByEngine {
			return err
		}
		if p.moments >= gauge.MaxPeriods && float64(p.moments)*float64(whole)/float64(whole-left) > mostMoments {
			p.runner.warn(p.command.Text.Problem(fmt.Errorf("time stopped early, after %v: at this pace the tick would pass the limit of %d periods", whole-left, mostMoments)))
			return nil
		}
	}
}

// stop returns what an Update asks at each moment at which something fell due, once pools have settled.
func (p *passage) stop() func(passed time.Duration) bool {
	return func(passed time.Duration) bool {
		if p.runner.AtMoment != nil {
			p.runner.AtMoment()
		}
		// A later Update may start between two moments, where one long Update would not have asked.
		isMoment := passed > 0 || p.moments == 0
		if isMoment && p.mayBeMet != nil && p.mayBeMet(passed) {
			var x float64
			x, p.failed = p.runner.eval(p.command, p.entity, p.start+passed)
			p.met = x != 0 || p.failed != nil
		}
		p.moments++
		return p.met || p.moments >= p.pause
	}
}

func (r *Runner) advance(c *Command) error {
	entity, err := r.alive(c.Entity)
	if err != nil {
		return err
	}
	return entity.Advance(r.id(c.Name), c.steps)
}
