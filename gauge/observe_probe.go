package gauge

import (
	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/tags"
)

// A Probe counts what rules do, for far less than the log costs. It is for tools such as a simulator.
//
// Began, Wrote, Rolled and Held each return where to count, or nil. The engine remembers the answer, and adds
// there whenever the same happens again. It may forget and ask anew, so equal questions must get equal answers.
//
// The methods are called from inside the run, and may only read. Nothing guards them, so
// after a panic in one the engine is of no further use.
type Probe interface {
	// Began asks about a list of lines that starts, and is also given its route. Each use has an "on_use", lines
	// or not. So has each application an "on_apply", unless its effect has no lines, triggers or chances at all.
	Began(run *RunStart) (Route, *Counter)
	// Wrote asks about a base that a part has written, costs included, unless that was not meant to move.
	Wrote(route Route, flow Flow) *Counter
	// Rolled asks about a chance() or a pick(). It also asks about the chance of a trigger, with the
	// route of its effect's application. The outcome is 0 or 1, or the position that was picked.
	Rolled(route Route, roll *RollSite, entity Attributes, outcome int) *Counter
	// Held asks about an instance of an effect that starts or ends. site is the effect's on_apply.
	// A reload may give the effect a new site. An instance then starts there, and ends on the old one.
	Held(site *Site, entity Attributes) *Uptime
	// Counts tells of a counter whose Times is 0, and that is about to count.
	Counts(counter *Counter)
}

// A Route is a probe's own number for a run. 0 stands for the game or the clock. Count up from there, since the engine keeps a table by them.
type Route uint32

type (
	// A Site says which list of lines of which rule something is. There is one pointer for each.
	Site = spec.Site
	// A RollSite is one roll in the rules, or the chance of a trigger.
	RollSite = spec.RollSite
	// A Counter is where an engine adds up one kind of run, write or roll for a [Probe].
	Counter = spec.Counter
	// An Uptime is where an engine adds up how long an entity has an effect, for a [Probe].
	Uptime = spec.Uptime
)

// A Flow is what a [Probe] is told of the writes of one part to one base.
type Flow struct {
	Entity    Attributes
	Attribute ID
	// Raises is set if they move it up, or would but for its bounds. Overwrites is set if any of them is an =.
	Raises, Overwrites bool
}

// A RunStart tells a [Probe] of a run. It is valid during the call.
type RunStart struct {
	Site   *Site
	Entity Attributes
	Query  tags.Mask
	// Cause is the route of the run that set this one off.
	Cause Route
	// Origin is, for the lines and triggers of an effect or an ability, the route of its latest application or use.
	Origin Route

	frame  *act.Frame
	answer act.Answer
}

// Role returns the entity in the first of some roles that the run has, or the zero value. The answer then only
// counts for runs that have the same. Call it at most once for a run, and do not change the names afterwards.
func (r *RunStart) Role(names ...ID) Attributes {
	r.answer.Roles = names
	r.answer.Dealer = r.frame.FirstRole(names)
	return r.Entity.engine.attributesFor(r.answer.Dealer)
}

// SetProbe sets the engine's one probe, or with nil takes it away. Setting it again has the engine forget
// its answers, which it otherwise keeps, also through a Restore or a load. Previews, sandboxes and [Engine.Silently] do not call it.
//
// Running effects, and those in checkpoints, keep their routes. So a probe that takes over from another must know its routes.
func (e *Engine) SetProbe(p Probe) {
	e.observers.probe = p
	e.observers.hasNewProbe = true
	e.hear()
}

// A prober passes the executor's questions on to a probe. Its methods are documented with [act.Probe].
type prober struct {
	engine *Engine
	probe  Probe
	// start is what the probe is given a pointer to.
	start RunStart
}

func (p *prober) Began(f *act.Frame, cause act.Route) act.Answer {
	p.start = RunStart{
		Site: &f.Routine().Site, Entity: p.engine.attributesFor(f.Self), Query: f.Query,
		Cause: Route(cause), Origin: Route(f.Origin()), frame: f,
	}
	route, counter := p.probe.Began(&p.start)
	p.start.answer.Route = act.Route(route)
	p.start.answer.Counter = counter
	return p.start.answer
}

func (p *prober) Wrote(route act.Route, flow act.Flow) *Counter {
	return p.probe.Wrote(Route(route), Flow{p.engine.attributesFor(flow.Entity), flow.Attr, flow.Raises, flow.Overwrites})
}

func (p *prober) Rolled(route act.Route, on act.Entity, thrown act.Thrown) *Counter {
	return p.probe.Rolled(Route(route), &thrown.Roll.RollSite, p.engine.attributesFor(on), int(thrown.Value))
}

func (p *prober) Counts(counter *Counter) { p.probe.Counts(counter) }

func (p *prober) Held(on act.Entity, rule *compile.EffectRule) *Uptime {
	return p.probe.Held(&rule.OnApply.Site, Attributes{p.engine, handleFor(on)})
}
