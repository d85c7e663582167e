package gauge_test

import (
	"bytes"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// scripted returns a scene in which the effect "script" calls fn before each hit, and then notes 1.
func scripted(t *testing.T, fn func(*scene, *gauge.Firing)) (*scene, gauge.Attributes) {
	s := newScene(t, `instants: {hit: [Health -= $amount, do self note $n=2]}`)
	require.NoError(t, s.DefineTriggerFunc("custom", func(f *gauge.Firing) { fn(s, f) }))
	s.load(`effects: {script: {params: {own: 5}, triggers: [{before: hit, do: [custom, do self note $n=1]}]}}`)
	a := s.named("ada", "unit")
	s.give(a, "script")
	return s, a
}

func TestAGoTriggerSeesItsRunAndMayChangeIt(t *testing.T) {
	var holder, attacker gauge.Attributes
	s, a := scripted(t, func(s *scene, f *gauge.Firing) {
		holder, attacker = f.Entity(), f.Role(s.ID("attacker"))
		require.Equal(t, s.mask("FIRE"), f.Query())
		require.False(t, f.Role(s.ID("nobody")).Alive())
		require.NoError(t, f.SetParam(s.ID("amount"), f.Param(s.ID("amount"))-f.Param(s.ID("own"))+f.Param(s.ID("unknown"))))
		require.NoError(t, f.SetParam(s.ID("own"), 6))
	})
	b := s.a("unit")
	s.run(a, "hit", s.param("amount", 30), s.role("attacker", b), gauge.Under(s.mask("FIRE")))
	require.Equal(t, []gauge.Attributes{a, b}, []gauge.Attributes{holder, attacker})
	s.expect(a, "Health", 75)
	require.Equal(t, 6.0, a.Effects()[0].Params["own"])
}

func TestAGoTriggerMayCallTheEngineButNotFireItself(t *testing.T) {
	s, a := scripted(t, func(s *scene, f *gauge.Firing) {
		s.add(f.Entity(), "gift", "Armor += 1")
		s.run(f.Entity(), "hit", s.param("amount", 1))
		for range 300 { // enough for the engine's arrays to move
			s.give(s.a("unit"), "script")
		}
		require.Equal(t, 30.0, f.Param(s.ID("amount")))
	})
	writes := s.run(a, "hit", s.param("amount", 30))
	require.Equal(t, 69.0, writes[0].After)
	s.expect(a, "Trace * 10 + Armor", 2121)
}

func TestAGoTriggerMayEndItsEffectOrDespawnItsHolder(t *testing.T) {
	s, a := scripted(t, func(_ *scene, f *gauge.Firing) { f.Entity().Dispel("script") })
	s.run(a, "hit", s.param("amount", 30))
	s.expect(a, "Trace * 100 + Health", 1270)

	var heir gauge.Attributes
	s, a = scripted(t, func(s *scene, f *gauge.Firing) {
		require.NoError(t, f.Entity().Despawn())
		heir = s.a("unit")
		require.Error(t, f.SetParam(s.ID("own"), 1))
	})
	s.run(a, "hit", s.param("amount", 30))
	require.False(t, a.Alive())
	s.expect(heir, "Trace * 1000 + Health", 100)
	s.tick(time.Second)
}

func TestAPanicInAGoTriggerIsReportedAndTheRunGoesOn(t *testing.T) {
	s, a := scripted(t, func(*scene, *gauge.Firing) { panic("oops") })
	s.run(a, "hit", s.param("amount", 30))
	require.Contains(t, s.reported(gauge.ErrPanic), "oops")
	s.expect(a, "Health", 70)
	s.tick(time.Second)
}

func TestAGoTriggerCannotReplaceTheStateUnderItsRun(t *testing.T) {
	var checkpoint gauge.Checkpoint
	var save bytes.Buffer
	var errs []error
	s, a := scripted(t, func(s *scene, _ *gauge.Firing) {
		_, updating := s.Update(time.Second)
		_, loading := s.LoadSnapshot(&save)
		errs = []error{updating, loading, s.Restore(&checkpoint), s.LoadRules(s.Rules())}
	})
	require.NoError(t, s.Checkpoint(&checkpoint))
	require.NoError(t, s.SaveSnapshot(&save))
	s.run(a, "hit", s.param("amount", 30))
	require.Len(t, errs, 4)
	for _, err := range errs {
		require.ErrorIs(t, err, gauge.ErrBusy)
	}
	s.expect(a, "Health", 70)
}

func TestAGoTriggerCannotSetAParameterToWhatIsNotFinite(t *testing.T) {
	s, a := scripted(t, func(s *scene, f *gauge.Firing) {
		require.ErrorIs(t, f.SetParam(s.ID("own"), math.NaN()), gauge.ErrNotFinite)
		require.ErrorIs(t, f.SetParam(s.ID("amount"), math.Inf(1)), gauge.ErrNotFinite)
	})
	s.run(a, "hit", s.param("amount", 30))
	s.expect(a, "Health", 70)
	require.Equal(t, 5.0, a.Effects()[0].Params["own"])
}

func TestAnEndlessChainThroughAGoTriggerEnds(t *testing.T) {
	s, a := scripted(t, func(s *scene, _ *gauge.Firing) {
		next := s.a("unit")
		_, _ = next.Apply(s.effect("script"))
		_, _ = next.Do(s.instant("hit"), s.param("amount", 1))
	})
	s.run(a, "hit", s.param("amount", 1))
	s.reported(gauge.ErrLimit)
	require.LessOrEqual(t, s.Stats().Entities, 101)
}
