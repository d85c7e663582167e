package derive

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
)

// fieldsOf appends the tagged fields of a struct that sits at index, and whose fields are named under path.
func fieldsOf(e *gauge.Engine, t reflect.Type, path string, index []int, hidden bool, fields []field) ([]field, error) {
	for i := range t.NumField() {
		sf := t.Field(i)
		name, at := strings.TrimPrefix(path+"."+sf.Name, "."), append(slices.Clone(index), i)
		tag, tagged := sf.Tag.Lookup("gauge")
		var err error
		switch {
		case tag == "-":
		case tagged && (hidden || !sf.IsExported()):
			return nil, fmt.Errorf("%s: only an exported field can be bound", name)
		case tagged:
			f, err := parseField(e, sf.Type, tag, name)
			if err != nil {
				return nil, fmt.Errorf("%s: tag %q: %w", name, tag, err)
			}
			if f.write && slices.ContainsFunc(fields, func(g field) bool { return g.write && g.Key == f.Key }) {
				return nil, fmt.Errorf("%s: another field already writes %s", name, e.Name(f.Attribute))
			}
			f.index = at
			fields = append(fields, f)
		case strings.HasPrefix(string(sf.Tag), "gauge:") || strings.Contains(string(sf.Tag), " gauge:"):
			return nil, fmt.Errorf(`%s: the tag is malformed; write it as gauge:"read=Name"`, name)
		case sf.Type.Kind() == reflect.Struct && sf.Anonymous:
			fields, err = fieldsOf(e, sf.Type, path, at, hidden, fields)
		case sf.Type.Kind() == reflect.Struct:
			fields, err = fieldsOf(e, sf.Type, name, at, hidden || !sf.IsExported(), fields)
		}
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func parseField(e *gauge.Engine, t reflect.Type, tag, defaultName string) (f field, err error) {
	verb, target, named := strings.Cut(tag, "=")
	if !named {
		target = defaultName
	}
	switch verb = strings.TrimSpace(verb); {
	case strings.Contains(tag, ",read") || strings.Contains(tag, ",write"):
		return f, errors.New("give either read or write; a write field is kept current too")
	case verb != "read" && verb != "write":
		return f, errors.New("it must be read, write, read=Name or write=Name")
	}
	f.write = verb == "write"
	switch f.kind = kindOf(t); f.kind {
	case unsupported:
		return f, fmt.Errorf("the field is a %s, and must be a float, an integer or a bool", t)
	case signed, unsigned:
		f.spare = 64 - t.Bits()
	}
	if f.Key, err = parseKey(e, target); err == nil && f.write && f.Query != 0 {
		err = errors.New("a base has no tags, so write takes no query")
	}
	return f, err
}

// parseKey reads "Name" or "Name{TAGS}".
func parseKey(e *gauge.Engine, text string) (key gauge.Key, err error) {
	name, query, hasQuery := strings.Cut(strings.TrimSpace(text), "{")
	if strings.TrimSpace(name) == "" || strings.ContainsAny(name, "},=@") {
		return key, fmt.Errorf("%q is not the name of an attribute", name)
	}
	if hasQuery {
		list, closed := strings.CutSuffix(query, "}")
		if !closed {
			return key, errors.New("the query must end with }")
		}
		if key.Query, err = e.Tags().Parse(list); err != nil {
			return key, err
		}
	}
	key.Attribute = e.ID(name)
	return key, nil
}
