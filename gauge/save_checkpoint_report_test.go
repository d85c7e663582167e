package gauge_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
)

// In each of these, Swing is at fault while Speed is 0.
const halfwayRules = `
templates:
  division: {attributes: {Speed: 1, Swing: 2}, modifiers: [Swing /= Speed]}
  bounds: {attributes: {Speed: 1, Swing: {base: 1, min: 1, max: Speed}}}
  lookup: {attributes: {Speed: 1, Swing: swingAt(Speed)}}
`

// halfway calls test for each of those templates, with an entity whose Speed has just been set to 0.
func halfway(t *testing.T, test func(s *scene, a gauge.Attributes)) {
	for _, template := range []string{"division", "bounds", "lookup"} {
		t.Run(template, func(t *testing.T) {
			s := newScene(t, "")
			table := ok(expr.NewLookup(1, []expr.LookupRow{{Keys: []float64{1}, Value: 2}}))
			done(s.LoadRules(gauge.Rules{Lookups: []gauge.Lookup{{Name: "swingAt", Table: table}}}))
			s.load(halfwayRules)
			a := s.a(template)
			s.update()
			s.set(a, "Speed", 0)
			test(s, a)
		})
	}
}

func TestACheckpointReportsNothingOfAStateThatNobodyReads(t *testing.T) {
	halfway(t, func(s *scene, a gauge.Attributes) {
		done(s.Checkpoint(&gauge.Checkpoint{}))
		s.set(a, "Speed", 1)
		s.update()
		require.Empty(s.t, s.reports)
	})
}

func TestACheckpointSwallowsNoReport(t *testing.T) {
	for way, take := range map[string]func(s *scene){
		"plainly":  func(s *scene) { done(s.Checkpoint(&gauge.Checkpoint{})) },
		"silently": func(s *scene) { s.Silently(func() { done(s.Checkpoint(&gauge.Checkpoint{})) }) },
		"preview":  func(s *scene) { s.preview(s.update) },
	} {
		t.Run(way, func(t *testing.T) {
			halfway(t, func(s *scene, _ gauge.Attributes) {
				take(s)
				s.update()
				require.Len(s.t, s.reports, 1)
				s.reports = nil
			})
		})
	}
}
