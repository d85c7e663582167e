package act

import "github.com/archegauge/arche-gauge/internal/core/compile"

// A seat is what the executor has for every entity, whether or not it ever acts.
type seat struct {
	// stamp is 0 if there is no entity.
	stamp uint32
	// actor is nil until the entity needs one. index is its place in the pool.
	index uint32
	actor *actor
	// blueprint is nil for an entity that a sandbox has yet to copy.
	blueprint *compile.Blueprint
}

// An actor is what an entity keeps for its effects, its template's triggers and its rolls.
type actor struct {
	entity Entity
	// edited is the epoch in which it was last written.
	edited uint64
	// Its instances are chained in order of application.
	first, last    uint32
	effects, casts uint32
	// watchedPresence has a bit, by the low bits of its name, for each stacks() that a condition has read
	// here. watchedAmounts has only those of which some condition asks more than whether there are any.
	watchedPresence, watchedAmounts uint64
	// lists finds instances by what they have in common.
	lists   table[list]
	streams table[streamState]
	// triggers reaches as far as any of the template's has been set.
	triggers []triggerState
	// Most entities have few lists. Those lie here, which spares a crowd a wait for memory at each look-up.
	someLists [firstCells]cell[list]
}

func (a *actor) copyFrom(src *actor) {
	a.entity = src.entity
	a.edited = 0
	a.first = src.first
	a.last = src.last
	a.effects = src.effects
	a.casts = src.casts
	a.watchedPresence = src.watchedPresence
	a.watchedAmounts = src.watchedAmounts
	if a.lists.cells == nil {
		a.lists.cells = a.someLists[:0]
	}
	a.lists.copyFrom(&src.lists)
	a.streams.copyFrom(&src.streams)
	a.triggers = append(a.triggers[:0], src.triggers...)
}

// Alive reports whether an entity exists.
func (x *Executor) Alive(e Entity) bool {
	return uint(e.Slot()) < uint(len(x.seats)) && x.seats[e.Slot()].stamp == e.Stamp()
}

// Reach is Alive for an entity that is about to be used. A sandbox copies it now, if that is yet to be done.
func (x *Executor) Reach(e Entity) bool {
	if x.origin != nil {
		return x.wake(e)
	}
	return x.Alive(e)
}

func (x *Executor) wake(e Entity) (alive bool) {
	if x.Alive(e) && x.seats[e.Slot()].blueprint == nil {
		x.values.Wake(e)
	}
	return x.Alive(e)
}

// Seat tells of an entity that has been spawned, or built anew from a blueprint.
func (x *Executor) Seat(e Entity, blueprint *compile.Blueprint) {
	for int(e.Slot()) >= len(x.seats) {
		x.seats = append(x.seats, seat{})
	}
	s := &x.seats[e.Slot()]
	s.stamp = e.Stamp()
	s.blueprint = blueprint
	x.seatChanges.Note(e.Slot())
}

// HasActor reports whether an entity has ever had an effect or a watcher, or has rolled.
func (x *Executor) HasActor(slot uint32) bool { return x.seats[slot].actor != nil }

// actorAt returns the actor of a slot, to be read, or nil if it has none.
func (x *Executor) actorAt(slot uint32) *actor { return x.seats[slot].actor }

// editActor returns the actor of a live entity, to be written. It makes one if need be.
func (x *Executor) editActor(e Entity) (a *actor) {
	a = x.seats[uint32(e)].actor
	if a == nil || a.edited != x.epoch {
		a = x.noteActor(e)
	}
	return a
}

// noteActor is editActor for the first write of an epoch.
func (x *Executor) noteActor(e Entity) *actor {
	s := &x.seats[e.Slot()]
	if s.actor == nil {
		s.index = x.actors.New()
		s.actor = x.actors.At(s.index)
		s.actor.start(e)
		x.seatChanges.Note(e.Slot())
	}
	s.actor.edited = x.epoch
	x.actors.Note(s.index)
	x.values.Touch(e.Slot())
	return s.actor
}

func (a *actor) start(e Entity) {
	a.entity = e
	if len(a.lists.cells) == 0 {
		clear(a.someLists[:])
		a.lists.cells = a.someLists[:]
	}
}
