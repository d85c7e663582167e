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

// gateOn returns the gate of a formula on the entity a of a story.
func gateOn(s *scene, formula string) func(time.Duration) bool {
	a, _ := s.ByOwner("a")
	return ok(s.CompileExpression(formula)).Gate(a)
}

func TestAGateStopsWhereItsFormulaIsFirstTrueOrFails(t *testing.T) {
	for formula, want := range map[string]float64{
		"Count >= 7":                     7,
		"not stacks(fight)":              6,
		"stacks(fight)":                  0,
		"stacks(rage) == 4":              3,
		"stacks(rage) > 2 and Count > 5": 6,
		"Count < 0":                      8,
		"$limit < Count":                 0,
		"0 * sqrt(6 - Count)":            7,
	} {
		s := newStory(t, gateRules)
		s.play("apply a beat", "apply a fight", "apply a rage")
		require.Equal(t, want, ok(s.UpdateUntil(8*time.Second, gateOn(s, formula))).Seconds(), formula)
	}
}

func TestAGateOfAnotherEngineStopsAtOnce(t *testing.T) {
	s, other := newStory(t, gateRules), newStory(t, gateRules)
	a, _ := s.ByOwner("a")
	foreign := ok(other.CompileExpression("Count > 100"))
	require.Zero(t, ok(s.UpdateUntil(time.Minute, foreign.Gate(a))))
}

func TestAGateSeesWhatARestoreHasChangedThoughItIsNotAskedAtTheStart(t *testing.T) {
	s := newStory(t, gateRules)
	s.play("apply a beat")
	var beforeTheFight gauge.Checkpoint
	require.NoError(t, s.Checkpoint(&beforeTheFight))
	s.play("apply a fight")
	isOver := gateOn(s, "not stacks(fight)")
	afterTheStart := func(passed time.Duration) bool { return passed > 0 && isOver(passed) }
	require.Equal(t, 3*time.Second, ok(s.UpdateUntil(3*time.Second, afterTheStart)))

	require.NoError(t, s.Restore(&beforeTheFight))
	require.Equal(t, time.Second, ok(s.UpdateUntil(3*time.Second, afterTheStart)))
}

func TestReportsComeAtTheirMomentThoughAGateEvaluatesNothingThere(t *testing.T) {
	s := newStory(t, "effects: {fault: {duration: 2s, on_end: Count /= Seen}, fight: {duration: 6s}}")
	s.play("apply a fault", "apply a fight")
	var reported []time.Duration
	s.SetReportHandler(func(gauge.Report) { reported = append(reported, s.Now()) })
	ok(s.UpdateUntil(time.Minute, gateOn(s, "not stacks(fight)")))
	require.Equal(t, []time.Duration{2 * time.Second}, reported)
}

func TestTwoGatesInOneUpdateBothHearOfStacks(t *testing.T) {
	s := newStory(t, gateRules)
	s.play("apply a rage")
	never, soon := gateOn(s, "stacks(rage) > 500"), gateOn(s, "stacks(rage) > 5")
	require.Equal(t, 5*time.Second, ok(s.UpdateUntil(time.Minute, func(passed time.Duration) bool { return never(passed) || soon(passed) })))
}

func TestAGateIsAlsoRightBetweenUpdates(t *testing.T) {
	s := newStory(t, gateRules)
	isOver := gateOn(s, "not stacks(fight)")
	require.True(t, isOver(0))

	var peace gauge.Checkpoint
	require.NoError(t, s.Checkpoint(&peace))
	s.play("apply a fight")
	require.Equal(t, time.Second, ok(s.UpdateUntil(time.Second, isOver)))
	require.NoError(t, s.Restore(&peace))
	require.True(t, isOver(0))
}
