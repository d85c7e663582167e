package gauge

import (
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// A Checkpoint is a copy of an engine's state in memory, for rollback. The zero value is ready to use.
// Its first use copies the whole state. From then on, taking it again and restoring
// it each cost what has changed and what waits for the next Update, and allocate nothing.
type Checkpoint struct {
	state
	acting act.State
	engine *Engine
	// These are when its entities and its blocks were last equal to the engine's.
	slotsSynced, blocksSynced arena.Moment

	// These tell whether the rules, the subscriptions or the count of queries have changed since.
	edition, subscriptions uint64
	recounts               int
	// Restore needs these to make a replay hear what the first run did.
	events          waitingEvents
	byEntity        map[handle][]*subscription
	byEntityVersion uint64
	// origin is set in a sandbox, and says which entities it had copied.
	origin *origin
}

// Checkpoint copies the state into c, in place of what c held. It may compute stale values
// early, but leaves any report about them to the read or the Update that meets them.
func (e *Engine) Checkpoint(c *Checkpoint) error {
	if e.inGameCode() || e.exec.Busy() {
		return ErrBusy
	}
	if c == nil {
		return fault.Invalid("the checkpoint is nil")
	}
	e.save(c)
	e.deliverReports()
	return nil
}

func (e *Engine) save(c *Checkpoint) {
	if c.engine != e {
		*c = Checkpoint{engine: e, byEntity: map[handle][]*subscription{}}
	}
	if e.isSandbox() {
		e.wakeAll()
		c.origin = e.origin.clone()
	}
	o := &e.observers
	c.edition = e.rules.Edition
	c.subscriptions = o.count
	c.recounts = e.rules.Widening.Resets
	c.events.copyFrom(&o.waitingEvents)
	if c.byEntityVersion != o.byEntityVersion {
		c.byEntityVersion = o.byEntityVersion
		clear(c.byEntity)
		maps.Copy(c.byEntity, o.byEntity)
	}
	e.sync(arena.Save, c, e.differingSlots(arena.Save, c))
	if len(e.graph.Dirty) > 0 && !e.isSandbox() { // A sandbox is small, and cannot tell its lookups' misses from its origin's.
		e.freshen(c)
	}
}

// freshen evaluates what is stale in a checkpoint that was just taken, which would otherwise count as changed at every restore.
// It takes that back if there is anything to report, since the game may be halfway through a change and never read those values.
func (e *Engine) freshen(c *Checkpoint) {
	if e.wouldReport(e.flush) {
		e.restore(c)
	} else {
		e.sync(arena.Save, c, e.differingSlots(arena.Save, c))
	}
}

// Restore puts back the state of a checkpoint, under the rules as they are
// now. Handles that were valid then are valid again, and those made since are dead.
// It raises no events, but those that were waiting for an Update at the
// checkpoint wait again, so a replay runs its listeners as the first run did.
func (e *Engine) Restore(c *Checkpoint) error {
	if err := e.idle(); err != nil {
		return err
	}
	if c == nil || c.engine != e {
		return fault.Invalid("the checkpoint was not taken from this engine")
	}
	e.restore(c)
	var named []uint32
	if len(e.observers.loads) > 0 {
		named = e.ordered()
	}
	e.notifyLoad(named)
	return nil
}

func (e *Engine) restore(c *Checkpoint) {
	o := &e.observers
	for _, w := range o.watches {
		w.listMoved() // The lanes still mean what they did.
	}
	slots := e.differingSlots(arena.Restore, c)
	if len(o.watches) > 0 || e.saver.hasher != nil {
		e.announceRestore(&c.state, slots)
	}
	population := e.population
	now := e.exec.Now()
	e.sync(arena.Restore, c, slots)
	if e.isSandbox() {
		*e.origin = *c.origin.clone()
	}
	if e.saver.hasher != nil && e.exec.Now() < now {
		e.saver.hasher.rewind(e.exec.Now())
	}
	if len(e.lookups.bySource) > 0 {
		clear(e.lookups.bySource)
	}
	o.waitingEvents.copyFrom(&c.events)
	if population != e.population || c.byEntityVersion != o.byEntityVersion {
		e.restoreSubscriptions(c)
	}
	if c.edition != e.rules.Edition {
		e.migrate()
	}
	if c.recounts != e.rules.Widening.Resets {
		e.recountWidening() // Modifiers that it had dropped may be back.
	}
	if c.subscriptions != o.count {
		for slot := range e.eachSlot {
			e.armAll(slot)
		}
	}
}

// restoreSubscriptions drops those of the entities that a restore has taken away, and gives theirs back to those that it has revived.
func (e *Engine) restoreSubscriptions(c *Checkpoint) {
	o := &e.observers
	if len(o.byEntity)+len(c.byEntity) == 0 {
		return
	}
	o.byEntityVersion++
	maps.DeleteFunc(o.byEntity, func(h handle, _ []*subscription) bool { return !e.isAlive(h) })
	for h, subscriptions := range c.byEntity {
		if o.byEntity[h] == nil && slices.ContainsFunc(subscriptions, func(s *subscription) bool { return !s.cancelled }) {
			o.byEntity[h] = subscriptions
		}
	}
}

// announceRestore tells the watches and the hasher of the entities that are not the same in another state.
func (e *Engine) announceRestore(other *state, slots []uint32) {
	for _, slot := range slots {
		if other.revisionOf(slot) == e.revisionOf(slot) {
			continue
		}
		e.revised(slot)
		var coming handle
		if other.isInUse(slot) {
			coming = handle{slot, other.places[slot].stamp}
		}
		for _, w := range e.observers.watches {
			if e.isInUse(slot) && e.handleOf(slot) != coming {
				w.addLeaving(e.handleOf(slot))
			}
			if coming.slot != 0 {
				w.add(coming)
			}
		}
	}
}
