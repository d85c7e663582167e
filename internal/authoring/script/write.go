package script

import (
	"cmp"
	"errors"
	"fmt"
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
	if err != nil {
		return err
	}
	name := notation.Unquote(cmp.Or(c.whole.Value, c.Name.Value))
	if entity.RemoveSource(name)+entity.Dispel(name) > 0 || c.Roles == nil {
		return nil
	}
	roles, err := r.arguments(c)
	if err == nil {
		entity.DispelWith(notation.Unquote(c.Name.Value), roles...)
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

// placed returns err, if there is one, at its fault in text.
func placed(text document.Text, err error) error {
	if err == nil {
		return nil
	}
	return rulefile.Fault(text, err)
}
