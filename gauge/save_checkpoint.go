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
	edition       uint64
	subscriptions uint64
	recounts      int // of the widening
	// Restore needs these to make a replay hear what the first run did.
	events   waitingEvents
	byEntity map[handle][]*subscription
}

// copyState makes one state equal to another, reusing its memory.
func (e *Engine) copyState(s, src *state) {
	e.copyBlocks(s, src)
	s.places, s.revisions = append(s.places[:0], src.places...), append(s.revisions[:0], src.revisions...)
	s.entities.CopyFrom(&src.entities, nil)
	s.born, s.population, s.seed, s.clock = src.born, src.population, src.seed, src.clock
	s.templateEdition = src.templateEdition
	s.owners.copyFrom(&src.owners)
	s.graph.CopyFrom(&src.graph)
	s.freeBlocks = append(s.freeBlocks[:0], src.freeBlocks...)
	s.plans.CopyFrom(&src.plans, (*plan).copyFrom)
	s.privates.CopyFrom(&src.privates, (*private).copyFrom)
	s.aliases.CopyFrom(&src.aliases, (*aliasList).copyFrom)
	s.modifiers.CopyFrom(&src.modifiers, nil)
	s.instances.CopyFrom(&src.instances, (*instance).copyFrom)
	s.actors.CopyFrom(&src.actors, (*actor).copyFrom)
	s.timers.CopyFrom(&src.timers)
	s.journal.copyFrom(&src.journal)
	s.unsettled = append(s.unsettled[:0], src.unsettled...)
	for i := range s.alarms {
		s.alarms[i] = append(s.alarms[i][:0], src.alarms[i]...)
	}
}

func (e *Engine) copyBlocks(s, src *state) {
	for id, b := range s.blocks {
		if b != nil && (id >= len(src.blocks) || src.blocks[id] == nil || src.blocks[id].layout != b.layout || src.blocks[id].Width != b.Width) {
			s.blocks[id] = nil
			e.letGo(b)
		}
	}
	for len(s.blocks) < len(src.blocks) {
		s.blocks = append(s.blocks, nil)
	}
	s.blocks, s.graph.Blocks = s.blocks[:len(src.blocks)], s.graph.Blocks[:0]
	for id, from := range src.blocks {
		if from == nil {
			s.graph.Blocks = append(s.graph.Blocks, nil)
			continue
		}
		differing := ^uint64(0)
		if b := s.blocks[id]; b == nil {
			s.blocks[id] = e.takeBlock()
		} else if !b.isAnnex {
			differing = b.differingLanes(from, s.revisions, src.revisions)
		}
		s.blocks[id].copyFrom(from, differing)
		s.graph.Blocks = append(s.graph.Blocks, &s.blocks[id].Block)
	}
}

// differingLanes returns those lanes of a block in another state that b does not have the same in, given the revisions of both.
// Equal revisions mean equal cells: a cell only changes once it is marked or while it is stale, and touchStale sees to the latter.
func (b *block) differingLanes(other *block, revisions, others []uint64) uint64 {
	same := uint64(0)
	for lane, h := range other.handles[:min(len(b.handles), len(other.handles))] {
		if h.bits() == b.handles[lane].bits() && int(h.slot) < min(len(revisions), len(others)) && revisions[h.slot] == others[h.slot] {
			same |= 1 << (lane & 63)
		}
	}
	return other.used &^ (same & b.used)
}

// Checkpoint copies the whole state into c, in place of what c held.
func (e *Engine) Checkpoint(c *Checkpoint) error {
	if e.inGameCode() || e.call.depth > 0 {
		return ErrBusy
	}
	if c == nil {
		return invalid("the checkpoint is nil")
	}
	if c.engine != e {
		*c = Checkpoint{engine: e, byEntity: map[handle][]*subscription{}}
	}
	o := &e.observers
	c.edition, c.subscriptions, c.recounts = e.rules.edition, o.count, e.rules.widening.recounts
	c.events.copyFrom(&o.waitingEvents)
	clear(c.byEntity)
	maps.Copy(c.byEntity, o.byEntity)
	e.reviseTouched()
	e.copyState(&c.state, &e.state)
	e.touchStale()
	return nil
}

// touchStale counts the entities that have stale nodes as changed since the checkpoint. A
// write stops at what is stale already, so it would change their values without touching them.
func (e *Engine) touchStale() {
	for _, id := range e.graph.Dirty {
		if b := e.blocks[id]; b != nil {
			for row := range b.Rows {
				if lanes := b.Rows[row].Stale(); lanes != 0 {
					e.graph.Touch(&b.Block, lanes)
				}
			}
		}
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
		return invalid("the checkpoint was not taken from this engine")
	}
	o := &e.observers
	for _, w := range o.watches {
		w.listMoved() // while the lanes still mean what they did
	}
	differing := e.differingFrom(&c.state)
	e.copyState(&e.state, &c.state)
	if e.touchStale(); e.saver.hasher != nil {
		e.saver.hasher.rewind(e.clock.now)
	}
	for _, slot := range differing {
		if int(slot) < len(e.places) && e.places[slot].at != 0 {
			o.list(e.handleOf(slot))
		}
	}
	e.findRoom(false)
	clear(e.lookups.bySource)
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
	if c.recounts != e.rules.widening.recounts {
		e.recountWidening() // modifiers that it had dropped may be back
	}
	if c.subscriptions != o.count {
		for slot := range e.eachSlot {
			e.armAll(slot)
		}
	}
	var named []uint32
	if len(o.loads) > 0 {
		named = e.ordered()
	}
	e.notifyLoad(named)
	return nil
}

// differingFrom returns, in scratch space, the slots that are not the same in another state, if anybody
// needs to know. It tells the watches of the entities that are about to vanish.
func (e *Engine) differingFrom(other *state) []uint32 {
	slots, hasher := e.lookups.found[:0], e.saver.hasher
	if e.reviseTouched(); len(e.observers.watches) == 0 && hasher == nil {
		return nil
	}
	end := uint32(max(len(e.revisions), len(other.revisions)))
	for slot := firstUnequal(e.revisions, other.revisions, 0); slot < end; slot = firstUnequal(e.revisions, other.revisions, slot+1) {
		if slots = append(slots, slot); hasher != nil {
			hasher.add(slot)
		}
		if int(slot) < len(e.places) && e.places[slot].at != 0 && (int(slot) >= len(other.places) || other.places[slot].stamp != e.places[slot].stamp) {
			for _, w := range e.observers.watches {
				w.addLeaving(e.handleOf(slot))
			}
		}
	}
	e.lookups.found = slots
	return slots
}

// firstUnequal returns the first place, from a start on, at which two lists differ or one has ended.
func firstUnequal(a, b []uint64, start uint32) uint32 {
	i := uint(start)
	for i < uint(len(a)) && i < uint(len(b)) && a[i] == b[i] {
		i++
	}
	return uint32(i)
}
