package main

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// A module is the packages that a game can import.
type module struct {
	path     string
	packages []*types.Package
}

// breaks returns the facts of a record that do not hold for the module.
func (m *module) breaks(record []string) (broken []string) {
	recordedTypes := map[string]bool{}
	for _, fact := range record {
		if words := strings.Fields(fact); len(words) > 1 && words[0] == "type" {
			recordedTypes[words[1]] = true
		}
	}
	facts := m.facts(recordedTypes)
	for _, fact := range record {
		if _, holds := slices.BinarySearch(facts, fact); !holds {
			broken = append(broken, fact)
		}
	}
	return broken
}

// facts returns, sorted, all that a program can rely on. Whatever is added to an API only adds
// facts, but for a method of an interface. Types go by their recorded names, where they have such.
func (m *module) facts(recordedTypes map[string]bool) []string {
	exported := map[string]types.Object{}
	w := &writer{modulePath: m.path, names: map[*types.TypeName]string{}}
	for _, pkg := range m.packages {
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				exported[w.qualified(object)] = object
			}
		}
	}
	names := slices.Sorted(maps.Keys(exported))
	for _, name := range names {
		if recordedTypes[name] {
			w.offerName(name, exported[name])
		}
	}
	for _, name := range names {
		w.offerName(name, exported[name])
	}

	var facts []string
	for _, name := range names {
		switch object := exported[name].(type) {
		case *types.Const:
			facts = append(facts, fmt.Sprintf("const %s %s = %s", name, w.text(object.Type()), object.Val().ExactString()))
		case *types.Var:
			facts = append(facts, fmt.Sprintf("var %s %s", name, w.text(object.Type())))
		case *types.Func:
			facts = append(facts, fmt.Sprintf("func %s%s", name, w.signature(object.Signature())))
		case *types.TypeName:
			facts = append(facts, w.typeFacts(name, types.Unalias(object.Type()))...)
		}
	}
	slices.Sort(facts)
	return facts
}

func (w *writer) typeFacts(name string, t types.Type) []string {
	named, isNamed := t.(*types.Named)
	if !isNamed || w.names[named.Obj()] != name {
		return []string{fmt.Sprintf("type %s = %s", name, w.text(t))}
	}
	facts := w.methodFacts(name, t)
	shape := w.text(t.Underlying())
	if fields, isStruct := t.Underlying().(*types.Struct); isStruct {
		shape = "struct"
		facts = append(facts, w.fieldFacts(name, fields)...)
	}
	facts = append(facts, fmt.Sprintf("type %s %s%s", name, w.typeParams(named.TypeParams()), shape))
	if types.Comparable(t) {
		facts = append(facts, "comparable "+name)
	}
	return facts
}

// methodFacts lists the methods of a type, and those of a pointer to it, promoted ones too.
//
// A method that comes through an embedded pointer is only listed for the pointer. A plugin embeds its engine so,
// and is itself only handed out as a pointer. It may come to wrap such a method, which a copy of it then lacks.
func (w *writer) methodFacts(name string, t types.Type) (facts []string) {
	add := func(receiver string, method *types.Selection) {
		if method.Obj().Exported() {
			facts = append(facts, fmt.Sprintf("method %s.%s%s", receiver, method.Obj().Name(), w.signature(method.Type().(*types.Signature))))
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		add("*"+name, method)
	}
	for method := range types.NewMethodSet(t).Methods() {
		if !method.Indirect() {
			add(name, method)
		}
	}
	return facts
}

// fieldFacts lists the exported fields of a struct. Those of an embedded one that is itself exported are listed under its own name.
func (w *writer) fieldFacts(name string, fields *types.Struct) (facts []string) {
	for field := range fields.Fields() {
		inner, isStruct := field.Type().Underlying().(*types.Struct)
		switch {
		case field.Exported() && field.Embedded():
			facts = append(facts, fmt.Sprintf("embedded %s.%s %s", name, field.Name(), w.text(field.Type())))
		case field.Exported():
			facts = append(facts, fmt.Sprintf("field %s.%s %s", name, field.Name(), w.text(field.Type())))
		case field.Embedded() && isStruct:
			facts = append(facts, w.fieldFacts(name, inner)...)
		}
	}
	return facts
}
