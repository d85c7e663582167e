package gauge

import (
	"math/bits"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// An Engine holds the attributes of one world. One goroutine at a time may
// use it; see [Engine.View] for reading from many.
type Engine struct {
	state
	rules     compiler
	evaluator evaluator
	writer    writer
	observers observers
	reporter  reporter
	call      call
	stepper   stepper
	saver     saver
	lookups   lookups

	// serial tells handles apart, and revision versions of an entity. They are not state:
	// a rollback must not give those of an abandoned future to something else.
	serial   uint32
	revision uint64
	// reordered is set once the stamps of entities may be in another order than they were spawned in.
	reordered bool
	// calling counts the Go functions and reducers that are running, also in sandboxes.
	calling  atomic.Int32
	updating bool

	origin    *origin // nil unless this is a sandbox
	sandboxes sandboxList
	locals    map[reflect.Type]any
}

// state is all that a checkpoint copies. The tag of each field says whether a
// snapshot holds it (saved) or makes it anew (derived).
type state struct {
	places   []placement        `state:"derived"` // by slot
	entities arena.Pool[entity] `state:"saved"`   // by slot
	born     uint64             `state:"saved"`   // entities spawned so far
	owners   owners             `state:"saved"`
	// revisions is, by slot, equal only for an entity that is the same in all respects.
	revisions []uint64 `state:"derived"`
	// population is equal only for the same entities with the same owner ids.
	population uint64 `state:"derived"`

	// templateEdition is that of the templates that all entities are built from.
	templateEdition uint64 `state:"derived"`

	graph      blocks.Graph     `state:"derived"`
	blocks     []*block         `state:"saved"` // of which the stored bases are
	freeBlocks []uint32         `state:"derived"`
	plans      arena.Pool[plan] `state:"derived"`

	privates  arena.Pool[private]   `state:"saved"`
	aliases   arena.Pool[aliasList] `state:"saved"`
	modifiers arena.Pool[modifier]  `state:"saved"`
	instances arena.Pool[instance]  `state:"saved"`
	actors    arena.Pool[actor]     `state:"saved"`
	seed      uint64                `state:"saved"`
	clock     clockState            `state:"derived"` // times are saved relative to it
	timers    schedule.Queue        `state:"derived"`

	unsettled []poolRef     `state:"derived"` // pools whose bounds may have moved
	alarms    [3][]alarmRef `state:"derived"` // by kind: the entities where a condition may have changed
	journal   journal       `state:"derived"`
}

// An evaluator is the scratch space for working out values.
type evaluator struct {
	calc     calc.Calculator
	computed int // nodes evaluated so far, but for those that the workers count
	solver   solver
	linker   linker
	buffer   scopeBuffer
	workers  workers
	in       []float64
	reentry  atomic.Int32 // uncached reads in progress
	views    sync.Pool
	// general is a switch for tests: every node then goes to the solver, and no shortcut is taken.
	general bool
}

// lookups are caches over the state, which can be dropped at any time.
type lookups struct {
	stocks     map[*layout]*stock
	lastLayout *layout
	lastStock  *stock
	spare      []*block                // let go, and kept for their memory
	bySource   map[uint32]*sourceIndex // for entities with many modifiers
	found      []uint32
	family     []node
	// ordered is the slots in the order of Entities, as of a population.
	ordered    []uint32
	population uint64
}

// New returns an engine with no rules and no entities.
func New() *Engine { return newEngine(newCatalog()) }

func newEngine(c *catalog) *Engine {
	e := &Engine{rules: compiler{catalog: c}, lookups: lookups{stocks: map[*layout]*stock{}}}
	e.graph.OnStale, e.call.limit = e.wentStale, maxRuns
	e.evaluator.buffer.calc.Calling, e.evaluator.calc.Calling = &e.calling, &e.calling
	e.evaluator.solver = solver{engine: e, calc: &e.evaluator.calc, mode: caching}
	e.places, e.revisions = []placement{{}}, []uint64{0}
	e.newLoneBlock(c.nowhere) // block 0 is where no entity is
	return e
}

// inGameCode reports whether a Go function or reducer is running. Nothing may then be written or cached.
func (e *Engine) inGameCode() bool { return e.calling.Load() > 0 }

func (e *Engine) nextSerial() uint32 {
	e.serial++
	if e.serial == 0 {
		e.serial, e.reordered = 1, true
	}
	return e.serial
}

// idle returns an error if the engine is inside a call that a replacement of its state would break.
func (e *Engine) idle() error {
	if e.inGameCode() || e.updating || e.call.depth > 0 {
		return ErrBusy
	}
	return nil
}

// Stats counts what an engine holds and has done.
type Stats struct {
	Entities, Nodes, Modifiers, Effects int
	// Stale is the number of nodes that the next Update would evaluate.
	Stale int
	// Computed is the number of node evaluations so far.
	Computed int
}

// issuer returns the engine that handles name: for a sandbox, the real one.
func (e *Engine) issuer() *Engine {
	if e.origin != nil {
		return e.origin.engine.issuer()
	}
	return e
}

// Stats returns the engine's counts. It visits every block.
func (e *Engine) Stats() Stats {
	s := Stats{Modifiers: e.modifiers.Len(), Effects: e.instances.Len(), Computed: e.computed()}
	for _, b := range e.blocks {
		if b == nil {
			continue
		}
		if !b.isAnnex {
			s.Entities += bits.OnesCount64(b.used)
		}
		for i := range b.Rows {
			s.Nodes += bits.OnesCount64(b.Rows[i].Live & b.used)
			s.Stale += bits.OnesCount64(b.Rows[i].Stale())
		}
	}
	return s
}
