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
	if slices.Sort(owners); len(owners) > 0 {
		p.renamed.Params, p.retired.Params = map[string]map[string]string{}, map[string][]string{}
	}
	for _, rule := range slices.Compact(owners) {
		has := func(name string) bool { return slices.Contains(params[rule], name) }
		to, gone := merge(has, old.renamed.Params[rule], renamed.Params[rule], old.retired.Params[rule], retired.Params[rule], "params", rule)
		if len(to) > 0 {
			p.renamed.Params[rule] = to
		}
		if len(gone) > 0 {
			p.retired.Params[rule] = gone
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

// followRenames takes old names out of use, and has their handles stand for the rules
// that took their place. It reports whether any name has gone out of use just now.
func (c *catalog) followRenames() (moved bool) {
	if c.patches.Empty() && c.former.templates == nil {
		return false
	}
	to, gone := &c.patches.renamed, &c.patches.retired
	templates := follow(c, save.KindTemplate, to.Templates, gone.Templates, c.templates, &c.former.templates, func(t, heir *Template) {
		if t.retired = heir == nil; heir != nil {
			t.spec, t.blueprint = heir.spec, heir.blueprint
		}
	})
	effects := follow(c, save.KindEffect, to.Effects, gone.Effects, c.effects, &c.former.effects, func(fx, heir *Effect) {
		if fx.retired = heir == nil; heir != nil {
			fx.rule = heir.rule
		}
	})
	abilities := follow(c, save.KindAbility, to.Abilities, gone.Abilities, c.abilities, &c.former.abilities, func(ab, heir *Ability) {
		if ab.retired = heir == nil; heir != nil {
			ab.rule, ab.wait.rule, ab.cast.rule = heir.rule, heir.wait.rule, heir.cast.rule
		}
	})
	if moved = templates || effects || abilities; moved {
		c.adoptOrphans()
	}
	return moved
}

// adoptOrphans has the rules that stay loaded extend a renamed parent by its new name. Of a retired one, they keep what they have.
func (c *catalog) adoptOrphans() {
	for _, t := range c.templates {
		if !adopt(c, save.KindTemplate, &t.spec.Extends, c.templates) {
			t.spec.Extends, t.retiredParent = "", t.blueprint.parent
		}
	}
	for _, fx := range c.effects {
		if r := fx.rule; !adopt(c, save.KindEffect, &r.written.Extends, c.effects) {
			r.written = r.spec
			r.written.Extends, r.written.Unset = "", nil
		}
	}
	for _, ab := range c.abilities {
		if r := ab.rule; !adopt(c, save.KindAbility, &r.written.Extends, c.abilities) {
			r.written = r.spec
			r.written.Extends, r.written.Unset = "", nil
		}
	}
}

// adopt renames a parent, and reports false if there is one and it is gone.
func adopt[Rule any](c *catalog, kind string, parent *string, loaded map[string]*Rule) bool {
	if *parent != "" && loaded[*parent] == nil {
		*parent, _ = c.patches.Resolve(kind, *parent)
		return loaded[*parent] != nil
	}
	return true
}

// follow does that for one kind of rule. A rule whose new name nothing defines yet stays as it is.
func follow[Rule any](c *catalog, kind string, renamed map[string]string, retired []string,
	loaded map[string]*Rule, former *map[*Rule]string, inherit func(rule, heir *Rule),
) (moved bool) {
	if *former == nil {
		*former = map[*Rule]string{}
	}
	for _, name := range slices.AppendSeq(slices.Clone(retired), maps.Keys(renamed)) {
		name = strings.TrimSpace(name)
		if to, gone := c.patches.Resolve(kind, name); loaded[name] != nil && (gone || to != name && loaded[to] != nil) {
			(*former)[loaded[name]], moved = name, true
			delete(loaded, name)
		}
	}
	for rule, name := range *former {
		to, _ := c.patches.Resolve(kind, name)
		inherit(rule, loaded[to])
	}
	return moved
}
