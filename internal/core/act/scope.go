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

// match is bind, given the roles that must not be missing.
func (f *Frame) match(sig *compile.Signature, defaults []float64, required []int) error {
	f.sig = sig
	f.roles = f.roles[:0]
	numbers := arena.Sized(&f.ownNumbers, len(sig.Numbers.All))
	f.numbers = numbers
	for i := range numbers {
		if i < len(defaults) {
			numbers[i] = defaults[i]
		} else {
			numbers[i] = calc.None()
		}
	}
	if len(numbers) > 0 && (len(f.args) > 0 || !sig.Closed) {
		if err := f.matchParameters(); err != nil {
			return err
		}
	}
	if len(f.sig.Roles) == 0 {
		return nil
	}
	return f.matchRoles(required)
}

func (f *Frame) matchRoles(required []int) error {
	hasAllRoles := true
	for _, name := range f.sig.Roles {
		entity := f.givenRole(name)
		f.roles = append(f.roles, entity)
		hasAllRoles = hasAllRoles && entity != 0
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
			return notGiven(f.x.rules.Name(sig.Numbers.All[i].Name))
		}
		f.numbers[i] = calc.OrZero(x)
	}
	return nil
}

func notGiven(parameter string) error {
	if parameter == "index" {
		return fault.Invalid("parameter $index is not given; it only counts by itself in a line's amount and arguments")
	}
	return fault.Invalidf("parameter $%s is not given", parameter)
}

// givenRole returns the entity that the frame was given in a role, or 0.
func (f *Frame) givenRole(name ID) Entity { return roleAmong(f.args, name) }

// roleAmong returns the entity that some arguments have in a role, or 0. Of two with one name, the later counts.
func roleAmong(args []Arg, name ID) Entity {
	for i := len(args) - 1; i >= 0; i-- {
		if arg := &args[i]; arg.Name == name && arg.IsRole {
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
