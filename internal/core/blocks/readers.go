package blocks

import "slices"

// maxFlat is the most readers that a row lists just to spare a walk. A longer list
// would make every write pay for readers that are stale already.
const maxFlat = 64

// Flatten adds to each row's readers all that read those, where they are few, and reports where it did.
func Flatten(readers [][]uint32) (flat []bool) {
	flat = make([]bool, len(readers))
	for row := len(readers) - 1; row >= 0; row-- {
		all, ok := slices.Clip(readers[row]), len(readers[row]) <= maxFlat
		for _, reader := range readers[row] {
			if ok = ok && flat[reader]; ok {
				all = union(all, readers[reader], uint32(row))
				ok = len(all) <= maxFlat
			}
		}
		if flat[row] = ok; ok {
			readers[row] = all
		}
	}
	return flat
}

// union adds the rows that a list lacks, but for one.
func union(list, rows []uint32, except uint32) []uint32 {
	for _, row := range rows {
		if row != except && !slices.Contains(list, row) {
			list = append(list, row)
		}
	}
	return list
}

// AddReader has a row read some others in every lane.
func (b *Block) AddReader(reader uint32, sources []uint32) {
	added := b.Rows[reader]
	for row := uint32(1); int(row) < len(b.Rows); row++ {
		r := &b.Rows[row]
		direct := row != reader && slices.Contains(sources, row)
		if !direct && (!r.flat || row == reader || !slices.ContainsFunc(sources, func(source uint32) bool { return slices.Contains(r.Readers, source) })) {
			continue
		}
		// A row that can be flat no longer is walked, and its longer list does no harm.
		if r.flat = r.flat && added.flat && len(r.Readers)+len(added.Readers) < maxFlat; r.flat {
			r.Readers = union(union(slices.Clip(r.Readers), []uint32{reader}, row), added.Readers, row)
		} else if direct {
			r.Readers = union(slices.Clip(r.Readers), []uint32{reader}, row)
		}
	}
}

// RemoveReaders undoes AddReader for every row that no lane has.
func (b *Block) RemoveReaders() {
	gone := func(row uint32) bool { return b.Rows[row].Live == 0 }
	for i := range b.Rows {
		if r := &b.Rows[i]; slices.ContainsFunc(r.Readers, gone) {
			r.Readers = slices.DeleteFunc(slices.Clone(r.Readers), gone)
		}
	}
}
