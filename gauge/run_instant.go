package gauge

// Do runs an instant on the entity: its before triggers; then every line is
// evaluated against the state as it is; then the writes are made in order and
// clamped once; then the other lines act; then its after triggers.
//
// It returns an error only if nothing has happened. A later failure is
// reported. The writes it returns are the instant's own, and are valid until the
// engine next runs rules.
func (a Attributes) Do(instant *Instant, args ...Arg) ([]Write, error) {
	e, err := a.enter()
	if err != nil {
		return nil, err
	}
	if instant == nil || instant.catalog != e.rules.catalog {
		return nil, a.fail(invalid("the instant is not from this engine"))
	}
	f := e.call.push(a.handle)
	if err = e.runInstant(f, instant, args); err != nil {
		e.call.pop()
		e.deliverReports()
		return nil, a.failIn(instant.name, err)
	}
	e.leave() // with the frame still open, so that nothing takes over its writes
	e.call.pop()
	return f.writes, nil
}

// failIn names the entity and a rule in an error.
func (a Attributes) failIn(rule string, err error) error {
	if rule != "" && err != nil {
		err = &prefixed{rule + ": ", err}
	}
	return a.fail(err)
}

// runInstant returns an error if the run failed before anything happened, and otherwise reports it.
func (e *Engine) runInstant(f *frame, instant *Instant, args []Arg) error {
	r := instant.rule
	f.writes = f.writes[:0]
	if err := e.bind(f, &r.signature, args, nil); err != nil {
		return err
	}
	if !e.beginRun(f, &r.routine) {
		return nil
	}
	before, after := &instant.hooks[beforeRun], &instant.hooks[afterRun]
	if len(before.roles)+len(after.roles)+f.record > 0 {
		f.args = append(f.args[:0], args...)
	}
	progress := e.call.progress
	var err error
	if len(before.roles) > 0 {
		e.fireAround(f, instant, beforeRun)
		f.rereadParams(&r.signature)
	}
	happens := !e.call.cut && e.isAlive(f.self)
	if happens {
		err = e.perform(f, &r.routine)
	}
	switch {
	case err == nil && happens && len(after.roles) > 0:
		f.publishVariables(&r.signature)
		e.fireAround(f, instant, afterRun)
	case err != nil && e.call.progress != progress:
		e.reportFailure(f.self, &r.routine, err)
		err = nil
	case err != nil && e.call.depth == 1 && f.record != 0:
		e.dropRecord(f) // the game gets the error, and nothing has happened
	}
	e.endRun(f)
	return err
}

// rereadParams takes over what before triggers made of the parameters.
func (f *frame) rereadParams(sig *signature) {
	for i := range f.args {
		if arg := &f.args[i]; arg.kind == paramArg {
			if at := sig.numbers.find(arg.name); at >= 0 {
				f.numbers[at] = arg.number()
			}
		}
	}
}

// publishVariables lets after triggers read the variables as the lines left them. Of two arguments with one name, the later counts.
func (f *frame) publishVariables(sig *signature) {
	for i, x := range f.numbers {
		f.args = append(f.args, Param(sig.numbers.all[i].name, x))
	}
}

// An Outcome is an instant that was evaluated and not yet applied. A game may
// show its writes, change or remove them, or drop it. Reusing one saves allocations.
type Outcome struct {
	Writes []Write
	rest   *outcomeRest
}

// outcomeRest is the frame of a run that stopped after its evaluation.
type outcomeRest struct {
	frame
	engine  *Engine
	instant *Instant
	rule    *instantRule
}

// Evaluate is the first half of [Attributes.Do]: it fills in the outcome and
// changes nothing. It is an error if a before trigger could fire, since that
// would have to act first: try such an instant in a [Sandbox].
func (a Attributes) Evaluate(instant *Instant, out *Outcome, args ...Arg) error {
	if out == nil {
		return invalid("the outcome is nil")
	}
	if out.rest == nil {
		out.rest = &outcomeRest{}
	}
	rest, e := out.rest, a.engine
	out.Writes, rest.instant = out.Writes[:0], nil
	if !a.Alive() {
		return ErrDead
	}
	if instant == nil || instant.catalog != e.rules.catalog {
		return a.fail(invalid("the instant is not from this engine"))
	}
	f := &rest.frame
	f.self, f.target, f.query, f.dice, f.rolls = a.handle, a.slot, 0, dice{}, f.rolls[:0]
	f.args, f.writes = append(f.args[:0], args...), out.Writes
	err := e.bind(f, &instant.rule.signature, args, nil)
	if err == nil && e.hasCandidates(f, instant, beforeRun) {
		err = invalid("a before trigger could change the outcome, so it cannot be evaluated apart; run it in a Sandbox")
	}
	if err == nil {
		err = e.evaluateLines(f, &instant.rule.routine)
	}
	if out.Writes = f.writes; err == nil {
		rest.engine, rest.instant, rest.rule = e, instant, instant.rule
	}
	e.deliverReports()
	return a.failIn(instant.name, err)
}

// Apply is the second half of [Attributes.Do]. It starts from the bases as they are now, and spends the rolls.
func (o *Outcome) Apply() error {
	rest := o.rest
	evaluated := rest != nil && rest.instant != nil && rest.engine.isAlive(rest.self)
	var a Attributes
	switch {
	case len(o.Writes) > 0:
		a = o.Writes[0].Entity
	case evaluated:
		a = Attributes{rest.engine, rest.self}
	default:
		return nil
	}
	e, err := a.enter()
	if err != nil {
		return err
	}
	if err = e.commit(o.Writes); err != nil {
		e.deliverReports()
		return err
	}
	if evaluated && rest.engine == e {
		e.resumeRun(rest, o.Writes)
	}
	e.leave()
	return nil
}

// resumeRun goes on with an evaluated run whose writes are made.
func (e *Engine) resumeRun(rest *outcomeRest, writes []Write) {
	f, r := e.call.push(rest.self), rest.rule
	defer e.call.pop()
	f.query, f.dice, f.numbers = rest.query, rest.dice, rest.numbers
	f.args, f.writes = append(f.args[:0], rest.args...), append(f.writes[:0], writes...)
	f.acts, f.actArgs = append(f.acts[:0], rest.acts...), append(f.actArgs[:0], rest.actArgs...)
	if !e.beginRun(f, &r.routine) {
		return
	}
	if f.record != 0 {
		f.sig, f.rolls = &r.signature, append(f.rolls[:0], rest.rolls...)
		e.fillRecord(f, nil)
	}
	f.publishVariables(&r.signature)
	e.call.progress++
	e.afterWrites(f, &r.routine)
	e.fireAround(f, rest.instant, afterRun)
	e.endRun(f)
}
