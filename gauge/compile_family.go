package gauge

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// compileFamily compiles a template after its ancestors.
func (s *staging) compileFamily(name string) {
	var line []stagedSpec
	var parent *blueprint
	for name != "" && parent == nil {
		spec, staged := s.specs[name]
		loaded := s.templates[name]
		if parent = s.blueprints[name]; parent == nil && !staged && loaded != nil && !s.recompiles {
			parent = loaded.blueprint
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
			err = errExtends("templates")
		}
		if err != nil {
			s.blame(line, err)
			break
		}
		if line, name = append(line, spec), spec.Extends; !staged {
			parent = loaded.retiredParent
		}
	}
	for i, spec := range slices.Backward(line) {
		if parent != nil && parent.depth >= MaxExtends {
			s.blame(line[:i+1], errExtends("templates"))
			parent = nil
		}
		parent = s.compileOne(spec, parent)
	}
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
	at, isNew, loaded := spec.at, spec.at.problems != nil, s.templates[spec.Name]
	if !isNew || s.lenient {
		at = place{problems: &skipped, lenient: true}
	}
	warn := func(attr ID, err error) {
		if isNew {
			s.warnings = append(s.warnings, Report{Subject: spec.Name, Attribute: s.name(attr), Err: err})
		}
	}
	// A template that is as it was keeps its blueprint, and so its entities are left alone.
	same := loaded != nil && !s.everything() && (parent == nil || parent.template != nil && parent.template.blueprint == parent) &&
		(!isNew || reflect.DeepEqual(spec.TemplateSpec, loaded.spec))
	var b *blueprint
	if isNew || !same {
		b = s.compileTemplate(&spec.TemplateSpec, parent, at, warn)
		b.parent, b.skipped = parent, len(skipped)
	}
	for _, problem := range skipped {
		if isNew && !errors.Is(problem.Err, ErrLimit) {
			warn(0, fmt.Errorf("%w; the row is skipped", problem.Err))
		} else if isNew || !loaded.lenient || s.numbersChanged && len(skipped) > loaded.blueprint.skipped {
			place{problems: &s.problems, path: spec.at.path}.named(spec.Name).ok(problem.Err)
		}
	}
	if same && (!isNew || !loaded.lenient || b.schema == loaded.blueprint.schema) {
		b = loaded.blueprint
	}
	s.blueprints[spec.Name], s.order = b, append(s.order, spec.Name)
	return b
}

// everything reports whether all entities have to be built anew.
func (s *staging) everything() bool { return s.numbersChanged || s.patchesChanged }
