// Package misspelt reports attribute names that Go code gives as text, in a
// struct tag or a replica key, and that the rules do not know. Such a name would read 0 in silence.
package misspelt

import (
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// A use is a name as one user gives it.
type use struct {
	user      string
	attribute gauge.ID
	writes    bool
}

// A register has one engine's uses.
type register struct {
	// seen keeps the senders of a thousand clients from reporting one key a thousand times.
	seen    map[use]bool
	waiting []use
	// written has the attributes that some user creates by writing them.
	written map[gauge.ID]bool
	// cancel ends the wait for an Update. It is nil while nothing waits.
	cancel func()
}

// Watch has the names checked once, at the end of the next Update in which the
// engine has an entity. Until then the game may still be loading its rules.
// user is the subject of the reports. writes are those among the names that it writes.
func Watch(e *gauge.Engine, user string, names, writes []gauge.ID) {
	r := gauge.Local[register](e)
	if r.seen == nil {
		r.seen = map[use]bool{}
		r.written = map[gauge.ID]bool{}
	}
	for _, attribute := range names {
		u := use{user, attribute, slices.Contains(writes, attribute)}
		if u.writes {
			r.written[attribute] = true
		}
		if !r.seen[u] {
			r.seen[u] = true
			r.waiting = append(r.waiting, u)
		}
	}
	if len(r.waiting) > 0 && r.cancel == nil {
		r.cancel = e.OnUpdate(func() { r.check(e) })
	}
}

func (r *register) check(e *gauge.Engine) {
	if !anyEntity(e, gauge.Attributes.Alive) {
		return
	}
	r.cancel()
	uses := r.waiting
	r.cancel, r.waiting = nil, nil

	uses = slices.DeleteFunc(uses, func(u use) bool { return e.Mentions(e.Name(u.attribute)) })
	if len(uses) == 0 {
		return
	}
	declared := declaredNames(e)
	if len(declared) == 0 {
		return // the game makes all of its attributes by writing them, so there is nothing to hold a name against
	}
	for _, u := range uses {
		name := e.Name(u.attribute)
		hint := suggest.Hint(name, declared)
		if r.isSuspect(e, u, hint != "") {
			e.Report(gauge.Report{Subject: u.user, Attribute: name, Err: fmt.Errorf(
				"%w name: no rule knows it%s; if it is meant, give it to a template", gauge.ErrInvalid, hint)})
		}
	}
}

// isSuspect reports whether a name that no rule knows is likely to be a mistake.
func (r *register) isSuspect(e *gauge.Engine, u use, nearAnother bool) bool {
	if u.writes {
		return nearAnother // a write may well be meant to create its attribute
	}
	return !r.written[u.attribute] && !anyEntity(e, func(a gauge.Attributes) bool { return a.Has(u.attribute) })
}

func anyEntity(e *gauge.Engine, test func(gauge.Attributes) bool) bool {
	for a := range e.Each {
		if test(a) {
			return true
		}
	}
	return false
}

// declaredNames lists the attributes that templates give or modify.
func declaredNames(e *gauge.Engine) (names []string) {
	for _, template := range e.Rules().Templates {
		for _, attribute := range template.Attributes {
			names = append(names, attribute.Name)
		}
		for _, modifier := range template.Modifiers {
			names = append(names, modifier.Attribute)
		}
	}
	return names
}
