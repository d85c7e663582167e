package gauge

import (
	"fmt"
	"io"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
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
	absent  []act.Entity
	// definitions holds what the attributes of record point to.
	definitions []*save.Definition
	// unnamed is the first Go function without a name, which no load could put back.
	unnamed struct {
		slot         uint32
		attr         ID
		what, remedy string
	}
}

// A purpose says what some entities are encoded for.
type purpose uint8

const (
	forSnapshot purpose = iota
	forExport
	// A checksum leaves out the spawn numbers, because peers that rolled back disagree about them.
	forChecksum
)

// encode encodes a group of entities.
func (e *Engine) encode(slots []uint32, purpose purpose) *encoder {
	w := &e.saver.encoder
	w.start(e, slots)
	for _, slot := range slots {
		e.capture(slot, &w.image)
		if purpose != forSnapshot || w.image.owner != "" {
			w.image.born = 0
		}
		w.fill(slot)
		w.addReferences()
		w.Add(&w.record)
	}
	w.SetWorld(w.world(slots, purpose))
	for _, slot := range slots {
		w.numbers[slot] = 0
	}
	return w
}

// start numbers the entities of a group, and their effects.
func (w *encoder) start(e *Engine, slots []uint32) {
	w.engine = e
	w.unnamed.slot = 0
	w.orders = w.orders[:0]
	w.numbers = arena.Sized(&w.numbers, cap(e.places))
	for i, slot := range slots {
		w.numbers[slot] = int32(i + 1)
		e.exec.EachEffect(slot, func(running act.Info) bool {
			w.orders = append(w.orders, running.Order)
			return true
		})
	}
	slices.Sort(w.orders)
	w.Reset(len(slots))
}

// world returns what a save holds besides its entities.
func (w *encoder) world(slots []uint32, purpose purpose) (world save.World) {
	e := w.engine
	switch purpose {
	case forChecksum:
		world.Seed = e.exec.Seed()
	case forSnapshot:
		world = save.World{Seed: e.exec.Seed(), Spawned: e.born, Counted: true, Lives: e.exec.Lives(nil)}
		w.addWaiting(&world, true)
	case forExport:
		for _, slot := range slots {
			owner := e.owners.of(slot)
			if count := e.exec.LivesOf(owner); count > 0 {
				world.Lives = append(world.Lives, save.Life{Owner: owner, Count: count})
			}
		}
		w.addWaiting(&world, false)
	}
	return world
}

// numberOf returns an entity's place in the group, or 0.
func (w *encoder) numberOf(entity act.Entity) int {
	if w.engine.exec.Alive(entity) {
		return int(w.numbers[entity.Slot()])
	}
	return 0
}

// rankOf returns an effect's place by age among those of the group, or 0 if it is on another entity.
func (w *encoder) rankOf(order uint64) uint64 {
	if at, found := slices.BinarySearch(w.orders, order); found {
		return uint64(at + 1)
	}
	return 0
}

// save writes what was encoded, if it can be loaded again.
func (w *encoder) save(to io.Writer) error {
	defer w.engine.deliverReports()
	if u := &w.unnamed; u.slot != 0 {
		return fmt.Errorf("%w: %s: %s: its %s has no name to be saved by; register it with %s",
			ErrSave, w.engine.nameOf(u.slot), w.engine.Name(u.attr), u.what, u.remedy)
	}
	return withSentinel(w.Write(to))
}

func (w *encoder) refuse(slot uint32, attr ID, what, remedy string) {
	if u := &w.unnamed; u.slot == 0 {
		u.slot = slot
		u.attr = attr
		u.what = what
		u.remedy = remedy
	}
}

// fill turns the image into the record, but for what refers to other entities.
func (w *encoder) fill(slot uint32) {
	image := &w.image
	r := &w.record
	c := &w.engine.rules
	r.Template = image.template.Name()
	r.Owner = image.owner
	r.Born = image.born
	r.Dropped = image.dropped
	r.Triggers = image.Triggers
	r.Streams = image.Streams
	r.Attributes = r.Attributes[:0]
	r.Modifiers = r.Modifiers[:0]
	defined := 0
	for i := range image.attributes {
		from := &image.attributes[i]
		a := arena.Extend(&r.Attributes)
		*a = save.Attribute{Name: c.Name(from.attr), Base: from.base, LastMax: from.lastMax, Default: from.isDefault, Hidden: a.Hidden[:0]}
		if from.def != nil {
			defined++
			if defined > len(w.definitions) {
				w.definitions = append(w.definitions, &save.Definition{})
			}
			a.Definition = savedDefinition(&from.def.Spec, w.definitions[defined-1])
			if from.def.Spec.ReduceFunc != nil {
				w.refuse(slot, from.attr, "reducer", "DefineReducer")
			}
		}
		for h := range from.hidden {
			if m := savedModifier(c, &from.hidden[h]); m.Value.Kind == save.FuncValue {
				w.refuse(slot, from.attr, "removed modifier function", "DefineModifierFunc")
			} else {
				a.Hidden = append(a.Hidden, m)
			}
		}
	}
	for i := range image.modifiers {
		from := &image.modifiers[i]
		m := savedModifier(c, &from.Clause)
		m.Source = from.source
		m.Disabled = from.disabled
		if m.Value.Kind == save.FuncValue {
			w.refuse(slot, from.Attr, "modifier function", "DefineModifierFunc")
		}
		r.Modifiers = append(r.Modifiers, m)
	}
	slices.SortFunc(r.Modifiers, func(a, b save.Modifier) int {
		return compareInfos(ModifierInfo{Modifier: loadedModifier(&a), Source: a.Source, Disabled: a.Disabled}, ModifierInfo{Modifier: loadedModifier(&b), Source: b.Source, Disabled: b.Disabled})
	})
}

// addReferences gives the record its links and effects.
func (w *encoder) addReferences() {
	r := &w.record
	c := &w.engine.rules
	r.Links = r.Links[:0]
	r.Effects = r.Effects[:0]
	w.absent = w.absent[:0]
	for _, from := range w.image.links {
		link := arena.Extend(&r.Links)
		link.Alias = c.Name(from.alias)
		link.Sources = link.Sources[:0]
		for _, source := range from.sources {
			if n := w.numberOf(source); n != 0 {
				link.Sources = append(link.Sources, n)
			}
		}
	}
	for i := range w.image.Effects {
		fx := &w.image.Effects[i]
		fx.Order = w.rankOf(fx.Order)
		fx.Query, fx.QueryBits = savedQuery(c, fx.Mask)
		for _, role := range fx.GivenRoles {
			n := w.numberOf(role.Entity)
			if rule := fx.Handle.Rule(); n == 0 && rule.Per >= 0 && rule.Roles[rule.Per] == role.Name {
				n = -w.numberAbsent(role.Entity)
			}
			fx.Roles = append(fx.Roles, save.Role{Name: c.Name(role.Name), Entity: n})
		}
		r.Effects = append(r.Effects, fx.Effect)
	}
}

// numberAbsent numbers the entities outside the group that instances stack per, which must stay distinct.
func (w *encoder) numberAbsent(h act.Entity) int {
	at := slices.Index(w.absent, h)
	if at < 0 {
		at = len(w.absent)
		w.absent = append(w.absent, h)
	}
	return at + 1
}

// savedQuery gives a mask by name, or by its bits if names cannot say it.
func savedQuery(c *compile.Compiler, mask tags.Mask) (text string, bits uint64) {
	text = c.FormatTags(mask)
	if named, err := c.Tags.Parse(text); err != nil || named != mask {
		return "", uint64(mask)
	}
	return text, 0
}

func savedModifier(c *compile.Compiler, cl *compile.Clause) save.Modifier {
	m := c.Describe(cl)
	return save.Modifier{Attribute: m.Attribute, Tags: m.Tags, Op: uint8(m.Op), Value: compile.SavedValue(m.Value), When: m.When, Priority: cl.Rarely().Priority, Group: m.Group}
}

func savedDefinition(given *Attribute, d *save.Definition) *save.Definition {
	*d = save.Definition{
		Formula: given.Formula, Reduce: string(given.Reduce), Round: string(given.Round), Pool: string(given.Pool),
		Min: compile.SavedValue(given.Min), Max: compile.SavedValue(given.Max), Parts: d.Parts[:0],
	}
	for _, part := range given.Parts {
		d.Parts = append(d.Parts, save.Part{Name: part.Name, Reduce: string(part.Reduce)})
	}
	return d
}

// A saver is the scratch space for saves and hashes.
type saver struct {
	encoder encoder
	hasher  *hasher // nil until Hash is first called
	// These are the slots and the blocks that a checkpoint is being brought in line for.
	slots, blocks []uint32
}
