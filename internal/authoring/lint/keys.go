package lint

import (
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// This file warns of the keys of an effect or ability that its other keys leave
// without a job. A key is checked where it is written, and has a job if it has
// one in any heir, since a parent often leaves the rest to those.

func isGiven(v gauge.Value) bool { return v.String() != "" }

func (s *survey) checkKeys() {
	for _, name := range sorted(s.rules) {
		if r := s.rules[name]; r.effect != nil {
			s.effectKeys(r)
		} else {
			s.abilityKeys(r)
			s.checkEmptiedCosts(r)
		}
	}
}

// needs warns of a key that is written, unless some heir has what it needs.
func (s *survey) needs(r *rule, key string, written bool, what string, has func(*rule) bool) {
	if written && !r.anyHeir(has) {
		s.warn(s.set.Place(r.path.Key(key)), "%s: %s does nothing without %s", r.name, key, what)
	}
}

func stacking(policies ...gauge.Stacking) func(*rule) bool {
	return func(r *rule) bool { return slices.Contains(policies, r.fullEffect.Stacking) }
}

func (s *survey) effectKeys(r *rule) {
	e := r.effect
	lasts := func(r *rule) bool { return isGiven(r.fullEffect.Duration) }
	s.needs(r, "rank", isGiven(e.Rank), "stacking: strongest", stacking(gauge.StackingStrongest))
	s.needs(r, "max_stacks", e.MaxStacks > 1 || e.MaxStacksFormula != "", "stacking: stack or independent", stacking("", gauge.StackingIndependent, gauge.StackingStack))
	s.needs(r, "restart_period", e.RestartPeriod, "stacking: refresh or stack", stacking(gauge.StackingRefresh, gauge.StackingStack))
	s.needs(r, "on_expire", len(e.OnExpire) > 0, "a duration", lasts)
	s.needs(r, "duration_rate", e.DurationRate != "", "a duration", lasts)
	s.needs(r, "period_rate", e.PeriodRate != "", "every", func(r *rule) bool { return isGiven(r.fullEffect.Every) })

	at := s.set.Place(r.path.Key("stacking"))
	if e.Stacking == gauge.StackingStrongest && !r.anyHeir(func(r *rule) bool { return isGiven(r.fullEffect.Rank) }) {
		s.warn(at, "%s: stacking is strongest, but there is no rank, so the oldest always wins", e.Name)
	}
	if e.Stacking == gauge.StackingStack && !r.inFamily(s.usesStacks) {
		s.warn(at, "%s: stacking is stack, but no formula uses $stacks, so more stacks change nothing; multiply by $stacks, or write refresh", e.Name)
	}
	if taken := s.firstAttribute(s.reader.Refs(e.Rank.String())); taken != "" && r.anyHeir(s.isRankedAndLive) {
		s.warn(s.set.Place(r.path.Key("rank")), "%s: rank takes %s once, at application, but the modifiers are live, so the weaker one can win; "+
			"put them in a group instead, or wrap what they read in snapshot()", e.Name, notation.Short(taken))
	}
}

func (s *survey) usesStacks(r *rule) bool {
	return r.variables["stacks"] || s.stacked[r.name] ||
		slices.ContainsFunc(r.effect.Labels, func(label string) bool { return s.stacked[label] }) ||
		slices.ContainsFunc(r.triggers, func(t *trigger) bool { return t.variables["stacks"] })
}

// isRankedAndLive reports whether a rank decides among modifiers whose size follows an attribute.
func (s *survey) isRankedAndLive(r *rule) bool {
	return r.fullEffect.Stacking == gauge.StackingStrongest && slices.ContainsFunc(r.fullEffect.Modifiers, func(m gauge.Modifier) bool {
		return s.firstAttribute(s.reader.LiveRefs(m.Value.String())) != ""
	})
}

func (s *survey) abilityKeys(r *rule) {
	a := r.ability
	waits := func(r *rule) bool { return isGiven(r.fullAbility.Cooldown) }
	s.needs(r, "charges", a.Charges > 1 || a.ChargesFormula != "", "a cooldown", waits)
	s.needs(r, "per", a.Per != "", "a cooldown", waits)
	s.needs(r, "cooldown_rate", a.CooldownRate != "", "a cooldown", waits)
	s.needs(r, "interrupt", a.Interrupt != "", "a cast", func(r *rule) bool { return isGiven(r.fullAbility.Cast) })
}
