package gauge

// CheckGraph verifies the invariants of the engine's graph.
func (e *Engine) CheckGraph() error { return e.graph.Check() }

// Pages returns how many pages of layouts the engine holds.
func (e *Engine) Pages() (n int) {
	for _, p := range e.rules.pages {
		if p != nil {
			n++
		}
	}
	return n
}
