package gauge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
)

// LoadRules adds a rule set to the engine. If anything in it is unusable, the error
// is [Problems], which lists it all, and nothing changes.
//
// A name that is already loaded is replaced: that is a hot reload. Live
// entities keep their bases, added modifiers, links and running effects, and
// take the new formulas. A base that is still its old default goes if the
// attribute has become a formula, so that nothing counts twice. What a tag
// implies cannot change, since masks already in use would keep the old meaning.
func (e *Engine) LoadRules(rules Rules) error { return e.load(rules, false) }

// CheckRules returns the error that [Engine.LoadRules] would, and loads nothing.
func (e *Engine) CheckRules(rules Rules) error {
	if problems := e.trial(rules, false).problems; problems != nil {
		return problems
	}
	return nil
}

// Rules returns all the rules that are loaded, each kind sorted by name, and
// tags in the order they were defined. The caller must not change them.
func (e *Engine) Rules() Rules {
	var rules Rules
	for _, name := range e.tags.Names() {
		tag := e.tagSpecs[strings.ToLower(name)]
		rules.Tags = append(rules.Tags, Tag{name, tag.Implies})
	}
	for _, name := range sortedKeys(e.curves) {
		rules.Curves = append(rules.Curves, e.curves[name])
	}
	for _, name := range sortedKeys(e.templates) {
		rules.Templates = append(rules.Templates, e.templates[name].spec)
	}
	for _, name := range sortedKeys(e.instants) {
		rules.Instants = append(rules.Instants, e.instants[name].spec)
	}
	for _, name := range sortedKeys(e.effects) {
		rules.Effects = append(rules.Effects, e.effects[name].rule.spec)
	}
	return rules
}

// A staging is a rule set that is compiled and not yet in use.
type staging struct {
	*catalog
	lenient  bool
	problems Problems
	warnings []Report
	// replaces is set if live entities may be affected.
	replaces bool
	replaced []*layout

	specs      map[string]stagedSpec
	blueprints map[string]*blueprint
	order      []string // of blueprints
	instants   []*Instant
	effects    []*effectRule
}

type stagedSpec struct {
	TemplateSpec
	at place
}

func (e *Engine) load(rules Rules, lenient bool) error {
	if e.calling > 0 {
		return ErrBusy
	}
	if e.origin != nil {
		return invalid("a sandbox shares its engine's rules, so load them there")
	}
	// Tags and curves take effect as they are compiled, so those are tried on a copy first.
	if len(rules.Tags)+len(rules.Curves) > 0 {
		if problems := e.trial(rules, lenient).problems; problems != nil {
			return problems
		}
	}
	s := e.compileRules(rules, lenient)
	if s.problems != nil {
		return s.problems
	}
	s.install(rules)
	e.reporter.queue = append(e.reporter.queue, s.warnings...)
	if s.replaces {
		e.nextEdition(s.replaced)
		e.migrate()
		for _, slot := range e.slotsIf(len(e.observers.watches) > 0) {
			e.observers.touch(e.handleOf(slot))
		}
	}
	e.deliverReports()
	return nil
}

func (c *catalog) trial(rules Rules, lenient bool) *staging {
	tags, env, formulas := c.tags, c.env, c.formulas
	defer func() { c.tags, c.env, c.formulas = tags, env, formulas }()
	c.tags, c.formulas = tags.Clone(), map[string]*formula{}
	c.env = env.Clone(c.tags)
	return c.compileRules(rules, lenient)
}

func (c *catalog) compileRules(rules Rules, lenient bool) *staging {
	s := &staging{catalog: c, lenient: lenient, specs: map[string]stagedSpec{}, blueprints: map[string]*blueprint{}}
	root := place{problems: &s.problems}
	s.defineTags(rules.Tags, root)
	eachNamed(rules.Curves, "curve", root, func(c Curve) string { return c.Name }, func(name string, curve Curve, at place) {
		_, known := c.curves[name]
		s.replaces = s.replaces || known
		at.ok(c.env.DefineCurve(name, expr.Curve{Kind: curve.Kind, Points: curve.Points}))
	})
	var names []string
	eachNamed(rules.Templates, "template", root, func(t TemplateSpec) string { return t.Name }, func(name string, spec TemplateSpec, at place) {
		spec.Name, spec.Extends = name, strings.TrimSpace(spec.Extends)
		spec.Attributes, spec.Modifiers = slices.Clone(spec.Attributes), slices.Clone(spec.Modifiers)
		s.specs[name], names = stagedSpec{spec, at}, append(names, name)
		s.replaces = s.replaces || c.templates[name] != nil
	})
	if s.replaces {
		names = append(names, sortedKeys(c.templates)...) // any of them may extend or call what changed
	}
	for _, name := range names {
		if !root.full() {
			s.compileFamily(name)
		}
	}
	eachNamed(rules.Instants, "instant", root, func(i InstantSpec) string { return i.Name }, func(_ string, spec InstantSpec, at place) {
		s.instants = append(s.instants, c.compileInstant(spec, at))
	})
	eachNamed(rules.Effects, "effect", root, func(fx EffectSpec) string { return fx.Name }, func(name string, spec EffectSpec, at place) {
		s.effects = append(s.effects, c.compileEffect(spec, at))
		s.replaces = s.replaces || c.effects[name] != nil
	})
	return s
}

// eachNamed visits the items that have a name of their own, and notes the others as problems.
func eachNamed[T any](items []T, what string, root place, nameOf func(T) string, visit func(string, T, place)) {
	seen := make(map[string]bool, len(items))
	for i, item := range items {
		name := strings.TrimSpace(nameOf(item))
		switch at := root.item(what+"s", i).named(name); {
		case at.full():
			return
		case name == "":
			at.ok(invalid("the " + what + " has no name"))
		case seen[name]:
			at.ok(invalid("the " + what + " is defined twice"))
		default:
			seen[name] = true
			visit(name, item, at)
		}
	}
}

// defineTags defines each tag after those it implies, in whatever order they are listed.
func (s *staging) defineTags(list []Tag, root place) {
	index := make(map[string]int, len(list))
	for i := len(list) - 1; i >= 0; i-- {
		index[foldTag(list[i].Name)] = i
	}
	const pending, begun, done = 0, 1, 2
	states := make([]uint8, len(list))
	var define func(i int)
	define = func(i int) {
		states[i] = begun
		tag, at := list[i], root.item("tags", i)
		for _, implied := range tag.Implies {
			if j, listed := index[foldTag(implied)]; listed && states[j] == pending {
				define(j)
			} else if listed && states[j] == begun {
				at.ok(invalid(fmt.Sprintf("tag %s implies itself, through %s", tag.Name, implied)))
				tag.Implies = nil
			}
		}
		if _, err := s.tags.Define(tag.Name, tag.Implies...); err != nil {
			at.ok(&kindError{ErrInvalid, err.Error()})
		}
		states[i] = done
	}
	for i := range list {
		if states[i] == pending && !root.full() {
			define(i)
		}
	}
}

func foldTag(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// MaxExtends is how many templates may extend each other in a line.
const MaxExtends = 100

// compileFamily compiles a template after its ancestors.
func (s *staging) compileFamily(name string) {
	var line []stagedSpec
	var parent *blueprint
	for name != "" && parent == nil {
		spec, staged := s.specs[name]
		loaded := s.templates[name]
		if parent = s.blueprints[name]; parent == nil && !staged && loaded != nil && !s.replaces {
			parent = loaded.layout.blueprint
		}
		if !staged && loaded != nil {
			spec.TemplateSpec = loaded.spec
		}
		var err error
		switch {
		case parent != nil:
			continue
		case !staged && loaded == nil:
			err = unknown("template", name, append(sortedKeys(s.specs), sortedKeys(s.templates)...))
		case slices.ContainsFunc(line, func(t stagedSpec) bool { return t.Name == name }):
			err = invalid(fmt.Sprintf("template %s extends itself", name))
		case len(line) > MaxExtends:
			err = errExtends()
		}
		if err != nil {
			s.blame(line, err)
			break
		}
		line, name = append(line, spec), spec.Extends
	}
	for i, spec := range slices.Backward(line) {
		if parent != nil && parent.depth >= MaxExtends {
			s.blame(line[:i+1], errExtends())
			parent = nil
		}
		parent = s.compileOne(spec, parent)
	}
}

func errExtends() error {
	return &kindError{ErrLimit, fmt.Sprintf("more than %d templates extend each other in a line", MaxExtends)}
}

// blame puts a problem on the last template of a line that is part of this rule set.
func (s *staging) blame(line []stagedSpec, err error) {
	for _, spec := range slices.Backward(line) {
		if spec.at.problems != nil {
			spec.at.at("extends").named("extends").ok(err)
			return
		}
	}
	place{problems: &s.problems}.named(line[0].Name).ok(err)
}

func (s *staging) compileOne(spec stagedSpec, parent *blueprint) *blueprint {
	var skipped Problems
	at, isNew := spec.at, spec.at.problems != nil
	if !isNew || s.lenient {
		at = place{problems: &skipped, lenient: true}
	}
	warn := func(attr ID, err error) {
		if isNew {
			s.warnings = append(s.warnings, Report{Subject: spec.Name, Attribute: s.names[attr], Err: err})
		}
	}
	b := s.compileTemplate(spec.TemplateSpec, parent, at, warn)
	for _, problem := range skipped {
		if isNew {
			warn(0, fmt.Errorf("%w; the row is skipped", problem.Err))
		} else if !s.templates[spec.Name].lenient {
			place{problems: &s.problems}.named(spec.Name).ok(problem.Err)
		}
	}
	if len(s.problems) == 0 { // one refusal is enough, and each takes a while
		place{problems: &s.problems, path: spec.at.path}.named(spec.Name).ok(b.checkWidening(s.catalog))
	}
	s.blueprints[spec.Name], s.order = b, append(s.order, spec.Name)
	return b
}

// install puts a staging without problems to use.
func (s *staging) install(rules Rules) {
	c := s.catalog
	for _, tag := range rules.Tags {
		c.tagSpecs[foldTag(tag.Name)] = Tag{tag.Name, slices.Clone(tag.Implies)}
	}
	for _, curve := range rules.Curves {
		curve.Name, curve.Points = strings.TrimSpace(curve.Name), slices.Clone(curve.Points)
		c.curves[curve.Name] = curve
	}
	for _, name := range s.order {
		t := c.templates[name]
		if t == nil {
			t = &Template{catalog: c}
			c.templates[name] = t
		} else {
			s.replaced = append(s.replaced, t.layout)
		}
		if spec, staged := s.specs[name]; staged {
			t.spec, t.lenient = spec.TemplateSpec, s.lenient
		}
		t.layout = c.newLayout(t, s.blueprints[name])
	}
	for _, instant := range s.instants {
		if old := c.instants[instant.spec.Name]; old != nil {
			*old = *instant
		} else {
			c.instants[instant.spec.Name] = instant
		}
	}
	for _, rule := range s.effects {
		if c.effects[rule.spec.Name] == nil {
			c.effects[rule.spec.Name] = &Effect{catalog: c}
		}
		rule.effect = c.effects[rule.spec.Name]
		rule.effect.rule = rule
	}
}
