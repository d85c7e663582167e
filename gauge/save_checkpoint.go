package gauge

import (
	"maps"
	"slices"
)

// A Checkpoint is a copy of an engine's state in memory, for rollback. The
// zero value is ready to use, and one that is used again allocates nothing.
type Checkpoint struct {
	state
	engine        *Engine
	edition       *edition
	subscriptions uint64
	// Restore needs these to make a replay hear what the first run did.
	events   waitingEvents
	byEntity map[handle][]*subscription
}

func (s *state) copyFrom(src *state) {
	s.graph.CopyFrom(&src.graph)
	s.entities = append(s.entities[:0], src.entities...)
	s.indexes.CopyFrom(&src.indexes)
	s.born, s.alive, s.clock = src.born, src.alive, src.clock
	s.owners.copyFrom(&src.owners)
	s.privates.CopyFrom(&src.privates)
	s.modifiers.CopyFrom(&src.modifiers)
	s.handles.CopyFrom(&src.handles)
	s.values.CopyFrom(&src.values)
	s.tunings.CopyFrom(&src.tunings)
	s.plans.CopyFrom(&src.plans)
	s.terms.CopyFrom(&src.terms)
	s.unsettled = append(s.unsettled[:0], src.unsettled...)
	for i := range s.alarms {
		s.alarms[i] = append(s.alarms[i][:0], src.alarms[i]...)
	}
	s.journal = append(s.journal[:0], src.journal...)
	s.instances.CopyFrom(&src.instances, (*instance).copyFrom)
	s.actors.CopyFrom(&src.actors, (*actor).copyFrom)
	s.seed = src.seed
	s.timers.CopyFrom(&src.timers)
}

// Checkpoint copies the whole state into c, in place of what c held.
func (e *Engine) Checkpoint(c *Checkpoint) error {
	if e.calling > 0 || e.call.depth > 0 {
		return ErrBusy
	}
	if c == nil {
		return invalid("the checkpoint is nil")
	}
	if c.engine != e {
		*c = Checkpoint{engine: e, byEntity: map[handle][]*subscription{}}
	}
	o := &e.observers
	c.edition, c.subscriptions = e.rules.edition, o.count
	c.events.copyFrom(&o.waitingEvents)
	clear(c.byEntity)
	maps.Copy(c.byEntity, o.byEntity)
	c.copyFrom(&e.state)
	return nil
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
		return invalid("the checkpoint was not taken from this engine")
	}
	o := &e.observers
	for _, slot := range e.slotsIf(len(o.watches) > 0) {
		o.touch(e.handleOf(slot)) // some may be about to vanish
	}
	e.copyFrom(&c.state)
	clear(e.bySource)
	o.waitingEvents.copyFrom(&c.events)
	maps.DeleteFunc(o.byEntity, func(h handle, _ []*subscription) bool { return !e.isAlive(h) })
	for h, list := range c.byEntity {
		if o.byEntity[h] == nil && slices.ContainsFunc(list, func(s *subscription) bool { return !s.cancelled }) {
			o.byEntity[h] = list // the entity was despawned since
		}
	}
	if c.edition != e.rules.edition {
		e.migrate()
	}
	for _, slot := range e.slotsIf(c.subscriptions != o.count) {
		e.armAll(slot)
	}
	e.notifyLoad(e.slotsIf(len(o.watches)+len(o.loads) > 0))
	return nil
}

// slotsIf lists the entities in scratch space, unless nobody needs them.
func (e *Engine) slotsIf(needed bool) []uint32 {
	if !needed {
		return nil
	}
	e.observers.slots = e.appendSlots(e.observers.slots[:0])
	return e.observers.slots
}
