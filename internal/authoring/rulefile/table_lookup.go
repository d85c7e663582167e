package rulefile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// plainNumber reads a cell that cannot be a formula.
func (d *decoder) plainNumber(t *table, c document.Cell) (float64, bool) {
	x, err := t.number(c)
	if err != nil {
		t.numeric[c.Column()] = true
		if errors.Is(err, notation.ErrNotNumber) && t.form != lookupRows && c.Column() != t.Key {
			err = fmt.Errorf("%w%s", err, t.orLeaveOut())
		}
		d.report(t.Text(c), err)
	}
	return x, err == nil
}

// lookupsOfRows makes a function of each of a long table's values.
func (d *decoder) lookupsOfRows(t *table) {
	width := len(t.keyColumns)
	// Every row with keys is in keyed, so that a repeated one is found even if its values are blank.
	keyed := make([]expr.LookupRow, 0, len(t.Rows))
	sources := make([]document.Row, 0, len(t.Rows))
	allKeys := make([]float64, width*len(t.Rows))
	for i, row := range t.Rows {
		keys := allKeys[i*width:][:width]
		if !d.full() && t.hasData(row) && d.readKeys(t, row, keys) {
			keyed = append(keyed, expr.LookupRow{Keys: keys})
			sources = append(sources, row)
		}
	}
	_, err := expr.NewLookup(width, keyed)
	if repeated := (*expr.RepeatedKeysError)(nil); errors.As(err, &repeated) {
		first, _ := sources[repeated.First].Cell(t.Key)
		second, _ := sources[repeated.Second].Cell(t.Key)
		d.report(t.Text(second), fmt.Errorf("this row has the same keys as the one at %s; if another column tells them apart, add it to keys", t.Text(first).Position()))
		keyed = nil
	}
	fallback := d.fallbackOf(t)
	for i, function := range t.values {
		rows := make([]expr.LookupRow, 0, len(keyed))
		for j, row := range keyed {
			c, given := sources[j].Cell(t.valueColumns[i])
			if given && !d.full() {
				row.Value, _ = d.plainNumber(t, c)
				rows = append(rows, row)
			}
		}
		d.addLookup(function.key, width, rows, fallback)
	}
}

func (d *decoder) readKeys(t *table, row document.Row, keys []float64) bool {
	for i, column := range t.keyColumns {
		c, given := row.Cell(column)
		if !given {
			first := row.Cells[slices.IndexFunc(row.Cells, t.counts)]
			d.reportOnce(finding{t, column, "blank key"}, t.Text(first), fmt.Errorf("this row's key %q is blank", t.headings[column].Value))
			return false
		}
		var ok bool
		keys[i], ok = d.plainNumber(t, c)
		if !ok {
			return false
		}
	}
	return true
}

// lookupOfMatrix makes one function, whose keys are the first column and the heading.
func (d *decoder) lookupOfMatrix(t *table) {
	seconds := d.headingNumbers(t, `; if the headings are words, give them an enum, as in enums: {"*": Element}`)
	var rows []expr.LookupRow
	firsts := map[float64]document.Cell{}
	for _, row := range t.Rows {
		first, ok := d.rowNumber(t, row, firsts)
		if !ok {
			continue
		}
		for _, c := range row.Cells {
			if second, counts := seconds[c.Column()]; counts {
				value, _ := d.plainNumber(t, c)
				rows = append(rows, expr.LookupRow{Keys: []float64{first, second}, Value: value})
			}
		}
	}
	d.addLookup(t.lookup, 2, rows, d.fallbackOf(t))
}

// headingNumbers returns, by column, the numbers that the headings stand for, or nil after a problem.
func (d *decoder) headingNumbers(t *table, adviceOnWords string) map[int]float64 {
	numbers := map[int]float64{}
	first := map[float64]document.Cell{}
	for _, c := range t.Header.Cells {
		if !t.counts(c) {
			continue
		}
		x, err := t.numberOf(t.headings[c.Column()], t.headingEnum)
		if other, repeated := first[x]; err == nil && repeated {
			err = fmt.Errorf("the heading at %s is the same number", t.Text(other).Position())
		}
		if errors.Is(err, notation.ErrNotNumber) {
			err = fmt.Errorf("%w%s%s", err, adviceOnWords, t.orLeaveOut())
		}
		if err != nil {
			d.report(t.Text(c), err)
			return nil
		}
		first[x] = c
		numbers[c.Column()] = x
	}
	return numbers
}

// rowNumber returns the number in a row's key column, which must not be among
// those seen. It returns false for a row to pass over, and after a problem.
func (d *decoder) rowNumber(t *table, row document.Row, seen map[float64]document.Cell) (float64, bool) {
	if !t.hasData(row) || d.full() {
		return 0, false
	}
	what := "key"
	if t.form == curveColumns {
		what = "x"
	}
	key, given := row.Cell(t.Key)
	if !given {
		d.reportOnce(finding{t, t.Key, "blank key"}, t.Text(row.Cells[0]), fmt.Errorf("this row has no %s in the first column", what))
		return 0, false
	}
	x, ok := d.plainNumber(t, key)
	if other, repeated := seen[x]; ok && repeated {
		d.reportOnce(finding{t, t.Key, "repeated"}, t.Text(key), fmt.Errorf("the %s is %s on line %d too%s", what, notation.Short(key.Value), t.Text(other).Position().Line, ifLongTable))
		return 0, false
	}
	if ok {
		seen[x] = key
	}
	return x, ok
}

// fallbackOf returns the table's default, or nil if it has none.
func (d *decoder) fallbackOf(t *table) *float64 {
	if t.fallback.Value == "" {
		return nil
	}
	if x, isMember := d.memberNumber(notation.Unquote(t.fallback.Value)); isMember {
		return &x
	}
	x, err := toNumber(t.fallback)
	if errors.Is(err, notation.ErrNotNumber) {
		err = fmt.Errorf("%q is neither a number nor a member of one of the tables' enums", notation.Short(t.fallback.Value))
	}
	if err != nil {
		d.report(t.fallback, fmt.Errorf("default: %w", err))
	}
	return &x
}

// addLookup defines the function even after a problem, or every call of it would be another.
func (d *decoder) addLookup(name document.Text, keys int, rows []expr.LookupRow, fallback *float64) {
	if !d.declare("lookup", name) {
		return
	}
	table, err := expr.NewLookup(keys, rows)
	if err != nil {
		d.report(name, fmt.Errorf("lookup %s: %w", name.Value, err))
		table, _ = expr.NewLookup(keys, nil)
	}
	if fallback != nil {
		table = table.WithDefault(*fallback)
	}
	d.places[Path("lookups").Index(len(d.Rules.Lookups))] = name
	d.Rules.Lookups = append(d.Rules.Lookups, gauge.Lookup{Name: name.Value, Table: table})
}
