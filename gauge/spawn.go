package gauge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// maxEntities leaves each entity room in the graph for a block of its own, and an annex.
const maxEntities = 1<<25 - 1

// Spawn makes an entity from a template, or with no attributes if t is nil.
func (e *Engine) Spawn(t *Template) (Attributes, error) {
	blueprint, err := e.blueprintToSpawn(t)
	if err != nil {
		return Attributes{}, err
	}
	return e.finishSpawn(e.newEntity(blueprint)), nil
}

func (e *Engine) blueprintToSpawn(t *Template) (*compile.Blueprint, error) {
	template := cmp.Or(t.core(), e.rules.Bare)
	switch {
	case template.Catalog() != e.rules.Catalog:
		return nil, fault.Invalidf("template %q is not from this engine", t.Name())
	case template.Retired():
		return nil, fault.Invalidf("template %q is retired", t.Name())
	case e.inGameCode():
		return nil, ErrBusy
	case e.entities.Len() >= maxEntities:
		return nil, fault.Limitf("the engine holds as many entities as it can")
	}
	return template.Blueprint(), nil
}

// finishSpawn starts the pools of a new entity from the bounds that they have now, and lets the observers know of it.
func (e *Engine) finishSpawn(slot uint32) Attributes {
	if pools := e.layoutOf(slot).pools; len(pools) > 0 {
		for _, attr := range pools {
			e.writer.starting = append(e.writer.starting, startingPool{baseKey: baseKey{slot, attr}})
		}
		e.startPools()
	}
	a := e.attributes(slot)
	if e.observers.any() {
		e.armAll(slot)
		e.observers.list(a.handle)
	}
	e.deliverReports()
	return a
}

// A Birth is what an entity has from its first moment, beyond its template.
type Birth struct {
	// Owner is as for [Attributes.SetOwner]. It may be blank.
	Owner string
	Bases map[ID]float64
	// Links has the sources of each alias.
	Links map[ID][]Attributes
}

// SpawnWith is [Engine.Spawn] for an entity that has links and bases before any rule can look at it.
// A summon whose health follows its master's needs that. Its pools start full, unless they are given a base.
// On an error nothing is spawned.
func (e *Engine) SpawnWith(t *Template, birth Birth) (Attributes, error) {
	blueprint, err := e.blueprintToSpawn(t)
	if err != nil {
		return Attributes{}, err
	}
	birth.Owner = strings.TrimSpace(birth.Owner)
	attrs := byName(e, birth.Bases)
	aliases := byName(e, birth.Links)
	if err := e.checkBirth(blueprint, &birth, attrs, aliases); err != nil {
		return Attributes{}, fmt.Errorf("a new %s: %w", cmp.Or(t.Name(), "entity"), err)
	}

	e.reporter.held++ // A report handler is game code too, and must not see the entity half made.
	e.observers.rebuilding = true
	slot := e.newEntity(blueprint)
	e.owners.set(slot, birth.Owner)
	for _, alias := range aliases {
		sources, _ := e.checkSources(blueprint, alias, birth.Links[alias])
		e.setSources(slot, alias, sources, true)
	}
	writes := make([]act.Write, len(attrs))
	for i, attr := range attrs {
		writes[i] = act.Write{Entity: e.handleOf(slot).entity(), Attr: attr, Op: Override, Amount: birth.Bases[attr]}
	}
	_ = e.commit(writes) // They have been checked.
	e.observers.rebuilding = false
	e.reporter.held--
	return e.finishSpawn(slot), nil
}

// byName returns the keys of a map in the order of their names.
func byName[V any](e *Engine, m map[ID]V) []ID {
	ids := make([]ID, 0, len(m))
	for id := range m {
		ids = append(ids, id)
	}
	slices.SortFunc(ids, e.rules.CompareNames)
	return ids
}

func (e *Engine) checkBirth(blueprint *compile.Blueprint, birth *Birth, attrs, aliases []ID) error {
	if _, taken := e.owners.slots[birth.Owner]; taken {
		return fault.Invalidf("another entity has the owner id %q", birth.Owner)
	}
	for _, attr := range attrs {
		if err := e.rules.CheckID(attr); err != nil {
			return err
		}
		if blueprint.Strict && !blueprint.Has(attr) {
			return e.rules.StrictError(attr, e.builtFrom(blueprint).layout.names)
		}
		if err := fault.CheckFinite(birth.Bases[attr]); err != nil {
			return fault.Prefix(e.Name(attr)+": ", err)
		}
	}
	for _, alias := range aliases {
		if _, err := e.checkSources(blueprint, alias, birth.Links[alias]); err != nil {
			return err
		}
	}
	return nil
}

// Reserve makes room for n more entities of a template, which may be nil, so that spawning them allocates nothing.
func (e *Engine) Reserve(t *Template, n int) {
	blueprint, err := e.blueprintToSpawn(t)
	if err != nil || n <= 0 || n > maxEntities-e.entities.Len() {
		return
	}
	slots := e.entities.Len() + n + 1
	more := max(slots-len(e.places), 0)
	e.places = slices.Grow(e.places, more)
	e.revisions = slices.Grow(e.revisions, more)
	e.entities.Reserve(n)
	e.exec.Reserve(slots)
	if !e.isSandbox() {
		e.reserveLanes(e.builtFrom(blueprint).layout, n)
	}
}

// Despawn removes the entity. Whatever read it through an alias or a role
// now reads 0 there, and the effects that end with it end.
func (a Attributes) Despawn() error {
	e, err := a.enter()
	if err != nil {
		return err
	}
	e.wakeAll()
	if a.Alive() {
		e.despawn(a.slot, true)
	}
	e.deliverReports()
	return nil
}

// despawn removes an entity. Without runsRules, the effects that end with it just go.
func (e *Engine) despawn(slot uint32, runsRules bool) {
	bound := e.exec.Unseat(e.handleOf(slot).entity())
	e.forget(slot)
	e.freeSlot(slot)
	if len(e.reporter.seen) > 0 {
		delete(e.reporter.seen, slot)
	}
	e.exec.EndBound(bound, runsRules)
}
