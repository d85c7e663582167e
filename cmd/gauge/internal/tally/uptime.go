package tally

import "github.com/archegauge/arche-gauge/gauge"

// Held returns where the time is counted in which an entity has at least one instance of an effect.
func (t *Tally) Held(site *gauge.Site, entity gauge.Attributes) *gauge.Uptime {
	return &t.uptimeOf(t.nameOf(entity), site.Name).stretch
}

func (t *Tally) uptimeOf(holder name, effect string) *counter {
	c := t.counter(Key{Kind: uptime, Of: t.names[holder], Rule: effect})
	c.stretch.Counter = &c.Counter
	return c
}

// closeStretches counts the effects that are running as if they ended now. Each has counted in this run, when it opened.
func (t *Tally) closeStretches() {
	for _, c := range t.moved {
		if c.stretch.Instances > 0 {
			c.Amount += float64(t.engine.Now() - c.stretch.Since)
			c.stretch.Instances = 0
		}
	}
}

// openStretches looks afresh at the effects that are running.
func (t *Tally) openStretches() {
	for entity := range t.engine.Each {
		holder := t.nameOf(entity)
		for effect := range entity.EachEffect {
			if effect.Ability != nil {
				continue
			}
			c := t.uptimeOf(holder, effect.Name)
			if c.stretch.Instances == 0 {
				c.stretch.Since = t.engine.Now()
				t.add(c, 1, 0)
			}
			c.stretch.Instances++
		}
	}
}
