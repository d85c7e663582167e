package twin

import (
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

// A prier is a probe that reads whatever it is told of, in the middle of a run.
type prier struct{ attribute, role gauge.ID }

func (p prier) Began(run *gauge.RunStart) (gauge.Route, *gauge.Counter) {
	run.Entity.Query(p.attribute, run.Query)
	run.Role(p.role).Get(p.attribute)
	return run.Cause + 1, &gauge.Counter{}
}

func (p prier) Wrote(_ gauge.Route, flow gauge.Flow) *gauge.Counter {
	flow.Entity.Get(flow.Attribute)
	return &gauge.Counter{}
}

func (p prier) Rolled(_ gauge.Route, _ *gauge.RollSite, a gauge.Attributes, _ int) *gauge.Counter {
	a.Get(p.attribute)
	return nil
}

func (p prier) Counts(*gauge.Counter) {}

func (p prier) Held(_ *gauge.Site, a gauge.Attributes) *gauge.Uptime {
	a.Get(p.attribute)
	return nil
}

// pry switches a probe, and the tracing of lines, on or off.
func (m *match) pry(d random.Dice) {
	p, probes, traces := m.twin, d.Percent(60), d.Percent(60)
	m.Logf("# the twin has a probe: %v; it traces lines: %v", probes, traces)
	p.engine.TraceLines(traces)
	if probes {
		p.engine.SetProbe(prier{p.ids[d.Name()], p.ids["caster"]})
	} else {
		p.engine.SetProbe(nil)
	}
}
