package gauge_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
)

func TestUnusableRowsAreReportedAndSkipped(t *testing.T) {
	w := newWorld(t)
	spec := gauge.TemplateSpec{
		Name:       "sword",
		Attributes: []gauge.Attribute{base("A", 1), base("A", 2), formula("B", "flor(A)"), {Name: "C", Pool: gauge.PoolClamp}},
		Modifiers:  w.modifiers("A{FIER} += 1"),
	}
	a := w.spawn(w.MustTemplate(spec))
	require.Equal(t, []string{"A"}, a.Names())
	w.expect(a, "A", 1)
	require.Len(t, w.reports, 4)
	require.Equal(t, `sword: A: unknown tag "FIER" (did you mean FIRE?); the row is skipped`, w.reports[3].String())

	var problems gauge.Problems
	require.ErrorAs(t, newWorld(t).LoadRules(gauge.Rules{Templates: []gauge.TemplateSpec{spec}}), &problems)
	require.Len(t, problems, 4)
	require.Equal(t, []string{"templates", "0", "attributes", "2", "formula"}, problems[1].Path)
}

func TestStrictTemplateCountsWhatItDrops(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.MustTemplate(gauge.TemplateSpec{Name: "t", Strict: true, Attributes: []gauge.Attribute{base("Speed", 1)}}))
	require.ErrorContains(t, a.SetBaseByName("Sped", 1), "did you mean Speed?")
	mixed := w.modifiers("Speed += 1", "Mana += 1")
	set, err := w.CompileSet(mixed...)
	require.NoError(t, err)
	require.ErrorIs(t, a.AddSet("x", set), gauge.ErrStrict)
	w.expect(a, "Speed", 1)
	w.apply(a, w.MustEffect(gauge.EffectSpec{Name: "fx", Modifiers: mixed}))
	w.expect(a, "Speed", 2)
	require.Equal(t, 2, a.Dropped())
	require.False(t, a.Has(w.ID("Mana")))
}

func TestChildReplacesAttributesAndAddsModifiers(t *testing.T) {
	w := newWorld(t)
	require.NoError(t, w.LoadRules(gauge.Rules{Templates: []gauge.TemplateSpec{
		{Name: "child", Extends: "parent", Attributes: []gauge.Attribute{base("A", 100)}, Modifiers: w.modifiers("A += 10")},
		{Name: "parent", Attributes: []gauge.Attribute{{Name: "A", Max: gauge.Number(5)}}, Modifiers: w.modifiers("A += 1")},
	}}))
	child, _ := w.Template("child")
	w.expect(w.spawn(child), "A", 111)

	_, err := w.DefineTemplate(gauge.TemplateSpec{Name: "parent", Extends: "child"})
	require.ErrorContains(t, err, "extends itself")
	line := []gauge.TemplateSpec{{Name: "t0"}}
	for i := range gauge.MaxExtends + 1 {
		line = append(line, gauge.TemplateSpec{Name: fmt.Sprint("t", i+1), Extends: fmt.Sprint("t", i)})
	}
	require.ErrorIs(t, w.CheckRules(gauge.Rules{Templates: line}), gauge.ErrLimit)
	require.NoError(t, w.CheckRules(gauge.Rules{Templates: line[:len(line)-1]}))
}

func TestRemovingTemplateModifiersAffectsOneEntity(t *testing.T) {
	w := newWorld(t)
	template := w.MustTemplate(gauge.TemplateSpec{
		Name: "t", Attributes: []gauge.Attribute{formula("A", "100")}, Modifiers: w.modifiers("A += 1", "A += 1", "A{FIRE} += 5", "A more 1"),
	})
	a, other := w.spawn(template), w.spawn(template)
	w.add(a, "ring", "A += 20")
	require.True(t, a.RemoveEqual(gauge.Flat("A", 1)))
	w.expect(a, "A", 242)
	require.NoError(t, a.ResetBase(w.ID("A"), 3))
	w.expect(a, "A{FIRE}", 216)
	require.Equal(t, 2, a.RemoveAll())
	require.Empty(t, a.Modifiers())
	w.expect(a, "A{FIRE}", 103)
	w.expect(other, "A", 204)
}

func TestModifiersAreListedInCanonicalOrder(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(nil)
	w.add(a, "z", "B += 1", "A = 1", "A += B", "A += 2")
	w.add(a, "y", "A = 5 priority 1", "A more 1")
	var lines []string
	for _, m := range a.Modifiers() {
		lines = append(lines, m.String())
		require.True(t, a.Remove(m.Handle))
	}
	require.Equal(t, []string{"A += 2", "A += B", "A more 1", "A = 5 priority 1", "A = 1", "B += 1"}, lines)
}

func TestHotReloadKeepsStateAndAppliesNothingTwice(t *testing.T) {
	w := newWorld(t)
	rules := func(scale string, rate float64, life gauge.Attribute) gauge.Rules {
		return gauge.Rules{
			Curves: []gauge.Curve{{Name: "rate", Kind: expr.Step, Points: []expr.Point{{Y: rate}}}},
			Templates: []gauge.TemplateSpec{{
				Name: "hero", Attributes: []gauge.Attribute{base("Strength", 10), formula("Carry", "Strength * "+scale), life},
				Modifiers: w.modifiers("Strength += 1"),
			}},
			Effects: []gauge.EffectSpec{{Name: "rage", Duration: gauge.Number(10), Modifiers: w.modifiers("Rage += snapshot(Strength) * " + scale)}},
		}
	}
	require.NoError(t, w.LoadRules(rules("2", 1, base("Life", 100))))
	hero, _ := w.Template("hero")
	rage, _ := w.Effect("rage")
	a, mule := w.spawn(hero), w.spawn(nil)
	w.link(mule, "Owner", a)
	w.add(mule, "x", "Load += Carry@Owner + rate(0)")
	w.apply(a, rage)
	w.set(a, "Strength", 20)
	ring := w.add(a, "ring", "Strength += 4")
	w.tick(4 * time.Second)
	tracker := w.Track(gauge.Key{Attribute: w.ID("Load")})

	before := w.Checksum()
	require.Error(t, w.LoadRules(rules("2 +", 7, base("Life", 100))))
	require.Equal(t, before, w.Checksum())
	w.expect(mule, "Load + rate(0)", 52)

	for range 2 {
		require.NoError(t, w.LoadRules(rules("3", 5, formula("Life", "Strength * 10"))))
	}
	w.tick(0)
	w.expect(a, "Life", 250)
	w.expect(a, "Rage", 33)
	require.Equal(t, 6*time.Second, a.Effects()[0].Left)
	require.Equal(t, []gauge.Change{{Entity: mule, Attribute: w.ID("Load"), Old: 51, New: 80}}, tracker.Changes())
	require.True(t, a.Remove(ring))
	w.expect(mule, "Load", 68)
}

func TestChildRowTakesItsReducerFromThePartAndNotTheParentRow(t *testing.T) {
	w := newWorld(t)
	w.template("parent",
		gauge.Attribute{Name: "Hit", Formula: "flat + more", Parts: []gauge.Part{{Name: "flat"}, {Name: "more", Reduce: gauge.ReduceProduct}}},
		gauge.Attribute{Name: "Hit.flat", Reduce: gauge.ReduceProduct})
	child := w.MustTemplate(gauge.TemplateSpec{Name: "child", Extends: "parent", Attributes: []gauge.Attribute{base("Hit.flat", 5), base("Hit.more", 9)}})
	w.expect(w.spawn(child), "Hit", 15)
}

func TestCompilerStopsAtTwoHundredProblems(t *testing.T) {
	var rules gauge.Rules
	for i := range 1000 {
		rules.Templates = append(rules.Templates, gauge.TemplateSpec{Name: fmt.Sprint("t", i), Extends: fmt.Sprint("u", i)})
	}
	var problems gauge.Problems
	require.ErrorAs(t, gauge.New().LoadRules(rules), &problems)
	require.Len(t, problems, 200)
}

func TestQueriesThatMultiplyAreRefused(t *testing.T) {
	w := newWorld(t)
	var rules gauge.Rules
	var terms []string
	for i := range 40 {
		rules.Tags, terms = append(rules.Tags, gauge.Tag{Name: fmt.Sprint("T", i)}), append(terms, fmt.Sprintf("A{*|T%d}", i))
	}
	rules.Templates = []gauge.TemplateSpec{{Name: "t", Attributes: []gauge.Attribute{formula("A", strings.Join(terms, " + "))}}}
	require.ErrorIs(t, w.LoadRules(rules), gauge.ErrLimit)
	rules.Templates[0].Attributes[0].Name = "Total"
	require.NoError(t, w.LoadRules(rules))
}

func TestReloadsLetGoOfOldLayoutsUnlessACheckpointNeedsThem(t *testing.T) {
	w := newWorld(t)
	reload := func(times int) {
		for i := range times {
			w.template("t", base("A", 1), formula("B", fmt.Sprint("A + ", i)))
			runtime.GC()
		}
	}
	a := w.spawn(w.template("t", base("A", 1)))
	checkpoint := new(gauge.Checkpoint)
	require.NoError(t, w.Checkpoint(checkpoint))
	w.set(a, "A", 5)
	reload(10)
	require.NoError(t, w.Restore(checkpoint))
	w.expect(a, "B", 10)
	reload(20)
	require.LessOrEqual(t, w.Layouts(), 4)
}
