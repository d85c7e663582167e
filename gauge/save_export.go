package gauge

import (
	"fmt"
	"io"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// Export writes a group of entities, such as a player and their gear, for [Engine.Import] into
// this or another engine. It holds all their state, so it is the save for what a player owns.
// [Attributes.Following] gathers such a group. The entities stay in this engine until the game despawns them.
//
// Links and roles that lead out of the group arrive as dead. An effect that ends with an outsider ends as it arrives.
func (e *Engine) Export(w io.Writer, entities ...Attributes) error {
	slots := make([]uint32, len(entities))
	for i, a := range entities {
		if err := e.checkEntity(a); err != nil {
			return fmt.Errorf("entity %d of %d: %w", i, len(entities), err)
		}
		slots[i] = a.slot
	}
	if len(slices.Compact(slices.Sorted(slices.Values(slots)))) != len(slots) {
		return fault.Invalid("an entity is in the group twice")
	}
	if e.exec.Busy() {
		return ErrBusy
	}
	return e.encode(slots, forExport).save(w)
}

// Import spawns the entities of an [Engine.Export], and returns them in the
// order they were given to it. It is an error, and nothing changes, if one of
// their owner ids is in use.
func (e *Engine) Import(r io.Reader) ([]Attributes, error) {
	loaded, err := e.readGroup(r)
	if err != nil {
		return nil, err
	}
	for _, image := range loaded.images {
		if _, taken := e.owners.slots[image.owner]; taken {
			return nil, fmt.Errorf("%w: an entity with the owner id %q is already here", ErrSave, image.owner)
		}
	}
	e.reportNotes(loaded.notes)
	slots := make([]uint32, len(loaded.images))
	entities, named := e.bringIn(slots, loaded)
	e.exec.Enter()
	e.exec.EndOrphans(inUse(slots), nil, true)
	e.notifyLoad(slices.DeleteFunc(named, func(slot uint32) bool { return !e.isInUse(slot) }))
	return entities, nil
}

// readGroup reads a save whose entities are to join the live ones, and so get new spawn numbers.
func (e *Engine) readGroup(r io.Reader) (*loadedSave, error) {
	loaded, err := e.readImages(r, e.entities.Len())
	if err != nil {
		return nil, err
	}
	loaded.Counted = false
	for i := range loaded.images {
		loaded.images[i].born = 0
	}
	return loaded, nil
}

// Overwrite is [Engine.Import] for a copy of entities that live elsewhere, such as a client's of what its server has.
//
// An entity whose owner id is here already takes the saved state in place. It keeps its handle, its
// listeners, and what it links to outside the group under the aliases that the save has. Change listeners hear of the net change at the
// next Update. No rule runs, so an effect that ends with an outsider goes on until a later Overwrite lacks it.
// Handles of modifiers and effects do not survive. On an error nothing changes.
func (e *Engine) Overwrite(r io.Reader) ([]Attributes, error) {
	loaded, err := e.readGroup(r)
	if err != nil {
		return nil, err
	}
	e.reportNotes(loaded.notes)
	slots := make([]uint32, len(loaded.images))
	isKept := map[uint32]bool{}
	for i, image := range loaded.images {
		if slot := e.owners.slots[image.owner]; slot != 0 && image.template != nil {
			slots[i] = slot
			isKept[slot] = true
			e.journalWatched(slot)
		}
	}
	outside := e.linksOutside(slots, isKept)
	e.observers.rebuilding = true
	e.rebuildFor(slots, loaded.images)
	entities := e.developAll(slots, loaded)
	e.observers.rebuilding = false
	for _, link := range outside {
		if e.isAlias(link.slot, link.alias) {
			e.setSources(link.slot, link.alias, slices.Concat(e.sourcesOf(link.slot, link.alias), link.sources), true)
		}
	}
	e.takeLives(loaded)
	e.moveJournal(isKept, func(attr ID) ID { return attr })
	named := e.sorted(inUse(slots))
	e.observe(named)
	e.notifyLoad(named)
	return entities, nil
}

type outsideLink struct {
	slot uint32
	linkImage
}

// linksOutside returns the live sources that some entities have outside their group.
func (e *Engine) linksOutside(slots []uint32, isInGroup map[uint32]bool) (links []outsideLink) {
	isNoOutsider := func(source act.Entity) bool { return !e.exec.Alive(source) || isInGroup[source.Slot()] }
	for _, slot := range inUse(slots) {
		for alias := range e.aliasesOf(slot) {
			sources := slices.DeleteFunc(slices.Clone(e.sourcesOf(slot, alias)), isNoOutsider)
			links = append(links, outsideLink{slot, linkImage{alias, sources}})
		}
	}
	return links
}

// takeLives gives the owner ids of a group the counts of lives that they have where it comes from, so that they roll alike.
func (e *Engine) takeLives(loaded *loadedSave) {
	counts := map[string]uint64{}
	for _, life := range loaded.Lives {
		counts[life.Owner] = life.Count
	}
	for _, image := range loaded.images {
		if image.owner != "" {
			e.exec.SetLives(image.owner, counts[image.owner])
		}
	}
}

// inUse returns a list without its zeros.
func inUse(slots []uint32) []uint32 {
	return slices.DeleteFunc(slices.Clone(slots), func(slot uint32) bool { return slot == 0 })
}
