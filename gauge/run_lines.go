package gauge

import (
	"errors"
	"fmt"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// An act is a line that acts, as it was evaluated, for one entity.
type act struct {
	*statement
	on     handle
	amount float64
	// first and end are where its arguments are in actArgs.
	first, end int
}

// runRoutine runs lines in a frame whose scope is set. It reports a failure, and returns whether there was none.
func (e *Engine) runRoutine(f *frame, r *routine) (ok bool) {
	if f.rolls = f.rolls[:0]; len(r.statements) == 0 {
		e.recordOnly(f, r)
	} else if e.beginRun(f, r) {
		err := e.perform(f, r)
		if ok = err == nil; !ok {
			e.reportFailure(f.self, r, err)
		}
		e.endRun(f)
	}
	f.carried, f.paid = nil, nil
	return ok
}

// perform evaluates the lines, makes the writes, and lets the other lines act. On an error it has changed nothing.
func (e *Engine) perform(f *frame, r *routine) error {
	switch {
	case r.shape == anyLines || f.record != 0 || e.evaluator.general:
	case r.shape == oneAct:
		return e.performOneAct(f, r)
	case e.performOwnWrites(f, r):
		return nil
	}
	err := e.evaluateLines(f, r)
	if e.call.pay(int(uint(len(r.statements)+len(f.writes)+len(f.acts)) / stepsPerRun)); len(f.writes) > 0 && !e.commitQuickly(f.writes) {
		err = e.commitAll(f.writes)
	}
	if f.record != 0 {
		e.fillRecord(f, err)
	}
	if err != nil {
		return err
	}
	// Many runs only write.
	if e.call.progress++; len(f.acts) > 0 || f.dice.drawn > 0 || f.trigger != nil || r.writesState {
		e.afterWrites(f, r)
	}
	return err
}

func (e *Engine) afterWrites(f *frame, r *routine) {
	if e.spend(f.target, &f.dice); f.trigger != nil && f.trigger.moment == beforeRun {
		f.passBack()
	}
	if r.writesState {
		e.storeState(f)
	}
	for i := 0; i < len(f.acts) && !e.call.cut; i++ {
		if a := &f.acts[i]; e.isAlive(a.on) {
			e.act(f, r, a.statement, a.on, a.amount, f.actArgs[a.first:a.end])
		}
	}
}

// evaluateLines is step 2 of a run. Only the frame's variables change. If it fails, it leaves nothing to do.
func (e *Engine) evaluateLines(f *frame, r *routine) (err error) {
	f.writes, f.acts, f.actArgs = f.writes[:0], f.acts[:0], f.actArgs[:0]
	f.dice.stream, f.retimed = r.stream, false
	buffer := e.buffer()
	for i := range r.statements {
		st, x := &r.statements[i], 0.0
		if st.when != nil {
			if x, err = e.eval(st.when, &f.scope, buffer); err != nil {
				return e.failLine(f, st, err)
			} else if !calc.Truthy(x) {
				continue
			}
		}
		if x = 0; st.value != nil {
			if x, err = e.eval(st.value, &f.scope, buffer); !num.Finite(x) || x == 0 && st.op == Divide {
				return e.failLine(f, st, st.unusable(x, err))
			}
		}
		switch x += 0; { // which turns −0 into 0
		case st.verb == line.Set:
			err = f.set(st, x)
		case st.verb == line.Write && st.who.role < 0:
			f.addWrite(e, st, f.self, x)
		default:
			err = e.addForEach(f, st, x, buffer)
		}
		if err != nil {
			return e.failLine(f, st, err)
		}
	}
	return nil
}

// unusable returns the error for a line whose value is not finite, or divides by 0.
func (st *statement) unusable(x float64, panicked error) error {
	if x == 0 {
		return &kindError{ErrNotFinite, "/= " + st.value.text() + " divides by 0"}
	}
	return st.value.failed(x, panicked)
}

func (e *Engine) failLine(f *frame, st *statement, err error) error {
	if f.writes, f.acts = f.writes[:0], f.acts[:0]; st.verb == line.Write {
		return fmt.Errorf("%s: %w", e.Name(st.name), err)
	}
	return fmt.Errorf("%s: %w", st.text, err)
}

// addForEach notes what a line does to each live entity that its WHO stands for.
func (e *Engine) addForEach(f *frame, st *statement, amount float64, buffer *scopeBuffer) error {
	first := len(f.actArgs)
	if st.hasArguments {
		if err := e.evaluateArguments(f, st, buffer); err != nil {
			return err
		}
	}
	for _, on := range e.everyone(f, st.who) {
		if st.verb == line.Write {
			f.addWrite(e, st, on, amount)
		} else {
			a := extend(&f.acts)
			a.statement, a.on, a.amount, a.first, a.end = st, on, amount, first, len(f.actArgs)
		}
	}
	return nil
}

// everyone returns, in the frame, the live entities that a WHO stands for.
func (e *Engine) everyone(f *frame, who party) []handle {
	on := f.self
	if who.role >= 0 {
		if on = f.roles[who.role]; on == (handle{}) {
			return e.orderedSources(f.target, who.name, &f.everyone)
		} else if !e.reach(on) {
			return nil
		}
	}
	one := sized(&f.everyone, 1)
	one[0] = on
	return one
}

func (p *pending) addWrite(e *Engine, st *statement, on handle, amount float64) {
	w := extend(&p.writes) // filled in place, which spares a copy
	w.Entity, w.Attribute, w.Op, w.Amount, w.Before, w.Wanted, w.After = Attributes{e, on}, st.name, st.op, amount, 0, 0, 0
}

func (e *Engine) evaluateArguments(f *frame, st *statement, buffer *scopeBuffer) error {
	for i := range st.roles {
		arg := &st.roles[i]
		*extend(&f.actArgs) = Role(arg.name, Attributes{e, e.oneEntity(arg.who, f, buffer)})
	}
	for i := range st.params {
		arg := &st.params[i]
		x, err := e.eval(arg.value, &f.scope, buffer)
		if !num.Finite(x) {
			return arg.value.failed(x, err)
		}
		*extend(&f.actArgs) = Param(arg.name, x+0)
	}
	query := st.query
	if st.passesQuery {
		query |= f.query
	}
	if query != 0 {
		*extend(&f.actArgs) = Under(query)
	}
	return nil
}

// oneEntity returns whom a WHO stands for as a role. For an alias that is its first live source.
func (e *Engine) oneEntity(who party, s *frame, buffer *scopeBuffer) handle {
	switch {
	case who.role < 0:
		return s.self
	case s.roles[who.role] != handle{}:
		e.reach(s.roles[who.role])
		return s.roles[who.role]
	}
	if sources := e.orderedSources(s.target, who.name, &buffer.sources); len(sources) > 0 {
		return sources[0]
	}
	return deadRole(0)
}

// set runs a line that sets a variable.
func (s *scope) set(st *statement, amount float64) error {
	variable := &s.remaining
	switch st.from {
	case inNumbers:
		variable = &s.numbers[st.index]
	case inLocals:
		variable = &s.locals[st.index]
	}
	x := positiveZero(st.op.write(*variable, amount))
	switch {
	case !num.Finite(x):
		return fmt.Errorf("the result is %w", ErrNotFinite)
	case st.from == inRemaining && s.endless:
		return nil
	case st.from == inRemaining:
		if _, err := toWait(x, s.clock); err != nil {
			return err
		}
		s.retimed = true
	case st.from == inNumbers && st.index == stacksNumber && s.maxStacks > 0:
		x = min(max(num.Floor(x), 0), s.maxStacks)
	}
	*variable = x
	return nil
}

// act is step 4 of a run, for one line and one entity.
func (e *Engine) act(f *frame, r *routine, st *statement, on handle, amount float64, args []Arg) {
	var err error
	switch st.verb {
	case line.Do:
		if e.doOwnWrites(on, st.instant, args) {
			return
		}
		inner := e.call.push(on)
		if err := e.runInstant(inner, st.instant, args); err != nil {
			e.reportFailure(on, &st.instant.rule.routine, err)
		}
		e.call.pop()
	case line.Apply:
		if e.hasRoom(on, r) {
			_, err = e.apply(on, st.effect, args, false)
		}
	case line.Use:
		if e.hasRoom(on, r) {
			err = e.use(on, st.ability, args, false)
		}
	case line.Remove:
		if len(args) == 0 {
			e.removeSource(on.slot, e.Name(st.name))
		}
		e.dispel(on, st.name, args)
	case line.Stacks:
		e.takeStacks(on, st.name, num.Floor(amount))
	case line.Remaining:
		err = e.retimeAll(on, st.name, st.op, amount)
	case line.End:
		if e.running(f.instance) != nil {
			e.end(f.instance.index, EndRemoved)
		}
	case line.Call:
		err = e.callTriggerFunc(f, st.call)
	default:
		panic("gauge: a line that does not act")
	}
	if err != nil && !errors.Is(err, ErrRefused) && e.isAlive(f.self) &&
		e.firstTime(address{slot: f.self.slot}, faultKey{kind: instantFailed, text: r.label() + st.text}) {
		e.report(f.self.slot, 0, fmt.Errorf("%s: %s did nothing: %w", r.label(), st.text, err))
	}
}

// hasRoom counts a line that starts an effect on a live entity as a run, and reports whether the limits allow it.
func (e *Engine) hasRoom(on handle, r *routine) bool {
	if c := &e.call; e.entityAt(on.slot).effects >= maxEffects {
		e.cutChain(on, r, fmt.Sprintf("the entity has %d effects, and lines can give it no more", maxEffects))
	} else if c.pay(e.priceOn(on)); c.total > c.limit {
		e.cutChain(on, r, c.limitPassed())
	}
	return !e.call.cut
}
