package gauge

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
func (e *Engine) TakeNoShortcuts() { e.evaluator.general = true }
