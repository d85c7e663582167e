package gauge_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestTheHigherPriorityGoesFirstWhoeverHoldsIt(t *testing.T) {
	tell(t, `
effects:
  low: {triggers: [{before: take, priority: -1, do: do Log note $n=1}, {before: take, priority: 5, do: do Log note $n=2}]}
  plain: {triggers: [{before: take, do: do Log note $n=3}]}
  armed: {triggers: [{before: take, as: attacker, priority: 9, do: do Log note $n=4}, {before: take, as: attacker, priority: 5, do: do Log note $n=5}]}
  late: {triggers: [{becomes: Health@Log < 100, do: do Log note $n=6}]}
  soon: {triggers: [{becomes: Health@Log < 100, priority: 1, do: do Log note $n=7}]}
`, `
link x Log a
link y Log a
apply x plain
apply x low
apply y armed
do x take attacker=y $amount=1
expect a Trace is 42531
apply x late
apply y late
apply y soon
do a: Trace = 0; Health -= 1
expect a Trace is 766`)
}

func TestANamedTriggerKeepsItsLuckWhenOthersAreAddedAroundIt(t *testing.T) {
	const lucky = "{name: lucky, after: ping, chance: 0.5, do: 'Count += roll(1, 1000)'}"
	const other = "{after: ping, chance: 0.5, do: 'Seen += roll(1, 1000)'}"
	play := func(triggers string) (count, seen float64) {
		s := newStory(t, "effects: {charm: {triggers: ["+triggers+"]}}")
		s.play("apply a charm", "do a: do self ping times 30")
		return s.byOwner("a").GetByName("Count"), s.byOwner("a").GetByName("Seen")
	}
	wantCount, _ := play(lucky)
	_, wantSeen := play(other)
	for _, triggers := range []string{lucky + "," + other, other + "," + lucky} {
		count, seen := play(triggers)
		require.Equal(t, []float64{wantCount, wantSeen}, []float64{count, seen})
	}
}

func TestANamedTriggerKeepsItsCooldownWhenOthersAreAddedAroundIt(t *testing.T) {
	const slow = "{name: slow, after: ping, cooldown: 10s, do: Count += 1}"
	const patched = "effects: {charm: {triggers: [{after: ping, cooldown: 1m, do: Seen += 1}, " + slow + "]}}"
	s := newStory(t, "effects: {charm: {triggers: ["+slow+"]}}")
	s.play("apply a charm", "do a ping", "tick 4s")
	loaded := newStage(t, patched)
	_, err := loaded.LoadSnapshot(bytes.NewReader(snapshot(s.world)))
	require.NoError(t, err)
	s.load(patched)
	for _, s := range []*scene{s, loaded} {
		s.play("do a ping", "expect a Count * 10 + Seen is 11", "tick 6s", "do a ping", "expect a Count * 10 + Seen is 21")
	}
}

func TestABecomesWithEveryFiresAgainWhileItStaysTrue(t *testing.T) {
	tell(t, `
templates:
  swimmer: {extends: pawn, triggers: [{becomes: Seen, every: 1s, do: Count += 1}]}
effects:
  lava: {triggers: [{becomes: Seen, every: Rank, do: Count += 1}]}
  turns: {clock: turn, triggers: [{becomes: Seen, every: 2, do: Count += 1}]}
`, `
spawn s swimmer
apply x lava
apply a lava
apply z turns
do a other=s: Seen = 1; Seen@Foes = 1; Seen@other = 1
tick 2500ms
expect s Count is 3
expect x Count is 3
# A time of 0 never repeats.
expect a Count is 1
expect z Count is 1
advance z turn 5
expect z Count is 3
# A fall cancels the time, and the next rise takes it anew.
do x: Seen = 0; Rank = 3
do x: Seen = 1
tick 2999ms
expect x Count is 4
tick 1ms
expect x Count is 5
do s: Seen = 0
remove x lava
tick 1m
expect s Count is 6
expect x Count is 5`)
}

func TestARepeatComesAfterThatMomentsEndingsAndAlsoWhenItsRiseWasStopped(t *testing.T) {
	tell(t, `
effects:
  gcd: {duration: 1s}
  eager: {triggers: [{becomes: Health > 0, every: 1s, when: not stacks(gcd), do: [Count += 1, apply self gcd]}]}
`, `
apply a gcd
apply a eager
expect a Count is 0
tick 3s
expect a Count is 3`)
}

func TestOnlyATriggerWithEchoFiresInsideItself(t *testing.T) {
	tell(t, `
effects:
  quiet: {triggers: [{after: take, when: $amount > 1, do: do self take $amount=$amount / 2}]}
  echoing: {triggers: [{after: take, echo: true, when: $amount > 1, do: [do self take $amount=$amount / 2, do self note $n=$amount]}]}
`, `
apply x quiet
apply y echoing
do a: do Foes take $amount=8
expect x Health is 88
expect y Health is 85
expect y Trace is 248`)
}

func TestAnApplicationIsAnEventWithItsRolesParametersAndQuery(t *testing.T) {
	tell(t, `
effects:
  burn:
    labels: harm
    duration: $seconds
    stacking: refresh
    params: {seconds: 2}
    modifiers: Seen += snapshot($seconds * 10)
    on_apply: do self note $n=2
    triggers: [{after: apply burn, do: do self note $n=4}]
  hide: {triggers: [{before: apply harm, do: [$seconds /= 2, do self note $n=1]}, {after: apply burn, do: do self note $n=3}]}
  pyre: {triggers: [{before: apply burn, as: caster, tags: FIRE, do: $seconds += Rank@target}]}
`, `
apply z hide
apply a pyre
apply z burn caster=a
expect z Trace is 1234
expect z remaining(burn) is 1
apply z burn caster=a $seconds=8 {FIRE}
expect z Trace is 12341234
expect z remaining(burn) is 7
expect z Seen is 70`)
}

func TestBeforeApplyIsNotHeardOfWhatWouldNotBeApplied(t *testing.T) {
	tell(t, `
effects:
  ear: {immune: poison, triggers: [{before: apply harm, do: Count += 1}, {after: apply harm, do: Seen += 1}, {after: end harm, do: Seen += 10}]}
  poison: {labels: harm}
  picky: {labels: harm, requires: Rank > 0}
  once: {labels: harm, stacking: ignore}
abilities:
  slam: {labels: harm, cooldown: 1s, cast: 1s}
`, `
apply a ear
! apply a poison
! apply a picky
use a slam
tick 5s
expect a Count + Seen is 0
apply a once
apply a once
expect a Count is 1
expect a Seen is 1`)
}

func TestAFailureAfterABeforeApplyTriggerIsReported(t *testing.T) {
	s := newStory(t, `
effects:
  burn: {duration: sqrt($power), params: {power: 1}}
  hide: {triggers: [{before: apply burn, do: [Count += 1, $power = -1]}]}
`)
	s.play("apply a hide", "apply a burn", "expect a Count is 1", "expect a stacks(burn) is 0")
	s.reported(gauge.ErrNotFinite)
}

func TestAnEndingIsAnEventWhateverEndedTheEffectButADespawn(t *testing.T) {
	tell(t, `
effects:
  hex:
    labels: harm
    duration: 2s
    max_stacks: 1
    until: Mana == 0
    ends_with: caster
    params: {n: 3}
    on_end: do self note $n=1
    on_expire: do self note $n=2
  cure: {replaces: harm}
  ear: {triggers: [{after: end harm, do: do self note $n=$n + stacks(hex) * 0}]}
  witch: {triggers: [{after: end hex, as: caster, tags: FIRE, do: Count += Rank@target}]}
`, `
apply z ear
apply a witch
apply z hex caster=a {FIRE}
tick 2s
expect z Trace is 123
expect a Count is 3
apply z hex caster=a $n=4
apply z hex caster=a $n=5
remove z hex
apply z hex caster=a $n=6
apply z cure
expect z Trace is 123141516
base z Trace 0
apply z hex caster=x $n=7
despawn x
tick
apply z hex caster=a $n=8
base z Mana 0
tick
expect z Trace is 1718
apply y hex caster=a {FIRE}
despawn y
tick 5s
expect a Count is 3`)
}

func TestAUseIsAnEventOnceItsDoHasRun(t *testing.T) {
	tell(t, `
effects:
  ear: {triggers: [{after: use spell, do: do self note $n=$power}]}
  target_ear: {triggers: [{after: use bolt, as: victim, tags: FIRE, do: Count += 1}]}
abilities:
  bolt: {labels: spell, cast: 1s, params: {power: 3}, on_use: do self note $n=1, do: do self note $n=2}
  shout: {labels: spell, cooldown: 1m, params: {power: 4}}
`, `
apply a ear
apply x target_ear
use a bolt victim=x {FIRE}
expect a Trace is 1
tick 1s
expect a Trace is 123
expect x Count is 1
use a bolt victim=x {FIRE}
remove a casting
tick 1s
use a shout
! use a shout
expect a Trace is 12314
expect x Count is 1`)
}

func TestAnInstantWhoseNameIsTheWholeEventWins(t *testing.T) {
	tell(t, `
instants:
  end turn: []
effects:
  turn: {duration: 1s}
  ear: {triggers: [{after: end turn, do: Count += 1}, {before: end turn, do: Seen += 1}]}
`, "apply a ear\napply a turn\ntick 1s\nexpect a Count is 0\ndo a `end turn`\nexpect a Count + Seen is 2")
}

const dodgeRules = `
effects:
  dodge:
    triggers:
      - {before: take, do: do self note $n=1}
      - {before: take, do: [refuse when $amount > 5, "Seen = roll(1, 1000)", do self note $n=2]}
      - {before: take, do: do self note $n=3}
      - {after: take, do: do self note $n=4}
      - {before: apply hex, do: [Count += 1, refuse]}
      - {after: apply hex, do: do self note $n=5}
      - {becomes: Count > 0, do: Mana = 7}
  hex: {replaces: dodge, on_apply: do self note $n=6}
`

func TestRefuseCancelsTheRunButNotTheRestOfItsTrigger(t *testing.T) {
	tell(t, dodgeRules, `
apply a dodge
! do a take $amount=9
expect a Trace is 12
do a take $amount=1
expect a Trace is 121234
expect a Health is 99
! apply a hex
expect a Mana is 7
expect a stacks(hex) * 10 + stacks(dodge) is 1
do a: Trace = 0; do self take $amount=9; do self note $n=7
expect a Trace is 127
apply z dodge
do a: do Foes take $amount=9
expect a Health@Foes is 282`)
}

func TestACancelledCallIsNoRefusalAndSpendsItsRolls(t *testing.T) {
	s := newStory(t, dodgeRules)
	a := s.byOwner("a")
	s.give(a, "dodge")
	rolls := map[float64]bool{}
	for range 3 {
		writes, err := a.Do(s.instant("take"), s.param("amount", 9))
		require.ErrorIs(t, err, gauge.ErrCancelled)
		require.False(t, errors.Is(err, gauge.ErrRefused))
		require.Empty(t, writes)
		rolls[a.GetByName("Seen")] = true
	}
	require.Len(t, rolls, 3)
	instance, err := a.Apply(s.effect("hex"))
	require.ErrorIs(t, err, gauge.ErrCancelled)
	require.Zero(t, instance)
}

func TestRefuseCancelsOnlyTheRunThatItsTriggerHeard(t *testing.T) {
	tell(t, `
effects:
  mirror: {triggers: [{before: take, do: do self ping}, {before: ping, do: refuse}, {after: ping, do: Count += 1}]}
`, `
apply a mirror
do a take $amount=3
expect a Health is 97
expect a Count is 0`)
}

func TestALongChainOfDeathsGoesToItsEnd(t *testing.T) {
	const rules = `
templates:
  keg: {extends: pawn, triggers: [{becomes: Health <= 0, do: [Count += 1, do Next take $amount=100 when count(@Next)]}]}
effects:
  fuse: {until: Health <= 0, on_end: [Count += 1, do Next take $amount=100 when count(@Next)]}
`
	for _, form := range []string{"becomes", "until", "both"} {
		s := newStage(t, rules)
		line := make([]gauge.Attributes, 500)
		for i := range line {
			if form == "becomes" || form == "both" && i%2 == 0 {
				line[i] = s.a("keg")
			} else {
				line[i] = s.a("pawn")
				s.give(line[i], "fuse")
			}
		}
		for i := 1; i < len(line); i++ {
			s.link(line[i], "Next", line[i-1])
		}
		s.run(line[len(line)-1], "take", s.param("amount", 100))
		if form != "becomes" {
			s.tick(0)
		}
		for i, a := range line {
			require.Equal(t, 1.0, a.GetByName("Count"), "%s: number %d", form, i)
		}
	}
}

func TestAnEntityThatFlipsForEverDoesNotStopTheCheckForOthers(t *testing.T) {
	s := newStage(t, `
templates:
  keg: {extends: pawn, triggers: [{becomes: Health <= 0, do: do Next take $amount=100 when count(@Next)}]}
  flipper: {extends: pawn, triggers: [{becomes: Seen == 0, do: [Seen = 1, Count += 1]}, {becomes: Seen == 1, do: [Seen = 0, Count += 1]}]}
`)
	flipper, kegs := s.a("flipper"), s.crowd("keg", 300)
	for i := 1; i < len(kegs); i++ {
		s.link(kegs[i-1], "Next", kegs[i])
	}
	s.set(kegs[0], "Health", 0)
	_, err := s.Update(0)
	require.NoError(t, err)
	s.reported(gauge.ErrLimit)
	s.expect(flipper, "Count", 100)
	s.expect(kegs[len(kegs)-1], "Health", 0)
}
