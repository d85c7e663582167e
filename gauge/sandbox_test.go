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
