package gauge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/save"
	"github.com/archegauge/arche-gauge/tags"
)

// A decoder takes saved records through the patches, and checks all of them against
// the rules. In its images, entity n of the save is the handle with slot n.
type decoder struct {
	*compiler
	notes saveNotes
	// refused is the first name that no rule has. The decoder goes on, to note them all.
	refused error
}

// decode returns the image of each entity, which has no template if the entity is dropped.
func (d *decoder) decode(entities []save.Entity) ([]entityImage, error) {
	images := make([]entityImage, len(entities))
	for i := range entities {
		saved, refused := &entities[i], d.refused
		if !d.patches.Entity(saved, d.notes.hear) {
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
	for i := range images {
		// An effect that ends with an entity that is dropped goes with it.
		images[i].effects = slices.DeleteFunc(images[i].effects, func(fx effectImage) bool {
			return fx.effect != nil && slices.ContainsFunc(fx.roles, func(role roleImage) bool {
				r := fx.effect.rule
				return r.endsWith >= 0 && r.roles[r.endsWith] == role.name && role.entity.slot != 0 && images[role.entity.slot-1].template == nil
			})
		})
	}
	return images, d.refused
}

// refuse notes a template, effect or ability that does not exist.
func (d *decoder) refuse(kind, key, name string, known []string) {
	if d.notes.add(SaveNote{Fate: FateRefused, Kind: kind, Name: name}); d.refused == nil {
		d.refused = fmt.Errorf("%w; if it has a new name, say so under renamed: {%s: {%s: NEW}}, and if it is gone, under retired: {%[2]s: [%[3]s]}",
			unknown(kind, name, known), key, name)
	}
}

func (d *decoder) entity(saved *save.Entity, image *entityImage) (err error) {
	*image = entityImage{owner: saved.Owner, born: saved.Born, template: d.bare, dropped: saved.Dropped, triggers: saved.Triggers, streams: saved.Streams}
	if t := d.templates[saved.Template]; t != nil {
		image.template = t
	} else if saved.Template != "" {
		d.refuse(save.KindTemplate, "templates", saved.Template, sortedKeys(d.templates))
	}
	image.attributes = make([]attributeImage, len(saved.Attributes))
	for i := range saved.Attributes {
		if image.attributes[i], err = d.attribute(&saved.Attributes[i]); err != nil {
			return err
		}
		if saved.Template == image.template.Name() {
			d.noteOrphan(image.template.blueprint, image.attributes[i].attr)
		}
	}
	for i := range saved.Modifiers {
		m := modifierImage{source: saved.Modifiers[i].Source, disabled: saved.Modifiers[i].Disabled}
		if m.clause, err = d.compileModifier(loadedModifier(&saved.Modifiers[i]), nil); err != nil {
			return err
		}
		image.modifiers = append(image.modifiers, m)
	}
	for _, from := range saved.Links {
		link := linkImage{alias: d.intern(from.Alias)}
		for _, n := range from.Sources {
			link.sources = append(link.sources, savedHandle(n))
		}
		err, image.links = cmp.Or(err, d.checkID(link.alias)), append(image.links, link)
	}
	for i := 0; i < len(saved.Effects) && err == nil; i++ {
		image.effects = append(image.effects, effectImage{Effect: saved.Effects[i]})
		err = d.effect(&image.effects[i])
	}
	return err
}

// noteOrphan notes an attribute that an entity's template lacks and no rule mentions.
func (d *decoder) noteOrphan(b *blueprint, attr ID) {
	if !b.has(attr) && !d.mentions(attr) {
		d.notes.add(SaveNote{Fate: FateOrphaned, Kind: save.KindAttribute, Name: d.name(attr)})
	}
}

// savedHandle returns the handle for entity n of the save, or a dead one if n is not positive.
func savedHandle(n int) handle {
	if n > 0 {
		return handle{uint32(n), 1}
	}
	return deadRole(-n)
}

func (d *decoder) attribute(saved *save.Attribute) (a attributeImage, err error) {
	a = attributeImage{attr: d.intern(saved.Name), base: positiveZero(saved.Base), lastMax: positiveZero(saved.LastMax), isDefault: saved.Default}
	if err = d.checkID(a.attr); err == nil && saved.Definition != nil {
		a.def, err = d.compileOwnDefinition(loadedDefinition(saved.Name, saved.Definition))
	}
	for i := 0; i < len(saved.Hidden) && err == nil; i++ {
		a.hidden = append(a.hidden, clause{})
		a.hidden[i], err = d.compileModifier(loadedModifier(&saved.Hidden[i]), nil)
	}
	return a, err
}

func (c *compiler) compileOwnDefinition(spec Attribute) (*definition, error) {
	var problems Problems
	r, _ := c.compileAttribute(spec, lazyPlace{list: &place{problems: &problems}}, func(ID, error) {})
	if problems != nil {
		return nil, problems
	}
	return r.def, nil
}

func (d *decoder) effect(fx *effectImage) error {
	if d.findEffect(fx); fx.effect == nil {
		return nil
	}
	named, err := d.tags.Parse(fx.Query)
	fx.query = named | tags.Mask(fx.QueryBits)
	for _, role := range fx.Roles {
		fx.roles = append(fx.roles, roleImage{d.intern(role.Name), savedHandle(role.Entity)})
		err = cmp.Or(err, d.checkID(d.intern(role.Name)))
	}
	return err
}

// findEffect looks up the rule that an image names, and notes the parameters that it has lost.
func (d *decoder) findEffect(fx *effectImage) {
	switch ab := d.abilities[fx.Name]; {
	case fx.Kind == save.Plain:
		if fx.effect = d.effects[fx.Name]; fx.effect == nil {
			d.refuse(save.KindEffect, "effects", fx.Name, sortedKeys(d.effects))
			return
		}
	case ab == nil:
		fx.effect = nil
		d.refuse(save.KindAbility, "abilities", fx.Name, sortedKeys(d.abilities))
		return
	case fx.Kind == save.Cooldown:
		fx.effect = &ab.wait
	default:
		fx.effect = &ab.cast
	}
	d.noteLostParameters(fx)
}

func (d *decoder) noteLostParameters(fx *effectImage) {
	for _, p := range fx.Params {
		if id, _ := d.names.find(p.Name); fx.effect.rule.numbers.find(id) <= stacksNumber {
			d.notes.add(SaveNote{Fate: FateOrphaned, Kind: save.KindParameter, Name: fx.Name + "." + p.Name})
		}
	}
}

func loadedValue(v save.Value) Value {
	return Value{kind: valueKind(v.Kind), number: v.Number, text: v.Text}
}

func loadedModifier(m *save.Modifier) Modifier {
	return Modifier{Attribute: m.Attribute, Tags: m.Tags, Op: Op(m.Op), Value: loadedValue(m.Value), When: m.When, Priority: int(m.Priority), Group: m.Group}
}

func loadedDefinition(name string, d *save.Definition) Attribute {
	spec := Attribute{
		Name: name, Formula: d.Formula, Reduce: Reducer(d.Reduce), Round: Rounding(d.Round), Pool: Pool(d.Pool),
		Min: loadedValue(d.Min), Max: loadedValue(d.Max),
	}
	for _, part := range d.Parts {
		spec.Parts = append(spec.Parts, Part{part.Name, Reducer(part.Reduce)})
	}
	return spec
}
