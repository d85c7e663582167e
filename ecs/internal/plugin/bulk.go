package plugin

import (
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// bulk holds buffers between calls. They are out on loan during one, so a
// report handler that makes another gets its own.
type bulk struct {
	entities []gauge.Attributes
	values   []float64
}

// Buffer lends an empty list, for the adapter to fill from a query and pass to SetBases or Values.
func (c *Core[E]) Buffer() []gauge.Attributes {
	buffer := c.bulk.entities[:0]
	c.bulk.entities = nil
	return buffer
}

// SetBases is the engine's, but skips the entities that have no live attributes.
func (c *Core[E]) SetBases(entities []gauge.Attributes, attr gauge.ID, values []float64) error {
	defer func() { c.bulk.entities = entities }()
	switch {
	case !c.world.Installed():
		return ErrReset
	case len(entities) != len(values):
		return fmt.Errorf("%w values: there are %d, and the filter matches %d entities", gauge.ErrInvalid, len(values), len(entities))
	case !slices.ContainsFunc(entities, func(a gauge.Attributes) bool { return !a.Alive() }):
		return c.engine.SetBases(entities, attr, values)
	}
	live, kept := entities[:0], c.bulk.values[:0]
	c.bulk.values = nil
	for i, a := range entities {
		if a.Alive() {
			live, kept = append(live, a), append(kept, values[i])
		}
	}
	err := c.engine.SetBases(live, attr, kept)
	c.bulk.values = kept
	return err
}

// Values is the engine's.
func (c *Core[E]) Values(entities []gauge.Attributes, attr gauge.ID, query tags.Mask, values []float64) []float64 {
	values = c.engine.Values(entities, attr, query, values)
	c.bulk.entities = entities
	return values
}
