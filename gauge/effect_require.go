package gauge

import (
	"fmt"
	"slices"
	"strings"
)

// prerequisites are the requires of an effect or an ability.
type prerequisites struct {
	rule    string
	clauses []*formula
}

// require returns an error unless all the prerequisites are true. Only if it is
// asked to explain does the error say which are not.
func (e *Engine) require(c *prerequisites, f *frame, explain bool) error {
	if !explain {
		unmet, err := e.firstFalse(c.clauses, &f.scope)
		if unmet != nil && err == nil {
			err = ErrRefused
		}
		return err
	}
	notes, err := e.noteFalse(c.clauses, &f.scope)
	if len(notes) == 0 {
		return err
	}
	return e.call.refusals.make(e.nameOf(f.target), f.target, c, notes)
}

// refusals makes errors cheaply, since a game may be refused many times in each frame.
type refusals struct {
	// recent is by slot. An entity that tries again mostly fails in the same way.
	recent [64]*unmetError
	unused []unmetError // allocated together
}

func (r *refusals) make(entity entityName, slot uint32, c *prerequisites, notes []float64) *unmetError {
	recent := &r.recent[slot%uint32(len(r.recent))]
	if u := *recent; u != nil && u.prerequisites == c && u.entity == entity && slices.Equal(u.notes, notes) {
		return u
	}
	if len(r.unused) == 0 {
		r.unused = make([]unmetError, len(r.recent))
	}
	u := &r.unused[0]
	u.entity, u.prerequisites, u.notes = entity, c, append(u.room[:0], notes...)
	*recent, r.unused = u, r.unused[1:]
	return u
}

// An unmetError is a refusal by a requirement. Refusals are common and seldom
// read, so its text is only made when it is asked for.
type unmetError struct {
	entity entityName
	*prerequisites
	notes []float64
	room  [4]float64 // for the notes, if they fit
}

func (u *unmetError) Error() string {
	var texts []string
	for _, failure := range failuresOf(u.clauses, u.notes) {
		texts = append(texts, failure.String())
	}
	return fmt.Sprintf("%s: %s: %v: %s", u.entity, u.rule, ErrRequirement, strings.Join(texts, "; "))
}

func (*unmetError) Unwrap() error { return ErrRequirement }

func (*unmetError) Is(target error) bool { return target == ErrRefused }
