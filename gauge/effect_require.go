package gauge

import (
	"fmt"
	"strings"
)

// conditions are the requires of an effect or an ability.
type conditions struct {
	rule    string
	clauses []*formula
}

// require returns an error unless all the conditions are true. Only if it is
// asked to explain does the error say which are not.
func (e *Engine) require(c *conditions, f *frame, explain bool) error {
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
	// A game may be refused many times in each frame, so errors are allocated in batches.
	if len(e.call.refusals) == 0 {
		e.call.refusals = make([]unmetError, refusalsAtOnce)
	}
	u := &e.call.refusals[0]
	e.call.refusals, u.notes = e.call.refusals[1:], u.room[:0]
	u.entity, u.conditions, u.notes = e.nameOf(f.target), c, append(u.notes, notes...)
	return u
}

// An unmetError is a refusal by a requirement. Refusals are common and seldom
// read, so its text is only made when it is asked for.
type unmetError struct {
	entity entityName
	*conditions
	notes []float64
	room  [4]float64 // for the notes, if they fit
}

const refusalsAtOnce = 64

func (u *unmetError) Error() string {
	var texts []string
	for _, failure := range failuresOf(u.clauses, u.notes) {
		texts = append(texts, failure.String())
	}
	return fmt.Sprintf("%s: %s: %v: %s", u.entity, u.rule, ErrRequirement, strings.Join(texts, "; "))
}

func (*unmetError) Unwrap() error { return ErrRequirement }

func (*unmetError) Is(target error) bool { return target == ErrRefused }
