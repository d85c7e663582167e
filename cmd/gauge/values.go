package main

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/diagram"
	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/tags"
)

// values returns what there is to see of the subject: each attribute plain, and
// then under each query that one of its modifiers, or of its parts', asks for.
// A plain read of a sword whose modifiers are all tagged shows nothing.
func (s subject) values() []diagram.Value {
	e := s.runner.Engine()
	queries := map[string][]tags.Mask{}
	for _, m := range s.entity.Modifiers() {
		if query, err := e.Tags().Parse(m.Tags); err == nil && query != 0 {
			queries[m.Attribute] = append(queries[m.Attribute], query)
			if dot := strings.LastIndexByte(m.Attribute, '.'); dot > 0 {
				queries[m.Attribute[:dot]] = append(queries[m.Attribute[:dot]], query)
			}
		}
	}
	var values []diagram.Value
	for _, name := range s.entity.Names() {
		for _, query := range slices.Compact(slices.Sorted(slices.Values(append(queries[name], 0)))) {
			values = append(values, diagram.Value{Entity: s.entity, Attribute: e.ID(name), Query: query})
		}
	}
	return values
}

// reference returns a value of the subject as a formula writes it.
func (s subject) reference(v diagram.Value) string {
	e := s.runner.Engine()
	text := expr.QuoteName(e.Name(v.Attribute))
	if v.Query != 0 {
		text += "{" + e.Tags().Format(v.Query) + "}"
	}
	return text
}
