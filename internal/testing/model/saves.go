package model

import "slices"

// Bases is a bases save: the bases by attribute, by owner.
type Bases map[string]map[string]float64

// SaveBases returns the bases of every entity that has an owner.
func (w *World) SaveBases() Bases {
	r, save := w.Read(), Bases{}
	for e, s := range w.entities {
		if s.owner == "" {
			continue
		}
		save[s.owner] = map[string]float64{}
		for name, state := range s.stored {
			if t := w.templates[s.template]; t.followsDefaults && w.definition(e, name).Pool == "" && w.isDefault(t.attributes[name], state) {
				continue
			}
			if state.hasBase && (state.waiting || w.definition(e, name).Pool == "") {
				save[s.owner][name] = state.base
			} else if state.hasBase {
				save[s.owner][name] = r.clampedBase(e, name)
			}
		}
	}
	return save
}

// LoadBases rewinds the owners that the save has, and returns their entities.
func (w *World) LoadBases(save Bases) ([]Entity, error) {
	var restored []Entity
	for _, e := range w.Entities() {
		if bases, ok := save[w.entities[e].owner]; ok {
			restored = append(restored, e)
			w.rewind(e, bases)
		}
	}
	if len(restored) == 0 {
		return nil, ErrRefused
	}
	r := w.Read()
	clamped := map[place]float64{}
	for _, e := range restored {
		for name, state := range w.entities[e].stored {
			if state.hasBase && w.definition(e, name).Pool == "" {
				clamped[place{entity: e, name: name}] = r.clampedBase(e, name)
			}
		}
	}
	for p, x := range clamped {
		w.entities[p.entity].stored[p.name] = stored{base: x, hasBase: true}
	}
	w.rises() // noted, and not fired
	return restored, nil
}

// rewind gives an entity its template's defaults and the saved bases on top.
// A created attribute outlasts that only if something still defines or modifies it.
func (w *World) rewind(e Entity, bases map[string]float64) {
	s := w.entities[e]
	for name := range s.stored {
		def, inTemplate := w.templates[s.template].attributes[name]
		state := w.authored(def)
		state.waiting = w.definition(e, name).Pool != ""
		s.stored[name] = state
		if !inTemplate && !w.inUse(e, name) && !w.hasEffectOn(e, name) {
			delete(s.stored, name)
		}
	}
	for name, x := range bases {
		s.stored[name] = stored{base: x, hasBase: true, waiting: true}
	}
}

// inUse reports whether a live definition or an added modifier names the attribute.
func (w *World) inUse(e Entity, name string) bool {
	s := w.entities[e]
	_, defined := s.defined[name]
	return defined || slices.ContainsFunc(s.modifiers, func(m Modifier) bool { return m.Attribute == name })
}

func (w *World) hasEffectOn(e Entity, name string) bool {
	for _, in := range w.effects {
		for _, m := range w.spec(in).Modifiers {
			if in.target == e && m.Attribute == name {
				return true
			}
		}
	}
	return false
}
