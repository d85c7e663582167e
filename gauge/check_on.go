//go:build gaugecheck

package gauge

// selfCheck verifies the graph's invariants before and after each flush. It
// visits every node, so it is only built with the gaugecheck tag.
func (e *Engine) selfCheck() {
	if err := e.graph.Check(); err != nil {
		panic("gauge: " + err.Error())
	}
}
