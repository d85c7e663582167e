package script

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

func (r *Runner) do(c *Command) error {
	entity, args, err := r.call(c)
	if err != nil {
		return err
	}
	if c.instant == nil {
		if err := r.refuseNotFinite(entity, c.Writes...); err != nil {
			return err
		}
		if c.instant, err = r.instant(c); err != nil {
			return err
		}
		c.takesTime = slices.ContainsFunc(c.Writes, func(line document.Text) bool { return mayReadTime(line.Value) }) &&
			!slices.ContainsFunc(c.Params, func(p Param) bool { return notation.Unquote(p.Name.Value) == timeName })
	}
	if c.takesTime {
		args = append(args, r.timeArg(r.engine.Now()))
	}
	_, err = entity.Do(c.instant, args...)
	return err
}

func (r *Runner) instant(c *Command) (*gauge.Instant, error) {
	if c.Writes == nil {
		instant, ok := r.engine.Instant(notation.Unquote(c.Name.Value))
		if !ok {
			return nil, unknown("instant", c.Name, r.instants)
		}
		return instant, nil
	}
	var spec gauge.InstantSpec
	for _, line := range c.Writes {
		spec.Lines = append(spec.Lines, line.Value)
	}
	instant, err := r.engine.DefineInstant(spec)
	var problems gauge.Problems
	if errors.As(err, &problems) && len(problems[0].Path) > 0 {
		path := problems[0].Path
		if i, notIndex := strconv.Atoi(path[len(path)-1]); notIndex == nil && i < len(c.Writes) {
			return nil, placed(c.Writes[i], problems[0].Err)
		}
	}
	return instant, placed(c.Text, err)
}

func (r *Runner) apply(c *Command) error {
	if _, ok := r.engine.Effect(c.whole.Value); ok {
		c.Name, c.Query = c.whole, document.Text{}
	}
	entity, args, err := r.call(c)
	if err != nil {
		return err
	}
	effect, ok := r.engine.Effect(notation.Unquote(c.Name.Value))
	if !ok {
		return unknown("effect", c.Name, r.effects)
	}
	_, err = entity.Apply(effect, args...)
	return err
}

func (r *Runner) use(c *Command) error {
	entity, args, err := r.call(c)
	if err != nil {
		return err
	}
	ability, ok := r.engine.Ability(notation.Unquote(c.Name.Value))
	if !ok {
		return unknown("ability", c.Name, r.abilities)
	}
	return entity.Use(ability, args...)
}

// call returns the target of an instant, effect or ability, and what it is given.
func (r *Runner) call(c *Command) (gauge.Attributes, []gauge.Arg, error) {
	target, err := r.alive(c.Entity)
	if err != nil {
		return target, nil, err
	}
	args, err := r.arguments(c)
	return target, args, err
}

// arguments returns a list that is valid until the next command.
func (r *Runner) arguments(c *Command) ([]gauge.Arg, error) {
	r.args = r.args[:0]
	for _, role := range c.Roles {
		entity, err := r.entity(role.Entity)
		if err != nil {
			if _, notNumber := notation.Number(role.Entity.Value); notNumber == nil {
				err = role.Name.Problem(fmt.Errorf("a role takes an entity; for a parameter write $%s=%s", role.Name.Value, role.Entity.Value))
			}
			return nil, err
		}
		r.args = append(r.args, gauge.Role(r.id(role.Name), entity))
	}
	for _, param := range c.Params {
		r.args = append(r.args, gauge.Param(r.id(param.Name), param.Value))
	}
	if c.Query.Value != "" {
		query, err := r.engine.Tags().Parse(c.Query.Value)
		if err != nil {
			return nil, placed(c.Query, err)
		}
		r.args = append(r.args, gauge.Under(query))
	}
	return r.args, nil
}

func (r *Runner) seed(c *Command) error { return r.engine.Seed(c.Seed) }
