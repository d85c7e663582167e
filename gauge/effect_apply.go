package gauge

import (
	"fmt"
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// An application is an effect about to be applied, with all that can fail worked out.
type application struct {
	rule *effectRule
	*scope
	per             handle
	existing        uint32 // the instance it stacks with, if any
	duration, every int64
	rank            float64
}

// Apply puts an effect on the entity, and returns the instance that it
// started or stacked with. It is refused, and nothing changes, if a role is
// missing, a parameter is unknown, a time is unusable, or its requirement is
// not met ([ErrRequirement]). Modifiers that a strict template has no
// attribute for are dropped and counted.
func (a Attributes) Apply(fx *Effect, args ...Arg) (Instance, error) {
	e, err := a.writable()
	if err != nil {
		return Instance{}, err
	}
	if fx == nil || fx.catalog != e.catalog {
		return Instance{}, a.fail(invalid("the effect is not from this engine"))
	}
	defer e.deliverReports()
	app := application{rule: fx.rule}
	if err := e.prepare(&app, a.slot, args); err != nil {
		return Instance{}, a.fail(fmt.Errorf("%s: %w", fx.Name(), err))
	}
	i := app.existing
	switch {
	case i == 0:
		i = e.start(&app)
		e.announceEffect(i, EffectApplied, "")
	case app.rule.spec.Stacking == StackingIgnore:
		return e.instanceOf(i), nil
	default:
		e.restack(&app)
		e.announceEffect(i, EffectRefreshed, "")
	}
	e.runSteps(i, "on_apply", app.rule.onApply)
	return e.instanceOf(i), nil
}

func (e *Engine) prepare(app *application, slot uint32, args []Arg) (err error) {
	if app.scope, err = e.bind(&app.rule.signature, slot, args, app.rule.defaults, &e.scratch); err != nil {
		return err
	}
	r, s := app.rule, app.scope
	for _, role := range [...]int{r.per, r.endsWith} {
		if role >= 0 && !e.pinRole(s, role, r.roles[role]) {
			return invalid(fmt.Sprintf("role %s must be exactly one live entity", e.names[r.roles[role]]))
		}
	}
	if r.per >= 0 {
		app.per = s.roles[r.per]
	}
	if policy := r.spec.Stacking; policy == StackingRefresh || policy == StackingExtend || policy == StackingStack || policy == StackingIgnore {
		for i := range e.group(slot, r.effect, app.per) {
			app.existing = i
			break
		}
	}
	if r.spec.Stacking == StackingStack && app.existing != 0 {
		stacks := e.scopeOf(&e.instances.Items[app.existing]).numbers[stacksNumber] + 1
		if r.spec.MaxStacks > 0 {
			stacks = min(stacks, float64(r.spec.MaxStacks))
		}
		s.numbers[stacksNumber] = stacks
	}
	for i, n := range r.numbers {
		if n.snapshot != nil {
			s.numbers[i] = e.takeSnapshot(n.snapshot, s)
		}
	}
	if err := e.require(r.requires, s); err != nil || r.spec.Stacking == StackingIgnore && app.existing != 0 {
		return err
	}
	if app.duration, err = e.takeTime(r, "duration", r.duration, s); err != nil {
		return err
	}
	if app.every, err = e.takeTime(r, "every", r.every, s); err != nil {
		return err
	}
	if app.rank, err = e.take(r.rank, s); err != nil {
		return fmt.Errorf("rank: %w", err)
	}
	return nil
}

// takeSnapshot gives NaN for a Go function that panics; the term that uses it then says so.
func (e *Engine) takeSnapshot(f *formula, s *scope) float64 {
	x, _ := e.eval(f, s, &e.scratch)
	return x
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

func (e *Engine) require(clauses []*formula, s *scope) error {
	failures, err := e.failures(clauses, s, &e.scratch)
	if len(failures) == 0 {
		return err
	}
	texts := make([]string, len(failures))
	for i, failure := range failures {
		texts[i] = failure.String()
	}
	return fmt.Errorf("%w: %s", ErrRequirement, strings.Join(texts, "; "))
}

// start makes a new instance.
func (e *Engine) start(app *application) uint32 {
	r := app.rule
	i := e.newInstance(r, app.target)
	in := &e.instances.Items[i]
	in.per, in.rank, in.dormant = app.per, positiveZero(app.rank), r.spec.Stacking == StackingStrongest
	now := e.now(in)
	in.ends, in.beat, in.every = after(now, app.duration), after(now, app.every), app.every
	e.setScope(i, app.scope)
	if policy := r.spec.Stacking; r.spec.MaxStacks > 0 && (policy == "" || policy == StackingIndependent) {
		e.makeRoom(i)
	}
	dropped := e.activate(i)
	e.entities[app.target].dropped += dropped
	if r.spec.Stacking == StackingStrongest {
		e.crown(app.target, r.effect, app.per)
	}
	return i
}

// makeRoom ends the older instances nearest their end until the new one fits.
func (e *Engine) makeRoom(newest uint32) {
	for {
		in := &e.instances.Items[newest]
		count, nearest := 0, uint32(0)
		for i := range e.group(in.target, in.rule.effect, in.per) {
			if count++; i != newest && (nearest == 0 || e.left(i) < e.left(nearest)) {
				nearest = i
			}
		}
		if count <= in.rule.spec.MaxStacks {
			return
		}
		e.end(nearest, EndReplaced)
	}
}

// restack applies an effect to the instance that is already there.
func (e *Engine) restack(app *application) {
	i := app.existing
	in := &e.instances.Items[i]
	if app.rule.spec.Stacking == StackingExtend {
		in.ends = after(in.ends, app.duration)
		e.setTimer(i)
		return
	}
	now := e.now(in)
	in.ends, in.every = after(now, app.duration), app.every
	if app.rule.spec.RestartPeriod {
		in.beat = after(now, app.every)
	}
	e.setScope(i, app.scope)
	e.setTimer(i)
	for m := in.firstModifier; m != 0; m = e.modifiers.Items[m].next {
		if c := &e.modifiers.Items[m].clause; !c.constant() {
			e.invalidate(in.target, c.attr, c.tags)
		}
	}
	e.untilChanged(i)
}

// crown leaves only the highest rank of a group acting: the oldest, on a tie.
func (e *Engine) crown(slot uint32, fx *Effect, per handle) {
	best := uint32(0)
	for i := range e.group(slot, fx, per) {
		if best == 0 || e.instances.Items[i].rank > e.instances.Items[best].rank {
			best = i
		}
	}
	for i := range e.group(slot, fx, per) {
		in := &e.instances.Items[i]
		in.dormant = i != best
		for m := in.firstModifier; m != 0; m = e.modifiers.Items[m].next {
			e.enable(m, i == best)
		}
	}
}

// group yields the instances that stack with each other, oldest first.
func (e *Engine) group(slot uint32, fx *Effect, per handle) func(func(uint32) bool) {
	return func(yield func(uint32) bool) {
		for i := e.entities[slot].firstEffect; i != 0; i = e.instances.Items[i].next {
			if in := &e.instances.Items[i]; in.rule.effect == fx && in.per == per && !yield(i) {
				return
			}
		}
	}
}

// after adds two times, and saturates at Never.
func after(t, span int64) int64 {
	if span >= schedule.Never-t {
		return schedule.Never
	}
	return t + span
}
