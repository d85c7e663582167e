package script

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/choice"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// A Runner runs commands on one engine. An entity's name is its owner id.
type Runner struct {
	// Out receives what print and explain write.
	Out io.Writer
	// Depth is how many levels of inputs explain shows.
	Depth int
	// Chosen holds NAME=OPTION for each choice that is not to have its first option. Load reads it.
	Chosen []string
	// AtMoment, if set, is called within a tick whenever something has fallen due and pools have settled. It may only read.
	AtMoment func()

	engine  *gauge.Engine
	warn    func(document.Problem)
	at      document.Text               // the command being run, where reports are placed
	loading *rulefile.Set               // or else the rules being loaded
	spawned map[string]gauge.Attributes // the last entity of each name, dead or alive
	slots   map[string]slot
	args    []gauge.Arg // scratch space
	typed   int         // counts the lines given to Line

	space    *choice.Space
	build    choice.Build
	choosing map[*choice.Choice]bool // those whose lines are running
}

// New returns a runner that takes over the engine's reports and passes each to
// warn, placed at the command that raised it.
func New(e *gauge.Engine, out io.Writer, warn func(document.Problem)) *Runner {
	r := &Runner{
		Out: out, Depth: 1, engine: e, warn: warn, at: document.Typed(promptName, 1, ""),
		spawned: map[string]gauge.Attributes{}, slots: map[string]slot{},
		space: &choice.Space{}, choosing: map[*choice.Choice]bool{},
	}
	e.SetReportHandler(r.report)
	return r
}

// promptName stands for the file in problems with a typed line.
const promptName = "input"

func (r *Runner) report(report gauge.Report) {
	if placed := (document.Problem{}); errors.As(report.Err, &placed) { // a warning of the rule files
		r.warn(placed)
		return
	}
	at := r.at
	if r.loading != nil {
		at = r.loading.PlaceAttribute(report.Subject, report.Attribute)
	}
	r.warn(at.Problem(reported{report}))
}

type reported struct{ gauge.Report }

func (r reported) Error() string { return r.String() }
func (r reported) Unwrap() error { return r.Err }

// Engine returns the engine that the runner works on.
func (r *Runner) Engine() *gauge.Engine { return r.engine }

// Run runs commands in order. It stops at the first expect that fails or
// command that is refused, with a [document.Problem].
func (r *Runner) Run(lines []document.Text) error {
	for _, line := range lines {
		c, _ := Parse(line)
		if err := r.Do(&c); err != nil {
			return err
		}
	}
	return nil
}

// Do runs one command, as Run does. A command that is run again compiles nothing again.
func (r *Runner) Do(c *Command) error {
	err := c.malformed
	if errors.Is(err, ErrUnknownCommand) {
		return err
	}
	if r.at = c.Text; err == nil {
		err = c.Verb.run(r, c)
		r.engine.DeliverRuns() // a log need not wait for the next tick
	}
	switch {
	case c.MustFail && err == nil:
		return c.line.Problem(fmt.Errorf("this should have been refused, but it succeeded: %s", notation.Short(c.Text.Value)))
	case c.MustFail || err == nil:
		return nil
	}
	return c.problem(err)
}

// problem places an error at the command, unless it has a place already.
func (c *Command) problem(err error) document.Problem {
	if problem := (document.Problem{}); errors.As(err, &problem) {
		return problem
	}
	return rulefile.Fault(c.Text, err)
}

// Line runs one typed line, which may be blank or have a comment.
func (r *Runner) Line(line string) error {
	r.typed++
	return r.Run(document.Typed(promptName, r.typed, line).Lines())
}

// At sets where reports are placed until the next command, for a caller that
// goes on to use the engine itself.
func (r *Runner) At(place document.Text) { r.at = place }

// Names returns the names of the live entities, sorted.
func (r *Runner) Names() []string {
	var names []string
	for _, entity := range r.engine.Entities() {
		if name := entity.Owner(); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// NameOf returns an entity's name, also after it was despawned.
func (r *Runner) NameOf(entity gauge.Attributes) string {
	if name := entity.Owner(); name != "" {
		return name
	}
	for name, last := range r.spawned {
		if last == entity {
			return name
		}
	}
	return "(despawned)"
}

// entity finds an entity by name. One that was despawned is still found, as a
// game would still hold its handle: it reads 0 and refuses writes.
func (r *Runner) entity(text document.Text) (gauge.Attributes, error) {
	name := notation.Unquote(text.Value)
	if entity, ok := r.engine.ByOwner(name); ok {
		return entity, nil
	}
	if entity, ok := r.spawned[name]; ok {
		if entity.Alive() {
			return r.deadEntity() // a load gave its place to another entity
		}
		return entity, nil
	}
	return gauge.Attributes{}, unknown("entity", text, func() []string { return slices.Collect(maps.Keys(r.spawned)) })
}

func (r *Runner) deadEntity() (gauge.Attributes, error) {
	entity, err := r.engine.Spawn(nil)
	if err != nil {
		return entity, err
	}
	return entity, entity.Despawn()
}

// alive is like entity, but refuses one that was despawned.
func (r *Runner) alive(text document.Text) (gauge.Attributes, error) {
	entity, err := r.entity(text)
	if err == nil && !entity.Alive() {
		err = text.Problem(fmt.Errorf("entity %q has been despawned", notation.Unquote(text.Value)))
	}
	return entity, err
}

func unknown(kind string, text document.Text, known func() []string) error {
	return text.Problem(unknownName{kind, notation.Unquote(text.Value), known})
}

// An unknownName looks for the nearest name only when it is shown, which after
// a "!" it never is.
type unknownName struct {
	kind, name string
	known      func() []string
}

func (e unknownName) Error() string {
	return fmt.Sprintf("unknown %s %q%s", e.kind, notation.Short(e.name), suggest.Hint(e.name, e.known()))
}

func (r *Runner) id(name document.Text) gauge.ID { return r.engine.ID(notation.Unquote(name.Value)) }

// Templates returns the names of the templates that are loaded.
func (r *Runner) Templates() []string {
	return names(r.engine.Rules().Templates, func(t gauge.TemplateSpec) string { return t.Name })
}

func (r *Runner) instants() []string {
	return names(r.engine.Rules().Instants, func(i gauge.InstantSpec) string { return i.Name })
}

func (r *Runner) effects() []string {
	return names(r.engine.Rules().Effects, func(e gauge.EffectSpec) string { return e.Name })
}

func (r *Runner) abilities() []string {
	return names(r.engine.Rules().Abilities, func(a gauge.AbilitySpec) string { return a.Name })
}

func names[T any](items []T, nameOf func(T) string) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = nameOf(item)
	}
	return all
}
