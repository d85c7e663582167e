package compile

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// A Function is the Go code of a modifier.
type Function struct {
	Name string // blank if it was not registered
	Code spec.Function
}

// A TriggerFunc is Go code that a line calls by name.
type TriggerFunc struct {
	Name string
	Code spec.Function
	// Safe is set if sandboxes and previews may call it too.
	Safe bool
}

// DefineFunc lets formulas call fn by name.
func (c *Catalog) DefineFunc(name string, arity int, fn func(args []float64) float64) error {
	err := c.Env.DefineFunc(name, arity, fn)
	if err == nil {
		c.callable[strings.TrimSpace(name)] = true
	}
	return err
}

// DefineReducer lets definitions name fn as their reducer.
func (c *Catalog) DefineReducer(name string, fn func(values []float64) float64) error {
	name = strings.TrimSpace(name)
	err := checkRegistration("reducer", name, fn == nil, slices.Contains(c.reducerNames(), name))
	if err == nil {
		c.reducers[name] = fn
	}
	return err
}

// DefineModifierFunc lets modifiers take their value from some code, by name.
func (c *Catalog) DefineModifierFunc(name string, code spec.Function) error {
	name = strings.TrimSpace(name)
	err := checkRegistration("modifier function", name, code.IsNil(), c.functions[name] != nil)
	if err == nil {
		c.functions[name] = &Function{Name: name, Code: code}
	}
	return err
}

// DefineTriggerFunc lets a line be the name of some code.
func (c *Catalog) DefineTriggerFunc(name string, code spec.Function, safe bool) error {
	name = strings.TrimSpace(name)
	err := checkRegistration("trigger function", name, code.IsNil(), c.triggerFuncs[name] != nil)
	if err == nil {
		c.triggerFuncs[name] = &TriggerFunc{Name: name, Code: code, Safe: safe}
	}
	return err
}

func checkRegistration(what, name string, isNil, taken bool) error {
	switch {
	case name == "":
		return fault.Invalid("a " + what + " needs a name")
	case isNil:
		return fault.Invalidf("%s %q is nil", what, name)
	case taken:
		return fault.Invalidf("%s %q is already defined", what, name)
	}
	return nil
}

func (c *Catalog) reducerNames() []string {
	builtIn := []string{string(spec.ReduceSum), string(spec.ReduceProduct), string(spec.ReduceMin), string(spec.ReduceMax)}
	return append(builtIn, sortedKeys(c.reducers)...)
}
