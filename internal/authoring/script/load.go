package script

import (
	"errors"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/choice"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/standin"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// Load loads, or reloads, a rule set without running its script. A malformed line
// of the script or of a choice is a problem too. With problems, nothing changes.
func (r *Runner) Load(set *rulefile.Set) []document.Problem {
	space, problems := choice.Read(set)
	build, err := space.Pick(r.Chosen)
	if err != nil && len(problems) == 0 {
		problems = append(problems, document.Problem{Position: document.Start("argument"), Err: err})
	}
	problems = append(problems, r.Declare(slices.Concat(set.Script, space.Lines))...)
	set = build.Rules(set)

	r.loading = set
	defer func() { r.loading = nil }()
	problems = standin.Load(r.engine, set, problems...)
	if len(problems) == 0 {
		r.space = space
		r.build = build
	}
	return problems
}

// Declare tells the engine of the attributes that lines set, so that rules which
// are loaded afterwards may read them. It returns the lines that are malformed.
func (r *Runner) Declare(lines []document.Text) (malformed []document.Problem) {
	for _, text := range lines {
		c, err := Parse(text)
		var problem document.Problem
		if errors.As(err, &problem) && isMalformed(c, err) && len(malformed) <= document.MaxProblems {
			malformed = append(malformed, problem)
		}
		for _, name := range c.Sets() {
			r.engine.ID(name)
		}
		if c.givesTime() {
			r.engine.ID(timeName)
		}
	}
	return malformed
}

// isMalformed tells a line that cannot be read from one that is refused when its
// turn comes: one after a "!", or a write of NaN or Inf.
func isMalformed(c Command, parseErr error) bool {
	return errors.Is(parseErr, ErrUnknownCommand) || !c.MustFail && !errors.Is(parseErr, notation.ErrNotFinite)
}

// Sets returns the attributes to which a command gives a base or a modifier.
func (c *Command) Sets() []string {
	var names []string
	switch c.Verb.Name {
	case "base":
		names = append(names, notation.Unquote(c.Name.Value))
	case "add":
		if modifier, err := gauge.ParseModifier(c.Body.Value); err == nil {
			names = append(names, modifier.Attribute)
		}
	case "do":
		for _, text := range c.Writes {
			if parsed, err := line.Parse(text.Value); err == nil && parsed.Verb == line.Write {
				names = append(names, parsed.Name.Text)
			}
		}
	}
	return names
}

// givesTime reports whether a command passes $time to a rule, which may read it only if something does.
func (c *Command) givesTime() bool {
	for _, text := range c.Writes {
		parsed, err := line.Parse(text.Value)
		if err == nil && slices.ContainsFunc(parsed.Params, func(p line.ParamArg) bool { return p.Name.Text == timeName }) {
			return true
		}
	}
	return slices.ContainsFunc(c.Params, func(p Param) bool { return notation.Unquote(p.Name.Value) == timeName })
}

// Expand returns lines with each choose replaced by the lines of the option that is in force.
func (r *Runner) Expand(lines []document.Text) []document.Text { return r.space.Script(lines, r.build) }

func (r *Runner) choose(c *Command) error {
	chosen, err := r.space.Find(notation.Unquote(c.Name.Value))
	if err != nil {
		return c.Name.Problem(err)
	}
	if r.choosing[chosen] {
		return c.Name.Problem(errors.New("this choice is already being made"))
	}
	r.choosing[chosen] = true
	defer delete(r.choosing, chosen)
	return r.Run(chosen.In(r.build).Lines)
}
