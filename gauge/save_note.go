package gauge

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/save"
)

// A SaveNote tells what a load does with one name in a save.
type SaveNote struct {
	Fate Fate
	// Kind is "attribute", "template", "effect", "ability" or "parameter".
	Kind string
	// Name is as saved; a parameter's is "EFFECT.PARAMETER". To is the new name, if it is renamed.
	Name, To string
}

// A Fate is what becomes of a saved name.
type Fate string

// The fates.
const (
	FateRenamed    Fate = "renamed"
	FateDropped    Fate = "dropped"    // it is retired
	FateSuperseded Fate = "superseded" // the save also holds its new name, which wins
	FateOrphaned   Fate = "orphaned"   // no rule knows it any more
	FateRefused    Fate = "refused"    // the save cannot be loaded

	// These are for a save of bases, and an attribute that has become a formula or is no longer one.

	FateComputed Fate = "computed" // it was a default, and is dropped for the formula
	FateOffset   Fate = "offset"   // it is kept, and so is added to the formula
	FateRebased  Fate = "rebased"  // it was added to a formula, and is now added to the default
)

// String says what happens to the name, and for one that is lost, what to do about it.
func (n SaveNote) String() string {
	subject := fmt.Sprintf("%s %q", n.Kind, n.Name)
	switch n.Fate {
	case FateRenamed:
		return fmt.Sprintf("%s is renamed to %q", subject, n.To)
	case FateDropped:
		return subject + " is retired, and dropped"
	case FateSuperseded:
		return fmt.Sprintf("%s is dropped, since its new name %q has a value too", subject, n.To)
	case FateComputed:
		return subject + " is a formula now, so the default that was saved is dropped"
	case FateOffset:
		return subject + " is a formula, and the base that was saved is added to it; if that is not meant, clear the base after the load"
	case FateRebased:
		return subject + " is no longer a formula, so the offset that was saved is added to its default"
	case FateRefused:
		return subject + " is unknown, so the save cannot be loaded; list it under renamed or retired"
	}
	if n.Kind == save.KindParameter {
		return subject + " no longer exists, so its value is lost; list it under renamed or retired"
	}
	return subject + " is kept, but its template lacks it and no rule mentions it; if that is not meant, list it under renamed or retired"
}

// saveNotes gathers each note once.
type saveNotes map[SaveNote]struct{}

func (s *saveNotes) add(n SaveNote) {
	if *s == nil {
		*s = saveNotes{}
	}
	(*s)[n] = struct{}{}
}

func (s *saveNotes) hear(n save.Note) { s.add(SaveNote{Fate(n.Fate), n.Kind, n.Name, n.To}) }

func (s saveNotes) sorted() []SaveNote {
	return slices.SortedFunc(maps.Keys(s), func(a, b SaveNote) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Fate, b.Fate), cmp.Compare(a.To, b.To))
	})
}

// reportNotes reports what the rules did not foresee. Renames and what is retired go without a word.
func (e *Engine) reportNotes(notes saveNotes) {
	for _, n := range notes.sorted() {
		if n.Fate == FateOrphaned || n.Fate == FateSuperseded {
			report := Report{Err: fault.New(ErrOrphan, n.String())}
			if n.Kind == save.KindAttribute {
				report.Attribute = n.Name
			}
			e.queueReport(report)
		}
	}
}

// CheckSave tells what loading a save of either form would do with the names in
// it, and loads nothing. The error is what the load would give, and may come with notes.
// An owner of a bases save that has no live entity is taken to be of any template.
func (e *Engine) CheckSave(r io.Reader) ([]SaveNote, error) {
	in := bufio.NewReader(r)
	d := &decoder{Compiler: &e.rules}
	if start, _ := in.Peek(len("GAUGE")); string(start) == "GAUGE" {
		_, err := d.readSnapshot(in)
		return d.notes.sorted(), err
	}
	owners, err := readBases(in)
	for i := range owners {
		if owners[i].Err != nil {
			err = errors.Join(err, fmt.Errorf("%w: owner %q is refused: %w", ErrSave, owners[i].ID, owners[i].Err))
			continue
		}
		e.fitBases(&owners[i], d)
	}
	return d.notes.sorted(), err
}
