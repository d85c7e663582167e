package compile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// A stagedSpec is a template of a rule set, and its place there. One that is only compiled again has no place.
type stagedSpec struct {
	spec.TemplateSpec
	at place
}

func (t *stagedSpec) isNew() bool { return t.at.problems != nil }

func (s *Staging) compileTemplates(specs []spec.TemplateSpec, root place) {
	var names []string
	nameOf := func(t spec.TemplateSpec) string { return t.Name }
	eachNamed(specs, "template", "templates", root, nameOf, func(name string, given spec.TemplateSpec, at place) {
		s.specs[name] = &stagedSpec{ownTemplate(given), at}
		s.recompiles = s.recompiles || s.Templates[name] != nil
		names = append(names, name)
	})
	s.recompiles = s.recompiles || s.rebuildsAll()
	if s.recompiles {
		names = append(names, sortedKeys(s.Templates)...) // Any of them may extend or read what changed.
	}
	for _, name := range names {
		if !root.full() {
			s.compileFamily(name)
		}
	}
}

// compileFamily compiles a template after its ancestors.
func (s *Staging) compileFamily(name string) {
	lineage, parent := s.findLineage(name)
	for i, given := range slices.Backward(lineage) {
		if parent != nil && parent.depth >= MaxExtends {
			s.blame(lineage[:i+1], errExtends("templates"))
			parent = nil
		}
		parent = s.compileOne(given, parent)
	}
}

// findLineage returns a template and those of its ancestors that are yet to be compiled, and the layer under them, if any.
func (s *Staging) findLineage(name string) (lineage []*stagedSpec, parent *layer) {
	for name != "" {
		given, loaded := s.specs[name], s.Templates[name]
		var err error
		switch {
		case s.layers[name] != nil:
			return lineage, s.layers[name]
		case given == nil && loaded == nil:
			err = fault.Unknown("template", name, append(sortedKeys(s.specs), sortedKeys(s.Templates)...))
		case given == nil && !s.recompiles:
			return lineage, loaded.layer
		case slices.ContainsFunc(lineage, func(t *stagedSpec) bool { return t.Name == name }):
			err = fault.Invalidf("template %s extends itself", name)
		case len(lineage) > MaxExtends:
			err = errExtends("templates")
		}
		if err != nil {
			s.blame(lineage, err)
			return lineage, nil
		}
		if given == nil {
			given = &stagedSpec{TemplateSpec: loaded.spec}
		}
		lineage = append(lineage, given)
		if !given.isNew() && loaded.retiredParent != nil {
			return lineage, loaded.retiredParent
		}
		name = given.Extends
	}
	return lineage, nil
}

// blame puts a problem on the last template of a lineage that is part of this rule set.
func (s *Staging) blame(lineage []*stagedSpec, err error) {
	for _, given := range slices.Backward(lineage) {
		if given.isNew() {
			given.at.noteIn("extends", err)
			return
		}
	}
	place{problems: &s.Problems}.named(lineage[0].Name).note(err)
}

// compileOne compiles a template. One that is as it was keeps its layer, and so its entities are left alone.
func (s *Staging) compileOne(given *stagedSpec, parent *layer) *layer {
	loaded := s.Templates[given.Name]
	isSame := loaded != nil && !s.rebuildsAll() &&
		(parent == nil || parent.template != nil && parent.template.layer == parent) &&
		(!given.isNew() || reflect.DeepEqual(given.TemplateSpec, loaded.spec))
	var l *layer
	if given.isNew() || !isSame {
		l = s.compileLayer(given, parent)
	}
	if isSame && (l == nil || l.skipped == loaded.layer.skipped) {
		l = loaded.layer
	}
	s.layers[given.Name] = l
	s.order = append(s.order, given.Name)
	return l
}

// compileLayer compiles a template, and decides which of its problems stop the load.
func (s *Staging) compileLayer(given *stagedSpec, parent *layer) *layer {
	var skipped spec.Problems
	at := given.at
	if !given.isNew() || s.lenient {
		at = place{problems: &skipped, lenient: true}
	}
	warn := func(attr ID, err error) {
		if given.isNew() {
			s.Warnings = append(s.Warnings, Warning{Template: given.Name, Attribute: s.Name(attr), Err: err})
		}
	}
	s.inOldRule = !given.isNew()
	l := s.compileTemplate(&given.TemplateSpec, parent, at, warn)
	s.inOldRule = false
	l.skipped = len(skipped)

	loaded := s.Templates[given.Name]
	for _, problem := range skipped {
		switch {
		case given.isNew() && !errors.Is(problem.Err, fault.ErrLimit):
			warn(0, fmt.Errorf("%w; the row is skipped", problem.Err))
		case given.isNew() || !loaded.lenient || s.numbersChanged && l.skipped > loaded.layer.skipped:
			place{problems: &s.Problems, path: given.at.path}.named(given.Name).note(problem.Err)
		}
	}
	return l
}

func (s *Staging) installTemplates() {
	for _, name := range s.order {
		t := s.Templates[name]
		if t == nil {
			t = &Template{catalog: s.Catalog}
			s.Templates[name] = t
		}
		if given := s.specs[name]; given != nil {
			t.spec = given.TemplateSpec
			t.lenient = s.lenient
			t.retiredParent = nil
		}
		t.layer = s.layers[name]
		t.layer.template = t
	}
	if s.recompiles {
		s.TemplateEdition++
	}
	if s.rebuildsAll() {
		s.Bare.layer = &layer{template: s.Bare}
	}
	if s.numbersChanged {
		s.schemas.all = nil // Their kernels have the old numbers in them.
	}
}
