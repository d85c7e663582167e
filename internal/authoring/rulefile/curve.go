package rulefile

import (
	"fmt"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

func (d *decoder) curve(name document.Text, n *document.Node) {
	path := Path("curves").Index(len(d.Rules.Curves))
	d.places[path] = name
	curve := gauge.Curve{Name: notation.Unquote(name.Value), Kind: expr.Step}
	what := "curve " + curve.Name
	before, kind := len(d.problems), ""
	d.fields(n, path, what, fields{
		"kind":   word(d, &kind, what+": kind"),
		"points": func(n *document.Node) { curve.Points, curve.Formulas = d.points(n, path.Key("points"), what) },
	})
	// A key may only seem to be missing, when it is misspelt or its value is broken.
	sound := len(d.problems) == before && !isBroken(n)
	switch {
	case kind == "linear":
		curve.Kind = expr.Linear
	case kind != "step" && kind != "":
		d.report(d.Place(path.Key("kind")), fmt.Errorf("%s: unknown kind %q%s", what, kind, choices(kind, []string{"step", "linear"})))
	case kind == "" && sound:
		d.report(name, fmt.Errorf("%s needs a kind: step or linear", what))
	}
	if len(curve.Points)+len(curve.Formulas) == 0 {
		if sound {
			d.report(name, fmt.Errorf("%s needs points: a list of [x, y] pairs", what))
		}
		curve.Points = []expr.Point{{}}
	}
	d.Rules.Curves = append(d.Rules.Curves, curve)
}

// points returns plain numbers if it can. If any point has a formula, it returns them all as formulas.
func (d *decoder) points(n *document.Node, path Path, what string) ([]expr.Point, []gauge.CurvePoint) {
	if n.Kind != document.List {
		d.misfit(n, what+": points", "a list of [x, y] pairs")
	}
	var points []expr.Point
	var formulas []gauge.CurvePoint
	for _, item := range n.Items {
		if item.Kind != document.List {
			d.misfit(item, what+": a point", "a pair [x, y]")
			continue
		}
		if len(item.Items) != 2 {
			d.report(item.Text(), fmt.Errorf("%s: a point is two numbers, [x, y], not %d; a decimal comma would split one, so write 1.5 for 1,5", what, len(item.Items)))
			continue
		}
		before := len(d.problems)
		x, xFormula := d.numberOrFormula(item.Items[0], what+": x", 0)
		y, yFormula := d.numberOrFormula(item.Items[1], what+": y", 0)
		if len(d.problems) > before || isBroken(item) {
			continue
		}
		if xFormula == "" && len(points) > 0 && x <= points[len(points)-1].X {
			d.report(item.Items[0].Text(), fmt.Errorf("%s: x must rise from point to point, but %s comes after %s", what, num.Format(x), num.Format(points[len(points)-1].X)))
			continue
		}
		if xFormula == "" && yFormula == "" {
			points = append(points, expr.Point{X: x, Y: y})
		}
		at := path.Index(len(formulas))
		d.places[at] = item.Text()
		d.places[at.Index(0)] = item.Items[0].Text().Trim()
		d.places[at.Index(1)] = item.Items[1].Text().Trim()
		formulas = append(formulas, gauge.CurvePoint{X: valueOf(x, xFormula), Y: valueOf(y, yFormula)})
	}
	if len(points) == len(formulas) {
		return points, nil
	}
	return nil, formulas
}
