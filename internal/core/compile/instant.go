package compile

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// An Instant is the handle of an instant. A named one follows a hot reload.
type Instant struct {
	catalog *Catalog
	rule    *InstantRule
	hooks   [2]Hook // before and after
}

// Catalog returns the catalog that the instant belongs to.
func (in *Instant) Catalog() *Catalog { return in.catalog }

// Rule returns the version that is in use.
func (in *Instant) Rule() *InstantRule { return in.rule }

// Hook returns who may have a trigger [Before] or [After] the instant.
func (in *Instant) Hook(m Moment) *Hook { return &in.hooks[m] }

// An InstantRule is one version of an instant.
type InstantRule struct {
	Signature
	Routine
	Spec spec.InstantSpec
	Text *Text
}

// UnnamedInstant compiles an instant that is no part of the catalog. The error is [spec.Problems].
func (c *Compiler) UnnamedInstant(given spec.InstantSpec) (*Instant, error) {
	var problems spec.Problems
	rule := c.compileInstant(given, place{problems: &problems}.item("instants", 0))
	if problems != nil {
		return nil, problems
	}
	for l := range rule.AllLines {
		if l.Verb == line.Write {
			c.Know(l.Name)
		}
	}
	return &Instant{catalog: c.Catalog, rule: rule}, nil
}

func (c *Compiler) compileInstant(given spec.InstantSpec, at place) *InstantRule {
	given.Name = strings.TrimSpace(given.Name)
	given.Lines = slices.Clone(given.Lines)
	r := &InstantRule{Spec: given}
	r.Routine = c.newRoutine(spec.RunInstant, given.Name, "", c.Stream("instant", given.Name, ""))
	c.compileRoutine(&r.Routine, given.Lines, &r.Signature, context{}, at, "")
	r.Text = c.compileOwnText(given.Text, r.Describable(), at)
	return r
}
