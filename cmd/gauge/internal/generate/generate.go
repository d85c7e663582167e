// Package generate writes the Go file of gauge gen: the names of a rule set as
// fields, and its instants, effects and abilities as calls with typed arguments.
//
// A survey finds the names, this file gives each an identifier, and names.go.tmpl
// lays them out. Names reach the output only as identifiers and as quoted strings.
package generate

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/format"
	"go/token"
	"slices"
	"strings"
	"text/template"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

//go:embed names.go.tmpl
var layout string

// A file is all that the layout needs.
type file struct {
	Package                                      string
	Attributes, Aliases, Clocks, Tags, Templates []*field
	Enums                                        []*constant
	Instants, Effects, Abilities                 []*field
	Calls                                        []*call
	Arguments                                    []*argument

	globals   scope
	arguments map[argumentKey]*argument
}

// A field is one name in a group of the generated Names.
type field struct {
	Name, Go string
	// FromScript is set if only a script has the name, so that a game's engine cannot vouch for it.
	FromScript bool
	// Call is the type of an instant, effect or ability.
	Call *call
}

// A constant is a member of an enum.
type constant struct {
	Name, Go string
	Number   float64
}

// A call is the Go type of a rule, which its children share while they take the same arguments.
type call struct {
	// Name is the rule's, and Kind is Instant, Effect or Ability.
	Name, Kind    string
	Type, ArgType string
	// Required has the roles first. All has the optional arguments too.
	Required, All []*argument

	signature signature
}

// An argument is the Go type of a role or a parameter, and the function that makes one.
type argument struct {
	// Kind is Role or Param.
	Name, Kind string
	Type, Func string
	// Index is the place of its id among all the arguments' ids.
	Index int
	// Calls are those that take it.
	Calls []*call
}

type argumentKey struct{ kind, name string }

// File returns the source of a Go package for the rules that e has loaded. The
// script only helps to tell aliases from roles.
func File(packageName string, e *gauge.Engine, script []document.Text) ([]byte, error) {
	if !token.IsIdentifier(packageName) || packageName == "_" {
		return nil, fmt.Errorf("%q cannot be the name of a Go package", packageName)
	}
	f := newFile(packageName, newSurvey(e, script))
	var source bytes.Buffer
	if err := template.Must(template.New("").Parse(layout)).Execute(&source, f); err != nil {
		return nil, err
	}
	return format.Source(source.Bytes())
}

func newFile(packageName string, s *survey) *file {
	f := &file{
		Package:   packageName,
		globals:   newScope("Names", "Bind", "Query", "Under"),
		arguments: map[argumentKey]*argument{},
	}
	f.Attributes = fields(s.attributes().sorted())
	for _, attribute := range f.Attributes {
		attribute.FromScript = !s.defined[attribute.Name]
	}
	f.Aliases = fields(s.aliases().sorted())
	for _, alias := range f.Aliases {
		alias.FromScript = !s.parties[alias.Name]
	}
	f.Clocks = fields(s.clocks.sorted())
	f.Tags = tagFields(s.engine.Tags().Names())
	var templates []string
	for _, t := range s.rules.Templates {
		templates = append(templates, t.Name)
	}
	f.Templates = fields(templates)
	f.Instants = f.addCalls(s, line.Do, "Instant")
	f.Effects = f.addCalls(s, line.Apply, "Effect")
	f.Abilities = f.addCalls(s, line.Use, "Ability")
	f.addEnums(s.rules.Enums)
	f.globals.settle()
	return f
}

// fields returns the fields of one struct.
func fields(names []string) []*field {
	identifiers := newScope()
	list := make([]*field, len(names))
	for i, name := range names {
		list[i] = &field{Name: name}
		identifiers.claim(&list[i].Go, exported(name), name)
	}
	identifiers.settle()
	return list
}

// tagFields spells FIRE as Fire, since tags ignore case.
func tagFields(names []string) []*field {
	names = slices.Sorted(slices.Values(names))
	lowered := make([]string, len(names))
	for i, name := range names {
		lowered[i] = strings.ToLower(name)
	}
	list := fields(lowered)
	for i, name := range names {
		list[i].Name = name
	}
	return list
}

// addCalls adds the types for the rules of one kind, and returns their fields.
func (f *file) addCalls(s *survey, verb line.Verb, kind string) []*field {
	var names []string
	rules := map[string]*callable{}
	for _, c := range s.callables {
		if c.verb == verb {
			names = append(names, c.name)
			rules[c.name] = c
		}
	}
	// A table has thousands of rows that differ only in numbers, and one type serves them all.
	calls := map[string]*call{}
	var callOf func(name string) *call
	callOf = func(name string) *call {
		if calls[name] != nil {
			return calls[name]
		}
		rule := rules[name]
		sig := s.signatureOf(rule)
		if rule.extends != "" && callOf(rule.extends).signature.equal(sig) {
			calls[name] = callOf(rule.extends)
		} else {
			calls[name] = f.addCall(name, kind, sig)
		}
		return calls[name]
	}
	list := fields(names)
	for _, field := range list {
		field.Call = callOf(field.Name)
	}
	return list
}

func (f *file) addCall(name, kind string, sig signature) *call {
	c := &call{Name: name, Kind: kind, signature: sig}
	f.globals.claim(&c.Type, exported(name)+kind, kind+" "+name)
	f.globals.claim(&c.ArgType, exported(name)+kind+"Arg", kind+" arguments "+name)
	c.Required = slices.Concat(f.take(c, "Role", sig.roles), f.take(c, "Param", sig.params))
	c.All = slices.Concat(c.Required, f.take(c, "Role", sig.optionalRoles), f.take(c, "Param", sig.optionalParams))
	f.Calls = append(f.Calls, c)
	return c
}

// take returns the arguments of some names, and notes that a call takes them.
func (f *file) take(c *call, kind string, names []string) []*argument {
	var list []*argument
	for _, name := range names {
		key := argumentKey{kind, name}
		a := f.arguments[key]
		if a == nil {
			a = &argument{Name: name, Kind: kind, Index: len(f.Arguments)}
			f.globals.claim(&a.Type, exported(name)+kind, kind+" type "+name)
			f.globals.claim(&a.Func, kind+exported(name), kind+" "+name)
			f.arguments[key] = a
			f.Arguments = append(f.Arguments, a)
		}
		a.Calls = append(a.Calls, c)
		list = append(list, a)
	}
	return list
}

func (f *file) addEnums(enums []gauge.Enum) {
	for _, enum := range enums {
		for _, member := range slices.Sorted(slices.Values(enum.Members)) {
			c := &constant{Name: enum.Name + "." + member, Number: expr.EnumNumber(enum.Name, member)}
			f.globals.claim(&c.Go, exported(c.Name), "constant "+c.Name)
			f.Enums = append(f.Enums, c)
		}
	}
}
