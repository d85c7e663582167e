package script

import (
	"cmp"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
)

// timeName is the parameter that holds the seconds that have passed.
const timeName = "time"

// timeArg divides once, which gives the very number that the time in decimals reads as.
func (r *Runner) timeArg(now time.Duration) gauge.Arg {
	return gauge.Param(r.engine.ID(timeName), float64(now)/float64(time.Second))
}

func (r *Runner) tick(c *Command) error {
	if c.Body.Value == "" {
		_, err := r.engine.Update(c.duration)
		return err
	}
	entity, err := r.reader(c)
	if err != nil {
		return err
	}
	start := r.engine.Now()
	if _, err := r.eval(c, entity, start); err != nil {
		return err // before any time has passed
	}
	var failed error
	_, err = r.engine.UpdateUntil(c.duration, func(passed time.Duration) bool {
		var x float64
		x, failed = r.eval(c, entity, start+passed)
		return x != 0 || failed != nil
	})
	return cmp.Or(err, failed)
}

func (r *Runner) advance(c *Command) error {
	entity, err := r.alive(c.Entity)
	if err != nil {
		return err
	}
	return entity.Advance(r.id(c.Name), c.steps)
}
