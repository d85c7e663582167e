package bench

import (
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	gaugeecs "github.com/archegauge/arche-gauge/ecs"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
	"github.com/archegauge/arche-gauge/tags"
)

// A world is an arche world with the plugin and the rules of testdata/rules.yaml.
type world struct {
	*gaugeecs.Plugin
	b   *testing.B
	ecs *ecs.World

	strength, maxHealth, damage gauge.ID
	melee                       tags.Mask // the Damage query
}

func newWorld(b *testing.B) *world {
	arche := ecs.NewWorld()
	w := &world{Plugin: gaugeecs.Install(&arche), b: b, ecs: &arche}
	w.SetReportHandler(func(r gauge.Report) { b.Error(r) })
	require.NoError(b, rules.Load(w.Engine, rules.Files("testdata/rules.yaml")))
	w.strength, w.maxHealth, w.damage, w.melee = w.ID("Strength"), w.ID("MaxHealth"), w.ID("Damage"), w.mask("PHYSICAL|MELEE")
	b.ReportAllocs()
	return w
}

func (w *world) mask(text string) tags.Mask {
	mask, err := w.Tags().Parse(text)
	require.NoError(w.b, err)
	return mask
}

func (w *world) template(name string) *gauge.Template {
	t, ok := w.Template(name)
	require.True(w.b, ok)
	return t
}

func (w *world) spawn(name string, n int, components ...ecs.ID) []gauge.Attributes {
	all, template := make([]gauge.Attributes, n), w.template(name)
	for i := range all {
		var err error
		_, all[i], err = w.Spawn(template, components...)
		w.check(err)
		if name == "sheet" {
			all[i].Query(w.damage, w.melee)
		}
	}
	w.update()
	return all
}

// check is cheap enough for a timed loop.
func (w *world) check(err error) {
	if err != nil {
		w.b.Fatal(err)
	}
}

func (w *world) update() {
	_, err := w.Update(0)
	w.check(err)
}

// agree compares a sheet with the hand-written one.
func (w *world) agree(a gauge.Attributes, hand handSheet) {
	for formula, want := range hand.values() {
		got, err := a.Eval(formula)
		w.check(err)
		require.InEpsilon(w.b, want, got, 1e-12, formula)
	}
}

// agreeCurrent compares some of many sheets, after making sure that Update left nothing for the reads to do.
func (w *world) agreeCurrent(sheets []gauge.Attributes, hand func(i int) handSheet) {
	require.Zero(w.b, w.Stats().Stale)
	for i := 0; i < len(sheets); i += 1 + len(sheets)/500 {
		w.agree(sheets[i], hand(i))
	}
}

// input is never the same twice in a row.
func input(i int) float64 { return float64(10 + i&31) }

// inputs returns a function that gives n values for an iteration, each unlike the iteration before.
func inputs(n int) func(iteration int) []float64 {
	all := make([]float64, n+32)
	for i := range all {
		all[i] = input(i)
	}
	return func(iteration int) []float64 { return all[iteration&31:][:n] }
}

func perEntity(b *testing.B, entities int) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(entities), "ns/entity")
}
