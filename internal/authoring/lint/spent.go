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
		at, first := s.firstTouch(attribute, lines)
		if first != readsFirst {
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

// A touch is the first thing that some lines do with an attribute of their own entity.
type touch uint8

const (
	leavesAlone touch = iota
	readsFirst
	writesFirst
)

type instantAndAttribute struct{ instant, attribute string }

// firstTouch finds where lines first read or write an attribute. The instants that they run on the same entity count, and
// so does the duration of an effect that they apply to it. A snapshot does not, since that is taken before the costs are paid.
func (s *survey) firstTouch(attribute string, lines []document.Text) (document.Text, touch) {
	for _, text := range lines {
		l, err := line.Parse(text.Value)
		if err != nil {
			continue
		}
		if l.Verb == line.Write && l.Role == "" && l.Name.Text == attribute {
			return text, writesFirst
		}
		for _, piece := range formula.OfLine(l) {
			if ref, found := s.liveRead(piece.Text, attribute); found {
				return text.From(piece.Start).Column(ref.Column), readsFirst
			}
		}
		if applied := s.rules[l.Name.Text]; l.Verb == line.Apply && l.Role == "" && applied != nil {
			if _, found := s.liveRead(applied.fullEffect.Duration.String(), attribute); found {
				return text.From(l.Name.Start), readsFirst
			}
		}
		if l.Verb == line.Do && l.Role == "" {
			if first := s.touchByInstant(l.Name.Text, attribute); first != leavesAlone {
				return text.From(l.Name.Start), first
			}
		}
	}
	return document.Text{}, leavesAlone
}

// touchByInstant is firstTouch for the lines of an instant. It keeps its answers, since many abilities may run the same one.
func (s *survey) touchByInstant(instant, attribute string) touch {
	key := instantAndAttribute{instant, attribute}
	first, isKnown := s.touches[key]
	if !isKnown {
		s.touches[key] = leavesAlone // An instant may run itself.
		_, first = s.firstTouch(attribute, s.instantLines[instant])
		s.touches[key] = first
	}
	return first
}

func (s *survey) liveRead(text, attribute string) (expr.Ref, bool) {
	for ref := range s.reader.LiveRefs(text) {
		if readsOwn(ref, attribute) {
			return ref, true
		}
	}
	return expr.Ref{}, false
}
