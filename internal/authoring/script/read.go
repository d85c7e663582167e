package script

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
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
	if c.expression == nil {
		if c.expression, err = r.engine.CompileExpression(c.Body.Value); err != nil {
			return 0, placed(c.Body, r.adviseOnRolls(c, err))
		}
		c.takesTime = mayReadTime(c.Body.Value)
	}
	if c.takesTime {
		x, err = c.expression.Eval(entity, r.timeArg(now))
	} else {
		x, err = c.expression.Eval(entity)
	}
	if err != nil {
		return x, placed(c.Body, err)
	}
	return x, nil
}

// adviseOnRolls gives a formula that rolls an error that suits a script.
func (r *Runner) adviseOnRolls(c *Command, err error) error {
	program, malformed := expr.Compile(c.Body.Value, Env(r.engine))
	if malformed != nil || !slices.ContainsFunc(program.Refs(), func(ref expr.Ref) bool { return ref.Kind == expr.Roll }) {
		return err
	}
	return fmt.Errorf("a read cannot roll; roll in a line first, as in: do %s: X = %s", c.Entity.Value, notation.Short(c.Body.Value))
}

// Env returns what the formulas of an engine's rule files may name. It serves to
// read a formula and not to evaluate it, so its curves have no real points.
func Env(e *gauge.Engine) *expr.Env {
	env := expr.NewEnv(e.Tags())
	rules := e.Rules()
	for _, l := range rules.Lookups {
		_ = env.DefineLookup(l.Name, l.Table) // the engine has accepted it
	}
	for _, c := range rules.Curves {
		_ = env.DefineCurve(c.Name, expr.Curve{Points: []expr.Point{{X: 0}, {X: 1}}}) // the engine has accepted the name
	}
	return env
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
