package act

import (
	"fmt"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// A usage is an ability about to be used.
type usage struct {
	*Frame
	rule *compile.AbilityRule
	// waiting is the wait for the next charge, if any is spent.
	waiting        *instance
	charges        float64
	cooldown, cast int64
	// short and spare are the cost that cannot be paid, if any, and how much there is.
	short, spare float64
}

// Use uses an ability in a frame that has its arguments. On an error nothing has changed.
func (f *Frame) Use(ab *compile.Ability) error {
	if ab.Retired() {
		return fault.Invalid("the ability is retired")
	}
	u := usage{Frame: f, rule: ab.Rule()}
	err := u.prepare()
	if err == nil && len(f.writes) > 0 {
		err = f.x.values.Commit(f.writes)
	}
	if err == nil {
		u.carryOut()
	} else if f.x.Log != nil && IsTurnedDown(err) {
		f.recordRefusal(&u.rule.OnUse, err)
	}
	return err
}

// prepare works out all that can fail, and leaves the writes that pay for the use in the frame.
func (u *usage) prepare() (err error) {
	r := u.rule
	if u.isCasting() {
		return r.WhileCasting
	}
	if err = u.bind(r.Signature, r.Defaults); err != nil {
		return err
	}
	if per := r.Wait.Per; per >= 0 && !u.pin(per) {
		if u.isDead(per) {
			return compile.NewRefusal(r.Spec.Name, compile.ReasonDeadRole, u.x.rules.Name(r.Roles[per]))
		}
		return u.notOneEntity(per)
	}
	u.dice.stream = r.OnUse.Stream
	u.remaining = 0
	if u.hasNumbersToTake() {
		if err = u.takeNumbers(); err != nil {
			return err
		}
	}
	if len(r.Requires.Clauses) > 0 {
		if err = u.require(&r.Requires); err != nil {
			return err
		}
	}
	if err = u.countCharges(); err != nil {
		return err
	}
	if u.chargesLeft() <= 0 {
		return r.WithoutCharge
	}
	if err = u.afford(); err != nil {
		return err
	}
	if u.waiting == nil {
		u.cooldown, err = u.takeWait("cooldown", &r.Wait.Duration, r.Wait.Clock)
	}
	if err == nil {
		u.cast, err = u.takeWait("cast", &r.Cast.Duration, r.Cast.Clock)
	}
	return err
}

func (u *usage) isCasting() bool {
	a := u.x.actorAt(u.Self.Slot())
	return a != nil && a.casts > 0
}

// hasNumbersToTake reports whether some default or snapshot has to be evaluated.
func (u *usage) hasNumbersToTake() bool {
	return len(u.rule.Formulas) > 0 || len(u.numbers) > len(u.rule.Defaults)
}

func (u *usage) takeNumbers() error {
	if err := u.takeDefaults(&u.rule.Parameters); err != nil {
		return err
	}
	u.takeSnapshots(&u.rule.Parameters)
	return nil
}

// countCharges finds how many charges there are, and the wait for those that are spent.
func (u *usage) countCharges() (err error) {
	wait := u.rule.Wait
	if wait.Duration.Given || u.x.Stacks(u.Self.Slot(), wait.Names[0]) > 0 { // A reload may have left a wait of one that has none now.
		u.waiting = u.x.firstPeer(u.Self, wait, u.perEntity(wait))
	}
	u.charges = wait.MaxStacks.Number
	if wait.MaxStacks.Formula != nil {
		u.charges, err = u.takeCount("charges", &wait.MaxStacks)
	}
	return err
}

// chargesLeft may be below 0, if a formula for charges has fallen.
func (u *usage) chargesLeft() float64 {
	if u.waiting == nil {
		return u.charges
	}
	return u.charges - u.waiting.stacks()
}

// afford returns a refusal unless all costs can be paid. It leaves those in the frame.
func (u *usage) afford() error {
	for _, priced := range u.rule.PricedRoles {
		if u.isDead(priced.Role) && (priced.Unless == 0 || u.givenParam(priced.Unless) == nil) {
			return priced.Refusal
		}
	}
	u.writes = u.writes[:0]
	for i := range u.rule.Costs {
		cost := &u.rule.Costs[i]
		amount, err := u.take(&cost.Amount)
		if err != nil {
			return fmt.Errorf("cost: %s: %w", u.x.rules.Name(cost.Attr), err)
		}
		if amount <= 0 { // A cost never pays out.
			continue
		}
		if spare := u.x.values.Spare(u.Self.Slot(), cost.Attr); num.Less(spare, amount) {
			u.short = amount
			u.spare = spare
			return cost.Refusal
		}
		u.addWrite(u.Self, cost.Attr, spec.Subtract, amount)
	}
	return nil
}

// carryOut does the rest of a use whose costs are paid.
func (u *usage) carryOut() {
	x, r := u.x, u.rule
	x.progress++
	u.spend()
	x.announceUse(u.Self, r.Wait.Ability, Used)
	if u.waiting != nil {
		x.setStacks(u.waiting, u.waiting.stacks()+1)
	} else if u.cooldown > 0 {
		u.startPart(r.Wait, u.cooldown)
	}
	u.byGame = false // Nobody reads the writes of the lines.
	u.route = 0      // It stays so if no probe listens.
	u.runList(&r.OnUse, u.writes)
	switch {
	case !x.Alive(u.Self):
	case u.cast > 0:
		u.startPart(r.Cast, u.cast).origin = u.route
	default:
		x.announceUse(u.Self, r.Wait.Ability, Landed)
		u.Thrown = u.Thrown[:0]
		u.useRoute = u.route
		u.land(r)
		u.useRoute = 0
	}
}

// land runs the do of an ability, and fires the triggers after its use.
func (f *Frame) land(r *compile.AbilityRule) {
	f.runList(&r.Cast.OnExpire, nil)
	if f.x.Alive(f.Self) {
		f.fireAfter(&r.AfterUse)
	}
}

// startPart starts the wait or the cast.
func (u *usage) startPart(r *compile.EffectRule, duration int64) *instance {
	u.maxStacks = mostStacks(r)
	app := application{Frame: u.Frame, rule: r, duration: duration, every: schedule.Never, first: schedule.Never}
	return app.start()
}

// recharge gives back the charge that an instance was waiting for, and starts
// the wait for the next. It reports whether there is one to wait for.
func (x *Executor) recharge(in *instance) bool {
	if in.stacks() <= 1 {
		return false
	}
	r := in.rule
	x.setStacks(in, in.stacks()-1)
	f := x.openInstance(in)
	f.dice.stream = r.Do.Stream
	wait, err := f.takeWait("cooldown", &r.Duration, r.Clock)
	if err == nil {
		f.spend()
	} else {
		x.report(in.target, "failed "+r.Spec.Name, func() error { return fmt.Errorf("%s: all charges are back: %w", r.Spec.Name, err) })
	}
	x.Close()
	if wait == 0 {
		return false
	}
	x.retime(in, wait)
	x.announce(in, Refreshed, "")
	return true
}

func (x *Executor) announceUse(on Entity, ab *compile.Ability, kind AbilityEvent) {
	if x.Abilities {
		x.game.AbilityEvent(on, ab, kind)
	}
}

// A Readiness says whether an ability can be used now.
type Readiness struct {
	// Refusal is nil if it can.
	Refusal             *compile.Refusal
	Charges, MaxCharges int
	// Wait is what the next charge has left, in ticks.
	Wait int64
	// Cost and Available are set if a cost cannot be paid.
	Cost, Available float64
}

// Readiness asks all that Use would, and changes nothing. A button has no target yet, so a role that is not given reads 0.
func (f *Frame) Readiness(ab *compile.Ability) (ready Readiness, err error) {
	r := ab.Rule()
	u := usage{Frame: f, rule: r}
	f.byGame = false // One reason is enough.
	if err = f.match(r.Signature, r.Defaults, nil); err != nil {
		return ready, err
	}
	if per := r.Wait.Per; per >= 0 {
		isOne := f.pin(per)
		if !isOne && f.x.Alive(f.roles[per]) {
			return ready, f.notOneEntity(per)
		}
	}
	f.dice.stream = r.OnUse.Stream
	f.remaining = 0
	if u.hasNumbersToTake() {
		err = u.takeNumbers()
	}
	if err == nil {
		err = u.countCharges()
	}
	if err != nil {
		return ready, err
	}
	ready.Charges = max(int(u.chargesLeft()), 0)
	ready.MaxCharges = int(u.charges)
	if u.waiting != nil {
		ready.Wait = f.x.left(u.waiting)
	}
	switch per := r.Wait.Per; {
	case u.isCasting():
		err = r.WhileCasting
	case per >= 0 && f.isDead(per):
		err = f.x.deadRole
	default:
		err = f.require(&r.Requires)
	}
	if err == nil && u.chargesLeft() <= 0 {
		err = r.WithoutCharge
	}
	if err == nil {
		err = u.afford()
	}
	if refusal, isRefusal := err.(*compile.Refusal); isRefusal {
		ready.Refusal = refusal
		ready.Cost = u.short
		ready.Available = u.spare
		return ready, nil
	}
	return ready, err
}
