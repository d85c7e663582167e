package gauge

// CheckGraph verifies the invariants of the engine's graph.
func (e *Engine) CheckGraph() error { return e.graph.Check() }
