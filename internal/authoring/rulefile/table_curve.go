package rulefile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// curveTable makes a curve of each column. The rows may be in any order.
func (d *decoder) curveTable(t *table) {
	before := len(d.problems)
	points := map[int][]expr.Point{} // by column
	first := map[float64]document.Cell{}
	for _, row := range t.Rows {
		if !t.hasData(row) {
			continue
		}
		key, given := row.Cell(t.Key)
		if !given {
			d.report(t.Text(row.Cells[0]), errors.New("this row has no x in the first column"))
			continue
		}
		x, err := t.locale.Number(key.Value)
		if other, repeated := first[x]; err == nil && repeated {
			err = fmt.Errorf("x is %s on line %d too", num.Format(x), t.Text(other).Position().Line)
		}
		if err != nil {
			d.report(t.Text(key), err)
			continue
		}
		first[x] = key
		for _, c := range row.Cells {
			if _, counts := t.headings[c.Column()]; !counts {
				continue
			}
			y, err := t.locale.Number(c.Value)
			if err != nil {
				d.report(t.Text(c), fmt.Errorf("%w%s", err, orIgnore))
			}
			points[c.Column()] = append(points[c.Column()], expr.Point{X: x, Y: y})
		}
	}
	sound := len(d.problems) == before
	for _, c := range t.Header.Cells {
		if _, counts := t.headings[c.Column()]; !counts || !d.declare("curve", t.Text(c)) {
			continue
		}
		curve := gauge.Curve{Name: t.heading(c), Kind: expr.CurveKind(t.curveKind.Value), Points: points[c.Column()]}
		if curve.Points == nil {
			if curve.Points = []expr.Point{{}}; sound {
				d.report(t.Text(c), errors.New("the curve has no points"+orIgnore))
			}
		}
		slices.SortFunc(curve.Points, func(a, b expr.Point) int { return cmp.Compare(a.X, b.X) })
		d.places[Path("curves").Index(len(d.Rules.Curves))] = t.Text(c)
		d.Rules.Curves = append(d.Rules.Curves, curve)
	}
}
