package model

import "github.com/archegauge/arche-gauge/tags"

// A Sight is what a listener last knew of an attribute under a query.
type Sight struct {
	Exists      bool
	Base, Value float64
	Unsettled   bool // a pool with no base yet, whose Base is what it reads as
}

// See returns an attribute as a change event would give it now.
func (r *Reading) See(e Entity, name string, query tags.Mask) Sight {
	if !r.w.Has(e, name) {
		return Sight{}
	}
	state := r.w.entities[e].stored[name]
	sight := Sight{Exists: true, Base: state.base, Value: r.Value(e, name, query)}
	if !state.hasBase && r.w.definition(e, name).Pool != "" {
		sight.Unsettled, sight.Base = true, r.Base(e, name)
	}
	return sight
}

// A Change is the difference between two sights of one attribute.
type Change struct {
	OldBase, Base, Old, New float64
	Created                 bool
}

// Since returns the event that takes a listener from before to s, if there is one.
func (s Sight) Since(before Sight) (Change, bool) {
	if s.Exists && !before.Exists {
		return Change{s.Base, s.Base, s.Value, s.Value, true}, true
	}
	return Change{before.Base, s.Base, before.Value, s.Value, false}, s.Base != before.Base || s.Value != before.Value
}
