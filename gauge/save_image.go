package gauge

import (
	"cmp"
	"slices"
)

// An entityImage is the whole state of one entity, in canonical order and
// apart from any graph. Snapshots, zones and sandboxes all go through it.
type entityImage struct {
	owner      string
	born       uint64
	template   *Template
	dropped    uint32
	attributes []attributeImage
	modifiers  []modifierImage
	links      []linkImage
	effects    []effectImage
}

type attributeImage struct {
	attr          ID
	base, lastMax float64
	def           *definition // the entity's own, if any
	hidden        []clause    // the template's modifiers that were removed
}

type modifierImage struct {
	clause
	source   string
	disabled bool
	serial   uint32 // which only a sandbox keeps
}

type linkImage struct {
	alias   ID
	sources []handle
}

func (e *Engine) capture(slot uint32) entityImage {
	l, record := e.layoutOf(slot), &e.entities[slot]
	image := entityImage{owner: e.owners.of(slot), born: record.born, template: l.template, dropped: record.dropped}
	byName := func(a, b ID) int { return cmp.Compare(e.names[a], e.names[b]) }
	for _, attr := range slices.SortedFunc(slices.Values(e.existing(slot)), byName) {
		a := attributeImage{attr: attr, base: e.stored(slot, attr, storedNode), lastMax: e.stored(slot, attr, lastMaxNode)}
		if own := e.privateOf(slot, key{attr: attr}); own != nil {
			a.def = own.def
			for _, i := range e.indexes.Of(own.hidden) {
				a.hidden = append(a.hidden, l.entries[attr].clauses[i])
			}
		}
		image.attributes = append(image.attributes, a)
	}

	var infos []ModifierInfo
	for i := record.firstModifier; i != 0; i = e.modifiers.Items[i].next {
		infos = append(infos, e.modifierInfo(l, &e.modifiers.Items[i].clause, &e.modifiers.Items[i]))
	}
	slices.SortFunc(infos, compareInfos)
	for _, info := range infos {
		m := &e.modifiers.Items[info.Handle.index]
		image.modifiers = append(image.modifiers, modifierImage{m.clause, m.source, m.disabled, m.serial})
	}

	for _, alias := range slices.SortedFunc(slices.Values(e.aliasesOf(slot)), byName) {
		image.links = append(image.links, linkImage{alias, slices.Clone(e.sourcesOf(slot, alias))})
	}
	for i := record.firstEffect; i != 0; i = e.instances.Items[i].next {
		image.effects = append(image.effects, e.captureEffect(i))
	}
	return image
}

// neighbours yields every entity that an image refers to, alive or not.
func (image *entityImage) neighbours(yield func(handle) bool) {
	for _, link := range image.links {
		for _, source := range link.sources {
			if !yield(source) {
				return
			}
		}
	}
	for _, effect := range image.effects {
		for _, role := range effect.roles {
			if !yield(role.entity) {
				return
			}
		}
	}
}

// develop gives newly built entities the state of their images. translate
// turns a handle in an image into one of this engine. It cannot fail.
func (e *Engine) develop(slots []uint32, images []entityImage, translate func(handle) handle) {
	type running struct {
		slot  uint32
		image effectImage
	}
	var effects []running
	for n, slot := range slots {
		image := &images[n]
		e.owners.set(slot, image.owner)
		e.entities[slot].dropped = image.dropped
		for _, a := range image.attributes {
			e.developAttribute(slot, a)
		}
		for _, m := range image.modifiers {
			i := e.addModifier(slot, &m.clause, m.source, 0)
			if e.modifiers.Items[i].disabled = m.disabled; m.serial != 0 {
				e.modifiers.Items[i].serial = m.serial
			}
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
		for _, effect := range image.effects {
			for i, role := range effect.roles {
				effect.roles[i].entity = translate(role.entity)
			}
			effects = append(effects, running{slot, effect})
		}
	}

	slices.SortStableFunc(effects, func(a, b running) int { return cmp.Compare(a.image.order, b.image.order) })
	instances, effectImages := make([]uint32, len(effects)), make([]effectImage, len(effects))
	for i, r := range effects {
		instances[i], effectImages[i] = e.newInstance(r.image.effect.rule, r.slot), r.image
		if r.image.serial != 0 {
			e.instances.Items[instances[i]].serial = r.image.serial
		}
	}
	e.resume(instances, effectImages)
	for _, slot := range slots {
		for _, attr := range e.poolsOf(slot) {
			e.queuePool(slot, attr)
		}
	}
}

func (e *Engine) developAttribute(slot uint32, a attributeImage) {
	e.create(slot, a.attr)
	if a.def != nil {
		e.define(slot, a.attr, a.def)
	}
	if !isNone(a.base) {
		e.storeBase(slot, a.attr, a.base)
	}
	if e.definitionOf(slot, a.attr).pool != noPool {
		e.setStored(slot, a.attr, lastMaxNode, a.lastMax)
	}
	for _, hidden := range a.hidden {
		e.hide(slot, a.attr, 1, hidden.equals)
	}
}
