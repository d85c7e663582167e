package lint

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/formula"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// This file warns of reads that always give nothing.

// checkTimesLeft warns of remaining() for a name that only endless effects have.
func (s *survey) checkTimesLeft() {
	endless := names{}
	for name, bearers := range s.bearers {
		endless[name] = !slices.ContainsFunc(bearers, func(r *rule) bool { return r.ability != nil || isGiven(r.fullEffect.Duration) })
	}
	for _, use := range s.timesLeft {
		if endless[use.name] {
			s.warn(use.at, "%s has no duration, so remaining(%[1]s) is always 0; to ask whether it is there, write stacks(%[1]s)", expr.QuoteName(use.name))
		}
	}
}

// checkEmptiedCosts warns of an ability's lines that read what its cost has just taken all of.
func (s *survey) checkEmptiedCosts(r *rule) {
	spec := r.fullAbility
	for _, attribute := range sorted(spec.Cost) {
		if !s.isAllOf(attribute, spec.Cost[attribute].String(), spec) {
			continue
		}
		lines := slices.Concat(
			s.inheritedLines(r, "on_use", spec.OnUse, func(a *gauge.AbilitySpec) []string { return a.OnUse }),
			s.inheritedLines(r, "do", spec.Do, func(a *gauge.AbilitySpec) []string { return a.Do }))
		if at, found := s.firstRead(attribute, lines); found {
			s.warn(at, "the cost has just taken all of %s, so this finds none; take it as a parameter, as in params: {spent: %[1]s} and cost: {%[1]s: $spent}, and read $spent",
				expr.QuoteName(attribute))
		}
	}
}

// isAllOf reports whether a cost is the attribute itself, its base, or a parameter that defaults to either.
func (s *survey) isAllOf(attribute, cost string, spec gauge.AbilitySpec) bool {
	for ref := range s.reader.Refs(cost) {
		if ref.Text != strings.TrimSpace(cost) {
			return false
		}
		if ref.Kind == expr.Param {
			return s.isAllOf(attribute, spec.ParamFormulas[ref.Name], gauge.AbilitySpec{})
		}
		return readsOwn(ref, attribute)
	}
	return false
}

func readsOwn(ref expr.Ref, attribute string) bool {
	return (ref.Kind == expr.Attribute || ref.Kind == expr.Base) && ref.Name == attribute && ref.Alias == ""
}

// inheritedLines returns a list of lines of an ability, where it or its nearest ancestor wrote them.
func (s *survey) inheritedLines(r *rule, key string, inherited []string, written func(*gauge.AbilitySpec) []string) []document.Text {
	for r != nil && len(written(r.ability)) == 0 {
		r = r.parent
	}
	if r == nil {
		return nil
	}
	return s.places(r.path.Key(key), inherited)
}

// firstRead finds where lines read an attribute before any has written it. The duration
// of an effect that a line applies to the same entity counts, but a snapshot does not,
// since that is taken before the costs are paid.
func (s *survey) firstRead(attribute string, lines []document.Text) (document.Text, bool) {
	for _, text := range lines {
		l, err := line.Parse(text.Value)
		if err != nil {
			continue
		}
		if l.Verb == line.Write && l.Role == "" && l.Name.Text == attribute {
			break
		}
		for _, piece := range formula.OfLine(l) {
			if ref, found := s.liveRead(piece.Text, attribute); found {
				return text.From(piece.Start).Column(ref.Column), true
			}
		}
		if applied := s.rules[l.Name.Text]; l.Verb == line.Apply && l.Role == "" && applied != nil {
			if _, found := s.liveRead(applied.fullEffect.Duration.String(), attribute); found {
				return text.From(l.Name.Start), true
			}
		}
	}
	return document.Text{}, false
}

func (s *survey) liveRead(text, attribute string) (expr.Ref, bool) {
	for ref := range s.reader.LiveRefs(text) {
		if readsOwn(ref, attribute) {
			return ref, true
		}
	}
	return expr.Ref{}, false
}
