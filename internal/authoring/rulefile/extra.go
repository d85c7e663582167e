package rulefile

import (
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

// An ExtraInstant is an instant that a tool makes from lines in the files.
type ExtraInstant struct {
	Name  string
	At    document.Text
	Lines []document.Text
}

// WithInstants returns a copy of the set that has further instants, after its own.
// They load with the rest, and their problems are placed at their lines.
func (s *Set) WithInstants(extra []ExtraInstant) *Set {
	if len(extra) == 0 {
		return s
	}
	longer := *s
	longer.extraInstants = extra
	longer.places = maps.Clone(s.places)
	longer.Rules.Instants = slices.Clone(s.Rules.Instants)
	longer.addExtraInstants()
	return &longer
}

func (s *Set) addExtraInstants() {
	for _, extra := range s.extraInstants {
		path := Path("instants").Index(len(s.Rules.Instants))
		s.places[path] = extra.At
		spec := gauge.InstantSpec{Name: extra.Name}
		for i, line := range extra.Lines {
			s.places[path.Index(i)] = line
			spec.Lines = append(spec.Lines, line.Value)
		}
		s.Rules.Instants = append(s.Rules.Instants, spec)
	}
}
