package timeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/combatlog"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/tally"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// These keep a page small enough to be sent around.
const (
	mostEntities = 12
	mostMarks    = 4000
	mostSpans    = 3000
	mostLooks    = 200_000
	mostDetails  = 8
)

// Record replays a run. The summary of the job tells which pools there are, and whether time passes.
func Record(job *sim.Job, v *sim.Variant, run uint64, happened tally.Summary) (*Timeline, error) {
	r := &recorder{
		Timeline: &Timeline{IsInSteps: happened.Seconds == 0},
		pools:    map[string][]string{}, entities: map[string]*Entity{}, open: map[spanKey]*openSpan{},
	}
	for _, flow := range happened.Flows {
		if !slices.Contains(happened.Scratch, flow.Attribute) && !slices.Contains(r.pools[flow.Of], flow.Attribute) {
			r.pools[flow.Of] = append(r.pools[flow.Of], flow.Attribute)
		}
	}
	err := job.Replay(v, run, sim.Watcher{Attach: r.attach})
	r.closeSpans(func(*openSpan) bool { return true })
	for _, entity := range r.Entities {
		slices.SortStableFunc(entity.Lanes, func(a, b *Lane) int { return cmp.Compare(rank(a), rank(b)) })
	}
	return r.Timeline, err
}

func rank(lane *Lane) int {
	if lane.IsAbility {
		return 0
	}
	return 1
}

type recorder struct {
	*Timeline
	runner *script.Runner
	// pools holds the attributes to follow, by entity.
	pools map[string][]string
	// entities holds nil for one that is left out.
	entities     map[string]*Entity
	spans, marks int

	// looks counts how often the state has been looked at.
	looks int
	open  map[spanKey]*openSpan
	// causes holds, by depth, the mark that gets the details of the record at hand and of those that led to it.
	causes []*pendingMark
}

type spanKey struct {
	lane *Lane
	kind SpanKind
}

// An openSpan is one whose end is not known yet. Its Stacks are 0 at the look that finds it.
type openSpan struct {
	Span
	// found is the stacks that the look of number foundBy has found.
	found, foundBy int
}

// A pendingMark is a record that gets a mark once it turns out to have moved a pool.
type pendingMark struct {
	record combatlog.Record
	lane   *Lane // nil until it has a mark
	index  int
	rolls  []string
}

func (r *recorder) attach(runner *script.Runner) {
	r.runner = runner
	runner.AtMoment = r.look
	combatlog.Follow(runner, r.take)
}

func (r *recorder) entity(name string) *Entity {
	entity, known := r.entities[name]
	if known {
		return entity
	}
	if len(r.Entities) < mostEntities {
		entity = &Entity{Name: name}
		for _, attribute := range r.pools[name] {
			entity.Pools = append(entity.Pools, &Pool{Name: attribute})
		}
		r.Entities = append(r.Entities, entity)
	} else {
		r.LeftOut++
	}
	r.entities[name] = entity
	return entity
}

func (e *Entity) lane(name string, isAbility bool) *Lane {
	for _, lane := range e.Lanes {
		if lane.Name == name && lane.IsAbility == isAbility {
			return lane
		}
	}
	e.Lanes = append(e.Lanes, &Lane{Name: name, IsAbility: isAbility})
	return e.Lanes[len(e.Lanes)-1]
}

// cutAt ends the timeline early. The log lags behind the looks, so spans and points may lie past the end.
func (r *recorder) cutAt(end float64) {
	r.IsCut = true
	r.End = min(r.End, end)
}

// look notes the pools and the effects as they are now.
func (r *recorder) look() {
	now := r.runner.Engine().Now().Seconds()
	if r.IsInSteps {
		now = float64(r.looks)
	}
	if r.spans > mostSpans || r.looks > mostLooks {
		r.cutAt(r.End)
	}
	if r.IsCut {
		return
	}
	r.End = now
	r.looks++
	for attributes := range r.runner.Engine().Each {
		if entity := r.entity(attributes.Owner()); entity != nil {
			r.lookAtPools(entity, attributes)
			r.lookAtEffects(entity, attributes)
		}
	}
	r.closeSpans(func(s *openSpan) bool { return s.foundBy != r.looks || s.found != s.Stacks })
	for key, s := range r.open {
		if s.foundBy != r.looks {
			delete(r.open, key)
		} else if s.found != s.Stacks {
			s.From = now
			s.Stacks = s.found
			r.spans++
		}
	}
}

func (r *recorder) lookAtPools(entity *Entity, attributes gauge.Attributes) {
	for _, pool := range entity.Pools {
		value := attributes.GetByName(pool.Name)
		if len(pool.Points) == 0 || pool.Points[len(pool.Points)-1].Value != value {
			pool.Points = append(pool.Points, Point{r.End, value})
		}
	}
}

func (r *recorder) lookAtEffects(entity *Entity, attributes gauge.Attributes) {
	for effect := range attributes.EachEffect {
		name, kind := effect.Name, Effect
		if effect.Ability != nil {
			name, kind = effect.Ability.Name(), Cooldown
		}
		if effect.Ability != nil && effect.Name == "casting" {
			kind = Cast
		}
		key := spanKey{entity.lane(name, kind != Effect), kind}
		s := r.open[key]
		if s == nil {
			s = &openSpan{Span: Span{Kind: kind}}
			r.open[key] = s
		}
		if s.foundBy != r.looks {
			s.foundBy = r.looks
			s.found = 0
		}
		s.found += effect.Stacks
	}
}

// closeSpans adds some of the open spans to their lanes, as ending now.
func (r *recorder) closeSpans(ends func(*openSpan) bool) {
	for key, s := range r.open {
		if !ends(s) || s.Stacks == 0 || s.From >= r.End {
			continue
		}
		s.To = r.End
		// The order of a map is chance, and the page must not be.
		at, _ := slices.BinarySearchFunc(key.lane.Spans, s.Span, func(a, b Span) int {
			return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.Kind, b.Kind))
		})
		key.lane.Spans = slices.Insert(key.lane.Spans, at, s.Span)
	}
}

// take puts a record's rolls and writes on the mark of the nearest ability, effect or trigger.
func (r *recorder) take(record combatlog.Record) {
	if r.IsInSteps {
		record.Time = float64(r.looks) // the log is delivered before the look that follows a command
	}
	if r.IsCut && record.Time > r.End {
		return
	}
	r.causes = r.causes[:min(record.Depth, len(r.causes))]
	mark := &pendingMark{record: record}
	if record.Kind == gauge.RunInstant && len(r.causes) > 0 {
		mark = r.causes[len(r.causes)-1]
	}
	r.causes = append(r.causes, mark)
	if record.Kind == gauge.RunAbility && record.Part != "refused" || record.Trigger != "" {
		r.place(mark)
	}
	for _, roll := range record.Rolls {
		if strings.HasPrefix(roll.Name, "chance(") || strings.HasPrefix(roll.Name, "pick(") {
			mark.rolls = append(mark.rolls, roll.Name+" = "+chart.Brief(roll.Value))
		}
	}
	for _, w := range record.Writes {
		if w.After != w.Before && slices.Contains(r.pools[w.Of], w.Attribute) {
			r.place(mark)
			mark.add(fmt.Sprintf("%s of %s %s %s, to %s", w.Attribute, w.Of, w.Op, chart.Brief(w.Amount), chart.Brief(w.After)))
		}
	}
	mark.add()
}

func (r *recorder) place(mark *pendingMark) {
	record := mark.record
	entity := r.entity(record.Entity)
	if mark.lane != nil || entity == nil {
		return
	}
	if r.marks == mostMarks {
		r.cutAt(record.Time)
		return
	}
	lane := entity.lane(cmp.Or(record.Trigger, record.Rule, "(script)"), record.Kind == gauge.RunAbility)
	// What happens in a lane at one moment, such as a use and its landing, shares a mark.
	if len(lane.Marks) == 0 || lane.Marks[len(lane.Marks)-1].At != record.Time {
		lane.Marks = append(lane.Marks, Mark{At: record.Time, Heading: record.Heading()})
		r.marks++
	}
	mark.lane = lane
	mark.index = len(lane.Marks) - 1
}

// add gives the mark, if there is one by now, the rolls so far and some more details.
func (m *pendingMark) add(details ...string) {
	if m.lane == nil {
		return
	}
	mark := &m.lane.Marks[m.index]
	all := slices.Concat(mark.Details, m.rolls, details)
	if len(all) > mostDetails {
		all = append(all[:mostDetails], "…")
	}
	mark.Details = all
	m.rolls = nil
}
