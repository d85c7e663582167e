package expr

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// MaxLookupKeys is the most keys that a [Lookup] may have.
const MaxLookupKeys = 4

// LookupRow is one row of a [Lookup]: the value that belongs to some keys.
type LookupRow struct {
	Keys  []float64
	Value float64
}

// Lookup is a table that formulas call as a function of its keys, such as
// base_stat(Id, 2). Keys are compared as == compares them. A Lookup never
// changes, so copies and goroutines may share it. Make one with [NewLookup].
type Lookup struct {
	axes []axis // one for each key

	// A table that fills much of its grid is kept in dense, with NaN where it has
	// no row. Any other is kept in sparse.
	dense  []float64
	sparse map[cell]float64

	fallback    float64
	hasFallback bool
}

// A cell is a place in a lookup's grid: an index along each axis.
type cell [MaxLookupKeys]int32

// RepeatedKeysError says that two of the rows given to [NewLookup] have the same keys.
type RepeatedKeysError struct {
	First, Second int // indexes of the rows
}

func (e *RepeatedKeysError) Error() string {
	return fmt.Sprintf("rows %d and %d have the same keys", e.First+1, e.Second+1)
}

// NewLookup makes a table of rows that each have that many keys. All numbers must
// be finite. Two rows with the same keys give a [*RepeatedKeysError].
func NewLookup(keys int, rows []LookupRow) (Lookup, error) {
	if err := validateRows(keys, rows); err != nil {
		return Lookup{}, err
	}
	var l Lookup
	gridSize := 1.0
	for key := range keys {
		l.axes = append(l.axes, newAxis(rows, key))
		gridSize *= float64(len(l.axes[key].keys))
	}
	if gridSize <= float64(8*len(rows)) {
		l.dense = slices.Repeat([]float64{math.NaN()}, int(gridSize))
	} else {
		l.sparse = make(map[cell]float64, len(rows))
	}
	for i, row := range rows {
		place, _ := l.locate(row.Keys)
		if _, taken := l.valueAt(place); taken {
			first := slices.IndexFunc(rows, func(other LookupRow) bool {
				otherPlace, _ := l.locate(other.Keys)
				return otherPlace == place
			})
			return Lookup{}, &RepeatedKeysError{First: first, Second: i}
		}
		if l.sparse != nil {
			l.sparse[place] = row.Value
		} else {
			l.dense[l.offset(place)] = row.Value
		}
	}
	return l, nil
}

func validateRows(keys int, rows []LookupRow) error {
	if keys < 1 || keys > MaxLookupKeys {
		return fmt.Errorf("a lookup has 1 to %d keys, not %d", MaxLookupKeys, keys)
	}
	notFinite := func(x float64) bool { return !num.Finite(x) }
	for i, row := range rows {
		if len(row.Keys) != keys {
			return fmt.Errorf("row %d has %d keys, not %d", i+1, len(row.Keys), keys)
		}
		if notFinite(row.Value) || slices.ContainsFunc(row.Keys, notFinite) {
			return fmt.Errorf("row %d has a number that is not finite", i+1)
		}
	}
	return nil
}

func (l *Lookup) validate() error {
	if len(l.axes) == 0 {
		return errors.New("it has no keys; make it with NewLookup")
	}
	if !num.Finite(l.fallback) {
		return errors.New("its default is not finite")
	}
	return nil
}

// WithDefault returns the same table, giving x for the keys that it lacks.
// Without a default they give 0, and [Env.TakeMisses] tells of them.
func (l Lookup) WithDefault(x float64) Lookup {
	l.fallback = x
	l.hasFallback = true
	return l
}

// Keys returns how many keys the table has.
func (l Lookup) Keys() int { return len(l.axes) }

// At returns the value for the keys. If no row has them, it returns the default
// or 0, and false.
func (l Lookup) At(keys ...float64) (float64, bool) {
	if len(keys) == 0 || len(keys) != len(l.axes) {
		return l.fallback, false
	}
	return l.find(keys)
}

// Equal reports whether both tables have the same rows, in any order, and the same default.
func (l Lookup) Equal(other Lookup) bool {
	sameAxis := func(a, b axis) bool { return slices.Equal(a.keys, b.keys) }
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	return l.hasFallback == other.hasFallback && sameBits(l.fallback, other.fallback) &&
		slices.EqualFunc(l.axes, other.axes, sameAxis) &&
		slices.EqualFunc(l.dense, other.dense, sameBits) &&
		maps.EqualFunc(l.sparse, other.sparse, sameBits)
}

func (l *Lookup) find(keys []float64) (float64, bool) {
	place, onGrid := l.locate(keys)
	if !onGrid {
		return l.fallback, false
	}
	value, found := l.valueAt(place)
	if !found {
		return l.fallback, false
	}
	return value, true
}

// locate returns the cell of the keys, and false if one of them is in no row.
func (l *Lookup) locate(keys []float64) (place cell, ok bool) {
	for i, key := range keys {
		index := l.axes[i].index(key)
		if index < 0 {
			return place, false
		}
		place[i] = int32(index)
	}
	return place, true
}

func (l *Lookup) valueAt(place cell) (float64, bool) {
	if l.sparse != nil {
		value, found := l.sparse[place]
		return value, found
	}
	value := l.dense[l.offset(place)]
	return value, !math.IsNaN(value)
}

func (l *Lookup) offset(place cell) int {
	offset := 0
	for i := range l.axes {
		offset = offset*len(l.axes[i].keys) + int(place[i])
	}
	return offset
}

// An axis is the different values that one key has in a table, in rising order.
type axis struct {
	keys []float64
}

func newAxis(rows []LookupRow, key int) axis {
	all := make([]float64, len(rows))
	for i, row := range rows {
		all[i] = row.Keys[key]
	}
	slices.Sort(all)
	var a axis
	for _, x := range all {
		if len(a.keys) == 0 || !num.Equal(x, a.keys[len(a.keys)-1]) {
			a.keys = append(a.keys, x)
		}
	}
	return a
}

// index returns the place of the key that equals x, or -1.
func (a *axis) index(x float64) int {
	keys := a.keys
	if len(keys) == 0 {
		return -1
	}
	// Most keys are ids or levels that count up by one, and need no search.
	if guess := x - keys[0]; guess >= 0 && guess < float64(len(keys)) && keys[int(guess)] == x {
		return int(guess)
	}
	above, end := 0, len(keys)
	for above < end {
		middle := int(uint(above+end) >> 1)
		if keys[middle] <= x {
			above = middle + 1
		} else {
			end = middle
		}
	}
	switch {
	case above > 0 && num.Equal(keys[above-1], x):
		return above - 1
	case above < len(keys) && num.Equal(keys[above], x):
		return above
	}
	return -1
}
