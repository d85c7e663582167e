package gauge

import (
	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// Described is what can have a text: a [*Template], [*Instant], [*Effect] or [*Ability], or a running [Instance].
type Described interface {
	// describe gives a frame the rule's scope, and returns its text, which may be nil, and what a translation can know of it.
	describe(e *Engine, f *act.Frame) (*compile.Text, compile.Describable, error)
}

// Describe returns the text of a rule with its numbers filled in, as they would be for this entity
// and the given arguments. For an [Instance] they are that running effect's, though its duration is
// what a new application would get; {$remaining} is what it has left. It is "" if the rule has no text.
//
//	Deals {$power * Damage{FIRE} as 0} over {duration} s, with a {Crit as 0.0%} chance to crit.
//
// Braces hold a formula. "as 0", "as 0.0", "as 0%" and so on say how to round it, and without one it has at
// most two decimals. A formula may read the rule's own duration, every, first, max_stacks, cooldown,
// cast, charges and cost.NAME. {{ and }} are plain braces.
func (a Attributes) Describe(rule Described, args ...Arg) (string, error) {
	return a.DescribeAs("", rule, args...)
}

// DescribeAs is [Attributes.Describe] with another text, such as a translation, in place of the rule's own. A blank one leaves that.
func (a Attributes) DescribeAs(text string, rule Described, args ...Arg) (string, error) {
	if !a.Alive() {
		return "", ErrDead
	}
	if rule == nil {
		return "", a.fail(errForeignRule())
	}
	e := a.engine
	f := e.exec.Open(a.entity())
	defer e.endQuestion()
	if err := e.give(f, args); err != nil {
		return "", a.fail(err)
	}
	compiled, known, err := rule.describe(e, f)
	if err == nil && text != "" {
		compiled, err = e.rules.Translation(text, known)
	}
	if err != nil || compiled == nil {
		return "", a.fail(err)
	}
	filled, err := e.exec.FillIn(compiled, f)
	return filled, a.fail(err)
}

func errForeignRule() error { return fault.Invalid("the rule to describe is not from this engine") }

func (t *Template) describe(e *Engine, f *act.Frame) (*compile.Text, compile.Describable, error) {
	if t == nil || t.core().Catalog() != e.rules.Catalog {
		return nil, compile.Describable{}, errForeignRule()
	}
	f.PrepareOpen(&e.noSignature)
	return t.core().Text(), compile.Describable{}, nil
}

func (in *Instant) describe(e *Engine, f *act.Frame) (*compile.Text, compile.Describable, error) {
	if in == nil || in.core().Catalog() != e.rules.Catalog {
		return nil, compile.Describable{}, errForeignRule()
	}
	r := in.core().Rule()
	f.PrepareOpen(&e.noSignature)
	return r.Text, r.Describable(), nil
}

func (fx *Effect) describe(e *Engine, f *act.Frame) (*compile.Text, compile.Describable, error) {
	if fx == nil || fx.core().Catalog() != e.rules.Catalog {
		return nil, compile.Describable{}, errForeignRule()
	}
	r := fx.core().Rule()
	return r.Text, r.Describable(), f.Prepare(r.Signature, &r.Parameters, r.OnApply.Stream)
}

func (ab *Ability) describe(e *Engine, f *act.Frame) (*compile.Text, compile.Describable, error) {
	if ab == nil || ab.core().Catalog() != e.rules.Catalog {
		return nil, compile.Describable{}, errForeignRule()
	}
	r := ab.core().Rule()
	return r.Text, r.Describable(e.rules.Catalog), f.Prepare(r.Signature, &r.Parameters, r.OnUse.Stream)
}

func (instance Instance) describe(e *Engine, f *act.Frame) (*compile.Text, compile.Describable, error) {
	running, isRunning := e.exec.Info(e.exec.Find(f.Self, instance.ref))
	if !isRunning || instance.engine != e.issuer() {
		return nil, compile.Describable{}, fault.Invalid("the effect to describe is not running on this entity")
	}
	f.Hold(running.Ref)
	if ab := running.Rule.Ability; ab != nil {
		return ab.Rule().Text, ab.Rule().Describable(e.rules.Catalog), nil
	}
	return running.Rule.Text, running.Rule.Describable(), nil
}
