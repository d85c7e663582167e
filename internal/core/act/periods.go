package act

import (
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// A periodCount adds up the periods that a step of time would run.
type periodCount struct {
	total, most int64
	busiest     *instance
}

// An Excess tells of a step of time that would take too long.
type Excess struct {
	// Periods is how many it has, up to mostCounted for each instance.
	Periods int64
	// Effect and On say where most of them would be.
	Effect string
	On     Entity
}

// mostCounted is far past every limit, and keeps a sum over all instances from overflowing.
const mostCounted = 1 << 31

// add counts the periods of an instance up to a moment.
func (c *periodCount) add(in *instance, until int64) {
	until = min(until, in.ends.at)
	if in.beat.at > until {
		return
	}
	periods := min((until-in.beat.at)/in.period(), mostCounted) + 1
	c.total += periods
	if periods > c.most {
		c.most = periods
		c.busiest = in
	}
}

func (c *periodCount) check() *Excess {
	if c.total <= MaxPeriods {
		return nil
	}
	return &Excess{Periods: c.total, Effect: c.busiest.rule.Spec.Name, On: c.busiest.target}
}

// CheckRun refuses a step of real time that would take too long. It only visits the instances if a quick upper bound is past the limit.
func (x *Executor) CheckRun(dt int64) *Excess {
	end := x.now + dt
	if x.timers.Next() > end || x.shortest == 0 || dt/x.shortest < MaxPeriods/int64(x.instances.Len()+1) {
		return nil
	}
	var periods periodCount
	x.shortest = 0
	for _, in := range x.instances.All {
		if in.rule != nil && in.rule.Clock == 0 && in.beat.at != schedule.Never {
			periods.add(in, end)
			x.notePeriod(in.period())
		}
	}
	return periods.check()
}

// CheckAdvance is CheckRun for one of an entity's named clocks.
func (x *Executor) CheckAdvance(e Entity, clock ID, steps int64) *Excess {
	var periods periodCount
	for in := range x.inList(e.Slot(), compile.OnClock.Of(clock)) {
		periods.add(in, steps)
	}
	return periods.check()
}
