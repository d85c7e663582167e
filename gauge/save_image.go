package gauge

import (
	"cmp"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/save"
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
	states     []triggerState // scratch space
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

// capture fills an image, reusing its memory. It changes nothing in the engine.
func (e *Engine) capture(slot uint32, image *entityImage) {
	record := e.entityAt(slot)
	image.owner, image.born, image.template, image.dropped = e.owners.of(slot), record.born, record.blueprint.template, record.dropped
	image.attributes, image.modifiers, image.links, image.effects = image.attributes[:0], image.modifiers[:0], image.links[:0], image.effects[:0]
	e.captureAttributes(slot, image)
	for i := record.firstModifier; i != 0; i = e.modifiers.At(i).next {
		m := e.modifiers.At(i)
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

func (e *Engine) captureAttributes(slot uint32, image *entityImage) {
	b, lane := e.home(slot)
	bases, personal := e.blueprintOf(slot).bases, e.isPersonal(slot)
	add := func(attr ID) *attributeImage {
		a := extend(&image.attributes)
		a.attr, a.base, a.lastMax, a.isDefault, a.def, a.hidden = attr, none(), none(), false, nil, a.hidden[:0]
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
		a.isDefault = en.def.formula == nil && (a.base == bases[en.index] || personal && a.base == e.stored(slot, a.attr, defaultNode))
	}
	for attr := range e.createdOf(slot) {
		e.capturePrivate(slot, nil, add(attr))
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
	return e.rules.compareNames(a.attr, b.attr)
}

func (e *Engine) captureActor(slot uint32, image *entityImage) {
	states := e.templateTriggers(slot, &image.states)
	image.triggers, image.streams = captureTriggers(image.triggers[:0], e.blueprintOf(slot).triggers, states, e.clock.now, true), image.streams[:0]
	i := e.entityAt(slot).actor
	if i == 0 {
		return
	}
	for _, s := range e.actors.At(i).streams {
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
