package act

import (
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// Do runs an instant in a frame that has its arguments: its before triggers, its lines, and its after triggers.
// It returns a failure only if nothing had happened before it, and otherwise reports it.
func (f *Frame) Do(instant *compile.Instant) error {
	x, r := f.x, instant.Rule()
	if err := f.bind(&r.Signature, nil); err != nil {
		return err
	}
	progress := x.progress
	err := f.run(&r.Routine, func(lines hop) {
		if before := instant.Hook(compile.Before); len(before.Roles) > 0 && !f.fireBefore(before) {
			return
		}
		f.follow(lines)
		if f.failure == nil {
			f.fireAfter(instant.Hook(compile.After))
		} else if x.Log != nil && f.byGame && x.progress == progress {
			x.Log.Forget(f)
		}
	})
	if err == nil || x.progress == progress || IsTurnedDown(err) {
		return err
	}
	f.reportFailure(&r.Routine, err)
	return nil
}

// fireBefore fires the triggers before an instant, and takes over what they made of its parameters.
// It reports whether the instant goes on. A trigger may also have despawned the entity, or been one run too many.
func (f *Frame) fireBefore(hook *compile.Hook) bool {
	f.x.fireAll(f, hook, false)
	for _, arg := range f.args {
		if at := f.sig.Numbers.Find(arg.Name); at >= 0 && !arg.IsRole {
			f.numbers[at] = arg.Number
		}
	}
	if f.cancelled {
		f.failure = fault.ErrCancelled
	}
	return !f.cancelled && f.mayGoOn()
}

// fireAfter fires the triggers after the event of a frame. They see its variables as its lines left them.
func (f *Frame) fireAfter(hook *compile.Hook) {
	if len(hook.Roles) > 0 {
		f.x.fireAll(f, hook, true)
	}
}

// Made returns the writes that the game's Do has made itself. They are valid until the frame is next used.
func (f *Frame) Made() []Write { return f.made }

// Detach makes a frame of the caller's own ready for [Frame.Evaluate]. It has no arguments yet.
func (x *Executor) Detach(f *Frame, self Entity) {
	f.x = x
	f.chosen = -1
	f.reset(self)
	f.startCall()
}

// Evaluate works out an instant that is one part of writes, and changes nothing.
// The writes are valid until the frame is next used.
func (f *Frame) Evaluate(instant *compile.Instant) ([]Write, error) {
	const remedy = "; to see what it would do, run it in Engine.Preview"
	r := instant.Rule()
	if len(r.Parts) > 1 || len(r.Parts) == 1 && (r.Parts[0].Acts || r.Parts[0].Repeats) {
		return nil, fault.Invalid("it is more than one part of writes, so it cannot be evaluated apart" + remedy)
	}
	if err := f.bind(&r.Signature, nil); err != nil {
		return nil, err
	}
	if f.x.hasCandidates(f, instant.Hook(compile.Before)) {
		return nil, fault.Invalid("a before trigger could change the outcome, so it cannot be evaluated apart" + remedy)
	}
	if len(r.Parts) == 0 {
		return nil, nil
	}
	f.dice.stream = r.Stream
	f.writes = f.writes[:0]
	traces := f.x.Lines
	f.x.Lines = false // There is no run yet that the lines could be told of under.
	err := f.workOutWrites(r.Parts[0])
	f.x.Lines = traces
	if err != nil {
		return nil, err
	}
	return f.writes, nil
}

// Finish goes on with an evaluated instant whose writes have been made. It spends the rolls, and fires the after triggers.
func (x *Executor) Finish(evaluated *Frame, instant *compile.Instant, r *compile.InstantRule, writes []Write) {
	f := x.Open(evaluated.Self)
	defer x.Close()
	for _, arg := range evaluated.args {
		f.addArg(arg)
	}
	f.Query = evaluated.Query
	f.sig = evaluated.sig
	refill(&f.roles, evaluated.roles)
	refill(&f.ownNumbers, evaluated.numbers)
	f.numbers = f.ownNumbers
	f.dice = evaluated.dice
	f.dice.keptIn = 0 // Anything may have happened since.
	f.Thrown = append(f.Thrown, evaluated.Thrown...)
	_ = f.run(&r.Routine, func(hop) { // Only the lines could fail, and those are done.
		f.recordWrites(writes)
		f.spend()
		f.fireAfter(instant.Hook(compile.After))
	})
}
