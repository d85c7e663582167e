package gauge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/save"
	"github.com/archegauge/arche-gauge/tags"
)

// A decoder takes saved records through the patches, and checks all of them against
// the rules. In its images, entity n of the save has the slot n.
type decoder struct {
	*compile.Compiler
	notes saveNotes
	// refused is the first name that no rule has. The decoder goes on, to note them all.
	refused error
}

// decode returns the image of each entity, which has no template if the entity is dropped.
func (d *decoder) decode(entities []save.Entity) ([]entityImage, error) {
	images := make([]entityImage, len(entities))
	for i := range entities {
		saved := &entities[i]
		refused := d.refused
		if !d.Patches.Entity(saved, d.notes.hear) {
			continue
		}
		err := d.entity(saved, &images[i])
		if refused == nil && d.refused != nil {
			d.refused = fmt.Errorf("entity %d %q: %w", i+1, saved.Owner, d.refused)
		}
		if err != nil {
			return nil, cmp.Or(d.refused, fmt.Errorf("entity %d %q: %w", i+1, saved.Owner, err))
		}
	}
	if d.refused != nil {
		return nil, d.refused
	}
	for i := range images {
		images[i].Effects = slices.DeleteFunc(images[i].Effects, func(fx act.EffectImage) bool { return endsWithDropped(&fx, images) })
		if err := d.noteLinks(&images[i], images); err != nil {
			return nil, fmt.Errorf("entity %d %q: %w", i+1, images[i].owner, err)
		}
	}
	return images, nil
}

// endsWithDropped reports whether an effect ends with an entity that the load drops. It then goes with that.
func endsWithDropped(fx *act.EffectImage, images []entityImage) bool {
	r := fx.Handle.Rule()
	return r.EndsWith >= 0 && slices.ContainsFunc(fx.GivenRoles, func(role act.Arg) bool {
		return role.Name == r.Roles[r.EndsWith] && role.Entity.Slot() != 0 && images[role.Entity.Slot()-1].template == nil
	})
}

// noteLinks returns an error if the links of an entity lead to more tagged values than the limit allows.
func (d *decoder) noteLinks(image *entityImage, images []entityImage) error {
	if image.template == nil || !image.template.Blueprint().CrossesAliases() {
		return nil
	}
	for _, link := range image.links {
		for _, source := range link.sources {
			if source.Slot() == 0 || images[source.Slot()-1].template == nil {
				continue
			}
			if err := d.NoteLink(image.template, link.alias, images[source.Slot()-1].template); err != nil {
				return fmt.Errorf("%s: %w", d.Name(link.alias), err)
			}
		}
	}
	return nil
}

// refuse notes a template, effect or ability that does not exist.
func (d *decoder) refuse(kind, key, name string, known []string) {
	d.notes.add(SaveNote{Fate: FateRefused, Kind: kind, Name: name})
	if d.refused == nil {
		d.refused = fmt.Errorf("%w; if it has a new name, say so under renamed: {%s: {%s: NEW}}, and if it is gone, under retired: {%[2]s: [%[3]s]}",
			fault.Unknown(kind, name, known), key, name)
	}
}

func (d *decoder) entity(saved *save.Entity, image *entityImage) (err error) {
	*image = entityImage{owner: saved.Owner, born: saved.Born, template: d.Bare, dropped: saved.Dropped}
	image.Triggers = saved.Triggers
	image.Streams = saved.Streams
	if t := d.Templates[saved.Template]; t != nil {
		image.template = t
	} else if saved.Template != "" {
		d.refuse(save.KindTemplate, "templates", saved.Template, sortedKeys(d.Templates))
	}
	image.attributes = make([]attributeImage, len(saved.Attributes))
	for i := range saved.Attributes {
		image.attributes[i], err = d.attribute(&saved.Attributes[i])
		if err != nil {
			return err
		}
		if saved.Template == image.template.Name() {
			d.noteOrphan(image.template.Blueprint(), image.attributes[i].attr)
		}
	}
	for i := range saved.Modifiers {
		m := modifierImage{source: saved.Modifiers[i].Source, disabled: saved.Modifiers[i].Disabled}
		m.Clause, err = d.CompileModifier(loadedModifier(&saved.Modifiers[i]))
		if err != nil {
			return err
		}
		image.modifiers = append(image.modifiers, m)
	}
	for _, from := range saved.Links {
		link := linkImage{alias: d.Intern(from.Alias)}
		for _, n := range from.Sources {
			link.sources = append(link.sources, savedEntity(n))
		}
		err = cmp.Or(err, d.CheckID(link.alias))
		image.links = append(image.links, link)
	}
	for i := 0; i < len(saved.Effects) && err == nil; i++ {
		image.Effects = append(image.Effects, act.EffectImage{Effect: saved.Effects[i]})
		err = d.effect(&image.Effects[i])
	}
	return err
}

// noteOrphan notes an attribute that an entity's template lacks and no rule mentions.
func (d *decoder) noteOrphan(b *compile.Blueprint, attr ID) {
	if !b.Has(attr) && !d.Mentions(attr) {
		d.notes.add(SaveNote{Fate: FateOrphaned, Kind: save.KindAttribute, Name: d.Name(attr)})
	}
}

// savedEntity stands for entity n of the save, or for a dead one if n is not positive.
func savedEntity(n int) act.Entity {
	if n > 0 {
		return act.EntityAt(uint32(n), 1)
	}
	return act.Nobody(-n)
}

func (d *decoder) attribute(saved *save.Attribute) (a attributeImage, err error) {
	a = attributeImage{attr: d.Intern(saved.Name), base: positiveZero(saved.Base), lastMax: positiveZero(saved.LastMax), isDefault: saved.Default}
	if err = d.CheckID(a.attr); err == nil && saved.Definition != nil {
		a.def, err = d.compileOwnDefinition(loadedDefinition(saved.Name, saved.Definition))
	}
	for i := 0; i < len(saved.Hidden) && err == nil; i++ {
		a.hidden = append(a.hidden, compile.Clause{})
		a.hidden[i], err = d.CompileModifier(loadedModifier(&saved.Hidden[i]))
	}
	return a, err
}

func (d *decoder) compileOwnDefinition(given Attribute) (*compile.Definition, error) {
	row, _, _, err := d.CompileOwn(given)
	return row.Def, err
}

func (d *decoder) effect(fx *act.EffectImage) error {
	fx.Handle = findSavedEffect(d.Catalog, fx.Name, fx.Kind)
	switch {
	case fx.Handle == nil && fx.Kind == save.Plain:
		d.refuse(save.KindEffect, "effects", fx.Name, sortedKeys(d.Effects))
		return nil
	case fx.Handle == nil:
		d.refuse(save.KindAbility, "abilities", fx.Name, sortedKeys(d.Abilities))
		return nil
	}
	d.noteLostParameters(fx)
	named, err := d.Tags.Parse(fx.Query)
	fx.Mask = named | tags.Mask(fx.QueryBits)
	for _, role := range fx.Roles {
		name := d.Intern(role.Name)
		fx.GivenRoles = append(fx.GivenRoles, act.Arg{Name: name, IsRole: true, Entity: savedEntity(role.Entity)})
		err = cmp.Or(err, d.CheckID(name))
	}
	return err
}

// findSavedEffect returns the effect that a save names, or nil.
func findSavedEffect(c *compile.Catalog, name string, kind save.EffectKind) *compile.Effect {
	switch ab := c.Abilities[name]; {
	case kind == save.Plain:
		return c.Effects[name]
	case ab == nil:
		return nil
	case kind == save.Cooldown:
		return ab.Rule().Wait.Effect
	default:
		return ab.Rule().Cast.Effect
	}
}

func (d *decoder) noteLostParameters(fx *act.EffectImage) {
	for _, p := range fx.Params {
		if id, _ := d.Find(p.Name); fx.Handle.Rule().Numbers.Find(id) <= compile.StacksNumber {
			d.notes.add(SaveNote{Fate: FateOrphaned, Kind: save.KindParameter, Name: fx.Name + "." + p.Name})
		}
	}
}

func loadedValue(v save.Value) Value {
	switch v.Kind {
	case save.NumberValue:
		return Number(v.Number)
	case save.FormulaValue:
		return Formula(v.Text)
	case save.FuncValue:
		return Func(nil)
	case save.NamedFuncValue:
		return NamedFunc(v.Text)
	}
	return Value{}
}

func loadedModifier(m *save.Modifier) Modifier {
	return Modifier{Attribute: m.Attribute, Tags: m.Tags, Op: Op(m.Op), Value: loadedValue(m.Value), When: m.When, Priority: int(m.Priority), Group: m.Group}
}

func loadedDefinition(name string, d *save.Definition) Attribute {
	given := Attribute{
		Name: name, Formula: d.Formula, Reduce: Reducer(d.Reduce), Round: Rounding(d.Round), Pool: Pool(d.Pool),
		Min: loadedValue(d.Min), Max: loadedValue(d.Max),
	}
	for _, part := range d.Parts {
		given.Parts = append(given.Parts, Part{Name: part.Name, Reduce: Reducer(part.Reduce)})
	}
	return given
}
