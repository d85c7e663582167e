package gauge

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/save"
)

// MaxSaveSize is the most bytes that a save of either form may take.
const MaxSaveSize = save.MaxSize

// SaveSnapshot writes the whole state: bases, definitions, modifiers, links, effects and their
// clocks, rolls, and the changes and events that wait for an Update. Rules are not state, and are
// only named. Equal state gives equal bytes. It is an error, before anything is written, if an
// entity carries a Go function that was not registered under a name.
func (e *Engine) SaveSnapshot(w io.Writer) error {
	if e.exec.Busy() {
		return ErrBusy
	}
	return e.encode(e.ordered(), forSnapshot).save(w)
}

// Checksum returns a hash of the state that a snapshot holds, for finding desyncs between
// releases. It does not depend on what was read, on the order in which names
// were interned, or on the platform. It visits every entity; for every tick, use [Engine.Hash].
func (e *Engine) Checksum() uint64 { return e.encode(e.ordered(), forChecksum).Checksum() }

// A loadedSave is a snapshot or an export that has been read and found to fit the rules.
type loadedSave struct {
	save.World
	images []entityImage
	notes  saveNotes
	// hasLinkOrder is set from the version on that keeps the order in which sources were linked.
	hasLinkOrder bool
}

func (d *decoder) readSnapshot(r io.Reader) (*loadedSave, error) {
	const firstWithLinkOrder = 3
	mark := d.Widening.Mark()
	snapshot, version, err := save.Read(r)
	var images []entityImage
	if err == nil {
		images, err = d.decode(snapshot.Entities)
	}
	if err != nil {
		d.Widening.Undo(mark)
		return nil, fmt.Errorf("%w: %w", ErrSave, err)
	}
	return &loadedSave{World: snapshot.World, images: images, notes: d.notes, hasLinkOrder: version >= firstWithLinkOrder}, nil
}

// readImages reads a snapshot whose entities are to join a number of others.
func (e *Engine) readImages(r io.Reader, others int) (*loadedSave, error) {
	if err := e.idle(); err != nil {
		return nil, err
	}
	d := &decoder{Compiler: &e.rules}
	loaded, err := d.readSnapshot(r)
	if err == nil && others+len(loaded.images) > maxEntities {
		return nil, fmt.Errorf("%w: %w: more entities than an engine can hold", ErrSave, ErrLimit)
	}
	return loaded, err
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
	loaded, err := e.readImages(r, 0)
	if err != nil {
		return nil, err
	}
	slots := e.makeWayFor(loaded.images)
	e.journal.empty()
	e.observers.waitingEvents.copyFrom(&waitingEvents{})
	e.exec.Reseed(loaded.Seed)
	for _, life := range loaded.Lives {
		e.exec.SetLives(life.Owner, life.Count)
	}
	e.reportNotes(loaded.notes)
	entities, named := e.bringIn(slots, loaded)
	if !loaded.Counted { // It may be an export, whose effects can end with an entity that stayed behind.
		e.exec.EndOrphans(inUse(slots), nil, false)
	}
	e.notifyLoad(named)
	return entities, nil
}

// makeWayFor rebuilds the live entities that are among the images, and
// despawns the others. It returns the slot of each image, or 0.
func (e *Engine) makeWayFor(images []entityImage) []uint32 {
	live := e.slots()
	unowned := map[uint64]uint32{}
	for _, slot := range live {
		e.exec.Discard(slot)
		if e.owners.of(slot) == "" {
			unowned[e.entityAt(slot).born] = slot
		}
	}
	e.journal.empty()
	e.unsettled = e.unsettled[:0]
	slots := make([]uint32, len(images))
	kept := map[uint32]bool{}
	for i, image := range images {
		if image.template == nil {
			continue
		}
		slots[i] = e.owners.slots[image.owner]
		if slot := unowned[image.born]; image.owner == "" && slot != 0 && e.blueprintOf(slot).Template == image.template {
			slots[i] = slot
		}
		kept[slots[i]] = true
		e.born = max(e.born, image.born)
	}
	e.rebuildFor(slots, images)
	for _, slot := range live {
		if !kept[slot] {
			e.despawn(slot, true)
		}
	}
	return slots
}

// rebuildFor empties the live entities that are to take some images, and builds them from those images' templates.
func (e *Engine) rebuildFor(slots []uint32, images []entityImage) {
	for i, slot := range slots {
		if slot != 0 {
			e.exec.Discard(slot)
			e.exec.ForgetActor(e.handleOf(slot).entity())
			e.empty(slot)
			e.build(slot, images[i].template.Blueprint())
		}
	}
}

// bringIn is developAll for a load that raises no changes of its own. It also returns the entities that the notice of the load is to name.
func (e *Engine) bringIn(slots []uint32, loaded *loadedSave) (entities []Attributes, named []uint32) {
	named = e.quietly(func() []uint32 {
		entities = e.developAll(slots, loaded)
		return inUse(slots)
	})
	e.resumeChanges(loaded.Changes, slots)
	e.resumeEvents(loaded.Events, entities, loaded.images)
	return entities, named
}

// developAll gives the images of a save to entities. It spawns those for which slots has 0, and fills that in.
func (e *Engine) developAll(slots []uint32, loaded *loadedSave) []Attributes {
	entities := make([]Attributes, len(slots))
	var highest uint64
	for i, image := range loaded.images {
		if image.template == nil {
			continue
		}
		if slots[i] == 0 {
			slots[i] = e.newEntity(image.template.Blueprint())
		}
		if image.owner == "" && image.born != 0 {
			e.entityAt(slots[i]).born = image.born
			highest = max(highest, image.born)
			e.reordered = true
		}
		e.owners.set(slots[i], image.owner)
		entities[i] = e.attributes(slots[i])
	}
	if loaded.Counted {
		e.born = max(loaded.Spawned, highest)
		e.reordered = true
	}
	translate := func(saved act.Entity) act.Entity {
		switch {
		case saved.Slot() == 0:
			return saved
		case slots[saved.Slot()-1] == 0:
			return act.Nobody(math.MaxInt32 - int(saved.Slot()))
		}
		return entities[saved.Slot()-1].entity()
	}
	if !loaded.hasLinkOrder {
		e.sortSources(loaded.images, slots)
	}
	e.develop(slots, loaded.images, translate)
	e.population = e.nextRevision()
	return entities
}

// sortSources puts the sources of an older save in the order of Entities, which is the one that it was played with.
func (e *Engine) sortSources(images []entityImage, slots []uint32) {
	for i := range images {
		for j := range images[i].links {
			link := &images[i].links[j]
			link.sources = slices.DeleteFunc(link.sources, func(saved act.Entity) bool { return saved.Slot() == 0 || slots[saved.Slot()-1] == 0 })
			slices.SortFunc(link.sources, func(a, b act.Entity) int { return e.compareEntities(slots[a.Slot()-1], slots[b.Slot()-1]) })
		}
	}
}
