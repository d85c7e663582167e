package act

import (
	"math"
	"time"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// A fight does the same few things thousands of times. So the probe is only asked where to
// count each of them when it first comes up, and the executor remembers the answer.

// An Answer is what the probe has said about a run, a write or a roll.
type Answer struct {
	// Counter may be nil.
	Counter *spec.Counter
	Route   Route
	// If the probe has asked for the first of some Roles, the answer only holds while that is Dealer.
	Roles  []ID
	Dealer Entity
}

// An occurrence is all that the probe is told of a run, a write or a roll, but for the route that it comes up on.
type occurrence struct {
	// subject is the index of a site or a roll, or the name of an attribute. The bits above those say which, and for some runs what the cause was.
	subject uint64
	entity  Entity
	// detail is the query of a run, the outcome of a roll or the manner of a write.
	detail uint64
}

// The bits of a subject.
const (
	aboutWrite = 1 << 62
	aboutRoll  = 1 << 63
	causeShift = 29
)

// The bits of a write's manner.
const (
	raises = 1 << iota
	overwrites
)

// answers has those of one route. It is a hash table with short chains, which forgets what does not fit.
type answers [32]*answered

const longestChain = 4

type answered struct {
	occurrence
	Answer
	// isOnlyARoute is set if there is nothing to count or check, as for most runs.
	isOnlyARoute bool
	// isUnnamed is set for a list without a name. Those share their index, so the answer is of no use for the next.
	isUnnamed bool
	uptime    *spec.Uptime
	next      *answered
}

func (t *answers) chain(o occurrence) **answered {
	return &t[(o.subject+uint64(o.entity))%uint64(len(t))]
}

// find returns the answer about an occurrence, or nil.
func (t *answers) find(o occurrence) *answered {
	a := *t.chain(o)
	for a != nil && a.occurrence != o {
		a = a.next
	}
	return a
}

// remember keeps the answer about an occurrence on a route, in place of any earlier one.
func (x *Executor) remember(route Route, o occurrence, answer Answer) *answered {
	x.meetRoute(answer.Route)
	known := x.answers[route].placeFor(o)
	known.Answer = answer
	return known
}

// placeFor returns where the answer about an occurrence is to go.
func (t *answers) placeFor(o occurrence) *answered {
	link := t.chain(o)
	for length := 1; *link != nil && (*link).occurrence != o && length < longestChain; length++ {
		link = &(*link).next
	}
	if *link == nil {
		*link = &answered{}
	}
	(*link).occurrence = o
	return *link
}

func (x *Executor) meetRoute(route Route) {
	for int(route) >= len(x.answers) {
		x.answers = append(x.answers, answers{})
	}
}

// ForgetAnswers is for a probe that is new, or may answer otherwise from now on. Running effects keep their routes.
func (x *Executor) ForgetAnswers() {
	clear(x.answers)
	x.uptimes = answers{}
	x.meetRoute(0)
}

// count adds one to a counter, which may be nil.
func (x *Executor) count(c *spec.Counter) {
	if c == nil {
		return
	}
	if c.Times == 0 {
		x.Probe.Counts(c)
	}
	c.Times++
}

// aboutRun returns the occurrence of a list that starts in a frame, and the route that it comes up on.
func (f *Frame) aboutRun(r *compile.Routine) (Route, occurrence) {
	o := occurrence{uint64(r.Index), f.Self, uint64(f.Query)}
	origin := f.Origin()
	if origin == 0 {
		return f.x.route, o
	}
	o.subject |= (uint64(f.x.route) + 1) << causeShift
	return origin, o
}

// countRun gives a frame the route of the list that starts in it, given what is known, which may be nil.
// The rolls that were made for the list beforehand count there.
func (f *Frame) countRun(r *compile.Routine, known *answered) {
	if known == nil || known.isUnnamed || known.Roles != nil && f.FirstRole(known.Roles) != known.Dealer {
		known = f.askAboutRun(r)
	}
	f.route = known.Route
	f.x.count(known.Counter)
	if len(f.Thrown) > 0 {
		f.countThrown()
	}
}

func (f *Frame) askAboutRun(r *compile.Routine) *answered {
	route, o := f.aboutRun(r)
	known := f.x.remember(route, o, f.x.Probe.Began(f, f.x.route))
	known.isUnnamed = r.Index == 0
	known.isOnlyARoute = !known.isUnnamed && known.Roles == nil && known.Counter == nil
	return known
}

func (f *Frame) countThrown() {
	for _, thrown := range f.Thrown {
		if thrown.Roll.IsCounted() {
			f.x.countRoll(f.route, f.Self, thrown)
		}
	}
}

func (x *Executor) countRoll(route Route, on Entity, thrown Thrown) {
	outcome := uint64(int64(thrown.Value))
	o := occurrence{aboutRoll | uint64(thrown.Roll.Index)<<1 | outcome&1, on, outcome} // The two outcomes of a chance so lie in different chains.
	known := x.answers[route].find(o)
	if known == nil {
		known = x.remember(route, o, Answer{Counter: x.Probe.Rolled(route, on, thrown)})
	}
	x.count(known.Counter)
}

func (f *Frame) countWrites(writes []Write) {
	for i := range writes {
		if !writes[i].IsRepeat {
			f.countWrite(&writes[i])
		}
	}
}

// countWrite counts a base that a part has written, unless that was not meant to move.
func (f *Frame) countWrite(w *Write) {
	x := f.x
	o := occurrence{subject: aboutWrite | uint64(w.Attr), entity: w.Entity}
	switch {
	case w.After < w.Before:
	case w.After > w.Before || w.Wanted > w.Before:
		o.detail = raises
	case w.Wanted == w.Before:
		return
	}
	if w.IsOverridden || w.Op == spec.Override {
		o.detail |= overwrites
	}
	known := x.answers[f.route].find(o)
	if known == nil {
		flow := Flow{Entity: w.Entity, Attr: w.Attr, Raises: o.detail&raises != 0, Overwrites: o.detail&overwrites != 0}
		known = x.remember(f.route, o, Answer{Counter: x.Probe.Wrote(f.route, flow)})
	}
	if c := known.Counter; c != nil {
		c.Amount += math.Abs(w.After - w.Before)
		if w.Wanted != w.After {
			c.Excess += math.Abs(w.Wanted - w.After)
		}
		x.count(c)
	}
}

// countUptime counts an instance that has started, with +1, or ended, with -1.
func (x *Executor) countUptime(on Entity, r *compile.EffectRule, change int) {
	site := r.OnApply.Index
	o := occurrence{subject: uint64(site), entity: on}
	known := x.uptimes.find(o)
	if known == nil || site == 0 {
		known = x.uptimes.placeFor(o)
		known.uptime = x.Probe.Held(on, r)
	}
	u := known.uptime
	if u == nil || u.Instances+change < 0 {
		return
	}
	u.Instances += change
	switch {
	case u.Instances == 0 && u.Counter != nil:
		u.Counter.Amount += float64(time.Duration(x.now) - u.Since)
	case u.Instances == change:
		u.Since = time.Duration(x.now)
		x.count(u.Counter)
	}
}

// moveUptime is for an instance that is to follow another version of its rule. It comes to the new one
// first, so that the stretch stays whole if the probe has one uptime for both.
func (x *Executor) moveUptime(in *instance, to *compile.EffectRule) {
	if x.Probe != nil && to != in.rule && to.Part == compile.NoPart {
		x.countUptime(in.target, to, 1)
		x.countUptime(in.target, in.rule, -1)
	}
}
