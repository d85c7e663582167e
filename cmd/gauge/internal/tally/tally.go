package tally

import (
	"math"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/tags"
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
	numbered  map[routeKey]*route
	steps     map[step]*route
	writes    map[writeKey]*counter
	rolls     map[rollKey]*counter
	stretches map[bearing]*stretch

	// opened holds each stretch that has been open since they were last all closed.
	opened []*stretch
	// hasLoaded is set if the script has loaded a save since the run began.
	hasLoaded bool
}

// A route is one way in which lines come to run.
type route struct {
	routeKey
	number gauge.Route
	starts *counter // nil unless the credit counts

	written [4]written
	rolled  [8]rolled
}

type (
	routeKey struct {
		credit
		site *gauge.Site
	}
	step struct {
		from           gauge.Route
		site           int
		entity, dealer name
		query          tags.Mask
	}
	writeKey struct {
		route     gauge.Route
		target    name
		attribute gauge.ID
		manner    manner
	}
	rollKey struct {
		route   gauge.Route
		holder  name
		roll    int
		outcome int
	}
)

// A manner holds what tells writes to one base apart.
type manner uint32

const (
	raises manner = 1 << iota
	overwrites
)

// New returns a tally for a runner's engine. Tell it of the script with [Tally.Expect].
func New(runner *script.Runner, options Options) *Tally {
	t := &Tally{
		options: options, engine: runner.Engine(), given: grants{},
		ledger: ledger{byKey: map[Key]*counter{}}, roster: newRoster(runner),
		routes: []*route{{}}, numbered: map[routeKey]*route{}, steps: map[step]*route{},
		writes: map[writeKey]*counter{}, rolls: map[rollKey]*counter{}, stretches: map[bearing]*stretch{},
	}
	t.given.addRules(t.engine.Rules())
	return t
}

// StartRun forgets what has been counted since the last run ended.
func (t *Tally) StartRun() {
	if t.hasLoaded {
		t.Forget()
		t.hasLoaded = false
	}
	t.recount()
	t.dropRun()
}

// Loaded tells the tally that a save has replaced the entities and their effects, of which a probe hears nothing.
func (t *Tally) Loaded() {
	t.hasLoaded = true
	t.Forget()
	t.recount()
}

// EndRun adds the run to those that [Tally.MoveTo] hands over.
func (t *Tally) EndRun() {
	t.closeStretches()
	nanoseconds := float64(t.engine.Now())
	t.add(t.counter(Key{Kind: elapsed}), 1, nanoseconds)
	t.closeRun(nanoseconds)
}

// Began picks the route of a list of lines.
func (t *Tally) Began(run *gauge.RunStart) gauge.Route {
	p := t.place(run.Site)
	if p == nil {
		p = t.meet(run.Site)
	}
	from := run.Cause
	if p.followsOrigin {
		from = run.Origin
	}
	b := &p.begun[(uint(from)+uint(run.Entity.Index()))%uint(len(p.begun))]
	if b.from != from || b.entity != run.Entity || b.query != run.Query {
		*b = begun{from: from, query: run.Query, entity: run.Entity}
	}
	// An effect's roles were looked at when it was applied.
	if p.roles != nil && (!p.followsOrigin || from == 0) {
		b.dealtBy(run.Role(p.roles...))
	}
	if b.route == nil {
		b.route = t.routeOf(run.Site, b)
	}
	r := b.route
	if r.starts != nil {
		t.add(r.starts, 1, 1)
	}
	return r.number
}

func (b *begun) dealtBy(dealer gauge.Attributes) {
	if b.dealer != dealer {
		b.dealer = dealer
		b.route = nil
	}
}

func (t *Tally) routeOf(site *gauge.Site, b *begun) *route {
	key := step{b.from, site.Index, t.nameOf(b.entity), t.nameOf(b.dealer), b.query}
	r := t.steps[key]
	if r == nil {
		r = t.route(t.routes[b.from].next(site, key.entity, key.dealer, b.query), site)
		t.steps[key] = r
	}
	return r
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
		r.starts = t.feeding(keys...)
	}
	t.routes = append(t.routes, r)
	t.numbered[plain] = r
	return r
}

// Wrote counts a write, unless it was not meant to move the base.
func (t *Tally) Wrote(number gauge.Route, w *gauge.Write) {
	moved, wanted := w.After-w.Before, w.Wanted-w.Before
	if moved == 0 && wanted == 0 {
		return
	}
	var how manner
	if moved > 0 || moved == 0 && wanted > 0 {
		how = raises
	}
	if w.Op == gauge.Override {
		how |= overwrites
	}
	r := t.routes[number]
	known := &r.written[(uint(w.Entity.Index())+uint(w.Attribute))%uint(len(r.written))]
	if known.entity != w.Entity || known.attribute != w.Attribute || known.manner != how {
		*known = written{w.Entity, w.Attribute, how, t.counterOfWrite(writeKey{number, t.nameOf(w.Entity), w.Attribute, how})}
	}
	t.add(known.counter, 1, math.Abs(moved))
	if w.Wanted != w.After {
		known.counter.excess += math.Abs(w.Wanted - w.After)
	}
}

func (t *Tally) counterOfWrite(key writeKey) *counter {
	c := t.writes[key]
	if c == nil {
		to := Key{Attribute: t.engine.Name(key.attribute), Raised: key.manner&raises != 0, Of: t.names[key.target]}
		c = t.feeding(t.keysOfWrite(t.routes[key.route], to, key.manner)...)
		t.writes[key] = c
	}
	return c
}

// keysOfWrite returns all that a write counts towards.
func (t *Tally) keysOfWrite(r *route, to Key, how manner) []Key {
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
	if how&overwrites == 0 {
		keys = append(keys, Key{Kind: adjustment, Attribute: to.Attribute})
	} else if r.rule != "" {
		keys = append(keys, Key{Kind: overwrite, Attribute: to.Attribute})
	}
	return keys
}

// Rolled counts how a chance or a pick came out.
func (t *Tally) Rolled(number gauge.Route, roll *gauge.RollSite, entity gauge.Attributes, x float64) {
	r, result := t.routes[number], int(x)
	known := &r.rolled[uint(2*roll.Index+result)%uint(len(r.rolled))]
	if known.roll != roll || known.outcome != result || known.entity != entity {
		*known = rolled{roll, entity, result, t.counterOfRoll(r, roll, entity, result)}
	}
	t.add(known.counter, 1, 0)
}

func (t *Tally) counterOfRoll(r *route, roll *gauge.RollSite, entity gauge.Attributes, result int) *counter {
	key := rollKey{route: r.number, roll: roll.Index, outcome: result}
	// A trigger's own chance is rolled before it has a route, so it goes to the trigger's holder.
	if roll.Text == "chance" {
		key.holder = t.nameOf(entity)
	}
	c := t.rolls[key]
	if c == nil {
		c = t.counter(t.keyOfRoll(r, roll, key.holder, result))
		t.rolls[key] = c
	}
	return c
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
