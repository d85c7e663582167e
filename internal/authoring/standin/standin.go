// Package standin lets the tools load rules that call a game's Go code. It gives
// an engine a function, a trigger function or a reducer for each entry under a
// rule file's stand_ins.
package standin

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A kind is what a stand-in takes the place of. It shows in how the stand-in is written.
type kind string

const (
	function        kind = "function"
	triggerFunction kind = "trigger function"
	reducer         kind = "reducer"
)

func kindOf(s rulefile.StandIn) kind {
	if s.IsList || len(s.Lines) != 1 {
		return triggerFunction
	}
	text := s.Lines[0].Value
	if builtInReducer(text) != nil {
		return reducer
	}
	// A name alone reads as a line too, but is more likely a constant.
	if l, err := line.Parse(text); err == nil && l.Verb != line.Call {
		return triggerFunction
	}
	return function
}

// A table holds the stand-ins of one engine. An engine's Go functions cannot be
// replaced, so those that are registered look up what to do here, and a reload
// changes the table.
type table struct {
	functions map[string]body
	reducers  map[string]func(values []float64) float64
	scripts   map[string]script
	arities   map[string]int // of the functions that have been registered
}

// Load is [rulefile.Set.Load] with the set's stand-ins. Where e has Go code of a
// stand-in's name already, that code is used. Any problems that the caller has
// found are returned with the others, and keep the set from loading.
func Load(e *gauge.Engine, set *rulefile.Set, found ...document.Problem) []document.Problem {
	t := gauge.Local[table](e)
	before := *t
	found = append(t.fill(e, set), found...)
	set = WithLines(set)
	var problems []document.Problem
	if len(found) > 0 {
		problems = set.Check(e, found...)
	} else {
		problems = set.Load(e)
	}
	if len(problems) == 0 {
		if len(before.functions)+len(before.reducers) > 0 {
			Refresh(e)
		}
		return nil
	}
	// The rules are as they were, so the stand-ins that they call must be too.
	maps.Copy(t.functions, before.functions)
	maps.Copy(t.reducers, before.reducers)
	maps.Copy(t.scripts, before.scripts)
	for i := range problems {
		problems[i].Err = advise(problems[i].Err, set)
	}
	return problems
}

// Refresh has the stand-ins follow the constants, curves and lookups that an engine has now.
// [Load] does that itself, so it is for a caller that has loaded rules in another way.
func Refresh(e *gauge.Engine) {
	t := gauge.Local[table](e)
	formulas := calculator{game: e}
	for name, old := range t.functions {
		// Only a stand-in whose load has failed does not compile, and no rule calls that.
		if fresh, err := formulas.compile(old.text, old.params); err == nil {
			t.functions[name] = fresh
		}
	}
	// The engine takes a Go function for one that never changes, so it has kept their results.
	for entity := range e.Each {
		for _, name := range entity.Names() {
			entity.Invalidate(e.ID(name))
		}
	}
}

// Define gives an engine the stand-ins of a set that is known to load, and none of its rules.
func Define(e *gauge.Engine, set *rulefile.Set) { gauge.Local[table](e).fill(e, set) }

// fill registers the stand-ins of a set. It leaves the table's former maps as they are.
func (t *table) fill(e *gauge.Engine, set *rulefile.Set) (problems []document.Problem) {
	t.functions = copyOf(t.functions)
	t.reducers = copyOf(t.reducers)
	t.scripts = copyOf(t.scripts)
	t.arities = copyOf(t.arities)
	formulas := calculator{game: e, loading: set.Rules}
	for _, s := range set.StandIns {
		switch kindOf(s) {
		case triggerFunction:
			t.addTriggerFunction(e, s)
		case reducer:
			t.addReducer(e, s)
		case function:
			problems = append(problems, t.addFunction(e, s, &formulas)...)
		}
	}
	return problems
}

func copyOf[V any](old map[string]V) map[string]V {
	fresh := make(map[string]V, len(old))
	maps.Copy(fresh, old)
	return fresh
}

// advise adds the remedy to an error about Go code that the engine lacks.
func advise(err error, set *rulefile.Set) error {
	for _, wanted := range []kind{function, triggerFunction, reducer} {
		_, rest, isUnknown := strings.Cut(err.Error(), "unknown "+string(wanted)+" ")
		if !isUnknown {
			continue
		}
		for _, s := range set.StandIns {
			if name, _, _ := parseHead(s); strings.HasPrefix(rest, strconv.Quote(name)) && kindOf(s) != wanted {
				return fmt.Errorf("%w; its stand-in at %s is written as one for a %s, and should be %s", err, s.At.Position(), kindOf(s), wanted.form())
			}
		}
		if !strings.Contains(rest, "did you mean") && !strings.Contains(rest, ";") {
			return fmt.Errorf("%w; if the game defines it in Go, give it %s under stand_ins", err, wanted.form())
		}
	}
	return err
}

// form says how a stand-in of the kind is written.
func (k kind) form() string {
	switch k {
	case function:
		return "a number or a formula"
	case triggerFunction:
		return "a list of lines"
	}
	return "one of sum, product, min and max"
}
