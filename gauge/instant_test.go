package gauge_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestInstantNeverFoldsAModifierIntoTheBase(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("t", base("Health", 50)))
	w.add(a, "buff", "Health += 10")
	w.do(a, "Health += 1")
	a.RemoveSource("buff")
	w.expect(a, "Health", 51)
}

func TestRoleHidesAnAliasAndLeavesItAsItWas(t *testing.T) {
	w := newWorld(t)
	a, linked, given := w.spawn(nil), w.spawn(nil), w.spawn(nil)
	w.set(linked, "Power", 1)
	w.set(given, "Power", 10)
	w.link(a, "ally", linked)
	w.do(a, "X += Power@ally; Power@ally += 1", gauge.Role(w.ID("ally"), given))
	w.expect(a, "X", 10)
	w.expect(given, "Power", 11)
	w.expect(a, "Power@ally", 1)
	require.Equal(t, []gauge.Attributes{linked}, a.Sources(w.ID("ally")))
}

func TestOutcomeCanBeChangedAndSaysWhatWasStored(t *testing.T) {
	w := newWorld(t)
	a := w.hero(gauge.PoolClamp)
	var out gauge.Outcome
	require.NoError(t, a.Evaluate(w.MustInstant(gauge.InstantSpec{Lines: []string{"Health -= $hit"}}), &out, gauge.Param(w.ID("hit"), 65)))
	w.expect(a, "Health", 100)
	out.Writes[0].Amount *= 2
	require.NoError(t, out.Apply())
	write := out.Writes[0]
	require.Equal(t, []float64{100, -30, 0}, []float64{write.Before, write.Wanted, write.After})
	w.expect(a, "Health", 0)
}

func TestFailedInstantWritesNothing(t *testing.T) {
	for line, want := range map[string]string{
		"B /= 0":           "divides by 0",
		"B = sqrt(-1)":     "not a finite number",
		"B += 1e308 + B":   "not a finite number",
		"B = 1 + X@nobody": "role nobody is neither given nor an alias",
		"B = $power":       "parameter $power is not given",
		"C = 1":            "C: not an attribute of the strict template",
	} {
		w := newWorld(t)
		a := w.owned("ann", w.MustTemplate(gauge.TemplateSpec{Name: "t", Strict: true, Attributes: []gauge.Attribute{base("A", 1), base("B", 7e307)}}))
		before := w.Checksum()
		_, err := a.Do(w.MustInstant(gauge.InstantSpec{Lines: []string{"A += 1", line}}))
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, "ann: ")
		require.Equal(t, before, w.Checksum())
	}
}

func TestWritesRefuseWhatIsNotFiniteOrHasNoName(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("t", base("A", 1)))
	before := w.Checksum()
	for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		require.ErrorIs(t, a.SetBaseByName("A", x), gauge.ErrNotFinite)
		require.ErrorIs(t, a.ResetBase(w.ID("New"), x), gauge.ErrNotFinite)
		_, err := a.Add("x", gauge.Flat("New", x))
		require.ErrorIs(t, err, gauge.ErrNotFinite)
		require.ErrorIs(t, w.SetBases([]gauge.Attributes{a, a}, w.ID("A"), []float64{5, x}), gauge.ErrNotFinite)
	}
	require.ErrorIs(t, a.SetBaseByName("  ", 1), gauge.ErrInvalid)
	require.ErrorIs(t, a.SetBase(1<<20, 1), gauge.ErrInvalid)
	require.Equal(t, before, w.Checksum())

	w.set(a, " A ", math.Copysign(0, -1))
	w.add(a, "x", "A *= -1")
	require.False(t, math.Signbit(a.GetByName("A")))
}

func TestRequirementSaysWhichClauseFailed(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("t", base("Strength", 12), base("Level", 5)))
	r, err := w.CompileRequirement("Level >= 3", "Strength >= 15")
	require.NoError(t, err)
	require.False(t, r.Met(a))
	failures, err := r.Check(a)
	require.NoError(t, err)
	require.Len(t, failures, 1)
	require.Equal(t, "Strength >= 15 (Strength is 12)", failures[0].String())
	w.add(a, "ring", "Strength += 3")
	require.True(t, r.Met(a))
}

func TestInstantOnALargePartyAllocatesNothing(t *testing.T) {
	w := newWorld(t)
	member, healer := w.template("t", base("Health", 0)), w.spawn(nil)
	var party []gauge.Attributes
	for range 40 {
		party = append(party, w.spawn(member))
	}
	w.link(healer, "Party", party...)
	heal := w.MustInstant(gauge.InstantSpec{Lines: []string{"Health@Party += 1", "Health@Party += 2"}})
	healOften := func() {
		for range 50 {
			_, _ = healer.Do(heal)
		}
	}
	require.Zero(t, testing.AllocsPerRun(19, healOften))
	w.expect(party[39], "Health", 3000)
}
