package gauge

import (
	"cmp"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/save"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// An entityImage is the whole state of one entity, compiled and apart from any
// graph. Snapshots, zones, sandboxes and hot reloads all go through it.
type entityImage struct {
	owner      string
	born       uint64
	template   *Template
	dropped    uint32
	attributes []attributeImage // by name
	modifiers  []modifierImage
	links      []linkImage // by name
	effects    []effectImage
	triggers   []save.Trigger
	streams    []save.Stream
}

type attributeImage struct {
	attr          ID
	base, lastMax float64
	// isDefault is set if the base is one that the template gave.
	isDefault bool
	def       *definition // the entity's own, if any
	hidden    []clause    // the template's modifiers that were removed
}

type modifierImage struct {
	clause
	source   string
	disabled bool
	// A sandbox keeps the serial, and a hot reload the index too, so that handles still work.
	serial, index uint32
}

type linkImage struct {
	alias   ID
	sources []handle
}

// extend makes a list one longer, and returns the new item as it was left by the list's last use.
func extend[T any](list *[]T) *T {
	*list = slices.Grow(*list, 1)[:len(*list)+1]
	return &(*list)[len(*list)-1]
}

// capture fills an image, reusing its memory. It changes nothing in the engine.
func (e *Engine) capture(slot uint32, image *entityImage) {
	b, record := e.blueprintOf(slot), e.entityAt(slot)
	image.owner, image.born, image.template, image.dropped = e.owners.of(slot), record.born, b.template, record.dropped
	image.attributes, image.modifiers, image.links, image.effects = image.attributes[:0], image.modifiers[:0], image.links[:0], image.effects[:0]
	for attr := range e.attributesOf(slot) {
		a := extend(&image.attributes)
		*a = attributeImage{attr: attr, base: e.stored(slot, attr, storedNode), lastMax: none(), hidden: a.hidden[:0]}
		if own := e.privateOf(slot, key{attr: attr}); own != nil {
			a.def = own.def
			for _, i := range e.hiddenOf(own) {
				a.hidden = append(a.hidden, e.layoutOf(slot).entry(attr).clauses[i])
			}
		}
		if e.definitionOf(slot, attr).pool != noPool {
			a.lastMax = e.stored(slot, attr, lastMaxNode)
		}
		a.isDefault = a.base == b.defaultOf(attr) || !isNone(a.base) && a.base == e.stored(slot, attr, defaultNode)
	}
	if !slices.IsSortedFunc(image.attributes, e.compareAttributes) {
		slices.SortFunc(image.attributes, e.compareAttributes)
	}
	for i := record.firstModifier; i != 0; i = e.modifiers.Items[i].next {
		m := &e.modifiers.Items[i]
		image.modifiers = append(image.modifiers, modifierImage{m.clause, m.source, m.disabled, m.serial, i})
	}
	for alias := range e.aliasesOf(slot) {
		link := extend(&image.links)
		link.alias, link.sources = alias, append(link.sources[:0], e.sourcesOf(slot, alias)...)
	}
	slices.SortFunc(image.links, func(a, b linkImage) int { return e.rules.compareNames(a.alias, b.alias) })
	for i, in := range e.effectsOf(slot) {
		e.captureEffect(i, in, extend(&image.effects))
	}
	e.captureActor(slot, image)
}

func (e *Engine) compareAttributes(a, b attributeImage) int {
	return e.rules.compareNames(a.attr, b.attr)
}

func (e *Engine) captureActor(slot uint32, image *entityImage) {
	image.triggers, image.streams = image.triggers[:0], image.streams[:0]
	i := e.entityAt(slot).actor
	if i == 0 {
		return
	}
	a := e.actors.At(i)
	image.triggers = captureTriggers(image.triggers, e.blueprintOf(slot).triggers, a.triggers, e.clock.now, true)
	for _, s := range a.streams {
		name := s.stream.Value()
		image.streams = append(image.streams, save.Stream{Kind: name.kind, Name: name.name, Part: name.part, Key: s.key, Count: s.count})
	}
	slices.SortFunc(image.streams, func(a, b save.Stream) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Part, b.Part))
	})
}

// captureTriggers appends the states that are not as they start.
func captureTriggers(saved []save.Trigger, triggers []*trigger, states []triggerState, now int64, ofTemplate bool) []save.Trigger {
	for i, state := range states {
		if t := triggers[i]; state.truth || state.ready > now {
			s := save.Trigger{On: t.moment.String(), What: t.what(), Index: t.ordinal, Wait: max(state.ready-now, 0), True: state.truth}
			if ofTemplate {
				s.Template = t.name
			}
			saved = append(saved, s)
		}
	}
	return saved
}

// fitTriggers gives each saved state to the trigger that it was taken from. Rules may have been edited
// since, so a becomes is known by its formula, and only failing that by its place.
func fitTriggers(states []triggerState, triggers []*trigger, saved []save.Trigger, now int64) {
	taken := make([]bool, len(saved))
	given := make([]bool, len(triggers))
	for _, needs := range [...]struct{ text, place bool }{{true, true}, {true, false}, {false, true}} {
		for s, state := range saved {
			for i, t := range triggers {
				if !taken[s] && !given[i] && state.On == t.moment.String() && (state.Template == "" || state.Template == t.name) &&
					(state.What == t.what() || !needs.text && t.moment == onRise && state.What != "") && (state.Index == t.ordinal || !needs.place) {
					taken[s], given[i] = true, true
					states[i] = triggerState{min(after(now, state.Wait), schedule.Never-1), state.True && t.moment == onRise}
				}
			}
		}
	}
}

// develop gives newly built entities the state of their images. translate
// turns a handle in an image into one of this engine. It cannot fail.
func (e *Engine) develop(slots []uint32, images []entityImage, translate func(handle) handle) {
	var effects []*effectImage
	for n, slot := range slots {
		if slot == 0 {
			continue
		}
		image := &images[n]
		e.owners.set(slot, image.owner)
		e.entityAt(slot).dropped = image.dropped
		for i := range image.attributes {
			e.developAttribute(slot, &image.attributes[i])
		}
		for _, m := range slices.Backward(image.modifiers) {
			e.restoreModifier(slot, &m)
		}
		for _, link := range image.links {
			var sources []handle
			for _, source := range link.sources {
				if h := translate(source); e.isAlive(h) {
					sources = append(sources, h)
				}
			}
			e.setSources(slot, link.alias, sources, true)
		}
		for i := range image.effects {
			fx := &image.effects[i]
			for i, role := range fx.roles {
				fx.roles[i].entity = translate(role.entity)
			}
			fx.slot, effects = slot, append(effects, fx)
		}
		e.developActor(slot, image)
	}
	slices.SortStableFunc(effects, func(a, b *effectImage) int { return cmp.Compare(a.Order, b.Order) })
	for _, fx := range effects {
		if fx.index == 0 {
			var in *instance
			if fx.index, in = e.newInstance(fx.effect.rule, fx.slot); fx.serial != 0 {
				in.serial, in.order = fx.serial, fx.Order
			}
		}
	}
	e.resume(effects)
	for _, slot := range slots {
		if slot != 0 {
			for _, attr := range e.poolsOf(slot) {
				e.queuePool(slot, attr)
			}
		}
	}
}

func (e *Engine) developAttribute(slot uint32, a *attributeImage) {
	e.create(slot, a.attr)
	if a.def != nil {
		e.define(slot, a.attr, a.def)
	}
	d, given := e.definitionOf(slot, a.attr), e.blueprintOf(slot).defaultOf(a.attr)
	// A default must not become an offset to a formula that has taken its place.
	if !isNone(a.base) && !(a.isDefault && a.def == nil && d.formula != nil && isNone(given)) {
		if e.storeBase(slot, a.attr, a.base); a.isDefault && a.base != given {
			e.setStored(slot, a.attr, defaultNode, a.base)
		}
	}
	if d.pool != noPool {
		e.setStored(slot, a.attr, lastMaxNode, a.lastMax)
	}
	for _, hidden := range a.hidden {
		e.hide(slot, a.attr, 1, hidden.equals)
	}
}

func (e *Engine) developActor(slot uint32, image *entityImage) {
	if len(image.triggers)+len(image.streams) == 0 {
		return
	}
	a, triggers := e.actorOf(slot), e.blueprintOf(slot).triggers
	a.triggers, a.streams = append(a.triggers[:0], make([]triggerState, len(triggers))...), a.streams[:0]
	fitTriggers(a.triggers, triggers, image.triggers, e.clock.now)
	for _, s := range image.streams {
		if name := newStream(s.Kind, s.Name, s.Part); e.streamOf(slot, name) == nil {
			a.streams = append(a.streams, streamState{name, s.Key, s.Count})
		}
	}
}
