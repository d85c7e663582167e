package main

import (
	"fmt"
	"go/types"
	"strings"
)

// A writer spells types out so that the text stays the same when a parameter is renamed, or a type moves behind an alias.
type writer struct {
	modulePath string
	// names has the one exported name that a defined type goes by, wherever it is declared.
	names map[*types.TypeName]string
}

// offerName has the type that an object stands for go by a name, unless it has one already.
func (w *writer) offerName(name string, object types.Object) {
	_, isType := object.(*types.TypeName)
	named, isNamed := types.Unalias(object.Type()).(*types.Named)
	if isType && isNamed && named.TypeArgs().Len() == 0 && w.names[named.Obj()] == "" {
		w.names[named.Obj()] = name
	}
}

func (w *writer) qualified(object types.Object) string {
	if object.Pkg() == nil {
		return object.Name()
	}
	return strings.TrimPrefix(object.Pkg().Path(), w.modulePath+"/") + "." + object.Name()
}

func (w *writer) text(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return w.named(t)
	case *types.TypeParam:
		return fmt.Sprintf("$%d", t.Index())
	case *types.Pointer:
		return "*" + w.text(t.Elem())
	case *types.Slice:
		return "[]" + w.text(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), w.text(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", w.text(t.Key()), w.text(t.Elem()))
	case *types.Signature:
		return "func" + w.signature(t)
	case *types.Interface:
		return w.interfaceText(t)
	default:
		// Other types are written as Go does. That may take a moved type for a break, but misses none.
		return t.String()
	}
}

func (w *writer) named(t *types.Named) string {
	name := w.names[t.Obj()]
	if name == "" {
		name = w.qualified(t.Obj())
	}
	var args []string
	for arg := range t.TypeArgs().Types() {
		args = append(args, w.text(arg))
	}
	if len(args) == 0 {
		return name
	}
	return name + "[" + strings.Join(args, ", ") + "]"
}

// interfaceText has all the methods in one text, since a further one breaks a program that implements the interface.
func (w *writer) interfaceText(t *types.Interface) string {
	if !t.IsMethodSet() {
		return t.String()
	}
	var methods []string
	for method := range t.Methods() {
		methods = append(methods, method.Name()+w.signature(method.Signature()))
	}
	return "interface{" + strings.Join(methods, "; ") + "}"
}

func (w *writer) signature(s *types.Signature) string {
	params := w.tuple(s.Params())
	if s.Variadic() {
		last := &params[len(params)-1]
		*last = "..." + strings.TrimPrefix(*last, "[]")
	}
	text := w.typeParams(s.TypeParams()) + "(" + strings.Join(params, ", ") + ")"
	if s.Results().Len() == 0 {
		return text
	}
	return text + " (" + strings.Join(w.tuple(s.Results()), ", ") + ")"
}

func (w *writer) tuple(t *types.Tuple) (texts []string) {
	for variable := range t.Variables() {
		texts = append(texts, w.text(variable.Type()))
	}
	return texts
}

func (w *writer) typeParams(params *types.TypeParamList) string {
	var constraints []string
	for param := range params.TypeParams() {
		constraints = append(constraints, w.text(param.Constraint()))
	}
	if len(constraints) == 0 {
		return ""
	}
	return "[" + strings.Join(constraints, ", ") + "]"
}
