package gauge_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestLinesSeeVariablesAtOnceButNotWrites(t *testing.T) {
	s := newScene(t, "")
	a := s.a("unit")
	s.do(a, "$x = 5; Health -= $x; $x *= 2; Seen = Health + $x; $y = 7 when Health < 100; Y = $y + 1")
	s.expect(a, "Health", 95)
	s.expect(a, "Seen", 110)
	s.expect(a, "Y", 1)
}

func TestAVariableMustBeGivenUnlessItIsFirstAssigned(t *testing.T) {
	s := newScene(t, `instants: {grow: [$x += 1, X = $x]}`)
	a := s.a("unit")
	_, err := a.Do(s.instant("grow"))
	require.ErrorContains(t, err, "x")
	s.run(a, "grow", s.param("x", 2))
	s.expect(a, "X", 3)
}

func TestEachLineActsWithAllThatItSetsOffBeforeTheNextIsLookedAt(t *testing.T) {
	s := newScene(t, `
instants:
  look: [Given = $before, Seen = Health]
  inner: [do self note $n=1, do self note $n=2]
  outer:
    - do self look $before=Health
    - Health -= 30
    - do self inner
    - do self note $n = 3 when Health == 100
    - do self note $n=4 when Health == 70
`)
	a := s.a("unit")
	writes := s.run(a, "outer")
	s.expect(a, "Given * 1000 + Seen", 100100)
	s.expect(a, "Trace", 124)
	require.Len(t, writes, 1, "Do returns the instant's own writes")
	require.Equal(t, 70.0, writes[0].After)
}

func TestAnAliasIsEachLiveSourceInTheOrderOfLinking(t *testing.T) {
	s := newScene(t, `
instants:
  report: do boss note $n=Number
  call: do Party report boss=self
  first: do self note $n=Number@who
  ask: do self first who=Party
`)
	boss, party := s.a("unit"), []gauge.Attributes{s.a("unit"), s.a("unit"), s.a("unit"), s.a("unit")}
	for i, member := range party {
		s.set(member, "Number", float64(i+1))
	}
	s.link(boss, "Party", party[3], party[0], party[2], party[1])
	require.NoError(t, party[0].Despawn())
	s.run(boss, "call")
	s.expect(boss, "Trace", 432)
	s.run(boss, "ask")
	s.expect(boss, "Trace", 4324)
}

func TestADeadWhoIsSkipped(t *testing.T) {
	s := newScene(t, `instants: {both: [do other note $n=1, do self note $n=2]}`)
	a, other := s.a("unit"), s.a("unit")
	require.NoError(t, other.Despawn())
	s.run(a, "both", s.role("other", other))
	s.expect(a, "Trace", 2)
}

func TestOnlyWhatIsWrittenIsPassedOn(t *testing.T) {
	s := newScene(t, `
instants:
  look: do self note $n=1 + Power{*}
  all: [do self look, "do self look{*}", "do self look{MELEE}", "do self look{*|MELEE}"]
`)
	a := s.a("unit")
	s.add(a, "x", "Power{FIRE} += 1", "Power{MELEE} += 2")
	s.run(a, "all", gauge.Under(s.mask("FIRE")))
	s.expect(a, "Trace", 1234)
}

func TestRemoveTakesASourcesModifiersAndEffectsOldestFirst(t *testing.T) {
	s := newScene(t, `
effects:
  curse: {params: {n: 0}, modifiers: Luck -= Level@caster, on_end: do self note $n=$n}
  hex: {labels: curse, on_end: do self note $n=9}
`)
	a, witch, imp := s.a("unit"), s.a("unit"), s.a("unit")
	s.add(a, "curse", "Luck -= 5")
	s.give(a, "curse", s.role("caster", witch), s.param("n", 1))
	s.give(a, "hex")
	s.give(a, "curse", s.role("caster", imp), s.param("n", 2))
	s.give(a, "curse", s.role("caster", witch), s.param("n", 3))
	s.give(a, "curse", s.role("caster", imp), s.param("n", 4))
	s.do(a, "remove self curse caster=who", s.role("who", imp))
	s.expect(a, "Trace", 24)
	s.expect(a, "Luck", -5)
	s.do(a, "remove self curse")
	s.expect(a, "Trace", 24193)
	s.expect(a, "Luck", 0)

	s.give(a, "curse", s.role("caster", witch))
	s.give(a, "curse", s.role("caster", imp))
	require.Equal(t, 1, a.DispelWith("curse", s.role("caster", witch)))
	require.Equal(t, imp, a.Effects()[0].Roles["caster"])
}

func TestStacksAreTakenWholeFromTheOldestFirst(t *testing.T) {
	s := newScene(t, `
effects:
  chill: {labels: cold, stacking: stack, modifiers: Chill += $stacks}
  frost: {labels: cold, stacking: stack, modifiers: Frost += $stacks}
`)
	a, caster := s.a("unit"), s.a("unit")
	s.do(a, "apply self frost; apply self frost; apply self chill; apply self chill; apply self chill")
	s.do(caster, "stacks(cold@victim) -= 3", s.role("victim", a))
	s.expect(a, "Frost * 10 + Chill", 2)
	s.do(a, "stacks(cold) -= 99")
	require.Empty(t, a.Effects())
}

func TestRemainingChangesEachEffectButAnEndlessOne(t *testing.T) {
	s := newScene(t, `
effects:
  short: {labels: buff, duration: 2s, on_expire: Expired += 1}
  long: {labels: buff, duration: 10s}
  endless: {labels: buff}
`)
	a := s.a("unit")
	s.do(a, "apply self short; apply self long; apply self endless")
	s.do(a, "remaining(buff) *= 2")
	s.expect(a, "remaining(short) * 100 + remaining(buff) + remaining(endless)", 420)
	s.do(a, "remaining(buff) -= 4")
	s.expect(a, "Expired * 100 + remaining(long)", 116)
	s.tick(time.Hour)
	s.expect(a, "stacks(buff)", 1)
}

func TestALineThatNamesNothingIsALoadError(t *testing.T) {
	s := newScene(t, "effects: {burn: {params: {power: 1}}}\nabilities: {bash: {}}")
	for line, name := range map[string]string{
		"do self pimg": "pimg", "apply self bunr": "bunr", "use self bsah": "bsah",
		"apply self burn $pwoer=1": "pwoer", "apply self bash": "bash", "do self ping{FIER}": "FIER",
	} {
		require.ErrorContains(t, s.tryLoad(`instants: {x: "`+line+`"}`), name, line)
	}
}

func TestOnlyACallsOwnRunFailsWithAnError(t *testing.T) {
	s := newScene(t, `
templates:
  watched: {triggers: [{after: bad, do: do self note $n=8}]}
instants:
  bad: [Ruined = 1, Health /= Zero, do self note $n=9]
  outer: [Done = 1, do self note $n=1, do self bad, do self note $n=2]
`)
	a := s.a("watched")
	s.unchanged(func() {
		_, err := a.Do(s.instant("bad"))
		require.ErrorIs(t, err, gauge.ErrNotFinite)
	})
	s.run(a, "outer")
	require.Contains(t, s.reported(gauge.ErrNotFinite), "bad")
	s.expect(a, "Trace * 100 + Done * 10 + Ruined", 1210)
}

func TestAFailureAfterABeforeTriggerIsReported(t *testing.T) {
	s := newScene(t, `
templates:
  watched: {triggers: [{before: bad, do: Warned += 1}]}
instants: {bad: Health /= Zero}
`)
	a := s.a("watched")
	require.Empty(t, s.run(a, "bad"))
	s.reported(gauge.ErrNotFinite)
	s.expect(a, "Warned", 1)
}

func TestARefusedLineIsSkippedInSilence(t *testing.T) {
	s := newScene(t, `
templates:
  golem: {extends: unit, immune: poison}
effects:
  poison: {}
  picky: {requires: Health > 100}
  fleeting: {duration: Health - 100}
abilities:
  dear: {cost: {Mana: 51}, do: Used += 1}
  slow: {cooldown: 1s, do: Used += 1}
`)
	a := s.a("golem")
	s.do(a, "apply self poison; apply self picky; apply self fleeting; use self dear; use self slow; use self slow; do self note $n=1")
	s.expect(a, "Trace * 10 + Used", 11)
	require.Len(t, a.Effects(), 1)
}

func TestEvaluateChangesNothingAndApplyGoesOn(t *testing.T) {
	s := newScene(t, `
instants:
  hit: ["Health -= roll(1, 99)"]
effects:
  mark: {triggers: [{after: hit, do: Hits += 1}]}
  shield: {triggers: [{before: hit, do: Blocked += 1}]}
`)
	a := s.a("unit")
	s.give(a, "mark")
	var first, again gauge.Outcome
	s.unchanged(func() {
		require.NoError(t, a.Evaluate(s.instant("hit"), &first))
		require.NoError(t, a.Evaluate(s.instant("hit"), &again))
	})
	require.Equal(t, first.Writes[0].Amount, again.Writes[0].Amount)

	twin := s.Sandbox().Of(a)
	s.run(twin, "hit")
	require.NoError(t, first.Apply())
	s.expect(a, "Health", twin.GetByName("Health"))
	s.expect(a, "Hits", 1)
	s.set(a, "Health", 100)
	s.set(twin, "Health", 100)
	require.Equal(t, s.run(twin, "hit")[0].Amount, s.run(a, "hit")[0].Amount, "Apply spends the roll")

	s.give(a, "shield")
	require.ErrorContains(t, a.Evaluate(s.instant("hit"), &first), "Preview")
}

func TestAGamesOwnNamesHideTheNewWords(t *testing.T) {
	s := newScene(t, `
curves:
  roll: {kind: step, points: [[0, 7]]}
  stacks: {kind: linear, points: [[0, 0], [10, 20]]}
`)
	require.NoError(t, s.DefineFunc("chance", 2, func(args []float64) float64 { return args[0] + args[1] }))
	a, other := s.a("unit"), s.a("unit")
	s.set(other, "Health", 8)
	s.link(a, "self", other)
	s.do(a, "apply = 1; do += 2; end = 3; use = 4; remove = 5; remaining = 6; group = Health@self")
	s.expect(a, "apply + do + end + use + remove + remaining + group", 29)
	s.add(a, "x", "Live += roll(1) + stacks(end) + chance(1, 2)", "Plain += group", "Both += group group group")
	s.expect(a, "Live", 16)
	s.expect(a, "Plain + Both", 16)
	s.do(a, "do self note $n=1")
	s.expect(a, "Trace * 10 + Trace@self", 10)
}

func TestAnAliasThatChangesMidwayNeitherRepeatsNorMissesALiveSource(t *testing.T) {
	s := newScene(t, "")
	boss, party := s.a("unit"), []gauge.Attributes{s.a("unit"), s.a("unit"), s.a("unit"), s.a("unit")}
	require.NoError(t, s.DefineTriggerFunc("upset", func(*gauge.Firing) {
		require.NoError(t, party[0].Despawn())
		require.NoError(t, party[2].Despawn())
		s.link(boss, "Party", party[3], s.a("unit"))
	}))
	s.load(`
instants: {report: do boss note $n=Number}
effects: {traitor: {triggers: [{after: report, do: upset}]}}
`)
	for i, member := range party {
		s.set(member, "Number", float64(i+1))
	}
	s.give(party[0], "traitor")
	s.link(boss, "Party", party...)
	s.do(boss, "do Party report boss=self")
	s.expect(boss, "Trace", 124)
}

func TestAnOutcomeActsWithTheWritesThatTheGameLeftInIt(t *testing.T) {
	s := newScene(t, `
instants: {hit: [Health -= 30, Mana -= 1]}
effects: {watcher: {triggers: [{after: hit, do: Seen = Health + Mana}]}}
`)
	a := s.a("unit")
	s.give(a, "watcher")
	var first, second gauge.Outcome
	require.NoError(t, a.Evaluate(s.instant("hit"), &first))
	require.NoError(t, a.Evaluate(s.instant("note"), &second, s.param("n", 4)))
	s.do(a, "do self note $n=1; do self hit") // other runs in between leave it alone
	first.Writes = first.Writes[:1]
	first.Writes[0].Amount = 7
	require.NoError(t, first.Apply())
	s.expect(a, "Seen", 63+49)
	require.NoError(t, second.Apply())
	s.expect(a, "Trace", 4)
}

func TestAnArgumentThatIsNotFiniteFailsItsPart(t *testing.T) {
	s := newScene(t, `effects: {rage: {duration: 1s}}`)
	a := s.a("unit")
	s.give(a, "rage")
	for _, line := range []string{"do self note $n=sqrt(-1)", "$x = exp(1000)", "stacks(rage) -= sqrt(-1)", "remaining(rage) /= Zero"} {
		s.unchanged(func() {
			_, err := a.Do(s.lines(line + "; Health -= 1"))
			require.ErrorIs(t, err, gauge.ErrNotFinite, line)
		})
	}
	s.unchanged(func() {
		_, err := a.Do(s.lines("Health -= 1; $x = exp(1000)"))
		require.ErrorIs(t, err, gauge.ErrNotFinite, "a variable line is in one part with the writes beside it")
	})
}

func TestARemoveFindsARoleThatTheEffectItselfNeverNames(t *testing.T) {
	s := newStory(t, `
effects:
  mark: {}
  brand: {duration: 5s, stacking: refresh}
instants:
  rebrand: [apply self brand caster=Foes limit 1, apply self brand]
`)
	s.play("spawn witch", "spawn hag", "apply a mark caster=witch", "apply a mark caster=hag", "apply a mark")
	a, witch, hag := s.byOwner("a"), s.byOwner("witch"), s.byOwner("hag")
	s.play("remove a mark caster=witch")
	require.Equal(t, 2.0, ok(a.Eval("stacks(mark)")))
	require.Zero(t, a.DispelWith("mark", s.role("caster", witch)))

	// A refresh retakes the roles, also if it changes nothing else.
	s.play("apply a brand caster=witch", "apply a brand caster=hag")
	require.Zero(t, a.DispelWith("brand", s.role("caster", witch)))
	s.play("link a Foes hag", "do a rebrand")
	require.Zero(t, a.DispelWith("brand", s.role("caster", hag)))
	s.play("do a: apply self brand caster=Foes")
	require.Equal(t, 1, a.DispelWith("brand", s.role("caster", hag)))

	// Of two arguments with one name, the later counts, also after a load.
	s.give(a, "mark", s.role("caster", witch), s.role("caster", hag))
	require.Zero(t, a.DispelWith("mark", s.role("caster", witch)))
	var saved bytes.Buffer
	require.NoError(t, s.SaveSnapshot(&saved))
	ok(s.LoadSnapshot(&saved))
	require.Equal(t, 2, s.byOwner("a").DispelWith("mark", s.role("caster", s.byOwner("hag"))))
}
