package gauge

import "slices"

// A Watch lists the entities that a copy of their values has to look at again,
// such as a derived component or a replica. It is much cheaper than a
// [Tracker], and misses nothing. It lists an entity when a watched value is
// recomputed to a different number, which is by the end of the next Update,
// and when the entity is spawned, given an owner id, loaded or despawned.
type Watch struct {
	engine *Engine
	keySet
	effects     bool
	masks       []pageMask // by shape
	listed      []uint32   // by slot: the stamp of the entity that is in the list
	list, spare []Attributes
}

type keySet struct {
	all  bool // every value under the empty query
	keys []key
}

func (s *keySet) covers(k key) bool {
	return s.all && k == key{attr: k.attr} || slices.Contains(s.keys, k)
}

// A pageMask is the nodes that a keySet covers among the first size of a page.
type pageMask struct {
	nodes uint64
	size  int
}

func (s *keySet) extend(m *pageMask, p *page) {
	for ; m.size < p.shape.Size; m.size++ {
		if s.covers(p.rules[m.size].key) {
			m.nodes |= 1 << m.size
		}
	}
}

// Watch starts a Watch for the given attributes, or with no keys, for every
// attribute under the empty query.
func (e *Engine) Watch(keys ...Key) *Watch {
	w := &Watch{engine: e, keySet: keySet{all: len(keys) == 0}}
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

func (w *Watch) start() {
	e := w.engine
	e.rules.watched.all = e.rules.watched.all || w.all
	for _, k := range w.keys {
		if !e.rules.watched.covers(k) {
			e.rules.watched.keys = append(e.rules.watched.keys, k)
		}
	}
	for _, p := range e.rules.pages {
		if m := (pageMask{}); p != nil {
			w.extend(&m, p)
			p.watched |= m.nodes
		}
	}
	w.masks = nil
	e.observers.count++
	e.armEntities(e.slots()...)
}

// materialise gives an entity the watched nodes, so that Update keeps them current.
func (w *Watch) materialise(slot uint32) {
	for _, k := range w.keys {
		if w.engine.exists(slot, k.attr) {
			w.engine.materialise(slot, k)
		}
	}
}

func (w *Watch) maskOf(shape uint32) uint64 {
	for int(shape) >= len(w.masks) {
		w.masks = append(w.masks, pageMask{})
	}
	w.extend(&w.masks[shape], w.engine.rules.pages[shape])
	return w.masks[shape].nodes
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
	w.list, w.spare = w.spare[:0], w.list
	for _, a := range w.spare {
		w.listed[a.slot] = 0
	}
	return w.spare
}

// Close stops the watching.
func (w *Watch) Close() { w.engine.observers.watches = without(w.engine.observers.watches, w) }

// tellWatches notes that some nodes of a block have new values. A stale cell
// keeps its old value until it is evaluated, so writes need not save it.
func (e *Engine) tellWatches(id uint32, nodes uint64) {
	b := &e.graph.Blocks[id]
	for _, w := range e.observers.watches {
		if w.maskOf(b.Shape)&nodes != 0 {
			w.add(e.handleOf(b.Owner))
		}
	}
}

// tellWatchesOfLanes is tellWatches for blocks of one shape.
func (e *Engine) tellWatchesOfLanes(shape uint32, ids []uint32, moved []uint64) {
	blocks := e.graph.Blocks
	for _, w := range e.observers.watches {
		mask := w.maskOf(shape)
		for lane, id := range ids {
			if moved[lane]&mask != 0 {
				owner := blocks[id].Owner
				w.add(handle{owner, blocks[owner].Stamp})
			}
		}
	}
}

// AddEffects also lists an entity when one of its effects starts or ends, or
// changes its stacks, its rate, or its time left other than by real time passing.
func (w *Watch) AddEffects() { w.effects = true }

// effectsChanged notes a change that a buff bar would show.
func (e *Engine) effectsChanged(slot uint32) {
	e.touch(slot)
	for _, w := range e.observers.watches {
		if w.effects {
			w.add(e.handleOf(slot))
		}
	}
}
