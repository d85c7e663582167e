package derive

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
)

// A search finds the bound fields of a struct, and of the structs in it.
type search struct {
	engine *gauge.Engine
	fields []field
	// unreached names the fields that lead to tags by a pointer, array, slice or map.
	unreached []string
}

// A place is a field that the search has come to.
type place struct {
	index []int
	// name is the path for errors, and attribute what a tag without a name would mean.
	name, attribute string
	// hidden is set if the field, or a struct around it, is not exported.
	hidden bool
	// group is the tag of the nearest struct around it that has one.
	group *tag
}

func (p place) enter(sf reflect.StructField) place {
	p.index = append(slices.Clone(p.index), sf.Index...)
	if !sf.Anonymous || sf.Type.Kind() != reflect.Struct { // an embedded struct lends its fields
		p.name = strings.TrimPrefix(p.name+"."+sf.Name, ".")
		p.attribute = strings.TrimPrefix(p.attribute+"."+sf.Name, ".")
		p.hidden = p.hidden || !sf.IsExported()
	}
	return p
}

func (s *search) inStruct(t reflect.Type, outer place) error {
	for i := range t.NumField() {
		if err := s.inField(t.Field(i), outer.enter(t.Field(i))); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) inField(sf reflect.StructField, at place) error {
	text, tagged := sf.Tag.Lookup("gauge")
	switch {
	case text == "-":
	case tagged && at.hidden:
		return fmt.Errorf("%s: only an exported field can be bound", at.name)
	case tagged:
		return s.tagged(sf.Type, text, at)
	case strings.HasPrefix(string(sf.Tag), "gauge:") || strings.Contains(string(sf.Tag), " gauge:"):
		return fmt.Errorf(`%s: the tag is malformed; write it as gauge:"read=Name"`, at.name)
	case sf.Type.Kind() == reflect.Struct:
		return s.inStruct(sf.Type, at)
	case at.group != nil && !at.hidden && kindOf(sf.Type) != unsupported:
		member := *at.group
		member.attribute, member.seconds = at.attribute, sf.Type == reflect.TypeFor[time.Duration]()
		return s.add(sf.Type, member, at)
	case leadsToTags(sf.Type, map[reflect.Type]bool{}):
		s.unreached = append(s.unreached, at.name)
	}
	return nil
}

func (s *search) tagged(t reflect.Type, text string, at place) error {
	own, err := parseTag(s.engine, text, at.attribute)
	if err == nil {
		err = own.suits(t)
	}
	if err != nil {
		return fmt.Errorf("%s: tag %q: %w", at.name, text, err)
	}
	if t.Kind() != reflect.Struct {
		return s.add(t, own, at)
	}
	before := len(s.fields)
	at.attribute, at.group = own.attribute, &own
	if err = s.inStruct(t, at); err == nil && len(s.fields) == before {
		err = fmt.Errorf("%s: %s has no exported float, integer or bool", at.name, t)
	}
	return err
}

func (s *search) add(t reflect.Type, tag tag, at place) error {
	f := field{index: at.index, write: tag.write, kind: kindOf(t), size: t.Size()}
	if tag.seconds {
		f.kind = seconds
	}
	f.Key = gauge.Key{Attribute: s.engine.ID(tag.attribute), Query: tag.query}
	if f.write && slices.ContainsFunc(s.fields, func(g field) bool { return g.write && g.Key == f.Key }) {
		return fmt.Errorf("%s: another field already writes %s", at.name, tag.attribute)
	}
	s.fields = append(s.fields, f)
	return nil
}

// leadsToTags reports whether a value of the type can hold a struct with a gauge tag.
func leadsToTags(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Array, reflect.Slice, reflect.Map:
		return leadsToTags(t.Elem(), seen)
	case reflect.Struct:
		for i := range t.NumField() {
			text, tagged := t.Field(i).Tag.Lookup("gauge")
			if text != "-" && (tagged || leadsToTags(t.Field(i).Type, seen)) {
				return true
			}
		}
	}
	return false
}
