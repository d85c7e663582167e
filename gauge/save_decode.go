package gauge

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/wire"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
	"github.com/archegauge/arche-gauge/tags"
)

// A decoder reads what an encoder wrote, and checks all of it against the
// rules. In its images, entity n of the save is the handle with slot n.
type decoder struct {
	*wire.Reader
	*catalog
	entities int
}

// decode returns the images of a payload, if there is room for them beside the given number of blocks.
func (c *catalog) decode(payload []byte, blocks int) ([]entityImage, error) {
	r := &decoder{Reader: wire.NewReader(payload), catalog: c}
	r.entities = r.Count()
	var images []entityImage
	owners, numbers := map[string]bool{}, map[uint64]bool{}
	for len(images) < r.entities && !r.Failed() {
		image := r.entity()
		if image.owner != strings.TrimSpace(image.owner) || owners[image.owner] || numbers[image.born] {
			r.Fail(errors.New("its id is repeated or not trimmed"))
		}
		owners[image.owner], numbers[image.born] = image.owner != "", image.born != 0
		if blocks += image.template.layout.spawned; blocks > maxSpawn {
			r.Fail(fmt.Errorf("%w: more entities than an engine can hold", ErrLimit))
		}
		if images = append(images, image); r.Failed() {
			return nil, fmt.Errorf("entity %d %q: %w", len(images), image.owner, r.Close())
		}
	}
	return images, r.Close()
}

func (r *decoder) name() ID {
	id := r.intern(r.String())
	r.Fail(r.checkID(id))
	return id
}

func (r *decoder) finite() float64 {
	x := r.Float()
	r.Fail(checkFinite(x))
	return positiveZero(x)
}

func (r *decoder) optional() float64 {
	if r.Bool() {
		return r.finite()
	}
	return none()
}

func (r *decoder) entity() entityImage {
	image := entityImage{owner: r.String(), born: r.UpTo(math.MaxInt64, "a spawn number"), template: r.bare}
	if name := r.String(); r.templates[name] != nil {
		image.template = r.templates[name]
	} else if name != "" {
		r.Fail(unknown("template", name, sortedKeys(r.templates)))
	}
	image.dropped = uint32(r.UpTo(math.MaxUint32, "the count of dropped modifiers"))
	r.Each(func() { image.attributes = append(image.attributes, r.attribute()) })
	r.Each(func() {
		image.modifiers = append(image.modifiers, modifierImage{clause: r.modifier(), source: r.String(), disabled: r.Bool()})
	})
	r.Each(func() {
		link := linkImage{alias: r.name()}
		r.Each(func() { link.sources = append(link.sources, r.reference(int64(r.UpTo(math.MaxInt32, "an entity")))) })
		image.links = append(image.links, link)
	})
	r.Each(func() { image.effects = append(image.effects, r.effect()) })
	return image
}

// reference returns the handle for entity n of the save, or a dead one if n is not positive.
func (r *decoder) reference(n int64) handle {
	if n > int64(r.entities) || n < -math.MaxInt32 {
		r.Fail(fmt.Errorf("it refers to entity %d of %d", n, r.entities))
	} else if n > 0 {
		return handle{uint32(n), 1}
	}
	return deadRole(int(-n))
}

func (r *decoder) attribute() attributeImage {
	a := attributeImage{attr: r.name(), base: r.optional(), lastMax: r.optional()}
	if r.Bool() {
		spec := Attribute{
			Name: r.names[a.attr], Formula: r.String(), Reduce: Reducer(r.String()), Round: Rounding(r.String()), Pool: Pool(r.String()),
			Min: r.value(), Max: r.value(),
		}
		r.Each(func() { spec.Parts = append(spec.Parts, Part{r.String(), Reducer(r.String())}) })
		var problems Problems
		if rows := r.compileAttribute(spec, place{problems: &problems}, func(ID, error) {}); problems != nil {
			r.Fail(problems)
		} else {
			a.def = rows[0].def
		}
	}
	r.Each(func() { a.hidden = append(a.hidden, r.modifier()) })
	return a
}

func (r *decoder) value() Value {
	v := Value{kind: valueKind(r.UpTo(uint64(namedFuncValue), "the kind of a value"))}
	switch v.kind {
	case numberValue:
		v.number = r.Float()
	case formulaValue, namedFuncValue:
		v.text = r.String()
	}
	return v
}

func (r *decoder) modifier() clause {
	m := Modifier{Attribute: r.String(), Tags: r.String(), Op: Op(r.UpTo(uint64(Override), "an operation")), Value: r.value(), When: r.String()}
	priority := r.Int()
	if m.Priority = int(int32(priority)); int64(m.Priority) != priority {
		r.Fail(fmt.Errorf("priority %d is out of range", priority))
	}
	c, err := r.compileModifier(m, nil)
	r.Fail(err)
	return c
}

func (r *decoder) ticks() int64 {
	if ticks := r.UpTo(schedule.Never-1, "a time"); ticks != 0 {
		return int64(ticks)
	}
	return schedule.Never
}

func (r *decoder) effect() effectImage {
	name := r.String()
	fx := effectImage{
		effect: r.effects[name], order: r.Uint(), clock: r.intern(r.String()), ends: r.ticks(), beat: r.ticks(), every: r.ticks(),
		rank: r.finite(), stacks: float64(r.UpTo(1<<53, "the number of stacks")),
	}
	if fx.effect == nil {
		r.Fail(unknown("effect", name, sortedKeys(r.effects)))
	}
	if fx.stacks < 1 || fx.every == schedule.Never && fx.beat != schedule.Never {
		r.Fail(fmt.Errorf("effect %s has no stacks, or a beat and no period", name))
	}
	named, err := r.tags.Parse(r.String())
	r.Fail(err)
	fx.query = named | tags.Mask(r.Uint())
	r.Each(func() { fx.roles = append(fx.roles, roleImage{r.name(), r.reference(r.Int())}) })
	r.Each(func() { fx.params = append(fx.params, NamedValue{r.String(), r.finite()}) })
	r.Each(func() { fx.snapshots = append(fx.snapshots, NamedValue{r.String(), r.Float()}) })
	return fx
}
