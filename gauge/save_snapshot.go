package gauge

import (
	"fmt"
	"hash/fnv"
	"io"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/wire"
)

// MaxSaveSize is the most bytes that a save of either form may take.
const MaxSaveSize = 1 << 30

func snapshotFormat() wire.Format {
	return wire.Format{Name: "snapshot", Magic: "GAUGESNP", Version: 1, MaxSize: MaxSaveSize}
}

// SaveSnapshot writes the whole state: bases, definitions, modifiers, links,
// effects and their clocks. Rules are not state, and are only named. Equal
// state gives equal bytes. It is an error, before anything is written, if an
// entity carries a Go function that was not registered under a name.
func (e *Engine) SaveSnapshot(w io.Writer) error { return e.write(w, e.sorted(e.slots()), true) }

func (e *Engine) write(w io.Writer, slots []uint32, withBorn bool) error {
	payload, err := e.encode(slots, withBorn)
	if err != nil {
		return err
	}
	return snapshotFormat().Write(w, payload)
}

func (e *Engine) readImages(r io.Reader, blocks int) ([]entityImage, error) {
	if err := e.idle(); err != nil {
		return nil, err
	}
	payload, err := snapshotFormat().Read(r)
	var images []entityImage
	if err == nil {
		images, err = e.decode(payload, blocks)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrSave, err)
	}
	return images, nil
}

// LoadSnapshot replaces the whole state with a saved one, from which the game
// continues bit for bit. The rules and Go functions it names must be loaded
// first. On an error nothing changes.
//
// It returns the entities in the order that [Engine.Entities] had when they
// were saved. A live entity keeps its handle if the save has its owner id or,
// without one, its template and its place in the order of spawning; all others are despawned.
// Handles of modifiers and effects do not survive.
func (e *Engine) LoadSnapshot(r io.Reader) ([]Attributes, error) {
	images, err := e.readImages(r, 0)
	if err != nil {
		return nil, err
	}
	slots := e.makeWayFor(images)
	e.journal, e.unsettled, e.unchecked = e.journal[:0], e.unsettled[:0], e.unchecked[:0]
	e.observers.effectEvents = e.observers.effectEvents[:0]
	return e.bringIn(slots, images), nil
}

// makeWayFor rebuilds the live entities that are among the images, and
// despawns the others. It returns the slot of each image, or 0.
func (e *Engine) makeWayFor(images []entityImage) []uint32 {
	live, unowned := e.slots(), map[uint64]uint32{}
	for _, slot := range live {
		for e.entities[slot].firstEffect != 0 {
			e.discard(e.entities[slot].firstEffect)
		}
		if e.owners.of(slot) == "" {
			unowned[e.entities[slot].born] = slot
		}
	}
	slots, kept := make([]uint32, len(images)), map[uint32]bool{}
	for i, image := range images {
		if slots[i] = e.owners.slots[image.owner]; image.owner == "" {
			if slot := unowned[image.born]; slot != 0 && e.layoutOf(slot).template == image.template {
				slots[i] = slot
			}
		}
		if slots[i] != 0 {
			h := e.handleOf(slots[i])
			e.empty(h.slot)
			e.build(h, image.template.layout)
			kept[h.slot] = true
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

// bringIn develops decoded images, in new entities where slots has 0.
func (e *Engine) bringIn(slots []uint32, images []entityImage) (entities []Attributes) {
	e.quietly(func() []uint32 {
		for i, image := range images {
			if slots[i] == 0 {
				slots[i] = e.newEntity(image.template.layout)
			}
			if image.owner == "" && image.born != 0 {
				e.entities[slots[i]].born = image.born
			}
		}
		e.develop(slots, images, func(h handle) handle {
			if h.slot == 0 {
				return h
			}
			return e.handleOf(slots[h.slot-1])
		})
		entities = e.attributesOf(slots)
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
	return e.write(w, slots, false)
}

// Import spawns the entities of an [Engine.Export], and returns them in the
// order they were given to it. It is an error, and nothing changes, if one of
// their owner ids is in use.
func (e *Engine) Import(r io.Reader) ([]Attributes, error) {
	images, err := e.readImages(r, e.graph.BlocksInUse())
	if err != nil {
		return nil, err
	}
	for i, image := range images {
		if _, taken := e.owners.slots[image.owner]; taken {
			return nil, fmt.Errorf("%w: an entity with the owner id %q is already here", ErrSave, image.owner)
		}
		images[i].born = 0
	}
	return e.bringIn(make([]uint32, len(images)), images), nil
}

// Checksum returns a hash of the state that a snapshot holds, for finding
// desyncs. It does not depend on what was read, on the order in which names
// were interned, or on the platform. It takes about as long as a snapshot.
func (e *Engine) Checksum() uint64 {
	payload, _ := e.encode(e.sorted(e.slots()), false) // Go functions without a name all hash alike
	hash := fnv.New64a()
	hash.Write(payload)
	return hash.Sum64()
}
