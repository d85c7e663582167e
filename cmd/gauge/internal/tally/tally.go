package tally

import (
	"math"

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
	roles   []gauge.ID
	ledger
	roster

	// occasions is by the index of a site.
	occasions []occasion
	// routes is by number. The first stands for the script and the clock.
	routes   []*route
	numbered map[route]*route

	began  memo[route]
	wrote  memo[counter]
	rolled memo[counter]
	held   memo[stretch]

	stretches map[Key]*stretch
	// opened holds each stretch that has been open since they were last all closed.
	opened []*stretch
}

// A route is one way in which lines come to run.
type route struct {
	credit
	site *gauge.Site

	number gauge.Route
	starts *counter // nil unless the credit counts
}

// New returns a tally for a runner's engine. Roles that the engine has not heard of are passed over.
func New(runner *script.Runner, options Options) *Tally {
	t := &Tally{
		options: options, engine: runner.Engine(),
		ledger: ledger{byKey: map[Key]*counter{}}, roster: newRoster(runner),
		routes: []*route{{}}, numbered: map[route]*route{}, stretches: map[Key]*stretch{},
	}
	for _, role := range options.Credit {
		if id, known := t.engine.FindID(role); known {
			t.roles = append(t.roles, id)
		}
	}
	return t
}

// StartRun forgets what has been counted since the last run ended.
func (t *Tally) StartRun() {
	t.Recount()
	t.dropRun()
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
	why := t.occasion(run.Site)
	from := run.Cause
	if why >= effectActs {
		from = run.Origin
	}
	entity := t.nameOf(run.Entity)
	dealer := nobody
	// An effect's roles were looked at when it was applied, and a trigger's are those of the run that it answers.
	if why < effectActs || why == effectActs && from == 0 {
		for _, role := range t.roles {
			if given := run.Role(role); given != (gauge.Attributes{}) {
				dealer = t.nameOf(given)
				break
			}
		}
	}
	q := question{pair(from, run.Site.Index), pair(entity, dealer), uint64(run.Query)}
	r := t.began.quick(q)
	if r == nil {
		r = t.began.find(q, func() *route {
			return t.route(t.routes[from].next(run.Site, entity, dealer, run.Query), run.Site)
		})
	}
	if r.starts != nil {
		t.add(r.starts, 1, 1)
	}
	return r.number
}

func (t *Tally) occasion(site *gauge.Site) occasion {
	if site.Index < len(t.occasions) && t.occasions[site.Index] != unknownOccasion {
		return t.occasions[site.Index]
	}
	return t.meet(site)
}

func (t *Tally) meet(site *gauge.Site) occasion {
	for len(t.occasions) <= site.Index {
		t.occasions = append(t.occasions, unknownOccasion)
	}
	t.occasions[site.Index] = occasionOf(site)
	return t.occasions[site.Index]
}

// route gives equal routes one number, so that rules which set each other off for ever have only a few.
func (t *Tally) route(c credit, site *gauge.Site) *route {
	plain := route{credit: c, site: site}
	if known := t.numbered[plain]; known != nil {
		return known
	}
	r := &route{credit: c, site: site, number: gauge.Route(len(t.routes))}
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
	raised := moved > 0 || moved == 0 && wanted > 0
	overwrites := w.Op == gauge.Override
	target := t.nameOf(w.Entity)
	q := question{pair(number, target), pair(w.Attribute, bit(raised)|bit(overwrites)<<1), 0}
	c := t.wrote.quick(q)
	if c == nil {
		c = t.wrote.find(q, func() *counter {
			to := Key{Attribute: t.engine.Name(w.Attribute), Raised: raised, Of: t.names[target]}
			return t.feeding(t.keysOfWrite(t.routes[number], to, overwrites)...)
		})
	}
	t.add(c, 1, math.Abs(moved))
	c.excess += math.Abs(w.Wanted - w.After)
}

func bit(set bool) uint32 {
	if set {
		return 1
	}
	return 0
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

// Rolled counts how a chance or a pick came out.
func (t *Tally) Rolled(number gauge.Route, roll *gauge.RollSite, entity gauge.Attributes, x float64) {
	// A trigger's own chance is rolled before it has a route, so it goes to the trigger's holder.
	holder := nobody
	if roll.Text == "chance" {
		holder = t.nameOf(entity)
	}
	q := question{pair(number, roll.Index), pair(holder, int(x)), 0}
	c := t.rolled.quick(q)
	if c == nil {
		c = t.rolled.find(q, func() *counter { return t.counter(t.keyOfRoll(t.routes[number], roll, holder, int(x))) })
	}
	t.add(c, 1, 0)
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
