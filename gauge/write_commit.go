package gauge

import (
	"fmt"
	"math"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// This file is the general way to write bases. Say Health is 90 with a max of MaxHealth, and one part has
//
//	Health += 30
//	MaxHealth += 10
//	Health -= 5
//
// Each write is first staged: Health becomes a target that starts from 90 and is wanted at 115.
// If any write fails, nothing has changed. Then all targets are stored unclamped, the bounds are
// worked out again, and Health is clamped once, by the new MaxHealth.

// A writer is the scratch space for writing bases.
type writer struct {
	starting []startingPool
	settling []poolRef
	targets  []target
	// targetOf has the position of each write's target.
	targetOf []int
	index    arena.Index[baseKey]
	quick    [mostQuickWrites]quickWrite
}

type baseKey struct {
	slot uint32
	attr ID
}

// Hash is for [arena.Index].
func (k baseKey) Hash() uint32 { return key{attr: k.attr}.on(k.slot).Hash() }

// A target is one base that is being written.
type target struct {
	baseKey
	def *compile.Definition
	// limits are the bounds of the base before the writes.
	limits                calc.Bounds
	before, wanted, after float64
	lastMax               float64
	overridden            bool
}

// commitSeveral is commit for all but one write to a base whose bounds are at rest.
func (e *Engine) commitSeveral(writes []act.Write) error {
	if !e.takesNoShortcuts && e.commitQuickly(writes) {
		return nil
	}
	return e.commitAny(writes)
}

func (e *Engine) commitAny(writes []act.Write) error {
	w := &e.writer
	w.start()
	for i := range writes {
		if err := e.stage(&writes[i]); err != nil {
			return e.attributes(writes[i].Entity.Slot()).fail(err)
		}
	}
	for i := range w.targets {
		w.targets[i].wanted = largestFinite(w.targets[i].wanted)
	}
	e.storeTargets(w.targets)
	for i := range writes {
		write := &writes[i]
		t := &w.targets[w.targetOf[i]]
		write.Amount = largestFinite(write.Amount)
		write.Before = t.before
		write.Wanted = positiveZero(t.wanted)
		write.After = positiveZero(t.after)
		write.IsOverridden = t.overridden
	}
	return nil
}

// largestFinite turns an overflow into the nearest number that the game can be given.
func largestFinite(x float64) float64 { return min(max(x, -math.MaxFloat64), math.MaxFloat64) }

// stage applies a write to its target in scratch space.
func (e *Engine) stage(w *act.Write) error {
	k := baseKey{w.Entity.Slot(), w.Attr}
	at, isNew := e.writer.index.Number(k)
	w.IsRepeat = !isNew
	if isNew {
		if err := e.admit(k.slot, k.attr); err != nil {
			return err
		}
		d := e.definitionOf(k.slot, k.attr)
		limits := e.limitsOf(k.slot, k.attr, d)
		start := e.baseWithin(k, d, limits)
		e.writer.targets = append(e.writer.targets, target{baseKey: k, def: d, limits: d.BoundsOfBase(limits), before: start, wanted: start})
	}
	e.writer.targetOf = append(e.writer.targetOf, at)
	if w.Op == Increased || w.Op == More || w.Op > Override {
		return fault.Invalidf("%s: a base cannot be written with %q", e.rules.Name(k.attr), w.Op)
	}
	t := &e.writer.targets[at]
	t.wanted = act.Operate(w.Op, t.wanted, w.Amount)
	t.overridden = t.overridden || w.Op == Override
	// An overflow stops at the bound, if there is one. An amount of −Inf is no overflow, but such as log(0).
	_, stops := t.limits.Stop(t.wanted)
	isOverflow := stops && w.Amount > math.Inf(-1) && (w.Op != Divide || w.Amount != 0)
	if !isOverflow && (!num.Finite(t.wanted) || !num.Finite(w.Amount)) {
		return fmt.Errorf("%s %s %v: the result is %w", e.rules.Name(k.attr), w.Op, w.Amount, ErrNotFinite)
	}
	return nil
}

func (w *writer) start() {
	w.index.Empty()
	w.targets = w.targets[:0]
	w.targetOf = w.targetOf[:0]
}

// clampedBase returns the base that a write starts from: a plain 0 if there is none.
func (e *Engine) clampedBase(k baseKey, d *compile.Definition) float64 {
	return e.baseWithin(k, d, e.limitsOf(k.slot, k.attr, d))
}

// baseWithin is clampedBase for a caller that has the bounds.
func (e *Engine) baseWithin(k baseKey, d *compile.Definition, limits calc.Bounds) float64 {
	base := e.stored(k.slot, k.attr, storedNode)
	switch {
	case d.Pool != calc.NoPool:
		base = d.Pool.Apply(base, e.stored(k.slot, k.attr, lastMaxNode), limits)
	case !isNone(base):
		base = d.ClampBase(base, limits)
	}
	return positiveZero(calc.OrZero(base))
}

// storeTargets writes each wanted base, clamped once by the bounds as they
// stand after all the writes. That settles the pools among them.
func (e *Engine) storeTargets(targets []target) {
	boundsMayMove := false
	for i := range targets {
		t := &targets[i]
		t.after = t.wanted
		if t.def.FixedBounds() {
			t.after = t.def.ClampBase(t.wanted, t.def.Limits)
		} else {
			boundsMayMove = true
		}
		e.storeBase(t.slot, t.attr, t.after)
		if t.def.Pool != calc.NoPool { // Without a last max its policy does nothing, so other bounds read it as written.
			t.lastMax = e.stored(t.slot, t.attr, lastMaxNode)
			e.setStored(t.slot, t.attr, lastMaxNode, none())
		}
	}
	if !boundsMayMove {
		return
	}
	for i := range targets {
		t := &targets[i]
		if t.def.FixedBounds() {
			continue
		}
		limits := e.limitsOf(t.slot, t.attr, t.def)
		t.after = t.def.ClampBase(t.wanted, limits)
		if num.Finite(limits.Max) {
			t.lastMax = limits.Max
		}
	}
	for i := range targets {
		t := &targets[i]
		e.storeBase(t.slot, t.attr, t.after)
		if t.def.Pool != calc.NoPool {
			e.setStored(t.slot, t.attr, lastMaxNode, t.lastMax)
		}
	}
}
