package arena

import "slices"

// An Index numbers keys in the order in which they come, for scratch space that is filled and emptied again and again.
//
// A map is no good for that. Clearing one costs as much as it has ever held, and deleting
// its keys leaves marks behind, for which it allocates at moments that its random seed decides.
type Index[K Key] struct {
	keys []K
	// cells has a power of two, of which at least half are 0. Each of the others has the number of a key, plus 1.
	cells []int32
}

// A Key is what an [Index] can number.
type Key interface {
	comparable
	Hash() uint32
}

// firstCells is the size that an index starts with.
const firstCells = 16

// Number returns the number of a key, counted from 0, and reports whether it has only now been given one.
func (x *Index[K]) Number(key K) (number int, isNew bool) {
	if 2*len(x.keys) >= len(x.cells) {
		x.grow()
	}
	cell := x.cellOf(key)
	if *cell != 0 {
		return int(*cell - 1), false
	}
	x.keys = append(x.keys, key)
	*cell = int32(len(x.keys))
	return len(x.keys) - 1, true
}

// Empty forgets all keys, and keeps the memory.
func (x *Index[K]) Empty() {
	x.keys = x.keys[:0]
	x.cells = x.cells[:0]
}

// cellOf returns the cell that has a key, or else the free one where it belongs.
func (x *Index[K]) cellOf(key K) *int32 {
	// The high bits of this product depend on all those of the hash.
	for i := int(uint64(key.Hash()) * 0x9E3779B97F4A7C15 >> 34); ; i++ {
		if cell := &x.cells[i&(len(x.cells)-1)]; *cell == 0 || x.keys[*cell-1] == key {
			return cell
		}
	}
}

func (x *Index[K]) grow() {
	x.cells = Sized(&x.cells, max(2*len(x.cells), firstCells))
	clear(x.cells)
	x.keys = slices.Grow(x.keys, len(x.cells)/2-len(x.keys))
	for i, key := range x.keys {
		*x.cellOf(key) = int32(i + 1)
	}
}
