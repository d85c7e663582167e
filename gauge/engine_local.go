package gauge

import "reflect"

// Local returns the engine's one value of type T, which starts as zero. A package
// that is built on the engine keeps there what its objects share, under a type
// of its own. It is no part of any save, checkpoint or sandbox.
func Local[T any](e *Engine) *T {
	value, known := e.locals[reflect.TypeFor[T]()].(*T)
	if !known {
		if e.locals == nil {
			e.locals = map[reflect.Type]any{}
		}
		value = new(T)
		e.locals[reflect.TypeFor[T]()] = value
	}
	return value
}
