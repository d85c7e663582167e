package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// develop gives newly built entities the state of their images. translate
// turns an entity in an image into one of this engine. It cannot fail.
func (e *Engine) develop(slots []uint32, images []entityImage, translate func(act.Entity) act.Entity) {
	var effects []*act.EffectImage
	for n, slot := range slots {
		if slot == 0 {
			continue
		}
		e.developEntity(slot, &images[n], translate)
		for i := range images[n].Effects {
			fx := &images[n].Effects[i]
			fx.On = e.handleOf(slot).entity()
			for i, role := range fx.GivenRoles {
				fx.GivenRoles[i].Entity = translate(role.Entity)
			}
			effects = append(effects, fx)
		}
	}
	e.exec.Develop(effects)
}

// developEntity gives an entity all of its image but the effects.
func (e *Engine) developEntity(slot uint32, image *entityImage, translate func(act.Entity) act.Entity) {
	e.owners.set(slot, image.owner)
	e.entityAt(slot).dropped = image.dropped
	for i := range image.attributes {
		e.developAttribute(slot, &image.attributes[i])
	}
	for i := range slices.Backward(image.modifiers) {
		e.restoreModifier(slot, &image.modifiers[i])
	}
	for _, link := range image.links {
		var sources []act.Entity
		for _, saved := range link.sources {
			if source := translate(saved); e.exec.Alive(source) {
				sources = append(sources, source)
			}
		}
		e.setSources(slot, link.alias, sources, true)
	}
	e.exec.DevelopActor(e.handleOf(slot).entity(), &image.Image)
	for _, attr := range e.poolsOf(slot) {
		e.queuePool(slot, attr)
	}
}

// restoreModifier adds a modifier as an image has it.
func (e *Engine) restoreModifier(slot uint32, image *modifierImage) {
	i := image.index
	if i == 0 {
		i = e.modifiers.New()
	}
	m := e.modifiers.Edit(i)
	*m = modifier{Clause: image.Clause, source: image.source, serial: image.serial, disabled: image.disabled}
	if m.serial == 0 {
		m.serial = e.nextSerial()
	}
	e.putOn(slot, i, m)
}

func (e *Engine) developAttribute(slot uint32, a *attributeImage) {
	e.create(slot, a.attr)
	if a.def != nil {
		e.define(slot, a.attr, a.def)
	}
	d := e.definitionOf(slot, a.attr)
	// A default must not become an offset to a formula that has taken its place.
	if !isNone(a.base) && !(a.isDefault && a.def == nil && d.Formula != nil) {
		e.storeBase(slot, a.attr, a.base)
		if a.isDefault {
			e.noteDefault(slot, a.attr, a.base)
		}
	}
	if d.Pool != calc.NoPool {
		e.setStored(slot, a.attr, lastMaxNode, a.lastMax)
	}
	for _, hidden := range a.hidden {
		e.hide(slot, a.attr, 1, hidden.Equals)
	}
}

// noteDefault remembers that a base is one that an earlier version of the template gave.
func (e *Engine) noteDefault(slot uint32, attr ID, base float64) {
	if base != e.blueprintOf(slot).DefaultOf(attr) {
		e.ensurePrivate(slot, e.create(slot, attr))
		e.setStored(slot, attr, defaultNode, base)
	}
}
