package gauge

import (
	"math/bits"
	"reflect"
	"sync"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
	"github.com/archegauge/arche-gauge/internal/graph"
)

// An Engine holds the attributes of one world. One goroutine at a time may
// use it; see [Engine.View] for reading from many.
type Engine struct {
	state
	rules   compiler
	call    call
	stepper stepper
	encoder encoder

	// serial tells handles apart. It is not state: a rollback must not give
	// the handles of an abandoned future to something else.
	serial   uint32
	computed int // nodes evaluated so far
	// calling counts the Go functions and reducers that are running.
	calling  int
	reentry  int // uncached reads in progress
	updating bool

	observers observers
	reporter  reporter
	bySource  map[uint32]*sourceIndex // for entities with many modifiers
	origin    *origin                 // nil unless this is a sandbox

	calc     calculator
	solver   solver
	recipe   recipe
	refs     []graph.Ref
	numbers  []float64
	writer   writer
	scratch  scopeBuffer
	found    []uint32
	linking  []handle
	settling []poolRef
	workers  workers
	views    sync.Pool

	locals map[reflect.Type]any // see Local
}

// state is all that a checkpoint copies. It is flat slices throughout.
type state struct {
	graph    graph.Graph
	entities []entity // by the number of the entity's first block
	indexes  arena.Spans[uint32]
	born     uint64 // entities spawned so far
	alive    int
	owners   owners

	privates  arena.Pool[private]
	modifiers arena.Pool[modifier]
	handles   arena.Spans[handle]
	values    arena.Spans[float64]
	tunings   arena.Spans[tuning]
	plans     arena.Pool[plan]
	terms     arena.Spans[term]

	unsettled []poolRef   // pools whose bounds may have moved
	alarms    [3][]handle // by kind: the entities where a condition may have changed
	journal   []journalEntry

	instances arena.Pages[instance]
	actors    arena.Pages[actor]
	seed      uint64
	timers    schedule.Queue
	clock     clockState
}

// New returns an engine with no rules and no entities.
func New() *Engine { return newEngine(newCatalog()) }

func newEngine(c *catalog) *Engine {
	e := &Engine{rules: compiler{catalog: c}}
	e.graph.Shapes, e.graph.OnStale = &c.shapes, e.wentStale
	e.plans.Items = []plan{{pure: true}}
	e.scratch.calc.calling = &e.calling
	e.calc.calling = &e.calling
	e.solver = solver{engine: e, calc: &e.calc, mode: caching}
	return e
}

func (e *Engine) nextSerial() uint32 {
	e.serial++
	if e.serial == 0 {
		e.serial++
	}
	return e.serial
}

// idle returns an error if the engine is inside a call that a replacement of its state would break.
func (e *Engine) idle() error {
	if e.calling > 0 || e.updating || e.call.depth > 0 {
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

// Stats returns the engine's counts. It visits every entity.
func (e *Engine) Stats() Stats {
	s := Stats{Entities: e.alive, Modifiers: e.modifiers.Len(), Effects: e.instances.Len(), Computed: e.computed}
	for i := range e.graph.Blocks {
		s.Nodes += bits.OnesCount64(e.graph.Blocks[i].Live)
		s.Stale += bits.OnesCount64(e.graph.Blocks[i].Stale())
	}
	return s
}

// issuer returns the engine that handles name: for a sandbox, the real one.
func (e *Engine) issuer() *Engine {
	if e.origin != nil {
		return e.origin.engine.issuer()
	}
	return e
}
