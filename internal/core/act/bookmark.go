package act

import (
	"math"

	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/tags"
)

// This file is a shortcut for fights among a few, which read the same values thousands of times. Take
//
//	$hit = chance(Hit + HitTaken@Target)
//
// Finding HitTaken goes from the entity to its alias, to the target, to its block, to the row and to the cell. The
// second time, the executor keeps a bookmark of that cell. From then on a read only asks whether the cell is fresh.
//
// A bookmark holds no value, so no write concerns it. All are dropped when cells move, or a name may lead elsewhere.
// That of a node which a restore takes away can stay until its row is given to another key, since such a node is never fresh.

// A reading is what a reference reads from some entity: an attribute, and above that the alias that it goes through, or 0.
type reading uint64

func readingOf(attr, alias ID) reading { return reading(attr) | reading(alias)<<32 }

// A bookmark says where a reading from an entity leads.
type bookmark struct {
	from    Entity
	reading reading
	query   tags.Mask
	Cell
	// source takes the place of the cell if the reading is only an alias, with no attribute.
	source Entity
	// asker is the last entity that found no bookmark of its own here. In a crowd that is another each time, and none is made.
	asker Entity
}

// bookmarks is a table in which each reading has one place, which others may have too.
type bookmarks struct {
	all [math.MaxUint8 + 1]bookmark
	// taken lists the places that are in use.
	taken []uint8
}

// Names and slots are both counted from 1, so these keep their places apart.
const aliasStride, entityStride = 83, 101

// secondPlace is how far on a reading goes if another of the same entity has its place.
const secondPlace = 128

// placeUnder returns the place of a reading under a query. The offset of the entity has to be added.
func (r reading) placeUnder(query tags.Mask) uint8 {
	return uint8(r) + uint8(r>>32)*aliasStride + uint8(uint64(query)*0x9E3779B97F4A7C15>>56)
}

func offsetOf(from Entity) uint8 { return uint8(from) * entityStride }

// isCurrent reports whether the bookmark is for a reading, and its cell is fresh.
func (b *bookmark) isCurrent(from Entity, r reading, query tags.Mask) bool {
	return b.from == from && b.reading == r && b.query == query && *b.Fresh&b.Lane != 0
}

// readAndMark is for a read that has no current bookmark in its place. on is the entity that it leads to.
func (x *Executor) readAndMark(place uint8, from Entity, r reading, query tags.Mask, on Entity) float64 {
	b := &x.bookmarks.all[place]
	if b.from == from && (b.reading != r || b.query != query) {
		place += secondPlace
		b = &x.bookmarks.all[place]
		if b.isCurrent(from, r, query) {
			return *b.Value
		}
	}
	if b.mayGoTo(from) {
		if cell, exists := x.values.Locate(on.Slot(), ID(r), query); exists {
			x.keep(place, bookmark{from: from, reading: r, query: query, Cell: cell})
		}
	}
	if query == 0 {
		return x.values.Value(on.Slot(), ID(r))
	}
	return x.values.Read(on.Slot(), ID(r), query, false)
}

// mayGoTo notes that an entity has found no current bookmark here, and reports whether it was also the last. One of its own
// stays, since that is either only stale, or would take the place back in its turn.
func (b *bookmark) mayGoTo(from Entity) bool {
	last := b.asker
	b.asker = from
	return last == from && b.from != from
}

func (x *Executor) keep(place uint8, b bookmark) {
	if x.General {
		return
	}
	if x.bookmarks.all[place].from == 0 {
		x.bookmarks.taken = append(x.bookmarks.taken, place)
	}
	x.bookmarks.all[place] = b
}

// DropBookmarks tells that some cells have moved or are another entity's now, or that an alias may have other sources.
func (x *Executor) DropBookmarks() {
	for _, place := range x.bookmarks.taken {
		x.bookmarks.all[place] = bookmark{}
	}
	x.bookmarks.taken = x.bookmarks.taken[:0]
}

// markedSource returns the source of an alias if that is known to have just one, which is alive. Otherwise it returns 0.
// It spells out the place and the reading, so that it can be inlined.
func (f *Frame) markedSource(alias ID) Entity {
	b := &f.x.bookmarks.all[uint8(alias)*aliasStride+uint8(f.Self)*entityStride]
	if b.from == f.Self && b.reading == reading(alias)<<32 {
		return b.source
	}
	return 0
}

// markSource does not wait for a second time, since even in a crowd one turn asks for the same alias again and again.
func (x *Executor) markSource(from Entity, alias ID, source Entity) {
	r := readingOf(0, alias)
	if place := r.placeUnder(0) + offsetOf(from); x.bookmarks.all[place].from != from {
		x.keep(place, bookmark{from: from, reading: r, source: source})
	}
}

// ownValue makes the code that reads an attribute of the frame's entity, under a query that is always the same.
//
//go:noinline
func ownValue(attr ID, query tags.Mask) number {
	r := readingOf(attr, 0)
	first := r.placeUnder(query)
	return func(f *Frame) float64 {
		place := first + offsetOf(f.Self)
		if b := &f.x.bookmarks.all[place]; b.isCurrent(f.Self, r, query) {
			return *b.Value
		}
		return f.x.readAndMark(place, f.Self, r, query, f.Self)
	}
}

// anyValue is ownValue for a reference that may have a role, an alias or the query of the run.
//
//go:noinline
func anyValue(ref *compile.Reference) number {
	direct, throughAlias := readingOf(ref.Attr, 0), readingOf(ref.Attr, ref.Alias)
	return func(f *Frame) float64 {
		from, r, query := f.Self, throughAlias, ref.Under(f.Query)
		if ref.Index >= 0 && f.roles[ref.Index] != 0 {
			from, r = f.roles[ref.Index], direct
		}
		place := r.placeUnder(query) + offsetOf(from)
		if b := &f.x.bookmarks.all[place]; b.isCurrent(from, r, query) {
			return *b.Value
		}
		on := f.Self
		if ref.Alias != 0 {
			on = f.onlyOne(ref.Index, ref.Alias)
		}
		if on == 0 {
			return f.readElsewhere(ref)
		}
		return f.x.readAndMark(place, from, r, query, on)
	}
}
