package lint

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A scope is the lines and formulas that share their roles and variables.
type scope struct {
	roles     []mention // or aliases, which look the same
	needs     []mention // the first use of each variable that has to be given
	variables names     // also those that the lines set for themselves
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

func (s *survey) useTags(list string) {
	if mask, err := s.engine.Tags().Parse(list); err == nil {
		s.usedTags |= mask
	}
}

func (s *survey) modifiers(in *scope, path rulefile.Path, list []gauge.Modifier) {
	for i, m := range list {
		s.modifier(in, s.set.Place(path.Key("modifiers").Index(i)), m)
	}
}

func (s *survey) modifier(in *scope, at document.Text, m gauge.Modifier) {
	s.writes = append(s.writes, mention{m.Attribute, at})
	s.useTags(m.Tags)
	s.formula(in, at, m.Value.String())
	s.formula(in, at, m.When)
	if m.Group != "" {
		s.groups.use(m.Group, within(at, m.Group))
	}
}

func (s *survey) lines(in *scope, path rulefile.Path, list []string) {
	texts := make([]document.Text, len(list))
	for i := range list {
		texts[i] = s.set.Place(path.Index(i))
	}
	s.lineList(in, texts)
}

// lineList surveys the lines of one run. All of them are evaluated before any
// acts, so it warns of a write that stands as if it came after one.
func (s *survey) lineList(in *scope, texts []document.Text) {
	acting := ""
	for _, text := range texts {
		l, err := line.Parse(text.Value)
		if err != nil {
			continue // only a script has such a line, and running it says so
		}
		readsBefore := len(s.reads)
		s.line(in, text, l)
		switch {
		case l.Verb != line.Write && l.Verb != line.Set:
			acting = text.Value
		case acting != "" && (l.Verb == line.Write || len(s.reads) > readsBefore):
			s.warn(text, "this is worked out and written before %q acts, so it does not see what that does; put it above, or in an instant that a do line below runs",
				notation.Short(acting))
			acting = ""
		}
	}
}

func (s *survey) line(in *scope, text document.Text, l *line.Line) {
	formula := func(p line.Piece) { s.formula(in, text.Slice(p.Start, p.Start+len(p.Text)), p.Text) }
	formula(l.Value)
	formula(l.When)
	s.useTags(l.Tags.Text)
	s.role(in, mention{l.Role, text})
	run := call{verb: l.Verb, name: l.Name.Text, at: text, isLine: true, roles: names{}, params: names{}}
	for _, arg := range l.Roles {
		run.roles[arg.Name] = true
		s.role(in, mention{arg.Who, within(text, arg.Who)})
	}
	for _, arg := range l.Params {
		run.params[arg.Name.Text] = true
		formula(arg.Value)
	}
	switch name := (mention{l.Name.Text, text.From(l.Name.Start)}); l.Verb {
	case line.Write:
		s.writes = append(s.writes, name)
	case line.Set:
		in.variable(name, l.Op == line.Override)
	case line.Do, line.Apply, line.Use:
		s.addCall(run)
	case line.Remove:
		s.sources.use(name.name, name.at)
	case line.Stacks, line.Remaining:
		s.effects.use(name.name, name.at)
		s.stacked[name.name] = s.stacked[name.name] || l.Verb == line.Stacks
	}
}

// within returns the last place of a part in a text, or else the whole text.
func within(text document.Text, part string) document.Text {
	return text.From(max(strings.LastIndex(text.Value, part), 0))
}

// formula surveys a formula that stands somewhere in a text. The short names of
// parts are no attributes of their own.
func (s *survey) formula(in *scope, at document.Text, formula string, parts ...string) {
	if formula == "" {
		return
	}
	program, err := expr.Compile(formula, s.env)
	if err != nil {
		return
	}
	at = within(at, formula)
	s.decimalComma(at, formula)
	s.findSums(at, formula)
	column := 1 // references come in order, so the formula is walked once
	walk(program, func(ref expr.Ref) bool {
		at, column = at.Column(ref.Column-column+1), max(ref.Column, column)
		s.usedTags |= ref.Tags
		s.role(in, mention{ref.Alias, at})
		switch {
		case ref.Kind == expr.Param:
			in.variable(mention{ref.Name, at}, false)
		case ref.Kind == expr.Stacks || ref.Kind == expr.Remaining:
			s.effects.use(ref.Name, at)
			s.stacked[ref.Name] = s.stacked[ref.Name] || ref.Kind == expr.Stacks
		case s.isAttribute(ref) && (ref.Alias != "" || !slices.Contains(parts, ref.Name)):
			s.reads = append(s.reads, mention{ref.Name, at})
		}
		return true
	})
}

// walk visits the references of a program in the order of its text. Where visit
// returns true, it goes into the arguments of a snapshot or a roll.
func walk(program *expr.Program, visit func(expr.Ref) bool) {
	if program == nil {
		return
	}
	for _, ref := range program.Refs() {
		if visit(ref) {
			walk(ref.Inner, visit)
			walk(ref.Second, visit)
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

// attributeIn returns a reference to an attribute in a formula, as it is written, or "".
func (s *survey) attributeIn(formula string, inSnapshots bool) (found string) {
	program, _ := expr.Compile(formula, s.env) // nil for a blank one
	walk(program, func(ref expr.Ref) bool {
		if found == "" && s.isAttribute(ref) {
			found = ref.Text
		}
		return inSnapshots
	})
	return found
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
