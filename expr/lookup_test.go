package expr_test

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// lookupOf makes a table of rows that each end in their value.
func lookupOf(t *testing.T, rows ...[]float64) expr.Lookup {
	keys := len(rows[0]) - 1
	var table []expr.LookupRow
	for _, row := range rows {
		table = append(table, expr.LookupRow{Keys: row[:keys], Value: row[keys]})
	}
	l, err := expr.NewLookup(keys, table)
	require.NoError(t, err)
	return l
}

func TestALookupFindsEveryRowAndNoOther(t *testing.T) {
	for keys := 1; keys <= expr.MaxLookupKeys; keys++ {
		// A diagonal is sparse once it has two keys.
		var rows [][]float64
		for i := range 30 {
			rows = append(rows, append(slices.Repeat([]float64{float64(i*i) / 10}, keys), float64(i+1)))
		}
		l := lookupOf(t, rows...)
		for _, row := range rows {
			for _, slip := range []float64{0, 1e-10, -1e-10, 1e-3, math.NaN(), math.Inf(1)} {
				asked := slices.Clone(row[:keys])
				asked[keys-1] += slip
				value, found := l.At(asked...)
				require.Equal(t, math.Abs(slip) < 1e-9, found, asked)
				require.Equal(t, pick(found, row[keys], 0), value, asked)
			}
		}
		slices.Reverse(rows)
		require.True(t, l.Equal(lookupOf(t, rows...)))
		require.False(t, l.Equal(l.WithDefault(0)))
		rows[3][keys]++
		require.False(t, l.Equal(lookupOf(t, rows...)))
	}
}

func TestALookupRefusesBadRows(t *testing.T) {
	row := func(key, value float64) expr.LookupRow { return expr.LookupRow{Keys: []float64{key}, Value: value} }
	_, err := expr.NewLookup(1, []expr.LookupRow{row(1, 0), row(0.3, 0), row(0.3+1e-12, 0)})
	require.Equal(t, &expr.RepeatedKeysError{First: 1, Second: 2}, err)
	_, err = expr.NewLookup(1, []expr.LookupRow{row(1, math.NaN())})
	require.ErrorContains(t, err, "not finite")
	_, err = expr.NewLookup(2, []expr.LookupRow{row(1, 1)})
	require.ErrorContains(t, err, "row 1 has 1 keys, not 2")
	_, err = expr.NewLookup(5, nil)
	require.ErrorContains(t, err, "1 to 4 keys")
	require.ErrorContains(t, expr.NewEnv(nil).DefineLookup("f", expr.Lookup{}), "NewLookup")
}

func TestALookupDefinedAgainChangesCompiledProgramsButNoClone(t *testing.T) {
	env := expr.NewEnv(nil)
	require.NoError(t, env.DefineLookup("f", lookupOf(t, []float64{1, 2, 30})))
	clone := env.Clone(nil)
	p, cloned := compile(t, "1 + f(a, 2) * 2", env), compile(t, "f(a, 2)", clone)
	require.NoError(t, env.DefineLookup("f", lookupOf(t, []float64{1, 2, 40})))

	var vm expr.VM
	in := []float64{1}
	require.Equal(t, 81.0, vm.Eval(p, in))
	require.Equal(t, 30.0, vm.Eval(cloned, in))
	require.Zero(t, testing.AllocsPerRun(10, func() { vm.Eval(p, in) }))
	require.ErrorContains(t, env.DefineLookup("f", lookupOf(t, []float64{1, 2})), "already call it with 2 arguments")
	require.ErrorContains(t, env.DefineCurve("f", expr.Curve{Kind: expr.Step, Points: []expr.Point{{}}}), "taken by a lookup")
}

func TestOnlyMissesThatCountAreNoted(t *testing.T) {
	env := expr.NewEnv(nil)
	table := lookupOf(t, []float64{1, 30})
	require.NoError(t, env.DefineLookup("strict", table))
	require.NoError(t, env.DefineLookup("lenient", table.WithDefault(7)))
	p := compile(t, "a > 0 ? strict(a) : lenient(a)", env).Relocate([]int{9})

	out := make([]float64, 4)
	new(expr.VM).EvalColumns(p, [][]float64{{5, -1, 1, 3}}, out)
	require.Equal(t, []float64{0, 7, 30, 0}, out)
	require.Empty(t, env.Clone(nil).TakeMisses())
	misses := env.TakeMisses()
	require.Len(t, misses, 1)
	require.Equal(t, "strict(3)", misses[0].String())
	require.Empty(t, env.TakeMisses())
}

func TestEnumNumbersAreFixedWholeAndDistinct(t *testing.T) {
	require.Equal(t, "456438181422541", num.Format(expr.EnumNumber("Type", "fire")), "saves hold this number")
	var numbers []float64
	for i := range 20000 {
		numbers = append(numbers, expr.EnumNumber("Item", "item"+strconv.Itoa(i)))
	}
	slices.Sort(numbers)
	for i, x := range numbers[1:] {
		require.True(t, x == math.Floor(x) && num.Less(numbers[i], x) && num.Less(x, x+1))
	}
}
