package gauge

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"weak"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/tags"
)

// A catalog is everything that is rule rather than state. Checkpoints do not
// copy it, and an engine shares it with its sandboxes.
type catalog struct {
	names *nameTable
	tags  *tags.Registry
	env   *expr.Env

	reducers     map[string]func([]float64) float64
	functions    map[string]*function
	triggerFuncs map[string]func(*Firing)

	bare      *Template // of entities without one
	templates map[string]*Template
	instants  map[string]*Instant
	effects   map[string]*Effect
	abilities map[string]*Ability
	curves    map[string]Curve
	tagSpecs  map[string]Tag
	constants constantTable
	groups    map[ID]*[]float64
	patches   patches
	callable  map[string]bool // the names of curves and Go functions
	surveyed  atomic.Pointer[survey]
	// edition counts the loads that have replaced a rule, and templateEdition those that may have replaced a template.
	edition, templateEdition uint64
	former                   formerRules
	// immunities is set once an effect makes immune, so that other games need not look.
	immunities bool

	requirements requirementTable

	target  ID          // the name of that role, once there is a trigger
	nowhere *layout     // of a block with no template
	plain   *definition // of an attribute that nothing defines
}

// A compiler is one engine's or sandbox's way into the catalog, with caches of its own.
type compiler struct {
	*catalog
	sandboxed bool
	widening  widening
	compiled
	rolledTexts cache[rolledText, string]
	tagTexts    cache[tags.Mask, string]
	// staged is the rule set being compiled, whose rules may name each other.
	staged *staging
}

// A cache is bounded, since a game may make up formulas as it runs. It starts over when it is full.
type cache[K comparable, V any] map[K]V

const cacheSize = 1024

func (c *cache[K, V]) put(k K, v V) {
	if *c == nil || len(*c) >= cacheSize {
		*c = cache[K, V]{}
	}
	(*c)[k] = v
}

// A function is the Go code of a modifier.
type function struct {
	name string // blank if it was not registered
	call func(*Reader) float64
}

func newCatalog() *catalog {
	c := &catalog{
		names:        newNameTable(),
		tags:         &tags.Registry{},
		reducers:     map[string]func([]float64) float64{},
		functions:    map[string]*function{},
		triggerFuncs: map[string]func(*Firing){},
		templates:    map[string]*Template{},
		instants:     map[string]*Instant{},
		effects:      map[string]*Effect{},
		abilities:    map[string]*Ability{},
		curves:       map[string]Curve{},
		tagSpecs:     map[string]Tag{},
		callable:     map[string]bool{},
		groups:       map[ID]*[]float64{},
		plain:        newDefinition(),
	}
	c.env = expr.NewEnv(c.tags)
	c.bare = &Template{catalog: c}
	c.bare.blueprint, c.nowhere = &blueprint{template: c.bare, schema: &schema{}}, c.newLayout(&schema{})
	return c
}

// Tags returns the engine's tag names.
func (e *Engine) Tags() *tags.Registry { return e.rules.tags }

// DefineFunc lets formulas call fn by name, with arity arguments (-1 for any
// number). Its result must depend on the arguments alone.
func (e *Engine) DefineFunc(name string, arity int, fn func(args []float64) float64) error {
	err := e.rules.env.DefineFunc(name, arity, fn)
	if err == nil {
		e.rules.callable[strings.TrimSpace(name)] = true
	}
	return err
}

// DefineReducer registers fn as a [Reducer]. It receives the values in
// ascending order and must not keep the slice.
func (e *Engine) DefineReducer(name string, fn func(values []float64) float64) error {
	name = strings.TrimSpace(name)
	if err := checkRegistration("reducer", name, fn == nil, slices.Contains(e.rules.reducerNames(), name)); err != nil {
		return err
	}
	e.rules.reducers[name] = fn
	return nil
}

// DefineModifierFunc registers fn for [NamedFunc]. See [Func] for its duties.
func (e *Engine) DefineModifierFunc(name string, fn func(*Reader) float64) error {
	name = strings.TrimSpace(name)
	if err := checkRegistration("modifier function", name, fn == nil, e.rules.functions[name] != nil); err != nil {
		return err
	}
	e.rules.functions[name] = &function{name, fn}
	return nil
}

func checkRegistration(what, name string, isNil, taken bool) error {
	switch {
	case name == "":
		return invalid("a " + what + " needs a name")
	case isNil:
		return invalid(fmt.Sprintf("%s %q is nil", what, name))
	case taken:
		return invalid(fmt.Sprintf("%s %q is already defined", what, name))
	}
	return nil
}

func (c *compiler) reducerNames() []string {
	return append([]string{string(ReduceSum), string(ReduceProduct), string(ReduceMin), string(ReduceMax)}, sortedKeys(c.reducers)...)
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func unknown(what, name string, known []string) error {
	return invalid(fmt.Sprintf("unknown %s %q%s", what, name, suggest.Hint(name, known)))
}

// oneOf returns an error unless word is blank or among the choices.
func oneOf[T ~string](what string, word T, choices ...T) error {
	if word == "" || slices.Contains(choices, word) {
		return nil
	}
	known := make([]string, len(choices))
	for i, choice := range choices {
		known[i] = string(choice)
	}
	return fmt.Errorf("%w; write one of %s", unknown(what, string(word), known), strings.Join(known, ", "))
}

// DefineTriggerFunc registers fn, so that a line of a [Trigger] can be its name alone.
func (e *Engine) DefineTriggerFunc(name string, fn func(*Firing)) error {
	name = strings.TrimSpace(name)
	if err := checkRegistration("trigger function", name, fn == nil, e.rules.triggerFuncs[name] != nil); err != nil {
		return err
	}
	e.rules.triggerFuncs[name] = fn
	return nil
}

// compiled holds what has been compiled lately, for reuse. It all depends on the tags and curves.
type compiled struct {
	formulas    cache[string, *formula]
	blanks      cache[calc.Blank, *formula]
	definitions cache[definitionKey, *definition]
	schemas     cache[uint64, weak.Pointer[schema]]
}
