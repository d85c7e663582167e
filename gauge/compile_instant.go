package gauge

import (
	"slices"
	"strings"
)

// An Instant is a compiled list of lines: one-off writes to bases, and lines
// that act. It leaves no modifier behind. A named one is also an event for
// triggers, and follows a hot reload.
type Instant struct {
	catalog *catalog
	name    string
	rule    *instantRule
	hooks   [2]hook // by moment
}

// Name returns the instant's name. It is blank for a nil or unnamed one.
func (in *Instant) Name() string {
	if in == nil {
		return ""
	}
	return in.name
}

// An instantRule is one version of an instant.
type instantRule struct {
	spec InstantSpec
	signature
	routine
}

// DefineInstant compiles an instant. With a name, it is also registered as by [Engine.LoadRules].
func (e *Engine) DefineInstant(spec InstantSpec) (*Instant, error) {
	if name := strings.TrimSpace(spec.Name); name != "" {
		if err := e.LoadRules(Rules{Instants: []InstantSpec{spec}}); err != nil {
			return nil, err
		}
		return e.rules.instants[name], nil
	}
	var problems Problems
	rule := e.rules.compileInstant(spec, place{problems: &problems}.item("instants", 0))
	if problems != nil {
		return nil, problems
	}
	return &Instant{catalog: e.rules.catalog, rule: rule}, nil
}

// MustInstant is [Engine.DefineInstant] for set-up code: it panics on an error.
func (e *Engine) MustInstant(spec InstantSpec) *Instant { return must(e.DefineInstant(spec)) }

// Instant returns the instant with the given name.
func (e *Engine) Instant(name string) (*Instant, bool) {
	instant, ok := e.rules.instants[strings.TrimSpace(name)]
	return instant, ok
}

func (c *compiler) compileInstant(spec InstantSpec, at place) *instantRule {
	spec.Name, spec.Lines = strings.TrimSpace(spec.Name), slices.Clone(spec.Lines)
	r := &instantRule{spec: spec, routine: routine{kind: RunInstant, name: spec.Name, stream: newStream("instant", spec.Name, "")}}
	c.compileRoutine(&r.routine, spec.Lines, &r.signature, false, at)
	return r
}
