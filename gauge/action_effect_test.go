package gauge_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestAnEffectsParametersAreItsOwnState(t *testing.T) {
	s := newScene(t, `effects: {ramp: {every: 1s, stacking: refresh, per: caster, params: {x: 1}, modifiers: Power += $x, do: $x *= 2}}`)
	a, first, second := s.a("unit"), s.role("caster", s.a("unit")), s.role("caster", s.a("unit"))
	s.give(a, "ramp", first)
	s.tick(2 * time.Second)
	s.give(a, "ramp", second, s.param("x", 100))
	s.tick(time.Second)
	s.expect(a, "Power", 208)
	s.give(a, "ramp", first)
	s.expect(a, "Power", 201)
}

func TestWrittenStacksAreWholeAndWithinTheirLimit(t *testing.T) {
	s := newScene(t, `
effects:
  pile:
    stacking: stack
    max_stacks: 5
    modifiers: Height += $stacks
    triggers: [{after: ping, do: [$stacks = $to, do self note $n=2]}]
    on_end: [Left = $stacks + 10, do self note $n=1]
  single: {on_apply: $stacks = 4}
`)
	a := s.a("unit")
	s.give(a, "single")
	s.give(a, "pile")
	s.run(a, "ping", s.param("to", 3))
	s.expect(a, "Height * 10 + stacks(single)", 31)
	s.run(a, "ping", s.param("to", 2.5))
	s.expect(a, "Height % 1", 0)
	s.run(a, "ping", s.param("to", 1e300))
	s.expect(a, "Height", 5)
	s.set(a, "Trace", 0)
	s.run(a, "ping", s.param("to", 0))
	s.expect(a, "Trace", 12) // it ends with the writes, and the run goes on
	s.expect(a, "Left + Height", 10)
}

func TestOnExpireRunsAfterOnEndAndOnlyWhenTimeRanOut(t *testing.T) {
	s := newScene(t, `
effects:
  bomb:
    duration: 3s
    on_end: do self note $n=1
    on_expire: do self note $n=2
    triggers:
      - {after: ping, when: $hurry, do: $remaining = -1}
      - {after: ping, do: [do self note $n=3, end, do self note $n=4]}
`)
	for want, finish := range map[float64]func(a gauge.Attributes){
		12:  func(a gauge.Attributes) { s.tick(3 * time.Second) },
		1:   func(a gauge.Attributes) { a.Dispel("bomb") },
		314: func(a gauge.Attributes) { s.run(a, "ping") },
		129: func(a gauge.Attributes) { s.do(a, "do self ping $hurry=1; do self note $n=9") },
	} {
		a := s.a("unit")
		s.give(a, "bomb")
		finish(a)
		s.expect(a, "Trace", want)
		require.Empty(t, a.Effects())
	}
}

func TestATimerThatWasDueIsSkippedIfItsEffectEndedOrItMoved(t *testing.T) {
	s := newScene(t, `
effects:
  meddler: {duration: 1s, every: 1s, do: [remove self doomed, remaining(spared) += 2]}
  doomed: {every: 1s, do: Doomed += 1}
  spared: {duration: 1s, every: 1s, do: Spared += 1}
`)
	a := s.a("unit")
	s.do(a, "apply self meddler; apply self doomed; apply self spared")
	s.tick(time.Second)
	s.expect(a, "Doomed * 100 + Spared * 10 + remaining(spared)", 12)
}

func TestStacksStaysCurrentInAnyFormula(t *testing.T) {
	s := newScene(t, `
templates:
  hunter: {attributes: {Bonus: stacks(mark@Prey) * 10 + stacks(buff)}}
effects:
  mark: {stacking: stack, duration: 1s}
  aura: {labels: buff, stacking: strongest, rank: 1, on_apply: Applied += 1, on_end: Ended += 1}
`)
	hunter, deer, boar := s.a("hunter"), s.a("unit"), s.a("unit")
	s.link(hunter, "Prey", deer)
	s.expect(hunter, "Bonus", 0)
	s.do(deer, "apply self mark; apply self mark; apply boar mark", s.role("boar", boar))
	s.do(hunter, "apply self aura; apply self aura")
	s.expect(hunter, "Bonus", 22) // an outranked one counts
	s.link(hunter, "Prey", deer, boar)
	s.expect(hunter, "Bonus", 32)
	require.NoError(t, deer.Despawn())
	s.expect(hunter, "Bonus", 12)
	s.tick(time.Second)
	hunter.Dispel("aura")
	s.expect(hunter, "Bonus * 100 + Applied * 10 + Ended", 22)
}

func TestRemainingWorksOnlyWhereAFormulaIsEvaluatedOnce(t *testing.T) {
	s := newScene(t, `
effects:
  dot: {duration: "10 + min($remaining, 3)", stacking: refresh, requires: remaining(dot) < 9}
  ward: {duration: 3, clock: turn}
`)
	a, b := s.a("unit"), s.a("unit")
	s.give(a, "dot")
	_, err := a.Apply(s.effect("dot"))
	require.ErrorIs(t, err, gauge.ErrRequirement)
	require.ErrorIs(t, err, gauge.ErrRefused)
	s.tick(8 * time.Second)
	s.do(a, "apply self dot; apply self ward; apply b dot", s.role("b", b))
	s.link(b, "Party", a, b)
	s.expect(b, "remaining(dot@Party) * 10 + remaining(ward@Party)", 123)
	require.ErrorContains(t, s.tryLoad(`effects: {x: {modifiers: A += remaining(dot)}}`), "remaining")
}

func TestReplacesMakesRoomOnlyForAnAcceptedApplication(t *testing.T) {
	s := newScene(t, `
effects:
  stance: {labels: pose, replaces: pose}
  guard: {extends: stance, on_end: [do self note $n=1, apply self rage]}
  rage: {extends: stance, requires: Mana > 10, on_apply: do self note $n=2}
`)
	a := s.a("unit")
	s.give(a, "guard")
	s.set(a, "Mana", 0)
	s.unchanged(func() { s.do(a, "apply self rage") })
	s.set(a, "Mana", 50)
	s.give(a, "rage") // guard's own application of rage is refused meanwhile
	s.expect(a, "Trace * 10 + stacks(pose)", 121)
}

func TestImmunityRefusesButEndsNothing(t *testing.T) {
	s := newScene(t, `
effects:
  stun: {labels: control}
  resolve: {duration: 1s, stacking: refresh, immune: [control, resolve]}
`)
	a := s.a("unit")
	s.do(a, "apply self stun; apply self resolve")
	for _, name := range []string{"stun", "resolve"} {
		s.unchanged(func() {
			_, err := a.Apply(s.effect(name))
			require.ErrorIs(t, err, gauge.ErrRefused)
			require.ErrorContains(t, err, "immun")
		})
	}
	s.tick(time.Second)
	s.give(a, "stun")
	s.expect(a, "stacks(stun)", 2)
}

func TestRatesScaleWhatIsLeftForAnyTickSize(t *testing.T) {
	for _, dt := range []time.Duration{time.Second, 125 * time.Millisecond} {
		s := newScene(t, `effects: {renew: {duration: 10s, every: 2s, duration_rate: Speed, period_rate: Speed * 2, do: Ticks += 1}}`)
		a := s.a("unit")
		s.set(a, "Speed", 1)
		s.give(a, "renew")
		for _, phase := range []struct{ speed, ticks, left float64 }{{1, 1, 9}, {0, 1, 9}, {-3, 1, 9}, {0.5, 1, 8.5}, {4, 5, 4.5}, {5, 10, 0}} {
			s.set(a, "Speed", phase.speed)
			for range time.Second / dt {
				s.tick(dt)
			}
			s.expect(a, "Ticks", phase.ticks)
			s.expect(a, "remaining(renew)", phase.left)
		}
	}
}

func TestARateThatIsNotFiniteCountsAsOne(t *testing.T) {
	s := newScene(t, `effects: {odd: {duration: 5s, duration_rate: sqrt(-Health)}}`)
	a := s.a("unit")
	s.give(a, "odd")
	s.tick(2 * time.Second)
	s.reported(gauge.ErrNotFinite)
	s.expect(a, "remaining(odd)", 3)
	require.ErrorContains(t, s.tryLoad(`effects: {x: {duration: 5, clock: turn, duration_rate: Haste}}`), "clock")
}

func TestAChildEffectReplacesKeysAndAddsToLists(t *testing.T) {
	s := newScene(t, `
effects:
  gear:
    {duration: 9s, params: {a: 1, b: 2}, labels: worn, immune: rust, requires: Health > 0, x-icon: sack, x-slot: any,
     modifiers: Power += $a * 10 + $b, on_apply: do self note $n=1, triggers: [{after: ping, do: do self note $n=2}]}
  helm:
    {extends: gear, params: {b: Mana / 10}, labels: head, immune: daze, requires: Mana > 0, x-icon: helm,
     modifiers: Power += 100, on_apply: do self note $n=3, triggers: [{after: ping, do: do self note $n=4}]}
  rust: {}
  daze: {}
`)
	a, dead := s.a("unit"), s.a("unit")
	s.do(a, "apply self helm; do self ping; apply self rust; apply self daze")
	s.set(a, "Mana", 0) // the default was taken at application
	s.expect(a, "Power", 115)
	s.expect(a, "Trace", 324)
	s.expect(a, "remaining(worn) * 10 + stacks(head) + stacks(rust) + stacks(daze)", 91)
	s.set(dead, "Health", 0)
	_, err := dead.Apply(s.effect("helm"))
	require.ErrorIs(t, err, gauge.ErrRequirement)
	require.Equal(t, "helm any", s.effect("helm").Extra("x-icon")+" "+s.effect("helm").Extra("x-slot"))
}

func TestAnEffectsStateAndRatesAreCarriedOver(t *testing.T) {
	eachWayOfCarryingOver(t, func(t *testing.T, carry carrier) {
		s := newScene(t, `
templates:
  hero: {attributes: {Haste: 2, Frozen: 1, Burning: stacks(burn)}}
effects:
  burn: {duration: 10s, every: 2s, period_rate: Haste, params: {x: 1}, do: [Burnt += $x, $x *= 2]}
  stasis: {duration: 5s, duration_rate: not Frozen}
`)
		a := s.named("ada", "hero")
		s.do(a, "apply self burn; apply self stasis")
		s.tick(2500 * time.Millisecond)
		s, a = carry(s, a)
		s.set(a, "Frozen", 0)
		s.tick(499 * time.Millisecond)
		s.expect(a, "Burnt * 10 + Burning", 31)
		s.tick(time.Millisecond)
		s.expect(a, "Burnt", 7)
		s.expect(a, "remaining(stasis)", 4.5)
	})
}

func TestUpdateUntilStopsAtTheFirstMomentThatIsWanted(t *testing.T) {
	s := newScene(t, `effects: {poison: {every: 3s, do: Health -= 30}}`)
	a := s.a("unit")
	s.give(a, "poison")
	dead := func(time.Duration) bool { return a.GetByName("Health") == 0 }
	for _, step := range []struct{ dt, want time.Duration }{{time.Second, time.Second}, {time.Hour, 11 * time.Second}, {time.Hour, 0}} {
		passed, err := s.UpdateUntil(step.dt, dead)
		require.NoError(t, err)
		require.Equal(t, step.want, passed)
	}
	require.Equal(t, 12*time.Second, s.Now())
}

func TestAnEffectThatGivesWayCannotApplyItselfMeanwhile(t *testing.T) {
	s := newScene(t, `effects: {ward: {max_stacks: 2, on_end: [Ended += 1, apply self ward]}}`)
	a := s.a("unit")
	s.do(a, "apply self ward; apply self ward; apply self ward")
	s.expect(a, "Ended * 10 + stacks(ward)", 12)
}

func TestAnEffectMayEndAsItStarts(t *testing.T) {
	s := newScene(t, `effects: {flash: {duration: 1s, modifiers: Light += 1, on_apply: [Seen = Light, end], on_end: [$stacks = 5, $remaining = 9]}}`)
	a := s.a("unit")
	require.False(t, a.End(s.give(a, "flash")))
	s.expect(a, "Seen * 10 + Light + stacks(flash)", 10)
	s.tick(time.Minute)
}

func TestImmunityLastsWhileAnyInstanceActs(t *testing.T) {
	s := newScene(t, `
effects:
  ward: {stacking: strongest, rank: 1, duration: 1s, immune: stun}
  stun: {}
`)
	a := s.a("unit")
	s.do(a, "apply self ward; apply self ward; apply self stun")
	s.expect(a, "stacks(stun)", 0)
	s.do(a, "remove self ward; apply self stun")
	s.expect(a, "stacks(stun)", 1)
}

func TestTimeIsAddedAndWrittenInTheEffectsOwnSeconds(t *testing.T) {
	s := newScene(t, `
effects:
  long: {duration: 8s, stacking: extend, duration_rate: Speed}
  again: {duration: 8s, stacking: refresh, duration_rate: Speed}
`)
	for _, speed := range []float64{0, 2} {
		a := s.a("unit")
		s.set(a, "Speed", speed)
		s.do(a, "apply self long; apply self again")
		s.tick(time.Second)
		s.do(a, "apply self long; apply self again; remaining(long) += 4; remaining(again) -= 2")
		s.tick(time.Second)
		s.expect(a, "remaining(long)", 20-2*speed)
		s.expect(a, "remaining(again)", 6-speed)
	}
}

func TestAnEnormousTimeOrRateDoesNotWrapAround(t *testing.T) {
	s := newScene(t, `
effects:
  slow: {duration: 1s, duration_rate: 1e-300}
  fast: {duration: 1h, duration_rate: 1e300}
  plain: {duration: 1s, triggers: [{after: ping, cooldown: 1e300 * Health, do: Procs += 1}]}
`)
	a := s.a("unit")
	s.tick(time.Hour)
	s.do(a, "apply self slow; apply self fast; apply self plain")
	s.do(a, "remaining(plain) += 1e300; do self ping")
	require.Len(t, s.reports, 2)
	require.Contains(t, s.reported(gauge.ErrLimit), "longer than the clock can count")
	s.expect(a, "remaining(plain) + Procs", 1)
	s.expect(a, "stacks(fast)", 1)
	s.tick(1)
	s.expect(a, "stacks(fast)", 0)
	s.tick(1000 * time.Hour)
	s.expect(a, "stacks(slow)", 1)
}

func TestAWatchOfEffectsListsWhatABuffBarCannotForesee(t *testing.T) {
	s := newScene(t, `
effects:
  rage: {duration: 1m, stacking: stack, duration_rate: 1 + Speed}
  vow: {duration: 9, clock: turn}
`)
	a, watch := s.a("unit"), s.Watch(gauge.Key{Attribute: s.ID("Health")})
	watch.AddEffects()
	listed := func(dt time.Duration) bool { s.tick(dt); return len(watch.Take()) > 0 }
	listed(0)
	for _, lines := range []string{"apply self rage", "apply self rage", "stacks(rage) -= 1", "remaining(rage) -= 1", "Speed = 1", "remove self rage", "apply self vow"} {
		s.do(a, lines)
		require.True(t, listed(0), lines)
		require.False(t, listed(time.Second), lines)
	}
	require.NoError(t, a.Advance(s.ID("turn"), 1))
	require.True(t, listed(0))
}

func TestStacksIsReadByViewsExplanationsAndRequirements(t *testing.T) {
	s := newScene(t, `
templates: {hero: {attributes: {Fury: stacks(rage) * 2}}}
effects: {rage: {duration: 5s}}
`)
	a := s.a("hero")
	s.give(a, "rage")
	s.tick(time.Second)
	require.Equal(t, 2.0, s.View().Get(a, s.ID("Fury")))
	require.Contains(t, a.Explain(s.ID("Fury"), 0, 3).String(), "stacks(rage) is 1")
	require.True(t, ok(s.CompileRequirement("stacks(rage) == 1", "remaining(rage) == 4")).Met(a))
	require.NotContains(t, a.Names(), "rage")
}
