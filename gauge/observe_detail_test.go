package gauge_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// logOf returns what f makes of each run that some lines of a script set off, but for what it leaves blank.
func (s *scene) logOf(lines string, f func(gauge.Run) string) (texts []string) {
	s.t.Helper()
	defer s.OnRun(func(run gauge.Run) {
		if text := f(run); text != "" {
			texts = append(texts, text)
		}
	})()
	s.play(lines)
	s.DeliverRuns()
	return texts
}

func TestTheLogShowsARefusalWithItsReasonAndFoldsItsRepeats(t *testing.T) {
	s := newStory(t, `
effects:
  ward: {immune: poison, triggers: [{name: parry, before: apply hex, do: refuse}]}
  poison: {}
  hex: {}
abilities:
  nuke: {cost: {Mana: 99}}
`)
	s.play("apply a ward")
	var reasons []string
	log := s.logOf("do a: use self nuke times 3; apply self poison; use self nuke; apply self hex", func(run gauge.Run) string {
		if run.Trigger != "" {
			return "trigger " + run.Trigger
		}
		if run.Part != "refused" {
			return ""
		}
		reasons = append(reasons, run.Refusal)
		return fmt.Sprint(run.Kind, " ", run.Name, " ", run.Repeats, run.Cancelled)
	})
	require.ElementsMatch(t, []string{"ability nuke 3 false", "effect poison 0 false", "trigger parry", "effect hex 0 true"}, log)
	require.Contains(t, reasons[0], "Mana")
	require.Contains(t, reasons[1], "immun")
}

func TestTracedLinesSayWhatTheyReadAndWhetherTheyHappened(t *testing.T) {
	s := newStory(t, "instants: {grade: [Seen = 3 when Health > 200, else Seen = Mana / 10, else Seen = 1]}")
	var lines []gauge.LineTrace
	keep := func(run gauge.Run) string {
		lines = nil
		for _, line := range run.Lines {
			line.Values = append([]gauge.NamedValue(nil), line.Values...)
			lines = append(lines, line)
		}
		return ""
	}
	require.False(t, s.TraceLines(true))
	s.logOf("do a grade", keep)
	require.Equal(t, []gauge.LineTrace{
		{Text: "Seen = 3 when Health > 200", Values: []gauge.NamedValue{{Name: "Health", Value: 100}}},
		{Text: "else Seen = Mana / 10", Values: []gauge.NamedValue{{Name: "Mana", Value: 50}}, Happened: true},
	}, lines)
	require.True(t, s.TraceLines(false))
	s.logOf("do a grade", keep)
	require.Empty(t, lines)
}

func TestAnInstantListsTheRolesAndParametersThatItNeeds(t *testing.T) {
	s := newStory(t, "instants: {hit: [$damage = $power * Rank@attacker, do victim take $amount=$damage + $index times $hits]}")
	require.ElementsMatch(t, []string{"attacker", "victim"}, s.instant("hit").Roles())
	require.ElementsMatch(t, []string{"power", "hits"}, s.instant("hit").Params())
}

func TestTheLogFoldsOnlyRefusalsWithTheSameRolesAndQuery(t *testing.T) {
	s := newStory(t, "abilities: {zap: {requires: Count@victim > 0}}")
	s.play("spawn witch", "spawn hag", "link a Foes witch hag")
	log := s.logOf("do a: use self zap victim=Foes limit 2 times 3; use self zap{FIRE} victim=Foes", func(run gauge.Run) string {
		if run.Part != "refused" {
			return ""
		}
		return fmt.Sprint(run.Roles[0].Entity.Owner(), " ", run.Repeats, run.Query != 0)
	})
	require.Equal(t, []string{"witch 2 false", "hag 2 false", "witch 0 true"}, log)
}
