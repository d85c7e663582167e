package script

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// reader returns the entity that a command reads, with a warning if it is dead.
func (r *Runner) reader(c *Command) (gauge.Attributes, error) {
	entity, err := r.entity(c.Entity)
	if err == nil && !entity.Alive() {
		r.warn(c.Entity.Problem(fmt.Errorf("entity %q has been despawned, so its attributes read 0", notation.Unquote(c.Entity.Value))))
	}
	return entity, err
}

func (r *Runner) evaluate(c *Command) (float64, error) {
	entity, err := r.reader(c)
	if err != nil {
		return 0, err
	}
	return r.eval(c, entity, r.engine.Now())
}

// Value returns the number of a print, and prints nothing. An error is a [document.Problem].
func (r *Runner) Value(c *Command) (float64, error) {
	if r.at = c.Text; c.malformed != nil {
		return 0, c.malformed
	}
	x, err := r.evaluate(c)
	if err != nil {
		return 0, c.problem(err)
	}
	return x, nil
}

// eval evaluates a command's formula, in which $time is now.
func (r *Runner) eval(c *Command, entity gauge.Attributes, now time.Duration) (x float64, err error) {
	if !strings.Contains(c.Body.Value, "$") {
		x, err = entity.Eval(c.Body.Value)
		return x, placed(c.Body, err)
	}
	if c.expression == nil {
		if c.expression, err = r.engine.CompileExpression(c.Body.Value); err != nil {
			return 0, placed(c.Body, err)
		}
	}
	x, err = c.expression.Eval(entity, r.timeArg(now))
	return x, placed(c.Body, err)
}

func (r *Runner) print(c *Command) error {
	x, err := r.evaluate(c)
	if err == nil {
		_, err = fmt.Fprintln(r.Out, num.Format(x))
	}
	return err
}

func (r *Runner) expect(c *Command) error {
	x, err := r.evaluate(c)
	if err != nil || math.Abs(x-c.number) <= c.tolerance {
		return err
	}
	want := num.Format(c.number)
	if c.tolerance != defaultTolerance {
		want += " within " + num.Format(c.tolerance)
	}
	return fmt.Errorf("%w: %s of %s is %s, not %s", ErrExpect, notation.Short(c.Body.Value), c.Entity.Value, num.Format(x), want)
}

func (r *Runner) explain(c *Command) error {
	entity, err := r.reader(c)
	if err != nil {
		return err
	}
	return r.Explain(entity, c.Body)
}

// Explain writes the breakdown of a reference. Through an alias, that is the
// breakdown on each source, and then their sum.
func (r *Runner) Explain(entity gauge.Attributes, reference document.Text) error {
	ref, sources, err := r.Resolve(entity, reference)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, source := range sources {
		for line := range strings.Lines(source.Explain(r.engine.ID(ref.Name), ref.Tags, r.Depth).String()) {
			fmt.Fprintln(&text, notation.Printable(strings.TrimSuffix(line, "\n")))
		}
	}
	if ref.Alias != "" || ref.Kind == expr.Base {
		x, err := entity.Eval(reference.Value)
		if err != nil {
			return placed(reference, err)
		}
		fmt.Fprintf(&text, "%s = %s\n", notation.Printable(reference.Value), num.Format(x))
	}
	_, err = fmt.Fprint(r.Out, text.String())
	return err
}

// Resolve reads one reference, such as Damage{FIRE}@Weapon, and returns it
// with the entities that it reads.
func (r *Runner) Resolve(entity gauge.Attributes, reference document.Text) (expr.Ref, []gauge.Attributes, error) {
	program, err := expr.Compile(reference.Value, expr.NewEnv(r.engine.Tags()))
	if err != nil {
		return expr.Ref{}, nil, placed(reference, err)
	}
	refs := program.Refs()
	if len(refs) != 1 || refs[0].Text != reference.Trim().Value || refs[0].Kind != expr.Attribute && refs[0].Kind != expr.Base {
		return expr.Ref{}, nil, reference.Problem(errors.New("this must be one reference, such as Health, Damage{FIRE} or Strength@Wielder"))
	}
	if refs[0].Alias != "" {
		return refs[0], entity.Sources(r.engine.ID(refs[0].Alias)), nil
	}
	return refs[0], []gauge.Attributes{entity}, nil
}
