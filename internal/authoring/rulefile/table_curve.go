package rulefile

import (
	"cmp"
	"errors"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// curvesOfColumns makes a curve of each column, whose x is in the key column.
func (d *decoder) curvesOfColumns(t *table) {
	before := len(d.problems)
	points := map[int][]expr.Point{} // by column
	seen := map[float64]document.Cell{}
	for _, row := range t.Rows {
		x, ok := d.rowNumber(t, row, seen)
		if !ok {
			continue
		}
		for _, c := range row.Cells {
			if t.counts(c) {
				y, _ := d.plainNumber(t, c)
				points[c.Column()] = append(points[c.Column()], expr.Point{X: x, Y: y})
			}
		}
	}
	sound := len(d.problems) == before
	for _, c := range t.Header.Cells {
		if !t.counts(c) || !d.declare("curve", t.Text(c)) {
			continue
		}
		if points[c.Column()] == nil && sound {
			d.report(t.Text(c), errors.New("the curve has no points"+t.orLeaveOut()))
		}
		d.addCurve(t, c, points[c.Column()])
	}
}

// curvesOfRows makes a curve of each row, whose x is in the heading.
func (d *decoder) curvesOfRows(t *table) {
	xs := d.headingNumbers(t, "; the headings of curves in rows are their x, and for a curve in each column write columns: curves")
	for _, row := range t.Rows {
		if !t.hasData(row) {
			continue // a caption
		}
		name, ok := d.declareRow(t, row, "curve")
		if !ok {
			continue
		}
		var points []expr.Point
		for _, c := range row.Cells {
			if x, counts := xs[c.Column()]; counts {
				y, _ := d.plainNumber(t, c)
				points = append(points, expr.Point{X: x, Y: y})
			}
		}
		d.addCurve(t, name, points)
	}
}

// addCurve takes points in any order. Without any it adds a stand-in, since that problem has been reported.
func (d *decoder) addCurve(t *table, name document.Cell, points []expr.Point) {
	if points == nil {
		points = []expr.Point{{}}
	}
	slices.SortFunc(points, func(a, b expr.Point) int { return cmp.Compare(a.X, b.X) })
	d.places[Path("curves").Index(len(d.Rules.Curves))] = t.Text(name)
	d.Rules.Curves = append(d.Rules.Curves, gauge.Curve{Name: notation.Unquote(name.Value), Kind: expr.CurveKind(t.curveKind.Value), Points: points})
}
