package act

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// An Executor runs the rules that act in one world.
type Executor struct {
	State
	Hearing
	coder
	values Values
	game   Game
	// origin is set in a sandbox, whose entities may have to be woken before they are used.
	origin *Executor

	// The queues follow from the state. One is by instance, and the other by actor, for the triggers of templates that repeat.
	timers, actorTimers schedule.Queue
	// serial tells instances apart. It is no state: a rollback must not give those of an abandoned future to something else.
	serial uint32

	// epoch goes up whenever the values or a checkpoint have taken note of all that has changed. A record
	// only has to say that it changes once in each.
	epoch uint64
	nesting
	// answers is by route. uptimes has those about effects, which have no route.
	answers   []answers
	uptimes   answers
	bookmarks bookmarks

	// frames are kept for reuse. The first open of them are in use.
	frames []*Frame
	open   int
	// callFrames are kept for the lines that set something off.
	callFrames [callPlaces]*Frame
	budget
	// news is for gates. It counts the changes of those stacks that are in ToldStacks, and the steps of time, before which anything may have changed.
	news uint64
	// progress goes up whenever something has happened, which tells a run whether it may still return an error.
	progress int
	// draws counts the random numbers drawn. It is no state, so that it also tells of those that were not spent.
	draws int64
	// makingRoom has the applications that are ending other effects.
	makingRoom []roomMaker
	// hasCrowded is set once any entity has had so many effects that runs on it cost more. Until then nobody need count them.
	hasCrowded bool

	// The rest is scratch space.
	waiting    waiting
	stepper    stepper
	rounds     rounds
	calculator calc.Calculator
	// stack holds the numbers of the formulas being evaluated. Game code may start another meanwhile.
	stack     []float64
	differing []uint32
	spareList []uint32
	// These refusals are only for lines and the log, so they need not name their rule.
	deadRole, noDuration *compile.Refusal
}

// State is all of an executor that a checkpoint copies.
type State struct {
	seats     []seat // by slot
	actors    arena.Pool[actor]
	instances arena.Pool[instance]
	watches   arena.Pool[watch]
	lives     lives
	// unchecked lists, for each kind of condition, the instances that have to be looked at again.
	unchecked [conditionKinds][]uint32
	clock
	seed uint64

	seatChanges arena.Changes
	seatsSynced arena.Moment
}

// Start readies an executor for a world with no entities. calling is raised while it runs the game's Go functions.
func (x *Executor) Start(rules *compile.Catalog, values Values, game Game, calling *atomic.Int32) {
	x.rules = rules
	x.values = values
	x.game = game
	x.calculator.Calling = calling
	x.seats = []seat{{stamp: math.MaxUint32}} // No entity has slot 0, so nobody may match its stamp.
	x.instances.KeepPointers()
	x.limit = maxRuns
	x.epoch = 1
	x.deadRole = compile.NewRefusal("", compile.ReasonDeadRole, "")
	x.noDuration = compile.NewRefusal("", compile.ReasonNoDuration, "")
}

// Follow makes the executor a sandbox's, which starts from the time and the luck of another.
func (x *Executor) Follow(origin *Executor) {
	x.origin = origin
	x.seed = origin.seed
	x.now = origin.now
	x.serial = origin.serial + 1<<31 // Copies keep their serials, and nothing new may share one.
}

// StartEpoch has the executor touch each entity again before it next changes anything of it.
func (x *Executor) StartEpoch() { x.epoch++ }

// Sync makes the state and a copy of it equal, in one direction, at the cost of what differs.
func (x *Executor) Sync(d arena.Direction, copied *State) {
	dst, src := arena.Ends(d, &x.State, copied)
	x.StartEpoch()
	dst.clock = src.clock
	dst.seed = src.seed
	for kind := range dst.unchecked {
		arena.CopyList(&dst.unchecked[kind], src.unchecked[kind])
	}

	x.watches.Sync(d, &copied.watches, nil)
	x.lives.sync(d, &copied.lives)
	actors := x.actors.Sync(d, &copied.actors, (*actor).copyFrom)
	instances := x.instances.Sync(d, &copied.instances, (*instance).copyFrom)
	if !x.seatChanges.NoneSince(copied.seatsSynced) {
		x.syncSeats(d, copied)
	}
	if d == arena.Restore {
		x.rescheduleRestored(actors, instances)
	}
}

func (x *Executor) syncSeats(d arena.Direction, copied *State) {
	dst, src := arena.Ends(d, &x.State, copied)
	seats := max(len(dst.seats), len(src.seats))
	x.differing = x.seatChanges.Differing(d, &copied.seatsSynced, uint32(seats), x.differing[:0])
	for len(dst.seats) < seats {
		dst.seats = append(dst.seats, seat{})
	}
	for _, slot := range x.differing {
		if int(slot) >= seats {
			continue
		}
		s := &dst.seats[slot]
		*s = seat{}
		if int(slot) < len(src.seats) {
			*s = src.seats[slot]
		}
		if s.actor != nil {
			s.actor = dst.actors.At(s.index)
		}
	}
}

// rescheduleRestored brings the queues in line with records that a restore has replaced.
func (x *Executor) rescheduleRestored(actors, instances []uint32) {
	for _, i := range instances {
		if x.instances.Has(i) && x.instances.Direct(i).rule != nil {
			x.timers.Set(i, x.instances.Direct(i).due())
		} else {
			x.timers.Cancel(i)
		}
	}
	for _, i := range actors {
		if x.actors.Has(i) && x.actors.At(i).entity != 0 {
			x.actorTimers.Set(i, nextRepeat(x.actors.At(i).triggers))
		} else {
			x.actorTimers.Cancel(i)
		}
	}
}

// Compact gives back the memory that is not in use. No entity has a slot from slots on.
func (x *Executor) Compact(slots int) {
	x.seats = slices.Clone(x.seats[:min(slots, len(x.seats))])
	x.seatChanges.Forget()
	x.actors.Compact()
	for kind, list := range x.unchecked {
		x.unchecked[kind] = slices.Clone(x.tidyUnchecked(list, 1<<kind))
	}
	x.instances.Compact()
	x.watches.Compact()
	x.timers.Compact()
	x.actorTimers.Compact()
	x.frames = slices.Clone(x.frames[:x.open]) // A report handler may be running under one.
	clear(x.callFrames[:])
	x.waiting = waiting{}
	x.stepper.dropScratch()
	x.rounds = rounds{}
	x.differing = nil
	x.spareList = nil
}

// Reserve makes room for entities in the slots below a number.
func (x *Executor) Reserve(slots int) { x.seats = slices.Grow(x.seats, max(slots-len(x.seats), 0)) }

// Busy reports whether some list of lines is running.
func (x *Executor) Busy() bool { return x.depth > 0 }

// Running returns how many instances are running.
func (x *Executor) Running() int { return x.instances.Len() }

// report tells the game of a fault of a live entity, unless it has heard of that one already.
func (x *Executor) report(on Entity, fault string, describe func() error) {
	if x.Alive(on) && x.game.IsNews(on.Slot(), fault) {
		x.game.Report(on, "", describe())
	}
}
