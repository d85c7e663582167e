package model_test

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

// An audience is everyone who follows the engine's changes.
type audience struct {
	listeners []*listener
	seen      map[spot]model.Sight // at the last Update, or when first followed
	lapsed    map[spot]bool        // followed anew since the last Update, perhaps not for the first time
	echoes    []spot               // what listeners wrote in this Update, in order
	cancelled bool
	hasLoaded bool // since the last Update
	happenings
}

// A listener follows some attributes with a callback, a Tracker or a Watch.
type listener struct {
	entity  model.Entity // 0 for all
	keys    []spot       // without entities; none for every attribute
	cancel  func()
	heard   []gauge.Change
	echo    *spot // a base that the callback sets to 7 whenever it hears something
	tracker *gauge.Tracker
	watch   *gauge.Watch
	copied  map[spot]float64 // what the watch's user last read
}

func (r *rig) listen(d random.Dice) {
	if len(r.listeners) > d.IntN(5) {
		i := d.IntN(len(r.listeners))
		r.Logf("cancel listener %d", i)
		r.listeners[i].cancel()
		r.listeners = slices.Delete(r.listeners, i, i+1)
		r.seen, r.cancelled = r.survey(r.seen), true
		return
	}
	l := &listener{}
	var keys []gauge.Key
	for range d.IntN(3) {
		if key := (spot{name: d.Name(), query: d.Query()}); !slices.Contains(l.keys, key) {
			mask, _ := r.masks(key.query)
			l.keys, keys = append(l.keys, key), append(keys, gauge.Key{Attribute: r.ids[key.name], Query: mask})
		}
	}
	r.subscribe(d, l, keys)
	r.Logf("listen on %v to %v: echo %v, tracker %v, watch %v", l.entity, l.keys, l.echo, l.tracker != nil, l.watch != nil)
	r.listeners = append(r.listeners, l)
	if l.watch != nil {
		r.copyValues(l, r.world.Entities())
		return
	}
	for _, at := range r.spots(l, r.world.Entities()...) {
		if _, followed := r.seen[at]; !followed && r.cancelled {
			r.lapsed[at] = true
		}
	}
	r.seen = r.survey(r.seen)
}

func (r *rig) subscribe(d random.Dice, l *listener, keys []gauge.Key) {
	e, a := r.entity(d)
	panics := d.Percent(15)
	hear := func(c gauge.Change) {
		l.heard = append(l.heard, c)
		if l.echo != nil && len(l.heard) == 1 {
			_ = r.sheets[e].SetBase(r.ids[l.echo.name], 7) // the values show whether it worked
			r.echoes = append(r.echoes, *l.echo)
		}
		if panics {
			panic("listener")
		}
	}
	switch d.IntN(7) {
	case 0:
		l.tracker = r.engine.Track(keys...)
		l.cancel = l.tracker.Close
	case 1:
		l.watch = r.engine.Watch(keys...)
		l.cancel, l.copied = l.watch.Close, map[spot]float64{}
	case 2, 3:
		l.entity, l.cancel = e, a.OnChange(hear, keys...)
	case 4:
		l.echo = &spot{entity: e, name: d.Name()}
		fallthrough
	default:
		l.cancel = r.engine.OnChange(hear, keys...)
	}
}

// spots returns what a listener follows on some entities: entity by entity, then by name and query.
func (r *rig) spots(l *listener, entities ...model.Entity) []spot {
	keys := slices.Clone(l.keys)
	if keys == nil {
		for _, name := range r.style.AllNames() {
			keys = append(keys, spot{name: name})
		}
	}
	text := func(key spot) string {
		mask, _ := r.masks(key.query)
		return r.engine.Tags().Format(mask)
	}
	slices.SortFunc(keys, func(a, b spot) int {
		if a.name != b.name {
			return cmp.Compare(a.name, b.name)
		}
		return cmp.Compare(text(a), text(b))
	})
	var spots []spot
	for _, e := range entities {
		if l.entity == 0 || l.entity == e {
			for _, key := range keys {
				spots = append(spots, spot{e, key.name, key.query})
			}
		}
	}
	return spots
}

// survey returns a sight of all that is followed: the known one, or else the present one.
func (r *rig) survey(known map[spot]model.Sight) map[spot]model.Sight {
	naive, sights := r.world.Read(), map[spot]model.Sight{}
	for _, l := range r.listeners {
		if l.watch != nil {
			continue
		}
		for _, at := range r.spots(l, r.world.Entities()...) {
			sight, ok := known[at]
			if !ok {
				sight = r.see(naive, at)
			}
			sights[at] = sight
		}
	}
	return sights
}

// lookAt starts following an entity from its present state.
func (r *rig) lookAt(e model.Entity) {
	naive := r.world.Read()
	for _, l := range r.listeners {
		for _, at := range r.spots(l, e) {
			if l.watch == nil {
				r.seen[at] = r.see(naive, at)
			}
		}
	}
}

// compareEvents checks what the audience heard in the Update that has just returned.
func (r *rig) compareEvents() {
	before := r.seen
	r.seen = r.survey(nil)
	for i, l := range r.listeners {
		if l.watch != nil {
			continue
		}
		got := r.takeChanges(l)
		var want []changeAt
		for _, at := range r.spots(l, r.world.Entities()...) {
			change, changed := r.seen[at].Since(before[at])
			if heard, ok := find(got, at); r.lapsed[at] {
				// It may or may not include what happened before the listener came.
				change.OldBase, change.Old, change.Created, changed = heard.OldBase, heard.Old, heard.Created, ok
			} else if before[at].Unsettled {
				// No base was stored, and storing the first is no event by itself.
				change.OldBase, changed = heard.OldBase, changed && (ok || change.Old != change.New)
			}
			if changed {
				want = append(want, changeAt{at, change})
			}
		}
		sameList(r, fmt.Sprint("changes for listener ", i), got, want)
	}
	for _, at := range r.echoes {
		_ = r.world.SetBase(at.entity, at.name, 7)
	}
	r.echoes = nil
	clear(r.lapsed)
	r.compareWatches()
	r.compareHappenings()
}

// compareWatches uses each Watch as a replica would: it copies the listed entities, and must then be right about all.
func (r *rig) compareWatches() {
	naive := r.world.Read()
	for _, l := range r.listeners {
		if l.watch == nil {
			continue
		}
		var listed []model.Entity
		for _, a := range l.watch.Take() {
			if a.Alive() {
				listed = append(listed, r.entityOf(a))
			}
		}
		sameList(r, "the order of a watch", listed, slices.DeleteFunc(r.world.Entities(), func(e model.Entity) bool { return !slices.Contains(listed, e) }))
		r.copyValues(l, listed)
		for _, at := range r.spots(l, r.world.Entities()...) {
			r.sameBits("a watch's copy", at, l.copied[at], r.see(naive, at).Value)
		}
	}
}

func (r *rig) copyValues(l *listener, entities []model.Entity) {
	for _, at := range r.spots(l, entities...) {
		mask, _ := r.masks(at.query)
		l.copied[at] = r.sheets[at.entity].Query(r.ids[at.name], mask)
	}
}

type changeAt struct {
	at spot
	model.Change
}

func (c changeAt) String() string { return fmt.Sprintf("%v: %+v", c.at, c.Change) }

func find(changes []changeAt, at spot) (model.Change, bool) {
	if i := slices.IndexFunc(changes, func(c changeAt) bool { return c.at == at }); i >= 0 {
		return changes[i].Change, true
	}
	return model.Change{}, false
}

func (r *rig) takeChanges(l *listener) (changes []changeAt) {
	heard := l.heard
	if l.heard = nil; l.tracker != nil {
		heard = l.tracker.Changes()
		defer l.tracker.Clear()
	}
	for _, c := range heard {
		at := spot{entity: r.entityOf(c.Entity), name: r.engine.Name(c.Attribute)}
		for _, key := range l.keys {
			if mask, _ := r.masks(key.query); mask == c.Query {
				at.query = key.query
			}
		}
		changes = append(changes, changeAt{at, model.Change{OldBase: c.OldBase, Base: c.Base, Old: c.Old, New: c.New, Created: c.Created}})
	}
	return changes
}
