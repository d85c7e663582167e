package gauge

import (
	"errors"
	"fmt"
	"io"

	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/save"
)

// SaveBases writes the bases of every entity that has an owner id, as JSON
// sorted by name. It holds no modifiers, links or effects; [Engine.Export] does. It is an
// error if there are entities and none has an owner id, since the save would be empty.
func (e *Engine) SaveBases(w io.Writer) error {
	if e.entities.Len() > 0 && len(e.owners.slots) == 0 {
		return fmt.Errorf("%w: no entity has an owner id, so nothing would be saved; give those to save one with SetOwner", ErrSave)
	}
	var owners []save.Owner
	for _, id := range sortedKeys(e.owners.slots) {
		slot := e.owners.slots[id]
		owner := save.Owner{ID: id}
		for _, attr := range e.existing(slot) {
			if x := e.baseToSave(slot, attr); !isNone(x) {
				owner.Bases = append(owner.Bases, save.Base{Name: e.Name(attr), Value: x, Kind: e.kindOfBase(slot, attr, x)})
			}
		}
		owners = append(owners, owner)
	}
	e.deliverReports()
	switch err := save.WriteBases(w, owners); {
	case errors.Is(err, save.ErrNotUTF8):
		return fmt.Errorf("%w: %w", ErrSave, err)
	default:
		return withSentinel(err)
	}
}

// withSentinel lets an error of package save match this package's sentinel for it.
func withSentinel(err error) error {
	switch {
	case errors.Is(err, save.ErrTooLarge):
		return fault.New(ErrLimit, err.Error())
	case errors.Is(err, save.ErrNotFinite):
		return fault.New(ErrNotFinite, err.Error())
	}
	return err
}

// baseToSave returns NaN for a base that is left out. It gives a pool as it reads, unless it was loaded and has not been settled since.
func (e *Engine) baseToSave(slot uint32, attr ID) float64 {
	x := e.stored(slot, attr, storedNode)
	b := e.blueprintOf(slot)
	switch d := e.definitionOf(slot, attr); {
	case d.Pool == calc.NoPool && b.FollowDefaults && x == b.DefaultOf(attr):
		return none()
	case d.Pool != calc.NoPool && !isNone(x) && !isNone(e.stored(slot, attr, lastMaxNode)):
		return e.clampedBase(baseKey{slot, attr}, d)
	}
	return x
}

// kindOfBase says what a base is, so that a load under other rules knows what to make of it.
func (e *Engine) kindOfBase(slot uint32, attr ID, base float64) save.BaseKind {
	switch {
	case e.definitionOf(slot, attr).Formula != nil:
		return save.OffsetBase
	case base == e.blueprintOf(slot).DefaultOf(attr) || base == e.stored(slot, attr, defaultNode):
		return save.DefaultBase
	}
	return save.WrittenBase
}

// A LoadResult says what [Engine.LoadBases] did with each owner in the save.
type LoadResult struct {
	Restored []string
	// Absent owners have no live entity, and were skipped.
	Absent []string
	// Refused owners were left as they were, for the reason given.
	Refused map[string]error
	// Notes lists the saved names that were renamed, dropped or orphaned.
	Notes []SaveNote
}

// LoadBases rewinds each owner in the save that has a live entity: template
// defaults, the saved bases on top, and no created attributes that the save
// lacks. Modifiers, links and effects are the game's to put back, before or
// after. It is an error, and nothing changes, if the save cannot be read or
// restores nobody.
func (e *Engine) LoadBases(r io.Reader) (LoadResult, error) {
	result := LoadResult{Refused: map[string]error{}}
	if err := e.idle(); err != nil {
		return result, err
	}
	owners, err := readBases(r)
	if err != nil {
		return result, err
	}
	saved := map[uint32][]save.Base{}
	d := &decoder{Compiler: &e.rules}
	var slots []uint32
	for _, owner := range owners {
		id := owner.ID
		switch slot := e.owners.slots[id]; {
		case owner.Err != nil:
			result.Refused[id] = owner.Err
		case slot == 0:
			result.Absent = append(result.Absent, id)
		default:
			e.fitBases(&owner, d)
			result.Restored = append(result.Restored, id)
			slots = append(slots, slot)
			saved[slot] = owner.Bases
		}
	}
	if len(slots) == 0 {
		err := fmt.Errorf("%w: it restores no live entity (%d absent, %d refused)", ErrSave, len(result.Absent), len(result.Refused))
		for _, id := range sortedKeys(result.Refused)[:min(len(result.Refused), 3)] {
			err = fmt.Errorf("%w; %s: %w", err, id, result.Refused[id])
		}
		return result, err
	}
	result.Notes = d.notes.sorted()
	e.reportNotes(d.notes)
	named := e.quietly(func() []uint32 {
		for _, slot := range slots {
			e.rewind(slot, saved[slot])
		}
		e.clampLoaded(slots)
		// What the load has made true is no news: a reward must not be paid twice.
		e.exec.NoteTruths()
		return slots
	})
	e.notifyLoad(named)
	return result, nil
}

func readBases(r io.Reader) ([]save.Owner, error) {
	owners, err := save.ReadBases(r)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrSave, withSentinel(err))
	}
	for i := range owners {
		if err := &owners[i].Err; errors.Is(*err, save.ErrNotFinite) {
			*err = withSentinel(*err)
		} else if *err != nil {
			*err = fault.Invalid((*err).Error())
		}
	}
	return owners, nil
}

// fitBases takes the saved bases of an owner through the patches, and fits them to its live entity, if it has one.
func (e *Engine) fitBases(o *save.Owner, d *decoder) {
	d.Patches.Owner(o, d.notes.hear)
	slot := e.owners.slots[o.ID]
	if slot == 0 {
		for _, base := range o.Bases {
			d.noteOrphan(e.rules.Bare.Blueprint(), d.Intern(base.Name))
		}
		return
	}
	blueprint := e.blueprintOf(slot)
	kept := o.Bases[:0]
	for _, base := range o.Bases {
		attr := d.Intern(base.Name)
		d.noteOrphan(blueprint, attr)
		note := SaveNote{Kind: save.KindAttribute, Name: base.Name}
		switch isFormula, given := e.definitionOf(slot, attr).Formula != nil, blueprint.DefaultOf(attr); {
		case isFormula && base.Kind == save.DefaultBase:
			note.Fate = FateComputed
		case isFormula && base.Kind != save.OffsetBase:
			note.Fate = FateOffset
		case !isFormula && base.Kind == save.OffsetBase && !isNone(given):
			note.Fate = FateRebased
			base.Value = largestFinite(base.Value + given)
		}
		if note.Fate != "" {
			d.notes.add(note)
		}
		if note.Fate != FateComputed {
			kept = append(kept, base)
		}
	}
	o.Bases = kept
}

// rewind gives an entity its defaults with the saved bases on top, unclamped.
func (e *Engine) rewind(slot uint32, saved []save.Base) {
	for _, attr := range e.existing(slot) {
		e.storeBase(slot, attr, e.blueprintOf(slot).DefaultOf(attr))
		e.setStored(slot, attr, defaultNode, none())
		if own := e.privateOf(slot, key{attr: attr}); !e.blueprintOf(slot).Has(attr) && (own == nil || own.def == nil && own.firstModifier == 0) {
			n := e.locate(slot, key{attr: attr})
			e.blockOf(n).Detail(n.Row).Exists &^= n.Mask()
			e.graph.Edits.Note(n.Block())
			e.touch(slot)
		}
	}
	for _, b := range saved {
		attr := e.rules.Intern(b.Name)
		e.storeBase(slot, attr, b.Value)
		if b.Kind == save.DefaultBase {
			e.noteDefault(slot, attr, b.Value)
		}
	}
	// The save may have brought an attribute for which a strict template dropped an effect's modifier.
	if e.blueprintOf(slot).Strict {
		e.exec.RefitModifiers(slot)
	}
	for _, attr := range e.poolsOf(slot) {
		e.setStored(slot, attr, lastMaxNode, none()) // It then only reads clamped until it is settled.
		e.queuePool(slot, attr)
	}
}

// clampLoaded clamps by the bounds as they stand after the whole load. Pools wait until they are settled.
func (e *Engine) clampLoaded(slots []uint32) {
	var targets []target
	for _, slot := range slots {
		for _, attr := range e.existing(slot) {
			if k, d := (baseKey{slot, attr}), e.definitionOf(slot, attr); d.Pool == calc.NoPool && !isNone(e.stored(slot, attr, storedNode)) {
				targets = append(targets, target{baseKey: k, after: e.clampedBase(k, d)})
			}
		}
	}
	for _, t := range targets {
		e.storeBase(t.slot, t.attr, t.after)
	}
}
