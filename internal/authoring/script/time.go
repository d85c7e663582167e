package script

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// timeName is the parameter that holds the seconds that have passed.
const timeName = "time"

// The engine limits the work of one Update, so a long tick passes in several.
const (
	// periodsPerUpdate keeps an Update's records, runs and unforeseen periods well within the engine's limits.
	periodsPerUpdate = 10_000
	// mostPeriods limits a whole tick.
	mostPeriods = 64 * gauge.MaxPeriods
	// A tick that has had very many moments stops if, at that pace, this much time would pass
	// the limit. That is a runaway. A slower pace says little, since the effects may end.
	runawayHorizon = 24 * time.Hour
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
	// moments counts those of the whole tick.
	moments int
	// The present Update ends when the engine's count of periods reaches pause. isPaused is then set.
	pause    int64
	isPaused bool
	met      bool
	failed   error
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

// pass runs the Updates of a tick. Each is as long as the engine accepts, and ends after some periods.
func (p *passage) pass() error {
	e, whole := p.runner.engine, p.command.duration
	left, step := whole, whole
	periodsBefore := e.Periods()
	for {
		p.start = e.Now()
		p.pause = e.Periods() + periodsPerUpdate
		asked := min(step, left)
		passed, err := e.UpdateUntil(asked, p.stop())
		if excess := excessOf(err); excess != nil && asked > 1 {
			if excess.Periods > mostPeriods && p.mayBeMet == nil { // An until may be met long before.
				return fault.Limitf("more than %d periods would fall due in this tick, the most of them from %s", mostPeriods, excess.Busiest)
			}
			step = asked / 2
			continue
		}
		left -= passed
		stoppedByEngine := passed < asked && !p.isPaused
		if err != nil || p.met || left == 0 || stoppedByEngine {
			return err
		}
		if passed == asked { // The effects that kept it short may have ended.
			step = 2 * asked
		}
		if problem := p.checkPace(e.Periods()-periodsBefore, whole-left); problem != nil {
			p.runner.warn(p.command.Text.Problem(problem))
			return nil
		}
	}
}

// excessOf returns nil unless an Update was refused for its periods.
func excessOf(err error) *fault.TooManyPeriods {
	if err == nil {
		return nil // The target of errors.As would be allocated for every Update.
	}
	var excess *fault.TooManyPeriods
	errors.As(err, &excess)
	return excess
}

// checkPace returns an error if a tick has to stop, after some periods in some of its time.
func (p *passage) checkPace(periods int64, passed time.Duration) error {
	horizon := min(p.command.duration, runawayHorizon)
	switch {
	case periods > mostPeriods:
		return fmt.Errorf("time stopped early, after %v: the tick has passed the limit of %d periods", passed, mostPeriods)
	case p.moments >= gauge.MaxPeriods && float64(p.moments)*float64(horizon) > mostPeriods*float64(passed):
		return fmt.Errorf("time stopped early, after %v: at this pace the tick would pass the limit of %d periods", passed, mostPeriods)
	}
	return nil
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
		p.isPaused = p.runner.engine.Periods() >= p.pause
		return p.met || p.isPaused
	}
}

func (r *Runner) advance(c *Command) error {
	entity, err := r.alive(c.Entity)
	if err != nil {
		return err
	}
	return entity.Advance(r.id(c.Name), c.steps)
}
