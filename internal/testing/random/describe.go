package random

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
)

// A RuleFile prints rules much as a rule file would say them. It leaves out tags and
// curves, which are the same in every game.
type RuleFile gauge.Rules

func (set RuleFile) String() string {
	set.Tags, set.Curves = nil, nil
	return strings.TrimPrefix(describe(reflect.ValueOf(set), "\n"), "\n")
}

// A Row prints the definition of an attribute.
type Row gauge.Attribute

func (row Row) String() string { return row.Name + ":" + describe(reflect.ValueOf(row), "\n") }

// describe writes a value as it follows a key in YAML. Nested lines start with indent.
func describe(v reflect.Value, indent string) string {
	if s, ok := v.Interface().(interface{ String() string }); ok && v.Type().PkgPath() == reflect.TypeFor[gauge.Rules]().PkgPath() {
		return scalar(s.String())
	}
	if table, ok := v.Interface().(expr.Lookup); ok {
		first, _ := table.At(0, 0)
		missing, _ := table.At(-1, -1)
		return fmt.Sprintf(" {first: %v, default: %v}", first, missing)
	}
	var parts []string
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if field, key := v.Field(i), v.Type().Field(i).Name; key != "Name" && !field.IsZero() && (field.Kind() != reflect.Slice || field.Len() > 0) {
				key = strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(key, "_$0"))
				parts = append(parts, key+":"+describe(field, indent+"  "))
			}
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, key.String()+":"+describe(value, indent+"  "))
		}
		slices.Sort(parts)
	case reflect.Slice:
		for _, item := range v.Seq2() {
			key := "-"
			if item.Kind() == reflect.Struct && item.FieldByName("Name").IsValid() {
				key = item.FieldByName("Name").String() + ":"
			}
			parts = append(parts, key+describe(item, indent+"  "))
		}
		return indent + strings.Join(parts, indent)
	default:
		return scalar(fmt.Sprint(v))
	}
	if flow := strings.Join(parts, ", "); !strings.Contains(flow, "\n") {
		return " {" + flow + "}"
	}
	return indent + strings.Join(parts, indent)
}

func scalar(text string) string {
	if strings.ContainsAny(text, ",:{") {
		return fmt.Sprintf(" %q", text)
	}
	return " " + text
}

// Difference shows where two lists part: the last items that they share, and how each goes on.
func Difference[T comparable](oneName string, one []T, otherName string, other []T) string {
	const context = 8
	at := 0
	for at < min(len(one), len(other)) && one[at] == other[at] {
		at++
	}
	text := ""
	list := func(name string, items []T) {
		for _, item := range items {
			text += fmt.Sprintf("  %-7s%+v\n", name, item)
		}
	}
	list("both", one[max(0, at-context):at])
	list(oneName, one[at:min(at+context, len(one))])
	list(otherName, other[at:min(at+context, len(other))])
	return text
}
