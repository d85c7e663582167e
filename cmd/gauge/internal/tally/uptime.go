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
	p := t.place(site)
	if p == nil {
		p = t.meet(site)
	}
	known := &p.held[uint(entity.Index())%uint(len(p.held))]
	if known.entity != entity {
		*known = held{entity, t.stretch(t.nameOf(entity), site.Name)}
	}
	t.change(known.stretch, change)
}

// A bearing is an effect on an entity.
type bearing struct {
	holder name
	effect string
}

func (t *Tally) stretch(holder name, effect string) *stretch {
	s := t.stretches[bearing{holder, effect}]
	if s == nil {
		s = &stretch{uptime: t.counter(Key{Kind: uptime, Of: t.names[holder], Rule: effect})}
		t.stretches[bearing{holder, effect}] = s
	}
	return s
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

// recount looks afresh at the entities, and at the effects that are running.
func (t *Tally) recount() {
	t.closeStretches()
	clear(t.named)
	for entity := range t.engine.Each {
		holder := t.nameOf(entity)
		for effect := range entity.EachEffect {
			if effect.Ability == nil {
				t.change(t.stretch(holder, effect.Name), 1)
			}
		}
	}
}
