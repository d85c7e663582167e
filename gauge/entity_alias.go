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
	own := e.aliasOf(slot, alias)
	if own == nil {
		own = e.addAlias(slot, alias)
	}
	var change sourceChange
	if change.find(own.sources, sources); own.linked == linked && change.count == 0 {
		return
	}
	own.linked, own.sources = linked, append(own.sources[:0], sources...)
	e.touch(slot)
	for _, n := range e.familyOf(slot, key{alias: alias}) {
		if change.count != 2 || !e.redirect(n, change.gone, change.come) {
			e.unlink(n)
		}
	}
}

// A sourceChange is how two lists of sources differ: in how many, up to three, and by which if one has given way to another.
type sourceChange struct {
	count      int
	gone, come handle
}

func (c *sourceChange) find(old, now []handle) {
	for c.count < 3 {
		same := 0
		for same < len(old) && same < len(now) && old[same] == now[same] {
			same++
		}
		switch old, now = old[same:], now[same:]; {
		case len(old)+len(now) == 0:
			return
		case len(now) == 0 || len(old) > 0 && old[0].slot <= now[0].slot:
			c.gone, old = old[0], old[1:]
		default:
			c.come, now = now[0], now[1:]
		}
		c.count++
	}
}

// redirect has a node read one source in place of another, as when a weapon changes hands
// or an aura moves on, and reports whether it could. That spares linking it anew.
func (e *Engine) redirect(n node, gone, come handle) bool {
	b := e.blockOf(n)
	if r := &b.Rows[n.Row]; r.Planned&^r.Unlinked&n.Mask() == 0 || gone.slot == 0 || come.slot == 0 || !e.isAlive(gone) || e.origin != nil {
		return false
	}
	k, side := b.key(n.Row).atSource(), &b.Peek(n.Row).Sides[n.Lane()]
	to := e.locate(come.slot, k)
	if to.Row == 0 {
		return false
	}
	e.graph.Mark(&b.Block, n.Row, n.Mask())
	if side.Edge != 0 {
		e.graph.Detach(side.Edge, n.Lane())
		edge := e.graph.Attach(to, n)
		b.Peek(n.Row).Sides[n.Lane()].Edge = edge
		return true
	}
	from, inputs := e.locate(gone.slot, k), e.plans.At(side.Plan).inputs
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
func (e *Engine) sourcesOf(slot uint32, alias ID) []handle {
	if own := e.aliasOf(slot, alias); own != nil {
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
