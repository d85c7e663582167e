package act

import (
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
// showsNumbers and cancelled just before triggers are fired. A frame that is kept for a call also keeps its signature,
// the names in its args, and the lengths of its roles and numbers.
type Frame struct {
	x     *Executor
	Self  Entity
	Query tags.Mask

	sig *compile.Signature
	// roles follow the signature. One that is 0 was not given, and follows the alias of that name.
	roles []Entity
	// numbers follow the signature too. They are the instance's own, or else ownNumbers.
	numbers []float64
	// savedNumbers keeps those while numbers is a copy that a part may write.
	savedNumbers []float64
	// locals follow the routine.
	locals []float64
	// args are all that was given, also what the signature does not name. Triggers find them by name.
	args []Arg

	// in is the instance that the lines belong to, if any. The frame holds it.
	in *instance
	// routine is set while a run is under way, and outer is what it has begun in.
	routine *compile.Routine
	outer   nesting
	// A trigger's frame has the trigger, and the frame of the event that set it off.
	trigger *compile.Trigger
	event   *Frame

	// call is the one that the frame is kept for, if any. isCalled is set while that uses it.
	call     *call
	isCalled bool
	// isBound is set if the frame was given its scope along with its args.
	isBound bool
	// failure is why the last formula or hop has failed, until somebody takes it.
	failure error

	// amends is set in a before trigger, which can change the parameters of its event.
	amends bool
	// byGame is set if the game made the call, and so will read its writes or its error.
	byGame bool
	// showsNumbers is set if triggers see the numbers, and not only the args. cancelled is set by refuse.
	showsNumbers, cancelled bool
	// happened is what an else asks about the line above it.
	happened bool
	// isAffirmed is set by a condition that is true, until somebody takes it.
	isAffirmed bool
	// retimed is set once the present part has written $remaining.
	retimed bool
	// chosen is the role that stands for one source of its alias, or -1. position is $index.
	chosen   int
	position int
	// remaining is $remaining where there is no instance to ask, or it has been written. maxStacks bounds $stacks.
	remaining, maxStacks float64

	dice dice
	// rolled has the rolls of the present formula, each at its position.
	rolled []float64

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

	// Thrown has the rolls so far, while there is a log. For a probe it has those that were made before the run began.
	Thrown []Thrown
	// route is the probe's for this run. Record is the log's.
	route  Route
	Record int
	// useRoute is the route of on_use, while the do of an ability with no cast runs.
	useRoute Route

	ownNumbers, spareNumbers []float64
	spareRoles               []Entity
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
	f.args = f.args[:0]
	f.made = f.made[:0]
}

// Give makes room for the arguments of a frame, and returns it. [Frame.Keep] says how much of it was filled, unless all was.
func (f *Frame) Give(most int) []Arg {
	if most > cap(f.args) {
		f.args = make([]Arg, most)
	}
	f.args = f.args[:most]
	return f.args
}

// Keep makes the first few of what [Frame.Give] has returned the frame's arguments.
func (f *Frame) Keep(count int) { f.args = f.args[:count] }

func (f *Frame) addArg(arg Arg) { f.args = append(f.args, arg) }

// push opens a frame. The caller must give it its args and its scope.
func (x *Executor) push(self Entity) *Frame {
	if x.open == len(x.frames) {
		x.frames = append(x.frames, x.newFrame())
	}
	f := x.frames[x.open]
	x.open++
	f.reset(self)
	return f
}

func (x *Executor) newFrame() *Frame { return &Frame{x: x, chosen: -1} }

// reset sets what all kinds of frame need.
func (f *Frame) reset(self Entity) {
	f.Self = self
	f.Query = 0
	f.byGame = false
	f.dice.drawn = 0
	f.Thrown = f.Thrown[:0]
}

// Close closes the frame that was opened last.
func (x *Executor) Close() {
	x.open--
	if x.frames[x.open].in != nil {
		x.letGoOfClosed()
	}
}

// letGoOfClosed is apart so that Close can be inlined.
func (x *Executor) letGoOfClosed() { x.frames[x.open].letGo() }

// letGo has a frame hold its instance no longer.
func (f *Frame) letGo() {
	f.in.held--
	if f.in.ended {
		f.x.release(f.in)
	}
	f.in = nil
}

// openInstance opens a frame in which the names of an instance's formulas have their meaning.
func (x *Executor) openInstance(in *instance) *Frame {
	f := x.push(in.target)
	f.hold(in)
	return f
}

// hold gives a frame the scope of an instance, which then stays until the frame is closed.
func (f *Frame) hold(in *instance) {
	in.held++
	f.in = in
	f.sig = in.rule.Signature
	f.Query = in.query
	f.numbers = in.numbers
	refill(&f.roles, in.roles)
}
