package gauge

import (
	"fmt"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// A Write is one change to a base.
type Write struct {
	Entity    Attributes
	Attribute ID
	// Op is [Override], [Add], [Subtract], [Multiply] or [Divide].
	Op     Op
	Amount float64

	// These are filled in when the write is made, and are the same for all
	// writes of an instant to one base. Before is the base as it was clamped
	// before the instant, Wanted what the writes made of it, and After what was
	// stored. Wanted − After is the overheal, or the overkill if negative.
	Before, Wanted, After float64

	target int
}

// A writer is the scratch space for writing bases.
type writer struct {
	starting []startingPool
	settling []poolRef
	targets  []target
	index    map[baseKey]int
	quick    [searchWrites]quickWrite
	indexed  bool // there are too many writes to search
}

type baseKey struct {
	slot uint32
	attr ID
}

// A target is one base that is being written.
type target struct {
	baseKey
	def                   *definition
	before, wanted, after float64
	lastMax               float64
}

// searchWrites is the most writes for which searching beats a map.
const searchWrites = 16

// commit makes all the writes or none.
func (e *Engine) commit(writes []Write) error {
	if len(writes) == 0 || e.commitQuickly(writes) {
		return nil
	}
	return e.commitAll(writes)
}

func (e *Engine) commitAll(writes []Write) error {
	w := &e.writer
	w.start(len(writes))
	for i := range writes {
		if err := e.stage(&writes[i]); err != nil {
			return writes[i].Entity.fail(err)
		}
	}
	e.storeTargets(w.targets)
	for i := range writes {
		t := &w.targets[writes[i].target]
		writes[i].Before, writes[i].Wanted, writes[i].After = t.before, positiveZero(t.wanted), positiveZero(t.after)
	}
	return nil
}

// write returns what an operation makes of a base, or NaN if it is not one for bases.
func (op Op) write(base, amount float64) float64 {
	switch op {
	case Subtract:
		return base - amount
	case Add:
		return base + amount
	case Override:
		return amount
	case Multiply:
		return float64(base * amount)
	case Divide:
		return base / amount
	}
	return none()
}

// stage applies a write to its target in scratch space.
func (e *Engine) stage(w *Write) error {
	if err := e.checkEntity(w.Entity); err != nil {
		return err
	}
	k := baseKey{w.Entity.slot, w.Attribute}
	if w.target = e.writer.find(k); w.target < 0 {
		if err := e.admit(k.slot, k.attr); err != nil {
			return err
		}
		d := e.definitionOf(k.slot, k.attr)
		start := e.clampedBase(k, d)
		w.target = e.writer.add(target{baseKey: k, def: d, before: start, wanted: start})
	}
	x := &e.writer.targets[w.target].wanted
	if w.Op == Increased || w.Op == More || w.Op > Override {
		return invalid(fmt.Sprintf("%s: a base cannot be written with %q", e.Name(k.attr), w.Op))
	}
	if *x = w.Op.write(*x, w.Amount); !num.Finite(*x) || !num.Finite(w.Amount) {
		return fmt.Errorf("%s %s %v: the result is %w", e.Name(k.attr), w.Op, w.Amount, ErrNotFinite)
	}
	return nil
}

func (w *writer) start(writes int) {
	for i := 0; w.indexed && i < len(w.targets); i++ {
		delete(w.index, w.targets[i].baseKey)
	}
	w.targets, w.indexed = w.targets[:0], writes > searchWrites
	if w.indexed && w.index == nil {
		w.index = map[baseKey]int{}
	}
}

func (w *writer) find(k baseKey) int {
	if w.indexed {
		return w.index[k] - 1
	}
	for i := range w.targets {
		if w.targets[i].baseKey == k {
			return i
		}
	}
	return -1
}

func (w *writer) add(t target) int {
	w.targets = append(w.targets, t)
	if w.indexed {
		w.index[t.baseKey] = len(w.targets)
	}
	return len(w.targets) - 1
}

// clampedBase returns the base that a write starts from: a plain 0 if there is none.
func (e *Engine) clampedBase(k baseKey, d *definition) float64 {
	base := e.stored(k.slot, k.attr, storedNode)
	switch {
	case d.Pool != calc.NoPool:
		base = e.poolBase(k.slot, k.attr, d, e.limitsOf(k.slot, k.attr, d))
	case !isNone(base):
		base = d.clampBase(base, e.limitsOf(k.slot, k.attr, d))
	}
	return positiveZero(calc.OrZero(base))
}

// storeTargets writes each wanted base, clamped once by the bounds as they
// stand after all the writes. That settles the pools among them.
func (e *Engine) storeTargets(targets []target) {
	moving := false
	for i := range targets {
		t := &targets[i]
		if t.after = t.wanted; t.def.fixedBounds() {
			t.after = t.def.clampBase(t.wanted, t.def.Limits)
		} else {
			moving = true
		}
		e.storeBase(t.slot, t.attr, t.after)
		if t.def.Pool != calc.NoPool {
			t.lastMax = e.stored(t.slot, t.attr, lastMaxNode)
			e.setStored(t.slot, t.attr, lastMaxNode, none())
		}
	}
	if !moving {
		return
	}
	for i := range targets {
		if t := &targets[i]; !t.def.fixedBounds() {
			limits := e.limitsOf(t.slot, t.attr, t.def)
			if t.after = t.def.clampBase(t.wanted, limits); num.Finite(limits.Max) {
				t.lastMax = limits.Max
			}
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
