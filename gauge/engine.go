package gauge

import (
	"math/bits"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// An Engine holds the attributes of one world. One goroutine at a time may
// use it; see [Engine.View] for reading from many.
type Engine struct {
	// These are the values, and their scratch space.
	state
	rules     compile.Compiler
	evaluator evaluator
	writer    writer
	lookups   lookups
	reporter  reporter
	usedRows  usedRows
	// watchedNames has at least the names of the values that some Watch covers.
	watchedNames nameFilter
	// slotEdits notes the entities that change, for checkpoints.
	slotEdits arena.Changes

	// These lie above the values, which only reach them through seam_above.go.
	exec      act.Executor
	caller    caller
	observers observers
	recorder  recorder
	prober    prober
	previewer previewer
	saver     saver
	origin    *origin // nil unless this is a sandbox
	sandboxes sandboxList
	locals    map[reflect.Type]any

	// serial tells handles apart, and revision versions of an entity. They are not state:
	// a rollback must not give those of an abandoned future to something else.
	serial   uint32
	revision uint64
	// reordered is set once the stamps of entities may be in another order than they were spawned in.
	reordered bool
	// calling counts the Go functions and reducers that are running, also in sandboxes.
	calling  atomic.Int32
	updating bool
	// takesNoShortcuts is a switch for tests. Every value then goes to the solver, and every write the general way.
	takesNoShortcuts bool
	// noSignature is that of a formula that takes no roles or parameters.
	noSignature compile.Signature
}

// state is all of the values that a checkpoint copies. The executor has its own. The tag of each
// field says whether a snapshot holds it (saved) or makes it anew (derived).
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

	unsettled []poolRef   `state:"derived"` // pools whose bounds may have moved
	sentries  []sentryRef `state:"derived"` // that may count a true condition
	journal   journal     `state:"saved"`
}

// isInUse reports whether a slot has an entity with nodes.
func (s *state) isInUse(slot uint32) bool { return int(slot) < len(s.places) && s.places[slot].at != 0 }

// revisionOf returns 0 for a slot that has never been used.
func (s *state) revisionOf(slot uint32) uint64 {
	if int(slot) < len(s.revisions) {
		return s.revisions[slot]
	}
	return 0
}

// An evaluator is the scratch space for working out values.
type evaluator struct {
	calc     calc.Calculator
	computed int // nodes evaluated so far, but for those that the workers count
	solver   solver
	linker   linker
	workers  workers
	in       []float64
	reentry  atomic.Int32 // uncached reads in progress
	views    sync.Pool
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
func New() *Engine { return newEngine(compile.New()) }

func newEngine(rules compile.Compiler) *Engine {
	e := &Engine{rules: rules, lookups: lookups{stocks: map[*layout]*stock{}}}
	e.graph.OnStale = e.wentStale
	e.graph.OnAlarm = e.alarmed
	e.evaluator.calc.Calling = &e.calling
	e.evaluator.solver = solver{engine: e, calc: &e.evaluator.calc, mode: caching}
	e.places = []placement{{}}
	e.revisions = []uint64{0}
	e.newLoneBlock(e.bareLayout()) // Block 0 is where no entity is.
	e.exec.Start(rules.Catalog, (*valuesSeam)(e), &gameSeam{Engine: e}, &e.calling)
	return e
}

// inGameCode reports whether a Go function or reducer is running. Nothing may then be written or cached.
func (e *Engine) inGameCode() bool { return e.calling.Load() > 0 }

func (e *Engine) nextSerial() uint32 {
	e.serial++
	if e.serial == 0 {
		e.serial = 1
		e.reordered = true
	}
	return e.serial
}

// idle returns an error if the engine is inside a call that a replacement of its state would break.
func (e *Engine) idle() error {
	if e.inGameCode() || e.updating || e.exec.Busy() {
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

// Stats returns the engine's counts. It visits every block.
func (e *Engine) Stats() Stats {
	s := Stats{Modifiers: e.modifiers.Len(), Effects: e.exec.Running(), Computed: e.computed()}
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
