package sim

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// A tally listens to one engine, and adds up its writes and its effects' time.
type tally struct {
	*totals
	runner *script.Runner
	credit []string
	cancel func()

	// causes holds, by depth, the routes of the record at hand and of those that led to it.
	causes []Route
	// recent spares most writes the hashing of their route, which saves a duel 4% of its instructions.
	recent [64]*Flow
	// written is the bases that the record at hand has written so far.
	written map[base]bool
	// changes is the starts and ends of effects since time last passed.
	changes []gauge.EffectEvent
	running map[Bearing]stretch
}

type base struct {
	entity    gauge.Attributes
	attribute gauge.ID
}

// A stretch is a time in which an entity has some instances of an effect.
type stretch struct {
	instances int
	end       time.Duration
}

func newTally(runner *script.Runner, credit []string) *tally {
	t := &tally{totals: newTotals(), runner: runner, credit: credit, written: map[base]bool{}, running: map[Bearing]stretch{}}
	stopRuns, stopEffects := runner.Engine().OnRun(t.onRun), runner.Engine().OnEffect(t.onEffect)
	t.cancel = func() { stopRuns(); stopEffects() }
	return t
}

// take returns the totals so far, and starts new ones.
func (t *tally) take() *totals {
	taken := t.totals
	t.totals = newTotals()
	clear(t.recent[:])
	return taken
}

func (t *tally) onRun(run gauge.Run) {
	route := t.route(&run)
	for i := range run.Writes {
		w := &run.Writes[i]
		// All writes of a run to one base tell the same before and after.
		if b := (base{w.Entity, w.Attribute}); len(run.Writes) > 1 {
			if t.written[b] {
				continue
			}
			t.written[b] = true
		}
		if w.Wanted != w.Before || w.After != w.Before {
			route.To, route.Attribute = t.runner.NameOf(w.Entity), t.runner.Engine().Name(w.Attribute)
			route.Raised = cmp.Or(w.After-w.Before, w.Wanted-w.Before) > 0
			recent := &t.recent[(w.Entity.Index()*8+int(w.Attribute)+len(route.Rule))%len(t.recent)]
			if *recent == nil || (*recent).Route != *route {
				*recent = t.flow(route)
			}
			(*recent).add(math.Abs(w.After-w.Before), math.Abs(w.Wanted-w.After), 1)
		}
	}
	if len(run.Writes) > 1 {
		clear(t.written)
	}
}

// route says whom and what to credit with a record's writes. An instant is
// mostly a pipeline that many rules share, so it passes the credit to its cause.
func (t *tally) route(run *gauge.Run) *Route {
	depth := min(run.Depth, len(t.causes))
	t.causes = append(t.causes[:depth], Route{})
	route := &t.causes[depth]
	if depth == 0 || run.Kind != gauge.RunInstant {
		route.By, route.Rule = t.runner.NameOf(run.Entity), run.Name
	} else if *route = t.causes[depth-1]; route.Rule == "" {
		route.Rule = run.Name // its cause was written in place in the script
	} else if route.Via == "" {
		route.Via = run.Name
	}
	if run.Kind == gauge.RunTrigger {
		route.Trigger = run.Part
		return route // its roles are those of the run that it answers
	}
	for _, name := range t.credit {
		if i := slices.IndexFunc(run.Roles, func(role gauge.NamedEntity) bool { return role.Name == name }); i >= 0 {
			route.By = t.runner.NameOf(run.Roles[i].Entity)
			break
		}
	}
	return route
}

func (t *tally) onEffect(event gauge.EffectEvent) {
	if event.Kind != gauge.EffectApplied && event.Kind != gauge.EffectEnded {
		return
	}
	// An ability's wait and cast raise events too, but are none of the rules' effects.
	if effect, ok := t.runner.Engine().Effect(event.Effect.Name()); ok && effect == event.Effect {
		t.changes = append(t.changes, event)
	}
}

// afterCommand counts the uptimes between two moments. It starts from the effects
// that run at the end and undoes their changes, last first. So it keeps nothing from one
// tick to the next, and a load or a despawn between them cannot lead it astray.
func (t *tally) afterCommand(start, end time.Duration) {
	if start < end {
		t.passed += float64(end - start)
		for entity := range t.runner.Engine().Each {
			for effect := range entity.EachEffect {
				if effect.Ability == nil {
					bearing := Bearing{entity.Owner(), effect.Name}
					t.running[bearing] = stretch{t.running[bearing].instances + 1, end}
				}
			}
		}
		for i := len(t.changes) - 1; i >= 0 && t.changes[i].Time > start; i-- {
			t.undo(&t.changes[i])
		}
		for bearing, s := range t.running {
			if s.instances > 0 {
				t.up[bearing] += float64(s.end - start)
			}
		}
		clear(t.running)
	}
	t.changes = t.changes[:0]
}

func (t *tally) undo(change *gauge.EffectEvent) {
	bearing := Bearing{change.Entity.Owner(), change.Effect.Name()}
	s := t.running[bearing]
	if change.Kind == gauge.EffectEnded {
		if s.instances++; s.instances == 1 {
			s.end = change.Time
		}
	} else if s.instances--; s.instances == 0 {
		t.up[bearing] += float64(s.end - change.Time)
	}
	t.running[bearing] = s
}
