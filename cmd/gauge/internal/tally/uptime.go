package tally

import (
	"time"

	"github.com/archegauge/arche-gauge/gauge"
)

// A stretch is a time in which an entity has at least one instance of an effect.
type stretch struct {
	instances int
	since     time.Duration
	isListed  bool // in Tally.opened
	uptime    *counter
}

// Held notes that an instance of an effect has started or ended.
func (t *Tally) Held(site *gauge.Site, entity gauge.Attributes, change int) {
	holder := t.nameOf(entity)
	q := question{first: pair(holder, site.Index)}
	s := t.held.quick(q)
	if s == nil {
		s = t.held.find(q, func() *stretch { return t.stretch(holder, site.Name) })
	}
	t.change(s, change)
}

func (t *Tally) stretch(holder name, effect string) *stretch {
	key := Key{Kind: uptime, Of: t.names[holder], Rule: effect}
	if t.stretches[key] == nil {
		t.stretches[key] = &stretch{uptime: t.counter(key)}
	}
	return t.stretches[key]
}

func (t *Tally) change(s *stretch, by int) {
	before := s.instances
	s.instances = max(before+by, 0)
	switch {
	case before == 0 && s.instances > 0:
		s.since = t.engine.Now()
		if !s.isListed {
			s.isListed = true
			t.opened = append(t.opened, s)
		}
	case before > 0 && s.instances == 0:
		t.add(s.uptime, 1, float64(t.engine.Now()-s.since))
	}
}

func (t *Tally) closeStretches() {
	for _, s := range t.opened {
		t.change(s, -s.instances)
		s.isListed = false
	}
	t.opened = t.opened[:0]
}

// Recount looks afresh at the entities and their effects. A load replaces those without a word to the probe.
func (t *Tally) Recount() {
	t.closeStretches()
	clear(t.seats)
	for entity := range t.engine.Each {
		for effect := range entity.EachEffect {
			if effect.Ability == nil {
				t.change(t.stretch(t.nameOf(entity), effect.Name), 1)
			}
		}
	}
}
