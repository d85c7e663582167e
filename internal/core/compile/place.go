package compile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// A place is where in a rule set the compiler is. It collects the problems found there.
type place struct {
	problems *spec.Problems
	path     []string
	owner    string // starts each message
	// lenient is set where problems are skipped, so that there is no end to them.
	lenient bool
}

// at returns the place under some further keys.
func (p place) at(keys ...string) place {
	p.path = append(slices.Clip(p.path), keys...)
	return p
}

// field is at for a key that also starts the message.
func (p place) field(key string) place { return p.at(key).named(key) }

func (p place) item(key string, i int) place { return p.at(key, strconv.Itoa(i)) }

// named adds a name to the start of the messages.
func (p place) named(name string) place {
	if name != "" {
		p.owner += name + ": "
	}
	return p
}

// maxProblems is where the compiler stops looking. Each problem may search all names for a suggestion.
const maxProblems = 200

func (p place) full() bool { return !p.lenient && len(*p.problems) >= maxProblems }

// note records err, if there is one.
func (p place) note(err error) {
	if err != nil {
		*p.problems = append(*p.problems, spec.Problem{Path: p.path, Err: fault.Prefix(p.owner, err)})
	}
}

// noteIn is note for a field. It works out that place only if there is an error, since a table has very many fields.
func (p place) noteIn(key string, err error) {
	if err != nil {
		p.field(key).note(err)
	}
}

// count returns how many problems have been found so far, anywhere.
func (p place) count() int { return len(*p.problems) }

// A lazyPlace is an item of a list, whose place is only worked out if it has a problem.
type lazyPlace struct {
	list  *place
	key   string // blank for the list's own place
	index int
}

func (p lazyPlace) here() place {
	if p.key == "" {
		return *p.list
	}
	return p.list.item(p.key, p.index)
}

// eachNamed visits the items that have a name of their own, and notes the others as problems.
func eachNamed[T any](items []T, what, key string, root place, nameOf func(T) string, visit func(string, T, place)) {
	seen := make(map[string]bool, len(items))
	for i, item := range items {
		name := strings.TrimSpace(nameOf(item))
		at := root.item(key, i).named(name)
		switch {
		case at.full():
			return
		case name == "":
			at.note(fault.Invalid("the " + what + " has no name"))
		case seen[name]:
			at.note(fault.Invalid("the " + what + " is defined twice"))
		default:
			seen[name] = true
			visit(name, item, at)
		}
	}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// oneOf returns an error unless word is blank or among the choices.
func oneOf[T ~string](what string, word T, choices ...T) error {
	if word == "" || slices.Contains(choices, word) {
		return nil
	}
	known := make([]string, len(choices))
	for i, choice := range choices {
		known[i] = string(choice)
	}
	return fmt.Errorf("%w; write one of %s", fault.Unknown(what, string(word), known), strings.Join(known, ", "))
}
