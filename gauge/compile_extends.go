package gauge

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// MaxExtends is how many templates, effects or abilities may extend each other in a line.
const MaxExtends = 100

// maxInherited is how many modifiers, lines and the like the effects, or the abilities, of one
// load may inherit in all. Each heir has its own copy, so a small file could ask for gigabytes.
const maxInherited = 500_000

func errExtends(what string) error {
	return &kindError{ErrLimit, fmt.Sprintf("more than %d %s extend each other in a line", MaxExtends, what)}
}

// An extender is the spec of an effect or an ability.
type extender[Spec any] interface {
	own() Spec
	lineage() (name, parent string)
	// size counts the things in it that are compiled one by one.
	size() int
}

func (s EffectSpec) lineage() (name, parent string)  { return s.Name, s.Extends }
func (s AbilitySpec) lineage() (name, parent string) { return s.Name, s.Extends }

func (s EffectSpec) size() int {
	n := len(s.Modifiers) + len(s.Params) + len(s.ParamFormulas) + len(s.Extras) + len(s.Requires) + len(s.Labels) + len(s.Immune) +
		len(s.Replaces) + len(s.Do) + len(s.OnApply) + len(s.OnEnd) + len(s.OnExpire)
	for _, t := range s.Triggers {
		n += 1 + len(t.Do)
	}
	return n
}

func (s AbilitySpec) size() int {
	return len(s.Params) + len(s.ParamFormulas) + len(s.Extras) + len(s.Cost) + len(s.Requires) + len(s.Labels) + len(s.OnUse) + len(s.Do)
}

// A family works out what the effects, or the abilities, of a rule set inherit.
type family[Spec extender[Spec], Rule any] struct {
	what, plural string
	staged       map[string]Spec
	loaded       map[string]Rule
	writtenOf    func(Rule) *Spec
	inherit      func(child, parent Spec) (Spec, error)
}

// A relative is a spec as it was written, and with all that it inherits.
type relative[Spec any] struct {
	written, whole Spec
	at             place
}

// resolveAll returns the specs of a rule set, and after them the loaded ones that descend from any of those.
func (f *family[Spec, Rule]) resolveAll(specs []Spec, root place) (all []relative[Spec]) {
	f.staged, all = make(map[string]Spec, len(specs)), make([]relative[Spec], 0, len(specs))
	replaces := false
	nameOf := func(s Spec) string { name, _ := s.lineage(); return name }
	eachNamed(specs, f.what, f.plural, root, nameOf, func(name string, spec Spec, at place) {
		_, known := f.loaded[name]
		f.staged[name], replaces = spec.own(), replaces || known
		all = append(all, relative[Spec]{written: f.staged[name], at: at})
	})
	if replaces {
		all = append(all, f.descendants(root)...)
	}
	for i, inherited := 0, 0; i < len(all) && !root.full(); i++ {
		var err error
		if all[i].whole, err = f.resolve(nameOf(all[i].written)); !all[i].at.field("extends").ok(err) {
			all[i].whole = all[i].written
		}
		if inherited += all[i].whole.size() - all[i].written.size(); inherited > maxInherited {
			all[i].at.field("extends").ok(&kindError{ErrLimit, fmt.Sprintf("the %s inherit more than %d modifiers and lines in all", f.plural, maxInherited)})
			return nil
		}
	}
	return all
}

func (f *family[Spec, Rule]) descendants(root place) (found []relative[Spec]) {
	var names []string
	for name, rule := range f.loaded {
		if _, parent := (*f.writtenOf(rule)).lineage(); parent != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		// What is loaded has no circle, so this ends.
		for ancestor := name; ancestor != ""; _, ancestor = (*f.writtenOf(f.loaded[ancestor])).lineage() {
			if _, staged := f.staged[ancestor]; staged {
				if ancestor != name {
					found = append(found, relative[Spec]{written: *f.writtenOf(f.loaded[name]), at: root.named(name)})
				}
				break
			}
		}
	}
	return found
}

// resolve returns a spec with all that it inherits.
func (f *family[Spec, Rule]) resolve(name string) (spec Spec, err error) {
	var names []string
	var line []Spec
	for ; name != ""; _, name = spec.lineage() {
		var known bool
		if spec, known = f.staged[name]; !known {
			rule, loaded := f.loaded[name]
			if !loaded {
				return spec, unknown(f.what, name, append(sortedKeys(f.staged), sortedKeys(f.loaded)...))
			}
			spec = *f.writtenOf(rule)
		}
		if slices.Contains(names, name) {
			return spec, invalid(fmt.Sprintf("%s %s extends itself", f.what, name))
		} else if len(line) > MaxExtends {
			return spec, errExtends(f.plural)
		}
		names, line = append(names, name), append(line, spec)
	}
	for i := len(line) - 2; i >= 0 && err == nil; i-- {
		spec, err = f.inherit(line[i], spec)
	}
	return spec, err
}

// An heir takes over a parent's keys, one at a time.
type heir struct {
	unset []string
	keys  []string // that it was asked about
}

func (h *heir) takes(key string, given bool) bool {
	if len(h.unset) > 0 {
		h.keys = append(h.keys, key)
	}
	return !given && !slices.Contains(h.unset, key)
}

func (h *heir) err() error {
	for _, key := range h.unset {
		if !slices.Contains(h.keys, key) {
			return fmt.Errorf("unset: %w", unknown("key", key, h.keys))
		}
	}
	return nil
}

func inheritField[T comparable](h *heir, key string, child *T, parent T) {
	var zero T
	if h.takes(key, *child != zero) {
		*child = parent
	}
}

func (h *heir) value(key string, child *Value, parent Value) {
	if h.takes(key, child.given()) {
		*child = parent
	}
}

func (h *heir) lines(key string, child *[]string, parent []string) {
	if h.takes(key, len(*child) > 0) {
		*child = parent
	}
}

// addUp puts the parent's items before the child's.
func addUp[T any](h *heir, key string, child *[]T, parent []T) {
	if h.takes(key, true); len(parent) > 0 {
		*child = slices.Concat(parent, *child)
	}
}

// mergeByName returns the parent's entries with the child's on top, less those that the child gives in another form.
func mergeByName[V, Other any](child, parent map[string]V, other map[string]Other) map[string]V {
	if len(parent) == 0 {
		return child
	}
	merged := maps.Clone(parent)
	for name := range other {
		delete(merged, name)
	}
	maps.Copy(merged, child)
	return merged
}

func inheritEffect(c, p EffectSpec) (EffectSpec, error) {
	h := &heir{unset: c.Unset}
	c.Params, c.ParamFormulas = mergeByName(c.Params, p.Params, c.ParamFormulas), mergeByName(c.ParamFormulas, p.ParamFormulas, c.Params)
	c.Extras = mergeByName(c.Extras, p.Extras, c.Extras)
	h.value("duration", &c.Duration, p.Duration)
	h.value("every", &c.Every, p.Every)
	h.value("rank", &c.Rank, p.Rank)
	inheritField(h, "clock", &c.Clock, p.Clock)
	inheritField(h, "stacking", &c.Stacking, p.Stacking)
	inheritField(h, "per", &c.Per, p.Per)
	inheritField(h, "max_stacks", &c.MaxStacks, p.MaxStacks)
	inheritField(h, "restart_period", &c.RestartPeriod, p.RestartPeriod)
	inheritField(h, "until", &c.Until, p.Until)
	inheritField(h, "ends_with", &c.EndsWith, p.EndsWith)
	inheritField(h, "duration_rate", &c.DurationRate, p.DurationRate)
	inheritField(h, "period_rate", &c.PeriodRate, p.PeriodRate)
	h.lines("do", &c.Do, p.Do)
	h.lines("on_apply", &c.OnApply, p.OnApply)
	h.lines("on_end", &c.OnEnd, p.OnEnd)
	h.lines("on_expire", &c.OnExpire, p.OnExpire)
	h.lines("replaces", &c.Replaces, p.Replaces)
	addUp(h, "modifiers", &c.Modifiers, p.Modifiers)
	addUp(h, "triggers", &c.Triggers, p.Triggers)
	addUp(h, "requires", &c.Requires, p.Requires)
	addUp(h, "labels", &c.Labels, p.Labels)
	addUp(h, "immune", &c.Immune, p.Immune)
	return c, h.err()
}

func inheritAbility(c, p AbilitySpec) (AbilitySpec, error) {
	h := &heir{unset: c.Unset}
	c.Params, c.ParamFormulas = mergeByName(c.Params, p.Params, c.ParamFormulas), mergeByName(c.ParamFormulas, p.ParamFormulas, c.Params)
	c.Extras = mergeByName(c.Extras, p.Extras, c.Extras)
	if h.takes("cost", len(c.Cost) > 0) {
		c.Cost = p.Cost
	}
	h.value("cooldown", &c.Cooldown, p.Cooldown)
	h.value("cast", &c.Cast, p.Cast)
	inheritField(h, "clock", &c.Clock, p.Clock)
	inheritField(h, "charges", &c.Charges, p.Charges)
	inheritField(h, "cooldown_rate", &c.CooldownRate, p.CooldownRate)
	inheritField(h, "interrupt", &c.Interrupt, p.Interrupt)
	h.lines("on_use", &c.OnUse, p.OnUse)
	h.lines("do", &c.Do, p.Do)
	addUp(h, "requires", &c.Requires, p.Requires)
	addUp(h, "labels", &c.Labels, p.Labels)
	return c, h.err()
}

// own returns a copy that shares nothing with the caller's.
func (s EffectSpec) own() EffectSpec {
	s.Name, s.Extends, s.Modifiers, s.Triggers = strings.TrimSpace(s.Name), strings.TrimSpace(s.Extends), slices.Clone(s.Modifiers), ownTriggers(s.Triggers)
	s.Params, s.ParamFormulas, s.Extras = maps.Clone(s.Params), maps.Clone(s.ParamFormulas), maps.Clone(s.Extras)
	ownLists(&s.Do, &s.OnApply, &s.OnEnd, &s.OnExpire, &s.Requires, &s.Labels, &s.Immune, &s.Replaces, &s.Unset)
	for i, label := range s.Labels {
		s.Labels[i] = strings.TrimSpace(label)
	}
	return s
}

func (s AbilitySpec) own() AbilitySpec {
	s.Name, s.Extends, s.Cost = strings.TrimSpace(s.Name), strings.TrimSpace(s.Extends), maps.Clone(s.Cost)
	s.Params, s.ParamFormulas, s.Extras = maps.Clone(s.Params), maps.Clone(s.ParamFormulas), maps.Clone(s.Extras)
	ownLists(&s.OnUse, &s.Do, &s.Requires, &s.Labels, &s.Unset)
	return s
}

func (s TemplateSpec) own() TemplateSpec {
	s.Name, s.Extends, s.Extras = strings.TrimSpace(s.Name), strings.TrimSpace(s.Extends), maps.Clone(s.Extras)
	s.Attributes, s.Modifiers, s.Defaults = slices.Clone(s.Attributes), slices.Clone(s.Modifiers), slices.Clone(s.Defaults)
	s.Triggers, s.Immune = ownTriggers(s.Triggers), slices.Clone(s.Immune)
	return s
}

func ownTriggers(triggers []Trigger) []Trigger {
	triggers = slices.Clone(triggers)
	for i := range triggers {
		ownLists(&triggers[i].Do)
	}
	return triggers
}

func ownLists(lists ...*[]string) {
	for _, list := range lists {
		*list = slices.Clone(*list)
	}
}
