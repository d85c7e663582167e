package gauge

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
)

// Link points an alias at one source or several, in place of any it had.
// "A@alias" in a formula is then the sum of A over those that are alive. An
// entity may be its own source. With no sources, Link is [Attributes.Unlink].
func (a Attributes) Link(alias ID, sources ...Attributes) error {
	e, err := a.writable()
	if err != nil {
		return err
	}
	if len(sources) == 1 && e.swapSource(a.slot, alias, sources[0]) {
		return nil
	}
	if err := e.rules.checkID(alias); err != nil {
		return a.fail(fmt.Errorf("alias: %w", err))
	}
	e.linking = e.linking[:0]
	for _, source := range sources {
		if source.engine != e || !e.isAlive(source.handle) {
			return a.fail(fmt.Errorf("a source of %s: %w", e.Name(alias), e.checkEntity(source)))
		}
		e.linking = append(e.linking, source.handle)
	}
	e.setSources(a.slot, alias, e.linking, len(sources) > 0)
	return nil
}

// swapSource is Link from one source to another, as when a weapon changes hands.
// It moves the edges at once, and reports whether the alias was such a one.
func (e *Engine) swapSource(slot uint32, alias ID, source Attributes) bool {
	en := e.layoutOf(slot).entry(alias)
	if en == nil || source.engine != e || !e.isAlive(source.handle) {
		return false
	}
	x := e.graph.Find(e.refOf(slot, en.plain[linkNode]))
	if x == nil || e.privates.Items[x.Note].sources.Len != 1 {
		return false
	}
	e.handles.Items[e.privates.Items[x.Note].sources.Start] = source.handle
	for _, n := range en.imports {
		if ref := e.refOf(slot, n); ref != 0 {
			k := &e.rules.pages[n.page()].rules[n.bit()].key
			if !e.graph.Redirect(ref, e.materialise(source.slot, key{query: k.query, attr: k.attr, kind: k.kind})) {
				e.graph.Unlink(ref)
			}
		}
	}
	return true
}

// Unlink takes an alias away. What reads through it reads 0.
func (a Attributes) Unlink(alias ID) {
	if e, err := a.writable(); err == nil && e.isAlias(a.slot, alias) {
		e.setSources(a.slot, alias, nil, false)
	}
}

// setSources takes live sources, and reorders them.
func (e *Engine) setSources(slot uint32, alias ID, sources []handle, linked bool) {
	if len(sources) > 1 {
		slices.SortFunc(sources, func(a, b handle) int {
			return cmp.Or(cmp.Compare(e.entities[a.slot].born, e.entities[b.slot].born), cmp.Compare(a.slot, b.slot))
		})
		sources = slices.Compact(sources)
	}
	index := e.ensurePrivate(slot, key{attr: alias, kind: linkNode})
	own := &e.privates.Items[index]
	own.linked = linked
	e.handles.Store(&own.sources, sources)
	e.relink(slot, alias)
}

// relink marks the nodes that read through an alias.
func (e *Engine) relink(slot uint32, alias ID) {
	for _, n := range e.layoutOf(slot).entries[alias].imports {
		e.unlink(slot, n)
	}
}

func (e *Engine) isAlias(slot uint32, alias ID) bool {
	own := e.privateOf(slot, key{attr: alias, kind: linkNode})
	return own != nil && own.linked
}

// sourcesOf returns an alias's sources. Some may be dead.
func (e *Engine) sourcesOf(slot uint32, alias ID) []handle {
	if own := e.privateOf(slot, key{attr: alias, kind: linkNode}); own != nil {
		return e.handles.Of(own.sources)
	}
	return nil
}

// Sources returns the live sources of an alias, in the order of [Engine.Entities].
func (a Attributes) Sources(alias ID) (sources []Attributes) {
	if !a.Alive() {
		return nil
	}
	for _, h := range a.engine.orderedSources(a.slot, alias, new([]handle)) {
		sources = append(sources, Attributes{a.engine, h})
	}
	return sources
}

// orderedSources returns the live sources of an alias in the order of Entities, in a buffer.
func (e *Engine) orderedSources(slot uint32, alias ID, buffer *[]handle) []handle {
	live := (*buffer)[:0]
	for _, h := range e.sourcesOf(slot, alias) {
		if e.isAlive(h) {
			live = append(live, h)
		}
	}
	if *buffer = live; len(live) > 1 {
		slices.SortFunc(live, func(a, b handle) int { return e.compareEntities(a.slot, b.slot) })
	}
	return live
}

// Aliases returns the names of the entity's aliases, sorted.
func (a Attributes) Aliases() []string {
	if !a.Alive() {
		return nil
	}
	return a.engine.rules.sortedNames(slices.Collect(a.engine.aliasesOf(a.slot)))
}

func (e *Engine) aliasesOf(slot uint32) iter.Seq[ID] { return slices.Values(e.aliasList(slot)) }
func (e *Engine) aliasList(slot uint32) (aliases []ID) {
	if e.graph.Blocks[slot].Flags&personal == 0 {
		return nil
	}
	for _, ref := range e.nodesOf(slot) {
		if at := e.addressOf(ref); at.kind == linkNode && e.isAlias(slot, at.attr) {
			aliases = append(aliases, at.attr)
		}
	}
	return aliases
}
