package gauge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/radix"
)

// The limits that make every chain of rules end.
const (
	maxDepth = 100       // runs inside runs
	maxRuns  = 1_000_000 // set off by one call, period or ending
	// maxRunsInAll is for all the periods, endings and rises of one call together.
	maxRunsInAll = 100 * maxRuns
	// maxEffects is how many effects an entity can have and still be given more by a line.
	maxEffects = 10_000
	// effectsPerRun is how many effects of its entity a run can go through for the price of one more run.
	effectsPerRun = 128
	// stepsPerRun is how many lines, writes or dice cost as much as one more run.
	stepsPerRun = 16
	// cutPenalty is how many times its runs a chain that was cut counts within the call, since the next is likely to be cut too.
	cutPenalty = 10
)

// A call is the public call in progress, with the runs that it has set off.
type call struct {
	// frames are kept for reuse; the first open of them are in use.
	frames []*frame
	open   int
	depth  int // of runs
	// total counts the runs of the whole call. The chain began when that was at start, and may go on until it is past limit.
	total, start, limit int
	// cut is set once the chain has passed a limit. Nothing more runs in it.
	cut bool
	// progress goes up whenever a rule has acted, which tells a run whether it may still return an error.
	progress int
	// waiting is a stack of lists of effects or triggers, each fixed when its step began.
	waiting  []candidate
	refusals refusals
	// plain is the scope of a run that needs no frame.
	plain scope
	// These are for sorting that stack.
	keys     []radix.Key
	unsorted []candidate
	rows     usedRows
}

// A frame is the scratch space of one run, application or use.
type frame struct {
	scope
	self handle
	// instance is the running effect that the lines belong to, if any.
	instance instanceRef
	// routine is set while the lines run.
	routine *routine
	// A trigger's frame has the trigger, and the frame of the instant that set it off.
	trigger *trigger
	event   *frame
	firing  Firing
	// making is the effect for which room is being made.
	making *Effect
	// record is the run's number in the log, and cause that of the run around it.
	record, cause int
	// carried and paid are, for the log, the rolls and costs of the application or use that the run belongs to.
	carried []NamedValue
	paid    []Write
	// asked is room for the costs of a use that is only asked about.
	asked []Write

	// args are what an instant's triggers can read by name.
	args []Arg
	pending
	everyone []handle
	own      struct {
		roles           []handle
		numbers, locals []float64
	}
}

// pending is what evaluated lines have left to do.
type pending struct {
	writes  []Write
	acts    []act
	actArgs []Arg
}

// push opens a frame for an entity. Its scope has no roles or numbers yet.
func (c *call) push(self handle) *frame {
	if c.open == len(c.frames) {
		c.frames = append(c.frames, &frame{})
	}
	f := c.frames[c.open]
	c.open++
	f.self, f.target, f.query, f.instance, f.dice.drawn = self, self.slot, 0, instanceRef{}, 0
	return f
}

func (c *call) pop() { c.open-- }

// startChain gives a call, a period, an ending or a rise its own allowance of runs.
func (c *call) startChain() {
	if c.depth == 0 {
		c.start, c.limit, c.cut = c.total, min(c.total+maxRuns, maxRunsInAll), c.total > maxRunsInAll
	}
}

// enter starts a public call that may run rules, on an entity.
func (a Attributes) enter() (*Engine, error) {
	e, err := a.writable()
	if err == nil && e.call.depth == 0 {
		e.call.total, e.call.start, e.call.limit, e.call.cut = 0, 0, maxRuns, false
	}
	return e, err
}

// leave ends what enter began. Inside a trigger's Go function there is nothing
// to do, since the call that set it off has yet to end.
func (e *Engine) leave() {
	if e.mayRise() && e.call.depth == 0 {
		rounds := 0
		for e.checkRises(&rounds) {
		}
	}
	e.deliverReports()
}

// beginRun makes a frame the innermost run, and reports whether the limits allow that.
func (e *Engine) beginRun(f *frame, r *routine) bool {
	c := &e.call
	if c.cut || !e.isAlive(f.self) {
		return false
	}
	if c.pay(e.priceOn(f.self)); c.total > c.limit || c.depth == maxDepth {
		e.cutChain(f.self, r, c.limitPassed())
		return false
	}
	c.depth++
	if f.routine, f.record = r, 0; len(e.observers.runs) > 0 {
		e.openRecord(f, r)
	}
	return true
}

func (e *Engine) endRun(f *frame) {
	e.call.depth--
	if f.routine = nil; f.record != 0 {
		e.closeRecord(f)
	}
}

func (c *call) pay(runs int) { c.total += runs }

func (e *Engine) priceOn(self handle) int {
	if e.call.depth == 0 { // a period or an ending is handed its effect, and need not look for it
		return 1
	}
	return 1 + int(e.entityAt(self.slot).effects/effectsPerRun)
}

func (c *call) limitPassed() string {
	switch {
	case c.total-c.start > maxRuns:
		return fmt.Sprintf("more than %d runs were set off at once", maxRuns)
	case c.total > maxRunsInAll:
		return fmt.Sprintf("more than %d runs were set off in one call", maxRunsInAll)
	}
	return fmt.Sprintf("runs nest more than %d deep", maxDepth)
}

// cutChain drops all that is pending in the chain, and reports the path to the run that was one too many.
func (e *Engine) cutChain(self handle, last *routine, why string) {
	e.call.cut, e.call.total = true, e.call.total+(cutPenalty-1)*(e.call.total-e.call.start)
	if !e.firstTime(address{slot: self.slot}, faultKey{kind: chainCut, text: last.label()}) {
		return
	}
	var path []string
	for _, f := range e.call.frames[:e.call.open] {
		if f.routine != nil {
			path = append(path, f.routine.label())
		}
	}
	if path = append(path, last.label()); len(path) > maxPath {
		path = slices.Concat(path[:maxPath/2], []string{"…"}, path[len(path)-maxPath/2:])
	}
	e.report(self.slot, 0, &kindError{ErrLimit, why + ", so the rest of the chain is dropped: " + strings.Join(path, " -> ")})
}

// label names a routine in reports.
func (r *routine) label() string {
	if r.part == "" {
		return cmp.Or(r.name, "an instant")
	}
	return r.name + ": " + r.part
}

// reportFailure reports, once, a run that wrote nothing.
func (e *Engine) reportFailure(self handle, r *routine, err error) {
	if e.isAlive(self) && e.firstTime(address{slot: self.slot}, faultKey{kind: instantFailed, text: r.label()}) {
		e.report(self.slot, 0, fmt.Errorf("%s wrote nothing: %w", r.label(), err))
	}
}
