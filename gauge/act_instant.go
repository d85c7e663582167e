package gauge

import (
	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// A Write is one change to a base.
type Write struct {
	Entity    Attributes
	Attribute ID
	// Op is [Override], [Add], [Subtract], [Multiply] or [Divide].
	Op     Op
	Amount float64

	// These are filled in when the write is made, and are the same for all
	// writes of one part to one base. Before is the base as it was clamped
	// before the part, Wanted what the writes made of it, and After what was
	// stored. Wanted − After is the overheal, or the overkill if negative.
	Before, Wanted, After float64
}

// publish fills in a write for the game from one of the executor's.
func (e *Engine) publish(to *Write, w *act.Write) {
	to.Entity = Attributes{e, handleFor(w.Entity)}
	to.Attribute = w.Attr
	to.Op = w.Op
	to.Amount = w.Amount
	to.Before = w.Before
	to.Wanted = w.Wanted
	to.After = w.After
}

func (e *Engine) appendWrites(list []Write, writes []act.Write) []Write {
	for i := range writes {
		e.publish(arena.Extend(&list), &writes[i])
	}
	return list
}

// Do runs an instant on the entity: its before triggers, its lines from the top down, and its after triggers.
//
// It returns a failure only if nothing has happened; a later one is reported. If a before trigger
// refuses the run, the error is [ErrCancelled]. The writes that it returns are the instant's
// own, and are valid until the engine next runs rules. To see all that a run sets off, use [Engine.Preview] or [Engine.OnRun].
func (a Attributes) Do(instant *Instant, args ...Arg) ([]Write, error) {
	e, err := a.enter()
	if err != nil {
		return nil, err
	}
	if instant == nil || instant.core().Catalog() != e.rules.Catalog {
		return nil, a.fail(fault.Invalid("the instant is not from this engine"))
	}
	f := e.exec.Open(a.entity())
	if len(args) > 0 {
		err = e.give(f, args)
	}
	if err == nil {
		err = f.Do(instant.core())
	}
	e.leave(err) // The frame is still open, so that nothing takes over its writes.
	e.exec.Close()
	if err != nil {
		return nil, a.failIn(instant.Name(), err)
	}
	e.caller.writes = e.appendWrites(e.caller.writes[:0], f.Made())
	return e.caller.writes, nil
}

// A caller is the scratch space for the game's calls of rules.
type caller struct {
	writes   []Write
	commits  []act.Write
	refusals refusals
}

// An Outcome is an instant that was evaluated and not yet applied. A game may
// show its writes, change or remove them, or drop it. Reusing one saves allocations.
type Outcome struct {
	Writes []Write
	rest   *outcomeRest
}

// outcomeRest is the frame of a run that stopped after its evaluation.
type outcomeRest struct {
	frame   act.Frame
	self    Attributes
	instant *compile.Instant // nil unless the evaluation succeeded
	rule    *compile.InstantRule
}

// Evaluate is the first half of [Attributes.Do], for an instant that is one part of writes: it fills in
// the outcome and changes nothing. It is an error for any other instant, and if a before trigger could
// fire, since those have to act first. [Engine.Preview] shows what any instant would do.
func (a Attributes) Evaluate(instant *Instant, out *Outcome, args ...Arg) error {
	if out == nil {
		return fault.Invalid("the outcome is nil")
	}
	if out.rest == nil {
		out.rest = &outcomeRest{}
	}
	rest := out.rest
	e := a.engine
	out.Writes = out.Writes[:0]
	rest.instant = nil
	if !a.Alive() {
		return ErrDead
	}
	if instant == nil || instant.core().Catalog() != e.rules.Catalog {
		return a.fail(fault.Invalid("the instant is not from this engine"))
	}
	e.exec.Detach(&rest.frame, a.entity())
	var writes []act.Write
	err := e.give(&rest.frame, args)
	if err == nil {
		writes, err = rest.frame.Evaluate(instant.core())
	}
	if err == nil {
		out.Writes = e.appendWrites(out.Writes, writes)
		rest.self = a
		rest.instant = instant.core()
		rest.rule = instant.core().Rule()
	}
	e.deliverReports()
	return a.failIn(instant.Name(), err)
}

// Apply is the second half of [Attributes.Do]. It starts from the bases as they are now, and spends the rolls.
func (o *Outcome) Apply() error {
	rest := o.rest
	isEvaluated := rest != nil && rest.instant != nil && rest.self.Alive()
	var a Attributes
	switch {
	case len(o.Writes) > 0:
		a = o.Writes[0].Entity
	case isEvaluated:
		a = rest.self
	default:
		return nil
	}
	e, err := a.enter()
	if err != nil {
		return err
	}
	writes, err := e.commitOutcome(o.Writes)
	if err == nil && isEvaluated && rest.self.engine == e {
		e.exec.Finish(&rest.frame, rest.instant, rest.rule, writes)
	}
	e.leave(err)
	return err
}

// commitOutcome makes writes that the game may have changed, and fills them in.
func (e *Engine) commitOutcome(given []Write) ([]act.Write, error) {
	writes := arena.Sized(&e.caller.commits, len(given))
	for i, w := range given {
		if err := e.checkEntity(w.Entity); err != nil {
			return nil, w.Entity.fail(err)
		}
		writes[i] = act.Write{Entity: w.Entity.entity(), Attr: w.Attribute, Op: w.Op, Amount: w.Amount}
	}
	if err := e.commit(writes); err != nil {
		return nil, err
	}
	for i := range writes {
		e.publish(&given[i], &writes[i])
	}
	return writes, nil
}

// Seed sets the seed of all rolls, and starts every stream over. It is 0 at first.
func (e *Engine) Seed(seed uint64) error {
	if e.inGameCode() || e.exec.Busy() {
		return ErrBusy
	}
	e.exec.Reseed(seed)
	return nil
}

// Draws counts the random numbers drawn so far, also by calls that were refused. Nothing rolls the count back.
// A call that leaves it as it was would have done the same under any seed.
func (e *Engine) Draws() int64 { return e.exec.Draws() }
