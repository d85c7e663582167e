package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/script"
	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
	"github.com/archegauge/arche-gauge/tags"
)

// maxComparisons limits the work of all searches for a nearest name together.
const maxComparisons = 1_000_000

// A survey lists what a rule set defines, writes and reads.
type survey struct {
	set      *rulefile.Set
	registry *tags.Registry
	env      *expr.Env

	declared map[string]bool // by a template's attributes, or by a base command
	aliases  map[string]bool
	reads    []mention
	writes   []mention
	usedTags tags.Mask
	stacks   bool // whether the effect being surveyed reads $stacks
	found    []document.Problem

	links, sources, clocks vocabulary // links holds roles too
	commas                 commaFinder
	comparisons            int
}

type mention struct {
	name string
	at   document.Text
}

// Env returns what the formulas of an engine's rule files may name.
func Env(e *gauge.Engine) *expr.Env {
	env := expr.NewEnv(e.Tags())
	for _, c := range e.Rules().Curves {
		_ = env.DefineCurve(c.Name, expr.Curve{Kind: c.Kind, Points: c.Points}) // the engine has accepted it
	}
	return env
}

func newSurvey(set *rulefile.Set, e *gauge.Engine) *survey {
	s := &survey{set: set, registry: e.Tags(), env: Env(e), declared: map[string]bool{}, aliases: map[string]bool{}, commas: newCommaFinder()}
	for i, t := range set.Rules.Templates {
		s.template(rulefile.Path("templates").Index(i), t)
	}
	for i, instant := range set.Rules.Instants {
		s.instant(rulefile.Path("instants").Index(i), instant.Lines)
	}
	for i, effect := range set.Rules.Effects {
		s.effect(rulefile.Path("effects").Index(i), effect)
	}
	for _, line := range set.Script {
		if c, err := script.Parse(line); err == nil && !c.MustFail {
			s.command(c)
		}
	}
	return s
}

func (s *survey) template(path rulefile.Path, t gauge.TemplateSpec) {
	for i, a := range t.Attributes {
		at := path.Key("attributes").Index(i)
		s.declared[a.Name] = true
		s.crossedBounds(at, a)
		var parts []string
		for _, part := range a.Parts {
			s.declared[a.Name+"."+part.Name] = true
			parts = append(parts, part.Name)
		}
		s.formula(s.set.Place(at.Key("formula")), a.Formula, parts...)
		s.formula(s.set.Place(at.Key("min")), a.Min.String())
		s.formula(s.set.Place(at.Key("max")), a.Max.String())
	}
	for i := range t.Modifiers {
		s.modifier(s.set.Place(path.Key("modifiers").Index(i)))
	}
}

func (s *survey) instant(path rulefile.Path, lines []string) {
	for i := range lines {
		s.write(s.set.Place(path.Index(i)))
	}
}

func (s *survey) effect(path rulefile.Path, e gauge.EffectSpec) {
	s.stacks = false
	s.idleKeys(path, e)
	s.clocks.add(e.Clock)
	s.sources.add(e.Name)
	for _, label := range e.Labels {
		s.sources.add(label)
	}
	for key, formula := range map[string]string{"duration": e.Duration.String(), "every": e.Every.String(), "rank": e.Rank.String(), "until": e.Until} {
		s.formula(s.set.Place(path.Key(key)), formula)
	}
	for i := range e.Modifiers {
		s.modifier(s.set.Place(path.Key("modifiers").Index(i)))
	}
	for i, formula := range e.Requires {
		s.formula(s.set.Place(path.Key("requires").Index(i)), formula)
	}
	s.instant(path.Key("do"), e.Do)
	s.instant(path.Key("on_apply"), e.OnApply)
	s.instant(path.Key("on_end"), e.OnEnd)
	if e.Stacking == gauge.StackingStack && !s.stacks {
		s.warn(s.set.Place(path.Key("stacking")), "%s: stacking is stack, but no formula uses $stacks, so more stacks change nothing; multiply by $stacks, or write refresh", e.Name)
	}
}

func (s *survey) command(c script.Command) {
	switch name := notation.Unquote(c.Name.Value); c.Verb.Name {
	case "base":
		s.declared[name] = true
	case "link":
		s.links.add(name)
	case "unlink":
		s.links.use(name, c.Name)
	case "remove", "enable", "disable":
		s.sources.use(name, c.Name)
	case "advance":
		s.clocks.use(name, c.Name)
	case "add":
		s.sources.add(name)
		s.modifier(c.Body)
	case "print", "expect", "explain":
		s.formula(c.Body, c.Body.Value)
	}
	for _, line := range c.Writes {
		s.write(line)
	}
	for _, role := range c.Roles {
		s.links.add(notation.Unquote(role.Name.Value))
	}
	s.useTags(c.Query.Value)
}

// write surveys a line of an instant, which but for its role reads as a modifier.
func (s *survey) write(line document.Text) {
	_, n := expr.ScanName(line.Value)
	target, rest := line.Value[:n], strings.TrimSpace(line.Value[n:])
	if role, ok := strings.CutPrefix(rest, "@"); ok {
		_, n = expr.ScanName(role)
		rest = role[n:]
	}
	s.parse(line, target+" "+rest)
}

func (s *survey) modifier(line document.Text) { s.parse(line, line.Value) }

func (s *survey) parse(line document.Text, modifier string) {
	if m, err := gauge.ParseModifier(modifier); err == nil {
		s.writes = append(s.writes, mention{m.Attribute, line})
		s.useTags(m.Tags)
		s.formula(line, m.Value.String())
		s.formula(line, m.When)
	}
}

func (s *survey) useTags(names string) {
	if mask, err := s.registry.Parse(names); err == nil {
		s.usedTags |= mask
	}
}

// formula surveys a formula that stands somewhere in a text. The short names of
// parts are no attributes of their own.
func (s *survey) formula(in document.Text, formula string, parts ...string) {
	if formula == "" {
		return
	}
	if program, err := expr.Compile(formula, s.env); err == nil {
		in = in.From(max(strings.LastIndex(in.Value, formula), 0))
		s.decimalComma(in, formula)
		s.refs(in, program, parts)
	}
}

func (s *survey) refs(formula document.Text, program *expr.Program, parts []string) {
	column := 1 // references come in order, so the formula is walked once
	rest := formula
	for _, ref := range program.Refs() {
		rest, column = rest.Column(ref.Column-column+1), max(ref.Column, column)
		s.usedTags |= ref.Tags
		switch {
		case ref.Kind == expr.Snapshot:
			s.refs(formula, ref.Inner, parts)
		case ref.Kind == expr.Param:
			s.stacks = s.stacks || ref.Name == "stacks"
		case ref.Alias != "":
			s.aliases[ref.Alias] = true
			s.links.use(ref.Alias, rest)
			fallthrough
		case !slices.Contains(parts, ref.Name):
			s.reads = append(s.reads, mention{ref.Name, rest})
		}
	}
}

func (s *survey) warn(at document.Text, format string, args ...any) {
	if len(s.found) < document.MaxProblems {
		s.found = append(s.found, at.Problem(fmt.Errorf(format, args...)))
	}
}

func (s *survey) hint(name string, known []string) string {
	if s.comparisons += len(known); s.comparisons > maxComparisons {
		return ""
	}
	return suggest.Hint(name, known)
}

func (s *survey) warnings() []document.Problem {
	declared := slices.Collect(maps.Keys(s.declared))
	defined, read := maps.Clone(s.declared), map[string]bool{}
	for _, w := range s.writes {
		defined[w.name] = true
	}
	known := slices.Collect(maps.Keys(defined))
	for _, r := range s.reads {
		if read[r.name] = true; !defined[r.name] {
			s.warn(r.at, "nothing defines %q, so it reads 0%s", r.name, s.hint(r.name, known))
		}
	}
	// A write creates its attribute, which is often meant. It is suspect when a
	// declared name is near, or when nothing ever reads the result.
	for _, w := range s.writes {
		if s.declared[w.name] {
			continue
		}
		if near := s.hint(w.name, declared); near != "" {
			s.warn(w.at, "no template defines %q, so this creates it%s", w.name, near)
		} else if !read[w.name] {
			s.warn(w.at, "no template defines %q and no formula reads it", w.name)
		}
	}
	s.misspelt(s.links, "no script links or gives %q%s")
	s.misspelt(s.sources, "no source, effect or label is called %q%s")
	s.misspelt(s.clocks, "no effect counts the clock %q%s")
	for i, tag := range s.set.Rules.Tags {
		if mask, err := s.registry.Parse(tag.Name); err == nil && !mask.Within(s.usedTags) {
			s.warn(s.set.Place(rulefile.Path("tags").Index(i)), "tag %s is unused: no modifier or query has it", tag.Name)
		}
	}
	return s.found
}
