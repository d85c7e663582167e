package gauge_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func (w *world) poison() *gauge.Effect {
	return w.MustEffect(gauge.EffectSpec{
		Name: "poison", Duration: gauge.Number(18), Every: gauge.Number(6), Labels: []string{"toxin"},
		Do: []string{"Health -= 1 + snapshot(Power@caster) + Power@caster"},
	})
}

func TestPeriodsDoNotDependOnTheTickSize(t *testing.T) {
	for _, step := range []time.Duration{time.Hour, 18 * time.Second, 7 * time.Second, 18 * time.Millisecond} {
		w := newWorld(t)
		a := w.spawn(nil)
		w.apply(a, w.poison(), gauge.Role(w.ID("caster"), a))
		for passed := time.Duration(0); passed < 18*time.Second; passed += step {
			w.tick(step)
		}
		w.expect(a, "Health", -3)
		require.Empty(t, a.Effects())
	}
}

func TestEffectAppliedLateHasItsWholeDuration(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(nil)
	w.tick(1000 * time.Second)
	w.apply(a, w.MustEffect(gauge.EffectSpec{Name: "long", Duration: gauge.Number(600)}))
	require.Equal(t, 600*time.Second, a.Effects()[0].Left)
}

func TestWeakerBuffNeitherReplacesNorIsLost(t *testing.T) {
	w := newWorld(t)
	a, power := w.spawn(nil), w.ID("power")
	fx := w.MustEffect(gauge.EffectSpec{
		Name: "blessing", Params: map[string]float64{"power": 1}, Stacking: gauge.StackingStrongest,
		Rank: gauge.Formula("$power"), Duration: gauge.Formula("100 / $power"), Modifiers: w.modifiers("Defense += $power"),
	})
	w.apply(a, fx, gauge.Param(power, 20))
	w.apply(a, fx, gauge.Param(power, 10))
	w.expect(a, "Defense", 20)
	require.Equal(t, gauge.ReasonOutranked, a.Explain(w.ID("Defense"), 0, 0).LeftOut[0].Reason)
	w.tick(5 * time.Second)
	w.expect(a, "Defense", 10)
	w.tick(5 * time.Second)
	w.expect(a, "Defense", 0)
}

func TestPoisonOutlivesItsCasterAndAnAuraDoesNot(t *testing.T) {
	w := newWorld(t)
	a, caster := w.spawn(nil), w.spawn(nil)
	w.set(caster, "Power", 10)
	role := gauge.Role(w.ID("caster"), caster)
	w.apply(a, w.poison(), role)
	w.apply(a, w.MustEffect(gauge.EffectSpec{Name: "aura", EndsWith: "caster", Modifiers: w.modifiers("Armor += 5"), OnEnd: []string{"Ended += 1"}}), role)
	w.tick(6 * time.Second)
	require.NoError(t, caster.Despawn())
	w.expect(a, "Armor * 10 + Ended", 1)
	w.tick(time.Minute)
	w.expect(a, "Health", -43)
}

func TestEffectEventsGiveTheReasonAndAllowWrites(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("t", base("Health", 3)))
	bleed := w.MustEffect(gauge.EffectSpec{Name: "bleed", Every: gauge.Number(1), Stacking: gauge.StackingStack, Do: []string{"Health -= $stacks / 2"}, Until: "Health <= 0"})
	scar := w.MustEffect(gauge.EffectSpec{Name: "scar", Modifiers: w.modifiers("Armor += 1")})
	var log []string
	w.OnEffect(func(ev gauge.EffectEvent) {
		log = append(log, fmt.Sprint(ev.Effect.Name(), " ", ev.Kind, " ", ev.Stacks, " ", ev.Periods, " ", ev.Reason))
		if ev.Reason == gauge.EndConditionMet {
			w.apply(ev.Entity, scar)
		}
	})
	require.Equal(t, w.apply(a, bleed), w.apply(a, bleed))
	w.tick(time.Hour)
	w.expect(a, "Health + Armor", 1)
	require.NoError(t, a.Despawn())
	w.tick(0)
	require.Equal(t, []string{
		"bleed applied 1 0 ", "bleed refreshed 2 0 ", "bleed ticked 2 3 ", "bleed ended 2 0 condition met",
		"scar applied 1 0 ", "scar ended 1 0 target died",
	}, log)
}

func TestBadEffectInputChangesNothing(t *testing.T) {
	w := newWorld(t)
	for _, x := range []float64{0, -1, 1e-12, 1e300, math.NaN(), math.Inf(1)} {
		_, err := w.DefineEffect(gauge.EffectSpec{Name: "bad", Duration: gauge.Number(x)})
		require.ErrorContains(t, err, "bad: duration: ")
		_, err = w.DefineEffect(gauge.EffectSpec{Name: "bad", Every: gauge.Number(x)})
		require.ErrorContains(t, err, "bad: every: ")
	}
	a := w.spawn(nil)
	timed := w.MustEffect(gauge.EffectSpec{Name: "timed", Params: map[string]float64{"seconds": 1}, Duration: gauge.Formula("$seconds")})
	w.apply(a, w.MustEffect(gauge.EffectSpec{Name: "buzz", Every: gauge.Number(1e-9), Do: []string{"A += 1"}}))
	before := w.Checksum()
	refused := func(fx *gauge.Effect, args ...gauge.Arg) error { _, err := a.Apply(fx, args...); return err }
	require.ErrorContains(t, refused(timed, gauge.Param(w.ID("seconds"), 0)), "duration: 0 is not positive")
	require.ErrorContains(t, refused(timed, gauge.Param(w.ID("second"), 1)), "did you mean seconds?")
	require.ErrorContains(t, refused(w.poison()), "role caster is neither given nor an alias")
	require.ErrorIs(t, refused(w.MustEffect(gauge.EffectSpec{Name: "elite", Requires: []string{"Level > 9"}})), gauge.ErrRequirement)
	for dt, want := range map[time.Duration]error{-1: gauge.ErrInvalid, gauge.MaxPeriods + 1: gauge.ErrLimit, math.MaxInt64: gauge.ErrLimit} {
		_, err := w.Update(dt)
		require.ErrorIs(t, err, want)
	}
	require.Equal(t, before, w.Checksum())
}

func TestWhatIfLeavesNoTrace(t *testing.T) {
	w := newWorld(t)
	hero, mage := w.hero(gauge.PoolClamp), w.spawn(nil)
	sword := w.spawn(w.template("sword", formula("Damage", "Health@Wielder / 10")))
	w.link(sword, "Wielder", hero)
	w.set(mage, "Health", 30)
	curse := w.MustEffect(gauge.EffectSpec{Name: "curse", Modifiers: w.modifiers("MaxHealth -= 50")})
	w.tick(0)
	tracker, before := w.Track(), w.Checksum()

	whatIf := w.Sandbox()
	w.apply(whatIf.Of(hero), curse)
	w.expect(whatIf.Of(sword), "Damage", 5)
	w.link(whatIf.Of(sword), "Wielder", whatIf.Of(mage))
	w.expect(whatIf.Of(sword), "Damage", 3)

	require.Zero(t, w.tick(0))
	require.Empty(t, tracker.Changes())
	require.Equal(t, before, w.Checksum())
}

func TestSnapshotOfAConstantLeavesLaterReferencesAlone(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(nil)
	w.set(a, "D", 2)
	w.apply(a, w.MustEffect(gauge.EffectSpec{Name: "x", OnApply: []string{"A += snapshot(8) * snapshot(D + $stacks) + snapshot(1) * D"}}))
	w.expect(a, "A", 26)
}

func TestTooManyPeriodsNamesTheEffect(t *testing.T) {
	w := newWorld(t)
	w.apply(w.owned("ann", nil), w.MustEffect(gauge.EffectSpec{Name: "hum", Every: gauge.Number(1e-9), Do: []string{"A += 1"}}))
	_, err := w.Update(time.Second)
	require.ErrorContains(t, err, "hum on ann")
}
