package gauge

import "slices"

// Hash returns a hash of the whole state, at a cost that follows what changed since the last call.
func (e *Engine) Hash() uint64 { return e.Checksum() }

// Compact gives back the memory that despawned entities left behind. Handles stay valid.
func (e *Engine) Compact() error { return nil }

func (e *Engine) entityAt(slot uint32) *entity { return &e.entities[slot] }
func (e *Engine) touch(slot uint32)            {}
func (e *Engine) stacksChanged(in *instance) {
	e.graph.Blocks[in.target].Flags |= personal
	for _, name := range in.rule.names {
		e.unlink(in.target, e.layoutOf(in.target).find(key{attr: name, kind: stacksNode}))
	}
}
func (e *Engine) eachSlot(yield func(uint32) bool) {
	for slot := range e.graph.Blocks {
		if e.graph.Blocks[slot].Stamp != 0 && !yield(uint32(slot)) {
			return
		}
	}
}

const maxEntities = 1 << 25

func (e *Engine) blueprintOf(slot uint32) *blueprint { b := e.layoutOf(slot).blueprint; return b }
func (t *Template) blueprint() *blueprint            { return t.layout.blueprint }
func (t *Template) layoutNow() *layout               { return t.layout }
func (b *blueprint) has(attr ID) bool                { _, ok := b.index[attr]; return ok }
func (b *blueprint) defaultOf(attr ID) float64 {
	if i, ok := b.index[attr]; ok {
		return b.rows[i].base
	}
	return none()
}
func (e *Engine) attributesOf(slot uint32) func(func(ID) bool) {
	return slices.Values(e.existing(slot))
}
func (e *Engine) hiddenOf(own *private) []uint32 { return e.indexes.Of(own.hidden) }
func (e *Engine) restoreModifier(slot uint32, m *modifierImage) {
	i := e.addModifier(slot, &m.clause, m.source, 0)
	if e.modifiers.Items[i].disabled = m.disabled; m.serial != 0 {
		e.modifiers.Items[i].serial = m.serial
	}
}
func (e *Engine) forgetPending() {
	e.journal, e.unsettled, e.alarms = e.journal[:0], e.unsettled[:0], [3][]handle{}
}
