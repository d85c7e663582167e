package act

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// This file says whom a name stands for in a frame: the entity that was given in that role, or else the sources of that alias.

// onlyOne returns the entity that a role stands for, or with -1 an alias, if that is just one, alive and ready to be used. Otherwise it returns 0.
func (f *Frame) onlyOne(role int, name ID) Entity {
	if role >= 0 && f.roles[role] != 0 {
		if given := f.roles[role]; f.x.Alive(given) && f.x.origin == nil {
			return given
		}
		return 0
	}
	if source := f.markedSource(name); source != 0 {
		return source
	}
	return f.onlySource(name)
}

// onlySource is onlyOne for an alias that has to be looked up.
func (f *Frame) onlySource(alias ID) Entity {
	x := f.x
	sources, _ := x.values.Sources(f.Self.Slot(), alias)
	if len(sources) != 1 || !x.Alive(sources[0]) || x.origin != nil {
		return 0
	}
	x.markSource(f.Self, alias, sources[0])
	return sources[0]
}

// whom returns the one entity that a WHO stands for. For an alias that is its first live source.
func (f *Frame) whom(who compile.Party) Entity {
	if who.Role < 0 {
		return f.Self
	}
	return f.whomElse(who.Role)
}

// given returns the entity that was given in a role, or self. It is 0 where [Frame.whom] has more to do.
func (f *Frame) given(who compile.Party) Entity {
	if who.Role < 0 {
		return f.Self
	}
	if f.x.origin != nil {
		return 0
	}
	return f.roles[who.Role]
}

func (f *Frame) whomElse(role int) Entity {
	e := f.roles[role]
	if e == 0 {
		return f.firstSource(f.sig.Roles[role])
	}
	if f.x.origin != nil {
		f.x.wake(e)
	}
	return e
}

func (f *Frame) firstSource(alias ID) Entity {
	if source := f.markedSource(alias); source != 0 {
		return source
	}
	sources, _ := f.x.values.Sources(f.Self.Slot(), alias)
	for _, source := range sources {
		if f.x.Alive(source) && (f.x.origin == nil || f.x.wake(source)) {
			return source
		}
	}
	return Nobody(0)
}

// needRoles returns an error unless each of some roles was given or is an alias.
func (f *Frame) needRoles(roles []int) error {
	for _, role := range roles {
		if name := f.sig.Roles[role]; f.roles[role] == 0 && !f.hasAlias(name) {
			return fault.Invalidf("role %s is neither given nor an alias", f.x.rules.Name(name))
		}
	}
	return nil
}

func (f *Frame) hasAlias(name ID) bool {
	_, isAlias := f.x.values.Sources(f.Self.Slot(), name)
	return isAlias
}

// pin makes a role one particular entity. It reports whether there is exactly one that is alive.
func (f *Frame) pin(role int) bool {
	if f.roles[role] != 0 {
		return f.x.Alive(f.roles[role])
	}
	live := 0
	sources, _ := f.x.values.Sources(f.Self.Slot(), f.sig.Roles[role])
	for _, source := range sources {
		if f.x.Alive(source) {
			f.roles[role] = source
			live++
		}
	}
	return live == 1
}

// isDead reports whether a role was given a dead entity, or is an alias whose sources have all died.
func (f *Frame) isDead(role int) bool {
	if f.roles[role] != 0 {
		return !f.x.Alive(f.roles[role])
	}
	sources, isAlias := f.x.values.Sources(f.Self.Slot(), f.sig.Roles[role])
	return isAlias && !slices.ContainsFunc(sources, f.x.Alive)
}
