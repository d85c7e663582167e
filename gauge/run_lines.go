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
	err := e.evaluateLines(r, &f.scope, &f.pending)
	if e.call.pay((len(r.statements) + len(f.writes) + len(f.acts)) / stepsPerRun); err == nil {
		err = e.commit(f.writes)
	}
	if f.record != 0 {
		e.fillRecord(f, err)
	}
	if err == nil {
		e.afterWrites(f, r)
	}
	return err
}

func (e *Engine) afterWrites(f *frame, r *routine) {
	e.call.progress++
	if f.dice.drawn > 0 {
		e.spend(f.target, &f.dice)
	}
	if f.event != nil && f.trigger != nil {
		f.passBack()
	}
	if r.writesState {
		e.storeState(f)
	}
	for i := 0; i < len(f.acts) && !e.call.cut; i++ {
		if a := &f.acts[i]; e.isAlive(a.on) {
			e.act(f, r, a)
		}
	}
}

// evaluateLines is step 2 of a run. Only the scope's variables change. If it fails, it leaves nothing to do.
func (e *Engine) evaluateLines(r *routine, s *scope, out *pending) error {
	out.writes, out.acts, out.actArgs = out.writes[:0], out.acts[:0], out.actArgs[:0]
	s.dice.stream, s.retimed = r.stream, false
	buffer := e.buffer()
	for i := range r.statements {
		st := &r.statements[i]
		if err := e.evaluateLine(st, s, out, buffer); err != nil {
			out.writes, out.acts = out.writes[:0], out.acts[:0]
			if st.verb == line.Write {
				return fmt.Errorf("%s: %w", e.Name(st.name), err)
			}
			return fmt.Errorf("%s: %w", st.text, err)
		}
	}
	return nil
}

func (e *Engine) evaluateLine(st *statement, s *scope, out *pending, buffer *scopeBuffer) (err error) {
	if st.when != nil {
		if x, err := e.eval(st.when, s, buffer); !calc.Truthy(x) {
			return err
		}
	}
	x := 0.0
	if st.value != nil {
		if x, err = e.eval(st.value, s, buffer); err != nil || !num.Finite(x) {
			return st.value.failed(x, err)
		}
		if x = positiveZero(x); x == 0 && st.op == Divide {
			return &kindError{ErrNotFinite, "/= " + st.value.text() + " divides by 0"}
		}
	}
	first := len(out.actArgs)
	switch st.verb {
	case line.Set:
		return s.set(st, x)
	case line.Write:
	default:
		if err := e.evaluateArguments(st, s, out, buffer); err != nil {
			return err
		}
	}
	switch role := st.who.role; {
	case role < 0:
		out.add(e, st, e.handleOf(s.target), x, first)
	case s.roles[role] != handle{}:
		out.add(e, st, s.roles[role], x, first)
	default:
		for _, h := range e.orderedSources(s.target, st.who.name, &buffer.sources) {
			out.add(e, st, h, x, first)
		}
	}
	return nil
}

// add notes what a line does to one entity, unless that is dead.
func (p *pending) add(e *Engine, st *statement, on handle, amount float64, firstArg int) {
	switch {
	case !e.reach(on):
	case st.verb == line.Write:
		p.writes = append(p.writes, Write{})
		w := &p.writes[len(p.writes)-1] // filled in place, which spares a copy
		w.Entity, w.Attribute, w.Op, w.Amount = Attributes{e, on}, st.name, st.op, amount
	default:
		p.acts = append(p.acts, act{st, on, amount, firstArg, len(p.actArgs)})
	}
}

func (e *Engine) evaluateArguments(st *statement, s *scope, out *pending, buffer *scopeBuffer) error {
	for _, arg := range st.roles {
		out.actArgs = append(out.actArgs, Role(arg.name, Attributes{e, e.oneEntity(arg.who, s, buffer)}))
	}
	for _, arg := range st.params {
		x, err := e.evalFinite(arg.value, s, buffer)
		if err != nil {
			return err
		}
		out.actArgs = append(out.actArgs, Param(arg.name, positiveZero(x)))
	}
	query := st.query
	if st.passesQuery {
		query |= s.query
	}
	if query != 0 {
		out.actArgs = append(out.actArgs, Under(query))
	}
	return nil
}

// oneEntity returns whom a WHO stands for as a role. For an alias that is its first live source.
func (e *Engine) oneEntity(who party, s *scope, buffer *scopeBuffer) handle {
	switch {
	case who.role < 0:
		return e.handleOf(s.target)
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
func (e *Engine) act(f *frame, r *routine, a *act) {
	args := f.actArgs[a.first:a.end]
	var err error
	switch a.verb {
	case line.Do:
		inner := e.call.push(a.on)
		if err := e.runInstant(inner, a.instant, args); err != nil {
			e.reportFailure(a.on, &a.instant.rule.routine, err)
		}
		e.call.pop()
	case line.Apply:
		if e.hasRoom(a.on, r) {
			_, err = e.apply(a.on, a.effect, args, false)
		}
	case line.Use:
		if e.hasRoom(a.on, r) {
			err = e.use(a.on, a.ability, args, false)
		}
	case line.Remove:
		if len(args) == 0 {
			e.removeSource(a.on.slot, e.Name(a.name))
		}
		e.dispel(a.on, a.name, args)
	case line.Stacks:
		e.takeStacks(a.on, a.name, num.Floor(a.amount))
	case line.Remaining:
		err = e.retimeAll(a.on, a.name, a.op, a.amount)
	case line.End:
		if e.running(f.instance) != nil {
			e.end(f.instance.index, EndRemoved)
		}
	case line.Call:
		err = e.callTriggerFunc(f, a.call)
	default:
		panic("gauge: a line that does not act")
	}
	if err != nil && !errors.Is(err, ErrRefused) && e.isAlive(f.self) &&
		e.firstTime(address{slot: f.self.slot}, faultKey{kind: instantFailed, text: r.label() + a.text}) {
		e.report(f.self.slot, 0, fmt.Errorf("%s: %s did nothing: %w", r.label(), a.text, err))
	}
}

// hasRoom counts a line that starts an effect as a run, and reports whether the limits allow it.
func (e *Engine) hasRoom(on handle, r *routine) bool {
	if e.entityAt(on.slot).effects >= maxEffects {
		e.cutChain(on, r, fmt.Sprintf("the entity has %d effects, and lines can give it no more", maxEffects))
	}
	return e.charge(on, r)
}
