package gauge

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/save"
)

// MaxSaveSize is the most bytes that a save of either form may take.
const MaxSaveSize = 1 << 30

// SaveSnapshot writes the whole state: bases, definitions, modifiers, links,
// effects and their clocks. Rules are not state, and are only named. Equal
// state gives equal bytes. It is an error, before anything is written, if an
// entity carries a Go function that was not registered under a name.
func (e *Engine) SaveSnapshot(w io.Writer) error {
	if e.call.depth > 0 {
		return ErrBusy
	}
	return e.encodeAll(true).save(w)
}

func (w *encoder) save(to io.Writer) error {
	if err := w.err(); err != nil {
		return err
	}
	return w.Write(to)
}

func (d *decoder) readSnapshot(r io.Reader) (world save.World, images []entityImage, err error) {
	widened := len(d.widening.added)
	snapshot, _, err := save.Read(r)
	if err == nil {
		world = snapshot.World
		images, err = d.decode(snapshot.Entities)
	}
	if err != nil {
		d.widening.undo(widened)
		d.compiled = compiled{}
		return world, nil, fmt.Errorf("%w: %w", ErrSave, err)
	}
	return world, images, nil
}

// readImages reads a snapshot whose entities are to join a number of others.
func (e *Engine) readImages(r io.Reader, others int) (save.World, []entityImage, saveNotes, error) {
	if err := e.idle(); err != nil {
		return save.World{}, nil, nil, err
	}
	d := &decoder{compiler: &e.rules}
	world, images, err := d.readSnapshot(r)
	if err == nil && others+len(images) > maxEntities {
		err = fmt.Errorf("%w: %w: more entities than an engine can hold", ErrSave, ErrLimit)
	}
	return world, images, d.notes, err
}

// LoadSnapshot replaces the whole state with a saved one, from which the game
// continues bit for bit. The rules and Go functions it names must be loaded
// first. On an error nothing changes.
//
// It returns the entities in the order that [Engine.Entities] had when they were
// saved, with the zero value for one whose template is retired. A live entity keeps its handle if the save has its
// owner id or, without one, its template and its place in the order of spawning; all others are despawned.
// Handles of modifiers and effects do not survive.
func (e *Engine) LoadSnapshot(r io.Reader) ([]Attributes, error) {
	world, images, notes, err := e.readImages(r, 0)
	if err != nil {
		return nil, err
	}
	slots := e.makeWayFor(images)
	e.journal.empty()
	e.observers.waitingEvents.copyFrom(&waitingEvents{})
	e.seed = world.Seed
	e.reportNotes(notes)
	return e.bringIn(slots, images, world.Spawned), nil
}

// makeWayFor rebuilds the live entities that are among the images, and
// despawns the others. It returns the slot of each image, or 0.
func (e *Engine) makeWayFor(images []entityImage) []uint32 {
	live, unowned := e.slots(), map[uint64]uint32{}
	for _, slot := range live {
		for e.entityAt(slot).firstEffect != 0 {
			e.discard(e.entityAt(slot).firstEffect)
		}
		if e.owners.of(slot) == "" {
			unowned[e.entityAt(slot).born] = slot
		}
	}
	e.forgetPending()
	slots, kept := make([]uint32, len(images)), map[uint32]bool{}
	for i, image := range images {
		if image.template == nil {
			continue
		}
		if slots[i] = e.owners.slots[image.owner]; image.owner == "" {
			if slot := unowned[image.born]; slot != 0 && e.blueprintOf(slot).template == image.template {
				slots[i] = slot
			}
		}
		if slots[i] != 0 {
			e.empty(slots[i])
			e.build(slots[i], image.template.blueprint)
			kept[slots[i]] = true
		}
		e.born = max(e.born, image.born)
	}
	for _, slot := range live {
		if !kept[slot] {
			e.despawn(slot)
		}
	}
	return slots
}

// bringIn develops decoded images, in new entities where slots has 0. spawned is the count of spawns to go on from, or 0.
func (e *Engine) bringIn(slots []uint32, images []entityImage, spawned uint64) (entities []Attributes) {
	e.quietly(func() []uint32 {
		highest := uint64(0)
		for i, image := range images {
			if slots[i] == 0 && image.template != nil {
				slots[i] = e.newEntity(image.template.blueprint)
			}
			if image.owner == "" && image.born != 0 {
				e.entityAt(slots[i]).born, highest, e.reordered = image.born, max(highest, image.born), true
			}
		}
		if spawned != 0 {
			e.born, e.reordered = max(spawned, highest), true
		}
		e.develop(slots, images, func(h handle) handle {
			switch {
			case h.slot == 0:
				return h
			case slots[h.slot-1] == 0:
				return deadRole(math.MaxInt32 - int(h.slot))
			}
			return e.handleOf(slots[h.slot-1])
		})
		e.population, entities = e.nextRevision(), make([]Attributes, len(slots))
		for i, slot := range slots {
			if slot != 0 {
				entities[i] = e.attributes(slot)
			}
		}
		slots = slices.DeleteFunc(slots, func(slot uint32) bool { return slot == 0 })
		return slots
	})
	return entities
}

// Export writes a group of entities, such as a player and their gear, for
// [Engine.Import] into another engine. Links and roles that lead out of the
// group arrive as dead, and effects that end with an outsider stay behind. The
// entities stay in this engine until the game despawns them.
func (e *Engine) Export(w io.Writer, entities ...Attributes) error {
	slots := make([]uint32, len(entities))
	for i, a := range entities {
		if err := e.checkEntity(a); err != nil {
			return fmt.Errorf("entity %d of %d: %w", i, len(entities), err)
		}
		slots[i] = a.slot
	}
	if len(slices.Compact(slices.Sorted(slices.Values(slots)))) != len(slots) {
		return invalid("an entity is in the group twice")
	}
	if e.call.depth > 0 {
		return ErrBusy
	}
	return e.encode(slots, false).save(w)
}

// Import spawns the entities of an [Engine.Export], and returns them in the
// order they were given to it. It is an error, and nothing changes, if one of
// their owner ids is in use.
func (e *Engine) Import(r io.Reader) ([]Attributes, error) {
	_, images, notes, err := e.readImages(r, e.entities.Len())
	if err != nil {
		return nil, err
	}
	for i, image := range images {
		if _, taken := e.owners.slots[image.owner]; taken {
			return nil, fmt.Errorf("%w: an entity with the owner id %q is already here", ErrSave, image.owner)
		}
		images[i].born = 0
	}
	e.reportNotes(notes)
	return e.bringIn(make([]uint32, len(images)), images, 0), nil
}

// Checksum returns a hash of the state that a snapshot holds, for finding
// desyncs. It does not depend on what was read, on the order in which names
// were interned, or on the platform. It visits every entity; for every tick, use [Engine.Hash].
func (e *Engine) Checksum() uint64 { return e.encodeAll(false).Checksum() }
