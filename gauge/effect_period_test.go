package gauge_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestRoundingNeverLosesTheLastPeriodAtAnyHaste(t *testing.T) {
	const rules = `
effects:
  taken: {duration: 15 / Haste, every: 3 / Haste, do: Count += 1}
  sevenths: {duration: 1 / Haste, every: 1 / Haste / 7, do: Count += 1}
  live: {duration: 15s, every: 3s, duration_rate: Haste, period_rate: Haste, do: Count += 1}
  early: {duration: 12 / Haste, every: 3 / Haste, first: 0, do: Count += 1}
  long: {duration: 100 / Haste, every: 1 / Haste, do: Count += 1}
`
	for effect, periods := range map[string]float64{"taken": 5, "sevenths": 7, "live": 5, "early": 5, "long": 100} {
		s := newStage(t, rules)
		pawns := s.crowd("pawn", 300)
		for i, pawn := range pawns {
			s.set(pawn, "Haste", 1+float64(i)/317)
			s.give(pawn, effect)
		}
		s.tick(1234 * time.Millisecond)
		for i, pawn := range pawns {
			s.set(pawn, "Haste", 1+float64(i)/97)
		}
		s.tick(2 * time.Minute)
		for i, pawn := range pawns {
			require.Equal(t, periods, pawn.GetByName("Count"), "%s on pawn %d", effect, i)
		}
	}
}

func TestALatePeriodRunsAtTheExpiryWithThatMomentsOtherPeriods(t *testing.T) {
	tell(t, `
effects:
  before: {duration: 2s, every: 2s, do: do self note $n=1, on_end: do self note $n=4}
  thirds: {duration: 2s, every: 2 / 3, do: do self note $n=2, on_end: do self note $n=5}
  after: {every: 2s, do: do self note $n=3}
`, `
apply a before
apply a thirds
apply a after
tick 1999ms
expect a Trace is 22
tick 1ms
expect a Trace is 2212345`)
}

func TestOnlyAPeriodThatIsBarelyLateIsBroughtForward(t *testing.T) {
	for _, c := range []struct {
		every, short time.Duration
		periods      float64
	}{
		{time.Second, 9999, 3}, {time.Second, 10000, 2}, {100 * time.Microsecond, 999, 3}, {100 * time.Microsecond, 1000, 2}, {50, 1, 2},
	} {
		s := newStory(t, "effects: {burn: {params: {duration: 1, every: 1}, duration: $duration, every: $every, do: Count += 1}}")
		a := s.byOwner("a")
		s.give(a, "burn", s.param("every", c.every.Seconds()), s.param("duration", (3*c.every-c.short).Seconds()))
		s.tick(time.Minute)
		require.Equal(t, c.periods, a.GetByName("Count"), "every %v, short by %v", c.every, c.short)
	}
	newStory(t, "effects: {burn: {clock: turn, duration: 2999, every: 1000, do: Count += 1}}").
		play("apply a burn", "advance a turn 5000", "expect a Count is 2")
}

func TestAnEndlessEffectTakesItsPeriodAfreshJustBeforeEachDo(t *testing.T) {
	tell(t, `
effects:
  swing: {every: 2 / Haste, do: Count += 1}
  frozen: {every: snapshot(2 / Haste), do: Count += 1}
  timed: {duration: 1m, every: 2 / Haste, do: Count += 1}
  slowing: {every: $gap, params: {gap: 1}, do: [Count += 1, $gap *= 2]}
`, `
apply a swing
apply x frozen
apply y timed
apply z slowing
do a: Haste = 4; Haste@Foes = 4
tick 1999ms
expect a Count is 0
tick 2001ms
expect a Count is 5
expect x Count is 2
expect y Count is 2
# Its periods fall at 1, 2, 4 and 8 s, since the write comes after the period was taken.
expect z Count is 3
base a Haste -1
tick 2s
expect a Count is 9
base a Haste 0
tick 2s
expect a Count is 13
expect z Count is 4`)
}

func TestAPeriodIsTakenAfreshOnAClockWithRollsAndUnderARate(t *testing.T) {
	tell(t, `
effects:
  turns: {clock: turn, every: Rank, do: Count += 1}
  erratic: {every: "roll(1, 3)", do: Count += 1}
  rushed: {every: Rank, period_rate: 2, do: Count += 1}
`, `
apply z turns
base z Rank 1
advance z turn 6
expect z Count is 4
apply y rushed
base y Rank 1
apply x erratic
tick 3s
expect y Count is 5
tick 197s
expect x Count is 100 within 15`)
}

func TestFirstIsTheTimeToTheFirstPeriod(t *testing.T) {
	tell(t, `
effects:
  offhand: {every: 2s, first: Rank / 2, do: Count += 1}
  delayed: {duration: 5s, every: 1s, first: 4s, stacking: refresh, restart_period: true, do: Count += 1}
  turns: {clock: turn, every: 3, first: 1, do: Count += 1}
`, `
apply x offhand
apply y delayed
apply z turns
tick 499ms
expect x Count is 0
tick 2001ms
expect x Count is 2
expect y Count is 0
apply y delayed
tick 1s
expect y Count is 1
advance z turn 4
expect z Count is 2`)
}

func TestAFirstOfZeroRunsDoWithinTheApplication(t *testing.T) {
	tell(t, `
effects:
  eager: {duration: 4s, every: 2s, first: 0, stacking: refresh, on_apply: do self note $n=1, do: do self note $n=2}
  ear: {triggers: [{after: apply eager, do: do self note $n=3}]}
  ranked: {every: 9s, first: 0, stacking: strongest, params: {n: 0}, rank: $n, do: do self note $n=$n}
  stillborn: {every: 1s, first: -1, on_apply: end when Rank == 2, do: Count += 1}
`, `
apply a ear
do a: apply self eager; do self note $n=4
expect a Trace is 1234
apply a eager
tick 4s
expect a Trace is 12341322
apply x ranked $n=5
apply x ranked $n=4
apply x ranked $n=6
expect x Trace is 56
apply y stillborn
apply z stillborn
expect y Count is 0
expect z Count is 1`)
}

func TestAParentWithADoNeedsNoPeriodOfItsOwn(t *testing.T) {
	s := newStory(t, `
effects:
  ailment: {do: Count += 1}
  burn: {extends: ailment, every: 1s}
`)
	s.play("apply a burn", "tick 3s", "expect a Count is 3")
	s.unchanged(func() {
		_, err := s.byOwner("a").Apply(s.effect("ailment"))
		require.ErrorIs(t, err, gauge.ErrInvalid)
	})
}

func TestMaxStacksMayBeAFormulaThatIsTakenAtEachApplication(t *testing.T) {
	tell(t, `
effects:
  venom: {stacking: stack, max_stacks: Rank@caster, triggers: [{after: ping, do: $stacks += 10}]}
  totem: {duration: 1m, max_stacks: Rank}
`, `
base x Rank 2.9
do a who=x: apply self venom caster=who times 5
expect a stacks(venom) is 2
base x Rank 4
do a ping
expect a stacks(venom) is 2
apply a venom caster=x
do a ping
expect a stacks(venom) is 4
base x Rank -3
apply a venom caster=x
expect a stacks(venom) is 1
base x Rank 1e300
do a who=x: apply self venom caster=who times 5
expect a stacks(venom) is 6
do z: apply self totem times 5
expect z stacks(totem) is 3
base z Rank 0
apply z totem
expect z stacks(totem) is 1`)
}
