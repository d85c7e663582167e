package compile

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// MaxExtends is how many templates, effects or abilities may extend each other in a line.
const MaxExtends = 100

// maxInherited is how many modifiers, lines and the like the effects, or the abilities, of one
// load may inherit in all. Each heir compiles its own, so a small file could ask for gigabytes.
const maxInherited = 500_000

func errExtends(what string) error {
	return fault.Limitf("more than %d %s extend each other in a line", MaxExtends, what)
}

// A family works out what the effects, or the abilities, of a rule set inherit.
type family[Spec, Rule any] struct {
	what, plural string
	loaded       map[string]Rule
	// writtenOf returns the spec of a loaded rule as it was given.
	writtenOf func(Rule) *Spec
	own       func(Spec) *Spec
	lineage   func(*Spec) (name, parent string)
	// size counts the things in a spec that are compiled one by one.
	size    func(*Spec) int
	inherit func(child, parent *Spec) (*Spec, error)

	staged map[string]*Spec
}

func effectFamily(loaded map[string]*Effect) *family[spec.EffectSpec, *Effect] {
	return &family[spec.EffectSpec, *Effect]{
		what: "effect", plural: "effects", loaded: loaded, own: ownEffect, inherit: inheritEffect,
		writtenOf: func(fx *Effect) *spec.EffectSpec { return fx.rule.written },
		lineage:   func(s *spec.EffectSpec) (string, string) { return s.Name, s.Extends },
		size: func(s *spec.EffectSpec) int {
			n := len(s.Modifiers) + len(s.Params) + len(s.ParamFormulas) + len(s.Extras) + len(s.Requires) + len(s.Labels) +
				len(s.Immune) + len(s.Replaces) + len(s.Do) + len(s.OnApply) + len(s.OnEnd) + len(s.OnExpire) + strings.Count(s.Text, "{")
			for _, t := range s.Triggers {
				n += 1 + len(t.Do)
			}
			return n
		},
	}
}

func abilityFamily(loaded map[string]*Ability) *family[spec.AbilitySpec, *Ability] {
	return &family[spec.AbilitySpec, *Ability]{
		what: "ability", plural: "abilities", loaded: loaded, own: ownAbility, inherit: inheritAbility,
		writtenOf: func(ab *Ability) *spec.AbilitySpec { return ab.rule.written },
		lineage:   func(s *spec.AbilitySpec) (string, string) { return s.Name, s.Extends },
		size: func(s *spec.AbilitySpec) int {
			return len(s.Params) + len(s.ParamFormulas) + len(s.Extras) + len(s.Cost) + len(s.Requires) + len(s.Labels) +
				len(s.OnUse) + len(s.Do) + strings.Count(s.Text, "{")
		},
	}
}

// A relative is a spec as it was written, and with all that it inherits.
type relative[Spec any] struct {
	name           string
	written, whole *Spec
	at             place
	// parameters has the names that an effect or ability declares, sorted.
	parameters []string
	// isOld is set for a loaded rule that is only compiled again because an ancestor changes.
	isOld bool
}

// resolveAll returns the specs of a rule set, and after them the loaded ones that descend from any of those.
func (f *family[Spec, Rule]) resolveAll(specs []Spec, root place) []relative[Spec] {
	f.staged = make(map[string]*Spec, len(specs))
	all := make([]relative[Spec], 0, len(specs))
	replaces := false
	var current Spec // One copy serves all, since each would be allocated.
	nameOf := func(s Spec) string {
		current = s
		name, _ := f.lineage(&current)
		return name
	}
	eachNamed(specs, f.what, f.plural, root, nameOf, func(name string, given Spec, at place) {
		_, isLoaded := f.loaded[name]
		replaces = replaces || isLoaded
		f.staged[name] = f.own(given)
		all = append(all, relative[Spec]{name: name, written: f.staged[name], at: at})
	})
	if replaces {
		all = append(all, f.descendants(root)...)
	}
	inherited := 0
	for i := range all {
		r := &all[i]
		r.whole = r.written
		if root.full() {
			continue
		}
		whole, err := f.resolve(r.name)
		r.at.noteIn("extends", err)
		if err == nil {
			r.whole = whole
		}
		inherited += f.size(r.whole) - f.size(r.written)
		if inherited > maxInherited {
			r.at.noteIn("extends", fault.Limitf("the %s inherit more than %d modifiers and lines in all", f.plural, maxInherited))
			return nil
		}
	}
	return all
}

func (f *family[Spec, Rule]) parentOfLoaded(name string) string {
	_, parent := f.lineage(f.writtenOf(f.loaded[name]))
	return parent
}

func (f *family[Spec, Rule]) descendants(root place) (found []relative[Spec]) {
	for _, name := range sortedKeys(f.loaded) {
		// What is loaded has no circle, so this ends.
		ancestor := name
		for ancestor != "" && f.staged[ancestor] == nil {
			ancestor = f.parentOfLoaded(ancestor)
		}
		if ancestor != "" && ancestor != name {
			found = append(found, relative[Spec]{name: name, written: f.writtenOf(f.loaded[name]), at: root.named(name), isOld: true})
		}
	}
	return found
}

// resolve returns a spec with all that it inherits.
func (f *family[Spec, Rule]) resolve(name string) (whole *Spec, err error) {
	var lineage []*Spec
	for name != "" {
		written := f.staged[name]
		if rule, isLoaded := f.loaded[name]; isLoaded && written == nil {
			written = f.writtenOf(rule)
		}
		switch {
		case written == nil:
			return nil, fault.Unknown(f.what, name, append(sortedKeys(f.staged), sortedKeys(f.loaded)...))
		case slices.Contains(lineage, written):
			return nil, fault.Invalidf("%s %s extends itself", f.what, name)
		case len(lineage) > MaxExtends:
			return nil, errExtends(f.plural)
		}
		lineage = append(lineage, written)
		_, name = f.lineage(written)
	}
	whole = lineage[len(lineage)-1]
	for i := len(lineage) - 2; i >= 0 && err == nil; i-- {
		whole, err = f.inherit(lineage[i], whole)
	}
	return whole, err
}
