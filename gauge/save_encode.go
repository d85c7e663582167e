package gauge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/wire"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
	"github.com/archegauge/arche-gauge/tags"
)

// An encoder writes a group of entities as docs/saves.md describes.
type encoder struct {
	wire.Writer
	engine *Engine
	number map[handle]int // of each entity of the group, from 1
	ranks  map[uint64]int // of each effect's order
	// unnamed is the first Go function without a name, which no load could put back.
	unnamed error
	current Attributes
}

// encode returns the payload for some entities. Spawn numbers are left out
// unless asked for, because peers that rolled back disagree about them.
func (e *Engine) encode(slots []uint32, withBorn bool) ([]byte, error) {
	w := &encoder{engine: e, number: make(map[handle]int, len(slots)), ranks: map[uint64]int{}}
	var orders []uint64
	for i, slot := range slots {
		w.number[e.handleOf(slot)] = i + 1
	}
	for _, slot := range slots {
		for i := e.entities[slot].firstEffect; i != 0; i = e.instances.Items[i].next {
			if in := &e.instances.Items[i]; in.boundTo == 0 || w.number[e.handleOf(in.boundTo)] != 0 {
				orders = append(orders, in.order)
			}
		}
	}
	slices.Sort(orders)
	for rank, order := range orders {
		w.ranks[order] = rank + 1
	}
	w.Count(len(slots))
	for _, slot := range slots {
		image := e.capture(slot)
		if !withBorn || image.owner != "" {
			image.born = 0
		}
		w.current = e.attributes(slot)
		w.entity(&image)
	}
	return w.Bytes, w.unnamed
}

func (w *encoder) name(id ID) { w.String(w.engine.names[id]) }

func (w *encoder) entity(image *entityImage) {
	w.String(image.owner)
	w.Uint(image.born)
	w.String(image.template.Name())
	w.Uint(uint64(image.dropped))
	w.Count(len(image.attributes))
	for _, a := range image.attributes {
		w.attribute(a)
	}
	w.Count(len(image.modifiers))
	for _, m := range image.modifiers {
		w.modifier(&m.clause)
		w.String(m.source)
		w.Bool(m.disabled)
	}
	w.Count(len(image.links))
	for _, link := range image.links {
		w.link(link)
	}
	// An effect that ends with an entity outside the group stays behind, or it would never end.
	effects := slices.DeleteFunc(image.effects, func(fx effectImage) bool { return w.ranks[fx.order] == 0 })
	w.Count(len(effects))
	absent := map[handle]int{}
	for _, effect := range effects {
		w.effect(effect, absent)
	}
}

func (w *encoder) optional(x float64) {
	if w.Bool(!isNone(x)); !isNone(x) {
		w.Float(x)
	}
}

func (w *encoder) attribute(a attributeImage) {
	w.name(a.attr)
	w.optional(a.base)
	w.optional(a.lastMax)
	if w.Bool(a.def != nil); a.def != nil {
		spec := &a.def.spec
		if spec.ReduceFunc != nil {
			w.refuse(a.attr, "reducer", "DefineReducer")
		}
		for _, word := range [...]string{spec.Formula, string(spec.Reduce), string(spec.Round), string(spec.Pool)} {
			w.String(word)
		}
		w.value(spec.Min)
		w.value(spec.Max)
		w.Count(len(spec.Parts))
		for _, part := range spec.Parts {
			w.String(part.Name)
			w.String(string(part.Reduce))
		}
	}
	hidden := slices.DeleteFunc(a.hidden, func(c clause) bool {
		unnamed := c.call != nil && c.call.name == ""
		if unnamed {
			w.refuse(a.attr, "removed modifier function", "DefineModifierFunc")
		}
		return unnamed
	})
	w.Count(len(hidden))
	for i := range hidden {
		w.modifier(&hidden[i])
	}
}

func (w *encoder) refuse(attr ID, what, remedy string) {
	err := fmt.Errorf("%w: %s: %s: its %s has no name to be saved by; register it with %s", ErrSave, w.current, w.engine.names[attr], what, remedy)
	w.unnamed = cmp.Or(w.unnamed, err)
}

func (w *encoder) value(v Value) {
	switch w.Uint(uint64(v.kind)); v.kind {
	case numberValue:
		w.Float(v.number)
	case formulaValue, namedFuncValue:
		w.String(v.text)
	}
}

func (w *encoder) modifier(c *clause) {
	m := w.engine.describe(c)
	if m.Value.kind == funcValue {
		w.refuse(c.attr, "modifier function", "DefineModifierFunc")
	}
	w.String(m.Attribute)
	w.String(m.Tags)
	w.Uint(uint64(m.Op))
	w.value(m.Value)
	w.String(m.When)
	w.Int(int64(m.Priority))
}

func (w *encoder) link(link linkImage) {
	var numbers []int
	for _, source := range link.sources {
		if n := w.number[source]; n != 0 {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	w.name(link.alias)
	w.Count(len(numbers))
	for _, n := range numbers {
		w.Count(n)
	}
}

// effect writes one instance. absent numbers the entities outside the group
// that instances stack per, which must stay distinct.
func (w *encoder) effect(fx effectImage, absent map[handle]int) {
	w.String(fx.effect.Name())
	w.Count(w.ranks[fx.order])
	w.name(fx.clock)
	for _, ticks := range [...]int64{fx.ends, fx.beat, fx.every} {
		if ticks == schedule.Never {
			ticks = 0
		}
		w.Uint(uint64(ticks))
	}
	w.Float(fx.rank)
	w.Uint(uint64(fx.stacks))
	w.query(fx.query)
	w.Count(len(fx.roles))
	for _, role := range fx.roles {
		n, rule := w.number[role.entity], fx.effect.rule
		if n == 0 && rule.per >= 0 && rule.roles[rule.per] == role.name {
			if absent[role.entity] == 0 {
				absent[role.entity] = len(absent) + 1
			}
			n = -absent[role.entity]
		}
		w.name(role.name)
		w.Int(int64(n))
	}
	for _, values := range [...][]NamedValue{fx.params, fx.snapshots} {
		w.Count(len(values))
		for _, v := range values {
			w.String(v.Name)
			w.Float(v.Value)
		}
	}
}

// query writes a mask by name, or by its bits if names cannot say it.
func (w *encoder) query(mask tags.Mask) {
	text := w.engine.tags.Format(mask)
	if named, err := w.engine.tags.Parse(text); err == nil && named == mask {
		mask = 0
	} else {
		text = ""
	}
	w.String(text)
	w.Uint(uint64(mask))
}
