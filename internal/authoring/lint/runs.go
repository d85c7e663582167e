package lint

import (
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/core/line"
	"github.com/archegauge/arche-gauge/tags"
)

// This file compares what triggers, instants and effects use with what the lines
// and commands that run them give. The game may run them too, in ways that no
// file shows; a line of a script that does likewise makes that known.

// A call is a do, apply or use, in a line or in a script.
type call struct {
	callee
	from          *scope
	at            document.Text
	isLine        bool
	roles, params names
	query         tags.Mask
	passesQuery   bool
}

type callee struct {
	verb line.Verb
	name string
}

type trigger struct {
	gauge.Trigger
	scope
	holder string
	effect *rule // nil in a template
	path   rulefile.Path
}

func (s *survey) addCall(c call) {
	s.calls[c.callee] = append(s.calls[c.callee], c)
	for role := range c.roles {
		s.given[role] = true
		s.links.add(role)
	}
}

func (in *scope) roleNames() names {
	roles := names{}
	for _, role := range in.roles {
		roles[role.name] = true
	}
	return roles
}

func (s *survey) checkRuns() {
	for _, name := range sorted(s.instants) {
		instant := s.instants[name]
		s.useRoles(instant)
		for _, c := range s.calls[callee{line.Do, name}] {
			s.checkArguments(c, instant)
		}
	}
	for _, name := range sorted(s.rules) {
		r := s.rules[name]
		r.takes = r.roleNames()
		s.useRoles(&r.scope)
		for _, c := range slices.Concat(s.calls[callee{line.Apply, name}], s.calls[callee{line.Use, name}]) {
			maps.Copy(r.takes, c.roles)
			s.checkArguments(c, &scope{roles: r.inheritedRoles()})
		}
	}
	s.useRoles(&s.plain)
	aliases := s.plain.roleNames()
	maps.Copy(aliases, s.linked)
	possible := s.possibleTags()
	for _, t := range s.triggers {
		e := s.eventOf(t)
		if e != nil {
			s.checkTrigger(t, e, aliases)
			s.checkTags(t, e, possible)
			continue
		}
		s.useRoles(&t.scope)
		if t.Becomes != "" {
			s.checkVariables(t, "its holder does not have", nil)
		}
	}
}

// inheritedRoles returns the roles that an application of the rule needs. A key
// that an heir replaces takes its roles with it, so of the parents' roles only
// those count that stand where keys add up.
func (r *rule) inheritedRoles() []mention {
	roles := slices.Clone(r.roles)
	for parent := r.parent; parent != nil; parent = parent.parent {
		roles = append(roles, parent.roles[:parent.passedOn]...)
	}
	return roles
}

// checkArguments warns of what a line does not give to the rule that it runs. A
// script's command needs no warning, since running it is an error.
func (s *survey) checkArguments(c call, callee *scope) {
	if !c.isLine {
		return
	}
	for _, need := range callee.needs {
		if !c.params[need.name] {
			s.warn(c.at, "%s needs $%s, which this line does not give; nothing is passed on unless it is written", c.name, expr.QuoteName(need.name))
			return
		}
	}
	// Only a name that is a role elsewhere is known not to be an alias of the game's.
	for _, role := range callee.roles {
		if !c.roles[role.name] && s.given[role.name] && !s.linked[role.name] {
			s.warn(c.at, "%s needs the role %s, which this line does not give; nothing is passed on unless it is written", c.name, expr.QuoteName(role.name))
			return
		}
	}
}

func (s *survey) checkTrigger(t *trigger, e *event, aliases names) {
	instant, isRun := e.text, len(e.calls) > 0
	key, variables := "before", []names{e.params}
	if t.Before == "" {
		key = "after"
		variables = append(variables, e.instant.ownVariables())
	}
	s.checkVariables(t, "no run of "+instant+" gives", variables)
	switch {
	case !isRun && e.instant != nil:
		s.warn(s.set.Place(t.path.Key(key)), "%s: no line or script runs %q, so this fires only if the game does", t.holder, instant)
	case isRun && t.As != "" && t.As != "target" && !e.roles[t.As]:
		s.warn(s.set.Place(t.path.Key("as")), "%s: no run of %s gives the role %q, so this never fires%s", t.holder, instant, t.As, s.hint(t.As, e.roles))
	}
	// An effect that hears its own application has the same roles as that.
	hearsItself := t.effect.inFamily(func(r *rule) bool { return slices.Contains(e.rules, r) })
	seen := names{}
	for _, role := range t.roles {
		if seen[role.name] {
			continue
		}
		seen[role.name] = true
		ofEffect := t.effect.inFamily(func(r *rule) bool { return r.takes[role.name] })
		ofRun := e.roles[role.name] || role.name == "target"
		switch {
		case ofEffect && ofRun && !hearsItself:
			s.warn(role.at, "%s: this is the effect's own role %q, which hides that of the run of %s; rename the effect's", t.holder, role.name, instant)
		case ofEffect || ofRun || aliases[role.name]:
		case isRun:
			s.warn(role.at, "%s: no run of %s gives the role %q, and nothing links it, so it is dead%s", t.holder, instant, role.name, s.hint(role.name, e.roles, aliases))
		default:
			s.links.use(role.name, role.at)
		}
	}
}

func (in *scope) ownVariables() names {
	if in == nil {
		return nil
	}
	return in.variables
}

// checkVariables warns of each variable that a trigger takes from nowhere.
func (s *survey) checkVariables(t *trigger, lack string, ofRun []names) {
	for _, need := range t.needs {
		own := t.effect != nil && (need.name == "stacks" || need.name == "remaining") ||
			t.effect.inFamily(func(r *rule) bool { return r.hasParam(need.name) })
		switch {
		case own || slices.ContainsFunc(ofRun, func(given names) bool { return given[need.name] }):
		case s.instants[t.Before].ownVariables()[need.name]:
			s.warn(need.at, "%s: %s sets $%s only once it runs, so here it is 0; read it in an after trigger", t.holder, t.Before, expr.QuoteName(need.name))
		default:
			known := ofRun
			if t.effect != nil {
				known = append(slices.Clip(known), t.effect.params())
			}
			s.warn(need.at, "%s: %s $%s, so it is 0%s", t.holder, lack, expr.QuoteName(need.name), s.hint(need.name, known...))
		}
	}
}
