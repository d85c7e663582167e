package gauge_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestRealHandlesWorkInASandbox(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("t", base("A", 10)))
	w.add(a, "x", "A += 100")
	ring := w.add(a, "x", "A += 1")
	buff := w.apply(a, w.MustEffect(gauge.EffectSpec{Name: "buff", Modifiers: w.modifiers("A += 1000")}))
	twin := w.Sandbox().Of(a)
	require.True(t, twin.Remove(ring))
	require.True(t, twin.End(buff))
	require.False(t, a.Remove(w.add(twin, "x", "A += 5")))
	w.expect(twin, "A", 115)
	w.expect(a, "A", 1111)
	require.ErrorContains(t, twin.Link(w.ID("Up"), a), "another engine or sandbox")
}

func TestSandboxGivesTheSameAnswerInAnyOrderOfCopying(t *testing.T) {
	w := newWorld(t)
	caster, target := w.spawn(nil), w.spawn(nil)
	aura := w.MustEffect(gauge.EffectSpec{Name: "aura", EndsWith: "caster", Modifiers: w.modifiers("A += 4")})
	w.apply(target, aura, gauge.Role(w.ID("caster"), caster))
	sandbox := w.Sandbox()
	require.NoError(t, sandbox.Of(caster).Despawn())
	w.expect(sandbox.Of(target), "A", 0)
}

func TestGoFunctionInASandboxCannotWriteToTheRealEntity(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(nil)
	var err error
	addFunc(w, a, "A", func(r *gauge.Reader) float64 { err = r.Entity().SetBaseByName("B", 1); return 1 })
	w.expect(w.Sandbox().Of(a), "A", 1)
	require.ErrorIs(t, err, gauge.ErrBusy)
}

func TestANewSandboxRunsTheOnEndOfAnEffectWhoseRoleHasJustDied(t *testing.T) {
	w := newWorld(t)
	var second gauge.Attributes
	got := -1.0
	require.NoError(t, w.DefineTriggerFunc("ask", func(*gauge.Firing) { got = w.Sandbox().Of(second).GetByName("Ended") }))
	require.NoError(t, w.LoadRules(gauge.Rules{
		Instants:  []gauge.InstantSpec{{Name: "ping", Lines: []string{"Pings += 1"}}},
		Templates: []gauge.TemplateSpec{{Name: "asker", Triggers: []gauge.Trigger{{After: "ping", Do: []string{"ask"}}}}},
		Effects:   []gauge.EffectSpec{{Name: "aura", EndsWith: "caster", OnEnd: []string{"Ended += 1", "do self ping"}}},
	}))
	asker, _ := w.Template("asker")
	aura, _ := w.Effect("aura")
	caster, first := w.spawn(nil), w.spawn(asker)
	second = w.spawn(nil)
	w.apply(first, aura, gauge.Role(w.ID("caster"), caster))
	w.apply(second, aura, gauge.Role(w.ID("caster"), caster))
	require.NoError(t, caster.Despawn())
	require.Equal(t, 1.0, got)
}
