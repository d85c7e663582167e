package model

import (
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
)

// A Modifier is a modifier on an entity. The template's have no handle and no source.
type Modifier struct {
	gauge.Modifier
	Handle   Handle
	Source   string
	Disabled bool
}

// writable reports whether a write may reach the attribute.
func (w *World) writable(e Entity, name string) bool {
	return w.Alive(e) && (w.Has(e, name) || !w.templates[w.entities[e].template].strict)
}

// create makes the attribute exist.
func (s *sheet) create(name string) {
	if _, ok := s.stored[name]; !ok {
		s.stored[name] = stored{}
	}
}

// Add adds modifiers as a unit, and returns the handle of the last.
func (w *World) Add(e Entity, source string, set ...gauge.Modifier) (Handle, error) {
	s := w.entities[e]
	if s == nil {
		return 0, ErrRefused
	}
	before := s.dropped
	for _, m := range set {
		if !w.writable(e, m.Attribute) {
			s.dropped++
		}
	}
	if s.dropped > before {
		return 0, ErrRefused
	}
	var h Handle
	for _, m := range set {
		h = Handle(w.nextSerial())
		s.create(m.Attribute)
		s.modifiers = append(s.modifiers, Modifier{Modifier: m, Handle: h, Source: source})
	}
	return h, nil
}

// Modifiers returns the modifiers of e's template that it still has, then those added.
func (w *World) Modifiers(e Entity) []Modifier {
	s := w.sheet(e)
	var all []Modifier
	for _, m := range w.templates[s.template].modifiers {
		all = append(all, Modifier{Modifier: m})
	}
	for _, gone := range s.removed {
		if i := slices.IndexFunc(all, func(m Modifier) bool { return w.Equal(m.Modifier, gone) }); i >= 0 {
			all = slices.Delete(all, i, i+1)
		}
	}
	return append(all, s.modifiers...)
}

// Equal reports whether two modifiers say the same.
func (w *World) Equal(a, b gauge.Modifier) bool {
	x, fixedA := w.constant(a.Value)
	y, fixedB := w.constant(b.Value)
	return a.Attribute == b.Attribute && a.Op == b.Op && a.Priority == b.Priority && a.When == b.When && a.Group == b.Group &&
		(a.Value.String() == b.Value.String() || fixedA && fixedB && x == y) && w.Mask(a.Tags) == w.Mask(b.Tags)
}

// Remove removes the modifiers that match, and returns how many there were.
func (w *World) Remove(e Entity, match func(Modifier) bool) int {
	s, n := w.sheet(e), 0
	for _, m := range w.Modifiers(e) {
		if !match(m) {
			continue
		}
		n++
		if m.Handle == 0 {
			s.removed = append(s.removed, m.Modifier)
		} else {
			s.modifiers = slices.DeleteFunc(s.modifiers, func(x Modifier) bool { return x.Handle == m.Handle })
		}
	}
	return n
}

// SetEnabled switches the added modifiers that match, and returns how many there are.
func (w *World) SetEnabled(e Entity, match func(Modifier) bool, on bool) int {
	s, n := w.sheet(e), 0
	for i, m := range s.modifiers {
		if match(m) {
			s.modifiers[i].Disabled = !on
			n++
		}
	}
	return n
}

// ResetBase drops the untagged constant += modifiers and sets the base.
func (w *World) ResetBase(e Entity, name string, x float64) error {
	if !finite(x) || !w.writable(e, name) {
		return ErrRefused
	}
	w.Remove(e, func(m Modifier) bool {
		_, constant := w.constant(m.Value)
		return m.Attribute == name && m.Op == gauge.Add && m.Tags == "" && m.When == "" && m.Group == "" && constant
	})
	return w.SetBase(e, name, x)
}

// Define replaces the definition of an attribute, and those of its parts, on
// one entity, and writes the base if the row has one.
func (w *World) Define(e Entity, row gauge.Attribute) error {
	rows := withParts(map[string]gauge.Attribute{row.Name: row})
	for name := range rows {
		if !w.writable(e, name) {
			return ErrRefused
		}
	}
	s := w.entities[e]
	for name, def := range rows {
		s.create(name)
		s.defined[name] = def
	}
	w.anchor(e)
	if state := w.authored(row); state.hasBase {
		return w.SetBase(e, row.Name, state.base)
	}
	return nil
}
