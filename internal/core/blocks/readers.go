package blocks

import "slices"

// maxFlat is the most readers that a row lists just to spare a walk. A longer list
// would make every write pay for readers that are stale already.
const maxFlat = 64

// Readers are the rows that read one row in every lane. They are shared
// among blocks and their copies, so they are replaced and never edited.
type Readers struct {
	rows []uint32
	set  RowSet
	// flat is set if rows has all that reads the row, however indirectly. Marking then needs no walk.
	flat bool
}

func newReaders(rows []uint32, flat bool) *Readers {
	r := &Readers{rows: slices.Clip(rows), flat: flat}
	for _, row := range rows {
		r.set.Add(row)
	}
	return r
}

// Flatten takes the direct readers of each row, and adds all that read those, where they are few.
func Flatten(direct [][]uint32) []*Readers {
	readers := make([]*Readers, len(direct))
	for row, rows := range slices.Backward(direct) {
		all := slices.Clip(rows)
		flat := len(rows) <= maxFlat
		for _, reader := range rows {
			flat = flat && readers[reader] != nil && readers[reader].flat
			if flat {
				all = union(all, readers[reader].rows, uint32(row))
				flat = len(all) <= maxFlat
			}
		}
		if !flat {
			all = rows
		}
		readers[row] = newReaders(all, flat)
	}
	return readers
}

// reachesAny reports whether the readers are flat, and have any of some rows.
func (r *Readers) reachesAny(rows []uint32) bool {
	for _, row := range rows {
		if r.set.Has(row) && r.flat && slices.Contains(r.rows, row) {
			return true
		}
	}
	return false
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
	added := b.Rows[reader].readers
	for row := uint32(1); int(row) < len(b.Rows); row++ {
		old := b.Rows[row].readers
		direct := slices.Contains(sources, row)
		if row == reader || !direct && !old.reachesAny(sources) {
			continue
		}
		// A row that can be flat no longer is walked, and its longer list does no harm.
		flat := old.flat && added.flat && len(old.rows)+len(added.rows) < maxFlat
		rows := old.rows
		if flat || direct {
			rows = append(make([]uint32, 0, len(rows)+1+len(added.rows)), rows...)
			rows = union(rows, []uint32{reader}, row)
		}
		if flat {
			rows = union(rows, added.rows, row)
		}
		b.Rows[row].readers = newReaders(rows, flat)
	}
}

// RemoveReaders undoes AddReader for every row that no lane has.
func (b *Block) RemoveReaders() {
	gone := func(row uint32) bool { return b.Rows[row].Live == 0 }
	for i := range b.Rows {
		if old := b.Rows[i].readers; slices.ContainsFunc(old.rows, gone) {
			b.Rows[i].readers = newReaders(slices.DeleteFunc(slices.Clone(old.rows), gone), old.flat)
		}
	}
}

// ShareReaders gives each row the readers that it has in another block, which has the same rows and reads all that b does.
func (b *Block) ShareReaders(other *Block) {
	for row := range b.Rows {
		b.Rows[row].readers = other.Rows[row].readers
	}
}

// Readers returns at least the rows that marking this one goes to first.
func (r *Row) Readers() RowSet { return r.readers.set }

// IsRead reports whether some row reads this one in every lane.
func (r *Row) IsRead() bool { return len(r.readers.rows) > 0 }
