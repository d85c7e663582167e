package gauge_test

import (
	"math"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

func TestUpdateReportsEachNetChangeOnce(t *testing.T) {
	w := newWorld(t)
	var heard []gauge.Change
	cancel := w.OnChange(func(c gauge.Change) { heard = append(heard, c) })
	a := w.spawn(w.template("t", base("A", 1), base("Same", 1), formula("B", "A * 2"), pool("Health", "10", gauge.PoolClamp)))
	w.tick(0)
	require.Empty(t, heard, "spawning raises nothing")

	for _, x := range []float64{2, 3} {
		w.set(a, "A", x)
		w.set(a, "Same", 4-x)
		w.set(a, "New", x)
		a.Query(w.ID("B"), w.mask("FIRE"))
	}
	w.tick(0)
	require.ElementsMatch(t, []gauge.Change{
		{Entity: a, Attribute: w.ID("A"), OldBase: 1, Base: 3, Old: 1, New: 3},
		{Entity: a, Attribute: w.ID("B"), Old: 2, New: 6},
		{Entity: a, Attribute: w.ID("New"), OldBase: 3, Base: 3, Old: 3, New: 3, Created: true},
	}, heard)

	cancel()
	w.set(a, "A", 9)
	w.tick(0)
	require.Len(t, heard, 3)
}

func TestListenersRunInOrderThoughOnePanics(t *testing.T) {
	w := newWorld(t)
	a, other := w.owned("ann", w.template("t", base("A", 1))), w.spawn(nil)
	var order []string
	key := gauge.Key{Attribute: w.ID("A")}
	w.OnChange(func(gauge.Change) { order = append(order, "world"); panic("oops") }, key)
	other.OnChange(func(gauge.Change) { order = append(order, "other") })
	a.OnChange(func(gauge.Change) { order = append(order, "entity") })
	w.OnChange(func(gauge.Change) { order = append(order, "last") })
	w.set(a, "A", 2)
	w.tick(0)
	require.Equal(t, []string{"world", "entity", "last"}, order)
	require.Equal(t, "ann: A: a listener: panic: oops", w.reports[0].String())
}

func TestListenerWritesAreCurrentAtOnceAndReportedNext(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("t", base("A", 1), base("B", 1), formula("C", "B + 1")))
	c := gauge.Key{Attribute: w.ID("C")}
	tracker, watch := w.Track(c), w.Watch(c)
	w.OnChange(func(change gauge.Change) {
		w.set(a, "B", change.New)
		_, err := w.Update(0)
		require.ErrorIs(t, err, gauge.ErrBusy)
	}, gauge.Key{Attribute: w.ID("A")})
	w.set(a, "A", 5)
	w.tick(0)
	require.False(t, tracker.EntityChanged(a))
	require.Equal(t, []gauge.Attributes{a}, watch.Take())
	w.tick(0)
	require.True(t, tracker.Changed(a, c.Attribute, 0))
	tracker.Clear()
	require.Empty(t, tracker.Changes())
}

func addFunc(w *world, a gauge.Attributes, attr string, fn func(*gauge.Reader) float64) {
	_, err := a.Add("go", gauge.Modifier{Attribute: attr, Value: gauge.Func(fn)})
	require.NoError(w.t, err)
}

func TestGoFunctionRunsOncePerChangeOfWhatItRead(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("t", base("A", 1), base("Unread", 1), formula("B", "A * 2")))
	calls, weather := 0, 10.0
	addFunc(w, a, "C", func(r *gauge.Reader) float64 { calls++; return r.Get(w.ID("B")) + weather })
	w.expect(a, "C", 12)
	w.set(a, "Unread", 2)
	w.set(a, "A", 2)
	w.tick(0)
	w.expect(a, "C", 14)
	weather = 20
	require.Equal(t, 2, calls)
	require.Equal(t, 14.0, a.Explain(w.ID("C"), 0, 1).Value)
	a.Invalidate(w.ID("C"))
	w.expect(a, "C", 24)
}

func TestBrokenGameCodeCountsAsAbsentAndIsReportedOnce(t *testing.T) {
	w := newWorld(t)
	require.NoError(t, w.DefineFunc("boom", 1, func([]float64) float64 { panic("func") }))
	a := w.spawn(w.template("t", base("X", 1), base("A", 5), gauge.Attribute{
		Name: "R", Base: gauge.Number(7), Formula: "X", Max: gauge.Number(6), ReduceFunc: func([]float64) float64 { panic("reducer") },
	}))
	w.add(a, "x", "A += boom(X) > 0", "A /= X - X", "A += log(-X)", "A += 1")
	addFunc(w, a, "A", func(*gauge.Reader) float64 { panic("modifier") })
	addFunc(w, a, "Writer", func(*gauge.Reader) float64 {
		require.ErrorIs(t, a.SetBaseByName("X", 9), gauge.ErrBusy)
		return math.Inf(1)
	})
	for x := range 3 {
		w.set(a, "X", float64(x+1))
		w.tick(0)
		w.expect(a, "A + R + Writer", 12)
	}
	require.Len(t, w.reports, 6)
}

func TestGoFunctionLoopBottomsOutOnTheClampedBase(t *testing.T) {
	for _, first := range []string{"A", "B"} {
		w := newWorld(t)
		a := w.spawn(w.template("t", base("Cap", 3), base("A", 1), gauge.Attribute{Name: "B", Base: gauge.Number(5), Max: gauge.Formula("Cap")}))
		addFunc(w, a, "A", func(r *gauge.Reader) float64 { return r.Get(w.ID("B")) })
		w.add(a, "x", "B -= A")
		a.GetByName(first)
		w.expect(a, "A", 4)
		w.expect(a, "B", 1)
		require.Len(t, w.reports, 1)
	}
}

func TestViewServesManyGoroutinesAndChangesNothing(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(nil)
	w.add(a, "x", "A += 1", "A{FIRE} += A{*} + 2", "A{MELEE} += sqrt(-1)")
	w.tick(0)
	before, view, attr, fire := w.Stats(), w.View(), w.ID("A"), w.mask("FIRE")
	var group sync.WaitGroup
	sums := make([]float64, 8)
	for i := range sums {
		group.Add(1)
		go func() {
			defer group.Done()
			for range 100 {
				unknown, _ := view.Lookup(a, "Unknown", 0)
				sums[i] += view.Get(a, attr) + view.Query(a, attr, fire) + view.Query(a, attr, tags.All) + unknown
			}
		}()
	}
	group.Wait()
	require.Equal(t, []float64{900, 900, 900, 900, 900, 900, 900, 900}, sums)
	require.Equal(t, before, w.Stats())
	require.Empty(t, w.reports)
	_, interned := w.FindID("Unknown")
	require.False(t, interned)
}

func TestWatchListsWhatWasCopiedBetweenUpdatesAndThenWentBack(t *testing.T) {
	w := newWorld(t)
	watch := w.Watch()
	a := w.spawn(w.template("t", base("Health", 10)))
	w.set(a, "Health", 5)
	require.Equal(t, []gauge.Attributes{a}, watch.Take())
	w.expect(a, "Health", 5) // the copy
	w.set(a, "Health", 10)
	w.tick(0)
	require.Equal(t, []gauge.Attributes{a}, watch.Take())
	require.Empty(t, watch.Take())
	require.NoError(t, a.SetOwner("ann"))
	require.Equal(t, []gauge.Attributes{a}, watch.Take())
}

func TestPoolWithoutABaseYetChangesFromItsMax(t *testing.T) {
	w := newWorld(t)
	tracker := w.Track()
	a := w.spawn(w.MustTemplate(gauge.TemplateSpec{Name: "t", Attributes: []gauge.Attribute{pool("H", "100", gauge.PoolClamp)}, Modifiers: w.modifiers("H -= 5")}))
	w.set(a, "H", 50)
	w.tick(0)
	require.Equal(t, []gauge.Change{{Entity: a, Attribute: w.ID("H"), OldBase: 100, Base: 50, Old: 95, New: 45}}, tracker.Changes())
}

func TestFirstSettleIsNoChangeThoughTheMaxMovedSinceTheSpawn(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("t", base("Max", 30), pool("H", "Max", gauge.PoolMissing)))
	w.set(a, "Max", 58)
	tracker := w.Track()
	w.tick(0)
	require.Empty(t, tracker.Changes())
}

func TestReportHandlerThatCausesReportsCannotHangACall(t *testing.T) {
	w, calls := newWorld(t), 0
	faulty := w.template("t", base("A", -1), formula("B", "sqrt(A)"))
	w.SetReportHandler(func(gauge.Report) {
		calls++
		w.spawn(faulty).GetByName("B")
	})
	w.spawn(faulty)
	w.tick(0)
	require.Less(t, calls, 1000)
}
