package gauge

import (
	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/tags"
)

// A Probe counts what rules do, for far less than the log costs. It is for tools such as a simulator.
// Its methods are called at once, from inside the run, and may only read. Nothing guards them, so
// after a panic in one the engine is of no further use.
type Probe interface {
	// Began tells of a list of lines that starts, and returns its route. Each use has an "on_use", lines
	// or not. So has each application an "on_apply", unless its effect has no lines, triggers or chances at all.
	Began(run *RunStart) Route
	// Wrote is called once for each base that a part has written, costs included. Op is [Override] if any of its writes was.
	Wrote(route Route, w *Write)
	// Rolled tells of a chance() or a pick(), when its run ends. It also tells whether the chance of a trigger
	// came up, with the route of its effect's application. x is 0 or 1, or the position that was picked.
	Rolled(route Route, roll *RollSite, entity Attributes, x float64)
	// Held tells that an instance of an effect has started, with +1, or ended, with -1. site is the effect's on_apply.
	Held(site *Site, entity Attributes, change int)
}

// A Route is a probe's own number for a run. 0 stands for the game or the clock.
type Route uint32

type (
	// A Site says which list of lines of which rule something is. There is one pointer for each.
	Site = spec.Site
	// A RollSite is one roll in the rules, or the chance of a trigger.
	RollSite = spec.RollSite
)

// A RunStart tells a [Probe] of a run. It is valid during the call.
type RunStart struct {
	Site   *Site
	Entity Attributes
	Query  tags.Mask
	// Cause is the route of the run that set this one off.
	Cause Route
	// Origin is, for the lines and triggers of an effect or an ability, the route of its latest application or use.
	Origin Route

	frame *act.Frame
}

// Role returns the entity in the first of some roles that the run has, or the zero value.
func (r *RunStart) Role(names ...ID) Attributes {
	return r.Entity.engine.attributesFor(r.frame.FirstRole(names))
}

// SetProbe sets the engine's one probe, or with nil takes it away. Previews and sandboxes do not call it.
func (e *Engine) SetProbe(p Probe) {
	e.observers.probe = p
	e.hear()
}

// A prober passes runs on to a probe. Its methods are documented with [act.Probe].
type prober struct {
	engine *Engine
	probe  Probe
	// These are what the probe is given pointers to.
	start RunStart
	write Write
}

func (p *prober) Began(f *act.Frame, cause act.Route) act.Route {
	start := &p.start
	start.Site = &f.Routine().Site
	start.Entity.handle = handleFor(f.Self)
	start.Query = f.Query
	start.Cause = Route(cause)
	start.Origin = Route(f.Origin())
	start.frame = f
	return act.Route(p.probe.Began(start))
}

func (p *prober) Wrote(route act.Route, writes []act.Write) {
	for i := range writes {
		w := &writes[i]
		if w.IsRepeat {
			continue
		}
		p.engine.publish(&p.write, w)
		if w.IsOverridden {
			p.write.Op = Override
		}
		p.probe.Wrote(Route(route), &p.write)
	}
}

func (p *prober) Rolled(route act.Route, on act.Entity, thrown act.Thrown) {
	p.probe.Rolled(Route(route), &thrown.Roll.RollSite, Attributes{p.engine, handleFor(on)}, thrown.Value)
}

func (p *prober) Held(on act.Entity, rule *compile.EffectRule, change int) {
	p.probe.Held(&rule.OnApply.Site, Attributes{p.engine, handleFor(on)}, change)
}
