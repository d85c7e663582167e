package gauge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

const (
	basesFormat  = "gauge bases"
	basesVersion = 1
)

type basesHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type basesFile struct {
	basesHeader
	Owners []savedOwner `json:"owners"`
}

type savedOwner struct {
	ID    string      `json:"id"`
	Bases []savedBase `json:"bases"`
}

type savedBase struct {
	Name string `json:"name"`
	// Value is raw so that one bad number refuses its owner and not the file.
	Value json.RawMessage `json:"value"`
}

// SaveBases writes the bases of every entity that has an owner id, as JSON
// sorted by name. It is the form for save files, since it survives changes to the rules.
func (e *Engine) SaveBases(w io.Writer) error {
	file := basesFile{basesHeader{basesFormat, basesVersion}, []savedOwner{}}
	for _, id := range sortedKeys(e.owners.slots) {
		slot, owner := e.owners.slots[id], savedOwner{id, []savedBase{}}
		for _, attr := range e.existing(slot) {
			if x := e.baseToSave(slot, attr); !isNone(x) {
				owner.Bases = append(owner.Bases, savedBase{e.names[attr], json.RawMessage(num.Format(x))})
			}
		}
		if !utf8.ValidString(id) || slices.ContainsFunc(owner.Bases, func(b savedBase) bool { return !utf8.ValidString(b.Name) }) {
			return fmt.Errorf("%w: the id or an attribute's name of %q is not UTF-8", ErrSave, id)
		}
		slices.SortFunc(owner.Bases, func(a, b savedBase) int { return cmp.Compare(a.Name, b.Name) })
		file.Owners = append(file.Owners, owner)
	}
	e.deliverReports()
	data, err := json.Marshal(file)
	if err != nil {
		return err
	}
	if len(data) >= MaxSaveSize {
		return fmt.Errorf("%w: the bases would take more than %d bytes", ErrLimit, MaxSaveSize)
	}
	_, err = w.Write(append(data, '\n'))
	return err
}

// baseToSave gives a pool as it reads, unless it was loaded and has not been settled since.
func (e *Engine) baseToSave(slot uint32, attr ID) float64 {
	x := e.stored(slot, attr, storedNode)
	if d := e.definitionOf(slot, attr); d.pool != noPool && !isNone(x) && !isNone(e.stored(slot, attr, lastMaxNode)) {
		return e.clampedBase(baseKey{slot, attr}, d)
	}
	return x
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
		return result, fmt.Errorf("%w: %w", ErrSave, err)
	}
	times := map[string]int{}
	for _, owner := range owners {
		times[strings.TrimSpace(owner.ID)]++
	}
	saved := map[uint32][]NamedValue{}
	var slots []uint32
	for _, owner := range owners {
		id := strings.TrimSpace(owner.ID)
		bases, err := owner.check(times[id])
		switch slot := e.owners.slots[id]; {
		case err != nil:
			result.Refused[id] = err
		case slot == 0:
			result.Absent = append(result.Absent, id)
		default:
			result.Restored, slots, saved[slot] = append(result.Restored, id), append(slots, slot), bases
		}
	}
	if len(slots) == 0 {
		err := fmt.Errorf("%w: it restores no live entity (%d absent, %d refused)", ErrSave, len(result.Absent), len(result.Refused))
		for _, id := range sortedKeys(result.Refused)[:min(len(result.Refused), 3)] {
			err = fmt.Errorf("%w; %s: %w", err, id, result.Refused[id])
		}
		return result, err
	}
	e.quietly(func() []uint32 {
		for _, slot := range slots {
			e.rewind(slot, saved[slot])
		}
		e.clampLoaded(slots)
		return slots
	})
	return result, nil
}

func readBases(r io.Reader) ([]savedOwner, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSaveSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxSaveSize {
		return nil, fmt.Errorf("%w: more than %d bytes", ErrLimit, MaxSaveSize)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff")) // which Windows editors add
	var file basesFile
	// A newer version may have another shape, so the header speaks first.
	err = json.Unmarshal(data, &file)
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("byte %d: it is cut off, or not JSON in plain UTF-8: %w", syntax.Offset, err)
	case file.Format != basesFormat:
		return nil, errors.New("this is no save of bases")
	case file.Version < 1:
		return nil, errors.New("its version is missing or not a whole number from 1 up")
	case file.Version > basesVersion:
		return nil, fmt.Errorf("it has version %d, and this release reads up to version %d", file.Version, basesVersion)
	}
	return file.Owners, err
}

// check returns an owner's bases if they can all be used.
func (o savedOwner) check(times int) ([]NamedValue, error) {
	if strings.TrimSpace(o.ID) == "" || times > 1 {
		return nil, invalid("the owner id is blank or repeated")
	}
	if o.Bases == nil {
		return nil, invalid("it has no list of bases")
	}
	bases, seen := make([]NamedValue, len(o.Bases)), make(map[string]bool, len(o.Bases))
	for i, b := range o.Bases {
		name := strings.TrimSpace(b.Name)
		if name == "" || seen[name] {
			return nil, invalid(fmt.Sprintf("the name %q is blank or repeated", name))
		}
		if b.Value == nil {
			return nil, invalid(name + ": it has no value")
		}
		x, err := strconv.ParseFloat(string(b.Value), 64)
		if err != nil {
			return nil, fmt.Errorf("%s: %.40s is %w", name, b.Value, ErrNotFinite)
		}
		bases[i], seen[name] = NamedValue{name, x}, true
	}
	return bases, nil
}

// rewind gives an entity its defaults with the saved bases on top, unclamped.
func (e *Engine) rewind(slot uint32, saved []NamedValue) {
	for _, attr := range e.existing(slot) {
		en := e.layoutOf(slot).entries[attr]
		e.storeBase(slot, attr, en.base)
		if own := e.privateOf(slot, key{attr: attr}); en.def == nil && (own == nil || own.def == nil && own.firstModifier == 0) {
			ref := e.locate(slot, key{attr: attr})
			e.entities[ref.Block()].exists &^= ref.Mask()
		}
	}
	for _, b := range saved {
		e.storeBase(slot, e.intern(b.Name), b.Value)
	}
	// The save may have brought an attribute for which a strict template dropped an effect's modifier.
	for i := e.entities[slot].firstEffect; i != 0 && e.layoutOf(slot).blueprint.strict; i = e.instances.Items[i].next {
		e.deactivate(i)
		e.activate(i)
	}
	for _, attr := range e.poolsOf(slot) {
		e.setStored(slot, attr, lastMaxNode, none()) // so it only reads clamped until it is settled
		e.queuePool(slot, attr)
	}
}

// clampLoaded clamps by the bounds as they stand after the whole load. Pools wait until they are settled.
func (e *Engine) clampLoaded(slots []uint32) {
	var targets []target
	for _, slot := range slots {
		for _, attr := range e.existing(slot) {
			if k, d := (baseKey{slot, attr}), e.definitionOf(slot, attr); d.pool == noPool && !isNone(e.stored(slot, attr, storedNode)) {
				targets = append(targets, target{baseKey: k, after: e.clampedBase(k, d)})
			}
		}
	}
	for _, t := range targets {
		e.storeBase(t.slot, t.attr, t.after)
	}
}
