package plugin

import (
	"cmp"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
)

// loads holds what was loaded since the last Update, so that fields from before
// a load are not written over it. Owners are looked up late, since the game may yet have to Adopt.
type loads struct {
	loaded []gauge.Attributes
	// distinct is the length of the list when it last had no repeats.
	distinct   int
	hearsLoads bool
}

// noteLoad keeps the list short however many loads come between two Updates.
func (l *loads) noteLoad(loaded []gauge.Attributes) {
	if len(l.loaded) == 0 {
		l.distinct = len(loaded)
	}
	if l.loaded = append(l.loaded, loaded...); len(l.loaded) > 2*l.distinct {
		l.loaded = slices.DeleteFunc(l.loaded, func(a gauge.Attributes) bool { return !a.Alive() })
		slices.SortFunc(l.loaded, func(a, b gauge.Attributes) int { return cmp.Compare(a.Index(), b.Index()) })
		l.loaded = slices.Compact(l.loaded)
		l.distinct = len(l.loaded)
	}
}

// refreshLoaded undoes the fields that moved before a load, and then reads
// what the watches list, which after a Restore is only what differs.
// What has no owner stays in the list.
func (c *Core[E]) refreshLoaded() {
	for i := 0; i < len(c.loaded); i++ { // a hook may load more
		if id := c.ownerOf(c.loaded[i]); id != 0 {
			c.loaded[i] = gauge.Attributes{}
			for _, d := range c.derived {
				d.revert(id)
			}
		}
	}
	c.loaded = slices.DeleteFunc(c.loaded, func(a gauge.Attributes) bool { return a.Engine() == nil })
	c.readChanged()
}
