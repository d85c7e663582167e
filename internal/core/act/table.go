package act

// A table finds a value by a key that is not 0. It is a hash table with open addressing, flat so that it
// is quick to copy. Most keys are never removed, since an entity that has had an effect mostly gets it again.
type table[V any] struct {
	// cells has a power of two, of which at least a quarter are free.
	cells []cell[V]
	used  int
}

type cell[V any] struct {
	key   uint32
	value V
}

// firstCells is the size that a table starts with.
const firstCells = 8

// spread scatters keys that differ only in their high or their low bits.
func spread(key uint32) uint32 { return key * 0x9E3779B1 >> 12 }

// probe returns the cell of a key, or else a free one, whose value is zero. The table must have cells.
func (t *table[V]) probe(key uint32) *cell[V] {
	for i := int(spread(key)); ; i++ {
		if c := &t.cells[i&(len(t.cells)-1)]; c.key == key || c.key == 0 {
			return c
		}
	}
}

// find returns the value of a key, or nil. The pointer is good until a key is added.
func (t *table[V]) find(key uint32) *V {
	if t.used == 0 {
		return nil
	}
	if c := t.probe(key); c.key != 0 {
		return &c.value
	}
	return nil
}

// ensure is find, but adds a zero value if need be.
func (t *table[V]) ensure(key uint32) *V {
	if value := t.find(key); value != nil {
		return value
	}
	if 4*(t.used+1) > 3*len(t.cells) {
		t.grow()
	}
	t.used++
	c := t.probe(key)
	c.key = key
	return &c.value
}

// remove takes out a key that the table has. The keys after it are put in again, since they may have been pushed past it.
func (t *table[V]) remove(key uint32) {
	mask := len(t.cells) - 1
	i := int(spread(key)) & mask
	for t.cells[i].key != key {
		i = (i + 1) & mask
	}
	t.cells[i] = cell[V]{}
	t.used--
	for i = (i + 1) & mask; t.cells[i].key != 0; i = (i + 1) & mask {
		moving := t.cells[i]
		t.cells[i] = cell[V]{}
		*t.probe(moving.key) = moving
	}
}

func (t *table[V]) grow() {
	old := t.cells
	t.cells = make([]cell[V], max(2*len(old), firstCells))
	for _, c := range old {
		if c.key != 0 {
			*t.probe(c.key) = c
		}
	}
}

// all yields the keys and their values, in no order that means anything.
func (t *table[V]) all(yield func(uint32, *V) bool) {
	for i := range t.cells {
		if c := &t.cells[i]; c.key != 0 && !yield(c.key, &c.value) {
			return
		}
	}
}

// empty removes all keys. It keeps the memory for the record's next user, unless that is large.
func (t *table[V]) empty() {
	const mostKept = 128
	if len(t.cells) > mostKept {
		t.cells = make([]cell[V], firstCells)
	}
	clear(t.cells)
	t.used = 0
}

func (t *table[V]) copyFrom(src *table[V]) {
	t.cells = append(t.cells[:0], src.cells...)
	t.used = src.used
}
