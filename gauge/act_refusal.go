package gauge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// explainFailure ends an application or a use that has failed, and turns the executor's error into the game's.
// Refusals are common, and must be cheap. Most say all that they need to as they are.
func (a Attributes) explainFailure(f *act.Frame, requires *compile.Requires, err error) (told error) {
	e := a.engine
	switch refusal, isRefusal := err.(*compile.Refusal); {
	case !isRefusal:
		told = a.failIn(requires.Rule, err)
		e.leave(err)
		return told
	case !refusal.IsRequirement:
		told = err
	case e.takesNoShortcuts:
		told = new(refusals).make(e.nameOf(a.slot), a.slot, requires, f.Notes())
	default:
		told = e.caller.refusals.make(e.nameOf(a.slot), a.slot, requires, f.Notes())
	}
	e.deliverReports()
	return told
}

// refusals makes errors cheaply, since a game may be refused many times in each frame.
type refusals struct {
	// recent is by slot. An entity that tries again mostly fails in the same way.
	recent [64]*unmetError
	unused []unmetError // allocated together
}

func (r *refusals) make(entity entityName, slot uint32, requires *compile.Requires, notes []float64) *unmetError {
	recent := &r.recent[slot%uint32(len(r.recent))]
	if u := *recent; u != nil && u.requires == requires && u.entity == entity && slices.Equal(u.notes, notes) {
		return u
	}
	if len(r.unused) == 0 {
		r.unused = make([]unmetError, len(r.recent))
	}
	u := &r.unused[0]
	r.unused = r.unused[1:]
	u.entity = entity
	u.requires = requires
	u.notes = append(u.room[:0], notes...)
	*recent = u
	return u
}

// An unmetError is a refusal by a requirement. Refusals are seldom read, so its text is only made when it is asked for.
type unmetError struct {
	entity   entityName
	requires *compile.Requires
	notes    []float64
	room     [4]float64 // for the notes, if they fit
}

func (u *unmetError) Error() string {
	var texts []string
	for _, failure := range failuresOf(u.requires.Clauses, u.notes) {
		texts = append(texts, failure.String())
	}
	return fmt.Sprintf("%s: %s: %v: %s", u.entity, u.requires.Rule, ErrRequirement, strings.Join(texts, "; "))
}

func (*unmetError) Unwrap() error { return ErrRequirement }

func (*unmetError) Is(target error) bool { return target == ErrRefused }
