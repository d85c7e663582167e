package model

import "github.com/archegauge/arche-gauge/gauge"

const (
	maxDepth = 100
	// patience is how many runs the model follows between two looks at its log.
	patience = 1500
)

// A chain is what one call, period or ending has under way. Between calls it is empty.
type chain struct {
	depth      int
	happenings int      // triggers that fired or rolled; it only grows
	firing     []ruleOn // the triggers that are running
	crowded    []ruleOn // the effects for which room is being made
}

// A ruleOn is a rule on one entity.
type ruleOn struct {
	Entity
	origin
}

// tooDeep unwinds a chain, and so drops all that is pending in it.
type tooDeep struct{}

// inChain runs one call, period or ending.
func (w *World) inChain(start func()) {
	defer func() {
		if r := recover(); r != nil && r != (tooDeep{}) {
			panic(r)
		}
		w.chain = chain{}
	}()
	start()
}

// call runs a game's Do, Apply, Use, End or Dispel, and then the becomes triggers.
func (w *World) call(start func() error) (err error) {
	if w.inChain(func() { err = start() }); err == nil {
		w.checkRises()
	}
	return err
}

// begin puts a run in the log, and nests all else inside it until the function that it returns is called.
func (w *World) begin(r *run, kind gauge.RunKind, part string) (leave func()) {
	w.checkDepth()
	if len(w.log) > patience {
		w.GiveUp()
	}
	*r.record = Record{Depth: w.depth, Kind: kind, Name: r.name, Part: part, Entity: r.self}
	w.log = append(w.log, r.record)
	w.depth++
	return func() { w.depth-- }
}

func (w *World) checkDepth() {
	if w.depth == maxDepth {
		panic(tooDeep{})
	}
}
