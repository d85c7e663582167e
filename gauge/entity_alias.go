package gauge

import (
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// Link points an alias at one source or several, in place of any it had. "A@alias" in a
// formula is then the sum of A over those that are alive, and lines go to them in the order
// given here. An entity may be its own source. With no sources, Link is [Attributes.Unlink].
func (a Attributes) Link(alias ID, sources ...Attributes) error {
	e, err := a.writable()
	if err != nil {
		return err
	}
	entities, err := e.checkSources(e.blueprintOf(a.slot), alias, sources)
	if err != nil {
		return a.fail(err)
	}
	e.setSources(a.slot, alias, entities, len(sources) > 0)
	return nil
}

// checkSources returns, in scratch space, some sources that an entity of a template may be linked to.
func (e *Engine) checkSources(reader *compile.Blueprint, alias ID, sources []Attributes) ([]act.Entity, error) {
	if err := e.rules.CheckID(alias); err != nil {
		return nil, fmt.Errorf("alias: %w", err)
	}
	entities := arena.Sized(&e.evaluator.linker.sources, len(sources))
	for i := range sources {
		source := &sources[i]
		if source.engine != e || !e.isAlive(source.handle) {
			return nil, fmt.Errorf("a source of %s: %w", e.rules.Name(alias), e.checkEntity(*source))
		}
		entities[i] = source.entity()
	}
	if !reader.CrossesAliases() {
		return entities, nil
	}
	if err := e.checkLinks(reader, alias, entities); err != nil {
		return nil, fmt.Errorf("%s: %w", e.rules.Name(alias), err)
	}
	return entities, nil
}

// AddLink gives an alias one more source, after those that it has. One that it has already keeps its place.
func (a Attributes) AddLink(alias ID, source Attributes) error {
	e, err := a.writable()
	if err != nil {
		return err
	}
	if _, err := e.checkSources(e.blueprintOf(a.slot), alias, []Attributes{source}); err != nil {
		return a.fail(err)
	}
	sources := append(e.liveSources(a.slot, alias, 0), source.entity())
	e.evaluator.linker.sources = sources
	e.setSources(a.slot, alias, sources, true)
	return nil
}

// RemoveLink takes one source from an alias, and reports whether it was there. The alias stays, even with no source left.
func (a Attributes) RemoveLink(alias ID, source Attributes) bool {
	e, err := a.writable()
	if err != nil || e.checkEntity(source) != nil || !slices.Contains(e.sourcesOf(a.slot, alias), source.entity()) {
		return false
	}
	e.setSources(a.slot, alias, e.liveSources(a.slot, alias, source.entity()), true)
	return true
}

// liveSources returns, in scratch space, the live sources of an alias but for one.
func (e *Engine) liveSources(slot uint32, alias ID, except act.Entity) []act.Entity {
	live := e.evaluator.linker.sources[:0]
	for _, source := range e.sourcesOf(slot, alias) {
		if source != except && e.isAlive(handleFor(source)) {
			live = append(live, source)
		}
	}
	e.evaluator.linker.sources = live
	return live
}

// Unlink takes an alias away. What reads through it reads 0.
func (a Attributes) Unlink(alias ID) {
	if e, err := a.writable(); err == nil && e.isAlias(a.slot, alias) {
		e.setSources(a.slot, alias, nil, false)
	}
}

// setSources takes live sources. It drops the repeats among them, in place.
func (e *Engine) setSources(slot uint32, alias ID, sources []act.Entity, linked bool) {
	sources = e.withoutRepeats(sources)
	own := e.aliasOf(slot, alias)
	if own == nil && !linked {
		return
	}
	if own == nil {
		own = e.addAlias(slot, alias)
	}
	if own.linked == linked && slices.Equal(own.sources, sources) {
		return
	}
	gone, come := replacement(own.sources, sources)
	e.aliases.Note(e.entityAt(slot).aliases)
	own.linked = linked
	own.sources = append(own.sources[:0], sources...)
	e.touch(slot)
	e.rerouted()
	for _, n := range e.familyOf(slot, key{alias: alias}) {
		if gone == come || !e.redirect(n, handleFor(gone), handleFor(come)) {
			e.unlink(n)
		}
	}
}

// withoutRepeats keeps the first place of each source.
func (e *Engine) withoutRepeats(sources []act.Entity) []act.Entity {
	rising := 1
	for rising < len(sources) && sources[rising-1].Slot() < sources[rising].Slot() {
		rising++
	}
	if rising >= len(sources) {
		return sources
	}
	seen := arena.Sized(&e.evaluator.linker.seen, cap(e.places))
	kept := sources[:0]
	for _, source := range sources {
		if !seen[source.Slot()] {
			seen[source.Slot()] = true
			kept = append(kept, source)
		}
	}
	for _, source := range kept {
		seen[source.Slot()] = false
	}
	return kept
}

// replacement returns the one source that has given way to another, if that is all that two lists differ in. Otherwise it returns zeros.
func replacement(old, now []act.Entity) (gone, come act.Entity) {
	if len(old) != len(now) {
		return 0, 0
	}
	first := 0
	last := len(old) - 1
	for first < last && old[first] == now[first] {
		first++
	}
	for first < last && old[last] == now[last] {
		last--
	}
	switch {
	case len(old) == 0:
	case slices.Equal(old[first+1:last+1], now[first:last]):
		return old[first], now[last]
	case slices.Equal(old[first:last], now[first+1:last+1]):
		return old[last], now[first]
	}
	return 0, 0
}

// redirect has a node read one source in place of another, as when a weapon changes hands
// or an aura moves on, and reports whether it could. That spares linking it anew.
func (e *Engine) redirect(n node, gone, come handle) bool {
	b := e.blockOf(n)
	r := &b.Rows[n.Row]
	if r.Planned&^r.Unlinked&n.Mask() == 0 || !e.isAlive(gone) || e.isSandbox() || e.takesNoShortcuts {
		return false
	}
	k := b.key(n.Row).atSource()
	to := e.locate(come.slot, k)
	if to.Row == 0 {
		return false
	}
	e.graph.Mark(&b.Block, n.Row, n.Mask())
	side := b.PeekSide(n.Row, n.Lane())
	if side.Edge != 0 {
		e.graph.Detach(side.Edge, n.Lane())
		edge := e.graph.Attach(to, n)
		b.Peek(n.Row).Sides[n.Lane()].Edge = edge
		return true
	}
	from := e.locate(gone.slot, k)
	inputs := e.plans.Edit(side.Plan).inputs
	at := slices.IndexFunc(inputs, func(in planInput) bool { return in.node == from })
	e.graph.Detach(inputs[at].edge, n.Lane())
	copy(inputs[at:], inputs[at+1:])
	inputs[len(inputs)-1] = planInput{node: to, edge: e.graph.Attach(to, n)}
	return true
}

func (e *Engine) isAlias(slot uint32, alias ID) bool {
	own := e.aliasOf(slot, alias)
	return own != nil && own.linked
}

// sourcesOf returns an alias's sources. Some may be dead.
func (e *Engine) sourcesOf(slot uint32, alias ID) []act.Entity {
	if own := e.aliasOf(slot, alias); own != nil {
		return own.sources
	}
	return nil
}

// Sources returns the live sources of an alias, in the order they were linked.
func (a Attributes) Sources(alias ID) (sources []Attributes) {
	if !a.Alive() {
		return nil
	}
	for _, source := range a.engine.sourcesOf(a.slot, alias) {
		if a.engine.reach(source) {
			sources = append(sources, Attributes{a.engine, handleFor(source)})
		}
	}
	return sources
}

// Following returns the entity and all that it reaches through some aliases, however indirectly, each once
// and the nearest first. With it, [Engine.Export] takes a hero's bag along, and the gems in those items.
func (a Attributes) Following(aliases ...ID) []Attributes {
	group := []Attributes{a}
	isListed := map[Attributes]bool{a: true}
	for i := 0; i < len(group); i++ {
		for _, alias := range aliases {
			for _, source := range group[i].Sources(alias) {
				if !isListed[source] {
					isListed[source] = true
					group = append(group, source)
				}
			}
		}
	}
	return group
}

// Aliases returns the names of the entity's aliases, sorted.
func (a Attributes) Aliases() []string {
	if !a.Alive() {
		return nil
	}
	return a.engine.rules.SortedNames(slices.Collect(a.engine.aliasesOf(a.slot)))
}
