package compile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// An heir takes over a parent's keys, one at a time.
type heir struct {
	unset []string
	// keys are those that it was asked about, for the error about any other.
	keys []string
}

// takes reports whether the parent's value holds for a key.
func (h *heir) takes(key string, given bool) bool {
	if len(h.unset) > 0 {
		h.keys = append(h.keys, key)
	}
	return !given && !slices.Contains(h.unset, key)
}

func (h *heir) err() error {
	for _, key := range h.unset {
		if !slices.Contains(h.keys, key) {
			return fmt.Errorf("unset: %w", fault.Unknown("key", key, h.keys))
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

func (h *heir) value(key string, child *spec.Value, parent spec.Value) {
	if h.takes(key, child.Given()) {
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
	h.takes(key, true)
	if len(*child) == 0 {
		*child = parent
	} else if len(parent) > 0 {
		*child = slices.Concat(parent, *child)
	}
}

// mergeByName returns the parent's entries with the child's on top, less those that the child gives in another form.
func mergeByName[V, Other any](child, parent map[string]V, other map[string]Other) map[string]V {
	hidesAll := true
	for name := range parent {
		_, isGiven := child[name]
		_, isGivenOtherwise := other[name]
		hidesAll = hidesAll && (isGiven || isGivenOtherwise)
	}
	if hidesAll {
		return child
	}
	merged := maps.Clone(parent)
	for name := range other {
		delete(merged, name)
	}
	maps.Copy(merged, child)
	return merged
}

// inheritParameters merges by name. A child may give a number where its parent has a formula, or the other way round.
func inheritParameters(numbers *map[string]float64, formulas *map[string]string, parentNumbers map[string]float64, parentFormulas map[string]string) {
	ownNumbers, ownFormulas := *numbers, *formulas
	*numbers = mergeByName(ownNumbers, parentNumbers, ownFormulas)
	*formulas = mergeByName(ownFormulas, parentFormulas, ownNumbers)
}

func inheritEffect(child, parent *spec.EffectSpec) (*spec.EffectSpec, error) {
	c, p := *child, parent
	h := &heir{unset: c.Unset}
	inheritParameters(&c.Params, &c.ParamFormulas, p.Params, p.ParamFormulas)
	c.Extras = mergeByName(c.Extras, p.Extras, c.Extras)
	if h.takes("max_stacks", c.MaxStacks != 0 || c.MaxStacksFormula != "") {
		c.MaxStacks = p.MaxStacks
		c.MaxStacksFormula = p.MaxStacksFormula
	}
	h.value("duration", &c.Duration, p.Duration)
	h.value("every", &c.Every, p.Every)
	h.value("first", &c.First, p.First)
	h.value("rank", &c.Rank, p.Rank)
	inheritField(h, "clock", &c.Clock, p.Clock)
	inheritField(h, "stacking", &c.Stacking, p.Stacking)
	inheritField(h, "per", &c.Per, p.Per)
	inheritField(h, "restart_period", &c.RestartPeriod, p.RestartPeriod)
	inheritField(h, "until", &c.Until, p.Until)
	inheritField(h, "ends_with", &c.EndsWith, p.EndsWith)
	inheritField(h, "duration_rate", &c.DurationRate, p.DurationRate)
	inheritField(h, "period_rate", &c.PeriodRate, p.PeriodRate)
	inheritField(h, "text", &c.Text, p.Text)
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
	return &c, h.err()
}

func inheritAbility(child, parent *spec.AbilitySpec) (*spec.AbilitySpec, error) {
	c, p := *child, parent
	h := &heir{unset: c.Unset}
	inheritParameters(&c.Params, &c.ParamFormulas, p.Params, p.ParamFormulas)
	c.Extras = mergeByName(c.Extras, p.Extras, c.Extras)
	if h.takes("cost", len(c.Cost) > 0) {
		c.Cost = p.Cost
	}
	if h.takes("charges", c.Charges != 0 || c.ChargesFormula != "") {
		c.Charges = p.Charges
		c.ChargesFormula = p.ChargesFormula
	}
	h.value("cooldown", &c.Cooldown, p.Cooldown)
	h.value("cast", &c.Cast, p.Cast)
	inheritField(h, "clock", &c.Clock, p.Clock)
	inheritField(h, "per", &c.Per, p.Per)
	inheritField(h, "cooldown_rate", &c.CooldownRate, p.CooldownRate)
	inheritField(h, "interrupt", &c.Interrupt, p.Interrupt)
	inheritField(h, "text", &c.Text, p.Text)
	h.lines("on_use", &c.OnUse, p.OnUse)
	h.lines("do", &c.Do, p.Do)
	addUp(h, "requires", &c.Requires, p.Requires)
	addUp(h, "labels", &c.Labels, p.Labels)
	return &c, h.err()
}

// ownEffect returns a copy of a spec that shares nothing with the caller's, and has its names trimmed.
func ownEffect(s spec.EffectSpec) *spec.EffectSpec {
	s.Name = strings.TrimSpace(s.Name)
	s.Extends = strings.TrimSpace(s.Extends)
	s.Modifiers = slices.Clone(s.Modifiers)
	s.Triggers = ownTriggers(s.Triggers)
	s.Params = maps.Clone(s.Params)
	s.ParamFormulas = maps.Clone(s.ParamFormulas)
	s.Extras = maps.Clone(s.Extras)
	ownLists(&s.Do, &s.OnApply, &s.OnEnd, &s.OnExpire, &s.Requires, &s.Labels, &s.Immune, &s.Replaces, &s.Unset)
	for i, label := range s.Labels {
		s.Labels[i] = strings.TrimSpace(label)
	}
	return &s
}

// ownAbility is ownEffect for an ability.
func ownAbility(s spec.AbilitySpec) *spec.AbilitySpec {
	s.Name = strings.TrimSpace(s.Name)
	s.Extends = strings.TrimSpace(s.Extends)
	s.Cost = maps.Clone(s.Cost)
	s.Params = maps.Clone(s.Params)
	s.ParamFormulas = maps.Clone(s.ParamFormulas)
	s.Extras = maps.Clone(s.Extras)
	ownLists(&s.OnUse, &s.Do, &s.Requires, &s.Labels, &s.Unset)
	return &s
}

// ownTemplate is ownEffect for a template.
func ownTemplate(s spec.TemplateSpec) spec.TemplateSpec {
	s.Name = strings.TrimSpace(s.Name)
	s.Extends = strings.TrimSpace(s.Extends)
	s.Extras = maps.Clone(s.Extras)
	s.Attributes = slices.Clone(s.Attributes)
	s.Modifiers = slices.Clone(s.Modifiers)
	s.Defaults = slices.Clone(s.Defaults)
	s.Triggers = ownTriggers(s.Triggers)
	s.Immune = slices.Clone(s.Immune)
	return s
}

func ownTriggers(triggers []spec.Trigger) []spec.Trigger {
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
