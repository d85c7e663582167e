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

// A pathProbe gives each run a route of its own, and notes the names that led to each write and roll.
type pathProbe struct {
	paths []string
	seen  []string
}

func (p *pathProbe) Began(run *gauge.RunStart) gauge.Route {
	from := run.Cause
	if from == 0 {
		from = run.Origin
	}
	p.paths = append(p.paths, p.paths[from]+"/"+run.Site.Name+"."+run.Site.Part)
	return gauge.Route(len(p.paths) - 1)
}

func (p *pathProbe) Wrote(route gauge.Route, w *gauge.Write) {
	p.seen = append(p.seen, fmt.Sprint(p.paths[route], " wrote ", w.Before, w.Wanted, w.After))
}

func (p *pathProbe) Rolled(route gauge.Route, roll *gauge.RollSite, _ gauge.Attributes, x float64) {
	p.seen = append(p.seen, fmt.Sprint(p.paths[route], " ", roll.Text, " ", x))
}

func (p *pathProbe) Held(site *gauge.Site, a gauge.Attributes, change int) {
	p.seen = append(p.seen, fmt.Sprint(a.Owner(), " holds ", site.Name, " ", change))
}

func TestAProbeFollowsEachWriteBackToTheUseThatLedToIt(t *testing.T) {
	s := newStory(t, `
effects:
  burn: {duration: 1s, every: 1s, do: do self take $amount=150}
abilities:
  ignite: {cost: {Mana: 20}, cast: 1s, do: apply victim burn when chance(1)}
`)
	probe := &pathProbe{paths: []string{""}}
	s.SetProbe(probe)
	s.preview(func() { s.play("use a ignite victim=x", "tick 5s") })
	s.play("use a ignite victim=x", "tick 5s")
	s.SetProbe(nil)
	s.play("do a take $amount=1")
	require.Equal(t, []string{
		"/ignite.on_use wrote 50 30 30",
		"x holds burn 1",
		"/ignite.on_use/ignite.do chance(1) 1",
		"/ignite.on_use/ignite.do/burn.on_apply/burn.do/take. wrote 100 -50 0",
		"x holds burn -1",
	}, probe.seen)
}

func TestAnInstantListsTheRolesAndParametersThatItNeeds(t *testing.T) {
	s := newStory(t, "instants: {hit: [$damage = $power * Rank@attacker, do victim take $amount=$damage + $index times $hits]}")
	require.ElementsMatch(t, []string{"attacker", "victim"}, s.instant("hit").Roles())
	require.ElementsMatch(t, []string{"power", "hits"}, s.instant("hit").Params())
}
