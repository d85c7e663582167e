package act

import (
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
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
//
// Frames are reused, and opening one sets only what all kinds need. The rest is left from an earlier use until it is
// set: args and isBound by whoever sets a rule off, the scope by bind or hold, event by enterTrigger, and
// showsNumbers and cancelled just before triggers are fired.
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

	// isBound is set if the frame was given its scope along with its args.
	isBound bool
	// failure is why the last formula could not be evaluated, until somebody takes it.
	failure error

	// amends is set in a before trigger, which can change the parameters of its event.
	amends bool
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
	// aggregates has what the present line has read over whole aliases.
	aggregates []aggregate
	// notes say why a requirement is not met.
	notes []float64
	// made has the writes of all parts so far, for the game.
	made []Write
	// makingRoomFor is set while an application ends other effects.
	makingRoomFor *compile.Effect

	// Thrown has the rolls so far, while there is a log or a probe.
	Thrown []Thrown
	// route is the probe's for this run, and outerRoute for the one around it. Record is the log's.
	route, outerRoute Route
	Record            int
	// useRoute is the route of on_use, while the do of an ability with no cast runs.
	useRoute Route

	ownNumbers, spareNumbers []float64
	spareRoles               []Entity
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
	f.isBound = false
	f.args = f.ownArgs[:0]
	f.made = f.made[:0]
}

// Give returns room for the arguments of a frame that the game has opened. [Frame.Keep] says how much of it was filled.
func (f *Frame) Give(most int) []Arg { return arena.Sized(&f.ownArgs, most) }

// Keep makes the first few of what [Frame.Give] has returned the frame's arguments.
func (f *Frame) Keep(count int) { f.args = f.ownArgs[:count] }

func (f *Frame) addArg(arg Arg) {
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
	if x.frames[x.open].in != nil {
		x.letGo()
	}
}

// letGo has the frame that was just closed hold its instance no longer.
func (x *Executor) letGo() {
	f := x.frames[x.open]
	f.in.held--
	x.release(f.index, f.in)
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
