package gauge

import (
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// An Instance names one running effect. It never comes to mean another.
type Instance struct {
	engine *Engine
	ref    act.Ref
}

// Apply puts an effect on the entity, and returns the instance that it
// started or stacked with. It is an error, and nothing changes, if a role is
// missing, a parameter is unknown or a time is unusable; and with [ErrRefused],
// if the entity is immune or the requirement is not met (also [ErrRequirement]).
// If a before trigger refuses it, the error is [ErrCancelled].
// Modifiers that a strict template has no attribute for are dropped and counted.
func (a Attributes) Apply(fx *Effect, args ...Arg) (Instance, error) {
	e, err := a.enter()
	if err != nil {
		return Instance{}, err
	}
	if fx == nil || fx.core().Catalog() != e.rules.Catalog {
		return Instance{}, a.fail(fault.Invalid("the effect is not from this engine"))
	}
	var ref act.Ref
	f := e.exec.Open(a.entity())
	if len(args) > 0 {
		err = e.give(f, args)
	}
	if err == nil {
		ref, err = f.Apply(fx.core())
	}
	e.exec.Close()
	if err != nil {
		return Instance{}, a.explainFailure(f, &fx.core().Rule().Requires, err)
	}
	e.leave(nil)
	if ref.Serial == 0 {
		return Instance{}, nil
	}
	return Instance{e.issuer(), ref}, nil
}

// End ends one running effect of the entity, and reports whether it was there.
func (a Attributes) End(instance Instance) bool {
	e, err := a.enter()
	if err != nil || instance.engine != e.issuer() || !e.exec.End(a.entity(), instance.ref) {
		return false
	}
	e.leave(nil)
	return true
}

// Dispel ends the entity's effects that have the given name or label, oldest first, and returns how many.
func (a Attributes) Dispel(nameOrLabel string) (ended int) { return a.DispelWith(nameOrLabel) }

// DispelWith is [Attributes.Dispel] for only those effects that were given all of some
// [Role]s, such as one caster's aura. No effect matches a dead entity.
func (a Attributes) DispelWith(nameOrLabel string, roles ...Arg) (ended int) {
	e, err := a.enter()
	if err != nil {
		return 0
	}
	f := e.exec.Open(a.entity())
	name, known := e.FindID(nameOrLabel)
	if known && e.give(f, roles) == nil {
		ended = f.Dispel(name)
	}
	e.exec.Close()
	e.leave(nil)
	return ended
}

// EffectInfo describes a running effect, for a buff bar.
type EffectInfo struct {
	Instance Instance
	Name     string
	Labels   []string
	Stacks   int
	// Outranked is set on a [StackingStrongest] instance that is not the one acting.
	Outranked bool
	// Endless is set if it has no duration. Otherwise it has Left to run or,
	// if it is on a named Clock, StepsLeft.
	Endless   bool
	Left      time.Duration
	Clock     string
	StepsLeft int64
	// Roles holds the roles that were given; the entities may have died since.
	Roles  map[string]Attributes
	Params map[string]float64
	// Rate is how fast Left runs down: 1, unless the effect has a DurationRate.
	Rate float64
	// Ability is set for the wait of an ability, and for its cast, whose Name is "casting".
	Ability *Ability
}

// Effects lists the entity's running effects in order of application.
func (a Attributes) Effects() (list []EffectInfo) {
	e := a.engine
	for info := range a.EachEffect {
		running, _ := e.exec.Info(info.Instance.ref)
		r := running.Rule
		info.Labels = slices.Clone(r.Spec.Labels)
		info.Roles = map[string]Attributes{}
		info.Params = map[string]float64{}
		for role, entity := range running.Roles {
			if entity != 0 {
				e.reach(entity)
				info.Roles[e.Name(r.Roles[role])] = e.attributesFor(entity)
			}
		}
		for n := compile.StacksNumber + 1; n < len(r.Defaults); n++ {
			info.Params[e.Name(r.Numbers.All[n].Name)] = running.Numbers[n]
		}
		list = append(list, info)
	}
	return list
}

// EachEffect is [Attributes.Effects] for use with range. It allocates nothing,
// and so leaves out Labels, Roles and Params. It stops if the effect that it has just yielded ends.
func (a Attributes) EachEffect(yield func(EffectInfo) bool) {
	if !a.Alive() {
		return
	}
	e := a.engine
	e.exec.EachEffect(a.slot, func(running act.Info) bool {
		r := running.Rule
		info := EffectInfo{
			Instance: Instance{e.issuer(), running.Ref}, Name: r.Spec.Name, Stacks: int(running.Numbers[compile.StacksNumber]),
			Outranked: running.Dormant, Endless: running.Left == schedule.Never, Clock: e.Name(r.Clock), Rate: running.Rate,
			Ability: (*Ability)(r.Ability),
		}
		if !info.Endless {
			info.Left, info.StepsLeft = splitTicks(running.Left, r.Clock)
		}
		return yield(info)
	})
}

// splitTicks returns ticks as a time or as steps, whichever the clock counts.
func splitTicks(ticks int64, clock ID) (time.Duration, int64) {
	if clock != 0 {
		return 0, ticks
	}
	return time.Duration(ticks), 0
}

// TriggerInfo describes a trigger that an entity holds.
type TriggerInfo struct {
	Trigger
	// Source is the name of its template or effect.
	Source string
	// Wait, or on a named clock Steps, is what is left of its cooldown.
	Wait  time.Duration
	Steps int64
	// True is what its Becomes was at the last check.
	True bool
}

// Triggers lists the entity's triggers: its template's, and then its effects', oldest first.
func (a Attributes) Triggers() (list []TriggerInfo) {
	if !a.Alive() {
		return nil
	}
	for _, held := range a.engine.exec.Triggers(a.entity()) {
		info := TriggerInfo{Trigger: held.Spec, Source: held.Name, True: held.Truth}
		info.Wait, info.Steps = splitTicks(held.Wait, held.Clock)
		list = append(list, info)
	}
	return list
}
