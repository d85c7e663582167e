package script

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

func (r *Runner) spawn(c *Command) error {
	name := notation.Unquote(c.Entity.Value)
	if _, taken := r.engine.ByOwner(name); taken {
		return c.Entity.Problem(fmt.Errorf("entity %q already exists; despawn it first", name))
	}
	var template *gauge.Template
	if c.Name.Value != "" {
		var ok bool
		if template, ok = r.engine.Template(notation.Unquote(c.Name.Value)); !ok {
			return unknown("template", c.Name, r.Templates)
		}
	}
	entity, err := r.engine.Spawn(template)
	if err != nil {
		return err
	}
	if err := entity.SetOwner(name); err != nil {
		return errors.Join(err, entity.Despawn())
	}
	r.spawned[name] = entity
	return nil
}

func (r *Runner) despawn(c *Command) error {
	entity, err := r.alive(c.Entity)
	if err != nil {
		return err
	}
	r.spawned[entity.Owner()] = entity
	return entity.Despawn()
}

func (r *Runner) link(c *Command) error {
	entity, err := r.alive(c.Entity)
	if err != nil {
		return err
	}
	sources := make([]gauge.Attributes, len(c.Sources))
	for i, name := range c.Sources {
		if sources[i], err = r.alive(name); err != nil {
			return err
		}
	}
	return entity.Link(r.id(c.Name), sources...)
}

func (r *Runner) unlink(c *Command) error {
	entity, err := r.entity(c.Entity)
	if err == nil {
		entity.Unlink(r.id(c.Name))
	}
	return err
}

func (r *Runner) base(c *Command) error {
	entity, err := r.alive(c.Entity)
	if err != nil {
		return err
	}
	return entity.SetBaseByName(notation.Unquote(c.Name.Value), c.number)
}

func (r *Runner) add(c *Command) error {
	entity, err := r.alive(c.Entity)
	if err != nil {
		return err
	}
	if err := r.refuseNotFinite(entity, c.Body); err != nil {
		return err
	}
	modifier, err := gauge.ParseModifier(c.Body.Value)
	if err == nil {
		_, err = entity.Add(notation.Unquote(c.Name.Value), modifier)
	}
	return placed(c.Body, err)
}

// refuseNotFinite refuses a line whose value is NaN or Inf. To a formula those
// are only names, and would read 0, unless the entity has such an attribute.
func (r *Runner) refuseNotFinite(entity gauge.Attributes, lines ...document.Text) error {
	for _, line := range lines {
		m, err := gauge.ParseModifier(line.Value)
		if err != nil {
			continue // the engine says what is wrong
		}
		value := m.Value.String()
		if _, err := notation.Number(value); errors.Is(err, notation.ErrNotFinite) && !entity.Has(r.engine.ID(strings.TrimLeft(value, "+-"))) {
			return line.From(max(strings.LastIndex(line.Value, value), 0)).Problem(err)
		}
	}
	return nil
}

func (r *Runner) remove(c *Command) error {
	entity, err := r.entity(c.Entity)
	if err == nil {
		name := notation.Unquote(c.Name.Value)
		entity.RemoveSource(name)
		entity.Dispel(name)
	}
	return err
}

func (r *Runner) enable(c *Command) error {
	entity, err := r.entity(c.Entity)
	if err == nil {
		entity.SetSourceEnabled(notation.Unquote(c.Name.Value), c.Verb.Name == "enable")
	}
	return err
}

func (r *Runner) do(c *Command) error {
	entity, args, err := r.arguments(c)
	if err != nil {
		return err
	}
	if err := r.refuseNotFinite(entity, c.Writes...); err != nil {
		return err
	}
	instant, err := r.instant(c)
	if err == nil {
		_, err = entity.Do(instant, args...)
	}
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
	entity, args, err := r.arguments(c)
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

// arguments returns the target of an instant or effect, and what it is given.
func (r *Runner) arguments(c *Command) (gauge.Attributes, []gauge.Arg, error) {
	target, err := r.alive(c.Entity)
	if err != nil {
		return target, nil, err
	}
	var args []gauge.Arg
	for _, role := range c.Roles {
		entity, err := r.entity(role.Entity)
		if err != nil {
			if _, notNumber := notation.Number(role.Entity.Value); notNumber == nil {
				err = role.Name.Problem(fmt.Errorf("a role takes an entity; for a parameter write $%s=%s", role.Name.Value, role.Entity.Value))
			}
			return target, nil, err
		}
		args = append(args, gauge.Role(r.id(role.Name), entity))
	}
	for _, param := range c.Params {
		args = append(args, gauge.Param(r.id(param.Name), param.Value))
	}
	if c.Query.Value != "" {
		query, err := r.engine.Tags().Parse(c.Query.Value)
		return target, append(args, gauge.Under(query)), placed(c.Query, err)
	}
	return target, args, nil
}

func (r *Runner) tick(c *Command) error {
	_, err := r.engine.Update(c.duration)
	return err
}

func (r *Runner) advance(c *Command) error {
	entity, err := r.alive(c.Entity)
	if err != nil {
		return err
	}
	return entity.Advance(r.id(c.Name), c.steps)
}

// placed returns err, if there is one, at its fault in text.
func placed(text document.Text, err error) error {
	if err == nil {
		return nil
	}
	return rulefile.Fault(text, err)
}
