package model

import (
	"math"

	"github.com/archegauge/arche-gauge/gauge"
)

// A Write is one evaluated line of an instant, for one entity.
type Write struct {
	Entity    Entity
	Attribute string
	Op        gauge.Op
	Amount    float64
}

// commit makes the writes of one part, or none of them.
func (w *World) commit(writes []Write) error {
	r := w.Read()
	raw := map[place]float64{}
	for _, write := range writes {
		p := place{entity: write.Entity, name: write.Attribute}
		x, ok := raw[p]
		if !ok {
			x = r.clampedBase(p.entity, p.name)
		}
		raw[p] = operate(write.Op, x, write.Amount)
		fine := finite(raw[p]) && finite(write.Amount) || r.stopsAtBound(p, raw[p])
		if !fine || !w.writable(p.entity, p.name) {
			return ErrRefused
		}
	}
	for p, x := range raw {
		raw[p] = nearestFinite(x)
	}
	w.store(raw)
	return nil
}

// stopsAtBound reports whether x has overflowed, and a bound of the base stands in its way.
func (r *Reading) stopsAtBound(p place, x float64) bool {
	return math.IsInf(x, 0) && finite(r.bounds(p.entity, p.name).clampBase(r.w.definition(p.entity, p.name), x))
}

func nearestFinite(x float64) float64 { return max(-math.MaxFloat64, min(x, math.MaxFloat64)) }

// asReported returns writes as a game is told of them, which is never with an infinite amount.
func asReported(writes []Write) (reported []Write) {
	for _, write := range writes {
		write.Amount = nearestFinite(write.Amount)
		reported = append(reported, write)
	}
	return reported
}

// operate returns what "OP x" makes of a base, a variable or a time.
func operate(op gauge.Op, base, x float64) float64 {
	switch op {
	case gauge.Add:
		return base + x
	case gauge.Subtract:
		return base - x
	case gauge.Multiply:
		return base * x
	case gauge.Divide:
		return base / x
	}
	return x
}

// clampedBase returns the base from which a write starts.
func (r *Reading) clampedBase(e Entity, name string) float64 {
	def, b := r.w.definition(e, name), r.bounds(e, name)
	base := currentBase(def, r.w.sheet(e).stored[name], b)
	if !base.ok {
		return 0
	}
	return b.clampBase(def, base.x)
}

// store writes bases, then clamps them all by the bounds that result.
func (w *World) store(raw map[place]float64) {
	next := map[place]stored{}
	for p, x := range raw {
		next[p] = w.entities[p.entity].stored[p.name]
		if def := w.definition(p.entity, p.name); w.fixedBounds(def) {
			x = w.Read().bounds(p.entity, p.name).clampBase(def, x)
		}
		w.entities[p.entity].stored[p.name] = stored{base: plain(x), hasBase: true}
	}
	r := w.Read()
	for p, state := range next {
		def, b := w.definition(p.entity, p.name), r.bounds(p.entity, p.name)
		state.base, state.hasBase, state.waiting = b.clampBase(def, raw[p]), true, state.waiting && !b.hi.ok
		if def.Pool != "" && b.hi.ok {
			state.oldMax, state.anchored = b.hi.x, true
		}
		next[p] = state
	}
	for p, state := range next {
		w.entities[p.entity].stored[p.name] = state
	}
}

// fixedBounds reports whether no write can move an attribute's bounds. Its
// base is then never seen unclamped, not even by the bounds of another.
func (r *rules) fixedBounds(def gauge.Attribute) bool {
	_, fixedMin := r.constant(def.Min)
	_, fixedMax := r.constant(def.Max)
	return (fixedMin || !given(def.Min)) && (fixedMax || !given(def.Max))
}

// SetBase is the instant "name = x".
func (w *World) SetBase(e Entity, name string, x float64) error {
	if !finite(x) {
		return ErrRefused
	}
	return w.commit([]Write{{e, name, gauge.Override, x}})
}
