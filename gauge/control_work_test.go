package gauge_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// stopped checks that a call met a limit, which it may return or report, and that the engine still works.
func (s *scene) stopped(err error) {
	s.t.Helper()
	if !errors.Is(err, gauge.ErrLimit) {
		require.NoError(s.t, err)
		s.reported(gauge.ErrLimit)
	}
	s.play("do z: Mana = 7", "expect z Mana is 7")
	require.NoError(s.t, s.CheckGraph())
}

func TestEveryRepetitionEnds(t *testing.T) {
	t.Parallel()
	const rules = `
instants:
  inner: Count += 1 times 1e18
effects:
  hex: {}
  echo: {triggers: [{after: note, echo: true, do: [Count += 1, do self note $n=0 times 2]}]}
  fork: {triggers: [{before: apply fork, echo: true, do: [Count += 1, apply self fork times 2]}]}
  phoenix: {every: 1s, first: 0, do: [Count += 1, end]}
  nest: {triggers: [{after: end phoenix, echo: true, do: apply self phoenix}, {after: use again, echo: true, do: use self again}]}
abilities:
  never: {requires: 0}
  again: {do: Count += 1}
`
	for _, lines := range []string{
		"Count += 1 times 1e18", "Count += 1 when 0 times 1e300", "$x = 1 times 1e18", "do self inner times 1e18",
		"do Nobody ping when count(@Nobody) times 1e18", "use self never times 1e18", "remove self hex times 1e18",
		"apply self hex times 1e18", "apply self echo; do self note $n=0", "apply self fork times 2",
		"apply self nest; apply self phoenix", "apply self nest; use self again",
	} {
		t.Run(lines, func(t *testing.T) {
			s := newStory(t, rules)
			a := s.byOwner("a")
			_, err := a.Do(s.lines(lines))
			s.stopped(err)
			require.LessOrEqual(t, a.GetByName("Count"), 1e6)
			require.LessOrEqual(t, s.Stats().Effects, 10_001)
		})
	}
}

// counting defines counted(x), which is x, and returns how often it has been evaluated.
func (w *world) counting() *int {
	count := new(int)
	require.NoError(w.t, w.DefineFunc("counted", 1, func(args []float64) float64 {
		*count++
		return args[0]
	}))
	return count
}

func TestSourcesThatALineOnlyLooksAtCountTowardsTheLimit(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	evaluations := s.counting()
	a := s.byOwner("a")
	s.link(a, "Foes", s.crowd("pawn", 2000)...)
	_, err := a.Do(s.lines("do Foes ping when counted(Rank@Foes) times 20000"))
	s.stopped(err)
	require.Less(t, *evaluations, 17_000_000)
}

func TestALineReadsAMinOverItsSourcesOnceAndNotOnceForEach(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	a, foes := s.byOwner("a"), s.crowd("pawn", 20_000)
	s.link(a, "Foes", foes...)
	s.set(foes[77], "Health", 1)
	// Were the min read for each source, the first line would pass the limit on runs, as the last one does.
	s.do(a, "Health@Foes += 5 when Health@Foes == min(Health@Foes); do self note $n=1")
	s.expect(foes[77], "Health", 6)
	s.expect(a, "Trace", 1)

	s.do(a, "Count += 1 when count(@Foes) times 20000")
	s.stopped(nil)
}

func TestEffectsThatALineGoesThroughOnAnotherEntityCountTowardsTheLimit(t *testing.T) {
	t.Parallel()
	s := newStory(t, "effects: {hex: {}}")
	s.play("do x: apply self hex times 6400")
	s.do(s.byOwner("a"), "remove victim hex caster=self times 100000", s.role("victim", s.byOwner("x")))
	s.stopped(nil)
}

func TestRepeatsOfATriggerCountAsPeriods(t *testing.T) {
	t.Parallel()
	s := newStory(t, "effects: {buzz: {triggers: [{becomes: Health > 0, every: 1ns, do: Count += 1}]}}")
	s.play("apply a buzz")
	_, err := s.Update(time.Hour)
	require.LessOrEqual(t, s.byOwner("a").GetByName("Count"), gauge.MaxPeriods+2.0)
	s.play("remove a buzz")
	s.stopped(err)
}

func TestWhatAnApplicationCostsDoesNotGrowWithOtherEffects(t *testing.T) {
	for _, keys := range []string{"triggers: [{becomes: counted(Health@caster) <= 0, do: end}]", "until: counted(Health@caster) <= 0"} {
		work := func(debuffs int) int {
			s := newStory(t, "")
			evaluations := s.counting()
			s.load("effects: {curse: {modifiers: Rank -= 1, " + keys + "}}")
			boss, casters := s.byOwner("a"), s.crowd("pawn", debuffs)
			for _, caster := range casters {
				s.give(boss, "curse", s.role("caster", caster))
				s.tick(0)
			}
			for _, caster := range casters {
				s.run(caster, "take", s.param("amount", 100))
				s.tick(0)
			}
			s.expect(boss, "stacks(curse)", 0)
			return *evaluations
		}
		require.LessOrEqual(t, work(400), 12*work(40), keys)
	}
}

const decidingRules = `
templates:
  mage:
    extends: pawn
    triggers:
      - name: rotation
        becomes: not stacks(gcd) and not stacks(casting)
        every: 100ms
        do:
          - use self never
          - else use self curse victim=Foes when not stacks(cursed@Foes)
          - else use self chain
          - else use self cleanse when stacks(charm) > 2
          - else use self bolt victim=Foes by random()
      - {after: use spell, priority: 2, do: [Count += 1, apply self charm]}
      - {before: apply cursed, as: caster, do: [$seconds += 1, refuse when chance(0.2)]}
      - {after: end harm, as: caster, do: Seen += 1}
      - {after: take, as: attacker, echo: true, when: $amount > 2, do: do target take attacker=self $amount=$amount / 2}
effects:
  gcd: {duration: 500ms}
  swing: {every: 1 / Haste, do: "Health@Foes += pick(1, 2, 3) * (1 + $index) when not same(Foes, self) limit 2"}
  charm: {duration: 9s, max_stacks: 4 + Rank}
  cursed: {labels: harm, duration: $seconds, params: {seconds: 3}, every: 1s, first: 0, do: do self take attacker=caster $amount=1}
abilities:
  spell: {labels: spell, on_use: apply self gcd}
  never: {requires: Rank > 5}
  curse: {extends: spell, per: victim, cooldown: 2s, do: apply victim cursed caster=self}
  chain: {extends: spell, cooldown: 3s, charges: 2 + Rank, do: do Foes take attacker=self $amount=8 / (1 + $index) by -Health@Foes limit 2 times 2}
  cleanse: {extends: spell, do: [remove self charm random 1, remove self charm newest 1]}
  bolt: {extends: spell, cast: 700ms, do: [Health@victim += 30, then Mana = Health@victim]}
`

func newDecidingScene(t *testing.T) *scene {
	s := newStory(t, decidingRules)
	s.play("spawn m mage", "link m Foes z x y", "apply m swing")
	return s
}

func TestRulesThatDecideGiveTheSameBitsHoweverTheyAreInterrupted(t *testing.T) {
	tell(t, decidingRules, `
spawn m mage
link m Foes z x y
apply m swing
tick 1234ms
tick 3s
base m Haste 1.7
tick 7777ms
despawn x
tick 10s
expect m Count > 20 and Seen > 3 is 1`)

	whole, sliced := newDecidingScene(t), newDecidingScene(t)
	whole.tick(30 * time.Second)
	for range 1000 {
		sliced.tick(30 * time.Millisecond)
	}
	require.Equal(t, whole.Checksum(), sliced.Checksum())
}

func TestRulesThatDecideAllocateNothingOnceTheyAreUnderWay(t *testing.T) {
	s := newDecidingScene(t)
	var checkpoint gauge.Checkpoint
	play := func() error {
		_, err := s.Update(20 * time.Second)
		return err
	}
	for _, work := range []struct {
		name string
		do   func() error
	}{
		{"a fight", play},
		{"a rollback", func() error { return errors.Join(s.Checkpoint(&checkpoint), play(), s.Restore(&checkpoint), play()) }},
	} {
		do := func() {
			if err := work.do(); err != nil {
				t.Fatal(err)
			}
		}
		for range 20 {
			do()
		}
		require.Zero(t, testing.AllocsPerRun(10, do), work.name)
	}
}

func TestWhatWasStaleAtACheckpointIsNotComputedAgainAfterEachRestore(t *testing.T) {
	s := newScene(t, "templates: {knight: {attributes: {Strength: 1, Attack: Strength * 2}}}")
	knight := s.a("knight")
	s.set(knight, "Strength", 4)
	var start gauge.Checkpoint
	done(s.Checkpoint(&start))
	computed := s.Stats().Computed
	for range 3 {
		require.Equal(t, 8.0, knight.GetByName("Attack"))
		done(s.Restore(&start))
	}
	require.Equal(t, computed, s.Stats().Computed)
}

func TestAPreviewCostsWhatChangesHoweverLargeTheWorld(t *testing.T) {
	s := newStory(t, previewRules)
	s.crowd("knight", 2000)
	knight, ward := s.a("knight"), s.effect("ward")
	s.tick(0)
	tooltip := func() {
		forecast, err := s.Preview(func() error {
			_, err := knight.Apply(ward)
			return err
		})
		if err != nil || len(forecast.Changes) != 2 {
			t.Fatal(forecast, err)
		}
	}
	tooltip()
	computed := s.Stats().Computed
	const rounds = 100
	bytes := allocated(func() {
		for range rounds {
			tooltip()
		}
	})
	require.Less(t, bytes/rounds, 2048.0)
	require.Less(t, (s.Stats().Computed-computed)/rounds, 20)
}
