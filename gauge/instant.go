package gauge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// An Instant is a compiled list of one-off writes to bases. It leaves no
// modifier behind. A named one follows a hot reload.
type Instant struct {
	catalog *catalog
	spec    InstantSpec
	signature
	steps []instantStep
}

// Name returns the instant's name. It is blank for a nil or unnamed one.
func (in *Instant) Name() string {
	if in == nil {
		return ""
	}
	return in.spec.Name
}

// An instantStep is one compiled line.
type instantStep struct {
	value, when *formula
	attr, alias ID
	role        int // -1 for the target
	op          Op
}

// DefineInstant compiles an instant. With a name, it is also registered as by [Engine.LoadRules].
func (e *Engine) DefineInstant(spec InstantSpec) (*Instant, error) {
	if name := strings.TrimSpace(spec.Name); name != "" {
		if err := e.LoadRules(Rules{Instants: []InstantSpec{spec}}); err != nil {
			return nil, err
		}
		return e.instants[name], nil
	}
	var problems Problems
	instant := e.compileInstant(spec, place{problems: &problems}.item("instants", 0))
	if problems != nil {
		return nil, problems
	}
	return instant, nil
}

// MustInstant is [Engine.DefineInstant] for set-up code: it panics on an error.
func (e *Engine) MustInstant(spec InstantSpec) *Instant { return must(e.DefineInstant(spec)) }

// Instant returns the instant with the given name.
func (e *Engine) Instant(name string) (*Instant, bool) {
	instant, ok := e.instants[strings.TrimSpace(name)]
	return instant, ok
}

func (c *catalog) compileInstant(spec InstantSpec, at place) *Instant {
	spec.Name, spec.Lines = strings.TrimSpace(spec.Name), slices.Clone(spec.Lines)
	instant := &Instant{catalog: c, spec: spec}
	instant.steps = c.compileSteps(spec.Lines, &instant.signature, at)
	return instant
}

func (c *catalog) compileSteps(lines []string, sig *signature, at place) []instantStep {
	steps := make([]instantStep, len(lines))
	for i, text := range lines {
		at.at(fmt.Sprint(i)).ok(c.compileStep(&steps[i], text, sig))
	}
	return steps
}

func (c *catalog) compileStep(s *instantStep, text string, sig *signature) error {
	l, err := parseLine(text, false)
	if err != nil {
		return err
	}
	*s = instantStep{attr: c.intern(l.target), alias: c.intern(l.role), role: -1, op: l.op}
	if s.alias != 0 {
		s.role = sig.role(s.alias)
	}
	if s.value, err = c.compile(l.value.text, sig); err != nil {
		return l.relocate(l.value, err)
	}
	if s.when, err = c.compileOptional(l.when.text, sig); err != nil {
		return l.relocate(l.when, err)
	}
	return nil
}

// An Outcome is an instant that was evaluated and not yet applied. A game may
// show its writes, change or remove them, or drop it. Reusing one saves allocations.
type Outcome struct{ Writes []Write }

// Do runs an instant on the entity: it evaluates every line against the state
// before, then writes in order and clamps once. On an error nothing is
// written. The writes it returns are valid until the engine runs another instant.
func (a Attributes) Do(instant *Instant, args ...Arg) ([]Write, error) {
	e, err := a.writable()
	if err != nil {
		return nil, err
	}
	out := &e.writer.outcome
	// This is commit, spelt out to spare the commonest instant a call.
	if err = a.evaluate(instant, out, args); err == nil && (len(out.Writes) != 1 || !e.commitQuickly(&out.Writes[0])) {
		err = e.commitAll(out.Writes)
	}
	writes := out.Writes
	if len(e.reporter.queue) > 0 {
		writes = slices.Clone(writes) // the handler may run an instant
		e.deliverReports()
	}
	if err != nil {
		return nil, err
	}
	return writes, nil
}

// Evaluate is the first half of [Attributes.Do]: it fills in the outcome and writes nothing.
func (a Attributes) Evaluate(instant *Instant, out *Outcome, args ...Arg) error {
	if out == nil {
		return invalid("the outcome is nil")
	}
	out.Writes = out.Writes[:0]
	if !a.Alive() {
		return ErrDead
	}
	err := a.evaluate(instant, out, args)
	a.engine.deliverReports()
	return err
}

func (a Attributes) evaluate(instant *Instant, out *Outcome, args []Arg) error {
	e := a.engine
	if instant == nil || instant.catalog != e.catalog {
		return a.fail(invalid("the instant is not from this engine"))
	}
	buffer := e.buffer()
	s, err := e.bind(&instant.signature, a.slot, args, nil, buffer)
	if err == nil {
		err = e.evaluateSteps(instant.steps, s, out, buffer)
	}
	if err == nil {
		return nil
	}
	if instant.spec.Name != "" {
		err = fmt.Errorf("%s: %w", instant.spec.Name, err)
	}
	return a.fail(err)
}

// Apply is the second half of [Attributes.Do]. It starts from the bases as they are now.
func (o *Outcome) Apply() error {
	if len(o.Writes) == 0 {
		return nil
	}
	e, err := o.Writes[0].Entity.writable()
	if err != nil {
		return err
	}
	err = e.commit(o.Writes)
	e.deliverReports()
	return err
}

// evaluateSteps leaves no writes in out if it fails.
func (e *Engine) evaluateSteps(steps []instantStep, s *scope, out *Outcome, buffer *scopeBuffer) error {
	out.Writes = out.Writes[:0]
	for i := range steps {
		if err := e.evaluateStep(&steps[i], s, out, buffer); err != nil {
			out.Writes = out.Writes[:0]
			return fmt.Errorf("%s: %w", e.names[steps[i].attr], err)
		}
	}
	return nil
}

func (e *Engine) evaluateStep(step *instantStep, s *scope, out *Outcome, buffer *scopeBuffer) error {
	if step.when != nil {
		if x, err := e.eval(step.when, s, buffer); !truthy(x) {
			return err
		}
	}
	x, err := e.eval(step.value, s, buffer)
	if err != nil || !num.Finite(x) {
		return step.value.failed(x, err)
	}
	if x == 0 && step.op == Divide {
		return &kindError{ErrNotFinite, "/= " + step.value.text() + " divides by 0"}
	}
	switch x = positiveZero(x); {
	case step.role < 0:
		out.add(Attributes{e, e.handleOf(s.target)}, step, x)
	case s.roles[step.role] != handle{}:
		out.add(Attributes{e, s.roles[step.role]}, step, x)
	default:
		for _, h := range e.sourcesOf(s.target, step.alias) {
			out.add(Attributes{e, h}, step, x)
		}
	}
	return nil
}

// add adds a write, unless the entity is dead.
func (o *Outcome) add(a Attributes, step *instantStep, amount float64) {
	if a.engine.isAlive(a.handle) {
		o.Writes = append(o.Writes, Write{})
		w := &o.Writes[len(o.Writes)-1] // filled in place, which spares a copy
		w.Entity, w.Attribute, w.Op, w.Amount = a, step.attr, step.op, amount
	}
}
