package gauge

import (
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// A Template gives attributes, defaults and modifiers to many entities, which
// share one compiled copy. It follows a hot reload.
type Template compile.Template

func (t *Template) core() *compile.Template { return (*compile.Template)(t) }

// Name returns the template's name. It is blank for a nil template.
func (t *Template) Name() string { return t.core().Name() }

// Extra returns one of the template's Extras, such as "x-icon", or else its parent's, or "".
func (t *Template) Extra(key string) string {
	if t == nil {
		return ""
	}
	return t.core().Extra(key)
}

// DefineTemplate compiles a template. A row that cannot be used, or repeats a
// name, is reported and skipped. Defining a name again is a hot reload of
// that template, as by [Engine.LoadRules].
func (e *Engine) DefineTemplate(spec TemplateSpec) (*Template, error) {
	if err := e.load(Rules{Templates: []TemplateSpec{spec}}, true); err != nil {
		return nil, err
	}
	t, _ := e.Template(spec.Name)
	return t, nil
}

// MustTemplate is [Engine.DefineTemplate] for set-up code: it panics on an error.
func (e *Engine) MustTemplate(spec TemplateSpec) *Template { return must(e.DefineTemplate(spec)) }

// Template returns the template with the given name.
func (e *Engine) Template(name string) (*Template, bool) {
	t, ok := e.rules.Templates[strings.TrimSpace(name)]
	return (*Template)(t), ok
}

// An Instant is a compiled list of lines: one-off writes to bases, and lines
// that act. It leaves no modifier behind. A named one is also an event for
// triggers, and follows a hot reload.
type Instant compile.Instant

func (in *Instant) core() *compile.Instant { return (*compile.Instant)(in) }

// Name returns the instant's name. It is blank for a nil or unnamed one.
func (in *Instant) Name() string {
	if in == nil {
		return ""
	}
	return in.core().Rule().Spec.Name
}

// Roles returns the names of the roles that its lines use, sorted.
func (in *Instant) Roles() []string { return in.core().Catalog().SortedNames(in.core().Rule().Roles) }

// Params returns the names of the parameters that a run must be given, sorted.
func (in *Instant) Params() []string {
	var needed []ID
	for _, number := range in.core().Rule().Numbers.All {
		if !number.Optional {
			needed = append(needed, number.Name)
		}
	}
	return in.core().Catalog().SortedNames(needed)
}

// DefineInstant compiles an instant. With a name, it is also registered as by [Engine.LoadRules].
func (e *Engine) DefineInstant(spec InstantSpec) (*Instant, error) {
	if strings.TrimSpace(spec.Name) == "" {
		instant, err := e.rules.UnnamedInstant(spec)
		return (*Instant)(instant), err
	}
	if err := e.LoadRules(Rules{Instants: []InstantSpec{spec}}); err != nil {
		return nil, err
	}
	instant, _ := e.Instant(spec.Name)
	return instant, nil
}

// MustInstant is [Engine.DefineInstant] for set-up code: it panics on an error.
func (e *Engine) MustInstant(spec InstantSpec) *Instant { return must(e.DefineInstant(spec)) }

// Instant returns the instant with the given name.
func (e *Engine) Instant(name string) (*Instant, bool) {
	instant, ok := e.rules.Instants[strings.TrimSpace(name)]
	return (*Instant)(instant), ok
}

// An Effect is a compiled [EffectSpec]. It follows a hot reload.
type Effect compile.Effect

func (fx *Effect) core() *compile.Effect { return (*compile.Effect)(fx) }

// Name returns the effect's name. It is blank for a nil effect.
func (fx *Effect) Name() string {
	if fx == nil {
		return ""
	}
	return fx.core().Rule().Spec.Name
}

// Spec returns what the effect was compiled from, with all that it inherits. The caller must not change it.
func (fx *Effect) Spec() EffectSpec { return *fx.core().Rule().Spec }

// Extra returns one of the effect's Extras, such as "x-icon", or "".
func (fx *Effect) Extra(key string) string { return fx.core().Rule().Spec.Extras[key] }

// Roles returns the names of the roles that an application can be given, sorted.
func (fx *Effect) Roles() []string { return fx.core().Catalog().SortedNames(fx.core().Rule().Roles) }

// DefineEffect compiles an effect and registers it as by [Engine.LoadRules].
func (e *Engine) DefineEffect(spec EffectSpec) (*Effect, error) {
	if err := e.LoadRules(Rules{Effects: []EffectSpec{spec}}); err != nil {
		return nil, err
	}
	fx, _ := e.Effect(spec.Name)
	return fx, nil
}

// MustEffect is [Engine.DefineEffect] for set-up code: it panics on an error.
func (e *Engine) MustEffect(spec EffectSpec) *Effect { return must(e.DefineEffect(spec)) }

// Effect returns the effect with the given name.
func (e *Engine) Effect(name string) (*Effect, bool) {
	fx, ok := e.rules.Effects[strings.TrimSpace(name)]
	return (*Effect)(fx), ok
}

// An Ability is a compiled [AbilitySpec]. It follows a hot reload.
type Ability compile.Ability

func (ab *Ability) core() *compile.Ability { return (*compile.Ability)(ab) }

// Name returns the ability's name. It is blank for a nil ability.
func (ab *Ability) Name() string {
	if ab == nil {
		return ""
	}
	return ab.core().Rule().Spec.Name
}

// Spec returns what the ability was compiled from, with all that it inherits. The caller must not change it.
func (ab *Ability) Spec() AbilitySpec { return *ab.core().Rule().Spec }

// Extra returns one of the ability's Extras, such as "x-icon", or "".
func (ab *Ability) Extra(key string) string { return ab.core().Rule().Spec.Extras[key] }

// Roles returns the names of the roles that a use can be given, sorted.
func (ab *Ability) Roles() []string { return ab.core().Catalog().SortedNames(ab.core().Rule().Roles) }

// DefineAbility compiles an ability and registers it as by [Engine.LoadRules].
func (e *Engine) DefineAbility(spec AbilitySpec) (*Ability, error) {
	if err := e.LoadRules(Rules{Abilities: []AbilitySpec{spec}}); err != nil {
		return nil, err
	}
	ab, _ := e.Ability(spec.Name)
	return ab, nil
}

// MustAbility is [Engine.DefineAbility] for set-up code: it panics on an error.
func (e *Engine) MustAbility(spec AbilitySpec) *Ability { return must(e.DefineAbility(spec)) }

// Ability returns the ability with the given name.
func (e *Engine) Ability(name string) (*Ability, bool) {
	ab, ok := e.rules.Abilities[strings.TrimSpace(name)]
	return (*Ability)(ab), ok
}
