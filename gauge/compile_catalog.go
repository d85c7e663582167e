package gauge

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
	"github.com/archegauge/arche-gauge/internal/graph"
	"github.com/archegauge/arche-gauge/tags"
)

// An ID stands for the name of an attribute, alias, role, parameter or clock
// in one engine. The zero ID is the blank name.
type ID uint32

// A catalog is everything that is rule rather than state. Nothing in use is
// ever taken out, so checkpoints need not copy it and a sandbox can share it.
type catalog struct {
	pages  []*page // by shape number; nil once no block can have the shape
	shapes graph.Shapes

	ids   map[string]ID
	names []string
	tags  *tags.Registry
	env   *expr.Env

	reducers  map[string]func([]float64) float64
	functions map[string]*function
	formulas  map[string]*formula // a bounded cache

	bare      *Template // of entities without one
	templates map[string]*Template
	instants  map[string]*Instant
	effects   map[string]*Effect
	curves    map[string]Curve
	tagSpecs  map[string]Tag
	edition   *edition
	retired   []retired

	requirements     []*requirement
	requirementIndex map[string]int

	watched keySet      // by any Watch so far
	plain   *definition // of an attribute that nothing defines
}

// A function is the Go code of a modifier.
type function struct {
	name string // blank if it was not registered
	call func(*Reader) float64
}

func newCatalog() *catalog {
	c := &catalog{
		pages:            []*page{nil},
		shapes:           graph.Shapes{All: []*graph.Shape{nil}},
		ids:              map[string]ID{},
		names:            []string{""},
		tags:             &tags.Registry{},
		reducers:         map[string]func([]float64) float64{},
		functions:        map[string]*function{},
		formulas:         map[string]*formula{},
		templates:        map[string]*Template{},
		instants:         map[string]*Instant{},
		effects:          map[string]*Effect{},
		curves:           map[string]Curve{},
		tagSpecs:         map[string]Tag{},
		requirementIndex: map[string]int{},
		plain:            newDefinition(),
		edition:          &edition{},
	}
	c.env = expr.NewEnv(c.tags)
	c.bare = &Template{catalog: c}
	c.bare.layout = c.newLayout(c.bare, &blueprint{})
	return c
}

func (c *catalog) intern(name string) ID {
	if id, ok := c.ids[name]; ok {
		return id
	}
	name = strings.TrimSpace(name)
	id, ok := c.ids[name]
	if !ok && name != "" {
		id = ID(len(c.names))
		name = strings.Clone(name) // it may be a slice of a whole file
		c.ids[name], c.names = id, append(c.names, name)
	}
	return id
}

func (c *catalog) checkID(id ID) error {
	switch {
	case id == 0:
		return invalid("the name is blank")
	case int(id) >= len(c.names):
		return invalid(fmt.Sprintf("id %d is not from this engine", id))
	}
	return nil
}

// ID returns the id of a name, trimmed of spaces, and makes one if it is new.
// Ids are kept for the life of the engine.
func (e *Engine) ID(name string) ID { return e.intern(name) }

// FindID returns the id of a name if it has one.
func (e *Engine) FindID(name string) (ID, bool) {
	id, ok := e.ids[name]
	if !ok {
		id, ok = e.ids[strings.TrimSpace(name)]
	}
	return id, ok
}

// Name returns the name that an id stands for.
func (e *Engine) Name(id ID) string {
	if uint(id) >= uint(len(e.names)) {
		return ""
	}
	return e.names[id]
}

// Tags returns the engine's tag names.
func (e *Engine) Tags() *tags.Registry { return e.tags }

// DefineFunc lets formulas call fn by name, with arity arguments (-1 for any
// number). Its result must depend on the arguments alone.
func (e *Engine) DefineFunc(name string, arity int, fn func(args []float64) float64) error {
	return e.env.DefineFunc(name, arity, fn)
}

// DefineReducer registers fn as a [Reducer]. It receives the values in
// ascending order and must not keep the slice.
func (e *Engine) DefineReducer(name string, fn func(values []float64) float64) error {
	name = strings.TrimSpace(name)
	if err := checkRegistration("reducer", name, fn == nil, slices.Contains(e.reducerNames(), name)); err != nil {
		return err
	}
	e.reducers[name] = fn
	return nil
}

// DefineModifierFunc registers fn for [NamedFunc]. See [Func] for its duties.
func (e *Engine) DefineModifierFunc(name string, fn func(*Reader) float64) error {
	name = strings.TrimSpace(name)
	if err := checkRegistration("modifier function", name, fn == nil, e.functions[name] != nil); err != nil {
		return err
	}
	e.functions[name] = &function{name, fn}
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

func (c *catalog) reducerNames() []string {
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
