package tally

import (
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// Options say how credit is given and how finely it is kept.
type Options struct {
	// Credit names the roles that say who dealt or healed. The first that a run has counts.
	Credit []string
	// ByTags and ByTargets keep a rule's amounts apart by their query, and by whom they reached.
	ByTags, ByTargets bool
}

// A Tally is the [gauge.Probe] of one engine.
type Tally struct {
	options Options
	engine  *gauge.Engine
	given   grants
	ledger
	roster

	// places is by the index of a site.
	places []*place
	// routes is by number. The first stands for the script and the clock.
	routes []*route

	// These hold what each kind of call has come to, by the names of its entities.
	numbered map[routeKey]*route
	writes   map[writeKey]*counter

	// hasLoaded is set if the script has loaded a save since the run began.
	hasLoaded bool
}

// A route is one way in which lines come to run.
type route struct {
	routeKey
	number gauge.Route
	starts *gauge.Counter // nil unless the credit counts
}

type (
	routeKey struct {
		credit
		site *gauge.Site
	}
	writeKey struct {
		route              gauge.Route
		target             name
		attribute          gauge.ID
		raises, overwrites bool
	}
)

// New returns a tally for a runner's engine. Tell it of the script with [Tally.Expect].
func New(runner *script.Runner, options Options) *Tally {
	t := &Tally{
		options: options, engine: runner.Engine(), given: grants{},
		ledger: ledger{byKey: map[Key]*counter{}}, roster: newRoster(runner),
		routes: []*route{{}}, numbered: map[routeKey]*route{},
		writes: map[writeKey]*counter{},
	}
	t.given.addRules(t.engine.Rules())
	return t
}

// StartRun forgets what has been counted since the last run ended. The new one begins with what its opening counted.
func (t *Tally) StartRun(opening Counted) {
	if t.hasLoaded {
		t.Attach()
		t.hasLoaded = false
	}
	t.closeStretches()
	t.dropRun()
	t.countAgain(opening)
	t.nameAll()
}

// Loaded tells the tally that a save has replaced the entities and their effects, of which a probe hears nothing.
func (t *Tally) Loaded() {
	t.hasLoaded = true
	t.Attach()
	t.closeStretches()
	t.nameAll()
	t.openStretches()
}

// EndRun adds the run to those that [Tally.MoveTo] hands over.
func (t *Tally) EndRun() {
	t.closeStretches()
	nanoseconds := float64(t.engine.Now())
	t.add(t.counter(Key{Kind: elapsed}), 1, nanoseconds)
	t.closeRun(nanoseconds)
}

// Began picks the route of a list of lines.
func (t *Tally) Began(run *gauge.RunStart) (gauge.Route, *gauge.Counter) {
	p := t.place(run.Site)
	if p == nil {
		p = t.meet(run.Site)
	}
	from := run.Cause
	if p.followsOrigin {
		from = run.Origin
	}
	dealer := nobody
	// An effect's roles were looked at when it was applied.
	if p.roles != nil && (!p.followsOrigin || from == 0) {
		dealer = t.nameOf(run.Role(p.roles...))
	}
	r := t.route(t.routes[from].next(run.Site, t.nameOf(run.Entity), dealer, run.Query), run.Site)
	return r.number, r.starts
}

// route gives equal routes one number, so that rules which set each other off for ever have only a few.
func (t *Tally) route(c credit, site *gauge.Site) *route {
	plain := routeKey{c, site}
	if known := t.numbered[plain]; known != nil {
		return known
	}
	r := &route{routeKey: plain, number: gauge.Route(len(t.routes))}
	if c.counts {
		keys := []Key{{Kind: start, By: t.names[c.by], Rule: c.rule, Part: c.part}}
		if c.isSpell && c.part == "" {
			keys = append(keys, Key{Kind: use, By: t.names[c.by], Rule: c.rule})
		}
		starts := t.feeding(keys...)
		starts.countsRuns = true
		r.starts = &starts.Counter
	}
	t.routes = append(t.routes, r)
	t.numbered[plain] = r
	return r
}

// Wrote returns the counter for some writes to a base.
func (t *Tally) Wrote(number gauge.Route, flow gauge.Flow) *gauge.Counter {
	key := writeKey{number, t.nameOf(flow.Entity), flow.Attribute, flow.Raises, flow.Overwrites}
	c := t.writes[key]
	if c == nil {
		to := Key{Attribute: t.engine.Name(flow.Attribute), Raised: flow.Raises, Of: t.names[key.target]}
		c = t.feeding(t.keysOfWrite(t.routes[number], to, flow.Overwrites)...)
		t.writes[key] = c
	}
	return &c.Counter
}

// keysOfWrite returns all that a write counts towards.
func (t *Tally) keysOfWrite(r *route, to Key, overwrites bool) []Key {
	dealer := Key{Kind: Dealer, Attribute: to.Attribute, Raised: to.Raised, By: t.names[r.by]}
	rule := dealer
	rule.Kind = Rule
	rule.Rule = r.rule
	part := rule
	part.Kind = Part
	part.Part = r.part
	if t.options.ByTargets {
		part.Of = to.Of
	}
	if t.options.ByTags && r.query != 0 {
		part.Tags = t.engine.Tags().Format(r.query)
	}
	keys := []Key{dealer, rule, part, {
		Kind: flow, Attribute: to.Attribute, Raised: to.Raised, Of: to.Of,
		By: dealer.By, Rule: r.nearest, Trigger: r.trigger, Via: r.via,
	}}
	if !overwrites {
		keys = append(keys, Key{Kind: adjustment, Attribute: to.Attribute})
	} else if r.rule != "" {
		keys = append(keys, Key{Kind: overwrite, Attribute: to.Attribute})
	}
	return keys
}

// Rolled returns the counter for one outcome of a chance or a pick.
func (t *Tally) Rolled(number gauge.Route, roll *gauge.RollSite, entity gauge.Attributes, result int) *gauge.Counter {
	holder := nobody
	// A trigger's own chance is rolled before it has a route, so it goes to the trigger's holder.
	if roll.Text == "chance" {
		holder = t.nameOf(entity)
	}
	return &t.counter(t.keyOfRoll(t.routes[number], roll, holder, result)).Counter
}

func (t *Tally) keyOfRoll(r *route, roll *gauge.RollSite, holder name, result int) Key {
	key := Key{Kind: outcome, Roll: roll.Text, IsPick: roll.Pick, Outcome: result}
	if holder != nobody {
		key.By = t.names[holder]
		key.Rule = triggerName(roll.Site)
		return key
	}
	key.By = t.names[r.by]
	key.Rule = r.rule
	key.Part = r.part
	if r.via != "" {
		key.Via = r.site.Name
	}
	return key
}
