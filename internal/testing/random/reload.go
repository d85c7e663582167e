package random

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
)

// WithLivesOf returns revised rules whose effects and abilities keep their old timing and
// stacking, and gain no snapshot: the contract does not say what a running instance would do then.
func WithLivesOf(old, revised gauge.Rules) gauge.Rules {
	effects := slices.Clone(old.Effects)
	for i, spec := range revised.Effects {
		k := &effects[i]
		k.Requires, k.Labels, k.Immune, k.Replaces, k.Triggers = spec.Requires, spec.Labels, spec.Immune, spec.Replaces, spec.Triggers
		takeIfLive(&k.Modifiers, spec.Modifiers)
		takeIfLive(&k.OnApply, spec.OnApply)
		takeIfLive(&k.OnEnd, spec.OnEnd)
		takeIfLive(&k.Until, spec.Until)
		if k.Do != nil && spec.Do != nil {
			takeIfLive(&k.Do, spec.Do)
		}
		k.OnExpire, k.DurationRate, k.PeriodRate = spec.OnExpire, spec.DurationRate, spec.PeriodRate
		dropWhatNeedsTiming(k)
	}
	abilities := slices.Clone(old.Abilities)
	for i, spec := range revised.Abilities {
		k := &abilities[i]
		k.Requires, k.Labels, k.Cost, k.OnUse, k.Do = spec.Requires, spec.Labels, spec.Cost, spec.OnUse, spec.Do
	}
	revised.Effects, revised.Abilities = effects, abilities
	return revised
}

func takeIfLive[T any](field *T, revised T) {
	if !strings.Contains(fmt.Sprint(revised), "snapshot") {
		*field = revised
	}
}

// ChangedRules returns the rules of a revision that differ from before.
func ChangedRules(before, after gauge.Rules) gauge.Rules {
	return gauge.Rules{
		Constants: differing(before.Constants, after.Constants), Groups: differing(before.Groups, after.Groups),
		Lookups:   differing(before.Lookups, after.Lookups),
		Templates: differing(before.Templates, after.Templates), Instants: differing(before.Instants, after.Instants),
		Effects: differing(before.Effects, after.Effects), Abilities: differing(before.Abilities, after.Abilities),
	}
}

func differing[T any](before, after []T) (changed []T) {
	for i := range after {
		if !reflect.DeepEqual(before[i], after[i]) {
			changed = append(changed, after[i])
		}
	}
	return changed
}
