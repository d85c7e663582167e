package gauge

import "github.com/archegauge/arche-gauge/internal/base/num"

// A policy is a compiled [Pool].
type policy uint8

const (
	noPool policy = iota
	keepBase
	keepRatio
	keepMissing
)

// ofPool returns b with a max below the min raised to it.
func (b bounds) ofPool() bounds {
	if b.max < b.min {
		b.max = b.min
	}
	return b
}

// apply returns a pool's base after its max moved from lastMax to limits.max.
// Either of base and lastMax may be NaN for "none".
func (p policy) apply(base, lastMax float64, limits bounds) float64 {
	moved := base
	switch m := limits.max; {
	case !num.Finite(m):
	case isNone(base):
		return m
	case isNone(lastMax), m == lastMax, p == keepBase, p == keepRatio && lastMax <= 0:
	case base == lastMax:
		return m // a full pool stays exactly full, which rounding would not promise
	case p == keepMissing:
		moved = base + (m - lastMax)
	default:
		// Multiplying first is exact for whole numbers, so they come back as they were.
		if moved = float64(base*m) / lastMax; !num.Finite(moved) {
			moved = float64(base * (m / lastMax))
		}
	}
	if moved = limits.clamp(moved); !num.Finite(moved) {
		return limits.clamp(base)
	}
	return moved
}

// A poolRef names a pool of an entity, and carries its new state during a settle.
type poolRef struct {
	handle
	attr      ID
	base, max float64
}

// startPools takes the max of each pool queued from a position on as the one
// its policy starts from. All are worked out first, since one may read another.
func (e *Engine) startPools(first int) {
	end := len(e.unsettled)
	for i := first; i < end; i++ {
		p := e.unsettled[i]
		limits := e.limitsOf(p.slot, p.attr, e.definitionOf(p.slot, p.attr))
		e.unsettled[i].max = limits.max
	}
	for i := first; i < end; i++ {
		if p := e.unsettled[i]; num.Finite(p.max) {
			e.setStored(p.slot, p.attr, lastMaxNode, p.max)
		}
	}
}

// queuePool has a pool settled at the next chance. From then on its bound
// nodes are armed, and queue it whenever they go stale.
func (e *Engine) queuePool(slot uint32, attr ID) {
	e.unsettled = append(e.unsettled, poolRef{handle: e.handleOf(slot), attr: attr})
}

// poolBase returns what a pool's base reads as within the given bounds.
func (e *Engine) poolBase(slot uint32, attr ID, d *definition, limits bounds) float64 {
	return d.pool.apply(e.stored(slot, attr, storedNode), e.stored(slot, attr, lastMaxNode), limits)
}

// settlePools stores the policy of each queued pool. All are worked out
// before any is stored, so their order does not matter.
func (e *Engine) settlePools() {
	settled := e.settling[:0]
	for _, p := range e.unsettled {
		if !e.isAlive(p.handle) {
			continue
		}
		d := e.definitionOf(p.slot, p.attr)
		if d.pool == noPool {
			continue
		}
		limits := e.limitsOf(p.slot, p.attr, d)
		for kind, f := range d.boundFormulas {
			if f != nil {
				ref := e.materialise(p.slot, key{attr: p.attr, kind: kind})
				e.graph.Blocks[ref.Block()].Armed |= ref.Mask()
			}
		}
		if num.Finite(limits.max) {
			p.base, p.max = e.poolBase(p.slot, p.attr, d, limits), limits.max
			settled = append(settled, p)
		}
	}
	e.unsettled, e.settling = e.unsettled[:0], settled
	for _, p := range settled {
		e.setStored(p.slot, p.attr, storedNode, positiveZero(p.base))
		e.setStored(p.slot, p.attr, lastMaxNode, p.max)
	}
}
