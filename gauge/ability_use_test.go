package gauge_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func (s *scene) readiness(a gauge.Attributes, ability string) (r gauge.Readiness) {
	s.t.Helper()
	s.unchanged(func() { r = ok(a.Readiness(s.ability(ability))) })
	if r.Refusal != "" {
		s.unchanged(func() {
			err := a.Use(s.ability(ability))
			require.ErrorIs(s.t, err, gauge.ErrRefused)
			require.ErrorContains(s.t, err, ability)
			require.ErrorContains(s.t, err, r.Detail)
		})
	}
	return r
}

func TestReadinessGivesTheFirstReasonForARefusal(t *testing.T) {
	s := newScene(t, `abilities: {nova: {requires: [Health > 0, not Silenced], cost: {Mana: 30}, cast: 1s, cooldown: 5s}}`)
	a := s.a("unit")
	require.Equal(t, gauge.Readiness{Charges: 1, MaxCharges: 1}, s.readiness(a, "nova"))
	s.use(a, "nova")
	s.set(a, "Silenced", 1)
	require.Equal(t, gauge.Readiness{Refusal: gauge.RefusalCasting, MaxCharges: 1, Wait: 5 * time.Second}, s.readiness(a, "nova"))
	s.tick(time.Second)
	require.Equal(t, gauge.Readiness{Refusal: gauge.RefusalRequirement, Detail: "not Silenced", MaxCharges: 1, Wait: 4 * time.Second}, s.readiness(a, "nova"))
	s.set(a, "Silenced", 0)
	require.Equal(t, gauge.RefusalCooldown, s.readiness(a, "nova").Refusal)
	s.tick(4 * time.Second)
	require.Equal(t, gauge.Readiness{Refusal: gauge.RefusalCost, Detail: "Mana", Cost: 30, Available: 20, Charges: 1, MaxCharges: 1}, s.readiness(a, "nova"))
}

func TestACostIsPaidFromWhatTheBaseHasAboveItsMin(t *testing.T) {
	s := newScene(t, `
templates: {warlock: {attributes: {Health: {base: 10, min: 1}, Gold: 0.3}}}
abilities: {pact: {cost: {Health: Blood, Gold: 0.1 + 0.2}}}
`)
	a := s.a("warlock")
	s.add(a, "ring", "Health += 100")
	s.set(a, "Blood", 10)
	require.Equal(t, "Health", s.readiness(a, "pact").Detail)
	s.set(a, "Blood", 9)
	s.use(a, "pact") // float error in a price is forgiven
	s.expect(a, "base(Health) + (Gold == 0)", 2)
	s.set(a, "Blood", 0)
	require.Equal(t, "Gold", s.readiness(a, "pact").Detail)
}

func TestACostIgnoresAMinThatIsAboveTheMax(t *testing.T) {
	s := newScene(t, `
templates: {warlock: {attributes: {Cap: 20, Health: {base: 10, min: 8, max: Cap}}}}
abilities: {pact: {cost: {Health: 4}}}
`)
	s.SetReportHandler(func(gauge.Report) {}) // the bounds are reported
	a := s.a("warlock")
	require.Equal(t, gauge.RefusalCost, s.readiness(a, "pact").Refusal)
	s.set(a, "Cap", 5)
	s.use(a, "pact")
	s.expect(a, "base(Health)", 6)
}

func TestARefusalKeepsWhatItSaidWhenMoreFollow(t *testing.T) {
	s := newScene(t, `abilities: {rage: {requires: Health < 0}}`)
	a := s.a("unit")
	var refusals []error
	for i := range 200 {
		s.set(a, "Health", float64(i/2))
		refusals = append(refusals, a.Use(s.ability("rage")))
	}
	for i, err := range refusals {
		require.ErrorContains(t, err, fmt.Sprintf("(Health is %d)", i/2))
	}
}

func TestAUsePaysAndSpendsBeforeItsLinesRun(t *testing.T) {
	s := newScene(t, `
abilities:
  bolt:
    params: {power: 1, luck: Mana / 10}
    cost: {Mana: $power * 10}
    cooldown: 1s
    cast: Health - 100
    on_use: [do self note $n=Mana / 10, do self note $n=stacks(bolt)]
    do: [do self note $n=$luck, "Health@victim -= $power + Bonus{*}"]
`)
	a, b := s.a("unit"), s.a("unit")
	s.add(a, "x", "Bonus{FIRE} += 10")
	s.unchanged(func() { require.ErrorContains(t, a.Use(s.ability("bolt")), "victim") })
	s.use(a, "bolt", s.param("power", 2), s.role("victim", b), gauge.Under(s.mask("FIRE")))
	s.expect(a, "Trace", 315)
	s.expect(b, "Health", 88)
	require.NoError(t, a.Despawn())
	require.ErrorIs(t, a.Use(s.ability("bolt"), s.role("victim", b)), gauge.ErrDead)
}

func TestChargesComeBackOneAfterAnotherEachWithItsOwnWait(t *testing.T) {
	s := newScene(t, `abilities: {dash: {charges: 3, cooldown: Wait, labels: move}}`)
	a := s.a("unit")
	s.use(a, "dash") // a cooldown of 0 is none
	s.set(a, "Wait", 2)
	s.do(a, "use self dash; use self dash; use self dash; use self dash")
	s.expect(a, "stacks(dash)", 3)
	s.set(a, "Wait", 5)
	s.tick(3 * time.Second)
	require.Equal(t, gauge.Readiness{Charges: 1, MaxCharges: 3, Wait: 4 * time.Second}, s.readiness(a, "dash"))
	s.do(a, "remaining(move) -= 6") // what is over is lost
	require.Equal(t, gauge.Readiness{Charges: 2, MaxCharges: 3, Wait: 5 * time.Second}, s.readiness(a, "dash"))
	require.Equal(t, s.ability("dash"), a.Effects()[0].Ability)
	s.use(a, "dash")
	s.do(a, "stacks(dash) -= 1")
	s.expect(a, "stacks(move)", 1)
	s.use(a, "dash")
	s.do(a, "remove self dash")
	require.Equal(t, gauge.Readiness{Charges: 3, MaxCharges: 3}, s.readiness(a, "dash"))
}

func TestACooldownRateReachesARunningWait(t *testing.T) {
	s := newScene(t, `abilities: {blink: {cooldown: 8s, charges: 2, cooldown_rate: Recovery}}`)
	a := s.a("unit")
	s.do(a, "use self blink; use self blink")
	s.tick(time.Hour)
	s.set(a, "Recovery", 4)
	s.tick(3 * time.Second)
	require.Equal(t, gauge.Readiness{Charges: 1, MaxCharges: 2, Wait: 4 * time.Second}, s.readiness(a, "blink"))
	require.Equal(t, 4.0, a.Effects()[0].Rate)
}

func TestAnAbilityOnAClockCountsWholeSteps(t *testing.T) {
	s := newScene(t, `abilities: {pray: {clock: turn, cooldown: 3, cast: 1, do: Prayers += 1}}`)
	a := s.a("unit")
	s.use(a, "pray")
	s.tick(time.Hour)
	s.expect(a, "Prayers", 0)
	require.NoError(t, a.Advance(s.ID("turn"), 1))
	s.expect(a, "Prayers", 1)
	require.Equal(t, gauge.Readiness{Refusal: gauge.RefusalCooldown, MaxCharges: 1, Steps: 2}, s.readiness(a, "pray"))
}

func TestAnAbilityCannotShareItsNameWithAnEffect(t *testing.T) {
	s := newScene(t, "effects: {burn: {}}\nabilities: {bash: {}}")
	require.ErrorContains(t, s.tryLoad(`abilities: {burn: {}}`), "burn")
	require.ErrorContains(t, s.tryLoad(`effects: {bash: {}}`), "bash")
}

func TestAHotReloadChangesAnAbilityInUse(t *testing.T) {
	s := newScene(t, `abilities: {bolt: {cast: 1s, cooldown: 5s, do: Dealt += 1}}`)
	a, bolt := s.a("unit"), s.ability("bolt")
	s.use(a, "bolt")
	s.load(`abilities: {bolt: {cooldown: 9s, charges: 2, do: Dealt += 10}}`)
	s.tick(time.Second)
	require.NoError(t, a.Use(bolt))
	s.expect(a, "Dealt + remaining(bolt)", 24)
	s.tick(4 * time.Second)
	s.expect(a, "remaining(bolt)", 9)
}

func TestAFreshPoolPaysFromItsMax(t *testing.T) {
	s := newScene(t, `
templates: {mage: {attributes: {MaxMana: 40, Mana: {min: 0, max: MaxMana, pool: ratio}}}}
abilities: {nova: {cost: {Mana: 30}}}
`)
	a := s.a("mage")
	s.use(a, "nova")
	require.Equal(t, gauge.RefusalCost, s.readiness(a, "nova").Refusal)
	s.set(a, "MaxMana", 120) // the pool's policy counts before it is settled
	s.use(a, "nova")
	s.expect(a, "Mana", 0)
}

func TestAUseThatCannotPayOneCostPaysNone(t *testing.T) {
	s := newScene(t, `
templates: {golem: {strict: true, attributes: {Mana: 50}}}
abilities:
  bribe: {cost: {Mana: 1, Silver: 1}, cooldown: 1s}
  odd: {cost: {Mana: sqrt(-Mana)}, cooldown: 1s}
  stuck: {cost: {Mana: 1}, cooldown: sqrt(-Mana)}
`)
	a := s.a("golem")
	for _, name := range []string{"bribe", "odd", "stuck"} {
		s.unchanged(func() { require.Error(t, a.Use(s.ability(name)), name) })
	}
}

func TestAChildAbilityInheritsWhatItDoesNotGive(t *testing.T) {
	s := newScene(t, `
abilities:
  spell: {labels: magic, requires: Health > 0, cost: {Mana: 10}, cooldown: 4s, params: {a: 1, b: 2}, do: Dealt = $a * 10 + $b, x-icon: wand}
  bolt: {extends: spell, labels: shock, requires: not Wet, cooldown: 1s, params: {b: 5}}
`)
	a := s.a("unit")
	s.use(a, "bolt")
	s.expect(a, "Dealt * 100 + Mana + remaining(magic) + stacks(shock) + stacks(spell)", 1542)
	s.set(a, "Health", 0)
	require.Equal(t, "Health > 0", s.readiness(a, "bolt").Detail)
	require.Equal(t, "wand", s.ability("bolt").Extra("x-icon"))
}

func TestAWaitAndACastGoWithTheirEntity(t *testing.T) {
	s := newScene(t, `abilities: {bolt: {cast: 1s, cooldown: 2s, charges: 2, do: Health@victim -= 1}}`)
	a, b := s.a("unit"), s.a("unit")
	s.use(a, "bolt", s.role("victim", b))
	s.use(b, "bolt", s.role("victim", a))
	require.NoError(t, a.Despawn())
	heir := s.a("unit")
	require.Equal(t, 2, s.readiness(heir, "bolt").Charges)
	s.tick(time.Minute)
	s.expect(b, "Health", 100)
	s.expect(heir, "Health", 100)
	require.Zero(t, s.Stats().Effects)
}

func TestCooldownAndCastAreTakenBeforeTheCostsArePaid(t *testing.T) {
	s := newScene(t, `abilities: {drain: {cost: {Mana: Mana}, cooldown: Mana, cast: Mana / 10}}`)
	a := s.a("unit")
	s.use(a, "drain")
	s.expect(a, "Mana + remaining(drain) + remaining(casting)", 55)
}
