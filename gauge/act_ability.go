package gauge

import (
	"time"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// Use uses an ability: its costs are paid, a charge is spent, its on_use runs, and
// its do runs at once or after the cast. On an error nothing changes. A refusal matches [ErrRefused].
func (a Attributes) Use(ab *Ability, args ...Arg) error {
	e, err := a.enter()
	if err != nil {
		return err
	}
	if ab == nil || ab.core().Catalog() != e.rules.Catalog {
		return a.fail(fault.Invalid("the ability is not from this engine"))
	}
	f := e.exec.Open(a.entity())
	if len(args) > 0 {
		err = e.give(f, args)
	}
	if err == nil {
		err = f.Use(ab.core())
	}
	e.exec.Close()
	if err != nil {
		return a.explainFailure(f, &ab.core().Rule().Requires, err)
	}
	e.leave(nil)
	return nil
}

// Readiness is what a button for an ability shows.
type Readiness struct {
	// Refusal is blank if the ability can be used.
	Refusal Refusal
	// Detail is the formula that is false, the role that is dead, or the attribute that is short.
	Detail string
	// Charges is how many are left, of MaxCharges.
	Charges, MaxCharges int
	// Wait, or on a named clock Steps, is what the next charge has left, not divided by its rate.
	Wait  time.Duration
	Steps int64
	// For [RefusalCost], Cost is what the use would take and Available what there is to take.
	Cost, Available float64
}

// A Refusal says why an ability cannot be used.
type Refusal string

// The refusals, in the order they are tested.
const (
	RefusalCasting     Refusal = compile.ReasonCasting
	RefusalRequirement Refusal = compile.ReasonRequirement
	RefusalCooldown    Refusal = compile.ReasonCooldown
	RefusalDeadRole    Refusal = compile.ReasonDeadRole
	RefusalCost        Refusal = compile.ReasonCost
)

// Readiness says whether the entity can use an ability now, and if not, why. It
// allocates nothing, so a button can ask in every frame. The error is for
// what [Attributes.Use] would not call a refusal, such as an unknown parameter.
func (a Attributes) Readiness(ab *Ability, args ...Arg) (Readiness, error) {
	if !a.Alive() {
		return Readiness{}, ErrDead
	}
	e := a.engine
	if ab == nil || ab.core().Catalog() != e.rules.Catalog {
		return Readiness{}, a.fail(fault.Invalid("the ability is not from this engine"))
	}
	var found act.Readiness
	f := e.exec.Open(a.entity())
	err := e.give(f, args)
	if err == nil {
		found, err = f.Readiness(ab.core())
	}
	e.endQuestion()
	ready := Readiness{Charges: found.Charges, MaxCharges: found.MaxCharges, Cost: found.Cost, Available: found.Available}
	ready.Wait, ready.Steps = splitTicks(found.Wait, ab.core().Rule().Wait.Clock)
	if found.Refusal != nil {
		ready.Refusal = Refusal(found.Refusal.Reason)
		ready.Detail = found.Refusal.Detail
	}
	if err != nil {
		return ready, a.failIn(ab.Name(), err)
	}
	return ready, nil
}
