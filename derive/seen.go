package derive

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
)

// A sighting is what one write field and its base held at an entity's last sync.
// The struct alone cannot tell whether the base has moved since: an integer
// field shows 50 both for a base of 50 and for one of 50.4.
type sighting struct {
	entity      gauge.Attributes
	base, field float64
}

// sightings has one write field's sighting of each entity, by Attributes.Index.
type sightings []sighting

// of returns nil if the field was never synced with the entity.
func (s sightings) of(a gauge.Attributes) *sighting {
	if a.Index() < len(s) && s[a.Index()].entity == a {
		return &s[a.Index()]
	}
	return nil
}

func (s *sightings) note(a gauge.Attributes, base, field float64) {
	if !a.Alive() {
		return // its index may be another's by now
	}
	for len(*s) <= a.Index() {
		*s = append(*s, sighting{})
	}
	(*s)[a.Index()] = sighting{a, base, field}
}

// writeFor returns the write that carries a field's move from before to now over to its base.
func (f *field) writeFor(a gauge.Attributes, before, now float64) gauge.Write {
	if f.kind != boolean && f.baseMoved(a, before) {
		return gauge.Write{Entity: a, Attribute: f.Attribute, Op: gauge.Add, Amount: now - before}
	}
	return gauge.Write{Entity: a, Attribute: f.Attribute, Op: gauge.Override, Amount: now}
}

// baseMoved reports whether the base has changed since the sync at which the field held before.
func (f *field) baseMoved(a gauge.Attributes, before float64) bool {
	last := f.seen.of(a)
	switch {
	case last == nil:
		return false // the field holds a first value, and no difference
	case last.field != before:
		return a.Base(f.Attribute) != before // the sighting is of another struct
	}
	return a.Base(f.Attribute) != last.base
}

// noteWritten keeps the sighting true for a field that moves again before it is next read.
func (f *field) noteWritten(w gauge.Write, now float64) {
	base := w.Entity.Base(f.Attribute)
	if w.Op == gauge.Add {
		// The field has yet to see the other change, and NaN differs from any base.
		base = math.NaN()
	}
	f.seen.note(w.Entity, base, now)
}

// Forget says that the entity's next struct is a new one. What that holds in its
// write fields is then written as it is, even if the bases have moved since the last Read.
func (b *Binding[T]) Forget(a gauge.Attributes) {
	for i := range b.fields {
		if last := b.fields[i].seen.of(a); last != nil {
			*last = sighting{}
		}
	}
}

// Compact gives back the room that write fields took for a peak of entities.
func (b *Binding[T]) Compact() {
	for i := range b.fields {
		seen := b.fields[i].seen
		for len(seen) > 0 && !seen[len(seen)-1].entity.Alive() {
			seen = seen[:len(seen)-1]
		}
		b.fields[i].seen = slices.Concat(seen)
	}
}
