package gauge

import (
	"fmt"
	"time"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// Readiness is what a button for an ability shows.
type Readiness struct {
	// Refusal is blank if the ability can be used.
	Refusal Refusal
	// Detail is the formula that is false, or the attribute that is short.
	Detail string
	// Charges is how many are left, of MaxCharges.
	Charges, MaxCharges int
	// Wait, or on a named clock Steps, is what the next charge has left, not divided by its rate.
	Wait  time.Duration
	Steps int64
}

// A Refusal says why an ability cannot be used.
type Refusal string

// The refusals, in the order they are tested.
const (
	RefusalCasting     Refusal = "it is casting"
	RefusalRequirement Refusal = "requirement not met"
	RefusalCooldown    Refusal = "no charge is left"
	RefusalCost        Refusal = "the cost cannot be paid"
)

// Readiness says whether the entity can use an ability now, and if not, why. It
// allocates nothing, so a button can ask in every frame. The error is for
// what [Attributes.Use] would not call a refusal, such as an unknown parameter.
func (a Attributes) Readiness(ab *Ability, args ...Arg) (Readiness, error) {
	if !a.Alive() {
		return Readiness{}, ErrDead
	}
	e := a.engine
	if ab == nil || ab.catalog != e.rules.catalog {
		return Readiness{}, a.fail(invalid("the ability is not from this engine"))
	}
	r, f := ab.rule, e.call.push(a.handle)
	defer e.endQuestion()
	casting, waiting := e.stateOfAbility(a.slot, ab)
	ready := Readiness{Charges: r.wait.spec.MaxStacks, MaxCharges: r.wait.spec.MaxStacks}
	if waiting != nil {
		ready.Charges -= int(waiting.numbers[stacksNumber])
		ready.Wait, ready.Steps = splitTicks(e.left(waiting), r.wait.clock)
	}
	if casting {
		ready.Refusal = RefusalCasting
		return ready, nil
	}
	// A button has no target yet, so a role that is not given reads 0.
	err := e.match(f, r.signature, args, r.defaults)
	var unmet *formula
	if err == nil {
		err = e.takeAbilityNumbers(f, r)
	}
	if err == nil {
		unmet, err = e.firstFalse(r.requires.clauses, &f.scope)
	}
	var short *cost
	switch {
	case err != nil:
	case unmet != nil:
		ready.Refusal, ready.Detail = RefusalRequirement, unmet.text()
	case ready.Charges <= 0:
		ready.Refusal = RefusalCooldown
	default:
		f.writes, f.asked = f.asked, f.writes // the game may still be reading the writes of its last run
		if short, err = e.price(f, r); short != nil {
			ready.Refusal, ready.Detail = RefusalCost, e.Name(short.attr)
		}
		f.writes, f.asked = f.asked, f.writes
	}
	return ready, a.failIn(r.spec.Name, err)
}

// Use uses an ability: its costs are paid, a charge is spent, its on_use runs, and
// its do runs at once or after the cast. On an error nothing changes. A refusal matches [ErrRefused].
func (a Attributes) Use(ab *Ability, args ...Arg) error {
	e, err := a.enter()
	if err != nil {
		return err
	}
	if ab == nil || ab.catalog != e.rules.catalog {
		return a.fail(invalid("the ability is not from this engine"))
	}
	if err := e.use(a.handle, ab, args, true); err != nil {
		e.deliverReports()
		return a.failUnlessRefused(ab.Name(), err)
	}
	e.leave()
	return nil
}

// A usage is an ability about to be used, with all that can fail worked out.
type usage struct {
	*frame
	rule           *abilityRule
	waiting        *instance
	cooldown, cast int64
}

// use is Use, for the game or for a line.
func (e *Engine) use(self handle, ab *Ability, args []Arg, byGame bool) error {
	if ab.retired {
		return invalid("the ability is retired")
	}
	u := usage{rule: ab.rule}
	var casting bool
	switch casting, u.waiting = e.stateOfAbility(self.slot, ab); {
	case casting:
		return u.rule.whileCasting
	case len(u.rule.requires.clauses) == 0 && u.spent():
		return u.rule.withoutCharge // the commonest refusal needs no frame
	}
	u.frame = e.call.push(self)
	err := e.prepareUse(&u, args, byGame)
	if err == nil {
		err = e.commit(u.writes)
	}
	if err == nil {
		e.carryOutUse(&u)
	}
	e.call.pop()
	return err
}

func (u *usage) spent() bool {
	return u.waiting != nil && u.waiting.numbers[stacksNumber] >= u.rule.wait.maxStacks
}

// stateOfAbility returns whether an entity is casting, and the wait for an ability's next charge, if any.
func (e *Engine) stateOfAbility(slot uint32, ab *Ability) (casting bool, waiting *instance) {
	for _, in := range e.effectsOf(slot) {
		if casting = casting || in.rule.part == castPart; in.rule == ab.rule.wait {
			waiting = in
		}
	}
	return casting, waiting
}

func (e *Engine) takeAbilityNumbers(f *frame, r *abilityRule) error {
	f.dice.stream, f.rolls, f.remaining, f.endless, f.maxStacks = r.onUse.stream, f.rolls[:0], 0, true, 1
	return e.takeNumbers(&r.parameters, &f.scope)
}

func (e *Engine) prepareUse(u *usage, args []Arg, byGame bool) (err error) {
	r := u.rule
	if err = e.bind(u.frame, r.signature, args, r.defaults); err != nil {
		return err
	}
	if err = e.takeAbilityNumbers(u.frame, r); err != nil {
		return err
	}
	if err = e.require(&r.requires, u.frame, byGame); err != nil {
		return err
	}
	if u.spent() {
		return r.withoutCharge
	}
	if short, err := e.price(u.frame, r); short != nil {
		return short.refusal
	} else if err != nil {
		return err
	}
	if u.waiting == nil {
		if u.cooldown, err = e.takeWait("cooldown", &r.wait.duration, r.wait.clock, &u.scope); err != nil {
			return err
		}
	}
	u.cast, err = e.takeWait("cast", &r.cast.duration, r.cast.clock, &u.scope)
	return err
}

// price leaves the writes that pay for a use in its frame, or returns the first cost that cannot be paid.
func (e *Engine) price(f *frame, r *abilityRule) (short *cost, err error) {
	f.writes = f.writes[:0]
	for i := range r.costs {
		c := &r.costs[i]
		x, err := e.take(&c.amount, &f.scope)
		if err != nil {
			return nil, fmt.Errorf("cost: %s: %w", e.Name(c.attr), err)
		}
		if x == 0 {
			continue
		}
		d := e.definitionOf(f.target, c.attr)
		spare := e.clampedBase(baseKey{f.target, c.attr}, d)
		if limits := e.limitsOf(f.target, c.attr, d); num.Finite(limits.Min) && limits.Min <= limits.Max { // crossed bounds are ignored
			spare -= limits.Min
		}
		if x > 0 && num.Less(spare, x) {
			return c, nil
		}
		f.writes = append(f.writes, Write{Entity: Attributes{e, f.self}, Attribute: c.attr, Op: Subtract, Amount: x})
	}
	return nil, nil
}

// carryOutUse does the rest of a use whose costs are paid.
func (e *Engine) carryOutUse(u *usage) {
	r, f, ab := u.rule, u.frame, u.rule.wait.ability
	e.call.progress++
	e.spend(f.target, &f.dice)
	e.announceAbility(f.self, ab, AbilityUsed)
	if u.waiting != nil {
		u.waiting.numbers[stacksNumber]++
		e.numbersChanged(u.waiting)
	} else if u.cooldown > 0 {
		e.startPart(f, r.wait, u.cooldown)
	}
	e.runOnUse(f, r)
	switch {
	case !e.isAlive(f.self):
	case u.cast > 0:
		e.startPart(f, r.cast, u.cast)
	default:
		e.announceAbility(f.self, ab, AbilityLanded)
		f.clearLocals(&r.cast.onExpire)
		f.dice = dice{}
		e.runRoutine(f, &r.cast.onExpire)
	}
}

// runOnUse runs on_use in a frame of its own, so that the use keeps its variables only if that succeeds.
func (e *Engine) runOnUse(use *frame, r *abilityRule) {
	if len(r.onUse.statements)+len(e.observers.runs) == 0 {
		return
	}
	f := e.call.push(use.self)
	f.sig, f.query, f.roles, f.numbers = use.sig, use.query, use.roles, sized(&f.own.numbers, len(use.numbers))
	f.remaining, f.endless, f.maxStacks, f.carried, f.paid = 0, true, 1, use.rolls, use.writes
	copy(f.numbers, use.numbers)
	f.clearLocals(&r.onUse)
	if e.runRoutine(f, &r.onUse) {
		copy(use.numbers[stacksNumber+1:], f.numbers[stacksNumber+1:])
	}
	use.rolls = use.rolls[:0]
	e.call.pop()
}

func (e *Engine) startPart(f *frame, r *effectRule, duration int64) {
	e.announceEffect(e.start(&application{rule: r, frame: f, duration: duration, every: schedule.Never}), EffectApplied, "")
}

// recharge gives back the charge that an instance was waiting for, and starts
// the wait for the next. It reports whether there is one to wait for.
func (e *Engine) recharge(i uint32, in *instance) bool {
	r, self := in.rule, e.handleOf(in.target)
	if in.numbers[stacksNumber] <= 1 {
		return false
	}
	in.numbers[stacksNumber]--
	e.numbersChanged(in)
	f := e.openInstance(self, i, in, &r.do)
	f.dice.stream = r.ability.rule.onUse.stream
	wait, err := e.takeWait("cooldown", &r.duration, r.clock, &f.scope)
	if err == nil {
		e.spend(in.target, &f.dice)
	} else if e.firstTime(address{slot: in.target}, faultKey{kind: instantFailed, text: r.spec.Name}) {
		e.report(in.target, 0, fmt.Errorf("%s: all charges are back: %w", r.spec.Name, err))
	}
	if e.call.pop(); wait == 0 {
		return false
	}
	e.retime(i, in, wait)
	e.announceEffect(i, EffectRefreshed, "")
	return true
}
