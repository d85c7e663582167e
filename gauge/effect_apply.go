package gauge

import (
	"errors"
	"fmt"
)

// An application is an effect about to be applied, with all that can fail worked out.
type application struct {
	rule *effectRule
	*frame
	per             handle
	existing        instanceRef // the instance it stacks with, if any
	duration, every int64
	rank            float64
}

// Apply puts an effect on the entity, and returns the instance that it
// started or stacked with. It is an error, and nothing changes, if a role is
// missing, a parameter is unknown or a time is unusable; and with [ErrRefused],
// if the entity is immune or the requirement is not met (also [ErrRequirement]).
// Modifiers that a strict template has no attribute for are dropped and counted.
func (a Attributes) Apply(fx *Effect, args ...Arg) (Instance, error) {
	e, err := a.enter()
	if err != nil {
		return Instance{}, err
	}
	if fx == nil || fx.catalog != e.rules.catalog {
		return Instance{}, a.fail(invalid("the effect is not from this engine"))
	}
	ref, err := e.apply(a.handle, fx, args, true)
	if err != nil {
		e.deliverReports()
		return Instance{}, a.failUnlessRefused(fx.Name(), err)
	}
	e.leave()
	return Instance{e.issuer(), ref}, nil
}

// failUnlessRefused is failIn, but leaves a refusal as it is: those say all they need to, and must be cheap.
func (a Attributes) failUnlessRefused(rule string, err error) error {
	switch refusal := err.(type) {
	case *unmetError:
		return err
	case *kindError:
		if refusal.kind == ErrRefused {
			return err
		}
	}
	return a.failIn(rule, err)
}

// apply is Apply, for the game or for a line.
func (e *Engine) apply(self handle, fx *Effect, args []Arg, byGame bool) (ref instanceRef, err error) {
	if fx.retired {
		return ref, invalid("the effect is retired")
	}
	app := application{rule: fx.rule, frame: e.call.push(self)}
	if err = e.prepare(&app, args, byGame); err == nil {
		ref, err = e.carryOut(&app)
	}
	e.call.pop()
	return ref, err
}

func (e *Engine) prepare(app *application, args []Arg, byGame bool) (err error) {
	r, s := app.rule, &app.scope
	if err = e.bind(app.frame, r.signature, args, r.defaults); err != nil {
		return err
	}
	for _, role := range [...]int{r.per, r.endsWith} {
		if role >= 0 && !e.pinRole(s, role, r.roles[role]) {
			if !byGame && s.roles[role] != (handle{}) && !e.isAlive(s.roles[role]) {
				return ErrRefused // a line does nothing with the dead
			}
			return invalid(fmt.Sprintf("role %s must be exactly one live entity", e.Name(r.roles[role])))
		}
	}
	if err = e.checkAdmitted(app); err != nil {
		return err
	}
	s.dice.stream, s.rolls = r.onApply.stream, s.rolls[:0]
	e.findExisting(app)
	if err = e.takeNumbers(&r.parameters, s); err != nil {
		return err
	}
	if len(r.requires.clauses) > 0 {
		if err = e.require(&r.requires, app.frame, byGame); err != nil {
			return err
		}
	}
	if r.spec.Stacking == StackingIgnore && app.existing.serial != 0 {
		return nil
	}
	if app.duration, err = e.takeTime("duration", &r.duration, r.clock, s); err != nil {
		if !byGame && errors.As(err, new(notPositiveError)) {
			return ErrRefused
		}
		return err
	}
	if app.every, err = e.takeTime("every", &r.every, r.clock, s); err != nil {
		return err
	}
	if app.rank, err = e.take(&r.rank, s); err != nil {
		return fmt.Errorf("rank: %w", err)
	}
	return nil
}

// checkAdmitted refuses an effect that the entity is immune to, or is making room for.
func (e *Engine) checkAdmitted(app *application) error {
	r := app.rule
	if r.isAmong(e.blueprintOf(app.target).immune) {
		return r.whileImmune
	}
	if e.rules.immunities {
		for _, in := range e.effectsOf(app.target) {
			if !in.dormant && r.isAmong(in.rule.immune) {
				return r.whileImmune
			}
		}
	}
	for _, f := range e.call.frames[:e.call.open] {
		if f.making == r.effect && f.self == app.self {
			return &kindError{ErrRefused, r.spec.Name + ": room is being made for it"}
		}
	}
	return nil
}

// findExisting finds the instance that an application stacks with, and what $stacks and $remaining then are.
func (e *Engine) findExisting(app *application) {
	r := app.rule
	if app.remaining = 0; r.per >= 0 {
		app.per = app.roles[r.per]
	}
	if policy := r.spec.Stacking; policy == "" || policy == StackingIndependent || policy == StackingStrongest {
		return
	}
	for i, in := range e.peers(app.target, r.effect, app.per) {
		if app.existing = (instanceRef{i, in.serial}); r.timed {
			app.remaining = fromTicks(e.left(in), r.clock)
		}
		app.numbers[stacksNumber] = min(in.numbers[stacksNumber]+1, r.maxStacks)
		break
	}
}

// takeNumbers evaluates the defaults of the parameters that were not given, and then the snapshots.
func (e *Engine) takeNumbers(p *parameters, s *scope) (err error) {
	for _, d := range p.formulas {
		if isNone(s.numbers[d.index]) {
			if s.numbers[d.index], err = e.evalFinite(d.value, s, e.buffer()); err != nil {
				return fmt.Errorf("$%s: %w", e.Name(s.sig.numbers.all[d.index].name), err)
			}
		}
	}
	for i := len(p.defaults); i < len(s.numbers); i++ {
		// A Go function that panics gives NaN; the term that uses it then says so.
		s.numbers[i], _ = e.eval(s.sig.numbers.all[i].snapshot, s, e.buffer())
	}
	return nil
}

// pinRole makes a role one particular entity, and reports whether it could.
func (e *Engine) pinRole(s *scope, role int, alias ID) bool {
	if s.roles[role] != (handle{}) {
		return e.isAlive(s.roles[role])
	}
	live := 0
	for _, source := range e.sourcesOf(s.target, alias) {
		if e.isAlive(source) {
			s.roles[role] = source
			live++
		}
	}
	return live == 1
}

// carryOut applies an effect that has been accepted.
func (e *Engine) carryOut(app *application) (instanceRef, error) {
	r := app.rule
	if r.spec.Stacking == StackingIgnore && app.existing.serial != 0 {
		return app.existing, nil
	}
	e.call.progress++
	e.spend(app.target, &app.dice)
	if len(r.replaces) > 0 || r.spec.MaxStacks > 0 {
		// Only a trigger's Go function could have despawned either of these.
		if e.makeRoom(app); !e.isAlive(app.self) || r.endsWith >= 0 && !e.isAlive(app.roles[r.endsWith]) {
			return instanceRef{}, nil
		}
	}
	i := app.existing.index
	if in := e.running(app.existing); in != nil {
		e.restack(app, in)
		e.announceEffect(i, EffectRefreshed, "")
	} else {
		app.numbers[stacksNumber] = 1
		i = e.start(app)
		e.announceEffect(i, EffectApplied, "")
	}
	ref := e.refTo(i)
	if len(r.onApply.statements)+len(e.observers.runs) > 0 {
		f := e.openInstance(app.self, i, e.instances.At(i), &r.onApply)
		f.carried = app.rolls
		e.runRoutine(f, &r.onApply)
		e.call.pop()
	}
	return ref, nil
}

// start makes a new instance.
func (e *Engine) start(app *application) uint32 {
	r := app.rule
	i, in := e.newInstance(r, app.target)
	in.per, in.rank, in.dormant = app.per, positiveZero(app.rank), r.spec.Stacking == StackingStrongest
	now := e.now(in)
	in.ends.at, in.beat.at, in.every = after(now, app.duration), after(now, app.every), app.every
	e.setScope(i, in, &app.scope)
	if dropped := e.activate(i, in); dropped > 0 {
		e.entityAt(app.target).dropped += dropped
	}
	if r.spec.Stacking == StackingStrongest {
		e.crown(app.target, r.effect, app.per)
	}
	if r.durationRate != nil || r.periodRate != nil {
		e.readRates(i, in)
	}
	return i
}

// makeRoom ends the effects that the new one replaces, and then, past
// max_stacks, those of its kind that are nearest their end.
func (e *Engine) makeRoom(app *application) {
	r, first := app.rule, len(e.call.waiting)
	app.making = r.effect
	for i, in := range e.effectsOf(app.target) {
		if i != app.existing.index && in.rule.isAmong(r.replaces) {
			e.await(i)
		}
	}
	for i := range e.awaited(first) {
		e.end(i, EndReplaced)
	}
	for policy := r.spec.Stacking; r.spec.MaxStacks > 0 && (policy == "" || policy == StackingIndependent) && e.isAlive(app.self); {
		count, nearest, least := 0, uint32(0), int64(0)
		for i, in := range e.peers(app.target, r.effect, app.per) {
			if count++; nearest == 0 || e.left(in) < least {
				nearest, least = i, e.left(in)
			}
		}
		if count < r.spec.MaxStacks {
			break
		}
		e.end(nearest, EndReplaced)
	}
	app.making = nil
}

// restack applies an effect to the instance that is already there.
func (e *Engine) restack(app *application, in *instance) {
	i, now := app.existing.index, e.now(in)
	if app.rule.spec.Stacking == StackingExtend {
		in.ends.set(now, after(e.left(in), app.duration))
		e.reschedule(i, in)
		return
	}
	in.ends.set(now, app.duration)
	if in.every = app.every; app.rule.spec.RestartPeriod {
		in.beat.set(now, app.every)
	}
	e.setScope(i, in, &app.scope)
	e.reschedule(i, in)
	e.numbersChanged(in)
}

// crown leaves only the highest rank among some peers acting: the oldest, on a tie.
func (e *Engine) crown(slot uint32, fx *Effect, per handle) {
	var best *instance
	for _, in := range e.peers(slot, fx, per) {
		if best == nil || in.rank > best.rank {
			best = in
		}
	}
	for _, in := range e.peers(slot, fx, per) {
		if in.dormant != (in != best) {
			in.dormant = in != best
			e.effectsChanged(slot)
			e.resetAlarms(in)
		}
		for m := in.firstModifier; m != 0; m = e.modifiers.At(m).next {
			e.enable(m, in == best)
		}
	}
}

// peers yields the instances that stack with each other, oldest first.
func (e *Engine) peers(slot uint32, fx *Effect, per handle) func(func(uint32, *instance) bool) {
	return func(yield func(uint32, *instance) bool) {
		for i, in := range e.effectsOf(slot) {
			if in.rule.effect == fx && in.per == per && !yield(i, in) {
				return
			}
		}
	}
}
