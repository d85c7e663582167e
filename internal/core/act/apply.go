package act

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/tags"
)

// An application is an effect about to be applied.
type application struct {
	*Frame
	rule *compile.EffectRule
	// existing is the instance that it stacks with, if any.
	existing               Ref
	duration, every, first int64
	rank                   float64
	// most is the result of a formula for max_stacks, or 0.
	most float64
	// givenQuery is that of an extension, which the instance does not take.
	givenQuery tags.Mask
	// drawsBeforeSnapshots counts the draws that the defaults took.
	drawsBeforeSnapshots uint64
}

// Apply puts an effect on the entity of a frame that has its arguments. It returns the instance that
// it started or stacked with. A failure is only returned if nothing had happened before it, and is otherwise reported.
func (f *Frame) Apply(fx *compile.Effect) (Ref, error) {
	x := f.x
	if fx.Retired() {
		return Ref{}, fault.Invalid("the effect is retired")
	}
	app := application{Frame: f, rule: fx.Rule()}
	progress := x.progress
	if err := app.admit(); err != nil {
		return Ref{}, app.fail(err, false)
	}
	if app.rule.Hooks != nil && !app.isIgnored() {
		err := app.fireBefore()
		if err != nil || !app.canStart() {
			return Ref{}, app.fail(err, x.progress != progress)
		}
	}
	if app.isIgnored() {
		return app.existing, nil
	}
	if err := app.takeTimes(); err != nil {
		return Ref{}, app.fail(err, x.progress != progress)
	}
	return app.carryOut(), nil
}

// fail returns what the caller is told of an application that did not happen. err may be nil.
func (app *application) fail(err error, hasHappened bool) error {
	switch {
	case IsTurnedDown(err):
		app.recordRefusal(&app.rule.OnApply, err)
	case err != nil && hasHappened:
		name := app.rule.Spec.Name
		app.x.report(app.Self, "failed "+name, func() error { return fmt.Errorf("%s was not applied: %w", name, err) })
		return nil
	}
	return err
}

func (f *Frame) recordRefusal(r *compile.Routine, err error) {
	if f.x.Log != nil {
		refusal, _ := err.(*compile.Refusal)
		f.x.Log.Refused(f, &r.Site, refusal)
	}
}

// admit takes the effect's numbers, and returns an error if it cannot be applied.
func (app *application) admit() error {
	r := app.rule
	if r.Unusable != nil {
		return r.Unusable
	}
	if err := app.bind(r.Signature, r.Defaults); err != nil {
		return err
	}
	if r.Per >= 0 || r.EndsWith >= 0 {
		if err := app.pinRoles(); err != nil {
			return err
		}
	}
	if app.x.rules.HasImmunities() && app.isImmune() {
		return r.WhileImmune
	}
	if slices.Contains(app.x.makingRoom, roomMaker{r.Effect, app.Self}) {
		return compile.NewRefusal(r.Spec.Name, compile.ReasonMakingRoom, "")
	}
	app.dice.stream = r.OnApply.Stream
	app.maxStacks = mostStacks(r)
	app.findExisting()
	if len(r.Formulas) > 0 || r.MaxStacks.Formula != nil || len(app.numbers) > len(r.Defaults) {
		if err := app.takeNumbers(); err != nil {
			return err
		}
	}
	if len(r.Requires.Clauses) == 0 {
		return nil
	}
	return app.require(&r.Requires)
}

// takeNumbers evaluates the defaults, max_stacks and the snapshots, in that order.
func (app *application) takeNumbers() error {
	if err := app.takeDefaults(&app.rule.Parameters); err != nil {
		return err
	}
	if err := app.takeMaxStacks(); err != nil {
		return err
	}
	app.drawsBeforeSnapshots = app.dice.drawn
	app.takeSnapshots(&app.rule.Parameters)
	return nil
}

// pinRoles makes sure that the roles in per and ends_with are each one live entity.
func (app *application) pinRoles() error {
	for _, role := range [...]int{app.rule.Per, app.rule.EndsWith} {
		switch {
		case role < 0 || app.pin(role):
		case !app.byGame && app.roles[role] != 0 && app.isDead(role):
			return app.x.deadRole // A line does nothing with the dead.
		default:
			return app.notOneEntity(role)
		}
	}
	return nil
}

func (f *Frame) notOneEntity(role int) error {
	return fault.Invalidf("role %s must be exactly one live entity", f.x.rules.Name(f.sig.Roles[role]))
}

func (app *application) isImmune() bool {
	x, slot := app.x, app.Self.Slot()
	for _, name := range x.seats[slot].blueprint.Immune {
		if slices.Contains(app.rule.Names, name) {
			return true
		}
	}
	for _, name := range app.rule.Names {
		for in := range x.inList(slot, compile.ImmuneTo.Of(name)) {
			if !in.dormant {
				return true
			}
		}
	}
	return false
}

// A roomMaker is an application that is ending other effects. What that sets off cannot apply the same effect there.
type roomMaker struct {
	effect *compile.Effect
	on     Entity
}

// mostStacks returns how many stacks an instance can have, as far as that is known without a formula.
func mostStacks(r *compile.EffectRule) float64 {
	switch {
	case r.Stacking != compile.Stack:
		return 1
	case r.MaxStacks.Given && r.MaxStacks.Formula == nil:
		return r.MaxStacks.Number
	}
	return compile.MostStacks
}

// takeMaxStacks evaluates the formula that limits the stacks of one instance, if there is one.
func (app *application) takeMaxStacks() (err error) {
	if app.rule.MaxStacks.Formula == nil {
		return nil
	}
	app.most, err = app.takeCount("max_stacks", &app.rule.MaxStacks)
	if err == nil && app.rule.Stacking == compile.Stack {
		app.maxStacks = app.most
		app.numbers[compile.StacksNumber] = min(app.numbers[compile.StacksNumber], app.most)
	}
	return err
}

// perEntity returns the entity that the application stacks for, or 0.
func (f *Frame) perEntity(r *compile.EffectRule) Entity {
	if r.Per < 0 {
		return 0
	}
	return f.roles[r.Per]
}

// findExisting finds the instance that the application stacks with, and what $stacks and $remaining then are.
func (app *application) findExisting() {
	app.existing = Ref{}
	app.remaining = 0
	app.numbers[compile.StacksNumber] = 1
	if !app.rule.Stacking.KeepsOneInstance() {
		return
	}
	in := app.x.firstPeer(app.Self, app.rule, app.perEntity(app.rule))
	if in == nil {
		return
	}
	app.existing = in.ref()
	if app.rule.ReadsRemaining {
		app.remaining = app.x.secondsLeft(in)
	}
	if stacks := in.stacks() + 1; stacks < app.maxStacks {
		app.numbers[compile.StacksNumber] = stacks
	} else {
		app.numbers[compile.StacksNumber] = app.maxStacks
	}
}

func (app *application) isIgnored() bool {
	return app.rule.Stacking == compile.Ignore && app.existing.Serial != 0
}

// fireBefore fires the triggers before the application, and takes again what they may have changed.
func (app *application) fireBefore() error {
	x, r := app.x, app.rule
	if !x.hasCandidates(app.Frame, &r.Hooks.BeforeApply) {
		return nil
	}
	dice := app.dice // The snapshots may have to be taken again, with the same draws.
	app.spend()
	refill(&app.spareNumbers, app.numbers)
	x.fireAll(app.Frame, &r.Hooks.BeforeApply, true)
	if app.cancelled {
		return fault.ErrCancelled
	}
	if !app.canStart() {
		app.existing = Ref{}
		return nil
	}
	app.maxStacks = mostStacks(r)
	app.findExisting()
	if err := app.takeMaxStacks(); err != nil {
		return err
	}
	if !slices.Equal(app.numbers[:len(r.Defaults)], app.spareNumbers[:len(r.Defaults)]) {
		app.retakeSnapshots(dice)
	}
	return nil
}

// retakeSnapshots takes again, with the same draws, the snapshots that read a parameter.
func (app *application) retakeSnapshots(first dice) {
	thrown := len(app.Thrown)
	app.dice = first
	app.dice.drawn = app.drawsBeforeSnapshots
	app.dice.isReplay = true
	for i := len(app.rule.Defaults); i < len(app.numbers); i++ {
		snapshot := app.sig.Numbers.All[i].Snapshot
		value := app.evalOrNone(snapshot)
		for ref := range snapshot.References {
			if ref.From == compile.InNumbers {
				app.numbers[i] = value
			}
		}
	}
	app.dice = dice{stream: app.rule.OnApply.Stream}
	app.Thrown = app.Thrown[:thrown]
}

// canStart reports whether the target, and the entity that the effect ends with, are still there.
// Only a trigger's Go function could have despawned them.
func (app *application) canStart() bool {
	x := app.x
	return x.Alive(app.Self) && (app.rule.EndsWith < 0 || x.Alive(app.roles[app.rule.EndsWith]))
}

// takeTimes evaluates the last things that can fail.
func (app *application) takeTimes() (err error) {
	r := app.rule
	app.duration = ticksOrNever(&r.Duration)
	if r.Duration.Formula != nil {
		app.duration, err = app.takeTicks("duration", r.Duration.Formula, r.Clock, compile.ToTicks)
	}
	if err != nil && !app.byGame && errors.As(err, new(compile.NotPositiveError)) {
		return app.x.noDuration
	}
	app.every = ticksOrNever(&r.Every)
	if err == nil && r.Every.Formula != nil {
		app.every, err = app.takeTicks("every", r.Every.Formula, r.Clock, compile.ToTicks)
	}
	if err != nil {
		return err
	}
	app.first = app.every
	if r.First.Given && app.existing.Serial == 0 {
		app.first, err = app.takeWait("first", &r.First, r.Clock)
	}
	if err != nil || !r.Rank.Given {
		return err
	}
	app.rank, err = app.take(&r.Rank)
	if err != nil {
		return fault.Prefix("rank: ", err)
	}
	return nil
}

// carryOut applies an effect that has been accepted.
func (app *application) carryOut() Ref {
	x, r := app.x, app.rule
	x.progress++
	app.spend()
	if len(r.Replaces) > 0 || r.MaxStacks.Given && r.Stacking == compile.Independent {
		app.makeRoom()
		if !app.canStart() {
			return Ref{}
		}
	}
	var in *instance
	if app.existing.Serial != 0 {
		in = x.running(app.existing)
	}
	isNew := in == nil
	if isNew {
		app.numbers[compile.StacksNumber] = 1
		in = app.start()
	} else {
		app.restack(in)
		x.announce(in, Refreshed, "")
	}
	ref := in.ref()
	tickNow := isNew && app.first == 0
	if len(r.OnApply.Parts) == 0 && !tickNow && r.Hooks == nil && x.Log == nil {
		if x.Probe != nil && (!r.IsInert || len(app.Thrown) > 0) {
			in.origin = app.probeOnly(&r.OnApply, nil)
		}
		return ref
	}
	// From here on the names mean the instance's own. Extending it has left those as they were.
	app.hold(in)
	app.runList(&r.OnApply, nil)
	if tickNow && !in.ended && !in.dormant {
		x.tick(in)
	}
	if r.Hooks != nil && x.Alive(app.Self) {
		app.fireAfterApply(in)
	}
	return ref
}

// fireAfterApply fires the triggers after the application. An extension has parameters of its own, which the instance has not taken.
func (app *application) fireAfterApply(in *instance) {
	if app.rule.Stacking == compile.Extend && app.existing.Serial == in.serial {
		app.numbers = app.ownNumbers[:len(in.numbers)]
		app.Query = app.givenQuery
		copy(app.roles, app.spareRoles)
	}
	app.fireAfter(&app.rule.Hooks.AfterApply)
}

// start makes a new instance.
func (app *application) start() *instance {
	x, r := app.x, app.rule
	a := x.editActor(app.Self)
	in := x.newInstance(r, a)
	now := x.nowOn(r)
	in.takeScope(app.Frame)
	in.rank = app.rank
	in.every = app.every
	in.ends.at = after(now, app.duration)
	in.beat.at = after(now, cmp.Or(app.first, app.every))
	x.joinLists(in, a)
	x.switchOn(in, true)
	if r.Stacking == compile.Strongest {
		x.crown(in)
	}
	if r.Conditions&compile.RateCondition != 0 {
		x.openInstance(in).readRates()
		x.Close()
	}
	x.announce(in, Applied, "")
	if x.Probe != nil && r.Part == compile.NoPart {
		x.countUptime(in.target, r, 1)
	}
	return in
}

// restack applies the effect to the instance that is already there. A new key that matters here must also be known to [coder.onlyRenews].
func (app *application) restack(in *instance) {
	x, r := app.x, app.rule
	now := x.nowOn(r)
	if r.Stacking == compile.Extend {
		app.givenQuery = app.Query
		refill(&app.spareRoles, app.roles)
		in.ends.set(now, after(x.left(in), app.duration))
		x.reschedule(in)
		return
	}
	in.ends.set(now, app.duration)
	in.every = app.every
	if r.Spec.RestartPeriod {
		in.beat.set(now, app.every)
	}
	// Most refreshes change no number, and then leave the modifiers and the conditions alone.
	readsOthers := in.query != app.Query || !slices.Equal(in.roles, app.roles)
	isChanged := readsOthers || !slices.Equal(in.numbers, app.numbers)
	gain := app.numbers[compile.StacksNumber] - in.stacks()
	in.maxStacks = app.maxStacks
	if isChanged {
		in.takeScope(app.Frame)
	} else {
		in.takeOtherRoles(app.Frame)
	}
	if readsOthers && (r.Conditions != 0 || r.EndsWith >= 0) {
		x.stopWatching(in)
		x.startWatching(in)
	}
	if isChanged {
		x.scopeChanged(in, gain)
	}
	x.reschedule(in)
}

// makeRoom ends the effects that the new one replaces and then, past max_stacks, those of its kind that are nearest their end.
func (app *application) makeRoom() {
	x, r := app.x, app.rule
	x.makingRoom = append(x.makingRoom, roomMaker{r.Effect, app.Self})
	first := len(x.waiting.all)
	for _, name := range r.Replaces {
		for in := range x.inList(app.Self.Slot(), compile.Called.Of(name)) {
			if in.index != app.existing.Index {
				x.await(in)
			}
		}
	}
	x.sortByAge(first)
	x.endAwaited(first, Replaced)
	for r.MaxStacks.Given && r.Stacking == compile.Independent && x.Alive(app.Self) {
		count, nearest := x.nearestEnd(app.Self, r, app.perEntity(r))
		if float64(count) < cmp.Or(app.most, r.MaxStacks.Number) {
			break
		}
		x.end(nearest, Replaced)
	}
	x.makingRoom = x.makingRoom[:len(x.makingRoom)-1]
}
