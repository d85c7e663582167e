package act

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// The limits that make every chain of rules end.
const (
	maxDepth = 100       // runs inside runs
	maxRuns  = 1_000_000 // set off by one call, period or ending
	// maxRunsInAll is for all the periods, endings and rises of one call together.
	maxRunsInAll = 100 * maxRuns
	// maxEffects is how many effects an entity can have and still be given more by a line.
	maxEffects = 10_000
	// effectsPerRun is how many effects, sources or triggers a run can go through for the price of one more run.
	effectsPerRun = 128
	// stepsPerRun is how many lines, sources or dice cost as much as one more run.
	stepsPerRun = 16
	// cutPenalty is how many times its runs a chain that was cut counts within the call, since the next is likely to be cut too.
	cutPenalty = 10
	// maxKept is how many of one run's writes, or rolls, are kept for the game to read.
	maxKept = 1_000_000
	// maxPath is how many runs of a chain a report spells out.
	maxPath = 24
)

// A budget counts the runs that the public call in progress has set off.
type budget struct {
	// total is for the whole call. The present chain began when that was at start, and may go on until it is past limit.
	total, start, limit int
	// cut is set once the chain has passed a limit. Nothing more runs in it.
	cut bool
	// isDisturbed is set once any chain has been cut or any entity despawned. Until then every run may go on.
	isDisturbed bool
}

// Enter starts a public call that may run rules. One made by a trigger's Go function is part of the call that set that off.
func (x *Executor) Enter() {
	if x.depth == 0 {
		x.budget = budget{limit: maxRuns}
	}
}

// Leave ends such a call by checking every becomes.
func (x *Executor) Leave() {
	if x.depth > 0 {
		return
	}
	x.rounds.startCheck()
	for x.mayRise() {
		if !x.checkRises() {
			break
		}
	}
}

// startChain gives a period, an ending or a rise its own allowance of runs.
func (x *Executor) startChain() {
	if x.depth > 0 {
		return
	}
	x.start = x.total
	x.limit = min(x.total+maxRuns, maxRunsInAll)
	x.cut = x.total > maxRunsInAll
	if x.cut {
		x.isDisturbed = true
	}
}

func (b *budget) paySteps(steps int) { b.total += int(uint(steps) / stepsPerRun) }

// payVisits pays for a look at many sources, effects or triggers.
func (b *budget) payVisits(visits int) { b.total += int(uint(visits) / effectsPerRun) }

// isCalm reports whether a run only has to be counted: the limits are far off, and nothing has been cut or despawned.
func (x *Executor) isCalm() bool { return x.total < x.limit && !x.hasCrowded && !x.isDisturbed }

// payRun counts one run on a live entity, and reports whether the limits allow it. If not, it cuts the chain.
func (x *Executor) payRun(on Entity, r *compile.Routine) bool {
	x.total++
	// A period or an ending is handed its effect. Any other run may have to go through many of one name.
	if x.depth > 0 && x.hasCrowded {
		x.total += int(x.effectsOn(on) / effectsPerRun)
	}
	if x.total > x.limit {
		x.cutChain(on, r, x.limitPassed())
	}
	return !x.cut
}

func (x *Executor) effectsOn(e Entity) uint32 {
	if a := x.actorAt(e.Slot()); a != nil {
		return a.effects
	}
	return 0
}

func (b *budget) limitPassed() string {
	if b.total-b.start > maxRuns {
		return fmt.Sprintf("more than %d runs were set off at once", maxRuns)
	}
	return fmt.Sprintf("more than %d runs were set off in one call", maxRunsInAll)
}

// cutChain drops all that is pending in the chain, and reports the path to the run that was one too many.
func (x *Executor) cutChain(on Entity, last *compile.Routine, why string) {
	if x.cut {
		return
	}
	x.cut = true
	x.isDisturbed = true
	x.total += (cutPenalty - 1) * (x.total - x.start)
	x.report(on, "cut "+last.Label(), func() error {
		path := make([]string, x.depth)
		for _, f := range slices.Concat(x.frames[:x.open], x.callFrames[:]) {
			if f != nil && f.routine != nil {
				path[f.outer.depth] = f.routine.Label()
			}
		}
		path = append(path, last.Label())
		if len(path) > maxPath {
			path = slices.Concat(path[:maxPath/2], []string{"…"}, path[len(path)-maxPath/2:])
		}
		return fault.Limitf("%s, so the rest of the chain is dropped: %s", why, strings.Join(path, " -> "))
	})
}
