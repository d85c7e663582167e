// Package against works out the other side of a comparison. Its files stand in for
// those of the first side that they are versions of, and the rest is shared.
package against

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/files"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

// Side returns the side that the other files make beside the own ones, and the name that then suits the own side.
func Side(store *files.Store, own, other *rulefile.Set, warn func(document.Problem)) (side *sim.Side, ownName string, problems []document.Problem) {
	c := comparison{store: store, own: own, other: other, replaced: map[string]bool{}}
	lines := c.script()
	ways := c.ways()
	var warnings []document.Problem
	for i, layers := range ways {
		warnings = nil
		side, problems = sim.NewSide(layers, lines, c.choices(layers), func(p document.Problem) { warnings = append(warnings, p) })
		if len(problems) == 0 && (i == len(ways)-1 || c.covers(layers, side)) {
			break
		}
	}
	if len(problems) > 0 {
		return nil, "", problems
	}
	for _, warning := range warnings {
		if !slices.Contains(own.Files, warning.File) {
			warn(warning)
		}
	}
	side.Name = nameOf(other.Files, func(file string) bool { return !slices.Contains(own.Files, file) })
	ownName = nameOf(own.Files, func(file string) bool { return c.replaced[file] && !slices.Contains(other.Files, file) })
	if ownName == side.Name {
		side.Name += " again"
	}
	return side, ownName, nil
}

// nameOf lists the files that set a side apart, or all if none does.
func nameOf(all []string, setsApart func(file string) bool) string {
	const most = 2
	names := slices.DeleteFunc(slices.Clone(all), func(file string) bool { return !setsApart(file) })
	if len(names) == 0 {
		names = all
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", names[0], len(names)-1)
	}
	return strings.Join(names, " and ")
}

type comparison struct {
	store      *files.Store
	own, other *rulefile.Set
	// replaced holds the own files that have rules or a script which the other side does not share.
	replaced map[string]bool
}

// hasNamesake reports whether one of some files has the name of another, whatever their folders.
func hasNamesake(files []string, file string) bool {
	return slices.ContainsFunc(files, func(f string) bool { return filepath.Base(f) == filepath.Base(file) })
}

// ways returns the layers of rules that the other side may mean, the likeliest first.
func (c *comparison) ways() [][]*rulefile.Set {
	if hasNoRules(c.other) {
		return [][]*rulefile.Set{{c.own, c.other}}
	}
	theirs := namesIn(c.other)
	var unmatched, unrelated []string
	for _, file := range c.own.Files {
		switch {
		case hasNamesake(c.other.Files, file):
			c.replaced[file] = true
		case overlap(namesIn(c.store.Read([]string{file})), theirs):
			c.replaced[file] = true
			unmatched = append(unmatched, file)
		default:
			unmatched = append(unmatched, file)
			unrelated = append(unrelated, file)
		}
	}
	var versions, patches []string
	for _, file := range c.other.Files {
		if hasNamesake(c.own.Files, file) {
			versions = append(versions, file)
		} else {
			patches = append(patches, file)
		}
	}
	inPlace := []*rulefile.Set{c.store.Read(slices.Concat(unrelated, c.other.Files))}
	alone := []*rulefile.Set{c.other}
	if len(patches) == 0 {
		return [][]*rulefile.Set{inPlace, alone, inPlace} // if neither will do, the first one's problems tell more
	}
	return [][]*rulefile.Set{inPlace, alone, {c.store.Read(slices.Concat(unmatched, versions)), c.store.Read(patches)}}
}

func hasNoRules(set *rulefile.Set) bool {
	return reflect.DeepEqual(set.Rules, gauge.Rules{CheckNames: set.Rules.CheckNames})
}

// covers reports whether some layers have each of the own rules that a side's script names.
func (c *comparison) covers(layers []*rulefile.Set, side *sim.Side) bool {
	ours, theirs := namesIn(c.own), namesIn(layers...)
	for _, line := range slices.Concat(side.Script, side.Space.Lines) {
		for _, word := range sim.Words(line.Value) {
			for _, kind := range []string{"template", "instant", "effect", "ability", "constant"} {
				if key := (name{kind, word}); ours[key] && !theirs[key] {
					return false
				}
			}
		}
	}
	return true
}

// choices returns those of the other files, and the own ones that still apply.
func (c *comparison) choices(layers []*rulefile.Set) []rulefile.Choice {
	defined := namesIn(layers...)
	shared := slices.DeleteFunc(slices.Clone(c.own.Choices), func(own rulefile.Choice) bool {
		isReplaced := slices.ContainsFunc(c.other.Choices, func(other rulefile.Choice) bool { return other.Name == own.Name })
		return isReplaced || own.Values != nil && !defined[name{"constant", own.Name}]
	})
	return append(shared, c.other.Choices...)
}

// A name is something that a file brings in.
type name struct{ kind, text string }

func namesIn(sets ...*rulefile.Set) map[name]bool {
	names := map[name]bool{}
	for _, set := range sets {
		addNames(names, "template", set.Rules.Templates, func(x gauge.TemplateSpec) string { return x.Name })
		addNames(names, "instant", set.Rules.Instants, func(x gauge.InstantSpec) string { return x.Name })
		addNames(names, "effect", set.Rules.Effects, func(x gauge.EffectSpec) string { return x.Name })
		addNames(names, "ability", set.Rules.Abilities, func(x gauge.AbilitySpec) string { return x.Name })
		addNames(names, "constant", set.Rules.Constants, func(x gauge.Constant) string { return x.Name })
		addNames(names, "curve", set.Rules.Curves, func(x gauge.Curve) string { return x.Name })
		addNames(names, "group", set.Rules.Groups, func(x gauge.Group) string { return x.Name })
		addNames(names, "tag", set.Rules.Tags, func(x gauge.Tag) string { return x.Name })
		addNames(names, "lookup", set.Rules.Lookups, func(x gauge.Lookup) string { return x.Name })
	}
	return names
}

func addNames[Rule any](names map[name]bool, kind string, rules []Rule, nameOf func(Rule) string) {
	for _, rule := range rules {
		names[name{kind, nameOf(rule)}] = true
	}
}

func overlap(a, b map[name]bool) bool {
	for key := range a {
		if b[key] {
			return true
		}
	}
	return false
}
