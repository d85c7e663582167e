package gauge

import (
	"cmp"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/tags"
)

// This file is all that the values need of what lies above them: of the executor, of the
// observers and of a sandbox. The values call nothing else there.

// entity returns a handle as the executor has it, and handleFor is the way back.
func (h handle) entity() act.Entity { return act.EntityAt(h.slot, h.stamp) }

func handleFor(entity act.Entity) handle { return handle{entity.Slot(), entity.Stamp()} }

// reach reports whether an entity is alive. In a sandbox it has the entity copied, if that is yet to be done.
func (e *Engine) reach(entity act.Entity) bool { return e.exec.Reach(entity) }

// scopeOf returns what names mean in a modifier of an effect's instance.
func (e *Engine) scopeOf(slot uint32, query tags.Mask, instance uint32) scope {
	s := scope{target: slot, query: query}
	if instance != 0 {
		s.roles, s.numbers = e.exec.Scope(instance)
	}
	return s
}

// stacksOf is stacks(name), for a node that is being made.
func (e *Engine) stacksOf(slot uint32, name ID) float64 { return e.exec.Stacks(slot, name) }

// readsStacks is for some names whose stacks have nodes from now on.
func (e *Engine) readsStacks(names nameFilter) { e.exec.ToldStacks |= uint64(names) }

// built is for an entity that has just been given nodes. One that is built anew still has its effects, and those that watch it.
func (e *Engine) built(slot uint32) {
	e.exec.Seat(e.handleOf(slot).entity(), e.blueprintOf(slot))
	if !e.exec.HasActor(slot) {
		return
	}
	for name, stacks := range e.exec.AllStacks(slot) {
		e.storeStacks(slot, name, stacks)
	}
	e.exec.Rebuilt(slot)
}

// rerouted is for when a name may lead to another cell: cells or rows lie elsewhere, an entity is gone, or an alias has other sources.
func (e *Engine) rerouted() { e.exec.DropBookmarks() }

// turned is for a becomes of a template that is no longer as it was at the last check.
func (e *Engine) turned(holder handle, condition int, truth bool) {
	e.exec.Turned(holder.entity(), condition, truth)
}

// alarmed is the graph's callback for nodes that the condition of some effect reads.
func (e *Engine) alarmed(id, row uint32, lanes uint64) {
	b := e.blocks[id]
	if b.key(row).kind == sentryNode {
		e.queueSentries(sentryRef{id, row, lanes})
		return
	}
	for lane := range blocks.EachLane(lanes) {
		e.exec.Moved(b.handles[lane].slot, b.key(row).attr)
	}
}

// eachGuarded calls visit with each condition that an entity's sentry looks after, and what its names mean.
func (e *Engine) eachGuarded(slot uint32, visit func(condition *compile.Formula, s scope)) {
	e.exec.EachGuarded(slot, func(condition *compile.Formula, instance uint32, query tags.Mask) {
		visit(condition, e.scopeOf(slot, query, instance))
	})
}

// challenged is for an entity whose sentry counts a true condition.
func (e *Engine) challenged(slot uint32) { e.exec.Challenged(slot) }

// wentStale is the graph's callback for armed nodes: the values that listeners hear of, and the bounds of pools.
func (e *Engine) wentStale(id, row uint32, lanes uint64) {
	b := e.blocks[id]
	switch k := b.key(row); {
	case k.kind == valueNode:
		e.journalNodes(b, row, lanes, false)
	case b.isAnnex:
		e.queuePool(b.handles[0].slot, k.attr)
	default:
		e.queuePools(poolRef{id, k.attr, lanes})
	}
}

// created is for an attribute that a write has just made.
func (e *Engine) created(slot uint32, attr ID) {
	if e.observers.any() && !e.observers.rebuilding {
		e.journalCreation(slot, attr)
	}
}

// isWatched reports whether some Watch has to be told when a value moves.
func (e *Engine) isWatched(k *key) bool {
	if !e.watchedNames.mayHave(k.attr) {
		return false
	}
	return slices.ContainsFunc(e.observers.watches, func(w *Watch) bool { return w.covers(k) })
}

// moved is for some lanes of a row that have new values. A stale cell keeps its old value until it is evaluated, so writes need not save it.
func (e *Engine) moved(b *block, row uint32, lanes uint64) {
	for _, w := range e.observers.watches {
		if lanes != 0 && w.covers(b.key(row)) {
			w.noteMoved(b, lanes)
		}
	}
}

// vacated is for a lane that is about to be another entity's.
func (e *Engine) vacated(b *block, lane uint) {
	for _, w := range e.observers.watches {
		w.vacate(b, lane)
	}
}

// revised is for an entity that is no longer the same in all respects.
func (e *Engine) revised(slot uint32) {
	if e.saver.hasher != nil {
		e.saver.hasher.add(slot)
	}
}

// touchesCleared is for when no entity counts as touched any more.
func (e *Engine) touchesCleared() { e.exec.StartEpoch() }

// renamed is for an entity that has a new owner id.
func (e *Engine) renamed(h handle) { e.observers.list(h) }

// isSandbox reports whether the engine holds copies of another's entities.
func (e *Engine) isSandbox() bool { return e.origin != nil }

// isTrial reports whether what happens now is not for real, or has been seen before.
func (e *Engine) isTrial() bool { return e.isSandbox() || e.observers.silent > 0 }

// isRunningLines reports whether the executor is in the middle of a list.
func (e *Engine) isRunningLines() bool { return e.exec.Busy() }

// issuer returns the engine that handles name: for a sandbox, the real one.
func (e *Engine) issuer() *Engine {
	if e.origin != nil {
		return e.origin.engine.issuer()
	}
	return e
}

// original returns the real entity that a sandbox's copy stands for, or else the entity itself.
func (a Attributes) original() Attributes {
	if o := a.engine.origin; o != nil {
		return cmp.Or(o.entities[a.handle], a)
	}
	return a
}

// lockOriginal keeps the real engine from being written, with +1, while a sandbox runs game code that can reach it. -1 undoes that.
func (e *Engine) lockOriginal(n int32) {
	if e.origin != nil {
		e.origin.engine.calling.Add(n)
	}
}
