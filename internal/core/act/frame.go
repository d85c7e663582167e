package act

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/tags"
)

// An Arg is a role or a parameter that a run is given.
type Arg struct {
	Name   ID
	IsRole bool
	Entity Entity
	Number float64
}

// A Frame is the scratch space of one run, application or use. It gives the names in formulas their meaning.
type Frame struct {
	x     *Executor
	Self  Entity
	Query tags.Mask

	sig *compile.Signature
	// roles follow the signature. One that is 0 was not given, and follows the alias of that name.
	roles []Entity
	// numbers follow the signature too. They are the instance's own, or else ownNumbers.
	numbers []float64
	// locals follow the routine.
	locals []float64
	// args are all that was given, also what the signature does not name. Triggers find them by name.
	args []Arg

	// in is the instance that the lines belong to, if any. The frame holds it.
	in    *instance
	index uint32
	// routine is set while a run is under way.
	routine *compile.Routine
	// A trigger's frame has the trigger, and the frame of the event that set it off.
	trigger *compile.Trigger
	event   *Frame

	// byGame is set if the game made the call, and so will read its writes or its error.
	byGame bool
	// showsNumbers is set if triggers see the numbers, and not only the args. cancelled is set by refuse.
	showsNumbers, cancelled bool
	// happened is what an else asks about the line above it.
	happened bool
	// retimed is set once the present part has written $remaining.
	retimed bool
	// chosen is the role that stands for one source of its alias, or -1. position is $index.
	chosen   int
	position int
	// remaining is $remaining where there is no instance to ask, or it has been written. maxStacks bounds $stacks.
	remaining, maxStacks float64

	dice dice
	// drawn is where, on the executor's stack, the rolls of the present formula start.
	drawn int

	// These hold what a part has worked out and not yet done.
	writes   []Write
	deeds    []deed
	deedArgs []Arg
	sources  []source
	// made has the writes of all parts so far, for the game.
	made []Write
	// makingRoomFor is set while an application ends other effects.
	makingRoomFor *compile.Effect

	// Thrown has the rolls so far, while there is a recorder.
	Thrown []Thrown
	// These are the recorder's: the routes of this run and of the one around it, and the number of its record.
	Route, OuterRoute Route
	Record            int
	// useRoute is the route of on_use, while the do of an ability with no cast runs.
	useRoute Route

	ownNumbers, spareNumbers []float64
	ownArgs                  []Arg
}

// Open returns a frame for a call of the game. It has no arguments yet, and must be closed.
func (x *Executor) Open(self Entity) *Frame {
	f := x.push(self)
	f.startCall()
	return f
}

func (f *Frame) startCall() {
	f.byGame = true
	f.args = f.ownArgs[:0]
	f.made = f.made[:0]
}

// Give adds an argument to a frame that the game has opened.
func (f *Frame) Give(arg Arg) {
	f.ownArgs = append(f.ownArgs[:len(f.args)], arg)
	f.args = f.ownArgs
}

// push opens a frame. The caller must give it its args and its scope.
func (x *Executor) push(self Entity) *Frame {
	if x.open == len(x.frames) {
		x.frames = append(x.frames, &Frame{x: x, chosen: -1})
	}
	f := x.frames[x.open]
	x.open++
	f.Self = self
	f.Query = 0
	f.byGame = false
	f.dice.drawn = 0
	f.Thrown = f.Thrown[:0]
	return f
}

// Close closes the frame that was opened last.
func (x *Executor) Close() {
	x.open--
	if f := x.frames[x.open]; f.in != nil {
		f.letGo()
	}
}

func (f *Frame) letGo() {
	f.in.held--
	f.x.release(f.index, f.in)
	f.in = nil
}

// openInstance opens a frame in which the names of an instance's formulas have their meaning.
func (x *Executor) openInstance(i uint32, in *instance) *Frame {
	f := x.push(in.target)
	f.hold(i, in)
	return f
}

// hold gives a frame the scope of an instance, which then stays until the frame is closed.
func (f *Frame) hold(i uint32, in *instance) {
	in.held++
	f.in = in
	f.index = i
	f.sig = in.rule.Signature
	f.Query = in.query
	f.numbers = in.numbers
	f.roles = copyOver(f.roles, in.roles)
}

// bind fills a frame's scope from its args. defaults are for the first numbers of the signature, and may be nil.
func (f *Frame) bind(sig *compile.Signature, defaults []float64) error {
	if err := f.match(sig, defaults); err != nil {
		return err
	}
	for _, role := range sig.Required {
		if f.roles[role] != 0 {
			continue
		}
		if _, isAlias := f.x.values.Sources(f.Self.Slot(), sig.Roles[role]); !isAlias {
			return fault.Invalidf("role %s is neither given nor an alias", f.x.rules.Name(sig.Roles[role]))
		}
	}
	return nil
}

// match is bind, but lets a role be missing.
func (f *Frame) match(sig *compile.Signature, defaults []float64) error {
	f.sig = sig
	f.roles = arena.Sized(&f.roles, len(sig.Roles))
	f.numbers = arena.Sized(&f.ownNumbers, len(sig.Numbers.All))
	for i, name := range sig.Roles {
		f.roles[i] = f.givenRole(name)
	}
	for i := range f.numbers {
		f.numbers[i] = calc.None()
		if i < len(defaults) {
			f.numbers[i] = defaults[i]
		}
	}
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

// whom returns the one entity that a WHO stands for. For an alias that is its first live source.
func (f *Frame) whom(who compile.Party) Entity {
	if who.Role < 0 {
		return f.Self
	}
	if e := f.roles[who.Role]; e != 0 {
		f.x.Reach(e)
		return e
	}
	return f.firstSource(who.Name)
}

func (f *Frame) firstSource(alias ID) Entity {
	sources, _ := f.x.values.Sources(f.Self.Slot(), alias)
	for _, source := range sources {
		if f.x.Reach(source) {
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
