package model

import (
	"math"

	"github.com/archegauge/arche-gauge/gauge"
)

// An optional is a number that may be absent, and is 0 then.
type optional struct {
	x  float64
	ok bool
}

func ifFinite(x float64) optional {
	if !finite(x) {
		return optional{}
	}
	return optional{x, true}
}

// bounds are the min and max in force.
type bounds struct{ lo, hi optional }

// resolveBounds deals with a min above the max.
func resolveBounds(def gauge.Attribute, lo, hi optional) bounds {
	switch {
	case !lo.ok || !hi.ok || lo.x <= hi.x:
		return bounds{lo, hi}
	case def.Pool != "":
		return bounds{lo, lo}
	}
	return bounds{}
}

func (b bounds) clamp(x float64) float64 {
	if b.lo.ok {
		x = max(x, b.lo.x)
	}
	if b.hi.ok {
		x = min(x, b.hi.x)
	}
	return plain(x)
}

// stops reports whether x has overflowed on a side that has a bound.
func (b bounds) stops(x float64) bool { return math.IsInf(x, 0) && finite(b.clamp(x)) }

// clampBase clamps a base, unless it is only an offset to a formula.
func (b bounds) clampBase(def gauge.Attribute, x float64) float64 {
	if def.Formula != "" && def.Pool == "" {
		return plain(x)
	}
	return b.clamp(x)
}

// currentBase returns the base as it reads: for a pool, with its policy applied.
func currentBase(def gauge.Attribute, s stored, b bounds) optional {
	if def.Pool == "" {
		return optional{s.base, s.hasBase}
	}
	if !b.hi.ok && !s.hasBase {
		return optional{}
	}
	if !b.hi.ok {
		return optional{b.clampBase(def, s.base), true}
	}
	x, m := s.base, b.hi.x
	switch {
	case !s.hasBase:
		x = m
	case !s.anchored || def.Pool == gauge.PoolClamp || m == s.oldMax:
	case def.Pool == gauge.PoolRatio && s.oldMax <= 0:
	case x == s.oldMax:
		x = m
	case def.Pool == gauge.PoolRatio:
		if x = float64(x*m) / s.oldMax; !finite(x) {
			x = s.base * (m / s.oldMax)
		}
	default:
		x += m - s.oldMax
	}
	if x = b.clampBase(def, x); !finite(x) {
		x = b.clampBase(def, s.base)
	}
	return optional{x, true}
}

// anchor makes the present max of the entities' new pools the one their policies
// start from. All are read before any is stored, since one max may read another's pool.
func (w *World) anchor(entities ...Entity) {
	r := w.Read()
	maxima := map[place]optional{}
	for _, e := range entities {
		for name, state := range w.entities[e].stored {
			if w.definition(e, name).Pool == "" {
				maxima[place{entity: e, name: name}] = optional{}
			} else if !state.anchored && !state.waiting {
				maxima[place{entity: e, name: name}] = r.bounds(e, name).hi
			}
		}
	}
	for p, m := range maxima {
		state := w.entities[p.entity].stored[p.name]
		state.oldMax, state.anchored = m.x, m.ok
		state.waiting = !m.ok && w.definition(p.entity, p.name).Pool != ""
		w.entities[p.entity].stored[p.name] = state
	}
}

// settle works out every pool, then stores them all.
func (w *World) settle() {
	r := w.Read()
	next := map[place]stored{}
	for e, s := range w.entities {
		for name, state := range s.stored {
			def := w.definition(e, name)
			if def.Pool == "" {
				continue
			}
			if b := r.bounds(e, name); b.hi.ok {
				base := currentBase(def, state, b).x
				next[place{entity: e, name: name}] = stored{base: base, hasBase: true, oldMax: b.hi.x, anchored: true, leftAt: state.leftAt}
			}
		}
	}
	for p, state := range next {
		w.entities[p.entity].stored[p.name] = state
	}
}
