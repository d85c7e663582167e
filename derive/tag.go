package derive

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// A tag is what a struct tag says of a field, or of all the fields in a struct.
type tag struct {
	attribute      string
	query          tags.Mask
	write, seconds bool
}

// parseTag reads "VERB[=Name[{TAGS}]][,seconds]".
func parseTag(e *gauge.Engine, text, defaultName string) (t tag, err error) {
	if strings.Contains(text, ",read") || strings.Contains(text, ",write") {
		return t, errors.New("give either read or write; a write field is kept current too")
	}
	if comma := strings.LastIndex(text, ","); comma > strings.LastIndexAny(text, "{}") {
		if option := strings.TrimSpace(text[comma+1:]); option != "seconds" {
			return t, fmt.Errorf("unknown option %q; the only one is seconds", option)
		}
		text, t.seconds = text[:comma], true
	}
	verb, target, named := strings.Cut(text, "=")
	if !named {
		target = defaultName
	}
	if verb = strings.TrimSpace(verb); verb != "read" && verb != "write" {
		return t, errors.New("it must be read, write, read=Name or write=Name")
	}
	t.write = verb == "write"
	if t.attribute, t.query, err = parseKey(e, target); err == nil && t.write && t.query != 0 {
		err = errors.New("a base has no tags, so write takes no query")
	}
	return t, err
}

// suits returns why a field of the type cannot have the tag, if it cannot.
func (t tag) suits(field reflect.Type) error {
	switch {
	case field.Kind() == reflect.Struct:
	case kindOf(field) == unsupported:
		return fmt.Errorf("the field is a %s, and must be a float, an integer, a bool or a struct of them", field)
	case t.seconds && field.Kind() != reflect.Int64:
		return fmt.Errorf("the field is a %s, and seconds is for a time.Duration", field)
	}
	return nil
}

// parseKey reads "Name" or "Name{TAGS}".
func parseKey(e *gauge.Engine, text string) (name string, query tags.Mask, err error) {
	name, list, hasQuery := strings.Cut(strings.TrimSpace(text), "{")
	if name = strings.TrimSpace(name); name == "" || strings.ContainsAny(name, "},=@") {
		return "", 0, fmt.Errorf("%q is not the name of an attribute", name)
	}
	if !hasQuery {
		return name, 0, nil
	}
	list, closed := strings.CutSuffix(list, "}")
	if !closed {
		return "", 0, errors.New("the query must end with }")
	}
	query, err = e.Tags().Parse(list)
	return name, query, err
}
