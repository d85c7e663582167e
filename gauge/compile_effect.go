package gauge

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// An Effect is a compiled [EffectSpec]. It follows a hot reload.
type Effect struct {
	catalog *catalog
	rule    *effectRule
}

// Name returns the effect's name. It is blank for a nil effect.
func (fx *Effect) Name() string {
	if fx == nil {
		return ""
	}
	return fx.rule.spec.Name
}

// An effectRule is one version of an effect. It is never changed.
type effectRule struct {
	effect *Effect
	spec   EffectSpec
	signature
	defaults []float64 // of $stacks and the parameters

	clock                 ID
	duration, every, rank amount
	per, endsWith         int // roles, or -1
	clauses               []clause
	do, onApply, onEnd    []instantStep
	requires              []*formula
	until                 *formula
}

// An amount is a number or a formula that is taken at application.
type amount struct {
	given   bool
	number  float64
	formula *formula
}

// stacksNumber is the position of $stacks among an effect's numbers.
const stacksNumber = 0

// DefineEffect compiles an effect and registers it as by [Engine.LoadRules].
func (e *Engine) DefineEffect(spec EffectSpec) (*Effect, error) {
	if err := e.LoadRules(Rules{Effects: []EffectSpec{spec}}); err != nil {
		return nil, err
	}
	return e.effects[strings.TrimSpace(spec.Name)], nil
}

// MustEffect is [Engine.DefineEffect] for set-up code: it panics on an error.
func (e *Engine) MustEffect(spec EffectSpec) *Effect { return must(e.DefineEffect(spec)) }

// Effect returns the effect with the given name.
func (e *Engine) Effect(name string) (*Effect, bool) {
	fx, ok := e.effects[strings.TrimSpace(name)]
	return fx, ok
}

func (c *catalog) compileEffect(spec EffectSpec, at place) *effectRule {
	r := &effectRule{spec: spec.clone(), signature: signature{closed: true}, clock: c.intern(spec.Clock), per: -1, endsWith: -1}
	sig := &r.signature
	r.declare(c, "stacks", 1)
	for _, name := range sortedKeys(spec.Params) {
		at.at("params").named("$" + name).ok(r.declare(c, name, spec.Params[name]))
	}
	field := func(key string) place { return at.at(key).named(key) }
	r.duration = c.compileTime(r, spec.Duration, field("duration"))
	r.every = c.compileTime(r, spec.Every, field("every"))
	r.rank = c.compileAmount(spec.Rank, sig, field("rank"))
	at.at("stacking").ok(oneOf("stacking policy", spec.Stacking, StackingIndependent, StackingRefresh, StackingExtend, StackingStack, StackingStrongest, StackingIgnore))
	if spec.MaxStacks < 0 {
		field("max_stacks").ok(invalid("it cannot be negative"))
	}
	if len(spec.Do) > 0 && !spec.Every.given() {
		at.item("do", 0).ok(invalid("do runs each period, so it needs every; for a single run use on_apply"))
	}
	if slices.Contains(r.spec.Labels, "") {
		field("labels").ok(invalid("a label is blank"))
	}
	if id := c.intern(spec.Per); id != 0 {
		r.per = sig.role(id)
	}
	if id := c.intern(spec.EndsWith); id != 0 {
		r.endsWith = sig.role(id)
	}
	for i, m := range spec.Modifiers {
		cl, err := c.compileModifier(m, sig)
		at.item("modifiers", i).ok(err)
		r.clauses = append(r.clauses, cl)
	}
	r.do = c.compileSteps(spec.Do, sig, field("do"))
	r.onApply = c.compileSteps(spec.OnApply, sig, field("on_apply"))
	r.onEnd = c.compileSteps(spec.OnEnd, sig, field("on_end"))
	r.requires = c.compileClauses(spec.Requires, sig, field("requires"))
	var err error
	r.until, err = c.compileOptional(spec.Until, sig)
	field("until").ok(err)
	return r
}

func (s EffectSpec) clone() EffectSpec {
	s.Name, s.Params, s.Modifiers = strings.TrimSpace(s.Name), maps.Clone(s.Params), slices.Clone(s.Modifiers)
	for _, list := range []*[]string{&s.Do, &s.OnApply, &s.OnEnd, &s.Requires, &s.Labels} {
		*list = slices.Clone(*list)
	}
	for i, label := range s.Labels {
		s.Labels[i] = strings.TrimSpace(label)
	}
	return s
}

func (r *effectRule) declare(c *catalog, name string, value float64) error {
	id := c.intern(name)
	if id == 0 || r.parameter(id) >= 0 {
		return invalid("the name is blank or taken")
	}
	r.add(number{name: id})
	r.defaults = append(r.defaults, value)
	return checkFinite(value)
}

func (c *catalog) compileAmount(v Value, sig *signature, at place) amount {
	if !v.given() {
		return amount{}
	}
	x, f, err := c.compileValue(v, sig)
	if err == nil && f != nil {
		if x, constant := f.program.Constant(); constant {
			err = checkFinite(x)
		}
	}
	return amount{at.ok(err), x, f}
}

func (c *catalog) compileTime(r *effectRule, v Value, at place) amount {
	a := c.compileAmount(v, &r.signature, at)
	if a.given && a.formula == nil {
		_, err := r.ticks(a.number)
		at.ok(err)
	}
	return a
}

// maxTicks is the longest duration or period: about 146 years of nanoseconds.
const maxTicks = 1 << 62

// ticks converts seconds to nanoseconds, or checks a number of steps of the effect's clock.
func (r *effectRule) ticks(x float64) (int64, error) {
	ticks := math.Round(float64(x * 1e9))
	if r.clock != 0 {
		if ticks = num.Floor(x); ticks != num.Ceil(x) {
			return 0, invalid(num.Format(x) + " is not a whole number of steps")
		}
	}
	switch {
	case x <= 0:
		return 0, invalid(num.Format(x) + " is not positive")
	case ticks < 1:
		return 0, invalid(num.Format(x) + " is shorter than the clock can count")
	case ticks > maxTicks:
		return 0, &kindError{ErrLimit, num.Format(x) + " is longer than the clock can count"}
	}
	return int64(ticks), nil
}

func (e *Engine) take(a amount, s *scope) (float64, error) {
	if a.formula == nil {
		return a.number, nil
	}
	return e.evalFinite(a.formula, s, &e.scratch)
}

// takeTime returns a duration or period in ticks, or Never if there is none.
func (e *Engine) takeTime(r *effectRule, what string, a amount, s *scope) (int64, error) {
	if !a.given {
		return schedule.Never, nil
	}
	x, err := e.take(a, s)
	ticks := int64(0)
	if err == nil {
		ticks, err = r.ticks(x)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", what, err)
	}
	return ticks, nil
}
