package generate

import (
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/formula"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A set holds names. The blank name is never in it.
type set map[string]bool

func (s set) add(names ...string) {
	for _, name := range names {
		if name != "" {
			s[name] = true
		}
	}
}

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }

// A usage is what a group of lines and formulas takes from whoever runs it.
// Roles and aliases look the same here, and are both called parties.
type usage struct {
	survey *survey

	parties set
	valued  set // the parties whose attributes are read or written
	counted set // the parties inside count(), min() or max()
	needed  set // the variables that are read before they are set
	own     set // the variables that are first the target of =
}

func (s *survey) newUsage() *usage {
	return &usage{survey: s, parties: set{}, valued: set{}, counted: set{}, needed: set{}, own: set{}}
}

// needsParty reports whether a run is refused without a party. A rule that only
// counts it and acts on it is ready for there to be nobody.
func (u *usage) needsParty(name string) bool { return u.valued[name] || !u.counted[name] }

func (u *usage) party(name string) {
	u.parties.add(name)
	u.survey.parties.add(name)
}

// role notes a name that can only be a role, and that must be given.
func (u *usage) role(name string) {
	u.party(name)
	u.valued.add(name)
	u.survey.given.add(name)
}

func (u *usage) variable(name string, isAssigned bool) {
	switch {
	case u.needed[name] || u.own[name]:
	case isAssigned:
		u.own.add(name)
	default:
		u.needed.add(name)
	}
}

func (u *usage) formulas(texts ...string) {
	for _, text := range texts {
		for ref := range u.survey.reader.Refs(text) {
			u.reference(ref)
		}
	}
}

func (u *usage) reference(ref expr.Ref) {
	for _, party := range formula.Parties(ref) {
		u.party(party)
	}
	switch ref.Kind {
	case expr.Param:
		u.variable(ref.Name, false)
	case expr.Attribute, expr.Base:
		u.valued.add(ref.Alias)
		u.survey.read.add(ref.Name)
	case expr.Highest, expr.Lowest, expr.Count:
		u.counted.add(ref.Alias)
		u.survey.read.add(ref.Name)
	}
}

func (u *usage) modifiers(list []gauge.Modifier) {
	for _, m := range list {
		u.survey.defined.add(m.Attribute)
		u.formulas(m.Value.String(), m.When)
	}
}

func (u *usage) lines(lists ...[]string) {
	for _, text := range slices.Concat(lists...) {
		if l, err := line.Parse(text); err == nil { // the engine has accepted it
			u.line(l)
		}
	}
}

func (u *usage) line(l *line.Line) {
	u.party(l.Role)
	// The engine meets the target first, so $x = $x + 1 starts from 0.
	if l.Verb == line.Set {
		u.variable(l.Name.Text, l.Op == line.Override)
	}
	for _, piece := range formula.Amounts(l) {
		for ref := range u.survey.reader.Refs(piece.Text) {
			if ref.Kind != expr.Param || ref.Name != "index" { // the line counts that itself
				u.reference(ref)
			}
		}
	}
	for _, piece := range formula.Clauses(l) {
		u.formulas(piece.Text)
	}
	for _, arg := range l.Roles {
		u.party(arg.Who)
		u.survey.given.add(arg.Name)
	}
	switch l.Verb {
	case line.Write:
		u.valued.add(l.Role)
		u.survey.defined.add(l.Name.Text)
	case line.Do, line.Apply, line.Use:
		offer := u.survey.offerTo(event{l.Verb, l.Name.Text})
		for _, arg := range l.Roles {
			offer.roles.add(arg.Name)
		}
		for _, arg := range l.Params {
			offer.params.add(arg.Name.Text)
		}
	}
}
