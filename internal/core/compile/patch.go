package compile

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/save"
)

// Patches holds all that the loaded rule sets say of old names.
type Patches struct {
	*save.Patch // nil if they say nothing
	renamed     spec.Renamed
	retired     spec.Retired
}

// Original returns the first name of a rule that may have been renamed.
func (p *Patches) Original(kind, name string) string {
	if p.Empty() {
		return name
	}
	return p.Patch.Original(kind, name)
}

// A namePatch is what became of the old names of one kind.
type namePatch struct {
	renamed map[string]string
	retired []string
}

// checkPatches adds a rule set's renames to those that are loaded. A name that it defines is no longer an old one.
func (s *Staging) checkPatches(root place) {
	old, added := &s.Patches, s.rules
	s.newPatches = *old
	if old.Empty() && reflect.ValueOf(added.Renamed).IsZero() && reflect.ValueOf(added.Retired).IsZero() {
		return
	}
	attributes := s.attributesOfTemplates()
	isTemplate := func(name string) bool { return s.specs[name] != nil }
	isAttribute := func(name string) bool { return attributes[name] }

	var p Patches
	p.renamed.Attributes, p.retired.Attributes = mergePatches(
		namePatch{old.renamed.Attributes, old.retired.Attributes}, namePatch{added.Renamed.Attributes, added.Retired.Attributes},
		isAttribute, root, "attributes")
	p.renamed.Templates, p.retired.Templates = mergePatches(
		namePatch{old.renamed.Templates, old.retired.Templates}, namePatch{added.Renamed.Templates, added.Retired.Templates},
		isTemplate, root, "templates")
	p.renamed.Effects, p.retired.Effects = mergePatches(
		namePatch{old.renamed.Effects, old.retired.Effects}, namePatch{added.Renamed.Effects, added.Retired.Effects},
		isAmong(s.effects), root, "effects")
	p.renamed.Abilities, p.retired.Abilities = mergePatches(
		namePatch{old.renamed.Abilities, old.retired.Abilities}, namePatch{added.Renamed.Abilities, added.Retired.Abilities},
		isAmong(s.abilities), root, "abilities")
	s.mergeParameterPatches(&p, root)

	var problems []save.Problem
	p.Patch, problems = save.NewPatch(save.Renamed(p.renamed), save.Retired(p.retired))
	for _, problem := range problems {
		root.at(problem.Path...).note(fault.Invalid(problem.Err.Error()))
	}
	p.IsPart = s.Catalog.isPart
	p.IsFunction = s.Catalog.isFunction
	s.newPatches = p
}

// attributesOfTemplates returns the names of all that the rule set's templates have, inherited or not.
func (s *Staging) attributesOfTemplates() map[string]bool {
	attributes := map[string]bool{}
	seen := map[*layer]bool{}
	for name := range s.specs {
		for l := s.layers[name]; l != nil && !seen[l]; l = l.parent {
			seen[l] = true
			for _, r := range l.rows {
				attributes[s.Name(r.Attr)] = true
			}
		}
	}
	return attributes
}

// isAmong returns a test of whether the rule set itself has a rule of some name.
func isAmong[Spec any](rules []relative[Spec]) func(string) bool {
	names := map[string]bool{}
	for _, r := range rules {
		names[r.name] = !r.isOld
	}
	return func(name string) bool { return names[name] }
}

func (s *Staging) mergeParameterPatches(p *Patches, root place) {
	old, added := &s.Patches, s.rules
	rules := slices.Concat(sortedKeys(old.renamed.Params), sortedKeys(added.Renamed.Params), sortedKeys(old.retired.Params), sortedKeys(added.Retired.Params))
	if len(rules) == 0 {
		return
	}
	slices.Sort(rules)
	p.renamed.Params = map[string]map[string]string{}
	p.retired.Params = map[string][]string{}
	for _, rule := range slices.Compact(rules) {
		isDeclared := func(name string) bool { return slices.Contains(s.parameters[s.Intern(rule)], name) }
		renamed, retired := mergePatches(
			namePatch{old.renamed.Params[rule], old.retired.Params[rule]}, namePatch{added.Renamed.Params[rule], added.Retired.Params[rule]},
			isDeclared, root, "params", rule)
		if len(renamed) > 0 {
			p.renamed.Params[rule] = renamed
		}
		if len(retired) > 0 {
			p.retired.Params[rule] = retired
		}
	}
}

// mergePatches puts what a rule set says of one kind of name on top of what is loaded. path is under renamed and retired.
func mergePatches(old, added namePatch, isDefined func(string) bool, root place, path ...string) (renamed map[string]string, retired []string) {
	for _, name := range sortedKeys(added.renamed) {
		if isDefined(strings.TrimSpace(name)) {
			root.at("renamed").at(path...).at(name).note(fault.Invalidf("renamed: %s is still defined, so it cannot be renamed", name))
		}
	}
	for i, name := range added.retired {
		if isDefined(strings.TrimSpace(name)) {
			root.at("retired").at(path...).at(strconv.Itoa(i)).note(fault.Invalidf("retired: %s is still defined, so it cannot be retired", name))
		}
	}
	stillRenamed := maps.Clone(old.renamed)
	maps.DeleteFunc(stillRenamed, func(name, _ string) bool { return isDefined(name) || slices.Contains(added.retired, name) })
	renamed = mergeByName(maps.Clone(added.renamed), stillRenamed, added.renamed)

	retired = slices.DeleteFunc(slices.Clone(old.retired), func(name string) bool { return isDefined(name) || added.renamed[name] != "" })
	retired = append(retired, added.retired...)
	slices.Sort(retired)
	return renamed, slices.Compact(retired)
}

// isPart reports whether some template has a composite with a part of this whole name.
func (c *Catalog) isPart(name string) bool {
	id, _ := c.Find(name)
	return c.surveyAll().parts.has(id)
}

// isFunction reports whether the game has a curve, a lookup or a Go function of this name.
func (c *Catalog) isFunction(name string) bool { return c.callable[name] }

// includes reports whether a rule set renames and retires nothing new.
func (p *Patches) includes(rules *spec.Rules) bool {
	to, gone := &rules.Renamed, &rules.Retired
	same := hasRenames(p.renamed.Attributes, to.Attributes) && hasRenames(p.renamed.Templates, to.Templates) &&
		hasRenames(p.renamed.Effects, to.Effects) && hasRenames(p.renamed.Abilities, to.Abilities) &&
		hasNames(p.retired.Attributes, gone.Attributes) && hasNames(p.retired.Templates, gone.Templates) &&
		hasNames(p.retired.Effects, gone.Effects) && hasNames(p.retired.Abilities, gone.Abilities)
	for rule, renames := range to.Params {
		same = same && hasRenames(p.renamed.Params[rule], renames)
	}
	for rule, names := range gone.Params {
		same = same && hasNames(p.retired.Params[rule], names)
	}
	return same
}

func hasRenames(all, some map[string]string) bool {
	for from, to := range some {
		if all[from] != to {
			return false
		}
	}
	return true
}

// hasNames needs all to be sorted.
func hasNames(all, some []string) bool {
	return !slices.ContainsFunc(some, func(name string) bool {
		_, found := slices.BinarySearch(all, name)
		return !found
	})
}
