package lint

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// This file warns of names that lead nowhere.

// maxComparisons limits the work of all searches for a nearest name together.
const maxComparisons = 1_000_000

func sorted[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// hint suggests the known name that one was meant to be, if any.
func (s *survey) hint(name string, known ...names) string {
	var candidates []string
	for _, set := range known {
		if s.comparisons += len(set); s.comparisons > maxComparisons {
			return ""
		}
		for other := range set {
			if !addsAWord(name, other) && !addsAWord(other, name) {
				candidates = append(candidates, other)
			}
		}
	}
	return suggest.Hint(name, candidates)
}

// addsAWord reports whether a name is another and one more word, as ShieldCap is
// to Shield and CDR to CD. Such names are relatives and no slips of each other.
func addsAWord(long, short string) bool {
	rest, ok := strings.CutPrefix(long, short)
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && (unicode.IsUpper(next) || len(rest) > 1 && (next == '_' || next == '.'))
}

// defined returns the attributes that a template or any write brings about.
func (s *survey) defined() names {
	defined := names{}
	for name := range s.definers {
		defined[name] = true
	}
	return defined
}

// isOfGame reports whether the game's Go code brings a name in.
func (s *survey) isOfGame(name string) bool {
	_, found := s.bare.FindID(name)
	return found
}

// checkReads warns of names that the load let through but that no rule defines.
func (s *survey) checkReads() {
	defined, told := s.defined(), names{}
	for _, r := range s.reads {
		definer, isDefined := s.definers[r.name]
		switch {
		case s.isOfGame(r.name):
		case !isDefined:
			s.warn(r.at, "nothing defines %q, so it reads 0%s", r.name, s.hint(r.name, defined, s.constants))
		case r.origin == inRules && definer != inRules && !told[r.name]:
			told[r.name] = true
			what := "a script"
			if definer == inStandIn {
				what = "a stand-in"
			}
			s.warn(r.at, "only %s defines %q, so a game cannot load this; give it to a template, or have the game call ID with it before the load", what, r.name)
		}
	}
}

func (s *survey) checkWrites() {
	read := maps.Clone(s.shown)
	for _, r := range s.reads {
		read[r.name] = true
	}
	// A write creates its attribute, which is taken as meant if a formula reads it.
	for _, w := range s.writes {
		if s.declared[w.name] || read[w.name] || s.isOfGame(w.name) {
			continue
		}
		if near := s.hint(w.name, s.declared); near != "" {
			s.warn(w.at, "no template defines %q, so this creates it%s", w.name, near)
		} else {
			s.warn(w.at, "no template defines %q and no formula reads it", w.name)
		}
	}
}

// A vocabulary is the names of one kind that the files bring in, and the uses of such names.
type vocabulary struct {
	known names
	uses  []mention
}

func (v *vocabulary) add(name string) {
	if v.known == nil {
		v.known = names{}
	}
	v.known[name] = true
}

func (v *vocabulary) use(name string, at document.Text) { v.uses = append(v.uses, mention{name, at}) }

// useRoles leaves the roles of a scope to be checked only for their spelling.
func (s *survey) useRoles(in *scope) { s.links.uses = append(s.links.uses, in.roles...) }

func (s *survey) checkVocabularies() {
	used := names{}
	for _, use := range s.groups.uses {
		used[use.name] = true
	}
	for i, group := range s.set.Rules.Groups {
		if s.groups.add(group.Name); !used[group.Name] && s.hint(group.Name, used) == "" {
			s.warn(s.set.Place(rulefile.Path("groups").Index(i)), "group %s is unused: no modifier names it", group.Name)
		}
	}
	s.misspelt(s.groups, "no weights are given for the group %q, so only its best counts%s")
	s.misspelt(s.links, "no script links or gives %q%s")
	s.misspelt(s.sources, "no source, effect or label is called %q%s")
	s.misspelt(s.clocks, "no effect counts the clock %q%s")
	for _, use := range s.effects.uses {
		if !s.effects.known[use.name] && !s.isOfGame(use.name) {
			s.warn(use.at, "no effect, ability or label is called %q%s", use.name, s.hint(use.name, s.effects.known))
		}
	}
	for i, tag := range s.set.Rules.Tags {
		if mask, err := s.engine.Tags().Parse(tag.Name); err == nil && !mask.Within(s.usedTags) {
			s.warn(s.set.Place(rulefile.Path("tags").Index(i)), "tag %s is unused: no modifier or query has it", tag.Name)
		}
	}
}

// misspelt is for the kinds of name of which the game may bring in more, so that
// an unknown one is suspect only when another is near. The format takes the name and the hint.
func (s *survey) misspelt(v vocabulary, format string) {
	for _, use := range v.uses {
		if v.known[use.name] {
			continue
		}
		if near := s.hint(use.name, v.known); near != "" {
			s.warn(use.at, format, use.name, near)
		}
	}
}

// checkChoices warns of a choice among lines that the script never makes.
func (s *survey) checkChoices() {
	if len(s.set.Script) == 0 {
		return // the script is in a file that is not being checked
	}
	reached := s.choices.Reached(s.set.Script)
	for _, c := range s.choices.Choices {
		if !reached[c.Name] && !s.choices.IsConstant(c.Name) {
			s.warn(c.At, "no script makes the choice %s, so its options change nothing; add the line: choose %[1]s", c.Name)
		}
	}
}

// checkRenames warns of each chain of renames whose last name nothing defines.
func (s *survey) checkRenames() {
	renamed, retired := s.set.Rules.Renamed, s.set.Rules.Retired
	templates, effects, abilities := names{}, names{}, names{}
	for _, t := range s.set.Rules.Templates {
		templates[t.Name] = true
	}
	for name, r := range s.rules {
		if r.effect != nil {
			effects[name] = true
		} else {
			abilities[name] = true
		}
	}
	const path rulefile.Path = "renamed"
	attributes := s.defined()
	for _, to := range renamed.Attributes {
		if dot := strings.LastIndexByte(to, '.'); dot > 0 && renamed.Attributes[to[:dot]] != "" {
			attributes[to] = true // a part goes on with its composite
		}
	}
	s.checkChains(path.Key("attributes"), "attribute", renamed.Attributes, retired.Attributes, attributes)
	s.checkChains(path.Key("templates"), "template", renamed.Templates, retired.Templates, templates)
	s.checkChains(path.Key("effects"), "effect", renamed.Effects, retired.Effects, effects)
	s.checkChains(path.Key("abilities"), "ability", renamed.Abilities, retired.Abilities, abilities)

	for _, name := range sorted(renamed.Params) {
		if r := s.rules[name]; r != nil {
			s.checkChains(path.Key("params").Key(name), "parameter of "+name, renamed.Params[name], retired.Params[name], r.params())
		}
	}
	for section, owners := range map[rulefile.Path][]string{path: sorted(renamed.Params), "retired": sorted(retired.Params)} {
		for _, name := range owners {
			if s.rules[name] == nil && !slices.Contains(retired.Effects, name) && !slices.Contains(retired.Abilities, name) {
				s.warn(s.set.Place(section.Key("params").Key(name)), "no effect or ability is called %q; params go under its present name%s",
					name, s.hint(name, effects, abilities))
			}
		}
	}
}

func (s *survey) checkChains(path rulefile.Path, kind string, renamed map[string]string, retired []string, defined names) {
	dropped := names{}
	for _, name := range retired {
		dropped[name] = true
	}
	for _, from := range sorted(renamed) {
		if to := renamed[from]; renamed[to] == "" && !dropped[to] && !defined[to] {
			s.warn(s.set.Place(path.Key(from)), "%s is renamed to %q, but there is no such %s%s", from, to, kind, s.hint(to, defined))
		}
	}
}
