package gauge

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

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
			report := Report{Err: &kindError{ErrOrphan, n.String()}}
			if n.Kind == save.KindAttribute {
				report.Attribute = n.Name
			}
			e.reporter.queue = append(e.reporter.queue, report)
		}
	}
}

// CheckSave tells what loading a save of either form would do with the names in
// it, and loads nothing. The error is what the load would give, and may come with notes.
// An owner of a bases save that has no live entity is taken to be of any template.
func (e *Engine) CheckSave(r io.Reader) ([]SaveNote, error) {
	in, d := bufio.NewReader(r), &decoder{compiler: &e.rules}
	if start, _ := in.Peek(len("GAUGE")); string(start) == "GAUGE" {
		_, _, err := d.readSnapshot(in)
		return d.notes.sorted(), err
	}
	owners, err := readBases(in)
	for i := range owners {
		if owners[i].Err != nil {
			err = errors.Join(err, fmt.Errorf("%w: owner %q is refused: %w", ErrSave, owners[i].ID, owners[i].Err))
			continue
		}
		b := e.rules.bare.blueprint
		if slot := e.owners.slots[owners[i].ID]; slot != 0 {
			b = e.blueprintOf(slot)
		}
		d.owner(&owners[i], b)
	}
	return d.notes.sorted(), err
}
