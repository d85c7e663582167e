package gauge

import "github.com/archegauge/arche-gauge/tags"

// A Tracker gathers changes for a game that polls. It hears of them at the end
// of each Update, and keeps them until it is cleared.
type Tracker struct {
	cancel   func()
	changes  []Change
	index    map[trackedKey]int
	entities map[Attributes]bool
}

type trackedKey struct {
	entity Attributes
	Key
}

// Track starts a Tracker for the given attributes, or with no keys, for every
// attribute under the empty query.
func (e *Engine) Track(keys ...Key) *Tracker {
	t := &Tracker{index: map[trackedKey]int{}, entities: map[Attributes]bool{}}
	t.cancel = e.OnChange(t.record, keys...)
	return t
}

func (t *Tracker) record(c Change) {
	k := trackedKey{c.Entity, Key{c.Attribute, c.Query}}
	i, seen := t.index[k]
	if !seen {
		t.index[k], t.entities[c.Entity], t.changes = len(t.changes), true, append(t.changes, c)
		return
	}
	first := &t.changes[i]
	if first.Base, first.New = c.Base, c.New; first.Created {
		first.OldBase, first.Old = c.Base, c.New
	}
}

// Changed reports whether an attribute has changed under a query since the last Clear.
func (t *Tracker) Changed(a Attributes, attr ID, query tags.Mask) bool {
	_, changed := t.index[trackedKey{a, Key{attr, query}}]
	return changed
}

// EntityChanged reports whether any tracked attribute of the entity has changed since the last Clear.
func (t *Tracker) EntityChanged(a Attributes) bool { return t.entities[a] }

// Changes lists each changed attribute once, from its value at the last Clear
// to that at the last Update. The list is valid until the next of either.
func (t *Tracker) Changes() []Change { return t.changes }

// Clear forgets the changes so far.
func (t *Tracker) Clear() {
	t.changes = t.changes[:0]
	clear(t.index)
	clear(t.entities)
}

// Close stops the tracking.
func (t *Tracker) Close() { t.cancel() }
