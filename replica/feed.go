package replica

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
)

// A feed is one Watch for all the senders of an engine that send the same
// things, so that the engine notes each change once. It keeps the changes until every sender has seen them.
type feed struct {
	name    string
	watch   *gauge.Watch
	readers []*reader

	// log is in order of number, and has one current change for each Attributes.Index.
	log []change
	// places has, by index, where that change is. An entry counts only if the log agrees.
	places []int
	count  uint64 // the number of the last change
	kept   int    // how long the log was when it was last pruned
}

// feeds are an engine's, by name.
type feeds map[string]*feed

// A change says that the entity at an index has changed, died, or made way for another.
type change struct {
	entity gauge.Attributes
	number uint64
	// sendable is set if the entity is alive and has an owner id.
	sendable bool
	// superseded is set if a later change is for the same index.
	superseded bool
}

// A reader is one sender's place in a feed.
type reader struct {
	*feed
	all  feeds
	seen uint64
}

// follow returns a reader that will see the changes from now on.
func follow(engine *gauge.Engine, keys []gauge.Key, effects bool) *reader {
	all := gauge.Local[feeds](engine)
	if *all == nil {
		*all = feeds{}
	}
	name := fmt.Sprint(effects, slices.SortedFunc(slices.Values(keys), func(a, b gauge.Key) int {
		return cmp.Or(cmp.Compare(a.Attribute, b.Attribute), cmp.Compare(a.Query, b.Query))
	}))
	f := (*all)[name]
	if f == nil {
		f = &feed{name: name, watch: engine.Watch(keys...)}
		if (*all)[name] = f; effects {
			f.watch.AddEffects()
		}
	}
	f.collect()
	r := &reader{f, *all, f.count}
	f.readers = append(f.readers, r)
	return r
}

func (r *reader) close() {
	if r.readers = slices.DeleteFunc(r.readers, func(other *reader) bool { return other == r }); len(r.readers) == 0 {
		r.watch.Close()
		delete(r.all, r.name)
	}
}

// next returns the changes since the last call. They are valid until another reader's.
func (r *reader) next() []change {
	r.collect()
	first, _ := slices.BinarySearchFunc(r.log, r.seen+1, func(c change, number uint64) int { return cmp.Compare(c.number, number) })
	r.seen = r.count
	return r.log[first:]
}

// latest returns the current change for an index, or nil if the log has none.
func (f *feed) latest(index int) *change {
	if index < len(f.places) && f.places[index] < len(f.log) {
		if c := &f.log[f.places[index]]; c.entity.Index() == index {
			return c
		}
	}
	return nil
}

func (f *feed) collect() {
	listed := f.watch.Take()
	if len(listed) == 0 {
		return
	}
	f.prune(len(listed))
	for _, a := range listed {
		if old := f.latest(a.Index()); old != nil {
			if old.superseded, old.sendable = true, false; old.entity.Alive() {
				a = old.entity // a itself, or else a is one that had the index before
			}
		}
		for a.Index() >= len(f.places) {
			f.places = append(f.places, 0)
		}
		f.count++
		f.places[a.Index()] = len(f.log)
		f.log = append(f.log, change{entity: a, number: f.count, sendable: a.Owner() != ""})
	}
}

// prune drops the changes that no reader needs, before more are added. While
// some reader lags, it waits for the log to double, to keep the cost per change flat.
func (f *feed) prune(more int) {
	seen := f.count
	for _, r := range f.readers {
		seen = min(seen, r.seen)
	}
	switch {
	case seen == f.count && oversized(cap(f.log), more):
		f.log, f.places, f.kept = nil, nil, 0
	case seen == f.count:
		f.log, f.kept = f.log[:0], 0
	case len(f.log) > 2*f.kept:
		f.log = slices.DeleteFunc(f.log, func(c change) bool { return c.superseded || c.number <= seen })
		for place, c := range f.log {
			f.places[c.entity.Index()] = place
		}
		f.kept = len(f.log)
	}
}

// oversized reports whether a table has so much room left from a peak that it is worth making anew.
func oversized(room, need int) bool { return room > 16*need+4096 }
