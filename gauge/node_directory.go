package gauge

import "github.com/archegauge/arche-gauge/internal/core/arena"

// A directory finds rows by key, and by family. It is two hash tables with
// chains, in flat slices that are quick to copy. The rows it is about start at first.
type directory struct {
	first uint32
	// families has a bit for each family, by the low bits of its name, so that most names need no look.
	families uint64
	entries  []directoryEntry
	heads    []directoryLinks
}

type directoryEntry struct {
	key
	next directoryLinks
}

type directoryLinks struct{ byKey, byFamily uint32 }

// unusedKey marks a row that has been swept.
func unusedKey() key { return key{kind: literal} }

func (d *directory) at(row uint32) *directoryEntry { return &d.entries[row-d.first] }

func (d *directory) head(k key) *directoryLinks { return &d.heads[k.hash()&uint32(len(d.heads)-1)] }

// find returns the row of a key, or 0.
func (d *directory) find(k key) uint32 {
	if len(d.heads) == 0 {
		return 0
	}
	for row := d.head(k).byKey; row != 0; {
		en := d.at(row)
		if en.attr == k.attr && en.query == k.query && en.kind == k.kind && en.alias == k.alias {
			return row
		}
		row = en.next.byKey
	}
	return 0
}

// put gives a key to the next row, or to one that is unused.
func (d *directory) put(row uint32, k key) {
	if int(row-d.first) == len(d.entries) {
		d.entries = append(d.entries, directoryEntry{})
	}
	d.at(row).key = k
	if len(d.entries) > len(d.heads) {
		d.heads = make([]directoryLinks, max(2*len(d.heads), 8))
		d.reindex()
	} else {
		d.index(row)
	}
}

func (d *directory) index(row uint32) {
	en := d.at(row)
	if en.key == unusedKey() {
		return
	}
	head := &d.head(en.key).byKey
	en.next.byKey = *head
	*head = row
	if !en.isPlain() {
		head = &d.head(en.family()).byFamily
		d.families |= en.family().familyBit()
		en.next.byFamily = *head
		*head = row
	}
}

func (d *directory) reindex() {
	clear(d.heads)
	d.families = 0
	for i := range d.entries {
		d.index(d.first + uint32(i))
	}
}

func (d *directory) copyFrom(src *directory) {
	d.first = src.first
	d.families = src.families
	arena.CopyList(&d.entries, src.entries)
	arena.CopyList(&d.heads, src.heads)
}
