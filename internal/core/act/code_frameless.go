package act

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// Most lines that set a rule off change little or nothing: they refresh a buff, try an ability that is not
// ready, or announce an event that no trigger is ready for. The hops here come before such a call, and do
// it without a frame where the rules leave no doubt. Whatever else they meet, they leave to the call.

// withoutFrame returns the first hop of a call.
func (k coder) withoutFrame(c *call) hop {
	switch l := c.line; {
	case len(c.params) > 0, len(c.aliases) > 0 && l.Who.Role >= 0: // Those might be at fault, which has to be reported.
	case l.Verb == line.Apply && len(l.Roles) == 0 && k.onlyRenews(l.Effect):
		return c.renew(l.Effect.Rule())
	case l.Verb == line.Use && k.canOnlyBeRefused(c, l.Ability):
		return k.refuseEarly(c, l.Ability.Rule())
	case l.Verb == line.Do && isOnlyAnEvent(l.Instant):
		return c.passUnheard(l.Instant.Hook(compile.After))
	}
	return c.inFull
}

// maySpareCalls reports whether no log follows the calls, no limit is near, and each call counts as one run.
func (x *Executor) maySpareCalls() bool { return x.Log == nil && x.total < x.limit && !x.hasCrowded }

// paySparingInCrowd is the second chance for a call once [Executor.maySpareCalls] has said no. If only a crowd of effects
// stood in the way, it pays what a run costs more on that entity. It reports whether the call is now to be spared.
func (f *Frame) paySparingInCrowd(who compile.Party) bool {
	x := f.x
	effects := x.effectsOn(f.whom(who))
	extra := int(effects / effectsPerRun)
	if x.Log != nil || effects >= maxEffects || x.total+extra >= x.limit {
		return false
	}
	x.total += extra
	return true
}

// spareCall does what is owed for a call that needs no frame.
func (f *Frame) spareCall() {
	f.spend()
	f.x.total++
	f.x.progress++
}

// actorOf returns the actor of the one entity that a line goes to, or nil if there is none that can be used at once.
func (f *Frame) actorOf(who compile.Party) *actor {
	if who.Role < 0 {
		return f.x.seats[uint32(f.Self)].actor
	}
	return f.actorInRole(who.Role)
}

func (f *Frame) actorInRole(role int) *actor {
	on := f.whomElse(role)
	if !f.x.Alive(on) {
		return nil
	}
	return f.x.actorAt(on.Slot())
}

// oldestCalled returns the first instance in one of the lists of an actor, which may be nil. If there is none it returns nil.
func (x *Executor) oldestCalled(a *actor, key compile.ListKey) *instance {
	if a == nil {
		return nil
	}
	if first := a.lists.probe(uint32(key)).value.first.index; first != 0 {
		return x.instances.Direct(first)
	}
	return nil
}

// onlyRenews reports whether an instance of an effect that is applied again only gets a new time, and perhaps a stack.
func (k coder) onlyRenews(fx *compile.Effect) bool {
	r := fx.Rule()
	stacksUp := r.Stacking == compile.Refresh || r.Stacking == compile.Stack
	takesNothing := len(r.Roles) == 0 && len(r.Numbers.All) == 1 && r.Duration.Formula == nil && r.MaxStacks.Formula == nil && !r.Rank.Given
	setsNothingOff := r.IsInert && !r.Every.Given && r.Hooks == nil && len(r.Replaces) == 0
	// Each line would go through all the names of the effect, so one with very many is not looked into.
	mayBeKeptOff := len(r.Names) > largestScope || slices.ContainsFunc(r.Names, k.rules.IsKeptOff)
	isAdmitted := len(r.Requires.Clauses) == 0 && !mayBeKeptOff && r.Unusable == nil && !fx.Retired()
	return stacksUp && takesNothing && setsNothingOff && isAdmitted
}

// A renewal is a call that applies such an effect to the instance that is already there. It is all that is left of [application.restack] then.
type renewal struct {
	*call
	rule     *compile.EffectRule
	key      compile.ListKey
	most     float64
	duration int64
}

//go:noinline
func (c *call) renew(rule *compile.EffectRule) hop {
	r := &renewal{c, rule, compile.Called.Of(rule.Names[0]), mostStacks(rule), ticksOrNever(&rule.Duration)}
	return func(f *Frame) hop {
		in := f.x.oldestCalled(f.actorOf(r.line.Who), r.key)
		x := f.x
		if in == nil || in.rule != r.rule || in.query != f.queryFor(r.line) || len(in.otherRoles) > 0 {
			return r.inFull
		}
		if !x.maySpareCalls() && !f.paySparingInCrowd(r.line.Who) {
			return r.inFull
		}
		f.spareCall()
		if in.stacks() != r.most {
			x.setStacks(in, min(in.stacks()+1, r.most))
		}
		in.ends.set(x.nowOn(r.rule), r.duration)
		x.reschedule(in)
		x.announce(in, Refreshed, "")
		return r.next.ifTrue
	}
}

// Each line gets its own code for the clauses that it tests, so those have to be few and short.
const mostEarlyClauses, longestEarlyClause = 8, 100

// canOnlyBeRefused reports whether it is plain that nothing can be at fault in a use before its requirement and its charges are tested.
func (k coder) canOnlyBeRefused(c *call, ab *compile.Ability) bool {
	r := ab.Rule()
	evaluates := len(r.Numbers.All) > len(r.Defaults) || slices.ContainsFunc(c.presets, math.IsNaN)
	hasPlainCharges := r.Wait.Per < 0 && r.Wait.MaxStacks.Formula == nil
	if evaluates || !hasPlainCharges || ab.Retired() || len(r.Requires.Clauses) > mostEarlyClauses {
		return false
	}
	return !slices.ContainsFunc(r.Requires.Clauses, func(clause *compile.Formula) bool { return k.codeOf(clause).mayFail })
}

// refuseEarly tests the cooldown of such a use, and those clauses of its requirement that mean the same in the line's own frame.
// A line does not ask for the reason of a refusal, so their order is free.
func (k coder) refuseEarly(c *call, r *compile.AbilityRule) hop {
	refuse := func(f *Frame) hop {
		if len(c.aliases) > 0 && !c.findsAliases(f) {
			return c.inFull
		}
		if !f.x.maySpareCalls() && !f.paySparingInCrowd(c.line.Who) {
			return c.inFull
		}
		f.spareCall()
		return c.next.ifFalse
	}
	first := c.inFull
	if r.Wait.Duration.Given {
		first = c.testCharges(r.Wait, fork{ifTrue: first, ifFalse: refuse})
	}
	for _, clause := range slices.Backward(r.Requires.Clauses) {
		if c.line.Who.Role < 0 && len(clause.Text()) <= longestEarlyClause && readsOnlyItsEntity(clause) {
			first = k.test(clause, fork{ifTrue: first, ifFalse: refuse})
		}
	}
	return first
}

// testCharges is false if an ability is sure to have no charge left.
//
//go:noinline
func (c *call) testCharges(wait *compile.EffectRule, to fork) hop {
	key := compile.Called.Of(wait.Names[0])
	return func(f *Frame) hop {
		in := f.x.oldestCalled(f.actorOf(c.line.Who), key)
		return to.take(in == nil || in.rule != wait || in.stacks() < wait.MaxStacks.Number)
	}
}

// readsOnlyItsEntity reports whether a formula reads no parameter, role or query.
func readsOnlyItsEntity(formula *compile.Formula) bool {
	for r := range formula.References {
		if r.Kind == compile.Literal || r.Kind == compile.Same || r.Alias != 0 || r.Current {
			return false
		}
	}
	return true
}

// isOnlyAnEvent reports whether an instant has no lines, and no triggers but those after it of effects on its own entity.
func isOnlyAnEvent(instant *compile.Instant) bool {
	before, after := instant.Hook(compile.Before), instant.Hook(compile.After)
	return len(instant.Rule().Parts)+len(before.Roles) == 0 && (after.Only != 0 || len(after.Roles) == 0)
}

// passUnheard runs such an instant if no trigger on it is ready.
//
//go:noinline
func (c *call) passUnheard(after *compile.Hook) hop {
	return func(f *Frame) hop {
		x, a := f.x, f.actorOf(c.line.Who)
		if a == nil || x.depth == maxDepth {
			return c.inFull
		}
		if first := len(x.waiting.all); after.Only != 0 {
			x.gatherFromEffects(a, after.Only, 0, f.queryFor(c.line))
			if len(x.waiting.all) > first {
				x.waiting.all = x.waiting.all[:first]
				return c.inFull
			}
		}
		if !x.maySpareCalls() && !f.paySparingInCrowd(c.line.Who) {
			return c.inFull
		}
		f.spareCall()
		return c.next.ifTrue
	}
}
