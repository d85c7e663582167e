package gauge

import (
	"sort"

	"github.com/archegauge/arche-gauge/tags"
)

// A Tracker gathers changes for a game that polls. It hears of them at the end
// of each Update, and keeps them until it is cleared.
type Tracker struct {
	cancel  func()
	engine  *Engine
	changes []Change
	// names has what the entity of each change was called, since it may be dead by the time they are sorted.
	names    []entityName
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
	t := &Tracker{engine: e, index: map[trackedKey]int{}, entities: map[Attributes]bool{}}
	t.cancel = e.OnChange(t.record, keys...)
	return t
}

func (t *Tracker) record(c Change) {
	k := trackedKey{c.Entity, Key{c.Attribute, c.Query}}
	i, seen := t.index[k]
	if !seen {
		t.index[k] = len(t.changes)
		t.entities[c.Entity] = true
		t.changes = append(t.changes, c)
		name := entityName{} // A listener before this one may have despawned the entity.
		if c.Entity.Alive() {
			name = t.engine.nameOf(c.Entity.slot)
		}
		t.names = append(t.names, name)
		return
	}
	first := &t.changes[i]
	first.Base = c.Base
	first.New = c.New
	if first.Created {
		first.OldBase = c.Base
		first.Old = c.New
	}
}

// Changed reports whether an attribute has changed under a query since the last Clear.
func (t *Tracker) Changed(a Attributes, attr ID, query tags.Mask) bool {
	_, changed := t.index[trackedKey{a, Key{attr, query}}]
	return changed
}

// EntityChanged reports whether any tracked attribute of the entity has changed since the last Clear.
func (t *Tracker) EntityChanged(a Attributes) bool { return t.entities[a] }

// Changes lists each changed attribute once, from its value at the last Clear to that at
// the last Update, in the order of [Engine.OnChange]. The list is valid until the next of either.
func (t *Tracker) Changes() []Change {
	for i, c := range t.changes {
		if c.Entity.Alive() {
			t.names[i] = t.engine.nameOf(c.Entity.slot) // It may have been given an owner id.
		}
	}
	if order := (*trackerOrder)(t); !sort.IsSorted(order) {
		sort.Stable(order)
		for i, c := range t.changes {
			t.index[trackedKey{c.Entity, Key{c.Attribute, c.Query}}] = i
		}
	}
	return t.changes
}

// trackerOrder sorts a tracker's changes and names together.
type trackerOrder Tracker

func (t *trackerOrder) Len() int { return len(t.changes) }

func (t *trackerOrder) Less(i, j int) bool {
	a := &t.changes[i]
	b := &t.changes[j]
	if a.Entity != b.Entity {
		return t.names[i].compare(t.names[j]) < 0
	}
	return t.engine.compareKeys(Key{a.Attribute, a.Query}, Key{b.Attribute, b.Query}) < 0
}

func (t *trackerOrder) Swap(i, j int) {
	t.changes[i], t.changes[j] = t.changes[j], t.changes[i]
	t.names[i], t.names[j] = t.names[j], t.names[i]
}

// Clear forgets the changes so far.
func (t *Tracker) Clear() {
	// Clearing a map costs what it has ever held, so one that a peak has left far too large is let go.
	if cap(t.changes) > 64*len(t.changes)+4096 {
		t.changes = nil
		t.names = nil
		t.index = map[trackedKey]int{}
		t.entities = map[Attributes]bool{}
	}
	t.changes = t.changes[:0]
	t.names = t.names[:0]
	clear(t.index)
	clear(t.entities)
}

// Close stops the tracking.
func (t *Tracker) Close() { t.cancel() }
