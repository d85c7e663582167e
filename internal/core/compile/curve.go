package compile

import (
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge/spec"
)

// Curves and lookups take effect as they are defined, since programs call them by pointer.
// So a rule set that has any is first tried on a copy of the environment.

func hasFormulas(curve spec.Curve) bool { return len(curve.Formulas) > 0 }

// defineCurves defines the lookups of a rule set, and those of its curves whose points are numbers.
func (s *Staging) defineCurves(rules *spec.Rules, root place) {
	eachNamed(rules.Lookups, "lookup", "lookups", root, func(l spec.Lookup) string { return l.Name }, func(name string, lookup spec.Lookup, at place) {
		old, known := s.lookups[name]
		s.numbersChanged = s.numbersChanged || known && !old.Table.Equal(lookup.Table)
		at.note(s.Env.DefineLookup(name, lookup.Table))
	})
	eachNamed(rules.Curves, "curve", "curves", root, func(c spec.Curve) string { return c.Name }, func(name string, curve spec.Curve, at place) {
		if !hasFormulas(curve) {
			s.defineCurve(name, curve, at)
		}
	})
}

func (s *Staging) defineCurve(name string, curve spec.Curve, at place) {
	old, known := s.curves[name]
	s.numbersChanged = s.numbersChanged || known && (old.Kind != curve.Kind || !slices.Equal(old.Points, curve.Points))
	at.note(s.Env.DefineCurve(name, expr.Curve{Kind: curve.Kind, Points: curve.Points}))
	s.newCurves[name] = spec.Curve{Name: name, Kind: curve.Kind, Points: slices.Clone(curve.Points), Formulas: slices.Clone(curve.Formulas)}
}

type placedCurve struct {
	spec.Curve
	at place
}

// curvesWithFormulas returns the curves whose points read constants: those that stay loaded, and the new ones.
func (s *Staging) curvesWithFormulas(added []spec.Curve, root place) (all []placedCurve) {
	replaced := map[string]bool{}
	for i, curve := range added {
		curve.Name = strings.TrimSpace(curve.Name)
		replaced[curve.Name] = true
		if hasFormulas(curve) {
			all = append(all, placedCurve{curve, root.item("curves", i).named(curve.Name)})
		}
	}
	for _, name := range sortedKeys(s.curves) {
		if hasFormulas(s.curves[name]) && !replaced[name] {
			all = append(all, placedCurve{s.curves[name], root.named(name)})
		}
	}
	return all
}

func (s *constantSolver) defineCurveOfFormulas(curve placedCurve) {
	problems := curve.at.count()
	curve.Points = make([]expr.Point, len(curve.Formulas))
	for i, point := range curve.Formulas {
		var errX, errY error
		curve.Points[i].X, errX = s.evaluate(point.X, 0)
		curve.Points[i].Y, errY = s.evaluate(point.Y, 0)
		curve.at.item("points", i).at("0").note(errX)
		curve.at.item("points", i).at("1").note(errY)
	}
	if curve.at.count() > problems {
		curve.Points = []expr.Point{{}} // It is defined all the same, or each formula that calls it would be a further problem.
	}
	s.defineCurve(curve.Name, curve.Curve, curve.at)
}

// changesEnvironment reports whether compiling a rule set may change what is loaded, even if it has problems.
func (c *Catalog) changesEnvironment(rules *spec.Rules) bool {
	if len(rules.Tags)+len(rules.Curves)+len(rules.Lookups) > 0 {
		return true
	}
	return len(rules.Constants)+len(rules.Enums) > 0 && slices.ContainsFunc(slices.Collect(maps.Values(c.curves)), hasFormulas)
}
