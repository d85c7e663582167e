package gauge

import (
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/line"
	"github.com/archegauge/arche-gauge/tags"
)

// Most routines are short: a trigger or a period passes on to an instant, and that writes a base or two.
// Lists of what is pending would cost them more than their work does, and they can do without.

// A shape says whether a routine is one of those.
type shape uint8

const (
	anyLines  shape = iota
	oneAct          // one line, which acts and has no amount
	ownWrites       // a few writes to different bases of the entity itself, with no roll and no Go function
)

func shapeOf(lines []statement) shape {
	if len(lines) == 1 && lines[0].value == nil {
		return oneAct
	}
	if len(lines) >= stepsPerRun/2 { // more would have to be paid for
		return anyLines
	}
	for i := range lines {
		st := &lines[i]
		if st.verb != line.Write || st.who.role >= 0 || !st.value.repeatable() || !st.when.repeatable() {
			return anyLines
		}
		for j := range i {
			if lines[j].name == st.name {
				return anyLines
			}
		}
	}
	return ownWrites
}

// repeatable reports whether a formula, which may be nil, can be evaluated twice without anybody noticing.
func (f *formula) repeatable() bool { return f == nil || f.Pure && f.needs < running }

// performOneAct is perform for a routine of that shape, while there is no log.
func (e *Engine) performOneAct(f *frame, r *routine) error {
	st, buffer := &r.statements[0], &e.evaluator.buffer
	f.writes, f.actArgs, f.dice.stream = f.writes[:0], f.actArgs[:0], r.stream
	happens := true
	if st.when != nil {
		x, err := e.eval(st.when, &f.scope, buffer)
		if happens = calc.Truthy(x); err != nil {
			return e.failLine(f, st, err)
		}
	}
	if happens && st.hasArguments {
		if err := e.evaluateArguments(f, st, buffer); err != nil {
			return e.failLine(f, st, err)
		}
	}
	e.call.progress++
	e.spend(f.target, &f.dice)
	switch {
	case !happens:
	case st.who.role < 0:
		e.act(f, r, st, f.self, 0, f.actArgs)
	default:
		all := e.everyone(f, st.who)
		e.call.pay((1 + len(all)) / stepsPerRun)
		for _, on := range all {
			if !e.call.cut && e.isAlive(on) {
				e.act(f, r, st, on, 0, f.actArgs)
			}
		}
	}
	return nil
}

// performOwnWrites is perform for a routine of that shape, while there is no log. It reports whether it could.
func (e *Engine) performOwnWrites(f *frame, r *routine) bool {
	made, ok := e.writeOwn(&f.scope, r)
	if f.writes = f.writes[:0]; ok && r.kind == RunInstant { // Do returns them
		for i := range made {
			q, w := &made[i], extend(&f.writes)
			w.Entity, w.Attribute, w.Op, w.Amount = Attributes{e, f.self}, q.entry.attr, q.op, q.amount
			w.Before, w.Wanted, w.After = q.before, q.wanted, q.after
		}
	}
	return ok
}

// doOwnWrites is a line's whole run of an instant of that shape. It needs no frame if nothing hears
// of it, it reads no role, and its parameters are given in their order. It reports whether it could.
func (e *Engine) doOwnWrites(on handle, instant *Instant, args []Arg) bool {
	r, c := instant.rule, &e.call
	if r.shape != ownWrites || e.evaluator.general ||
		len(r.roles)+len(instant.hooks[beforeRun].roles)+len(instant.hooks[afterRun].roles)+len(e.observers.runs) > 0 {
		return false
	}
	price := e.priceOn(on)
	if c.total+price > c.limit || c.depth == maxDepth {
		return false
	}
	s, wanted, given := &c.plain, r.numbers.all, 0
	s.target, s.query, s.numbers = on.slot, 0, sized(&s.numbers, len(wanted))
	for i := range args {
		switch arg := &args[i]; {
		case arg.kind == roleArg:
		case arg.kind == queryArg:
			s.query |= tags.Mask(arg.bits)
		case given < len(wanted) && arg.name == wanted[given].name:
			s.numbers[given], given = arg.number(), given+1
		default:
			return false
		}
	}
	if given < len(wanted) {
		return false
	}
	_, ok := e.writeOwn(s, &r.routine)
	if ok {
		c.pay(price)
	}
	return ok
}

// writeOwn evaluates and makes the writes of such a routine. If it cannot, nothing has changed, and the long way finds out why.
func (e *Engine) writeOwn(s *scope, r *routine) (made []quickWrite, ok bool) {
	n := 0
	for i := range r.statements {
		st, q := &r.statements[i], &e.writer.quick[n]
		if st.when != nil {
			if x, _ := e.eval(st.when, s, &e.evaluator.buffer); !calc.Truthy(x) {
				continue
			}
		}
		x, _ := e.eval(st.value, s, &e.evaluator.buffer)
		if q.at, q.op, q.amount = e.places[s.target].at, st.op, x+0; !e.stageQuickly(q, st.name) {
			return nil, false
		}
		n++
	}
	if made = e.writer.quick[:n]; !e.storeQuickly(made) {
		return nil, false
	}
	e.call.progress++
	return made, true
}
