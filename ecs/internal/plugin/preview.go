package plugin

import (
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
)

// A preview rolls back the engine alone, so the plugin has to make the world
// agree with it afterwards. It takes back what its own calls did. A removal
// cannot be taken back, since the entity's other components are gone; that stands.

// A trial is a pair of an entity and attributes that was made in a preview.
type trial[E Entity] struct {
	entity E
	given  gauge.Attributes
	// created is set if the entity was made for the pair, and added if its component was.
	created, added bool
	// owned is what the entity owned before, and held what its component had.
	owned, held gauge.Attributes
}

// noteTrial remembers an entity as it is before it is given attributes.
func (c *Core[E]) noteTrial(entity E, a gauge.Attributes, component *gauge.Attributes) {
	t := trial[E]{entity: entity, given: a, added: component == nil, owned: c.ownedBy(entity)}
	if component != nil {
		t.held = *component
	}
	c.trials = append(c.trials, t)
}

// Preview is the engine's, after which the world agrees with the engine again.
func (c *Core[E]) Preview(fn func() error) (gauge.Forecast, error) {
	if !c.world.Installed() {
		return gauge.Forecast{}, ErrReset
	}
	defer func() {
		if c.world.Installed() && !c.engine.Previewing() {
			c.tidy()
		}
	}()
	return c.engine.Preview(fn)
}

// undoTrials takes the pairs back, newest first.
func (c *Core[E]) undoTrials() {
	removes := func(t trial[E]) bool { return t.created || t.added }
	if c.world.Locked() && slices.ContainsFunc(c.trials, removes) {
		return // nothing can be removed during a query, so a later Update does it
	}
	trials := c.trials
	c.trials = nil // a listener of the world may preview too
	for _, t := range slices.Backward(trials) {
		c.undo(t)
	}
}

func (c *Core[E]) undo(t trial[E]) {
	if c.ownedBy(t.entity) != t.given {
		c.Abandon(t.owned) // the game has removed the entity or its component since
		return
	}
	// The pair goes first, so that the removal does not despawn attributes that were only adopted.
	c.unbind(t.entity.ID())
	switch {
	case t.created:
		c.world.RemoveEntity(t.entity)
	case t.added:
		c.world.Remove(t.entity)
	default:
		*c.world.Attributes(t.entity) = t.held
		if t.owned.Engine() != nil {
			c.pair(t.entity, t.owned)
		}
	}
}
