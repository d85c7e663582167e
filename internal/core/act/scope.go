package act

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// bind fills a frame's scope from its args. defaults are for the first numbers of the signature, and may be nil.
func (f *Frame) bind(sig *compile.Signature, defaults []float64) error {
	if f.isBound { // The line that set it off has done it.
		return nil
	}
	return f.match(sig, defaults, sig.Required)
}

// needRoles returns an error unless each of some roles was given or is an alias.
func (f *Frame) needRoles(roles []int) error {
	for _, role := range roles {
		if f.roles[role] != 0 {
			continue
		}
		if _, isAlias := f.x.values.Sources(f.Self.Slot(), f.sig.Roles[role]); !isAlias {
			return fault.Invalidf("role %s is neither given nor an alias", f.x.rules.Name(f.sig.Roles[role]))
		}
	}
	return nil
}

// whom returns the one entity that a WHO stands for. For an alias that is its first live source.
func (f *Frame) whom(who compile.Party) Entity {
	if who.Role < 0 {
		return f.Self
	}
	return f.whomElse(who.Role)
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

// match is bind, given the roles that must not be missing.
func (f *Frame) match(sig *compile.Signature, defaults []float64, required []int) error {
	roleNames, count := sig.Roles, len(sig.Numbers.All)
	if count > cap(f.ownNumbers) || len(roleNames) > cap(f.roles) {
		f.grow(count, len(roleNames), 0)
	}
	f.sig = sig
	f.numbers = f.ownNumbers[:count]
	f.roles = f.roles[:len(roleNames)]
	hasAllRoles := true
	for i, name := range roleNames {
		entity := f.givenRole(name)
		f.roles[i] = entity
		hasAllRoles = hasAllRoles && entity != 0
	}
	for i := range f.numbers {
		f.numbers[i] = calc.None()
		if i < len(defaults) {
			f.numbers[i] = defaults[i]
		}
	}
	if count > 0 && (len(f.args) > 0 || !sig.Closed) {
		if err := f.matchParameters(); err != nil {
			return err
		}
	}
	if hasAllRoles {
		return nil
	}
	return f.needRoles(required)
}

func (f *Frame) matchParameters() error {
	sig := f.sig
	for i := range f.args {
		arg := &f.args[i]
		if arg.IsRole {
			continue
		}
		at := sig.Numbers.Find(arg.Name)
		if sig.Closed && at <= compile.StacksNumber {
			return f.x.rules.UnknownParameter(f.x.rules.Name(arg.Name), sig)
		}
		if at >= 0 {
			f.numbers[at] = arg.Number
		}
	}
	if sig.Closed {
		return nil
	}
	for i, x := range f.numbers {
		if math.IsNaN(x) && !sig.Numbers.All[i].Optional {
			return fault.Invalidf("parameter $%s is not given", f.x.rules.Name(sig.Numbers.All[i].Name))
		}
		f.numbers[i] = calc.OrZero(x)
	}
	return nil
}

// grow gives the frame's own lists some capacities.
func (f *Frame) grow(numbers, roles, args int) {
	arena.Sized(&f.ownNumbers, numbers)
	arena.Sized(&f.roles, roles)
	arena.Sized(&f.ownArgs, args)
}

// givenRole returns the entity that the frame was given in a role, or 0. Of two arguments with one name, the later counts.
func (f *Frame) givenRole(name ID) Entity {
	for i := len(f.args) - 1; i >= 0; i-- {
		if arg := &f.args[i]; arg.Name == name && arg.IsRole {
			return arg.Entity
		}
	}
	return 0
}

// givenParam returns the parameter that the frame was given under a name, or nil.
func (f *Frame) givenParam(name ID) *float64 {
	for i := len(f.args) - 1; i >= 0; i-- {
		if arg := &f.args[i]; arg.Name == name && !arg.IsRole {
			return &arg.Number
		}
	}
	return nil
}

// eventRole returns the entity that has a role in an event, or 0.
func (f *Frame) eventRole(name ID) Entity {
	given := f.givenRole(name)
	if given != 0 || !f.sig.Closed {
		return given
	}
	if at := slices.Index(f.sig.Roles, name); at >= 0 {
		return f.roles[at]
	}
	return 0
}

// roleForTrigger is eventRole, with target for the entity that the event is on.
func (f *Frame) roleForTrigger(name ID) Entity {
	who := f.eventRole(name)
	if who == 0 && name == f.x.rules.Target {
		return f.Self
	}
	return who
}

// eventParam returns where an event keeps a parameter or variable that triggers can see, or nil.
func (f *Frame) eventParam(name ID) *float64 {
	if f.showsNumbers {
		if at := f.sig.Numbers.Find(name); at >= 0 {
			return &f.numbers[at]
		}
	}
	return f.givenParam(name)
}

// setEventParam has a before trigger change a parameter of its event, and reports whether there is one that it can.
func (f *Frame) setEventParam(name ID, x float64) bool {
	param := f.eventParam(name)
	if param == nil || f.sig.Closed && param == &f.numbers[compile.StacksNumber] {
		return false
	}
	*param = x
	return true
}

func (f *Frame) firstSource(alias ID) Entity {
	sources, _ := f.x.values.Sources(f.Self.Slot(), alias)
	for _, source := range sources {
		if f.x.Alive(source) && (f.x.origin == nil || f.x.wake(source)) {
			return source
		}
	}
	return Nobody(0)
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
