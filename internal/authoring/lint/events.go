package lint

import (
	"cmp"
	"maps"
	"strings"

	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/core/line"
	"github.com/archegauge/arche-gauge/tags"
)

// This file works out what triggers can hear: the runs of an instant, and the
// applications, endings and uses of the rules of one name or label.

// An event is all that may be handed to the triggers on one such thing.
type event struct {
	text          string // as a trigger names it
	roles, params names
	calls         []call // those that the files make
	instant       *scope // nil for any other event
	rules         []*rule
}

// eventOf returns what a trigger listens to, or nil for a becomes and for a rule that the game defines in Go.
func (s *survey) eventOf(t *trigger) *event {
	text := strings.TrimSpace(cmp.Or(t.Before, t.After))
	if known, ok := s.events[text]; ok || text == "" {
		return known
	}
	e := &event{text: text, roles: names{}, params: names{}, instant: s.instants[text]}
	if e.instant != nil {
		e.roles = e.instant.roleNames()
		for _, need := range e.instant.needs {
			e.params[need.name] = true
		}
		e.calls = s.calls[callee{line.Do, text}]
	} else if !s.addRules(e) {
		e = nil
	}
	s.events[text] = e
	if e == nil {
		return nil
	}
	for _, c := range e.calls {
		maps.Copy(e.roles, c.roles)
		maps.Copy(e.params, c.params)
	}
	return e
}

// addRules fills in an apply, end or use event, and reports whether any rule raises it.
func (s *survey) addRules(e *event) bool {
	word, name := line.ParseEvent(e.text)
	verb := line.Apply
	if word == "use" {
		verb = line.Use
	}
	for _, r := range s.bearers[name] {
		if word == "" || (r.ability != nil) != (verb == line.Use) {
			continue
		}
		e.rules = append(e.rules, r)
		e.calls = append(e.calls, s.calls[callee{verb, r.name}]...)
		maps.Copy(e.params, r.params())
		for ancestor := r; ancestor != nil; ancestor = ancestor.parent {
			maps.Copy(e.roles, ancestor.takes)
		}
	}
	e.params["stacks"] = true
	return len(e.rules) > 0
}

// possibleTags returns, for each instant that a line runs, all the tags that its runs
// may have. Any other scope gets its query from the game, and so may have any tag.
func (s *survey) possibleTags() map[*scope]tags.Mask {
	possible := map[*scope]tags.Mask{}
	passers := map[*scope][]*scope{} // the instants to which a scope passes its query
	var grown []*scope
	for name, instant := range s.instants {
		calls := s.calls[callee{line.Do, name}]
		if firstLine(calls) == nil {
			continue
		}
		possible[instant] = 0
		grown = append(grown, instant)
		for _, c := range calls {
			possible[instant] |= c.query
			if c.passesQuery {
				passers[c.from] = append(passers[c.from], instant)
			}
		}
	}
	for from := range passers {
		if _, isLimited := possible[from]; !isLimited {
			possible[from] = tags.All
			grown = append(grown, from)
		}
	}
	for len(grown) > 0 {
		from := grown[0]
		grown = grown[1:]
		for _, to := range passers[from] {
			if !possible[from].Within(possible[to]) {
				possible[to] |= possible[from]
				grown = append(grown, to)
			}
		}
	}
	return possible
}

// firstLine returns the first call that is a line and not a script's command, or nil.
func firstLine(calls []call) *call {
	for i := range calls {
		if calls[i].isLine {
			return &calls[i]
		}
	}
	return nil
}

// checkTags warns of a trigger whose tags no run of its event can have.
func (s *survey) checkTags(t *trigger, e *event, possible map[*scope]tags.Mask) {
	wanted, _ := s.engine.Tags().Parse(t.Tags)
	if wanted == 0 || firstLine(e.calls) == nil {
		return
	}
	for _, c := range e.calls {
		query := c.query
		if passed, isKnown := possible[c.from]; c.passesQuery && isKnown {
			query |= passed
		} else if c.passesQuery {
			query = tags.All
		}
		if wanted.Within(query) {
			return
		}
	}
	culprit := s.whereTagsAreLost(firstLine(e.calls))
	s.warn(s.set.Place(t.path.Key("tags")), "%s: no run of %s has the tags %s, so this fires only if the game gives them; write them, or {*} to pass a query on, in %q at %s",
		t.holder, e.text, t.Tags, notation.Short(culprit.at.Value), culprit.at.Position())
}

// whereTagsAreLost follows a chain of lines that pass their query on, up to one that does not.
func (s *survey) whereTagsAreLost(c *call) *call {
	seen := map[*scope]bool{}
	for c.passesQuery && !seen[c.from] {
		seen[c.from] = true
		caller := firstLine(s.calls[callee{line.Do, c.from.instantName}])
		if caller == nil {
			break
		}
		c = caller
	}
	return c
}
