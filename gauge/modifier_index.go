package gauge

// searchModifiers is the most modifiers an entity can have and still be searched by source.
const searchModifiers = 64

// A sourceIndex finds modifiers by source on an entity that has many. It is a
// cache: it may name modifiers that are gone, and can be dropped at any time.
type sourceIndex struct {
	handles map[string][]modifierRef
	size    int
}

// ofSource returns the entity's modifiers under a source, in scratch space.
func (e *Engine) ofSource(slot uint32, source string) []uint32 {
	found := e.lookups.found[:0]
	if e.entityAt(slot).modifiers <= searchModifiers {
		for i := e.entityAt(slot).firstModifier; i != 0; i = e.modifiers.At(i).next {
			if e.modifiers.At(i).source == source {
				found = append(found, i)
			}
		}
	} else {
		index := e.sourceIndexOf(slot)
		kept := index.handles[source][:0]
		for _, h := range index.handles[source] {
			if e.isModifier(h) {
				found = append(found, h.index)
				kept = append(kept, h)
			}
		}
		if len(index.handles[source]) > 0 {
			index.handles[source] = kept
		}
	}
	e.lookups.found = found
	return found
}

func (e *Engine) sourceIndexOf(slot uint32) *sourceIndex {
	index := e.lookups.bySource[slot]
	if index != nil {
		return index
	}
	index = &sourceIndex{handles: map[string][]modifierRef{}}
	for i := e.entityAt(slot).firstModifier; i != 0; i = e.modifiers.At(i).next {
		index.add(i, e.modifiers.At(i))
	}
	if e.lookups.bySource == nil {
		e.lookups.bySource = map[uint32]*sourceIndex{}
	}
	e.lookups.bySource[slot] = index
	return index
}

func (x *sourceIndex) add(i uint32, m *modifier) {
	x.handles[m.source] = append(x.handles[m.source], modifierRef{i, m.serial})
	x.size++
}

// indexSource notes a new modifier in its entity's index, if there is one.
func (e *Engine) indexSource(slot, i uint32) {
	if index := e.lookups.bySource[slot]; index != nil {
		index.add(i, e.modifiers.At(i))
		if index.size > 2*int(e.entityAt(slot).modifiers)+searchModifiers {
			delete(e.lookups.bySource, slot) // It is mostly dead weight by now.
		}
	}
}
