package lint

import (
	"iter"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/formula"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/core/line"
	"github.com/archegauge/arche-gauge/tags"
)

// A scope is the lines and formulas that share their roles and variables.
type scope struct {
	instantName string    // blank for any other scope
	roles       []mention // or aliases, which look the same
	needs       []mention // the first use of each variable that has to be given
	variables   names     // also those that the lines set for themselves
	// countsIndex is set while a line's amount or argument is surveyed, where $index need not be given.
	countsIndex bool
}

// variable notes a use of a variable. One that is first the target of = need not be given.
func (in *scope) variable(m mention, isAssigned bool) {
	if in.variables == nil {
		in.variables = names{}
	}
	if !in.variables[m.name] && !isAssigned {
		in.needs = append(in.needs, m)
	}
	in.variables[m.name] = true
}

func (s *survey) role(in *scope, m mention) {
	if m.name != "" {
		s.aliases[m.name] = true
		in.roles = append(in.roles, m)
	}
}

func (s *survey) useTags(list string) tags.Mask {
	mask, _ := s.engine.Tags().Parse(list) // only a script can have an unknown tag, and running it says so
	s.usedTags |= mask
	return mask
}

func (s *survey) modifiers(in *scope, path rulefile.Path, list []gauge.Modifier) {
	for i, m := range list {
		s.modifier(in, s.set.Place(path.Key("modifiers").Index(i)), m)
	}
}

func (s *survey) modifier(in *scope, at document.Text, m gauge.Modifier) {
	s.write(mention{m.Attribute, at})
	s.useTags(m.Tags)
	s.formula(in, at, m.Value.String())
	s.formula(in, at, m.When)
	if m.Group != "" {
		s.groups.use(m.Group, within(at, m.Group))
	}
}

// places returns the lines of a list as they stand in the files.
func (s *survey) places(path rulefile.Path, list []string) []document.Text {
	texts := make([]document.Text, len(list))
	for i := range list {
		texts[i] = s.set.Place(path.Index(i))
	}
	return texts
}

func (s *survey) lines(in *scope, path rulefile.Path, list []string) {
	s.lineList(in, s.places(path, list))
}

func (s *survey) lineList(in *scope, texts []document.Text) {
	for _, text := range texts {
		// Only a script can have a malformed line, and running it says so.
		if l, err := line.Parse(text.Value); err == nil {
			s.line(in, text, l)
		}
	}
}

// lineFormulas surveys the formulas of a line.
func (s *survey) lineFormulas(in *scope, text document.Text, l *line.Line) {
	sumsBefore := len(s.sums)
	in.countsIndex = true
	for _, p := range formula.Amounts(l) {
		s.formula(in, text.Slice(p.Start, p.Start+len(p.Text)), p.Text)
	}
	in.countsIndex = false
	for _, p := range formula.Clauses(l) {
		s.formula(in, text.Slice(p.Start, p.Start+len(p.Text)), p.Text)
	}
	// A line takes the alias that it goes to, or chooses from, one source at a time.
	isSubject := func(x sum) bool {
		return x.Alias == l.Role || slices.ContainsFunc(l.Roles, func(arg line.RoleArg) bool { return arg.Who == x.Alias })
	}
	s.sums = append(s.sums[:sumsBefore], slices.DeleteFunc(s.sums[sumsBefore:], isSubject)...)
}

func (s *survey) line(in *scope, text document.Text, l *line.Line) {
	s.lineFormulas(in, text, l)
	s.role(in, mention{l.Role, text})
	run := call{
		callee: callee{l.Verb, l.Name.Text}, from: in, at: text, isLine: true,
		query: s.useTags(l.Tags.Text), passesQuery: l.PassesQuery, roles: names{}, params: names{},
	}
	for _, arg := range l.Roles {
		run.roles[arg.Name] = true
		s.role(in, mention{arg.Who, within(text, arg.Who)})
	}
	for _, arg := range l.Params {
		run.params[arg.Name.Text] = true
	}
	switch name := (mention{l.Name.Text, text.From(l.Name.Start)}); l.Verb {
	case line.Write:
		s.write(name)
	case line.Set:
		in.variable(name, l.Op == line.Override)
	case line.Do, line.Apply, line.Use:
		s.addCall(run)
	case line.Remove:
		s.sources.use(name.name, name.at)
	case line.Stacks:
		s.useStacks(name)
	case line.Remaining:
		s.useTimeLeft(name)
	}
}

func (s *survey) useStacks(effect mention) {
	s.effects.use(effect.name, effect.at)
	s.stacked[effect.name] = true
}

func (s *survey) useTimeLeft(effect mention) {
	s.effects.use(effect.name, effect.at)
	if s.origin != inScript { // a script may well expect the 0 of an endless effect
		s.timesLeft = append(s.timesLeft, effect)
	}
}

// within returns the last place of a part in a text, or else the whole text.
func within(text document.Text, part string) document.Text {
	return text.From(max(strings.LastIndex(text.Value, part), 0))
}

// formula surveys a formula that stands somewhere in a text. The short names of
// parts are no attributes of their own.
func (s *survey) formula(in *scope, at document.Text, text string, parts ...string) {
	if text == "" {
		return
	}
	at = within(at, text)
	s.decimalComma(at, text)
	s.findSums(at, text)
	column := 1 // references come in order, so the formula is walked once
	for ref := range s.reader.Refs(text) {
		at = at.Column(ref.Column - column + 1)
		column = max(ref.Column, column)
		s.usedTags |= ref.Tags
		for _, party := range formula.Parties(ref) {
			s.role(in, mention{party, at})
		}
		switch name := (mention{ref.Name, at}); {
		case ref.Kind == expr.Param && ref.Name == "index" && in.countsIndex:
		case ref.Kind == expr.Param:
			in.variable(name, false)
		case ref.Kind == expr.Stacks:
			s.useStacks(name)
		case ref.Kind == expr.Remaining:
			s.useTimeLeft(name)
		case s.isAttribute(ref) && (ref.Alias != "" || !slices.Contains(parts, ref.Name)):
			s.read(name)
		}
	}
}

// text surveys a rule's text. The engine has checked its formulas, but what they show counts as used.
func (s *survey) text(text string) {
	for _, shown := range formula.OfText(text) {
		for ref := range s.reader.Refs(shown) {
			s.usedTags |= ref.Tags
			if s.isAttribute(ref) {
				s.shown[ref.Name] = true
			}
		}
	}
}

func (s *survey) isAttribute(ref expr.Ref) bool {
	switch ref.Kind {
	case expr.Attribute, expr.Base, expr.Highest, expr.Lowest:
		return !s.constants[ref.Name]
	}
	return false
}

// firstAttribute returns the first of some references that is to an attribute, as it is written, or "".
func (s *survey) firstAttribute(refs iter.Seq[expr.Ref]) string {
	for ref := range refs {
		if s.isAttribute(ref) {
			return ref.Text
		}
	}
	return ""
}

// partsOf returns the short names that the attribute's parts have in any template.
func (s *survey) partsOf(attribute string) []string {
	if s.parts == nil {
		s.parts = map[string][]string{}
		for _, t := range s.set.Rules.Templates {
			for _, a := range t.Attributes {
				for _, part := range a.Parts {
					s.parts[a.Name] = append(s.parts[a.Name], part.Name)
				}
			}
		}
	}
	return s.parts[attribute]
}

func isNumber(v gauge.Value) bool {
	_, err := notation.Number(v.String())
	return err == nil
}
