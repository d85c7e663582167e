//go:build !gaugecheck

package gauge

func (e *Engine) selfCheck() {}
