package model

import (
	"maps"
	"slices"
)

// Bases is a bases save: the bases by attribute, by owner.
type Bases map[string]map[string]savedBase

// A savedBase is a number, and what it was. One that is neither of the two was written by the game.
type savedBase struct {
	x                   float64
	isDefault, isOffset bool
}

// SaveBases returns the bases of every entity that has an owner.
func (w *World) SaveBases() Bases {
	r, save := w.Read(), Bases{}
	for e, s := range w.entities {
		if s.owner == "" {
			continue
		}
		save[s.owner] = map[string]savedBase{}
		t := w.templates[s.template]
		for name, state := range s.stored {
			def := w.definition(e, name)
			if !state.hasBase || t.followsDefaults && def.Pool == "" && w.isDefault(t.attributes[name], state) {
				continue
			}
			if def.Pool != "" && !state.waiting {
				state.base = r.clampedBase(e, name)
			}
			base := savedBase{x: state.base, isOffset: def.Formula != ""}
			base.isDefault = w.isDefault(t.attributes[name], state) || state.leftAt == optional{state.base, true}
			save[s.owner][name] = base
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
		all := w.entities[p.entity].stored
		all[p.name] = stored{base: x, hasBase: true, leftAt: all[p.name].leftAt}
	}
	for _, c := range w.rises() { // noted, and not fired
		w.inChain(func() { w.takeEvery(c) })
	}
	return restored, nil
}

// rewind gives an entity its template's defaults and the saved bases on top.
// A created attribute outlasts that only if something still defines or modifies it.
func (w *World) rewind(e Entity, bases map[string]savedBase) {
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
	for name, base := range bases {
		hasFormula := w.definition(e, name).Formula != ""
		if hasFormula && base.isDefault && !base.isOffset {
			continue // the formula has taken the place of the default
		}
		if fresh := w.authored(w.templates[s.template].attributes[name]); !hasFormula && base.isOffset {
			base.x = nearestFinite(base.x + fresh.base) // a default has taken the place of the formula
		}
		state := stored{base: base.x, hasBase: true, waiting: true}
		if base.isDefault && !base.isOffset {
			state.leftAt = optional{base.x, true}
		}
		s.stored[name] = state
	}
}

// Export leaves of the world what arrives when a group is exported to an empty engine. The
// others are gone without a trace, and an effect that ends with one of them ends on arrival.
func (w *World) Export(group []Entity) {
	maps.DeleteFunc(w.entities, func(e Entity, _ *sheet) bool { return !slices.Contains(group, e) })
	w.effects = w.where(func(in *instance) bool { return w.Alive(in.target) })
	clear(w.lives)
	w.events = slices.DeleteFunc(w.events, func(event EffectEvent) bool { return !w.Alive(event.Target) })
	w.uses = slices.DeleteFunc(w.uses, func(event AbilityEvent) bool { return !w.Alive(event.Entity) })
	w.ForgetLog()
	for _, in := range w.where(func(in *instance) bool { return in.endsWith != 0 && !w.Alive(in.endsWith) }) {
		w.inChain(func() { w.end(in, RoleDied) })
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
