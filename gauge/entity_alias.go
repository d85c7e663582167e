package gauge

import (
	"cmp"
	"fmt"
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
	if err := e.rules.checkID(alias); err != nil {
		return a.fail(fmt.Errorf("alias: %w", err))
	}
	handles := sized(&e.evaluator.linker.sources, len(sources))
	for i := range sources {
		source := &sources[i]
		if source.engine != e || !e.isAlive(source.handle) {
			return a.fail(fmt.Errorf("a source of %s: %w", e.Name(alias), e.checkEntity(*source)))
		}
		handles[i] = source.handle
	}
	e.setSources(a.slot, alias, handles, len(sources) > 0)
	return nil
}

// Unlink takes an alias away. What reads through it reads 0.
func (a Attributes) Unlink(alias ID) {
	if e, err := a.writable(); err == nil && e.isAlias(a.slot, alias) {
		e.setSources(a.slot, alias, nil, false)
	}
}

// setSources takes live sources, and reorders them.
func (e *Engine) setSources(slot uint32, alias ID, sources []handle, linked bool) {
	for i := 1; i < len(sources); i++ {
		if sources[i-1].slot >= sources[i].slot {
			slices.SortFunc(sources, func(a, b handle) int { return cmp.Compare(a.slot, b.slot) })
			sources = slices.Compact(sources)
			break
		}
	}
	own, _ := e.ensurePrivate(slot, e.materialise(slot, key{attr: alias, kind: linkNode}))
	if own.linked == linked && slices.Equal(own.sources, sources) {
		return
	}
	own.linked, own.sources = linked, append(own.sources[:0], sources...)
	e.touch(slot)
	for _, n := range e.familyOf(slot, key{alias: alias}) {
		if len(sources) != 1 || !e.redirect(n, sources[0]) {
			e.unlink(n)
		}
	}
}

// redirect moves a node that reads one entity over to another, as when a
// weapon changes hands, and reports whether it could. That spares linking it anew.
func (e *Engine) redirect(n node, source handle) bool {
	b := e.blockOf(n)
	edge := b.PeekSide(n.Row, n.Lane()).Edge
	if edge == 0 || b.Rows[n.Row].Unlinked&n.Mask() != 0 || e.origin != nil {
		return false
	}
	to := e.locate(source.slot, b.key(n.Row).atSource())
	if to.Row == 0 {
		return false
	}
	e.graph.Mark(&b.Block, n.Row, n.Mask())
	e.graph.Detach(edge, n.Lane())
	edge = e.graph.Attach(to, n)
	b.Peek(n.Row).Sides[n.Lane()].Edge = edge
	return true
}

func (e *Engine) isAlias(slot uint32, alias ID) bool {
	own := e.privateOf(slot, key{attr: alias, kind: linkNode})
	return own != nil && own.linked
}

// sourcesOf returns an alias's sources. Some may be dead.
func (e *Engine) sourcesOf(slot uint32, alias ID) []handle {
	if own := e.privateOf(slot, key{attr: alias, kind: linkNode}); own != nil {
		return own.sources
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
		if e.reach(h) {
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

func (e *Engine) aliasesOf(slot uint32) func(func(ID) bool) {
	return func(yield func(ID) bool) {
		if !e.isPersonal(slot) {
			return
		}
		for n, k := range e.extrasOf(slot) {
			if k.kind == linkNode && e.privateAt(n).linked && !yield(k.attr) {
				return
			}
		}
	}
}
