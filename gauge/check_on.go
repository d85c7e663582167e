//go:build gaugecheck

package gauge

// selfCheck verifies the graph's invariants before and after each flush. It
// visits every node, so it is only built with the gaugecheck tag.
func (e *Engine) selfCheck() {
	if err := e.graph.Check(); err != nil {
		panic("gauge: " + err.Error())
	}
	for _, b := range e.blocks {
		for row := 0; b != nil && row < len(b.kernels); row++ {
			for i := 0; b.kernels[row] != nil && i < len(b.kernels[row].Inputs); i++ {
				if r := &b.Rows[row]; r.Fresh&^r.Own&^b.Rows[b.kernels[row].Inputs[i]].Fresh != 0 {
					panic("gauge: a node that runs its kernel is fresh, and an input is not")
				}
			}
		}
	}
}
