package bench

import (
	"iter"
	"math"
	"testing"
	"time"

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
	dt  time.Duration // of each update

	strength, maxHealth, damage gauge.ID
	melee                       tags.Mask // the Damage query
}

func newWorld(b *testing.B) *world {
	w := loadWorld(b, "testdata/rules.yaml")
	w.findSheet()
	return w
}

// loadWorld returns a world with other rules.
func loadWorld(b *testing.B, file string) *world {
	arche := ecs.NewWorld()
	w := &world{Plugin: gaugeecs.Install(&arche), b: b, ecs: &arche}
	w.SetReportHandler(func(r gauge.Report) { b.Error(r) })
	require.NoError(b, rules.Load(w.Engine, rules.Files(file)))
	b.ReportAllocs()
	return w
}

func (w *world) findSheet() {
	w.strength, w.maxHealth, w.damage, w.melee = w.ID("Strength"), w.ID("MaxHealth"), w.ID("Damage"), w.mask("PHYSICAL|MELEE")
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

func (w *world) effect(name string) *gauge.Effect {
	fx, ok := w.Effect(name)
	require.True(w.b, ok)
	return fx
}

func (w *world) spawn(name string, n int, components ...ecs.ID) []gauge.Attributes {
	return w.spawnInTurn([]*gauge.Template{w.template(name)}, n, components...)
}

// spawnInTurn spawns n entities, and has each that is a sheet ask the Damage query.
func (w *world) spawnInTurn(templates []*gauge.Template, n int, components ...ecs.ID) []gauge.Attributes {
	all := make([]gauge.Attributes, n)
	for i := range all {
		var err error
		_, all[i], err = w.Spawn(templates[i%len(templates)], components...)
		w.check(err)
		if w.melee != 0 && all[i].Has(w.maxHealth) {
			all[i].Query(w.damage, w.melee)
		}
	}
	_, err := w.Update(0)
	w.check(err)
	return all
}

func (w *world) modifier(line string) gauge.Modifier {
	m, err := gauge.ParseModifier(line)
	w.check(err)
	return m
}

func (w *world) add(a gauge.Attributes, source, line string) {
	_, err := a.Add(source, w.modifier(line))
	w.check(err)
}

// check is cheap enough for a timed loop.
func (w *world) check(err error) {
	if err != nil {
		w.b.Fatal(err)
	}
}

func (w *world) update() {
	_, err := w.Update(w.dt)
	w.check(err)
}

// agree compares a sheet with the hand-written one.
func (w *world) agree(a gauge.Attributes, hand handSheet) { w.agreeOn(a, hand.values()) }

// agreeOn compares the values of formulas on an entity with what they should be.
func (w *world) agreeOn(a gauge.Attributes, values map[string]float64) {
	for formula, want := range values {
		got, err := a.Eval(formula)
		w.check(err)
		if !(math.Abs(got-want) <= 1e-12*math.Abs(want)) {
			w.b.Fatalf("%s of %v is %v, not %v", formula, a, got, want)
		}
	}
}

// agreeCurrent compares some of many sheets, after making sure that Update left nothing for the reads to do.
func (w *world) agreeCurrent(sheets []gauge.Attributes, hand func(i int) handSheet) {
	require.Zero(w.b, w.Stats().Stale)
	for i := range sample(len(sheets)) {
		w.agree(sheets[i], hand(i))
	}
}

// sample returns up to 500 places, spread over n.
func sample(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); {
			i += 1 + n/500
		}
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
