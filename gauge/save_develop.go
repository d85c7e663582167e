package gauge

import (
	"cmp"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/save"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// develop gives newly built entities the state of their images. translate
// turns a handle in an image into one of this engine. It cannot fail.
func (e *Engine) develop(slots []uint32, images []entityImage, translate func(handle) handle) {
	var effects []*effectImage
	for n, slot := range slots {
		if slot == 0 {
			continue
		}
		e.developEntity(slot, &images[n], translate)
		for i := range images[n].effects {
			fx := &images[n].effects[i]
			for i, role := range fx.roles {
				fx.roles[i].entity = translate(role.entity)
			}
			fx.slot, effects = slot, append(effects, fx)
		}
	}
	slices.SortStableFunc(effects, compareAges)
	for _, fx := range effects {
		var in *instance
		if fx.index, in = e.newInstance(fx.effect.rule, fx.slot); fx.serial != 0 {
			in.serial, in.order = fx.serial, fx.Order
		}
	}
	e.resume(effects)
}

func compareAges(a, b *effectImage) int { return cmp.Compare(a.Order, b.Order) }

// developEntity gives an entity all of its image but the effects.
func (e *Engine) developEntity(slot uint32, image *entityImage, translate func(handle) handle) {
	e.owners.set(slot, image.owner)
	e.entityAt(slot).dropped = image.dropped
	for i := range image.attributes {
		e.developAttribute(slot, &image.attributes[i])
	}
	for i := range slices.Backward(image.modifiers) {
		e.restoreModifier(slot, &image.modifiers[i])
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
	e.developActor(slot, image)
	for _, attr := range e.poolsOf(slot) {
		e.queuePool(slot, attr)
	}
}

func (e *Engine) developAttribute(slot uint32, a *attributeImage) {
	value := e.create(slot, a.attr)
	if a.def != nil {
		e.define(slot, a.attr, a.def)
	}
	d, given := e.definitionOf(slot, a.attr), e.blueprintOf(slot).defaultOf(a.attr)
	// A default must not become an offset to a formula that has taken its place.
	if !isNone(a.base) && !(a.isDefault && a.def == nil && d.formula != nil) {
		if e.storeBase(slot, a.attr, a.base); a.isDefault && a.base != given {
			e.ensurePrivate(slot, value)
			e.setStored(slot, a.attr, defaultNode, a.base)
		}
	}
	if d.Pool != calc.NoPool {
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
	states := make([]triggerState, len(triggers))
	fitTriggers(states, triggers, image.triggers, e.clock.now)
	e.setTemplateTriggers(slot, states)
	a.streams = a.streams[:0]
	for _, s := range image.streams {
		if name := newStream(s.Kind, s.Name, s.Part); e.streamOf(slot, name) == nil {
			a.streams = append(a.streams, streamState{name, s.Key, s.Count})
		}
	}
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
					(state.What == t.what() || !needs.text && t.moment == onRise) && (state.Index == t.ordinal || !needs.place) {
					taken[s], given[i] = true, true
					states[i] = triggerState{min(after(now, state.Wait), schedule.Never-1), state.True && t.moment == onRise}
				}
			}
		}
	}
}
