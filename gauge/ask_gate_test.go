package gauge_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const gateRules = `
effects:
  beat: {every: 1s, do: Count += 1}
  fight: {duration: 6s}
  rage: {every: 1s, stacking: stack, max_stacks: 99, do: $stacks += 1}
`

// secondsAsked runs a gate on the entity a of a story, and returns when that has asked. It stops once the formula is true.
func secondsAsked(s *scene, formula string, countdown int, dt time.Duration) (seconds []float64) {
	a, _ := s.ByOwner("a")
	awaited := ok(s.CompileExpression(formula))
	ok(s.UpdateUntil(dt, awaited.Gate(a, &countdown, func(passed time.Duration) bool {
		seconds = append(seconds, passed.Seconds())
		x, _ := awaited.Eval(a)
		return x != 0
	})))
	return seconds
}

func TestAGateOnlyAsksAtTheStartAndWhereItsFormulaIsTrueOrFails(t *testing.T) {
	for formula, want := range map[string][]float64{
		"Count >= 7":                     {0, 7},
		"not stacks(fight)":              {0, 6},
		"stacks(rage) == 4":              {0, 3},
		"stacks(rage) > 2 and Count > 5": {0, 6},
		"Health@Foes < 1000":             {0},
		"Count < 0":                      {0},
		"$limit < Count":                 {0, 1, 2, 3, 4, 5, 6, 7, 8},
		"0 * sqrt(6 - Count)":            {0, 7, 8},
	} {
		s := newStory(t, gateRules)
		s.play("apply a beat", "apply a fight", "apply a rage")
		require.Equal(t, want, secondsAsked(s, formula, 100, 8*time.Second), formula)
	}
}

func TestAGateAsksOnceItsCountdownHasRunOut(t *testing.T) {
	s := newStory(t, gateRules)
	s.play("apply a beat")
	require.Equal(t, []float64{0, 4, 5}, secondsAsked(s, "Count < 0", 5, 5*time.Second))
}

func TestReportsComeAtTheirMomentThoughAGateSparesThat(t *testing.T) {
	s := newStory(t, "effects: {fault: {duration: 2s, on_end: Count /= Seen}, fight: {duration: 6s}}")
	s.play("apply a fault", "apply a fight")
	var reported []time.Duration
	s.SetReportHandler(func(gauge.Report) { reported = append(reported, s.Now()) })
	secondsAsked(s, "not stacks(fight)", 100, time.Minute)
	require.Equal(t, []time.Duration{2 * time.Second}, reported)
}

func TestTwoGatesInOneUpdateBothHearOfStacks(t *testing.T) {
	s := newStory(t, gateRules)
	s.play("apply a rage")
	a, _ := s.ByOwner("a")
	countdown := 100
	isUnderWay := func(passed time.Duration) bool { return passed > 0 }
	never := ok(s.CompileExpression("stacks(rage) > 500")).Gate(a, &countdown, isUnderWay)
	soon := ok(s.CompileExpression("stacks(rage) > 5")).Gate(a, &countdown, isUnderWay)
	require.Equal(t, 5*time.Second, ok(s.UpdateUntil(time.Minute, func(passed time.Duration) bool { return never(passed) || soon(passed) })))
}
