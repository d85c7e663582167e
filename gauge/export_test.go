package gauge

import (
	"fmt"
	"math"
	"reflect"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
)

// CheckGraph verifies the invariants of the engine's graph.
func (e *Engine) CheckGraph() error { return e.graph.Check() }

// Layouts returns how many different layouts the engine's blocks have.
func (e *Engine) Layouts() int {
	layouts := map[*layout]bool{}
	for _, b := range e.blocks[1:] {
		if b != nil {
			layouts[b.layout] = true
		}
	}
	return len(layouts)
}

// TakeNoShortcuts has every value worked out, and every write made, the general way.
func (e *Engine) TakeNoShortcuts() {
	e.takesNoShortcuts = true
	e.hear()
}

// Annexes returns how many entities have nodes in a block of their own.
func (e *Engine) Annexes() (n int) {
	for _, b := range e.blocks {
		if b != nil && b.isAnnex {
			n++
		}
	}
	return n
}

// Observed reports whether writes and evaluations have a listener or a Watch to look after.
func (e *Engine) Observed() bool { return e.observers.any() }

// States returns the engine's two states, the values' and the executor's.
func (e *Engine) States() [2]reflect.Value {
	return [...]reflect.Value{reflect.ValueOf(&e.state).Elem(), reflect.ValueOf(&e.exec.State).Elem()}
}

// States returns the checkpoint's copies of those.
func (c *Checkpoint) States() [2]reflect.Value {
	return [...]reflect.Value{reflect.ValueOf(&c.state).Elem(), reflect.ValueOf(&c.acting).Elem()}
}

// CellThatDiffers names a cell of a live node that is not the same in a checkpoint, if there is one.
func (e *Engine) CellThatDiffers(c *Checkpoint) string {
	for id, b := range e.blocks {
		for row := 1; b != nil && row < len(b.Rows); row++ {
			for lane := range blocks.EachLane(b.Rows[row].Live & b.used) {
				if math.Float64bits(*b.Cell(uint32(row), lane)) != math.Float64bits(*c.blocks[id].Cell(uint32(row), lane)) {
					return fmt.Sprintf("lane %d of row %d of block %d", lane, row, id)
				}
			}
		}
	}
	return ""
}

// ModifiersVisited returns how many modifiers a search for a source goes through. It gives all of
// them that source behind the engine's back, so that the search finds each one that it looks at.
func (a Attributes) ModifiersVisited(source string) int {
	e := a.engine
	e.ofSource(a.slot, source)
	for i := e.entityAt(a.slot).firstModifier; i != 0; i = e.modifiers.At(i).next {
		m := e.modifiers.At(i)
		defer func(was string) { m.source = was }(m.source)
		m.source = source
	}
	return len(e.ofSource(a.slot, source))
}

// Restarts returns how often Update has had to go back to a row, after evaluating what that reads elsewhere.
func (e *Engine) Restarts() int { return e.evaluator.workers.main(e).restarts }
