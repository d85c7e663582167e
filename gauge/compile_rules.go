package gauge

import (
	"maps"
	"slices"
)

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
	if problems := e.rules.trial(rules, false).problems; problems != nil {
		return problems
	}
	return nil
}

// Rules returns all the rules that are loaded, each kind sorted by name, and
// tags in the order they were defined. The caller must not change them.
func (e *Engine) Rules() Rules {
	var rules Rules
	for _, name := range e.rules.tags.Names() {
		rules.Tags = append(rules.Tags, Tag{name, e.rules.impliedTags(name)})
	}
	for _, name := range sortedKeys(e.rules.curves) {
		rules.Curves = append(rules.Curves, e.rules.curves[name])
	}
	for _, name := range sortedKeys(e.rules.templates) {
		rules.Templates = append(rules.Templates, e.rules.templates[name].spec)
	}
	for _, name := range sortedKeys(e.rules.instants) {
		rules.Instants = append(rules.Instants, e.rules.instants[name].rule.spec)
	}
	for _, name := range sortedKeys(e.rules.effects) {
		rules.Effects = append(rules.Effects, e.rules.effects[name].rule.written)
	}
	for _, name := range sortedKeys(e.rules.abilities) {
		rules.Abilities = append(rules.Abilities, e.rules.abilities[name].rule.written)
	}
	for _, name := range sortedKeys(e.rules.constants.specs) {
		rules.Constants = append(rules.Constants, e.rules.constants.specs[name])
	}
	for _, id := range slices.SortedFunc(maps.Keys(e.rules.groups), e.rules.compareNames) {
		rules.Groups = append(rules.Groups, Group{e.Name(id), *e.rules.groups[id]})
	}
	rules.Renamed, rules.Retired = e.rules.patches.renamed, e.rules.patches.retired
	return rules
}

func (e *Engine) load(rules Rules, lenient bool) error {
	if e.inGameCode() || e.call.depth > 0 {
		return ErrBusy
	}
	if e.origin != nil {
		return invalid("a sandbox shares its engine's rules, so load them there")
	}
	// Tags and curves take effect as they are compiled, so those are tried on a copy first.
	if len(rules.Tags)+len(rules.Curves) > 0 {
		if problems := e.rules.trial(rules, lenient).problems; problems != nil {
			return problems
		}
	}
	s := e.rules.compileRules(rules, lenient)
	if s.problems != nil {
		s.abandon()
		return s.problems
	}
	s.install(rules)
	e.reporter.queue = append(e.reporter.queue, s.warnings...)
	if s.replaces {
		e.rules.edition++
		e.migrate()
	}
	e.updateSandboxes(s.replaces)
	e.deliverReports()
	return nil
}

func (c *compiler) trial(rules Rules, lenient bool) *staging {
	registry, env, cached := c.tags, c.env, c.compiled
	c.tags, c.compiled = registry.Clone(), compiled{}
	c.env = env.Clone(c.tags)
	s := c.compileRules(rules, lenient)
	s.abandon()
	c.tags, c.env, c.compiled = registry, env, cached
	return s
}
