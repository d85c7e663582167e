package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/formula"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// This file warns of reads that find nothing, or not what was meant.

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

// checkEmptiedCosts warns of an ability's lines that read what its cost has just emptied.
func (s *survey) checkEmptiedCosts(r *rule) {
	spec := &r.fullAbility
	for _, attribute := range sorted(spec.Cost) {
		cost := spec.Cost[attribute]
		if isNumber(cost) {
			continue
		}
		lines := slices.Concat(
			s.inheritedLines(r, "on_use", spec.OnUse, func(a *gauge.AbilitySpec) []string { return a.OnUse }),
			s.inheritedLines(r, "do", spec.Do, func(a *gauge.AbilitySpec) []string { return a.Do }))
		at, found := s.firstRead(attribute, lines)
		if !found {
			continue
		}
		name, amount := expr.QuoteName(attribute), strings.TrimSpace(cost.String())
		switch s.drainOf(spec, attribute) {
		case takesAll:
			s.warn(at, "the cost has just taken all of %s, so this finds none; %s", name, s.howToReadCost(name, amount))
		case takesAllUpToACap:
			// Lines that read both the amount and the attribute are after what is left.
			if !s.readsParameter(lines, s.soleParameter(amount)) {
				s.warn(at, "the cost has just taken all of %s up to a cap, so this finds only what was above that; %s", name, s.howToReadCost(name, amount))
			}
		}
	}
}

// howToReadCost says what to write for the amount that was paid.
func (s *survey) howToReadCost(attribute, amount string) string {
	if s.soleParameter(amount) != "" {
		return "for what was paid, read " + amount
	}
	return fmt.Sprintf("take it as a parameter, as in params: {spent: %s} and cost: {%s: $spent}, and read $spent", inYAML(amount), inYAML(attribute))
}

// inYAML puts a formula in quotes if it would not stand between braces without them.
func inYAML(text string) string {
	if strings.ContainsAny(text, ",:?{}`!") {
		return strconv.Quote(text)
	}
	return text
}

// soleParameter returns the name of the parameter that is the whole of a formula, or "".
func (s *survey) soleParameter(text string) string {
	for ref := range s.reader.Refs(text) {
		if ref.Kind == expr.Param && ref.Text == text {
			return ref.Name
		}
	}
	return ""
}

func (s *survey) readsParameter(lines []document.Text, name string) bool {
	for _, text := range lines {
		l, err := line.Parse(text.Value)
		if err != nil {
			continue
		}
		for _, piece := range formula.OfLine(l) {
			for ref := range s.reader.Refs(piece.Text) {
				if ref.Kind == expr.Param && ref.Name == name {
					return true
				}
			}
		}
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
