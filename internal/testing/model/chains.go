package model

import (
	"errors"

	"github.com/archegauge/arche-gauge/gauge"
)

const (
	maxDepth = 100
	// patience is how many runs the model follows between two looks at its log.
	patience = 1500
)

// A chain is what one call, period or ending has under way. Between calls it is empty.
type chain struct {
	depth   int
	cut     bool     // it went too deep, and no more lines run in it
	deeds   int      // how many things have happened; a failure after the first is not returned
	firing  []ruleOn // the triggers that are running
	crowded []ruleOn // the effects for which room is being made
}

// A ruleOn is a rule on one entity.
type ruleOn struct {
	Entity
	origin
}

// inChain runs one call, period or ending.
func (w *World) inChain(start func()) {
	start()
	w.chain = chain{}
}

// call runs a game's Do, Apply, Use, End or Dispel, and then the becomes triggers.
func (w *World) call(start func() error) (err error) {
	w.inChain(func() { err = start() })
	if err == nil || errors.Is(err, ErrCancelled) {
		rounds := check{}
		for w.fireRises(rounds) {
		}
	}
	return err
}

// nest runs body as the innermost run, unless the chain is cut or would go too deep.
func (w *World) nest(r *run, kind gauge.RunKind, part string, body func()) {
	if w.cut = w.cut || w.depth == maxDepth; !w.cut {
		w.record(r, kind, part)
		w.depth++
		body()
		w.depth--
	}
}

// record puts a run in the log.
func (w *World) record(r *run, kind gauge.RunKind, part string) {
	if len(w.log) > patience {
		w.GiveUp()
	}
	r.record.Depth, r.record.Kind, r.record.Name, r.record.Part, r.record.Entity = w.depth, kind, r.name, part, r.self
	w.log = append(w.log, r.record)
}

// runLines runs a list of an effect's or an ability's. An empty one is only logged.
func (w *World) runLines(r *run, kind gauge.RunKind, part string, lines []string) {
	if len(lines) == 0 {
		w.record(r, kind, part)
	} else {
		w.nest(r, kind, part, func() { w.play(r, lines) })
	}
}
