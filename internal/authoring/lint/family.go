package lint

import (
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

// A rule is an effect or an ability, among its parent and children.
type rule struct {
	name, extends string
	path          rulefile.Path
	// One of these is the rule as it is written. Its twin has all that it inherits too.
	effect      *gauge.EffectSpec
	ability     *gauge.AbilitySpec
	fullEffect  gauge.EffectSpec
	fullAbility gauge.AbilitySpec

	scope    // of all that it says itself, but for its triggers
	triggers []*trigger
	passedOn int   // how many of the scope's roles, from the first, are in keys that add up
	takes    names // the roles that it names outside its triggers, or is given anywhere
	parent   *rule
	children []*rule
}

func (s *survey) joinFamilies() {
	for _, name := range sorted(s.rules) {
		r := s.rules[name]
		if r.parent = s.rules[r.extends]; r.parent != nil {
			r.parent.children = append(r.parent.children, r)
		}
		if effect, ok := s.engine.Effect(name); ok {
			r.fullEffect = effect.Spec()
		} else if ability, ok := s.engine.Ability(name); ok {
			r.fullAbility = ability.Spec()
		}
		for _, borne := range slices.Concat([]string{name}, r.fullEffect.Labels, r.fullAbility.Labels) {
			s.bearers[borne] = append(s.bearers[borne], r)
		}
	}
}

// inherits reports whether a test holds for the rule or for one that it extends.
func (r *rule) inherits(test func(*rule) bool) bool {
	for r != nil && !test(r) {
		r = r.parent
	}
	return r != nil
}

// anyHeir reports whether a test holds for the rule or for one that extends it.
func (r *rule) anyHeir(test func(*rule) bool) bool {
	if test(r) {
		return true
	}
	for _, child := range r.children {
		if child.anyHeir(test) {
			return true
		}
	}
	return false
}

// inFamily is for what a rule may leave to its heirs, or take from its parents.
// It is false for a nil rule.
func (r *rule) inFamily(test func(*rule) bool) bool {
	return r != nil && (r.parent.inherits(test) || r.anyHeir(test))
}

// params returns the parameters that a rule has, its parents' too.
func (r *rule) params() names {
	params := names{}
	for _, numbers := range []map[string]float64{r.fullEffect.Params, r.fullAbility.Params} {
		for name := range numbers {
			params[name] = true
		}
	}
	for _, formulas := range []map[string]string{r.fullEffect.ParamFormulas, r.fullAbility.ParamFormulas} {
		for name := range formulas {
			params[name] = true
		}
	}
	return params
}

// hasParam reports whether an effect itself declares a parameter.
func (r *rule) hasParam(name string) bool {
	_, ok := r.effect.Params[name]
	return ok || r.effect.ParamFormulas[name] != ""
}
