package gauge_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestTriggersFireByRoleThenTemplateThenAge(t *testing.T) {
	s := newScene(t, `
templates:
  parent:
    triggers:
      - {after: ping, as: witness, do: do target note $n=9}
      - {after: ping, as: attacker, do: do target note $n=8}
      - {after: ping, do: do self note $n=2}
  child:
    extends: parent
    triggers: [{after: ping, do: do self note $n=3}, {before: ping, do: do self note $n=1}]
effects:
  alpha: {triggers: [{after: ping, do: do self note $n=6}, {after: ping, do: do self note $n=7}]}
  omega: {triggers: [{after: ping, do: do self note $n=5}]}
`)
	witness, attacker, a := s.a("parent"), s.a("parent"), s.a("child")
	s.give(a, "omega")
	s.give(a, "alpha")
	s.run(a, "ping", s.role("witness", witness), s.role("attacker", attacker))
	s.expect(a, "Trace", 12356789)
	s.expect(attacker, "Trace", 0)
	var sources []string
	for _, trigger := range a.Triggers() {
		sources = append(sources, trigger.Source)
	}
	require.Equal(t, []string{"omega", "alpha", "alpha"}, sources[5:])
}

func TestATriggersTagsMustAllBeInTheRunsQuery(t *testing.T) {
	s := newScene(t, `effects: {fan: {triggers: [{after: ping, tags: FIRE|MELEE, do: "Got += Power{*}"}]}}`)
	a := s.a("unit")
	s.add(a, "x", "Power += 1", "Power{PHYSICAL} += 10")
	s.give(a, "fan")
	for _, query := range []string{"FIRE", "MELEE|PHYSICAL", "FIRE|MELEE", "FIRE|MELEE|PHYSICAL"} {
		s.run(a, "ping", gauge.Under(s.mask(query)))
	}
	s.expect(a, "Got", 12)
}

func TestATriggersRoleIsTheEffectsThenTheRunsThenAnAlias(t *testing.T) {
	s := newScene(t, `effects: {spy: {triggers: [{after: ping, do: do self note $n=Number@friend + Number@target}]}}`)
	numbered := func(n float64) gauge.Attributes {
		a := s.a("unit")
		s.set(a, "Number", n)
		return a
	}
	a := numbered(1)
	s.give(a, "spy") // a role that only triggers name may be left out
	s.run(a, "ping")
	s.link(a, "friend", numbered(1))
	s.run(a, "ping")
	s.run(a, "ping", s.role("friend", numbered(2)))
	a.Dispel("spy")
	s.give(a, "spy", s.role("friend", numbered(3)))
	s.run(a, "ping", s.role("friend", numbered(8)))
	s.run(a, "ping", s.role("target", numbered(2)))
	s.expect(a, "Trace", 12345)
}

func TestATriggersVariableIsTheEffectsThenTheRunsThenZero(t *testing.T) {
	s := newScene(t, `
instants:
  work: [$made = 4, $given += 1, Used = $given + $own]
effects:
  spy:
    params: {own: 1}
    triggers:
      - {before: work, do: [do self note $n=$own + $made, $given *= 2]}
      - {before: work, do: do self note $n=$given}
      - {after: work, do: [do self note $n=$given, do self note $n=$made + $unknown, $own += 4]}
`)
	a := s.a("unit")
	s.give(a, "spy")
	s.run(a, "work", s.param("given", 1), s.param("own", 70))
	s.expect(a, "Trace", 1234)
	s.expect(a, "Used", 73)
	require.Equal(t, 5.0, a.Effects()[0].Params["own"])
}

func TestCandidatesAreFixedWhenTheStepStarts(t *testing.T) {
	s := newScene(t, `
effects:
  meddler: {triggers: [{before: ping, do: [remove self doomed, apply self late, apply self aura $rank=2, end]}]}
  doomed: {triggers: [{before: ping, do: do self note $n=7}]}
  late: {triggers: [{before: ping, do: do self note $n=8}, {after: ping, do: do self note $n=1}]}
  aura: {stacking: strongest, params: {rank: 1}, rank: $rank, triggers: [{before: ping, do: do self note $n=$rank}]}
`)
	a := s.a("unit")
	s.do(a, "apply self meddler; apply self doomed; apply self aura")
	s.run(a, "ping")
	s.expect(a, "Trace", 1)
	s.run(a, "ping")
	s.expect(a, "Trace", 1821)
}

func TestATriggerDoesNotFireInsideItself(t *testing.T) {
	s := newScene(t, `effects: {echo: {triggers: [{after: ping, do: [Echoes += 1, do self ping, do Other ping]}]}}`)
	a, b := s.a("unit"), s.a("unit")
	s.link(a, "Other", b)
	s.link(b, "Other", a)
	s.give(a, "echo")
	s.give(a, "echo") // the same trigger of the same rule, so each is silent inside the other
	s.give(b, "echo")
	s.run(a, "ping")
	s.expect(a, "Echoes * 10 + Echoes@Other", 22)
}

func TestATriggersCooldownStartsOnlyWhenItFires(t *testing.T) {
	s := newScene(t, `effects: {proc: {triggers: [{after: ping, when: $able, cooldown: Wait, chance: $luck, do: Procs += 1}]}}`)
	a := s.a("unit")
	s.set(a, "Wait", 2)
	s.give(a, "proc")
	s.do(a, "do self ping $able=0 $luck=1; do self ping $able=1 $luck=0")
	require.Zero(t, a.Triggers()[0].Wait)
	const sure = "do self ping $able=1 $luck=1"
	s.do(a, sure)
	s.tick(2*time.Second - 1)
	require.Equal(t, time.Nanosecond, a.Triggers()[0].Wait)
	s.unchanged(func() { s.do(a, "do self ping $able=1 $luck=0.5") }) // nothing is rolled meanwhile
	s.tick(1)
	s.do(a, sure)
	s.expect(a, "Procs", 2)
}

func TestACooldownBelongsToItsInstanceOrEntity(t *testing.T) {
	s := newScene(t, `
templates:
  born: {triggers: [{after: ping, cooldown: 9s, do: Procs += 1}]}
effects:
  worn: {stacking: refresh, triggers: [{after: ping, cooldown: 9s, do: Procs += 10}]}
  slow: {clock: turn, triggers: [{after: ping, cooldown: 2, do: Procs += 100}]}
`)
	a, b := s.a("born"), s.a("born")
	s.do(a, "apply self worn; apply self slow; do self ping; apply self worn; do self ping")
	s.run(b, "ping")
	s.expect(a, "Procs", 111)
	s.expect(b, "Procs", 1)
	s.do(a, "remove self worn; apply self worn; do self ping")
	s.expect(a, "Procs", 121)
	s.tick(time.Hour)
	require.NoError(t, a.Advance(s.ID("turn"), 1))
	s.run(a, "ping")
	s.expect(a, "Procs", 132)
	require.NoError(t, a.Advance(s.ID("turn"), 1))
	s.run(a, "ping")
	s.expect(a, "Procs", 232)
}

func TestAnUnusableTriggerIsALoadError(t *testing.T) {
	s := newScene(t, "")
	for trigger, cause := range map[string]string{
		"{do: A = 1}":                            "becomes",
		"{before: ping, after: ping, do: A = 1}": "one",
		"{after: pimg, do: A = 1}":               "pimg",
		"{after: ping, tags: FIER, do: A = 1}":   "FIER",
		"{after: ping, do: end}":                 "effect",
		"{after: ping, do: explode}":             "explode",
		"{becomes: chance(0.5), do: A = 1}":      "snapshot",
	} {
		require.ErrorContains(t, s.tryLoad("templates: {x: {triggers: ["+trigger+"]}}"), cause, trigger)
	}
}

func TestACooldownThatIsOverLeavesNothingInTheState(t *testing.T) {
	s := newScene(t, `templates: {born: {triggers: [{after: ping, cooldown: 1s, do: $x = 1}]}}`)
	a := s.a("born")
	s.tick(0)
	s.unchanged(func() {
		s.run(a, "ping")
		require.Equal(t, time.Second, a.Triggers()[0].Wait)
		s.tick(time.Second)
	})
}

func TestAnEntityInTwoRolesFiresForEach(t *testing.T) {
	s := newScene(t, `
templates:
  monk: {triggers: [{after: ping, as: attacker, do: do self note $n=2}, {after: ping, do: do self note $n=1}]}
`)
	a := s.a("monk")
	s.run(a, "ping", s.role("attacker", a))
	s.link(a, "attacker", a) // an alias is not a role that the run was given
	s.run(a, "ping")
	s.expect(a, "Trace", 121)
}
