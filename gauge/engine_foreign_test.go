package gauge_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestAnotherEnginesHandlesAndInstancesMeanNothing(t *testing.T) {
	// Both engines are built alike, so that their handles would hold the same numbers.
	build := func() (*world, gauge.Attributes, gauge.Handle, gauge.Instance) {
		w := newWorld(t)
		a := w.spawn(nil)
		return w, a, w.add(a, "ring", "A += 1"), w.apply(a, w.MustEffect(gauge.EffectSpec{Name: "buff", Modifiers: w.modifiers("A += 10")}))
	}
	w, a, handle, instance := build()
	_, _, foreignHandle, foreignInstance := build()
	for _, a := range []gauge.Attributes{w.Sandbox().Of(a), a} {
		require.False(t, a.SetEnabled(foreignHandle, false))
		require.False(t, a.Remove(foreignHandle))
		require.False(t, a.End(foreignInstance))
		require.Equal(t, 11.0, a.GetByName("A"))
		require.True(t, a.Remove(handle) && a.End(instance), "the engine's own work, in its sandboxes too")
	}
}

func TestRulesKeepWhatATagDefinedInGoImplies(t *testing.T) {
	w, other := newWorld(t), gauge.New()
	for _, tag := range [][]string{{"ELEMENTAL"}, {"COLD", "ELEMENTAL"}, {"FROSTBITE", "COLD", "MELEE"}} {
		_, err := w.Tags().Define(tag[0], tag[1:]...)
		require.NoError(t, err)
	}
	require.NoError(t, w.LoadRules(w.Rules()), "an engine takes its own rules")
	require.NoError(t, other.LoadRules(w.Rules()))
	for _, name := range w.Tags().Names() {
		mask, err := other.Tags().Parse(name)
		require.NoError(t, err)
		require.Equal(t, w.mask(name), mask, name)
	}
}
