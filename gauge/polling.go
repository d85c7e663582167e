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

// A Watch lists the entities that a copy of their values has to look at again,
// such as a derived component or a replica. It is cheaper than a [Tracker],
// and misses nothing: it lists an entity when a watched value changed in an
// Update, listeners' writes included, and when it is spawned, given an
// owner id, loaded or despawned.
type Watch struct {
	engine       *Engine
	subscription *subscription
	cancel       func()
	listed       []uint32 // by slot: the stamp of the entity that is in the list
	list, spare  []Attributes
}

// Watch starts a Watch for the given attributes, or with no keys, for every
// attribute under the empty query.
func (e *Engine) Watch(keys ...Key) *Watch {
	w := &Watch{engine: e}
	w.subscription = &subscription{watch: w}
	e.observers.watches = append(e.observers.watches, w)
	w.cancel = e.subscribe(w.subscription, keys)
	return w
}

func (w *Watch) add(h handle) {
	for int(h.slot) >= len(w.listed) {
		w.listed = append(w.listed, 0)
	}
	if w.listed[h.slot] != h.stamp {
		w.listed[h.slot], w.list = h.stamp, append(w.list, Attributes{w.engine, h})
	}
}

// Take returns the entities listed since the last Take. Some may be dead. The
// list is valid until the next Take.
func (w *Watch) Take() []Attributes {
	// The caller is about to copy values that may yet go back to what they were.
	for i := range w.engine.journal {
		if entry := &w.engine.journal[i]; int(entry.slot) < len(w.listed) && w.listed[entry.slot] == entry.stamp {
			entry.watchesHeard = true
		}
	}
	w.list, w.spare = w.spare[:0], w.list
	for _, a := range w.spare {
		w.listed[a.slot] = 0
	}
	return w.spare
}

// Close stops the watching.
func (w *Watch) Close() {
	w.cancel()
	w.engine.observers.watches = without(w.engine.observers.watches, w)
}
