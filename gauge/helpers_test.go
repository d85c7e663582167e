package gauge_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// A world is an engine with shorthands that fail the test on any error.
type world struct {
	*gauge.Engine
	t       testing.TB
	reports []gauge.Report
}

func newWorld(t testing.TB) *world {
	w := &world{Engine: gauge.New(), t: t}
	w.SetReportHandler(func(r gauge.Report) { w.reports = append(w.reports, r) })
	require.NoError(t, w.LoadRules(gauge.Rules{Tags: []gauge.Tag{{Name: "FIRE"}, {Name: "MELEE"}, {Name: "PHYSICAL"}}}))
	return w
}

func base(name string, x float64) gauge.Attribute {
	return gauge.Attribute{Name: name, Base: gauge.Number(x)}
}

func formula(name, text string) gauge.Attribute { return gauge.Attribute{Name: name, Formula: text} }

func pool(name, maximum string, policy gauge.Pool) gauge.Attribute {
	return gauge.Attribute{Name: name, Min: gauge.Number(0), Max: gauge.Formula(maximum), Pool: policy}
}

func (w *world) template(name string, attributes ...gauge.Attribute) *gauge.Template {
	w.t.Helper()
	require.NoError(w.t, w.LoadRules(gauge.Rules{Templates: []gauge.TemplateSpec{{Name: name, Attributes: attributes}}}))
	t, _ := w.Template(name)
	return t
}

func (w *world) spawn(t *gauge.Template) gauge.Attributes {
	w.t.Helper()
	a, err := w.Spawn(t)
	require.NoError(w.t, err)
	return a
}

func (w *world) owned(owner string, t *gauge.Template) gauge.Attributes {
	w.t.Helper()
	a := w.spawn(t)
	require.NoError(w.t, a.SetOwner(owner))
	return a
}

func (w *world) modifiers(lines ...string) (all []gauge.Modifier) {
	w.t.Helper()
	for _, line := range lines {
		m, err := gauge.ParseModifier(line)
		require.NoError(w.t, err)
		all = append(all, m)
	}
	return all
}

func (w *world) add(a gauge.Attributes, source string, lines ...string) (last gauge.Handle) {
	w.t.Helper()
	for _, m := range w.modifiers(lines...) {
		var err error
		last, err = a.Add(source, m)
		require.NoError(w.t, err)
	}
	return last
}

func (w *world) set(a gauge.Attributes, name string, x float64) {
	w.t.Helper()
	require.NoError(w.t, a.SetBaseByName(name, x))
}

func (w *world) link(a gauge.Attributes, alias string, sources ...gauge.Attributes) {
	w.t.Helper()
	require.NoError(w.t, a.Link(w.ID(alias), sources...))
}

// lines returns an instant without a name. Its lines are parted by semicolons.
func (w *world) lines(text string) *gauge.Instant {
	return w.MustInstant(gauge.InstantSpec{Lines: strings.Split(text, ";")})
}

func (w *world) do(a gauge.Attributes, lines string, args ...gauge.Arg) []gauge.Write {
	w.t.Helper()
	writes, err := a.Do(w.lines(lines), args...)
	require.NoError(w.t, err)
	return writes
}

func (w *world) apply(a gauge.Attributes, fx *gauge.Effect, args ...gauge.Arg) gauge.Instance {
	w.t.Helper()
	instance, err := a.Apply(fx, args...)
	require.NoError(w.t, err)
	return instance
}

func (w *world) tick(dt time.Duration) int {
	w.t.Helper()
	n, err := w.Update(dt)
	require.NoError(w.t, err)
	require.NoError(w.t, w.CheckGraph())
	require.Zero(w.t, w.Stats().Stale)
	return n
}

func (w *world) mask(text string) tags.Mask {
	w.t.Helper()
	mask, err := w.Tags().Parse(text)
	require.NoError(w.t, err)
	return mask
}

func (w *world) expect(a gauge.Attributes, text string, want float64) {
	w.t.Helper()
	got, err := a.Eval(text)
	require.NoError(w.t, err)
	require.Equal(w.t, want, got, text)
	require.NoError(w.t, w.CheckGraph())
}
