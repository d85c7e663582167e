package gauge

import (
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/save"
	"github.com/archegauge/arche-gauge/tags"
)

// An encoder turns entities into the records of a snapshot. It is kept between
// calls, so that a checksum allocates nothing.
type encoder struct {
	save.Encoder
	engine *Engine
	image  entityImage
	record save.Entity

	numbers []int32  // by slot: the entity's place in the group, from 1
	orders  []uint64 // of the group's effects, ascending
	rolled  bool     // some entity has a stream
	absent  []handle
	// definitions holds what the attributes of record point to.
	definitions []*save.Definition
	// unnamed is the first Go function without a name, which no load could put back.
	unnamed struct {
		slot         uint32
		attr         ID
		what, remedy string
	}
}

// encodeAll encodes the whole state. Spawn numbers are left out unless asked
// for, because peers that rolled back disagree about them.
func (e *Engine) encodeAll(withBorn bool) *encoder {
	w := &e.saver.encoder
	e.encode(e.ordered(), withBorn)
	world := save.World{Seed: e.seed}
	if e.seed != 0 || w.rolled || e.rules.survey().rolls {
		world.Spawned = e.born // the rolls of entities yet to be spawned depend on it
	}
	w.SetWorld(world)
	return w
}

// encode encodes a group of entities.
func (e *Engine) encode(slots []uint32, withBorn bool) *encoder {
	w := &e.saver.encoder
	w.engine, w.unnamed.slot, w.orders, w.rolled = e, 0, w.orders[:0], false
	for i, slot := range slots {
		if grow := int(slot) + 1 - len(w.numbers); grow > 0 {
			w.numbers = append(w.numbers, make([]int32, grow)...)
		}
		w.numbers[slot] = int32(i + 1)
	}
	for _, slot := range slots {
		for _, in := range e.effectsOf(slot) {
			// An effect that ends with an entity outside the group stays behind, or it would never end.
			if in.boundTo == 0 || w.numberOf(e.handleOf(in.boundTo)) != 0 {
				w.orders = append(w.orders, in.order)
			}
		}
	}
	slices.Sort(w.orders)
	w.Reset(len(slots))
	for _, slot := range slots {
		if e.capture(slot, &w.image); !withBorn || w.image.owner != "" {
			w.image.born = 0
		}
		w.rolled = w.rolled || len(w.image.streams) > 0
		w.fill(slot)
		w.addReferences()
		w.Add(&w.record)
	}
	for _, slot := range slots {
		w.numbers[slot] = 0
	}
	return w
}

// numberOf returns an entity's place in the group, or 0.
func (w *encoder) numberOf(h handle) int {
	if int(h.slot) < len(w.numbers) && w.engine.isAlive(h) {
		return int(w.numbers[h.slot])
	}
	return 0
}

// err returns an error if what was encoded cannot be saved.
func (w *encoder) err() error {
	if u := &w.unnamed; u.slot != 0 {
		return fmt.Errorf("%w: %s: %s: its %s has no name to be saved by; register it with %s", ErrSave, w.engine.nameOf(u.slot), w.engine.Name(u.attr), u.what, u.remedy)
	}
	return nil
}

func (w *encoder) refuse(slot uint32, attr ID, what, remedy string) {
	if u := &w.unnamed; u.slot == 0 {
		u.slot, u.attr, u.what, u.remedy = slot, attr, what, remedy
	}
}

// fill turns the image into the record, but for what refers to other entities.
func (w *encoder) fill(slot uint32) {
	image, r, c := &w.image, &w.record, &w.engine.rules
	r.Owner, r.Born, r.Template, r.Dropped, r.Triggers, r.Streams = image.owner, image.born, image.template.Name(), image.dropped, image.triggers, image.streams
	r.Attributes, r.Modifiers = r.Attributes[:0], r.Modifiers[:0]
	defined := 0
	for i := range image.attributes {
		from, a := &image.attributes[i], extend(&r.Attributes)
		*a = save.Attribute{Name: c.name(from.attr), Base: from.base, LastMax: from.lastMax, Default: from.isDefault, Hidden: a.Hidden[:0]}
		if from.def != nil {
			if defined++; defined > len(w.definitions) {
				w.definitions = append(w.definitions, &save.Definition{})
			}
			if a.Definition = savedDefinition(&from.def.spec, w.definitions[defined-1]); from.def.spec.ReduceFunc != nil {
				w.refuse(slot, from.attr, "reducer", "DefineReducer")
			}
		}
		for h := range from.hidden {
			if m := c.savedModifier(&from.hidden[h]); m.Value.Kind == save.FuncValue {
				w.refuse(slot, from.attr, "removed modifier function", "DefineModifierFunc")
			} else {
				a.Hidden = append(a.Hidden, m)
			}
		}
	}
	for i := range image.modifiers {
		from := &image.modifiers[i]
		m := c.savedModifier(&from.clause)
		if m.Source, m.Disabled = from.source, from.disabled; m.Value.Kind == save.FuncValue {
			w.refuse(slot, from.attr, "modifier function", "DefineModifierFunc")
		}
		r.Modifiers = append(r.Modifiers, m)
	}
	slices.SortFunc(r.Modifiers, func(a, b save.Modifier) int {
		return compareInfos(ModifierInfo{Modifier: loadedModifier(&a), Source: a.Source, Disabled: a.Disabled}, ModifierInfo{Modifier: loadedModifier(&b), Source: b.Source, Disabled: b.Disabled})
	})
}

// addReferences gives the record its links and effects.
func (w *encoder) addReferences() {
	r, c := &w.record, &w.engine.rules
	r.Links, r.Effects, w.absent = r.Links[:0], r.Effects[:0], w.absent[:0]
	for _, from := range w.image.links {
		link := extend(&r.Links)
		link.Alias, link.Sources = c.name(from.alias), link.Sources[:0]
		for _, source := range from.sources {
			if n := w.numberOf(source); n != 0 {
				link.Sources = append(link.Sources, n)
			}
		}
		slices.Sort(link.Sources)
	}
	for i := range w.image.effects {
		fx := &w.image.effects[i]
		rank, kept := slices.BinarySearch(w.orders, fx.Order)
		if !kept {
			continue
		}
		fx.Order = uint64(rank + 1)
		fx.Query, fx.QueryBits = c.savedQuery(fx.query)
		for _, role := range fx.roles {
			n := w.numberOf(role.entity)
			if n == 0 && fx.stacksPer(role.name) {
				n = -w.numberAbsent(role.entity)
			}
			fx.Roles = append(fx.Roles, save.Role{Name: c.name(role.name), Entity: n})
		}
		r.Effects = append(r.Effects, fx.Effect)
	}
}

func (fx *effectImage) stacksPer(role ID) bool {
	rule := fx.effect.rule
	return rule.per >= 0 && rule.roles[rule.per] == role
}

// numberAbsent numbers the entities outside the group that instances stack per, which must stay distinct.
func (w *encoder) numberAbsent(h handle) int {
	at := slices.Index(w.absent, h)
	if at < 0 {
		at, w.absent = len(w.absent), append(w.absent, h)
	}
	return at + 1
}

// savedQuery gives a mask by name, or by its bits if names cannot say it.
func (c *compiler) savedQuery(mask tags.Mask) (text string, bits uint64) {
	text = c.formatTags(mask)
	if named, err := c.tags.Parse(text); err != nil || named != mask {
		return "", uint64(mask)
	}
	return text, 0
}

// formatTags is Format without the allocation.
func (c *compiler) formatTags(mask tags.Mask) string {
	if mask == 0 {
		return ""
	}
	text, known := c.tagTexts[mask]
	if !known {
		text = c.tags.Format(mask)
		if named, err := c.tags.Parse(text); err == nil && named == mask { // otherwise a later tag could change it
			c.tagTexts.put(mask, text)
		}
	}
	return text
}

func savedValue(v Value) save.Value {
	return save.Value{Kind: uint8(v.kind), Number: v.number, Text: v.text}
}

func (c *compiler) savedModifier(cl *clause) save.Modifier {
	m := c.describe(cl)
	return save.Modifier{Attribute: m.Attribute, Tags: m.Tags, Op: uint8(m.Op), Value: savedValue(m.Value), When: m.When, Priority: cl.rarely().priority, Group: m.Group}
}

func savedDefinition(spec *Attribute, d *save.Definition) *save.Definition {
	*d = save.Definition{
		Formula: spec.Formula, Reduce: string(spec.Reduce), Round: string(spec.Round), Pool: string(spec.Pool),
		Min: savedValue(spec.Min), Max: savedValue(spec.Max), Parts: d.Parts[:0],
	}
	for _, part := range spec.Parts {
		d.Parts = append(d.Parts, save.Part{Name: part.Name, Reduce: string(part.Reduce)})
	}
	return d
}

// A saver is the scratch space for saves and hashes.
type saver struct {
	encoder encoder
	hasher  *hasher // nil until Hash is first called
}
