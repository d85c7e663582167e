package gauge

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/tags"
)

// MaxExtends is how many templates, effects or abilities may extend each other in a line.
const MaxExtends = compile.MaxExtends

// LoadRules adds a rule set to the engine. If anything in it is unusable, the error
// is [Problems], which lists it all, and nothing changes.
//
// A name that is already loaded is replaced: that is a hot reload. Live
// entities keep their bases, added modifiers, links and running effects, and
// take the new formulas. A base that the game never wrote goes if the
// attribute has become a formula, so that nothing counts twice. What a tag
// implies cannot change, since masks already in use would keep the old meaning.
func (e *Engine) LoadRules(rules Rules) error { return e.load(rules, false) }

// CheckRules returns the error that [Engine.LoadRules] would, and loads nothing.
func (e *Engine) CheckRules(rules Rules) error {
	if problems := e.rules.Check(rules); problems != nil {
		return problems
	}
	return nil
}

// Rules returns all the rules that are loaded, each kind sorted by name, and
// tags in the order they were defined. The caller must not change them.
func (e *Engine) Rules() Rules { return e.rules.Rules() }

// load is LoadRules. With lenient, the rows of a template that cannot be used are reported and skipped.
func (e *Engine) load(rules Rules, lenient bool) error {
	if e.inGameCode() || e.exec.Busy() || e.Previewing() {
		return ErrBusy
	}
	if e.origin != nil {
		return fault.Invalid("a sandbox shares its engine's rules, so load them there")
	}
	replacesTemplate := func(t TemplateSpec) bool { return e.rules.Templates[strings.TrimSpace(t.Name)] != nil }
	if slices.ContainsFunc(rules.Templates, replacesTemplate) {
		e.noteLinks() // The new versions may pass queries on through them.
	}
	s := e.rules.Stage(rules, lenient)
	if s.Problems != nil {
		return s.Problems
	}
	s.Install()
	e.reporter.hasLookups = e.reporter.hasLookups || len(rules.Lookups) > 0
	for _, w := range s.Warnings {
		e.queueReport(Report{Subject: w.Template, Attribute: w.Attribute, Err: w.Err})
	}
	if s.Replaces {
		e.migrate()
	}
	e.updateSandboxes(s.Replaces)
	e.deliverReports()
	return nil
}

// Tags returns the engine's tag names.
func (e *Engine) Tags() *tags.Registry { return e.rules.Tags }

// ID returns the id of a name, trimmed of spaces, and makes one if it is new. Ids are kept for the
// life of the engine. Rule files that are loaded afterwards may read the name though nothing in them defines it.
func (e *Engine) ID(name string) ID {
	id := e.rules.Intern(name)
	e.rules.Know(id)
	return id
}

// FindID returns the id of a name if it has one.
func (e *Engine) FindID(name string) (ID, bool) { return e.rules.Find(name) }

// Name returns the name that an id stands for.
func (e *Engine) Name(id ID) string { return e.rules.Name(id) }

// Defines reports whether the rules define a name: as a constant, as an attribute of a template, or as the target of a modifier or a write.
func (e *Engine) Defines(name string) bool {
	id, _ := e.FindID(name)
	return e.rules.Defines(id)
}

// Mentions reports whether the rules define a name, or read it as an attribute.
func (e *Engine) Mentions(name string) bool {
	id, _ := e.FindID(name)
	return e.rules.Defines(id) || e.rules.Mentions(id)
}

// EnumName returns the constant of an [Enum] that has a number, such as "Type.fire", if there is one.
func (e *Engine) EnumName(x float64) (string, bool) { return e.rules.EnumName(x) }

// DefineFunc lets formulas call fn by name, with arity arguments (-1 for any
// number). Its result must depend on the arguments alone.
func (e *Engine) DefineFunc(name string, arity int, fn func(args []float64) float64) error {
	return e.rules.DefineFunc(name, arity, fn)
}

// DefineReducer registers fn as a [Reducer]. It receives the values in
// ascending order and must not keep the slice.
func (e *Engine) DefineReducer(name string, fn func(values []float64) float64) error {
	return e.rules.DefineReducer(name, fn)
}

// DefineModifierFunc registers fn for [NamedFunc]. See [Func] for its duties.
func (e *Engine) DefineModifierFunc(name string, fn func(*Reader) float64) error {
	return e.rules.DefineModifierFunc(name, &modifierFunc{fn})
}

// DefineTriggerFunc registers fn, so that a line can be its name alone.
// Sandboxes and previews do not call it, since it may change the game itself.
func (e *Engine) DefineTriggerFunc(name string, fn func(*Firing)) error {
	return e.rules.DefineTriggerFunc(name, triggerFunc(fn), false)
}

// DefineSafeTriggerFunc is [Engine.DefineTriggerFunc] for a function that sandboxes and previews call too.
// It must change nothing outside the engine while [Firing.InSandbox] is true.
func (e *Engine) DefineSafeTriggerFunc(name string, fn func(*Firing)) error {
	return e.rules.DefineTriggerFunc(name, triggerFunc(fn), true)
}
