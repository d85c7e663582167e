package gauge

import "slices"

// A signature lists the roles and numbers that a group of formulas takes
// from whoever runs them. Ordinary modifiers have none.
type signature struct {
	roles   []ID
	uses    []roleUse // by role
	numbers numberList
	// closed is set for effects and abilities, which declare their parameters and may take snapshots.
	closed bool
	// timed is set if some formula or line has $remaining.
	timed bool

	// While a routine is compiled, locals takes the variables that are not an
	// effect's own. In a trigger any name is one, since the run may give it.
	locals    *numberList
	inTrigger bool
}

// A number is a parameter, a variable or a snapshot.
type number struct {
	name     ID
	snapshot *formula
	// optional is set for a variable that is first mentioned as the target of =.
	optional bool
}

// A numberList finds a name in constant time, however many it has.
type numberList struct {
	all   []number
	index map[ID]int
}

// searchNumbers is the longest list for which searching beats a map.
const searchNumbers = 16

func (l *numberList) add(n number) int {
	if l.index == nil {
		l.index = map[ID]int{}
	}
	l.index[n.name], l.all = len(l.all), append(l.all, n)
	return len(l.all) - 1
}

// find returns the position of a name, or -1.
func (l *numberList) find(id ID) int {
	if len(l.all) > searchNumbers {
		if i, ok := l.index[id]; ok && id != 0 {
			return i
		}
		return -1
	}
	for i := range l.all {
		if l.all[i].name == id && id != 0 {
			return i
		}
	}
	return -1
}

// A roleUse is the set of ways in which a rule uses a role, outside its triggers.
type roleUse uint8

const (
	asValue roleUse = 1 << iota // it reads or writes an attribute there, or stacks per it, or ends with it
	asParty                     // it acts on it, passes it on, or asks after its effects
	asCrowd                     // inside count(), max() or min()
)

// needsEntity reports whether the role must be given or be an alias. A rule that counts it is ready for there to be nobody.
func (u roleUse) needsEntity() bool { return u&asValue != 0 || u == asParty }

func (s *signature) role(id ID, use roleUse) int {
	i := slices.Index(s.roles, id)
	if i < 0 {
		i, s.roles, s.uses = len(s.roles), append(s.roles, id), append(s.uses, 0)
	}
	if !s.inTrigger {
		s.uses[i] |= use
	}
	return i
}

func (s *signature) snapshot(text string) int {
	return slices.IndexFunc(s.numbers.all, func(n number) bool { return n.snapshot != nil && n.snapshot.text() == text })
}

// variable returns where $name is kept. assigned is set if it is the target of =.
func (s *signature) variable(id ID, name string, assigned bool) (from holder, index int, known bool) {
	switch i := s.numbers.find(id); {
	case i >= 0:
		return inNumbers, i, true
	case s.closed && name == "remaining":
		s.timed = true
		return inRemaining, 0, true
	case s.locals == nil && !s.closed:
		return inNumbers, s.numbers.add(number{name: id, optional: assigned}), true
	case s.locals == nil:
		return 0, 0, false
	}
	i := s.locals.find(id)
	if i < 0 && (assigned || s.inTrigger) {
		i = s.locals.add(number{name: id})
	}
	return inLocals, i, i >= 0
}

// unknownParameter returns the error for a name that an effect or ability does not declare.
func (c *compiler) unknownParameter(name string, sig *signature) error {
	var names []string
	for _, n := range sig.numbers.all {
		if n.snapshot == nil && c.name(n.name) != name {
			names = append(names, c.name(n.name))
		}
	}
	return unknown("parameter", name, names)
}
