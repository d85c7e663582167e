package gauge_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestRunsNestAHundredDeepAndThenAllThatIsPendingIsDropped(t *testing.T) {
	s := newScene(t, `
instants:
  dive: [Depth += 1, do self dive when Depth < Wanted, do self surface]
  surface: Back += 1
`)
	a := s.a("unit")
	s.set(a, "Wanted", 99)
	s.run(a, "dive")
	s.expect(a, "Depth * 1000 + Back", 99099)

	s.do(a, "Depth = 0; Back = 0; Wanted = 1000")
	s.run(a, "dive")
	require.Contains(t, s.reported(gauge.ErrLimit), "dive")
	s.expect(a, "Depth * 1000 + Back", 100000)
	s.run(a, "surface")
	s.expect(a, "Back", 1)
}

func TestOneCallSetsOffAtMostAMillionRuns(t *testing.T) {
	s := newScene(t, `instants: {split: [Runs += 1, do self split $n=$n - 1 when $n > 0, do self split $n=$n - 1 when $n > 0]}`)
	a := s.a("unit")
	s.run(a, "split", s.param("n", 40))
	require.Contains(t, s.reported(gauge.ErrLimit), "split")
	require.InDelta(t, 1_000_000, a.GetByName("Runs"), 1)

	s.set(a, "Runs", 0)
	s.run(a, "split", s.param("n", 3))
	s.expect(a, "Runs", 15)
}

func TestEffectsAndAbilitiesThatStartEachOtherEnd(t *testing.T) {
	s := newScene(t, `
effects:
  echo: {on_apply: apply self echo}
  phoenix: {on_end: [apply self phoenix, remove self phoenix]}
abilities:
  again: {do: use self again}
`)
	a := s.a("unit")
	s.give(a, "echo")
	s.reported(gauge.ErrLimit)
	require.True(t, a.End(s.give(a, "phoenix")))
	s.reported(gauge.ErrLimit)
	s.use(a, "again")
	s.reported(gauge.ErrLimit)
	s.tick(time.Second)
}

func TestRemovingAnEffectThatComesBackEnds(t *testing.T) {
	s := newScene(t, `effects: {weed: {on_end: [Pulled += 1, apply self weed]}}`)
	a := s.a("unit")
	s.give(a, "weed")
	require.Equal(t, 1, a.Dispel("weed"))
	s.do(a, "remove self weed")
	s.do(a, "stacks(weed) -= 1")
	s.expect(a, "Pulled * 10 + stacks(weed)", 31)
}

func TestAnEndlessChainInOnePeriodLeavesTheOthersAlone(t *testing.T) {
	s := newScene(t, `
instants: {forever: do self forever}
effects:
  broken: {duration: 2s, every: 1s, do: do self forever}
  sound: {every: 1s, do: do self note $n=1}
`)
	a := s.a("unit")
	s.do(a, "apply self broken; apply self sound")
	s.tick(3 * time.Second)
	s.reported(gauge.ErrLimit)
	s.expect(a, "Trace + stacks(broken)", 111)
}

func TestUpdateStopsAfterTenMillionUnforeseenEndings(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes some seconds")
	}
	s := newScene(t, `effects: {stuck: {duration: 1e-9, every: 1e-9, do: $remaining = 1e-9 * 2}}`)
	a := s.a("unit")
	s.give(a, "stuck")
	s.tick(time.Hour)
	s.reported(gauge.ErrLimit)
	require.InDelta(t, 10_000_000, int64(s.Now()), 2)
	a.Dispel("stuck")
	s.tick(time.Hour)
}

func TestTriggersThatFlipEachOtherStopAfterAHundredRounds(t *testing.T) {
	s := newScene(t, `
effects:
  seesaw:
    triggers:
      - {becomes: Up, do: [Up = 0, Flips += 1]}
      - {becomes: not Up, do: [Up = 1, Flips += 1]}
`)
	a := s.a("unit")
	s.give(a, "seesaw")
	s.reported(gauge.ErrLimit)
	require.InDelta(t, 100, a.GetByName("Flips"), 1)
	s.unchanged(func() { s.tick(0) }) // what was true at the limit is noted
}

func TestLinesGiveAnEntityAtMostTenThousandEffects(t *testing.T) {
	s := newScene(t, `effects: {mould: {every: 1s, do: apply self mould}}`)
	a := s.a("unit")
	s.give(a, "mould")
	s.tick(15 * time.Second)
	s.reported(gauge.ErrLimit)
	s.expect(a, "stacks(mould)", 10_000)
}

func TestARollHasAtMostTenThousandDice(t *testing.T) {
	s := newScene(t, `instants: {throw: "X = dice($n, 1)"}`)
	a := s.a("unit")
	s.run(a, "throw", s.param("n", 10_000))
	_, err := a.Do(s.instant("throw"), s.param("n", 10_001))
	require.ErrorIs(t, err, gauge.ErrLimit)
	s.expect(a, "X", 10_000)
}
