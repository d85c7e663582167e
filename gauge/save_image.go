package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// An entityImage is the whole state of one entity, compiled and apart from any
// graph. Snapshots, zones, sandboxes and hot reloads all go through it.
type entityImage struct {
	owner      string
	born       uint64
	template   *compile.Template
	dropped    uint32
	attributes []attributeImage // by name
	modifiers  []modifierImage
	links      []linkImage // by name
	act.Image
}

type attributeImage struct {
	attr          ID
	base, lastMax float64
	// isDefault is set if the base is one that the template gave.
	isDefault bool
	def       *compile.Definition // the entity's own, if any
	hidden    []compile.Clause    // the template's modifiers that were removed
}

type modifierImage struct {
	compile.Clause
	source   string
	disabled bool
	// A sandbox keeps the serial, and a hot reload the index too, so that handles still work.
	serial, index uint32
}

type linkImage struct {
	alias   ID
	sources []act.Entity
}

// capture fills an image, reusing its memory. It changes nothing in the engine.
func (e *Engine) capture(slot uint32, image *entityImage) {
	record := e.entityAt(slot)
	image.owner = e.owners.of(slot)
	image.born = record.born
	image.template = record.blueprint.Template
	image.dropped = record.dropped
	image.attributes = image.attributes[:0]
	image.modifiers = image.modifiers[:0]
	image.links = image.links[:0]
	e.captureAttributes(slot, image)
	for i := record.firstModifier; i != 0; i = e.modifiers.At(i).next {
		m := e.modifiers.At(i)
		image.modifiers = append(image.modifiers, modifierImage{m.Clause, m.source, m.disabled, m.serial, i})
	}
	for alias := range e.aliasesOf(slot) {
		link := arena.Extend(&image.links)
		link.sources = append(link.sources[:0], e.sourcesOf(slot, alias)...)
		link.alias = alias
	}
	slices.SortFunc(image.links, func(a, b linkImage) int { return e.rules.CompareNames(a.alias, b.alias) })
	e.exec.Capture(slot, &image.Image)
}

func (e *Engine) captureAttributes(slot uint32, image *entityImage) {
	b, lane := e.home(slot)
	bases := e.blueprintOf(slot).Bases
	personal := e.isPersonal(slot)
	add := func(attr ID) *attributeImage {
		a := arena.Extend(&image.attributes)
		a.attr = attr
		a.base = none()
		a.lastMax = none()
		a.isDefault = false
		a.def = nil
		a.hidden = a.hidden[:0]
		return a
	}
	for _, en := range b.layout.attributes {
		a := add(en.attr)
		if en.based {
			a.base = *b.Cell(en.plain[storedNode], lane)
		}
		if en.def.Pool != calc.NoPool {
			a.lastMax = *b.Cell(en.plain[lastMaxNode], lane)
		}
		if personal {
			e.capturePrivate(slot, en, a)
		}
		a.isDefault = en.def.Formula == nil && (a.base == bases[en.index] || personal && a.base == e.stored(slot, a.attr, defaultNode))
	}
	for attr := range e.createdOf(slot) {
		a := add(attr)
		e.capturePrivate(slot, nil, a)
		a.isDefault = a.base == e.stored(slot, attr, defaultNode) // The template that gave it may no longer have the attribute.
	}
	if len(image.attributes) > len(b.layout.attributes) {
		slices.SortFunc(image.attributes, e.compareAttributes)
	}
}

// capturePrivate adds what an entity has of its own for an attribute. en is nil if the template lacks that.
func (e *Engine) capturePrivate(slot uint32, en *entry, a *attributeImage) {
	own := e.privateOf(slot, key{attr: a.attr})
	if own != nil {
		a.def = own.def
		for _, i := range own.hidden {
			a.hidden = append(a.hidden, en.clauses[i])
		}
	}
	if en == nil || own != nil && own.departs() {
		a.base, a.lastMax = e.stored(slot, a.attr, storedNode), e.stored(slot, a.attr, lastMaxNode)
	}
}

func (e *Engine) compareAttributes(a, b attributeImage) int {
	return e.rules.CompareNames(a.attr, b.attr)
}
