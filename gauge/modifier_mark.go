package gauge

import (
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/tags"
)

// This file tells the graph that an attribute's modifiers have changed. Take an entity with
//
//	Speed += 2
//	Speed += Agility / 10
//
// When the first comes or goes, Speed reads nothing new. refold adds up the entity's plain numbers
// for it again, and marks it stale. When the second does, Speed reads other nodes than before. invalidate
// leaves it unlinked, and what it reads is worked out when it is next evaluated.

// invalidate marks the nodes of an attribute that a modifier with the given
// tags counts for. value is the attribute's node under the empty query, if it has one.
func (e *Engine) invalidate(slot uint32, value node, attr ID, mask tags.Mask) {
	b, lane := e.home(slot)
	if mask == 0 && value.Row != 0 {
		e.unlink(value)
	} else {
		e.graph.Touch(&b.Block, 1<<lane)
	}
	if b.mayHaveFamily(key{attr: attr}) {
		for _, n := range e.familyOf(slot, key{attr: attr}) {
			if mask.Within(e.blockOf(n).key(n.Row).query) {
				e.unlink(n)
			}
		}
	}
}

// invalidateDefinition marks every computed node of an attribute.
func (e *Engine) invalidateDefinition(slot uint32, attr ID) {
	e.invalidate(slot, e.locate(slot, key{attr: attr}), attr, 0)
	for _, kind := range [...]kind{baseNode, minNode, maxNode} {
		e.unlink(e.locate(slot, key{attr: attr, kind: kind}))
	}
}

// modifierChanged marks the nodes that a modifier counts for, after it came, went or was switched. own is its attribute's record.
func (e *Engine) modifierChanged(m *modifier, own *private) {
	b := e.blockOf(own.node)
	own.unread++
	switch {
	case !m.Constant() || b.isAnnex || own.unread > mostUnread:
		own.unread = 0
		e.invalidate(own.slot, own.node, m.Attr, m.Tags)
		return
	case m.Tags == 0:
		e.refold(b, own.node, 0, m.Step(), own)
	default:
		e.graph.Touch(&b.Block, own.node.Mask())
	}
	if b.mayHaveFamily(key{attr: m.Attr}) {
		for _, n := range e.familyOf(own.slot, key{attr: m.Attr}) {
			if b := e.blockOf(n); m.Tags.Within(b.key(n.Row).query) {
				e.refold(b, n, b.key(n.Row).query, m.Step(), own)
			}
		}
	}
}

// mostUnread is how many changes in a row are folded in though nobody reads the result. After that the
// nodes are left to be linked when they are needed, or a long run of changes would cost its square.
const mostUnread = 8

// refold marks a node after a change of its constants in one step. A buff changes nothing that the node
// reads, so those are folded anew here, which spares linking it. Folding them all is what keeps values from drifting.
func (e *Engine) refold(b *block, n node, query tags.Mask, step calc.Step, own *private) {
	r := &b.Rows[n.Row]
	k := b.kernels[n.Row]
	bit := n.Mask()
	numbers := b.numbersOf(r)
	if (r.Unlinked|r.Planned)&bit != 0 || e.takesNoShortcuts || !numbers.Refolds(k, n.Lane(), step) {
		e.unlink(n)
		return
	}
	values := e.evaluator.linker.constants[:0]
	for i := own.firstModifier; i != 0; {
		m := e.modifiers.At(i)
		if m.Step() == step && !m.disabled && m.Tags.Within(query) && m.Constant() {
			values = append(values, calc.ValueOf(calc.Step(m.Op), m.Number, 0).X)
		}
		i = m.nextOn
	}
	for _, v := range k.Loose {
		if v.Step == step {
			values = append(values, v.X)
		}
	}
	e.evaluator.linker.constants = values
	if r.Fresh&bit != 0 {
		own.unread = 0
	}
	if numbers == nil {
		b.openNumbers(n.Row)
		numbers = b.numbersOf(r)
	}
	changed, adds := numbers.Refold(k, n.Lane(), step, values)
	r.Own &^= bit
	if adds {
		r.Own |= bit
	}
	if changed {
		e.graph.Mark(&b.Block, n.Row, bit)
	} else {
		e.graph.Touch(&b.Block, bit)
	}
}
