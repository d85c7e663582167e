package gauge

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
)

// A Watch lists the entities that a copy of their values has to look at again,
// such as a derived component or a replica. It is much cheaper than a
// [Tracker], and misses nothing. It lists an entity when a watched value is
// recomputed to a different number, which is by the end of the next Update,
// when the entity is spawned, given an owner id, loaded or despawned, and when a Restore changes it.
type Watch struct {
	engine  *Engine
	all     bool // every value under the empty query
	keys    []key
	effects bool
	closed  bool

	listed []uint32 // by slot: the stamp of the entity that is in the list
	list   []handle
	// moved has, by block, the lanes that are yet to be put in the list, and blocks lists those that may have any.
	// They must be listed before a lane or a block is another's.
	moved  []uint64
	blocks []uint32
	// leaving has what the dead among them were called.
	leaving      []departure
	taken, spare []Attributes
}

type departure struct {
	handle
	name entityName
}

func (w *Watch) covers(k *key) bool {
	return w.all && *k == key{attr: k.attr} || slices.Contains(w.keys, *k)
}

// Watch starts a Watch for the given attributes, or with no keys, for every
// attribute under the empty query.
func (e *Engine) Watch(keys ...Key) *Watch {
	w := &Watch{engine: e, all: len(keys) == 0}
	for _, k := range keys {
		w.keys = append(w.keys, key{attr: k.Attribute, query: k.Query})
	}
	e.observers.watches = append(e.observers.watches, w)
	w.start()
	return w
}

// AddBases also watches what [Attributes.Base] gives for some attributes.
func (w *Watch) AddBases(attrs ...ID) {
	for _, attr := range attrs {
		w.keys = append(w.keys, key{attr: attr, kind: baseNode})
	}
	if len(attrs) > 0 {
		w.start()
	}
}

// AddEffects also lists an entity when one of its effects starts or ends, or
// changes its stacks, its rate, or its time left other than by real time passing.
func (w *Watch) AddEffects() {
	w.effects = true
	w.engine.setWatches(w.engine.observers.watches)
}

func (w *Watch) start() {
	w.engine.observers.count++
	w.engine.setWatches(w.engine.observers.watches)
	w.engine.armEntities(w.engine.slots()...)
}

// materialise gives an entity the watched nodes, so that Update keeps them current.
func (w *Watch) materialise(slot uint32) {
	for _, k := range w.keys {
		if w.engine.exists(slot, k.attr) {
			w.engine.materialise(slot, k)
		}
	}
}

func (w *Watch) add(h handle) {
	if int(h.slot) >= len(w.listed) {
		w.listed = append(w.listed, make([]uint32, max(len(w.engine.places), int(h.slot)+1)-len(w.listed))...)
	}
	if w.listed[h.slot] != h.stamp {
		w.listed[h.slot] = h.stamp
		w.list = append(w.list, h)
	}
}

func (w *Watch) addLeaving(h handle) {
	w.add(h)
	w.leaving = append(w.leaving, departure{h, w.engine.nameOf(h.slot)})
}

// Take returns the entities listed since the last Take: first those that are
// dead, and then the others, each in the order of [Engine.Entities]. The list is valid until the next Take.
func (w *Watch) Take() []Attributes {
	e := w.engine
	w.taken = w.taken[:0]
	if len(w.leaving) > 0 {
		w.takeDead()
	}
	dead := len(w.taken)
	if len(w.list) > 0 {
		w.listMoved() // This way none comes twice.
	}
	taken := w.takeMoved(w.taken)
	for _, h := range w.list {
		// A rollback may have had the slot's entities listed by turns.
		if w.listed[h.slot] != 0 && e.isAlive(h) {
			taken = append(taken, Attributes{e, h})
			w.listed[h.slot] = 0
		}
	}
	if live := taken[dead:]; !inOrder(e, live, func(a Attributes) handle { return a.handle }) {
		slices.SortFunc(live, func(a, b Attributes) int { return e.compareEntities(a.slot, b.slot) })
	}
	for _, d := range w.leaving {
		w.listed[d.slot] = 0
	}
	w.taken = taken
	w.list = w.list[:0]
	w.leaving = w.leaving[:0]
	return taken
}

func (w *Watch) takeDead() {
	slices.SortFunc(w.leaving, func(a, b departure) int { return cmp.Or(a.name.compare(b.name), cmp.Compare(a.stamp, b.stamp)) })
	for i, d := range w.leaving {
		if !w.engine.isAlive(d.handle) && (i == 0 || d.handle != w.leaving[i-1].handle) {
			w.taken = append(w.taken, Attributes{w.engine, d.handle})
		}
	}
}

// Close stops the watching.
func (w *Watch) Close() {
	w.listMoved()
	w.closed = true
	w.engine.setWatches(without(w.engine.observers.watches, w))
}

// setWatches says which watches are told of changes.
func (e *Engine) setWatches(watches []*Watch) {
	e.observers.watches = watches
	e.watchedNames = 0
	e.exec.Bars = false
	for _, w := range watches {
		e.exec.Bars = e.exec.Bars || w.effects
		if w.all {
			e.watchedNames = ^nameFilter(0)
		}
		for _, k := range w.keys {
			e.watchedNames.add(k.attr)
		}
	}
}

// pauseWatches has no Watch be told of anything, and returns those that were.
func (e *Engine) pauseWatches() (paused []*Watch) {
	paused = e.observers.watches
	for _, w := range paused {
		w.listMoved() // The lanes may mean something else meanwhile.
	}
	e.setWatches(nil)
	return paused
}

// resumeWatches undoes pauseWatches, but for those that have been closed or started since.
func (e *Engine) resumeWatches(paused []*Watch) {
	if slices.ContainsFunc(paused, (*Watch).isClosed) {
		paused = slices.DeleteFunc(slices.Clone(paused), (*Watch).isClosed)
	}
	e.setWatches(append(paused, e.observers.watches...))
}

func (w *Watch) isClosed() bool { return w.closed }

// noteMoved notes that some lanes of a block have a new value that is watched.
func (w *Watch) noteMoved(b *block, lanes uint64) {
	if b.isAnnex {
		w.add(b.handles[0])
		return
	}
	if int(b.ID) >= len(w.moved) {
		w.moved = append(w.moved, make([]uint64, len(w.engine.blocks)-len(w.moved))...)
	}
	if w.moved[b.ID] == 0 {
		w.blocks = append(w.blocks, b.ID)
	}
	w.moved[b.ID] |= lanes
}

// takeMoved appends the entities whose lanes have moved to a list, and forgets those.
func (w *Watch) takeMoved(list []Attributes) []Attributes {
	e := w.engine
	for _, id := range w.blocks {
		lanes := w.moved[id]
		first := len(list)
		handles := e.blocks[id].handles
		list = slices.Grow(list, blocks.Lanes)[:first+bits.OnesCount64(lanes)]
		for i := first; i < len(list); i, lanes = i+1, lanes&(lanes-1) {
			list[i] = Attributes{e, handles[bits.TrailingZeros64(lanes)]}
		}
		w.moved[id] = 0
	}
	w.blocks = w.blocks[:0]
	return list
}

func (w *Watch) listMoved() {
	w.spare = w.takeMoved(w.spare[:0])
	for _, a := range w.spare {
		w.add(a.handle)
	}
}

// vacate lists the entity in a lane, if that has moved, before the lane is another's.
func (w *Watch) vacate(b *block, lane uint) {
	if int(b.ID) < len(w.moved) && w.moved[b.ID]>>lane&1 != 0 {
		w.listMoved()
	}
}
