package gauge

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/save"
)

// patches holds all that the loaded rule sets say of old names.
type patches struct {
	*save.Patch // nil if they say nothing
	renamed     Renamed
	retired     Retired
}

func (p *patches) original(kind, name string) string {
	if p.Empty() {
		return name
	}
	return p.Original(kind, name)
}

// checkPatches adds a rule set's renames to those that are loaded. A name that it defines is no longer an old one.
func (s *staging) checkPatches(rules *Rules, root place) {
	old, renamed, retired := s.patches, &rules.Renamed, &rules.Retired
	if s.newPatches = old; old.Empty() && reflect.ValueOf(*renamed).IsZero() && reflect.ValueOf(*retired).IsZero() {
		return
	}
	attributes := map[string]bool{}
	for name := range s.specs {
		if b := s.blueprints[name]; b != nil {
			for _, attr := range b.names(s.compiler) {
				attributes[attr] = true
			}
		}
	}
	params := map[string][]string{}
	for id, names := range s.parameters {
		params[s.name(id)] = names
	}
	effects, abilities := map[string]bool{}, map[string]bool{}
	for _, spec := range rules.Effects {
		effects[strings.TrimSpace(spec.Name)] = true
	}
	for _, spec := range rules.Abilities {
		abilities[strings.TrimSpace(spec.Name)] = true
	}
	var p patches
	merge := func(defined func(string) bool, oldTo, newTo map[string]string, oldGone, newGone []string, path ...string) (map[string]string, []string) {
		to, gone := maps.Clone(oldTo), slices.DeleteFunc(slices.Clone(oldGone), defined)
		maps.DeleteFunc(to, func(name, _ string) bool { return defined(name) || slices.Contains(newGone, name) })
		for _, name := range sortedKeys(newTo) {
			if defined(strings.TrimSpace(name)) {
				root.at("renamed").at(path...).at(name).ok(invalid(fmt.Sprintf("renamed: %s is still defined, so it cannot be renamed", name)))
			}
		}
		for i, name := range newGone {
			if defined(strings.TrimSpace(name)) {
				root.at("retired").at(path...).at(strconv.Itoa(i)).ok(invalid(fmt.Sprintf("retired: %s is still defined, so it cannot be retired", name)))
			}
		}
		gone = slices.DeleteFunc(append(gone, newGone...), func(name string) bool { return newTo[name] != "" && !slices.Contains(newGone, name) })
		slices.Sort(gone)
		return mergeByName(maps.Clone(newTo), to, newTo), slices.Compact(gone)
	}
	in := func(set map[string]bool) func(string) bool { return func(name string) bool { return set[name] } }
	isTemplate := func(name string) bool { _, staged := s.specs[name]; return staged }
	p.renamed.Attributes, p.retired.Attributes = merge(in(attributes), old.renamed.Attributes, renamed.Attributes, old.retired.Attributes, retired.Attributes, "attributes")
	p.renamed.Templates, p.retired.Templates = merge(isTemplate, old.renamed.Templates, renamed.Templates, old.retired.Templates, retired.Templates, "templates")
	p.renamed.Effects, p.retired.Effects = merge(in(effects), old.renamed.Effects, renamed.Effects, old.retired.Effects, retired.Effects, "effects")
	p.renamed.Abilities, p.retired.Abilities = merge(in(abilities), old.renamed.Abilities, renamed.Abilities, old.retired.Abilities, retired.Abilities, "abilities")
	owners := slices.Concat(sortedKeys(old.renamed.Params), sortedKeys(renamed.Params), sortedKeys(old.retired.Params), sortedKeys(retired.Params))
	slices.Sort(owners)
	for _, rule := range slices.Compact(owners) {
		has := func(name string) bool { return slices.Contains(params[rule], name) }
		to, gone := merge(has, old.renamed.Params[rule], renamed.Params[rule], old.retired.Params[rule], retired.Params[rule], "params", rule)
		if len(to) > 0 {
			p.renamed.Params = mergeByName(map[string]map[string]string{rule: to}, p.renamed.Params, map[string]bool(nil))
		}
		if len(gone) > 0 {
			p.retired.Params = mergeByName(map[string][]string{rule: gone}, p.retired.Params, map[string]bool(nil))
		}
	}
	var problems []save.Problem
	p.Patch, problems = save.NewPatch(save.Renamed(p.renamed), save.Retired(p.retired))
	for _, problem := range problems {
		root.at(problem.Path...).ok(invalid(problem.Err.Error()))
	}
	c := s.catalog
	p.IsPart, p.IsFunction = c.isPart, c.isFunction
	s.newPatches = p
}

// isPart reports whether some template has a composite with a part of this whole name.
func (c *catalog) isPart(name string) bool {
	id, _ := c.names.find(name)
	return c.survey().parts[id]
}

// isFunction reports whether the game has a curve or a Go function of this name.
func (c *catalog) isFunction(name string) bool { return c.callable[name] }

// includes reports whether a rule set renames and retires nothing new.
func (p *patches) includes(rules *Rules) bool {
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

// formerRules keeps the handles of rules that were renamed or retired, since the game and other rules may still hold them.
type formerRules struct {
	templates map[*Template]string
	effects   map[*Effect]string
	abilities map[*Ability]string
}

// followRenames takes old names out of use, and has their handles stand for the rules that took their place.
func (c *catalog) followRenames() {
	if c.patches.Empty() && c.former.templates == nil {
		return
	}
	follow(c, save.KindTemplate, c.templates, &c.former.templates, func(t, heir *Template) {
		if t.retired = heir == nil; heir != nil {
			t.spec, t.blueprint = heir.spec, heir.blueprint
		}
	})
	follow(c, save.KindEffect, c.effects, &c.former.effects, func(fx, heir *Effect) {
		if fx.retired = heir == nil; heir != nil {
			fx.rule = heir.rule
		}
	})
	follow(c, save.KindAbility, c.abilities, &c.former.abilities, func(ab, heir *Ability) {
		if ab.retired = heir == nil; heir != nil {
			ab.rule, ab.wait.rule, ab.cast.rule = heir.rule, heir.wait.rule, heir.cast.rule
		}
	})
}

// follow does that for one kind of rule. A rule whose new name nothing defines yet stays as it is.
func follow[Rule any](c *catalog, kind string, loaded map[string]*Rule, former *map[*Rule]string, inherit func(rule, heir *Rule)) {
	if *former == nil {
		*former = map[*Rule]string{}
	}
	for name, rule := range loaded {
		if to, retired := c.patches.Resolve(kind, name); retired || to != name && loaded[to] != nil {
			(*former)[rule] = name
			delete(loaded, name)
		}
	}
	for rule, name := range *former {
		to, _ := c.patches.Resolve(kind, name)
		inherit(rule, loaded[to])
	}
}
