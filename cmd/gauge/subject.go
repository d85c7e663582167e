package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

const subjectHelp = `NAME is an entity that the files' script spawns, as it stands when the script ends
or stops at a failure. Otherwise it is a template, of which a new entity is made.`

// A subject is the entity that explain, graph and sweep look at.
type subject struct {
	name   string
	entity gauge.Attributes
	runner *script.Runner
}

func templateFlag(command *cobra.Command, value *bool) {
	command.Flags().BoolVarP(value, "template", "t", false, "take NAME for a template, even if the script spawns an entity of that name")
}

// argument ties a command-line argument to a place, for messages about it.
func argument(value string) document.Text { return document.Typed("argument", 1, compose(value)) }

// compose composes accents as the reader of rule files does, so that a name
// which looks like one in a file is that name. Paths are left as they are.
func compose(typed string) string { return norm.NFC.String(typed) }

func composed(typed []string) []string {
	all := make([]string, len(typed))
	for i, text := range typed {
		all[i] = compose(text)
	}
	return all
}

// subject loads all but the last of args, and finds what the last one names.
func (a *app) subject(args []string, isTemplate bool) (subject, error) {
	last := len(args) - 1
	return a.subjectIn(a.read(args[:last]), args[last], isTemplate, a.warn)
}

// subjectIn loads a set into a new engine, and finds what a name stands for there.
func (a *app) subjectIn(set *rulefile.Set, name string, isTemplate bool, warn func(document.Problem)) (s subject, err error) {
	runner, err := a.loadSet(set, warn)
	if err != nil {
		return subject{}, err
	}
	s = subject{name: notation.Unquote(compose(name)), runner: runner}
	var spawned []string
	for _, line := range runner.Expand(set.Script) {
		if c, _ := script.Parse(line); c.Verb.Name == "spawn" && !c.MustFail && !isTemplate {
			spawned = append(spawned, notation.Unquote(c.Entity.Value))
		}
	}
	e := runner.Engine()
	if slices.Contains(spawned, s.name) {
		runner.Out = io.Discard
		// A failed expect is just when a designer wants to ask why.
		if problem := (document.Problem{}); errors.As(runner.Run(set.Script), &problem) {
			problem.Err = fmt.Errorf("the script stops here: %w", problem.Err)
			warn(problem)
		}
		runner.Out = a.stdout
		var alive bool
		if s.entity, alive = e.ByOwner(s.name); !alive {
			return s, fmt.Errorf("entity %q is not alive where the script ends; for a template of that name, add --template", s.name)
		}
		return s, nil
	}
	template, ok := e.Template(s.name)
	if !ok {
		return s, fmt.Errorf("no template or entity is called %q%s", s.name, suggest.Hint(s.name, append(runner.Templates(), spawned...)))
	}
	runner.At(set.PlaceAttribute(s.name, ""))
	if s.entity, err = e.Spawn(template); err != nil {
		return s, err
	}
	return s, s.entity.SetOwner(s.name)
}

// lacks returns an error if a reference names an attribute of the subject that it does not have.
func (s subject) lacks(ref expr.Ref) error {
	if ref.Alias != "" || s.entity.Has(s.runner.Engine().ID(ref.Name)) || !script.ReadsAttribute(s.runner.Engine(), ref) {
		return nil
	}
	return fmt.Errorf("%s has no attribute %q%s", s.name, ref.Name, suggest.Hint(ref.Name, s.entity.Names()))
}

// resolve reads a reference that must exist, and returns it with the entities that it reads.
func (s subject) resolve(reference string) (expr.Ref, []gauge.Attributes, error) {
	ref, sources, err := s.runner.Resolve(s.entity, argument(reference))
	if err == nil {
		err = s.lacks(ref)
	}
	return ref, sources, err
}
