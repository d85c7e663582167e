package compile

import (
	"slices"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// A Signature lists the roles and numbers that a group of formulas takes
// from whoever runs them. Ordinary modifiers have none.
type Signature struct {
	Roles []ID
	// Required has the positions of the roles that must be given, or be an alias.
	Required []int
	Numbers  NumberList
	// Closed is set for effects and abilities, which declare their parameters and may take snapshots.
	Closed bool
	// ReadsRemaining is set if some formula has $remaining.
	ReadsRemaining bool

	// The rest is only needed while the rule is compiled.
	uses      []roleUse      // by role
	snapshots map[string]int // the position of each, by its formula
	// locals takes the variables that are not an effect's own. In a trigger any name is one, since the run may give it.
	locals    *NumberList
	inTrigger bool
	// site is the list of lines that rolls now belong to, and ruleSite that of the rule's other keys.
	site, ruleSite *spec.Site
	// words are the plain names that a text reads from its rule, such as "duration".
	words map[string]*Amount
}

// A Number is a parameter, a variable or a snapshot.
type Number struct {
	Name     ID
	Snapshot *Formula
	// Optional is set for a variable that is first mentioned as the target of =.
	Optional bool
}

// StacksNumber is the position of $stacks among the numbers of an effect or an ability.
const StacksNumber = 0

// A NumberList finds a name in constant time, however many it has.
type NumberList struct {
	All   []Number
	index map[ID]int // only for a long list
}

// searchNumbers is the longest list for which searching beats a map.
const searchNumbers = 16

func (l *NumberList) add(n Number) int {
	l.All = append(l.All, n)
	last := len(l.All) - 1
	if l.index != nil {
		l.index[n.Name] = last
	} else if len(l.All) > searchNumbers {
		l.index = map[ID]int{}
		for i, number := range l.All {
			l.index[number.Name] = i
		}
	}
	return last
}

// Find returns the position of a name, or -1.
func (l *NumberList) Find(id ID) int {
	if id == 0 {
		return -1
	}
	if l.index != nil {
		return l.lookUp(id)
	}
	for i := range l.All {
		if l.All[i].Name == id {
			return i
		}
	}
	return -1
}

func (l *NumberList) lookUp(id ID) int {
	if i, found := l.index[id]; found {
		return i
	}
	return -1
}

// A roleUse is the set of ways in which a rule uses a role, outside its triggers.
type roleUse uint8

const (
	asValue roleUse = 1 << iota // It reads or writes an attribute there, or stacks per it, or ends with it.
	asParty                     // It acts on it, passes it on, or asks after its effects.
	asCrowd                     // It has it inside count(), max() or min().
)

// needsEntity reports whether the role must be given or be an alias. A rule that counts it is ready for there to be nobody.
func (u roleUse) needsEntity() bool { return u&asValue != 0 || u == asParty }

// role returns the position of a role, which it adds if it is new.
func (s *Signature) role(id ID, use roleUse) int {
	i := slices.Index(s.Roles, id)
	if i < 0 {
		i = len(s.Roles)
		s.Roles = append(s.Roles, id)
		s.uses = append(s.uses, 0)
	}
	if s.inTrigger {
		return i
	}
	s.uses[i] |= use
	at, listed := slices.BinarySearch(s.Required, i)
	if needed := s.uses[i].needsEntity(); needed && !listed {
		s.Required = slices.Insert(s.Required, at, i)
	} else if listed && !needed {
		s.Required = slices.Delete(s.Required, at, at+1)
	}
	return i
}

func (s *Signature) addSnapshot(text string, f *Formula) int {
	if s.snapshots == nil {
		s.snapshots = map[string]int{}
	}
	s.snapshots[text] = s.Numbers.add(Number{Snapshot: f})
	return s.snapshots[text]
}

// FindSnapshot returns the position among the numbers of snapshot(text), or -1.
func (s *Signature) FindSnapshot(text string) int {
	if i, found := s.snapshots[text]; found {
		return i
	}
	return -1
}

// hasVariable reports whether a variable has been declared or mentioned so far.
func (s *Signature) hasVariable(id ID) bool {
	return s.Numbers.Find(id) >= 0 || s.locals != nil && s.locals.Find(id) >= 0
}

// variable returns where $name is kept. assigned is set if it is the target of =.
func (s *Signature) variable(id ID, name string, assigned bool) (from Holder, index int, known bool) {
	index = s.Numbers.Find(id)
	switch {
	case index >= 0:
		return InNumbers, index, true
	case s.Closed && name == "remaining":
		s.ReadsRemaining = true
		return InRemaining, 0, true
	case s.locals == nil && !s.Closed:
		return InNumbers, s.Numbers.add(Number{Name: id, Optional: assigned}), true
	case s.locals == nil:
		return 0, 0, false
	}
	index = s.locals.Find(id)
	if index < 0 && (assigned || s.inTrigger) {
		index = s.locals.add(Number{Name: id, Optional: assigned})
	}
	return InLocals, index, index >= 0
}

// UnknownParameter returns the error for a name that an effect or ability does not declare.
func (c *Catalog) UnknownParameter(name string, sig *Signature) error {
	var names []string
	for _, n := range sig.Numbers.All {
		if n.Snapshot == nil && c.Name(n.Name) != name {
			names = append(names, c.Name(n.Name))
		}
	}
	return fault.Unknown("parameter", name, names)
}
